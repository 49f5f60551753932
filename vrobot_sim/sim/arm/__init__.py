"""The controller of a six-axis arm: its kinematics, motions, programs and states."""

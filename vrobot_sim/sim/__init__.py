"""What is happening: the simulation, its robots, their boards, drives and devices."""

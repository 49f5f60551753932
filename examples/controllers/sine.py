"""Swings a joint at 2 Hz: `vrobot run --controller examples/controllers/sine.py --controller-args Pan`."""

import math
import sys

from controller import Robot

FREQUENCY, AMPLITUDE = 2.0, 0.3

robot = Robot()
motor = robot.getDevice(sys.argv[1] if sys.argv[1:] else "Pan")
motor.setControlPID(100, 0, 0)  # With the usual 10 it would lag, and swing less far.
while robot.step() != -1:
    motor.setPosition(AMPLITUDE * math.sin(math.tau * FREQUENCY * robot.getTime()))

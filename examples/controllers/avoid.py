"""Drives the rover round what its lidar sees: `vrobot run --controller examples/controllers/avoid.py`."""

from controller import Robot

STEP, SPEED = 32, 8.0
NEAR, CLEAR = 0.35, 0.5

robot = Robot()
lidar = robot.getDevice("Lidar")
lidar.enable(3 * STEP)
wheels = [robot.getDevice(name) for name in ("Left Wheel", "Right Wheel")]
for wheel in wheels:
    wheel.setPosition(float("inf"))
    wheel.setVelocity(0)

turn = 0
robot.step(3 * STEP)
while robot.step(STEP) != -1:
    ranges = lidar.getRangeImage()  # From behind, clockwise.
    ahead, width = len(ranges) // 2, len(ranges) // 8
    left, right = min(ranges[ahead - width : ahead]), min(ranges[ahead : ahead + width])
    if min(left, right) > CLEAR:
        turn = 0
    elif min(left, right) < NEAR and not turn:
        turn = 1 if left > right else -1
    wheels[0].setVelocity(-turn * SPEED / 2 if turn else SPEED)
    wheels[1].setVelocity(turn * SPEED / 2 if turn else SPEED)

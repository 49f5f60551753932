"""The least that a controller is: `vrobot run --controller examples/controllers/hello.py`."""

from controller import Robot

robot = Robot()
print(f"Hello, world! I am {robot.getName()}, and I have: {', '.join(robot.devices)}.")
while robot.step(1000) != -1 and robot.getTime() <= 3:
    print(f"It is {robot.getTime():g} s.")

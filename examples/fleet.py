"""Rovers patrol a yard among people. Each stops for what its lidar sees ahead, and a fourth joins on the way."""

import math
from collections import Counter

from vrobot_sim import Robot, Simulation

CORNERS = [(2, -1.5), (2, 1.5), (-2, 1.5), (-2, -1.5)]


def head_for(robot: Robot, goal: tuple[float, float]) -> bool:
    """Drive towards a goal, unless something is in the way. Return whether the robot is there."""
    x, y, yaw = robot.get_pose()
    bearing = math.remainder(math.atan2(goal[1] - y, goal[0] - x) - yaw, math.tau)
    ahead = robot.get_lidar_scan("Lidar")[150:211]  # 30° to each side
    clear = not ((ahead > 0) & (ahead < 0.5)).any()
    robot.drive(0.4 if clear and abs(bearing) < 0.3 else 0, 3 * bearing)
    return math.dist((x, y), goal) < 0.1


def main() -> Counter[str]:
    sim = Simulation.load("rover", world="yard")
    first_corner = {"a": 0, "b": 1, "c": 2, "d": 3}
    reached: Counter[str] = Counter()
    while sim.time < 120:
        if sim.time >= 30 and "d" not in sim.robots:
            sim.add_robot("rover", "d", pose=(-3, 0, 0))
        for name, robot in sim.robots.items():
            reached[name] += head_for(robot, CORNERS[(first_corner[name] + reached[name]) % len(CORNERS)])
        sim.run(0.1)
    for name, corners in reached.items():
        print(f"{name} reached {corners} corners")
    return reached


if __name__ == "__main__":
    main()

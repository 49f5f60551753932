"""The mecanum robot finds balls with its range finder, tells red from blue with its colour probe, and sorts them."""

import math

from vrobot_sim import Robot, Simulation

ROLLER, LOADED = "D8", "D9"
SORTED_Y = 1.1
"""Red balls belong beyond this Y, and blue ones beyond its opposite."""
TICK = 0.02


def go(sim: Simulation, x: float, y: float, yaw: float) -> None:
    """Slide to a pose, turning on the way."""
    while True:
        here = sim.robot.get_pose()
        east, north, turn = x - here.x, y - here.y, math.remainder(yaw - here.yaw, math.tau)
        if max(abs(east), abs(north), abs(turn)) < 0.01:
            return sim.robot.drive(0)
        cos, sin = math.cos(here.yaw), math.sin(here.yaw)
        sim.robot.drive(3 * (cos * east + sin * north), 4 * turn, sideways=3 * (cos * north - sin * east))
        sim.run(TICK)


def sees_unsorted_ball(robot: Robot) -> bool:
    reading, beam = robot.read("Range"), robot.get_frame("Range")
    return reading.target == "piece" and abs(beam[1, 3] + reading.distance * beam[1, 0]) < SORTED_Y


def fetch_ball(sim: Simulation) -> bool:
    """Turn until a ball is ahead, and drive at it with the intake running. Give up after a whole turn."""
    robot, board, give_up = sim.robot, sim.board(0), sim.time + math.tau
    robot.drive(0, 1)
    while not sees_unsorted_ball(robot):
        if sim.time > give_up:
            return False
        sim.run(TICK)
    board.set_servo(ROLLER, 180)
    robot.drive(0.5)
    while not board.get_digital(LOADED):
        sim.run(TICK)
    board.release_servo(ROLLER)
    return True


def main() -> Simulation:
    sim = Simulation.load("mecanum", world="field")
    delivered = {"red": 0, "blue": 0}
    while fetch_ball(sim):
        seen = sim.robot.read("Probe")
        color, side = ("red", 1) if seen.red > seen.blue else ("blue", -1)
        go(sim, 0.4 * delivered[color] - 0.4, side * (SORTED_Y + 0.2), side * math.pi / 2)
        sim.board(0).set_servo(ROLLER, 1)
        sim.run(0.5)
        delivered[color] += 1
        print(f"{sim.time:5.1f} s  delivered a {color} ball")
        go(sim, 0, 0, side * math.pi / 2)
    return sim


if __name__ == "__main__":
    main()

"""The rover follows the wall on its left, using only its ports, as a program for a real board would."""

from vrobot_sim import Board, Pose, Simulation

LEFT, RIGHT, PAN, SONAR, BUMPER, LED = "D0", "D1", "D2", "D4", "D5", "D6"
WANTED_CM = 45
"""Along the sonar's beam, which points 45° to the left."""


def steer(board: Board) -> None:
    too_far = board.get_ping(SONAR) - WANTED_CM
    bumped = board.get_digital(BUMPER)
    forward = 0 if bumped or too_far < -15 else 50
    turn_left = -30 if bumped else min(max(too_far, -35), 6)
    board.set_servo(LEFT, 90 + forward - turn_left)
    board.set_servo(RIGHT, 90 - forward - turn_left)  # it is mounted the other way round
    board.set_digital(LED, abs(too_far) < 5)


def main() -> list[Pose]:
    sim = Simulation.load("rover", world="room")
    sim.robot.set_pose(-2, 2.55)
    board = sim.board(0)
    board.set_servo(PAN, 135)
    sim.run(0.5)
    path = []
    for _ in range(90):
        for _ in range(20):
            steer(board)
            sim.run(0.05)
        path.append(sim.robot.get_pose())
        x, y, _ = path[-1]
        print(f"{sim.time:5.1f} s  at ({x:5.2f}, {y:5.2f})  sonar {board.get_ping(SONAR):3} cm")
    return path


if __name__ == "__main__":
    main()

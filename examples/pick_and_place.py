"""The arm picks up the red block, swings to the left, and puts it down."""

from vrobot_sim import Simulation

UP, DOWN = (120, 135, 180), (150, 145, 155)
"""Servo positions of the shoulder, the elbow and the wrist."""
OPEN, CLOSED = 1, 180


def main() -> Simulation:
    sim = Simulation.load("arm", world="desk")
    board = sim.board(0)
    for turntable, reach, fingers in [
        (90, DOWN, OPEN),
        (90, DOWN, CLOSED),
        (90, UP, CLOSED),
        (170, UP, CLOSED),
        (170, DOWN, CLOSED),
        (170, DOWN, OPEN),
    ]:
        for port, position in enumerate((turntable, *reach, fingers)):
            board.set_servo(f"D{port}", position)
        sim.run(1)
        block = sim.world.pieces[1]
        place = f"({block.pose.x:.3f}, {block.pose.y:.3f}, {block.z:.3f})"
        print(f"shoulder feedback {board.get_adc('ADC0')}, block at {place}{', held' if block.held_by else ''}")
    return sim


if __name__ == "__main__":
    main()

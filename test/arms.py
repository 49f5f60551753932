"""The UR5e's published lengths as plain matrices, and ways to get its program going."""

import math

import numpy as np

from vrobot_sim import Simulation

DH = [(0, 0.1625, 90), (-0.425, 0, 0), (-0.3922, 0, 0), (0, 0.1333, 90), (0, 0.0997, -90), (0, 0.0996, 0)]
PARTS = ["Shoulder", "Upper Arm", "Forearm", "Wrist 1", "Wrist 2", "Wrist 3"]
HOME = np.radians([160, -90, 90, -90, -90, 0])
PICK, PLACE = (0.4, -0.3, 0.07), (0.4, 0.3, 0.09)


def flange(joints):
    pose = np.eye(4)
    for angle, (a, d, twist) in zip(joints, DH, strict=True):
        c, s, ct, st = math.cos(angle), math.sin(angle), math.cos(math.radians(twist)), math.sin(math.radians(twist))
        pose = pose @ [[c, -s * ct, s * st, a * c], [s, c * ct, -c * st, a * s], [0, st, ct, d], [0, 0, 0, 1]]
    return pose


def trapezoid_time(way, speed, acceleration):
    return way / speed + speed / acceleration if way >= speed**2 / acceleration else 2 * math.sqrt(way / acceleration)


def pick_place_time(share):
    """Two swings of the base, four lifts of 150 mm and two waits."""
    swing = trapezoid_time(201.408 - 127.668, 60 * share, 120)
    return 2 * swing + 4 * trapezoid_time(150, 250 * share, 1200) + 2 * 0.3


def running(**options):
    sim = Simulation.load("ur5e", world="cell", **options)
    sim.robot.arm.operate("brake release")
    sim.run(3.5)
    return sim


def playing(*steps, **options):
    sim = running(**options)
    sim.robot.arm.load_program("test.urp", "vrobot: 1\nsteps:\n" + "".join(f"  - {step}\n" for step in steps))
    sim.robot.arm.operate("play")
    return sim


def states_until(sim, is_over=lambda state: state.program_state != "PLAYING"):
    arm, states = sim.robot.arm, []
    while not states or not is_over(states[-1]):
        assert len(states) < 10_000, "It never happened."
        sim.step()
        states.append(arm.state)
    return states

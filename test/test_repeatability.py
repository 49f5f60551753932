"""The same seed and commands give the same bits, in a world with everything in it."""

import hashlib
import os
import pickle
import subprocess
import sys

import pytest

from vrobot_sim import Simulation
from vrobot_sim.messages.feed import Feed

NOISY = {
    "name": "noisy",
    "odometry": {"source": "wheels", "slip": "2 %"},
    "max_acceleration": "0.5 m/s2",
    "parts": [
        {
            "name": side,
            "joint": {"type": "continuous", "position": [0, y, 40], "axis": "+y", "top_speed": 720},
            "wheel": {"radius": 40},
            "drive": {"type": "continuous_servo", "port": port},
        }
        for side, y, port in (("Left", 85, "D0"), ("Right", -85, "D1"))
    ],
    "devices": [
        {"name": "Lidar", "type": "lidar", "position": [0, 0, 100], "noise": 10},
        {"name": "Range", "type": "range_finder", "position": [0, 0, 100], "max_range": "9 m", "noise": 10},
        {"name": "GPS", "type": "gps", "noise": 500},
        {"name": "Camera", "type": "camera", "position": [0, 0, 100], "width": 32, "height": 24, "depth": True},
    ],
}


def fingerprint(batch=100, watched=False, seed=7):
    """Play one story of a fleet, people and pieces, and digest all that can be read after each of its seconds."""
    sim = Simulation.load({"robot": NOISY}, world="yard", seed=seed)
    collector = sim.add_robot("mecanum", "m", pose=(-3, 0, 0))
    for x, y in ((-2.5, 0), (-2.3, 0.1), (-1.5, -1.48), (-1.4, -1.55)):
        sim.world.add_piece({"type": "sphere", "diameter": 60}, pose=(x, y))
    sim.board(collector.first_board).set_servo("D8", 180)
    feed, digest = Feed(sim, state_rate=50), hashlib.sha256()
    for second in range(8):
        for index, robot in enumerate(sim.robots.values()):
            robot.drive(0.4, 0.3 * (second > 3) * (-1) ** index)
        if second == 5:
            sim.remove_robot("b")
        for done in range(0, 100, batch):
            sim.step(min(batch, 100 - done))
            if watched:
                feed.follow_fleet()
                assert list(feed.present(lambda topic: True))
        robot = sim.robots["a"]
        readings = [robot.read(device["name"]) for device in NOISY["devices"]], robot.get_odometry(), robot.get_depth()
        poses = [each.get_pose() for each in sim.robots.values()], collector.read("IMU"), collector.read("Probe")
        digest.update(pickle.dumps((readings, poses, sim.world.pieces, sim.world.actors)))
    assert any(piece.held_by for piece in sim.world.pieces.values())
    return digest.hexdigest()


@pytest.fixture(scope="module")
def plain():
    return fingerprint()


@pytest.mark.parametrize(("batch", "watched"), [(1, False), (7, False), (13, True)])
def test_batches_and_observers_change_no_bit(plain, batch, watched):
    assert fingerprint(batch, watched) == plain


def test_another_process_gives_the_same_bits(plain):
    other = subprocess.check_output([sys.executable, __file__], env=os.environ | {"PYTHONHASHSEED": "1"}, text=True)
    assert other.strip() == plain


def test_another_seed_does_not(plain):
    assert fingerprint(seed=8) != plain


if __name__ == "__main__":
    print(fingerprint())

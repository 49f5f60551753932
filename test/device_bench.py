"""Small robots that carry the device under test. Bare numbers are mm and degrees."""

import numpy as np
from scipy.spatial.transform import Rotation

from builders import OPEN_FLOOR, load, part, spinner
from oracles import placement, world_from_base

SEED = 7


def device(type_name, name="It", **settings):
    return {"name": name, "type": type_name, **settings}


def bench(*devices, world=OPEN_FLOOR, **robot):
    """A robot that passes through everything, unless it is given a footprint."""
    return load({"footprint_radius": 0, "devices": list(devices), **robot}, world, seed=SEED)


def ball(x, y, diameter=60, **settings):
    return {"type": "sphere", "position": [x, y], "diameter": diameter, **settings}


def with_pieces(*pieces):
    return OPEN_FLOOR | {"pieces": list(pieces)}


def over_steps(sim, read, count=3000):
    readings = []
    for _ in range(count):
        sim.step()
        readings.append(read())
    return np.array(readings, float)


GIMBAL = [
    part("Pan", spinner("D5"), position=[30, -20, 200], rotation=[10, -15, 40], top_speed=200),
    part("Slide", None, type="prismatic", position=[50, 0, 20], axis=[1, 2, 2], min=-900, max=900, top_speed=300)
    | {"parent": "Pan"},
    part("Tilt", spinner("D6"), position=[0, 40, 60], rotation=[25, 0, 0], axis="+y", top_speed=150)
    | {"parent": "Slide"},
]
ON_GIMBAL = {"part": "Tilt", "position": [35, 10, -15], "rotation": [50, 20, -30]}


def world_from_gimbal(pose, pan, slide, tilt):
    """The pose of a device that is `ON_GIMBAL`, given radians and metres."""
    matrix = world_from_base(*pose)
    motions = np.tile(np.eye(4), (3, 1, 1))
    motions[0, :3, :3] = Rotation.from_rotvec([0, 0, pan]).as_matrix()
    motions[1, :3, 3] = slide * np.array([1, 2, 2]) / 3
    motions[2, :3, :3] = Rotation.from_rotvec([0, tilt, 0]).as_matrix()
    for each, motion in zip(GIMBAL, motions, strict=True):
        matrix = matrix @ placement(each["joint"]["position"], each["joint"].get("rotation", (0, 0, 0))) @ motion
    return matrix @ placement(ON_GIMBAL["position"], ON_GIMBAL["rotation"])


def pose_gimbal(robot, random):
    """Put a robot and its gimbal somewhere, and return where that takes its device."""
    pose, (pan, tilt), slide = random.uniform(-1, 1, 3) * (2, 2, 3), random.uniform(-3, 3, 2), random.uniform(0, 0.4)
    robot.set_pose(*pose)
    for name, position in (("Pan", np.degrees(pan)), ("Slide", 1000 * slide), ("Tilt", np.degrees(tilt))):
        robot.set_joint(name, position)
    return world_from_gimbal(pose, pan, slide, tilt)

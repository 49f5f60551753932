"""Small designs for tests, as the Python data that `Simulation.load` takes. Bare numbers are mm and degrees."""

import math

from vrobot_sim import Simulation

WHEEL_RADIUS, HALF_TRACK, TOP_SPIN = 0.04, 0.085, math.radians(720)
TOP_SPEED = WHEEL_RADIUS * TOP_SPIN
FOOTPRINT = 0.12
OPEN_FLOOR = {"floor": {"walls": False}}


def load(robot, world=OPEN_FLOOR, **options):
    return Simulation.load({"robot": robot}, world={"world": world}, **options)


def part(name, drive=None, **joint):
    return {"name": name, "joint": {"type": "continuous", **joint}, "drive": drive}


def spinner(port, **settings):
    return {"type": "continuous_servo", "port": port, **settings}


def wheel(name, drive, y, x=0, radius=40, axis="+y", top_speed=720):
    return part(name, drive, position=[x, y, radius], axis=axis, top_speed=top_speed) | {"wheel": {"radius": radius}}


def cart(left=None, right=None, *, x=0, top_speed=720, **robot):
    """A differential drive with the sizes above. By default both wheels go forward at 180, on D0 and D1."""
    wheels = [
        wheel("Left", left or spinner("D0"), 85, x, top_speed=top_speed),
        wheel("Right", right or spinner("D1"), -85, x, top_speed=top_speed),
    ]
    return {"parts": wheels, **robot}


def box(x, y, length, width, height=500, heading=0):
    return {"type": "box", "position": [x, y], "size": [length, width, height], "heading": heading}


def drum(x, y, diameter, height=500):
    return {"type": "cylinder", "position": [x, y], "diameter": diameter, "height": height}


def room(*obstacles, size=(6000, 6000), walls=True):
    return {"floor": {"size": list(size), "walls": walls, "wall_height": 1000}, "obstacles": list(obstacles)}


def cluttered_room(random, count, size=(6000, 6000), walls=True):
    """Boxes, thin screens and drums at random, with the start kept clear. Some cross the floor's edge."""
    obstacles = []
    while len(obstacles) < count:
        x, y = random.uniform(-0.52, 0.52, 2) * size
        length, height = random.uniform(20, min(size) / 4), random.uniform(50, 1500)
        width = random.choice([1, random.uniform(20, 800)])
        if random.random() < 0.3:
            obstacle, reach = drum(x, y, width, height), width / 2
        else:
            obstacle, reach = box(x, y, length, width, height, random.uniform(-180, 180)), math.hypot(length, width) / 2
        if math.hypot(x, y) > reach + 150:
            obstacles.append(obstacle)
    return room(*obstacles, size=size, walls=walls)

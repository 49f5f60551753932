"""Small URDF files for tests, and yourdfpy's view of them. Numbers are metres and radians."""

import io
import math
import re

import numpy as np
import yourdfpy

from vrobot_sim import Simulation
from vrobot_sim.design.files import read_design
from vrobot_sim.design.urdf.options import UrdfOptions
from vrobot_sim.sim.devices import device_specs

RADIUS, HALF_TRACK = 0.05, 0.15
XACRO = ' xmlns:xacro="http://www.ros.org/wiki/xacro"'
BODY = '<box size="0.4 0.2 0.06"/>'
TYRE = f'<cylinder radius="{RADIUS}" length="0.02"/>'
ON_ITS_SIDE = f'<origin rpy="{math.pi / 2} 0 0"/>'


def robot(*pieces, attributes=""):
    return f'<?xml version="1.0"?>\n<robot name="bot"{attributes}>\n' + "\n".join(pieces) + "\n</robot>\n"


def link(name, shape="", origin="", more=""):
    visual = f"<visual>{origin}<geometry>{shape}</geometry>{more}</visual>" if shape else ""
    return f'<link name="{name}">{visual}</link>'


def joint(name, parent, child, kind="fixed", xyz="0 0 0", rpy="0 0 0", axis=None, more=""):
    ends = f'<parent link="{parent}"/><child link="{child}"/><origin xyz="{xyz}" rpy="{rpy}"/>'
    more += f'<axis xyz="{axis}"/>' if axis else ""
    return f'<joint name="{name}" type="{kind}">{ends}{more}</joint>'


def hung(name, parent="base_link", kind="fixed", shape="", origin="", **settings):
    """A link, and the joint `NAME_joint` that it hangs by."""
    return link(name, shape, origin) + joint(f"{name}_joint", parent, name, kind, **settings)


def limit(lower, upper, velocity=10):
    return f'<limit lower="{lower}" upper="{upper}" effort="1" velocity="{velocity}"/>'


def wheel(name, x, y, z=0, **settings):
    usual = {"kind": "continuous", "shape": TYRE, "origin": ON_ITS_SIDE, "axis": "0 1 0", "xyz": f"{x} {y} {z}"}
    return hung(name, **usual | settings)


def pair(prefix="", x=0, **settings):
    return wheel(f"{prefix}left", x, HALF_TRACK, **settings) + wheel(f"{prefix}right", x, -HALF_TRACK, **settings)


def cart(*more, attributes=""):
    """A differential drive, whose root is at the height of its axle."""
    return robot(link("base_link", BODY), pair(), *more, attributes=attributes)


def tags(**values):
    return "".join(f"<{tag}>{value}</{tag}>" for tag, value in values.items())


def plugin(filename, inside="", **values):
    return f'<plugin name="plug" filename="{filename}">{inside}{tags(**values)}</plugin>'


def gazebo(inside, reference=None):
    return f'<gazebo reference="{reference}">{inside}</gazebo>' if reference else f"<gazebo>{inside}</gazebo>"


def sensor(reference, kind, inside="", name="eye", **values):
    return gazebo(f'<sensor name="{name}" type="{kind}">{inside}{tags(**values)}</sensor>', reference)


def fan(samples=90, low=-1.0, high=1.0, tag="ray", more=""):
    horizontal = tags(horizontal=tags(samples=samples, min_angle=low, max_angle=high))
    return tags(**{tag: tags(scan=horizontal + more, range=tags(min=0.05, max=20))})


def save(folder, text, name="bot.urdf"):
    path = folder / name
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(text if isinstance(text, bytes) else text.encode())
    return path


def read(source, **options):
    return read_design(source, device_specs(), "robot", UrdfOptions.parse(**options))


def start(source, **options):
    return Simulation.load(source, {"floor": {"walls": False}}, **options)


def notes(design, kind):
    return "\n".join(design.urdf.texts(kind))


def independent(text):
    """Return yourdfpy's model of a URDF. It cannot read every transmission, which has no bearing on frames."""
    plain = re.sub(r"<transmission\b.*?</transmission>", "", text, flags=re.DOTALL)
    return yourdfpy.URDF.load(io.BytesIO(plain.encode()), load_meshes=False, mesh_dir="")


def frame_error(source, text, poses=10):
    """Return how far the frames in tf ever are from yourdfpy's, at random joint values."""
    model, ours, random = independent(text), start(source).robot, np.random.default_rng(1)
    names = [name for name in model.link_map if name != "world"]
    assert set(names) <= {each.name for each in ours._rig.spec.links}
    worst = 0.0
    for _ in range(poses):
        values = {}
        for each in model.actuated_joints:
            ends = (-7, 7) if each.type == "continuous" else (each.limit.lower, each.limit.upper)
            value = values[each.name] = random.uniform(*ends)
            ours.set_joint(each.name, value * 1000 if each.type == "prismatic" else math.degrees(value))
        model.update_cfg(values)
        from_world = np.linalg.inv(ours.get_frame(names[0]))
        errors = [from_world @ ours.get_frame(name) - model.get_transform(name, names[0]) for name in names]
        worst = max(worst, np.abs(errors).max())
    return worst

"""What the tests of compound joints, mimics and assemblies share."""

import io

import pytest
import yourdfpy

from vrobot_sim.design.files import read_design
from vrobot_sim.design.mistakes import FileError
from vrobot_sim.design.urdf_writer import write_urdf
from vrobot_sim.sim.devices import device_specs
from vrobot_sim.sim.joint_commands import command_joints


def servo(port, **settings):
    return {"type": "servo", "port": port, **settings}


def robot_of(source, **more_devices):
    return read_design(source, {**device_specs(), **more_devices}, "robot").robot


def mistake_in(source):
    with pytest.raises(FileError) as caught:
        robot_of(source)
    (mistake,) = caught.value.mistakes
    return mistake


def read_urdf(source):
    return yourdfpy.URDF.load(io.BytesIO(write_urdf(robot_of(source)).encode()), load_meshes=False, mesh_dir="")


def command(sim, **positions):
    """Do what a message on `joint_commands` does."""
    command_joints(sim.robot._rig, list(positions), list(positions.values()), [])

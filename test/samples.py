"""Finds the real robots and maps that some tests read. They are other people's files, so they are kept outside."""

import os
from pathlib import Path

import pytest

FOLDER = Path(os.environ.get("VROBOT_SAMPLES") or Path(__file__).resolve().parents[2] / "shared" / "samples")

BURGER = "robots/turtlebot3_description/urdf/turtlebot3_burger.urdf"
LINOROBOT = "robots/linorobot2_description/urdf/robots/2wd.urdf.xacro"
SO100 = "robots/so100/so100.urdf"


def sample(name):
    """Return the path of a sample, such as `maps/depot.yaml`, or skip the test."""
    path = FOLDER / name
    if not path.exists():
        pytest.skip(f"the sample {name} is not in {FOLDER}. Set VROBOT_SAMPLES to the folder that has it.")
    return path

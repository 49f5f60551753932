"""Real robots, against the ground truth that comes with them and against yourdfpy."""

import math
from pathlib import Path
from urllib.parse import unquote, urlparse
from xml.etree.ElementTree import fromstring

import numpy as np
import pytest
import xacro
from xacro import substitution_args

from samples import BURGER, LINOROBOT, SO100, sample
from urdfs import frame_error, notes, read, start


@pytest.mark.parametrize("name", [BURGER, LINOROBOT, SO100])
def test_frames_agree_with_yourdfpy_at_random_joint_values(name, monkeypatch):
    monkeypatch.setattr(substitution_args, "_eval_find", lambda package: str(sample(f"robots/{package}")))
    expanded = xacro.process_file(str(sample(name))).toxml()
    monkeypatch.undo()
    assert frame_error(sample(name), expanded) < 1e-9


@pytest.mark.parametrize(
    ("name", "radius", "separation", "lidar", "place"),
    [(BURGER, 0.033, 0.160, "base_scan", (-0.032, 0, 0.182)), (LINOROBOT, 0.045, 0.260, "laser", (0.12, 0, 0.405))],
)
def test_wheels_and_lidar_are_where_the_ground_truth_says(name, radius, separation, lidar, place):
    simulation = start(sample(name))
    robot = simulation.robot
    assert robot.get_frame("base_footprint") == pytest.approx(np.eye(4))
    assert robot.get_frame(lidar)[:3, 3] == pytest.approx(place)
    assert len(robot.get_lidar_scan(lidar)) == 360
    robot.drive(0.2, 1.0)
    simulation.run(1)
    spins = [(0.2 + side * separation / 2) / radius for side in (-1, 1)]
    assert robot.joint_states.velocity == pytest.approx(spins)
    assert robot.get_pose() == pytest.approx((0.2 * math.sin(1), 0.2 * (1 - math.cos(1)), 1))


def test_the_burger_shows_its_collision_shapes_and_warns_of_its_meshes(caplog):
    design = read(sample(BURGER))
    (body,) = next(part for part in design.robot.parts if part.name == "base_link").all_shapes
    assert (body.type, body.size, body.color) == ("box", (0.14, 0.14, 0.143), (102, 102, 102))
    assert np.ptp(design.robot.footprint, axis=0) == pytest.approx((0.14, 0.178), abs=1e-4)
    description = fromstring(design.urdf.description)
    assert description.find(".//mesh") is None
    assert description.find("link[@name='base_link']/visual/geometry/box") is not None
    start(sample(BURGER))
    assert "burger_base.stl" in caplog.text


def test_the_burger_takes_its_namespace_as_an_argument():
    robot = start(sample(BURGER), xacro_args={"namespace": "tb/"}).robot
    assert robot.joint_states.name == ["tb/wheel_left_joint", "tb/wheel_right_joint"]
    assert robot.get_frame("tb/base_scan")[:3, 3] == pytest.approx((-0.032, 0, 0.182))


def test_the_linorobot_has_the_sensors_of_its_gazebo_tags():
    design = read(sample(LINOROBOT))
    imu, lidar, camera = design.robot.devices
    assert (imu.type, imu.frame, imu.topics) == ("imu", "imu_link", {"imu": ("imu/data",)})
    assert (lidar.beams, lidar.min_angle, lidar.max_angle) == (360, -3.1416, 3.1416)
    assert (lidar.min_range, lidar.max_range, lidar.rate, lidar.frame) == (0.08, 12, 10, "laser")
    assert (camera.width, camera.height, camera.fov, camera.rate, camera.depth) == (640, 480, 1.50098, 30, True)
    assert design.robot.max_acceleration is None
    assert "1 m/s²" in notes(design, "ignored")


def test_the_arm_tells_its_link_gripper_from_its_joint_gripper():
    robot = start(sample(SO100)).robot
    assert robot.get_frame("gripper")[:3, 3] == pytest.approx((0, -0.14663, 0.13627), abs=1e-5)
    assert robot.get_frame("jaw")[:3, 3] == pytest.approx((0, -0.17639, 0.14713), abs=1e-5)
    gripper, jaw = robot.get_frame("gripper"), robot.get_frame("jaw")
    robot.set_joint("gripper", 30)
    assert robot.joint_states["gripper"] == pytest.approx(math.radians(30))
    assert robot.get_frame("gripper") == pytest.approx(gripper)
    assert robot.get_frame("jaw") != pytest.approx(jaw)


def test_the_arm_has_its_meshes_in_metres_at_addresses_that_rviz_can_open():
    design = read(sample(SO100))
    meshes = {shape.file.name: shape for part in design.robot.parts for shape in part.all_shapes}
    assert len(meshes) == 13
    assert len(meshes["Base.stl"].triangles.corners) == 8868
    assert 0.1 < max(meshes["Base.stl"].size) < 0.12
    addresses = [urlparse(each.get("filename")) for each in fromstring(design.urdf.description).iter("mesh")]
    assert len(addresses) >= 13
    assert all(each.scheme == "file" and Path(unquote(each.path)).is_file() for each in addresses)

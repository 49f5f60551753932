"""The shipped robots and worlds are what the manual says."""

import math
from pathlib import Path

import numpy as np
import pytest

from vrobot_sim import CommandError, DesignError, Simulation

CONFIG = Path(__file__).parents[1] / "config"


@pytest.mark.parametrize("robot", sorted(path.stem for path in CONFIG.glob("robots/*.yaml")))
@pytest.mark.parametrize("world", sorted(path.stem for path in CONFIG.glob("worlds/*.yaml")))
def test_every_robot_stands_still_in_every_world_without_a_warning(robot, world, caplog):
    sim = Simulation.load(robot, world=world)
    starts = {name: each.get_pose() for name, each in sim.robots.items()}
    sim.run(1)
    assert {name: each.get_pose() for name, each in sim.robots.items()} == starts
    assert list(sim.robots) == (["a", "b", "c"] if world == "yard" else [robot])
    assert not caplog.records


def test_the_default_is_the_rover_in_the_room():
    by_path = Simulation.load(CONFIG / "robots/rover.yaml", world=str(CONFIG / "worlds/room.yaml"))
    assert (Simulation.load().robot.get_lidar_scan() == by_path.robot.get_lidar_scan()).all()


def test_a_world_beside_the_robot_is_used_unless_another_is_given():
    design = {"robot": {}, "world": {"start": {"position": [500, 0]}}}
    assert (Simulation.load(design).robot.get_x(), Simulation.load(design, world="room").robot.get_x()) == (0.5, 0)


def test_the_rover_goes_forward_at_half_a_metre_a_second_with_d0_at_180_and_d1_at_1():
    sim = Simulation.load("rover")
    sim.board(0).set_servo("D0", 180)
    sim.board(0).set_servo("D1", 1)
    sim.run(2)
    assert sim.robot.get_pose() == (pytest.approx(1, rel=0.01), 0, 0)


def test_d0_is_the_rovers_left_wheel():
    sim = Simulation.load("rover")
    sim.board(0).set_servo("D0", 180)
    sim.run(0.2)
    assert sim.robot.get_yaw() < 0 < sim.robot.get_x()
    assert sim.robot.get_joint("Left Wheel") == pytest.approx(144)


@pytest.mark.parametrize(("port", "looks"), [("D2", (0, 1, 0)), ("D3", (0, 0, 1))])
def test_the_rovers_camera_pans_left_on_d2_and_tilts_up_on_d3(port, looks):
    sim = Simulation.load("rover")
    assert sim.robot.get_frame("Camera")[:3, 0] == pytest.approx((1, 0, 0))
    sim.board(0).set_servo(port, 180)
    sim.run(1)
    assert sim.robot.get_frame("Camera")[:3, 0] == pytest.approx(looks)


def test_the_rovers_wheels_and_caster_touch_the_floor_and_its_lidar_is_on_top():
    robot = Simulation.load("rover").robot
    heights = {name: robot.get_frame(name)[2, 3] for name in ("Left Wheel", "Right Wheel", "Caster", "Camera", "Lidar")}
    assert (heights["Left Wheel"], heights["Right Wheel"], heights["Caster"]) == pytest.approx((0.04, 0.04, 0.015))
    assert max(heights, key=heights.get) == "Lidar"


def test_every_beam_has_an_echo_in_the_room_and_no_quarter_turn_looks_alike():
    ranges = Simulation.load("rover", world="room").robot.get_lidar_scan()
    assert ranges.shape == (360,)
    assert ranges.min() > 1
    assert ranges.max() <= 3 * math.sqrt(2) + 1e-9
    assert all(np.abs(ranges - np.roll(ranges, turn)).max() > 1 for turn in (90, 180, 270))


def test_the_rover_still_sees_a_wall_that_has_stopped_it():
    sim = Simulation.load("rover", world="room")
    sim.robot.drive(0.5)
    sim.run(10)
    assert sim.robot.get_lidar_scan()[180] == pytest.approx(0.12)


def test_the_rovers_small_devices_are_on_d4_d5_and_d6():
    sim = Simulation.load("rover", world="room")
    robot, board = sim.robot, sim.board(0)
    assert (board.get_ping("D4"), board.get_digital("D5")) == (255, False)
    robot.set_pose(2.88, 0)
    board.set_pwm("D6", 40)
    assert (board.get_ping("D4"), board.get_digital("D5"), robot.get_led("LED")) == (4, True, 0.4)
    assert robot.read("IMU").linear_acceleration == pytest.approx((0, 0, 9.80665))


def test_the_arm_reaches_where_its_lengths_say():
    robot = Simulation.load("arm", world="desk").robot
    turn, *bends = 30, 20, 50, -15
    for part, angle in zip(("Turntable", "Shoulder", "Elbow", "Wrist"), (turn, *bends), strict=True):
        robot.set_joint(part, angle)
    wrist = 0.15 * np.exp(1j * math.radians(bends[0])) + 0.12 * np.exp(1j * math.radians(bends[0] + bends[1]))
    across = wrist.imag * np.exp(1j * math.radians(turn))
    assert robot.get_frame("Wrist")[:3, 3] == pytest.approx((across.real, across.imag, 0.07 + wrist.real))


def test_the_arms_fingers_slide_22_mm_on_d4_and_its_shoulder_reports_on_adc0():
    sim = Simulation.load("arm", world="desk")
    robot, board = sim.robot, sim.board(0)

    def gap():
        return robot.get_frame("Left Finger")[1, 3] - robot.get_frame("Right Finger")[1, 3]

    wide = gap()
    board.set_servo("D4", 180)
    board.set_servo("D1", 180)
    sim.run(1)
    assert (wide - gap(), board.get_adc("ADC0")) == (pytest.approx(0.044), 4095)


def test_the_mecanum_robot_slides_sideways_and_its_encoders_count_in_an_x():
    sim = Simulation.load("mecanum", world="field")
    sim.robot.drive(0, sideways=0.3)
    sim.run(1)
    assert sim.robot.get_pose() == pytest.approx((0, 0.3, 0), abs=1e-9)
    corners = ("Front Left", "Front Right", "Rear Left", "Rear Right")
    ticks = 537.7 * 0.3 / (math.pi * 0.096)
    counts = [sim.robot.read(f"{corner} Encoder").ticks for corner in corners]
    assert counts == pytest.approx([-ticks, ticks, ticks, -ticks], abs=1)


def test_the_empty_robot_is_a_plate_with_nothing_to_drive():
    robot = Simulation.load("empty").robot
    assert robot.get_frame("Base Plate")[2, 3] > 0
    assert len(robot.joint_states) == 0
    with pytest.raises(CommandError, match="no wheels"):
        robot.drive(0.1)


def test_a_misspelt_template_is_refused_with_the_nearest():
    with pytest.raises(DesignError, match="Did you mean 'rover'"):
        Simulation.load("rovr")

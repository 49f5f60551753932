"""Design names become ROS names that are valid and all differ."""

import math
import re
import unicodedata

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from builders import load, part
from vrobot_sim import UnknownNameError

ROS_NAME = re.compile(r"[a-z][a-z0-9]*(_[a-z0-9]+)*")


def robot_with(*names):
    """Its joints are at 1°, 2° and so on."""
    return load({"parts": [part(name, home=number) for number, name in enumerate(names, start=1)]}).robot


@pytest.mark.parametrize(
    ("design_name", "ros_name"),
    [
        ("Left Wheel", "left_wheel"),
        ("left_wheel", "left_wheel"),
        ("LeftWheel", "left_wheel"),
        ("IRSensor", "ir_sensor"),
        ("LEDs", "leds"),
        ("Wheel 2", "wheel_2"),
        ("joint1", "joint1"),
        ("Arm1Joint", "arm1_joint"),
        ("3D Camera", "n3d_camera"),
        ("  arm--(upper) / left! ", "arm_upper_left"),
        ("Roue Arrière", "roue_arriere"),
        ("Fuß", "fuss"),
        ("輪", "u8f2a"),
        ("???", "unnamed"),
    ],
)
def test_a_design_name_is_written_in_snake_case(design_name, ros_name):
    assert robot_with(design_name).joint_states.name == [ros_name]


def test_names_that_would_clash_are_numbered():
    assert robot_with("Arm", "arm", "ARM!").joint_states.name == ["arm", "arm_2", "arm_3"]


def test_a_numbered_name_never_takes_another_parts_own():
    assert robot_with("Arm", "arm", "Arm 2").joint_states.name == ["arm", "arm_3", "arm_2"]


@pytest.mark.parametrize("name", ["Map", "World", "Odom", "Base Link", "Base Footprint"])
def test_a_part_cannot_take_a_standard_frames_name(name):
    assert robot_with(name).joint_states.name == [name.lower().replace(" ", "_") + "_2"]


printable = st.text(st.characters(exclude_categories=["Cc", "Cs", "Z"]), min_size=1, max_size=80)


@settings(derandomize=True, database=None, deadline=None, max_examples=60)
@given(
    st.lists(
        printable | st.text("aA_ 2", min_size=1, max_size=4).filter(str.strip),
        min_size=1,
        max_size=6,
        unique_by=lambda name: unicodedata.normalize("NFC", name).strip(),
    )
)
def test_any_names_become_valid_and_distinct_and_still_address_their_parts(names):
    robot = robot_with(*names)
    ros_names = robot.joint_states.name
    assert len(set(ros_names)) == len(names)
    assert all(ROS_NAME.fullmatch(name) and len(name) < 70 for name in ros_names)
    assert [robot.get_joint(name) for name in names] == pytest.approx(range(1, len(names) + 1))


def test_a_name_works_as_it_was_written_in_the_design():
    decomposed = "Arrie\N{COMBINING GRAVE ACCENT}re"
    robot = load(
        {
            "parts": [part(decomposed, home=5), part(7, home=6)],
            "devices": [{"name": decomposed + " 2", "type": "lidar"}],
        }
    ).robot
    assert (robot.get_joint(decomposed), robot.get_joint(7)) == pytest.approx((5, 6))
    assert robot.get_frame(decomposed)[0, 0] == pytest.approx(math.cos(math.radians(5)))
    assert len(robot.get_lidar_scan(decomposed + " 2")) == 360


def test_joint_states_maps_both_kinds_of_name_to_radians():
    states = robot_with("Left Wheel").joint_states
    assert dict(states) == {"left_wheel": pytest.approx(math.radians(1))}
    assert states["Left Wheel"] == states["left_wheel"]
    assert "Right Wheel" not in states


def test_a_misspelt_name_is_refused_with_the_nearest():
    with pytest.raises(UnknownNameError, match="Did you mean 'Left Wheel'"):
        robot_with("Left Wheel", "Pan").get_joint("left wheel")

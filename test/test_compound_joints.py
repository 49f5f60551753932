"""Ball and piston joints, against scipy and other people's readers of URDF."""

import math
import shutil
import subprocess

import numpy as np
import pytest
from scipy.spatial.transform import Rotation

from builders import load, spinner
from isolation import unavailable
from mechanisms import command, mistake_in, read_urdf, robot_of, servo
from oracles import placement
from vrobot_sim.design.urdf_writer import write_urdf
from vrobot_sim.errors import UnknownNameError

TURNS = ("roll", "pitch", "yaw")
WIDE = {"min": -180, "max": 180}


def head(**joint):
    return {"parts": [{"name": "Head", "joint": {"type": "ball", **joint}}]}


@pytest.mark.parametrize("seed", range(8))
def test_a_ball_turns_about_fixed_axes_and_carries_all_that_hangs_from_it(seed):
    random = np.random.default_rng(seed)
    position, rotation, angles, offset = random.uniform(-180, 180, (4, 3)).tolist()
    angles[1] = 90 if seed == 0 else angles[1]
    robot = head(position=position, rotation=rotation, **dict.fromkeys(TURNS, WIDE))
    robot["parts"].append({"name": "Nose", "parent": "Head", "joint": {"position": offset}})
    robot["devices"] = [{"name": "Eye", "type": "camera", "part": "Head", "rotation": offset}]
    sim, urdf = load(robot), read_urdf(robot)
    for turn, angle in zip(TURNS, angles, strict=True):
        sim.robot.set_joint(f"Head {turn}", angle)
    urdf.update_cfg(dict(sim.robot.joint_states))
    end = placement(position, rotation) @ placement(rotation=angles)
    for name, pose in {"Head": end, "Nose": end @ placement(offset), "Eye": end @ placement(rotation=offset)}.items():
        assert sim.robot.get_frame(name) == pytest.approx(pose, abs=1e-12)
        assert urdf.get_transform(name.lower(), "base_link") == pytest.approx(pose, abs=1e-12)


@pytest.mark.parametrize("seed", range(5))
def test_a_piston_slides_along_its_axis_and_turns_about_it(seed):
    position, rotation, axis, (slide, turn, _) = np.random.default_rng(seed).uniform(-90, 90, (4, 3)).tolist()
    robot = {"parts": [{"name": "Ram", "joint": {"type": "piston", "position": position, "rotation": rotation}}]}
    robot["parts"][0]["joint"]["axis"] = axis
    sim, urdf = load(robot), read_urdf(robot)
    sim.robot.set_joint("Ram slide", slide)
    sim.robot.set_joint("Ram turn", turn)
    assert dict(sim.robot.joint_states) == pytest.approx({"ram_slide": slide / 1000, "ram_turn": math.radians(turn)})
    unit = np.divide(axis, np.linalg.norm(axis))
    screw = placement(unit * slide)
    screw[:3, :3] = Rotation.from_rotvec(unit * turn, degrees=True).as_matrix()
    urdf.update_cfg(dict(sim.robot.joint_states))
    for pose in (sim.robot.get_frame("Ram"), urdf.get_transform("ram", "base_link")):
        assert pose == pytest.approx(placement(position, rotation) @ screw, abs=1e-12)


def test_each_freedom_has_its_own_limits_home_speed_and_drive():
    roll = {"min": -10, "max": 25, "top_speed": 20, "drive": spinner("D0")}
    sim = load(head(roll=roll, pitch={"home": 30, "top_speed": 40, "drive": servo("D1")}, yaw={"home": -5}))

    def angles():
        return [sim.robot.get_joint(f"Head {turn}") for turn in TURNS]

    assert angles() == [0, 30, -5]
    sim.board(0).set_servo("D0", 180)
    sim.board(0).set_servo("D1", 1)
    command(sim, head_yaw=math.radians(50))
    sim.run(1)
    assert angles() == pytest.approx([20, -10, 50])
    sim.run(3)
    assert angles() == pytest.approx([25, -90, 50])
    sim.robot.reset()
    assert angles() == [0, 30, -5]


def test_a_freedom_can_mimic_be_mimicked_and_be_measured():
    screw = {"type": "piston", "slide": {"mimic": {"part": "Screw turn", "multiplier": 0.1}}}
    feedback = {"name": "Pot", "type": "joint_feedback", "part": "Screw slide", "port": "ADC0"}
    sim = load({"parts": [{"name": "Screw", "joint": screw | {"turn": {"max": 900}}}], "devices": [feedback]})
    sim.robot.set_joint("Screw turn", 900)
    assert (sim.robot.get_joint("screw_slide"), sim.board(0).get_adc("ADC0")) == (90, 4095)


def test_the_whole_part_is_no_joint_and_the_error_names_its_freedoms(caplog):
    freedoms, sim = "'Head' has several freedoms. Name one: Head yaw, Head pitch, Head roll.", load(head())
    for call in (sim.robot.get_joint, sim.robot.release_joint, lambda name: sim.robot.set_joint(name, 1)):
        with pytest.raises(UnknownNameError, match=freedoms):
            call("Head")
    command(sim, head=1.0)
    assert freedoms in caplog.text
    follower = {"name": "Hat", "joint": {"type": "revolute", "mimic": {"part": "Head"}}}
    assert mistake_in({"parts": [*head()["parts"], follower]}).message == freedoms
    assert mistake_in(head() | {"devices": [{"name": "E", "type": "encoder", "part": "Head"}]}).message == freedoms


def test_the_model_keeps_what_was_written_beside_the_chain():
    robot = robot_of(head(pitch={"max": 45}))
    (written,) = robot.parts
    assert (written.joint.type, written.joint.model_fields_set) == ("ball", {"type", "pitch"})
    assert [part.joint.type for part in robot.tree.parts] == ["revolute", "revolute", "revolute", "fixed"]


BALL = """\
vrobot: 1
robot:
  parts:
    - name: Head
      parent: Neck
      joint:
        type: ball
        roll: {min: -10, max: 10}
        pitch:
          drive: {type: continuous_servo, port: D0, stop: 90}
        yaw:
          mimic: {part: Head roll}
      shape: {type: sphere, diameter: 50}
    - name: Neck
    - name: Hat
"""


@pytest.mark.parametrize(
    ("old", "new", "line", "where", "words"),
    [
        ("min: -10", "min: 20", 8, "['Head'].joint.roll.min", "is above max"),
        ("stop: 90", "stop: 500", 10, "['Head'].joint.pitch.drive.stop", "inside the servo range"),
        ("part: Head roll", "part: Head rol", 12, "['Head'].joint.yaw.mimic.part", "Did you mean 'Head roll'?"),
        ("parent: Neck", "parent: Nek", 5, "['Head'].parent", "Did you mean 'Neck'?"),
        ("parent: Neck", "parent: Head", 5, "['Head'].parent", "cycle"),
        ("name: Hat", "name: Head yaw", 15, "['Head yaw'].name", "a freedom of a ball or piston joint has it"),
        ("name: Hat", "name: Head", 15, "['Head'].name", "duplicate"),
        ("shape: {type: sphere, diameter: 50}", "drive: {type: servo, port: D1}", 13, "['Head'].drive", "each freedom"),
        ("shape: {type: sphere, diameter: 50}", "wheel: {radius: 5}", 13, "['Head'].wheel", "cannot roll"),
        (
            "roll: {min: -10, max: 10}",
            "min: -10",
            8,
            "['Head'].joint.min",
            "choose from: type, position, rotation, roll",
        ),
    ],
)
def test_a_mistake_points_at_what_was_written(tmp_path, old, new, line, where, words):
    (path := tmp_path / "head.yaml").write_text(BALL.replace(old, new))
    mistake = mistake_in(path)
    assert (mistake.file, mistake.line, mistake.where) == (str(path), line, f"robot.parts{where}")
    assert words in mistake.message


def test_check_urdf_accepts_the_chains(tmp_path):
    if not shutil.which("check_urdf"):
        unavailable("check_urdf, from liburdfdom-tools, is not installed")
    (path := tmp_path / "head.yaml").write_text(BALL.replace("name: Hat", "{name: Ram, joint: {type: piston}}"))
    (urdf := tmp_path / "head.urdf").write_text(write_urdf(robot_of(path)))
    tree = subprocess.run(["check_urdf", urdf], capture_output=True, text=True, check=True).stdout
    assert all(f"child(1):  {name}\n" in tree for name in ("head_yaw", "head_pitch", "head_roll", "head", "ram_turn"))

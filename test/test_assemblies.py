"""Assemblies: their geometry against reflection matrices, their names, their wiring and their files."""

import json
import math
import re
from itertools import product
from pathlib import Path
from typing import Literal

import numpy as np
import pytest
from scipy.spatial.transform import Rotation

from builders import TOP_SPEED, load, part, spinner, wheel
from mechanisms import mistake_in, read_urdf, robot_of, servo
from oracles import placement, pose_after
from vrobot_sim import Simulation
from vrobot_sim.design.device import DeviceSpec
from vrobot_sim.design.files import read_design
from vrobot_sim.design.model import Model, setting
from vrobot_sim.design.units import Position, Size
from vrobot_sim.design.values import AnalogPort, Axis, BoardNumber, DigitalPort, Name
from vrobot_sim.errors import DesignError
from vrobot_sim.sim.devices import device_specs

MIRROR = np.diag([1.0, -1, 1, 1])
FREEDOMS = {"fixed": [], "ball": [" roll", " pitch", " yaw"], "piston": [" slide", " turn"]}


def random_assembly(random, depth):
    def three(reach):
        return random.uniform(-reach, reach, 3).tolist()

    def place():
        return {"position": three(200), "rotation": three(180)}

    def carrier():
        return str(random.choice([each["name"] for each in parts])) if parts and random.random() < 0.8 else None

    parts = []
    for number in range(random.integers(1, 6)):
        kind = str(random.choice(["fixed", "revolute", "continuous", "prismatic", "ball", "piston"]))
        joint = {"type": kind, **place(), **({} if kind in ("fixed", "ball") else {"axis": three(1)})}
        shape = {"type": "box", "size": [10, 30, 70], "offset": three(50), "rotation": three(180)}
        parts.append({"name": f"P{number}", "parent": carrier(), "joint": joint, "shape": shape})
    devices = [{"name": "Eye", "type": "lidar", "part": carrier(), **place()}]
    uses = [
        {"name": f"U{number}", "use": inner, "parent": carrier(), "mirror": bool(random.integers(2)), **place()}
        for inner in ([random_assembly(random, depth - 1)] if depth else [])
        for number in range(2)
    ]
    return {"parts": parts, "devices": devices, "assemblies": uses}


def motion(joint, values):
    kind, axis = joint["type"], np.array(joint.get("axis", [0, 0, 1]))
    if kind == "ball":
        return placement(rotation=values)
    slide, turn = {"fixed": (0, 0), "prismatic": (*values, 0), "piston": values}.get(kind, (0, *values))
    matrix = placement(axis / np.linalg.norm(axis) * slide)
    matrix[:3, :3] = Rotation.from_rotvec(axis / np.linalg.norm(axis) * turn, degrees=True).as_matrix()
    return matrix


def pose_at_random(robot, assembly, random, root, prefix=""):
    """Set every joint, and yield each name with its pose and shape. A mirror simply makes the matrix left-handed."""
    poses = {None: root}
    for each in assembly["parts"]:
        name, joint = prefix + each["name"], each["joint"]
        values = {name + ending: random.uniform(-90, 90) for ending in FREEDOMS.get(joint["type"], [""])}
        for freedom, value in values.items():
            robot.set_joint(freedom, value)
        place = placement(joint["position"], joint["rotation"])
        poses[each["name"]] = poses[each["parent"]] @ place @ motion(joint, list(values.values()))
        yield name, poses[each["name"]], each["shape"]
    for each in assembly["devices"]:
        yield prefix + each["name"], poses[each["part"]] @ placement(each["position"], each["rotation"]), None
    for use in assembly["assemblies"]:
        frame = poses[use["parent"]] @ placement(use["position"], use["rotation"])
        frame = frame @ MIRROR if use["mirror"] else frame
        yield prefix + use["name"], frame, None
        yield from pose_at_random(robot, use["use"], random, frame, f"{prefix}{use['name']} ")


def corners(pose):
    points = [pose @ (x, y, z, 1) for x, y, z in product((-0.005, 0.005), (-0.015, 0.015), (-0.035, 0.035))]
    return np.array(sorted(map(tuple, points)))


@pytest.mark.parametrize("seed", range(20))
def test_random_nested_assemblies_are_true_copies_and_reflections(seed):
    random = np.random.default_rng(seed)
    design = random_assembly(random, depth=2)
    robot, urdf = load(design).robot, read_urdf(design)
    in_ros = {link.design_name: link.name for link in robot_of(design).links}
    expected = list(pose_at_random(robot, design, random, np.eye(4)))
    urdf.update_cfg(dict(robot.joint_states))
    for name, pose, shape in expected:
        right_handed = pose @ MIRROR if np.linalg.det(pose) < 0 else pose
        assert robot.get_frame(name) == pytest.approx(right_handed, abs=1e-11)
        if shape:
            drawn = urdf.get_transform(in_ros[name], "base_link") @ urdf.link_map[in_ros[name]].visuals[0].origin
            assert corners(drawn) == pytest.approx(corners(pose @ placement(shape["offset"], shape["rotation"])))


def both_sides(assembly, **right):
    return [{"name": "Left", "use": assembly}, {"name": "Right", "use": assembly, "mirror": True, **right}]


@pytest.mark.parametrize(("inverted", "right_signal"), [(False, 180), (True, 1)])
def test_mirrored_wheels_drive_forwards(inverted, right_signal):
    side = {"parts": [wheel("Wheel", spinner("D0"), 85)]}
    sim = load({"assemblies": both_sides(side, port_offset=1, invert_motors=inverted)})
    sim.board(0).set_servo("D0", 180)
    sim.board(0).set_servo("D1", right_signal)
    sim.run(1)
    assert sim.robot.get_pose() == pytest.approx((TOP_SPEED, 0, 0))
    sim.robot.drive(0.1, 0.5)
    sim.run(1)
    assert sim.robot.get_pose() == pytest.approx(pose_after(1, 0.1, 0.5, start=(TOP_SPEED, 0, 0)))


@pytest.mark.parametrize("angles", [(-45, 45), (-30, 40), (None, None)])
def test_mirrored_mecanum_wheels_give_the_mirrored_motion(angles):
    side = {"parts": [wheel("Front", spinner("D0"), 85, 100), wheel("Rear", spinner("D1"), 85, -100)]}
    for each, angle in zip(side["parts"], angles, strict=True):
        each["wheel"] |= {"type": "mecanum", "roller_angle": angle}
    poses = []
    for port in ("D0", "D2"):
        sim = load({"assemblies": both_sides(side, port_offset=2)})
        sim.board(0).set_servo(port, 180)
        sim.run(0.2)
        poses.append(sim.robot.get_pose())
    (x, y, yaw), image = poses
    assert y < -0.01
    assert image == pytest.approx((x, -y, -yaw))


def test_a_mirrored_wheel_with_a_roller_angle_has_its_tread_on_the_other_side():
    front = wheel("Front", spinner("D0"), 85, 100)
    front["wheel"] |= {"type": "mecanum", "roller_angle": -45, "offset": [0, 20, 0]}
    robot = load({"assemblies": both_sides({"parts": [front]}, port_offset=1)}).robot._rig.spec
    assert [each.y for each in robot.wheelbase.wheels] == pytest.approx([0.105, -0.105])


def test_a_car_with_mirrored_steering_follows_the_curve():
    knuckle = part("Knuckle", servo("D1"), type="revolute", position=[200, 85, 0], min=-45, max=45)
    side = {"parts": [wheel("Rear", spinner("D0"), 85), knuckle, wheel("Front", None, 0) | {"parent": "Knuckle"}]}
    sim = load({"assemblies": both_sides(side, port_offset=2)})
    sim.robot.drive(0.2, 0.3)
    sim.run(1)
    start = sim.robot.get_pose()
    sim.run(1)
    assert sim.robot.get_pose() == pytest.approx(pose_after(1, 0.2, 0.3, start=start))


HAND = {
    "parts": [
        part("Finger", servo("D0"), type="revolute"),
        part("Thumb", type="revolute", mimic={"part": "Finger", "multiplier": -1}),
        part("Roller", {"type": "h_bridge", "port_a": "D1", "port_b": "D2", "board": 1}),
    ],
    "devices": [
        {"name": "Pot", "type": "joint_feedback", "part": "Thumb", "port": "ADC0"},
        {"name": "Grip", "type": "gripper", "port": "V7", "kinds": ["Roller"]},
        {"name": "Probe", "type": "color_probe", "gripper": "Grip"},
    ],
}


def test_names_follow_the_prefix_and_the_outer_file_can_use_them():
    ring = {"name": "Ring", "parent": "Right Thumb", "joint": {"type": "revolute", "mimic": {"part": "Left Thumb"}}}
    design = {"parts": [ring], "assemblies": both_sides(HAND, ports={"d0": "D9"}, port_offset=3, first_board=2)}
    sim = load(design)
    sim.board(0).set_servo("D0", 1)
    sim.board(2).set_servo("D9", 180)
    sim.run(1)
    assert [sim.robot.get_joint(name) for name in ("Left Thumb", "Right Thumb", "Ring")] == [90, -90, 90]
    assert (sim.board(0).get_adc("ADC0"), sim.board(2).get_adc("ADC3")) == (4095, 0)
    tree = robot_of(design).tree
    roller, (grip, probe) = tree.parts[-1].drive, tree.devices[-2:]
    assert (roller.board, roller.port_a, roller.port_b) == (3, "D4", "D5")
    assert (grip.port, grip.kinds, grip.part, probe.gripper) == ("V10", ("Roller",), "Right", "Right Grip")


def test_the_keys_of_another_packages_device_are_found_by_their_types():
    class Tap(Model):
        pin: AnalogPort = setting("Its port.")
        watches: Name = setting("What it watches.")

    class Gadget(DeviceSpec):
        type: Literal["gadget"] = "gadget"
        card: BoardNumber = setting("Its board.", 0)
        pins: tuple[DigitalPort, ...] | None = setting("Its ports.", None)
        taps: dict[str, Tap] = setting("Its taps.", {})
        tip: Position = setting("A point.", [1, 2, 3])
        beam: Axis = setting("A direction.", "+y")
        size: tuple[Size, Size, Size] = setting("Not a point.", [1, 2, 3])
        label: str = setting("Neither a port nor a name.", "D1")

    gadget = {"name": "D1", "type": "gadget", "pins": ["D1", "D2"], "taps": {"a": {"pin": "ADC1", "watches": "D1"}}}
    uses = both_sides({"devices": [gadget]}, port_offset=2, first_board=5)
    _, it = robot_of({"assemblies": uses}, gadget=Gadget).tree.devices
    assert (it.card, it.pins, it.taps["a"].pin, it.taps["a"].watches) == (5, ("D3", "D4"), "ADC3", "Right D1")
    assert (it.tip, it.beam, it.size, it.label) == ((0.001, -0.002, 0.003), (0, -1, 0), (0.001, 0.002, 0.003), "D1")


@pytest.mark.parametrize(
    ("right", "where", "words"),
    [
        ({"ports": {"D5": "D6"}}, "['Right'].ports.D5", "does not use D5"),
        ({"ports": {"D1": "V1"}}, "['Right'].ports.D1", "D1 is a port of 'Roller', and 'V1' is not a port that can"),
        ({"ports": {"D1": "D2"}}, "['Right'].ports.D1", "both become D2"),
        ({"ports": {"D1": "D7", "d1": "D8"}}, "['Right'].ports", "given twice"),
        ({"parts": []}, "['Right'].parts", "Did you mean 'use'?"),
        ({"port_offset": 8}, "['Right'].port_offset", "moves ADC0 of 'Pot' too far"),
        ({"port_offset": -1}, "['Right'].port_offset", "moves D0 of 'Finger' too far"),
        ({}, "['Right'].use.devices['Pot'].port", "'Left Pot' answers on ADC0 already"),
        ({"name": "Left"}, "['Left'].name", "duplicate"),
        ({"parent": "Right Thumb"}, "['Right'].parent", "cycle: Right -> Right Thumb -> Right"),
        ({"parent": "Thumb"}, "['Right'].parent", "Did you mean 'Left Thumb'?"),
        ({"use": ["a"]}, "['Right'].use", "expected a file's path"),
        ({"board": 1}, "['Right'].board", "Did you mean 'first_board'?"),
    ],
)
def test_mistakes_in_a_use(right, where, words):
    mistake = mistake_in({"assemblies": both_sides(HAND, **right)})
    assert mistake.where == f"robot.assemblies{where}"
    assert words in mistake.message


FILES = {
    "bot.yaml": """\
vrobot: 1
robot:
  assemblies:
    - {name: Left, use: parts\\side.yaml}
    - {name: Right, use: parts/side.yaml, mirror: true, port_offset: 1}
""",
    "parts/side.yaml": """\
vrobot: 1
assembly:
  assemblies:
    - {name: Hub, use: wheel.yaml, position: [0, 85, 40]}
""",
    "parts/wheel.yaml": """\
vrobot: 1
assembly:
  parts:
    - name: Wheel
      joint: {type: continuous, axis: +y}
      drive: {type: continuous_servo, port: D0}
      wheel: {radius: 40}
""",
}


@pytest.fixture
def save(tmp_path):
    def save(old="", new=""):
        (tmp_path / "parts").mkdir()
        for name, text in FILES.items():
            (tmp_path / name).write_text(text.replace(old, new))
        return tmp_path / "bot.yaml"

    return save


def test_paths_lead_from_the_file_that_names_them_and_stay_as_written(save):
    path = save()
    assert Simulation.load(path).robot.get_frame("Right Hub Wheel")[:3, 3] == pytest.approx([0, -0.085, 0.04])
    robot = robot_of(path)
    assert (robot.parts, [use.use.path for use in robot.assemblies]) == ((), ["parts\\side.yaml", "parts/side.yaml"])


def test_python_data_names_paths_from_the_working_folder(save, monkeypatch):
    monkeypatch.chdir(save().parent)
    for path in ("parts/side.yaml", Path("parts/side.yaml")):
        assert load({"assemblies": [{"name": "A", "use": path}]}).robot.get_joint("A Hub Wheel") == 0


@pytest.mark.parametrize(
    ("old", "new", "line", "words"),
    [
        ("radius: 40", "radios: 40", 7, "assembly.parts['Wheel'].wheel.radios: unknown key"),
        ("radius: 40}", "radius: 40", 7, "not valid YAML"),
        ("wheel: {radius: 40}", "parent: Hub", 7, "assembly.parts['Wheel'].parent: 'Wheel' hangs from 'Hub'"),
        ("axis: +y", "axis: +x", 5, "assembly.parts['Wheel'].joint.axis: the axle of the wheel 'Left Hub Wheel'"),
    ],
)
def test_a_mistake_inside_is_given_once_with_its_own_line_and_its_uses(save, tmp_path, old, new, line, words):
    first, *uses = str(mistake_in(save(old, new))).split("\n    used at ")
    assert first.startswith(f"{tmp_path}/parts/wheel.yaml:{line}: {words}")
    assert uses == [
        f"{tmp_path}/parts/side.yaml:4: assembly.assemblies['Hub'].use",
        f"{tmp_path}/bot.yaml:4: robot.assemblies['Left'].use",
    ]


@pytest.mark.parametrize(
    ("used", "words"),
    [
        ("whel.yaml", "there is no such file. Did you mean 'wheel.yaml'?"),
        ("../parts/side.yaml", "cycle: side.yaml -> side.yaml"),
        ("../bot.yaml", "cycle: bot.yaml -> side.yaml -> bot.yaml"),
        ("..", "this is a folder"),
        ("../rover.yaml", "it holds no assembly"),
    ],
)
def test_a_file_that_cannot_be_used_is_the_mistake_of_the_line_that_names_it(save, tmp_path, used, words):
    (tmp_path / "rover.yaml").write_text("vrobot: 1\nrobot: {}")
    mistake = mistake_in(save("wheel.yaml", used))
    assert (mistake.file, mistake.line) == (f"{tmp_path}/parts/side.yaml", 4)
    assert words in mistake.message


def test_an_assembly_is_no_robot(save):
    with pytest.raises(DesignError, match=r"holds an assembly, but a robot is needed .* use: side\.yaml"):
        Simulation.load(save().parent / "parts" / "side.yaml")


def test_python_data_that_holds_itself_is_a_cycle():
    assembly = {}
    assembly["assemblies"] = [{"name": "A", "use": assembly}]
    assert "cycle" in mistake_in(assembly).message


@pytest.mark.parametrize(("names", "words"), [("A", "nested more than 20"), ("ABCDEFGHIJ", "more than 10,000")])
def test_runaway_nesting_is_refused(tmp_path, names, words):
    depth = 30 // len(names) + 2
    for level in range(depth + 1):
        uses = [{"name": name, "use": f"{level + 1}.json"} for name in names if level < depth]
        section = "assembly" if level else "robot"
        (tmp_path / f"{level}.json").write_text(json.dumps({"vrobot": 1, section: {"assemblies": uses}}))
    assert words in mistake_in(tmp_path / "0.json").message


def test_the_designs_in_the_manual_load(tmp_path):
    page = (Path(__file__).parents[1] / "docs" / "mechanisms.md").read_text(encoding="utf-8")
    head, rack, side, cart = re.findall(r"```yaml\n(.*?)```", page, re.DOTALL)
    (tmp_path / "side.yaml").write_text(side)
    for text, joint, position in ((head, "Probe slide", 0), (rack, "Rack", 18), (cart, "Right Wheel", 0)):
        (tmp_path / "robot.yaml").write_text(text)
        assert Simulation.load(tmp_path / "robot.yaml").robot.get_joint(joint) == position


def test_a_mirrored_lidar_sweeps_the_mirrored_sector():
    head = {"devices": [{"name": "Eye", "type": "lidar", "min_angle": -10, "max_angle": 90, "beams": 11}]}
    uses = [{"name": "Left", "use": head}, {"name": "Right", "use": head, "mirror": True}]
    left, right = read_design({"robot": {"assemblies": uses}}, device_specs()).robot.tree.devices
    assert left.layout == pytest.approx((math.radians(-10), math.radians(10)))
    assert right.layout == pytest.approx((math.radians(-90), math.radians(10)))

"""Hints appear for designs that are hardly what was meant, and for no others."""

import json

import numpy as np
import pytest

import builders
from builders import box, cluttered_room, load, part, spinner, wheel
from mechanisms import mistake_in
from oracles import clearance, fixtures_of
from vrobot_sim.design.files import read_design, templates
from vrobot_sim.design.hints import robot_hints, world_hints
from vrobot_sim.sim.devices import device_specs


def hints(source):
    design = read_design(source, device_specs())
    return [str(hint) for hint in robot_hints(design) + world_hints(design)]


def cart(left=None, right=None, **robot):
    """By default its servos face each other, as real ones do."""
    return builders.cart(left, right or spinner("D1", invert=True), **robot)


def block(name, *size):
    return {"name": name, "shape": {"type": "box", "size": size}}


@pytest.mark.parametrize("name", [*templates("robot"), *templates("world")])
def test_templates_get_none(name):
    assert hints(name) == []


@pytest.mark.parametrize(
    "robot",
    [
        cart(footprint_radius=0),
        {"parts": [block("Sheet", 200, 100, 0.5), block("Grain", 2, 2, 2)]},
        {"parts": [*cart()["parts"], wheel("Idler", None, 85, x=-100)]},
        {"parts": [wheel("Middle", spinner("D0"), 0)]},
        {"parts": [part("Pan", {"type": "servo", "port": "D0"}, type="revolute")]},
        {"parts": [part("Lift", spinner("D0"), type="prismatic")]},
    ],
)
def test_an_unusual_but_sound_robot_gets_none(robot):
    assert hints({"robot": robot}) == []


@pytest.mark.parametrize(
    ("robot", "words"),
    [
        ({"parts": [block("A", 0.2, 0.1, 0.05)]}, "parts['A'].shape: this measures only 0.2 mm. "),
        ({"parts": [block("A", 1, 1, 1), block("B", 1, 1, 1)]}, "(one of 2 sizes under 2 mm)"),
        ({"parts": [wheel("A", spinner("D0"), 0, radius=0.04)]}, "as in 0.04 m."),
        ({"devices": [{"name": "A", "type": "lidar", "min_range": 0.1, "max_range": 1.5}]}, "['A'].max_range: "),
        ({"parts": [wheel("A", None, 85), wheel("B", None, -85)]}, "parts['A']: no wheel has a drive"),
        ({"parts": [wheel("A", spinner("D0"), 85), wheel("B", spinner("D1"), 85)]}, "wheel is on the left"),
        ({"parts": [wheel("A", None, 85), wheel("B", spinner("D1"), -85)]}, "wheel is on the right"),
        ({"footprint": [[0.3, 0.2], [-0.3, 0.2], [0, -0.2]]}, "robot.footprint: this measures only 0.3 mm"),
        ({"max_acceleration": 2.5}, "as in 2.5 m/s²"),
        ({"max_turn_acceleration": 3.2}, "as in 3.2 rad/s²"),
    ],
)
def test_a_slip_in_a_robot_gets_one(robot, words):
    (hint,) = hints({"robot": robot})
    assert words in hint


def test_a_wheels_side_is_measured_from_the_base():
    axle = {"name": "Axle", "joint": {"position": [0, 200, 0]}}
    (hint,) = hints({"robot": {"parts": [axle, *(each | {"parent": "Axle"} for each in cart()["parts"])]}})
    assert "on the left" in hint


def test_an_obstacle_in_metres_gets_one():
    (hint,) = hints({"world": {"obstacles": [box(900, 0, 400, 400), box(1, 1, 0.4, 0.4, 0.3)]}})
    assert hint.startswith("world.obstacles[1]: this measures only 0.4 mm")


def test_the_calibration_offered_for_a_slide_spans_its_limits():
    drive = {"type": "servo", "port": "D0"}
    robot = {"servo_range": [500, 2500], "parts": [part("Lift", drive, type="prismatic", min=10, max="0.3 m")]}
    (hint,) = hints({"robot": robot})
    drive["calibration"] = json.loads(hint.partition("calibration: ")[2].rstrip("."))
    assert hints({"robot": robot}) == []
    sim = load(robot)
    for position, millimetres in ((2500, 300), (1500, 155), (500, 10)):
        sim.board(0).set_servo("D0", position)
        sim.run(5)
        assert sim.robot.get_joint("Lift") == pytest.approx(millimetres)


@pytest.mark.parametrize(
    ("actor", "words"),
    [
        ({"speed": 1}, "speed: this is only 1 mm/s"),
        ({"waypoints": [[1, 1], [1, 2.5]]}, "waypoints: this route spans only 1.5 mm"),
        ({"diameter": 0.4}, "measures only 0.4 mm"),
        ({"waypoints": [[0, 0], [2900, 0]]}, "waypoints[1]: the way to this waypoint runs into a wall"),
    ],
)
def test_a_slip_in_an_actor_gets_one(actor, words):
    (hint,) = hints({"world": {"actors": [{"waypoints": [[0, 0]], **actor}]}})
    assert words in hint


@pytest.mark.parametrize("repeat", ["loop", "once"])
def test_a_route_gets_one_exactly_when_the_actor_would_overlap_an_obstacle(repeat):
    random, outcomes = np.random.default_rng(3), set()
    for _ in range(150):
        world, waypoints = cluttered_room(random, 3, walls=False), random.uniform(-3, 3, (3, 2))
        legs = [(0, 1), (1, 2), (2, 0)][: 3 if repeat == "loop" else 2]
        gap = clearance(fixtures_of(world), [np.linspace(*waypoints[[a, b]], 4000) for a, b in legs]).min() - 0.2
        actor = {"waypoints": (1000 * waypoints).tolist(), "repeat": repeat}
        assert bool(hints({"world": world | {"actors": [actor]}})) == (gap < 0)
        outcomes.add(gap < 0)
    assert outcomes == {True, False}


def test_an_assembly_used_on_both_sides_with_the_same_ports_gets_one():
    side = {"parts": [wheel("Wheel", spinner("D0"), 85)]}
    uses = [{"name": "Left", "use": side}, {"name": "Right", "use": side, "mirror": True}]
    (hint,) = hints({"robot": {"assemblies": uses}})
    assert hint.startswith("robot.assemblies['Right']: wheels on both sides are on D0")
    uses[1]["port_offset"] = 1
    (hint,) = hints({"robot": {"assemblies": uses}})
    assert "Set invert_motors" in hint
    uses[1]["invert_motors"] = True
    assert hints({"robot": {"assemblies": uses}}) == []


def test_a_hint_about_an_assemblys_file_is_given_once_at_its_own_line(tmp_path):
    lift = "{name: Lift, joint: {type: piston, slide: {drive: {type: servo, port: D0}}}}"
    (path := tmp_path / "lift.yaml").write_text(f"vrobot: 1\nassembly:\n  parts: [{lift}]")
    (hint,) = hints({"robot": {"assemblies": [{"name": name, "use": path} for name in "AB"]}})
    assert hint.startswith(f"{path}:3: assembly.parts['Lift'].joint.slide.drive: with no calibration")


def test_habits_that_cannot_load_are_told_how_to_write_it():
    assert "Remove the quotes" in mistake_in({"footprint": "[[0.3, 0.2], [-0.3, 0.2], [0, -0.2]]"}).message
    assert "Write wheel: {type: omni}." in mistake_in({"parts": [part("A") | {"wheel": "Omni"}]}).message


def pwm(port, **settings):
    return {"type": "pwm_motor", "port": port, **settings}


def servo(name, port, parent=None, calibration=None, **joint):
    drive = {"type": "servo", "port": port, "calibration": calibration}
    return part(name, drive, **{"type": "revolute", **joint}) | {"parent": parent}


def device(kind, port):
    return {"name": kind.title(), "type": kind, "port": port}


def skid(**rear_left):
    rear = [wheel("Rear L", spinner("D0", **rear_left), 85, -99), wheel("Rear R", spinner("D1", invert=True), -85, -99)]
    return {"parts": [*cart()["parts"], *rear]}


def carried(z):
    body = {"name": "Body", "joint": {"position": [0, 0, z]}}
    return {"parts": [body, *(each | {"parent": "Body"} for each in cart()["parts"])]}


ROLLER = part("Ball", position=[-70, 0, 15], axis="+y") | {
    "parent": "Fork",
    "shape": {"type": "sphere", "diameter": 30},
}


@pytest.mark.parametrize(
    "robot",
    [
        skid(),
        carried(1.5),
        cart(spinner("D0", invert=True), spinner("D1")),
        {"parts": [wheel("L", spinner("D0"), 85), wheel("R", spinner("D1"), -85, axis="-y")]},
        cart(pwm("D0", direction_port="D2"), pwm("D1", direction_port="D2"), devices=[device("led", "D0")]),
        {"parts": [part("Fork"), ROLLER]},
        {"parts": [part("Arm", command="position")]},
        {"parts": [servo("A", "D0"), part("B", type="revolute", mimic={"part": "A"})]},
        {"parts": [servo("A", "D0"), servo("B", "D0"), servo("Tip", "D0", "B")], "devices": [device("gripper", "D0")]},
        {"parts": [servo("A", "D0", min=-45, max=45)]},
        cart(devices=[device("button", "D0") | {"board": 1}]),
    ],
)
def test_sound_wiring_gets_none(robot):
    assert hints({"robot": robot}) == []


@pytest.mark.parametrize(
    ("robot", "place", "words"),
    [
        (cart(right=spinner("D1")), "['Right'].drive", "Set invert on 'Right'."),
        (cart(spinner("D0", invert=True)), "['Left'].drive.invert", "Clear invert on 'Left'."),
        (cart(pwm("D0"), pwm("D1", invert=True)), "['Right'].drive.invert", "Clear invert on 'Right'."),
        (cart(right=spinner("D0", invert=True)), "['Right'].drive.invert", "such as D1"),
        (skid(invert=True), "['Rear L'].drive.invert", "are on one side"),
        (carried(12), "['Left'].joint.position", "down by 12 mm"),
        (carried(-40), "['Left'].joint.position", "up by 40 mm"),
        ({"parts": [part("A"), part("B", type="prismatic")]}, "['A'].drive", "nothing drives 'A' and 'B'"),
        (cart(right=spinner("D0")), "['Right'].drive.port", "such as D1"),
        (cart(devices=[device("button", "D1")]), "['Button'].port", "such as D2"),
        ({"devices": [device("led", "D0"), device("ultrasonic", "D0")]}, "['Ultrasonic'].port", "such as D1"),
        ({"parts": [*cart()["parts"], servo("Pan", "D0")]}, "['Pan'].drive.port", "D0 is also the port of 'Left'"),
        ({"parts": [servo("Pan", "D0"), servo("Tilt", "D0", "Pan", axis="-y")]}, "['Tilt'].drive.port", "such as D1"),
    ],
)
def test_a_usual_mistake_gets_one_at_its_key(robot, place, words):
    (hint,) = hints({"robot": robot})
    assert f"{place}: " in hint
    assert words in hint


@pytest.mark.parametrize("invert", [False, True])
@pytest.mark.parametrize("axis", ["+y", "-y"])
@pytest.mark.parametrize("kind", ["servos", "one port", "motors"])
def test_the_spin_hint_is_given_exactly_when_the_robot_spins(kind, axis, invert):
    drive, port = pwm if kind == "motors" else spinner, "D0" if kind == "one port" else "D1"
    robot = {"parts": [wheel("L", drive("D0"), 85), wheel("R", drive(port, invert=invert), -85, axis=axis)]}
    sim = load(robot)
    for each, position in (("D1", 1), ("D0", 180)):
        sim.board(0).set_pwm(each, 100) if kind == "motors" else sim.board(0).set_servo(each, position)
    sim.run(0.25)
    pose = sim.robot.get_pose()
    spins = abs(pose.yaw) > 0.5 and abs(pose.x) < 0.005
    assert spins or (pose.x > 0.05 and abs(pose.yaw) < 0.05)
    assert any("spin the robot" in hint for hint in hints({"robot": robot})) == spins


@pytest.mark.parametrize(("calibration", "ends"), [(None, (-120, 100)), ([[1, 45], [180, "-1 rad"]], (100, -120))])
def test_the_calibration_offered_for_a_narrow_one_spans_the_limits(calibration, ends):
    def reached(robot, position):
        sim = load(robot)
        sim.board(0).set_servo("D0", position)
        sim.run(3)
        return sim.robot.get_joint("A")

    narrow = {"parts": [servo("A", "D0", calibration=calibration, min=-120, max=100)]}
    (hint,) = hints({"robot": narrow})
    offered = json.loads(hint.rpartition("calibration: ")[2].rstrip("."))
    wide = {"parts": [servo("A", "D0", calibration=offered, min=-120, max=100)]}
    assert hints({"robot": wide}) == []
    assert all(abs(reached(narrow, position)) < 91 for position in (1, 180))
    assert (reached(wide, 1), reached(wide, 180)) == pytest.approx(ends)

"""`vrobot check`, run as a person runs it."""

import json
import math
import os
import subprocess
import sys

import pytest

from builders import OPEN_FLOOR, cart, part, spinner, wheel
from forked import completed
from mechanisms import servo
from vrobot_sim import Simulation

BLOCKED = """\
vrobot: 1
world:
  obstacles:
    - {name: Crate, type: box, position: [1 m, 0], size: [400, 400, 300]}
  start: {position: [%s, 0]}
"""


def check(*arguments, stdin=None, **environment):
    if stdin is None and not environment:
        return completed("check", *arguments)
    command = [sys.executable, "-c", "from vrobot_sim.cli import main; main()", "check", *map(str, arguments)]
    return subprocess.run(
        command, input=stdin, capture_output=True, encoding="utf-8", env=os.environ | environment, check=False
    )


@pytest.fixture
def save(tmp_path):
    def save(content):
        path = tmp_path / "my design.yaml"
        path.write_text(content if isinstance(content, str) else json.dumps({"vrobot": 1, **content}), encoding="utf-8")
        return path

    return save


def row(output, name):
    return next(line for line in output.splitlines() if line.lstrip().startswith(f"{name}  "))


def test_a_robot_is_described_with_its_tree_ports_and_speed():
    result = check("rover")
    assert result.returncode == 0, result.stderr
    assert "track 170 mm. Top speed 0.503 m/s" in result.stdout  # 720 deg/s at a radius of 40 mm
    assert row(result.stdout, "Right Wheel").endswith("continuous_servo on D1, inverted")
    assert "right_wheel" in row(result.stdout, "Right Wheel")
    assert "revolute -y, -90 to 90 deg, 300 deg/s" in row(result.stdout, "Tilt")
    assert [row(result.stdout, name).index(name) for name in ("Chassis", "Pan", "Tilt")] == [2, 4, 6]
    assert row(result.stdout, "Lidar").endswith("rate 10 Hz, min_range 120 mm, max_range 12000 mm, beams 360")
    assert "World" not in result.stdout
    assert "Hints" not in result.stdout


def test_the_top_speeds_are_those_that_the_simulation_reaches(save):
    def wheel(name, x, y, port, top_speed):
        joint = {"type": "continuous", "position": [x, y, 50], "axis": "y", "top_speed": top_speed}
        drive = {"type": "continuous_servo", "port": port}
        return {"name": name, "joint": joint, "wheel": {"radius": 50}, "drive": drive}

    places = [("a", 100, 150, "D0", 500), ("b", 100, -150, "D1", 400), ("c", -100, 150, "D2", 500)]
    path = save({"robot": {"parts": [wheel(*place) for place in [*places, ("d", -100, -150, "D3", 500)]]}})
    driving = json.loads(check(path, "--json").stdout)["robot"]["driving"]
    assert (driving["track"], driving["wheelbase"]) == pytest.approx((0.3, 0.2))
    sim = Simulation.load(path)
    sim.robot.drive(99, 0)
    sim.run(1)
    sim.robot.drive(0, 99)
    sim.run(1)
    assert (sim.robot.get_x(), sim.robot.get_yaw()) == pytest.approx((driving["top_speed"], driving["top_turn_rate"]))


def test_json_holds_the_design_in_metres_and_radians(save):
    drive = {"type": "servo", "port": "d2", "calibration": [[1, -45], [180, "1 rad"]]}
    robot = {"parts": [{"name": "Pan Head", "joint": {"type": "revolute"}, "drive": drive}]}
    report = json.loads(check(save({"robot": robot}), "--world", "room", "--json").stdout)
    (part,) = report["robot"]["parts"]
    assert (report["ok"], report["errors"], report["robot"]["driving"]) == (True, [], None)
    assert (part["ros_name"], part["joint"]["max"], part["drive"]["port"]) == ("pan_head", math.pi / 2, "D2")
    assert part["drive"]["calibration"] == [[1, -math.pi / 4], [180, 1]]
    assert report["world"]["floor"]["size"] == [6, 6]


def test_a_long_list_of_obstacles_is_cut_short_and_may_come_down_a_pipe():
    posts = [{"type": "cylinder", "position": [x * 50, 1000], "diameter": 30, "height": 500} for x in range(25)]
    result = check("/dev/stdin", stdin=json.dumps({"vrobot": 1, "world": {"obstacles": posts}}))
    assert "a floor of 6 x 6 m, walls 1 m high, 25 obstacles" in result.stdout
    assert result.stdout.count("cylinder") == 20
    assert "and 5 more" in result.stdout


def test_names_are_shown_as_text_even_in_an_ascii_locale(save):
    path = save({"robot": {"name": "[/bold]:smile:", "parts": [{"name": "[red]車輪"}]}})
    result = check(path)
    assert "Robot [/bold]:smile::" in result.stdout
    assert "[red]車輪" in result.stdout
    result = check(path, LC_ALL="C", PYTHONCOERCECLOCALE="0", PYTHONUTF8="0")
    assert (result.returncode, result.stderr) == (0, "")


def test_hints_name_their_own_file_and_are_not_mistakes(save, tmp_path):
    robot, world = save("vrobot: 1\nrobot:\n  footprint_radius: 0.12\n"), tmp_path / "world.yaml"
    world.write_text("vrobot: 1\nworld: {floor: {wall_height: 1}}\n")
    result = check(robot, "--world", world)
    assert result.returncode == 0
    assert f"Hints\n  {robot}:3: robot.footprint_radius: " in result.stdout
    report = json.loads(check(robot, "--world", world, "--json").stdout)
    assert (report["ok"], report["errors"]) == (True, [])
    assert [(hint["file"], hint["line"]) for hint in report["hints"]] == [(str(robot), 3), (str(world), 2)]


def test_a_mistake_gives_its_place_and_status_2(save):
    path = save("vrobot: 1\nrobot:\n  '[/b]nme': a\n")
    result = check(path)
    assert (result.returncode, result.stdout) == (2, "")
    assert f"{path}:3: " in result.stderr
    assert "unknown key '[/b]nme'" in result.stderr
    assert "Traceback" not in result.stderr


def test_a_controller_program_that_is_not_there_is_a_mistake(save, tmp_path):
    design = save("vrobot: 1\nrobot:\n  controller: nope.py\n")
    result = check(design)
    assert (result.returncode, ":3" in result.stderr, "no controller program" in result.stderr) == (2, True, True)
    (tmp_path / "nope.py").touch()
    assert check(design).returncode == 0


def test_mistakes_are_json_too(save):
    path = save("vrobot: 1\nrobot: {nme: a}\nworld: {rate: 0}\n")
    result = check(path, "--json")
    report = json.loads(result.stdout)
    assert (result.returncode, report["ok"]) == (2, False)
    places = [(error["file"], error["line"], error["where"]) for error in report["errors"]]
    assert places == [(str(path), 2, "robot.nme"), (str(path), 3, "world.rate")]
    assert "Did you mean 'name'?" in report["errors"][0]["message"]


def test_a_start_inside_an_obstacle_is_a_mistake(save):
    path = save(BLOCKED % 900)
    (error,) = json.loads(check(path, "--json").stdout)["errors"]
    assert (error["file"], error["line"]) == (str(path), 5)
    assert "Crate" in error["message"]


def test_a_robot_is_checked_in_the_world_that_is_given(save, tmp_path):
    world, wide = save(BLOCKED % 500), tmp_path / "wide.yaml"
    wide.write_text("vrobot: 1\nrobot: {footprint_radius: 400}\n")
    assert check("rover", "--world", world).returncode == 0
    result = check(wide, "--world", world)
    assert result.returncode == 2
    assert f"{world}:5: " in result.stderr


def rollers(name, port, x, y, kind, axis="+y"):
    return wheel(name, spinner(port), y, x, axis=axis) | {"wheel": {"type": kind, "radius": 40}}


CORNERS = [("A", "D0", 100, 90), ("B", "D1", 100, -90), ("C", "D2", -100, 90), ("D", "D3", -100, -90)]
KIWI = [("A", "D0", 100, 0), ("B", "D1", -50, 87), ("C", "D2", -50, -87)]
STEERED = [
    part("Fork", servo("D2"), type="revolute", position=[300, 0, 0], min=-30, max=40),
    wheel("Front", None, 0) | {"parent": "Fork"},
]


@pytest.mark.parametrize(
    ("kind", "parts"),
    [
        ("differential", cart()["parts"]),
        ("skid", [rollers(*corner, "plain") for corner in CORNERS]),
        ("mecanum", [rollers(*corner, "mecanum") for corner in CORNERS]),
        ("omni", [rollers(*corner, "omni", [*corner[2:], 0]) for corner in KIWI]),
        ("car_like", cart()["parts"] + STEERED),
    ],
)
def test_each_kind_of_drive_is_named_with_the_speeds_that_it_reaches(save, kind, parts):
    path = save({"robot": {"parts": parts}, "world": OPEN_FLOOR})
    driving, reached = json.loads(check(path, "--json").stdout)["robot"]["driving"], []
    for axis, request in enumerate([(99, 0, 0), (0, 0, 99), (0, 99, 0)]):
        sim = Simulation.load(path)
        sim.robot.drive(*request)
        sim.run(0.1)
        reached.append(sim.robot.get_pose()[axis] / 0.1)
    assert driving["kind"] == kind
    assert [driving[key] for key in ("top_speed", "top_sideways_speed", "top_turn_rate")] == pytest.approx(reached)


def test_a_car_is_described_with_its_turning_radius_and_limits(save):
    robot = {"parts": cart()["parts"] + STEERED, "footprint": [[350, 0], [-50, 100], [-50, -100]]}
    output = check(save({"robot": robot | {"max_acceleration": 500, "odometry": {"slip": 2}}})).stdout
    assert "a footprint of 3 corners, 400 x 200 mm" in output
    assert "Car-like drive: 2 driven wheels, track 170 mm, wheelbase 300 mm. Top speed 0.503 m/s" in output
    assert f"a turning radius of {300 / math.tan(math.radians(30)):.1f} mm" in output
    assert "It accelerates at up to 0.5 m/s²." in output
    assert "Odometry comes from the wheels: slip 2 %." in output


HAND = """\
vrobot: 1
assembly:
  parts:
    - {name: Ram, joint: {type: piston, turn: {mimic: {part: Ram slide, multiplier: 2, offset: -90}}}}
  devices:
    - {name: Pot, type: joint_feedback, part: %s, port: ADC1}
"""


def test_assemblies_compound_joints_mimics_and_ports_are_described(save, tmp_path):
    (tmp_path / "hand.yaml").write_text(HAND % "Ram slide")
    use = {"name": "Right", "use": "hand.yaml", "mirror": True, "port_offset": 2, "first_board": 1}
    path = save({"robot": {"assemblies": [use]}})
    output, robot = check(path).stdout, json.loads(check(path, "--json").stdout)["robot"]
    assert row(output, "Right").endswith("hand.yaml  mirrored, ports +2, boards +1")
    assert "piston: revolute -z" in row(output, "Right Ram turn")
    assert row(output, "Right Ram turn").endswith("mimics Right Ram slide x 2 - 90 deg")
    assert row(output, "Right Pot").endswith("board 1, ADC3")
    _, slide, turn, ram = robot["parts"]
    assert ram["freedoms"] == [slide["name"], turn["name"]]
    assert turn["joint"]["mimic"] == {"part": "Right Ram slide", "multiplier": 2, "offset": -math.pi / 2}
    assert robot["devices"][0]["ports"] == ["ADC3"]
    assert robot["assemblies"][0].items() >= use.items()


def test_an_assembly_is_checked_on_its_own(save):
    assert check(save(HAND % "Ram slide")).stdout.startswith("Assembly: 1 part, 1 device")
    (error,) = json.loads(check(save(HAND % "Ram"), "--json").stdout)["errors"]
    assert (error["line"], error["where"]) == (6, "assembly.devices['Pot'].part")


FLEET = """\
vrobot: 1
world:
  pieces: [{type: sphere, kind: ball, id: 4, position: [0, 1 m]}]
  actors: [{waypoints: [[2 m, 2 m], [2 m, -2 m]], speed: 800}]
  robots:
    - {use: cart.yaml, name: Big Cart}
    - {use: rover, start: {position: [1 m, 0]}}
"""


def test_a_world_is_described_with_its_robots_pieces_and_actors(save, tmp_path):
    (tmp_path / "cart.yaml").write_text(json.dumps({"vrobot": 1, "robot": cart(spinner("D0", board=2))}))
    output, report = check(save(FLEET)).stdout, json.loads(check(save(FLEET), "--json").stdout)
    assert "1 piece, 1 actor, 2 robots" in output
    assert "cart.yaml  /big_cart  0, 2" in row(output, "Big Cart")
    assert row(output, "ball").split()[:3] == ["ball", "4", "sphere"]
    assert row(output, "actor 1").endswith("0.8 m/s  2 waypoints from 2, 2 m, loop")
    listed = [(each["namespace"], each["boards"]) for each in report["world"]["robots"]]
    assert (report["robot"], listed) == (None, [("big_cart", [0, 2]), ("rover", [3])])


def test_mistakes_in_a_used_robot_keep_their_own_places(save, tmp_path):
    (used := tmp_path / "cart.yaml").write_text("vrobot: 1\nrobot:\n  servo_range: 3\n  footprint_radius: -1\n")
    errors = json.loads(check(path := save(FLEET), "--json").stdout)["errors"]
    use = f"{path}:6: world.robots['Big Cart'].use"
    assert [(each["file"], each["line"], each["used_at"]) for each in errors] == [(str(used), n, [use]) for n in (3, 4)]


def test_a_list_of_robots_is_no_robot_for_another_world(save):
    result = check(save(FLEET), "--world", "room")
    assert result.returncode == 2
    assert "there is no robot for it to be" in result.stderr


def test_hints_tell_of_a_robot_that_is_left_out_and_reach_into_those_that_are_used(save, tmp_path):
    (used := tmp_path / "cart.yaml").write_text("vrobot: 1\nrobot:\n  footprint_radius: 0.2\n")
    left_out, tiny = json.loads(check("rover", "--world", save(FLEET), "--json").stdout)["hints"]
    assert "the robot 'rover' is left out" in left_out["message"]
    assert (tiny["file"], tiny["line"], len(tiny["used_at"])) == (str(used), 3, 1)

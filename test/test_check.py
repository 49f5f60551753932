"""`vrobot check`, run as a person runs it."""

import json
import math
import os
import subprocess
import sys

import pytest

from vrobot_sim import Simulation

BLOCKED = """\
vrobot: 1
world:
  obstacles:
    - {name: Crate, type: box, position: [1 m, 0], size: [400, 400, 300]}
  start: {position: [%s, 0]}
"""


def check(*arguments, stdin=None, **environment):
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
    assert "beams 360, rate 10 Hz" in row(result.stdout, "Lidar")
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

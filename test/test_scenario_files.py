"""Reading scenarios: where their designs come from, and what is said of a mistake."""

import re
from pathlib import Path

import pytest

import urdfs
from builders import cart
from map_files import drawn, save_boxes, save_map
from scenario_runs import FORWARD, NO_CONTACT, junit_cases, outcome_of, verdicts, vrobot, write
from vrobot_sim.design.model import Model
from vrobot_sim.regression.scenarios.files import find_scenarios, read_scenario
from vrobot_sim.regression.scenarios.format import spec
from vrobot_sim.regression.scenarios.format.conditions import Subject

PAGE = (Path(__file__).parents[1] / "docs" / "scenarios.md").read_text(encoding="utf-8")
ARRIVES = {"type": "reach", "position": [500, 0], "within": 0.001, "at": "end"}
TOUCHES_NOTHING = "expect: [{type: no_contact}]"


@pytest.fixture(autouse=True)
def _in_scratch_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def expecting(keys):
    return f"expect:\n  - {{{keys}}}"


def commanding(keys):
    return f"{TOUCHES_NOTHING}\ncommands: [{{{keys}}}]"


MISTAKES = [
    # What could never fail
    ("seed: 1", 2, "it expects nothing, so it could never fail"),
    ("expect: []", 4, "it expects nothing"),
    (expecting("type: reach, position: [1 m, 0], by: 3 s"), 5, "3 s is beyond the end of the run, at 2 s"),
    (expecting("type: no_contact, since: 2.5"), 5, "2.5 s is beyond the end"),
    (expecting("type: no_contact, until: 1 min"), 5, "60 s is beyond the end"),
    (expecting("type: reading, read: x, min: 0, at: 2001 ms"), 5, "2.001 s is beyond the end"),
    (expecting("type: no_contact, since: 1.5, until: 1"), 5, "closes at 1 s, before it opens at 1.5 s"),
    (expecting("type: reading, read: x"), 5, "no bounds"),
    (expecting("type: reading, read: distance, device: Sonar, min: 0"), 5, "always at least 0 mm"),
    (expecting("type: reading, read: led, device: LED, min: 0, max: 1"), 5, "could never fail"),
    (expecting("type: reading, read: joint, part: Pan, min: -90, max: 90"), 5, "could never fail"),
    (expecting("type: reading, read: heading, max: 90"), 5, "an angle goes round"),
    (expecting("type: reading, read: heading, min: -180, max: 180"), 5, "an angle goes round"),
    (expecting("type: reach, position: [50, 0]"), 5, "so at the start already"),
    (expecting("type: reading, read: x, max: 10, by: end"), 5, "so at the start already"),
    (expecting("type: clearance, min: 0"), 5, "must be more than 0 mm"),
    (expecting("type: golden, bag: nowhere"), 5, "there is no golden bag at nowhere. Record it with --update-golden"),
    (f"{TOUCHES_NOTHING}\nworld: {{floor: {{walls: false}}}}", 4, "there is nothing to touch"),
    (expecting("type: no_contact, ignore: [walls, obstacles]"), 5, "there is nothing to touch"),
    (f"{TOUCHES_NOTHING}\nsettings: {{robot.footprint_radius: 0}}", 4, "no robot has a footprint"),
    (f"{TOUCHES_NOTHING}\nend_early: true", 5, "nothing is awaited"),
    (f"{TOUCHES_NOTHING}\nsweep: {{seeds: []}}", 5, "no case to run"),
    # Keys, names and units
    ("expects: [{type: no_contact}]", 4, "unknown key 'expects'. Did you mean 'expect'?"),
    (expecting("type: reaches, position: [1 m, 0]"), 5, "Did you mean 'reach'?"),
    (expecting("type: reach, position: [1 m, 0], by: 2 m"), 5, "'m' is not a unit of time"),
    (expecting("type: reach, position: [1 m, 0], by: 1, at: 2"), 5, "give by or at, not both"),
    (expecting("type: reach, position: [1 m, 0], robot: rovr"), 5, "Did you mean 'rover'?"),
    (expecting("type: reach, position: [1 m, 0], piece: 3"), 5, "there is no piece 3"),
    (expecting("type: no_contact, ignore: Crat"), 5, "Did you mean 'Crate'?"),
    (expecting("type: reading, read: distanse, min: 1"), 5, "Did you mean 'distance'?"),
    (expecting("type: reading, read: distance, min: 1"), 5, "the key 'device' is needed"),
    (expecting("type: reading, read: x, device: Sonar, min: 1"), 5, "device has no part in reading x"),
    (expecting("type: reading, read: distance, device: Sonr, min: 1"), 5, "Did you mean 'Sonar'?"),
    (expecting("type: reading, read: x, min: 3 deg"), 5, "'deg' is not a unit of length"),
    (expecting("type: reading, read: x, min: 3, max: 2"), 5, "nothing is from 3 mm to 2 mm"),
    (expecting("type: reading, read: led, device: LED, min: 50"), 5, "is never at least 50"),
    (expecting("type: reading, read: button, device: Bumper, max: 0"), 5, "as in 'equals: true'"),
    (expecting("type: reading, read: button, device: Bumper, equals: maybe"), 5, "expected true or false"),
    (expecting("type: reading, read: device, device: IMU, field: jaw, max: 0"), 5, "Did you mean 'yaw'?"),
    (expecting("type: reading, read: device, device: Lidar, max: 0"), 5, "gives no single value"),
    (expecting("type: reading, read: device, device: Sonar, field: target, equals: wal"), 5, "Did you mean 'wall'?"),
    (expecting("type: reading, read: adc, port: D0, max: 5"), 5, "ADC0 to ADC7"),
    (expecting("type: golden, bag: g, tolerances: [lots]"), 5, "lots"),
    # Commands
    (commanding("type: drive, at: 2 s"), 5, "2 s is not before the end"),
    (commanding("type: drive, after: start"), 5, "no command above it has the label 'start'"),
    (commanding("type: drive, repeat: true"), 5, "a time comes only once"),
    (commanding("type: drive, when: x > 3"), 5, "expected keys and values"),
    (commanding("type: servo, port: D0"), 5, "it sends nothing"),
    (commanding("type: set_joint, part: Pam, position: 3, when: {read: x, min: 1 m}"), 5, "Did you mean 'Pan'?"),
    (commanding("type: set_joint, part: Pan, position: 3 mm"), 5, "'mm' is not a unit of angle"),
    (commanding("type: set_button, device: Bumpr, pressed: true, when: {read: x, min: 1 m}"), 5, "'Bumper'?"),
    (commanding("type: add_obstacle, obstacle: {type: box}"), 5, "obstacle: the key 'size' is missing"),
    (commanding("type: add_robot, name: b, use: rovr"), 5, "Did you mean 'rover'?"),
    (commanding("type: set_pose, position: [2000, 650], at: 1"), 5, "at 1 s this was refused. At (2, 0.65)"),
    # Designs and sweeps
    (f"{TOUCHES_NOTHING}\nrobot: rovr", 5, "Did you mean 'rover'?"),
    (f"{TOUCHES_NOTHING}\nworld: gone.yaml", 5, "gone.yaml: there is no such file"),
    (f"{TOUCHES_NOTHING}\nworld:\n  floor: {{}}\n  obstacels: []", 7, "Did you mean 'obstacles'?"),
    (f"{TOUCHES_NOTHING}\nstart: {{position: [2000, 650]}}", 5, "is inside the obstacle 'Crate'"),
    (f"{TOUCHES_NOTHING}\nstart: {{robot: c}}", 5, "there is no robot named 'c'"),
    (f"{TOUCHES_NOTHING}\nsettings:\n  world.rate: 50\n  robot.devices[Lidr].noise: 1", 7, "Did you mean 'Lidar'?"),
    (f"{TOUCHES_NOTHING}\nsettings:\n  robot.name: r\n  robot.devices[Lidar].nose: 1", 7, "Did you mean 'noise'?"),
    (f"{TOUCHES_NOTHING}\nsettings:\n  world.rate: -1\n  world.floor.grid: no", 6, "-1 is too small"),
    (f"{TOUCHES_NOTHING}\nsettings: {{rate: 1}}", 5, "must start with robot or world"),
    (f"{TOUCHES_NOTHING}\nsettings: {{robot.xacro_args.a: 1}}", 5, "the robot is no xacro file"),
    (f"{TOUCHES_NOTHING}\nworld: {{robots: [{{use: rover}}]}}\nsettings: {{robot.name: x}}", 6, "would change nothing"),
    (f"{TOUCHES_NOTHING}\nsweep: {{seeds: 20}}", 5, "Write 0..19 or [20]"),
    (f"{TOUCHES_NOTHING}\nsweep: {{seeds: [1, 0..3]}}", 5, "the seed 1 is given twice"),
    (f"{TOUCHES_NOTHING}\nsweep: {{seeds: 0..99999999999}}", 5, "more than 100,000 seeds"),
    (f"{TOUCHES_NOTHING}\nsweep: {{settings: {{world.rate: 50}}}}", 5, "expected a list of the values"),
    (f"{TOUCHES_NOTHING}\nrecord:\n  topics: [odmo]", 5, "Did you mean '/odom'?"),
    # Programs
    (f"{TOUCHES_NOTHING}\nprogram: {{run: python3 a.py | tee}}", 5, "no shell is used"),
    (f"{TOUCHES_NOTHING}\nprogram: {{speed: 2}}", 5, "give either run"),
    (f"{TOUCHES_NOTHING}\nprogram: {{launch: gone.launch.py}}", 5, "there is no 'gone.launch.py'"),
    (f"{TOUCHES_NOTHING}\nprogram: {{run: a, environment: {{ROS_DOMAIN_ID: 0}}}}", 5, "a ROS domain of its own"),
]


@pytest.mark.parametrize(("text", "line", "cause"), MISTAKES, ids=[cause[:30] for *_, cause in MISTAKES])
def test_a_mistake_is_an_error_with_its_line(text, line, cause):
    outcome = outcome_of(write("s.yaml", f"duration: 2 s\n{text}"))
    assert outcome.status == "error"
    assert outcome.error.startswith(f"s.yaml:{line}: ")
    assert cause in outcome.error


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("", "the file is empty. A scenario starts with 'vrobot: 1'"),
        ("<robot/>", "this file is XML"),
        ("scenario: {duration: 1}", "the format version is missing"),
        ("vrobot: 2\nscenario: {wormholes: 1}", "format version 2 is newer than this vrobot"),
        ("vrobot: 1\nrobot: {}", "it holds no scenario"),
        ("vrobot: 1\nduration: 1\nexpect: []", "has its keys below 'scenario:'"),
        ("vrobot: 1\nscenaro: {}", "Did you mean 'scenario'?"),
        ("vrobot: 1\nscenario: {expect: [{type: no_contact}]}", "the key 'duration' is missing"),
    ],
)
def test_a_file_that_is_no_scenario(text, cause):
    Path("s.yaml").write_text(text)
    status, said = vrobot("test", "s.yaml")
    assert status == 2
    assert cause in said
    assert cause in junit_cases()["s"]


def test_a_file_as_people_type_and_save_it_reads_like_a_clean_one():
    clean = write("clean.yaml", "duration: 2\nexpect: [{type: reach, position: [500, 0], by: 1.5, label: Tür}]")
    typed = "VRobot: 1\r\nScenario:\r\n\tDuration: 2000ms\r\n\tEnd Early:\r\n\texpect:\r\n"
    typed += "\t\u2013 {Type: Reach, position: [0.5 m, 0], BY: 1.5 s, label: \u201cTür\u201d}\r\n"
    Path("typed.yaml").write_text(typed, encoding="utf-16", newline="")
    assert read_scenario(Path("typed.yaml")).spec == read_scenario(clean).spec


def test_paths_lead_from_the_file_to_a_urdf_and_a_map(tmp_path):
    urdfs.save(tmp_path / "project" / "urdf", urdfs.cart())
    (tmp_path / "project" / "maps").mkdir()
    save_map(tmp_path / "project" / "maps", drawn(*["    #"] * 4), resolution=0.5, origin=[-1, -1, 0])
    wall = {"type": "reading", "read": "clearance", "equals": 300, "within": 0.001, "at": "end"}
    keys = {"robot": "../urdf/bot.urdf", "world": "..\\maps\\map.yaml", "settings": {"robot.footprint_radius": 200}}
    found = verdicts(Path("project/tests"), **keys, commands=[FORWARD], expect=[ARRIVES, wall])
    assert [verdict.passed for verdict in found] == [True, True]


def test_a_world_in_the_file_names_its_meshes_and_robots_from_there(tmp_path):
    (folder := tmp_path / "project").mkdir()
    wall = save_boxes(folder / "wall.stl", [(1, -1, 0), (1.1, 1, 1)]) | {"file": "wall.stl", "anchor": "origin"}
    (folder / "small.yaml").write_text("vrobot: 1\nrobot: {name: small, footprint_radius: 50}")
    world = {"obstacles": [wall], "robots": [{}, {"use": "small.yaml", "start": {"position": [0, 1000]}}]}
    start = {"robot": "small", "position": [900, 800]}
    expect = [{"type": "clearance", "robot": name, "min": 1} for name in ("robot", "small")]
    found = verdicts(Path("project"), robot=cart(), world=world, start=start, commands=[FORWARD], expect=expect)
    assert [verdict.figure for verdict in found] == ["380 mm", "50 mm"]


def test_a_robots_file_brings_its_own_world():
    Path("both.yaml").write_text("vrobot: 1\nrobot: {}\nworld: {floor: {size: [1 m, 1 m]}}")
    (verdict,) = verdicts(Path(), robot="both.yaml", record={}, expect=[{"type": "clearance", "min": 1}])
    assert verdict.figure == "380 mm"


def test_a_mistake_in_a_robots_file_is_placed_there():
    Path("bot.yaml").write_text("vrobot: 1\nrobot:\n  nme: x")
    error = outcome_of(write("s.yaml", f"robot: bot.yaml\nduration: 1\n{TOUCHES_NOTHING}")).error
    assert error.startswith("bot.yaml:3: robot.nme: unknown key")
    assert error.endswith("used at s.yaml:3: scenario.robot")


@pytest.mark.parametrize("inline", [False, True])
def test_a_xacro_argument_is_a_setting(inline):
    mast = urdfs.hung("mast", kind="prismatic", more=urdfs.limit("$(arg low)", 1))
    text = urdfs.cart(
        '<xacro:arg name="low" default="0"/>', mast, attributes=' xmlns:xacro="http://ros.org/wiki/xacro"'
    )
    urdfs.save(Path(), text, "bot.xacro")
    keys = {"robot": "bot.xacro", "settings": {"robot.xacro_args.low": 0.25}}
    keys = {"robot": {"urdf": "bot.xacro", "xacro_args": {"low": 0.25}}} if inline else keys
    (verdict,) = verdicts(
        Path(), **keys, expect=[{"type": "reading", "read": "joint", "part": "mast", "max": 500, "at": 1}]
    )
    assert verdict.figure == "250 mm"


def test_a_folder_gives_its_scenarios_broken_or_not_and_nothing_else():
    scenarios = [write(name, expect=[NO_CONTACT]) for name in ("t/a.yaml", "t/deep/B.YML")]
    for name, text in {
        "broken.yaml": "vrobot: 1\nscenario: {expect: [",
        "misspelt.yaml": "vrobot: 1\nscenaro: {}",
        "bare.yaml": "duration: 1\nexpect: []",
    }.items():
        scenarios.append(path := Path("t", name))
        path.write_text(text)
    for name, text in {"robot.yaml": "vrobot: 1\nrobot: {}", "nav2.yaml": "a: !tag 1", "list.json": "[1]"}.items():
        Path("t", name).write_text(text)
    for hidden in ("t/.old/a.yaml", "t/bag/a.yaml"):
        write(hidden, expect=[NO_CONTACT])
    Path("t/bag/metadata.yaml").touch()
    assert sorted(find_scenarios([Path("t"), Path("t/deep/../a.yaml")])) == sorted(scenarios)


def test_nothing_to_run_is_an_error():
    Path("empty").mkdir()
    write("crossing.yaml", expect=[NO_CONTACT])
    assert vrobot("test", "empty") == (
        2,
        (
            "empty: there is no scenario in this folder. "
            "A scenario starts with 'vrobot: 1', and has its keys below 'scenario:'."
        ),
    )
    status, said = vrobot("test", "crosing.yaml")
    assert status == 2
    assert "Did you mean 'crossing.yaml'?" in said


def test_the_manual_has_every_key_type_and_reading():
    def models(model):
        return [each for inner in model.__subclasses__() for each in (inner, *models(inner))]

    own = [model for model in models(Model) if model.__module__.startswith(spec.__package__)]
    words = {key for model in own for key in model.model_fields} | set(Subject.__args__)
    words |= {field.default for model in own if (field := model.model_fields.get("type")) and not field.is_required()}
    assert len(words) > 100
    assert words - set(re.findall(r"\w+", " ".join(re.findall(r"`([^`\n]+)`", PAGE)))) == set()


def test_the_manuals_first_scenario_passes_and_its_other_examples_are_read():
    first, *rest = re.findall(r"```yaml\n(.*?)```", PAGE, re.DOTALL)
    Path("first.yaml").write_text(first)
    assert outcome_of(Path("first.yaml")).status == "passed"
    assert len(rest) >= 4
    for example in rest:
        read_scenario(write("s.yaml", f"duration: 1 min\n{example}{'' if 'expect:' in example else TOUCHES_NOTHING}"))

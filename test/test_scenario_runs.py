"""What a scenario's commands do and when, what its expectations say, and what is kept."""

import io
import shlex
import xml.etree.ElementTree as ET
from pathlib import Path

import numpy as np
import pytest
from PIL import Image

from builders import cart, room
from map_files import save_boxes
from scenario_runs import FORWARD, NO_CONTACT, commands_in, junit_cases, outcome_of, verdicts, vrobot, write
from vrobot_sim.regression.scenarios.views import GOAL, TRAIL

HERE = Path()
BAG = Path("vrobot-results/case/run/bag")
TOO_FAR = {"type": "reach", "position": [1000, 0], "within": 50, "by": 1.5}


@pytest.fixture(autouse=True)
def _in_scratch_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def reading(read, **keys):
    return {"type": "reading", "read": read, **keys}


def sent(commands, **keys):
    status, said = vrobot("test", write("case.yaml", commands=commands, **{"expect": [NO_CONTACT]} | keys), "--keep")
    assert status == 0, said
    return commands_in(BAG)


@pytest.mark.parametrize(
    ("expected", "passed", "text"),
    [
        (
            TOO_FAR,
            False,
            (
                "By 1.5 s, wanted 'rover' within 50 mm of [1000, 0], but at best saw it 625 mm away, "
                "at [375, 0], at 1.5 s."
            ),
        ),
        (
            TOO_FAR | {"position": [425, 0]},
            True,
            "At 1.5 s, wanted 'rover' within 50 mm of [425, 0], and saw it 50 mm away",
        ),
        (TOO_FAR | {"position": [425, 0], "by": 1.499}, False, "By 1.49 s"),
        (TOO_FAR | {"position": [100, 0], "since": 1}, False, "at best saw it 150 mm away, at [250, 0], at 1 s"),
        (TOO_FAR | {"position": [200, 0], "heading": 355}, True, "At 0.6 s"),
        (
            TOO_FAR | {"position": [200, 0], "heading": 11},
            False,
            "facing within 10 deg of 11 deg, but at best saw it 50",
        ),
        ({"type": "reach", "position": [200, 0], "at": "end"}, False, "At 2 s, wanted 'rover' within 100 mm"),
        (reading("x", max="30 cm"), False, "At 1.21 s, wanted x to be at most 300 mm, but saw 302.5 mm."),
        (reading("x", max=300, until=1.2), True, "so it was until 1.2 s"),
        (reading("x", min=250, since=1), True, "so it was until 2 s"),
        (reading("x", min=250, since=0.99), False, "At 0.99 s"),
        (reading("x", max=249.9999, at=1), False, "but saw 250 mm"),
        (reading("x", equals=255, within=5, at=1), True, "wanted x to be within 5 mm of 255 mm, and saw 250 mm"),
        (reading("x", min=400, by="end"), True, "At 1.6 s"),
        (
            reading("x", min=600, by="end"),
            False,
            "By 2 s, wanted x to be at least 600 mm, but at best saw 500 mm, at 2 s",
        ),
        (reading("heading", min=350, max=370), True, "from 350 deg to 370 deg"),
        (reading("heading", min=10, max=350), False, "At 0 s"),
        (reading("distance", device="Sonar", max=100), False, "the distance from 'Sonar' to be at most 100 mm"),
    ],
)
def test_a_verdict_says_when_what_was_wanted_and_what_was_seen(expected, passed, text):
    (verdict,) = verdicts(HERE, commands=[FORWARD], expect=[expected])
    assert verdict.passed == passed
    assert text in verdict.text


def test_every_reading_has_the_unit_of_the_design():
    commands = [
        {"type": "drive", "forward": 200, "turn": 90},
        {"type": "set_joint", "part": "Pan", "position": "0.5 rad"},
        {"type": "pwm", "port": "D6", "duty": "40%"},
        {"type": "servo", "port": "D9", "position": 33},
        {"type": "digital", "port": "D10", "high": True},
        {"type": "set_button", "device": "Bumper", "pressed": True},
    ]
    radius = 200 / (np.pi / 2)
    cases = [
        (reading("x"), radius, "mm"),
        (reading("y"), radius, "mm"),
        (reading("heading"), 90, "deg"),
        (reading("speed"), 200, "mm/s"),
        (reading("turn_speed"), 90, "deg/s"),
        (reading("distance_to", position=[0, 0]), radius * 2**0.5, "mm"),
        (reading("clearance"), 3000 - radius - 120, "mm"),
        (reading("odometry_error"), 0, "mm"),
        (reading("distance", device="Lidar"), 3000 - radius, "mm"),
        (reading("joint", part="Pan"), np.degrees(0.5), "deg"),
        (reading("led", device="LED"), 0.4, ""),
        (reading("pwm", port="D6"), 40, "%"),
        (reading("servo", port="D9"), 33, ""),
        (reading("adc", port="ADC0"), 0, ""),
        (reading("device", device="IMU", field="angular_velocity.z"), 90, "deg/s"),
        (reading("device", device="IMU", field="linear_acceleration[z]"), 9806.65, "mm/s²"),
        (reading("device", device="IMU", field="Yaw"), 90, "deg"),
    ]
    expect = [keys | {"equals": float(value), "within": 0.01, "at": 1} for keys, value, _ in cases]
    words = [
        (reading("button", device="Bumper"), "true"),
        (reading("digital", port="D10"), "true"),
        (reading("device", device="Sonar", field="target"), "nothing"),
    ]
    expect += [keys | {"equals": word, "at": 1} for keys, word in words]
    found = verdicts(HERE, world=room(), commands=commands, expect=expect)
    assert [verdict.text for verdict in found if not verdict.passed] == []
    figures = [f"{round(value, 3):.15g} {unit}".strip() for _, value, unit in cases]
    assert [verdict.figure for verdict in found] == [*figures, *(word for _, word in words)]


def test_nothing_in_range_is_far_and_not_near():
    expect = [reading("distance", device="Sonar", min=500), reading("distance", device="Sonar", max=500)]
    far, near = verdicts(HERE, world={"floor": {"walls": False}}, expect=expect)
    assert (far.passed, near.passed) == (True, False)
    assert near.text.endswith("but saw nothing in range.")


@pytest.mark.parametrize("keys", [{}, {"no_echo": 0}])
def test_a_beam_that_is_too_near_to_measure_is_below_any_bound(keys):
    robot = {"devices": [{"name": "L", "type": "lidar", "min_range": 300, "max_range": 1000, **keys}]}
    robot["devices"][0]["position"] = [0, 0, 100]
    expect = [reading("distance", device="L", **bounds, at=0) for bounds in ({"min": 250}, {"max": 100})]

    def seen_from(x):
        found = verdicts(HERE, robot=robot, world=room(), start={"position": [x, 0]}, duration=0.1, expect=expect)
        return [each.passed for each in found], found[0].text.rpartition(" saw ")[2]

    assert seen_from(2850) == ([False, True], "something too near to measure.")
    assert seen_from(2600) == ([True, False], "400 mm.")
    assert seen_from(0) == ([True, False], "nothing in range.")


@pytest.mark.parametrize("window", [{"until": 0}, {"since": 1, "until": 1}, {"until": "1 ms"}])
def test_an_empty_window_is_refused(window):
    assert "so it is empty" in outcome_of(write("s.yaml", expect=[NO_CONTACT | window])).error


@pytest.mark.parametrize("other", [TOO_FAR | {"position": [300, 0]}, TOO_FAR], ids=["passes", "fails"])
def test_a_misspelt_ignore_is_an_error_in_a_run_that_ends_early(other):
    expect = [other, NO_CONTACT | {"ignore": ["wals"]}]
    outcome = outcome_of(write("s.yaml", end_early=True, commands=[FORWARD], expect=expect))
    assert outcome.time < 2
    assert "nothing in this run is called 'wals'. Did you mean 'walls'?" in outcome.error


def test_an_ignore_of_what_an_early_end_forestalled_is_only_noted():
    late = {"type": "add_actor", "actor": {"name": "Ann", "waypoints": [[2000, 2000], [0, 2000]]}, "at": 1.9}
    expect = [TOO_FAR | {"position": [300, 0]}, NO_CONTACT | {"ignore": "Ann"}]
    outcome = outcome_of(write("s.yaml", end_early=True, commands=[FORWARD, late], expect=expect))
    assert outcome.status == "passed"
    assert "nothing in this run is called 'Ann'" in outcome.notes[0]


def test_a_robot_that_is_gone_meets_no_expectation():
    world = {"robots": [{"name": "a"}, {"name": "b", "start": {"position": [0, 1000]}}]}
    commands = [{"type": "remove_robot", "name": "a", "at": 1}]
    (verdict,) = verdicts(HERE, world=world, commands=commands, expect=[reading("x", max=100)])
    assert verdict.text == "At 1.01 s, wanted x to be at most 100 mm, but saw no robot named 'a'."


def test_commands_go_at_their_steps_and_in_their_order():
    digital = {"type": "digital", "high": True}
    commands = [
        digital | {"port": "D10", "at": "505 ms"},
        FORWARD,
        digital | {"port": "D11", "when": {"read": "x", "min": 250}, "label": "there"},
        digital | {"port": "D12", "after": "there", "at": 0.25},
        digital | {"port": "D13", "after": "there"},
        digital | {"port": "D14", "at": 1.5, "when": {"read": "x", "min": 10}},
        digital
        | {"port": "D15", "when": [{"read": "x", "min": 400}, {"read": "digital", "port": "D14", "equals": True}]},
    ]
    steps = [(each["step"], each["arguments"].get("port")) for each in sent(commands)]
    assert steps == [(0, None), (51, "D10"), (100, "D11"), (100, "D13"), (125, "D12"), (150, "D14"), (160, "D15")]


def test_a_command_that_repeats_goes_each_time_that_it_becomes_due():
    commands = [
        {"type": "drive", "forward": 250, "when": {"read": "x", "max": 0}, "repeat": True},
        {"type": "drive", "forward": -250, "when": {"read": "x", "min": 100}, "repeat": True, "label": "back"},
        {"type": "digital", "port": "D10", "high": True, "after": "back", "at": 0.1, "repeat": True},
    ]
    steps = [(each["step"], each["arguments"].get("forward")) for each in sent(commands)]
    assert steps == [(0, 0.25), (40, -0.25), (50, None), (80, 0.25), (120, -0.25), (130, None), (160, 0.25)]


def test_a_command_that_never_went_and_a_warning_are_noted():
    commands = [{"type": "drive", "when": {"read": "x", "min": 100}}, {"type": "drive", "sideways": 100}]
    notes = outcome_of(write("s.yaml", commands=commands, expect=[NO_CONTACT])).notes
    assert notes[0].startswith("'rover' cannot move sideways")
    assert notes[1:] == ["s.yaml:6: scenario.commands[0]: this command was never sent."]


def test_a_port_is_that_of_the_robot_that_is_named():
    commands = [{"type": "servo", "robot": "b", "port": port, "position": 180} for port in ("D0", "D1")]
    world = {"robots": [{"name": "a"}, {"name": "b", "start": {"position": [0, 1000]}}]}
    expect = [reading("x", equals=0), reading("x", robot="b", min=500, by="end")]
    assert all(each.passed for each in verdicts(HERE, robot=cart(), world=world, commands=commands, expect=expect))


def test_every_command_is_in_a_bag_that_replays_when_the_files_are_gone(tmp_path):
    wall = save_boxes(tmp_path / "wall.stl", [(0, 0, 0), (0.1, 1, 1)]) | {"file": "wall.stl", "position": [-1500, 0]}
    Path("guest.yaml").write_text("vrobot: 1\nrobot: {devices: [{name: Knob, type: analog, port: ADC0}]}")
    commands = [
        {"type": "drive", "forward": 100, "timeout": 0.5},
        {"type": "servo", "port": "D2", "position": 150, "speed": 3},
        {"type": "servo", "port": "D2", "release": True},
        {"type": "pwm", "port": "D6", "duty": 50},
        {"type": "digital", "port": "D6", "high": False},
        {"type": "move_joint", "part": "Tilt", "position": 20},
        {"type": "move_joint", "part": "Left Wheel", "speed": "10 rpm"},
        {"type": "set_joint", "part": "Pan", "position": -30},
        {"type": "release_joint", "part": "Pan"},
        {"type": "set_button", "device": "Bumper", "pressed": True},
        {"type": "set_pose", "position": [0, -500], "heading": 90},
        {"type": "add_robot", "use": "guest.yaml", "name": "guest", "start": {"position": [1000, -1500]}},
        {"type": "set_analog", "robot": "guest", "device": "Knob", "value": 1234},
        {"type": "add_obstacle", "obstacle": wall | {"name": "Wand ü"}},
        {"type": "move_obstacle", "name": "Wand ü", "position": [-1200, 0]},
        {"type": "remove_obstacle", "name": "Crate"},
        {"type": "add_piece", "piece": {"type": "box", "id": 4, "position": [700, 700]}},
        {"type": "move_piece", "id": 4, "position": [800, 800], "heading": 10},
        {"type": "add_actor", "actor": {"name": "Ann", "waypoints": [[2000, 2000], [0, 2000]]}},
        {"type": "remove_piece", "id": 4},
        {"type": "remove_actor", "name": "Ann"},
        {"type": "remove_robot", "name": "guest"},
        {"type": "reset"},
        {"type": "reset_simulation"},
    ]
    commands = [command | {"at": index / 20} for index, command in enumerate(commands)]
    expect = [
        reading("analog", robot="guest", device="Knob", equals=1234, at=0.7),
        reading("joint", part="Tilt", equals=20, within=1e-6, at=0.5),
        {"type": "reach", "piece": 4, "position": [800, 800], "heading": 10, "heading_within": 0.001, "within": 0.001},
    ]
    assert [each["step"] for each in sent(commands, expect=expect, record={})] == list(range(0, 120, 5))
    for name in ("wall.stl", "guest.yaml", "case.yaml"):
        Path(name).unlink()
    status, said = vrobot("replay", BAG)
    assert status == 0, said


@pytest.mark.parametrize(
    ("expect", "time", "status"),
    [
        ([TOO_FAR | {"position": [300, 0]}, NO_CONTACT], 1, "passed"),
        ([TOO_FAR | {"position": [300, 0]}, NO_CONTACT | {"until": 1.7}], 1.7, "passed"),
        ([TOO_FAR | {"position": [300, 0]}, reading("x", max=100, since=1.2)], 1.2, "failed"),
        ([TOO_FAR | {"position": [300, 0]}, reading("x", max=100, at="end")], 1, "failed"),
        ([TOO_FAR, reading("x", max=100)], 0.41, "failed"),
    ],
)
def test_a_run_may_end_as_soon_as_its_outcome_is_known(expect, time, status):
    outcome = outcome_of(write("s.yaml", duration=60, end_early=True, commands=[FORWARD], expect=expect))
    assert (outcome.time, outcome.status) == (time, status)


def test_a_failure_keeps_a_bag_that_replays_and_a_picture_until_it_passes():
    status, said = vrobot("test", write("case.yaml", commands=[FORWARD], expect=[TOO_FAR]))
    assert status == 1
    assert "case.yaml:7: reach: By 1.5 s" in said
    assert f"Kept: {BAG}\n" in said
    assert vrobot("replay", BAG).status == 0
    pixels = np.asarray(Image.open(BAG.with_name("picture.png"))).astype(int)

    def middle_of(color):
        return np.median(np.nonzero(np.abs(pixels - np.array(color) * 3 // 5).sum(axis=2) < 12)[1])

    per_metre, centre = 880 / 6.2, pixels.shape[1] / 2
    assert middle_of(GOAL) == pytest.approx(centre + per_metre, abs=8)
    assert centre < middle_of(TRAIL) < centre + 0.375 * per_metre
    assert vrobot("test", write("case.yaml", commands=[FORWARD], expect=[NO_CONTACT])).status == 0
    assert not BAG.parent.exists()


def test_the_picture_is_of_the_first_failure_and_not_of_the_end():
    def picture(duration):
        path = write("s.yaml", duration=duration, commands=[FORWARD], expect=[reading("x", max=100)])
        return np.asarray(Image.open(io.BytesIO(outcome_of(path).files["picture.png"])))

    assert np.array_equal(picture(1), picture(3))


def test_a_folder_of_someone_elses_is_never_replaced_by_results():
    BAG.parent.mkdir(parents=True)
    (mine := BAG.with_name("notes.txt")).write_text("mine")
    status, said = vrobot("test", write("case.yaml", commands=[FORWARD], expect=[TOO_FAR]))
    assert (status, mine.read_text()) == (2, "mine")
    assert "holds no results of vrobot's" in said


def test_junit_has_every_case_and_users_text_stays_text():
    name = '<b>[red]"Tür" & ]]> \uffff'
    write("t/a.yaml", name="passes", expect=[NO_CONTACT])
    write("t/it's b.yaml", name=name, commands=[FORWARD], expect=[TOO_FAR, reading("x", max=100, label="[/x]")])
    write("t/c.yaml", expect=[])
    status, said = vrobot("test", "t", "--junit", "out/report.xml", "--results", "kept")
    assert status == 2
    assert "1 passed, 1 failed, 1 error." in said
    assert '<b>[red]"Tür"' in said
    root = ET.parse("out/report.xml").getroot()
    assert [root.get(key) for key in ("tests", "failures", "errors")] == ["3", "1", "1"]
    assert [suite[0][0].tag for suite in root] == ["system-out", "error", "failure"]
    failure = root.find(".//failure")
    assert "[/x]: At 0.41 s" in failure.get("message")
    assert "reach: By 1.5 s" in failure.text
    assert shlex.split(failure.text.rpartition("Repeat it with: ")[2]) == ["vrobot", "test", "t/it's b.yaml"]
    assert name[:-2] in list(junit_cases("out/report.xml"))[2]
    assert Path(root[2][0].findtext("system-out").rpartition("ATTACHMENT|")[2].removesuffix("]]")).is_file()


@pytest.mark.parametrize(
    ("flags", "cause"),
    [
        (["--seed", "3..1"], "--seed: expected a whole number, or a rising range"),
        (["--set", "world.rate"], "Write KEY=VALUE"),
        (["--set", "world.rate=fast"], "--set world.rate: world.rate: expected a finite number"),
        (["--start", "{postion: [0, 0]}"], "Did you mean 'position'?"),
        (["--workers", "1", "--scheduler", "127.0.0.1:1"], "Give one of them"),
        (["--junit", "case.yaml"], "is no JUnit XML, so it is not replaced"),
        (["--junit", "case.yaml/junit.xml"], "cannot be written"),
    ],
)
def test_a_bad_flag_is_explained(flags, cause):
    status, said = vrobot("test", write("case.yaml", expect=[NO_CONTACT]), *flags)
    assert status == 2
    assert cause in said

"""Golden bags: the project's own, and how one is compared and updated."""

import json
import shutil
from pathlib import Path

import pytest

from map_files import save_boxes
from scenario_runs import FORWARD, files_below, junit_cases, vrobot, write

OWN = Path(__file__).parents[1] / "scenarios"
GOLDEN = {"type": "golden", "bag": "golden/drive"}
BAG = Path("golden/drive")
AHEAD = [
    {"type": "servo", "port": "D0", "position": 150, "at": 0.5},
    {"type": "servo", "port": "D1", "position": 31, "at": 0.5},
]
WHEEL = "robot.parts[Left Wheel].shape.diameter"


@pytest.fixture(autouse=True)
def _in_scratch_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def scenario(golden=GOLDEN, expect=(), **keys):
    return write("s.yaml", **{"duration": 1, "state_rate": 100, "commands": AHEAD, "expect": [*expect, golden]} | keys)


def record(path, *flags):
    status, said = vrobot("test", path, "--update-golden", "--workers", 0, *flags)
    assert status == 0, said
    return said


def make_foreign():
    run = json.loads((path := BAG / "vrobot" / "run.json").read_text())
    path.write_text(json.dumps(run | {"versions": run["versions"] | {"vrobot": "0.0.1"}}))


def test_the_projects_own_scenarios_match_their_golden_bags():
    before = files_below(OWN)
    status, said = vrobot("test", OWN, "--workers", 0, "--verbose")
    assert status == 0, said
    assert list(junit_cases().values()) == [None] * 5
    assert Path("vrobot-results/junit.xml").read_text().count("It matches the golden bag.") == 5
    assert files_below(OWN) == before
    assert sum(map(len, before.values())) < 300_000


def test_they_catch_a_wheel_that_is_one_percent_larger_on_any_platform():
    shutil.copytree(OWN / "golden" / "rover_turns_away", BAG)
    make_foreign()
    Path("s.yaml").write_text((OWN / "rover_turns_away.yaml").read_text().replace("golden/rover_turns_away", str(BAG)))
    assert vrobot("test", "s.yaml").status == 0
    status, said = vrobot("test", "s.yaml", "--set", f"{WHEEL}=80.8")
    assert status == 1
    assert "golden: At 0 s" not in said
    assert "First difference: 0.02 s, step 2, /ground_truth" in said


def test_a_change_is_caught_at_its_step_and_the_golden_bag_stays():
    assert "Recorded the golden bag golden/drive." in record(scenario())
    before = files_below(BAG)
    assert vrobot("test", "s.yaml").status == 0
    status, said = vrobot("test", scenario(settings={WHEEL: 80.8}))
    assert status == 1
    assert "At 0.51 s, wanted what the golden bag has" in said
    assert "step 51, /ground_truth" in said
    assert files_below(BAG) == before
    assert {"bag", "picture.png", "report.html"} < {path.name for path in Path("vrobot-results/s/run").iterdir()}


@pytest.mark.parametrize(
    ("keys", "status"),
    [
        ({"tolerances": ["0.1"]}, 0),
        ({"tolerances": "0.0001"}, 1),
        ({"ignore": ["/ground_truth:pose", "/ground_truth:twist"]}, 0),
        ({"ignore": "/ground_truth:pose"}, 1),
        ({"ignore": "/grund_truth"}, 2),
        ({"ignore": "/*"}, 2),
        ({"ignore": "/ground_truth"}, 2),
    ],
)
def test_tolerances_and_ignores(keys, status):
    record(scenario())
    ran = vrobot("test", scenario(GOLDEN | keys, settings={WHEEL: 80.8}))
    assert ran.status == status, ran.said


def test_a_bag_of_another_version_is_compared_within_tolerances_and_that_is_said():
    record(scenario())
    assert vrobot("test", scenario(settings={WHEEL: 80.000001})).status == 1
    make_foreign()
    status, said = vrobot("test", "s.yaml")
    assert status == 0
    assert "compared within tolerances, not bit for bit. It was recorded with vrobot 0.0.1" in said
    assert vrobot("test", scenario(settings={WHEEL: 80.8})).status == 1


def test_a_run_that_is_shorter_than_its_golden_bag_fails():
    record(scenario())
    assert vrobot("test", scenario(duration=0.9)).status == 1


def test_an_update_replaces_only_what_has_changed():
    record(scenario())
    first = BAG.stat().st_ino
    assert "Recorded" not in record("s.yaml")
    assert BAG.stat().st_ino == first
    assert "Recorded" in record(scenario(commands=[FORWARD]))
    assert vrobot("test", "s.yaml").status == 0
    assert [path.name for path in BAG.parent.iterdir()] == ["drive"]


def test_a_damaged_golden_bag_is_an_error_until_it_is_updated():
    record(scenario())
    next(BAG.glob("*.mcap")).write_bytes(b"version https://git-lfs")
    status, said = vrobot("test", "s.yaml")
    assert status == 2
    assert "golden/drive/" in said
    record("s.yaml")
    assert vrobot("test", "s.yaml").status == 0


def test_a_run_that_fails_otherwise_never_becomes_golden():
    record(scenario())
    before = files_below(BAG)
    status, said = vrobot(
        "test", scenario(expect=[{"type": "clearance", "min": "5 m"}], commands=[]), "--update-golden"
    )
    assert (status, files_below(BAG)) == (1, before)
    assert "not updated, because the run did not pass" in said


def test_an_update_that_cannot_be_written_leaves_the_old_bag(monkeypatch):
    record(scenario())
    before, write_bytes = files_below("golden"), Path.write_bytes

    def disk_is_full(path, content):
        if path.name == "metadata.yaml" and ".drive.new" in str(path):
            raise OSError(28, "No space left on device")
        return write_bytes(path, content)

    monkeypatch.setattr(Path, "write_bytes", disk_is_full)
    status, said = vrobot("test", scenario(commands=[FORWARD]), "--update-golden")
    assert (status, files_below("golden")) == (2, before)
    assert "no space left on device" in said


@pytest.mark.parametrize("bag", [".", "golden", "golden/drive", "s.yaml", "real"])
def test_an_update_never_replaces_anything_but_a_bag_of_vrobots(bag):
    record(scenario())
    shutil.copytree(BAG, "real", ignore=shutil.ignore_patterns("vrobot"))
    (BAG / "notes.txt").write_text("mine")
    path = scenario(GOLDEN | {"bag": bag}, commands=[FORWARD])
    before = files_below(".")
    assert vrobot("test", path, "--update-golden", "--junit", "../junit.xml").status == 2
    assert files_below(".") == before


def test_an_update_takes_nothing_from_the_command_line_but_the_choice_of_a_case():
    path = scenario(sweep={"seeds": "1..2"})
    for flags in (["--seed", 3], ["--set", f"{WHEEL}=90"]):
        assert vrobot("test", path, "--update-golden", *flags).status == 2
    assert not BAG.exists()
    record(path, "--seed", 2)
    assert [each.name for each in BAG.iterdir()] == ["seed-2"]
    assert vrobot("test", path, "--workers", 0).status == 2
    assert [text and "no golden bag" in text for text in junit_cases().values()] == [True, None]


def test_two_scenarios_cannot_both_record_one_bag():
    shutil.copy(scenario(), "t.yaml")
    status, said = vrobot("test", "s.yaml", "t.yaml", "--update-golden")
    assert status == 2
    assert "s.yaml records the golden bag golden/drive too" in said


@pytest.mark.parametrize(
    "name",
    [
        "field_run.mcap",
        "field_0.mcap",
        "bag_7.mcap",
        "bag_1.mcap/notes.txt",
        "vrobot/worn_wheel.yaml",
        "vrobot/robot_worn.yaml",
        "vrobot/map.yaml/notes.txt",
    ],
)
def test_an_update_spares_a_file_that_only_looks_like_part_of_the_bag(name):
    record(scenario())
    (BAG / name).parent.mkdir(exist_ok=True)
    (BAG / name).write_text("mine")
    before = files_below(BAG)
    status, said = vrobot("test", scenario(commands=[FORWARD]), "--update-golden")
    assert (status, files_below(BAG)) == (2, before)
    assert f"holds {name.removesuffix('/notes.txt')!r}, which is no part of a bag" in said


def test_an_update_knows_all_that_a_recording_writes(tmp_path):
    shutil.copytree(Path(__file__).with_name("format_1") / "bag", BAG)
    wall = save_boxes(tmp_path / "wall.stl", [(0, 0, 0), (0.1, 1, 1)]) | {"file": "wall.stl", "position": [-1500, 0]}
    world = {"robots": [{"name": "a"}, {"name": "b", "use": "arm", "start": {"position": [0, 1000]}}]}
    commands = [
        {"type": "add_obstacle", "obstacle": wall},
        {"type": "add_robot", "use": "rover", "name": "c", "start": {"position": [1000, -1500]}},
    ]
    assert "Recorded" in record(scenario(world=world, commands=commands))
    assert len(list(BAG.glob("vrobot/*_*.yaml"))) == 3
    (BAG / "bag_0.mcap").rename(BAG / "patrol_0.mcap")
    (metadata := BAG / "metadata.yaml").write_text(metadata.read_text().replace("bag_0", "patrol_0"))
    assert "Recorded" in record(scenario())
    metadata.write_text("{damaged")
    assert "Recorded" in record(scenario(commands=[FORWARD]))


def test_a_topic_that_a_later_version_adds_is_left_out_and_named():
    fewer, more = {"topics": ["ground_truth"]}, {"topics": ["ground_truth", "odom"]}
    record(scenario(record=fewer))
    assert vrobot("test", scenario(record=more)).status == 1
    make_foreign()
    status, said = vrobot("test", "s.yaml")
    assert status == 0, said
    assert "Not compared, since the golden bag is older than they are: /odom." in said
    assert vrobot("test", scenario(record=more, settings={WHEEL: 80.8})).status == 1
    assert vrobot("test", scenario(record={"topics": ["odom"]})).status == 1

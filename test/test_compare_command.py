"""`vrobot compare` on vrobot's own bags, where time is part of the result."""

import math
import os
import shutil
import subprocess
import sys

import pytest

from recordings import drive, files_of, record, vrobot
from vrobot_sim.paths import share_dir
from vrobot_sim.regression.compare import Rules, compare_bags
from vrobot_sim.sim.commands import Command

START, STEPS = 120, 300


def wheels(step):
    """Straight ahead, at 720 degrees a second."""
    ends = {"D0": 180, "D1": 1}
    arguments = {"board": 0, "speed": 0, "release": False}
    return [(step, Command("servo", arguments | {"port": port, "position": end})) for port, end in ends.items()]


@pytest.fixture(scope="module")
def bags(tmp_path_factory):
    folder = tmp_path_factory.mktemp("bags")
    rover = (share_dir() / "config" / "robots" / "rover.yaml").read_text()
    (folder / "worn.yaml").write_text(rover.replace("diameter: 80,", "diameter: 79.2,"))
    record(folder / "golden", wheels(START), STEPS)
    record(folder / "again", wheels(START), STEPS, record_compression="none")
    record(folder / "worn", wheels(START), STEPS, robot=str(folder / "worn.yaml"))
    record(folder / "longer", wheels(START), STEPS + 50)
    return folder


def test_the_exit_status_of_the_real_command(bags):
    def status(*arguments):
        command = [sys.executable, "-m", "vrobot_sim", "compare", *arguments]
        result = subprocess.run(command, cwd=bags, capture_output=True, text=True, check=False)
        return result.returncode, result.stdout.partition("\n")[0], result.stderr

    assert status("golden", "again")[::2] == (0, "")
    assert status("golden", "worn")[::2] == (1, "")
    assert status("golden", "wron")[:2] == (2, "")


def test_a_wheel_that_is_one_percent_smaller_is_caught_at_the_first_sample_after_it_turns(bags):
    assert compare_bags(bags / "golden", bags / "worn").first.topic == "/robot_description"
    comparison = compare_bags(bags / "golden", bags / "worn", Rules.parse(ignore=["/robot_description"]))
    first, speed = comparison.first, math.radians(720) * 0.04
    assert (first.step, first.time_ns) == (START + 2, 1_220_000_000)  # State goes out every second step.
    assert (first.topic, first.field) == ("/ground_truth", "pose.pose.position.x")
    assert first.error == pytest.approx(0.01 * speed * 0.02, rel=0.01)
    assert comparison.topics["/odom"].fields["pose.pose.position.x"].largest_error == pytest.approx(
        0.01 * speed * 1.8, rel=0.01
    )
    assert comparison.topics["/joint_states"].same


def test_the_command_names_time_step_topic_field_and_values(bags):
    said = vrobot("compare", bags / "golden", bags / "worn", "--topic", "/odom", "--topic", "/clock", status=1)
    first = compare_bags(bags / "golden", bags / "worn").topics["/odom"].first
    assert said.splitlines()[:5] == [
        "A and B differ, on 1 of 2 topics.",
        "",
        "First difference: 1.22 s, step 122, /odom pose.pose.position.x",
        f"  A      {first.a!r}",
        f"  B      {first.b!r}",
    ]
    assert said.splitlines()[-1].split()[:4] == ["/odom", "166", "166", "99"]


def test_a_tolerance_holds_until_the_error_outgrows_it(bags):
    def compare(tolerance, status):
        options = "--topic", "/odom", "--ignore", "twist", "--tolerance", tolerance
        return vrobot("compare", bags / "golden", bags / "worn", *options, status=status)

    assert "the same within the tolerances" in compare("/odom:position=1cm", 0)
    assert "First difference: 2.2 s, step 220" in compare("/odom:position=5mm", 1)  # 5.03 mm after 1 s


def test_a_message_at_another_time_is_a_difference(tmp_path):
    record(tmp_path / "a", [(10, drive())], 50, record_topics=["/clock"])
    record(tmp_path / "b", [(13, drive())], 50, record_topics=["/clock"])
    first = compare_bags(tmp_path / "a", tmp_path / "b").first
    assert (first.topic, first.step, first.a, first.b) == ("/sim/commands", 10, "a message", "no message")
    in_order = compare_bags(tmp_path / "a", tmp_path / "b", Rules.parse(pair="order")).first
    assert (in_order.field, str(in_order.a), str(in_order.b)) == ("log_time", "0.1 s", "0.13 s")
    for rules in (Rules.parse(["log_time=30ms"], ["/sim/commands:data"]), Rules.parse([], ["log_time", ":data"])):
        assert compare_bags(tmp_path / "a", tmp_path / "b", rules).same
    assert not compare_bags(tmp_path / "a", tmp_path / "b", Rules.parse(["log_time=29ms"], [":*"])).same


def test_another_rate_pairs_the_instants_that_both_have(tmp_path):
    record(tmp_path / "a", state_rate=50, record_topics=["/tf"])
    record(tmp_path / "b", state_rate=100, record_topics=["/tf"])
    result = compare_bags(tmp_path / "a", tmp_path / "b", Rules.parse(["1e-9"])).topics["/tf"]
    assert (result.differing, result.unpaired[0], result.counts[1], result.first.step) == (0, 0, 201, 1)


def test_a_longer_run_differs_unless_only_the_overlap_counts(bags):
    assert "step 302" in vrobot("compare", bags / "golden", bags / "longer", status=1)
    assert "outside the overlap" in vrobot("compare", bags / "golden", bags / "longer", "--overlap")


def test_steps_go_on_through_a_reset_of_time(tmp_path):
    reset = (50, Command("reset_simulation", {"time": True}))
    record(tmp_path / "a", [reset, (70, drive(0.1))], 100)
    record(tmp_path / "b", [reset, (70, drive(0.2))], 100)
    first = compare_bags(tmp_path / "a", tmp_path / "b").first
    assert (first.topic, first.step) == ("/sim/commands", 70)


def test_a_damaged_bag_is_not_the_same_even_as_itself(bags, tmp_path):
    (path,) = files_of(shutil.copytree(bags / "again", tmp_path / "bag"))
    data = bytearray(path.read_bytes())
    data[data.rindex(b"base_footprint", 0, len(data) // 2)] ^= 1
    path.write_bytes(data)
    assert f"{path} is damaged" in vrobot("compare", path.parent, path.parent, status=2)
    os.truncate(path, len(data) // 4)
    assert "cut short" in vrobot("compare", path.parent, path.parent, status=2)


def test_a_report_never_takes_the_place_of_a_bag(bags, tmp_path):
    (path,) = files_of(bags / "again")
    before = path.read_bytes()
    assert "ends in .html" in vrobot("compare", bags / "golden", path, "--report", path, status=2)
    assert path.read_bytes() == before
    assert "cannot be written" in vrobot("compare", bags / "golden", path, "--report", path / "a.html", status=2)

"""`vrobot doctor`, on real graphs. It has to listen for some seconds, so all of them are examined at the same time."""

import json
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, contextmanager
from pathlib import Path

import pytest

from forked import completed, run_vrobot
from isolation import isolated_ros_environment, run
from ros_probe import simulator

VROBOT = (sys.executable, "-m", "vrobot_sim")

pytestmark = pytest.mark.ros


@contextmanager
def patients(environment, graph):
    command = [sys.executable, Path(__file__).with_name("patients.py"), graph]
    with subprocess.Popen(command, env=environment, stdout=subprocess.PIPE, text=True) as process:
        try:
            assert process.stdout.readline() == "ready\n"
            yield
        finally:
            process.terminate()


def doctor(environment, *arguments):
    """Return the exit status and the output."""
    if arguments:
        done = completed("doctor", *arguments, env=environment)
    else:
        command = [*VROBOT, "doctor"]
        done = subprocess.run(command, env=environment, capture_output=True, text=True, timeout=120, check=False)
    assert not done.stderr
    return done.returncode, done.stdout


def report(environment, *arguments):
    status, output = doctor(environment, "--json", *arguments)
    found = json.loads(output)
    assert (status, found["ok"]) == ((1, False) if found["problems"] else (0, True))
    return found


def report_once_all_have_answered(environment):
    """One node never does. On a busy machine the others may need longer."""
    for wait in ("5", "15", "45"):
        found = report(environment, "--wait", wait)
        if any(note.startswith("/late/frozen is busy") for note in found["notes"]):
            break
    return found


def examine(environment, graph, how=report):
    with patients(environment, graph):
        return how(environment)


def examine_simulator(environment):
    with (
        simulator(environment, "rover", "--world", "yard", "--speed", "0.2") as running,
        patients(environment, "look_alikes"),
    ):
        running.wait_for("Simulating")
        healthy = report(environment, "--wait", "60")  # It ends as soon as all is well.
        run_vrobot("call", "pause", env=environment)
        return healthy, report(environment, "--wait", "3")


@pytest.fixture(scope="module")
def results():
    jobs = {
        "simulator": [examine_simulator],
        "faults": [examine, "faults", report_once_all_have_answered],
        "real_robot": [examine, "real_robot", doctor],
        "no_clock": [examine, "no_clock", doctor],
        "two_stalled_clocks": [examine, "two_stalled_clocks"],
        "empty": [report],
    }
    with ExitStack() as domains, ThreadPoolExecutor(len(jobs)) as pool:
        return {
            name: pool.submit(job, domains.enter_context(isolated_ros_environment()), *arguments)
            for name, (job, *arguments) in jobs.items()
        }


def kinds(found):
    return [problem["kind"] for problem in found["problems"]]


# The kind, topic, nodes and frames of each problem, and some words of its message or cure.
FAULTS = [
    ("sim_time", "/clock", "/late/follower /late/frozen", "", "use_sim_time:=true"),
    ("two_transform_owners", "/owners/tf", "/owners/filter /owners/wheels", "base_link", "odom -> base_link"),
    ("two_transform_owners", "/owners/tf", "/owners/mount /owners/wheels", "wheel", "base_link -> wheel"),
    ("two_transform_owners", "/twins/tf", "/twins/mount /twins/mount", "laser", "Stop all but one"),
    ("two_joint_owners", "/joints/joint_states", "/joints/driver /joints/sliders", "", "left is reported"),
    ("qos_mismatch", "/qos/data", "/qos/driver /qos/reader", "", "Subscribe as best effort"),
    ("qos_mismatch", "/qos/map", "/qos/driver /qos/reader", "", "Subscribe as volatile"),
    ("qos_mismatch", "/qos/beat", "/qos/driver /qos/reader", "", "deadline"),
    ("type_mismatch", "/twist/cmd_vel", "/twist/teleop /twist/base", "", "enable_stamped_cmd_vel"),
    ("missing_frame", "/sensor/scan", "/sensor/base", "lazer", "Did you mean laser?"),
    ("missing_frame", "/sensor/rear/scan", "/sensor/careless", "", "with no frame"),
    ("missing_frame", "/typo/tf", "/typo/planner", "baselink", "(robot_base_frame)"),
    ("broken_tree", "/split/tf", "/split/base", "base_link map", "its transform, odom -> base_link"),
    ("broken_tree", "/loop/tf", "/loop/base", "a b c", "loop"),
    ("no_localization", "/lost/tf", "/lost/amcl", "map", "initial pose"),
    ("no_transforms", "/tf", "/typo/stray", "", "-r /tf:=tf"),
    ("no_odometry", "/blind/odom", "/blind/controller", "", "nothing publishes"),
    ("no_odometry", "/mute/odom", "/mute/base /mute/controller", "", "none comes from /mute/base"),
    ("no_scan", "/scan", "/blind/controller", "", "/sensor/scan"),
    ("no_twist", "/still/odom", "/still/base /still/controller", "", "twist is zero"),
]


def summary(problem):
    return problem["kind"], problem["topic"], " ".join(problem["nodes"]), " ".join(problem["frames"])


@pytest.mark.parametrize("fault", FAULTS, ids=lambda fault: f"{fault[0]} {fault[1]}")
def test_a_fault_is_named_with_its_nodes_and_its_cure(results, fault):
    found = {summary(each): f"{each['message']} {each['cure']}" for each in results["faults"].result()["problems"]}
    assert fault[:4] in found
    assert all(words in found[fault[:4]] for words in (fault[4], fault[1], *fault[2].split()))


def test_nothing_is_named_but_the_faults(results):
    assert sorted(map(summary, results["faults"].result()["problems"])) == sorted(fault[:4] for fault in FAULTS)


def test_a_node_that_does_not_answer_and_one_whose_time_hardly_matters_get_notes(results):
    wall_clock, unanswered = results["faults"].result()["notes"]
    assert wall_clock.startswith("/late/chatter is not on simulated time")
    assert unanswered.startswith("/late/frozen is busy or stuck")


def test_several_simulated_robots_among_helpers_and_look_alikes_are_healthy(results):
    running, _ = results["simulator"].result()
    assert running["problems"] == []
    assert {"/sim_node", "/bridge_node", "/a/localizer", "/b/ekf"} <= set(running["nodes"])


def test_a_paused_simulator_is_one_problem(results):
    _, paused = results["simulator"].result()
    assert [summary(problem) for problem in paused["problems"]] == [("clock_paused", "/clock", "/sim_node", "")]
    assert "vrobot call resume" in paused["problems"][0]["cure"]


def test_a_real_robot_needs_no_clock(results):
    assert results["real_robot"].result() == (0, "Nothing wrong found among 2 nodes.\n")


def test_simulated_time_without_a_clock_is_told_in_words(results):
    status, output = results["no_clock"].result()
    assert status == 1
    assert output.startswith("1. Nothing publishes /clock, so time stands still for /waiting.\n   Cure: Start the sim")
    assert output.endswith("\n\n1 problem found among 1 node.\n")


def test_two_clocks_and_a_stalled_one_are_named(results):
    found = results["two_stalled_clocks"].result()
    assert kinds(found) == ["clock_stalled", "two_clocks"]
    assert all(problem["nodes"] == ["/player", "/simulator"] for problem in found["problems"])


def test_an_empty_graph_is_not_called_healthy(results):
    assert kinds(results["empty"].result()) == ["empty_graph"]


def test_a_wait_too_short_to_hear_anything_is_refused():
    assert "--wait is 0." in run(*VROBOT, "doctor", "--wait", "0", status=2)

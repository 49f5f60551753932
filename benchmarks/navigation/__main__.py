"""Launches each run with `ros2 launch`, in real time, and prints a table."""

import argparse
import os
import signal
import subprocess
import sys
import tempfile
from contextlib import suppress
from pathlib import Path

from benchmarks.navigation.runs import RUNS, Run
from vrobot_sim.navigation.packages import Packages

_TIME_TO_END = 30


def _arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(
        "python -m benchmarks.navigation",
        description="Needs a sourced ROS 2 with vrobot_sim, Nav2 and slam_toolbox, and a ROS_DOMAIN_ID to itself.",
        epilog="runs:\n" + "\n".join(f"  {name:13}{run.title}" for name, run in RUNS.items()),
        formatter_class=argparse.RawDescriptionHelpFormatter,
    )
    parser.add_argument("runs", nargs="*", metavar="RUN", help="the runs to make (default: all)")
    parser.add_argument("--output", type=Path, help="the folder for pictures and logs (default: a new temporary one)")
    arguments = parser.parse_args()
    if unknown := [name for name in arguments.runs if name not in RUNS]:
        parser.error(f"there is no run {unknown[0]!r}. Choose from: {', '.join(RUNS)}.")
    return arguments


def _make(name: str, run: Run, output: Path) -> tuple[list[str], list[str]]:
    """Return a run's figures and its faults."""
    from benchmarks.navigation.measuring import measure
    from benchmarks.navigation.pictures import draw
    from benchmarks.navigation.pilot import StackError

    with tempfile.TemporaryDirectory() as folder, (output / f"{name}.log").open("w") as log:
        arguments = run.arguments(Path(folder))
        command = ["ros2", "launch", "vrobot_sim", run.launch_file, *map(":=".join, arguments.items())]
        launch = subprocess.Popen(command, stdin=subprocess.DEVNULL, stdout=log, stderr=log, start_new_session=True)
        try:
            outcome = measure(run, arguments, lambda: launch.poll() is None)
        except StackError as error:
            return [], [str(error)]
        finally:
            ended = _interrupt(launch)
    draw(outcome, output / f"{name}.png")
    return outcome.figures, outcome.faults + ([] if ended else ["Ctrl-C did not end it"])


def _interrupt(launch: subprocess.Popen) -> bool:
    """End a launch as Ctrl-C does. Return whether that was enough for all of its processes."""
    launch.send_signal(signal.SIGINT)
    with suppress(subprocess.TimeoutExpired):
        launch.wait(_TIME_TO_END)
    try:
        os.killpg(launch.pid, signal.SIGKILL)
    except ProcessLookupError:
        return True
    return False


def main() -> int:
    arguments = _arguments()
    os.environ["ROS_AUTOMATIC_DISCOVERY_RANGE"] = "LOCALHOST"
    signal.signal(signal.SIGINT, signal.default_int_handler)  # A background job ignores it, and so would its launches.
    output = arguments.output or Path(tempfile.mkdtemp(prefix="vrobot-navigation-"))
    output.mkdir(parents=True, exist_ok=True)
    nav2, slam = (".".join(map(str, Packages().version(name))) or "absent" for name in ("nav2_amcl", "slam_toolbox"))
    print(f"Nav2 {nav2}, slam_toolbox {slam}, {os.cpu_count()} cores. Pictures and logs go to {output}.\n")
    print("| Run | What | Measured | Load | Verdict |\n|---|---|---|---|---|", flush=True)
    verdicts = []
    for name in arguments.runs or RUNS:
        run, figures = RUNS[name], []
        if missing := run.missing():
            verdicts.append(f"skipped: {missing}")
        else:
            figures, faults = _make(name, run, output)
            verdicts.append(f"FAILED: {'; '.join(faults)}" if faults else "passed")
        print(
            f"| {name} | {run.title} | {'; '.join(figures)} | {os.getloadavg()[0]:.1f} | {verdicts[-1]} |", flush=True
        )
    return int("passed" not in verdicts or any(verdict.startswith("FAILED") for verdict in verdicts))


if __name__ == "__main__":
    sys.exit(main())

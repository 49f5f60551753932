"""The runs of `benchmarks/navigation`, under the real launch_testing, with the real Nav2 and slam_toolbox.

Each takes minutes, in real time. VROBOT_RUNS chooses some by name, as in VROBOT_RUNS="flat-1 slam-12".
"""

import os
import sys
import tempfile
import unittest
import warnings
from pathlib import Path

import pytest

from isolation import ROOT
from vrobot_sim.paths import share_dir

sys.path.append(str(ROOT))  # last, since its folders launch/ and vrobot_msgs/ would import as empty packages
try:
    from launch import LaunchDescription
    from launch.actions import IncludeLaunchDescription
    from launch_testing import parametrize
    from launch_testing.actions import ReadyToTest
except ImportError as error:
    pytest.skip(f"launch_testing, from a ROS 2 installation, is missing: {error}", allow_module_level=True)

from benchmarks.navigation.runs import RUNS

CHOSEN = os.environ.get("VROBOT_RUNS", "").split() or list(RUNS)
POSSIBLE = [name for name in CHOSEN if not RUNS[name].missing()]
if not POSSIBLE:
    pytest.skip(RUNS[CHOSEN[0]].missing(), allow_module_level=True)
for skipped in sorted({*CHOSEN} - {*POSSIBLE}):  # To pytest, all the runs are one test.
    reason = f"The run {skipped} is skipped: {RUNS[skipped].missing()}."
    if os.environ.get("CI") and "VROBOT_SAMPLES" not in reason:
        pytest.fail(reason, pytrace=False)
    warnings.warn(reason, stacklevel=1)


@pytest.mark.timeout(600 * len(POSSIBLE))  # launch_testing passes over the marks of a module
@pytest.mark.launch_test
@parametrize("name", POSSIBLE)
def generate_test_description(name):
    folder = tempfile.TemporaryDirectory()
    arguments = RUNS[name].arguments(Path(folder.name))
    file = str(share_dir() / "launch" / RUNS[name].launch_file)
    description = LaunchDescription([IncludeLaunchDescription(file, launch_arguments=arguments.items()), ReadyToTest()])
    return description, {"arguments": arguments, "folder": folder}


class WhileItRuns(unittest.TestCase):
    def test_it_shows_what_it_must(self, name, arguments):
        from benchmarks.navigation.measuring import measure

        outcome = measure(RUNS[name], arguments)
        assert not outcome.faults, f"{name}: {'; '.join(outcome.figures)}"

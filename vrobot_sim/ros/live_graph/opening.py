"""Opens a ROS graph for a test: a domain of its own on loopback, with a simulator in it. No rclpy until then."""

import os
import pickle
import sys
import tempfile
from collections.abc import Iterator, Mapping
from contextlib import ExitStack, contextmanager
from dataclasses import replace
from typing import TYPE_CHECKING, Any

from vrobot_sim.errors import RosError, VrobotError
from vrobot_sim.regression.scenarios.format.program import WAYS_OFF_THE_MACHINE
from vrobot_sim.ros.domains import free_domain
from vrobot_sim.ros.live_graph.programs import Programs
from vrobot_sim.ros.runtime import activate
from vrobot_sim.ros.runtime.installation import find_installation

if TYPE_CHECKING:
    from vrobot_sim.ros.live_graph.client import LiveGraph


@contextmanager
def live_graph(settings: Mapping[str, Any]) -> Iterator["LiveGraph"]:
    """Run a simulator with some of `RunSettings`. Meanwhile this process and its children belong to its domain."""
    if find_installation().needs_restart:
        raise RosError(
            "This Python started with the wrong ROS libraries on its path, as when the ROS wheels are installed beside "
            "a sourced ROS 2. Run the tests with `vrobot exec python -m pytest`."
        )
    with ExitStack() as stack:
        handover = stack.enter_context(tempfile.NamedTemporaryFile(prefix="vrobot-settings-"))
        handover.write(_pickled(settings))
        handover.flush()
        stack.enter_context(_ros_in(stack.enter_context(free_domain())))
        from vrobot_sim.ros.live_graph.client import join

        programs = stack.enter_context(Programs(dict(os.environ)))
        command = [sys.executable, "-m", "vrobot_sim.ros.live_graph.simulator", handover.name]
        yield stack.enter_context(join(programs, programs.start(command, "the simulator")))


def _pickled(given: Mapping[str, Any]) -> bytes:
    from vrobot_sim.sim.settings import RunSettings

    as_data: dict[str, Any] = {name: given[name] for name in ("robot", "world") if isinstance(given.get(name), Mapping)}
    try:
        return pickle.dumps(replace(RunSettings.parse(**given), **as_data))
    except (pickle.PicklingError, AttributeError, TypeError) as error:
        raise VrobotError(f"A design for a live graph must be plain data: {error}.") from None


@contextmanager
def _ros_in(domain: str) -> Iterator[None]:
    """Activate ROS, and afterwards put back the variables that this changed, and no others."""
    before = dict(os.environ)
    during = None
    try:
        for name in WAYS_OFF_THE_MACHINE:
            os.environ.pop(name, None)
        os.environ.update(ROS_DOMAIN_ID=domain, ROS_AUTOMATIC_DISCOVERY_RANGE="LOCALHOST")
        activate.__wrapped__()  # Its cache must not take this for done, since it is undone.
        during = dict(os.environ)
        yield
    finally:
        for name in {name for name, _ in before.items() ^ (during or dict(os.environ)).items()}:
            if name in before:
                os.environ[name] = before[name]
            else:
                os.environ.pop(name, None)

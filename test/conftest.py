"""What every test shares: ROS traffic stays on this machine, in a domain of its own."""

import gc
import os
import shutil
import signal
from contextlib import ExitStack, suppress

import pytest

from isolation import free_domain, isolated_ros_environment, unavailable
from vrobot_sim.errors import RosError
from vrobot_sim.ros.runtime.installation import find_installation
from vrobot_sim.ros.runtime.process import restart_if_needed

LONGEST_FILES = {"test_client_commands", "test_install", "test_pytest_plugin", "test_scenario_programs"}


def pytest_configure(config):
    if signal.getsignal(signal.SIGINT) == signal.SIG_IGN:  # as after `&`; all that the tests start would ignore it too
        signal.signal(signal.SIGINT, lambda *_: None)
    gc.set_threshold(50_000)  # at Python's own, looking over what the tests import takes much of their time
    os.environ["ROS_AUTOMATIC_DISCOVERY_RANGE"] = "LOCALHOST"
    for way_off_this_machine in ("ROS_STATIC_PEERS", "ROS_DISCOVERY_SERVER", "ROS2_EASY_MODE"):
        os.environ.pop(way_off_this_machine, None)
    with suppress(RosError):  # the tests that need ROS report it
        restart_if_needed(find_installation())  # now, or activate() would do it in the middle of a test
    held = ExitStack()
    config.add_cleanup(held.close)
    os.environ["ROS_DOMAIN_ID"] = held.enter_context(free_domain())


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    for item in items:
        if {"ros_env", "module_ros_env"} & set(getattr(item, "fixturenames", ())):
            item.add_marker("ros")
    # Files with ROS or a browser take longest, so they go first and the short ones fill the gaps at the end.
    slow_files = {
        item.path for item in items if item.get_closest_marker("ros") or "browser" in getattr(item, "fixturenames", ())
    }
    items.sort(key=lambda item: (item.path.stem not in LONGEST_FILES, item.path not in slow_files))


def pytest_collection_finish():
    gc.freeze()


@pytest.fixture
def ros_env():
    """The environment for a ROS 2 child process, in a domain that this test has to itself."""
    with isolated_ros_environment() as environment:
        yield environment


@pytest.fixture(scope="module")
def module_ros_env():
    """As `ros_env`, for processes that the tests of one file share."""
    with isolated_ros_environment() as environment:
        yield environment


@pytest.fixture(scope="module")
def browser():
    from playwright.sync_api import sync_playwright

    if not (executable := next(filter(None, map(shutil.which, ("chromium", "chromium-browser"))), None)):
        unavailable("chromium is not on the PATH")
    with sync_playwright() as playwright:
        # Without a GPU it draws WebGL on the processor.
        yield (launched := playwright.chromium.launch(executable_path=executable, args=["--enable-unsafe-swiftshader"]))
        launched.close()

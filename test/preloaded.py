"""What the processes of `forked` find loaded. No ROS context is made here, since DDS does not survive a fork."""

import gc
from contextlib import suppress
from importlib import import_module

from vrobot_sim.errors import RosError
from vrobot_sim.program import start_quickly
from vrobot_sim.ros.runtime import activate

MODULES = "cli cli.status cli.describe cli.findings cli.scenarios_work cli.scenarios_report regression.scenarios.suite"
MODULES += " server.page"
ROS_MODULES = "ros.graph ros.bridge.beside ros.client ros.capture ros.survey ros.page_navigation"


def load():
    start_quickly()
    for name in MODULES.split():
        import_module(f"vrobot_sim.{name}")
    with suppress(RosError):
        activate()
        for name in ROS_MODULES.split():
            import_module(f"vrobot_sim.{name}")
        for package in ("vrobot_msgs", "std_srvs", "rcl_interfaces"):
            import_module(f"{package}.srv")
        import_module("rosidl_generator_py")
    activate.cache_clear()  # each process has an environment of its own to complete

    from vrobot_sim.messages.feed import Feed
    from vrobot_sim.sim.settings import RunSettings
    from vrobot_sim.sim.startup import prepare_runner

    Feed(prepare_runner(RunSettings()).simulation, 50)
    gc.freeze()


load()

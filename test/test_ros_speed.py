"""`/sim/set_speed`, and a simulator whose `simulation_interfaces` is absent or cannot be loaded."""

import math
import os
import sys
from importlib.util import find_spec

from isolation import run
from ros_probe import probing, stamp_of


def test_the_speed_is_set_by_the_service_and_by_vrobot_call(ros_env):
    with probing(ros_env, "empty", "--speed", "0.001") as probe:
        for speed in (0.0, math.nan):
            assert "above 0" in probe.ask("/sim/set_speed", expect="REFUSED", speed=speed).result.message
        assert probe.ask("/sim/get_world").time_ns < 1e9
        assert run(sys.executable, "-m", "vrobot_sim", "call", "set_speed", "max", env=ros_env) == ""
        clock = probe.listen("/clock", "rosgraph_msgs/msg/Clock")
        probe.until(lambda: stamp_of(clock[-1]) > 200e9)  # In real time that would outlast the probe's patience.
        if not find_spec("simulation_interfaces"):
            assert "simulation_interfaces" not in probe.simulator.output
            assert "/sim/get_entities" not in dict(probe.node.get_service_names_and_types())


def test_a_broken_simulation_interfaces_costs_only_a_warning(ros_env, tmp_path):
    (tmp_path / "simulation_interfaces").mkdir()
    (tmp_path / "simulation_interfaces" / "__init__.py").write_text("raise OSError('built for another Python')")
    path = os.pathsep.join([str(tmp_path), ros_env.get("PYTHONPATH", "")])
    output = run(
        sys.executable, "-m", "vrobot_sim", "run", "empty", "--duration", "0.1", env=ros_env | {"PYTHONPATH": path}
    )
    assert "its services are left out: built for another Python" in output

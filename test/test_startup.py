"""A live run has every kernel ready before it starts."""

import subprocess
import sys

PROGRAM = """
from numba.core.dispatcher import Dispatcher
from vrobot_sim.sim.devices import device_specs
from vrobot_sim.sim.settings import RunSettings
from vrobot_sim.sim.startup import prepare_runner

sim = prepare_runner(RunSettings(robot="empty")).simulation
compile_or_load, late = Dispatcher.compile, []
Dispatcher.compile = lambda kernel, signature: late.append(kernel) or compile_or_load(kernel, signature)

ports = {"infrared": "ADC0", "analog": "ADC1", "joint_feedback": "ADC2"}
devices = []
for number, (name, spec) in enumerate(device_specs().items()):
    keys = {"port": ports.get(name, f"D{number}"), "noise": 1, "cone": 20, "depth": True, "bumper_range": 10}
    settings = {key: value for key, value in keys.items() if key in spec.model_fields}
    if name != "ur_controller":  # It comes with its arm.
        devices.append({"name": name, "type": name, "part": "Arm", **settings})
parts = [{"name": "Arm", "joint": {"type": "revolute"}}]
robot = sim.add_robot({"robot": {"parts": parts, "devices": devices}}, "new", (0.5, 0, 0))
arm = sim.add_robot("ur5e", pose=(-0.5, 0, 0))
sim.step()
for device in [*robot._rig.devices.values(), *arm._rig.devices.values()]:
    device.read(), device.sample([output.name for output in device.outputs])
assert not late, late
"""


def test_a_robot_that_is_added_in_mid_run_needs_no_new_kernel():
    done = subprocess.run([sys.executable, "-c", PROGRAM], capture_output=True, text=True, check=False)
    assert done.returncode == 0, done.stderr

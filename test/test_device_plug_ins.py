"""Types of device from other packages, each installed as a distribution and used in a new process; and the manual."""

import os
import re
import subprocess
import sys
from pathlib import Path
from textwrap import indent

import pytest

from ros_probe import NEW_PYTHON, probing
from vrobot_sim import Simulation

DOCS = Path(__file__).parents[1] / "docs"
HEAD = "from typing import Literal\nfrom vrobot_sim.devices import *\n"
ODD = HEAD + "class Spec(DeviceSpec):\n    type: Literal['odd'] = 'odd'\nclass Odd(Device):\n    spec_type = Spec\n"
READS = "    def read(self): return 1\n"
USE_ODD = """
from vrobot_sim import DesignError, Simulation
sim = Simulation.load({"robot": {"devices": [{"name": "a", "type": "gps"}]}})
for type_name in ("odd", "gsp"):
    try:
        sim.add_robot({"robot": {"devices": [{"name": "a", "type": type_name}]}}, "new", (1, 0, 0))
    except DesignError as error:
        print(error)
sim.add_robot({"robot": {"devices": [{"name": "a", "type": "cliff", "port": "D0"}]}}, "new", (1, 0, 0))
"""


def blocks(page, language):
    return re.findall(rf"```{language}\n(.*?)```", (DOCS / page).read_text(), re.DOTALL)


def install(site, name, source, entry):
    (site / f"{name}.py").write_text(source)
    (info := site / f"{name}-1.0.dist-info").mkdir()
    (info / "METADATA").write_text(f"Metadata-Version: 2.1\nName: {name}\nVersion: 1.0\n")
    (info / "entry_points.txt").write_text(f"[vrobot.devices]\n{entry}\n")


def with_site(environment, site):
    return environment | {"PYTHONPATH": os.pathsep.join(filter(None, [str(site), environment.get("PYTHONPATH")]))}


def run(site, program):
    command = [sys.executable, "-c", program]
    done = subprocess.run(command, env=with_site(os.environ, site), capture_output=True, text=True, check=False)
    assert done.returncode == 0, done.stderr
    return done.stdout + done.stderr


@pytest.fixture
def site(tmp_path):
    """A folder of packages, with the manual's example installed."""
    header, entry = blocks("new-device.md", "toml")[0].splitlines()
    assert header == '[project.entry-points."vrobot.devices"]'
    install(tmp_path, "cliff", blocks("new-device.md", "python")[0], entry.replace('"', ""))
    return tmp_path


def test_the_manuals_new_device_works(site):
    run(site, blocks("new-device.md", "python")[1])


def test_its_topic_reaches_ros(site, ros_env):
    design = "vrobot: 1\nrobot: {devices: [{name: Edge, type: cliff, port: D9, position: [0, 0, 60]}]}"
    (path := site / "bot.yaml").write_text(design)
    with probing(with_site(ros_env, site), path, program=NEW_PYTHON) as probe:
        assert probe.listen("/edge/detected", "std_msgs/msg/Bool")[0].data is True


def test_a_plug_in_can_serve_commands_and_use_its_whole_mount(site):
    source = f"""{HEAD}
class Spec(AdcSpec, JointSensorSpec):
    type: Literal["odd"] = "odd"
class Odd(AnalogSensor, Device, DistanceSensor):
    spec_type = Spec
    def read(self): return self.mount.time, self.mount.joint_position, self.mount.joint_velocity, self.mount.pose[2, 3]
    def analog(self): return 1e5 * self.mount.joint_position
    def distance(self): return self.mount.cast_cone(1, 3.141592653589793).distance
"""
    install(site, "odd", source, "odd = odd:Odd")
    program = """
from pytest import approx
from vrobot_sim import Simulation
lift = {"name": "Lift", "joint": {"type": "prismatic"}, "drive": {"type": "pwm_motor", "port": "D0"}}
odd = {"name": "a", "type": "odd", "part": "Lift", "port": "ADC0", "position": [0, 0, 100]}
sim = Simulation.load({"robot": {"parts": [lift], "devices": [odd]}})
sim.board().set_pwm("D0", 100)
sim.run(0.2)
assert sim.robot.read("a") == approx((0.2, 0.02, 0.1, 0.12))
assert sim.robot.get_analog("a") == sim.board().get_adc("ADC0") == 2000
assert sim.robot.get_distance("a") == approx(0.12)
"""
    run(site, program)


@pytest.mark.parametrize(
    ("source", "words"),
    [
        ("import not_installed", "(odd:Odd, of the package odd) cannot be used. ModuleNotFoundError"),
        ("class Odd: pass", "must be a subclass of vrobot_sim.devices.Device"),
        (ODD, "must define read"),
        ((ODD + READS).replace("'odd'", "'even'"), 'Spec must have type: Literal["odd"]'),
        ((ODD + READS).replace("(DeviceSpec)", "(AdcSpec)"), "must define answer()"),
        (ODD + READS + "    def __init__(self, spec, mount): 1 / 0", "could not start. ZeroDivisionError"),
        (ODD + READS + "    outputs = property(lambda self: [Output('x', dict, self.read)])", "bool, int, float or"),
    ],
    ids=["import", "class", "abstract", "type", "answer", "start", "output"],
)
def test_a_broken_plug_in_is_explained_and_harms_no_other_design(site, source, words):
    install(site, "odd", source, "odd = odd:Odd")
    broken, misspelt = run(site, USE_ODD).splitlines()
    assert words in broken
    assert "Did you mean 'gps'?" in misspelt
    assert "cliff" in misspelt


def test_a_name_cannot_be_taken_twice(site):
    install(site, "odd", ODD + READS, "odd = odd:Odd\ngps = odd:Odd")
    install(site, "other", ODD + READS, "odd = other:Odd")
    output = run(site, USE_ODD)
    assert "is added by another package too" in output
    assert "so it ignores the device type 'gps'" in output


def test_the_examples_of_the_devices_page_work(tmp_path):
    exec(blocks("devices.md", "python")[0], {})
    parts = "[{name: Pan, joint: {type: revolute}}, {name: Left Wheel, joint: {type: continuous}}]"
    devices = indent("".join(blocks("devices.md", "yaml")), "    ")
    (path := tmp_path / "all.yaml").write_text(f"vrobot: 1\nrobot:\n  parts: {parts}\n  devices:\n{devices}")
    assert Simulation.load(path).robot.read("Colour").blue == 50

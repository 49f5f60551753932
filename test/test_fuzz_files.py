"""A spoilt file is either refused with a message, or it works. VROBOT_FUZZ=100 tries a hundred times as many."""

import io
import json
import math
import os
import shutil
from contextlib import suppress
from functools import cache
from pathlib import Path
from random import Random

import numpy as np
import pytest
from hypothesis import HealthCheck, Phase, given, settings
from hypothesis import strategies as st
from PIL import Image

import mesh_samples
import mutations
import urdfs
from arms import running
from map_files import drawn, save_map
from vrobot_sim import Simulation
from vrobot_sim.cli.describe import describe
from vrobot_sim.cli.findings import examine
from vrobot_sim.cli.scenarios_work import work
from vrobot_sim.controllers.runtime_ini import read_runtime_ini
from vrobot_sim.design.files import templates
from vrobot_sim.design.urdf.options import UrdfOptions
from vrobot_sim.design.yaml_text import parse_yaml
from vrobot_sim.errors import CommandError, VrobotError
from vrobot_sim.links.udp_file import read_udp_file
from vrobot_sim.links.udp_packets import Packets
from vrobot_sim.messages.feed import Feed
from vrobot_sim.regression.scenarios.files import read_scenario
from vrobot_sim.regression.scenarios.jobs import Wishes
from vrobot_sim.regression.scenarios.suite import list_entries

pytestmark = pytest.mark.filterwarnings("error::RuntimeWarning")

ROOT = Path(__file__).parents[1]
OPEN = {"floor": {"walls": False}}
JOINTED = """
vrobot: 1
robot:
  footprint: [[100, 80], [-100, 80], [-100, -80], [100, -80]]
  max_acceleration: 900
  odometry: {slip: 3}
  parts:
    - {name: Pivot, joint: {type: revolute, axis: +z, position: [90, 0, 30], min: -30, max: 30}}
    - {name: Front, parent: Pivot, wheel: true, joint: &axle {type: continuous, axis: +y},
       shape: &tyre {type: cylinder, diameter: 60, length: 9, rotation: [90, 0, 0]}}
    - {name: Slide, joint: {type: prismatic, min: 0, max: 50}, drive: {type: servo, port: D3},
       shape: {type: mesh, file: wedge.stl, scale: 2}}
    - {name: Copy, joint: {type: revolute, mimic: {part: Slide, multiplier: 2}}, shape: {type: sphere, diameter: 9}}
    - {name: Ball, joint: {type: ball}, shape: {type: cone, diameter: 9, length: 20}}
  devices: [{name: Near, type: infrared, port: ADC0}, {name: Dial, type: joint_feedback, part: Slide, port: ADC1}]
  assemblies:
    - name: Left
      use: &side
        parts:
          - {name: Wheel, wheel: true, shape: *tyre, joint: {<<: *axle, position: [0, 70, 30]},
             drive: {type: continuous_servo, port: D0}}
        devices: [{name: Eye, type: range_finder}, {name: Ticks, type: encoder, part: Wheel}]
    - {name: Right, use: *side, mirror: true}
  connections: [{output: Slide.position, input: Pivot.position, gain: 2}]
"""
EYE = urdfs.tags(camera=urdfs.tags(horizontal_fov=1, image=urdfs.tags(width=16, height=12)))
CART = urdfs.cart(
    urdfs.hung(
        "arm", kind="revolute", shape='<mesh filename="wedge.stl" scale=".01 .01 .01"/>', more=urdfs.limit(0, 1)
    ),
    urdfs.hung("tip", "arm", "prismatic", '<sphere radius="0.02"/>', more='<mimic joint="arm_joint" offset="0.1"/>'),
    urdfs.sensor("tip", "ray", urdfs.fan(), update_rate=5),
    urdfs.sensor("arm", "depth", EYE, name="camera"),
    urdfs.gazebo(
        urdfs.plugin("libgazebo_ros_diff_drive.so", left_joint="left_joint", wheel_separation=0.2, wheel_diameter=0.1)
    ),
)
COLLADA = mesh_samples.collada('<unit meter="0.001"/>', "<scale>1 2 1</scale>", "<translate>0 0 5</translate>")
INI = '[environment variables with paths]\nA = lib:"$(B)" ; why\n[python]\nCOMMAND = python3\nOPTIONS = -u "-X dev"\n'
CSV = "time,a,on,v.x,v.y,v.z\n0,1,true,1,2,3\n0.02,,false,,,\n0.05,-40.5,true,4,5,6\n"


def fuzzed(examples):
    """Each example is a seed. A failure prints it, and leaves its file in `tmp_path`."""
    seeded = settings(
        max_examples=examples * int(os.environ.get("VROBOT_FUZZ", "1")),
        derandomize=True,
        database=None,
        deadline=None,
        phases=[Phase.generate],
        report_multiple_bugs=False,
        suppress_health_check=[HealthCheck.function_scoped_fixture, HealthCheck.too_slow],
    )
    return lambda test: seeded(given(random=st.integers(0, 2**32).map(Random))(test))


@pytest.fixture(autouse=True)
def _in_a_folder_with_a_mesh(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("wedge.stl").write_bytes(mesh_samples.binary_stl())


@cache
def text_of(path):
    return path.read_text("utf-8").replace("width: 640, height: 480", "width: 32, height: 24")


def spoilt(random, name, content):
    """Write a file that is a little wrong, mostly in its structure."""
    if isinstance(content, str) and random.random() < 0.85:
        if name.endswith((".yaml", ".urp", ".gltf")):
            content = mutations.of_data(random, parse_yaml(content, name) if name[-1] != "f" else json.loads(content))
        else:
            content = (mutations.of_xml if content.startswith("<") else mutations.of_words)(random, content)
        content = content.encode()
    else:
        content = mutations.of_bytes(random, content.encode() if isinstance(content, str) else content)
    Path(name).unlink(missing_ok=True)
    Path(name).write_bytes(content)
    os.utime(name, ns=(stamp := random.getrandbits(60), stamp))  # A mesh is read again only if it looks changed.
    return Path(name)


def unless_refused(read, *arguments):
    try:
        return read(*arguments)
    except VrobotError as error:
        message = str(error)
    assert len(message.split()) > 3
    assert "could not start" not in message
    return None


def check_finite(sim):
    scene = sim._context.stage.scene
    for robot in sim.robots.values():
        assert np.isfinite([*robot.get_pose(), *robot.get_odometry()]).all()
        assert np.isfinite([*robot.joint_states.position, *robot.joint_states.velocity]).all()
    assert np.isfinite([scene.bodies["footprint"]["x"], scene.bodies["footprint"]["y"], scene.bodies["yaw"]]).all()
    for rig in sim._rigs.values():
        assert all(np.isfinite(sim.robots[rig.name].get_frame(name)).all() for name in rig.frames)
        for device in rig.devices.values():
            reading = device.read()
            assert not np.isnan(reading).any() if isinstance(reading, np.ndarray) else "nan" not in repr(reading)


def check_runs(robot, world):
    if (sim := unless_refused(Simulation.load, robot, world)) is None:
        return
    for number in range(10):
        sim.board(sim.robot.first_board).set_pwm(f"D{number}", 70)
        with suppress(CommandError):
            sim.board(sim.robot.first_board).set_servo(f"D{number}", 150)
    sim.step(3)
    with suppress(CommandError):
        sim.robot.drive(0.3, 0.5)
    sim.step(10)
    check_finite(sim)
    feed = Feed(sim, 50)
    assert all(data for _, data in (*feed.latched(), *feed.present(lambda _: True)))


@fuzzed(25)
def test_robots(random):
    text = random.choice([JOINTED, JOINTED, *map(text_of, templates("robot").values())])
    check_runs(path := spoilt(random, "robot.yaml", text), OPEN)
    unless_refused(lambda: list(describe(examine(str(path), None, UrdfOptions()))))


@fuzzed(15)
def test_worlds(random):
    Path("rover.yaml").write_text(text_of(templates("robot")["rover"]), "utf-8")
    name = random.choice(["room", "desk", "field", "yard"])
    check_runs("rover.yaml", spoilt(random, "world.yaml", text_of(templates("world")[name])))


@fuzzed(15)
def test_urdf_and_xacro(random):
    shutil.copytree(ROOT / "urdf", ".", dirs_exist_ok=True)
    text = random.choice([CART, CART, CART, *map(text_of, sorted(ROOT.glob("urdf/*.xacro")))])
    check_runs(spoilt(random, "bot.urdf", text), OPEN)


@fuzzed(40)
def test_meshes(random):
    name, content = random.choice(
        [
            *(("a.stl", mesh_samples.binary_stl()), ("a.stl", mesh_samples.text_stl()), ("a.obj", mesh_samples.obj())),
            *(("a.dae", COLLADA), ("a.gltf", mesh_samples.gltf()), ("a.glb", mesh_samples.glb())),
        ]
    )
    mesh = {"type": "mesh", "file": str(spoilt(random, name, content))}
    eyes = [{"name": "Lidar", "type": "lidar"}, {"name": "Eye", "type": "camera", "width": 16, "height": 9}]
    world = OPEN | {"obstacles": [mesh | {"position": [125, 0]}]}
    check_runs({"parts": [{"name": "Body", "shape": mesh}], "devices": eyes}, world)


@fuzzed(40)
def test_maps(random):
    path = save_map(Path(), image := drawn("########", "#?.....#", "#......#", "#.##...#", "########"))
    if random.random() < 0.4:
        spoilt(random, "map.yaml", path.read_text("utf-8"))
    else:
        kind, mode = random.choice(["PNG", "BMP", "PPM", "JPEG", "GIF", "TIFF"]), random.choice(["1", "L", "RGB"])
        Image.open(io.BytesIO(image)).convert(mode).save(saved := io.BytesIO(), kind)
        spoilt(random, "map.pgm", saved.getvalue())
    check_runs({"footprint_radius": 10, "devices": [{"name": "Lidar", "type": "lidar"}]}, path)


@fuzzed(8)
def test_arm_programs(random):
    path = spoilt(random, "a.urp", text_of(random.choice(sorted(ROOT.glob("config/programs/*.urp")))))
    sim = running()
    if unless_refused(lambda: sim.robot.arm.load_program(path) or True):
        sim.robot.arm.set_registers(128, [1])
        sim.robot.arm.operate("play")
        sim.run(3)
        check_finite(sim)


@fuzzed(8)
def test_scenarios(random):
    data = parse_yaml(text_of(random.choice(sorted(ROOT.glob("scenarios/*.yaml")))), "")
    data["scenario"]["expect"].pop()  # the golden bag
    path = spoilt(random, "case.yaml", json.dumps(data))
    scenario = unless_refused(read_scenario, path)
    if scenario and scenario.spec.duration < 10:
        entry = next(list_entries([path], {}, Wishes()))
        outcome = entry.outcome or work(entry.job)
        assert outcome.error or outcome.verdicts


@fuzzed(40)
def test_udp_files(random):
    text = text_of(ROOT / "examples/glove.yaml") + random.choice(["", "  format: packed\n  send_to: 127.0.0.1:9\n"])
    if found := unless_refused(read_udp_file, spoilt(random, "udp.yaml", text)):
        values = {signal.name: signal.safe_value for signal in found[0].send}
        assert Packets(found[0]).write(1, values) or not values


@fuzzed(40)
def test_runtime_ini(random):
    spoilt(random, "runtime.ini", INI)
    if ini := unless_refused(read_runtime_ini, Path(), {"B": "b"}):
        assert not any("=" in name or "\0" in name + value for name, value in ini.environment.items())


@fuzzed(20)
def test_csv(random):
    sim = Simulation.load("arm", OPEN)
    sim.signals.connect("recorder.a", "Turntable.position")
    unless_refused(sim.signals.recorder.load, spoilt(random, "tape.csv", CSV))
    with suppress(CommandError):
        sim.signals.recorder.play(loop=True)
    sim.step(10)
    assert math.isfinite(sim.robot.get_joint("Turntable"))


def test_numbers_that_are_too_small_to_square_do_no_harm():
    wheel = {"name": "Wheel", "wheel": {"radius": 1e-320}, "joint": {"type": "continuous", "axis": "+y"}}
    with pytest.raises(VrobotError, match="too small"):
        Simulation.load({"parts": [wheel]}, OPEN)
    sliver = urdfs.save(Path(), "v 0 0 0\nv 1 0 0\nv 0 1e-170 0\nv 0 0 1\nf 1 2 3\nf 1 2 4\n", "sliver.obj")
    imu = {"name": "IMU", "type": "imu", "orientation_noise": 1e-320}
    robot = {"parts": [{"name": "Body", "shape": {"type": "mesh", "file": str(sliver)}}], "devices": [imu]}
    Simulation.load(robot, OPEN)
    check_runs(robot, OPEN)


def test_the_files_that_are_spoilt_were_sound():
    for robot in (urdfs.save(Path(), JOINTED, "robot.yaml"), urdfs.save(Path(), CART)):
        check_finite(Simulation.load(robot, OPEN))
    assert read_runtime_ini(urdfs.save(Path(), INI, "runtime.ini").parent, {}).commands
    Simulation.load("arm", OPEN).signals.recorder.load(urdfs.save(Path(), CSV, "tape.csv"))

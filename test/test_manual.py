"""The manual is true: its links lead somewhere, its references are current, and its examples and commands work."""

import json
import math
import re
import shutil
import sys

import pytest
from ruamel.yaml import YAML
from typer.main import get_command

import urdfs
from controlled import run_for
from foreign_bags import SECOND, odometry, write_folder
from forked import completed
from isolation import run
from manual import PAGES, ROOT, anchors, blocks, fences, lines, prose, tool
from map_files import drawn, save_map
from mesh_samples import binary_stl, glb, write
from recordings import record, vrobot
from ros_probe import probing
from serving import api_of
from test_cell_story import HOST, cell, needs_ur_rtde
from vrobot_sim import Simulation
from vrobot_sim.cli import app
from vrobot_sim.cli.call_arguments import parse_arguments
from vrobot_sim.messages.types import message
from vrobot_sim.navigation.packages import Packages
from vrobot_sim.navigation.plan import make_plan
from vrobot_sim.sim.calls import ARM_CALLS, CALLS
from vrobot_sim.sim.commands import Command

command_reference, ros_reference = tool("command_reference"), tool("ros_reference")
COMMANDS = command_reference.commands()

# The tests of these subjects run the blocks of their own pages.
TESTED_ELSEWHERE = {
    "python": {"devices.md", "gymnasium.md", "new-device.md", "pytest.md"},
    "yaml": {"devices.md", "mechanisms.md", "scenarios.md"},
}
# Python that needs something to talk to has a test of its own, below.
CLIENTS = {"boards.md", "bridge.md", "cell-ros.md", "cell.md", "ros.md", "services.md", "window.md"}
CONTROLLERS = {"controllers.md", "from-webots.md"}
SAVED_AS = {
    "shed.yaml": ("first-steps.md", "yaml", 0),
    "brakes.yaml": ("first-steps.md", "yaml", 1),
    "scout.yaml": ("design-files.md", "yaml", 0),
    "robot.yaml": ("meshes.md", "yaml", 0),
    "stops.yaml": ("scenarios.md", "yaml", 0),
    "puck.yaml": ("from-webots.md", "yaml", 0),
    "controllers/approach/approach.py": ("from-webots.md", "python", 0),
}
# These take a fixed port or another machine, wait for a person, or are slow and have tests of their own.
ONLY_PARSED = re.compile(
    r"--(connect|ezb|host|scheduler|twin|udp)|--controller (extern|shuttle)|pdb"
    r"|^vrobot (doctor|exec|teleop|topics|test scenarios)"
)
NEEDS_A_SIMULATOR = re.compile(r"^(vrobot (call|snapshot)|curl)")
OTHERS_FLAGS = {"--help", "--version", "--clock", "--ros-args", "--show-args", "--symlink-install"}


def test_every_link_leads_to_a_file_and_a_heading_and_the_readme_to_every_page():
    dead, reached = [], set()
    for name, page in PAGES.items():
        for target, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", prose(page)):
            path = (page.parent / target).resolve() if target else page
            reached |= {path} if name == "README.md" else set()
            if not path.exists() or (anchor and anchor not in anchors(path)):
                dead.append(f"{name}: {target}#{anchor}")
    assert dead == []
    assert set(PAGES.values()) - reached == {PAGES["README.md"]}


def test_every_block_has_a_language():
    known = {"sh", "console", "python", "yaml", "text", "json", "toml", "csv", "html", "xml"}
    assert [(page, text) for page in PAGES for language, text in fences(page) if language not in known] == []


@pytest.mark.parametrize("reference", [command_reference, ros_reference], ids=lambda it: it.__name__)
def test_a_generated_reference_is_current(reference):
    current = reference.PAGE.read_text(encoding="utf-8") == reference.reference_page()
    assert current, f"{reference.PAGE.name} is stale. Remake it: python tools/{reference.__name__}.py"


def flags_of(*commands):
    return {flag for command in commands for parameter in command.params for flag in parameter.opts}


def test_the_commands_and_flags_in_running_text_exist():
    wrong = []
    for name, page in PAGES.items():
        for span in re.findall(r"`([^`]+)`", prose(page)):
            flags, (first, second, *_) = set(re.findall(r"(?<![\w-])--[a-z][a-z-]*", span)), [*span.split(), "", ""]
            if first == "vrobot" and second.isalpha():
                if second not in COMMANDS or flags - flags_of(COMMANDS[second]) - OTHERS_FLAGS:
                    wrong.append((name, span))
            elif first.startswith("--") and name != "performance.md":  # It has the benchmarks' flags.
                wrong += [(name, flag) for flag in flags - flags_of(*COMMANDS.values()) - OTHERS_FLAGS]
    assert wrong == []


def check_vrobot(name, *words):
    given = COMMANDS[name].make_context(name, list(words), get_command(app).make_context("vrobot", [name])).params
    if name == "call":
        parse_arguments(CALLS[given["words"][0]], given["words"][1:])
    if name == "exec":
        check(given["command"])


def check_interface(type_name, fields="{}"):
    if type_name.startswith("vrobot_msgs"):
        assert set(YAML().load(fields)) <= {field.name for field in ros_reference.interfaces()[type_name][1][0]}


def check(words):
    """Hold a command against what it names of vrobot's."""
    match words:
        case ["vrobot", *rest]:
            check_vrobot(*rest)
        case ["ros2", "launch", "vrobot_sim", file, *given]:
            assert {word.partition(":=")[0] for word in given} <= set(command_reference.launch_arguments()[file])
        case ["ros2", "run", "vrobot_sim", node, *given] | ["sim_node" | "bridge_node" as node, *given]:
            assert set(re.findall(r"-p (\w+):=", " ".join(given))) <= set(ros_reference.node_parameters()[node])
        case ["ros2", "service" | "action", _, name, kind, *fields] if not kind.startswith("nav2"):
            known = ros_reference.services() | ros_reference.standard_services()
            assert (known.get(name) or known[name[1:]]) == kind
            check_interface(kind, *fields)
        case ["ros2", "topic", "pub", *_, name, kind, fields] if kind.startswith("vrobot_msgs"):
            assert kind in ((known := ros_reference.topics()).get(name) or known[name[1:]])[1]
            check_interface(kind, fields)
        case ["make", target, *_]:
            assert f"\n{target}:" in (ROOT / "Makefile").read_text(encoding="utf-8")
        case ["pip", "install", *wanted]:
            for extra in re.findall(r"\[([\w-]+)\]", " ".join(wanted)):
                assert f'"{extra}": ' in (ROOT / "setup.py").read_text(encoding="utf-8")
        case ["python", "-m", module, *_] if module.startswith("benchmarks"):
            assert any((ROOT / (module.replace(".", "/") + ending)).exists() for ending in ("", ".py"))
    for path in re.findall(r"(?<![\w/])(?:examples|test|tools|\.ci)/[\w/.]+", " ".join(words)):
        assert (ROOT / path).exists()


@pytest.mark.parametrize("page", [page for page in PAGES if any(lines(page))])
def test_every_command_names_only_what_exists(page):
    for line in lines(page):
        print(line)
        check(line.words)


@pytest.fixture(scope="module")
def own_files(tmp_path_factory):
    """What the manual tells its readers to save, and what it takes them to have."""
    folder = tmp_path_factory.mktemp("reader")
    for name, (page, language, index) in SAVED_AS.items():
        write(folder / name, blocks(page, language)[index])
    shutil.copytree(ROOT / "examples", folder / "examples")
    shutil.copy(ROOT / "examples" / "controllers" / "sine.py", folder)
    write(folder / "meshes" / "chassis.stl", binary_stl())
    write(folder / "office.glb", glb(nodes=[{"mesh": 0, "translation": [2, 0, 0]}]))
    (folder / "vendor").mkdir()
    (folder / "ws" / "src").mkdir(parents=True)
    floor_plan = save_map(folder, drawn("#" * 9, *["#       #"] * 7, "#" * 9), resolution=1, origin=[-3, -4, 0])
    for name in ("my_map.yaml", "my_nav2_map.yaml", "depot.yaml", "site.yaml"):
        shutil.copy(floor_plan, folder / name)
    wheels = urdfs.wheel("left_wheel", 0, 0.1), urdfs.wheel("right_wheel", 0, -0.1), urdfs.wheel("idler", -0.1, 0)
    sensors = urdfs.sensor("base_link", "ray", urdfs.fan(), "lidar"), urdfs.hung("rear_camera")
    for name in ("my_robot.urdf", "my_robot.urdf.xacro", "robots/urdf/my_robot.urdf.xacro"):
        urdfs.save(folder, urdfs.robot(urdfs.link("base_link", urdfs.BODY), *wheels, *sensors), name)
    rover = (ROOT / "config" / "robots" / "rover.yaml").read_text(encoding="utf-8")
    write(folder / "my_rover.yaml", rover)
    write(folder / "worn.yaml", rover.replace("diameter: 80", "diameter: 79.2"))
    write(folder / "sweep.yaml", (folder / "stops.yaml").read_text())
    unchanged = {"board": 0, "speed": -1, "release": False}
    ahead = [
        (120, Command("servo", {"port": port, "position": to, **unchanged})) for port, to in (("D0", 180), ("D1", 1))
    ]
    for bag, robot in (("golden", "rover"), ("worn", folder / "worn.yaml")):
        record(folder / bag, ahead, 300, robot=robot)
    shutil.copytree(folder / "golden", folder / "new")
    twist, seen = message("geometry_msgs/msg/Twist"), odometry()
    seen.child_frame_id = "base_footprint"
    write_folder(folder / "field_test", [("/base/cmd_vel", 0, twist), ("/odom", SECOND // 10, seen)])
    return folder


@pytest.fixture
def reader(own_files, tmp_path, monkeypatch):
    monkeypatch.chdir(folder := shutil.copytree(own_files, tmp_path / "reader"))
    return folder


def numbered(language, but=()):
    pages = (page for page in PAGES if page not in {*TESTED_ELSEWHERE[language], *but})
    return [pytest.param(page, it, id=f"{page}-{n}") for page in pages for n, it in enumerate(blocks(page, language))]


@pytest.mark.parametrize(("page", "text"), numbered("yaml"))
def test_a_yaml_example_loads(page, text, reader):
    """A fragment is put where it belongs, in the rover."""
    data, rover = YAML().load(text), YAML().load(reader / "my_rover.yaml")
    path = reader / ("robots" if "urdf:" in text else "") / ("it.urp" if "steps" in data else "it.yaml")
    if "vrobot" in data:
        path.write_text(text)
    elif "ros__parameters" in text:
        plan = make_plan(Simulation.load(), reader / "fitted", Packages({}), params_file=write(path, text))
        assert not plan.warnings
        return
    else:
        if isinstance(data, list):
            rover["robot"]["parts" if "joint" in data[0] else "devices"] += data
        else:
            rover["robot"].update(data.get("robot", data))
            rover["robot"].pop("footprint_radius" if "footprint" in data else None, None)
        path.write_text(json.dumps(rover))
    vrobot(*(["test", "--workers", "0"] if "scenario" in data else ["check"]), path)


@pytest.mark.parametrize(("page", "text"), numbered("python", but=CLIENTS | CONTROLLERS))
def test_a_python_example_runs(page, text, reader):
    exec(text, {})


def test_the_controllers_stop_near_a_wall(reader):
    (text,) = blocks("controllers.md", "python")
    assert "Near a wall at" in run_for(12, controller=write(reader / "mine.py", text)).text
    assert "Near the wall." in run_for(3, robot="puck.yaml").text


def ends_by_itself(line):
    return line.words[0] == "vrobot" and not (ONLY_PARSED.search(str(line)) or NEEDS_A_SIMULATOR.match(str(line)))


@pytest.mark.parametrize("page", [page for page in PAGES if any(map(ends_by_itself, lines(page)))])
def test_the_commands_of_a_page_work_in_turn(page, reader):
    """A run is cut short, and kept off the network."""
    for line in filter(ends_by_itself, lines(page)):
        name, *words = (word.replace("~", str(reader)) for word in line.words[1:])
        if name in ("run", "cell"):
            off = [word for server in ("dashboard", "modbus", "rtde") for word in (f"--{server}-port", "off")]
            done = completed(
                name, *words, "--duration", 0.2, "--speed", "max", "--no-ros", "--no-web", *off, merged=True
            )
            assert (done.returncode, "Traceback" in done.stdout) == (0, False), f"{line}\n{done.stdout}"
        else:
            output = vrobot(name, *words, status=int("differ" in (line.output or "")))
            assert line.output in (None, output)


@pytest.fixture(scope="module")
def running(module_ros_env):
    ports = [word for name in ("web", "bridge", "dashboard", "modbus", "rtde") for word in (f"--{name}-port", "0")]
    with probing(module_ros_env, *ports, "--ezb", "0", "--firmata", "pty") as probe:
        probe.simulator.wait_for("Next, in another terminal")
        probe.api, probe.environment = api_of(probe.simulator), module_ros_env
        yield probe


@pytest.fixture
def live(running, reader):
    """A `vrobot run`, as it began."""
    running.api.call("reset_simulation")
    return running


def run_client(live, page, index=0, *arguments):
    """Run an example, with this simulator's ports in place of the usual ones."""
    servers = {"8097": "JSON lines", "1504": "Modbus TCP", "6666": "EZ-B"}
    ports = {usual: re.search(rf"{it}[^:]*:(\d+)", live.simulator.output)[1] for usual, it in servers.items()}
    text = re.sub("|".join(ports), lambda usual: ports[usual[0]], blocks(page, "python")[index])
    return run(sys.executable, "-c", text, *arguments, env=live.environment, timeout=120)


@pytest.mark.any_distribution
@pytest.mark.parametrize(
    "page", [page for page in PAGES if any(NEEDS_A_SIMULATOR.match(str(it)) for it in lines(page))]
)
def test_the_commands_for_a_running_simulator_print_what_is_shown(page, live):
    for line in (line for line in lines(page) if NEEDS_A_SIMULATOR.match(str(line))):
        if line.words[0] == "curl":
            _, address, _, body = line.words
            assert live.api.json(address.removeprefix("localhost:8098"), body.encode())["warnings"] == []
        else:
            done = completed(*line.words[1:], merged=True, env=live.environment)
            assert (done.returncode, done.stdout) == (0, done.stdout if line.output is None else line.output), line


@pytest.mark.any_distribution
def test_the_graph_has_what_the_reference_lists_and_no_more(live):
    def absolute(names):
        return {f"/{name.lstrip('/')}": kind for name, kind in names.items()}

    def on_graph(*queries):
        nodes = [it for it in live.node.get_node_names_and_namespaces() if it[0] != "probe"]
        found = {name: kinds[0] for node in nodes for query in queries for name, kinds in query(*node)}
        return {name: kind for name, kind in found.items() if not kind.startswith(("rcl_", "type_description_"))}

    topics = {name: kinds[0] for name, (_, kinds) in ros_reference.topics().items()}
    devices = {"lidar": "", "camera": "camera", "camera with depth": "camera", "ultrasonic": "sonar", "led": "led"}
    for kind, name in (devices | {"button": "bumper", "button with bumper_range": "bumper", "imu": "imu"}).items():
        topics |= {topic.replace("<device>", name): it for topic, it in ros_reference.device_topics()[kind].items()}
    listed = absolute(topics | {name: kind for name, kind in ros_reference.services().items() if name not in ARM_CALLS})
    queries = [getattr(live.node, f"get_{it}_names_and_types_by_node") for it in ("publisher", "subscriber", "service")]
    live.until(lambda: on_graph(*queries).keys() >= listed.keys())
    # The standard's services, those of a robot that another test has just removed, and the hidden topic.
    others = ("/sim/", "/scout/", "/clock/_since_")
    found = {name: kind for name, kind in on_graph(*queries).items() if name in listed or not name.startswith(others)}
    assert found | {"/cmd_vel": listed["/cmd_vel"]} == listed


@pytest.mark.any_distribution
def test_the_clients_that_read_get_the_rovers_values(live):
    live.api.call("set_pose", x=1.925, y=0)  # The sonar is then 1 m from the wall.
    assert float(run_client(live, "services.md")) == live.api.call("get_distance", device="Lidar")
    exec(blocks("ros.md", "python")[0], defined := {})
    ports = live.listen("/ports", "vrobot_msgs/msg/Ports")
    live.until(lambda: defined["on_ports"](ports[-1]) == 100)
    assert re.fullmatch(r"\d+ cm\n", run_client(live, "boards.md", 1))


@pytest.mark.any_distribution
def test_opencv_reads_the_camera(live):
    exec(blocks("window.md", "python")[0].replace("8098", str(live.api.port)), defined := {})
    defined["video"].release()
    assert defined["frame"].shape == (480, 640, 3)


@pytest.mark.any_distribution
@pytest.mark.parametrize("page", ["bridge.md", "cell-ros.md"])
def test_a_client_drives_until_something_is_near(page, live):
    live.api.call("set_pose", x=-2.4, y=0, yaw=math.pi)
    run_client(live, page)
    assert live.api.call("get_x") <= -2.49


@pytest.mark.any_distribution
def test_the_firmata_client_drives_into_something_and_feels_it(live):
    live.api.call("set_pose", x=-2.7, y=0, yaw=math.pi)
    assert "Bumper: True" in run_client(live, "boards.md", 0, re.search(r"/dev/pts/\d+", live.simulator.output)[0])


@needs_ur_rtde
def test_the_ur_rtde_client_starts_the_cell():
    ports = "--dashboard-port", "29999", "--modbus-port", "0", "--rtde-port", "30004"
    with cell("--host", HOST, "--speed", "5", *ports) as (_, api):
        (text,) = blocks("cell.md", "python")
        assert len(json.loads(run(sys.executable, "-c", text.replace("127.0.0.1", HOST), timeout=120))) == 6
        assert api.call("get_arm_state")["program_state"] == "PLAYING"

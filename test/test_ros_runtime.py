"""Finding a ROS 2, building the interfaces, and `vrobot exec`. Every check runs in a real child process."""

import importlib.metadata
import os
import re
import shutil
import signal
import subprocess
import sys
import sysconfig
import time
from contextlib import ExitStack
from pathlib import Path

import pytest

from isolation import ROOT, copy_project, free_domain, plain_environment, run, unavailable
from vrobot_sim.ros.runtime import activate
from vrobot_sim.ros.runtime.installation import BUILD_RECORD, find_installation, find_wheels

ACTIVATE = "from vrobot_sim.ros.runtime import activate; activate()\n"
ROUND_TRIP = """
import rclpy
from tf2_msgs.msg import TFMessage
from geometry_msgs.msg import TransformStamped
from vrobot_msgs.msg import Servo
rclpy.init()
node = rclpy.create_node("probe")
for topic, sent in [("a", Servo(port="D0")), ("b", TFMessage(transforms=[TransformStamped(child_frame_id="base")]))]:
    received = []
    node.create_subscription(type(sent), topic, received.append, 1)
    publisher = node.create_publisher(type(sent), topic, 1)
    while not received:
        publisher.publish(sent)
        rclpy.spin_once(node, timeout_sec=0.1)
    assert received[0] == sent
print("received with speed", Servo().speed)
"""
RECEIVED = "received with speed -1.0"
PROFILE_VARIABLES = ("FASTRTPS_DEFAULT_PROFILES_FILE", "FASTDDS_DEFAULT_PROFILES_FILE")
VROBOT = (sys.executable, "-c", "from vrobot_sim.cli import main; main()")


def python(code, env, status=0, cwd=ROOT):
    return run(sys.executable, "-c", code, env=env, status=status, cwd=cwd)


def start(code, env):
    options = {"stdout": subprocess.PIPE, "stderr": subprocess.STDOUT, "text": True}
    return subprocess.Popen([sys.executable, "-c", code], env=env, cwd=ROOT, **options)


def variables(env, *names, cwd=ROOT):
    code = f"from vrobot_sim.ros.runtime import *; e = ros_environment(); print(*(e.get(n, '-') for n in {names}))"
    return python(code, env, cwd=cwd).split()


@pytest.fixture
def wheels(ros_env):
    if find_installation().sourced:
        pytest.skip("needs the ROS wheels, in a shell that has not sourced a ROS 2")
    return find_wheels()


@pytest.fixture
def shell(wheels, ros_env, tmp_path):
    """A new shell's environment, with a cache of its own that starts warm."""
    for prefix in map(Path, ros_env["AMENT_PREFIX_PATH"].split(os.pathsep)):
        if (prefix / BUILD_RECORD).exists():
            shutil.copytree(prefix, tmp_path / "my cache" / "ros" / prefix.name)
    environment = plain_environment(VROBOT_CACHE=tmp_path / "my cache", ROS_DOMAIN_ID=ros_env["ROS_DOMAIN_ID"])
    python(ACTIVATE, environment)
    return environment


def damage_the_build(shell):
    (library,) = Path(shell["VROBOT_CACHE"]).glob("ros/tf2_msgs-*/lib/libtf2_msgs__rosidl_generator_c.so")
    library.write_bytes(b"")


@pytest.fixture
def clone(tmp_path):
    """A copy of the project with one message, since each takes a second or two to build."""
    copy = copy_project(tmp_path / "clone")
    for interface in [*copy.glob("vrobot_msgs/msg/*"), *copy.glob("vrobot_msgs/srv/*")]:
        if interface.name != "Servo.msg":
            interface.unlink()
    return copy


def test_importing_the_runtime_loads_nothing_heavy():
    code = "import sys, vrobot_sim.ros.runtime; print({'rclpy', 'numba', 'numpy'} & set(sys.modules))"
    assert python(code, os.environ).strip() == "set()"


def test_no_two_holders_get_the_same_domain():
    with ExitStack() as held:
        domains = [held.enter_context(free_domain()) for _ in range(40)]
    assert len(set(domains)) == len(domains)


def test_a_child_in_the_ros_environment_exchanges_messages(ros_env):
    assert RECEIVED in python(ROUND_TRIP, ros_env)


def test_activate_works_inside_pytest_and_may_be_repeated(ros_env):
    activate()
    before = dict(os.environ), list(sys.path)
    activate()
    assert (dict(os.environ), sys.path) == before

    from rclpy.serialization import deserialize_message, serialize_message
    from vrobot_msgs.msg import Pwm

    assert deserialize_message(serialize_message(Pwm(board=-2, duty=12.5)), Pwm) == Pwm(board=-2, duty=12.5)


def test_a_warm_activate_neither_builds_nor_restarts(shell):
    output = python("print('started'); import vrobot_msgs\n" + ACTIVATE + ROUND_TRIP, shell | {"CC": "no-compiler"})
    assert output.splitlines() == ["started", RECEIVED]


def test_activate_restarts_a_process_that_lacks_the_wheels_libraries(shell):
    assert RECEIVED in python(ACTIVATE + ROUND_TRIP, shell | {"_ROS_WHEELS_BOOTSTRAP_COMPLETE": "1"})


@pytest.mark.any_distribution
def test_a_damaged_and_then_cut_off_build_is_redone_once_by_concurrent_processes(shell):
    builds = Path(shell["VROBOT_CACHE"], "ros")
    damage_the_build(shell)
    with start(ACTIVATE, shell) as doomed:
        while not any(builds.glob("*.work-*/build/CMakeFiles")):
            assert doomed.poll() is None, doomed.stdout.read()
            time.sleep(0.05)
        doomed.kill()

    outputs = [process.communicate()[0] for process in [start(ACTIVATE + ROUND_TRIP, shell) for _ in range(3)]]
    assert all(RECEIVED in output for output in outputs), outputs
    assert sum(output.count("Building") for output in outputs) == 1


def test_a_new_service_is_built_and_a_broken_one_is_named(shell, clone):
    service = clone / "vrobot_msgs" / "srv" / "Probe.srv"
    service.write_text("float64 Not A Field\n---\n")
    output = python(ACTIVATE, shell, status=1, cwd=clone)
    assert "RosError: vrobot_msgs did not build" in output
    assert "'float64 Not A Field' of 'vrobot_msgs/Probe_Request'" in output

    service.write_text("string name\n---\ngeometry_msgs/Pose pose\n")
    call = """
from vrobot_msgs.srv import Probe
def answer(request, response):
    response.pose.position.x = float(len(request.name))
    return response
node.create_service(Probe, "probe", answer)
client = node.create_client(Probe, "probe")
client.wait_for_service()
reply = client.call_async(Probe.Request(name="rover"))
rclpy.spin_until_future_complete(node, reply)
print("x is", reply.result().pose.position.x)
"""
    assert "x is 5.0" in python(ACTIVATE + ROUND_TRIP + call, shell, cwd=clone)


@pytest.mark.any_distribution
def test_a_missing_compiler_gets_the_line_that_installs_it(shell, tmp_path):
    damage_the_build(shell)
    output = python(ACTIVATE, shell | {"PATH": str(tmp_path)}, status=1)
    assert "lacks a C compiler and a C++ compiler" in output
    assert output.splitlines()[-1].split()[0] == "sudo"


@pytest.mark.any_distribution
def test_missing_python_headers_get_the_line_that_installs_them(shell, tmp_path):
    damage_the_build(shell)
    hide_headers = "import sysconfig; real = sysconfig.get_path\n"
    hide_headers += "sysconfig.get_path = lambda name, **k: '/nowhere' if name == 'include' else real(name, **k)\n"
    (tmp_path / "sitecustomize.py").write_text(hide_headers)
    output = python(ACTIVATE, shell | {"PYTHONPATH": str(tmp_path)}, status=1)
    assert "lacks the Python headers" in output
    assert output.splitlines()[-1].split()[0] == "sudo"


@pytest.mark.parametrize(("machine", "advice"), [("x86_64", "`ros` extra"), ("aarch64", "there are no ROS wheels")])
def test_without_any_ros_the_error_names_the_way_out(machine, advice, tmp_path):
    run(sys.executable, "-m", "venv", "--without-pip", tmp_path)
    code = f"import platform; platform.machine = lambda: {machine!r}\n{ACTIVATE}"
    error = run(tmp_path / "bin/python", "-c", code, env=plain_environment(), cwd=ROOT, status=1).splitlines()[-1]
    assert advice in error
    assert "--no-ros" in error


def test_a_sourced_ros_is_used_alone_and_gets_the_interfaces_built(shell, wheels, clone, tmp_path):
    """The sourced ROS 2 is a second copy of the real one, so the wheels in this Python compete with it."""
    ros = tmp_path / "opt_ros"
    for wheel in importlib.metadata.distributions():
        for file in wheel.files if wheel.name.startswith(("ros-", "ros_")) else ():
            source = Path(os.path.normpath(file.locate()))
            if source.is_relative_to(wheels.prefix) and source.exists() and "bootstrapper" not in str(source):
                copy = ros / source.relative_to(wheels.prefix)
                copy.parent.mkdir(parents=True, exist_ok=True)
                shutil.copy(source, copy)
    packages = ros / Path(sysconfig.get_path("platlib")).relative_to(wheels.prefix)
    sourced = shell | {
        "AMENT_PREFIX_PATH": str(ros),
        "LD_LIBRARY_PATH": os.pathsep.join(map(str, [ros / "lib", *packages.glob("*.libs")])),
        "PYTHONPATH": str(packages),
        "ROS_DISTRO": wheels.distribution,
    }
    list_libraries = "print(open('/proc/self/maps').read())"
    for loaded in (
        python(ACTIVATE + ROUND_TRIP + list_libraries, sourced, cwd=clone),
        run(*VROBOT, "exec", "python", "-c", ROUND_TRIP + list_libraries, env=sourced, cwd=clone),
    ):
        assert RECEIVED in loaded
        assert f"{ros}/lib/librcl.so" in loaded
        assert f"{packages}/rclpy/" in loaded
        assert not [folder for folder in wheels.library_dirs if f"{folder}/lib" in loaded]


def test_a_sourced_ros_for_another_python_is_refused(tmp_path):
    for name in (
        "share/ament_index/resource_index/packages/rclpy",
        "lib/python3.8/site-packages/rclpy/_rclpy_pybind11.cpython-38-x86_64-linux-gnu.so",
    ):
        (tmp_path / name).parent.mkdir(parents=True)
        (tmp_path / name).touch()
    output = python(ACTIVATE, plain_environment(AMENT_PREFIX_PATH=tmp_path), status=1)
    assert f"RosError: The ROS 2 sourced from {tmp_path} was built for cpython-38" in output


def test_the_wheels_stay_on_this_machine_unless_the_user_says_otherwise(shell):
    name = "ROS_AUTOMATIC_DISCOVERY_RANGE"
    assert variables({key: value for key, value in shell.items() if key != name}, name) == ["LOCALHOST"]
    assert variables(shell | {name: "SUBNET"}, name) == ["SUBNET"]


def test_the_profile_gives_a_16_mb_segment_and_sends_to_loopback_alone(shell, tmp_path):
    if not shutil.which("strace"):
        unavailable("needs strace")
    segments = "import os\nfor line in open('/proc/self/maps'):\n"
    segments += "    if '/dev/shm/' in line and 'deleted' not in line: print(os.path.getsize(line.split()[5]))"
    trace = ("strace", "--follow-forks", "--trace=sendto,sendmsg,connect", "--output", tmp_path / "trace")
    output = run(*trace, sys.executable, "-c", ACTIVATE + ROUND_TRIP + segments, env=shell, cwd=ROOT)
    assert max(int(line) for line in output.splitlines() if line.isdigit()) >= 16 * 2**20
    assert set(re.findall(r'inet_\w+\((?:AF_INET6, )?"(.*?)"', (tmp_path / "trace").read_text())) == {"127.0.0.1"}


@pytest.mark.any_distribution
def test_a_users_own_transport_settings_are_left_alone(shell, tmp_path):
    assert variables(shell | {PROFILE_VARIABLES[0]: "mine.xml"}, *PROFILE_VARIABLES) == ["mine.xml", "-"]
    assert variables(shell | {PROFILE_VARIABLES[1]: "mine.xml"}, *PROFILE_VARIABLES) == ["-", "mine.xml"]
    assert variables(shell | {"FASTDDS_BUILTIN_TRANSPORTS": "UDPv4"}, *PROFILE_VARIABLES) == ["-", "-"]
    (tmp_path / "DEFAULT_FASTRTPS_PROFILES.xml").touch()
    assert variables(shell | {"PYTHONPATH": str(ROOT)}, *PROFILE_VARIABLES, cwd=tmp_path) == ["-", "-"]


def test_ros_works_without_a_home_to_write_to(shell):
    assert RECEIVED in python(ACTIVATE + ROUND_TRIP, shell | {"HOME": "/dev/null"})


@pytest.mark.any_distribution
def test_exec_finds_this_python_without_an_activated_environment(shell):
    output = run(*VROBOT, "exec", "python", "-c", ROUND_TRIP + "import sys; print(sys.prefix)", env=shell, cwd=ROOT)
    assert output.splitlines() == [RECEIVED, sys.prefix]


@pytest.mark.any_distribution
def test_exec_passes_on_arguments_untouched_and_the_exit_status(ros_env):
    arguments = ["--help", "$HOME; echo *", "", "--", "-x"]
    code = "import sys; print(sys.argv[1:]); sys.exit(7)"
    assert run(*VROBOT, "exec", "python", "-c", code, *arguments, env=ros_env, cwd=ROOT, status=7) == f"{arguments}\n"


@pytest.mark.parametrize("number", [signal.SIGTERM, signal.SIGPIPE])
@pytest.mark.any_distribution
def test_exec_lets_signals_reach_the_command(number, ros_env):
    command = [*VROBOT, "exec", "sh", "-c", "echo ready; exec sleep 20"]
    with subprocess.Popen(command, env=ros_env, cwd=ROOT, stdout=subprocess.PIPE) as process:
        assert process.stdout.readline() == b"ready\n"
        process.send_signal(number)
        assert process.wait() == -number


@pytest.mark.any_distribution
def test_exec_names_a_command_that_does_not_exist(ros_env):
    output = run(*VROBOT, "exec", "no-such-program", env=ros_env, cwd=ROOT, status=2)
    assert "no-such-program" in output
    assert "Traceback" not in output

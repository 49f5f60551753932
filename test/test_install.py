"""The three ways to install: make in a clone, pip, and colcon. The packages are downloaded once, by `make run`."""

import importlib.util
import os
import shutil
import signal
import subprocess
import sys
import xml.etree.ElementTree as ET
from pathlib import Path

import pytest

import vrobot_sim
from isolation import ROOT, copy_project, free_domain, plain_environment, run, unavailable
from vrobot_sim.ros.runtime.build import quicken_generators
from vrobot_sim.ros.runtime.installation import find_installation
from vrobot_sim.server.page import NO_BUNDLE

pytestmark = pytest.mark.timeout(600)

BRIEFLY = ("--duration", "1")
NODE_BRIEFLY = ("--ros-args", "-p", "duration:=1.0")
PRINT_SHARE_DIR = "from vrobot_sim.paths import share_dir; print(share_dir())"
MAKE = ("make", f"PYTHON={sys.executable}", "ARGS=--duration 1")


def shipped_files(folder):
    paths = (path for name in ("config", "launch", "urdf", "vrobot_msgs") for path in (folder / name).rglob("*"))
    return {path.relative_to(folder) for path in paths if path.is_file() and "__pycache__" not in path.parts}


def copy_with_links(source, destination):
    """Copy cheaply, which is safe because pip replaces a file rather than write into it."""
    shutil.copytree(source, destination, symlinks=True, copy_function=os.link)
    return destination


@pytest.fixture(scope="module")
def shell():
    with free_domain() as domain:
        yield plain_environment(ROS_DOMAIN_ID=domain)


@pytest.fixture(scope="module")
def first_run(tmp_path_factory, shell):
    """A fresh clone, and what `make run` printed there after its very first run was killed while it installed."""
    clone = copy_project(tmp_path_factory.mktemp("make") / "my clone")
    options = {"stdout": subprocess.PIPE, "text": True, "start_new_session": True}
    with subprocess.Popen([*MAKE, "run"], cwd=clone, env=shell, **options) as doomed:
        assert any(line.startswith("Installing") for line in doomed.stdout)
        doomed.stdout.read(1)
        os.killpg(doomed.pid, signal.SIGKILL)
    for cut_off in clone.glob(".venv/lib/*/site-packages/pip/_internal"):
        shutil.rmtree(cut_off)
    return clone, run(*MAKE, "run", cwd=clone, env=shell)


def test_both_packages_carry_the_version_of_the_code():
    for manifest in ("package.xml", "vrobot_msgs/package.xml"):
        assert ET.parse(ROOT / manifest).findtext("version") == vrobot_sim.__version__


def test_make_run_heals_a_cut_off_setup_and_runs_with_ros(first_run):
    clone, output = first_run
    assert "Making .venv" in output
    assert "runs with --no-ros" not in output
    assert NO_BUNDLE not in output
    assert (clone / ".venv/lib/librcl.so").exists()


def test_make_run_installs_nothing_the_second_time(first_run, shell):
    assert "Installing" not in run(*MAKE, "run", cwd=first_run[0], env=shell)


def test_make_notices_a_changed_dependency_and_keeps_the_environment_when_pip_fails(first_run, shell):
    clone, _ = first_run
    pins = clone / "requirements/jazzy.txt"
    before = pins.read_text()
    pins.write_text(before + "ros-rclpy==0.0.0\n")
    try:
        assert "pip failed" in run(*MAKE, "run", cwd=clone, env=shell | {"PIP_NO_INDEX": "1"}, status=2)
    finally:
        pins.write_text(before)
    assert run("scripts/setup-venv", ".venv", "ros", cwd=clone, env=shell) == ""


def test_make_run_says_so_and_runs_without_ros_where_no_wheels_were_installed(first_run, shell):
    clone, _ = first_run
    library = clone / ".venv/lib/librcl.so"
    hidden = library.rename(library.with_suffix(".hidden"))
    try:
        assert "runs with --no-ros" in run(*MAKE, "run", cwd=clone, env=shell)
    finally:
        hidden.rename(library)


def test_make_asks_for_no_wheels_beside_a_sourced_ros(shell, tmp_path):
    marker = tmp_path / "share/ament_index/resource_index/packages/rclpy"
    marker.parent.mkdir(parents=True)
    marker.touch()

    def extras(env):
        return run("make", "--dry-run", "run", cwd=ROOT, env=env).splitlines()[0].partition(".venv")[2].split()

    assert extras(shell) == ["ros"]
    assert extras(shell | {"AMENT_PREFIX_PATH": f"/overlay:{tmp_path}"}) == []


def test_a_python_without_venv_gets_the_line_that_installs_it(shell, tmp_path):
    (tmp_path / "ensurepip.py").write_text("raise ImportError")  # as on Debian without python3-venv
    env = shell | {"PYTHONPATH": str(tmp_path)}
    output = run(*MAKE, "run", cwd=copy_project(tmp_path / "clone"), env=env, status=2)
    assert f"sudo apt install python3.{sys.version_info.minor}-venv" in output


@pytest.mark.parametrize("source", ["wheel", "git"])
def test_pip_installs_all_that_it_takes_to_run_from_another_folder(source, first_run, shell, tmp_path):
    venv = copy_with_links(first_run[0] / ".venv", tmp_path / "venv")
    pip = (venv / "bin/python", "-m", "pip", "--quiet")
    clone = copy_project(tmp_path / "clone")
    if source == "wheel":
        wheel = ("wheel", "--no-deps", "--no-build-isolation", "--wheel-dir", tmp_path)  # The other ways are isolated.
        run(sys.executable, "-m", "pip", "--quiet", *wheel, clone, env=shell)
        requirement = f"{next(tmp_path.glob('*.whl'))}[ros]"
    else:
        author = ("-c", "user.name=Test", "-c", "user.email=test@example.com", "-c", "commit.gpgsign=false")
        for command in (("init",), ("add", "."), ("commit", "--message", "Add everything")):
            run("git", *author, *command, cwd=clone)
        requirement = f"vrobot_sim[ros] @ git+file://localhost{clone}"  # older pips need the host
    run(*pip, "uninstall", "--yes", "vrobot_sim", env=shell)
    run(*pip, "install", requirement, env=shell)
    shutil.rmtree(clone)

    elsewhere = {"cwd": tmp_path, "env": shell}
    share = Path(run(venv / "bin/python", "-c", PRINT_SHARE_DIR, **elsewhere).strip())
    assert share == venv / "share/vrobot_sim"
    assert shipped_files(share) == shipped_files(first_run[0])
    assert "rover" in run(venv / "bin/vrobot", "check", "rover", **elsewhere)
    assert NO_BUNDLE not in run(venv / "bin/vrobot", "run", *BRIEFLY, **elsewhere)
    run(venv / "bin/sim_node", *NODE_BRIEFLY, **elsewhere)


@pytest.fixture(scope="module")
def workspace(module_ros_env, tmp_path_factory):
    """A colcon workspace with the clone in src/, built by the line in the README, and its ROS 2 environment."""
    if not importlib.util.find_spec("colcon_ros"):
        unavailable("needs colcon, with colcon-ros")
    folder = tmp_path_factory.mktemp("workspace")
    copy_project(folder / "src/vrobot")
    env = find_installation().environment | {"ROS_DOMAIN_ID": module_ros_env["ROS_DOMAIN_ID"]}
    env.pop("MAKEFLAGS", None)
    quicken_generators(quick := dict(env), tmp_path_factory.mktemp("generators") / "site")
    run(sys.executable, "-m", "colcon", "build", "--base-paths", "src", "src/vrobot/vrobot_msgs", cwd=folder, env=quick)
    return folder, env


def check_colcon_install(install, env):
    def sourced(*command):
        return run("bash", "-c", 'source "$0" && exec "$@"', install / "setup.bash", *command, cwd=install, env=env)

    assert Path(sourced("sh", "-c", "command -v vrobot").strip()) == install / "vrobot_sim/bin/vrobot"
    assert "rover" in sourced("vrobot", "check", "rover")
    output = sourced("vrobot", "run", *BRIEFLY)
    assert "messages of vrobot_msgs" not in output
    assert NO_BUNDLE not in output
    assert (install / "vrobot_sim/share/ament_index/resource_index/packages/vrobot_sim").exists()
    sourced(install / "vrobot_sim/lib/vrobot_sim/sim_node", *NODE_BRIEFLY)  # the file that `ros2 run` starts
    code = f"{PRINT_SHARE_DIR}; import vrobot_msgs.msg; print(vrobot_msgs.__file__)"
    return map(Path, sourced("vrobot", "exec", "python", "-c", code).splitlines())


def test_colcon_builds_both_packages(workspace):
    folder, env = workspace
    share, messages = check_colcon_install(folder / "install", env)
    assert share == folder / "install/vrobot_sim/share/vrobot_sim"
    assert shipped_files(share) == shipped_files(folder / "src/vrobot")
    assert messages.is_relative_to(folder / "install/vrobot_msgs")


def test_colcon_with_symlinks_uses_the_files_of_the_clone(workspace):
    folder, env = workspace
    build = 'source install/setup.bash && "$0" -m colcon build --symlink-install '
    build += "--base-paths src --build-base linked_build --install-base linked"
    run("bash", "-c", build, sys.executable, cwd=folder, env=env)
    share, _ = check_colcon_install(folder / "linked", env)
    assert share == folder / "src/vrobot"


def test_colcon_finds_both_packages_from_the_root_of_a_clone(workspace):
    folder, env = workspace
    listed = run(sys.executable, "-m", "colcon", "list", "--names-only", cwd=folder / "src/vrobot", env=env)
    assert listed.split() == ["vrobot_msgs", "vrobot_sim"]

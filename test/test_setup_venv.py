"""`scripts/setup-venv` while it makes the environment, which is before anything is downloaded."""

import os
import signal
import subprocess
import sys

from isolation import copy_project, plain_environment, run

SETUP = ("scripts/setup-venv", ".venv")


def shell_where_venv_does(statements, folder):
    """Python runs `sitecustomize` as it starts, so this holds or fails `python -m venv` at a known point."""
    (folder / "sitecustomize.py").write_text(f"import sys\nif sys.orig_argv[1:3] == ['-m', 'venv']: {statements}\n")
    return plain_environment(PYTHON=sys.executable, PYTHONPATH=folder, PIP_NO_INDEX=1)


def test_ctrl_c_ends_it_without_a_traceback(tmp_path):
    os.mkfifo(tmp_path / "held")
    shell = shell_where_venv_does(f"open({str(tmp_path / 'held')!r}).read()", tmp_path)
    options = {"stdout": subprocess.PIPE, "stderr": subprocess.STDOUT, "text": True, "start_new_session": True}
    with (
        subprocess.Popen(SETUP, cwd=copy_project(tmp_path / "clone"), env=shell, **options) as setup,
        (tmp_path / "held").open("w"),
    ):
        os.killpg(setup.pid, signal.SIGINT)
        output, _ = setup.communicate(timeout=60)
    assert setup.returncode == 130
    assert output.splitlines() == ["Making .venv with Python {}.{}".format(*sys.version_info)]


def test_a_real_failure_is_still_shown(tmp_path):
    shell = shell_where_venv_does("sys.exit('The disk is full')", tmp_path)
    output = run(*SETUP, cwd=copy_project(tmp_path / "clone"), env=shell, status=2, timeout=60)
    assert "The disk is full" in output
    assert ".venv could not be made." in output

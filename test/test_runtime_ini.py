"""runtime.ini, and the command line and the library path of a controller."""

import os
import sys

import pytest

from controlled import program, run_for
from vrobot_sim import DesignError
from vrobot_sim.controllers.command_line import command_line, find_program
from vrobot_sim.controllers.runtime_ini import read_runtime_ini

INI = """\
; A comment.
[environment variables with paths]
DATA = data:../shared:$(OUTER)
[Environment Variables with relative paths]
OLD = "old stuff"
[environment variables]
Greeting = $(OUTER) and $(UNSET)100% ; why not
CHAINED = $(Greeting)!
[environment variables for Linux]
SYSTEM = linux
[environment variables for Linux 64]
BITS = 64
[environment variables for Linux 32]
BITS = 32
[environment variables for macOS]
SYSTEM = mac
[environment variables for Windows]
SYSTEM = "C:\\Program Files;D:\\"
[python]
COMMAND = $(MY_PYTHON)
OPTIONS = -O -X "utf8"
"""


@pytest.mark.parametrize("encode", [str.encode, lambda text: text.replace("\n", "\r\n").encode("utf-16")])
def test_a_project_gives_its_controller_its_environment_its_options_and_its_libraries(tmp_path, monkeypatch, encode):
    names = "DATA OLD Greeting CHAINED SYSTEM BITS LD_LIBRARY_PATH WEBOTS_ROBOT_NAME"
    text = f"tell(*map(os.getenv, {names.split()}), sys.flags.optimize, sys.argv[1:], os.getcwd())"
    folder = program(tmp_path / "controllers" / "mine" / "mine.py", text).parent
    (folder / "runtime.ini").write_bytes(encode(INI))
    for name in ("worlds", "libraries/b", "libraries/a"):
        (tmp_path / name).mkdir(parents=True)
    (design := tmp_path / "worlds" / "it.yaml").write_text(
        "vrobot: 1\nrobot: {controller: {program: mine, args: [007, a b]}}"
    )
    given = {
        "OUTER": "/outer",
        "MY_PYTHON": sys.executable,
        "WEBOTS_LIBRARY_PATH": "/webots",
        "LD_LIBRARY_PATH": "/own",
    }
    monkeypatch.setattr(os, "environ", os.environ | given)
    assert run_for(0.1, robot=design).told("robot") == [
        (
            *(
                f"{folder}/data:{folder.parent}/shared:/outer",
                f"{folder}/old stuff",
                "/outer and 100%",
                "/outer and 100%!",
            ),
            *(
                "linux",
                "64",
                f"/webots:{tmp_path}/libraries/a:{tmp_path}/libraries/b:{folder}:/own",
                "robot",
                1,
                ["007", "a b"],
                str(folder),
            ),
        )
    ]


@pytest.mark.parametrize(
    ("file", "section", "script"),
    [("A.jar", "java", "-jar {}/A.jar"), ("A.class", "java", "A"), ("a.m", "matlab", "{}/a.m")],
)
def test_the_command_comes_before_the_options_the_script_and_the_arguments(tmp_path, file, section, script):
    (tmp_path / file).touch()
    (tmp_path / "runtime.ini").write_text(f"[{section}]\nCOMMAND = echo\noptions = -a -b\n")
    words = command_line(find_program(file, tmp_path), ["x"]).words
    assert " ".join(words) == f"echo -a -b {script.format(tmp_path)} x"


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("A = 1", r"ini:1: expected a \[section\]"),
        ("[python]\nCOMAND = x", "ini:2: .*'COMMAND'"),
        ("[java]\n\nno", "ini:3"),
    ],
)
def test_a_mistake_has_its_line(tmp_path, text, message):
    (tmp_path / "runtime.ini").write_text(text)
    with pytest.raises(DesignError, match=message):
        command_line(tmp_path / "a.py", [])


def test_the_libraries_are_added_after_runtime_ini_is_read(tmp_path):
    (tmp_path / "libraries" / "a").mkdir(parents=True)
    (tmp_path / "runtime.ini").write_text("[environment variables]\nWEBOTS_LIBRARY_PATH = /w\nLD_LIBRARY_PATH = /own")
    assert command_line(tmp_path / "a.py", []).environment["LD_LIBRARY_PATH"] == f"/w:{tmp_path}/libraries/a:/own"


@pytest.mark.parametrize("lines", ["A=x\n" + "A=$(A)$(A)\n" * 50, "A=" + "x" * 70_000], ids=["doubling", "long"])
def test_a_value_past_the_limit_is_refused(tmp_path, lines):
    (tmp_path / "runtime.ini").write_text(f"[environment variables]\n{lines}")
    with pytest.raises(DesignError, match="65,536 characters"):
        read_runtime_ini(tmp_path, {})

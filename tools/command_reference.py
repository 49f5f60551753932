"""Writes docs/command-reference.md from the commands and the launch files: `python tools/command_reference.py`."""

import ast
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from markdown_text import prose, table
from typer.main import get_command

from vrobot_sim.cli import app
from vrobot_sim.cli.call_arguments import usage
from vrobot_sim.sim.calls import CALLS

ROOT = Path(__file__).resolve().parents[1]
PAGE = ROOT / "docs" / "command-reference.md"
_INTRODUCTION = """\
<!-- Made by tools/command_reference.py. Edit the help texts, not this page. -->
# Command reference

Every command, flag and launch argument. [Commands](commands.md) explains them. Each command also takes `--help`, and
`vrobot --version` prints the version.
"""
_FIRST_LAUNCH_FILE = "sim.launch.py"


def commands() -> dict[str, Any]:
    return dict(get_command(app).commands)


def is_flag(parameter: Any) -> bool:
    return parameter.opts[0].startswith("-")


def launch_arguments() -> dict[str, dict[str, str]]:
    """Return each launch file's arguments with their help. It reads the source, since the wheels have no `launch`."""
    shared = ast.parse((ROOT / "vrobot_sim" / "ros" / "launching.py").read_text(encoding="utf-8"))
    tables: dict[str, Any] = {}
    for name, value in _assignments(shared):
        if isinstance(value, ast.Dict) and name.isupper():
            tables[name] = eval(ast.unparse(value), dict(tables))
    (declaring,) = (node for node in shared.body if getattr(node, "name", "") == "arguments")
    described = ast.unparse(dict(_assignments(declaring))["described"])
    found = {}
    for path in sorted((ROOT / "launch").glob("*.launch.py")):
        calls = (node for node in ast.walk(ast.parse(path.read_text(encoding="utf-8"))) if isinstance(node, ast.Call))
        (call,) = (node for node in calls if ast.unparse(node.func) == "arguments")
        further = {keyword.arg: ast.literal_eval(keyword.value) for keyword in call.keywords}
        found[path.name] = eval(described, tables | {"further": further})
    return found


def _assignments(tree: ast.AST) -> Iterator[tuple[str, ast.expr]]:
    return ((ast.unparse(node.targets[0]), node.value) for node in ast.walk(tree) if isinstance(node, ast.Assign))


def _row(parameter: Any) -> tuple[str, str]:
    written = " ".join(filter(None, [", ".join(parameter.opts) * is_flag(parameter), parameter.metavar]))
    default = f" Default: `{parameter.default}`." if parameter.default else ""
    return f"`{written}`", prose(parameter.help) + default


def _sections() -> Iterator[str]:
    for name, command in commands().items():
        yield f"## vrobot {name}\n\n{prose(command.help)}\n"
        yield table(["Argument", "Meaning"], map(_row, command.params))
        if name == "call":
            yield table(["Command", "Does"], ((f"`{usage(call)}`", call.summary) for call in CALLS.values()))
    files = launch_arguments()
    shared = files.pop(_FIRST_LAUNCH_FILE)
    yield f"## Launch arguments\n\n`ros2 launch vrobot_sim {_FIRST_LAUNCH_FILE} NAME:=VALUE` takes these.\n"
    yield table(["Argument", "Meaning"], ((f"`{name}`", prose(text)) for name, text in shared.items()))
    yield "The other launch files take them too, and add or change these.\n"
    own = ((file, name, text) for file, its in files.items() for name, text in its.items() if shared.get(name) != text)
    yield table(["File", "Argument", "Meaning"], ((f"`{file}`", f"`{name}`", prose(text)) for file, name, text in own))


def reference_page() -> str:
    return "\n".join([_INTRODUCTION, *_sections()])


if __name__ == "__main__":
    PAGE.write_text(reference_page(), encoding="utf-8")
    print(f"Wrote {PAGE}")

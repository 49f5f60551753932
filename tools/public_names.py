"""Adds the public names that the code has to test/public_names.txt: `python tools/public_names.py`.

It needs a ROS 2 runtime. It never takes a name off the list.
"""

import inspect
import re
import sys
from collections.abc import Iterator
from importlib import import_module
from importlib.util import module_from_spec, spec_from_file_location
from typing import Any, Literal, get_args, get_origin, is_typeddict

import ros_reference
from command_reference import ROOT, commands, is_flag, launch_arguments
from pydantic import BaseModel
from typer.main import get_command

from vrobot_sim import pytest_plugin
from vrobot_sim.cell import report
from vrobot_sim.cli import app
from vrobot_sim.cli.call_arguments import usage
from vrobot_sim.controllers.libraries import C_LIBRARY, PYTHON_LIBRARY
from vrobot_sim.design.device import DeviceSpec
from vrobot_sim.design.files import DesignFile, templates
from vrobot_sim.links import udp_file
from vrobot_sim.regression.scenarios.format.spec import ScenarioFile
from vrobot_sim.ros.runtime import activate
from vrobot_sim.server import protocol
from vrobot_sim.server.calls import list_calls
from vrobot_sim.server.routes import ROUTES
from vrobot_sim.sim.arm.program import Program
from vrobot_sim.sim.calls import CALLS
from vrobot_sim.sim.devices import device_specs

Names = dict[str, list[str]]
"""Each thing, as its kind and its name, with the words that it holds."""
Entries = Iterator[tuple[str, list[str]]]

LIST = ROOT / "test" / "public_names.txt"
_HEADING = "# The public names of vrobot. tools/public_names.py adds to this list, and nothing ever leaves it.\n"
_MODULES = ("vrobot_sim", "vrobot_sim.bags", "vrobot_sim.devices", "vrobot_sim.gym")
_LIBRARY = "vrobot_controller_library"
# Private, though they have no underscore, because other modules of vrobot use them.
_INTERNAL = {
    "Bag": "batches definition definition_text path unfinished",
    "Comparison": "labels paths",
    "Device": "rate sample sample_all serves",
    "DeviceSpec": "check_against extra_frames",
    "JointSensorSpec": "needs_limits",
    "Model": "model_config",
    "Output": "first_is_bare frame_offset take",
    "Rules": "by_topic ignore_folders ignoring overlap pair rules topics",
    "TopicResult": "fields history lag_ns left_out",
}
_MADE_BY_USERS = {"Device", "Output", "Pose", "ReachGoal", "RobotEnv"}
"""Of the other classes, only the members are public, and not the way to make one."""


def _parameters(function: Any, internal: tuple[str, ...] = ()) -> list[str]:
    words = []
    for each in inspect.signature(function).parameters.values():
        if each.name not in ("self", *internal) and not each.name.startswith("_"):
            star = {each.VAR_POSITIONAL: "*", each.VAR_KEYWORD: "**"}.get(each.kind, "")
            plain = isinstance(each.default, int | float | str | tuple | None)
            default = "" if each.default is each.empty else f"={each.default!r}".replace(" ", "") if plain else "=..."
            words += ["*"] * (each.kind is each.KEYWORD_ONLY and not any(word[0] == "*" for word in words))
            words.append(star + each.name + default)
    return words


def _python(name: str, thing: Any) -> Entries:
    if inspect.isfunction(thing) or inspect.ismethod(thing):
        yield f"function {name}", _parameters(thing)
    if get_origin(thing) or not inspect.isclass(thing):  # On Python 3.10, tuple[...] counts as a class.
        return
    ours = [base for base in thing.__mro__ if base.__module__.startswith("vrobot")]
    internal = tuple(word for base in ours for word in _INTERNAL.get(base.__name__, "").split())
    members = {member for base in ours for member in (*vars(base), *inspect.get_annotations(base))}
    for function in (each for base in ours for each in vars(base).values() if inspect.isfunction(each)):
        if function.__name__ == "__init__" and function.__code__.co_filename.endswith(".py"):
            assigned = re.findall(r"^ +(self\.[^=(\n]*)= ", inspect.getsource(function), re.MULTILINE)
            members.update(re.findall(r"self\.(\w+)", " ".join(assigned)))
    public = sorted(member for member in members if not member.startswith("_") and member not in internal)
    bases = [f"is:{base.__name__}" for base in ours[1:] if issubclass(thing, Exception)]
    yield f"class {name}", [*bases, *public]
    if thing.__name__ in _MADE_BY_USERS:
        yield f"function {name}", _parameters(thing, internal)
    for member in public:
        if not inspect.isclass(value := getattr(thing, member, None)):
            yield from _python(f"{name}.{member}", value)


def _controller_library() -> Any:
    """Import it under another name, since a test's own `controller` may be anything."""
    spec = spec_from_file_location(_LIBRARY, PYTHON_LIBRARY / "controller" / "__init__.py")
    spec.loader.exec_module(sys.modules.setdefault(_LIBRARY, module_from_spec(spec)))
    return sys.modules[_LIBRARY]


def _programming() -> Entries:
    for name, module in (
        {name: import_module(name) for name in _MODULES} | {"controller": _controller_library()}
    ).items():
        yield f"module {name}", list(module.__all__)
        for export in module.__all__:
            yield from _python(f"{name}.{export}", getattr(module, export))
    for header in sorted(C_LIBRARY.glob("webots/*.h")):
        yield f"header webots/{header.name}", sorted(set(re.findall(r"\b(wb_\w+)\(", header.read_text("utf-8"))))
    yield "gymnasium environments", [name for name in import_module("gymnasium").registry if name.startswith("vrobot")]
    yield (
        "pytest fixtures",
        [
            name
            for name, it in vars(pytest_plugin).items()
            if hasattr(it, "__wrapped__") and name[0] != "_" and it.__module__ == pytest_plugin.__name__
        ],
    )
    yield "pytest marker vrobot", list(pytest_plugin._SETTINGS)
    activate()
    yield from _python("vrobot_graph", import_module("vrobot_sim.ros.live_graph.client").LiveGraph)


def _command_line() -> Entries:
    for name, command in {"": get_command(app), **commands()}.items():
        words = [word for each in command.params for word in (each.opts if is_flag(each) else each.metavar.split())]
        yield f"command vrobot {name}".strip(), words
    for name, call in CALLS.items():
        yield f"command vrobot call {name}", re.sub(r"(--\S+) \w+", r"\1", usage(call)).split()[1:]
    for kind in ("robot", "world"):
        yield f"templates {kind}", sorted(templates(kind))
    for file, arguments in launch_arguments().items():
        yield f"launch {file}", list(arguments)


def _http() -> Entries:
    yield from ((f"route {way} {path}", []) for way, path in ROUTES if path.startswith("/api/") or "." not in path)
    for name, call in list_calls().items():
        required = call["arguments"].get("required", ())
        yield f"call {name}", [key + "=" * (key not in required) for key in call["arguments"]["properties"]]
    for kind in filter(is_typeddict, (vars(report) | vars(protocol)).values()):
        yield f"answer {kind.__name__}", list(kind.__annotations__)


def _ros() -> Entries:
    yield from ((f"node {name}", parameters) for name, parameters in ros_reference.node_parameters().items())
    yield from ((f"topic {name}", types) for name, (_, types) in ros_reference.topics().items())
    for kind, topics in ros_reference.device_topics().items():
        yield from ((f"topic {name} of {kind}", [type_name]) for name, type_name in topics.items())
    for name, type_name in (ros_reference.services() | ros_reference.standard_services()).items():
        yield f"service {name}", [type_name]
    for name, (_, parts) in ros_reference.interfaces().items():
        for ending, part in zip(["_Request", "_Response"] if len(parts) == 2 else [""], parts, strict=True):
            fields = [it for it in part if not it.value.startswith("=")]
            yield f"message {name}{ending}", [f"{it.name}:{it.kind}={it.value}".rstrip("=") for it in fields]
            if constants := [it.name + it.value for it in part if it not in fields]:
                yield f"constants {name}{ending}", constants


def _within(annotation: Any) -> Iterator[Any]:
    """Yield the models and the choices of words that a key's value may hold."""
    if annotation is DeviceSpec:
        yield from device_specs().values()
    elif get_origin(annotation) is Literal:
        yield from (choice for choice in get_args(annotation) if isinstance(choice, str))
    elif get_origin(annotation) is None and inspect.isclass(annotation) and issubclass(annotation, BaseModel):
        yield annotation
    elif not isinstance(annotation, str):
        given_as = getattr(annotation, "json_schema_input_type", None)
        for inner in filter(None, (*get_args(annotation), given_as)):
            yield from _within(inner)


def _keys(path: str, model: type[BaseModel], above: tuple[type, ...] = ()) -> Entries:
    model.model_rebuild()  # Until its first use, a model knows a later one only by name.
    kinds = list(_within(model.model_fields["type"].annotation)) if "type" in model.model_fields else []
    words, groups = [], []
    for key, field in model.model_fields.items():
        inside = dict.fromkeys(each for part in (field.annotation, *field.metadata) for each in _within(part))
        words.append(key + "=" * (not field.is_required()))
        words += [f"{key}={each}" for each in inside if isinstance(each, str) and (key != "type" or len(kinds) > 1)]
        groups += [(key, each) for each in inside if not isinstance(each, str) and each not in (*above, model)]
    yield f"keys {path}{f'[{kinds[0]}]' if len(kinds) == 1 else ''}", words
    for key, group in groups:
        yield from _keys(f"{path}.{key}", group, (*above, model))


def _files() -> Entries:
    for name, model in {
        "design": DesignFile,
        "scenario": ScenarioFile,
        "program": Program,
        "udp": udp_file._File,
    }.items():
        yield from _keys(name, model)


def present() -> Names:
    names: Names = {}
    for thing, words in (*_programming(), *_command_line(), *_http(), *_ros(), *_files()):
        names[thing] = list(dict.fromkeys([*names.get(thing, ()), *words]))
    return names


def stored() -> Names:
    lines = (line.partition(" -> ") for line in LIST.read_text(encoding="utf-8").splitlines()[1:])
    return {thing: words.split() for thing, _, words in lines}


def unlisted(old: Names, new: Names) -> list[str]:
    things = [thing for thing in new if thing not in old]
    return things + [
        f"{thing}: {word}" for thing in new if thing in old for word in new[thing] if word not in old[thing]
    ]


def broken(old: Names, new: Names) -> list[str]:
    """Return a sentence for each change that would break a program or a file of someone's."""
    sentences = [f"{thing} is gone" for thing in old if thing not in new]
    for thing in (thing for thing in old if thing in new):
        kind, before, now = thing.split()[0], old[thing], new[thing]
        lost, gained = [word for word in before if word not in now], [word for word in now if word not in before]
        sentences += [f"{thing} has lost {word}" for word in lost]
        if kind == "message":  # Its type's hash would change, and with it what a node or a bag matches.
            sentences += [f"{thing} has gained {word}" for word in gained]
        if kind in ("function", "call", "keys"):
            sentences += [f"{thing} now needs {word}" for word in gained if "=" not in word and word[0] != "*"]
        in_order = before[: before.index("*")] if "*" in before else before
        if kind in ("function", "message") and not lost and now[: len(in_order)] != in_order:
            sentences.append(f"{thing} has another order")
    return sentences


if __name__ == "__main__":
    names = present()
    if problems := broken(stored(), names):
        sys.exit("\n".join(["Public names are kept for good, so the list was not written:", *problems]))
    lines = (f"{thing} -> {' '.join(words)}" if words else thing for thing, words in names.items())
    LIST.write_text(_HEADING + "".join(f"{line}\n" for line in lines), encoding="utf-8")
    print(f"Wrote {LIST}")

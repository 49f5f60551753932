"""Writes docs/ros-reference.md from the tables and vrobot_msgs: `python tools/ros_reference.py`."""

import ast
import re
from collections.abc import Iterator
from functools import cache
from typing import NamedTuple

from command_reference import ROOT
from markdown_text import prose, table

from vrobot_sim import Simulation
from vrobot_sim.messages.device_topics import robot_sensors
from vrobot_sim.messages.feed import Feed
from vrobot_sim.messages.inputs import PORT_INPUTS, robot_inputs
from vrobot_sim.messages.standard.table import STEP_ACTION, TYPES, standard_name
from vrobot_sim.messages.types import Stamp
from vrobot_sim.ros.bridge.settings import BridgeSettings
from vrobot_sim.sim.calls import ARM_CALLS, CALLS
from vrobot_sim.sim.devices import device_specs
from vrobot_sim.sim.settings import RunSettings

PAGE = ROOT / "docs" / "ros-reference.md"
_INTRODUCTION = """\
<!-- Made by tools/ros_reference.py. Edit the tables and vrobot_msgs, not this page. -->
# ROS reference

Every topic, service, parameter and message. [ROS 2](ros.md), [Services](services.md) and [The bridge](bridge.md)
explain them. A name without a leading slash is in [its robot's namespace](ros.md#several-robots).
"""
# The bridge has no table. The tests hold these against a running one.
BRIDGE_TOPICS = {
    "navigation/move": ("in", ["vrobot_msgs/msg/Move"]),
    "navigation/position": ("in and out", ["vrobot_msgs/msg/NavigationPosition"]),
    "navigation/scan": ("out", ["vrobot_msgs/msg/NavigationScan"]),
}
BRIDGE_SERVICES = {"navigation/hold_scans": "std_srvs/srv/SetBool"}
_KEYS_THAT_ADD_TOPICS = {"camera": {"depth": True}, "button": {"bumper_range": 10}}


class Field(NamedTuple):
    kind: str
    name: str
    value: str
    """`=` and a constant's value, or a field's default, or nothing."""
    comment: str | None
    """None if it shares that of the line above."""


def topics() -> dict[str, tuple[str, list[str]]]:
    """Return the direction and the types of each topic that does not depend on a device."""
    simulation = Simulation.load({"robot": {}}, "room")
    inputs = (*PORT_INPUTS, *robot_inputs(simulation.robot._rig, 0))
    found = {each.name: ("in", list(each.type_names)) for each in inputs}
    for topic in sorted(Feed(simulation, 50).topics):
        found[topic.name] = "out, latched" if topic.latched else "out", [topic.type_name]
    return found | BRIDGE_TOPICS


@cache
def device_topics() -> dict[str, dict[str, str]]:
    """Return the topics, with their types, of a robot's first device of each type, and those that a key adds."""
    found = {}
    for kind in device_specs():
        found[kind] = _topics_of(kind, {})
        if keys := _KEYS_THAT_ADD_TOPICS.get(kind):
            added = {name: it for name, it in _topics_of(kind, keys).items() if name not in found[kind]}
            found[f"{kind} with {', '.join(keys)}"] = added
    return found


def _topics_of(kind: str, keys: dict[str, object]) -> dict[str, str]:
    device, fields = {"name": "controller", "type": kind, "part": "Arm", **keys}, device_specs()[kind].model_fields
    if "port" in fields and fields["port"].is_required():
        device["port"] = "ADC0" if getattr(device_specs()[kind], "answers", None) == "adc" else "D0"
    bench = {"robot": {"parts": [{"name": "Arm", "joint": {"type": "revolute"}}], "devices": [device]}}
    rig = Simulation.load("ur5e" if kind == "ur_controller" else bench, "room").robot._rig
    sensors = (sensor for sensor in robot_sensors(rig, "", Stamp()) if sensor.device.spec.type == kind)
    own = (topic for sensor in sensors for topic, _ in sensor.outputs.values())
    return {re.sub("^controller/", "<device>/", topic.name): topic.type_name for topic in own}


def services() -> dict[str, str]:
    return {call.service_name(): call.type_name for call in CALLS.values()} | BRIDGE_SERVICES


def standard_services() -> dict[str, str]:
    return {standard_name(it): f"simulation_interfaces/{'action' if it == STEP_ACTION else 'srv'}/{it}" for it in TYPES}


def node_parameters() -> dict[str, list[str]]:
    """`sim_node` names some as it declares them, so those come from its source."""
    tree = ast.parse((ROOT / "vrobot_sim" / "ros" / "sim_node.py").read_text(encoding="utf-8"))
    assignments = (list(ast.walk(node)) for node in ast.walk(tree) if isinstance(node, ast.Assign))
    declaring = (nodes for nodes in assignments if any(getattr(node, "id", "") == "parameter" for node in nodes))
    further = [node.value for nodes in declaring for node in nodes if isinstance(node, ast.Constant)]
    return {"sim_node": [*RunSettings.names(), *sorted(further)], "bridge_node": BridgeSettings.names()}


@cache
def interfaces() -> dict[str, tuple[str, list[list[Field]]]]:
    """Return each type's heading comment, and the fields of a message, or those of a request and of a response."""
    found = {}
    for path in sorted((ROOT / "vrobot_msgs").glob("[ms][sr][gv]/*.[ms][sr][gv]")):
        text = path.read_text(encoding="utf-8")
        heading = re.match(r"(#.*\n)*", text)[0]
        parts = [list(_fields(part)) for part in text.removeprefix(heading).split("---\n")]
        found[f"vrobot_msgs/{path.parent.name}/{path.stem}"] = _comment(heading), parts
    return found


def _fields(text: str) -> Iterator[Field]:
    for above, kind, name, value in re.findall(r"^((?:#.*\n|\n)*)(\w\S*) +(\w+) *([^#\n]*)", text, re.MULTILINE):
        yield Field(kind, name, value.strip(), _comment(above) if above else None)


def _comment(lines: str) -> str:
    return prose(" ".join(line.lstrip("# ") for line in lines.splitlines()))


def _type(name: str) -> str:
    short = name.rpartition("/")[2]
    return f"[`{short}`](#{short.lower()})" if name in interfaces() else f"`{name}`"


def _field_rows(parts: list[list[Field]]) -> Iterator[tuple[str, str, str]]:
    """Fields that follow one comment share a row."""
    for label, fields in zip(["In: ", "Out: "] if len(parts) == 2 else [""], parts, strict=True):
        groups: list[list[Field]] = []
        for field in fields:
            if field.comment is not None or not groups or groups[-1][-1].kind != field.kind:
                groups.append([])
            groups[-1].append(field)
        for group in groups:
            names = (
                f"`{it.name}{it.value}`" if it.value[:1] in ("", "=") else f"`{it.name}` ({it.value})" for it in group
            )
            if (group[0].kind, group[0].name) != ("Result", "result"):
                yield label + ", ".join(names), f"`{group[0].kind}`", group[0].comment or ""


def _sections() -> Iterator[str]:
    yield "## Topics\n"
    rows = ((f"`{name}`", way, " or ".join(map(_type, types))) for name, (way, types) in topics().items())
    yield table(["Topic", "Direction", "Type"], rows)
    yield "## Topics of devices\n\nOnly a robot's first lidar has `scan`. Further ones have `<device>/scan`.\n"
    listed = {
        re.sub(r"\b(?!with\b)(\w+)", r"`\1`", kind): ", ".join(f"`{name}` ({_type(it)})" for name, it in own.items())
        for kind, own in device_topics().items()
    }
    yield table(["Device", "Topics"], (row for row in listed.items() if row[1]))
    yield "## Services\n"
    does = {call.service_name(): "Arms only. " * (name in ARM_CALLS) + call.summary for name, call in CALLS.items()}
    does |= dict.fromkeys(BRIDGE_SERVICES, "Hold the bridge's scans back (true), or let them go (false).")
    yield table(["Service", "Type", "Does"], ((f"`{name}`", _type(it), does[name]) for name, it in services().items()))
    yield "These need [`simulation_interfaces`](services.md#the-standard-interfaces), in a release that has them.\n"
    yield table(["Service or action", "Type"], ((f"`{name}`", _type(it)) for name, it in standard_services().items()))
    yield "## Parameters\n"
    yield (
        "Those of `sim_node` mean what the [launch arguments](command-reference.md#launch-arguments) do, and\n"
        "`cell` adds [the cell controller](cell-ros.md). `bridge_node` has [its own](bridge.md#settings).\n"
    )
    rows = ((f"`{node}`", ", ".join(f"`{name}`" for name in names)) for node, names in node_parameters().items())
    yield table(["Node", "Parameters"], rows)
    yield "## vrobot_msgs\n"
    yield (
        "A default is in brackets. A service's request is marked In and its response Out. Every response starts with\n"
        "a [`Result`](#result) named `result`, which the tables leave out.\n"
    )
    for name, (heading, parts) in interfaces().items():
        yield f"### {name.rpartition('/')[2]}\n\n{heading}\n"
        if fields := list(_field_rows(parts)):
            yield table(["Field", "Type", "Meaning"], fields)


def reference_page() -> str:
    return "\n".join([_INTRODUCTION, *_sections()])


if __name__ == "__main__":
    PAGE.write_text(reference_page(), encoding="utf-8")
    print(f"Wrote {PAGE}")

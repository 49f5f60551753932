"""Lays a user's parameter file over the fitted settings, whether it has three lines or is a whole file of Nav2's."""

import re
from collections.abc import Iterable, Sequence

from vrobot_sim.errors import suggest
from vrobot_sim.navigation.packages import Packages
from vrobot_sim.navigation.parameters import Entry, Parameters, Settings, Value

_OF_ONE_ROBOT = re.compile(r"/(scan|odom|map|cmd_vel\w*|(local|global)_costmap/\w+)")
"""Nav2's and slam_toolbox's own files name these from the root, where a robot in a namespace has nothing."""
_FILLED_IN_BY_BRINGUP = {"KEEPOUT_ZONE_ENABLED": "false", "SPEED_ZONE_ENABLED": "false"}
_PACKAGE_FOLDER = re.compile(r"\$\(find-pkg-share +(\w+) *\)")
_STAMPED = "enable_stamped_cmd_vel"
_KILTED = (1, 4)
_SHORTEST_SAFE_TIMEOUT = 100  # milliseconds


def override(settings: Settings, entries: Sequence[Entry], namespace: str, packages: Packages) -> None:
    """Change the settings of the robot in a namespace. An entry that names the namespace wins over others."""
    stamped = None
    for node, parameters in settings.items():
        own = [_adapted(entry, namespace, packages) for entry in entries if _addresses(entry, namespace, node)]
        own.sort(key=lambda entry: ("*" not in entry.nodes, _addresses(entry, "", node) is False))
        _merge(parameters, own)
        for name, value in parameters.items():
            parameters[name] = _in_namespace(node, name, value, namespace)
        stamped = parameters.get(_STAMPED, stamped)
    for parameters in settings.values():
        parameters["use_sim_time"] = True
        if stamped is not None:  # Nodes that disagree on the type do not hear each other.
            parameters[_STAMPED] = stamped
    if "bt_navigator" in settings and packages.version("nav2_bt_navigator") >= _KILTED:
        settings["bt_navigator"].pop("error_code_names", None)  # Jazzy's files have it, and Kilted refuses to start.


def doubts(entries: Sequence[Entry], stacks: dict[str, Settings]) -> list[str]:
    """Return warnings of what a file asks in vain, or to its harm. `stacks` has the final settings, by namespace."""
    running = [(namespace, node) for namespace, settings in stacks.items() for node in settings]
    idle = list(dict.fromkeys(each.nodes for each in entries if not any(_addresses(each, *at) for at in running)))
    warnings = []
    if idle:
        hint = f" {suggest(idle[0], (node for _, node in running))}" if len(idle) == 1 else ""
        warnings.append(f"{entries[0].file} has settings for nodes that are not started: {', '.join(idle)}.{hint}")
    timeouts = (settings.get("bt_navigator", {}).get("default_server_timeout") for settings in stacks.values())
    if any(isinstance(timeout, int) and timeout < _SHORTEST_SAFE_TIMEOUT for timeout in timeouts):
        warnings.append(
            f"With a default_server_timeout below {_SHORTEST_SAFE_TIMEOUT} ms, goals fail at random on a busy machine."
        )
    return warnings


def _addresses(entry: Entry, namespace: str, node: str) -> bool:
    steps = {"**": "(/[^/]+)*", "*": "/[^/]+"}
    pattern = "".join(steps.get(step, re.escape(f"/{step}")) for step in entry.nodes.strip("/").split("/"))
    names: Iterable[str] = (node, node.rpartition("/")[2])
    return any(re.fullmatch(pattern, f"{prefix}/{name}") for name in names for prefix in ("", namespace))


def _adapted(entry: Entry, namespace: str, packages: Packages) -> Entry:
    """Do to a value what Nav2's own launch files would."""
    if not isinstance(text := entry.written, str):
        return entry

    def folder(found: re.Match[str]) -> str:
        if (share := packages.share(found[1])) is None:
            raise entry.error(f"the package {found[1]} is not installed, or not sourced.")
        return str(share)

    text = _PACKAGE_FOLDER.sub(folder, _FILLED_IN_BY_BRINGUP.get(text, text)).replace("<robot_namespace>", namespace)
    if entry.name.endswith(".plugin") and text.startswith("nav2_"):
        text = text.replace("/", "::")  # as they were named before Jazzy
    return entry._replace(written=text)


def _merge(parameters: Parameters, entries: Sequence[Entry]) -> None:
    fitted = dict(parameters)
    for entry in entries:
        if entry.name.endswith(".plugin") and entry.written != fitted.get(entry.name):
            for name in fitted:  # They were meant for another plugin.
                if name.startswith(entry.name.removesuffix("plugin")):
                    parameters.pop(name, None)
        if entry.name == "robot_radius":  # Any footprint would win over it.
            parameters.pop("footprint", None)
    for entry in entries:
        value = entry.value(fitted.get(entry.name))
        if value == []:  # ROS cannot read an empty list.
            parameters.pop(entry.name, None)
        elif value != "" or entry.name != "yaml_filename":
            parameters[entry.name] = value


def _in_namespace(node: str, name: str, value: Value, namespace: str) -> Value:
    if not isinstance(value, str) or not value or not name.endswith(("topic", "map_name")):
        return value
    if _OF_ONE_ROBOT.fullmatch(value):
        return namespace + value
    # Kilted looks for a costmap's relative topics beside the robot's others, and Jazzy under the costmap.
    return f"{namespace}/{value}" if node.endswith("_costmap") and value[0] not in "/~" else value

"""What a file of ros2_control's parameters asks for. It runs on the Python of `ros2 launch`."""

from collections.abc import Mapping

from vrobot_sim.errors import VrobotError

_SECOND_OWNERS = {
    "JointStateBroadcaster": ("use_local_topics", True, "/joint_states"),
    "DiffDriveController": ("enable_odom_tf", False, "the transform from odom"),
    "OmniWheelDriveController": ("enable_odom_tf", False, "the transform from odom"),
}
"""The setting that keeps each class of controller from publishing what the simulator does."""


def controller_types(settings: object, label: str) -> dict[str, str]:
    """Return the type of each controller, by name. Refuse any that would compete with the simulator."""
    values = _flattened(settings)
    types = {
        path[-2]: str(value)
        for path, value in values.items()
        if len(path) == 3 and (path[0], path[2]) == ("controller_manager", "type")
    }
    if not types:
        raise VrobotError(f"{label} names no controller. Give each a type under controller_manager's ros__parameters.")
    for name, kind in types.items():
        if rule := _SECOND_OWNERS.get(kind.rpartition("/")[2]):
            key, needed, what = rule
            if values.get((name, key), values.get((key,))) is not needed:
                raise VrobotError(
                    f"{label}: {name} would publish {what}, as the simulator does. "
                    f"Add '{key}: {str(needed).lower()}' to its ros__parameters."
                )
    return types


def _flattened(node: object, path: tuple[str, ...] = ()) -> dict[tuple[str, ...], object]:
    """Return the values by their node's name and their own, however those are nested, dotted or wildcarded."""
    if not isinstance(node, Mapping):
        return {path: node}
    values: dict[tuple[str, ...], object] = {}
    for key, child in node.items():
        steps = (
            step for step in str(key).replace("/", ".").split(".") if step not in ("", "*", "**", "ros__parameters")
        )
        values |= _flattened(child, (*path, *steps))
    return values

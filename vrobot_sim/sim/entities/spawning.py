"""Adding an entity of any sort."""

from collections.abc import Collection, Mapping

from vrobot_sim.design.files import Design
from vrobot_sim.design.model import InvalidValueError, fold
from vrobot_sim.design.names import parse_topic, ros_name
from vrobot_sim.design.urdf.options import UrdfOptions
from vrobot_sim.design.values import parse_name
from vrobot_sim.errors import CommandError
from vrobot_sim.sim.body import Pose, beside
from vrobot_sim.sim.entities.arrivals import note_arrival
from vrobot_sim.sim.entities.entity import entities
from vrobot_sim.sim.entities.errors import BadNameError, BadNamespaceError, NameTakenError
from vrobot_sim.sim.entities.placement import Placement, compose, floor_pose, setting_down
from vrobot_sim.sim.entities.resources import Item, read_resource
from vrobot_sim.sim.fleet import RESERVED_NAMESPACES
from vrobot_sim.sim.naming import free_name
from vrobot_sim.sim.simulation import Simulation

_LONGEST_NAMESPACE = 60


def spawn(
    simulation: Simulation,
    placement: Placement,
    uri: str = "",
    text: str = "",
    name: str = "",
    allow_renaming: bool = False,
    namespace: str = "",
    resource: Design | Item | None = None,
) -> str:
    """Add a robot, an obstacle, a piece or an actor, and return its name. A replay has read its `resource` already."""
    resource = resource or read_resource(uri, text, UrdfOptions({}, simulation._package_paths))
    known = entities(simulation)
    if isinstance(resource, Item):
        name = _choose_name(name or getattr(resource.spec, "name", None), resource.kind, allow_renaming, known)
        _add_item(simulation, resource, name, floor_pose(placement, known))
    else:
        assert resource.robot is not None
        name = _choose_name(name or resource.robot.name, "robot", allow_renaming, known)
        _add_robot(simulation, resource, name, floor_pose(placement, known), namespace.strip())
    return name


def _choose_name(given: str | None, kind: str, allow_renaming: bool, taken: Collection[str]) -> str:
    if not given and not allow_renaming:
        raise BadNameError(f"The {kind} has no name. Give it one, or set allow_renaming.")
    try:
        name = parse_name(given or kind)
    except InvalidValueError as error:
        raise BadNameError(f"name: {error}") from None
    if (free := free_name(name, taken)) != name and not allow_renaming:
        raise NameTakenError(f"There is an entity named {name!r} already. Choose another, or set allow_renaming.")
    return free


def _add_robot(simulation: Simulation, design: Design, name: str, pose: Pose, namespace: str) -> None:
    chosen = _check_namespace(simulation, design, namespace) if namespace else None
    with setting_down(simulation._context, pose):
        simulation.add_robot(design, name, pose)
    if chosen is not None:
        simulation._rigs[name].namespace = chosen


def _check_namespace(simulation: Simulation, design: Design, given: str) -> str:
    """Return it with no slash at either end, if no topic in it can be that of another robot."""
    try:
        namespace = given.strip("/") and parse_topic(given.rstrip("/"))
    except InvalidValueError:
        rule = "Use letters, digits and single underscores, as in fleet/robot_1."
        raise BadNamespaceError(f"{given!r} is not a namespace. {rule}") from None
    if len(namespace) > _LONGEST_NAMESPACE:
        raise BadNamespaceError(f"The namespace is too long. The most is {_LONGEST_NAMESPACE} characters.")
    assert design.robot is not None
    owners = dict.fromkeys((f"{each}/" for each in RESERVED_NAMESPACES), "the simulator")
    for rig in simulation._rigs.values():
        owners |= dict.fromkeys(_prefixes(rig.namespace, rig.devices), f"the robot {rig.name!r}")
    for wanted in _prefixes(namespace, [device.name for device in design.robot.tree.devices]):
        for taken, owner in owners.items():
            if wanted.startswith(taken) or taken.startswith(wanted):
                raise BadNamespaceError(f"The namespace {given!r} has names in it that belong to {owner}.")
    return namespace


def _prefixes(namespace: str, devices: Collection[str]) -> list[str]:
    """Return what a robot's topics start with. `/` stands for those that are in no namespace."""
    return [f"{namespace}/"] if namespace else ["/", *(f"{ros_name(device)}/" for device in devices)]


def _add_item(simulation: Simulation, item: Item, name: str, origin: Pose) -> None:
    """The places in an item's design are measured from `origin`."""
    world, context, spec = simulation.world, simulation._context, item.spec
    if item.kind == "actor":
        route = [beside(origin, *waypoint) for waypoint in spec.waypoints]
        with setting_down(context, route[0]):
            waypoints = [[f"{x:.9f} m", f"{y:.9f} m"] for x, y, _ in route]
            world.add_actor(_with(item.content, name=name, waypoints=waypoints))
        return
    pose = compose(origin, Pose._make((*spec.position, spec.heading)))
    if item.kind == "obstacle":
        with setting_down(context, pose):
            note_arrival(simulation, "obstacle", world.add_obstacle(_with(item.content, name=name), pose), pose)
        return
    if spec.id in context.pieces.by_id:
        raise CommandError(f"There is a piece with the id {spec.id} already. Leave the id out to get a new one.")
    with setting_down(context, pose):
        note_arrival(simulation, "piece", world.add_piece(item.content, pose), pose, name)


def _with(content: Mapping[str, object], **changes: object) -> dict[str, object]:
    return {key: value for key, value in content.items() if fold(key) not in changes} | changes

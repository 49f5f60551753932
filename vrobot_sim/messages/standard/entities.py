"""The services that list, describe, move, spawn and delete entities."""

import math
from collections.abc import Sequence
from typing import Any

from vrobot_sim.design.files import templates
from vrobot_sim.design.links import WORLD
from vrobot_sim.errors import CommandError, DesignError
from vrobot_sim.messages.standard.results import NOT_FOUND, OK, Codes, Fields, attempt, result
from vrobot_sim.sim.clock import NANOSECONDS
from vrobot_sim.sim.commands import Command
from vrobot_sim.sim.entities import errors
from vrobot_sim.sim.entities.placement import Placement
from vrobot_sim.sim.runner import Runner

_NO_BOUNDS, _BOX, _SPHERE = 0, 1, 3
_ALL_TAGS = 1
_CATEGORIES = {("robot",): 1, ("actor", "person"): 2, ("obstacle",): 5}
"""By the tags that an entity's own start with."""
_DYNAMIC_OBJECT = 4
_INVALID_POSE, _SOME_FAILED = 101, 150
_SPAWN_CODES: Codes = (
    (errors.NameTakenError, 101),
    (errors.BadNameError, 102),
    (errors.FormatError, 103),
    (errors.NoResourceError, 104),
    (errors.BadNamespaceError, 105),
    (errors.MissingMeshError, 107),
    (errors.BadMeshError, 108),
    (errors.BadPoseError, 109),
    (errors.ResourceNotFoundError, NOT_FOUND),
    (DesignError, 106),
)


class Entities:
    def __init__(self, runner: Runner) -> None:
        self._runner = runner

    def get_entities(self, request: Fields) -> Fields:
        return {"entities": [each["name"] for each in self._matching(request["filters"])], **result()}

    def get_entities_states(self, request: Fields) -> Fields:
        found = self._matching(request["filters"])
        return {"entities": [each["name"] for each in found], "states": list(map(_state, found)), **result()}

    def get_entity_state(self, request: Fields) -> Fields:
        return {"state": _state(self._entity(request)), **result()}

    def get_entity_info(self, request: Fields) -> Fields:
        entity = self._entity(request)
        return {"info": {"category": {"category": _category(entity)}, "tags": entity["tags"]}, **result()}

    def get_entity_bounds(self, request: Fields) -> Fields:
        lowest, highest = self._entity(request)["bounds"]
        return {"bounds": {"type": _BOX, "points": [_vector(*highest), _vector(*lowest)]}, **result()}

    def set_entity_state(self, request: Fields) -> Fields:
        """Before 2.0 there are no flags, and everything is set."""
        state = request["state"]
        arguments = {
            "name": request["entity"],
            "placement": _placement(state),
            "set_pose": request.get("set_pose", True),
            "twist": _six(state["twist"]) if request.get("set_twist", True) else None,
            "accelerates": request.get("set_acceleration", True) and any(_six(state["acceleration"])),
        }
        return attempt(lambda: self._change("set_entity_state", arguments), [(errors.BadPoseError, _INVALID_POSE)])

    def delete_entity(self, request: Fields) -> Fields:
        return self._change("delete_entity", {"name": request["entity"]})

    def spawn_entity(self, request: Fields) -> Fields:
        resource = request.get("entity_resource", request)
        arguments = {
            "placement": _placement(request["initial_pose"]),
            "uri": resource["uri"],
            "text": resource["resource_string"],
            "name": request["name"],
            "allow_renaming": request["allow_renaming"],
            "namespace": request["entity_namespace"],
        }

        def spawn() -> Fields:
            name, warnings = self._runner.ask(Command("spawn_entity", arguments))
            return {"entity_name": name, **result(OK, *warnings)}

        return attempt(spawn, _SPAWN_CODES)

    def spawn_entities(self, request: Fields) -> Fields:
        results = [self.spawn_entity(each) for each in request["spawn_requests"]]
        failed = sum(each["result"]["result"] != OK for each in results)
        overall = result(_SOME_FAILED, f"{failed} of {len(results)} were not spawned.") if failed else result()
        return {"results": results, **overall}

    def get_spawnables(self, request: Fields) -> Fields:
        spawnables = [{"uri": name, "description": f"The robot template {name}."} for name in templates("robot")]
        unknown = [f"The source {source!r} is not known." for source in request["sources"]]
        return {"spawnables": spawnables, **result(OK, *unknown)}

    def _change(self, command: str, arguments: Fields) -> Fields:
        return result(OK, *self._runner.ask(Command(command, arguments))[1])

    def _entity(self, request: Fields) -> Any:
        return self._runner.ask(Command("get_entity", {"name": request["entity"]}))[0]

    def _matching(self, filters: Fields) -> list[Fields]:
        tags = filters["tags"]
        if tags["filter_mode"] > _ALL_TAGS:
            raise CommandError(f"The tags' filter_mode is 0 (any) or 1 (all), not {tags['filter_mode']}.")
        arguments = {"pattern": filters["filter"], "tags": tags["tags"], "all_tags": tags["filter_mode"] == _ALL_TAGS}
        found, _ = self._runner.ask(Command("get_entities", arguments | _region(filters["bounds"])))
        categories = {each["category"] for each in filters["categories"]}
        return [each for each in found if not categories or _category(each) in categories]


def _region(bounds: Fields) -> dict[str, Any]:
    points = [_xyz(point) for point in bounds["points"]]
    if bounds["type"] == _NO_BOUNDS:
        return {}
    if bounds["type"] not in (_BOX, _SPHERE):
        raise errors.UnsupportedError(f"Bounds are a box (1) or a sphere (3), not of the type {bounds['type']}.")
    if len(points) != 2:
        raise CommandError(f"A box or a sphere is given by 2 points, not {len(points)}.")
    return {"box": points} if bounds["type"] == _BOX else {"sphere": [points[0], points[1][0]]}


def _category(entity: Fields) -> int:
    tags = tuple(entity["tags"])
    return next((number for first, number in _CATEGORIES.items() if tags[: len(first)] == first), _DYNAMIC_OBJECT)


def _xyz(vector: Fields) -> list[float]:
    return [vector[axis] for axis in "xyz"]


def _six(motion: Fields) -> list[float]:
    return _xyz(motion["linear"]) + _xyz(motion["angular"])


def _placement(stamped: Fields) -> Placement:
    pose = stamped["pose"]
    xyzw = [pose["orientation"][axis] for axis in "xyzw"]
    return {"frame": stamped["header"]["frame_id"], "position": _xyz(pose["position"]), "xyzw": xyzw}


def _vector(x: float, y: float, z: float) -> Fields:
    return {"x": x, "y": y, "z": z}


def _motion(planar: Sequence[float]) -> Fields:
    x, y, turn = planar
    return {"linear": _vector(x, y, 0.0), "angular": _vector(0.0, 0.0, turn)}


def _state(entity: Fields) -> Fields:
    (x, y, yaw), (seconds, nanoseconds) = entity["pose"], divmod(entity["time_ns"], NANOSECONDS)
    orientation = {"x": 0.0, "y": 0.0, "z": math.sin(yaw / 2), "w": math.cos(yaw / 2)}
    return {
        "header": {"stamp": {"sec": seconds, "nanosec": nanoseconds}, "frame_id": WORLD},
        "pose": {"position": _vector(x, y, entity["z"]), "orientation": orientation},
        "twist": _motion(entity["twist"]),
        "acceleration": _motion(entity["acceleration"]),
    }

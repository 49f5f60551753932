"""The table of the standard's services, with the features that each one brings."""

import re
from collections.abc import Callable, Collection, Mapping
from functools import partial

from vrobot_sim import __version__
from vrobot_sim.messages.standard.control import Control
from vrobot_sim.messages.standard.entities import Entities
from vrobot_sim.messages.standard.results import Fields, attempt
from vrobot_sim.sim.runner import Runner

STEP_ACTION = "SimulateSteps"

_FEATURES: Mapping[str, Mapping[str, int]] = {
    "GetSimulationState": {"SIMULATION_STATE_GETTING": 24},
    "SetSimulationState": {"SIMULATION_STATE_SETTING": 25, "SIMULATION_STATE_PAUSE": 26},
    "ResetSimulation": {
        "SIMULATION_RESET": 20,
        "SIMULATION_RESET_TIME": 21,
        "SIMULATION_RESET_STATE": 22,
        "SIMULATION_RESET_SPAWNED": 23,
    },
    "StepSimulation": {"STEP_SIMULATION_SINGLE": 31, "STEP_SIMULATION_MULTIPLE": 32},
    STEP_ACTION: {"STEP_SIMULATION_ACTION": 33},
    "SpawnEntity": {"SPAWNING": 0, "SPAWNING_RESOURCE_STRING": 9},
    "SpawnEntities": {"SPAWNING_ENTITIES": 50},
    "GetSpawnables": {"SPAWNABLES": 14},
    "DeleteEntity": {"DELETING": 1},
    "GetEntities": {"ENTITY_TAGS": 4, "ENTITY_BOUNDS_BOX": 6, "ENTITY_CATEGORIES": 8},
    "GetEntitiesStates": {},
    "GetEntityState": {"ENTITY_STATE_GETTING": 10},
    "SetEntityState": {"ENTITY_STATE_SETTING": 11},
    "GetEntityInfo": {"ENTITY_INFO_GETTING": 12},
    "GetEntityBounds": {"ENTITY_BOUNDS": 5},
    "GetSimulatorFeatures": {},  # It comes last, so that whoever finds it can count on the rest.
}
TYPES = tuple(_FEATURES)


def _snake_case(type_name: str) -> str:
    return re.sub(r"(?<!^)(?=[A-Z])", "_", type_name).lower()


def standard_name(type_name: str) -> str:
    return f"/sim/{_snake_case(type_name)}"


def responders(runner: Runner, installed: Collection[str] = TYPES) -> dict[str, Callable[[Fields], Fields]]:
    """Return what answers each service, by its type. None of them may be called on the runner's thread."""
    offered = [name for name in TYPES if name in installed]
    features = {
        "features": sorted(number for name in offered for number in _FEATURES[name].values()),
        "spawn_formats": ["urdf", "vrobot"],
        "custom_info": f"vrobot {__version__}, a kinematic simulator. Entities stand upright on a level floor.",
    }
    groups = Control(runner), Entities(runner)
    answers = {
        name: getattr(it, _snake_case(name)) for name in offered for it in groups if hasattr(it, _snake_case(name))
    }
    answers["GetSimulatorFeatures"] = lambda _: {"features": features}
    return {name: partial(_respond, answer) for name, answer in answers.items()}


def _respond(answer: Callable[[Fields], Fields], request: Fields) -> Fields:
    return attempt(partial(answer, request))

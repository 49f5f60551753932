"""What a launch file has to start for each robot, with the maps and settings that it reads."""

import math
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from vrobot_sim.design.map_writer import write_map
from vrobot_sim.design.world import WorldSpec
from vrobot_sim.errors import DesignError, VrobotError, suggest
from vrobot_sim.navigation.fitting import allow_for_company, nav2_settings, slam_settings
from vrobot_sim.navigation.maps import navigation_map
from vrobot_sim.navigation.overrides import doubts, override
from vrobot_sim.navigation.packages import Packages
from vrobot_sim.navigation.parameters import Parameters, Settings, read_entries, write_settings
from vrobot_sim.navigation.vehicle import Vehicle
from vrobot_sim.sim.simulation import Simulation

LOCALIZATIONS = ("amcl", "slam", "truth")

_MANAGER = "lifecycle_manager_navigation"
_COMPONENTS = {
    "map_server": ("nav2_map_server", "nav2_map_server::MapServer"),
    "amcl": ("nav2_amcl", "nav2_amcl::AmclNode"),
    "controller_server": ("nav2_controller", "nav2_controller::ControllerServer"),
    "smoother_server": ("nav2_smoother", "nav2_smoother::SmootherServer"),
    "planner_server": ("nav2_planner", "nav2_planner::PlannerServer"),
    "behavior_server": ("nav2_behaviors", "behavior_server::BehaviorServer"),
    "velocity_smoother": ("nav2_velocity_smoother", "nav2_velocity_smoother::VelocitySmoother"),
    "collision_monitor": ("nav2_collision_monitor", "nav2_collision_monitor::CollisionMonitor"),
    "bt_navigator": ("nav2_bt_navigator", "nav2_bt_navigator::BtNavigator"),
    "waypoint_follower": ("nav2_waypoint_follower", "nav2_waypoint_follower::WaypointFollower"),
    _MANAGER: ("nav2_lifecycle_manager", "nav2_lifecycle_manager::LifecycleManager"),
}
_BEFORE_THE_SMOOTHER = ("controller_server", "behavior_server", "velocity_smoother")
"""Their `cmd_vel` is `cmd_vel_nav`, which leaves the collision monitor as the one node that drives the robot."""


@dataclass(frozen=True)
class Stack:
    """The nodes that localise and steer one robot."""

    vehicle: Vehicle
    settings: Settings
    folder: Path

    @property
    def packages(self) -> Iterator[str]:
        """Those of its nodes, and of Nav2's own plugins."""
        for node, parameters in self.settings.items():
            if node in _COMPONENTS:
                yield from (_COMPONENTS[node][0], "rclcpp_components")
            elif node == "slam_toolbox":
                yield node
            plugins = (str(value) for name, value in parameters.items() if name.endswith(".plugin"))
            yield from (plugin.partition("::")[0] for plugin in plugins if plugin.startswith(("nav2_", "dwb_")))

    def describe(self) -> dict[str, Any]:
        """Return what `ros/launching.py` needs, as plain data."""
        views = {"scan": self.vehicle.scanner.topic, "camera/image_raw": self.vehicle.camera_topic}
        return {
            "views": {shown: topic for shown, topic in views.items() if topic},
            "namespace": self.vehicle.namespace,
            "parameters": str(self.folder / "params.yaml"),
            "slam": "slam_toolbox" in self.settings,
            "components": [
                {
                    "name": node,
                    "package": _COMPONENTS[node][0],
                    "plugin": _COMPONENTS[node][1],
                    "remappings": {"cmd_vel": "cmd_vel_nav"} if node in _BEFORE_THE_SMOOTHER else {},
                }
                for node in self.settings
                if node in _COMPONENTS
            ],
        }


@dataclass(frozen=True)
class Plan:
    stacks: list[Stack]
    warnings: list[str]


def parse_localization(given: str) -> str:
    if (name := given.strip().casefold() or "amcl") not in LOCALIZATIONS:
        raise VrobotError(f"localization: there is no {given!r}. {suggest(given, LOCALIZATIONS)}")
    return name


def make_plan(
    simulation: Simulation,
    folder: Path,
    packages: Packages,
    *,
    localization: str = "amcl",
    nav2: bool = True,
    params_file: Path | None = None,
    speed: float = 1.0,
) -> Plan:
    """Fit a stack to each robot of a simulation that has not moved yet, and write its files into a folder."""
    entries = read_entries(params_file) if params_file else []
    world = simulation.world._spec
    vehicles, warnings = _vehicles(simulation)
    stacks = []
    for vehicle in vehicles:
        own_folder = folder.absolute() / vehicle.namespace.lstrip("/")
        own_folder.mkdir(parents=True, exist_ok=True)
        settings = _settings(vehicle, world, own_folder, localization, nav2)
        if nav2:
            allow_for_company(settings, vehicle, [other for other in vehicles if other is not vehicle])
        settings["localization_node"] = _localization_node(vehicle, localization, nav2)
        override(settings, entries, vehicle.namespace, packages)
        del settings["localization_node"]["use_sim_time"]  # It has to bring SLAM up while time stands still.
        write_settings(settings, vehicle.namespace, own_folder / "params.yaml")
        stacks.append(Stack(vehicle, settings, own_folder))
        if (world.floor.walls or world.map) and vehicle.scanner.height > world.floor.wall_height:
            warnings.append(
                f"The lidar of {vehicle.name!r} is {vehicle.scanner.height:.2f} m up, and looks over the walls. "
                "Raise the world's floor.wall_height."
            )
    warnings += doubts(entries, {stack.vehicle.namespace: stack.settings for stack in stacks})
    if nav2 and speed > 1:
        warnings.append(
            "Nav2 steers by the wall clock, so with a speed above 1 it reacts late: robots overshoot, and end up "
            "facing the wrong way even when a goal succeeds."
        )
    return Plan(stacks, warnings)


def _vehicles(simulation: Simulation) -> tuple[list[Vehicle], list[str]]:
    """One robot that cannot navigate does not hold up the others."""
    vehicles, errors = [], []
    for rig in simulation._rigs.values():
        try:
            vehicles.append(Vehicle.of(rig))
        except DesignError as error:
            errors.append(error)
    if not vehicles:
        raise errors[0]
    return vehicles, [f"{error} It is left standing." for error in errors]


def _settings(vehicle: Vehicle, world: WorldSpec, folder: Path, localization: str, nav2: bool) -> Settings:
    settings = slam_settings(vehicle) if localization == "slam" else {}
    if not nav2:
        return settings
    map_file = None if localization == "slam" else folder / "map.yaml"
    if map_file:
        write_map(navigation_map(world, vehicle.scanner.height), map_file)
    settings |= nav2_settings(vehicle, map_file, math.hypot(*world.floor.size), amcl=localization == "amcl")
    managed = [node for node in settings if node in _COMPONENTS]
    # The nodes share a process, so bonds would tell nothing, and one late heartbeat would take them all down.
    for node in managed:
        settings[node]["bond_heartbeat_period"] = 0.0
    return settings | {_MANAGER: {"autostart": True, "node_names": [*managed], "bond_timeout": 0.0}}


def _localization_node(vehicle: Vehicle, localization: str, nav2: bool) -> Parameters:
    turn = vehicle.top_turn_speed
    speed = math.hypot(vehicle.top_speed, vehicle.top_sideways_speed) + abs(vehicle.axle) * turn
    return {"localization": localization, "nav2": nav2, "top_speed": speed, "top_turn_speed": turn}

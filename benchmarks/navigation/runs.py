"""The runs: which robot goes where. Places are metres in the world's frame, and headings are degrees."""

import json
import os
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from ruamel.yaml import YAML

from vrobot_sim.design.files import templates
from vrobot_sim.navigation.packages import Packages

Goal = tuple[float, float, float]

_SAMPLES = Path(os.environ.get("VROBOT_SAMPLES") or Path(__file__).resolve().parents[3] / "shared" / "samples")
_NOISE = "10 mm"
_DRIFT = {"source": "wheels", "slip": "1 %", "scale_error": "0.5 %", "wheel_errors": {"Left Wheel": "0.2 %"}}


@dataclass(frozen=True)
class Run:
    title: str
    robot: str | Path = "rover"
    world: str | Path = "flat"
    goals: Mapping[str, Sequence[Goal]] = field(default_factory=dict)
    """By namespace. The robots set off for their nth goals together."""
    route: Sequence[tuple[float, float]] = ()
    """In place of goals: where the robot is driven while slam_toolbox alone runs."""
    localization: str = "amcl"
    rough_range: float | None = None
    """Give the rover a noisy lidar of this range, and odometry that drifts."""
    starts: Mapping[str, Goal] = field(default_factory=dict)
    """Several robots, by name."""
    reset_during: int | None = None
    """The index of the goal in the course of which the simulation is reset. That goal is then sent again."""
    seed: int = 0
    needs: Sequence[str] = ()

    @property
    def launch_file(self) -> str:
        return "slam.launch.py" if self.route else "nav2.launch.py"

    def missing(self) -> str | None:
        """Return what it needs and does not have."""
        slam = ["slam_toolbox"] if self.route or self.localization == "slam" else []
        names = ["vrobot_sim", "nav2_msgs", *slam, *([] if self.route else ["nav2_bt_navigator"]), *self.needs]
        if absent := [name for name in names if Packages().share(name) is None]:
            return f"no sourced ROS 2 has {', '.join(absent)}"
        if absent := [str(it) for it in (self.robot, self.world) if isinstance(it, Path) and not it.exists()]:
            return f"there is no {absent[0]}; set VROBOT_SAMPLES to the folder that has it"
        return None

    def arguments(self, folder: Path) -> dict[str, str]:
        """Write the designs that it needs into a folder, and return the launch file's arguments."""
        robot, world = self.robot, self.world
        if self.rough_range:
            design = YAML(typ="safe").load(templates("robot")[str(robot)])
            design["robot"]["odometry"] = _DRIFT
            lidar = next(device for device in design["robot"]["devices"] if device["type"] == "lidar")
            lidar |= {"noise": _NOISE, "max_range": f"{self.rough_range} m"}
            (robot := folder / "robot.json").write_text(json.dumps(design))
        if self.starts:
            design = YAML(typ="safe").load(templates("world")[str(world)])
            design["world"]["robots"] = [
                {"name": name, "start": {"position": [f"{x} m", f"{y} m"], "heading": heading}}
                for name, (x, y, heading) in self.starts.items()
            ]
            (world := folder / "world.json").write_text(json.dumps(design))
        chosen = {} if self.route else {"localization": self.localization}
        return {"robot": str(robot), "world": str(world), "seed": str(self.seed), "bridge_port": "0", **chosen}


_FLAT = [
    (-3.2, 1.7, 90), (-0.3, 2.6, 0), (3.0, 1.9, -90), (3.8, -0.5, 180), (2.3, -2.3, 45),
    (-0.4, -2.7, 180), (-3.6, -1.7, 0), (1.4, 0.9, 135), (-0.4, 0.9, -45), (-3.5, -0.5, 0),
]  # fmt: skip
_FLAT_TOUR = [
    (-2.55, -0.5), (-2.55, 0.9), (-3.4, 2.0), (-2.4, 2.25), (-0.6, 2.35), (0.1, 1.95), (1.5, 1.95), (3.6, 2.1),
    (2.35, 1.0), (2.35, -0.5), (3.9, -0.5), (2.85, -0.6), (2.85, -1.9), (2.2, -2.6), (2.85, -1.9), (2.85, -0.5),
    (-1.05, -0.5), (-1.05, -1.7), (-3.6, -1.7), (-1.8, -1.75), (-0.4, -2.8), (-1.05, -1.7), (-1.05, -0.5), (-3.5, -0.5),
]  # fmt: skip
_ROUND_A_RESET = {"": [(-0.3, 2.6, 0), (3.0, 1.9, -90), (-0.4, -2.7, 180), (-3.2, 1.7, 90)]}
_THREE_ROOMS = {"": [(-0.3, 2.0, 0), (3.0, 1.9, -90), (-0.4, -2.7, 180)]}

RUNS = {
    "flat-1": Run("The rover in the flat", goals={"": _FLAT}),
    "flat-2": Run("The same, with noise and drift", goals={"": _FLAT}, rough_range=12, seed=2),
    "flat-3": Run("The same, with another seed", goals={"": _FLAT}, rough_range=12, seed=3),
    "turtlebot3": Run(
        "The TurtleBot3 URDF in tb3_sandbox.yaml",
        _SAMPLES / "robots/turtlebot3_description/urdf/turtlebot3_burger.urdf",
        _SAMPLES / "maps/tb3_sandbox.yaml",
        {"": [(-2.0, -0.5, 0), (0.55, 1.7, 90), (1.8, -0.55, -90), (-0.55, -1.7, 180), (-0.55, 0.55, 45)]},
    ),
    "pair": Run(
        "Two rovers that pass in the hall",
        goals={"/a": [(3.0, 1.9, 90)], "/b": [(-3.6, -1.7, 180)]},
        starts={"a": (-3.5, -0.5, 0), "b": (3.8, -0.5, 180)},
    ),
    "slam-12": Run("slam_toolbox, 12 m lidar, noise and drift", route=_FLAT_TOUR, rough_range=12),
    "slam-3.5": Run("slam_toolbox, 3.5 m lidar, noise and drift", route=_FLAT_TOUR, rough_range=3.5),
    **{
        f"reset-{name}": Run(
            f"A reset in mid-goal, with {name}", goals=_ROUND_A_RESET, localization=name, rough_range=12, reset_during=1
        )
        for name in ("amcl", "slam", "truth")
    },
    "mecanum": Run("The mecanum robot in the flat", "mecanum", goals=_THREE_ROOMS, needs=["nav2_mppi_controller"]),
    "car": Run(
        "A car in the flat", Path(__file__).with_name("car.yaml"), goals=_THREE_ROOMS, needs=["nav2_smac_planner"]
    ),
    "linorobot2": Run(
        "The linorobot2 xacro in depot.yaml",
        _SAMPLES / "robots/linorobot2_description/urdf/robots/2wd.urdf.xacro",
        _SAMPLES / "maps/depot.yaml",
        {"": [(5.0, 3.0, 0), (12.0, 0.5, -90), (3.0, -4.0, 180)]},
    ),
    "warehouse": Run(
        "The rover among the warehouse's people",
        world="warehouse",
        goals={"": [(-0.5, 3.8, 0), (7.2, 2.0, -90), (2.0, -3.9, 180)]},
    ),
    "maze": Run("The rover in the maze", world="maze", goals={"": [(3.6, 2.8, 45)]}),
}

"""The user's own program or launch file, as the thing under test."""

import math
from typing import Annotated, Literal

from pydantic import BeforeValidator, PlainValidator, model_validator

from vrobot_sim.design.model import InvalidValueError, Model, fold, quote, setting
from vrobot_sim.design.units import Quantity
from vrobot_sim.design.values import Name
from vrobot_sim.regression.scenarios.format.values import Names, Span, Text, Time

KEPT_APART = ("ROS_DOMAIN_ID", "ROS_AUTOMATIC_DISCOVERY_RANGE")
WAYS_OFF_THE_MACHINE = (
    "ROS_STATIC_PEERS",
    "ROS_DISCOVERY_SERVER",
    "ROS2_EASY_MODE",
    "ROS_SUPER_CLIENT",
    "ROS_LOCALHOST_ONLY",
)


def _words(given: object) -> object:
    if not isinstance(given, str):
        return given
    if len(words := given.split()) > 1:
        raise InvalidValueError(f"no shell is used, so write a list with one item for each argument: {quote(words)}.")
    return words


def _speed(given: object) -> float:
    return math.inf if fold(given) == "max" else Quantity(above=0).parse(given)


class Ready(Model):
    """What a program must have done before time starts. By default: joined any topic or service of the simulator."""

    publishes: Names = setting("Topics that it must publish.", [])
    subscribes: Names = setting("Topics that it must subscribe to.", [])
    nodes: Names = setting("Nodes that must be there.", [])
    services: Names = setting("Services that must be there.", [])
    prints: Text | None = setting("Text that its output must hold.", None)


class Program(Model):
    """A program that runs beside the simulator, on a ROS graph that the two have to themselves."""

    run: Annotated[tuple[Text, ...], BeforeValidator(_words)] = setting("The program and its arguments.", [])
    launch: Name | None = setting("A launch file, in place of `run`: a path from this file, or one of `package`.", None)
    package: Name | None = setting("The package that has the launch file.", None)
    arguments: dict[str, Text] = setting("The launch file's arguments, by name.", {})
    environment: dict[str, Text] = setting("Further environment variables.", {})
    files: Names = setting("Files and folders that go with it to a cluster, besides those that it is run with.", [])
    ready: Ready = setting("When time may start.", {})
    timeout: Span = setting("The wall time for which it may not be ready, or may keep time standing still.", 60)
    on_exit: Literal["fail", "go_on", "end"] = setting("What follows if it ends with status 0.", "fail")
    speed: Annotated[float, PlainValidator(_speed)] = setting("A multiple of real time, or max.", 1)
    paused: bool = setting("Leave time standing, for a program that steps the simulator itself.", False)
    cmd_vel_timeout: Time = setting("Stop a robot that gets no cmd_vel for this long. 0: never.", 0.5)
    bridge: bool = setting("Run the bridge too. VROBOT_BRIDGE tells the program its address.", False)

    @property
    def words(self) -> list[str]:
        """What is run."""
        if self.launch is None:
            return list(self.run)
        arguments = (f"{name}:={value}" for name, value in self.arguments.items())
        return ["ros2", "launch", *([self.package] if self.package else []), self.launch, *arguments]

    @model_validator(mode="after")
    def _check_keys(self) -> "Program":
        if bool(self.run) == (self.launch is not None):
            raise InvalidValueError("give either run, as in [python3, my_node.py], or launch, with a launch file.")
        for key in ("package", "arguments") if self.run else ():
            if key in self.model_fields_set:
                raise InvalidValueError(f"{key} belongs to a launch file. With run, put all in its list.", key)
        for name in self.environment:
            if name in (*KEPT_APART, *WAYS_OFF_THE_MACHINE):
                cause = f"{name} cannot be set: each case has a ROS domain of its own, on this machine alone."
                raise InvalidValueError(cause, "environment", name)
            if not name or "=" in name or "\0" in name:
                raise InvalidValueError(f"{name!r} is no variable's name. Write NAME: value.", "environment", name)
        return self

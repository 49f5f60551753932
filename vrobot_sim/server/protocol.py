"""What the server sends. `tools/page_protocol.py` writes the page's types from these.

All is in metres, radians and seconds, unless it says otherwise. A rotation is roll, pitch and yaw about fixed axes.
"""

from typing import Any, Literal, TypedDict

from vrobot_sim.cell.report import CellReport

Vector = tuple[float, float, float]
Keys = list[str | int]


class Shape(TypedDict):
    type: Literal["box", "cylinder", "sphere", "cone", "capsule", "mesh", "map"]
    size: Vector
    color: str
    position: Vector
    rotation: Vector
    data: str | None
    """For a mesh or a map, its name under /api/geometry/."""


class Joint(TypedDict):
    axis: Vector
    slides: bool
    limits: tuple[float, float] | None
    home: float
    follows: tuple[str, float, float] | None
    """The part that it mimics, the multiplier and the offset."""


class Link(TypedDict):
    """A frame of a robot. Its parent is an earlier one, or -1 for the floor under the robot."""

    name: str | None
    parent: int
    position: Vector
    rotation: Vector
    joint: Joint | None
    shapes: list[Shape]
    keys: Keys | None
    """Where its part is written in the design's `robot`."""


class Device(TypedDict):
    name: str
    type: str
    role: Literal["camera", "light", "button", "knob", "sensor"]
    link: int
    view: tuple[float, float] | None
    """A camera's whole angles, across and down."""
    keys: Keys


class Arm(TypedDict):
    controller: int
    """Among the devices, as is the guard door. Its frame is the arm's base frame."""
    guard_door: int | None
    tool: int
    """Among the links."""
    safety_zone: float


class Model(TypedDict):
    """A robot's design. Its joints are counted in the order of its links."""

    id: str
    links: list[Link]
    devices: list[Device]
    footprint: list[tuple[float, float]]
    reach: float
    """How far it extends from its base, with its joints at home."""
    top_speeds: Vector
    """Forward, left and round. 0 is a way in which it cannot be driven."""
    arm: Arm | None


class Floor(TypedDict):
    size: tuple[float, float]
    pose: Vector
    grid: bool


class Fixture(TypedDict):
    name: str
    wall: bool
    pose: Vector
    shape: Shape


class Scenery(TypedDict):
    id: str
    floor: Floor
    fixtures: list[Fixture]


class Mover(TypedDict):
    """A piece or an actor."""

    name: str
    shapes: list[Shape]


class Robot(TypedDict):
    name: str
    model: str
    start: Vector


class Scene(TypedDict):
    """All that seldom changes."""

    type: Literal["scene"]
    ros: bool
    scenery: Scenery
    models: list[Model]
    robots: list[Robot]
    movers: list[Mover]


class Sweep(TypedDict):
    device: int
    first_angle: float
    increment: float
    ranges: str
    """Little-endian float32 in base64. 0 is no echo."""


class Beam(TypedDict):
    device: int
    length: float
    hit: bool


class RobotState(TypedDict):
    name: str
    pose: Vector
    joints: list[float]
    jumps: int
    """It changes whenever the robot is set down."""
    sweeps: list[Sweep]
    beams: list[Beam]
    lit: list[tuple[int, float]]
    """Each LED that glows and each button that is pressed, with its level up to 1."""


class BoardLine(TypedDict):
    number: int
    robots: list[str]
    driver: str
    """Who last wrote to it. It is empty if nobody has."""
    active: bool


class Slider(TypedDict):
    """A joint that takes a position, in degrees or millimetres."""

    part: str
    unit: str
    position: float
    low: float
    high: float
    port: str | None


class Output(TypedDict):
    name: str
    topic: str
    text: str


class DeviceState(TypedDict):
    outputs: list[Output]
    held: bool | None
    """For a button, whether it is held down."""
    level: int | None
    """For an analog input."""


class PortState(TypedDict):
    board: int
    name: str
    wired_to: list[str]
    sent: str
    answer: str
    changes: int


class Panel(TypedDict):
    """One robot in detail. Its devices are in the order of its model's."""

    robot: str
    speeds: Vector
    sliders: list[Slider]
    devices: list[DeviceState]
    ports: list[PortState]


class LogLine(TypedDict):
    number: int
    clock: float
    """Seconds since 1970."""
    level: Literal["info", "warning"]
    text: str


class State(TypedDict):
    """One instant. Its robots and movers are in the order of the last scene's."""

    type: Literal["state"]
    time: float
    paused: bool
    speed: float | Literal["max"]
    real_time_factor: float | None
    robots: list[RobotState]
    movers: list[tuple[float, float, float, float]]
    """X, Y, the height of its underside, and yaw."""
    boards: list[BoardLine]
    panel: Panel | None
    plan: list[tuple[float, float]] | None
    """Nav2's plan for the chosen robot, or None if it has no Nav2."""
    cell: CellReport | None
    """None unless it was asked for, and there is a cell controller."""
    log: list[LogLine]


class Failure(TypedDict):
    code: str
    message: str


class Answer(TypedDict):
    type: Literal["answer"]
    id: Any
    result: Any
    warnings: list[str]
    error: Failure | None


class Note(TypedDict):
    """A mistake or a hint, and the keys that lead to it from the top of the design."""

    keys: Keys
    message: str


class Section(TypedDict):
    """The robot or the world, as its file has it, with every value as text."""

    content: dict[str, Any]
    label: str
    file: str | None
    """What Save writes. None for a template, a URDF, a map or a file that is read-only."""
    version: str


class Opened(TypedDict):
    folder: str
    name: str | None
    """The running robot whose design this is. None if there is only one, whatever that is called by now."""
    robot: Section
    world: Section


class Wire(TypedDict):
    """A port that a part or a device of an assembly is on."""

    assembly: str
    name: str
    board: int
    port: str
    continuous_servo: bool


class Preview(TypedDict):
    """What a draft comes to. A half with a mistake in it is None."""

    mistakes: list[Note]
    hints: list[Note]
    model: Model | None
    wires: list[Wire]
    scenery: Scenery | None
    start: Vector | None
    starts: list[Vector]
    """Of the robots that the world lists."""
    place: int | None
    """Which of those is being edited."""
    movers: list[tuple[Mover, Vector]]


class Saved(TypedDict):
    files: list[str]
    name: str
    command: str
    """What runs it again."""
    warnings: list[str]


class Catalogue(TypedDict):
    schema: dict[str, Any]
    units: dict[str, dict[str, float]]
    """For the unit of each kind of bare number, how many of it each other unit is."""
    templates: dict[str, dict[str, Any]]
    most_upload_bytes: int

"""What the server sends. `tools/page_protocol.py` writes the page's types from these.

All is in metres, radians and seconds, unless it says otherwise. A rotation is roll, pitch and yaw about fixed axes.
"""

from typing import Any, Literal, TypedDict

from vrobot_sim.cell.report import CellReport
from vrobot_sim.links.status import UdpLine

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


class Lighting(TypedDict):
    background: str | None
    ambient: float
    lights: list[tuple[Vector, float]] | None
    """The way to each, and its strength. None if the world has left its lights to us."""


class Scenery(TypedDict):
    id: str
    lighting: Lighting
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
    glows: list[tuple[int, str]]
    """The colour of each LED that glows."""
    vectors: list[tuple[int, Vector, str]]
    """Each vector line, along the world's axes, and its colour."""


class BoardLine(TypedDict):
    number: int
    robots: list[str]
    driver: str
    """Who last wrote to it. It is empty if nobody has."""
    active: bool
    servers: list[str]
    """Its Firmata and EZ-B servers, in words."""
    twin: str | None
    """The address of its real board."""
    link: Literal["alone", "linked", "missing"]
    """`missing`: other boards of its robot have a server or a twin, and it has neither."""


class Terminal(TypedDict):
    name: str
    kind: Literal["number", "boolean", "vector"]
    unit: str


class SignalObject(TypedDict):
    name: str
    outputs: list[Terminal]
    inputs: list[Terminal]


class Connection(TypedDict):
    output: tuple[str, str]
    """The object and its signal, as is the input."""
    input: tuple[str, str]
    gain: float
    offset: float
    min: float | None
    max: float | None
    value: float | bool | Vector | None
    """What it last carried. None while its output is silent, or either end is away."""


class Channel(TypedDict):
    """Some of its samples, enough for a plot."""

    name: str
    kind: Literal["number", "boolean", "vector"]
    times: list[float]
    columns: list[list[float]]


class Recorder(TypedDict):
    state: Literal["stopped", "recording", "playing"]
    time: float
    length: float
    channels: list[Channel]


class Switch(TypedDict):
    name: str
    on: bool
    is_lamp: bool


class Signals(TypedDict):
    """In millimetres and degrees."""

    objects: list[SignalObject]
    connections: list[Connection]
    recorder: Recorder
    switches: list[Switch]
    udp: list[UdpLine]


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
    signals: Signals | None
    """None unless they were asked for."""
    reads_gamepad: bool
    """Whether anything is connected to the gamepad."""
    waiting_for: str | None
    """The controller that keeps time standing."""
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

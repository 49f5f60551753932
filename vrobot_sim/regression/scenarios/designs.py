"""The robot and the world of a case: read from where the scenario says, with its settings and its start."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

from vrobot_sim.design.explain import Document
from vrobot_sim.design.files import FORMAT_VERSION, Design, Kind, read_design, read_item, templates, validate_document
from vrobot_sim.design.mistakes import FileError, Mistake
from vrobot_sim.design.model import InvalidValueError, fold, quote
from vrobot_sim.design.text import path_from
from vrobot_sim.design.urdf.merging import value_of
from vrobot_sim.design.urdf.options import UrdfOptions
from vrobot_sim.design.yaml_tree import YamlMapping
from vrobot_sim.errors import VrobotError, suggest
from vrobot_sim.regression.scenarios.cases import START, Case, Choice
from vrobot_sim.regression.scenarios.files import Scenario
from vrobot_sim.regression.scenarios.format.key_paths import Key
from vrobot_sim.regression.scenarios.format.sweep import RobotStart
from vrobot_sim.sim.devices import device_specs
from vrobot_sim.sim.lineup import line_up
from vrobot_sim.sim.simulation import Simulation


def load_case(scenario: Scenario, case: Case) -> Simulation:
    """Raises `VrobotError`, placed at the key or the flag that is at fault."""
    choices, spec = case.choices, scenario.spec
    settings = [(choice.subject, choice) for choice in choices.values() if isinstance(choice.subject, Key)]
    arguments = {key.steps[-1].word: choice.value for key, choice in settings if _is_xacro_argument(key)}
    options = UrdfOptions.parse(arguments)

    def source(kind: Kind, default: object) -> Design:
        given, place = (choices[kind].value, choices[kind].place) if kind in choices else (default, None)
        return read_source(scenario, given, kind, place or scenario.place("", kind), options)

    robot = source("robot", spec.robot)
    has_own_world = robot.world is not None and spec.world is None and "world" not in choices
    world = robot if has_own_world else source("world", "room" if spec.world is None else spec.world)
    assert world.world is not None
    if arguments and robot.urdf is None:
        raise next(choice for key, choice in settings if _is_xacro_argument(key)).error("the robot is no xacro file.")
    inner = [(key, choice) for key, choice in settings if key.steps and not _is_xacro_argument(key)]
    for_robot = [(key, choice) for key, choice in inner if key.section == "robot"]
    if for_robot and world.world.robots and all(entry.use for entry in world.world.robots):
        raise for_robot[0][1].error("each robot of the world has a design of its own, so this would change nothing.")
    robot = _with_settings(robot, for_robot)
    world = _with_settings(world, [(key, choice) for key, choice in inner if key.section == "world"])
    if (start := choices.get(START)) is None:
        return Simulation.load(robot, world)
    world = _with_start(robot, world, start)
    try:
        return Simulation.load(robot, world)
    except FileError as error:
        raise _blamed_on(start, error) if "start" in (error.mistakes[0].where or "") else error from None


def read_source(scenario: Scenario, given: object, kind: Kind, place: Mistake, options: UrdfOptions) -> Design:
    """Read a template, a file that is named from the scenario's, or keys that stand in the scenario itself."""
    if isinstance(given, Mapping):
        content = YamlMapping({"vrobot": FORMAT_VERSION, kind: given})
        content.lines = dict.fromkeys(content, place.line or 1)
        document = Document(content, str(scenario.path), scenario.document.text)
        return validate_document(document, scenario.path, device_specs(), options)
    if not isinstance(given, str) or not given.strip():
        cause = f"expected a template's name, a path, or the keys of a {kind}, not {quote(given)}."
        raise FileError(replace(place, message=cause))
    alone, beside = path_from(None, given), path_from(scenario.path, given)
    is_path = alone.suffix or len(alone.parts) > 1 or (beside.is_file() and fold(given) not in templates(kind))
    try:
        return read_design(beside if is_path else given, device_specs(), kind, options)
    except FileError as error:
        raise error.reached_from(place) from None


def _is_xacro_argument(key: Key) -> bool:
    return key.section == "robot" and key.starts_with("xacro_args") and len(key.steps) == 2


def _with_settings(design: Design, settings: Sequence[tuple[Key, Choice]]) -> Design:
    """Values may make sense only together. If they do not, the first that leads to a mistake gets the blame."""
    if not settings:
        return design
    content = design.content
    for key, choice in settings:
        try:
            content = key.set_in(content, choice.value)
        except InvalidValueError as error:
            raise choice.error(str(error)) from None
    try:
        changed = validate_document(Document(content, design.document.file), design.path, device_specs())
    except FileError as error:
        _with_settings(design, settings[:-1])
        raise _blamed_on(settings[-1][1], error) from None
    if changed.robot is not None and changed.urdf is None and design.urdf is not None:
        moves_links = any(key.starts_with("parts") or key.starts_with("assemblies") for key, _ in settings)
        changed.robot._imported = replace(design.urdf, description=None) if moves_links else design.urdf
    return changed


def _with_start(robot: Design, world: Design, choice: Choice) -> Design:
    assert world.world is not None
    written = choice.value
    assert isinstance(written, Mapping)
    names = [entrant.name for entrant in line_up(robot, world, UrdfOptions())]
    if (name := read_item(RobotStart, written, START).robot or names[0]) not in names:
        raise choice.error(f"there is no robot named {name!r}. {suggest(name, names)}")
    key = Key.parse(f"world.robots[{names.index(name)}].start" if world.world.robots else "world.start")
    start = {each: value_of(written, each) for each in ("position", "heading")}
    return _with_settings(world, [(key, replace(choice, value=start))])


def _blamed_on(choice: Choice, error: FileError) -> VrobotError:
    causes = (": ".join(filter(None, (each.where, each.message))) for each in error.mistakes)
    return choice.error(" ".join(causes))

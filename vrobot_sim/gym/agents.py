"""The robots that an environment controls, with the actions and observations that were chosen for each."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from vrobot_sim.errors import CommandError, UnknownNameError, suggest
from vrobot_sim.gym.actions import Actuator, actuators
from vrobot_sim.gym.observations import Source, sources
from vrobot_sim.sim.checks import as_designed
from vrobot_sim.sim.rig import Rig
from vrobot_sim.sim.simulation import Simulation

Names = Iterable[str] | str | None

_DEFAULT = "default"


def listed(given: Names, what: str) -> list[str] | None:
    if given is None:
        return None
    names = list(given) if isinstance(given, Iterable) and not isinstance(given, str) else [given]
    if not all(isinstance(name, str) for name in names):
        raise CommandError(f"{what} must be a list of names, not {given!r}.")
    return list(dict.fromkeys(map(as_designed, names)))


class _Choice:
    """Names that the user gave, each of which has to fit something of some robot."""

    def __init__(self, names: Sequence[str] | None, what: str) -> None:
        self._names, self._what = [_DEFAULT] if names is None else names, what
        self._known = {_DEFAULT: None}

    def wants(self, prefix: str, *names: str | None, by_default: bool = True) -> bool:
        spellings = dict.fromkeys(start + name for start in ("", prefix) for name in names if name)
        self._known |= spellings
        return any(name in spellings or (name == _DEFAULT and by_default) for name in self._names)

    def check(self) -> None:
        for name in self._names:
            if name not in self._known:
                raise UnknownNameError(f"There is no {self._what} named {name!r}. {suggest(name, self._known)}")


@dataclass(frozen=True)
class Agent:
    rig: Rig
    prefix: str
    """What its names start with, which is nothing if it is alone."""
    actuators: Sequence[tuple[Actuator, Sequence[bool]]]
    """Each with whether its values were chosen. One that was not is 0."""
    sources: dict[str, Source]

    @property
    def action_names(self) -> list[str]:
        pairs = (pair for actuator, chosen in self.actuators for pair in zip(actuator.names, chosen, strict=True))
        return [self.prefix + name for name, is_chosen in pairs if is_chosen]

    @property
    def drives(self) -> bool:
        return any(actuator.moves_base for actuator, _ in self.actuators)


def find_agents(
    simulation: Simulation, robots: Sequence[str], actions: Sequence[str] | None, observations: Sequence[str] | None
) -> list[Agent]:
    acting, seeing = _Choice(actions, "action"), _Choice(observations, "observation")
    agents = []
    for robot in robots:
        rig, prefix = simulation.robots[robot]._rig, f"{robot}/" if len(robots) > 1 else ""
        choices = [(each, [acting.wants(prefix, name) for name in each.names]) for each in actuators(rig)]
        seen = {
            prefix + name: source
            for name, source in sources(rig).items()
            if seeing.wants(prefix, name, source.device, by_default=not source.on_request)
        }
        agents.append(Agent(rig, prefix, [(each, chosen) for each, chosen in choices if any(chosen)], seen))
    acting.check()
    seeing.check()
    return agents


def act(agents: Iterable[Agent], values: Iterable[float]) -> None:
    """Deal out one value for each of the agents' action names."""
    remaining = iter(values)
    for agent in agents:
        for actuator, chosen in agent.actuators:
            actuator.act(*(next(remaining) if is_chosen else 0.0 for is_chosen in chosen))

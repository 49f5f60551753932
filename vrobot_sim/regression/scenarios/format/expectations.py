"""What a scenario can expect."""

from typing import Annotated, Literal

from pydantic import model_validator

from vrobot_sim.design.model import ByType, InvalidValueError, Model, setting
from vrobot_sim.design.units import ANGLE, Angle, FloorPosition, Quantity, Size
from vrobot_sim.design.values import Name
from vrobot_sim.regression.scenarios.format.conditions import Condition
from vrobot_sim.regression.scenarios.format.values import END, Names, Texts, Time, TimeOrEnd, Whole, show_time

TIME_KEYS = ("since", "until", "by", "at")


class _Expectation(Model):
    type: str
    label: Name | None = setting("What the results call it. By default its type.", None)

    @property
    def name(self) -> str:
        return self.label or self.type


class Timed(_Expectation):
    """One that is judged over a window of time, or at one instant."""

    since: Time = setting("When its window opens.", 0)
    at: TimeOrEnd | None = setting("The one instant at which it must hold, or `end`.", None)

    @property
    def closes(self) -> float:
        closes: float = next(iter(self._closings().values()), END)
        return closes

    @property
    def is_awaited(self) -> bool:
        """Whether it must hold at some time in its window, and not all through it."""
        return "by" in self._closings()

    def _closings(self) -> dict[str, float]:
        return {key: time for key in TIME_KEYS[1:] if (time := getattr(self, key, None)) is not None}

    @model_validator(mode="after")
    def _check_window(self) -> "Timed":
        first, second, *_ = *self._closings(), None, None
        if second is not None:
            raise InvalidValueError(f"give {first} or {second}, not both.", second)
        if self.at is not None and "since" in self.model_fields_set:
            raise InvalidValueError("at is one instant, so it takes no since. Remove one.", "since")
        if self.since > self.closes:
            times = f"closes at {show_time(self.closes)}, before it opens at {show_time(self.since)}"
            raise InvalidValueError(f"the window {times}.", str(first))
        if first == "until" and self.since == self.closes:
            cause = f"the window opens and closes at {show_time(self.since)}, so it is empty."
            raise InvalidValueError(f"{cause} Make it longer, or use at for one instant.", "until")
        return self


class Reach(Timed):
    """A robot or a piece gets to a place."""

    type: Literal["reach"] = "reach"
    robot: Name | None = setting("The robot. By default the first.", None)
    piece: Whole | None = setting("The id of a piece, in place of a robot.", None)
    position: FloorPosition = setting("X and Y of the place.")
    within: Size = setting("How near to it the centre must come.", 100)
    heading: Angle | None = setting("The way that it must face there. By default any.", None)
    heading_within: Annotated[float, Quantity(ANGLE, above=0, most=179)] = setting("How far off that may be.", 10)
    by: TimeOrEnd | None = setting("The latest time. By default the end.", None)

    @property
    def is_awaited(self) -> bool:
        return self.at is None

    @model_validator(mode="after")
    def _check_keys(self) -> "Reach":
        if self.robot is not None and self.piece is not None:
            raise InvalidValueError("give a robot or a piece, not both.", "piece")
        if self.heading is None and "heading_within" in self.model_fields_set:
            raise InvalidValueError("there is no heading for it to be near. Add one.", "heading_within")
        return self


class Apart(Timed):
    """One that keeps footprints away from things."""

    robot: Name | None = setting("The robot. By default every one.", None)
    ignore: Names = setting("What does not count: names, kinds of piece, or walls, obstacles and so on.", [])
    until: TimeOrEnd | None = setting("When its window closes. By default at the end.", None)


class NoContact(Apart):
    """A robot never touches anything."""

    type: Literal["no_contact"] = "no_contact"


class Clearance(Apart):
    """A robot keeps a gap to everything."""

    type: Literal["clearance"] = "clearance"
    min: Size = setting("The least gap.")


class Reading(Timed, Condition):
    """A reading is within bounds: all through a window, at an instant, or at some time."""

    type: Literal["reading"] = "reading"
    until: TimeOrEnd | None = setting("It must hold all the time until then. By default until the end.", None)
    by: TimeOrEnd | None = setting("It need only hold once, by then.", None)

    @property
    def name(self) -> str:
        return self.label or self.device or self.part or self.port or self.read


class Golden(_Expectation):
    """The run's bag matches one that was kept."""

    type: Literal["golden"] = "golden"
    bag: Name = setting("Its folder, from this file. In a sweep each case has a bag inside it.")
    tolerances: Texts = setting("As `vrobot compare` takes them.", [])
    ignore: Texts = setting("As `vrobot compare` takes them.", [])


Expectation = Annotated[Reach | NoContact | Clearance | Reading | Golden, ByType()]

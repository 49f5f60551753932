"""Things that must happen at a later step."""

from collections.abc import Callable


class Timers:
    """Holds one deadline for each action."""

    def __init__(self) -> None:
        self.deadlines: dict[Callable[[], None], int] = {}

    def set(self, action: Callable[[], None], step: int) -> None:
        self.deadlines[action] = step

    def cancel(self, action: Callable[[], None]) -> None:
        self.deadlines.pop(action, None)

    def next_step(self, at_most: int) -> int:
        return min(at_most, *self.deadlines.values()) if self.deadlines else at_most

    def fire(self, step: int) -> None:
        for action in [action for action, deadline in self.deadlines.items() if deadline <= step]:
            del self.deadlines[action]
            action()

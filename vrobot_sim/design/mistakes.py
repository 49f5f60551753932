"""Mistakes in a file, each with its place."""

from dataclasses import dataclass

from vrobot_sim.errors import DesignError

_MOST_LISTED = 5


@dataclass(frozen=True)
class Mistake:
    """One thing that is wrong, and as much as is known of where."""

    message: str
    file: str | None = None
    line: int | None = None
    where: str | None = None
    """The keys that lead to it, such as `robot.parts[Pan].joint`."""

    def __str__(self) -> str:
        place = f"{self.file}:{self.line}" if self.file and self.line else self.file
        return ": ".join(piece for piece in (place, self.where, self.message) if piece)


class FileError(DesignError):
    """A `DesignError` that keeps its mistakes as data. Its text lists the first few."""

    def __init__(self, *mistakes: Mistake) -> None:
        super().__init__(*mistakes)
        self.mistakes = mistakes

    def __str__(self) -> str:
        lines = [str(mistake) for mistake in self.mistakes[:_MOST_LISTED]]
        if len(self.mistakes) > _MOST_LISTED:
            lines.append(f"... and {len(self.mistakes) - _MOST_LISTED} more.")
        return "\n".join(lines)

"""Mistakes in a file, each with its place."""

from dataclasses import dataclass, field, replace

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
    used_at: tuple[str, ...] = field(default=(), compare=False)
    """The places in other files through which its file was reached, the nearest first."""
    keys: tuple[str | int, ...] = field(default=(), compare=False)
    """What leads to it in the outermost file, whether or not that has a value there."""

    @property
    def place(self) -> str:
        file = f"{self.file}:{self.line}" if self.file and self.line else self.file
        return ": ".join(piece for piece in (file, self.where) if piece)

    def reached_from(self, use: "Mistake") -> "Mistake":
        """Return it as the file that uses its file reports it. Without a line of its own it belongs to that one."""
        if self.line is None:
            return replace(use, message=str(self))
        return replace(self, used_at=(*self.used_at, use.place), keys=use.keys)

    def __str__(self) -> str:
        first = f"{self.place}: {self.message}" if self.place else self.message
        return "\n    used at ".join([first, *self.used_at])


class FileError(DesignError):
    """A `DesignError` that keeps its mistakes as data. Its text lists the first few."""

    def __init__(self, *mistakes: Mistake) -> None:
        super().__init__(*mistakes)
        self.mistakes = mistakes

    def reached_from(self, use: Mistake) -> "FileError":
        return FileError(*(mistake.reached_from(use) for mistake in self.mistakes))

    def __str__(self) -> str:
        lines = [str(mistake) for mistake in self.mistakes[:_MOST_LISTED]]
        if len(self.mistakes) > _MOST_LISTED:
            lines.append(f"... and {len(self.mistakes) - _MOST_LISTED} more.")
        return "\n".join(lines)


class UsedFileError(ValueError):
    """Carries the mistakes of another file out of the validator of the key that names it."""

    def __init__(self, error: FileError) -> None:
        super().__init__(str(error))
        self.mistakes = error.mistakes

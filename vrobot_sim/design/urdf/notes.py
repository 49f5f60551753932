"""What an import has to tell its user."""

from dataclasses import dataclass
from pathlib import Path
from typing import Literal

Kind = Literal["read", "guessed", "ignored", "warning"]


@dataclass(frozen=True)
class Note:
    kind: Kind
    text: str


@dataclass(frozen=True)
class Imported:
    """What a URDF leaves over once its robot is a design."""

    path: Path
    description: str | None
    """The URDF itself, for `robot_description`. None if it would not agree with tf."""
    notes: tuple[Note, ...]
    files: tuple[Path, ...]
    """The others that it was read with: includes, settings, meshes and textures."""

    def texts(self, kind: Kind) -> list[str]:
        return [note.text for note in self.notes if note.kind == kind]


class Notes:
    """Gathers notes. Those with the same sentence become one, which lists all their subjects in place of `{}`."""

    _MOST_LISTED = 8

    def __init__(self) -> None:
        self._subjects: dict[tuple[Kind, str], dict[str, None]] = {}

    def add(self, kind: Kind, sentence: str, *subjects: str) -> None:
        self._subjects.setdefault((kind, sentence), {}).update(dict.fromkeys(subjects))

    def all(self) -> tuple[Note, ...]:
        return tuple(
            Note(kind, sentence.replace("{}", self._listed(list(subjects)), 1) if subjects else sentence)
            for (kind, sentence), subjects in self._subjects.items()
        )

    def _listed(self, subjects: list[str]) -> str:
        shown, rest = subjects[: self._MOST_LISTED], subjects[self._MOST_LISTED :]
        return ", ".join(shown) + (f" and {len(rest)} more" if rest else "")

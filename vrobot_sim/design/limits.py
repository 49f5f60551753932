"""How much a design may hold. docs/limits.md lists these, and those of each file format."""

from collections.abc import Hashable
from dataclasses import dataclass, field

from pydantic import BeforeValidator, ValidationInfo

from vrobot_sim.design.model import InvalidValueError

MOST_PARTS, MOST_DEVICES, MOST_SHAPES, MOST_WHEELS, MOST_MIMICS_IN_A_ROW = 10_000, 1000, 20_000, 200, 100
MOST_COPIES = 20_000
MOST_OBSTACLES, MOST_PIECES, MOST_ACTORS, MOST_ROBOTS = 50_000, 10_000, 2000, 5000
MOST_TRIANGLES_IN_ALL = 10_000_000
LONGEST_NAME = 1000


def check_most(count: int, most: int, what: str, *path: str | int) -> None:
    if count > most:
        raise InvalidValueError(f"this makes more than {most:,} {what}. Use fewer.", *path)


def at_most(most: int, what: str) -> BeforeValidator:
    """Annotate a list, so that a long one is refused before its items are read."""

    def check(given: object) -> object:
        check_most(len(given) if isinstance(given, list | tuple) else 0, most, what)
        return given

    return BeforeValidator(check)


@dataclass
class Tally:
    """Adds up what a design and the files that it uses ask for. Each may be small, and their sum not."""

    copies: int = 0
    triangles: int = 0
    _meshes: set[Hashable] = field(default_factory=set)

    @classmethod
    def of(cls, info: ValidationInfo) -> "Tally":
        tally: Tally = (info.context or {}).get("tally") or cls()
        return tally

    def add_copies(self, count: int) -> None:
        self.copies += count
        check_most(self.copies, MOST_COPIES, "copies of parts, shapes and devices in all assemblies", "assemblies")

    def add_mesh(self, key: Hashable, triangles: int) -> None:
        self.triangles += 0 if key in self._meshes else triangles
        self._meshes.add(key)
        self.check_triangles()

    def check_triangles(self) -> None:
        check_most(self.triangles, MOST_TRIANGLES_IN_ALL, "triangles in all, counting each scale of a mesh anew")

"""A robot or an assembly spelt out as simple parts and devices, each of which knows where it was written."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

from vrobot_sim.design.compound import CompoundJoint, DrivenFreedom
from vrobot_sim.design.device import DeviceSpec
from vrobot_sim.design.joints import FixedJoint, MovingJoint, PlacedJoint
from vrobot_sim.design.limits import MOST_MIMICS_IN_A_ROW, check_most
from vrobot_sim.design.links import parents_first
from vrobot_sim.design.model import InvalidValueError, KeyPath
from vrobot_sim.design.parts import Part
from vrobot_sim.design.rewriting import changed
from vrobot_sim.errors import suggest

_NO_JOINT = FixedJoint.model_construct(position=(0.0, 0.0, 0.0), rotation=(0.0, 0.0, 0.0))


class Origin(NamedTuple):
    """Where a part or device of a tree was written."""

    path: KeyPath
    """The keys of the part, the device or the use of an assembly."""
    freedom: str | None = None
    """Which freedom of that part's compound joint it is."""
    compound: str | None = None
    """The type of that joint."""

    @property
    def is_assembly(self) -> bool:
        return self.path[-2] == "assemblies"

    @property
    def is_plain(self) -> bool:
        """Whether its name is as it was written, with nothing put before it or after it."""
        return len(self.path) == 2 and not self.freedom

    def path_to(self, *keys: str | int) -> KeyPath:
        """Return the keys as written, for those of the part or device in the tree."""
        match keys:
            case ("joint", *rest) if self.is_assembly:
                return *self.path, *rest
            case ("joint", "position" | "rotation" | "axis", *_) | ("parent",):
                return *self.path, *keys
            case ("joint", *rest) | (*rest,) if self.freedom:
                return *self.path, "joint", self.freedom, *rest
        return *self.path, *keys


@dataclass(frozen=True)
class Tree:
    """Parts with at most one freedom each, and devices. This is all that the simulation, tf and the URDF see."""

    parts: tuple[Part, ...]
    devices: tuple[DeviceSpec, ...]
    part_origins: tuple[Origin, ...]
    device_origins: tuple[Origin, ...]

    @classmethod
    def of(cls, parts: Sequence[Part], devices: Sequence[DeviceSpec]) -> "Tree":
        chains = [
            (simple, Origin(("parts", index), freedom, freedom and part.joint.type))
            for index, part in enumerate(parts)
            for freedom, simple in _chain(part)
        ]
        return cls(
            tuple(part for part, _ in chains),
            tuple(devices),
            tuple(origin for _, origin in chains),
            tuple(Origin(("devices", index)) for index in range(len(devices))),
        )

    @classmethod
    def joined(cls, trees: Sequence["Tree"]) -> "Tree":
        return cls(
            tuple(part for tree in trees for part in tree.parts),
            tuple(device for tree in trees for device in tree.devices),
            tuple(origin for tree in trees for origin in tree.part_origins),
            tuple(origin for tree in trees for origin in tree.device_origins),
        )

    @cached_property
    def shape_count(self) -> int:
        return sum(len(part.all_shapes) for part in self.parts)

    @property
    def size(self) -> int:
        """Its parts, shapes and devices."""
        return len(self.parts) + self.shape_count + len(self.devices)

    @cached_property
    def moving_joints(self) -> dict[str, MovingJoint]:
        return {part.name: part.joint for part in self.parts if isinstance(part.joint, MovingJoint)}

    @property
    def names(self) -> list[str]:
        return [part.name for part in self.parts] + [device.name for device in self.devices]

    @cached_property
    def freedoms(self) -> dict[str, list[str]]:
        """The names of the freedoms of each part that was written with a compound joint."""
        freedoms: dict[str, list[str]] = {}
        for part, origin in zip(self.parts, self.part_origins, strict=True):
            if origin.freedom:
                freedoms.setdefault(part.name.removesuffix(f" {origin.freedom}"), []).append(part.name)
        return freedoms

    def several_freedoms(self, name: str) -> str | None:
        """Return the sentence for one who takes a compound joint for a simple one, if the name is that of one."""
        if name not in self.freedoms:
            return None
        return f"{name!r} has several freedoms. Name one: {', '.join(self.freedoms[name])}."

    def as_written(self, path: KeyPath) -> KeyPath:
        """Turn a path into `parts` or `devices` of this tree into the one that leads to the same value in the file."""
        match path:
            case ("parts", int(index), *keys):
                return self.part_origins[index].path_to(*keys)
            case ("devices", int(index), *keys):
                return self.device_origins[index].path_to(*keys)
        return path

    @contextmanager
    def placing_mistakes(self) -> Iterator[None]:
        """Have the mistakes that are found in this tree point at what was written."""
        try:
            yield
        except InvalidValueError as error:
            raise InvalidValueError(str(error), *self.as_written(error.path)) from None

    def check(self) -> None:
        self._check_names()
        with self.placing_mistakes():
            self._check_mounts()
            self._check_mimics()

    def _check_names(self) -> None:
        named = zip(self.names, self.part_origins + self.device_origins, strict=True)
        taken: dict[str, Origin] = {}
        for name, origin in sorted(named, key=lambda pair: not pair[1].is_plain):
            if (owner := taken.setdefault(name, origin)) == origin:
                continue
            if owner.is_plain and not origin.is_plain:  # Blame the name that can be changed where it stands.
                owner, origin = origin, owner  # noqa: PLW2901
            raise InvalidValueError(
                f"the name {name!r} is a duplicate: {_describe(owner)} has it already. "
                f"Parts and devices each need their own, such as {name + ' 2'!r}.",
                *origin.path_to("name"),
            )

    def _check_mounts(self) -> None:
        parts = {part.name: part for part in self.parts}
        mounts = [("parts", index, "parent", part.name, part.parent) for index, part in enumerate(self.parts)]
        mounts += [("devices", index, "part", device.name, device.part) for index, device in enumerate(self.devices)]
        for group, index, key, name, carrier in mounts:
            if carrier is not None and carrier not in parts:
                hint = suggest(carrier, [other for other in parts if other != name])
                raise InvalidValueError(
                    f"{name!r} hangs from {carrier!r}, which is not a part. {hint}", group, index, key
                )
        reached = {part.name for part in parents_first(self.parts)}
        if stranded := [name for name in parts if name not in reached]:
            places, name = dict[str, int](), stranded[0]
            while name not in places:
                places[name], name = len(places), str(parts[name].parent)
            cycle, start = list(places)[places[name] :], places[name]
            # The first in the tree is the one whose parent was written in the outermost file.
            index, first = next((index, name) for index, name in enumerate(parts) if places.get(name, -1) >= start)
            cycle = cycle[cycle.index(first) :] + cycle[: cycle.index(first) + 1]
            raise InvalidValueError(
                f"the parts hang from each other in a cycle: {' -> '.join(cycle)}. "
                f"Give {first!r} another parent, or none to put it on the base.",
                *("parts", index, "parent"),
            )

    def _check_mimics(self) -> None:
        joints = self.moving_joints
        leaders = {name: joint.mimic.part for name, joint in joints.items() if joint.mimic}
        for index, part in enumerate(self.parts):
            path, chain = ("parts", index, "joint", "mimic", "part"), [part.name]
            if part.name in leaders and (leader := leaders[part.name]) not in joints:
                hint = suggest(leader, [name for name in joints if name != part.name])
                cause = f"{part.name!r} mimics {leader!r}, which is no moving joint. {hint}"
                raise InvalidValueError(self.several_freedoms(leader) or cause, *path)
            while chain[-1] in leaders:
                chain.append(leaders[chain[-1]])
                if chain[-1] in chain[:-1]:
                    raise InvalidValueError(f"the joints mimic each other in a cycle: {' -> '.join(chain)}.", *path)
                check_most(len(chain) - 1, MOST_MIMICS_IN_A_ROW, "joints that mimic each other in a row", *path)


def bare_part(name: str, parent: str | None, joint: PlacedJoint) -> Part:
    return changed(Part(name=name), parent=parent, joint=joint)


def _chain(part: Part) -> Iterator[tuple[str | None, Part]]:
    """Yield a part for each freedom of a compound joint, and then the part itself, fixed to the last of them."""
    joint = part.joint
    if isinstance(joint, CompoundJoint):
        for key, axis in joint.axes.items():
            freedom: DrivenFreedom = getattr(joint, key)
            link = bare_part(f"{part.name} {key}", part.parent, freedom.as_joint(axis, part.joint))
            yield key, changed(link, drive=freedom.drive)
            part = changed(part, parent=link.name, joint=_NO_JOINT)
    yield None, part


def _describe(origin: Origin) -> str:
    if origin.freedom:
        return "a freedom of a ball or piston joint"
    return f"one of the {origin.path[-2]}{'' if origin.is_plain else ' of an assembly'}"

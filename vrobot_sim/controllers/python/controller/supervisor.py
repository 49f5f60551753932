"""A robot that can also look at the world, move what is in it, and end, reset or pause the run."""

from __future__ import annotations

import math
from collections.abc import Sequence
from typing import ClassVar

from .base import SnakeCase, needs_forces
from .link import Link, complain
from .node_types import NodeTypes
from .robot import Robot


def _numbers(count: int, *request: object) -> list[float]:
    return [float(each) for each in Link.get().ask(*request) or ["nan"] * count]


class Node(SnakeCase, NodeTypes):
    """The root, a robot, a part, an obstacle, a piece or an actor. Its DEF is its name."""

    _known: ClassVar[dict[str, Node]] = {}

    def __init__(self, name: str, kind: str) -> None:
        self._name, self._kind, self._id = name, kind, len(self._known)

    @classmethod
    def _find(cls, given: str) -> Node | None:
        if not (found := Link.get().ask("node", given) if given else ["", "root"]):
            return None
        return cls._known.setdefault(found[0], cls(found[0], found[1]))

    def getDef(self) -> str:
        return self._name

    def getId(self) -> int:
        return self._id

    def getTypeName(self) -> str:
        return {"root": "Group", "robot": "Robot"}.get(self._kind, "Solid")

    def getType(self) -> int:
        return int(getattr(self, self.getTypeName().upper()))

    getBaseTypeName = getTypeName

    def getPose(self, fromNode: Node | None = None) -> list[float]:  # noqa: N803
        pose = _numbers(12, "pose", self._name)
        if fromNode is not None:
            frame = fromNode.getPose()
            pose[3::4] = [own - other for own, other in zip(pose[3::4], frame[3:12:4])]  # noqa: B905
            pose = [
                sum(frame[k + row] * pose[k + column] for k in (0, 4, 8)) for row in range(3) for column in range(4)
            ]
        return [*pose, 0.0, 0.0, 0.0, 1.0]

    def getPosition(self) -> list[float]:
        return self.getPose()[3:12:4]

    def getOrientation(self) -> list[float]:
        return [value for index, value in enumerate(self.getPose()[:12]) if index % 4 < 3]

    def getVelocity(self) -> list[float]:
        return _numbers(6, "velocity", self._name)

    def getField(self, name: str) -> Field | None:
        names = {"root": ["children"], "part": ["name"]}.get(self._kind, ["name", "translation", "rotation"])
        return Field(self, name) if name in names else None

    def setJointPosition(self, position: float, index: int = 1) -> None:  # noqa: ARG002 - each freedom is a part
        Link.get().ask("joint", self._name, float(position))

    def restartController(self) -> None:
        Link.get().ask("restart", self._name)

    def resetPhysics(self) -> None:
        """There is no momentum to take away."""

    addForce, addTorque = needs_forces("Node.addForce"), needs_forces("Node.addTorque")
    setVelocity = needs_forces("Node.setVelocity")


class Field(SnakeCase):
    """Things stand upright on the floor, so a height is ignored, and of a rotation only the turn about Z counts."""

    def __init__(self, node: Node, name: str) -> None:
        self._node, self._name = node, name

    def getName(self) -> str:
        return self._name

    def getSFString(self) -> str:
        return self._of("name").getDef()

    def getSFVec3f(self) -> list[float]:
        return self._of("translation").getPosition()

    def setSFVec3f(self, v: Sequence[float]) -> None:
        _check_length(v, 3, "setSFVec3f() takes x, y and z")
        self._move(v[0], v[1], _yaw(self._of("translation")))

    def getSFRotation(self) -> list[float]:
        return [0.0, 0.0, 1.0, _yaw(self._of("rotation"))]

    def setSFRotation(self, v: Sequence[float]) -> None:
        _check_length(v, 4, "setSFRotation() takes an axis x, y, z and an angle")
        x, y, z = (part / math.hypot(*v[:3]) for part in v[:3])
        cos, sin = math.cos(v[3]), math.sin(v[3])
        place = self._of("rotation").getPosition()
        self._move(place[0], place[1], math.atan2(x * y * (1 - cos) + z * sin, cos + x * x * (1 - cos)))

    def getCount(self) -> int:
        return len(Link.get().ask("nodes") or ()) if self._name == "children" else -1

    def getMFNode(self, index: int) -> Node | None:
        self._of("children")
        return Node._find((Link.get().ask("nodes") or [])[index])

    def _of(self, name: str) -> Node:
        if name != self._name:
            raise TypeError(f"That is for the field {name!r}, and this is {self._name!r}.")
        return self._node

    def _move(self, x: float, y: float, yaw: float) -> None:
        try:
            Link.get().ask("move", self._node.getDef(), float(x), float(y), yaw)
        except ValueError as error:  # Webots would let it overlap, so a program does not expect to fail here.
            complain(f"Warning: it was not moved. {error}")


def _check_length(values: Sequence[float], count: int, rule: str) -> None:
    if len(values) != count:
        raise ValueError(f"{rule}: {count} numbers, not {len(values)}.")


def _yaw(node: Node) -> float:
    pose = node.getPose()
    return math.atan2(pose[4], pose[0])


class Supervisor(Robot):
    SIMULATION_MODE_PAUSE, SIMULATION_MODE_REAL_TIME, SIMULATION_MODE_FAST = range(3)

    def getSupervisor(self) -> bool:
        return True

    def getRoot(self) -> Node | None:
        return Node._find("")

    def getSelf(self) -> Node | None:
        return Node._find(Link.get().robot[0])

    def getFromDef(self, name: str) -> Node | None:
        return Node._find(name) if name else None

    def getFromId(self, id: int) -> Node | None:  # noqa: A002
        return next((node for node in Node._known.values() if node.getId() == id), None)

    def simulationQuit(self, status: int) -> None:
        Link.get().ask("quit", int(status))

    def simulationReset(self) -> None:
        """Every controller goes on, with its time at 0."""
        link = Link.get()
        link.ask("reset")
        link.time = 0.0

    def simulationResetPhysics(self) -> None:
        """There is no momentum to take away."""

    def worldReload(self) -> None:
        """Reset, and start every controller again."""
        Link.get().ask("reload")

    def simulationGetMode(self) -> int:
        return int((Link.get().ask("mode") or ["0"])[0])

    def simulationSetMode(self, mode: int) -> None:
        Link.get().ask("mode", int(mode))

    simulation_mode = property(simulationGetMode, simulationSetMode)

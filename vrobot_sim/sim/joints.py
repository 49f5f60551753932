"""A moving joint of a running robot."""

from typing import Any

from vrobot_sim.design.joints import MovingJoint
from vrobot_sim.sim.body import Body
from vrobot_sim.sim.drives import Drive, Motion, Motor, Servo, Writes


class Joint:
    """Decides where one joint of a body heads for. The kernels move it."""

    def __init__(
        self, name: str, ros_name: str, spec: MovingJoint, body: Body, index: int, drive: Drive[Any] | None
    ) -> None:
        self.name = name
        self.ros_name = ros_name
        self.spec = spec
        self.drive = drive
        self._body = body
        self._index = index
        self._held = self._halted = False
        self.leader: Joint | None = None
        """The joint that it mimics."""
        self._followers: list[Joint] = []
        self.reset()

    def mimic(self, leader: "Joint") -> None:
        self.leader = leader
        leader._followers.append(self)
        self.release()

    @property
    def reach(self) -> tuple[float, float]:
        """The lowest and highest position that a command can take it to, through its leader if it has one."""
        if self.leader is None:
            low, high = self.drive.reach() if isinstance(self.drive, Servo) else self.spec.limits
        else:
            multiplier, offset = self.spec.mimicry(self.leader.spec)
            low, high = sorted(offset + (multiplier and multiplier * end) for end in self.leader.reach)
        return self.spec.limit(low), self.spec.limit(high)

    @property
    def first_leader(self) -> "Joint":
        """The joint at the head of its chain of mimics, which may be itself."""
        return self.leader.first_leader if self.leader else self

    @property
    def position(self) -> float:
        return float(self._body.joints["position"][self._index])

    @property
    def velocity(self) -> float:
        return float(self._body.joints["velocity"][self._index])

    @property
    def takes_velocity(self) -> bool:
        """Whether it is usually given a speed, as a wheel is, and not a position."""
        return isinstance(self.drive, Motor) if self.drive else self.spec.type == "continuous"

    def in_design_units(self, position: float) -> float:
        """Return degrees or millimetres, rounded so that 30° does not come back from radians as 29.999999999999996."""
        return round(self.spec.dimension.from_si(position), 10) + 0.0

    def follow_drive(self) -> None:
        self._head_for(self.drive.motion() if self.drive else Motion(self.spec.home_position, self.spec.top_speed))

    def command_position(self, position: float) -> None:
        """Go to a position: through the port of a position servo, and otherwise past the drive."""
        if isinstance(self.drive, Servo):
            send(self.drive.writes_for(position))
        else:
            self._head_for(Motion(position, self.spec.top_speed))

    def lead_to(self, position: float) -> None:
        """Command whichever position of the first leader brings this joint to the given one."""
        if self.leader is None:
            self.command_position(position)
            return
        multiplier, offset = self.spec.mimicry(self.leader.spec)
        if multiplier:
            self.leader.lead_to((position - offset) / multiplier)

    def command_velocity(self, velocity: float) -> None:
        """Keep moving: through the ports of a motor, and otherwise past the drive."""
        if isinstance(self.drive, Motor):
            send(self.drive.writes_for(velocity))
        else:
            self._head_for(Motion.at(min(max(velocity, -self.spec.top_speed), self.spec.top_speed)))

    def hold(self, position: float) -> None:
        """Put the joint somewhere at once, and keep it there whatever it is told."""
        self._held = True
        record = self._body.joints[self._index]
        record["speed"], record["mimic"]["active"], record["wheel"]["idles"] = 0.0, False, False
        self._put(position)

    def release(self) -> None:
        self._held = False
        self._head_for(self._motion)
        record = self._body.joints[self._index]
        record["wheel"]["idles"] = record["wheel"]["idle_spin"].any()
        if self.leader is not None:
            record["speed"], record["mimic"]["active"] = 0.0, True
            self._put(record["mimic"]["multiplier"] * self.leader.position + record["mimic"]["offset"])

    def halt(self, halted: bool) -> None:
        """Stand still, or go on. It remembers what it is told meanwhile."""
        self._halted = halted
        self._head_for(self._motion)

    def reset(self) -> None:
        self._halted = False
        self.hold(self.spec.home_position)
        self.follow_drive()
        self.release()

    def take_over(self, before: "Joint") -> None:
        """Go on from where the joint of an earlier design is, unless that has never left its home."""
        if self.leader or self.spec.slides != before.spec.slides or before.position == before.spec.home_position:
            return
        self._put(before.position)
        if self.drive is None and before.drive is None:
            self._head_for(before._motion)

    def _put(self, position: float) -> None:
        record = self._body.joints[self._index]
        record["position"], record["velocity"], record["previous_velocity"] = self.spec.limit(position), 0.0, 0.0
        self._body.record["placed"] = False
        for follower in self._followers:
            if not follower._held:
                follower.release()

    def _head_for(self, motion: Motion) -> None:
        self._motion = motion
        if not self._held and self.leader is None:
            record = self._body.joints[self._index]
            record["goal"], record["speed"] = self.spec.limit(motion.goal), 0.0 if self._halted else motion.speed


def send(writes: Writes, writer: object = None) -> None:
    for port, signal in writes:
        port.write(signal, writer)

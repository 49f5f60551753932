"""Driving a robot by velocity, through the ports of its wheels."""

import math
from collections.abc import Mapping
from typing import Any

from vrobot_sim.design.wheels import Wheelbase
from vrobot_sim.errors import CommandError
from vrobot_sim.sim.context import Context
from vrobot_sim.sim.drives import Motor, Writes
from vrobot_sim.sim.joints import Joint, send
from vrobot_sim.sim.steering import Steerer

_FAR_TOO_FAST = 1e9


class Drivetrain:
    """Turns a wanted twist into port signals, and takes them back if they were sent with a timeout."""

    def __init__(self, robot: str, joints: Mapping[int, Joint], wheelbase: Wheelbase, context: Context) -> None:
        self._robot = robot
        self._wheels = [joints[link] for link in wheelbase.links]
        self._steerer = Steerer(wheelbase, joints) if wheelbase.steering else None
        self._spin_from_twist: list[list[float]] = wheelbase.spin_from_twist.tolist()
        self._can_sidestep = bool(wheelbase.spin_from_twist[:, 1].any())
        self._can_turn = bool(wheelbase.twist_from_spin[2].any() or wheelbase.steering)
        self._context = context
        self._timeout = 0.0

    def drive(self, forward: float, sideways: float, turn: float, timeout: float = 0.0) -> None:
        """Set the wheels' speeds, all slowed alike if one would be too fast. With a timeout of 0 they stay set."""
        motors = self._motors()
        if sideways and not self._can_sidestep:
            self._warn_ignored("move sideways")
            sideways = 0.0
        if turn and not self._can_turn:
            self._warn_ignored("turn with its drive wheels all in one line")
            turn = 0.0
        shrink = max(abs(forward), abs(sideways), abs(turn), _FAR_TOO_FAST) / _FAR_TOO_FAST  # so nothing overflows
        forward, sideways, turn = forward / shrink, sideways / shrink, turn / shrink
        if self._steerer is None:
            spins = [a * forward + b * sideways + c * turn for a, b, c in self._spin_from_twist]
        else:
            curvature = self._curvature(self._steerer, forward, turn)
            spins = self._steerer.spins(forward, curvature)
        excess = max(1.0, *(abs(spin) / wheel.spec.top_speed for spin, wheel in zip(spins, self._wheels, strict=True)))
        writes = [write for motor, spin in zip(motors, spins, strict=True) for write in motor.writes_for(spin / excess)]
        if len(dict(writes)) < len(writes):
            self._warn_of_clashes(writes)
        timed = timeout > 0 and any(spins)
        send(writes, self if timed else None)
        if self._steerer is not None and forward:
            self._steerer.steer(curvature)
        if timed:
            clock, self._timeout = self._context.clock, timeout
            self._context.timers.set(self._time_out, clock.steps + max(clock.steps_in(timeout), 1))

    def _curvature(self, steerer: Steerer, forward: float, turn: float) -> float:
        if not forward:
            if turn:
                self._warn_ignored("turn on the spot")
            return 0.0
        wanted = min(max(turn / forward, -_FAR_TOO_FAST), _FAR_TOO_FAST)
        possible = steerer.limit(wanted)
        if not math.isclose(possible, wanted):
            radius = 1 / abs(possible) if possible else math.inf
            self._warn_ignored(f"turn in a radius of less than {radius:.3g} m")
        return possible

    def _warn_ignored(self, motion: str) -> None:
        message = f"{self._robot!r} cannot {motion}, so that part of a command is ignored."
        self._context.warnings.once(message, message)

    def _warn_of_clashes(self, writes: Writes) -> None:
        last = dict(writes)
        for port, signal in writes:
            if signal.kind != last[port].kind or not math.isclose(signal.value, last[port].value):
                message = (
                    f"Wheels of {self._robot!r} share {port.name} but need different signals on it, so it does not "
                    "move as it was asked to. Give them ports of their own."
                )
                self._context.warnings.once(message, message)

    def _motors(self) -> list[Motor[Any]]:
        if not self._wheels:
            raise CommandError(f"{self._robot!r} has no wheels to drive. Give its wheels `wheel: true` and a drive.")
        motors = []
        for wheel in self._wheels:
            if not isinstance(wheel.drive, Motor):
                raise CommandError(
                    f"No port sets the speed of the wheel {wheel.name!r}. "
                    "Give it a drive of the type continuous_servo, pwm_motor or h_bridge."
                )
            motors.append(wheel.drive)
        return motors

    def _time_out(self) -> None:
        stops: Writes = [write for motor in self._motors() for write in motor.writes_for(0.0)]
        if own := [(port, signal) for port, signal in stops if port.writer is self]:
            send(own)
            self._context.warnings.once(
                ("timeout", self._robot),
                f"{self._robot!r} stopped, because no cmd_vel came for {self._timeout:g} s. Keep publishing, or set "
                "--cmd-vel-timeout (the parameter cmd_vel_timeout); 0 turns it off. This is logged only once.",
            )

"""Takes one instant of a simulation for the page. All of this runs on the runner's thread."""

import base64
import math
import time
from collections import defaultdict
from collections.abc import Iterator
from typing import Any, NamedTuple

import numpy as np

from vrobot_sim.messages.outputs import robot_prefix
from vrobot_sim.server import protocol
from vrobot_sim.server.journal import Driver
from vrobot_sim.server.page import Run
from vrobot_sim.server.panel import describe_panel
from vrobot_sim.server.scene import css_color
from vrobot_sim.server.signals import describe_signals
from vrobot_sim.sim.body import Pose, beside, offset_between
from vrobot_sim.sim.devices.base import Device
from vrobot_sim.sim.devices.led import Led
from vrobot_sim.sim.devices.switch import Switch
from vrobot_sim.sim.devices.vector_line import VectorLine
from vrobot_sim.sim.readings import Range, Scan
from vrobot_sim.sim.rig import Rig
from vrobot_sim.sim.simulation import Simulation

_MOST_DOTS = 2048
_ACTIVE_FOR = 1.5
"""Wall seconds after a command."""
_PLAN_SHOWN_FOR = 3.0
"""Wall seconds, if the robot stands still. Nav2 does not take a plan back when it has arrived."""


class Wish(NamedTuple):
    """What a client wants beyond poses."""

    robot: str | None = None
    beams: bool = True
    panel: bool = True
    cell: bool = False
    signals: str | None = None
    """Words, of which an object's name must have one. Empty is all objects, and None no signals."""


def take_state(run: Run, wish: Wish, log_after: int) -> protocol.State:
    runner, simulation = run.runner, run.runner.simulation
    rigs = simulation._rigs
    chosen = rigs.get(wish.robot or "") or next(iter(rigs.values()), None)
    return protocol.State(
        type="state",
        time=simulation.time,
        paused=runner.paused,
        speed=runner.speed if math.isfinite(runner.speed) else "max",
        real_time_factor=runner.progress.real_time_factor,
        robots=[_robot(rig, wish.beams) for rig in rigs.values()],
        movers=list(_movers(simulation)),
        boards=_boards(run),
        panel=describe_panel(chosen) if chosen and wish.panel else None,
        plan=_plan(run, chosen) if chosen else None,
        cell=run.cell.report() if run.cell is not None and wish.cell else None,
        signals=None if wish.signals is None else describe_signals(run, wish.signals),
        reads_gamepad=any(output.owner == "gamepad" for output, _ in simulation._network.connections),
        waiting_for=runner.progress.waiting_for,
        log=run.log.after(log_after),
    )


def _robot(rig: Rig, with_beams: bool) -> protocol.RobotState:
    body = rig.body
    joints = body.joints["position"].tolist()
    state = protocol.RobotState(
        name=rig.name,
        pose=body.pose,
        joints=joints,
        jumps=body.jumps,
        sweeps=[],
        beams=[],
        lit=[],
        glows=[],
        vectors=[],
    )
    for index, device in enumerate(rig.devices.values()):
        if isinstance(device, Led | Switch) and (level := float(device.read())):
            state["lit"].append((index, level))
            state["glows"] += [(index, css_color(device.color))] if isinstance(device, Led) else []
        if isinstance(device, VectorLine):
            state["vectors"].append((index, device.read(), css_color(device.spec.color)))
        for reading in _measurements(device) if with_beams else ():
            if isinstance(reading, Scan):
                state["sweeps"].append(_sweep(index, reading))
            else:
                hit = reading.distance < reading.max_range
                length = max(reading.distance, reading.min_range) if hit else reading.max_range
                state["beams"].append(protocol.Beam(device=index, length=length, hit=hit))
    return state


def _measurements(device: Device[Any]) -> list[Any]:
    names = [name for name, output in device._outputs.items() if output.reading in (Scan, Range)]
    return [sample[name] for sample in [device.sample(names)] for name in names] if names else []


def _sweep(device: int, scan: Scan) -> protocol.Sweep:
    stride = math.ceil(len(scan.ranges) / _MOST_DOTS)
    ranges = scan.ranges[::stride]
    echoes = np.where((ranges > 0) & (ranges < scan.max_range), ranges, 0.0).astype("<f4")
    text = base64.b64encode(echoes.tobytes()).decode()
    return protocol.Sweep(device=device, first_angle=scan.first_angle, increment=scan.increment * stride, ranges=text)


def _movers(simulation: Simulation) -> Iterator[tuple[float, float, float, float]]:
    pieces = simulation._context.pieces
    for piece in pieces.by_id.values():
        (x, y, yaw), height = pieces.place(piece)
        yield x, y, height - piece.spec.size[2] / 2, yaw
    for walker in simulation.world._walkers.values():
        x, y, yaw = walker.body.pose
        yield x, y, 0.0, yaw


def _boards(run: Run) -> list[protocol.BoardLine]:
    users: dict[int, list[Rig]] = defaultdict(list)
    for rig in run.runner.simulation._rigs.values():
        for number in rig.wiring.boards:
            users[number].append(rig)
    connections, lines = run.runner.simulation._network.connections.values(), []
    fed = {each.input.owner.partition("/")[0] for each in connections if each.value is not None}
    for number, rigs in sorted(users.items()):
        driver = run.drivers.of(number, names := [rig.name for rig in rigs])
        if not driver.name and fed & {f"board {number}", *names}:
            driver = Driver("a signal")
        active = time.monotonic() - driver.at < _ACTIVE_FOR or bool(driver.name and any(map(_is_moving, rigs)))
        twin, servers = run.links.twins.get(number), run.links.servers.get(number, [])
        is_missing = not run.links.provides(number) and any(
            run.links.provides(it) for rig in rigs for it in rig.wiring.boards
        )
        lines.append(
            protocol.BoardLine(
                number=number,
                robots=names,
                driver=driver.name,
                active=active,
                servers=servers,
                twin=str(twin.address) if twin else None,
                link="linked" if twin and twin.is_connected else "missing" if is_missing else "alone",
            )
        )
    return lines


def _is_moving(rig: Rig) -> bool:
    return any(rig.body.joints["velocity"].tolist())


def _plan(run: Run, rig: Rig) -> list[tuple[float, float]] | None:
    if run.navigator is None or (plan := run.navigator.plan(robot_prefix(rig))) is None:
        return None
    if plan.age > _PLAN_SHOWN_FOR and not _is_moving(rig):
        return []
    believed, true = Pose(*rig.body.record["odometry"]["pose"].tolist()), rig.body.pose
    return [beside(true, *offset_between(believed, Pose(x, y, 0.0)))[:2] for x, y in plan.points]

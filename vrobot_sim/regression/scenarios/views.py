"""A simulation as a picture shows it, with the ways that its robots took and the places that they were to reach."""

import math
from collections.abc import Iterator, Mapping, Sequence

import numpy as np

from vrobot_sim.design.links import Transform
from vrobot_sim.design.triangles import Triangles
from vrobot_sim.design.visuals import Blocks, Moment, Sweep, Visual, move
from vrobot_sim.kernels import records
from vrobot_sim.kernels.records import Record
from vrobot_sim.regression.scenarios.format.expectations import Reach
from vrobot_sim.regression.scenarios.judging.outlines import Outlines, Points
from vrobot_sim.regression.scenarios.judging.things import map_outlines
from vrobot_sim.sim.body import Body
from vrobot_sim.sim.devices.lidar import Lidar
from vrobot_sim.sim.fixtures import MapFixture
from vrobot_sim.sim.readings import Scan
from vrobot_sim.sim.rig import Rig
from vrobot_sim.sim.simulation import Simulation

# The picture darkens these.
TRAIL, GOAL, FOOTPRINT = (255, 170, 0), (0, 255, 90), (120, 130, 150)

_SHAPES = {records.BOX: "box", records.SPHERE: "sphere"}
_CIRCLE = np.exp(1j * np.linspace(0, math.tau, 49))
_LINES_ACROSS_A_VIEW = 350
_WIDEST_VIEW = 30.0


def moment_of(
    simulation: Simulation,
    time: float,
    robot: str | None,
    trails: Mapping[str, Sequence[complex]],
    goals: Sequence[Reach],
) -> Moment:
    stage, rigs = simulation._context.stage, simulation._rigs
    scenery, rig = stage.scenery, rigs.get(robot or "") or next(iter(rigs.values()), None)
    fixtures, blocks = [], []
    for fixture, solid in zip(scenery.fixtures, scenery.solids[1:], strict=True):
        if isinstance(fixture, MapFixture):
            blocks.append(_flat(map_outlines(fixture).corners, fixture.color))
        else:
            fixtures.append(_visual(solid, fixture.triangles, _whole(solid["pose"])))
    robots = {each.body for each in rigs.values()}
    fixtures += [visual for body in stage.bodies if body not in robots for visual in _visuals(simulation, body)]
    width = min(max(scenery.floor.size), _WIDEST_VIEW) / _LINES_ACROSS_A_VIEW
    lines = [(np.array(trail), TRAIL) for trail in trails.values()]
    lines += [(complex(*goal.position) + max(goal.within, width) * _CIRCLE, GOAL) for goal in goals]
    lines += [(_footprint(body), FOOTPRINT) for body in robots if body.record["footprint"]["bound"]]
    blocks += [_line(points, width, color) for points, color in lines if len(points) > 1]
    floor = _visual(scenery.solids[0], None, _whole(scenery.solids[0]["pose"]))
    if scenery.map is None:  # Or a floor without walls would be left out of the view.
        blocks.insert(0, Blocks(floor.points[[1, 3, 7, 5], None].repeat(4, axis=1), (255, 255, 255)))
    others = {name: list(_visuals(simulation, each.body)) for name, each in rigs.items() if each is not rig}
    if rig is None:
        return Moment(time, [floor], fixtures, [], np.eye(4), [], blocks, "", others)
    own, base = list(_visuals(simulation, rig.body)), stage.frame_pose(rig.body, 0)
    return Moment(time, [floor], fixtures, own, base, list(_sweeps(rig)), blocks, rig.name, others)


def _whole(pose: Record) -> Transform:
    return np.vstack([pose, (0, 0, 0, 1)])


def _visual(solid: Record, mesh: Triangles | None, pose: Transform) -> Visual:
    if mesh is None:
        return Visual.of(_SHAPES.get(int(solid["shape"]), "cylinder"), 2 * solid["half"], solid["color"] / 255).moved(
            pose
        )
    points = (mesh.corners - mesh.centre).reshape(-1, 3)
    return Visual(move(points, pose), tuple(solid["color"].tolist()), True, mesh.colors)


def _visuals(simulation: Simulation, body: Body) -> Iterator[Visual]:
    for index, solid in enumerate(body.solids[: body.record["solid_count"]]):
        yield _visual(solid, body.meshes.get(index), simulation._context.stage.frame_pose(body, int(solid["frame"])))


def _footprint(body: Body) -> Points:
    outline = Outlines.of_record(body.record["footprint"], body.corners).placed(body.pose)
    corners: Points = outline.corners[0]
    return np.asarray(corners + outline.radii * _CIRCLE if len(corners) == 1 else np.append(corners, corners[0]))


def _sweeps(rig: Rig) -> Iterator[Sweep]:
    for lidar in (device for device in rig.devices.values() if isinstance(device, Lidar)):
        scan, pose = lidar.sample(["scan"])["scan"], rig.context.stage.frame_pose(rig.body, lidar.mount._frame)
        assert isinstance(scan, Scan)
        flat = scan.ranges.clip(0, scan.max_range) * np.exp(
            1j * (scan.first_angle + scan.increment * np.arange(len(scan.ranges)))
        )
        ends = move(np.column_stack([flat.real, flat.imag, np.zeros(len(flat))]), pose)
        if len(ends) > 1:
            yield Sweep(pose[:3, 3], ends, ends[(scan.ranges > 0) & (scan.ranges < scan.max_range)])


def _line(points: Points, width: float, color: tuple[int, int, int]) -> Blocks:
    starts, ends = points[:-1], points[1:]
    aside = 0.5j * width * np.exp(1j * np.angle(ends - starts))
    return _flat(np.column_stack([starts - aside, ends - aside, ends + aside, starts + aside]), color)


def _flat(corners: Points, color: tuple[int, ...]) -> Blocks:
    return Blocks(np.stack([corners.real, corners.imag, np.zeros(corners.shape)], axis=-1), color)

"""Notices a mesh of an absurd size, and works out the scale that was probably meant."""

from collections.abc import Iterator, Mapping

from vrobot_sim.design.hints.rule import Found
from vrobot_sim.design.meshes import MeshSettings
from vrobot_sim.design.model import KeyPath
from vrobot_sim.design.obstacles import MeshObstacle
from vrobot_sim.design.parts import Part
from vrobot_sim.design.shapes import Mesh, Shape
from vrobot_sim.design.tree import Tree
from vrobot_sim.design.world import WorldSpec

_LEAST = 0.002
_LEAST_OBSTACLE = 0.15  # A hall that was drawn in metres comes to less.
_MOST_PART, _MOST_OBSTACLE = 10.0, 500.0
_UNITS = {"metres": 1.0, "millimetres": 0.001, "centimetres": 0.01, "inches": 0.0254}


def keyed_shapes(part: Part) -> Iterator[tuple[KeyPath, Shape]]:
    """Yield a part's shapes, each with the keys that lead to it."""
    if part.shape is not None:
        yield ("shape",), part.shape
    for index, shape in enumerate(part.shapes):
        yield ("shapes", index), shape


def part_scales(tree: Tree) -> Found:
    return _first_of(
        {
            ("parts", index, *key): _hint(shape, _LEAST, _MOST_PART)
            for index, part in enumerate(tree.parts)
            for key, shape in keyed_shapes(part)
            if isinstance(shape, Mesh)
        }
    )


def obstacle_scales(world: WorldSpec) -> Found:
    return _first_of(
        {
            ("obstacles", index): _hint(each, _LEAST_OBSTACLE if _is_assumed(each) else _LEAST, _MOST_OBSTACLE)
            for index, each in enumerate(world.obstacles)
            if isinstance(each, MeshObstacle)
        }
    )


def _first_of(hints: Mapping[KeyPath, str | None]) -> Found:
    """One export is behind them all, so they share one hint."""
    if found := [(hint, path) for path, hint in hints.items() if hint]:
        hint, path = found[0]
        yield hint + (f" It is one of {len(found):,} meshes of such a size." if found[1:] else ""), path


def _is_assumed(mesh: MeshSettings) -> bool:
    """Whether neither the file nor the design says how large it is."""
    return mesh.file.unit is None and not {"scale", "units"} & mesh.model_fields_set


def _hint(mesh: MeshSettings, least: float, most: float) -> str | None:
    if least <= (size := max(mesh.size)) <= most:
        return None
    drawn = float((mesh.file.corners.max(axis=(0, 1)) - mesh.file.corners.min(axis=(0, 1))).max())
    options = [
        f"{unit / mesh.unit:.6g} if it was drawn in {name} ({_show(drawn * unit)})"
        for name, unit in _UNITS.items()
        if least <= drawn * unit <= most
    ]
    advice = f"Write scale: {', or '.join(options)}." if options else "Check its scale."
    if _is_assumed(mesh):
        advice = f"Its numbers are taken for millimetres. {advice}"
    if _LEAST <= size < least:
        advice += " If the size is right, write units: mm."
    return f"the mesh {mesh.file.name} is {'only ' if size < least else ''}{_show(size)} across. {advice}"


def _show(metres: float) -> str:
    return f"{metres * 1000:.3g} mm" if metres < 0.9995 else f"{metres:,.4g} m"

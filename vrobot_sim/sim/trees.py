"""Meshes and maps, as the trees of boxes that the kernels walk."""

from collections.abc import Sequence
from dataclasses import dataclass
from weakref import WeakKeyDictionary

import numpy as np
from numpy.typing import NDArray

from vrobot_sim.design.occupancy import OCCUPIED, Occupancy
from vrobot_sim.design.triangles import Triangles
from vrobot_sim.errors import DesignError
from vrobot_sim.kernels import records
from vrobot_sim.kernels.maps import find_clearances, merge_cells
from vrobot_sim.kernels.records import Floats, Indexes, Record, Records
from vrobot_sim.kernels.trees import build_tree
from vrobot_sim.sim.geometry import join

_TRIANGLES_IN_LEAF = 6
_MOST_BLOCKS = 3_000_000


@dataclass(frozen=True, eq=False)
class Tree:
    """Its frame is that of its solid, at the centre of the whole."""

    nodes: Records
    triangles: Records


class Forest:
    """Trees end to end, each of them once."""

    def __init__(self, trees: Sequence[Tree]) -> None:
        self.trees = trees
        self.nodes, first_nodes = _end_to_end([tree.nodes for tree in trees], records.NODE)
        self.triangles, first_triangles = _end_to_end([tree.triangles for tree in trees], records.TRIANGLE)
        self._firsts = dict(zip(trees, zip(first_nodes, first_triangles, strict=True), strict=True))

    def point(self, solid: Record, tree: Tree) -> None:
        """Make a solid refer to one of the trees."""
        solid["first_node"], solid["first_triangle"] = self._firsts[tree]


def _end_to_end(arrays: Sequence[Records], dtype: np.dtype[np.void]) -> tuple[Records, list[int]]:
    return (arrays[0], [0]) if len(arrays) == 1 else join(arrays, dtype)


_mesh_trees: WeakKeyDictionary[Triangles, Tree] = WeakKeyDictionary()


def mesh_tree(mesh: Triangles) -> Tree:
    if mesh not in _mesh_trees:
        corners = mesh.corners - mesh.centre
        a, b, c = corners.transpose(1, 0, 2)
        nodes, order = _build(np.minimum(np.minimum(a, b), c), np.maximum(np.maximum(a, b), c), _TRIANGLES_IN_LEAF)
        triangles = np.zeros(len(order), records.TRIANGLE)
        triangles["corners"] = corners[order]
        if mesh.colors is not None:
            triangles["color"], triangles["has_color"] = mesh.colors[order], True
        _mesh_trees[mesh] = Tree(nodes, triangles)
    return _mesh_trees[mesh]


def map_blocks(occupancy: Occupancy) -> Floats:
    """Cover the occupied cells with rectangles: rows of the lowest X and Y and the highest, from the map's centre."""
    walls = occupancy.cells == OCCUPIED
    starts = np.diff(walls, prepend=False) & walls
    runs = int(np.count_nonzero(starts))
    _check_blocks(runs - int(np.count_nonzero(starts[1:] & starts[:-1])))  # A run joins only one that starts below it.
    room = np.empty((runs + len(walls), 4), np.int64)
    count = merge_cells(np.ascontiguousarray(walls).view(np.uint8), np.full(walls.shape[1], -1), room)
    _check_blocks(count)
    return np.asarray((room[:count] - np.tile(walls.shape[::-1], 2) / 2) * occupancy.resolution)


def _check_blocks(count: int) -> None:
    if count > _MOST_BLOCKS:
        raise DesignError(
            f"The map's walls fall into {count:,} separate pieces or more, and the most is {_MOST_BLOCKS:,}. "
            "Check its thresholds, or clean its image of speckles."
        )


def block_tree(blocks: Floats, height: float) -> Tree:
    heights = np.full((len(blocks), 1), height / 2)
    nodes, _ = _build(np.hstack([blocks[:, :2], -heights]), np.hstack([blocks[:, 2:], heights]), 1)
    return Tree(nodes, np.zeros(0, records.TRIANGLE))


def map_clearances(occupancy: Occupancy) -> NDArray[np.uint8]:
    """Return the free squares for each quadrant of directions, on a map that is mirrored to suit."""
    clear = occupancy.cells != OCCUPIED
    clearances = np.array([clear, clear[:, ::-1], clear[::-1], clear[::-1, ::-1]], np.uint8, order="C")
    for quadrant in clearances:
        find_clearances(quadrant)
    return clearances


def _build(low: Floats, high: Floats, most_in_leaf: int) -> tuple[Records, Indexes]:
    """Return the nodes over some boxes, and the order in which the leaves hold them."""
    boxes = np.ascontiguousarray(np.column_stack([(low + high) / 2, (high - low) / 2, np.arange(len(low))]))
    nodes = np.zeros(2 * len(boxes), records.NODE)
    return nodes[: build_tree(boxes, most_in_leaf, nodes)].copy(), boxes[:, -1].astype(np.int64)

"""A map's cells: merging them into blocks, and marching a lidar's beams across them.

A beam leaps over the largest free square that has its cell as the hindmost corner, so its cost does not depend on the
size of the map, and hardly on what is in it.
"""

import numpy as np
from numpy.typing import NDArray

from vrobot_sim.kernels.compiling import helper, inlined, kernel
from vrobot_sim.kernels.hits import through_box
from vrobot_sim.kernels.records import Floats, Indexes, Record, Scene
from vrobot_sim.kernels.vectors import Plane, Vector, blend

Cells = NDArray[np.uint8]
_LONGEST_LEAP = 255
_NEARLY_NOTHING = 1e-300


@kernel
def merge_cells(walls: Cells, open_blocks: Indexes, blocks: Indexes) -> int:
    """Cover the cells that are not 0 with rectangles, and return their count.

    A row of `blocks` is a first column and row, and an end column and row. There must be one for each run of cells.
    `open_blocks` starts as -1 for each column.
    """
    count = 0
    for row in range(walls.shape[0]):
        column = 0
        while column < walls.shape[1]:
            first = column
            while column < walls.shape[1] and walls[row, column]:
                column += 1
            if column > first:
                below = open_blocks[first]
                if below < 0 or blocks[below, 2] != column or blocks[below, 3] != row:
                    open_blocks[first], blocks[count, 0], blocks[count, 1], blocks[count, 2] = count, first, row, column
                    count += 1
                blocks[open_blocks[first], 3] = row + 1
            column += 1
    return count


@kernel
def find_clearances(cells: Cells) -> None:
    """Turn 0 for a wall and 1 for none into the side of the free square that runs from each cell to higher ones."""
    rows, columns = cells.shape
    for row in range(rows - 1, -1, -1):
        line, above = cells[row], cells[min(row + 1, rows - 1)]
        beside, diagonal = _LONGEST_LEAP, _LONGEST_LEAP
        for column in range(columns - 1, -1, -1):
            over = int(above[column]) if row + 1 < rows else _LONGEST_LEAP
            beside = min(min(beside, over, diagonal) + 1, _LONGEST_LEAP) if line[column] else 0
            line[column], diagonal = beside, over


@helper
def cast_at_map(scene: Scene, half: Vector, plane: Plane, far: float, beams: Floats, ranges: Floats) -> None:
    """Shorten the ranges of a fan, whose plane is in the map's frame.

    The beams take their leaps in turns. One leap waits for the last, but those of different beams overlap.
    """
    marches, (_, rows, columns) = scene.marches, scene.clearances.shape
    cells = scene.clearances.reshape(-1)
    for first in range(0, len(ranges), len(marches)):
        count = 0
        for beam in range(first, min(first + len(marches), len(ranges))):
            direction = blend(plane[1], beams[0, beam], plane[2], beams[1, beam])
            march = marches[count]
            march["beam"], march["turn"] = beam, count
            count += _set_out(march, plane[0], direction, half, min(far, ranges[beam]), (columns, rows))
        going = count
        while going:
            turn, going = going, 0
            for index in range(turn):
                marches[np.uint64(going)]["turn"] = number = marches[np.uint64(index)]["turn"]
                going += _leap(marches[np.uint64(number)], cells, columns, rows)
        for march in marches[:count]:
            if march["side"] == 0:
                ranges[march["beam"]] = min(ranges[march["beam"]], _to_cell(march))


@inlined
def _set_out(march: Record, origin: Vector, direction: Vector, half: Vector, far: float, size: tuple[int, int]) -> bool:
    """Put a beam where it enters the map, and return whether it does."""
    enter, leave = through_box(origin, direction, half)
    leave = min(leave, far)
    if not enter <= leave:
        return False
    scale = size[0] / (2 * half[0])
    for axis in range(2):
        march["per_metre"][axis] = abs(direction[axis]) * scale + _NEARLY_NOTHING
        march["per_cell"][axis] = 1 / march["per_metre"][axis]
        march["start"][axis] = (half[axis] + (-origin[axis] if direction[axis] < 0 else origin[axis])) * scale
    march["column"] = min(max(int(march["start"][0] + enter * march["per_metre"][0]), 0), size[0] - 1)
    march["row"] = min(max(int(march["start"][1] + enter * march["per_metre"][1]), 0), size[1] - 1)
    march["first_cell"] = ((direction[0] < 0) + 2 * (direction[1] < 0)) * size[0] * size[1]
    march["enter"], march["leave"] = enter, leave
    return True


@inlined
def _leap(march: Record, cells: Cells, columns: int, rows: int) -> bool:
    """Take a beam out of the free square that it is in, and return whether it goes on. Nothing here branches."""
    column, row, start = march["column"], march["row"], march["start"]
    side = march["side"] = np.int64(cells[np.uint64(march["first_cell"] + row * columns + column)])
    end_column, end_row = column + side, row + side
    to_column, to_row = (end_column - start[0]) * march["per_cell"][0], (end_row - start[1]) * march["per_cell"][1]
    distance = min(to_row, to_column)
    # It crosses one edge at a time, so it cannot slip between two cells that touch at a corner.
    by_column = np.int64(to_column <= to_row)
    column = max(min(int(start[0] + distance * march["per_metre"][0]), end_column - 1), column, end_column * by_column)
    row = max(min(int(start[1] + distance * march["per_metre"][1]), end_row - 1), row, end_row * (1 - by_column))
    march["column"], march["row"] = column, row
    return bool((side > 0) & (distance <= march["leave"]) & (column < columns) & (row < rows))


@inlined
def _to_cell(march: Record) -> float:
    """Return where a beam enters the cell that it is in."""
    start, per_cell = march["start"], march["per_cell"]
    return float(
        max((march["column"] - start[0]) * per_cell[0], (march["row"] - start[1]) * per_cell[1], march["enter"])
    )

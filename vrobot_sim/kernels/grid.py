"""Finding what is near: a grid of cells that lists the fixed things, and the bodies as they move.

Each search writes indexes to `scene.found`, from `at` on, and returns where they end. It may find too much.
"""

from vrobot_sim.kernels.compiling import helper, inlined, kernel
from vrobot_sim.kernels.records import Record, Records, Scene

Area = tuple[float, float, float, float]
"""The lowest X and Y of a rectangle, and then its highest."""


@helper
def around(x: float, y: float, radius: float) -> Area:
    return x - radius, y - radius, x + radius, y + radius


@helper
def cell_at(grid: Record, x: float, y: float) -> tuple[int, int]:
    """Return the column and row of the cell that holds a point."""
    column = min(max((x - grid["x"]) * grid["cells_per_metre"], 0.0), grid["columns"] - 1.0)
    row = min(max((y - grid["y"]) * grid["cells_per_metre"], 0.0), grid["rows"] - 1.0)
    return int(column), int(row)


@inlined
def _find_fixed(scene: Scene, area: Area, at: int, solids: bool) -> int:
    grid = scene.grid[0]
    first_column, first_row = cell_at(grid, area[0], area[1])
    last_column, last_row = cell_at(grid, area[2], area[3])
    for row in range(first_row, last_row + 1):
        for column in range(first_column, last_column + 1):
            cell = scene.cells[row * grid["columns"] + column]
            first = cell["first_solid"] if solids else cell["first_outline"]
            end = cell["end_solid"] if solids else cell["end_outline"]
            for index in range(first, end):
                entry = scene.entries[index]
                # A thing in several cells counts only in the first of them that the search covers.
                scene.found[at] = entry["item"]
                at += (max(entry["column"], first_column) == column) & (max(entry["row"], first_row) == row)
    return at


@inlined
def find_solids(scene: Scene, area: Area, at: int) -> int:
    """Find the fixed solids in an area. The floor is always the first."""
    scene.found[at] = 0
    return _find_fixed(scene, area, at + 1, True)


@inlined
def find_outlines(scene: Scene, area: Area, at: int) -> int:
    """Find the fixed outlines in an area."""
    return _find_fixed(scene, area, at, False)


@inlined
def find_bodies(scene: Scene, area: Area, at: int, other_than: int) -> int:
    """Find the bodies whose solids or footprint reach into an area."""
    if len(scene.bodies) == 1 and other_than == 0:
        return at
    grid = scene.grid[0]
    reach = grid["body_reach"]
    first_column, first_row = cell_at(grid, area[0] - reach, area[1] - reach)
    last_column, last_row = cell_at(grid, area[2] + reach, area[3] + reach)
    for row in range(first_row, last_row + 1):
        for column in range(first_column, last_column + 1):
            index = scene.cells[row * grid["columns"] + column]["first_body"]
            while index >= 0:
                scene.found[at] = index
                at += index != other_than
                index = scene.bodies[index]["next_in_cell"]
    return at


@helper
def refile_body(grid: Record, cells: Records, bodies: Records, index: int) -> None:
    """Move a body to the list of the cell that it is in now.

    Each list is kept in order of index, so that what a search finds never depends on how the bodies got there.
    """
    body = bodies[index]
    column, row = cell_at(grid, body["footprint"]["x"], body["footprint"]["y"])
    cell = row * grid["columns"] + column
    if cell == body["cell"]:
        return
    if body["cell"] >= 0:
        _link(cells[body["cell"]], bodies, index, body["next_in_cell"])
    body["cell"] = cell
    body["next_in_cell"] = _link(cells[cell], bodies, index, index)


@helper
def _link(cell: Record, bodies: Records, place: int, target: int) -> int:
    """Point the link that passes the index `place` at `target`, and return what it pointed at."""
    before, after = -1, cell["first_body"]
    while 0 <= after < place:
        before, after = after, bodies[after]["next_in_cell"]
    if before < 0:
        cell["first_body"] = target
    else:
        bodies[before]["next_in_cell"] = target
    return int(after)


@kernel
def refile_bodies(grid: Records, cells: Records, bodies: Records, first: int, end: int) -> None:
    for index in range(first, end):
        refile_body(grid[0], cells, bodies, index)

"""The tables of `vrobot check`."""

from collections.abc import Iterator

from rich.cells import cell_len

from vrobot_sim.design.meshes import MeshSettings

_MOST_LISTED = 20


def mesh_cells(thing: object) -> list[str]:
    return [thing.file.name, f"{len(thing.triangles.corners):,}"] if isinstance(thing, MeshSettings) else ["", ""]


def short_table(headings: list[str], rows: list[list[str]]) -> Iterator[str]:
    yield from table(headings, rows[:_MOST_LISTED])
    if unlisted := len(rows[_MOST_LISTED:]):
        yield f"  ... and {unlisted:,} more."


def table(headings: list[str], rows: list[list[str]]) -> Iterator[str]:
    """Line up the columns that hold something. Lines are never wrapped, so that they can be searched."""
    if not rows:
        return
    columns = [column for column in zip(headings, *rows, strict=True) if any(column[1:])]
    widths = [max(map(cell_len, column)) for column in columns]
    yield ""
    for row in zip(*columns, strict=True):
        cells = (cell + " " * (width - cell_len(cell)) for cell, width in zip(row, widths, strict=True))
        yield f"  {'  '.join(cells)}".rstrip()

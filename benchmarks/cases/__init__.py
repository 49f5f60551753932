"""The cases. Each is a function that takes a number of repeats and yields rows; its docstring is its help."""

from collections.abc import Callable, Iterator

from benchmarks.cases.bags import bags
from benchmarks.cases.building import building
from benchmarks.cases.camera import camera
from benchmarks.cases.cell import cell
from benchmarks.cases.controller import controller
from benchmarks.cases.crowd import crowd
from benchmarks.cases.flat_peers import irsim, mvsim
from benchmarks.cases.fleet import fleet
from benchmarks.cases.large import large
from benchmarks.cases.lidar import lidar
from benchmarks.cases.mesh import mesh
from benchmarks.cases.page import page
from benchmarks.cases.ros import ros
from benchmarks.cases.sizes import sizes
from benchmarks.cases.startup import startup
from benchmarks.cases.threads import threads
from benchmarks.measuring import Row

_IN_PYTHON = lidar, fleet, camera, large, mesh, crowd, threads, building, sizes
_AS_COMMANDS = startup, ros, bags, page, cell, controller
# Last, because they change this process for good: how it allocates, and which libraries it has loaded.
_LAST = mvsim, irsim

CASES: dict[str, Callable[[int], Iterator[Row]]] = {
    case.__name__: case for case in (*_IN_PYTHON, *_AS_COMMANDS, *_LAST)
}

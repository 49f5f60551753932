"""The server's only way to the simulation."""

import asyncio
import time
from collections.abc import Callable
from typing import NamedTuple, TypeVar

from vrobot_sim.server import protocol
from vrobot_sim.server.geometry import Geometry
from vrobot_sim.server.page import Run
from vrobot_sim.server.scene import Cast, describe_scene
from vrobot_sim.server.state import Wish, take_state

_Result = TypeVar("_Result")

_SHARE_OF_TIME = 0.1
"""Of the runner's, for all who watch together. More of them get fewer frames each."""
_LONGEST_REST = 2.0


class _Described(NamedTuple):
    arrays: object
    """The stage's, which are joined anew whenever anything comes or goes."""
    revision: int
    scene: protocol.Scene


class Live:
    def __init__(self, run: Run) -> None:
        self.run, self.simulation = run, run.runner.simulation
        self.geometry = Geometry()
        self.redesigning = asyncio.Lock()
        self._turn, self._rested_at = asyncio.Lock(), 0.0
        self._described: _Described | None = None

    async def call(self, function: Callable[[], _Result]) -> _Result:
        """Have a function called between two steps."""
        return await asyncio.wrap_future(self.run.runner.call(function))

    async def watch(self, function: Callable[[], _Result]) -> _Result:
        """As `call`, for what only looks, and so can wait until the runner has time to spare."""

        def timed() -> tuple[_Result, float]:
            began = time.thread_time()
            return function(), time.thread_time() - began

        async with self._turn:
            await asyncio.sleep(self._rested_at - time.monotonic())
            result, cost = await self.call(timed)
            self._rested_at = time.monotonic() + min(cost / _SHARE_OF_TIME, _LONGEST_REST)
        return result

    async def frame(self, wish: Wish, log_after: int = 0) -> tuple[protocol.Scene, protocol.State]:
        """Return an instant, and its scene, which is the same object until anything comes, goes or is redesigned."""
        known = self._described

        def take() -> tuple[object, int, Cast | None, protocol.State]:
            arrays, revision = self.simulation._context.stage.scene, self.simulation._fleet.revision
            is_known = known is not None and known.arrays is arrays and known.revision == revision
            cast = None if is_known else Cast.of(self.simulation)
            return arrays, revision, cast, take_state(self.run, wish, log_after)

        arrays, revision, cast, state = await self.watch(take)
        if cast is not None:
            scene = await asyncio.to_thread(describe_scene, cast, self.geometry, self.run.navigator is not None)
            known = self._described = _Described(arrays, revision, scene)
        assert known is not None
        return known.scene, state

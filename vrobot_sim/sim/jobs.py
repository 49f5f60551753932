"""The work that other threads leave for the thread that runs a simulation."""

import queue
import threading
from collections.abc import Callable
from concurrent.futures import Future
from contextlib import suppress
from typing import Any, NamedTuple, TypeVar

from vrobot_sim.errors import CommandError, VrobotError
from vrobot_sim.sim.checks import Warnings

_Result = TypeVar("_Result")

_MOST_WAITING = 10_000
_ROOM_POLL_PERIOD = 0.005


class ShuttingDownError(CommandError):
    """The run has ended, or will before it gets to the job."""

    def __init__(self) -> None:
        super().__init__("The simulator is shutting down.")


class Job(NamedTuple):
    function: Callable[[], object]
    future: Future[Any] | None = None

    def do(self) -> None:
        """A refusal is for the caller alone. Any other error may have left the state half changed, so it is raised."""
        if self.future is None:
            self.function()
        elif self.future.set_running_or_notify_cancel():
            try:
                self.future.set_result(self.function())
            except BaseException as error:
                self.future.set_exception(error)
                if not isinstance(error, VrobotError):
                    raise

    def refuse(self) -> None:
        if self.future is not None and self.future.set_running_or_notify_cancel():
            self.future.set_exception(ShuttingDownError())


class Jobs:
    """A queue that loses no job while it is open, and leaves nobody waiting once it is closed."""

    def __init__(self) -> None:
        self.server = threading.current_thread()
        """The thread that does the jobs, which must never wait for room."""
        self._queue: queue.SimpleQueue[Job] = queue.SimpleQueue()
        self._closed = threading.Event()
        self._closing = threading.Lock()
        self._warnings = Warnings()

    def send(self, function: Callable[[], object]) -> None:
        """Add a job, first waiting for room if the queue is full."""
        while self._is_full() and threading.current_thread() is not self.server:
            self._warnings.once(
                "full",
                "Commands come faster than they can be applied, so their senders must wait. A topic may lose older "
                "messages meanwhile, but keeps its latest.",
            )
            self._closed.wait(_ROOM_POLL_PERIOD)
        self._add(Job(function))

    def call(self, function: Callable[[], _Result]) -> Future[_Result]:
        future: Future[_Result] = Future()
        self._add(Job(function, future))
        return future

    def wake(self) -> None:
        """End a `wait`. It takes no lock, so a signal handler may call it."""
        self._queue.put(Job(lambda: None))

    def wait(self, seconds: float) -> Job | None:
        if seconds > 0:
            with suppress(queue.Empty):
                return self._queue.get(timeout=seconds)
        return None

    def serve(self, first: Job | None) -> None:
        """Do the jobs that are waiting now. Later ones wait, so that a flood cannot stop time."""
        if first is not None:
            first.do()
        for _ in range(self._queue.qsize()):
            self._queue.get_nowait().do()

    def close(self) -> None:
        """Refuse the jobs that are waiting, and all later ones."""
        with self._closing:
            self._closed.set()
        while not self._queue.empty():
            self._queue.get_nowait().refuse()

    def _is_full(self) -> bool:
        return self._queue.qsize() >= _MOST_WAITING and not self._closed.is_set()

    def _add(self, job: Job) -> None:
        with self._closing:
            if self._closed.is_set():
                job.refuse()
            else:
                self._queue.put(job)

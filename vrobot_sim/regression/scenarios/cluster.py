"""Doing jobs on Dask: in processes on this machine, or on a cluster that shares no disk with it."""

import logging
import os
import pickle
import secrets
import warnings
from collections.abc import Callable, Generator, Iterator, Sequence
from concurrent.futures import CancelledError
from contextlib import ExitStack, contextmanager
from dataclasses import replace
from importlib.util import find_spec
from typing import Any

from vrobot_sim.errors import VrobotError
from vrobot_sim.regression.scenarios.jobs import Job
from vrobot_sim.regression.scenarios.outcomes import Outcome

Work = Callable[[Job], Outcome]

_LOOPBACK = "127.0.0.1"
_SECONDS_FOR_A_WORKER = 60
_MOST_ATTEMPTS = 3
"""Dask gives a task up when several workers have died with it, even if it only waited in their queues."""
_DEAF_TO_CTRL_C = "import signal\nsignal.signal(signal.SIGINT, signal.SIG_IGN)\n"
"""A terminal sends it to every process. This one ends the local workers, which would each print a traceback."""
_START_QUICKLY = "from vrobot_sim.program import start_quickly\nstart_quickly()\n"
_SETTINGS = {
    "distributed.admin.large-graph-warning-threshold": "1 TB",
    "distributed.scheduler.http.routes": [],
    "distributed.worker.profile.enabled": False,
}


HOW_TO_GET_DASK = "Install vrobot with its `dask` extra (in its clone: pip install '.[dask]')."


def has_dask() -> bool:
    return bool(find_spec("dask") and find_spec("distributed"))


def on_dask(
    work: Work, jobs: Sequence[Job], scheduler: str | None, workers: int | None
) -> Generator[tuple[int, Outcome], None, None]:
    """Yield each job's index and outcome, as it is done."""
    if not has_dask():
        raise VrobotError(f"--workers and --scheduler need Dask. {HOW_TO_GET_DASK}")
    from distributed import KilledWorker, as_completed

    with _client(scheduler, min(workers or len(os.sched_getaffinity(0)), len(jobs))) as client:
        sender = _Sender(client, work)
        attempts = {sender.submit(job): (index, 1) for index, job in enumerate(jobs)}
        for future in (finished := as_completed(attempts, loop=client.loop)):  # type: ignore[no-untyped-call]
            index, attempt = attempts.pop(future)
            try:
                outcome = future.result()
            except KilledWorker:
                if attempt < _MOST_ATTEMPTS:
                    attempts[again := sender.submit(jobs[index], afresh=True)] = index, attempt + 1
                    finished.add(again)  # type: ignore[no-untyped-call]
                    continue
                outcome = Outcome(error="Every worker that took this case died. It may need more memory than one has.")
            except CancelledError:
                outcome = Outcome(error="The Dask scheduler went away before this case was done.")
            except Exception as error:  # noqa: BLE001 - a worker may lack anything, and the other cases still count
                advice = "Its scheduler and its workers need the same vrobot as this machine."
                outcome = Outcome(error=f"Dask could not run this case: {type(error).__name__}: {error}\n{advice}")
            future.release()
            yield index, outcome


class _Sender:
    """Sends each distinct file once. As a task it outlives the worker that has it, as scattered data would not."""

    def __init__(self, client: Any, work: Work) -> None:
        self._client, self._work = client, work
        self._sent: dict[bytes, Any] = {}
        self._scenarios: dict[int, bytes] = {}

    def submit(self, job: Job, afresh: bool = False) -> Any:
        if id(job.scenario) not in self._scenarios:
            self._scenarios[id(job.scenario)] = pickle.dumps(job.scenario)
        contents = [self._scenarios[id(job.scenario)], *job.files.values()]
        for content in contents:
            if content not in self._sent or (afresh and self._sent[content].status == "error"):
                self._sent[content] = self._client.submit(bytes, content, key=f"vrobot_file-{secrets.token_hex(16)}")
        shell = pickle.dumps((self._work, replace(job, scenario=None, files=dict.fromkeys(job.files))))  # type: ignore[arg-type]
        parts = (self._sent[content] for content in contents)
        return self._client.submit(_receive, shell, *parts, key=f"vrobot_case-{secrets.token_hex(16)}")


def _receive(shell: bytes, scenario: bytes, *contents: bytes) -> Outcome:
    work, job = pickle.loads(shell)
    outcome: Outcome = work(
        replace(job, scenario=pickle.loads(scenario), files=dict(zip(job.files, contents, strict=True)))
    )
    return outcome


@contextmanager
def _client(scheduler: str | None, workers: int) -> Iterator[Any]:
    import dask.config
    from distributed import Client, LocalCluster

    with ExitStack() as stack, warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Port .* is already in use")
        stack.enter_context(dask.config.set(_SETTINGS))
        address: Any = scheduler
        if scheduler is None:
            # Dask opens a port for HTTP even without a dashboard, and would do so on every interface.
            address = stack.enter_context(
                LocalCluster(  # type: ignore[no-untyped-call]
                    n_workers=workers,
                    threads_per_worker=1,
                    processes=True,
                    host=_LOOPBACK,
                    scheduler_port=0,
                    dashboard_address=None,
                    scheduler_kwargs={"dashboard": False, "dashboard_address": f"{_LOOPBACK}:0"},
                    memory_limit=0,
                    preload=[_DEAF_TO_CTRL_C, _START_QUICKLY],
                    silence_logs=logging.CRITICAL + 1,  # Each case's outcome tells what matters.
                )
            )
        try:
            client = stack.enter_context(Client(address, set_as_default=False))  # type: ignore[no-untyped-call]
        except (OSError, ValueError) as error:
            raise VrobotError(
                f"There is no Dask scheduler at {scheduler}: {error}. Give it as tcp://HOST:PORT."
            ) from None
        try:
            client.wait_for_workers(1, timeout=_SECONDS_FOR_A_WORKER)
        except TimeoutError:
            raise VrobotError(
                f"No Dask worker joined within {_SECONDS_FOR_A_WORKER} s. Start one: dask worker ADDRESS"
            ) from None
        yield client

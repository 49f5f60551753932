"""A real board beside a virtual one. It gets every write, and its sensors answer in place of the virtual ones."""

import threading
import time
from collections import deque
from collections.abc import Callable, Iterator, Mapping
from concurrent.futures import Future, wait
from contextlib import closing, contextmanager
from typing import NamedTuple

from vrobot_sim.links.hardware import PATIENCE, Cable, Hardware
from vrobot_sim.links.live_board import LiveBoard, Read, Wanted
from vrobot_sim.links.real_ezb import RealEzb
from vrobot_sim.links.real_firmata import RealFirmata
from vrobot_sim.links.settings import TwinAddress
from vrobot_sim.links.twin_wiring import TwinWiring, Write
from vrobot_sim.sim.checks import logger
from vrobot_sim.sim.commands import Command
from vrobot_sim.sim.ports import Signal, level
from vrobot_sim.sim.runner import Runner

_BETWEEN_READS, _BETWEEN_ATTEMPTS, _FIRST_ANSWER = 0.02, 0.5, 0.3
_MOST_IN_TURN = 100


class _Passed(NamedTuple):
    command: bytes
    reply_size: int
    reply: Future[bytes]


class Twin:
    """Nothing is kept for a board that is away, so nothing stale is ever sent."""

    def __init__(self, runner: Runner, number: int, address: TwinAddress) -> None:
        self.address, self.is_connected = address, False
        self._runner, self._number = runner, number
        self._queue: deque[Write | _Passed] = deque()
        self._woken, self._ending = threading.Event(), threading.Event()
        self.wiring = TwinWiring(runner, number, self._enqueue)
        self.has_tried = threading.Event()
        self._virtual = LiveBoard(runner, number, "the twin", None)
        self._asked_for: Wanted = {}
        self._readings: Mapping[Read, int] = {}
        self._sent: dict[int, Write] = {}
        self._listeners: list[Callable[[bytes], None]] = []
        self._trouble = ""

    def ask_for(self, wanted: Wanted) -> None:
        """Have ports read that the design has no sensor on. The first time, it waits a little for their answers."""
        if new := {read for read, _ in wanted.items() - self._asked_for.items()} - self.wiring.sensors.keys():
            self._asked_for = {**self._asked_for, **wanted}
            give_up = time.monotonic() + _FIRST_ANSWER
            while (
                self.is_connected
                and (new & self._wanted().keys()) - self._readings.keys()
                and time.monotonic() < give_up
            ):
                time.sleep(_BETWEEN_READS / 4)

    def pass_through(self, protocol: str, command: bytes, reply_size: int) -> bytes | None:
        """Return the real board's reply, or None if it is away or speaks the other protocol."""
        if protocol != self.address.protocol or not self.is_connected:
            return None
        self._enqueue(passed := _Passed(command, reply_size, Future()))
        return passed.reply.result() if wait([passed.reply], PATIENCE).done else None

    @contextmanager
    def relaying(self, listener: Callable[[bytes], None]) -> Iterator[None]:
        self._listeners.append(listener)
        try:
            yield
        finally:
            self._listeners.remove(listener)

    def run(self) -> None:
        while not self._is_ending():
            try:
                with closing(Cable(self.address)) as cable:
                    is_ezb = self.address.protocol == "ezb"
                    self._serve(RealEzb(cable) if is_ezb else RealFirmata(cable, self._relay, self._is_ending))
            except OSError as error:
                self._lose(str(error.strerror or error))
                self._ending.wait(_BETWEEN_ATTEMPTS)

    def end(self) -> None:
        self._ending.set()
        self._woken.set()

    def _is_ending(self) -> bool:
        """The motors stop with the run, since all else may take seconds to close."""
        return self._ending.is_set() or self._runner.is_over

    def _join(self) -> None:
        """The virtual motors stop too. What their ports hold is stale, and a later write may build on it."""
        self._virtual.rest_now(self.wiring.motors)
        self.is_connected = True

    def _enqueue(self, item: Write | _Passed) -> None:
        if self.is_connected:
            self._queue.append(item)
            self._woken.set()

    def _relay(self, message: bytes) -> None:
        for listener in self._listeners.copy():
            listener(message)

    def _serve(self, board: Hardware) -> None:
        """The motors are stopped at first too, since a stop may have been missed while the board was away."""
        self._queue.clear()
        self._stop_motors(board)
        if self.has_tried.is_set():
            self._runner.call(self._join).exception()
        self.is_connected, self._trouble, reads_at = True, "", 0.0
        self.has_tried.set()
        logger.info("Board %d is linked to the real one at %s.", self._number, self.address)
        while not self._is_ending():
            self._woken.wait(reads_at - time.monotonic())
            self._woken.clear()
            self._send_queued(board)
            if time.monotonic() >= reads_at:
                self._publish(board.read(self._wanted()))
                reads_at = time.monotonic() + _BETWEEN_READS
        self._send_queued(board)
        self._stop_motors(board)

    def _send_queued(self, board: Hardware) -> None:
        """If the simulation outruns the line, only the latest write to each pin is sent."""
        items = [self._queue.popleft() for _ in range(len(self._queue))]
        latest = {item.pin: item for item in items if isinstance(item, Write)}
        for item in items:
            if isinstance(item, _Passed):
                item.reply.set_result(board.exchange(item.command, item.reply_size))
            elif len(items) <= _MOST_IN_TURN or item is latest[item.pin]:
                self._write(board, item)

    def _write(self, board: Hardware, write: Write) -> None:
        pin, signal, speed = write
        before, self._sent[pin] = self._sent.get(pin, Write(pin, Signal(), 0.0)), write
        if speed != before.servo_speed:
            board.set_servo_speed(pin, speed)
        if signal == before.signal:
            return
        if signal.kind != "idle":
            board.write(pin, signal)
        elif before.signal.kind == "servo":
            board.release(pin)
        else:
            board.write(pin, before.signal._replace(value=0.0))

    def _stop_motors(self, board: Hardware) -> None:
        """A position servo goes on holding, since an arm would fall. Any duty is ended, whatever it drives."""
        motors, sent, self._sent = self.wiring.motors, self._sent, {}
        for pin in sorted({*motors, *(pin for pin, write in sent.items() if write.signal.kind == "pwm")}):
            if motors.get(pin) == "servo":
                board.release(pin)
            else:
                board.write(pin, Signal("pwm") if pin in sent and sent[pin].signal.kind == "pwm" else level(False))

    def _wanted(self) -> Wanted:
        """Reading a pin makes it an input, so none is read that the design drives or that has been written to."""
        is_free = {port.name for port in self.wiring.ports if port.signal.kind == "idle" and not port.connections}
        further = {read: it for read, it in self._asked_for.items() if read[0] == "adc" or read[1] in is_free}
        return {**further, **self.wiring.sensors}

    def _publish(self, readings: Mapping[Read, int]) -> None:
        if readings != self._readings:
            by_port: dict[str, dict[str, int]] = {}
            for (kind, name), value in readings.items():
                by_port.setdefault(name, {})[kind] = value
            self._runner.send(Command("set_real_readings", {"board": self._number, "readings": by_port}))
            self._readings = readings

    def _lose(self, reason: str) -> None:
        was_connected, self.is_connected = self.is_connected, False
        self._publish({})
        if was_connected or not self._trouble:
            danger = " Its motors may still be running." if was_connected else ""
            logger.warning(
                "The real board at %s is away: %s.%s vrobot keeps trying.", self.address, reason.rstrip("."), danger
            )
        self._trouble = reason
        self.has_tried.set()


@contextmanager
def twinned(runner: Runner, number: int, address: TwinAddress) -> Iterator[Twin]:
    twin = Twin(runner, number, address)
    runner.observers.append(twin.wiring)
    (thread := threading.Thread(target=twin.run, name="twin", daemon=True)).start()
    try:
        twin.has_tried.wait()  # so that a board which is there misses none of the first writes
        yield twin
    finally:
        twin.end()
        thread.join(2 * PATIENCE if twin.is_connected else _BETWEEN_ATTEMPTS)

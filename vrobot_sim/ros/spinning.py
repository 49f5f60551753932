"""A node's life: starting ROS, serving callbacks on a thread of their own, and ending cleanly."""

import logging
import threading
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import Future
from contextlib import contextmanager
from importlib import import_module
from typing import Any, TypeVar

import rclpy
from rclpy.context import Context
from rclpy.executors import SingleThreadedExecutor
from rclpy.node import Node
from rclpy.signals import SignalHandlerOptions

from vrobot_sim.errors import RosError
from vrobot_sim.sim.checks import logger

_Result = TypeVar("_Result")

TOPICS_OF_EVERY_NODE = ("/rosout", "/parameter_events")

_LONGEST_SPIN = 0.1
_SHUTDOWN_PATIENCE = 5.0
"""A thread that is still inside rclpy when Python exits aborts the process."""


def interface(type_name: str) -> Any:
    """Return the class of a message or service, from a name such as `sensor_msgs/msg/Image`."""
    package, kind, name = type_name.split("/")
    return getattr(import_module(f"{package}.{kind}"), name)


@contextmanager
def open_node(name: str, arguments: Sequence[str] = (), **options: Any) -> Iterator[Node]:
    """Yield a node in a context of its own. Signals are left to the caller."""
    context = Context()
    try:
        rclpy.init(args=list(arguments), context=context, signal_handler_options=SignalHandlerOptions.NO)
        node = Node(name, context=context, **options)
    except (RuntimeError, ValueError) as error:
        reason = str(error).split(", at ")[0]
        raise RosError(
            f"ROS 2 did not start: {reason}. Check the ROS arguments, and ROS_DOMAIN_ID (0 to 232)."
        ) from None
    try:
        yield node
    finally:
        node.destroy_node()
        context.try_shutdown()


class _ToRosLog(logging.Handler):
    def __init__(self, ros_logger: Any) -> None:
        super().__init__()
        self._ros_logger = ros_logger

    def emit(self, record: logging.LogRecord) -> None:
        # rclpy wants each severity logged from a line of its own.
        if record.levelno >= logging.WARNING:
            self._ros_logger.warning(record.getMessage())
        else:
            self._ros_logger.info(record.getMessage())


def log_through(node: Node) -> None:
    """Send vrobot's log to a node's."""
    logger.addHandler(_ToRosLog(node.get_logger()))
    logger.setLevel(logging.INFO)


def _executor(context: Context) -> Any:
    """The default executor's cost grows with the number of endpoints. That of the events executor does not."""
    try:
        from rclpy.experimental import EventsExecutor
    except ImportError:
        return SingleThreadedExecutor(context=context)
    return EventsExecutor(context=context)


@contextmanager
def spinning(node: Node, on_failure: Callable[[BaseException], None], may_lag: bool = False) -> Iterator[None]:
    """Serve a node's callbacks on another thread. If one of them raises, that ends, and `on_failure` is told.

    The events executor queues an event for every message, even one that DDS has dropped since, and all else waits
    behind them. So a node that `may_lag` behind its topics gets the default executor, which serves each in turn.
    """
    executor = SingleThreadedExecutor(context=node.context) if may_lag else _executor(node.context)
    executor.add_node(node)
    ending = threading.Event()

    def spin() -> None:
        try:
            while not ending.is_set():
                # Without a timeout, the events executor of the wheels waits in a busy loop that nothing can end.
                executor.spin_once(timeout_sec=_LONGEST_SPIN)
        except Exception as error:  # noqa: BLE001 - it is raised again on the main thread
            if not ending.is_set():
                on_failure(error)

    thread = threading.Thread(target=spin, name="ros", daemon=True)
    thread.start()
    try:
        yield
    finally:
        ending.set()
        thread.join(_SHUTDOWN_PATIENCE)
        executor.shutdown(timeout_sec=0)


def submit(node: Node, function: Callable[[], _Result]) -> Future[_Result]:
    """Have a spinning node's thread call a function. An error there ends the spinning, as any callback's does."""
    future: Future[_Result] = Future()

    def task() -> None:
        if future.set_running_or_notify_cancel():
            future.set_result(function())

    node.executor.create_task(task)
    return future

"""A robot's services and topics, for the threads of the servers' clients."""

import threading
import time
from collections.abc import Callable, Iterator, Mapping
from concurrent.futures import TimeoutError  # noqa: A004 - it is another class before Python 3.11
from contextlib import contextmanager, suppress
from typing import Any, TypeVar

from rclpy.exceptions import InvalidHandle
from rclpy.node import Node

from vrobot_sim.cell.machine import MachineAwayError
from vrobot_sim.errors import CommandError
from vrobot_sim.ros.bridge.roster import Member
from vrobot_sim.ros.fields import fill, to_data
from vrobot_sim.ros.spinning import interface, submit
from vrobot_sim.sim.calls import ARM_CALLS, CALLS

_Result = TypeVar("_Result")

PATIENCE = 1.5
"""Wall seconds. A dashboard's client waits 2 s or so for its reply."""
_ASK_AGAIN, _PATIENCE_FOR_A_CHANGE, _BETWEEN_LOOKS = 0.5, 5.0, 0.002


def wait_for(look: Callable[[], _Result], seconds: float = PATIENCE) -> _Result:
    """Return the first result that is true, or the last."""
    deadline = time.monotonic() + seconds
    while not (found := look()) and time.monotonic() < deadline:
        time.sleep(_BETWEEN_LOOKS)
    return found


class Link:
    """Make it on the executor's thread. Its methods wait for that, so they are for any other."""

    def __init__(self, node: Node, member: Member) -> None:
        self.node, self.member = node, member
        # They are all made now, so that each has long been discovered when it is first needed.
        self._clients = {
            name: node.create_client(interface(CALLS[name].type_name), CALLS[name].service_name(member.prefix))
            for name in (*ARM_CALLS, "get_halted", "set_halted")
        }
        self._changing = threading.Lock()

    def on_executor(self, function: Callable[[], _Result]) -> _Result:
        with suppress(AttributeError):  # The node has no executor once the bridge is ending.
            future = submit(self.node, function)
            with suppress(TimeoutError):
                return future.result(PATIENCE)
            future.cancel()
        raise MachineAwayError("The bridge is busy, or is ending.")

    def close(self) -> None:
        """For the executor's thread."""
        for client in self._clients.values():
            self.node.destroy_client(client)

    def offers(self, call: str) -> bool:
        return bool(self.node.count_services(self.node.resolve_service_name(self._clients[call].srv_name)))

    def publishes(self, topic: str) -> bool:
        return bool(self.node.count_publishers(self.node.resolve_topic_name(self.member.topic(topic))))

    def call(self, call: str, **arguments: object) -> Mapping[str, Any]:
        """DDS may lose a response, so a question is asked again. A change is sent once, and after the one before."""
        client = self._clients[call]
        request = fill(client.srv_type.Request(), arguments)
        if call.startswith("get_"):
            response = _exchange(client, request, _ASK_AGAIN) or _exchange(client, request, PATIENCE - _ASK_AGAIN)
        else:
            with self._changing:
                response = _exchange(client, request, _PATIENCE_FOR_A_CHANGE)
        if response is None or response.result.code == response.result.SHUTTING_DOWN:
            raise MachineAwayError(f"The service {client.srv_name} does not answer.")
        if response.result.code != response.result.OK:
            raise CommandError(response.result.message)
        fields: Mapping[str, Any] = to_data(response)
        return fields


@contextmanager
def unless_closed() -> Iterator[None]:
    """A robot may go while a client's thread is using its endpoints."""
    try:
        yield
    except InvalidHandle:
        raise MachineAwayError("The robot has gone.") from None


@unless_closed()
def _exchange(client: Any, request: Any, seconds: float) -> Any:
    if not wait_for(client.service_is_ready, seconds):
        return None
    answered, future = threading.Event(), client.call_async(request)
    future.add_done_callback(lambda _: answered.set())
    if answered.wait(seconds):
        return future.result()
    client.remove_pending_request(future)
    return None

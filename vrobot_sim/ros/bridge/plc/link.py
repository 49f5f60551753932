"""A robot's services and topics, for the threads of the servers' clients."""

import threading
import time
from collections.abc import Callable, Mapping
from concurrent.futures import Future, TimeoutError  # noqa: A004 - it is another class before Python 3.11
from typing import Any, TypeVar

from rclpy.node import Node

from vrobot_sim.cell.machine import MachineAwayError
from vrobot_sim.errors import CommandError
from vrobot_sim.ros.bridge.roster import Member
from vrobot_sim.ros.fields import fill, to_data
from vrobot_sim.ros.spinning import interface
from vrobot_sim.sim.calls import CALLS

_Result = TypeVar("_Result")

PATIENCE = 1.5
"""Wall seconds. A dashboard's client waits 2 s or so for its reply."""
_ASK_AGAIN, _BETWEEN_LOOKS = 0.5, 0.002


def wait_for(look: Callable[[], _Result]) -> _Result:
    """Return the first result that is true, or the last."""
    deadline = time.monotonic() + PATIENCE
    while not (found := look()) and time.monotonic() < deadline:
        time.sleep(_BETWEEN_LOOKS)
    return found


class Link:
    """Its methods wait for the executor, so they are for any other thread."""

    def __init__(self, node: Node, member: Member) -> None:
        self.node, self.member = node, member
        self._clients: dict[str, Any] = {}

    def on_executor(self, function: Callable[[], _Result]) -> _Result:
        future: Future[_Result] = Future()

        def task() -> None:
            if future.set_running_or_notify_cancel():
                future.set_result(function())

        try:
            self.node.executor.create_task(task)
            return future.result(PATIENCE)
        except (TimeoutError, AttributeError):  # The node has no executor once the bridge is ending.
            future.cancel()
            raise MachineAwayError("The bridge is busy, or is ending.") from None

    def offers(self, call: str) -> bool:
        """In a large fleet a simulator offers a service only once it has a client, so this makes one."""
        return bool(self.node.count_services(self.node.resolve_service_name(self._client(call).srv_name)))

    def publishes(self, topic: str) -> bool:
        return bool(self.node.count_publishers(self.node.resolve_topic_name(self.member.topic(topic))))

    def call(self, call: str, **arguments: object) -> Mapping[str, Any]:
        """DDS may lose the first response to a new client, so it asks again. Each of these calls can be repeated."""
        client, answered = self._client(call), threading.Event()
        request, asked = fill(client.srv_type.Request(), arguments), []
        deadline = time.monotonic() + PATIENCE
        try:
            while not answered.is_set() and time.monotonic() < deadline and wait_for(client.service_is_ready):
                asked.append(client.call_async(request))
                asked[-1].add_done_callback(lambda _: answered.set())
                answered.wait(_ASK_AGAIN)
            response = next((each.result() for each in asked if each.done()), None)
        finally:
            for each in asked:
                client.remove_pending_request(each)
        if response is None or response.result.code == response.result.SHUTTING_DOWN:
            raise MachineAwayError(f"The service {client.srv_name} does not answer.")
        if response.result.code != response.result.OK:
            raise CommandError(response.result.message)
        fields: Mapping[str, Any] = to_data(response)
        return fields

    def _client(self, call: str) -> Any:
        def make() -> Any:
            if call not in self._clients:
                name = CALLS[call].service_name(self.member.prefix)
                self._clients[call] = self.node.create_client(interface(CALLS[call].type_name), name)
            return self._clients[call]

        return self._clients.get(call) or self.on_executor(make)

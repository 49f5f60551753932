"""Asks nodes for the parameters that matter, all at once, and waits for none of them."""

import re
import time
from typing import Any

from rcl_interfaces.msg import ParameterType
from rcl_interfaces.srv import GetParameters, ListParameters

USE_SIM_TIME = "use_sim_time"

_NAMES_A_FRAME = re.compile(r"(^|[._])frame(_id)?$")
_ASK_AGAIN_SECONDS = 1.0


class _Question:
    """A request that is repeated, because a response is lost if the server has not yet heard of the client."""

    def __init__(self, client: Any, **fields: Any) -> None:
        self._client, self._request = client, client.srv_type.Request(**fields)
        self._futures: list[Any] = []
        self._next_try = 0.0

    def answer(self) -> Any:
        if done := next((future for future in self._futures if future.done()), None):
            return done.result()
        if time.monotonic() >= self._next_try and self._client.service_is_ready():
            self._futures.append(self._client.call_async(self._request))
            self._next_try = time.monotonic() + _ASK_AGAIN_SECONDS * len(self._futures)
        return None


class Interview:
    """The questions to one node."""

    def __init__(self, node: Any, name: str) -> None:
        self._listing = _Question(node.create_client(ListParameters, f"{name}/list_parameters"))
        self._getter = node.create_client(GetParameters, f"{name}/get_parameters")
        self._open: dict[str, _Question] | None = None
        self.values: dict[str, Any] = {}

    @property
    def is_over(self) -> bool:
        return self._open == {}

    def go_on(self) -> None:
        if self._open is None:
            if (listing := self._listing.answer()) is None:
                return
            names = [name for name in listing.result.names if name == USE_SIM_TIME or _NAMES_A_FRAME.search(name)]
            # One by one, since a single parameter without a value empties the whole response.
            self._open = {name: _Question(self._getter, names=[name]) for name in names}
        for name, question in list(self._open.items()):
            if (answer := question.answer()) is not None:
                del self._open[name]
                for value in answer.values:
                    if name == USE_SIM_TIME:
                        self.values[name] = value.bool_value
                    elif value.type == ParameterType.PARAMETER_STRING and value.string_value:
                        self.values[name] = value.string_value

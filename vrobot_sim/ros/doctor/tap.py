"""A subscription that tells which publisher sent each message.

The middleware reports that with every message, but Jazzy's rclpy drops it. So messages are taken through the C
library under rclpy, whose interface is public and fixed for a distribution.
"""

import ctypes
from collections.abc import Iterator
from functools import cache
from typing import Any

from rclpy.callback_groups import CallbackGroup
from rclpy.event_handler import SubscriptionEventCallbacks
from rclpy.impl.implementation_singleton import rclpy_implementation
from rclpy.qos import QoSProfile

_GID_SIZE = 16


class _Allocator(ctypes.Structure):
    """`rcutils_allocator_t`: four functions and their state."""

    _fields_ = (("pointers", ctypes.c_void_p * 5),)


class _Serialized(ctypes.Structure):
    """`rmw_serialized_message_t`"""

    _fields_ = (
        ("buffer", ctypes.c_void_p),
        ("length", ctypes.c_size_t),
        ("capacity", ctypes.c_size_t),
        ("allocator", _Allocator),
    )


class _Info(ctypes.Structure):
    """`rmw_message_info_t`, with room for it to grow."""

    _fields_ = (
        ("stamps_and_sequence_numbers", ctypes.c_int64 * 4),
        ("middleware", ctypes.c_char_p),
        ("publisher_gid", ctypes.c_uint8 * _GID_SIZE),
        ("rest", ctypes.c_uint8 * 256),
    )


class _LeftAlone(CallbackGroup):  # type: ignore[misc]
    """Keeps the executor from taking the messages first."""

    def can_execute(self, _entity: object) -> bool:
        return False


@cache
def _rcl() -> ctypes.CDLL:
    """Looking a name up in rclpy's extension searches the libraries that it has loaded, wherever they are."""
    library = ctypes.CDLL(rclpy_implementation.__file__)
    library.rcutils_get_default_allocator.restype = _Allocator
    return library


class Tap:
    def __init__(self, node: Any, kind: type, topic: str, qos: QoSProfile) -> None:
        self._node, self._depth = node, qos.depth
        self._subscription = node.create_subscription(
            kind,
            topic,
            lambda _: None,
            qos,
            callback_group=_LeftAlone(),
            event_callbacks=SubscriptionEventCallbacks(use_default_callbacks=False),
        )
        self._message = _Serialized()
        allocator = _rcl().rcutils_get_default_allocator()
        _rcl().rcutils_uint8_array_init(ctypes.byref(self._message), ctypes.c_size_t(1), ctypes.byref(allocator))

    def take(self) -> Iterator[tuple[bytes, bytes]]:
        """Yield the publisher's id and the CDR of each waiting message. It ends even if they come faster than that."""
        subscription, info = ctypes.c_void_p(self._subscription.handle.pointer), _Info()
        for _ in range(self._depth):
            if _rcl().rcl_take_serialized_message(subscription, ctypes.byref(self._message), ctypes.byref(info), None):
                return
            yield bytes(info.publisher_gid), ctypes.string_at(self._message.buffer, self._message.length)

    def close(self) -> None:
        self._node.destroy_subscription(self._subscription)
        _rcl().rcutils_uint8_array_fini(ctypes.byref(self._message))

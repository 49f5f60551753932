"""The `vrobot` command as a process of its own, in a ROS domain of its own."""

import os
import socket
import subprocess
import sys
from collections.abc import Iterator
from contextlib import contextmanager

ROS_DOMAIN = "101"
_SECONDS_TO_END = 5
_VROBOT = (sys.executable, "-m", "vrobot_sim")
_ALONE = {"ROS_AUTOMATIC_DISCOVERY_RANGE": "LOCALHOST", "ROS_DOMAIN_ID": ROS_DOMAIN}
_WAYS_OFF_THIS_MACHINE = ("ROS_STATIC_PEERS", "ROS_DISCOVERY_SERVER", "ROS2_EASY_MODE")


def free_port() -> int:
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return listener.getsockname()[1]


@contextmanager
def vrobot(*arguments: str) -> Iterator[subprocess.Popen[bytes]]:
    environment = {name: value for name, value in os.environ.items() if name not in _WAYS_OFF_THIS_MACHINE} | _ALONE
    with subprocess.Popen(
        [*_VROBOT, *arguments], env=environment, stdin=subprocess.PIPE, stdout=subprocess.PIPE, bufsize=0
    ) as process:
        try:
            yield process
        finally:
            process.terminate()
            try:
                process.wait(_SECONDS_TO_END)
            except subprocess.TimeoutExpired:
                print(f"`vrobot {arguments[0]}` did not end when it was asked to, and was killed.", file=sys.stderr)
                process.kill()

"""ROS domains: the one that this process is in, and free ones. No rclpy."""

import os
import random
import socket
from collections.abc import Iterator
from contextlib import contextmanager

from vrobot_sim.errors import RosError

_DOMAINS = range(1, 101)  # the ports of higher ones lie among those that Linux hands out at random
_CLAIM_PORT_BASE = 32768  # ROS's own domain_coordinator claims a domain in the same way
_FIRST_PARTICIPANT_PORT, _PORTS_OF_A_DOMAIN = 7410, 250


def own_domain() -> str:
    return os.environ.get("ROS_DOMAIN_ID") or "0"


@contextmanager
def free_domain() -> Iterator[str]:
    """Hold a ROS domain that no other process of this machine has, and yield its number as text."""
    for domain in random.SystemRandom().sample(_DOMAINS, len(_DOMAINS)):
        with socket.socket() as claim, socket.socket(type=socket.SOCK_DGRAM) as first_participant:
            try:
                claim.bind(("127.0.0.1", _CLAIM_PORT_BASE + domain))
                first_participant.bind(("127.0.0.1", _FIRST_PARTICIPANT_PORT + _PORTS_OF_A_DOMAIN * domain))
            except OSError:
                continue
            first_participant.close()
            yield str(domain)
            return
    raise RosError(f"Every ROS domain from {_DOMAINS[0]} to {_DOMAINS[-1]} is in use. Run fewer simulators at once.")

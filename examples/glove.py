"""Stands in for the device of glove.yaml: it waves the arm for ten seconds. It needs nothing but a socket."""

import json
import math
import socket
import time

with socket.socket(type=socket.SOCK_DGRAM) as device:
    for count in range(500):
        packet = {"sequence": count, "turn": 60 * math.sin(count / 40), "bend": 50 * math.sin(count / 25)}
        device.sendto(json.dumps(packet).encode(), ("127.0.0.1", 9870))
        time.sleep(0.02)

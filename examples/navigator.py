"""Maps its surroundings, drives to a goal round whatever is in the way, and saves its map as a picture.

It knows only the bridge's scans, positions and moves, and needs no ROS. Start `vrobot run`, and then:

    python examples/navigator.py -2.2 -2.4
"""

import argparse
import heapq
import json
import math
import socket
import sys
from itertools import dropwhile
from select import select

import numpy as np
from PIL import Image

CELL, CELLS = 0.05, 600  # a map of 30 m by 30 m, with the start in its middle
CLEARANCE, LOOK_AHEAD, NEAR_ENOUGH = 0.3, 0.25, 0.08  # metres
STOP = {"type": "move", "direction": "stop"}
STEPS = [(i, j) for i in (-1, 0, 1) for j in (-1, 0, 1) if i or j]
DISC = np.array([(i, j) for i in range(-20, 21) for j in range(-20, 21) if math.hypot(i, j) * CELL <= CLEARANCE])

Cell = tuple[int, int]


def cells(places: np.ndarray | complex) -> tuple:
    """Places are complex numbers: x + yj, in metres from the start."""
    return tuple(np.clip(np.rint(v / CELL).astype(int) + CELLS // 2, 0, CELLS - 1) for v in (places.real, places.imag))


def place(cell: Cell) -> complex:
    return complex(cell[0] - CELLS // 2, cell[1] - CELLS // 2) * CELL


def add_scan(evidence: np.ndarray, scan: dict, here: complex, yaw: float) -> None:
    """An echo is evidence that its cell is occupied, and that those on the way to it are free."""
    echoes = here + np.array(scan["distances"]) * np.exp(1j * (yaw + np.array(scan["bearings"])))
    lidar = here + complex(scan["lidar_x"], scan["lidar_y"]) * np.exp(1j * yaw)
    shares = np.linspace(0, 1, int(max(scan["distances"], default=0) / CELL), endpoint=False)
    evidence[cells(lidar + np.outer(shares, echoes - lidar))] -= 1
    evidence[cells(echoes)] += 5
    evidence.clip(-10, 30, out=evidence)


def too_near(evidence: np.ndarray) -> np.ndarray:
    around = (np.argwhere(evidence > 0)[:, None] + DISC).clip(0, CELLS - 1)
    blocked = np.zeros(evidence.shape, bool)
    blocked[around[..., 0], around[..., 1]] = True
    return blocked


def plan(blocked: np.ndarray, start: Cell, goal: Cell) -> list[Cell]:
    """A*. What has not been seen counts as free. A robot that is too near something may first move away from it."""
    queue, came_from = [(0.0, 0.0, start, start)], {}
    while queue and goal not in came_from:
        _, cost, cell, previous = heapq.heappop(queue)
        if cell in came_from or not 0 < min(cell) <= max(cell) < CELLS - 1:
            continue
        came_from[cell] = previous
        for i, j in STEPS:
            step = cell[0] + i, cell[1] + j
            if step not in came_from and (not blocked[step] or math.dist(step, start) < 3):
                further = cost + math.hypot(i, j)
                heapq.heappush(queue, (further + math.dist(step, goal), further, step, cell))
    path = [goal] if goal in came_from else []
    while path and path[-1] != start:
        path.append(came_from[path[-1]])
    return path[::-1]


def steer(here: complex, yaw: float, target: complex) -> dict:
    off = math.remainder(np.angle(target - here) - yaw, math.tau)
    if abs(off) > 0.25:
        return {"type": "move", "direction": "left" if off > 0 else "right", "speed": min(2 * abs(off), 1.5)}
    return {"type": "move", "direction": "forward", "speed": min(1.5 * abs(target - here), 0.35)}


def send(bridge: socket.socket, message: dict) -> None:
    bridge.sendall(json.dumps(message).encode() + b"\n")


def navigate(bridge: socket.socket, goal: complex, evidence: np.ndarray, trail: list[complex]) -> str | None:
    """Drive to the goal, or return why not."""
    scan, path, messages = None, [], map(json.loads, bridge.makefile())
    for message in dropwhile(lambda each: each["type"] not in {"ok", "error"}, messages):  # until the first answer
        if message["type"] == "error":
            return message["message"]
        if message["type"] == "scan":
            scan = message
        if message["type"] != "position" or not scan:
            continue
        here, yaw = complex(message["x"], message["y"]), message["yaw"]
        add_scan(evidence, scan, here, yaw)
        trail.append(here)
        if abs(goal - here) < NEAR_ENOUGH:
            return None
        if select([bridge], [], [], 0)[0]:  # There is a newer position to steer by.
            continue
        blocked = too_near(evidence)
        if not path or any(blocked[cell] for cell in path):
            send(bridge, STOP)  # while it thinks
            if blocked[cells(goal)] or not (path := plan(blocked, cells(here), cells(goal))):
                return "There is no way to the goal."
        while len(path) > 1 and abs(place(path[0]) - here) < LOOK_AHEAD:
            del path[0]
        send(bridge, steer(here, yaw, place(path[0])))
    return "The bridge has ended."


def save(evidence: np.ndarray, trail: list[complex], file: str) -> None:
    """Black is occupied, white free, grey unknown and blue the trail. +X is to the right, and +Y up."""
    pixels = np.array([(205, 205, 205), (0, 0, 0), (255, 255, 255)], np.uint8)[np.sign(evidence)]
    pixels[cells(np.array(trail))] = 47, 111, 237
    picture = Image.fromarray(np.rot90(pixels)).crop(Image.fromarray(np.rot90(evidence != 0)).getbbox())
    picture.resize((4 * picture.width, 4 * picture.height), Image.Resampling.NEAREST).save(file)


def main() -> str | None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("x", type=float, help="the goal, in metres ahead of the start")
    parser.add_argument("y", type=float, help="and to its left")
    parser.add_argument("--port", type=int, default=8097, help="the bridge's, which `vrobot run` prints")
    parser.add_argument("--robot", help="its name, if there are several")
    parser.add_argument("--picture", default="map.png")
    options = parser.parse_args()
    evidence, trail = np.zeros((CELLS, CELLS), np.int8), []
    try:
        with socket.create_connection(("127.0.0.1", options.port), timeout=30) as bridge:  # Closing it stops the robot.
            send(bridge, {"type": "choose", "robot": options.robot} if options.robot else STOP)
            failure = navigate(bridge, complex(options.x, options.y), evidence, trail)
    except OSError as error:
        failure = f"No scans from port {options.port}: {error}. Is `vrobot run` running?"
    if trail:
        save(evidence, trail, options.picture)
        print(f"Stopped at ({trail[-1].real:.2f}, {trail[-1].imag:.2f}). The map is in {options.picture}.")
    return failure


if __name__ == "__main__":
    sys.exit(main())

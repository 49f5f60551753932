"""Requests of `simulation_interfaces` as plain data, and a running simulator that answers them without ROS."""

import math
import threading
from contextlib import contextmanager

from vrobot_sim.messages.standard.table import responders
from vrobot_sim.sim.runner import Runner

CRATE = "obstacle: {type: box, size: [400, 200, 300]}"
BALL = "piece: {type: sphere, kind: ball}"
WALKER = "actor: {waypoints: [[0, 0], [1 m, 0]], speed: 0.5 m/s}"
POST = """<?xml version="1.0"?>
<robot name="post">
  <link name="base_link"><visual><geometry><box size="0.2 0.1 0.4"/></geometry></visual></link>
</robot>"""


def vector(x=0.0, y=0.0, z=0.0):
    return {"x": x, "y": y, "z": z}


def stamped(x=0.0, y=0.0, yaw=0.0, frame="", z=0.0, xyzw=None):
    orientation = dict(zip("xyzw", xyzw or (0.0, 0.0, math.sin(yaw / 2), math.cos(yaw / 2)), strict=True))
    return {"header": {"frame_id": frame}, "pose": {"position": vector(x, y, z), "orientation": orientation}}


def motion(x=0.0, y=0.0, turn=0.0, up=0.0):
    return {"linear": vector(x, y, up), "angular": vector(z=turn)}


def spawning(text="", at=None, **fields):
    blank = {"name": "", "allow_renaming": False, "uri": "", "entity_namespace": ""}
    return blank | {"resource_string": text, "initial_pose": at or stamped(-1, -1)} | fields


def filters(pattern="", categories=(), tags=(), mode=0, bounds=0, points=()):
    return {
        "filter": pattern,
        "categories": [{"category": each} for each in categories],
        "tags": {"tags": list(tags), "filter_mode": mode},
        "bounds": {"type": bounds, "points": [vector(*point) for point in points]},
    }


class Asker:
    """Each method checks the result's code, which is 1 for OK."""

    def __init__(self, runner):
        self.runner, self.sim, self._responders = runner, runner.simulation, responders(runner)

    def __call__(self, service, expect=1, **request):
        response = self._responders[service](request)
        assert response["result"]["result"] == expect, response["result"]
        self.said = response["result"]["error_message"]
        return response

    def spawn(self, text="", at=None, expect=1, **fields):
        return self("SpawnEntity", expect, **spawning(text, at, **fields)).get("entity_name")

    def put(self, entity, at, twist=None, expect=1, acceleration=None, **flags):
        state = at | {"twist": twist or motion(), "acceleration": acceleration or motion()}
        self("SetEntityState", expect, entity=entity, state=state, **flags)

    def names(self, expect=1, **given):
        return self("GetEntities", expect, filters=filters(**given)).get("entities")

    def state(self, entity):
        return self("GetEntityState", entity=entity)["state"]

    def pose(self, entity):
        position, orientation = self.state(entity)["pose"].values()
        return position["x"], position["y"], 2 * math.atan2(orientation["z"], orientation["w"])

    def step(self, steps):
        self("StepSimulation", steps=steps)

    def do(self, function):
        return self.runner.call(function).result(20)


@contextmanager
def asking(sim):
    runner = Runner(sim, paused=True)
    thread = threading.Thread(target=runner.run, daemon=True)
    thread.start()
    try:
        yield Asker(runner)
    finally:
        runner.stop()
        thread.join(20)

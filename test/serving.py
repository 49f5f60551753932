"""A running simulation with its server, and a plain HTTP client for it."""

import json
import re
import threading
import time
import urllib.error
import urllib.request
from contextlib import ExitStack, contextmanager
from urllib.parse import urlencode, urlsplit

from vrobot_sim.cell.beside import beside
from vrobot_sim.cell.settings import EndpointSettings
from vrobot_sim.controllers.gate import controlling
from vrobot_sim.links.linking import linking
from vrobot_sim.links.settings import LinkSettings
from vrobot_sim.regression.recording import recording
from vrobot_sim.server.page import open_page
from vrobot_sim.server.settings import WebSettings
from vrobot_sim.sim.runner import Runner
from vrobot_sim.sim.settings import RunSettings
from vrobot_sim.sim.startup import load_simulation

PATIENCE = 60
_DIRECT = urllib.request.build_opener(urllib.request.ProxyHandler({}))


def until(condition):
    deadline = time.monotonic() + PATIENCE
    while not (result := condition()):
        assert time.monotonic() < deadline, "It never happened."
        time.sleep(0.02)
    return result


class Api:
    def __init__(self, address, runner=None):
        self.address, self.port, self.runner = address, urlsplit(address).port, runner
        host = urlsplit(address).hostname
        self._place = f"{host if host.startswith('127.') else '127.0.0.1'}:{self.port}"
        self.socket = f"ws://{self._place}/api/ws"

    def url(self, route, **query):
        return f"http://{self._place}{route}{'?' if query else ''}{urlencode(query)}"

    def open(self, route, body=None, headers=None, **query):
        data = body if isinstance(body, bytes | None) else json.dumps(body).encode()
        try:
            return _DIRECT.open(urllib.request.Request(self.url(route, **query), data, headers or {}), timeout=PATIENCE)
        except urllib.error.HTTPError as refusal:
            return refusal

    def json(self, route, body=None, status=200, **query):
        with self.open(route, body, **query) as response:
            answer = json.load(response)
            assert response.status == status, answer
        return answer

    def refused(self, status, code, route, body=None, **query):
        error = self.json(route, body, status, **query)["error"]
        assert error["code"] == code, error
        return error["message"]

    def call(self, call, /, **arguments):
        return self.json(f"/api/calls/{call}", arguments)["result"]

    def state(self, **query):
        return self.json("/api/state", **query)

    def speeds(self):
        return self.state()["panel"]["speeds"]

    def look(self, function):
        """Call a function with the simulation, between two steps."""
        return self.runner.call(lambda: function(self.runner.simulation)).result(PATIENCE)


@contextmanager
def served(robot="rover", world=None, host=None, port=0, with_cell=False, links=None, **settings):
    """Run a simulation on a thread of this process."""
    settings = RunSettings.parse(robot=robot, world=world, **settings)
    with ExitStack() as stack:
        page = stack.enter_context(open_page(WebSettings.parse(host, port)))
        runner = Runner(load_simulation(settings), settings.speed, settings.paused)
        stack.enter_context(recording(runner, settings))
        cell = stack.enter_context(beside(runner, EndpointSettings())) if with_cell else None
        linked = stack.enter_context(linking(runner, LinkSettings.parse(**links or {})))
        stack.enter_context(page.serving(runner, settings, cell=cell, links=linked))
        stack.enter_context(controlling(runner, settings))
        (thread := threading.Thread(target=runner.run)).start()
        stack.callback(thread.join)
        stack.callback(runner.stop)
        yield Api(page.address, runner)
        assert thread.is_alive()


def api_of(process):
    """Return a client for the address that a simulator in another process prints."""
    found = until(lambda: re.search(r"design it at (\S+)", process.output) or process.process.poll() is not None)
    assert found is not True, process.output
    return Api(found[1])

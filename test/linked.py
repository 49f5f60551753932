"""A running simulation with its virtual boards, twins and UDP connections."""

import socket
import threading
from contextlib import ExitStack, contextmanager

from serving import PATIENCE
from vrobot_sim.links.linking import linking
from vrobot_sim.links.settings import LinkSettings
from vrobot_sim.regression.recording import recording
from vrobot_sim.sim.runner import Runner
from vrobot_sim.sim.settings import RunSettings
from vrobot_sim.sim.startup import load_simulation


class Linked:
    def __init__(self, runner, links):
        self.runner, self.links, self.sim = runner, links, runner.simulation
        self.address = next((words[0].rpartition(" ")[2] for words in links.servers.values()), None)

    @property
    def port(self):
        return int(self.address.rpartition(":")[2])

    def do(self, function):
        return self.runner.call(lambda: function(self.sim)).result(PATIENCE)

    def signal(self, port):
        return self.do(lambda sim: sim.board(0)._port(port).signal[:2])

    @contextmanager
    def wire(self):
        """Yield a function that sends hexadecimal, and returns so many bytes of the reply."""
        with socket.create_connection(("127.0.0.1", self.port), PATIENCE) as it, it.makefile("rb") as file:
            it.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
            yield lambda text, count=0: it.sendall(bytes.fromhex(text)) or file.read(count).hex(" ").upper()


@contextmanager
def linked(robot="rover", record=None, world=None, **links):
    settings = RunSettings.parse(robot=robot, record=record, world=world)
    runner = Runner(load_simulation(settings))
    with ExitStack() as stack:
        stack.enter_context(recording(runner, settings))
        made = stack.enter_context(linking(runner, LinkSettings.parse(**links)))
        (thread := threading.Thread(target=runner.run)).start()
        stack.callback(thread.join)
        stack.callback(runner.stop)
        yield Linked(runner, made)
        assert thread.is_alive()


WIRED = """
vrobot: 1
robot:
  name: rover
  parts:
    - name: Left
      joint: {type: continuous, position: [0, 85, 40], axis: +y, top_speed: 720}
      drive: {type: continuous_servo, port: D0}
      wheel: {radius: 40}
    - name: Right
      joint: {type: continuous, position: [0, -85, 40], axis: +y, top_speed: 720}
      drive: {type: pwm_motor, port: D1, direction_port: D20}
      wheel: {radius: 40}
    - {name: Pan, joint: {type: revolute, min: -90, max: 90}, drive: {type: servo, port: D2}}
  devices:
    - {name: Key, type: button, port: D8}
    - {name: Knob, type: analog, port: ADC1, value: 2048}
    - {name: Sonar, type: ultrasonic, position: [0, 0, 100], port: D10, echo_port: D11}
world: {floor: {size: [840, 840]}}
"""

"""The signals as the page shows them."""

import math
from itertools import islice

from vrobot_sim.server import protocol
from vrobot_sim.server.page import Run
from vrobot_sim.sim.signals.catalogue import SWITCH_BOX
from vrobot_sim.sim.signals.channels import Channel
from vrobot_sim.sim.signals.connection import Connection
from vrobot_sim.sim.signals.terminals import Terminals

_MOST_OBJECTS, _MOST_POINTS = 300, 240


def describe_signals(run: Run, matching: str) -> protocol.Signals:
    network = run.runner.simulation._network
    catalogue, tape, words = network.catalogue, network.catalogue.tape, matching.casefold().split()
    find, lamps = catalogue.index(), network.channels_fed(SWITCH_BOX)
    names = dict.fromkeys(
        [*(name for name, _ in catalogue.everything()), *(end.owner for key in network.connections for end in key)]
    )
    chosen = (name for name in names if not words or any(word in name.casefold() for word in words))
    found = ((name, find(name)) for name in islice(chosen, _MOST_OBJECTS))
    return protocol.Signals(
        objects=[_object(name, terminals) for name, terminals in found if terminals is not None],
        connections=list(map(_connection, network.connections.values())),
        recorder=protocol.Recorder(
            state=tape.state,
            time=tape.time,
            length=tape.length,
            channels=[_channel(name, channel) for name, channel in tape.channels.items()],
        ),
        switches=[
            protocol.Switch(name=name, on=on, is_lamp=name in lamps) for name, on in catalogue.switch_box.levels.items()
        ],
        udp=[line.copy() for line in run.links.udp],
    )


def _object(name: str, terminals: Terminals) -> protocol.SignalObject:
    outputs, inputs = (
        [protocol.Terminal(name=name, kind=each.kind, unit=each.unit) for name, each in side.items()]
        for side in (terminals.outputs, terminals.inputs)
    )
    return protocol.SignalObject(name=name, outputs=outputs, inputs=inputs)


def _connection(connection: Connection) -> protocol.Connection:
    spec = connection.spec
    return protocol.Connection(
        output=connection.output,
        input=connection.input,
        gain=spec.gain,
        offset=spec.offset,
        min=spec.min,
        max=spec.max,
        value=connection.value,
    )


def _channel(name: str, channel: Channel) -> protocol.Channel:
    stride = max(math.ceil(len(channel.times) / _MOST_POINTS), 1)
    times, *columns = (each[:-1:stride].tolist() + each[-1:].tolist() for each in (channel.times, *channel.columns))
    return protocol.Channel(name=name, kind=channel.kind, times=times, columns=columns)

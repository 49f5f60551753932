"""All the links of a run together."""

from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from functools import partial

from vrobot_sim.errors import UnknownNameError, VrobotError
from vrobot_sim.links import ezb, firmata
from vrobot_sim.links.live_board import LiveBoard
from vrobot_sim.links.settings import LinkSettings
from vrobot_sim.links.status import Links
from vrobot_sim.links.terminal import serving_terminal
from vrobot_sim.links.twin import twinned
from vrobot_sim.links.udp import exchanging
from vrobot_sim.sim.checks import logger
from vrobot_sim.sim.runner import Runner
from vrobot_sim.sockets import Port, address_of, listen
from vrobot_sim.streams import serving_streams


@contextmanager
def linking(runner: Runner, settings: LinkSettings) -> Iterator[Links]:
    """Enter it after whatever records, and before the run starts."""
    links = Links()
    if settings.twin:
        runner.keep_real_time("this run has a twin, and a real robot moves in real time")
    for name in ("firmata", "ezb", "twin"):
        for number in getattr(settings, name):
            try:
                runner.simulation.board(number)
            except UnknownNameError as error:
                raise VrobotError(f"{name}: {error}") from None
    with ExitStack() as stack:
        links.udp += [stack.enter_context(exchanging(runner, path, settings.host)) for path in settings.udp]
        twins = {number: stack.enter_context(twinned(runner, number, at)) for number, at in settings.twin.items()}
        links.twins.update(twins)
        for title, talk, places in (("Firmata", firmata.talk, settings.firmata), ("EZ-B", ezb.talk, settings.ezb)):
            for number, place in places.items():
                board = LiveBoard(
                    runner, number, f"{'an' if talk is ezb.talk else 'a'} {title} client", twins.get(number)
                )
                if isinstance(place, Port):
                    listener = stack.enter_context(listen(settings.host, place, f"The {title} board"))
                    stack.enter_context(serving_streams(listener, title, partial(talk, board)))
                    address = address_of(listener)
                else:
                    address = stack.enter_context(serving_terminal(partial(firmata.talk, board), firmata.GREETING))
                links.servers[number].append(f"{title} on {address}")
        stack.callback(runner.close)  # first, to free a client that waits for it
        for sentence in links.sentences():
            logger.info("%s", sentence)
        yield links

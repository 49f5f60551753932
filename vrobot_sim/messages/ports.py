"""What each board was sent, and what it answers."""

from vrobot_sim.messages.state import Filler
from vrobot_sim.messages.types import Message, Stamp, message, message_class
from vrobot_sim.sim.board import Board, Boards
from vrobot_sim.sim.ports import Port

PORTS_TYPE = "vrobot_msgs/msg/Ports"

_SIGNALS = {"idle": 0, "servo": 1, "pwm": 2, "digital": 3}


def ports_filler(boards: Boards, stamp: Stamp) -> Filler:
    header = stamp.header("")
    return lambda: message(PORTS_TYPE, header=header, boards=[_board_state(board) for board in boards.in_use])


def _board_state(board: Board) -> Message:
    ports = board._used_ports()
    return message_class("vrobot_msgs/msg/BoardState")(
        number=board.number,
        changes=sum(port.changes for port in ports),
        ports=[_port_state(port) for port in ports],
    )


def _port_state(port: Port) -> Message:
    signal, is_answered = port.signal, bool(port.answers or port.real)
    return message_class("vrobot_msgs/msg/PortState")(
        name=port.name,
        wired=port.connections > 0,
        changes=port.changes,
        signal=_SIGNALS[signal.kind],
        servo_position=signal.servo_position or 0.0,
        servo_speed=port.servo_speed,
        duty=signal.duty,
        digital=bool(port.read("digital")),
        adc=port.read("adc") if is_answered else 0,
        ping=port.read("ping") if is_answered else 0,
    )

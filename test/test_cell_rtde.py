"""RTDE, packet by packet. test_cell_story.py has ur_rtde's own client."""

import struct
from contextlib import closing

import pytest

from arms import HOME
from cell_clients import Rtde, robot


@pytest.fixture(scope="module")
def ur():
    with robot() as served:
        yield served


@pytest.fixture
def client(ur):
    with closing(Rtde(ur.rtde)) as made:
        yield made


def test_it_streams_the_fields_in_the_order_asked_until_it_is_paused(ur, client):
    ur.arm.set_outputs(0x3FF, 0x201)
    assert struct.unpack(">4I", client.ask(b"v"))[:2] == (5, 19)
    assert client.set_up(b"robot_mode,actual_q,actual_digital_output_bits,") == b"\1INT32,VECTOR6D,UINT64"
    assert client.ask(b"S") == b"\1"
    kind, payload = client.receive()
    assert (kind, *struct.unpack(">Bi6dQ", payload)) == (b"U", 1, 3, *map(pytest.approx, HOME), 1 << 17 | 1)
    assert client.ask(b"P") == b"\1"
    client.send(b"M", b"a message, which gets no reply")
    client.send(b"v")
    assert client.receive()[0] == b"v"


def test_version_1_has_no_rate_and_no_recipe_id(client):
    assert (client.ask(b"V", b"\0\3"), client.ask(b"V", b"\0\1")) == (b"\0", b"\1")
    assert (client.ask(b"O", b"safety_mode"), client.ask(b"S")) == (b"INT32", b"\1")
    assert client.receive() == (b"U", b"\0\0\0\1")


@pytest.mark.parametrize(
    ("names", "rate", "reply"),
    [(b"timestamp,colour", 10, b"\0DOUBLE,NOT_FOUND"), (b"timestamp", 0, b"\0DOUBLE"), (b"", 10, b"\0NOT_FOUND")],
)
def test_a_recipe_that_cannot_be_served_does_not_start(client, names, rate, reply):
    assert (client.set_up(names, rate), client.ask(b"S")) == (reply, b"\0")


def test_inputs_are_refused(client):
    client.set_up(b"timestamp")
    assert client.ask(b"I", b"speed_slider_mask,speed_slider_fraction") == b"\0NOT_FOUND,NOT_FOUND"


@pytest.mark.parametrize("data", [b"\0\2V", b"\0\5V\0\2\0\4Ox"])
def test_a_malformed_packet_or_a_client_that_does_not_read_harms_no_other(ur, client, data):
    with closing(Rtde(ur.rtde)) as deaf, closing(Rtde(ur.rtde)) as wrong:
        deaf.set_up(b"actual_q," * 1000)
        deaf.send(b"S")
        wrong.socket.sendall(data)
        assert len(wrong.file.read()) <= 4
        client.set_up(b"timestamp")
        client.ask(b"S")
        assert {client.receive()[0] for _ in range(50)} == {b"U"}


def test_it_has_the_fields_that_universal_robots_own_recorder_asks_for(client):
    names = b"joint_position_deviation_ratio,script_control_line,actual_current_window"
    assert (client.set_up(names), client.ask(b"S")) == (b"\1DOUBLE,UINT32,VECTOR6D", b"\1")

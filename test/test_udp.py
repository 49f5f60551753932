"""UDP connections."""

import json
import socket
import struct
from contextlib import contextmanager

import pytest

from forked import run_vrobot
from linked import linked
from serving import PATIENCE, until
from vrobot_sim import DesignError

GLOVE = """
vrobot: 1
udp:
  name: Glove
  port: 0
  timeout: {timeout}
  {keys}
  receive: [{{name: bend, safe: -10}}, {{name: grip, type: boolean}}, {{name: force, type: vector, packed_as: int16}}]
  send: [{{name: pan, packed_as: float64}}, {{name: level, packed_as: uint8}}]
  connections:
    - {{output: Glove.bend, input: Pan.position}}
    - {{output: Pan.position, input: Glove.pan}}
    - {{output: Glove.force_z, input: Glove.level}}
"""


@contextmanager
def glove(tmp_path, keys="", timeout=600, **options):
    (tmp_path / "glove.yaml").write_text(GLOVE.format(keys=keys, timeout=timeout))
    with linked(udp=tmp_path / "glove.yaml", **options) as run, socket.socket(type=socket.SOCK_DGRAM) as device:
        device.settimeout(PATIENCE)
        device.connect(("127.0.0.1", int(run.links.udp[0]["address"].rpartition(":")[2])))
        yield run, device, run.links.udp[0]


def read(run, name):
    return run.do(lambda sim: sim.signals.read(name))


def test_json_goes_both_ways_bad_and_late_packets_are_counted_and_it_replays(tmp_path):
    with glove(tmp_path, record=tmp_path / "bag") as (run, device, counts):
        assert read(run, "Glove.bend") is None
        good = [b'{"sequence": 4294967295, "bend": 5, "grip": true}', b'{"sequence": 1, "bend": 20, "other": 1}\0']
        late = [b'{"sequence": 0, "bend": 7}', b'{"sequence": 1, "bend": 7}']
        bad = [
            b"",
            b"\xff",
            b"[" * 9000,
            b"[1]",
            b"{}",
            b'{"bend": NaN}',
            b'{"bend": "1"}',
            b'{"grip": 2}',
            b'{"force": [1]}',
        ]
        for packet in (*good, *late, *bad, b'{"bend": 1, "sequence": 1.5}'):
            device.send(packet)
        until(lambda: json.loads(device.recv(999)).get("pan") == pytest.approx(20))
        until(lambda: counts["malformed"] == 10)
        assert (counts["received"], counts["late"], read(run, "Glove.grip")) == (2, 2, True)
    run_vrobot("replay", tmp_path / "bag")


def test_packed_numbers(tmp_path):
    with glove(tmp_path, "format: packed\n  byte_order: big\n  sequence: true") as (run, device, counts):
        device.send(b"short")
        device.send(struct.pack(">IfB3h", 7, 12.5, 1, -1, 2, 300))
        until(lambda: struct.unpack(">IdB", device.recv(99))[1:] == pytest.approx((12.5, 255)))
        assert (read(run, "Glove.force"), read(run, "Glove.grip"), counts["malformed"]) == ((-1, 2, 300), True, 1)


def test_silence_gives_safe_values_and_then_a_device_may_count_from_the_start(tmp_path):
    with glove(tmp_path, timeout="50 ms") as (run, device, counts):
        for sequence in (100, 1):
            device.send(json.dumps({"sequence": sequence, "bend": 40, "grip": True}).encode())
            until(lambda sequence=sequence: counts["received"] == (1 if sequence > 1 else 2) and counts["silent"])
            until(lambda: (read(run, "Pan.position"), read(run, "Glove.grip")) == (pytest.approx(-10), False))


@pytest.mark.parametrize(
    ("change", "message"),
    [
        (("safe: -10", "safe: true"), r"yaml:8: .*no number"),
        (("Glove.bend", "Glove.grip"), r"yaml:11: .*takes a number"),
        (("name: Glove", "name: Pan"), r"yaml:4: .*already"),
        (("port: 0", "prot: 0"), "Did you mean 'port'"),
    ],
)
def test_a_mistake_in_the_file_has_its_line(tmp_path, change, message):
    (tmp_path / "glove.yaml").write_text(GLOVE.format(keys="", timeout=1).replace(*change))
    with pytest.raises(DesignError, match=message), linked(udp=tmp_path / "glove.yaml"):
        pass

"""The HTTP and WebSocket API, with clients of other makes than the server."""

import base64
import json
import math
import os
import re
import runpy
import signal
import socket
from contextlib import ExitStack
from io import BytesIO

import cv2
import numpy as np
import pytest
from PIL import Image
from websockets.exceptions import ConnectionClosed, InvalidStatus
from websockets.sync.client import connect

from isolation import ROOT
from map_files import pgm, save_map
from recordings import vrobot
from ros_probe import NEW_PYTHON, simulator
from serving import PATIENCE, api_of, served, until
from vrobot_sim.server.calls import list_calls
from vrobot_sim.server.routes import ROUTES
from vrobot_sim.server.settings import TOKEN_VARIABLE
from vrobot_sim.sim.calls import CALLS


@pytest.fixture(scope="module")
def shared():
    with served(paused=True) as api:
        yield api


@pytest.fixture
def api(shared):
    shared.call("reset_simulation")
    return shared


def talk(client, **message):
    client.send(json.dumps(message))
    return json.loads(client.recv(PATIENCE))


def test_the_page_has_the_types_of_the_protocol():
    tool = runpy.run_path(str(ROOT / "tools" / "page_protocol.py"))
    assert tool["TARGET"].read_text(encoding="utf-8") == tool["text"](), "Run tools/page_protocol.py."


def test_the_manual_has_every_route_and_call():
    manual = (ROOT / "docs" / "api.md").read_text(encoding="utf-8")
    routes = {f"{method} {path}" for method, path in ROUTES if path.startswith("/api/")}
    assert set(re.findall(r"^\| `((?:GET|POST) /api/[^`?]+)", manual, re.MULTILINE)) == routes
    assert [name for name in list_calls() if name not in CALLS and f"`{name}`" not in manual] == []


def test_calls_move_and_read_the_robot(api):
    assert set(CALLS) < set(api.json("/api/calls"))
    api.call("servo", port="D0", position=180)
    api.call("servo", port="d1", position=1)
    api.call("step", steps=100)
    assert api.call("get_pose") == pytest.approx({"x": 2 * math.tau * 0.04, "y": 0, "yaw": 0})
    api.call("cmd_vel", robot="rover", turn=1)
    api.call("joint_commands", names=["Pan"], positions=[0.5])
    api.call("step", steps=100)
    assert api.call("get_yaw") == pytest.approx(0.5)  # It timed out.
    assert api.call("get_joint", part="Pan") == pytest.approx(math.degrees(0.5))
    assert api.call("get_lidar_scan") == api.look(lambda sim: sim.robot.get_lidar_scan().tolist())
    answer = api.json("/api/calls/pwm", {"port": "D6", "duty": 250})
    assert "taken as 100" in answer["warnings"][0]
    assert api.call("get_led", device="LED") == 1
    name = api.call("add_obstacle", design="{type: box, size: [100, 100, 100]}", pose=[1, 1])
    assert api.json("/api/scene")["scenery"]["fixtures"][-1]["name"] == name


@pytest.mark.parametrize(
    ("call", "body", "status", "code", "words"),
    [
        ("get_poze", {}, 404, "not_found", "Did you mean 'get_pose'"),
        ("get_pose", {"robot": "rovr"}, 404, "unknown_name", "Did you mean 'rover'"),
        ("get_led", {"device": "Lidar"}, 400, "wrong_type", "no LED"),
        ("set_pose", {"x": 1}, 400, "bad_request", "y: field required"),
        ("set_pose", {"x": 1, "y": 0, "yaww": 0}, 400, "bad_request", "Did you mean 'yaw'"),
        ("set_pose", {"x": "1", "y": 0}, 400, "bad_request", "x: input should be a valid number"),
        ("set_pose", b'{"x": NaN, "y": 0}', 400, "bad_request", "NaN is no number"),
        ("set_pose", b'{"x": 1e999, "y": 0}', 400, "bad_request", "finite"),
        ("set_pose", {"x": 2, "y": 0.65}, 400, "refused", "inside the obstacle 'Crate'"),
        ("servo", b"port=D0", 400, "bad_request", "not valid JSON"),
        ("servo", b"[" * 100_000, 400, "bad_request", "not valid JSON"),
        ("add_piece", {"design": "\ud800"}, 400, "bad_request", "not valid JSON"),
        ("servo", [], 400, "bad_request", "JSON object"),
        ("servo", {"port": "D0", "board": 10**400}, 400, "bad_request", "board"),
        ("add_robot", {"design": "{parts: 5}"}, 400, "bad_design", "parts"),
        ("send_goal", {"x": 1, "y": 0}, 400, "refused", "without ROS"),
    ],
    ids=lambda value: str(value)[:30],
)
def test_a_bad_call_says_why_and_the_run_goes_on(api, call, body, status, code, words):
    assert words in api.refused(status, code, f"/api/calls/{call}", body)
    assert api.call("get_x") == 0


def test_no_value_of_any_argument_ends_the_run(api):
    odd = [None, True, -1, 1e308, 2**70, "", "\0", "D0", "Pan", [], [1e308], [0, 0, 0, 0], ["Pan"], {}]
    plain = {"string": "Pan", "number": 1, "integer": 1, "boolean": True, "array": []}
    with connect(api.socket) as client:
        for name, entry in list_calls().items():
            keys = entry["arguments"].get("properties", {})
            usual = {key: plain.get(keys[key].get("type"), 1) for key in entry["arguments"].get("required", ())}
            for arguments in (usual | {key: value} for key in keys for value in odd):
                assert talk(client, type="call", id=name, name=name, arguments=arguments)["id"] == name
    assert api.call("get_robots")["robots"]


def test_a_frame_has_what_the_sensors_measure(api):
    api.call("set_pose", x=0.6, y=-0.75)
    api.call("set_button", device="Bumper", pressed=True)
    with connect(api.socket) as client:
        scene, state = talk(client, type="next"), json.loads(client.recv(PATIENCE))
        names = [device["name"] for device in scene["models"][0]["devices"]]
        (robot,), ports = state["robots"], {port["name"]: port for port in state["panel"]["ports"]}
        ranges = np.frombuffer(base64.b64decode(robot["sweeps"][0]["ranges"]), "<f4")
        assert ranges == pytest.approx(api.call("get_lidar_scan"), rel=1e-6)
        beams = {names[beam["device"]]: (beam["length"], beam["hit"]) for beam in robot["beams"]}
        assert beams == {"Sonar": (pytest.approx(2.1 - 0.675), True), "Bumper": (0.06, False)}
        assert robot["lit"] == [[names.index("Bumper"), 1]]
        assert (ports["D4"]["answer"], ports["D5"]["answer"], ports["D0"]["wired_to"]) in [
            (f"{centimetres} cm", "high", ["Left Wheel"]) for centimetres in (142, 143)
        ]

        api.call("add_piece", design="{type: sphere, position: [1000, 0]}")
        assert [mover["name"] for mover in talk(client, type="next", beams=False)["movers"]] == ["piece 1"]
        state = json.loads(client.recv(PATIENCE))
        assert (state["movers"], state["robots"][0]["sweeps"]) == ([[1, 0, 0, 0]], [])


def test_a_map_arrives_as_blocks(tmp_path):
    levels = np.full((40, 40), 255)
    levels[:4, :10] = 0
    with served("empty", save_map(tmp_path, pgm(levels), origin="[-1, -1, 0]"), paused=True) as api:
        shape = api.json("/api/scene")["scenery"]["fixtures"][0]["shape"]
        content = api.open(f"/api/geometry/{shape['data']}").read()
        assert int.from_bytes(content[:4], "little") == 1
        assert np.frombuffer(content[4:], "<f4") == pytest.approx([-1, 0.8, -0.5, 1])
        api.refused(404, "not_found", "/api/geometry/0123")


def test_what_is_held_is_let_go_when_the_client_falls_silent_or_leaves(monkeypatch):
    with served(speed=20) as api, connect(api.socket) as client:
        hold = {"type": "hold", "id": 1, "name": "cmd_vel", "arguments": {"turn": 1}}
        assert talk(client, **hold)["error"] is None
        until(lambda: api.call("get_yaw") != 0)
        until(lambda: api.speeds() == [0, 0, 0])
        monkeypatch.setattr("vrobot_sim.server.session._LONGEST_SILENCE", 10 * PATIENCE)
        with connect(api.socket) as leaving:
            talk(leaving, type="hold", id=1, name="set_button", arguments={"device": "Bumper", "pressed": True})
        until(lambda: not api.call("get_button", device="Bumper"))
        assert "cannot be held" in talk(client, type="hold", name="pause")["error"]["message"]
        assert talk(client, type="nxt")["error"]["code"] == talk(client, type="next", beams=[])["error"]["code"]
        with pytest.raises(ConnectionClosed):
            talk(client, type="x" * 9 * 2**20)


def test_clients_that_never_read_hold_nothing_up():
    with served(speed="max") as api, ExitStack() as stack:
        for route in ("/api/camera.mjpeg", "/app.js", "/api/camera.mjpeg"):
            frozen = stack.enter_context(socket.socket())
            frozen.setsockopt(socket.SOL_SOCKET, socket.SO_RCVBUF, 1024)
            frozen.connect(("127.0.0.1", api.port))
            frozen.sendall(f"GET {route} HTTP/1.1\r\nHost: localhost\r\n\r\n".encode())
        stack.enter_context(socket.create_connection(("127.0.0.1", api.port))).sendall(b"\x16\x03\x01 no HTTP\r\n\r\n")
        deaf = stack.enter_context(connect(api.socket, max_queue=1, close_timeout=0))
        for _ in range(5):
            deaf.send('{"type": "next"}')
            start = api.state()["time"]
            until(lambda: api.state()["time"] > start + 1000)  # noqa: B023


def test_opencv_opens_a_camera_as_a_video_source(api):
    video = cv2.VideoCapture(api.url("/api/camera.mjpeg", robot="rover", device="Camera"))

    def shows_what_it_sees():
        is_read, frame = video.read()
        assert is_read
        return np.abs(frame[..., ::-1] - api.look(lambda sim: sim.robot.get_image().astype(int))).mean() < 3

    try:
        assert shows_what_it_sees()
        api.call("set_pose", x=0, y=0, yaw=2)
        until(shows_what_it_sees)
    finally:
        video.release()
    assert Image.open(BytesIO(api.open("/api/camera.jpg").read())).size == (640, 480)
    assert "no camera" in api.refused(404, "unknown_name", "/api/camera.mjpeg", device="Lidar")


@pytest.mark.parametrize(
    ("headers", "status"),
    [
        ({"Host": "localhost:9000"}, 200),
        ({"Host": "[::1]:8098"}, 200),
        ({"Host": "localhost:9000", "Origin": "http://localhost:9000"}, 200),
        ({"Host": "rebound.example"}, 403),
        ({"Host": "localhost.example"}, 403),
        ({"Host": "192.0.2.1"}, 403),
        ({"Host": "["}, 403),
        ({"Origin": "http://elsewhere.example"}, 403),
        ({"Origin": "null"}, 403),
        ({"Host": "localhost:9000", "Origin": "http://localhost:9001"}, 403),
    ],
    ids=str,
)
def test_a_foreign_host_or_origin_is_refused(api, headers, status):
    assert api.open("/api/calls/set_pose", {"x": 1, "y": 0}, headers).status == status
    assert api.call("get_x") == (status == 200)
    assert api.open("/", headers=headers).status == status


def test_another_site_gets_no_socket_and_may_frame_only_the_embedded_view(api):
    with pytest.raises(InvalidStatus, match="403"):
        connect(api.socket, origin="http://elsewhere.example")
    assert "frame-ancestors 'self'" in api.open("/").headers["Content-Security-Policy"]
    assert "frame-ancestors" not in api.open("/embed").headers["Content-Security-Policy"]
    assert b"three" in api.open("/licences.txt").read()
    api.refused(404, "not_found", "/../page.py")


def test_beyond_loopback_it_needs_the_token():
    with served(host="0.0.0.0", paused=True) as api:
        token = api.address.partition("?token=")[2]
        assert len(token) > 20
        for route in ("/", "/embed", "/api/state", "/api/camera.jpg", "/api/design"):
            assert [api.open(route, **query).status for query in ({}, {"token": "é"}, {"token": token})] == [
                401,
                401,
                200,
            ]
        assert api.open("/api/state", headers={"Authorization": f"Bearer {token}", "Host": "192.0.2.1"}).status == 200
        assert api.open("/api/state", headers={"Host": "rebound.example"}, token=token).status == 403
        with pytest.raises(InvalidStatus, match="401"):
            connect(api.socket)


def test_a_token_of_ones_own_is_needed_on_loopback_too(monkeypatch):
    monkeypatch.setenv(TOKEN_VARIABLE, "open sesame")
    with served(paused=True) as api:
        assert api.address.endswith("/?token=open+sesame")
        assert [api.open("/api/state", **query).status for query in ({}, {"token": "open sesame"})] == [401, 200]


def test_a_busy_port_that_was_asked_for_is_an_error_and_so_is_a_bad_one(api):
    assert "Address already in use" in vrobot("run", "--no-ros", "--web-port", api.port, status=2)
    assert "web_port: expected a number" in vrobot("run", "--no-ros", "--web-port", "http", status=2)


def test_the_usual_port_gives_way_and_ctrl_c_ends_every_stream_and_frees_it():
    with ExitStack() as stack:
        first, second = (
            stack.enter_context(simulator(dict(os.environ), "--no-ros", program=NEW_PYTHON)) for _ in range(2)
        )
        api = api_of(first)
        assert api.port != api_of(second).port
        stream, client = api.open("/api/camera.mjpeg"), stack.enter_context(connect(api.socket))
        assert talk(client, type="next")["type"] == "scene"
        assert stream.read(7) == b"--frame"
        first.process.send_signal(signal.SIGINT)
        assert first.process.wait(PATIENCE) == 0
        assert first.output.splitlines()[-1].endswith("Stopped.")

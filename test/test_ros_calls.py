"""The control commands, `/ports` and the services of time, from a real rclpy client and from `vrobot call`.

The tests share one paused simulator, which is reset before each.
"""

import json
import math

import pytest

from builders import box, cart, part, room
from forked import run_vrobot
from ros_probe import probing, ros_type, stamp_of
from vrobot_sim.sim.calls import ARM_CALLS, CALLS

SERVO, PORTS = "vrobot_msgs/msg/Servo", "vrobot_msgs/msg/Ports"
DEVICES = [
    {"name": "Sonar", "type": "ultrasonic", "port": "D10", "position": [100, 0, 100]},
    {"name": "Knob", "type": "analog", "port": "ADC1"},
    {"name": "Start Button", "type": "button", "port": "D11", "pull_up": True},
    {"name": "Lamp", "type": "led", "port": "D12", "pwm": True},
    {"name": "Lidar", "type": "lidar", "position": [0, 0, 100], "beams": 4},
]
ROBOT = cart(name="bench", devices=DEVICES)
ROBOT["parts"] += [part("Arm", {"type": "servo", "port": "D2"}, type="revolute", min=-90, max=90), {"name": "Lid"}]
WORLD = room(box(1105, 0, 200, 200) | {"name": "Crate"}, size=(4000, 3000))


@pytest.fixture(scope="module")
def shared(module_ros_env, tmp_path_factory):
    design = tmp_path_factory.mktemp("design") / "bench.json"
    design.write_text(json.dumps({"vrobot": 1, "robot": ROBOT, "world": WORLD}))
    with probing(module_ros_env, design, "--paused") as probe:
        yield probe


@pytest.fixture
def probe(shared):
    assert shared.call("/sim/pause").success
    assert shared.call("/sim/reset").success
    return shared


@pytest.fixture(scope="module")
def ports(shared):
    return shared.listen("/ports", PORTS)


@pytest.fixture(scope="module")
def servo(shared):
    return shared.publisher("/servo", SERVO)


@pytest.fixture
def vrobot_call(probe, module_ros_env):
    return lambda *words, **options: run_vrobot("call", *words, env=module_ros_env, **options)


def port(ports, name):
    return next((each for each in ports[-1].boards[0].ports if each.name == name), None)


def test_every_call_is_a_service_whose_request_has_its_parameters(probe):
    offered = lambda: dict(probe.node.get_service_names_and_types())  # noqa: E731
    for call in (call for call in CALLS.values() if call.name not in ARM_CALLS):
        assert probe.until(lambda call=call: offered().get(call.service_name("/"))) == [call.type_name]
        fields = ros_type(call.type_name).Request.get_fields_and_field_types()
        assert list(fields) == [parameter.name for parameter in call.parameters]


def test_the_pose_is_set_read_and_reset(probe):
    probe.ask("/set_pose", x=-1.0, y=0.5, yaw=4.0)
    pose, expected = probe.ask("/get_pose"), (-1, 0.5, 4 - math.tau)
    assert (pose.x, pose.y, pose.yaw) == pytest.approx(expected)
    assert [probe.ask(f"/get_{name}").value for name in ("x", "y", "yaw")] == pytest.approx(expected)
    probe.ask("/reset")
    assert probe.ask("/get_x").value == 0


def test_a_joint_is_held_over_its_drive_until_it_is_released(probe, ports, servo):
    probe.ask("/set_joint", part="arm", position=-30.0)
    servo(port="D2", position=180.0)
    probe.until(lambda: port(ports, "D2").servo_position == 180)
    probe.ask("/sim/step", steps=200)
    assert probe.ask("/get_joint", part="Arm").position == pytest.approx(-30)
    probe.ask("/release_joint", part="Arm")
    probe.ask("/sim/step", steps=200)
    assert probe.ask("/get_joint", part="Arm").position == pytest.approx(90)


def test_distances_are_those_of_the_room(probe, ports):
    assert probe.ask("/get_distance", device="Sonar").distance == pytest.approx(0.905)
    assert list(probe.ask("/get_lidar_scan").ranges) == pytest.approx([2, 1.5, 1.005, 1.5])
    probe.ask("/set_pose", yaw=math.pi, x=0.302)
    assert list(probe.ask("/get_lidar_scan", device="Lidar").ranges) == pytest.approx([0.703, 1.5, 2.302, 1.5])
    probe.until(lambda: port(ports, "D10").ping == 220)


def test_what_is_set_by_hand_is_read_back_and_answered_on_the_ports(probe, ports):
    probe.until(lambda: port(ports, "D11").digital and port(ports, "ADC1").adc == 0)
    probe.ask("/set_analog", device="Knob", value=1234)
    probe.ask("/set_button", device="start_button", pressed=True)
    assert probe.ask("/get_analog", device="Knob").value == 1234
    assert probe.ask("/get_button", device="Start Button").pressed is True
    probe.until(lambda: not port(ports, "D11").digital and port(ports, "ADC1").adc == 1234)


def test_ports_show_what_was_sent_and_count_only_changes(probe, ports, servo):
    for position in (100.0, 100.0, 120.5):
        servo(port="D2", position=position)
    servo(port="D2", speed=3.0)
    probe.publisher("/pwm", "vrobot_msgs/msg/Pwm")(port="D12", duty=25.0)
    probe.until(lambda: port(ports, "D2").servo_speed == 3 and port(ports, "D12").duty == 25)
    (board,), arm, lamp = ports[-1].boards, port(ports, "D2"), port(ports, "D12")
    assert [each.name for each in board.ports] == ["ADC1", "D0", "D1", "D2", "D10", "D11", "D12"]
    assert (board.number, board.changes) == (0, 4)
    assert (arm.signal, arm.servo_position, arm.changes, arm.wired) == (arm.SERVO, 120.5, 3, True)
    assert (lamp.signal, port(ports, "D0").signal) == (lamp.PWM, lamp.IDLE)
    assert probe.ask("/get_led", device="Lamp").brightness == 0.25


def test_a_port_with_nothing_on_it_keeps_its_value_with_one_warning(probe, ports):
    digital = probe.publisher("/digital", "vrobot_msgs/msg/Digital")
    for high in (True, False, True):
        digital(port="d20", high=high)
    probe.until(lambda: port(ports, "D20") and port(ports, "D20").changes == 3)
    spare = port(ports, "D20")
    assert (spare.wired, spare.signal, spare.digital) == (False, spare.DIGITAL, True)
    assert probe.simulator.output.count("Nothing is wired") == 1
    assert "D20 of board 0" in probe.simulator.output


def test_steps_are_exact_and_topics_go_out_as_they_fall_due(probe, ports):
    start = probe.ask("/sim/step", steps=0).time_ns
    probe.until(lambda: stamp_of(ports[-1]) == start)
    end = start + 200_000_000
    assert probe.ask("/sim/step", steps=20).time_ns == end
    probe.until(lambda: stamp_of(ports[-1]) == end)
    due = {stamp for stamp in range(0, end, 40_000_000) if stamp > start}
    assert {stamp_of(message) for message in ports if start < stamp_of(message) < end} == due
    assert probe.ask("/sim/step").time_ns == end + 10_000_000
    assert probe.call("/sim/resume").success
    assert "Pause it first" in probe.ask("/sim/step", expect="REFUSED").result.message


@pytest.mark.parametrize(
    ("service", "fields", "code", "words"),
    [
        ("/get_analog", {"device": "Knb"}, "UNKNOWN_NAME", "Choose from: Knob."),
        ("/get_analog", {"device": "Lamp"}, "WRONG_TYPE", "Choose from: Knob."),
        ("/get_led", {}, "UNKNOWN_NAME", "Choose from: Lamp."),
        ("/set_joint", {"part": "Lid"}, "WRONG_TYPE", "Left, Right, Arm"),
        ("/set_joint", {"part": "Arm", "position": math.nan}, "REFUSED", "finite"),
        ("/set_pose", {"x": 1.1}, "REFUSED", "Crate"),
        ("/sim/step", {"steps": 2**32 - 1}, "REFUSED", "100,000"),
        ("/sim/add_robot", {"design": "rovr"}, "BAD_DESIGN", "'rover'"),
        ("/sim/add_robot", {}, "BAD_DESIGN", "template"),
        ("/sim/add_robot", {"design": "- a\n- b"}, "BAD_DESIGN", "keys and values"),
        ("/sim/add_robot", {"design": "rover"}, "REFUSED", "inside the robot 'bench'"),
        ("/sim/add_robot", {"design": "rover", "pose": [1.0, 1.0], "name": "bench"}, "REFUSED", "already"),
        ("/sim/add_robot", {"design": "rover", "first_board": 10**7}, "BAD_DESIGN", "too large"),
        ("/sim/add_obstacle", {"design": "{type: box, size: [1, 2"}, "BAD_DESIGN", "not closed"),
        ("/sim/move_obstacle", {"name": "Crate", "pose": [1.0]}, "REFUSED", "x, y and perhaps yaw"),
        ("/sim/remove_obstacle", {"name": "Crat"}, "UNKNOWN_NAME", "'Crate'"),
        ("/sim/remove_piece", {"id": 7}, "UNKNOWN_NAME", "no piece 7"),
    ],
)
def test_a_failure_is_a_code_and_a_sentence_and_changes_nothing(probe, service, fields, code, words):
    before = probe.ask("/sim/get_world")
    assert words in probe.ask(service, expect=code, **fields).result.message
    assert probe.ask("/sim/get_world") == before


def test_a_sentence_that_lists_a_file_whose_name_is_no_text_still_arrives(probe, tmp_path):
    (tmp_path / "caf\udce9.yaml").touch()
    answer = probe.ask("/sim/add_robot", expect="BAD_DESIGN", design=str(tmp_path / "cafe.yaml"))
    assert "Choose from: caf?.yaml" in answer.result.message


def test_vrobot_call_takes_negative_numbers_and_prints_for_people_or_as_json(vrobot_call):
    assert vrobot_call("set_pose", "-1", "-2.5e-1", "-.5") == ""
    assert vrobot_call("get_pose") == "x: -1\ny: -0.25\nyaw: -0.5\n"
    assert vrobot_call("--robot", "bench", "get_y") == "-0.25\n"
    assert len(json.loads(vrobot_call("get_lidar_scan", "--json"))["ranges"]) == 4
    assert "Did you mean 'Knob'?" in vrobot_call("get_analog", "Knb", status=2)


def test_vrobot_call_finds_a_design_beside_its_caller_and_has_the_calls_of_time(vrobot_call, probe, tmp_path):
    (tmp_path / "guest.json").write_text(json.dumps({"vrobot": 1, "robot": cart()}))
    words = ["add_robot", "guest.json", "-1", "1", "--name", "Guest 1", "--first-board=5", "--json"]
    added = {"name": "Guest 1", "ros_namespace": "/guest_1", "first_board": 5, "x": -1, "y": 1, "yaw": 0}
    assert json.loads(vrobot_call(*words, cwd=tmp_path)) == {"robot": added}
    assert vrobot_call("get_x", "--robot", "guest_1") == "-1\n"
    assert "Choose from: bench, Guest 1." in vrobot_call("get_x", status=2)
    start = probe.ask("/sim/step", steps=0).time_ns
    assert int(vrobot_call("step", "3")) == start + 30_000_000
    assert vrobot_call("reset_simulation") == ""
    assert len(probe.ask("/sim/get_robots").robots) == 1


def test_a_warning_comes_back_to_each_caller(probe):
    for _ in range(2):
        answer = probe.ask("/sim/add_piece", design="{type: sphere}", pose=[500.0, 0.0])
        assert "beyond the walls" in answer.result.message
        assert probe.ask("/sim/remove_piece", id=answer.id).result.message == ""

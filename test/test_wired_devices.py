"""LEDs, buttons, analog inputs and joint sensors; the commands for devices; and mistakes in their designs."""

import dataclasses
import math

import pytest

from builders import cart, load, part, spinner
from device_bench import bench, device
from vrobot_sim import CommandError, DesignError, Simulation, UnknownNameError


def test_an_led_shows_the_level_or_the_duty():
    sim = bench(device("led", "Plain", port="D7"), device("led", "Dimmed", port="D7", pwm=True))
    board = sim.board()
    for write, value, expected in (
        (board.set_pwm, 0, (0, 0)),
        (board.set_pwm, 35, (1, 0.35)),
        (board.set_servo, 120, (0, 0)),
        (board.set_digital, True, (1, 1)),
    ):
        write("D7", value)
        assert (sim.robot.get_led("Plain"), sim.robot.get_led("Dimmed")) == expected
    assert board.get_digital("D7")


@pytest.mark.parametrize("type_name", ["button", "contact_switch"])
@pytest.mark.parametrize("pull_up", [False, True])
def test_a_switch_is_pressed_by_hand_until_a_reset(type_name, pull_up):
    sim = bench(device(type_name, port="D2", pull_up=pull_up))
    sim.board().set_digital("D2", not pull_up)
    assert (sim.robot.get_button("It"), sim.board().get_digital("D2")) == (False, pull_up)
    sim.robot.set_button("It", True)
    assert (sim.robot.get_button("It"), sim.board().get_digital("D2")) == (True, not pull_up)
    with pytest.raises(CommandError, match="True or False"):
        sim.robot.set_button("It", "no")
    sim.robot.reset()
    assert sim.robot.read("It") is False


def test_an_analog_input_reads_what_it_was_given(caplog):
    sim = bench(device("analog", port="ADC7", value=12))
    for given, expected in ((0, 0), (4095, 4095), (99.6, 100), (-5, 0), (5000, 4095)):
        sim.robot.set_analog("It", given)
        assert sim.board().get_adc("ADC7") == sim.robot.get_analog("It") == expected
    assert len(caplog.records) == 1
    with pytest.raises(CommandError, match="finite"):
        sim.robot.set_analog("It", math.nan)
    sim.reset()
    assert sim.robot.read("It") == 12


@pytest.mark.parametrize("joint", ["revolute", "prismatic"])
def test_joint_feedback_spans_the_limits(joint):
    sim = bench(device("joint_feedback", part="Arm", port="ADC0"), parts=[part("Arm", type=joint, min=-30, max=60)])
    for position, counts in ((-30, 0), (0, 1365), (30, 2730), (60, 4095)):
        sim.robot.set_joint("Arm", position)
        assert sim.board().get_adc("ADC0") == sim.robot.get_analog("It") == counts


def test_feedback_of_a_joint_with_no_travel_is_zero():
    parts = [part("Arm", type="revolute", min=5, max=5)]
    assert bench(device("joint_feedback", part="Arm", port="ADC0"), parts=parts).robot.read("It") == 0


def test_encoders_count_turns_and_travel():
    robot = cart(
        devices=[
            device("encoder", "Up", part="Left", ticks_per_turn=537.7),
            device("encoder", "Down", part="Left", invert=True),
            device("encoder", "Ruler", part="Lift", ticks_per_metre=2000),
        ]
    )
    robot["parts"].append(part("Lift", type="prismatic", home=-40))
    sim = load(robot)
    sim.board().set_servo("D0", 180)
    sim.run(5)  # ten turns
    readings = [dataclasses.astuple(sim.robot.read(name)) for name in ("Up", "Down", "Ruler")]
    assert readings == [(5377, pytest.approx(1075.4)), (-10240, pytest.approx(-2048)), (-80, 0)]


def test_on_a_shared_board_the_earliest_robot_answers():
    sim = bench(device("analog", port="ADC0", value=1))
    second = {"robot": {"footprint_radius": 0, "devices": [device("analog", port="ADC0", value=2)]}}
    sim.add_robot(second, "second", first_board=0)
    assert sim.board().get_adc("ADC0") == 1
    sim.remove_robot("robot")
    assert sim.board().get_adc("ADC0") == 2


@pytest.mark.parametrize(
    ("command", "arguments", "valid"),
    [
        ("get_analog", (), "Sharp, Knob, Pot"),
        ("set_analog", (1,), "Knob"),
        ("get_button", (), "Start, Bumper, Whisker"),
        ("set_button", (True,), "Start, Bumper, Whisker"),
        ("get_distance", (), "Bumper, Sonar, Sharp, Laser, Lidar"),
        ("get_led", (), "Lamp"),
    ],
)
def test_a_wrong_name_lists_the_valid_ones(command, arguments, valid):
    devices = [
        device("led", "Lamp", port="D0"),
        device("button", "Start", port="D1"),
        device("button", "Bumper", port="D2", bumper_range=20),
        device("contact_switch", "Whisker"),
        device("ultrasonic", "Sonar", port="D3"),
        device("infrared", "Sharp", port="ADC0"),
        device("analog", "Knob", port="ADC1"),
        device("joint_feedback", "Pot", port="ADC2", part="Arm"),
        device("range_finder", "Laser"),
        device("lidar", "Lidar"),
        device("gps", "Sky"),
    ]
    call = getattr(bench(*devices, parts=[part("Arm", type="revolute")]).robot, command)
    for name in ["Nobody", *(each["name"] for each in devices)]:
        if name in valid.split(", "):
            call(name, *arguments)
        else:
            with pytest.raises(UnknownNameError, match=f"'{name}'.*Choose from: {valid}\\.$"):
                call(name, *arguments)


def test_read_serves_every_device_by_either_name_and_gives_frozen_results():
    robot = bench(device("gps", "Sky Eye"), device("lidar", beams=8), device("camera", "C", width=4, height=3)).robot
    assert (robot.read("It").shape, robot.read("C").shape) == ((8,), (3, 4, 3))
    with pytest.raises(dataclasses.FrozenInstanceError):
        robot.read("sky_eye").x = 1
    with pytest.raises(UnknownNameError, match="Did you mean 'Sky Eye'"):
        robot.read("Sky Ey")


@pytest.mark.parametrize(
    ("mistake", "words"),
    [
        ("type: joint_feedback, port: ADC1", "it has no part. Choose from: Arm."),
        ("type: joint_feedback, port: ADC1, part: Wheel", "'Wheel' has none. Choose from: Arm."),
        ("type: encoder, part: Hull", "'Hull' has none. Choose from: Wheel, Arm."),
        ("type: infrared, port: adc0", "'Knob' answers on ADC0 already"),
        ("type: contact_switch, port: D1", "'Start' answers on D1 already"),
        ("type: color_probe, gripper: Claws", "Did you mean 'Claw'?"),
        ("type: contact_switch, gripper: Knob", "'Knob' is no gripper or intake"),
        ("type: infrared, port: D0", "ADC0 to ADC7"),
        ("type: ultrasonic, port: ADC1", "D0 to D23"),
        ("type: led", "'port'"),
        ("type: infrared, port: ADC1, min_range: 0", "more than 0"),
        ("type: ultrasonic, port: D0, cone: 181", "180"),
        ("type: gripper, port: D0, threshold: 200", "inside the servo range"),
        ("type: intake, port: D0, reverse_port: D0", "already this intake's port"),
    ],
)
def test_a_mistake_names_its_file_and_line(tmp_path, mistake, words):
    (path := tmp_path / "bot.yaml").write_text(f"""\
vrobot: 1
robot:
  parts: [{{name: Hull}}, {{name: Wheel, joint: {{type: continuous}}}}, {{name: Arm, joint: {{type: revolute}}}}]
  devices:
    - {{name: Knob, type: analog, port: ADC0}}
    - {{name: Start, type: button, port: D1}}
    - {{name: Claw, type: gripper, port: D2}}
    - {{name: Bad, {mistake}}}
""")
    with pytest.raises(DesignError, match=r"bot\.yaml:8: ") as caught:
        Simulation.load(path)
    assert words in str(caught.value)


def test_devices_may_share_a_port_if_they_answer_different_reads():
    sim = bench(
        device("button", "A", port="D1", pull_up=True),
        device("ultrasonic", "B", port="D1", max_range=500),
        device("button", "C", port="D1", board=1),
        parts=[part("Fan", spinner("D1"))],
    )
    assert (sim.board().get_digital("D1"), sim.board().get_ping("D1"), sim.board(1).get_digital("D1")) == (1, 50, 0)


def test_an_assembly_moves_ports_and_renames_grippers_but_not_kinds():
    devices = [
        device("gripper", "cube", port="D0", kinds=["cube"]),
        device("contact_switch", "Full", gripper="cube"),
        device("analog", "Knob", port="ADC0", value=9),
    ]
    world = {"pieces": [{"type": "box", "kind": "cube"}]}
    sim = bench(world=world, assemblies=[{"name": "Left", "use": {"devices": devices}, "port_offset": 2}])
    sim.board().set_digital("D2", True)
    sim.step()
    assert sim.robot.get_button("Left Full")
    assert sim.board().get_adc("ADC2") == 9

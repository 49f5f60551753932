"""Connections between signals, and the recorder."""

import math

import numpy as np
import pytest

from vrobot_sim import CommandError, DesignError, Simulation

PANEL = {
    "name": "panel",
    "footprint_radius": 0,
    "parts": [
        {"name": name, "joint": {"type": "revolute", "min": -180, "max": 180, "top_speed": 1e5}} for name in "AB"
    ],
    "devices": [
        {"name": "Knob", "type": "analog", "port": "ADC0"},
        {"name": "Second", "type": "analog", "port": "ADC1"},
        {"name": "Key", "type": "button", "port": "D1"},
        {"name": "Lamp", "type": "led", "port": "D2"},
        {"name": "IMU", "type": "imu", "part": "A"},
        {"name": "Force", "type": "vector_line", "part": "A", "scale": 0.01},
    ],
}


def panel(*connections):
    return Simulation.load(PANEL | {"connections": list(connections)}, {"floor": {}})


def test_a_connection_in_the_design_has_a_gain_an_offset_and_limits():
    sim = panel({"output": "Knob.analog", "input": "A.position", "gain": 0.1, "offset": -20, "min": -10, "max": 60})
    for level, angle in ((0, -10), (500, 30), (4095, 60)):
        sim.robot.set_analog("Knob", level)
        sim.step(2)
        assert sim.robot.get_joint("A") == pytest.approx(angle)


def test_a_chain_takes_no_time_in_whatever_order_it_was_made_and_a_loop_takes_one_step():
    sim = panel()
    for ends in (("switch box.b", "Lamp.lit"), ("D9.digital", "switch box.b"), ("Key.pressed", "board 0/D9.digital")):
        sim.signals.connect(*ends)
    sim.signals.connect("Second.analog", "Knob.analog", offset=1)
    sim.signals.connect("Knob.analog", "Second.analog", offset=10)
    sim.signals.write("Key.pressed", True)
    counts = []
    for _ in range(3):
        sim.step()
        counts.append(sim.signals.read("Knob.analog"))
        assert sim.robot.get_led("Lamp") == 1
    assert np.diff(counts).tolist() == [11, 11]


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"output": "Key.pressed", "input": "A.position"}, "is a boolean, and panel/A.position takes a number"),
        ({"output": "A.position", "input": "Force.vector"}, "takes a vector"),
        ({"output": "A.position", "input": "switch box.lamp"}, "takes a boolean"),
        ({"output": "Key.pressed", "input": "Lamp.lit", "gain": 2}, "no gain"),
        ({"output": "Knb.analog", "input": "A.position"}, "Did you mean 'Knob'"),
        ({"output": "A.positon", "input": "B.position"}, "Did you mean 'position'"),
        ({"output": "A", "input": "B.position"}, "a dot"),
        ({"output": "A.position", "input": "recorder.=1+1"}, "cannot name a channel"),
        ({"output": "A.position", "input": "recorder.arm.left"}, "'arm.left' cannot name a channel"),
        ({"output": "recorder.a", "input": "recorder.b"}, "has a type yet"),
    ],
)
def test_a_connection_that_makes_no_sense_is_refused_in_a_design_and_while_it_runs(settings, message):
    with pytest.raises(DesignError, match=rf"connections\[0\].*{message}"):
        panel(settings)
    with pytest.raises(CommandError, match=message):
        (sim := panel()).signals.connect(**settings)
    assert sim.signals.connections == []


def test_a_sensor_drives_a_robot_which_stops_when_that_is_disconnected():
    sim = Simulation.load("rover", {"floor": {"size": ["4 m", "4 m"]}})
    sim.signals.connect("Sonar.range", "robot.forward", gain=2, offset=-1000, max=300)
    sim.run(10)
    assert sim.robot.get_distance("Sonar") == pytest.approx(0.5, abs=1e-3)
    sim.robot.set_pose(0, 0)
    sim.step(2)
    assert sim.signals.read("rover.forward") == pytest.approx(300)
    sim.signals.disconnect("Sonar.range", "robot.forward")
    sim.step()
    assert sim.signals.read("rover.forward") == 0


def test_connections_wait_for_what_has_gone_outlast_a_reset_and_do_not_depend_on_batches():
    def run(batch):
        sim = panel({"output": "A.position", "input": "B.position"})
        sim.add_robot("rover", pose=(1, 1)).drive(0, 1)
        sim.signals.connect("rover.yaw", "A.position", gain=0.5)
        for _ in range(100 // batch):
            sim.step(batch)
        return sim, sim.robot.joint_states.position.tolist()

    (sim, joints), (_, again) = run(1), run(50)
    assert joints == again == pytest.approx([0.495, 0.49])
    sim.reset()
    sim.step(5)
    assert (sim.robot.get_joint("B"), len(sim.signals.connections)) == (0, 2)
    sim.add_robot("rover", pose=(1, 1, 1))
    sim.step(3)
    assert sim.robot.get_joint("B") == pytest.approx(math.degrees(0.5))
    sim.remove_robot("panel")
    sim.step()
    assert sim.signals.connections == [("rover.yaw", "panel/A.position")]


def test_a_vector_is_a_line_along_its_parts_axes_and_has_three_numbers():
    sim = panel({"output": "IMU.orientation", "input": "Force.vector"})
    sim.robot.set_joint("A", 90)
    sim.step()
    assert sim.signals.read("IMU.orientation_z") == pytest.approx(90)
    assert sim.robot.read("Force") == pytest.approx((0, 0, 0.0009))
    sim.signals.write("Force.vector", [1000, 0, 0])
    assert sim.robot.read("Force") == pytest.approx((0, 0.01, 0))


def test_what_is_recorded_plays_back_the_same_also_through_a_file(tmp_path):
    sim, taught = panel(), []
    for output, channel in (("Knob.analog", "knob"), ("Key.pressed", "key"), ("IMU.turn", "turn, in °")):
        sim.signals.connect(output, f"recorder.{channel}")
    sim.signals.recorder.record()
    for step in range(50):
        sim.robot.set_analog("Knob", step**2)
        sim.robot.set_button("Key", step % 7 < 3)
        sim.step()
        taught.append((step**2, step % 7 < 3))
    sim.signals.recorder.stop()
    sim.signals.recorder.save(tmp_path / "take.csv")
    (other := panel()).signals.recorder.load(tmp_path / "take.csv")
    other.signals.recorder.save(tmp_path / "again.csv")
    assert (tmp_path / "again.csv").read_text() == (tmp_path / "take.csv").read_text()
    for player, loops in ((sim, False), (other, True)):
        player.signals.connect("recorder.knob", "Second.analog")
        player.signals.connect("recorder.key", "Lamp.lit")
        player.signals.recorder.play(loops)
        played = [player.step() or (player.robot.get_analog("Second"), player.robot.get_led("Lamp")) for _ in range(52)]
        assert played == taught + (taught[:2] if loops else taught[-1:] * 2)
    assert (sim.signals.recorder.state, other.signals.recorder.state) == ("stopped", "playing")


@pytest.mark.parametrize(
    "content",
    [
        b"time,a,b\n0,0,true\n0.5,10,\n1,5,false\n",
        "\ufeffsep=;\r\nTime (s); a ;b;\r\n0;0;TRUE;\r\n\r\n0,5;10,0;;\r\n1;5;FALSE".encode(),
        '# by hand\n"t"\t"a"\t"b"\n0\t0\ttrue\n0.5\t1e1\n1\t5\tfalse\n'.encode("utf-16"),
    ],
)
def test_a_csv_file_is_read_as_people_save_it_and_numbers_go_in_straight_lines(tmp_path, content):
    (tmp_path / "a.csv").write_bytes(content)
    (sim := panel()).signals.recorder.load(tmp_path / "a.csv")
    sim.signals.recorder.play()
    seen = [sim.step(25) or (sim.signals.read("recorder.a"), sim.signals.read("recorder.b")) for _ in range(4)]
    assert seen == [(5, True), (10, True), (7.5, True), (5, False)]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", ":1: the first line"),
        ("0,1\n1,2", ":1: the first line"),
        ("time,a\n1,1\n1,2", ":3: the time must rise"),
        ("time,a\n0,1,5", ":2: there are 3 cells"),
        ("time,a\n0,1\n1,nan", ":3: a must be a finite"),
        ("time,a\n0,1\n1,true", ":3: a is a number"),
        ("time,a,a\n", "two columns"),
        ("time,a\n# a remark\n#DIV/0!,1", ":3: time must be a finite"),
    ],
)
def test_a_mistake_in_a_csv_file_has_its_line(tmp_path, text, message):
    (tmp_path / "a.csv").write_text(text)
    with pytest.raises(DesignError, match=message):
        panel().signals.recorder.load(tmp_path / "a.csv")


def test_a_worlds_background_and_lights_are_what_a_camera_sees():
    def picture(**lighting):
        wall = {"type": "box", "position": [1000, 0], "size": [100, 200, 2000], "color": [200, 100, 0]}
        eye = {"name": "Eye", "type": "camera", "position": [0, 0, 500], "width": 33, "height": 33}
        world = {"floor": {"walls": False}, "obstacles": [wall], "lighting": lighting}
        return Simulation.load({"devices": [eye]}, world).robot.get_image()

    lights = [{"direction": "-x", "strength": 0.5}, {"direction": [-1, 0, 3**0.5], "strength": 0.2}]
    lit = picture(background="#102030", ambient=0.2, lights=lights)
    assert lit[0, 0].tolist() == [16, 32, 48]
    assert lit[16, 16] == pytest.approx([160, 80, 0], abs=1)
    assert not picture(ambient=0, lights=[])[16, 16].any()

"""The arm's motions and programs, its power and its safety stops."""

import math

import numpy as np
import pytest

from arms import HOME, flange, playing, running, states_until, trapezoid_time
from vrobot_sim import CommandError, DesignError, Simulation

VISITOR = {"waypoints": [[-1700, 0], [-900, 0], [-1700, 0]], "repeat": "once"}


def degrees(states, field="joints"):
    return np.degrees([getattr(state, field) for state in states])


@pytest.mark.parametrize(("way", "percent"), [(-200, 100), (-200, 50), (10, 100), (100, 250)])
def test_movej_is_one_trapezoid_that_the_largest_move_times(way, percent):
    ways = np.array([way, 0.4 * way, 0, -0.25 * way, 1, 0])
    sim = playing(f"movej: {(np.degrees(HOME) + ways).tolist()}")
    sim.robot.arm.set_registers(132, [percent])
    states, top = states_until(sim), 0.6 * min(percent, 100)
    shares, speeds = (degrees(states) - np.degrees(HOME))[:, 0] / way, degrees(states, "joint_speeds")[:, 0]
    assert degrees(states) == pytest.approx(np.degrees(HOME) + np.outer(shares, ways), abs=1e-9)
    assert shares[-1] == pytest.approx(1, abs=1e-12)
    assert np.count_nonzero(np.abs(speeds) > 1e-9) == math.ceil(100 * trapezoid_time(abs(way), top, 120) - 1e-6)
    assert np.abs(speeds).max() == pytest.approx(min(top, math.sqrt(120 * abs(way))), abs=1.2)
    assert np.abs(speeds).max() <= top + 1e-9
    assert np.abs(np.diff(speeds)).max() == pytest.approx(1.2)


def test_the_speed_can_change_in_mid_move_within_the_acceleration_and_0_holds_the_arm():
    sim = playing("movej: [-300, -90, 90, -90, -90, 0]")
    states, cruising = [], []
    for percent in (100, 25, 0, 80):
        sim.robot.arm.set_registers(132, [percent])
        states += states_until(sim, lambda state, end=sim.time + 1: state.time >= end)
        cruising.append(math.degrees(states[-1].joint_speeds[0]))
    states += states_until(sim)
    assert cruising == pytest.approx([-60, -15, 0, -48], abs=1e-9)
    assert np.abs(np.diff(degrees(states, "joint_speeds")[:, 0])).max() <= 1.2 + 1e-9
    assert math.degrees(states[-1].joints[0]) == pytest.approx(-300)


@pytest.mark.parametrize("rate", [7, 100, 500])
def test_a_program_takes_what_its_steps_add_up_to_at_any_rate_and_the_speed_spares_waits(rate):
    there, back = "movej: [170, -90, 90, -90, -90, 0]", "movej: [160, -90, 90, -90, -90, 0]"
    sim = playing(*[there, "wait: 33 ms", back, "count: 140"] * 3, rate=rate)
    sim.robot.arm.set_registers(132, [50])
    began, last = sim.time, states_until(sim, lambda state: state.registers[12] == 3)[-1]
    assert last.time - began == pytest.approx(3 * (2 * trapezoid_time(10, 30, 120) + 0.033), abs=1 / rate)


def test_movel_keeps_to_a_line_and_turns_evenly():
    sim = playing("movel: {position: [300, 300, 200], rotation: [170, 10, 280]}")
    start, states = flange(HOME), states_until(sim)
    poses = np.array([flange(state.joints) for state in states])
    line = np.array([0.3, 0.3, 0.2]) - start[:3, 3]
    shares = (poses[:, :3, 3] - start[:3, 3]) @ line / (line @ line)
    assert poses[:, :3, 3] == pytest.approx(start[:3, 3] + np.outer(shares, line), abs=1e-9)
    assert np.diff(shares).max() * np.linalg.norm(line) == pytest.approx(0.0025)
    turned = np.arccos(np.clip((np.einsum("nij,ij->n", poses[:, :3, :3], start[:3, :3]) - 1) / 2, -1, 1))
    assert turned == pytest.approx(shares * turned[-1], abs=1e-7)
    assert poses[-1, 2, 0] == pytest.approx(-math.sin(math.radians(10)))


def test_a_pose_is_reached_the_short_way_without_wrapping():
    states = states_until(playing("movej: {position: [0.4 m, 0.3 m, 90], rotation_vector: [-2.5954, 1.7702, 0]}"))
    assert degrees(states)[-1] == pytest.approx([201.408, -61.842, 124.252, -152.410, -90, 0], abs=0.01)


def test_a_line_through_the_base_stops_the_program_and_names_its_line(caplog):
    sim = playing("wait: 0", "movel: [-508, 43, 488]")
    assert states_until(sim)[-1].joints == pytest.approx(HOME)
    assert "test.urp:4: steps[1]: the straight line" in caplog.text


def test_a_loop_in_which_no_time_passes_does_not_stop_the_simulation():
    sim = playing("{label: again, count: {reg: 200, modulo: 7}}", "goto: again")
    assert {state.registers[72] for state in states_until(sim, lambda state: state.time > 4)} == set(range(7))


@pytest.mark.parametrize(
    ("step", "message"),
    [
        ("movj: [0, 0, 0, 0, 0, 0]", "Did you mean 'movej'"),
        ("movej: [0, 0, 0]", "expected 6 items"),
        ("movej: [0, 0, 400, 0, 0, 0]", "joint 3 goes from -360 to 360"),
        ("movej: {joints: [0, 0, 0, 0, 0, 0], speed: 90}", "The most is 60"),
        ("movel: [0.4, 0.3, 0.09]", "A bare number is millimetres"),
        ("movej: {position: [2 m, 0, 0], rotation: [0, 0, 0]}", "cannot reach"),
        ("movel: {position: [400, 0, 90], shift: [0, 0, 1]}", "go together"),
        ("goto: nowhere", "no step has the label 'nowhere'"),
        ("label: first", "used twice"),
        ("set_reg: {reg: 270, value: 1}", "The most is 255"),
        ("wait: -1", "too small"),
        ("grip: shut", "close or open"),
        ("{wait: 1, grip: open}", "both grip and wait"),
        ("wait:", "does nothing"),
    ],
)
def test_a_mistake_is_found_on_loading_and_the_loaded_program_stays(step, message):
    arm = Simulation.load("ur5e", world="cell").robot.arm
    arm.load_program("home.urp")
    with pytest.raises(DesignError, match=rf"bad\.urp:4: .*{message}"):
        arm.load_program("bad.urp", f"vrobot: 1\nsteps:\n  - label: first\n  - {step}\n")
    assert arm.state.program == "home.urp"


def test_power_takes_2_s_and_the_brakes_1_5_however_often_it_is_asked():
    sim = Simulation.load("ur5e", world="cell")
    (arm := sim.robot.arm).load_program("home.urp")
    for operation, mode, steps in (("power on", "POWER_ON", 200), ("brake release", "IDLE", 150)):
        for _ in range(steps):
            arm.operate(operation)
            assert arm.state.robot_mode == mode
            with pytest.raises(CommandError, match="must be RUNNING"):
                arm.operate("play")
            sim.step()
        assert arm.state.robot_mode != mode
        sim.run(mode == "POWER_ON" and 5)
    arm.operate("play")
    arm.operate("power off")
    assert (arm.state.robot_mode, arm.state.program_state) == ("POWER_OFF", "STOPPED")


def tap(sim):
    sim.robot.set_button("Collision", True)
    sim.robot.set_button("Collision", False)


@pytest.mark.parametrize("collide", [tap, lambda sim: sim.world.add_actor(VISITOR)])
def test_a_collision_pauses_the_program_for_5_s_at_least_and_it_resumes_where_it_was(collide):
    sim = playing("count: 140", "movej: [0, -90, 90, -90, -90, 0]")
    sim.run(0.3)
    collide(sim)
    arm, stopped = sim.robot.arm, states_until(sim)[-1]
    assert (stopped.safety, stopped.program_state, stopped.robot_mode) == ("PROTECTIVE_STOP", "PAUSED", "RUNNING")
    assert all(math.hypot(*it.pose[:2]) == pytest.approx(1.2, abs=0.011) for it in sim.world.actors.values())
    sim.run(4.99)
    for operation, message in (("unlock protective stop", "until 5 s after"), ("play", "PROTECTIVE_STOP")):
        with pytest.raises(CommandError, match=message):
            arm.operate(operation)
    sim.step()
    arm.operate("unlock protective stop")
    sim.run(1)
    assert (arm.state.joints, arm.state.program_state) == (stopped.joints, "PAUSED")
    arm.operate("play")
    states = states_until(sim)
    assert np.abs(np.diff(degrees(states, "joint_speeds")[:, 0])).max() <= 1.2 + 1e-9
    assert (states[-1].joints[0], states[-1].registers[12]) == (0, 1)


def test_someone_who_stays_in_the_zone_stops_the_arm_again():
    sim = playing("movej: [0, -90, 90, -90, -90, 0]")
    sim.world.add_actor({"waypoints": [[-900, 0]]})
    sim.run(6)
    sim.robot.arm.operate("unlock protective stop")
    sim.robot.arm.operate("play")
    sim.run(1)
    assert (sim.robot.arm.state.safety, sim.robot.arm.state.joints) == ("PROTECTIVE_STOP", pytest.approx(HOME))


def test_an_open_door_pauses_a_wait_too_and_closing_it_starts_nothing():
    sim = playing("wait: 2")
    arm = sim.robot.arm
    sim.run(0.5)
    sim.robot.set_button("Guard Door", True)
    with pytest.raises(CommandError, match="SAFEGUARD_STOP"):
        arm.operate("play")
    sim.run(3)
    assert arm.state.digital_inputs == 0b10
    sim.robot.set_button("Guard Door", False)
    sim.run(3)
    assert (arm.state.safety, arm.state.program_state) == ("NORMAL", "PAUSED")
    arm.operate("play")
    assert len(states_until(sim)) == pytest.approx(150, abs=2)


def test_the_same_commands_give_the_same_bits_however_the_steps_are_batched():
    ends = []
    for batch in (1, 50):
        (arm := (sim := running()).robot.arm).load_program("pick_place.urp")
        arm.set_registers(128, [1])
        arm.operate("play")
        for _ in range(150 // batch):
            sim.step(batch)
        ends.append(arm.state)
    assert ends[0] == ends[1]
    assert any(ends[0].joint_speeds)


def test_a_reset_switches_it_off_and_it_works_again():
    sim = playing("set_reg: {reg: 140, value: 9}", "movej: [0, 0, 0, 0, 0, 0]")
    arm = sim.robot.arm
    arm.set_outputs(0b11, 0b01)
    sim.run(1)
    assert (sim.board(0).get_digital("D8"), arm.state.digital_outputs) == (True, 1)
    sim.reset(time=True)
    assert arm.state == Simulation.load("ur5e", world="cell").robot.arm.state
    arm.operate("brake release")
    sim.run(3.5)
    assert arm.state.robot_mode == "RUNNING"


@pytest.mark.parametrize(("first", "values"), [(127, [1]), (255, [1, 2]), (128, [1, 65536]), (128, [1, -1])])
def test_a_bad_write_changes_no_register(first, values):
    arm = Simulation.load("ur5e", world="cell").robot.arm
    before = arm.state
    with pytest.raises(CommandError):
        arm.set_registers(first, values)
    assert arm.state == before

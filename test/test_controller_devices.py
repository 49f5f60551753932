"""What a controller's devices do, against geometry and against the Python API."""

import math

import numpy as np
import pytest
from PIL import Image

from controlled import program, run_for
from vrobot_sim import DesignError, Simulation

BENCH = """
vrobot: 1
robot:
  name: rover
  controller: {program: mine.py, custom_data: "a\\tb"}
  parts:
    - {name: arm motor, joint: {type: revolute, min: -90, max: 90, top_speed: 2 rad/s}, drive: {type: servo, port: D0}}
    - {name: slide, joint_name: lift, joint: {type: prismatic, min: 0, max: 500, top_speed: 1 m/s}}
    - {name: fan, joint: {type: continuous, top_speed: 10 rad}, drive: {type: pwm_motor, port: D1, direction_port: D2}}
  devices:
    - {name: ticks, type: encoder, part: fan, ticks_per_turn: 8}
    - {name: ds, type: range_finder, position: [0, 0, 100], lookup_table: [[0, 1000], [500, 600], [1500, 100, 0]]}
    - {name: far, type: ultrasonic, position: [0, 0, 100], port: D3, lookup_table: [[0, 9], [50, 7]]}
    - {name: round, type: lidar, position: [0, 0, 100], beams: 4, max_range: 2500}
    - {name: fan lidar, type: lidar, position: [0, 0, 100], beams: 3, angle: 180}
    - {name: eye, type: camera, position: [0, 0, 100], width: 8, height: 6}
    - {name: gps, type: gps, part: slide}
    - {name: imu, type: imu, part: fan, rotation: [10, 20, 0]}
    - {name: plain, type: led, port: D4, colors: [red, lime]}
    - {name: dim, type: led, port: D5, pwm: true}
    - {name: full, type: led, port: D6, rgb: true}
    - {name: touch, type: button, position: [0, 0, 100], port: D7, bumper_range: 1100}
world:
  floor: {size: [6 m, 4 m]}
  start: {position: [2000, 500]}
  obstacles: [{type: box, position: [2950, 1200], size: [50, 1000, 500], color: red}]
"""


@pytest.fixture
def run(tmp_path):
    def go(text, seconds=5):
        (tmp_path / "bench.yaml").write_text(BENCH)
        program(tmp_path / "mine.py", "robot = Robot(); get = robot.getDevice\n" + text.replace("\n        ", "\n"))
        done = run_for(seconds, robot=tmp_path / "bench.yaml")
        assert "Traceback" not in done.text, done.text
        return done

    return go


def test_the_robot_describes_itself_and_an_unknown_device_is_none(run):
    done = run("""
        tell(robot.getName(), robot.getBasicTimeStep(), robot.basic_time_step, robot.custom_data, robot.supervisor)
        tell(get("nothing"), get("ds") is robot.getDistanceSensor("ds") is robot.devices["ds"], get("lift").name)
        tell([robot.getDeviceByIndex(i).getName() for i in range(robot.getNumberOfDevices())][-6:])
        arm = get("arm motor")
        tell(arm.getMinPosition(), arm.max_position, arm.getVelocity(), get("fan").max_position, get("slide").getType())
        tell(arm.getPositionSensor().getMotor() is arm, get("ds").getNodeType() == Node.DISTANCE_SENSOR)
        for attempt in (lambda: arm.setTorque(1), lambda: robot.step(10), lambda: exec("from controller import Radar")):
            try: attempt()
            except Exception as error: tell(str(error))
        tell(robot.step(16), robot.getTime())
        """)
    robot, devices, names, motors, links, torque, step, radar, stepped = done.told()
    assert (robot, devices, links) == (("rover", 8.0, 8.0, "a\tb", False), (None, True, "slide"), (True, True))
    assert names == (["arm motor", "arm sensor", "slide", "slide sensor", "fan", "ticks"],)
    assert motors == pytest.approx((-math.pi / 2, math.pi / 2, 2, 0, 1))
    assert ("forces" in torque[0], "Radar" in radar[0], stepped) == (True, True, (0, 0.016))
    assert "10 ms is no multiple of the world's step, 8 ms" in step[0]
    assert "'nothing' was not found" in done.text


def test_a_sensor_gives_nothing_until_a_period_after_it_is_enabled_and_then_keeps_its_own_time(run):
    done = run("""
        motor, sensor = get("slide"), get("slide sensor")
        motor.setVelocity(0.7); motor.setPosition(math.inf); motor.setVelocity(0.5)
        tell(sensor.getValue()); robot.step(8)
        sensor.enable(40)
        for _ in range(6):
            robot.step(32); tell(sensor.value)
        sensor.disable(); robot.step(80); tell(sensor.getValue(), sensor.getSamplingPeriod())
        """)
    values = [each[0] for each in done.told()]
    assert values[:2] == ["nan", "nan"]
    assert values[2:] == pytest.approx([0.5 * (0.008 + 0.04 * count) for count in (1, 2, 3, 4, 4, 4)])


def test_position_control_closes_in_as_its_formula_says_through_any_drive(run):
    done = run("""
        motors = [get(name) for name in ("arm motor", "slide")] + [get("fan")]
        for motor, goal in zip(motors, (9, 0.3, -1)): motor.setPosition(goal)
        motors[1].setVelocity(0.4); motors[1].setAcceleration(2)
        sensors = [PositionSensor("arm sensor"), PositionSensor("slide sensor"), PositionSensor("ticks")]
        for _ in range(4):
            robot.step(200); tell(*(each.getValue() for each in sensors))
        robot.step(4000); tell(*(each.getValue() for each in sensors))
        """)

    def model(goal, most, acceleration=math.inf):
        position, velocity, path = 0.0, 0.0, []
        for _ in range(600):
            wanted = np.clip(10 * (goal - position), -most, most)
            velocity = np.clip(wanted, velocity - 0.008 * acceleration, velocity + 0.008 * acceleration)
            path.append(position := position + 0.008 * velocity)
        return np.array(path)[[24, 49, 74, 99, 599]]

    arm, slide, fan = np.array(done.told()).T
    assert (arm, slide) == (pytest.approx(model(math.pi / 2, 2)), pytest.approx(model(0.3, 0.4, 2)))
    assert fan == pytest.approx(np.round(model(-1, 10) / (math.tau / 8)) * math.tau / 8)
    assert done.sim.board(0).get_servo("D0") == pytest.approx(180)


def test_distances_go_through_their_tables_and_rays_run_from_left_to_right(run):
    done = run("""
        for name in ("ds", "far", "round", "fan lidar", "touch"): get(name).enable(8)
        get("fan lidar").enablePointCloud(); robot.step()
        tell(get("ds").getValue(), get("far").getValue(), get("ds").getMinValue(), get("touch").getValue())
        tell(*get("round").getRangeImage()); tell(*get("fan lidar").getLayerRangeImage(0))
        tell(*(part for point in get("fan lidar").getPointCloud() for part in (point.x, point.y)))
        """)
    distances, circle, fan, cloud = done.told()
    assert distances == pytest.approx((350, 7, 100, 1))
    assert (circle, fan) == (pytest.approx((math.inf, 1.5, 1, 2.5)), pytest.approx((1.5, 1, 2.5)))
    assert cloud == pytest.approx((0, 1.5, 1, 0, 0, -2.5), abs=1e-6)


def test_a_picture_is_blue_first_and_its_array_goes_by_x(run, tmp_path):
    done = run("""
        eye = get("eye"); tell(eye.getImage()); eye.enable(8); robot.step()
        image = eye.getImage()
        tell(list(image), eye.getImageArray(), Camera.imageGetRed(image, 8, 0, 1), eye.saveImage("seen.png", 90))
        """)
    (nothing,), (data, array, red, saved) = done.told()
    truth = done.sim.robot.get_image()
    assert (nothing, saved, red) == (None, 0, truth[1, 0, 0])
    assert truth[1, 0, 0] > 100 > truth[1, 0, 2]
    assert np.array_equal(np.reshape(data, (6, 8, 4))[..., 2::-1], truth)
    assert np.array_equal(np.swapaxes(array, 0, 1), truth)
    assert np.array_equal(Image.open(tmp_path / "seen.png"), truth)


def test_the_gps_the_imu_and_three_kinds_of_led(run):
    done = run("""
        for name, speed in (("slide", 0.25), ("fan", 2)): get(name).setPosition(math.inf); get(name).setVelocity(speed)
        get("gps").enable(200); get("imu").enable(400)
        for name, value in (("plain", 2), ("dim", 51), ("full", 0x102030)): get(name).set(value)
        robot.step(400)
        tell(*get("gps").getValues(), *get("imu").getRollPitchYaw(), math.hypot(*get("imu").getValues()))
        robot.step(200); tell(get("gps").getSpeed())
        """)
    assert done.told() == [pytest.approx((2, 0.5, 0.1, *np.radians([10, 20]), 0.8, 2)), pytest.approx((0.25,))]
    leds = [done.sim.robot._rig.devices[name] for name in ("plain", "dim", "full")]
    assert [led.read() for led in leds] == pytest.approx([1, 0.2, 1])
    assert (leds[0].color, leds[2].color) == ((0, 255, 0), (16, 32, 48))


@pytest.mark.parametrize(
    ("table", "message"), [([[0, 1]], "two rows"), ([[5, 1], [5, 2]], "rise"), ([[0, 1], ["3 m", 2]], "max_range")]
)
def test_a_lookup_table_that_makes_no_sense_is_named(table, message):
    with pytest.raises(DesignError, match=message):
        Simulation.load({"devices": [{"name": "ds", "type": "range_finder", "lookup_table": table}]})

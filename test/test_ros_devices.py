"""Every small device's topics, as a real rclpy client reads them from a simulator in another process."""

import json
import math

import pytest

from builders import part, room, spinner
from device_bench import ball, device
from ros_probe import probing, stamp_of

HIGH = {"position": [0, 0, 300]}
DEVICES = [
    device("led", "Lamp", port="D0", pwm=True),
    device("button", "Bumper", port="D1", bumper_range=1200, **HIGH),
    device("contact_switch", "Whisker"),
    device("ultrasonic", "Sonar", port="D2", cone=20, **HIGH),
    device("infrared", "Sharp", port="ADC0", min_range=1100, max_range=2000, near_value=3000, **HIGH),
    device("range_finder", "Short", max_range=500, noise=20, **HIGH),
    device("range_finder", "Rev", max_range=500, no_echo=8190, **HIGH),
    device("analog", "Knob", port="ADC1", value=77),
    device("joint_feedback", "Pot", port="ADC2", part="Arm"),
    device("encoder", "Ticks", part="Arm", ticks_per_turn=360),
    device("encoder", "Tacho", part="Fan", ticks_per_turn=100),
    device("color_probe", "Eye", position=[150, 0, 30], colors={"piece": [1, 30000, 65535]}),
    device("imu", "IMU", part="Fan", position=[100, 0, 0]),
    device("imu", "Tilted", rotation=[90, 0, 0], gyro_noise="0.5 rad/s"),
    device("gps", "GPS", position=[10, 20, 30], latitude=48, longitude=-11, altitude="500 m"),
    device("gripper", "Claw", port="D4", position=[0, 250, 30]),
    device("intake", "Roller", port="D5"),
]
DESIGN = {
    "vrobot": 1,
    "robot": {"parts": [part("Arm", type="revolute", home=30), part("Fan", spinner("D3"))], "devices": DEVICES},
    "world": room(size=(2000, 2000)) | {"pieces": [ball(250, 0), ball(0, 250, id=42)]},
}


@pytest.fixture(scope="module")
def probe(module_ros_env, tmp_path_factory):
    (path := tmp_path_factory.mktemp("devices") / "bot.json").write_text(json.dumps(DESIGN))
    with probing(module_ros_env, path) as probe:
        probe.publisher("/pwm", "vrobot_msgs/msg/Pwm")(port="D0", duty=25.0)
        probe.publisher("/digital", "vrobot_msgs/msg/Digital")(port="D4", high=True)
        probe.publisher("/servo", "vrobot_msgs/msg/Servo")(port="D3", position=180.0)
        yield probe


def xyz(vector):
    return vector.x, vector.y, vector.z


@pytest.mark.parametrize(
    ("topic", "type_name", "expected"),
    [
        ("/lamp/brightness", "Float64", 0.25),
        ("/bumper/pressed", "Bool", True),
        ("/whisker/pressed", "Bool", False),
        ("/sonar/target", "String", "wall"),
        ("/rev/target", "String", "nothing"),
        ("/sharp/analog", "Int64", 3000),
        ("/knob/analog", "Int64", 77),
        ("/pot/analog", "Int64", 2730),
        ("/ticks/ticks", "Int64", 30),
        ("/tacho/ticks_per_second", "Float64", pytest.approx(100)),
    ],
)
def test_plain_values(probe, topic, type_name, expected):
    heard = probe.listen(topic, f"std_msgs/msg/{type_name}")
    probe.until(lambda: heard[-1].data == expected, patience=20)


@pytest.mark.parametrize(
    ("name", "distance", "limits", "radiation", "cone", "variance"),
    [
        ("sonar", 1.0, (0, 2.55), 0, 20, 1e-9),
        ("bumper", 1.0, (0, 1.2), 1, 0, 1e-9),
        ("sharp", -math.inf, (1.1, 2), 1, 0, 1e-9),
        ("short", math.inf, (0, 0.5), 1, 0, 0.0004),
        ("rev", 8.19, (0, 0.5), 1, 0, 1e-9),
        ("eye", 0.07, (0, 0.1524), 1, 60, 1e-9),
    ],
)
def test_ranges_follow_rep_117(probe, name, distance, limits, radiation, cone, variance):
    seen = probe.listen(f"/{name}/range", "sensor_msgs/msg/Range")[0]
    assert (seen.header.frame_id, seen.radiation_type) == (name, radiation)
    assert (seen.range, seen.min_range, seen.max_range) == pytest.approx((distance, *limits))
    assert (seen.field_of_view, seen.variance) == pytest.approx((math.radians(cone), variance))
    assert stamp_of(seen) % 20_000_000 == 0


def test_colour(probe):
    color = probe.listen("/eye/color", "std_msgs/msg/ColorRGBA")[0]
    assert [round(65535 * level) for level in (color.r, color.g, color.b, color.a)] == [1, 30000, 65535, 65535]


def test_imu(probe):
    spun = probe.listen("/imu/imu", "sensor_msgs/msg/Imu")
    probe.until(lambda: spun[-1].angular_velocity.z)
    imu = probe.after(spun, 0.05)
    assert xyz(imu.angular_velocity) == pytest.approx((0, 0, math.tau))
    assert xyz(imu.linear_acceleration) == pytest.approx((-0.1 * math.tau**2, 0, 9.80665))
    imu = probe.listen("/tilted/imu", "sensor_msgs/msg/Imu")[0]
    assert imu.header.frame_id == "tilted"
    assert (*xyz(imu.orientation), imu.orientation.w) == pytest.approx((0.5**0.5, 0, 0, 0.5**0.5))
    assert list(imu.angular_velocity_covariance) == [0.25, 0, 0, 0, 0.25, 0, 0, 0, 0.25]
    assert imu.orientation_covariance[0] == imu.linear_acceleration_covariance[8] == 1e-9


def test_gps(probe):
    position = probe.listen("/gps/position", "geometry_msgs/msg/PointStamped")[0]
    assert (position.header.frame_id, xyz(position.point)) == ("world", pytest.approx((0.01, 0.02, 0.03)))
    fix = probe.listen("/gps/fix", "sensor_msgs/msg/NavSatFix")[0]
    assert (fix.latitude, fix.longitude, fix.altitude) == pytest.approx((48, -11, 500.03), abs=1e-6)
    assert (fix.header.frame_id, fix.status.status, fix.status.service, fix.position_covariance_type) == (
        "gps",
        0,
        1,
        2,
    )


def test_held_pieces(probe):
    held = probe.listen("/claw/held", "std_msgs/msg/Int64MultiArray")
    probe.until(lambda: list(held[-1].data) == [42], patience=20)
    assert list(probe.listen("/roller/held", "std_msgs/msg/Int64MultiArray")[0].data) == []

"""Small real nodes that each commit a fault, or only seem to. `python patients.py GRAPH` runs one graph of them."""

import signal
import sys
import time
from functools import partial

import rclpy
from geometry_msgs.msg import TransformStamped, Twist, TwistStamped
from nav_msgs.msg import Odometry
from rclpy.duration import Duration
from rclpy.executors import SingleThreadedExecutor
from rclpy.parameter import Parameter
from rclpy.qos import DurabilityPolicy, QoSProfile, qos_profile_sensor_data
from rclpy.signals import SignalHandlerOptions
from rosgraph_msgs.msg import Clock
from sensor_msgs.msg import JointState, LaserScan
from std_msgs.msg import String
from tf2_msgs.msg import TFMessage

LATCHED = QoSProfile(depth=1, durability=DurabilityPolicy.TRANSIENT_LOCAL)
ROBOT = ("odom base_link", "base_link laser")

nodes, ticks = [], []


class Patient:
    def __init__(self, name, sim_time=True, answers=True, context=None, **parameters):
        namespace, _, name = name.rpartition("/")
        overrides = [Parameter("use_sim_time", value=sim_time)]
        can_be_asked = (bool(parameters) or not sim_time) and not context
        self.node = rclpy.create_node(
            name,
            namespace=namespace,
            context=context,
            parameter_overrides=overrides,
            enable_rosout=False,
            start_parameter_services=can_be_asked,
        )
        for parameter, value in parameters.items():
            self.node.declare_parameter(parameter, value)
        nodes.append((self.node, can_be_asked and answers))

    def sends(self, topic, message, qos=10, change=lambda message: None):
        publisher = self.node.create_publisher(type(message), topic, qos)
        if qos is LATCHED:
            publisher.publish(message)
        else:
            ticks.extend([partial(change, message), partial(publisher.publish, message)])
        return self

    def offers(self, topic, kind, qos=10):
        self.node.create_publisher(kind, topic, qos)
        return self

    def reads(self, topic, kind, qos=10):
        self.node.create_subscription(kind, topic, lambda _: None, qos, raw=True)
        return self

    def moves(self, *edges):
        return self.sends("tf", transforms(edges))

    def fixes(self, *edges):
        return self.sends("tf_static", transforms(edges), LATCHED)

    def listens(self, topic="tf"):
        return self.reads(topic, TFMessage)


def framed(message, frame):
    message.header.frame_id = frame
    return message


def transforms(edges):
    pairs = map(str.split, edges)
    return TFMessage(transforms=[framed(TransformStamped(child_frame_id=child), parent) for parent, child in pairs])


def odometry(speed=0.0, prefix=""):
    message = framed(Odometry(child_frame_id=f"{prefix}base_link"), f"{prefix}odom")
    message.twist.twist.linear.x = speed
    return message


def roll(message):
    message.pose.pose.position.x += 0.01


def tick(message):
    message.clock.sec += 1


def another_process():
    """To DDS, each context is one."""
    context = rclpy.Context()
    context.init()
    return context


def faults():
    Patient("/timekeeper", sim_time=False).sends("/clock", Clock(), change=tick)
    Patient("/late/follower", sim_time=False).sends("goal", TwistStamped())
    Patient("/late/frozen", sim_time=False, answers=False).sends("goal", TwistStamped())
    Patient("/late/chatter", sim_time=False).sends("talk", String())

    Patient("/owners/wheels").moves("odom base_link", "base_link wheel")
    Patient("/owners/filter").moves("odom base_link")
    Patient("/owners/bystander").moves("base_link arm")
    Patient("/owners/mount").fixes("base_link wheel")
    Patient("/twins/mount").fixes("base_link laser")
    Patient("/twins/mount", context=another_process()).fixes("base_link laser")
    Patient("/joints/driver").sends("joint_states", JointState(name=["left", "right"]))
    Patient("/joints/sliders").sends("joint_states", JointState(name=["left", "pan"]))

    Patient("/qos/driver").offers("data", String, qos_profile_sensor_data).offers("map", String).offers("beat", String)
    hurried = QoSProfile(depth=1, deadline=Duration(seconds=1))
    Patient("/qos/reader").reads("data", String).reads("map", String, LATCHED).reads("beat", String, hurried)
    Patient("/twist/base").reads("cmd_vel", TwistStamped)
    Patient("/twist/teleop", context=another_process()).offers("cmd_vel", Twist)

    Patient("/sensor/base").moves(*ROBOT).sends("scan", framed(LaserScan(), "lazer"), qos_profile_sensor_data)
    Patient("/sensor/careless").sends("rear/scan", LaserScan())
    Patient("/split/base").moves("map odom").fixes("base_link laser").sends("odom", odometry())
    Patient("/loop/base").moves("a b", "b c", "c a", "c tail")
    Patient("/lost/base").moves(*ROBOT)
    Patient("/lost/amcl", global_frame_id="map", base_frame_id="base_link").listens()
    Patient("/typo/base").moves(*ROBOT)
    Patient("/typo/planner", robot_base_frame="baselink", unset_frame=Parameter.Type.STRING)
    Patient("/typo/transform_listener_impl_5f3a", sim_time=False).listens()
    Patient("/typo/stray", fixed_frame="odom").listens("/tf")

    Patient("/blind/controller").reads("odom", Odometry).reads("/scan", LaserScan)
    Patient("/mute/base").offers("odom", Odometry)
    Patient("/mute/controller").reads("odom", Odometry)
    Patient("/still/base").sends("odom", odometry(), change=roll)
    Patient("/still/controller").reads("odom", Odometry)


def look_alikes():
    """Nothing is wrong with these, beside a simulator whose robots are `a` and `b`."""
    Patient("/a/localizer", map_frame="map", base_frame="base_footprint", sensor_frame="").moves("map odom").listens()
    Patient("/a/controller").reads("odom", Odometry).reads("scan", LaserScan).offers("cmd_vel", Twist)
    Patient("/a/gripper").sends("joint_states", JointState(name=["finger"])).moves("base_link finger")
    Patient("/b/ekf", map_frame="map", world_frame="odom").listens()
    Patient("/a/transform_listener_impl_77c0", sim_time=False, context=another_process()).listens()
    Patient("/b/static_transform_publisher", sim_time=False).fixes("base_link flag")
    Patient("/b/camera_driver", depth_frame_id="unused")
    Patient("/b/rviz").reads("odometry/filtered", Odometry)
    Patient("/_ros2cli_daemon_0", sim_time=False).reads("/a/scan", LaserScan)
    Patient("/launch_ros_4242", sim_time=False)
    Patient("/hasty").offers("data", String, qos_profile_sensor_data)
    Patient("/tolerant").reads("data", String).reads("data", String, qos_profile_sensor_data)
    for name in ("one", "two"):
        base = Patient(f"/shared/{name}").moves(f"{name}/odom {name}/base_link")
        base.sends(f"{name}/odom", odometry(0.1, f"{name}/"), change=roll).reads(f"{name}/odom", Odometry)


def real_robot():
    base = Patient("/base", sim_time=False).moves(*ROBOT).sends("scan", framed(LaserScan(), "laser"))
    base.sends("odom", odometry(0.1), change=roll)
    Patient("/controller", sim_time=False, base_frame="base_link").listens().reads("odom", Odometry)


def no_clock():
    Patient("/waiting")


def two_stalled_clocks():
    Patient("/simulator", sim_time=False).offers("/clock", Clock)
    Patient("/player", sim_time=False).offers("/clock", Clock)


if __name__ == "__main__":
    rclpy.init(signal_handler_options=SignalHandlerOptions.NO)
    ending = []
    signal.signal(signal.SIGTERM, lambda *_: ending.append(True))
    globals()[sys.argv[1]]()
    executor = SingleThreadedExecutor()
    for node, answers in nodes:
        if answers:
            executor.add_node(node)
    print("ready", flush=True)
    while not ending:
        for each in ticks:
            each()
        end = time.monotonic() + 0.2
        while (left := end - time.monotonic()) > 0:
            executor.spin_once(timeout_sec=left)

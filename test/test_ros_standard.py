"""The real `simulation_interfaces`, over DDS. The tests share one simulator, which is stopped before each."""

import shutil
from importlib.util import find_spec

import pytest

from isolation import run
from ros_probe import NEW_PYTHON, probing, ros_type, stamp_of
from standard_requests import BALL, CRATE, POST, filters, motion, spawning, stamped
from vrobot_sim.messages.standard import table

pytestmark = pytest.mark.skipif(
    not find_spec("simulation_interfaces"), reason="simulation_interfaces, from a ROS 2 installation, is missing"
)
STOPPED, PLAYING, PAUSED, QUITTING = range(4)


def kind(name):
    return ros_type(f"simulation_interfaces/{name}")


def filled(message, fields):
    from rosidl_runtime_py import set_message_fields

    set_message_fields(message, fields)
    return message


def ask(probe, service, expect="RESULT_OK", **fields):
    """Call a service, and check its result against the package's own constant."""
    request = filled(kind(f"srv/{service}").Request(), fields)
    given = {name: getattr(request, name) for name in fields}
    response = probe.call(table.standard_name(service), f"simulation_interfaces/srv/{service}", **given)
    if expect:
        assert response.result.result == getattr(response.result if "RESULT" in expect else response, expect), response
    return response


def in_resource(request):
    resource = {key: request.pop(key) for key in ("uri", "resource_string")}
    return request | {"entity_resource": resource}


def spawn(probe, expect="RESULT_OK", **given):
    is_new = hasattr(kind("srv/SpawnEntity").Request, "entity_resource")
    return ask(probe, "SpawnEntity", expect, **(in_resource if is_new else dict)(spawning(**given))).entity_name


@pytest.fixture(scope="module")
def shared(module_ros_env):
    with probing(module_ros_env, "rover", "--paused") as probe:
        yield probe


@pytest.fixture
def probe(shared):
    ask(shared, "SetSimulationState", None, state={"state": PAUSED})
    ask(shared, "SetSimulationState", state={"state": STOPPED})
    return shared


@pytest.fixture(scope="module")
def send_goal(shared):
    from rclpy.action import ActionClient

    action = kind("action/SimulateSteps")
    client = ActionClient(shared.node, action, "/sim/simulate_steps")
    shared.until(client.server_is_ready)

    def send(steps):
        feedback = []
        accepted = client.send_goal_async(action.Goal(steps=steps), lambda each: feedback.append(each.feedback))
        shared.until(accepted.done)
        return accepted.result(), feedback

    yield send
    client.destroy()


def ending(probe, goal):
    probe.until((outcome := goal.get_result_async()).done)
    return outcome.result().status, outcome.result().result.result.result


def seconds(probe):
    return stamp_of(ask(probe, "GetEntityState", entity="rover").state) / 1e9


def test_the_features_are_the_packages_constants_and_their_services_are_there(probe):
    features = ask(probe, "GetSimulatorFeatures", None).features
    names = {name: number for each in table._FEATURES.values() for name, number in each.items()}
    defined = {name: number for name, number in names.items() if hasattr(features, name)}
    assert {name: getattr(features, name) for name in defined} == defined
    assert list(features.features) == sorted(defined.values())
    assert names.keys() - defined.keys() <= {"SPAWNING_ENTITIES"}
    assert "urdf" in features.spawn_formats


def test_a_spawned_robot_is_on_the_graph_and_leaves_it(probe):
    assert spawn(probe, uri="rover", at=stamped(1, -1), name="scout", entity_namespace="fleet/a") == "scout"
    assert probe.ask("/fleet/a/get_pose").y == -1
    assert probe.listen("/fleet/a/ground_truth", "nav_msgs/msg/Odometry")[-1].pose.pose.position.x == 1
    spawn(probe, text=POST)
    assert 'name="post"' in probe.listen("/post/robot_description", "std_msgs/msg/String", latched=True)[-1].data
    ask(probe, "DeleteEntity", entity="scout")
    probe.until(lambda: not probe.node.count_publishers("/fleet/a/ground_truth"))
    ask(probe, "DeleteEntity", "RESULT_NOT_FOUND", entity="scout")


def test_the_codes_of_spawning_are_the_packages_constants(probe):
    for code, given in {
        "NAME_NOT_UNIQUE": {"uri": "rover"},
        "NAME_INVALID": {"text": CRATE},
        "UNSUPPORTED_FORMAT": {"text": POST.replace("0.2", "${0.2}")},
        "NO_RESOURCE": {},
        "NAMESPACE_INVALID": {"text": POST, "entity_namespace": "a b"},
        "RESOURCE_PARSE_ERROR": {"text": "robot: ["},
        "MISSING_ASSETS": {"text": "obstacle: {type: mesh, file: /nowhere/a.stl}"},
        "UNSUPPORTED_ASSETS": {"text": f"obstacle: {{type: mesh, file: '{__file__}'}}"},
        "INVALID_POSE": {"text": POST, "at": stamped()},
    }.items():
        assert spawn(probe, code, **given) == ""
    spawnables = ask(probe, "GetSpawnables").spawnables
    assert "rover" in [getattr(each, "entity_resource", each).uri for each in spawnables]


def test_several_are_spawned_in_one_call(probe):
    if not hasattr(kind("msg/SimulatorFeatures"), "SPAWNING_ENTITIES"):
        pytest.skip("SpawnEntities, from simulation_interfaces 1.5, is missing")
    requests = [in_resource(spawning(BALL, name=name)) for name in "ab"]
    first, second = ask(probe, "SpawnEntities", "ENTITIES_SPAWN_FAILED", spawn_requests=requests).results
    assert (first.entity_name, second.result.result) == ("a", second.INVALID_POSE)


def test_entities_are_set_listed_and_described(probe):
    spawn(probe, text=CRATE, name="crate")
    flags = {"set_pose": True, "set_twist": True} if hasattr(kind("srv/SetEntityState").Request, "set_pose") else {}
    ask(probe, "SetEntityState", entity="rover", state=stamped(0, 0.5, frame="crate") | {"twist": motion(0.2)}, **flags)
    ask(probe, "StepSimulation", steps=50)
    category, bounds = kind("msg/EntityCategory"), kind("msg/Bounds")
    near = filters(categories=[category.CATEGORY_ROBOT], bounds=bounds.TYPE_SPHERE, points=[(-1, -1), (1,)])
    found = ask(probe, "GetEntitiesStates", filters=near)
    (state,) = found.states
    assert (found.entities, state.header.frame_id, stamp_of(state)) == (["rover"], "world", 500_000_000)
    assert (state.pose.position.x, state.pose.position.y, state.twist.linear.x) == pytest.approx((-0.9, -0.5, 0.2))
    assert ask(probe, "GetEntities", filters=filters("^cr")).entities == ["crate"]
    assert ask(probe, "GetEntityInfo", entity="crate").info.category.category == category.CATEGORY_STATIC_OBJECT
    box = ask(probe, "GetEntityBounds", entity="crate").bounds
    assert (box.type, box.points[0].x, box.points[1].y) == (bounds.TYPE_BOX, 0.2, -0.1)
    ask(probe, "GetEntities", "RESULT_FEATURE_UNSUPPORTED", filters=filters(bounds=bounds.TYPE_CONVEX_HULL))


def test_after_a_reset_of_time_every_topic_goes_on_from_zero(probe):
    types = {
        "/clock": "rosgraph_msgs/msg/Clock",
        "/tf": "tf2_msgs/msg/TFMessage",
        "/odom": "nav_msgs/msg/Odometry",
        "/joint_states": "sensor_msgs/msg/JointState",
        "/scan": "sensor_msgs/msg/LaserScan",
        "/imu/imu": "sensor_msgs/msg/Imu",
        "/ports": "vrobot_msgs/msg/Ports",
    }
    ask(probe, "StepSimulation", steps=100_000)
    heard = [probe.listen(topic, type_name) for topic, type_name in types.items()]
    ask(probe, "SetSimulationState", state={"state": PLAYING})
    ask(probe, "SetSimulationState", "ALREADY_IN_TARGET_STATE", state={"state": PLAYING})
    assert ask(probe, "GetSimulationState").state.state == kind("msg/SimulationState").STATE_PLAYING
    ask(probe, "ResetSimulation", scope=kind("srv/ResetSimulation").Request.SCOPE_TIME)
    probe.until(lambda: all(0.3e9 < stamp_of(messages[-1]) < 900e9 for messages in heard))
    for subscription in list(probe.node.subscriptions):
        probe.node.destroy_subscription(subscription)


def test_the_action_steps_and_reports(probe, send_goal):
    goal, feedback = send_goal(120)
    assert ending(probe, goal) == (4, 1)  # succeeded
    assert seconds(probe) == 1.2
    assert feedback
    assert {each.completed_steps + each.remaining_steps for each in feedback} == {120}


def test_the_action_takes_one_goal_at_a_time_and_only_while_paused(probe, send_goal):
    endless, feedback = send_goal(2**64 - 1)
    probe.until(lambda: feedback)
    assert ending(probe, send_goal(1)[0]) == (6, 4)  # aborted
    endless.cancel_goal_async()
    assert ending(probe, endless) == (5, 4)  # cancelled
    assert seconds(probe) == seconds(probe) > 0
    ask(probe, "SetSimulationState", state={"state": PLAYING})
    assert ending(probe, send_goal(1)[0]) == (6, 4)


@pytest.mark.skipif(not shutil.which("ros2"), reason="the ros2 command, from a ROS 2 installation, is missing")
def test_the_ros2_command_calls_them(probe, module_ros_env):
    def call(*words):
        return run("ros2", "service", "call", *words, env=module_ros_env, timeout=100)

    assert "result=1" in call("/sim/step_simulation", "simulation_interfaces/srv/StepSimulation", "{steps: 7}")
    assert seconds(probe) == 0.07
    assert "code=0" in call("/sim/set_speed", "vrobot_msgs/srv/SetSpeed", "{speed: .inf}")


def test_quitting_is_answered_and_ends_the_simulator_even_in_mid_goal(ros_env):
    from rclpy.action import ActionClient

    with probing(ros_env, "empty", "--paused", program=NEW_PYTHON) as probe:
        action, feedback = kind("action/SimulateSteps"), []
        stepper = ActionClient(probe.node, action, "/sim/simulate_steps")
        probe.until(stepper.server_is_ready)
        stepper.send_goal_async(action.Goal(steps=2**60), feedback.append)
        probe.until(lambda: feedback)
        ask(probe, "SetSimulationState", "ALREADY_IN_TARGET_STATE", state={"state": PAUSED})
        client = probe._clients["/sim/set_simulation_state"]
        answer = client.call_async(filled(client.srv_type.Request(), {"state": {"state": QUITTING}}))
        probe.executor.spin_until_future_complete(answer, timeout_sec=20)
        assert answer.result().result.result == 1
        assert probe.simulator.process.wait(20) == 0
        assert "Traceback" not in probe.simulator.output
        stepper.destroy()

"""The page's end of Nav2's topics, against rclpy. `benchmarks/navigation` is what runs the real Nav2."""

import math

import numpy as np
import pytest
from playwright.sync_api import expect

from pages import ECHO, PLAN, visiting
from ros_probe import probing, ros_type
from serving import api_of


def test_a_click_goes_out_on_goal_pose_and_a_plan_in_the_map_is_drawn_in_the_world(browser, ros_env):
    with probing(ros_env, "--ros-args", "-p", "web_port:=0", program=("-m", "vrobot_sim.ros.sim_node")) as probe:
        api, goals = api_of(probe.simulator), []
        assert "No Nav2 has been found on /goal_pose" in api.refused(
            400, "refused", "/api/calls/send_goal", {"x": 1, "y": 0}
        )
        api.call("set_pose", x=-1, y=0)  # So odom is no longer the world.
        with visiting(browser, api.address) as page:
            page.click("Top")
            probe.until(lambda: page.shows(ECHO))
            walls = page.where(ECHO)
            middle, per_metre = (walls.min(axis=0) + walls.max(axis=0)) / 2, np.ptp(walls, axis=0) / (6, -6)
            probe.node.create_subscription(ros_type("geometry_msgs/msg/PoseStamped"), "/goal_pose", goals.append, 1)
            expect(page.page.get_by_text("Nav2 is there")).to_be_visible()
            probe.until(lambda: probe.node.count_publishers("/goal_pose"))
            probe.until(lambda: page.mouse.click(*map(float, middle + per_metre * (1, 2))) or goals)
            pose = goals[0].pose
            assert goals[0].header.frame_id == "world"
            assert (pose.position.x, pose.position.y) == pytest.approx((1, 2), abs=0.08)
            assert 2 * math.asin(pose.orientation.z) == pytest.approx(math.pi / 4, abs=0.05)

            edge = ros_type("geometry_msgs/msg/TransformStamped")(child_frame_id="odom")
            edge.header.frame_id, edge.transform.translation.x = "map", 10.0
            edge.transform.rotation.z = edge.transform.rotation.w = math.sqrt(0.5)
            path = ros_type("nav_msgs/msg/Path")(header=edge.header)
            path.poses = [ros_type("geometry_msgs/msg/PoseStamped")() for _ in range(2)]
            path.poses[0].pose.position.x, path.poses[1].pose.position.x, path.poses[1].pose.position.y = 10.0, 8.0, 2.0
            send_tf = probe.publisher("/tf", "tf2_msgs/msg/TFMessage")
            send_plan = probe.publisher("/plan", "nav_msgs/msg/Path")

            def is_drawn():
                send_tf(transforms=[edge])
                send_plan(path)
                line = (page.where(PLAN) - middle) / per_metre
                return len(line) and np.allclose([line.min(axis=0), line.max(axis=0)], [(-1, 0), (1, 2)], atol=0.2)

            probe.until(is_drawn)
            probe.until(lambda: send_plan(path) or api.state()["plan"])
            assert np.array(api.state()["plan"]) == pytest.approx(np.array([(-1, 0), (1, 2)]))

"""`params_file:=`, as people write it and as Nav2 ships it."""

import pytest
from ruamel.yaml import YAML

from vrobot_sim import DesignError, Simulation
from vrobot_sim.navigation.packages import Packages
from vrobot_sim.navigation.plan import make_plan

PAIR = {"world": {"robots": [{"name": "a"}, {"name": "b", "start": {"position": [1000, 0]}}]}}
SPEED = "FollowPath.desired_linear_vel"


@pytest.fixture
def merged(tmp_path):
    def merged(text, robot="rover", world="room", packages=None, encoding="utf-8"):
        (tmp_path / "mine.yaml").write_text(text, encoding=encoding)
        sim = Simulation.load(robot, world)
        plan = make_plan(sim, tmp_path / "fitted", packages or Packages({}), params_file=tmp_path / "mine.yaml")
        merged.warnings = plan.warnings
        files = [YAML(typ="safe").load(stack.folder / "params.yaml") for stack in plan.stacks]
        return {node: section["ros__parameters"] for file in files for node, section in file.items()}

    return merged


def under(node, parameters):
    return f"{node}:\n  ros__parameters:\n    {parameters}\n"


def installed(prefix, name, version):
    (index := prefix / "share/ament_index/resource_index/packages").mkdir(parents=True, exist_ok=True)
    (index / name).touch()
    (prefix / "share" / name).mkdir(exist_ok=True)
    (prefix / "share" / name / "package.xml").write_text(f"<package><version>{version}</version></package>")
    return Packages({"AMENT_PREFIX_PATH": str(prefix)})


@pytest.mark.parametrize(
    "text",
    [
        under("controller_server", "FollowPath: {desired_linear_vel: 1}"),
        under("/controller_server", f"{SPEED}: 1.0"),
        under("/**/controller_server", f"{SPEED}: 1e0").replace("\n", "\r\n").replace("  ", "\t"),
    ],
)
@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_three_lines_change_one_setting_and_keep_its_type(merged, text, encoding):
    expected, nodes = merged("# nothing yet"), merged(text, encoding=encoding)
    expected["/controller_server"][SPEED] = 1.0
    assert nodes == expected
    assert type(nodes["/controller_server"][SPEED]) is float
    assert not merged.warnings


def test_new_settings_have_the_types_that_ros_would_give_them(merged):
    amcl = merged(under("amcl", """{a: 1.0e-10, b: 7, c: False, d: [1, 0.5], e: 'it''s "#1": é', f: -.inf}"""))["/amcl"]
    assert [amcl[name] for name in "abcdef"] == [1e-10, 7, False, [1.0, 0.5], 'it\'s "#1": é', float("-inf")]
    assert [type(each) for each in (amcl["b"], *amcl["d"])] == [int, float, float]


def test_a_setting_reaches_every_robot_unless_one_is_named(merged):
    text = "b:\n  amcl: {ros__parameters: {max_beams: 20}}\n" + under("amcl", "max_beams: 30")
    nodes = merged(text + under("/**", "max_beams: 40"), world=PAIR)
    assert [nodes[node]["max_beams"] for node in ("/a/amcl", "/b/amcl", "/a/map_server")] == [30, 20, 40]


def test_another_plugin_gets_none_of_the_settings_of_the_one_that_it_replaces(merged):
    nodes = merged(under("controller_server", "FollowPath: {plugin: 'dwb_core::DWBLocalPlanner', max_vel_x: 0.2}"))
    assert {name for name in nodes["/controller_server"] if name.startswith("FollowPath")} == {
        "FollowPath.plugin",
        "FollowPath.max_vel_x",
    }
    old_name = "FollowPath.plugin: nav2_regulated_pure_pursuit_controller/RegulatedPurePursuitController"
    assert merged(under("controller_server", old_name)) == merged("")


def test_a_radius_replaces_a_fitted_polygon_and_a_polygon_may_be_a_list(merged):
    costmap = merged(under("local_costmap", "robot_radius: 0.3"), "mecanum")["/local_costmap/local_costmap"]
    assert (costmap["robot_radius"], costmap.get("footprint")) == (0.3, None)
    costmap = merged(under("local_costmap", "footprint: [[1, 0], [0, 0.5], [-1, 0]]"))["/local_costmap/local_costmap"]
    assert costmap["footprint"] == "[[1, 0], [0, 0.5], [-1, 0]]"


def test_a_file_written_for_nav2s_own_launch_files_works_in_a_namespace(merged, tmp_path):
    text = (
        under("local_costmap/local_costmap", "{one.topic: /scan, two.topic: scan, three.topic: <robot_namespace>/scan}")
        + under("global_costmap/global_costmap", "{keepout.enabled: KEEPOUT_ZONE_ENABLED, filters: [], x.topic: /roof}")
        + under("bt_navigator", "{odom_topic: /odom, use_sim_time: False, tree: $(find-pkg-share trees)/a.xml}")
        + under("map_server", "yaml_filename: ''")
        + under("velocity_smoother", "enable_stamped_cmd_vel: true")
    )
    nodes = merged(text, world=PAIR, packages=installed(tmp_path, "trees", "1.0.0"))
    assert {nodes["/b/local_costmap/local_costmap"][f"{it}.topic"] for it in ("one", "two", "three")} == {"/b/scan"}
    costmap, navigator = nodes["/b/global_costmap/global_costmap"], nodes["/b/bt_navigator"]
    assert (costmap["keepout.enabled"], "filters" in costmap, costmap["x.topic"]) == (False, False, "/roof")
    assert (navigator["odom_topic"], navigator["use_sim_time"]) == ("/b/odom", True)
    assert navigator["tree"] == str(tmp_path / "share/trees/a.xml")
    assert nodes["/b/map_server"]["yaml_filename"] == str(tmp_path / "fitted/b/map.yaml")
    for node in ("controller_server", "behavior_server", "collision_monitor"):
        assert nodes[f"/b/{node}"]["enable_stamped_cmd_vel"] is True


@pytest.mark.parametrize(("version", "kept"), [("1.3.13", True), ("1.4.2", False)])
def test_the_setting_that_kilted_refuses_is_left_out_there(merged, tmp_path, version, kept):
    packages = installed(tmp_path, "nav2_bt_navigator", version)
    navigator = merged(under("bt_navigator", "error_code_names: [a]"), packages=packages)["/bt_navigator"]
    assert ("error_code_names" in navigator) == kept


def test_a_misspelt_node_and_a_timeout_that_loses_goals_are_warned_of(merged):
    merged(under("controler_server", "a: 1") + under("bt_navigator", "default_server_timeout: 20"))
    misspelt, timeout = merged.warnings
    assert "Did you mean 'controller_server'?" in misspelt
    assert "default_server_timeout" in timeout


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("amcl:\n  max_beams: 30\n", r"mine.yaml:2: .*ros__parameters"),
        ("- amcl\n", "ros__parameters"),
        ("ros__parameters: {a: 1}\n", "under its node's name"),
        (under("amcl", "max_beams: lots"), r"mine.yaml:3: max_beams: expected a whole number, not 'lots'"),
        (under("amcl", "z_hit:"), "z_hit: it has no value"),
        (under("velocity_smoother", "max_velocity: 0.3"), "expected a list"),
        (under("amcl", "a: [[1]]"), "only numbers or words"),
        (under("amcl", "a: [1, 2"), "not valid YAML"),
        (under("amcl", "a: $(find-pkg-share absent)/x"), "absent is not installed"),
    ],
)
def test_a_mistake_is_named_with_its_line(merged, text, words):
    with pytest.raises(DesignError, match=words):
        merged(text)

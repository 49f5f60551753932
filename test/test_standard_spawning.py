"""Spawning, by the rules of `simulation_interfaces`."""

import math

import pytest

from builders import cart, load, room
from standard_requests import BALL, CRATE, POST, WALKER, asking, spawning, stamped
from vrobot_sim.paths import share_dir

CONE = share_dir() / "urdf" / "meshes" / "cone.stl"


@pytest.fixture
def ask():
    with asking(load(cart(name="bot", devices=[{"name": "Eye", "type": "imu"}]), room())) as asker:
        yield asker


def with_mesh(path):
    return POST.replace('<box size="0.2 0.1 0.4"/>', f'<mesh filename="{path}"/>')


@pytest.mark.parametrize(
    ("resource", "tag"),
    [
        ({"uri": "rover"}, "robot"),
        ({"uri": "rover", "text": "ignored: ["}, "robot"),
        ({"uri": (share_dir() / "urdf" / "rover.urdf.xacro").as_uri()}, "robot"),
        ({"uri": str(CONE)}, "mesh"),
        ({"text": "\ufeff" + POST.replace("\n", "\r\n")}, "robot"),
        ({"text": with_mesh(CONE)}, "robot"),
        ({"text": (share_dir() / "config" / "robots" / "arm.yaml").read_text()}, "robot"),
        ({"text": CRATE}, "obstacle"),
        ({"text": f"vrobot: 1\n{BALL}"}, "ball"),
        ({"text": WALKER}, "person"),
    ],
)
def test_each_sort_of_resource_arrives_with_its_name_and_pose(ask, resource, tag):
    assert ask.spawn(at=stamped(1, -2, 0.5), name="Neu: ü", **resource) == "Neu: ü"
    assert ask.names(pattern="^N", tags=[tag]) == ["Neu: ü"]
    assert ask.pose("Neu: ü") == pytest.approx((1, -2, 0.5))


def test_a_uri_may_be_in_a_package(ask, tmp_path, monkeypatch):
    (tmp_path / "posts").mkdir()
    (tmp_path / "posts" / "post.urdf").write_text(POST)
    monkeypatch.setenv("ROS_PACKAGE_PATH", str(tmp_path))
    assert ask.spawn(uri="package://posts/post.urdf") == "post"
    ask.spawn(uri="package://posts/gate.urdf", expect=2)


def test_a_urdf_that_came_as_text_is_its_robots_description(ask):
    ask.spawn(POST)
    assert '<box size="0.2 0.1 0.4"' in ask.sim._rigs["post"].spec.imported.description


def test_the_places_in_an_item_are_measured_from_its_initial_pose(ask):
    ask.spawn(
        "obstacle: {name: a, type: box, size: [9, 9, 9], position: [1 m, 0], heading: 10}", stamped(1, 1, math.pi / 2)
    )
    assert ask.pose("a") == pytest.approx((1, 2, math.radians(100)))
    ask.spawn(WALKER, stamped(0, 1, math.pi / 2, frame="a"), name="b")
    x, y, yaw = ask.pose("b")
    ask.step(100)
    assert ask.pose("b") == pytest.approx((x + 0.5 * math.cos(yaw), y + 0.5 * math.sin(yaw), math.radians(-170)))


def test_names_are_made_up_only_if_that_is_allowed(ask):
    assert ask.spawn(CRATE, stamped(1, 1), name="bot", allow_renaming=True) == "bot 2"
    assert ask.spawn(BALL, stamped(1, 2), allow_renaming=True) == "piece"
    assert ask.spawn(BALL, stamped(2, 2), allow_renaming=True) == "piece 2"
    assert ask.spawn(uri="rover") == "rover"


@pytest.mark.parametrize(
    ("request_", "code", "cause"),
    [
        ({"text": CRATE, "name": "bot"}, 101, "already"),
        ({"text": CRATE}, 102, "no name"),
        ({"text": CRATE, "name": "a\tb"}, 102, "control character"),
        ({"text": "<sdf version='1.9'><model name='a'/></sdf>"}, 103, "<sdf>"),
        ({"uri": "model.sdf"}, 103, "format"),
        ({"uri": "https://example.invalid/a.urdf"}, 103, "not fetched"),
        ({"text": " \n"}, 104, "rover"),
        ({"uri": "rover", "entity_namespace": "1 a"}, 105, "not a namespace"),
        ({"uri": "rover", "entity_namespace": "a" * 61}, 105, "too long"),
        ({"uri": "rover", "entity_namespace": "/sim"}, 105, "the simulator"),
        ({"uri": "rover", "entity_namespace": "eye/a"}, 105, "the robot 'bot'"),
        ({"uri": "rover", "entity_namespace": "/"}, 105, "the robot 'bot'"),
        ({"text": POST[:-3]}, 106, "not valid XML"),
        ({"text": "rover"}, 106, "goes in uri"),
        ({"text": "piece: {type: sfere}"}, 106, "Did you mean 'sphere'?"),
        ({"text": f"{CRATE}\n{BALL}"}, 106, "one entity"),
        ({"text": "world: {robots: [{use: rover}]}"}, 106, "no robot of its own"),
        ({"text": with_mesh("/nowhere/a.stl")}, 107, "/nowhere/a.stl"),
        ({"text": "obstacle: {type: mesh, file: /nowhere/a.stl}"}, 107, "no such file"),
        ({"text": with_mesh(__file__)}, 108, ".stl"),
        ({"text": f"robot: {{parts: [{{name: a, shape: {{type: mesh, file: '{__file__}'}}}}]}}"}, 108, ".stl"),
        ({"uri": "rover", "at": stamped()}, 109, "inside the robot"),
        ({"text": WALKER, "name": "a", "at": stamped()}, 109, "inside the robot"),
        ({"text": BALL, "name": "a", "at": stamped(4)}, 109, "beyond the walls"),
        ({"uri": "rover", "at": stamped(1, frame="map")}, 109, "no frame 'map'"),
        ({"uri": "rovr"}, 2, "Did you mean 'rover'?"),
        ({"uri": "a\0b"}, 2, "neither a file"),
    ],
)
def test_each_refusal_has_its_code_and_adds_nothing(ask, request_, code, cause):
    ask.spawn(expect=code, **request_)
    assert cause in ask.said
    assert ask.names() == ["bot"]


@pytest.mark.parametrize(
    ("text", "code"),
    [
        ((share_dir() / "urdf" / "rover.urdf.xacro").read_text(), 103),
        (POST.replace("0.2 0.1", "${1 / 5} 0.1"), 103),
        (f"robot: {{urdf: '{share_dir()}/urdf/rover.urdf.xacro', xacro_args: {{a: '${{1}}'}}}}", 106),
    ],
    ids=["macros", "an expression", "arguments"],
)
def test_text_never_reaches_xacro(ask, monkeypatch, text, code):
    expanded = []
    monkeypatch.setattr("vrobot_sim.design.urdf.source.expand", lambda *arguments: expanded.append(arguments))
    ask.spawn(text, expect=code)
    assert "can run code" in ask.said
    assert not expanded


def test_a_robot_gets_the_namespace_that_was_asked_for(ask):
    ask.spawn(POST, stamped(1, 1), name="A")
    ask.spawn(POST, stamped(2, 1), name="B", entity_namespace="/fleet/one/")
    ask.spawn(POST, stamped(2, 2), name="C", entity_namespace="fleet/two")
    ask.spawn(POST, name="D", entity_namespace="fleet", expect=105)
    ask("DeleteEntity", entity="bot")
    ask.spawn(POST, name="D", entity_namespace="/")
    assert [rig.namespace for rig in ask.sim._rigs.values()] == ["a", "fleet/one", "fleet/two", ""]


def test_of_several_each_has_its_own_result(ask):
    def wrapped(text, name, at):
        request = spawning(at=at, name=name)
        return request | {"entity_resource": {"uri": request.pop("uri"), "resource_string": text}}

    requests = [wrapped(CRATE, "a", stamped(1)), wrapped(BALL, "a", stamped(2)), wrapped(BALL, "b", stamped(2))]
    results = ask("SpawnEntities", 150, spawn_requests=requests)["results"]
    assert [each["result"]["result"] for each in results] == [1, 101, 1]
    assert ask.names() == ["bot", "a", "b"]


def test_every_spawnable_can_be_spawned(ask):
    spawnables = ask("GetSpawnables", sources=["shelf"])["spawnables"]
    assert "'shelf' is not known" in ask.said
    assert "rover" in [each["uri"] for each in spawnables]
    for each in spawnables:
        ask("DeleteEntity", entity=ask.spawn(uri=each["uri"]))

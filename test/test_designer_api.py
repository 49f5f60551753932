"""Opening, judging and saving drafts, and what a save does to the running simulation."""

import math
import stat

import pytest

from isolation import ROOT
from map_files import pgm, save_map
from mesh_samples import binary_stl, obj
from recordings import vrobot
from ros_probe import look_up, probing
from serving import api_of, served, until
from urdfs import cart
from urdfs import save as save_urdf
from vrobot_sim import Simulation
from vrobot_sim.server.designer.uploads import MOST_UPLOAD_BYTES

ROVER = (ROOT / "config/robots/rover.yaml").read_text()
POLE = {"name": "Pole", "parent": "Chassis", "joint": {"position": [-50, 0, 100]}}
BLOCK = {"name": "Block", "type": "box", "position": [1000, 0], "size": [200, 200, 200]}


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    (tmp_path / "project").mkdir()
    monkeypatch.chdir(tmp_path / "project")
    return tmp_path / "project"


@pytest.fixture
def mine(folder):
    (folder / "mine.yaml").write_text(ROVER)
    return folder / "mine.yaml"


class Draft:
    def __init__(self, api, **query):
        self.api, self.query, self.opened = api, query, api.json("/api/design", **query)
        self.robot, self.world = (self.opened[kind]["content"] for kind in ("robot", "world"))
        self.versions = {kind: self.opened[kind]["version"] for kind in ("robot", "world")}

    def part(self, name):
        return next(part for part in self.robot["parts"] if part["name"] == name)

    def body(self, kinds, **more):
        return {kind: getattr(self, kind) for kind in kinds} | {"versions": self.versions} | more

    def save(self, *kinds, **more):
        return self.api.json("/api/design/save", self.body(kinds, **more), **self.query)

    def refused(self, status, code, *kinds, **more):
        return self.api.refused(status, code, "/api/design/save", self.body(kinds, **more), **self.query)

    def check(self):
        return self.api.json("/api/design/check", self.body(["robot", "world"]), **self.query)


def names_in(folder):
    return sorted(path.name for path in folder.iterdir())


def test_saving_changes_one_line_and_the_robot_goes_on_from_where_it_is(mine):
    mine.write_bytes(ROVER.replace("\n", "\r\n").replace("top_speed: 300", "Top Speed: 50 rpm").encode())
    mine.chmod(0o640)
    before = mine.read_bytes()
    with served(mine, paused=True) as api:
        api.call("cmd_vel", forward=0.2, turn=0.5, timeout=0)
        api.call("servo", port="D2", position=150)
        api.call("add_piece", design="{type: box, position: [-1 m, 0]}")
        api.call("step", steps=100)

        def facts(sim):
            return sim.robot.get_pose(), sim.robot.get_odometry(), dict(sim.robot.joint_states), sim.world.pieces

        then, draft = api.look(facts), Draft(api)
        assert draft.part("Pan")["joint"]["top_speed"] == "50 rpm"
        for wheel in ("Left Wheel", "Right Wheel"):
            draft.part(wheel)["shape"]["diameter"] = 160
        assert draft.save("robot")["command"] == "vrobot run mine.yaml"
        assert api.look(facts) == then
        api.call("step")
        assert api.speeds() == pytest.approx([0.4, 0, 1])  # The ports are as they were, and the wheels twice as large.
        api.call("reset_simulation")
        assert api.json("/api/scene")["models"][0]["top_speeds"][0] == pytest.approx(2 * math.tau * 0.08)
    assert mine.read_bytes() == before.replace(b"diameter: 80", b"diameter: 160")
    assert (stat.S_IMODE(mine.stat().st_mode), names_in(mine.parent)) == (0o640, ["mine.yaml"])


def test_a_template_needs_a_name_which_overwrites_nothing_and_stays_in_the_folder(folder):
    (folder / "taken.yaml").write_text("precious")
    with served(paused=True) as api:
        draft = Draft(api)
        draft.world["obstacles"].append(BLOCK)
        assert "room (template) is not a file that Save may write" in draft.refused(409, "needs_name", "world")
        draft.refused(409, "name_taken", "world", name="taken.yaml", overwrite=True)
        for name in ("../up", "/tmp/x", ".hidden", "a/b", "", "x" * 300, "nul\0"):
            draft.refused(400, "bad_name", "world", name=name)
        assert draft.save("world", name="Größe 2")["command"] == "vrobot run 'Größe 2.yaml'"
        assert api.call("get_distance", device="Sonar") == pytest.approx(0.9 - 0.075)
        assert Draft(api).opened["world"]["file"] == str(folder / "Größe 2.yaml")
    assert (names_in(folder), names_in(folder.parent)) == (["Größe 2.yaml", "taken.yaml"], ["project"])
    assert (folder / "Größe 2.yaml").read_text().startswith(ROVER.partition("\n")[2])
    assert "Block" in Simulation.load(folder / "Größe 2.yaml").world.obstacles


def test_a_file_that_changed_on_disk_is_kept_either_way(mine):
    with served(mine, paused=True) as api:
        draft = Draft(api)
        draft.robot["parts"].append(POLE)
        mine.write_text(theirs := ROVER + "# theirs\n")
        draft.refused(409, "changed_on_disk", "robot")
        assert mine.read_text() == theirs
        draft.save("robot", name="other")
        assert mine.read_text() == theirs
        other = mine.with_name("other.yaml")
        assert "Pole" in other.read_text()

        draft = Draft(api)
        other.write_text("half: [written")
        draft.save("robot", overwrite=True)
        assert mine.with_name("other.backup.yaml").read_text() == "half: [written"
        assert Simulation.load(other).robot.get_frame("Pole")[2, 3] == pytest.approx(0.14)


def test_a_file_that_is_half_written_is_never_lost(mine):
    with served(mine, paused=True) as api:
        early = Draft(api)
        mine.write_text(theirs := ROVER + "  parts: [half")
        for draft, kind in ((early, "world"), (Draft(api), "robot")):
            draft.refused(409, "changed_on_disk", kind)
    assert mine.read_text() == theirs


def test_a_draft_of_one_design_is_not_saved_over_another(mine, folder):
    with served(mine, paused=True) as api:
        draft = Draft(api)
    (folder / "other.yaml").write_text(ROVER)
    with served("other.yaml", paused=True) as draft.api:
        assert "now runs other.yaml" in draft.refused(409, "needs_name", "robot", overwrite=True)


def test_a_save_that_would_not_load_is_taken_back_and_a_new_file_keeps_its_paths(mine, tmp_path):
    entries = "[{use: project/mine.yaml, name: a}, {use: other.yaml, name: b, start: {position: [400, 0]}}]"
    (tmp_path / "other.yaml").write_text(ROVER)
    (hall := tmp_path / "hall.yaml").write_text(text := f"vrobot: 1\nworld:\n  robots: {entries}\n")
    with served(hall, paused=True) as api:
        draft = Draft(api, robot="a")
        draft.robot["footprint_radius"] = 300
        for more in ({}, {"name": "wide"}):
            assert "is inside the robot" in draft.refused(400, "bad_design", "robot", **more)
        assert (mine.read_text(), hall.read_text(), names_in(mine.parent)) == (ROVER, text, ["mine.yaml"])
        draft.robot["footprint_radius"] = 200
        hall.write_text(text + "# theirs\n")
        draft.save("robot", name="wide")
    assert hall.read_text() == text + "# theirs\n"
    rigs = Simulation.load("wide.yaml")._rigs
    assert {name: rig.spec.footprint_radius for name, rig in rigs.items()} == {"a": 0.2, "b": 0.12}


def test_a_renamed_robot_still_hears_its_driver_and_takes_no_name_that_is_in_use(mine):
    with served(mine, paused=True) as api:
        api.call("add_robot", design="rover", name="guest", pose=[1, -1])
        api.call("cmd_vel", robot="rover", turn=1, timeout=0)
        draft = Draft(api)
        draft.robot["name"] = "guest"
        assert [note["keys"] for note in draft.check()["mistakes"]] == [["robot", "name"]]
        draft.robot["name"] = "host"
        draft.save("robot")
        api.call("cmd_vel", robot="rover")
        api.call("step")
        assert (api.state()["panel"]["robot"], api.speeds()) == ("host", [0, 0, 0])


def test_a_mesh_is_never_run_as_xacro(folder):
    with served(paused=True) as api:
        disguised = f'<robot name="r"><link name="a"/><!--\n{obj()}\n--></robot>'
        file = api.json("/api/design/meshes", disguised.encode(), name="x.obj")["file"]
        (mistake,) = api.json("/api/design/check", {"robot": {"urdf": file}})["mistakes"]
        assert "this is a mesh" in mistake["message"]


def test_a_working_folder_that_has_gone_does_not_end_the_run(folder):
    with served(paused=True) as api:
        folder.rmdir()
        assert "No such file" in api.refused(400, "refused", "/api/design")


def test_mistakes_and_hints_come_with_their_keys_and_nothing_is_written(mine):
    with served(mine, paused=True) as api:
        draft = Draft(api)
        draft.part("Right Wheel")["drive"].pop("invert")
        draft.world["obstacles"][0]["position"] = [0, 0]
        shown = draft.check()
        assert [note["keys"] for note in shown["hints"]] == [["robot", "parts", 2, "drive", "invert"]]
        assert [note["keys"] for note in shown["mistakes"]] == [["world", "start"]]
        draft.part("Pan")["joint"]["min"] = "12 kg"
        shown = draft.check()
        assert [note["keys"] for note in shown["mistakes"]] == [["robot", "parts", 4, "joint", "min"]]
        assert (shown["model"], len(shown["scenery"]["fixtures"])) == (None, 9)
        assert "'kg' is not a unit" in draft.refused(400, "bad_design", "robot")
        assert api.state()["log"] == []
    assert mine.read_text() == ROVER


def test_a_robot_steps_out_of_a_new_obstacle_and_the_world_joins_its_file(mine):
    with served(mine, paused=True) as api:
        api.call("set_pose", x=1.05, y=0)
        draft = Draft(api)
        draft.world["obstacles"].append(BLOCK)
        draft.world["rate"] = 50
        moved, rate = draft.save("world")["warnings"]
        assert ("inside the obstacle 'Block'" in moved, "keeps its 100 steps" in rate) == (True, True)
        assert api.call("get_x") >= 1.22
    assert Simulation.load(mine).rate == 50


def test_a_urdf_and_a_map_are_never_written_to(folder, tmp_path):
    urdf, before = save_urdf(folder, cart()), cart()
    (tmp_path / "maps").mkdir()
    world = save_map(tmp_path / "maps", pgm([[255] * 40] * 40), origin="[-1, -1, 0]")
    with served(urdf, world, paused=True) as api:
        draft = Draft(api)
        draft.robot["devices"] = [{"name": "Lidar", "type": "lidar"}]
        draft.world["obstacles"] = [BLOCK | {"position": [800, 0]}]
        assert draft.check()["mistakes"] == []
        draft.refused(409, "needs_name", "robot", "world")
        draft.save("robot", "world", name="cart")
        assert api.call("get_distance", device="Lidar") == pytest.approx(0.7)
    assert urdf.read_text() == before
    assert Simulation.load("cart.yaml")._context.stage.scenery.map is not None


def test_every_robot_of_a_design_changes_and_the_others_are_left_alone(folder):
    entries = (
        "[{use: rover, name: a}, {use: rover, name: b, start: {position: [1 m, 0]}}, {start: {position: [0, 1 m]}}]"
    )
    (folder / "hall.yaml").write_text(f"vrobot: 1\nworld:  # the hall\n  robots: {entries}\n")
    with served("mecanum", "hall.yaml", paused=True) as api:
        untouched, draft = api.look(lambda sim: sim._rigs["mecanum"]), Draft(api, robot="b")
        draft.robot["parts"].append(POLE)
        assert draft.save("robot", name="tall")["command"] == "vrobot run mecanum --world hall.yaml"
        assert [api.look(lambda sim, name=name: sim.robots[name].get_frame("Pole")[0, 3]) for name in "ab"] == [
            -0.05,
            0.95,
        ]
        assert api.look(lambda sim: sim._rigs["mecanum"]) is untouched

        draft = Draft(api)
        draft.world["robots"][0:1] = []
        draft.world["robots"] += [
            {"name": name, "start": {"position": [x, -1000]}} for name, x in (("c", 0), ("d", 900))
        ]
        draft.save("world")
        robots = {each["name"]: (each["x"], each["y"]) for each in api.call("get_robots")["robots"]}
        assert robots == {"b": (1, 0), "mecanum": (0, 1), "c": (0, -1), "d": (0.9, -1)}
    assert "# the hall\n  robots: [{use: tall.yaml, name: b" in (folder / "hall.yaml").read_text()


def test_nothing_outside_the_folder_is_read_but_what_the_design_names_already(mine, tmp_path):
    for name in ("used.stl", "secret.stl"):
        (tmp_path / name).write_bytes(binary_stl())
    (tmp_path / "secret.yaml").write_text("hunter2: 1")
    (tmp_path / "secret.mtl").write_text("newmtl red\nKd 1 0 0\n")
    (mine.parent / "link.stl").symlink_to(tmp_path / "secret.stl")
    mine.write_text(ROVER.replace("{type: sphere, diameter: 30,", "{type: mesh, file: ../used.stl,"))
    with served(mine, paused=True) as api:
        assert Draft(api).check()["mistakes"] == []
        meshes = [
            "../secret.stl",
            str(tmp_path / "secret.stl"),
            f"file://{tmp_path}/secret.stl",
            "link.stl",
            "../no.stl",
        ]
        for attempt in [
            *({"robot": {"parts": [{"name": "a", "shape": {"type": "mesh", "file": file}}]}} for file in meshes),
            {"robot": {"assemblies": [{"name": "a", "use": "../secret.yaml"}]}},
            {"robot": {"urdf": "../secret.yaml"}},
            {"world": {"map": "../secret.yaml"}},
            {"world": {"robots": [{"use": "../secret.yaml"}]}},
        ]:
            (mistake,) = api.json("/api/design/check", attempt)["mistakes"]
            assert "outside the design's folder" in mistake["message"], attempt
        for call, design in (("add_robot", "../secret.yaml"), ("add_obstacle", "{type: mesh, file: ../secret.stl}")):
            assert "outside the design's folder" in api.refused(
                400, "bad_design", f"/api/calls/{call}", {"design": design}
            )
        assert api.call("add_robot", design="mine.yaml", pose=[1, -1])["robot"]["name"] == "rover 2"
        api.refused(400, "bad_design", "/api/design/check", {"robot": {"urdf": "a.xacro", "xacro_args": {"a": "b"}}})

        text = "mtllib ../../secret.mtl\nusemtl red\n" + obj()
        file = api.json("/api/design/meshes", text.encode(), name="painted.obj")["file"]
        shown = api.json(
            "/api/design/check", {"robot": {"parts": [{"name": "a", "shape": {"type": "mesh", "file": file}}]}}
        )
        name = shown["model"]["links"][-1]["shapes"][0]["data"]
        assert len(api.open(f"/api/geometry/{name}").read()) == 4 + 4 * 36  # It has no colours.


def test_an_upload_overwrites_nothing_and_has_a_limit(folder):
    with served(paused=True) as api:

        def upload(name, content):
            return api.json("/api/design/meshes", content, name=name)["file"]

        assert upload("..\\..\\C:/arm.STL", binary_stl()) == upload("arm.stl", binary_stl()) == "meshes/arm.stl"
        assert upload("arm.stl", binary_stl(header=b"other")) == "meshes/arm-2.stl"
        api.refused(400, "bad_name", "/api/design/meshes", b"print()", name="arm.py")
        assert "empty" in api.refused(400, "bad_design", "/api/design/meshes", b"", name="empty.stl")
        too_much = api.open("/api/design/meshes", b"x", {"Content-Length": str(MOST_UPLOAD_BYTES + 1)}, name="big.stl")
        assert (too_much.status, b"The most is 64 MB" in too_much.read()) == (413, True)
    assert names_in(folder / "meshes") == ["arm-2.stl", "arm.stl"]


def test_a_run_with_redesigns_in_it_replays_from_its_bag_alone(mine, tmp_path):
    with served(mine, paused=True, record=tmp_path / "bag") as api:
        api.call("cmd_vel", forward=0.3, turn=0.2, timeout=0)
        api.call("step", steps=50)
        draft = Draft(api)
        file = api.json("/api/design/meshes", binary_stl(), name="wedge.stl")["file"]
        draft.robot["parts"].append(POLE | {"shape": {"type": "mesh", "file": file}})
        draft.robot["name"], draft.robot["devices"][0]["noise"] = "renamed", 5
        draft.world["obstacles"].append(BLOCK)
        assert draft.save("robot", "world")["name"] == "renamed"
        for call in ("step", "reset_simulation", "step"):
            api.call(call, **({"steps": 300} if call == "step" else {}))
    mine.unlink()
    (mine.parent / file).unlink()
    assert "same" in vrobot("replay", tmp_path / "bag")


def test_ros_sees_the_new_frames_and_topics_and_the_board_names_its_driver(ros_env, mine):
    with probing(ros_env, mine, "--web-port", "0", "--no-bridge") as probe:
        api, static = api_of(probe.simulator), probe.listen("/tf_static", "tf2_msgs/msg/TFMessage", latched=True)
        descriptions = probe.listen("/robot_description", "std_msgs/msg/String", latched=True)
        moving = probe.listen("/tf", "tf2_msgs/msg/TFMessage")
        draft = Draft(api)
        draft.robot["parts"].append(POLE)
        draft.robot["devices"].append({"name": "Rear", "type": "range_finder", "part": "Pole", "rotation": [0, 0, 180]})
        draft.save("robot")
        probe.until(lambda: len(static) == 2 and '<link name="pole"' in descriptions[-1].data)
        edges = [*static[-1].transforms, *moving[-1].transforms]
        assert look_up(edges, "base_footprint", "rear")[:3, 3] == pytest.approx((-0.05, 0, 0.14))
        assert probe.listen("/rear/range", "sensor_msgs/msg/Range")[-1].header.frame_id == "rear"
        send = probe.publisher("/servo", "vrobot_msgs/msg/Servo")
        until(lambda: send(port="D2", position=20.0) or api.state()["boards"][0]["driver"] == "probe, on /servo")

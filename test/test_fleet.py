"""Several robots in one world: their names, their boards, and how they meet, come and go."""

import json
import math

import pytest

from builders import FOOTPRINT, TOP_SPEED, cart, load, room, spinner
from vrobot_sim import CommandError, DesignError, Simulation, UnknownNameError

MAST = {"name": "Mast", "shape": {"type": "cylinder", "diameter": 100, "length": 400, "offset": [0, 0, 200]}}
LIDAR = {"name": "Lidar", "type": "lidar", "position": [0, 0, 100], "noise": 0}


def at(x, y=0, heading=0, **entry):
    return {"start": {"position": [x, y], "heading": heading}, **entry}


def fleet(*entries, robot=None):
    return load(robot or cart(), room() | {"robots": list(entries)})


def full_ahead(board):
    board.set_servo("D0", 180)
    board.set_servo("D1", 180)


def test_robots_block_and_see_each_other_but_not_themselves():
    robot = cart(devices=[LIDAR])
    robot["parts"].append(MAST)
    sim = fleet(at(-1000, name="a"), at(1000, 0, 180, name="b"), robot=robot)
    assert [each.get_lidar_scan()[180] for each in sim.robots.values()] == pytest.approx([1.95, 1.95])
    for each in sim.robots.values():
        each.drive(0.4)
    sim.run(4)
    assert sim.robots["b"].get_x() - sim.robots["a"].get_x() == pytest.approx(2 * FOOTPRINT)
    assert sim.robots["a"].get_lidar_scan()[180] == pytest.approx(2 * FOOTPRINT - 0.05)
    sim.robots["b"].drive(-0.1)
    sim.run(1)
    assert sim.robots["a"].get_x() == pytest.approx(0.1 - FOOTPRINT, abs=0.005)


def test_each_robots_boards_follow_the_highest_in_use():
    two_boards = cart(right=spinner("D1", board=1))
    sim = fleet(at(0), at(0, 500), at(0, 1000, first_board=10), at(0, 1500), robot=two_boards)
    first_boards = {name: robot.first_board for name, robot in sim.robots.items()}
    assert first_boards == {"robot": 0, "robot 2": 2, "robot 3": 10, "robot 4": 12}
    sim.board(2).set_servo("D0", 180)
    sim.board(3).set_servo("D1", 180)
    sim.run(1)
    assert [robot.get_x() for robot in sim.robots.values()] == pytest.approx([0, TOP_SPEED, 0, 0])
    with pytest.raises(UnknownNameError, match=r"No robot uses board 4. Choose from: 0, 1, 2, 3, 10, 11, 12, 13."):
        sim.board(4)


def test_two_robots_follow_one_board_and_so_does_one_that_joins_later():
    sim = fleet(at(0, name="a"), at(0, 500, name="b", first_board=0))
    full_ahead(sim.board(0))
    sim.run(1)
    sim.add_robot(cart(), "c", (0, 1), first_board=0)
    sim.remove_robot("a")
    sim.run(1)
    assert [robot.get_x() for robot in sim.robots.values()] == pytest.approx([2 * TOP_SPEED, TOP_SPEED])


def test_a_robot_that_takes_over_a_board_finds_it_blank():
    sim = load(cart())
    board = sim.board(sim.add_robot(cart(), "old", (0, 1)).first_board)
    full_ahead(board)
    sim.remove_robot("old")
    new = sim.add_robot(cart(), "new", (0, 1))
    sim.run(1)
    assert new.get_x() == 0
    full_ahead(board)
    sim.run(1)
    assert new.get_x() == pytest.approx(TOP_SPEED)


def test_robots_that_come_and_go_do_not_change_one_bit_of_another():
    def run(disturbed):
        sim = load(cart(devices=[LIDAR | {"noise": 10}], odometry={"slip": 1}), room())
        sim.robot.drive(0.2, 0.5)
        for number in range(5):
            sim.run(0.3)
            if disturbed:
                sim.add_robot(cart(), pose=(-2, number / 2))
        if disturbed:
            sim.remove_robot("robot 2")
        return sim.robot.get_pose(), sim.robot.get_odometry(), sim.robot.get_lidar_scan().tolist()

    assert run(disturbed=True) == run(disturbed=False)


def test_a_reset_restores_the_list_of_robots_and_handles_stay_valid():
    sim = fleet(at(0, name="a"), at(0, 500, name="b"))
    robots, a, board = sim.robots, sim.robots["a"], sim.board(0)
    extra = sim.add_robot("rover", pose=(1, 1, 1))
    sim.remove_robot("a")
    assert list(robots) == ["b", "rover"]
    with pytest.raises(UnknownNameError, match="'a' has been removed"):
        a.get_pose()
    sim.reset()
    assert list(robots) == ["a", "b"]
    assert sim.robot is a
    with pytest.raises(UnknownNameError, match="'rover' has been removed"):
        extra.drive(1)
    full_ahead(board)
    sim.run(1)
    assert (a.get_x(), robots["b"].get_x()) == pytest.approx((TOP_SPEED, 0))


def test_a_world_runs_on_with_no_robot():
    sim = load(cart())
    sim.remove_robot("robot")
    sim.run(1)
    with pytest.raises(UnknownNameError, match="no robot"):
        sim.robot.get_pose()
    assert sim.add_robot("rover").first_board == 0


def test_a_robot_whose_start_is_taken_is_reset_beside_it(caplog):
    sim = fleet(at(0, name="a"), at(0, 500, name="b"))
    a, b = sim.robots.values()
    a.set_pose(2, 2)
    b.set_pose(0, 0)
    a.reset()
    assert math.hypot(a.get_x(), a.get_y()) == pytest.approx(0.25, abs=1e-3)
    assert "because the robot 'b' is at its start" in caplog.text


@pytest.mark.parametrize(
    ("arguments", "error", "cause"),
    [
        ({}, CommandError, "would be inside the robot 'robot'. A clear place nearby"),
        ({"name": "robot", "pose": (1, 1)}, CommandError, "already. Choose another, such as 'robot 2'"),
        ({"name": " ", "pose": (1, 1)}, CommandError, "a name cannot be empty"),
        ({"pose": (1, 1), "first_board": -1}, CommandError, "first_board must be a whole number"),
        ({"design": "rovr"}, DesignError, "Did you mean 'rover'"),
    ],
)
def test_a_robot_that_is_refused_leaves_nothing_behind(arguments, error, cause):
    sim = load(cart())
    with pytest.raises(error, match=cause):
        sim.add_robot(**{"design": cart(), **arguments})
    assert list(sim.robots) == ["robot"]
    assert sim.add_robot(cart(), pose=(1, 1)).first_board == 1


def test_an_unknown_robot_is_an_error_that_lists_the_rest():
    robots = fleet(at(0, name="alpha"), at(0, 500, name="beta")).robots
    with pytest.raises(UnknownNameError, match=r"^There is no robot named 'alfa'. Did you mean 'alpha'"):
        robots["alfa"]
    assert "alfa" not in robots
    assert robots.get("alfa") is None


def save(path, **content):
    path.parent.mkdir(exist_ok=True)
    path.write_text(json.dumps({"vrobot": 1, **content}, indent=1))
    return path


@pytest.mark.parametrize("use", ["my robots/cart.json", "my robots\\cart.json"])
def test_a_world_file_names_templates_and_files_beside_it_and_needs_no_other_robot(tmp_path, use):
    save(tmp_path / "my robots/cart.json", robot=cart(name="cart"))
    path = save(tmp_path / "fleet.json", world={"robots": [at(0, use="Rover"), at(0, 500, use=use)]})
    assert list(Simulation.load(path).robots) == list(Simulation.load(world=path).robots) == ["rover", "cart"]


@pytest.mark.parametrize(
    ("robots", "cause"),
    [
        ([at(0, use="rovr")], r"fleet.json:\d+: world.robots\[0\].use: .*Did you mean 'rover'"),
        ([at(0, use="gone.yaml")], "gone.yaml: there is no such file"),
        ([at(0, use="fleet.json")], "has no robot of its own"),
        ([at(0)], "Add 'use:'"),
        ([at(0, use="rover", name="a"), at(500, use="rover", name="a")], "the name 'a' is a duplicate"),
        ([at(0, use="rover"), at(50, use="rover")], r"robots\[1\].start: .*'rover 2' is inside the robot 'rover'"),
    ],
)
def test_mistakes_in_the_list_of_robots(tmp_path, robots, cause):
    with pytest.raises(DesignError, match=cause):
        Simulation.load(save(tmp_path / "fleet.json", world={"robots": robots}))


def test_an_added_robot_does_not_take_a_namespace_that_a_lone_robots_device_has():
    sim = Simulation.load("rover")
    assert sim.add_robot("rover", "camera", pose=(1, 0))._rig.namespace == "camera_2"


def test_a_first_board_that_no_message_could_name_is_refused():
    with pytest.raises(CommandError, match="first_board is too large"):
        Simulation.load("rover").add_robot("rover", pose=(1, 0), first_board=2**31)


def test_a_robot_that_is_reset_sets_aside_the_piece_on_its_start():
    sim = Simulation.load("rover")
    sim.robot.set_pose(1, 0)
    ball = sim.world.add_piece({"type": "sphere", "diameter": 20})
    sim.robot.reset()
    assert sim.robot.get_pose() == (0, 0, 0)
    assert 0.13 - 1e-6 <= math.hypot(*sim.world.pieces[ball].pose[:2]) < 0.15


def test_what_is_added_in_the_wrong_units_gets_a_warning(caplog):
    world = Simulation.load("rover").world
    world.add_obstacle({"type": "box", "size": [0.4, 0.4, 0.3]}, pose=(1000, 2000))
    world.add_actor({"waypoints": [[1000, 0], [2000, 0]], "speed": 1.2})
    for warning in ("is beyond the walls", "A bare number is millimetres", "this is only 1.2 mm/s"):
        assert warning in caplog.text

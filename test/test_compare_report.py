"""The report, as Chromium shows it."""

import math
import shutil
from io import BytesIO

import numpy as np
import pytest
from PIL import Image

from foreign_bags import SECOND, WALL_CLOCK, header, number, odometry, scan, schema_of, text, tf, write_mcap
from map_files import KEYS, pgm
from mesh_samples import binary_stl
from recordings import drive, files_of, record, vrobot
from vrobot_sim.messages.types import encode, message
from vrobot_sim.regression.compare import Rules, compare_bags

WORLD = """\
vrobot: 1
world:
  floor: {size: [4 m, 3 m]}
  start: {position: [-1 m, 0]}
  obstacles: [{type: box, position: [1 m, 1 m], size: [400, 400, 300], color: "#00c000"}]
"""


@pytest.fixture
def show(browser, tmp_path):
    """Compares two bags and opens the report, which must ask for nothing and complain of nothing."""
    page, events = browser.new_page(viewport={"width": 1100, "height": 900}, offline=True), []
    path = tmp_path / "reports" / "report.html"
    page.on("request", lambda request: request.url.startswith(("data:", path.as_uri())) or events.append(request.url))
    for event in ("console", "pageerror", "dialog"):
        page.on(event, lambda it: events.append(it))  # noqa: PLW0108 (playwright cannot take a built-in)

    def show(a, b, **options):
        compare_bags(a, b, report=path, **options)
        page.goto(path.as_uri())
        return page

    yield show
    page.close()
    assert events == []


def points(line):
    return np.array([pair.split(",") for pair in line.get_attribute("points").split()], float)


def pixels_of(page, is_wanted):
    """Return where the picture of the paths has some colours on the screen, in the units of its lines."""
    picture = page.locator("#paths svg")
    image = np.asarray(Image.open(BytesIO(picture.screenshot())).convert("RGB")).astype(int)
    return np.argwhere(is_wanted(*image.transpose(2, 0, 1)))[:, ::-1] * 960 / image.shape[1]


def line(count=50, speed=0.02, topic="/odom"):
    return [(topic, WALL_CLOCK + at * SECOND // 10, odometry(at * speed)) for at in range(count)]


@pytest.mark.parametrize("source", ["designs", "markers"])
def test_both_paths_lie_where_they_were_in_the_world(show, tmp_path, source):
    (world := tmp_path / "world.yaml").write_text(WORLD)
    topics = ["/odom", "/tf"] if source == "designs" else None  # Odometry starts at 0, and tf must place it.
    for name, speed in (("a", 0.25), ("b", 0.2)):
        record(tmp_path / name, [(0, drive(speed, 0))], 400, world=str(world), record_topics=topics)
        if source == "markers":
            shutil.rmtree(tmp_path / name / "vrobot")
    page = show(tmp_path / "a", tmp_path / "b")
    assert ("the world of A" if source == "designs" else "markers of A") in page.inner_text("#paths figcaption")
    a, b = points(page.locator(".path.a")), points(page.locator(".path.b"))
    metre = a[-1, 0] - a[0, 0]
    assert b[-1] == pytest.approx(a[0] + (0.8 * metre, 0), abs=0.5)
    box = pixels_of(page, lambda red, green, blue: (green > red + 40) & (green > blue + 40))
    assert box.mean(axis=0) == pytest.approx(a[0] + (2 * metre, -metre), abs=3)
    assert np.ptp(box, axis=0) == pytest.approx([0.4 * metre] * 2, abs=5)
    orange = pixels_of(page, lambda red, green, blue: (red > 220) & (abs(green - 120) < 20) & (blue < 40))
    assert orange[:, 0].max() == pytest.approx(b[-1, 0], abs=6)


def test_the_page_has_the_verdict_the_topics_and_the_error(show, tmp_path):
    a, b = write_mcap(tmp_path / "a.mcap", line()), write_mcap(tmp_path / "b.mcap", line(speed=0.03))
    page = show(a, b, rules=Rules.parse(["position=0.205"]))
    assert page.title() == page.inner_text("h1") == "A and B differ, on 1 of 1 topic."
    assert page.inner_text("#where") == "2.1 s, log time 1760000002.1 s, /odom pose.pose.position.x"
    assert page.locator("#topics td").all_inner_texts() == [
        "/odom",
        "50",
        "50",
        "29",
        "2.1 s",
        "0.49 in pose.pose.position.x",
    ]
    assert "tolerance position=0.205" in page.inner_text("#bags")
    assert page.locator(".plot figcaption").all_inner_texts() == [
        "/odom: metres between the paths",
        "/odom pose.pose.position.x: differs in 29 of 50",
    ]
    for plot in page.locator(".plot").all():
        curve, levels = points(plot.locator(".error")), plot.locator("text[text-anchor=end]")
        low, high = (points(plot.locator(".rule").nth(at))[0, 1] for at in (0, levels.count() - 1))
        errors = (low - curve[:, 1]) / (low - high) * float(levels.last.text_content())
        assert errors == pytest.approx(np.arange(50) * 0.01, abs=1e-3)
        assert points(plot.locator(".first"))[0, 0] == pytest.approx(curve[21, 0], abs=1.5)
    page.set_viewport_size({"width": 380, "height": 700})
    assert page.evaluate("document.documentElement.scrollWidth") <= 380


def test_every_robot_has_its_paths(show, tmp_path):
    record(tmp_path / "a", [], 50, world="yard")
    page = show(tmp_path / "a", files_of(tmp_path / "a")[0])
    assert "are the same" in page.inner_text("h1")
    assert page.locator(".path.a").count() == page.locator(".path.b").count() == page.locator(".name").count() == 3
    assert "ground_truth" in page.inner_text("#paths figcaption")
    assert page.locator(".plot").count() == 0


def test_a_mesh_is_drawn_from_the_bag_alone(show, tmp_path):
    (tmp_path / "wedge.stl").write_bytes(binary_stl())
    walls = []
    for name, obstacles in (
        ("with", "[{type: mesh, file: wedge.stl, position: [1 m, 1 m], scale: 40}]"),
        ("bare", "[]"),
    ):
        (world := tmp_path / f"{name}.yaml").write_text(f"{WORLD.partition('  obstacles')[0]}  obstacles: {obstacles}")
        record(tmp_path / name, [], 10, world=str(world), record_topics=["/ground_truth"])
    (tmp_path / "wedge.stl").unlink()
    for name in ("with", "bare"):
        page = show(tmp_path / name, tmp_path / name)
        walls.append(len(pixels_of(page, lambda red, _, blue: (abs(red - 96) < 30) & (abs(blue - 115) < 30))))
    assert walls[0] > walls[1] + 300


def test_a_world_that_is_a_map(show, tmp_path):
    levels = np.full((60, 80), 254)
    levels[8:12, 68:72] = levels[-1] = 0  # a block at (1.5, 1), and a wall along the bottom
    (tmp_path / "map.pgm").write_bytes(pgm(levels))
    keys = KEYS | {"image": "map.pgm", "origin": "[-2, -1.5, 0]"}
    (world := tmp_path / "map.yaml").write_text("".join(f"{key}: {value}\n" for key, value in keys.items()))
    record(tmp_path / "a", [(0, drive(0.25, 0))], 400, world=str(world), record_topics=["/ground_truth"])
    page = show(tmp_path / "a", tmp_path / "a")
    path = points(page.locator(".path.a"))
    metre = path[-1, 0] - path[0, 0]
    walls = pixels_of(page, lambda red, green, blue: (red == 96) & (green == 103) & (blue == 115))
    assert np.median(walls[walls[:, 1] < path[0, 1]], axis=0) == pytest.approx(path[0] + (1.5 * metre, -metre), abs=3)


def test_a_real_robots_odometry_is_placed_on_its_map(show, tmp_path):
    cells = np.zeros((40, 60), np.int8)
    cells[28:32, 8:12] = 100  # centred 1 m along the map's own X, and 3 m along its Y
    grid = message("nav_msgs/msg/OccupancyGrid", header=header(frame="map"), data=cells.ravel())
    grid.info.width, grid.info.height, grid.info.resolution = 60, 40, 0.1
    origin = grid.info.origin  # turned a quarter left, which puts the block at (2, 1)
    origin.position.x, origin.orientation.z, origin.orientation.w = 5.0, math.sqrt(0.5), math.sqrt(0.5)
    rows = [*line(51), ("/map", WALL_CLOCK, grid)]
    lost = write_mcap(tmp_path / "lost.mcap", rows)
    assert "no transform leads to its frame 'map'" in show(lost, lost).inner_text("#paths figcaption")
    placed = write_mcap(tmp_path / "placed.mcap", [*rows, ("/tf", WALL_CLOCK, tf("map", "odom", 3.0))])
    page = show(placed, placed)
    path = points(page.locator(".path.a"))
    metre = path[-1, 0] - path[0, 0]
    block = pixels_of(page, lambda red, green, blue: (red == 96) & (green == 103) & (blue == 115))
    assert np.median(block, axis=0) == pytest.approx(path[0] + (-metre, -metre), abs=3)


def test_users_text_stays_text(show, tmp_path):
    nasty = '"><img src=x onerror=alert(1)></title></svg><script>alert(2)<\\script> &amp;'

    def rows(word, x):
        return [(f"/{nasty}", 0, text(word)), (f"/{nasty}/odom", 1, odometry(x, frame=nasty)), ("/odom", 1, odometry())]

    a, b = write_mcap(tmp_path / "<b>a.mcap", rows("<i>one", 0)), write_mcap(tmp_path / "b.mcap", rows("&lt;", 1))
    page = show(a, b, labels=(nasty, "B"), rules=Rules.parse(topics=["*", "/*<img*"]))
    assert page.locator("img, script, b, i").count() == 0
    assert page.title().startswith(nasty)
    assert page.locator("#first td").all_inner_texts() == ["'<i>one'", "'&lt;'"]
    assert nasty in page.locator(".name").all_text_contents()
    assert nasty in page.locator(".plot figcaption").first.inner_text()


def test_nan_infinity_and_extremes_can_be_drawn(show, tmp_path):
    def rows(x, beam, tiny):
        return [
            ("/odom", 0, odometry(x)),
            ("/scan", 0, scan([beam])),
            ("/tiny", 0, number(tiny)),
            ("/odom", 1, odometry()),
        ]

    a = write_mcap(tmp_path / "a.mcap", rows(math.nan, math.inf, 5e-324))
    page = show(a, write_mcap(tmp_path / "b.mcap", rows(1e308, 1.0, 0.0)))
    assert page.locator(".unbounded").count() == 2
    assert page.locator(".plot").count() == 3
    assert all(np.isfinite(points(it)).all() for it in page.locator("polyline").all())
    bare = write_mcap(tmp_path / "bare.mcap", [("/say", 0, text("hello"))])
    assert "Neither bag has odometry" in show(bare, bare).inner_text("body")


def test_the_size_is_bounded(tmp_path):
    names = [f"/robot_{index}/odom" for index in range(40)] + [f"/other_{index}" for index in range(1000)]
    schemas = dict.fromkeys(names, schema_of("nav_msgs/msg/Odometry"))
    for name, scale in (("a", 1), ("b", 1.1)):
        samples = [encode(odometry(scale * math.cos(at), scale * math.sin(at))) for at in range(3000)]
        rows = [(it, at * SECOND, data) for at, data in enumerate(samples) for it in names[: 40 if at else None]]
        write_mcap(tmp_path / f"{name}.mcap", rows, schemas)
    said = vrobot("compare", tmp_path / "a.mcap", tmp_path / "b.mcap", "--report", tmp_path / "r.html", status=1)
    page = (tmp_path / "r.html").read_text()
    assert f"The report is in {tmp_path / 'r.html'}" in said
    assert len(page) < 1_000_000
    assert page.count('class="path a"') == 40
    assert "740 more topics are not listed" in page

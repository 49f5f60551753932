"""Reading Nav2 maps. The expected cells follow from the rules of Nav2's map server, worked out by hand."""

import struct

import numpy as np
import pytest

from map_files import GREY, GREY_ALPHA, PALETTE, RGB, RGBA, bmp, centres, drawn, pgm, png, save_map, world_of
from samples import sample
from vrobot_sim.design.files import read_design
from vrobot_sim.design.maps import read_map
from vrobot_sim.errors import DesignError

PICTURE = drawn("#..", ".?#")
CELLS = [[0, -1, 100], [100, 0, 0]]
GREYS = np.array([[0, 254, 254], [254, 205, 0]])
COLORS = np.repeat(GREYS[..., None], 3, axis=2)
CLEAN = "image: map.pgm\nresolution: 0.05\norigin: [-1.5, 2, 0]\nnegate: 0\noccupied_thresh: 0.65\nfree_thresh: 0.196\n"


def cells(path):
    return read_map(path).occupancy.cells.tolist()


def refusal(source, kind="world"):
    with pytest.raises(DesignError) as raised:
        read_design(source, {}, kind)
    return str(raised.value)


@pytest.mark.parametrize(
    ("name", "shape", "origin", "counts", "centroid"),
    [
        ("depot", (307, 604), (-7.14, -7.83, 0), [5947, 179481, 0], 9.506 - 0.668j),
        ("tb3_sandbox", (384, 384), (-10, -10, 0), [870, 7903, 138683], -0.026 - 0.045j),
    ],
)
def test_the_sample_maps_match_their_ground_truth(name, shape, origin, counts, centroid):
    world = world_of(sample(f"maps/{name}.yaml"))
    occupancy = world.occupancy
    assert (occupancy.cells.shape, occupancy.resolution, occupancy.origin) == (shape, 0.05, origin)
    assert [(occupancy.cells == value).sum() for value in (100, 0, -1)] == counts
    assert centres(occupancy).mean() == pytest.approx(centroid, abs=1e-3)
    assert not world.map.hints


@pytest.mark.parametrize(
    ("keys", "expected"),
    [
        ({}, [100, 100, -1, -1, -1, -1, -1, 0, 0]),
        ({"free_thresh": 0.25}, [100, 100, -1, -1, -1, -1, 0, 0, 0]),
        ({"negate": 1}, [0, -1, -1, -1, -1, -1, 100, 100, 100]),
        ({"negate": "true"}, [0, -1, -1, -1, -1, -1, 100, 100, 100]),
        ({"negate": 2}, [0, -1, -1, -1, -1, -1, 100, 100, 100]),
        ({"occupied_thresh": 1, "free_thresh": 0}, [100, -1, -1, -1, -1, -1, -1, -1, 0]),
        ({"mode": "Scale"}, [100, 100, 99, 91, 90, 67, 0, 0, 0]),
        ({"mode": "scale", "negate": 1, "occupied_thresh": 1, "free_thresh": 0}, [0, 35, 35, 39, 40, 50, 80, 81, 100]),
        ({"mode": "RAW", "negate": 1}, [0, 89, 90, 100, -1, -1, -1, -1, -1]),
    ],
)
def test_modes_thresholds_and_negate(tmp_path, keys, expected):
    assert cells(save_map(tmp_path, pgm([[0, 89, 90, 100, 101, 128, 205, 206, 255]]), **keys)) == [expected]


IMAGES = {
    "binary": pgm(GREYS),
    "text": pgm(GREYS, text=True),
    "comments": b"P5 # made\n# by hand 7 7\n3#wide\n2\n255\n" + GREYS.astype("u1").tobytes(),
    "text from Windows": b"\xef\xbb\xbfP2\r\n# a\r\n3 2\r\n255\r\n0\t254 254 # top\r\n254 205\r\n0\r\n",
    "header from Windows": b"P5\r\n3 2\r\n255\r\n" + GREYS.astype("u1").tobytes(),
    "a first pixel like a line feed": pgm([[10, 254, 254], [254, 205, 32]]),
    "16 levels": pgm([[0, 15, 15], [15, 8, 0]], 15),
    "1,001 levels": pgm([[0, 1000, 990], [1000, 500, 9]], 1000),
    "16 bits": pgm(GREYS * 257, 65535),
    "16 bits as text": pgm(GREYS * 257, 65535, text=True),
    "PPM": pgm(COLORS),
    "BMP": bmp(COLORS),
    "PNG": png(GREYS),
    "PNG of 2 bits": png([[0, 3, 3], [3, 2, 0]], GREY, 2),
    "PNG of 16 bits": png(GREYS * 257, GREY, 16),
    "PNG in colour": png(COLORS, RGB),
    "PNG in 16-bit colour": png(COLORS * 257, RGB, 16),
    "PNG with a palette": png([[2, 0, 0], [0, 1, 2]], PALETTE, 4, PLTE=[254] * 3 + [205] * 3 + [0] * 3),
    "PNG with alpha": png(np.dstack([GREYS, np.full((2, 3), 255)]), GREY_ALPHA),
}


@pytest.mark.parametrize("name", IMAGES)
def test_every_kind_of_image_gives_the_same_cells_with_the_top_row_last(tmp_path, name):
    assert cells(save_map(tmp_path, IMAGES[name])) == CELLS


def test_colours_are_weighed_by_brightness(tmp_path):
    image = png([[(255, 0, 0), (0, 100, 0), (0, 0, 255), (70, 70, 70)]], RGB)
    assert cells(save_map(tmp_path, image, mode="raw")) == [[76, 58, 29, 70]]


@pytest.mark.parametrize(
    "image",
    [
        png([[(0, 255), (0, 254), (255, 255)]], GREY_ALPHA),
        png([[(0, 0, 0, 255), (0, 0, 0, 0), (255, 255, 255, 255)]], RGBA),
        png([[0, 1, 2]], PALETTE, 2, PLTE=[0] * 6 + [255] * 3, tRNS=[255, 128]),
        png([[0, 1, 255]], tRNS=struct.pack(">H", 1)),
        png([[0, 1, 15]], GREY, 4, tRNS=struct.pack(">H", 1)),
        png([[0, 1, 65535]], GREY, 16, tRNS=struct.pack(">H", 1)),
        png([[(0, 0, 0), (0, 0, 1), (255, 255, 255)]], RGB, tRNS=struct.pack(">3H", 0, 0, 1)),
    ],
    ids=["grey", "colour", "palette", "one grey", "one of 16 greys", "one 16-bit grey", "one colour"],
)
def test_a_pixel_that_is_not_opaque_is_unknown_except_in_raw_mode(tmp_path, image):
    assert cells(save_map(tmp_path, image)) == cells(save_map(tmp_path, image, mode="scale")) == [[100, -1, 0]]
    assert cells(save_map(tmp_path, image, mode="raw"))[0][1] >= 0


@pytest.mark.parametrize(
    "content",
    [
        CLEAN.encode("utf-8-sig"),
        CLEAN.replace("\n", "\r\n").encode("utf-16"),
        CLEAN.upper().encode(),
        CLEAN.replace(": ", ":\t").encode(),
        CLEAN.replace("0.05", '"5e-2"').replace("-1.5", "'-1.5'").replace("negate: 0", "negate: False").encode(),
        CLEAN.replace("[-1.5, 2, 0]", "\n- -1.5\n- 2\n- -0.0").encode(),
        CLEAN.replace("map.pgm", r"..\Mein Büro\map.pgm").encode("cp1252"),
        f"# Büro\n---\n{CLEAN}frame_id: map\n".encode(),
    ],
    ids=["BOM", "UTF-16", "capitals", "tabs", "quoted", "block list", "backslashes", "another program's key"],
)
def test_a_file_as_people_save_it_reads_like_a_clean_one(tmp_path, content):
    (folder := tmp_path / "mein büro").mkdir()
    (path := save_map(folder, PICTURE)).write_bytes(content)
    found = world_of(path).map
    assert (found.occupancy.cells.tolist(), found.occupancy.resolution) == (CELLS, 0.05)
    assert (found.occupancy.origin, found.hints) == ((-1.5, 2, 0), ())


@pytest.mark.parametrize("written", ["/home/gone/maps/map.pgm", r"C:\Users\Gone\Map.PGM", "maps/map.pgm"])
def test_an_image_that_was_copied_along_is_found_beside_its_file(tmp_path, written):
    found = read_map(save_map(tmp_path, PICTURE, image=written))
    assert found.occupancy.cells.tolist() == CELLS
    assert "For Nav2, write 'image: map.pgm'" in str(found.hints[0])


def test_a_link_to_the_file_finds_the_image_beside_the_file_itself(tmp_path):
    (tmp_path / "install").mkdir()
    (link := tmp_path / "install" / "map.yaml").symlink_to(save_map(tmp_path, PICTURE))
    assert cells(link) == CELLS


@pytest.mark.parametrize(
    ("keys", "line", "cause"),
    [
        ({"resolution": "0,05"}, 2, "has a comma in it"),
        ({"origin": "[-7,14, -7,83, 0]"}, 3, "write decimals with a point"),
        ({"origin": "[1, 2]"}, 3, "expected 3 items"),
        ({"origin": "[1, 2, -nan]"}, 3, "finite number"),
        ({"resolution": 0}, 2, "too small"),
        ({"negate": "maybe"}, 4, "true or false"),
        ({"occupied_thresh": 65}, 5, "The most is 1"),
        ({"mode": "trinery"}, 7, "Did you mean 'trinary'"),
        ({"free_thresh": None}, 1, "'free_thresh' is missing"),
        ({"image": None}, 1, "'image' is missing"),
        ({"resolution": None, "resolutoin": 0.05}, 6, "Did you mean 'resolution'"),
        ({"image": "mpa.pgm"}, 1, "Did you mean 'map.pgm'"),
    ],
)
def test_a_mistake_in_the_file_is_placed_and_explained(tmp_path, keys, line, cause):
    path = save_map(tmp_path, PICTURE, **keys)
    message = refusal(path)
    assert message.startswith(f"{path}:{line}: ")
    assert cause in message


BAD_IMAGES = [
    (b"", "is empty"),
    (b"<html>Not found</html>", "is not a PGM, PNG"),
    (b"version https://git-lfs.github.com/spec/v1\n", "git lfs pull"),
    (PICTURE[:-1], "cut short"),
    (png(np.arange(2500).reshape(50, 50) % 251)[:-120], "cut short"),
    (b"P2 2 1 255 0 0,5", "',' among its levels"),
    (b"P2 2 1 100 0 101", "outside the 0 to 100"),
    (b"P5 2 1 0 ab", "from 1 to 65535"),
    (b"P5 0 0 255 ", "0 x 0 pixels"),
    (b"P5 90000 90000 255 ", "The most is 100,000,000"),
    (bmp(COLORS)[:18] + struct.pack("<ii", 11000, 11000) + bmp(COLORS)[26:], "The most is 100,000,000"),
    (bmp(COLORS)[:18] + struct.pack("<ii", 60000, 60000) + bmp(COLORS)[26:], "The most is 100,000,000"),
]


@pytest.mark.parametrize(("image", "cause"), BAD_IMAGES, ids=[cause for _, cause in BAD_IMAGES])
def test_a_bad_image_is_named_with_the_cause(tmp_path, image, cause):
    message = refusal(save_map(tmp_path, image))
    assert f"map.yaml:1: image: the image '{tmp_path}/map.pgm'" in message
    assert cause in message


@pytest.mark.parametrize(
    ("image", "keys", "line", "words"),
    [
        (PICTURE, {"origin": "[0, 0, 0.5]"}, 3, "Nav2's costmaps and AMCL ignore this yaw"),
        (PICTURE, {"resolution": 50}, 2, "A map is in metres"),
        (PICTURE, {"occupied_thresh": 0.196, "free_thresh": 0.65}, 6, "swapped"),
        (PICTURE, {"mod": "raw"}, 7, "Did you mean 'mode'"),
        (PICTURE, {"mode": "raw"}, 1, "no walls"),
        (pgm([[0, 150, 150, 150, 150, 254]]), {}, 5, "4 grey ones are unknown"),
    ],
    ids=["yaw", "millimetres", "swapped", "misspelt", "no walls", "pale walls"],
)
def test_an_odd_map_gets_a_hint(tmp_path, image, keys, line, words):
    (hint,) = read_map(save_map(tmp_path, image, **keys)).hints
    assert hint.line == line
    assert words in hint.message


def test_the_wrong_file_gets_a_helpful_answer(tmp_path):
    path = save_map(tmp_path, PICTURE)
    assert f"--world {path}" in refusal(path, "robot")
    assert f"YAML file as the world: {path}" in refusal(tmp_path / "map.pgm")
    assert f"YAML file as the world: {path}" in refusal({"map": tmp_path / "map.pgm"})
    assert "Did you mean 'map.yaml'" in refusal({"map": tmp_path / "nap.yaml"})
    assert "expected the path of a map" in refusal({"map": {"image": "map.pgm"}})
    path.write_text("vrobot: 1\nworld: {map: map.yaml}")
    assert "not a Nav2 map" in refusal(path)


def test_the_keys_that_a_lone_image_is_told_to_get_make_a_map(tmp_path):
    (image := tmp_path / "plan.png").write_bytes(png(GREYS))
    (tmp_path / "plan.yaml").write_text(refusal(image).partition("as the world: ")[2])
    assert cells(tmp_path / "plan.yaml") == CELLS


def test_a_world_names_its_map_from_its_own_file_and_has_its_rectangle_as_the_floor(tmp_path):
    save_map(tmp_path, PICTURE, resolution=1, origin=f"[10, 20, {np.pi / 2}]")
    (tmp_path / "worlds").mkdir()
    (file := tmp_path / "worlds" / "a.yaml").write_text("vrobot: 1\nworld:\n  map: ..\\Map.yaml\n")
    world = world_of(file)
    assert (world.floor.size, world.floor.walls, world.floor.wall_height) == ((3, 2), False, 1)
    assert world.floor_pose == pytest.approx((9, 21.5, np.pi / 2))
    assert world_of(map=tmp_path / "map.yaml", floor={"Walls": True}).floor.walls


def test_mistakes_in_a_world_with_a_map_are_placed_in_the_right_file(tmp_path):
    path = save_map(tmp_path, PICTURE)
    (file := tmp_path / "a.yaml").write_text("vrobot: 1\nworld:\n  map: map.yaml\n  floor: {size: [1 m, 1 m]}")
    assert refusal(file).startswith(f"{file}:4: world.floor.size: with a map the floor is the map's rectangle")
    save_map(tmp_path, PICTURE, resolution="fine")
    first, second = refusal(file).splitlines()
    assert first.startswith(f"{path}:2: resolution")
    assert f"used at {file}:3" in second

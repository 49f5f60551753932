"""Makes maps for tests. The images are put together byte by byte, so that they owe nothing to the reader's library."""

import struct
import zlib

import numpy as np

from vrobot_sim.design.files import read_design

KEYS = {"resolution": 0.05, "origin": "[0, 0, 0]", "negate": 0, "occupied_thresh": 0.65, "free_thresh": 0.196}
GREY, RGB, PALETTE, GREY_ALPHA, RGBA = 0, 2, 3, 4, 6


def pgm(levels, white=255, text=False):
    """A PGM, or a PPM for levels with three channels."""
    levels = np.asarray(levels)
    kind = (2 if text else 5) + (levels.ndim == 3)
    header = f"P{kind}\n{levels.shape[1]} {levels.shape[0]}\n{white}\n".encode()
    if text:
        return header + "\n".join(" ".join(map(str, row.ravel())) for row in levels).encode() + b"\n"
    return header + levels.astype("u1" if white < 256 else ">u2").tobytes()


def png(levels, kind=GREY, bits=8, **chunks):
    def chunk(name, data):
        return struct.pack(">I", len(data)) + name + data + struct.pack(">I", zlib.crc32(name + data))

    def row(values):
        return b"\0" + np.packbits(values.reshape(-1, 1) >> np.arange(bits)[::-1] & 1).tobytes()

    levels = np.asarray(levels)
    header = struct.pack(">IIBBBBB", levels.shape[1], levels.shape[0], bits, kind, 0, 0, 0)
    chunks = {"IHDR": header, **chunks, "IDAT": zlib.compress(b"".join(map(row, levels))), "IEND": b""}
    return b"\x89PNG\r\n\x1a\n" + b"".join(chunk(name.encode(), bytes(data)) for name, data in chunks.items())


def bmp(colors):
    rows = [row[:, ::-1].astype("u1").tobytes() for row in np.asarray(colors)[::-1]]
    data = b"".join(row + bytes(-len(row) % 4) for row in rows)
    return struct.pack("<2sI4xIIiiHH24x", b"BM", 54 + len(data), 54, 40, len(colors[0]), len(colors), 1, 24) + data


def save_map(folder, content, file="map.pgm", **keys):
    """Write an image and its YAML file, whose path is returned. A key that is None is left out."""
    (folder / file).parent.mkdir(exist_ok=True)
    (folder / file).write_bytes(content)
    lines = [f"{key}: {value}\n" for key, value in {"image": file, **KEYS, **keys}.items() if value is not None]
    (folder / "map.yaml").write_text("".join(lines), encoding="utf-8")
    return folder / "map.yaml"


def drawn(*rows):
    """A PGM from rows of text, the top one first: '#' is occupied, '?' unknown, and anything else free."""
    return pgm([[{"#": 0, "?": 205}.get(mark, 254) for mark in row] for row in rows])


def world_of(source=None, **keys):
    return read_design(source or keys, {}, "world").world


def centres(occupancy, value=100):
    """Return where the cells with a value are in the world, as complex numbers."""
    rows, columns = np.nonzero(occupancy.cells == value)
    x, y, yaw = occupancy.origin
    return complex(x, y) + (columns + 0.5 + 1j * (rows + 0.5)) * occupancy.resolution * np.exp(1j * yaw)


def save_boxes(path, *boxes):
    """Write boxes, each its lowest and highest corner in metres, as one STL. Return an obstacle that uses it."""
    import trimesh

    trimesh.util.concatenate([trimesh.creation.box(bounds=box) for box in boxes]).export(path)
    return {"type": "mesh", "file": str(path), "scale": 1000}


HUT = (
    [(-2, -1.5, 0), (2, -1.3, 2)],
    [(-2, 1.3, 0), (2, 1.5, 2)],
    [(-2.01, -1.4, 0), (-1.8, 1.4, 2)],
    [(-2.2, -1.7, 1.9), (2.2, 1.7, 2.1)],
    [(-2.2, -1.7, -0.1), (2.2, 1.7, 0)],
)
"""Three walls, a roof and a floor. It is open towards +X."""

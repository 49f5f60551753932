"""Small mesh files, written out by hand from each format's definition."""

import base64
import json
import struct

import numpy as np

POINTS = np.array([(0, 0, 0), (10, 0, 0), (0, 20, 0), (0, 0, 30)], float)
FACES = np.array([(0, 2, 1), (0, 1, 3), (1, 2, 3), (0, 3, 2)])
WEDGE = POINTS[FACES]
"""A tetrahedron with no symmetry, facing outwards. Its volume is 1000."""


def volume(corners):
    return np.linalg.det(corners).sum() / 6


def area(corners):
    return np.linalg.norm(np.cross(corners[:, 1] - corners[:, 0], corners[:, 2] - corners[:, 0]), axis=1).sum() / 2


def facets(corners):
    """Return triangles in a form that is the same for any order and first corner, but not for another winding."""
    rows = [list(map(tuple, triangle)) for triangle in (np.round(corners, 6) + 0.0).tolist()]
    return sorted(min(row[at:] + row[:at] for at in range(3)) for row in rows)


def write(path, content):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(content.encode() if isinstance(content, str) else content)
    return path


def words(numbers):
    return " ".join(f"{number:.17g}" for number in np.ravel(numbers))


def binary_stl(corners=WEDGE, header=b""):
    records = (struct.pack("<12fH", 0, 0, 0, *triangle.flat, 0) for triangle in np.asarray(corners, float))
    return struct.pack("<80sI", header, len(corners)) + b"".join(records)


def text_stl(corners=WEDGE, name="wedge"):
    loops = ("".join(f"      vertex {words(corner)}\n" for corner in triangle) for triangle in corners)
    body = "".join(f"  facet normal 0 0 0\n    outer loop\n{loop}    endloop\n  endfacet\n" for loop in loops)
    return f"solid {name}\n{body}endsolid {name}\n"


def obj(points=POINTS, faces=FACES):
    return "".join([*(f"v {words(point)}\n" for point in points), *(f"f {words(np.add(face, 1))}\n" for face in faces)])


def collada(asset="<up_axis>Z_UP</up_axis>", outer="", inner="", diffuse="1 0.2 0", material="paint"):
    return f"""<?xml version="1.0" encoding="utf-8"?>
<COLLADA xmlns="http://www.collada.org/2005/11/COLLADASchema" version="1.4.1">
  <asset>{asset}</asset>
  <library_effects><effect id="look"><profile_COMMON><technique sid="common">
    <lambert><diffuse><color>{diffuse} 1</color></diffuse></lambert>
  </technique></profile_COMMON></effect></library_effects>
  <library_materials><material id="paint"><instance_effect url="#look"/></material></library_materials>
  <library_geometries><geometry id="wedge" name="Keil für 車"><mesh>
    <source id="points">
      <float_array id="numbers" count="12">{words(POINTS)}</float_array>
      <technique_common><accessor source="#numbers" count="4" stride="3">
        <param name="X" type="float"/><param name="Y" type="float"/><param name="Z" type="float"/>
      </accessor></technique_common>
    </source>
    <vertices id="corners"><input semantic="POSITION" source="#points"/></vertices>
    <triangles count="4" material="skin">
      <input semantic="VERTEX" source="#corners" offset="0"/><p>{words(FACES)}</p>
    </triangles>
  </mesh></geometry></library_geometries>
  <library_visual_scenes><visual_scene id="scene"><node id="outer">{outer}<node id="inner">{inner}
    <instance_geometry url="#wedge"><bind_material><technique_common>
      <instance_material symbol="skin" target="#{material}"/>
    </technique_common></bind_material></instance_geometry>
  </node></node></visual_scene></library_visual_scenes>
  <scene><instance_visual_scene url="#scene"/></scene>
</COLLADA>
"""


GLTF_BUFFER = WEDGE.astype("<f4").tobytes()


def gltf_tree(nodes=({"mesh": 0},), material=None, **more):
    return {
        "asset": {"version": "2.0"},
        "scenes": [{"nodes": [0]}],
        "nodes": list(nodes),
        "meshes": [{"primitives": [{"attributes": {"POSITION": 0}, **({"material": 0} if material else {})}]}],
        "materials": [{"pbrMetallicRoughness": material or {}}],
        "accessors": [{"bufferView": 0, "componentType": 5126, "count": 12, "type": "VEC3"}],
        "bufferViews": [{"buffer": 0, "byteLength": len(GLTF_BUFFER)}],
        "buffers": [{"byteLength": len(GLTF_BUFFER)}],
        **more,
    }


def gltf(uri=None, **options):
    tree = gltf_tree(**options)
    tree["buffers"][0]["uri"] = uri or f"data:application/octet-stream;base64,{base64.b64encode(GLTF_BUFFER).decode()}"
    return json.dumps(tree, indent=1)


def glb(**options):
    text = json.dumps(gltf_tree(**options)).encode()
    text += b" " * (-len(text) % 4)
    chunks = (
        struct.pack("<I4s", len(text), b"JSON") + text + struct.pack("<I4s", len(GLTF_BUFFER), b"BIN") + GLTF_BUFFER
    )
    return struct.pack("<4sII", b"glTF", 2, 12 + len(chunks)) + chunks

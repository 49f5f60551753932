"""The user's own URDF, made ready for `robot_description`."""

from collections.abc import Mapping
from copy import deepcopy
from pathlib import Path
from xml.etree.ElementTree import Element, indent, tostring

from vrobot_sim.design.urdf.source import Source


def describe(source: Source, files: Mapping[Element, Path | None]) -> str:
    """Return it with the addresses of its files. Where a mesh is missing, the link's collision shapes stand in."""
    root, beside = source.root, source.path.absolute()
    textures = {
        each: source.packages.locate(each.get("filename", ""), beside) for each in root.iterfind(".//material/texture")
    }
    for element, path in {**files, **textures}.items():
        if path is not None:
            element.set("filename", path.absolute().as_uri())
    for link in root.iterfind("link"):
        lost = [shape for shape in link if any(files.get(mesh, True) is None for mesh in shape.iter("mesh"))]
        for shape in lost:
            link.remove(shape)
        visual = next((shape for shape in lost if shape.tag == "visual"), None)
        for collision in () if visual is None else link.findall("collision"):
            stand_in = Element("visual")
            stand_in.extend(deepcopy(each) for each in collision if each.tag in ("origin", "geometry"))
            stand_in.extend(() if visual is None else deepcopy(visual.findall("material")))
            link.append(stand_in)
    _declare_prefixes(root)
    indent(root)
    return f'<?xml version="1.0"?>\n{tostring(root, encoding="unicode")}\n'


def _declare_prefixes(root: Element) -> None:
    names = [name for element in root.iter() for name in (element.tag, *element.attrib)]
    for prefix in sorted({name.partition(":")[0] for name in names if ":" in name} - {"xml", "xmlns"}):
        root.attrib.setdefault(f"xmlns:{prefix}", f"urn:{prefix}")

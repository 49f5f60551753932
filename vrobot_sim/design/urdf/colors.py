"""The colours of a URDF's visuals."""

from xml.etree.ElementTree import Element

from PIL import ImageColor

from vrobot_sim.design.urdf.source import Source, child, plain, text_of

Rgba = tuple[float, ...]

_GAZEBO_SHADES = {"darkgrey": "#2d2d2d", "darkgray": "#2d2d2d", "grey": "#b3b3b3", "flatblack": "#1a1a1a"}


class Palette:
    def __init__(self, source: Source) -> None:
        self._source = source
        self._named: dict[str | None, Rgba] = {}
        for material in (*source.root.iterfind("material"), *source.root.iterfind("link/visual/material")):
            if (rgba := self._stated(material)) and material.get("name"):
                self._named.setdefault(material.get("name"), rgba)
        self._of_links = {
            tag.get("reference"): rgba for tag in source.root.iterfind("gazebo") if (rgba := self._in_gazebo(tag))
        }

    def color(self, visual: Element, link: str) -> Rgba | None:
        """Return red, green, blue and perhaps alpha, from 0 to 1."""
        if (material := visual.find("material")) is None:
            return self._of_links.get(link)
        name = material.get("name", "")
        stated = self._stated(material)  # For urdfdom, and so for rviz, a name keeps the colour that it had first.
        return self._named.get(name) or stated or self._of_links.get(link) or _called(name)

    def _stated(self, material: Element) -> Rgba | None:
        if material.find("texture") is not None:
            self._source.notes.add("ignored", "The textures of materials: {}.", material.get("name") or "(no name)")
        color = material.find("color")
        return None if color is None else self._source.numbers(color, "rgba", [3, 4])

    def _in_gazebo(self, tag: Element) -> Rgba | None:
        color = child(tag, "visual", "material", "diffuse ambient")
        if color is not None and (rgba := self._source.numbers(color, None, [3, 4])):
            return rgba[:3]
        return _called(text_of(tag, "material") or text_of(tag, "visual", "material", "script", "name"))


def _called(name: str) -> Rgba | None:
    """Return the colour that a name such as Gazebo/Blue stands for."""
    word = plain(name.rpartition("/")[2]).removesuffix("transparent")
    if word not in _GAZEBO_SHADES and word not in ImageColor.colormap:
        return None
    return tuple(level / 255 for level in ImageColor.getrgb(_GAZEBO_SHADES.get(word, word)))


def as_hex(rgba: Rgba) -> str:
    full = 255 if max(rgba[:3]) > 2 else 1  # some files count to 255
    return "#" + "".join(f"{round(255 * min(max(level / full, 0), 1)):02x}" for level in rgba[:3])

"""How a world is lit."""

from typing import Annotated

from vrobot_sim.design.model import Model, setting
from vrobot_sim.design.units import Quantity
from vrobot_sim.design.values import Axis, Color

_Strength = Annotated[float, Quantity(least=0, most=10)]


class Light(Model):
    """A white light from far away. It casts no shadows."""

    direction: Axis = setting("The way to the light.", "+z")
    strength: _Strength = setting("What it adds to a surface that faces it, and takes from one that faces away.", 0.38)


class Lighting(Model):
    """The background and the lights, for cameras and for the page."""

    background: Color | None = setting("The colour where nothing is. By default a sky.", None)
    ambient: _Strength = setting("The share of its colour that a surface shows before the lights count.", 0.68)
    # The usual one gives each face of an upright box a shade of its own.
    lights: tuple[Light, ...] = setting("The lights.", [{"direction": [-0.5, -0.17, 0.85]}])

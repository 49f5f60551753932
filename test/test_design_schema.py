"""The JSON Schema, and the reference page that is made from it."""

from typing import Annotated, Literal

import pytest
from jsonschema import Draft202012Validator
from ruamel.yaml import YAML

from manual import tool
from vrobot_sim.design.device import DeviceSpec
from vrobot_sim.design.files import templates
from vrobot_sim.design.model import Model, setting
from vrobot_sim.design.schema import design_schema
from vrobot_sim.design.units import LENGTH, Quantity
from vrobot_sim.sim.devices import device_specs

TOOL = tool("design_reference")


@pytest.fixture(scope="module")
def validator():
    schema = design_schema(device_specs())
    Draft202012Validator.check_schema(schema)
    return Draft202012Validator(schema)


@pytest.mark.parametrize("path", [*templates("robot").values(), *templates("world").values()], ids=lambda p: p.stem)
def test_the_schema_accepts_every_template(validator, path):
    assert list(validator.iter_errors(YAML(typ="safe").load(path))) == []


@pytest.mark.parametrize(
    ("group", "good", "bad"),
    [
        ("parts", {"joint": {"position": [0, 0, "1 m"]}}, {"joint": {"position": [0, 0]}}),
        ("parts", {"joint": {"type": "revolute", "min": 0}}, {"joint": {"min": 0}}),
        ("parts", {"shape": {"type": "sphere", "diameter": 1}}, {"shape": {"type": "sphere", "diameter": 0}}),
        ("parts", {"shape": {"type": "sphere", "diameter": 1}}, {"shape": {"diameter": 1}}),
        ("devices", {"type": "lidar", "beams": 8}, {"type": "camera", "beams": 8}),
        ("devices", {"type": "lidar"}, {"type": "lidr"}),
    ],
)
def test_the_schema_tells_good_from_bad(validator, group, good, bad):
    assert validator.is_valid({"vrobot": 1, "robot": {group: [{"name": "a", **good}]}})
    assert not validator.is_valid({"vrobot": 1, "robot": {group: [{"name": "a", **bad}]}})


def test_every_key_has_its_help(validator):
    models = [validator.schema, *validator.schema["$defs"].values()]
    keys = [(model["title"], key, each) for model in models for key, each in model.get("properties", {}).items()]
    assert [(title, key) for title, key, each in keys if key != "type" and not each.get("description")] == []


def test_a_new_device_and_its_nested_settings_appear_in_the_reference():
    class Horn(Model):
        """The part that is heard."""

        reach: Annotated[float, Quantity(LENGTH, least=1, most=9000)] = setting("How far | it carries.", "2 m")

    class Siren(DeviceSpec):
        """A loud device."""

        type: Literal["siren"] = "siren"
        horns: tuple[Horn, ...] = setting("Its horns.")

    page = TOOL.Reference(design_schema({**device_specs(), "siren": Siren})).page()
    assert "### devices: siren\n\nA loud device." in page
    assert "| `horns` | list of [robot.devices.horns](#robotdeviceshorns) | required | Its horns. |" in page
    assert "## robot.devices.horns\n\nThe part that is heard." in page
    assert r"| `reach` | mm, 1 to 9000 | `2 m` | How far \| it carries. |" in page


def test_the_reference_page_is_up_to_date():
    current = TOOL.PAGE.read_text(encoding="utf-8") == TOOL.reference_page()
    assert current, "docs/design-reference.md is stale. Remake it: python tools/design_reference.py"

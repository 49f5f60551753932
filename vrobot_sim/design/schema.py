"""The JSON Schema of a design file, derived from the models."""

from typing import Any

from pydantic.json_schema import GenerateJsonSchema, JsonSchemaValue, models_json_schema

from vrobot_sim.design.device import DeviceSpec, DeviceSpecs
from vrobot_sim.design.files import DesignFile
from vrobot_sim.design.model import Model, one_of_types


class _Generator(GenerateJsonSchema):
    def field_title_should_be_set(self, schema: Any) -> bool:  # noqa: ARG002
        return False

    def sort(self, value: JsonSchemaValue, parent_key: str | None = None) -> JsonSchemaValue:  # noqa: ARG002
        return value


def design_schema(device_specs: DeviceSpecs) -> JsonSchemaValue:
    """Return the schema of a design in its usual spelling. The loader also takes others, such as `TYPE: Box`.

    Defaults and ranges are written as in a file, and `x-unit` is the unit of a bare number.
    """
    models: list[type[Model]] = [DesignFile, *device_specs.values()]
    references, schema = models_json_schema([(model, "validation") for model in models], schema_generator=_Generator)
    definitions = schema["$defs"]
    devices = {name: references[spec, "validation"] for name, spec in device_specs.items()}
    definitions[DeviceSpec.__name__] = {"description": DeviceSpec.__doc__, **one_of_types(devices)}
    root = definitions.pop(DesignFile.__name__)
    return {"$schema": _Generator.schema_dialect, **root, "title": "vrobot design", "$defs": definitions}

"""Writes docs/design-reference.md from the design's JSON Schema: `python tools/design_reference.py`."""

import json
import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from markdown_text import table

from vrobot_sim.design.schema import design_schema
from vrobot_sim.sim.devices import device_specs

Schema = dict[str, Any]
Row = tuple[str, str, str, str]

PAGE = Path(__file__).resolve().parents[1] / "docs" / "design-reference.md"
_INTRODUCTION = """\
<!-- Made from the models by tools/design_reference.py. Edit the models, not this page. -->
# Design reference

Every key of a design file. [Design files](design-files.md) explains how they work together.
The unit in a table is that of a bare number, and any number may carry [another](design-files.md#units).
"""
_WORDS = {"boolean": "true or false", "integer": "whole number", "number": "number", "string": "text"}


class Reference:
    """Walks a schema from its root, and gives each group of keys a section where it is first met."""

    def __init__(self, schema: Schema) -> None:
        self._root = schema
        self._sections: dict[tuple[str, ...], str] = {}
        self._unwritten: list[tuple[str, list[Schema]]] = []

    def page(self) -> str:
        return "\n".join([_INTRODUCTION, *self._section("", [self._root])])

    def _section(self, path: str, models: list[Schema]) -> Iterator[str]:
        """Write the keys that all of `models` share, then each one's own, and then the groups that they hold."""
        self._unwritten = []
        rows = [{key: self._row(path, key, model) for key in model["properties"]} for model in models]
        nested = self._unwritten
        shared = [row for row in rows[0].values() if all(row in own.values() for own in rows)]
        yield f"## {path or 'The file'}\n"
        if len(models) == 1:
            yield from _table(models[0].get("description", ""), shared)
        else:
            names = [model["properties"]["type"]["const"] for model in models]
            choices = ", ".join(f"`{name}`" for name in names)
            yield from _table(f"`type` is one of {choices}.{' All take these keys.' if shared else ''}", shared)
            for name, model, own in zip(names, models, rows, strict=True):
                yield f"### {path.rpartition('.')[2]}: {name}\n"
                own_rows = [row for key, row in own.items() if key != "type" and row not in shared]
                yield from _table(model.get("description", ""), own_rows)
        for group in nested:
            yield from self._section(*group)

    def _row(self, path: str, key: str, model: Schema) -> Row:
        setting = model["properties"][key]
        default = "required" if key in model.get("required", ()) else _default(setting.get("default"))
        return f"`{key}`", self._value(setting, f"{path}.{key}".lstrip(".")), default, setting.get("description", "")

    def _value(self, schema: Schema, path: str) -> str:
        options = self._options(schema)
        groups = [option for option in options if "properties" in option]
        words = [self._plain_value(option, path) for option in options if "properties" not in option]
        if "number" in words and "text" in words:  # a number that may carry its unit
            words.remove("text")
        return ", or ".join(words + ([self._link(groups, path)] if groups else []))

    def _options(self, schema: Schema) -> list[Schema]:
        if "$ref" in schema:
            return self._options(self._root["$defs"][schema["$ref"].rpartition("/")[2]])
        if "anyOf" in schema:
            return [option for member in schema["anyOf"] for option in self._options(member)]
        return [] if schema.get("type") == "null" else [schema]

    def _link(self, models: list[Schema], path: str) -> str:
        titles = tuple(model["title"] for model in models)
        if titles not in self._sections:
            self._sections[titles] = path
            self._unwritten.append((path, models))
        section = self._sections[titles]
        return f"[{section}](#{re.sub(r'[^a-z0-9_]', '', section)})"

    def _plain_value(self, schema: Schema, path: str) -> str:
        if "enum" in schema or "const" in schema:
            return ", ".join(f"`{choice}`" for choice in schema.get("enum") or [schema["const"]])
        if "title" in schema:
            return str(schema["title"])
        if "prefixItems" in schema:
            items = [self._value(item, path) for item in schema["prefixItems"]]
            return f"{len(items)} &times; {items[0]}" if len(set(items)) == 1 else f"[{', '.join(items)}]"
        if "items" in schema:
            return f"list of {self._value(schema['items'], path)}"
        if isinstance(schema.get("additionalProperties"), dict):
            return f"names, each with {self._value(schema['additionalProperties'], path)}"
        kind = schema.get("type", "any value")
        kind = kind[0] if isinstance(kind, list) else kind
        return ", ".join([str(schema.get("x-unit") or _WORDS.get(kind, kind)), *_range(schema)])


def _range(schema: Schema) -> list[str]:
    if "minimum" in schema and "maximum" in schema:
        least, most = schema["minimum"], schema["maximum"]
        return [f"{least:.10g}" if least == most else f"{least:.10g} to {most:.10g}"]
    bounds = {"minimum": "at least", "exclusiveMinimum": "above", "maximum": "at most", "exclusiveMaximum": "below"}
    return [f"{words} {schema[key]:.10g}" for key, words in bounds.items() if key in schema]


def _default(value: object) -> str:
    if value in (None, {}, []):
        return ""
    return "`" + re.sub(r'"([^"#]*)"', r"\1", json.dumps(value, ensure_ascii=False)) + "`"


def _table(introduction: str, rows: list[Row]) -> Iterator[str]:
    if introduction:
        yield f"{introduction}\n"
    if rows:
        yield table(["Key", "Value", "Default", "Meaning"], rows)


def reference_page() -> str:
    return Reference(design_schema(device_specs())).page()


if __name__ == "__main__":
    PAGE.write_text(reference_page(), encoding="utf-8")
    print(f"Wrote {PAGE}")

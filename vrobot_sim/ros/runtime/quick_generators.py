"""Spares the generators of ROS interfaces the work that they repeat, which is two thirds of their time.

A build copies this file to a folder of its own, as `sitecustomize`, so it must not import vrobot. Each generator
parses every interface anew, and scans each template anew for every message. What they write stays the same. Should
a name here be gone from their libraries, they are merely slower.
"""

import gc
import hashlib
import os
import pickle
import sys
from contextlib import suppress
from importlib import import_module
from importlib.machinery import PathFinder
from importlib.util import module_from_spec
from pathlib import Path
from typing import Any

_HERE = Path(__file__).parent


def _share_parsed_interfaces(parser: Any) -> None:
    parse = parser.parse_idl_string

    def parse_once(text: str, png_file: str | None = None) -> Any:
        kept = _HERE / f"{hashlib.sha256(text.encode()).hexdigest()}.pickle"
        if kept.exists() and not png_file:
            return pickle.loads(kept.read_bytes())
        content = parse(text, png_file)
        (draft := kept.with_suffix(f".{os.getpid()}")).write_bytes(pickle.dumps(content))
        draft.replace(kept)
        return content

    parser.parse_idl_string = parse_once


def _remember(scanner_class: Any, name: str) -> None:
    """The method looks for something in the rest of a template, and returns where it is."""
    search, rest = getattr(scanner_class, name), scanner_class.rest
    found: dict[object, int] = {}

    def search_once(scanner: Any, *arguments: Any, **options: Any) -> int:
        if (key := (rest(scanner), repr((arguments, options)))) not in found:
            found[key] = search(scanner, *arguments, **options)
        return found[key]

    setattr(scanner_class, name, search_once)


def _run_the_hidden_sitecustomize() -> None:
    spec = PathFinder.find_spec("sitecustomize", [entry for entry in sys.path if Path(entry) != _HERE])
    if spec and spec.loader:
        spec.loader.exec_module(module_from_spec(spec))


if __name__ == "sitecustomize":
    _run_the_hidden_sitecustomize()
    if "--generator-arguments-file" in sys.orig_argv:
        gc.set_threshold(100_000)
        with suppress(ImportError, AttributeError):
            _share_parsed_interfaces(import_module("rosidl_parser.parser"))
        with suppress(ImportError, AttributeError):
            for method in ("complex", "next"):
                _remember(import_module("em").Scanner, method)

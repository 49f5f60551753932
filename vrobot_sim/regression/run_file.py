"""What a bag says about the run that it was recorded from."""

import json
import platform
from collections.abc import Iterable
from dataclasses import dataclass
from importlib.metadata import version
from pathlib import Path
from typing import Any

from vrobot_sim import __version__
from vrobot_sim.design.model import InvalidValueError
from vrobot_sim.design.text import read_text
from vrobot_sim.design.units import Quantity
from vrobot_sim.errors import BagError, VrobotError
from vrobot_sim.regression.packing import Files
from vrobot_sim.sim.settings import RunSettings
from vrobot_sim.sim.simulation import Simulation

BAG_FORMAT = 1
RUN_FOLDER, RUN_FILE = "vrobot", "run.json"

_KEPT_SETTINGS = ("state_rate", "record_topics", "record_exclude", "record_images")
_NUMERICAL_LIBRARIES = ("numpy", "numba", "llvmlite")


@dataclass(frozen=True)
class Run:
    """How a bag was recorded."""

    folder: Path
    settings: RunSettings
    seed: int
    rate: float
    versions: dict[str, str]

    @property
    def foreignness(self) -> str | None:
        """What stands against the same bits being computed here, if anything does."""
        changed = {name: now for name, now in _versions().items() if self.versions.get(name) != now}
        if not changed:
            return None
        then = ", ".join(f"{name} {self.versions.get(name, 'unknown')}" for name in changed)
        return f"It was recorded with {then}, and this is {', '.join(map(' '.join, changed.items()))}."

    def topics_added_since(self, recorded: Iterable[str], new: Iterable[str]) -> list[str]:
        """Return the topics that a later version may have added. In the same version, a new topic is a difference."""
        return sorted({*new} - {*recorded}) if self.versions.get("vrobot") != __version__ else []


def describe_run(simulation: Simulation, settings: RunSettings) -> Files:
    run = {"format": BAG_FORMAT, "versions": _versions(), "seed": simulation._context.seed, "rate": simulation.rate}
    run |= {name: getattr(settings, name) for name in _KEPT_SETTINGS}
    return {RUN_FILE: f"{json.dumps(run, indent=2)}\n".encode()}


def read_run(bag: Path) -> Run | None:
    """Return what a bag's folder, or the folder of one of its files, says about its run. None: it is not vrobot's."""
    path = (bag if bag.is_dir() else bag.parent) / RUN_FOLDER / RUN_FILE
    if not bag.exists() or not path.exists():
        return None
    try:
        run = json.loads(read_text(path))
        if _number(run, "format") <= BAG_FORMAT:
            settings = RunSettings.parse(record=bag, **{name: run[name] for name in ("seed", "rate", *_KEPT_SETTINGS)})
            return Run(path.parent, settings, settings.seed, _number(run, "rate"), dict(run["versions"]))
    except KeyError as error:
        raise BagError(f"{path} is damaged: the key {error} is missing.") from None
    except (ValueError, TypeError, VrobotError) as error:
        raise BagError(f"{path} is damaged: {error}") from None
    raise BagError(f"{bag} has format {run['format']}, and this vrobot reads up to format {BAG_FORMAT}. Upgrade it.")


def _number(run: Any, key: str) -> float:
    try:
        return Quantity(above=0).parse(run[key])
    except InvalidValueError as error:
        raise ValueError(f"{key}: {error}") from None


def _versions() -> dict[str, str]:
    """Return all that the last bits of a result may depend on."""
    from llvmlite.binding import get_host_cpu_name

    system = {"platform": f"{platform.system()} {platform.machine()}", "libc": "-".join(platform.libc_ver())}
    python = {"Python": ".".join(platform.python_version_tuple()[:2])}
    libraries = {name: version(name) for name in _NUMERICAL_LIBRARIES}
    return {"vrobot": __version__, **system, "processor": get_host_cpu_name(), **python, **libraries}

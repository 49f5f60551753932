"""Fixtures for tests that use vrobot. Every pytest run loads this, so all else is imported once a fixture is used."""

from __future__ import annotations

import os
from contextlib import ExitStack, contextmanager
from typing import TYPE_CHECKING, Any

import pytest

from vrobot_sim.errors import VrobotError, suggest

if TYPE_CHECKING:
    from collections.abc import Callable, Iterator, Mapping, Sequence
    from contextlib import AbstractContextManager
    from pathlib import Path

    from vrobot_sim import Simulation
    from vrobot_sim.ros.live_graph.client import LiveGraph

_DESIGNS = ("robot", "world")
_LOADING = (*_DESIGNS, "seed", "rate", "xacro_args", "package_paths")
_SETTINGS = (*_LOADING, "speed", "paused", "state_rate", "cmd_vel_timeout")


def pytest_configure(config: pytest.Config) -> None:
    config.addinivalue_line("markers", f"vrobot({', '.join(_SETTINGS)}): set up vrobot_simulation and vrobot_graph")


@pytest.fixture
def vrobot_simulation(request: pytest.FixtureRequest) -> Simulation:
    """A new `Simulation`, as the test's `vrobot` markers describe it. It needs no ROS."""
    from vrobot_sim import Simulation

    with _failing_plainly():
        return Simulation.load(**{name: value for name, value in _marked(request.node).items() if name in _LOADING})


@pytest.fixture
def vrobot_graph(request: pytest.FixtureRequest) -> Iterator[LiveGraph]:
    """A simulator in a ROS 2 domain of its own, as the test's `vrobot` markers describe it."""
    with _failing_plainly():
        settings = _marked(request.node)
    with _graph(**settings) as graph:
        yield graph


@pytest.fixture(scope="session")
def vrobot_graph_factory() -> Callable[..., AbstractContextManager[LiveGraph]]:
    """For a graph that tests share, or whose settings are worked out: `with vrobot_graph_factory(...) as graph`."""
    return _graph


@contextmanager
def _graph(*designs: object, **settings: object) -> Iterator[LiveGraph]:
    from vrobot_sim.ros.live_graph.opening import live_graph
    from vrobot_sim.ros.runtime.installation import NoRosError

    with ExitStack() as stack:
        with _failing_plainly():
            try:
                graph = stack.enter_context(live_graph(_named(designs, settings)))
            except NoRosError:
                pytest.skip("a live vrobot graph needs ROS 2: source one, or install vrobot with its `ros` extra")
        yield graph


@contextmanager
def _failing_plainly() -> Iterator[None]:
    """A mistake in a setting or a design is one sentence, which a traceback would only hide."""
    try:
        yield
    except VrobotError as error:
        raise pytest.fail.Exception(str(error), pytrace=False) from None


def _marked(test: pytest.Item) -> dict[str, Any]:
    """Join the markers of a test, its class and its module. For each setting, the nearest counts."""
    settings: dict[str, Any] = {}
    for node in test.listchain():
        for marker in node.own_markers:
            if marker.name == "vrobot":
                settings |= _named(marker.args, marker.kwargs)
    for name in settings.keys() & {*_DESIGNS, "package_paths"}:
        settings[name] = _beside(test.path.parent, settings[name], is_design=name in _DESIGNS)
    return settings


def _named(designs: Sequence[object], settings: Mapping[str, object]) -> dict[str, Any]:
    if len(designs) > len(_DESIGNS):
        raise VrobotError(f"vrobot takes only the robot and the world without their names, not {designs[-1]!r}.")
    for name in settings:
        if name not in _SETTINGS:
            raise VrobotError(f"vrobot has no setting {name!r}. {suggest(name, _SETTINGS)}")
        if name in _DESIGNS[: len(designs)]:
            raise VrobotError(f"vrobot was given the {name} twice, with its name and without.")
    return {**dict(zip(_DESIGNS, designs, strict=False)), **settings}


def _beside(folder: Path, given: object, *, is_design: bool) -> object:
    """Prefer what lies beside the test, wherever pytest was started. A design without an ending is a template."""
    if isinstance(given, list | tuple):
        return [_beside(folder, each, is_design=is_design) for each in given]
    if not isinstance(given, str | os.PathLike) or (is_design and not os.path.splitext(given)[1]):
        return given
    return folder / given if os.path.exists(folder / given) else given

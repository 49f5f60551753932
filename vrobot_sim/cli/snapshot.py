"""`vrobot snapshot`: saves what a running robot sees, and a view of it from above."""

import re
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from vrobot_sim.errors import VrobotError
from vrobot_sim.ros.runtime import activate

if TYPE_CHECKING:
    from PIL.Image import Image

_TOP_VIEW = "top-view"  # A camera's ROS name has no hyphen, so it cannot be the same.


def snapshot(
    folder: Annotated[Path, typer.Argument(metavar="[FOLDER]", help="Where to save. It is made if need be.")] = Path(),
    robot: Annotated[str | None, typer.Option(metavar="NAME", help="The robot to show, if there are several.")] = None,
) -> None:
    """Save a top view with the laser scan, and a frame from each camera, as numbered PNG files."""
    activate()
    from vrobot_sim.cli.top_view import draw_top_view
    from vrobot_sim.design.names import ros_name
    from vrobot_sim.ros.capture import capture
    from vrobot_sim.ros.client import connect

    with connect("snapshot") as client:
        chosen = client.robot(robot)
        captured = capture(client, chosen)
    try:
        _save(
            {_TOP_VIEW: draw_top_view(captured.moment), **captured.pictures}, folder.expanduser(), ros_name(chosen.name)
        )
    except OSError as error:
        raise VrobotError(
            f"The pictures cannot be saved in {str(folder)!r}: {error.strerror}. Name a folder that you can write to."
        ) from None
    if not captured.pictures:
        typer.echo(f"{chosen.name} has no camera, so there is only the top view.", err=True)
    if not captured.moment.sweeps:
        typer.echo(f"{chosen.name} has no lidar, so the top view shows no scan.", err=True)


def _save(pictures: dict[str, "Image"], folder: Path, robot: str) -> None:
    """Save under the robot's next number, and print the paths."""
    folder.mkdir(parents=True, exist_ok=True)
    matches = (re.match(rf"{robot}-([0-9]+)-", path.name) for path in folder.iterdir())
    number = max((int(match[1]) for match in matches if match), default=0) + 1
    for name, picture in pictures.items():
        path = folder / f"{robot}-{number:03}-{name}.png"
        with path.open("xb") as file:
            picture.save(file, "PNG")
        typer.echo(path)

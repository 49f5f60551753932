"""`vrobot convert`: turns a URDF into a design, a design into a URDF, or a world into a map."""

from pathlib import Path
from typing import Annotated

import typer

from vrobot_sim.cli.flags import PackagePaths, XacroArgs


def convert(
    source: Annotated[str, typer.Argument(metavar="IN", help="A design, a URDF or xacro file, a map or a template.")],
    target: Annotated[Path, typer.Argument(metavar="OUT", help="The file to write: .yaml, .urdf, .pgm or .png.")],
    embed: Annotated[bool, typer.Option("--embed", help="Put the meshes and assemblies inside the design.")] = False,
    resolution: Annotated[
        str | None, typer.Option(metavar="METRES", help="The side of a map's cell. By default 0.05.")
    ] = None,
    height: Annotated[
        str | None, typer.Option(metavar="METRES", help="The height of the lidar that a map is for. By default 0.2.")
    ] = None,
    xacro_args: XacroArgs = None,
    package_paths: PackagePaths = None,
    force: Annotated[bool, typer.Option("--force", help="Overwrite files, though none that IN uses.")] = False,
) -> None:
    """Write a robot as a design or a URDF, or a world as a Nav2 map. The ending of OUT says which."""
    from vrobot_sim.cli.conversions import Request, plan
    from vrobot_sim.design.files import read_design
    from vrobot_sim.design.urdf.options import UrdfOptions
    from vrobot_sim.sim.devices import device_specs

    options = UrdfOptions.parse(xacro_args, package_paths)
    design = read_design(source, device_specs(), urdf_options=options)
    conversion = plan(design, Request(target.expanduser(), embed, resolution, height, options))
    conversion.save(force)
    for note in conversion.notes:
        typer.echo(note, err=True)
    for path in conversion.files:
        typer.echo(path)

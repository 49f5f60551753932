"""A draft as one file to take away."""

import io
import zipfile
from dataclasses import replace
from pathlib import Path

from vrobot_sim.design.design_writer import DesignCopy
from vrobot_sim.design.files import Design
from vrobot_sim.export.urdf import safe_name, urdf_files
from vrobot_sim.sim.devices import device_specs


def as_design(robot: Design, world: Design, folder: Path) -> tuple[str, bytes]:
    """Return the name and the content of a file with both in it, and their meshes."""
    assert robot.robot is not None
    content = {"robot": robot.content["robot"], "world": world.content["world"]}
    both = replace(robot, world=world.world, document=replace(robot.document, content=content))
    text = DesignCopy(both, device_specs(), folder, embed=True).text()
    return f"{safe_name(robot.robot.name)}.yaml", text.encode(errors="replace")


def as_urdf(robot: Design) -> tuple[str, bytes]:
    """Return a URDF, or a zip file if it has meshes."""
    assert robot.robot is not None
    target = Path(f"{safe_name(robot.robot.name)}.urdf")
    files, _ = urdf_files(robot.robot, target)
    if len(files) == 1:
        return target.name, files[target]
    with zipfile.ZipFile(packed := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        for path, content in files.items():
            archive.writestr(path.as_posix(), content)
    return target.with_suffix(".zip").name, packed.getvalue()

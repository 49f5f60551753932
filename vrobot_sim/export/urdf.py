"""A robot as a URDF file that stands on its own, with its meshes in a folder beside it."""

import re
from pathlib import Path

from vrobot_sim.design import mesh_writer
from vrobot_sim.design.robot import RobotSpec
from vrobot_sim.design.shapes import Mesh
from vrobot_sim.design.urdf_writer import urdf_text, urdf_tree
from vrobot_sim.export.gazebo.tags import add_gazebo_tags


def urdf_files(robot: RobotSpec, target: Path) -> tuple[dict[Path, bytes], list[str]]:
    """Return the files, the URDF last, and notes on what it could not be given."""
    folder, names = f"{safe_name(target.stem)}_meshes", dict[bytes, str]()

    def place(mesh: Mesh | Path) -> str:
        if isinstance(mesh, Path):
            content, stem, ending = mesh.read_bytes(), mesh.stem, mesh.suffix.lower()
        else:
            content, stem = mesh_writer.file_content(mesh.triangles), Path(mesh.file.name).stem
            ending = mesh_writer.ending(mesh.triangles)
        name, number = f"{safe_name(stem)}{ending}", 1
        while name.lower() in map(str.lower, names.values()):
            name = f"{safe_name(stem)}_{(number := number + 1)}{ending}"
        return f"{folder}/{names.setdefault(content, name)}"

    root = urdf_tree(robot, place)
    notes = add_gazebo_tags(root, robot)
    if robot.imported is not None:
        notes.append("The masses, collision shapes and plugins are made anew, and are not those of the first URDF.")
    meshes = {target.parent / folder / name: content for content, name in names.items()}
    return {**meshes, target: urdf_text(root).encode()}, notes


def safe_name(name: str) -> str:
    """Some readers take a mesh's name for a URL, and some for a path. This is the same to both."""
    return re.sub(r"[^A-Za-z0-9_-]+", "_", name)

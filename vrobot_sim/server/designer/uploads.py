"""Takes a mesh into the design's folder."""

import os
import re
import threading
from itertools import count
from pathlib import Path, PureWindowsPath

from vrobot_sim.design.confinement import confined_to, real
from vrobot_sim.design.mesh_files import read_mesh
from vrobot_sim.design.mistakes import FileError
from vrobot_sim.design.saving import save
from vrobot_sim.server.replies import RefusalError

MOST_UPLOAD_BYTES = 64 * 2**20
_ENDINGS = (".stl", ".obj", ".glb", ".dae")
_FOLDER = "meshes"
_one_at_a_time = threading.Lock()


def keep_mesh(folder: Path, name: str, content: bytes) -> str:
    """Return the mesh's path from the folder. It overwrites nothing, and the same file is kept only once."""
    given = PureWindowsPath(name)  # It takes both kinds of slash.
    if (ending := given.suffix.lower()) not in _ENDINGS:
        raise RefusalError("bad_name", f"{given.name!r} is no mesh. Its name must end in {', '.join(_ENDINGS)}.")
    if not real(folder / _FOLDER).is_relative_to(real(folder)):
        raise RefusalError("refused", f"{folder / _FOLDER} leads out of the design's folder, so nothing is put there.")
    stem = re.sub(r"[^\w .+()-]+", "_", given.stem).strip(" .")[:60] or "mesh"
    paths = (folder / _FOLDER / f"{stem}{f'-{number}' if number > 1 else ''}{ending}" for number in count(1))
    with _one_at_a_time:
        path = next(path for path in paths if not os.path.lexists(path) or _holds(path, content))
        try:
            with confined_to([folder]):
                if not path.exists():
                    save({path: content}, read_mesh)
        except FileError as error:
            raise RefusalError("bad_design", f"{given.name}: {error.mistakes[0].message}") from None
    return path.relative_to(folder).as_posix()


def _holds(path: Path, content: bytes) -> bool:
    return path.is_file() and path.stat().st_size == len(content) and path.read_bytes() == content

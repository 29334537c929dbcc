"""Opens the window."""

import os
import shutil
import subprocess
import sys
from pathlib import Path
from tempfile import mkdtemp

from ._arrays import FilePath, existing
from ._cloud import CloudLike
from ._files import write
from ._messages import Error, warn
from ._project import Project


def _contents(folder: Path) -> set[tuple[str, int]]:
    return {(path.name, path.stat().st_mtime_ns) for path in folder.iterdir()}


def show(*things: CloudLike | Project, screenshot: FilePath | None = None) -> None:
    """Open Urchin's window on arrays, clouds, files or a project, and wait until it is closed.

    The application must be in this environment or on the PATH. With `screenshot`, it saves a picture
    of itself there and closes.
    """
    program = shutil.which("urchin", path=os.pathsep.join([f"{sys.prefix}/bin", *os.get_exec_path()]))
    if program is None:
        raise Error(
            "the application urchin is not on the PATH; the conda package has it, and a wheel does not"
        )
    folder = Path(mkdtemp(prefix="urchin-"))
    given = None
    try:
        command: list[FilePath] = [program, *([] if screenshot is None else ["--screenshot", screenshot])]
        for number, thing in enumerate(things, 1):
            if isinstance(thing, str | os.PathLike):
                command.append(existing(thing).absolute())
            elif isinstance(thing, Project):
                command.append(folder / f"project {number}.urchin")
                thing.save(command[-1])
            else:
                command.append(folder / f"cloud {number}.ply")
                write(command[-1], thing)
        given = _contents(folder)
        done = subprocess.run(command, capture_output=True, text=True, errors="replace")
    finally:
        if given is None or given == _contents(folder):
            shutil.rmtree(folder)
        else:
            warn([f"What was saved in the window is in the temporary folder {folder}; move it to keep it."])
    if done.returncode != 0:
        raise Error(f"the window failed: {done.stderr.strip()}")

"""A project's file as bytes, for pickle."""

from pathlib import Path
from tempfile import TemporaryDirectory

from . import _native
from ._jobs import host_job


def bytes_of_project(project: _native.Project) -> bytes:
    with TemporaryDirectory(prefix="urchin-") as folder, host_job() as job:
        path = Path(folder, "pickled.urchin")
        project.save(path, job.native)
        return path.read_bytes()


def project_of_bytes(contents: bytes) -> _native.Project:
    with TemporaryDirectory(prefix="urchin-") as folder, host_job() as job:
        path = Path(folder, "pickled.urchin")
        path.write_bytes(contents)
        return _native.Project.read(path, [], job.native)

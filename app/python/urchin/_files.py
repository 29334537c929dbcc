"""Reading and writing clouds."""

import os
from collections.abc import Sequence
from pathlib import Path
from typing import Literal

from ._arrays import FilePath
from ._cloud import Cloud, CloudLike, as_cloud, read_cloud
from ._jobs import Progress, host_job
from ._project import Project


def read(
    path: FilePath,
    *,
    columns: str | Sequence[str] = "",
    units: str = "",
    decimal: Literal["", "point", "comma"] = "",
    input_format: str = "",
    progress: Progress = False,
) -> Cloud:
    """Read a cloud or a mesh, with every row, field and digit that its file has.

    Args:
        path: PLY, PCD, LAS, LAZ, E57, PTS, PTX, delimited text, .npy, .bin, OBJ, OFF or STL.
        columns: What a table's columns hold, as in "_,x,y,z,intensity", where _ is passed over.
        units: In place of the file's, as in "m" or "degree,degree,m".
        decimal: A text file's decimal mark.
        input_format: An extension, where the name does not say.
        progress: True to print it, or a function of the stage's name and the share that is done.
    """
    listed = columns if isinstance(columns, str) else ",".join(columns)
    options = {"columns": listed, "units": units, "decimal": decimal, "input-format": input_format}
    return read_cloud(path, options, progress)


def write(
    path: FilePath,
    cloud: CloudLike,
    *,
    ascii: bool = False,
    portable: bool = False,
    progress: Progress = False,
) -> None:
    """Write a cloud or a mesh, in the format that the extension names. The file appears whole, or not at all.

    A warning names whatever the format cannot hold. A .urchin file gets all of the cloud's project.

    Args:
        ascii: Write PLY, PCD and STL as text.
        portable: Write PLY and PCD with only the types that PCL, Open3D, MeshLab and CloudCompare all read.
        progress: True to print it, or a function of the stage's name and the share that is done.
    """
    if not isinstance(path, str | os.PathLike):
        raise TypeError("write takes the path first, and then the cloud")
    own = as_cloud(cloud)
    native = own._exported()
    if Path(path).suffix.lower() == ".urchin":
        (Project(own) if own._project is None else own._project).save(path, progress=progress)
        return
    with host_job(progress) as job:
        native.write(path, ascii, portable, job.native)

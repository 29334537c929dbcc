"""Reads what urchin-cli writes with other programs, and says which of them are not installed."""

import argparse
import importlib.util
import os
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

import numpy
from numpy.typing import NDArray

POINTS = 500


@dataclass(frozen=True)
class Seen:
    """What a program found in a file. Colours run to 255."""

    positions: NDArray[numpy.float64]
    normals: NDArray[numpy.float64]
    colours: NDArray[numpy.float64]


def run(*command: str | Path) -> None:
    environment = os.environ | {"QT_QPA_PLATFORM": "offscreen"}
    subprocess.run(command, check=True, capture_output=True, env=environment, timeout=120)


def by_open3d(path: Path) -> Seen:
    import open3d

    cloud = open3d.io.read_point_cloud(str(path))
    return Seen(numpy.asarray(cloud.points), numpy.asarray(cloud.normals), numpy.asarray(cloud.colors) * 255)


def by_meshlab(path: Path) -> Seen:
    import pymeshlab

    meshes = pymeshlab.MeshSet()
    meshes.load_new_mesh(str(path))
    mesh = meshes.current_mesh()
    return Seen(
        mesh.vertex_matrix().copy(),
        mesh.vertex_normal_matrix().copy(),
        mesh.vertex_color_matrix()[:, :3] * 255,
    )


def by_cloudcompare(path: Path) -> Seen:
    text = path.with_suffix(".asc")
    run(
        *("CloudCompare", "-SILENT", "-AUTO_SAVE", "OFF", "-O", path, "-REMOVE_ALL_SFS"),
        *("-C_EXPORT_FMT", "ASC", "-SAVE_CLOUDS", "FILE", text),
    )
    table = numpy.loadtxt(text)
    return Seen(table[:, :3], table[:, 6:9], table[:, 3:6])


def by_pcl(path: Path) -> Seen:
    """Through a tool that loads a typed cloud, as a user's program does, and moves it by nothing."""
    packed, moved, text = (path.with_suffix(suffix) for suffix in (".0.pcd", ".1.pcd", ".2.pcd"))
    if path.suffix == ".ply":
        run("pcl_ply2pcd", path, packed)
    run("pcl_transform_point_cloud", packed if path.suffix == ".ply" else path, moved, "-trans", "0,0,0")
    run("pcl_convert_pcd_ascii_binary", moved, text, "0")
    names = text.read_text().splitlines()[2].split()[1:]
    table = dict(zip(names, numpy.loadtxt(text, skiprows=11).T, strict=True))
    colours = table["rgb"].astype("u4")
    return Seen(
        numpy.column_stack([table[axis] for axis in "xyz"]),
        numpy.column_stack([table[f"normal_{axis}"] for axis in "xyz"]),
        numpy.column_stack([colours >> shift & 255 for shift in (16, 8, 0)]).astype(float),
    )


def by_laspy(path: Path) -> Seen:
    import laspy

    survey = laspy.read(path)
    normals = numpy.column_stack([survey[f"Normal{axis}"] for axis in "XYZ"])
    return Seen(survey.xyz, normals, numpy.column_stack([survey.red, survey.green, survey.blue]) / 257)


def by_pdal(path: Path) -> Seen:
    text = path.with_suffix(".csv")
    order = "--writers.text.order=X,Y,Z,NormalX,NormalY,NormalZ,Red,Green,Blue"
    run("pdal", "translate", path, text, order, "--writers.text.precision=6")
    table = numpy.loadtxt(text, delimiter=",", skiprows=1)
    return Seen(table[:, :3], table[:, 3:6], table[:, 6:9] / 257)


# A module or a program that each needs, and the formats that it is given.
READERS: dict[Callable[[Path], Seen], tuple[str, list[str]]] = {
    by_open3d: ("open3d", ["ply", "pcd"]),
    by_meshlab: ("pymeshlab", ["ply", "off"]),
    by_cloudcompare: ("CloudCompare", ["ply"]),
    by_pcl: ("pcl_ply2pcd", ["ply", "pcd"]),
    by_laspy: ("lazrs", ["laz", "copc.laz"]),
    by_pdal: ("pdal", ["laz", "copc.laz"]),
}


def fault_in(seen: Seen, source: Seen) -> str:
    """Rows are matched by x, since COPC reorders them."""
    if len(seen.positions) != POINTS:
        return f"{len(seen.positions)} points"
    order = numpy.argsort(seen.positions[:, 0])
    for name, tolerance in (("positions", 1e-4), ("normals", 5e-3), ("colours", 1.01)):
        values = getattr(seen, name)
        if values.shape != (POINTS, 3) or not numpy.allclose(
            values[order], getattr(source, name), 0, tolerance
        ):
            return f"wrong {name}"
    return ""


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("program", type=Path, help="urchin-cli")
    program = parser.parse_args().program
    random = numpy.random.default_rng(1)
    normals = random.normal(size=(POINTS, 3))
    source = Seen(
        numpy.column_stack([numpy.arange(POINTS) / 10, random.uniform(-9, 9, (POINTS, 2))]),
        normals / numpy.linalg.norm(normals, axis=1, keepdims=True),
        random.integers(0, 256, (POINTS, 3)).astype(float),
    )
    faults = 0
    with tempfile.TemporaryDirectory() as folder:
        table = Path(folder, "source.csv")
        rows = numpy.column_stack(
            [source.positions, source.normals, source.colours * 257, random.random(POINTS)]
        )
        numpy.savetxt(table, rows, "%.17g", ",", header="x,y,z,nx,ny,nz,red,green,blue,time", comments="")
        for read, (needed, formats) in READERS.items():
            if not shutil.which(needed) and not importlib.util.find_spec(needed):
                print(f"{read.__name__}: skipped, as {needed} is not installed")
                continue
            for extension in formats:
                path = Path(folder, f"{read.__name__}.{extension}")
                run(program, "convert", table, "-o", path, "--portable")
                fault = fault_in(read(path), source)
                print(f"{read.__name__}, {extension}: {fault or 'right'}")
                faults += bool(fault)
    return int(faults > 0)


if __name__ == "__main__":
    sys.exit(main())

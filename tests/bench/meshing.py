"""Times meshing, and on the CPU Open3D's screened Poisson on the same oriented points."""

import os
import subprocess
from pathlib import Path

from harness import Bench, median_milliseconds, print_table

STAGES = ("samples", "poisson", "surface", "fit", "trim", "simplify", "total")
OPEN3D_POISSON = (
    "import open3d, sys, time; cloud = open3d.io.read_point_cloud(sys.argv[1]); start = time.perf_counter();"
    "open3d.geometry.TriangleMesh.create_from_point_cloud_poisson(cloud, depth=10);"
    "print(1000 * (time.perf_counter() - start))"
)


def with_normals(bench: Bench, cloud: Path) -> Path:
    oriented = cloud.with_name(f"{cloud.stem}-normals.ply")
    bench.call("urchin-cli", "normals", cloud, "-o", oriented, "--backend", bench.backend, "--json")
    return oriented


def meshing(bench: Bench) -> None:
    points = bench.sizes[1]
    rooms = bench.scratch / "rooms.ply"
    bench.call("urchin-bench", "rooms", points, rooms)
    solid = with_normals(bench, bench.cloud(points))
    rows = []
    for name, cloud, triangles in (
        ("Solid", solid, 0),
        ("Rooms", with_normals(bench, rooms), 0),
        ("Solid, simplified", solid, points // 10),
    ):
        figures = bench.call("urchin-bench-meshing", bench.backend, cloud, triangles, 3)
        rows.append(
            [name, *(figures.get(key, "") for key in (*STAGES, "triangles", "bytes_per_point", "preview"))]
        )
    header = ("Cloud", *STAGES, "Triangles", "Bytes a point", "Preview")
    print_table(f"Meshing, {points:,} points, ms", header, rows)

    def command() -> None:
        target = bench.scratch / "mesh.ply"
        target.unlink(missing_ok=True)
        bench.call(
            "urchin-cli", "mesh", bench.cloud(points), "-o", target, "--backend", bench.backend, "--json"
        )

    print(f"\nThe whole command, from bare points: {median_milliseconds(command, 3):,.0f} ms.")
    if python := os.environ.get("OPEN3D_PYTHON"):
        peer = float(subprocess.check_output([python, "-c", OPEN3D_POISSON, solid]).split()[-1])
        print(f"Open3D's Poisson at depth 10, given the normals: {peer:,.0f} ms.")
    else:
        print("To measure Open3D too, set OPEN3D_PYTHON to a Python that has it.")

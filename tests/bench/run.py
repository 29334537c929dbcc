"""Runs Urchin's benchmarks beside their peers and prints Markdown tables."""

import argparse
import importlib.util
import json
import os
import statistics
import subprocess
import tempfile
from pathlib import Path

from accuracy import accuracy
from emission import emission
from harness import Bench, Figures, median_milliseconds, positions_in, print_table
from hashing import hashing, recall, shapes
from laz import laz
from mending import mending
from meshing import meshing
from module import python
from nearest import nearest
from projects import projects
from reading import reading
from reduction import reduction
from scenes import scenes
from surveying import alignment, surveying
from tiles import agreement, tiles
from window import drawing, window

K = 16
STAGES = ("tree", "neighbours", "normals", "forest", "votes", "outward", "confidence", "total")
AUTO_STAGES = ("neighbours", "normals", "visibility", "field", "solids", "outward", "sharpen", "total")
LOADED_FORMATS = (
    ("PLY, binary", "ply", ()),
    ("PLY, text", "ply", ("--ascii",)),
    ("XYZ", "xyz", ()),
    ("PCD, binary", "pcd", ()),
)


def time_cupy(path: Path) -> float:
    """Building CuPy's KDTree and finding every point and its K neighbours, from device memory."""
    import cupy
    from cupyx.scipy.spatial import KDTree

    points = cupy.asarray(positions_in(path))

    def search() -> None:
        KDTree(points).query(points, k=K + 1)
        cupy.cuda.Device().synchronize()

    search()
    return median_milliseconds(search, 3)


def orientation(bench: Bench) -> None:
    rows = []
    for points in bench.sizes:
        noisy = bench.scratch / "noisy.ply"
        bench.call(
            "urchin-bench", "disturb", bench.source, points, 0.005, 1, noisy, bench.scratch / "truth.ply"
        )
        rooms = bench.scratch / "rooms.ply"
        bench.call("urchin-bench", "rooms", points, rooms)
        for name, cloud in (("Solid", bench.cloud(points)), ("Solid, 0.5% noise", noisy), ("Rooms", rooms)):
            figures = bench.measure("stages", cloud, "auto", bench.runs, "auto")
            rows.append(
                [f"{points:,}", name, *(figures.get(key, "") for key in (*AUTO_STAGES, "bytes_per_point"))]
            )
    print_table("Default options, ms", ("Points", "Cloud", *AUTO_STAGES, "Bytes a point"), rows)

    cloud = bench.cloud(bench.sizes[bench.backend == "cuda"])
    rows = []
    for mode in ("auto", "vote", "winding", "mst", "up"):
        figures = bench.measure("stages", cloud, "auto", 3, mode)
        wait = bench.measure("cancel", cloud, "auto", 6, mode)["longest_wait"]
        rows.append([mode, figures["total"], figures["bytes_per_point"], wait])
    header = ("Mode", "total", "Bytes a point", "Longest wait to cancel")
    print_table(f"Modes, {int(cloud.stem):,} points, ms", header, rows)


def stages(bench: Bench) -> None:
    results = {points: bench.measure("stages", bench.cloud(points), K, bench.runs) for points in bench.sizes}
    memory = ("bytes_per_point", "reserved_bytes_per_point")
    rows = [
        [f"{points:,}", *(figures[key] for key in STAGES + memory)] for points, figures in results.items()
    ]
    print_table("Stages, ms", ("Points", *STAGES, "Bytes a point", "Reserved"), rows)

    rows = []
    if bench.backend == "cpu":
        for points, figures in results.items():
            peers = [bench.call("urchin-bench-cgal", bench.cloud(points), K) for _ in range(bench.runs)]
            peer = statistics.median(run["total"] for run in peers)
            auto = bench.measure("stages", bench.cloud(points), "auto", bench.runs, "auto")["total"]
            rows.append([f"{points:,}", peer, figures["total"], peer / figures["total"], auto, peer / auto])
        header = ("Points", f"CGAL {peers[0]['version']}", "Urchin", "Ratio", "Default options", "Ratio")
        print_table("PCA and MST, ms", header, rows)
    elif importlib.util.find_spec("cupy"):
        for points, figures in results.items():
            ours, peer = figures["tree"] + figures["neighbours"], time_cupy(bench.cloud(points))
            rows.append([f"{points:,}", ours, peer, peer / ours])
        print_table("Tree and neighbours, ms", ("Points", "Urchin", "CuPy KDTree", "Ratio"), rows)
    else:
        print("\nCuPy is not installed, so its KDTree was not measured.")


def files(bench: Bench) -> None:
    source, target = bench.cloud(bench.sizes[1]), bench.scratch / "out.ply"
    summaries: list[Figures] = []

    def convert() -> None:
        summaries.append(
            bench.call("urchin-cli", "normals", source, "-o", target, "--backend", bench.backend, "--json")
        )

    walls = []
    for _ in range(5):
        target.unlink(missing_ok=True)
        walls.append(median_milliseconds(convert, 1))
    names = list(summaries[0]["stage_ms"])
    medians = [statistics.median(summary["stage_ms"][name] for summary in summaries) for name in names]
    row = [statistics.median(walls), max(walls), *medians]
    print_table(f"File to file, {bench.sizes[1]:,} points, ms", ("Process", "Slowest", *names), [row])


def neighbourhoods(bench: Bench) -> None:
    cloud = bench.cloud(bench.sizes[bench.backend == "cuda"])
    rows = []
    for k in (3, 16, 32, 64, 128):
        figures = bench.measure("stages", cloud, k, 3)
        wait = bench.measure("cancel", cloud, k, 12)["longest_wait"]
        rows.append([k, figures["neighbours"], figures["total"], figures["bytes_per_point"], wait])
    header = ("k", "neighbours", "total", "Bytes a point", "Longest wait to cancel")
    print_table(f"Neighbourhood size, {int(cloud.stem):,} points, ms", header, rows)


def distributions(bench: Bench) -> None:
    points = bench.sizes[1]
    results = bench.measure("distributions", points, K, 3)
    automatic = bench.measure("distributions", points, "auto", 1, "auto")
    rows = [
        [
            name,
            figures["tree"],
            figures["neighbours"],
            figures["total"],
            automatic[name]["total"],
            automatic[name]["bytes_per_point"],
        ]
        for name, figures in results.items()
    ]
    header = ("Cloud", "tree", "neighbours", "total", "Default options", "Their bytes a point")
    print_table(f"Awkward clouds, {points:,} points, ms", header, rows)


def time_open3d(path: Path) -> float | None:
    """Open3D's loading time, from the Python that $OPEN3D_PYTHON names."""
    python = os.environ.get("OPEN3D_PYTHON")
    script = (
        "import open3d, sys, time; start = time.perf_counter();"
        "assert open3d.io.read_point_cloud(sys.argv[1]).has_points();"
        "print(1000 * (time.perf_counter() - start))"
    )
    if not python:
        return None
    return statistics.median(float(subprocess.check_output([python, "-c", script, path])) for _ in range(3))


def loading(bench: Bench) -> None:
    rows = []
    for name, extension, flags in LOADED_FORMATS:
        paths = {points: bench.scratch / f"loaded{points}.{extension}" for points in (1_000_000, 10_000_000)}
        for points, path in paths.items():
            bench.call("urchin-cli", "convert", bench.cloud(points), "-o", path, "--json", *flags)
        os.sync()  # or writing the files back would compete for the cores
        # The sizes take turns, so that a busy spell of the machine does not fall on one of them.
        turns = [
            {points: bench.call("urchin-bench", "read", path) for points, path in paths.items()}
            for _ in range(9)
        ]
        for points, path in paths.items():
            runs = [turn[points] for turn in turns]
            ours = statistics.median(run["total"] for run in runs)
            megabytes = path.stat().st_size / 1e6
            peer = time_open3d(path)
            figures = [megabytes, ours, 1000 * megabytes / ours, runs[0]["peak_megabytes"]]
            rows.append([name, f"{points:,}", *figures, peer or "-", peer / ours if peer else "-"])
            path.unlink()
    header = ("Format", "Points", "MB", "ms", "MB/s", "Peak MB", "Open3D, ms", "Ratio")
    print_table("Loading from the page cache", header, rows)
    if "OPEN3D_PYTHON" not in os.environ:
        print("\nTo measure Open3D too, set OPEN3D_PYTHON to a Python that has it.")


SECTIONS = {
    section.__name__: section
    for section in (
        orientation,
        stages,
        files,
        neighbourhoods,
        distributions,
        tiles,
        agreement,
        meshing,
        surveying,
        alignment,
        nearest,
        emission,
        reading,
        hashing,
        recall,
        shapes,
        reduction,
        loading,
        laz,
        projects,
        python,
        window,
        drawing,
        mending,
        accuracy,
        scenes,
    )
}


def main() -> None:
    data = Path(os.environ.get("URCHIN_DATA", Path(__file__).resolve().parents[3] / "shared/data"))
    parser = argparse.ArgumentParser(prog="./dev bench", description=__doc__)
    parser.add_argument("--programs", type=Path, required=True, help="the folder of the built programs")
    parser.add_argument("--mesh", type=Path, help="an OFF or OBJ mesh to sample; by default the armadillo")
    parser.add_argument("--backend", choices=("cuda", "cpu"), help="by default CUDA if there is a card")
    parser.add_argument("--only", choices=SECTIONS, nargs="+", default=list(SECTIONS))
    options = parser.parse_args()

    armadillo = data / "shapes/armadillo.off"
    source = options.mesh or (armadillo if armadillo.exists() else Path("knot"))
    survey = json.loads(subprocess.check_output([options.programs / "urchin-cli", "devices", "--json"]))
    backend = options.backend or ("cpu" if survey["why_no_cuda"] else "cuda")
    names = [
        item["name"] for item in survey["devices"] if item["backend"] == backend and not item["obstacle"]
    ]
    if not names:
        parser.error(survey["why_no_cuda"])
    print(f"## {names[0]}; points from {source.stem}")
    with tempfile.TemporaryDirectory() as scratch:
        for name in options.only:
            SECTIONS[name](Bench(options.programs, Path(scratch), data, str(source), backend))


if __name__ == "__main__":
    main()

"""Normals in tiles: what that costs, and how far its sides are those of one piece."""

import os
import shutil
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy
from harness import Bench, Figures, meshes_in, positions_in, print_table
from scenes import load_scan

TILE_BYTES = 468 * 8 // 7  # of the budget, for each point of a tile
# The passes of a single task, which more workers cannot share.
SERIAL = ("device", "tally", "plan", "index", "overview", "join")


def normals(bench: Bench, *arguments: object) -> Figures:
    """The first summary."""
    printed = bench.call("urchin-cli", "normals", *arguments, "--backend", bench.backend, "--json")
    return printed[0] if isinstance(printed, list) else printed


def percent_alike(one: numpy.ndarray, other: numpy.ndarray) -> float:
    return 100 * float((((one * other).sum(axis=1) > 0) | (one == other).all(axis=1)).mean())


def compared(
    bench: Bench, points: numpy.ndarray, truth: numpy.ndarray, counts: tuple[int, ...]
) -> list[list[float]]:
    """For about so many tiles: how many, the agreement, and the shares right in tiles and in one piece."""
    import urchin

    source, target = bench.scratch / "in.ply", bench.scratch / "out.ply"
    urchin.write(source, points.astype("float32"))
    normals(bench, source, "-o", target)
    whole, known = urchin.read(target).normals, truth.any(axis=1)
    rows = []
    for count in counts:
        budget = int(len(points) / count * (1.4 + count**0.5 / 5) * TILE_BYTES) + 80_000
        parts = normals(bench, source, "-o", target, "--memory-budget", max(budget, 700_000))["parts"]
        tiled = urchin.read(target).normals
        rights = [percent_alike(own[known], truth[known]) for own in (tiled, whole)]
        rows.append([parts, percent_alike(tiled, whole), *rights])
    return rows


def agreement(bench: Bench) -> None:
    def sampled(mesh: Path, points: int, noise: float) -> tuple[numpy.ndarray, numpy.ndarray]:
        files = bench.scratch / "bare.ply", bench.scratch / "truth.ply"
        bench.call("urchin-bench", "disturb", mesh, points, noise, 1, *files)
        return positions_in(files[0]), positions_in(files[1])

    def row(title: str, runs: list[list[list[float]]]) -> list[object]:
        parts, alike, right, whole = numpy.concatenate(runs).T
        figures = (f"{figure:.2f}" for figure in (alike.mean(), alike.min(), right.mean(), whole.mean()))
        print(title, alike.round(2).tolist(), flush=True)
        return [title, len(parts), f"{parts.min():.0f} to {parts.max():.0f}", *figures]

    meshes = meshes_in(bench) or [Path("knot")]
    scans = [load_scan(path, None) for path in sorted((bench.data / "scenes").glob("*.npz"))]
    rows = [
        row(
            "Meshes, 100,000 points",
            [compared(bench, *sampled(mesh, 100_000, 0), (4, 16, 64)) for mesh in meshes],
        )
    ]
    if scans:
        rows.append(
            row("Real scans", [compared(bench, scan.points, scan.truth, (4, 16, 64)) for scan in scans])
        )
    for noise in (0, 0.0025):
        runs = [compared(bench, *sampled(mesh, 1_000_000, noise), (16,)) for mesh in meshes]
        rows.append(row(f"Meshes, 1,000,000 points, noise {noise:.2%}", runs))
    header = ("Clouds", "Runs", "Tiles", "Agreement", "Least", "Right in tiles", "Right in one piece")
    print_table("Sides in tiles against one piece, %", header, rows)


def write_terrain(folder: Path, files: int, points: int) -> list[Path]:
    """Rolling ground in squares of 100 m, as LAZ."""
    import urchin

    folder.mkdir()
    side = int(numpy.ceil(files**0.5))

    def write_square(index: int) -> None:
        x, y = 100 * (numpy.random.default_rng(index).random((2, points)) + [[index % side], [index // side]])
        z = 8 * numpy.sin(x / 23) * numpy.cos(y / 31) + numpy.sin(x / 3 + y / 5)
        urchin.write(folder / f"{index}.laz", numpy.column_stack([x + 5e5, y + 4e6, z]).round(3))

    with ThreadPoolExecutor(len(os.sched_getaffinity(0))) as pool:
        list(pool.map(write_square, range(files)))
    return sorted(folder.iterdir())


def tiles(bench: Bench) -> None:
    import urchin

    on_card = bench.backend == "cuda"
    budget = ("--memory-budget", "8GiB" if on_card else "256MiB")
    rows = []

    def add_row(title: str, summary: Figures, right: float) -> None:
        seconds, stages = summary["total_ms"] / 1000, summary["stage_ms"]
        serial = 100 * sum(stages.get(name, 0) for name in SERIAL) / summary["total_ms"]
        memory = (
            round((summary[key] or 0) / 2**20) or "" for key in ("peak_device_bytes", "peak_host_bytes")
        )
        rows.append(
            [title, f"{summary['points']:,}", summary["parts"], seconds, *memory, serial, f"{right:.3f}"]
        )
        print(f"\n{rows[-1][:2]}, ms:", {name: round(ms) for name, ms in stages.items()}, flush=True)

    source, target, truth = (bench.scratch / f"{name}.ply" for name in ("in", "out", "truth"))
    small, large = (20_000_000, 200_000_000) if on_card else (1_000_000, 10_000_000)
    for points, runs in {small: ((), budget, (*budget, "--devices", "0,0")), large: (budget,)}.items():
        bench.call("urchin-bench", "disturb", bench.source, points, 0, 1, source, truth)
        for options in runs:
            target.unlink(missing_ok=True)
            summary = normals(bench, source, "-o", target, *options)
            add_row(
                " ".join(("One PLY", *options)),
                summary,
                bench.call("urchin-bench", "score", target, truth)["agreeing"],
            )
    for path in (source, target, truth):
        path.unlink()

    for files in (20, 200) if on_card else (4, 40):
        before, after = bench.scratch / "tiles", bench.scratch / "oriented"
        paths = write_terrain(before, files, 5_000_000 if on_card else 250_000)
        summary = normals(bench, *paths, "--as-one", "--out-dir", after)
        upward = [
            (urchin.read(path).normals[:, 2] > 0).mean() for path in sorted(after.iterdir())[:: files // 4]
        ]
        add_row(f"{files} LAZ files --as-one", summary, 100 * float(numpy.mean(upward)))
        shutil.rmtree(before)
        shutil.rmtree(after)
    header = ("Input", "Points", "Tiles", "Seconds", "Worker, MiB", "Process, MiB", "Serial, %", "Right, %")
    print_table("In tiles, file to file", header, rows)

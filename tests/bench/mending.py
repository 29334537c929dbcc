"""Mends the normals of real scans as a user would, in three actions at most, and scores what N offers."""

from dataclasses import dataclass

import numpy
from harness import Bench, print_table
from scenes import Scan, load_scan, vertices_in

GOAL = 98


@dataclass(frozen=True)
class Result:
    right: float  # the percentage on the true side
    gains: numpy.ndarray  # by patch: what flipping it would add to that
    offered: list[int]


def compute(bench: Bench, scan: Scan, stations: list[numpy.ndarray]) -> Result:
    source, target = bench.scratch / "in.npy", bench.scratch / "out.ply"
    numpy.save(source, scan.points.astype("f4"))
    words = ["station={},{},{}".format(*station) for station in stations]
    figures = bench.call("urchin-bench-doubts", source, target, *words)
    known = scan.truth.any(axis=1)
    rows = vertices_in(target)[known]
    sides = numpy.sign(
        (numpy.column_stack([rows["nx"], rows["ny"], rows["nz"]]) * scan.truth[known]).sum(axis=1)
    )
    in_patch = (rows["patch"] >= 0) & (rows["patch"] < figures["patches"])
    gains = numpy.bincount(rows["patch"][in_patch].astype(int), -sides[in_patch], figures["patches"])
    return Result(100 * numpy.mean(sides > 0), 100 * gains / len(rows), figures["offered"])


def mend(bench: Bench, scan: Scan) -> tuple[float, str]:
    """Up to three viewpoints, spread along the scanner's path; then flips of the patches most wrong."""
    tries = []
    for placed in range(1, min(len(scan.sensors), 3) + 1):
        stations = [
            scan.sensors[(2 * index + 1) * len(scan.sensors) // (2 * placed)] for index in range(placed)
        ]
        result = compute(bench, scan, stations)
        for flips in range(4 - placed):
            right = result.right + numpy.sort(result.gains)[::-1][:flips].clip(0).sum()
            if right >= GOAL:
                return right, f"{placed} + {flips}"
            tries.append((right, f"{placed} + {flips}"))
    return max(tries)


def mending(bench: Bench) -> None:
    scans = [load_scan(path, None) for path in sorted((bench.data / "scenes").glob("*.npz"))]
    if not scans:
        print("\nMending needs the test data.")
        return
    rows = []
    for scan in scans:
        first = compute(bench, scan, [])
        gains = first.gains[first.offered]
        mended = mend(bench, scan) if len(scan.sensors) and scan.kind in ("scene", "frame") else ("", "")
        counts = len(first.gains), len(gains), int((gains > 0).sum()), int((gains < 0).sum())
        rows.append([scan.name, first.right, *mended, *counts])
    titles = ("", "Unaided", "Mended", "Viewpoints + flips", "Patches", "Offered", "Wrong", "Right")
    print_table("Real scans, % on the true side; and the patches that N offers", titles, rows)

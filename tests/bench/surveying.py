"""Times cleaning, aligning and measuring, and aligns real pairs of scans beside Open3D and small_gicp."""

import json
import os
import subprocess
import time
from pathlib import Path

import numpy
from harness import Bench, print_table

COLUMNS = {
    "thin1": "Thin to 1 spacing",
    "thin3": "To 3",
    "thin30": "To 30",
    "thin_to_count": "To a tenth",
    "clean": "Clean",
    "surface": "To a surface",
    "change": "Change",
    "refine": "Refine a pose",
    "find": "Find one",
}


def surveying(bench: Bench) -> None:
    figures = bench.call("urchin-bench-surveying", bench.backend, bench.sizes[1], 1_000_000)
    print_table(
        f"{bench.sizes[1]:,} points, {figures['triangles']:,} triangles; poses of 1,000,000 points; ms",
        list(COLUMNS.values()),
        [[figures[key] for key in COLUMNS]],
    )


def misplaced(truth: numpy.ndarray, is_near: bool, random: numpy.random.Generator) -> numpy.ndarray:
    """Turned by 10 degrees and moved by 5% of the diagonal; or by any angle and the whole of it."""
    axis, shift = (vector / numpy.linalg.norm(vector) for vector in random.normal(size=(2, 3)))
    angle = numpy.radians(10 if is_near else random.uniform(60, 180))
    offsets = truth - truth.mean(0)
    across = numpy.cross(axis, offsets)
    turned = offsets + numpy.sin(angle) * across + (1 - numpy.cos(angle)) * numpy.cross(axis, across)
    return (
        turned
        + truth.mean(0)
        + shift * numpy.linalg.norm(numpy.ptp(truth, axis=0)) * (0.05 if is_near else 1)
    )


def alignment(bench: Bench) -> None:
    pairs = sorted((bench.data / "pairs").glob("*.npz"))
    if not pairs:
        print("\nAlignment needs the test data.")
        return
    peers = os.environ.get("OPEN3D_PYTHON")
    fixed, moving = bench.scratch / "fixed.npy", bench.scratch / "moving.npy"
    rows = []
    for start in ("given", "anywhere"):
        random = numpy.random.default_rng(1)
        tallies: dict[str, numpy.ndarray] = {}
        for pair in map(numpy.load, pairs):
            away = misplaced(pair["moving"].astype(float), start == "given", random)
            numpy.save(fixed, pair["fixed"].astype(float))
            numpy.save(moving, away)
            began = time.perf_counter()
            own = bench.call(
                "urchin-cli", "align", fixed, moving, "--start", start, "--backend", bench.backend, "--json"
            )
            answers = {
                "Urchin": own,
                "Urchin, the whole process": own | {"total_ms": 1000 * (time.perf_counter() - began)},
            }
            if peers:
                script = Path(__file__).with_name("alignment_peers.py")
                answers |= json.loads(
                    subprocess.check_output([peers, script, fixed, moving, start]).splitlines()[-1]
                )
            for name, answer in answers.items():
                matrix = numpy.array(answer["transform"])
                offsets = away @ matrix[:3, :3].T + matrix[:3, 3] - pair["moving"]
                right = numpy.sqrt((offsets**2).sum(1).mean()) <= pair["tolerance"]
                sure = answer.get("reliable", True)
                tally = numpy.array(
                    [right, sure and not right, right and not sure, answer["total_ms"] / len(pairs)]
                )
                tallies[name] = tallies.get(name, 0) + tally
        rows += [[start, name, *map(int, tally[:3]), tally[3]] for name, tally in tallies.items()]
    print_table(f"{len(pairs)} real pairs", ("Start", "", "Aligned", "Misled", "Doubted", "Mean ms"), rows)
    if not peers:
        print("\nTo measure the peers too, set OPEN3D_PYTHON to a Python that has open3d and small_gicp.")

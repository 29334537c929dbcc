"""Normals in parts: what that costs, and whether it changes the result."""

import filecmp
import subprocess
from pathlib import Path

from harness import Bench, Figures, meshes_in, print_table

MODES = (
    ("--orient", "auto"),
    ("--orient", "vote"),
    ("--orient", "winding"),
    ("--orient", "mst", "--k", "16"),
    ("--orient", "viewpoint", "--viewpoint", "0,0,0"),
    ("--orient", "up"),
    ("--orient", "existing"),
    ("--orient", "none"),
)


def normals(bench: Bench, source: Path, target: Path, *options: object) -> Figures:
    target.unlink(missing_ok=True)
    return bench.call(
        "urchin-cli", "normals", source, "-o", target, "--backend", bench.backend, "--json", *options
    )


def outward(bench: Bench, cloud: Path) -> float:
    return float(bench.call("urchin-bench", "score", cloud, bench.scratch / "truth.ply")["agreeing"])


def agreement(bench: Bench) -> None:
    bare, source, whole, parted = (
        bench.scratch / f"{name}.ply" for name in ("bare", "in", "whole", "parted")
    )
    gaps: dict[str, list[float | None]] = {mode[1]: [] for mode in MODES}
    for seed, mesh in enumerate(meshes_in(bench) or [Path("knot")]):
        noise = (0, 0.0025, 0.005)[seed % 3]
        bench.call("urchin-bench", "disturb", mesh, 100_000, noise, seed, bare, bench.scratch / "truth.ply")
        normals(bench, bare, source, "--orient", "vote")
        for mode in MODES:
            normals(bench, source, whole, *mode)
            for parts in (2, 4, 8):
                normals(bench, source, parted, *mode, "--devices", ",".join("0" * parts))
                same = filecmp.cmp(whole, parted, shallow=False)
                gaps[mode[1]].append(None if same else abs(outward(bench, whole) - outward(bench, parted)))
    rows = [
        [mode, len(found), found.count(None), f"{max(gap or 0 for gap in found):.4f}"]
        for mode, found in gaps.items()
    ]
    header = ("Mode", "Runs", "With the same bytes", "Largest change in the outward share")
    print_table("In 2, 4 and 8 parts, against one", header, rows)


def watched(bench: Bench, *arguments: object) -> tuple[Figures, object]:
    """Also the most that the driver saw in use on the first card, in MiB, over what was in use before."""
    if bench.backend != "cuda":
        return normals(bench, *arguments), "-"
    query = ["nvidia-smi", "-i", "0", "--query-gpu=memory.used", "--format=csv,noheader,nounits"]
    before = int(subprocess.check_output(query))
    log = bench.scratch / "memory.txt"
    with log.open("w") as out, subprocess.Popen([*query, "-lms", "20"], stdout=out) as watcher:
        try:
            summary = normals(bench, *arguments)
        finally:
            watcher.terminate()
    return summary, max(map(int, log.read_text().split())) - before


def parts(bench: Bench) -> None:
    on_card = bench.backend == "cuda"
    small, large = ("2GiB", "8GiB") if on_card else ("64MiB", "256MiB")
    plans = {
        50_000_000 if on_card else 1_000_000: ((), ("--devices", "0,0"), ("--memory-budget", small)),
        200_000_000 if on_card else 4_000_000: (
            ("--memory-budget", large),
            ("--memory-budget", large, "--orient", "mst", "--k", "16"),
        ),
    }
    source, whole, parted = (bench.scratch / f"{name}.ply" for name in ("in", "whole", "parted"))
    rows = []
    for points, runs in plans.items():
        bench.call("urchin-bench", "disturb", bench.source, points, 0, 1, source, bench.scratch / "truth.ply")
        whole.unlink(missing_ok=True)
        for options in runs:
            target = parted if options else whole
            summary, seen = watched(bench, source, target, *options)
            same = filecmp.cmp(whole, target, shallow=False) if options and whole.exists() else "-"
            memory = [round(summary[key] / 2**20) for key in ("peak_device_bytes", "peak_reserved_bytes")]
            on_host = round((summary["peak_host_bytes"] or 0) / points)
            figures = [summary["parts"], summary["total_ms"] / 1000, *memory, seen, on_host]
            rows.append([f"{points:,}", " ".join(options), *figures, f"{outward(bench, target):.3f}", same])
            print(f"\n{rows[-1][:2]}, ms:", {name: round(ms) for name, ms in summary["stage_ms"].items()})
    memory = ("Held, MiB", "Reserved", "Seen by the driver", "Host bytes a point")
    header = ("Points", "Options", "Parts", "Seconds", *memory, "Outward, %", "Same bytes")
    print_table("In parts, file to file", header, rows)

"""Scores Urchin's orientations beside CGAL's and Open3D's, on meshes."""

import os
import statistics
import subprocess
from collections.abc import Callable
from pathlib import Path

from harness import Bench, Figures, meshes_in, print_table

POINTS = 100_000
NOISES = (0.0, 0.0025, 0.005)
PEER_SECONDS = 60
OPEN3D_SCRIPT = """
import open3d, sys
cloud = open3d.io.read_point_cloud(sys.argv[1])
cloud.estimate_normals(open3d.geometry.KDTreeSearchParamKNN(16))
cloud.orient_normals_consistent_tangent_plane(16)
open3d.io.write_point_cloud(sys.argv[2], cloud)
"""
Command = Callable[[Path, Path], list[object]]


def contenders(bench: Bench) -> dict[str, Command]:
    def urchin(mode: str) -> Command:
        program = bench.programs / "urchin-cli"
        return lambda source, target: [
            program,
            "normals",
            source,
            "-o",
            target,
            "--orient",
            mode,
            "--backend",
            bench.backend,
        ]

    commands = {f"`{mode}`": urchin(mode) for mode in ("auto", "vote", "winding", "mst")}
    commands["CGAL"] = lambda source, target: [bench.programs / "urchin-bench-cgal", source, 16, target]
    if python := os.environ.get("OPEN3D_PYTHON"):
        commands["Open3D"] = lambda source, target: [python, "-c", OPEN3D_SCRIPT, source, target]
    else:
        print("\nTo measure Open3D too, set OPEN3D_PYTHON to a Python that has it.")
    return commands


def score(bench: Bench, name: str, command: Command) -> Figures | None:
    """On the scratch folder's in.ply and truth.ply; None for a peer that does not finish in time."""
    is_peer = not name.startswith("`")
    target = bench.scratch / "out.ply"
    words = [str(word) for word in command(bench.scratch / "in.ply", target)]
    try:
        subprocess.run(words, check=True, capture_output=True, timeout=PEER_SECONDS if is_peer else None)
    except subprocess.TimeoutExpired:
        return None
    figures = bench.call("urchin-bench", "score", target, bench.scratch / "truth.ply")
    right = figures["agreeing"]
    # The peers do not promise which way is out, so they get the better of the two.
    return {"right": max(right, 100 - right) if is_peer else right, "degrees": figures["degrees"]}


def cell(figures: Figures | None) -> object:
    return figures["right"] if figures else "unfinished"


def accuracy(bench: Bench) -> None:
    meshes = meshes_in(bench)
    if not meshes:
        print("\nThe test data is absent, so accuracy was not measured; set URCHIN_DATA.")
        return
    commands = contenders(bench)
    files = (bench.scratch / "in.ply", bench.scratch / "truth.ply")
    for noise in NOISES:
        results = []
        for seed, mesh in enumerate(meshes):
            bench.call("urchin-bench", "disturb", mesh, POINTS, noise, seed, *files)
            results.append([score(bench, name, command) for name, command in commands.items()])
        rows = [[mesh.stem, *map(cell, row)] for mesh, row in zip(meshes, results, strict=True)]
        for title, key in (("Mean", "right"), ("RMS angle", "degrees")):
            columns = zip(*results, strict=True)
            rows.append(
                [title, *(statistics.mean(item[key] for item in column if item) for column in columns)]
            )
        print_table(f"Outward, %, with noise of {noise:.2%}", ("Mesh", *commands), rows)

"""Scores the sides of normals on real scans whose true sides are known, beside CGAL's and Open3D's."""

import json
import subprocess
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

import numpy
from accuracy import PEER_SECONDS, Command, contenders
from harness import Bench, print_table

KINDS = ("scene", "frame", "object", "aerial")
PLY_TYPES = {"float": "<f4", "double": "<f8", "uchar": "u1"}


@dataclass(frozen=True)
class Scan:
    """Its rows are in a random order, and its origin says nothing of the sensors."""

    name: str
    kind: str
    points: numpy.ndarray
    truth: numpy.ndarray  # zero where the side is not known
    sensors: numpy.ndarray


@dataclass(frozen=True)
class Score:
    right: float
    misled: float
    doubtful: bool


def load_scan(path: Path, turn_seed: int | None) -> Scan:
    random = numpy.random.default_rng(turn_seed or 0)
    rotation = numpy.eye(3)
    if turn_seed is not None:
        x, y = numpy.linalg.svd(random.normal(size=(3, 3)))[2][:2]
        rotation = numpy.array([x, y, numpy.cross(x, y)])
    with numpy.load(path) as stored:
        rows = random.permutation(len(stored["points"]))
        origin = stored["points"].min(axis=0).astype(float)
        points, sensors = ((stored[key].reshape(-1, 3) - origin) @ rotation for key in ("points", "sensors"))
        return Scan(path.stem, str(stored["kind"]), points[rows], stored["truth"][rows] @ rotation, sensors)


def vertices_in(path: Path) -> numpy.ndarray:
    """Of a binary PLY with no other element."""
    header, _, body = path.read_bytes().partition(b"end_header\n")
    properties = [line.split() for line in header.decode().splitlines() if line.startswith("property")]
    return numpy.frombuffer(body, [(name, PLY_TYPES[scalar]) for _, scalar, name in properties])


def score(bench: Bench, scan: Scan, command: Command) -> Score:
    source, target = bench.scratch / "in.ply", bench.scratch / "out.ply"
    columns = "".join(f"property float {axis}\n" for axis in "xyz")
    header = f"ply\nformat binary_little_endian 1.0\nelement vertex {len(scan.points)}\n{columns}end_header\n"
    source.write_bytes(header.encode() + scan.points.astype("<f4").tobytes())
    words = [str(word) for word in command(source, target)]
    printed = subprocess.run(words, check=True, capture_output=True, timeout=5 * PEER_SECONDS).stdout
    known = scan.truth.any(axis=1)
    rows = vertices_in(target)[known]
    cosines = (numpy.column_stack([rows["nx"], rows["ny"], rows["nz"]]) * scan.truth[known]).sum(axis=1)
    if "--json" not in words:
        return Score(100 * numpy.mean(cosines > 0), 100 * numpy.mean(cosines < 0), False)
    misled = (cosines < 0) & (rows["confidence"] >= 0.5)
    return Score(100 * numpy.mean(cosines > 0), 100 * misled.mean(), json.loads(printed)["signs"]["doubtful"])


def means(scans: list[Scan], figures: list[float]) -> list[object]:
    """For all, then for each kind."""
    groups = [
        [figure for scan, figure in zip(scans, figures, strict=True) if scan.kind == kind] for kind in KINDS
    ]
    return [float(numpy.mean(group)) if group else "" for group in (figures, *groups)]


def scenes(bench: Bench) -> None:
    paths = sorted((bench.data / "scenes").glob("*.npz"))
    if not paths:
        print("\nThe test data is absent, so real scans were not scored; set URCHIN_DATA.")
        return
    commands = contenders(bench)

    def viewpoints(scan: Scan) -> list[object]:
        numpy.savetxt(bench.scratch / "stations.txt", scan.sensors)
        return ["--viewpoints", bench.scratch / "stations.txt"]

    def urchin(title: str, scans: list[Scan], hint: Callable[[Scan], list[object]]) -> list[object]:
        def command_for(scan: Scan) -> Command:
            return lambda *files: [
                *commands["`auto`"](*files),
                "--json",
                "--extra",
                "confidence",
                *hint(scan),
            ]

        scores = [score(bench, scan, command_for(scan)) for scan in scans]
        worst, name = min((found.right, scan.name) for found, scan in zip(scores, scans, strict=True))
        misled = float(numpy.mean([found.misled for found in scores]))
        doubtful = f"{sum(found.doubtful for found in scores)} of {len(scores)}"
        return [
            title,
            *means(scans, [found.right for found in scores]),
            f"{worst:.1f} ({name})",
            misled,
            doubtful,
        ]

    upright = [load_scan(path, None) for path in paths]
    with_sensors = [scan for scan in upright if len(scan.sensors)]
    rows = [
        urchin("Unaided", upright, lambda _: []),
        urchin("Turned", [load_scan(path, seed) for seed in (1, 2, 3) for path in paths], lambda _: []),
        urchin("`--viewpoint`", with_sensors, lambda scan: ["--viewpoint={},{},{}".format(*scan.sensors[0])]),
        urchin("`--viewpoints`", with_sensors, viewpoints),
    ]
    for peer in (name for name in commands if not name.startswith("`")):
        rights = [score(bench, scan, commands[peer]).right for scan in upright]
        rows.append([peer, *means(upright, rights), "", "", ""])
        rows.append([f"{peer}, one flip", *means(upright, [max(r, 100 - r) for r in rights]), "", "", ""])
    print_table("Real scans, % on the true side", ("", "All", *KINDS, "Worst", "Misled", "Doubtful"), rows)

"""What the benchmarks share: calling the programs, and printing tables."""

import json
import statistics
import subprocess
import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy

Figures = dict[str, Any]


@dataclass(frozen=True)
class Bench:
    programs: Path
    scratch: Path
    data: Path
    source: str
    backend: str

    def call(self, program: str, *arguments: object) -> Figures:
        command = [str(self.programs / program), *map(str, arguments)]
        return json.loads(subprocess.run(command, check=True, stdout=subprocess.PIPE).stdout or "{}")

    def measure(self, command: str, subject: object, k: int | str, runs: int, mode: str = "mst") -> Figures:
        return self.call("urchin-bench", command, self.backend, subject, mode, k, runs)

    def cloud(self, points: int) -> Path:
        path = self.scratch / f"{points}.ply"
        if not path.exists():
            self.call("urchin-bench", "sample", self.source, points, path)
        return path

    @property
    def sizes(self) -> tuple[int, int]:
        return (1_000_000, 10_000_000) if self.backend == "cuda" else (100_000, 1_000_000)

    @property
    def runs(self) -> int:
        return 9 if self.backend == "cuda" else 3


def median_milliseconds(work: Callable[[], object], runs: int) -> float:
    times = []
    for _ in range(runs):
        start = time.perf_counter()
        work()
        times.append(1000 * (time.perf_counter() - start))
    return statistics.median(times)


def positions_in(path: Path) -> numpy.ndarray:
    """Of a binary PLY that has nothing else."""
    return numpy.frombuffer(path.read_bytes().split(b"end_header\n", 1)[1], "<f4").reshape(-1, 3)


def meshes_in(bench: Bench) -> list[Path]:
    return sorted(path for path in (bench.data / "shapes").glob("*") if path.suffix in (".off", ".obj"))


def print_table(title: str, header: Sequence[str], rows: Sequence[Sequence[object]]) -> None:
    print(f"\n### {title}\n\n| {' | '.join(header)} |\n|{'---|' * len(header)}")
    for row in rows:
        cells = (f"{cell:,.1f}" if isinstance(cell, float) else str(cell) for cell in row)
        print(f"| {' | '.join(cells)} |", flush=True)

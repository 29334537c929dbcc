"""What the benchmarks share: calling the programs, and printing tables."""

import json
import subprocess
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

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


def print_table(title: str, header: Sequence[str], rows: Sequence[Sequence[object]]) -> None:
    print(f"\n### {title}\n\n| {' | '.join(header)} |\n|{'---|' * len(header)}")
    for row in rows:
        cells = (f"{cell:,.1f}" if isinstance(cell, float) else str(cell) for cell in row)
        print(f"| {' | '.join(cells)} |", flush=True)

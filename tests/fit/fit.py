"""Fits the weights of orientation by visibility on simulated scans, and writes fitted_weights.cpp.

The network that reads relief is fitted first. The cues depend on it, so the program is built again
before they are measured, on other scans.
"""

import argparse
import json
import subprocess
import tempfile
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

ROOT = Path(__file__).resolve().parents[2]
RELIEF_SEEDS = (0, 70)
CUE_SEEDS = (1000, 1050)

STEPS = 20_000
BATCH = 256
NETWORK_DECAY = 1e-4
CUE_DECAY = 0.002
# Hypotheses that have this much less right than the best of their scan are e times less wanted.
TOLERANCE = 0.03

Floats = NDArray[np.floating]
Record = dict[str, Any]


@dataclass
class Network:
    weights: Floats
    biases: Floats
    outputs: Floats


def fit_network(records: Iterable[Record]) -> Network:
    """Logistic loss, by Adam. Each image is turned so that its true side is up."""
    batches = []
    for record in records:
        units, elevations = record["units"], record["elevations"]
        if record["sides"]:
            images = (
                np.array(record["images"], np.float32).reshape(len(record["sides"]), -1, elevations) / 100
            )
            batches.append(np.where(np.array(record["sides"])[:, None, None] > 0, images, images[..., ::-1]))
    upright = np.concatenate(batches)

    random = np.random.default_rng(0)
    values = [
        0.3 * random.normal(size=(upright[0].size, units)),
        np.zeros(units),
        0.1 * random.normal(size=units),
    ]
    weights, biases, outputs = values
    means = [np.zeros_like(value) for value in values]
    squares = [np.zeros_like(value) for value in values]
    for step in range(STEPS):
        batch = upright[random.integers(len(upright), size=BATCH)]
        right, wrong = batch.reshape(BATCH, -1), batch[..., ::-1].reshape(BATCH, -1)
        for_right, for_wrong = (np.maximum(images @ weights + biases, 0) for images in (right, wrong))
        slope = -1 / (1 + np.exp((for_right - for_wrong) @ outputs)) / BATCH
        to_right, to_wrong = (slope[:, None] * outputs * (active > 0) for active in (for_right, for_wrong))
        gradients = (
            right.T @ to_right - wrong.T @ to_wrong + NETWORK_DECAY * weights,
            (to_right - to_wrong).sum(0),
            slope @ (for_right - for_wrong) + NETWORK_DECAY * outputs,
        )
        for value, gradient, mean, square in zip(values, gradients, means, squares, strict=True):
            mean += 0.1 * (gradient - mean)
            square += 0.01 * (gradient**2 - square)
            value -= 0.01 * (1 - step / STEPS) * mean / (np.sqrt(square) + 1e-8)
    return Network(weights, biases, outputs)


def softmax(scores: Floats) -> Floats:
    odds = np.exp(scores - scores.max())
    return odds / odds.sum()


def fit_cues(records: Iterable[Record]) -> dict[str, float]:
    """A softmax over each scan's hypotheses, by Newton's method. Scans with no good one teach nothing."""
    usable = [record for record in records if max(record["right"], default=0) > 0.75]
    scans = [(np.array(record["cues"]), softmax(np.array(record["right"]) / TOLERANCE)) for record in usable]
    decay = 2 * CUE_DECAY * len(scans) * np.concatenate([cues for cues, _ in scans]).var(0)
    weights = np.zeros(len(decay))
    for _ in range(60):
        gradient, curvature = decay * weights, np.diag(decay)
        for cues, wanted in scans:
            found = softmax(cues @ weights)
            centred = cues - found @ cues
            gradient += (found - wanted) @ cues
            curvature += centred.T @ (found[:, None] * centred)
        weights -= 0.5 * np.linalg.solve(curvature, gradient)
    return dict(zip(usable[0]["names"], weights.tolist(), strict=True))


def write_weights(network: Network, cues: dict[str, float]) -> None:
    def literals(values: Iterable[float]) -> str:
        return ", ".join(f"{round(value, 2) + 0.0:.2f}F" for value in values)

    lines = [
        "// Written by tests/fit/fit.py.",
        "",
        '#include "gpu/cloud/visibility/fitted_weights.hpp"',
        "",
        "namespace urchin::cloud::visibility {",
        "",
        "// clang-format off",
        "const Cues cue_weights{",
        *(f"    {literals([weight])},  // {name}" for name, weight in cues.items()),
        "};",
        "",
        "// A unit's output weight and bias, then a line for each shell.",
        "const std::array<ReliefUnit, relief_units> relief_network{{",
    ]
    for output, bias, weights in zip(network.outputs, network.biases, network.weights.T, strict=True):
        lines.append(f"    {{{literals([output, bias])}, {{")
        lines += [f"        {literals(shell)}," for shell in np.split(weights, 5)]
        lines.append("    }},")
    lines += ["}};", "// clang-format on", "", "}  // namespace urchin::cloud::visibility", ""]
    (ROOT / "gpu/cloud/visibility/fitted_weights.cpp").write_text("\n".join(lines))


def measure(build: Path, command: str, seeds: tuple[int, int]) -> Iterator[Record]:
    subprocess.run(["cmake", "--build", build, "--target", "urchin-fit-data"], check=True)
    program = build / "bin/urchin-fit-data"
    for seed in range(*seeds):
        with tempfile.TemporaryDirectory() as folder:
            subprocess.run([program, "simulate", folder, str(seed), str(seed + 1)], check=True)
            scans = sorted(Path(folder).iterdir())
            yield from map(json.loads, subprocess.check_output([program, command, *scans]).splitlines())


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("build", type=Path, help="the build folder")
    build = parser.parse_args().build
    network = fit_network(measure(build, "relief", RELIEF_SEEDS))
    write_weights(network, {})
    write_weights(network, fit_cues(measure(build, "cues", CUE_SEEDS)))


if __name__ == "__main__":
    main()

"""Holds `change` to py4dgeo's M3C2, on two halves of a real survey: change.py URCHIN_CLI SURVEY.laz."""

import json
import subprocess
import sys
import tempfile
from pathlib import Path

import laspy
import numpy
import py4dgeo


def main() -> None:
    points = numpy.random.default_rng(1).permutation(laspy.read(sys.argv[2]).xyz)
    before, after = points[::2].copy(), points[1::2].copy()
    after[:, 2] += numpy.sin(after[:, 0] / 100)
    with tempfile.TemporaryDirectory() as scratch:
        numpy.save(Path(scratch, "before.npy"), before)
        numpy.save(Path(scratch, "after.npy"), after)
        command = [Path(sys.argv[1]).resolve(), "change", "before.npy", "after.npy", "-o", "change.csv"]
        summary = json.loads(
            subprocess.check_output([*command, "--registration-error", "0.05", "--json"], cwd=scratch)
        )
        ours = numpy.genfromtxt(Path(scratch, "change.csv"), delimiter=",", names=True)
    normals = numpy.column_stack([ours[axis] for axis in ("nx", "ny", "nz")])
    has_normal = normals.any(1)
    distances, spreads = py4dgeo.M3C2(
        epochs=(py4dgeo.Epoch(before), py4dgeo.Epoch(after)),
        corepoints=after[has_normal],
        corepoint_normals=normals[has_normal] / numpy.linalg.norm(normals[has_normal], axis=1, keepdims=True),
        cyl_radius=summary["radius"],
        max_distance=summary["depth"],
        registration_error=0.05,
    ).run()
    for name, theirs in (("distance", distances), ("uncertainty", spreads["lodetection"])):
        agree = numpy.isclose(ours[name][has_normal], theirs, rtol=0, atol=1e-5, equal_nan=True)
        print(f"{name}: {agree.sum():,} of {len(agree):,} agree to 0.00001")
        assert agree.mean() > 0.9999


if __name__ == "__main__":
    main()

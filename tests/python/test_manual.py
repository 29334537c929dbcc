"""Runs each example of the manual's page. One that needs another package is skipped without it."""

import os
import re
from pathlib import Path

import numpy
import pytest
import urchin

PAGE = (Path(__file__).parents[2] / "docs/python.md").read_text(encoding="utf-8")
EXAMPLES = re.findall(r"```python\n(.*?)```", PAGE, re.DOTALL)


def faces_outward(points, normals):
    return ((numpy.asarray(points) * numpy.asarray(normals)).sum(axis=1) > 0).mean() > 0.999


# By the file that an example writes.
CHECKS = {
    "scan-mesh.ply": lambda mesh: len(mesh.triangles) > 5000,
    "open3d.ply": lambda cloud: faces_outward(cloud.points, cloud.normals),
    "pdal.laz": lambda cloud: faces_outward(cloud.points, cloud.normals),
}


@pytest.mark.filterwarnings("ignore")
@pytest.mark.parametrize("example", EXAMPLES, ids=[example.split("\n")[0] for example in EXAMPLES])
def test_an_example_runs(example, lump):
    for module in re.findall(r"^import (\w+)", example, re.MULTILINE):
        pytest.importorskip(module, exc_type=ImportError)
    if "cuda" in example and urchin.devices()[0].backend != "cuda":
        pytest.skip("there is no card")
    scan = urchin.Cloud(lump(), intensity=numpy.arange(4000, dtype="uint16"))
    for name in ("scan.laz", "scan.ply", "north.ply"):
        urchin.write(name, scan)
    urchin.write("south.ply", urchin.transform(lump(3000, 2), turn=(0, 0, 50)))
    exec(example, {"urchin": urchin})
    for name, check in CHECKS.items():
        assert (name in example) == os.path.exists(name) and (name not in example or check(urchin.read(name)))

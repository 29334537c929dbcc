import json
import shutil
import subprocess

import numpy
import pytest


@pytest.fixture(autouse=True)
def in_scratch(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.fixture(scope="session")
def lump():
    """Makes a closed surface with no symmetry. Its normals face away from the origin."""

    def make(count=4000, seed=1):
        ways = numpy.random.default_rng(seed).normal(size=(count, 3))
        ways /= numpy.linalg.norm(ways, axis=1, keepdims=True)
        x, y, z = ways.T
        return (ways * (3 + numpy.sin(3 * x + 1) * y + z * x)[:, None]).astype("float32")

    return make


@pytest.fixture
def points(lump):
    return lump()


@pytest.fixture
def cli():
    """Runs a command, and returns its JSON."""
    program = shutil.which("urchin-cli") or pytest.skip("urchin-cli is not on the PATH")

    def run(line):
        return json.loads(subprocess.check_output([program, *line.split(), "--json"]))

    return run

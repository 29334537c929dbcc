import os
import shutil
import sys
import tempfile
from pathlib import Path

import pytest
import urchin


@pytest.mark.skipif(
    not (shutil.which("urchin") and os.getenv("DISPLAY")), reason="needs the application and a display"
)
def test_the_window_opens_on_arrays_and_on_a_project(points, monkeypatch):
    os.mkdir("temporary")
    monkeypatch.setattr(tempfile, "tempdir", os.path.abspath("temporary"))
    urchin.show(points, urchin.normals(points + 9), screenshot="arrays.png")
    urchin.show(urchin.Project(scan=points), screenshot="project.png")
    assert Path("arrays.png").read_bytes() != Path("project.png").read_bytes()
    assert os.listdir("temporary") == []
    Path("empty.ply").touch()
    with pytest.raises(urchin.Error, match="the file is empty"):
        urchin.show("empty.ply", screenshot="failed.png")


def test_without_the_application_it_says_so(points, monkeypatch):
    monkeypatch.setenv("PATH", "")
    monkeypatch.setattr(sys, "prefix", os.getcwd())
    with pytest.raises(urchin.Error, match="not on the PATH"):
        urchin.show(points)

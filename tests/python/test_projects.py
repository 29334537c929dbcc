from pathlib import Path

import numpy
import pytest
import urchin

pytestmark = pytest.mark.filterwarnings("ignore::urchin.Note")


def test_steps_make_the_project_that_the_commands_do(points, cli):
    numpy.save("a.npy", points)
    cli("thin a.npy --spacing 0.15 -o command.urchin")
    cli("normals command.urchin --k 12 -o command.urchin")
    cli("mesh command.urchin -o command.urchin")
    first = urchin.Project.open("a.npy")
    urchin.mesh(urchin.normals(urchin.thin(first["a"], spacing=0.15), k=12)).project.save("python.urchin")
    assert Path("python.urchin").read_bytes() == Path("command.urchin").read_bytes()
    assert [step.operation for step in urchin.Project.open("python.urchin").steps] == [
        "open",
        "thin",
        "normals",
        "mesh",
    ]
    assert len(first.steps) == 1 and len(first["a"]) == 4000


def test_rows_count_what_the_arrays_show_though_the_project_keeps_the_deleted(points):
    left = urchin.delete(urchin.Project(scan=points)["scan"], rows=slice(100))
    fewer = urchin.delete(left, rows=[0, 5])
    assert (left.points[fewer.rows] == fewer.points).all() and (fewer.points[:2] == points[101:103]).all()
    assert urchin.normals(left, pin={0: (0, 1, 0)}).normals[0].tolist() == [0, 1, 0]
    with pytest.raises(ValueError, match="no row 3900"):
        urchin.normals(left, pin={3900: (0, 1, 0)})
    with pytest.raises(ValueError, match="rows: .*3900"):
        urchin.delete(left, rows=[3900])


def test_clouds_are_added_compared_copied_and_removed(lump, cli):
    project = urchin.Project(north=lump()).with_clouds(south=lump(3000, 2))
    project = urchin.nearest(project["north"], project["south"]).project
    project = urchin.nearest(lump(500, 3), project["north"]).project
    copy = urchin.duplicate(project["south"])
    project = urchin.remove(copy.project["south"]).project
    assert list(project) == ["north", "cloud", copy.name] and "south" not in project
    project.save("site.urchin")
    assert len(cli("info site.urchin")["items"]) == 3
    assert (urchin.Project.open("site.urchin")[copy.name].distance == copy.distance).all()
    with pytest.raises(ValueError, match="holds 3 clouds"):
        urchin.read("site.urchin")


def test_a_doubtful_side_is_answered_without_computing():
    random = numpy.random.default_rng(1)
    box = random.random((6000, 3)) - 0.5
    box[numpy.arange(6000), random.integers(0, 3, 6000)] = random.choice([-0.5, 0.5], 6000)
    with pytest.warns(urchin.Note, match='seen_from="inside"'):
        result = urchin.normals(urchin.Project(box=box)["box"])
    assert result.signs.doubtful
    assert ((urchin.side(result, seen_from="inside").normals * box).sum(axis=1) < 0).mean() > 0.999


def test_a_recipe_repeats_the_steps_on_another_cloud(lump):
    def steps(cloud):
        return urchin.normals(urchin.thin(cloud, points=2000), k=9, orient="mst")

    recipe = steps(urchin.Project(a=lump())["a"]).project.recipe()
    assert (urchin.Project(b=lump(seed=2)).after(recipe)["b"].normals == steps(lump(seed=2)).normals).all()
    with pytest.raises(ValueError, match="no operation"):
        urchin.Project(lump()).after({"steps": [{"operation": "polish"}]})


def test_a_changed_array_cannot_slip_past_the_history(points):
    cloud = urchin.Project(scan=points)["scan"]
    with pytest.raises(ValueError, match="read-only"):
        cloud.points[0] = 9
    with pytest.raises(ValueError, match="station="):
        urchin.normals(cloud, viewpoints=[(0, 0, 0)])


def test_a_cloud_from_elsewhere_joins_the_project(points):
    project = urchin.Project(a=points, b=points)
    assert list(urchin.nearest(project["a"], points).project) == ["a", "b", "cloud"]
    with pytest.warns(urchin.Note, match="b belongs to another project, or another version"):
        assert len(urchin.merge(project["a"], urchin.thin(project["b"], points=50))) == 4050

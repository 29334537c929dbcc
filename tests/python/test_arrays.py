"""What goes in, what comes out, and what is refused."""

import contextlib
import copy
import pickle
from pathlib import Path

import numpy
import pytest
import urchin

QUICK = dict(k=8, orient="mst")


def unaligned(points):
    return numpy.frombuffer(b"x" + points.tobytes(), points.dtype, offset=1).reshape(-1, 3)


def packed(points):
    records = numpy.zeros(len(points), [("X", "f4"), ("flag", "u1"), ("Y", "f4"), ("Z", "f4")])
    records["X"], records["Y"], records["Z"] = points.T
    return records


LAYOUTS = {
    "doubles": lambda points: points.astype(float),
    "by columns": numpy.asfortranarray,
    "backwards": lambda points: points[::-1, ::-1].copy()[::-1, ::-1],
    "among other columns": lambda points: numpy.hstack([points, points])[:, 3:],
    "every other row": lambda points: points.repeat(2, axis=0)[::2],
    "big-endian": lambda points: points.astype(">f4"),
    "read-only and unaligned": unaligned,
    "lists": lambda points: points.tolist(),
    "tuples": lambda points: [tuple(row) for row in points],
    "records": packed,
    "a dict": lambda points: dict(zip("xyz", points.T, strict=True)),
    "masked": numpy.ma.masked_invalid,
}


@pytest.mark.parametrize("layout", LAYOUTS)
def test_any_layout_gives_the_same_normals(points, layout):
    result = urchin.normals(LAYOUTS[layout](points), **QUICK)
    assert (result.normals == urchin.normals(points, **QUICK).normals).all()
    assert (result.points == points).all()


@pytest.mark.parametrize(
    ("value", "error", "words"),
    [
        (numpy.ones((5, 4)), ValueError, r"shape \(n, 3\), and not \(5, 4\)"),
        (numpy.ones((3, 50)), ValueError, "transpose"),
        (numpy.ones(9), ValueError, r"\(n, 3\)"),
        (numpy.ones((4, 4, 3)), ValueError, r"\(n, 3\)"),
        (numpy.ones((0, 3)), ValueError, "no points"),
        ([], ValueError, r"\(n, 3\)"),
        ([[1, 2, 3], [1, 2]], ValueError, "of one length"),
        (numpy.ones((5, 3), "int32"), TypeError, "float32 or float64, and not int32"),
        (numpy.ones((5, 3), "float16"), TypeError, "not float16"),
        (numpy.ones((5, 3), complex), TypeError, "not complex128"),
        ([["1", "2", "3"]], TypeError, "float32 or float64"),
        (None, TypeError, "not a NoneType"),
        ({"x": [1.0], "y": [1.0]}, ValueError, "x, y and z"),
        ({"x": [1.0], "y": [1.0], "z": [1.0, 2.0]}, ValueError, "z must have a row for each of the 1 points"),
        ("absent.ply", FileNotFoundError, "absent.ply"),
    ],
)
def test_a_wrong_array_is_told_what_was_expected(value, error, words):
    with pytest.raises(error, match=words):
        urchin.normals(value)


@pytest.mark.parametrize(
    ("fields", "error", "words"),
    [
        (
            dict(normals=numpy.ones((5, 3))),
            ValueError,
            "normals must have a row for each of the 4,000 points, and not 5",
        ),
        (dict(colors=numpy.ones((4000, 3))), ValueError, "colours"),
        (dict(name=["a"] * 4000), TypeError, "integers, float32 or float64"),
        (dict(triangles=[[0, 1, 4000]]), ValueError, "not among the 4,000 points"),
        (dict(triangles=[[0, 1, -1]]), ValueError, "rows of the points"),
        (dict(triangles=[[0, 1, 2.5]]), TypeError, "integers"),
        (dict(units="cubits"), ValueError, "cubits"),
    ],
)
def test_a_wrong_field_is_refused(points, fields, error, words):
    with pytest.raises(error, match=words):
        urchin.Cloud(points, **fields)


def test_fields_of_every_type_keep_every_bit_through_a_project_file(points):
    random = numpy.random.default_rng(1)
    types = [f"{kind}{size}" for kind in "iu" for size in (1, 2, 4, 8)] + ["f4", "f8"]
    fields = {own: numpy.frombuffer(random.bytes(4000 * int(own[1])), own) for own in types}
    urchin.write("all.urchin", urchin.Cloud(points, **fields))
    cloud = urchin.read("all.urchin")
    assert cloud.fields == ["x", "y", "z", *types]
    for name, values in fields.items():
        assert cloud[name].dtype == values.dtype and cloud[name].tobytes() == values.tobytes()


def test_a_cloud_is_a_copy_and_what_is_written_into_its_arrays_counts(points):
    given = points.copy()
    result = urchin.normals(given, **QUICK)
    given[:] = 0
    outward, x = result.normals.copy(), result.x
    result.normals *= -1
    result.points[7] = numpy.nan
    urchin.write("first.ply", result)
    assert numpy.isnan(x[7])
    result.points[7] = points[7]
    urchin.write("second.ply", result)
    assert (urchin.read("first.ply").normals == -outward).all() and numpy.isnan(urchin.read("first.ply").x[7])
    assert (urchin.read("second.ply").points == points).all()
    with pytest.raises(AttributeError, match=r"urchin.Cloud\(cloud, normals=...\)"):
        result.normals = outward


def test_a_file_keeps_its_text_its_units_and_its_other_fields():
    Path("a.csv").write_text("x;y;z;name;Time\n1,5;2;3;Zoë;7\n4;5;6;=b;8\n", encoding="utf-8")
    cloud = urchin.Cloud(urchin.read("a.csv", units="ft"), flag=[True, False])
    assert cloud.points.tolist() == [[1.5, 2, 3], [4, 5, 6]] and cloud["name"] == ["Zoë", "=b"]
    assert cloud.time.tolist() == [7, 8] and cloud.flag.tolist() == [1, 0] and cloud.units == "ft"
    assert not hasattr(cloud, "normals") and not hasattr(cloud, "triangles") and "NAME" in cloud
    assert urchin.read("a.csv", columns=["z", "y", "x", "_", "_"]).x.tolist() == [3, 6]


def test_a_damaged_file_is_an_os_error_and_a_failed_write_loses_nothing(points):
    Path("cut.ply").write_text("ply\nformat ascii 1.0\nelement vertex 3\n")
    with pytest.raises(OSError, match="cut.ply: "):
        urchin.read("cut.ply")
    with pytest.raises(urchin.FileError, match="no/such"):
        urchin.write("no/such/folder.ply", points)
    Path("kept.stl").write_text("as it was")
    with pytest.raises(urchin.Error):
        urchin.write("kept.stl", points)
    assert Path("kept.stl").read_text() == "as it was"


def test_notes_are_warnings_on_the_callers_line_in_pythons_words(points):
    points[:50] = 0
    with pytest.warns(urchin.Note, match="50 rows at 0 0 0") as caught:
        urchin.Cloud(points)
    assert caught[0].filename == __file__
    with pytest.warns(urchin.Note, match='pass units="degree,degree,m"'):
        urchin.Cloud(points[50:].astype(float) * (1e-4, 1e-4, 10) + (8, 47, 0))
    masked = numpy.ma.array(points[50:], mask=False)
    masked[3] = numpy.ma.masked
    with pytest.warns(urchin.Note, match="1 "):
        assert not urchin.normals(masked, **QUICK).normals[3].any()


def test_edits_through_points_and_through_their_axes_add_up(points):
    cloud = urchin.thin(points, points=500)
    rows = cloud.rows
    cloud.points += 100
    cloud.z -= 1
    cloud["x"] *= 2
    expected = (points[rows] + 100 - numpy.float32([0, 0, 1])) * numpy.float32([2, 1, 1])
    assert (urchin.Cloud(cloud).points == expected).all() and (cloud.rows == rows).all()
    assert (urchin.neighbours(cloud, expected).distances == 0).all()


def test_a_data_frame_goes_by_its_names(points):
    class Frame:
        def __init__(self, names):
            self.columns = names

        def __getitem__(self, name):
            return points[:, self.columns.index(name)]

    assert (urchin.Cloud(Frame(["z", "y", "x"])).points == points[:, ::-1]).all()
    with pytest.raises(ValueError, match="x, y and z, and not only x, y, intensity"):
        urchin.Cloud(Frame(["x", "y", "intensity"]))


def test_fields_that_differ_in_case_stay_apart_and_units_can_be_given_back(points):
    cloud = urchin.Cloud(points, A=numpy.full(4000, 0.5), a=numpy.ones(4000, "i4"))
    assert (cloud.A[0], cloud.a[0]) == (0.5, 1)
    for units in ("ftUS", "m,m,ft", "degree,degree,m"):
        with pytest.warns(urchin.Note) if "," in units else contextlib.nullcontext():
            assert urchin.Cloud(points / 1000, units=units).units == units


@pytest.mark.parametrize("again", [copy.copy, copy.deepcopy, lambda own: pickle.loads(pickle.dumps(own))])
def test_results_and_projects_can_be_copied_and_pickled(points, again):
    result = urchin.thin(urchin.Cloud(points, units="m"), points=500)
    other = again(result)
    other.points[0] = 9
    assert (other.points[1:] == result.points[1:]).all() and result.points[0, 0] != 9
    assert (other.rows == result.rows).all() and other.removed == 3500 and other.units == "m"
    mesh = urchin.mesh(points)
    assert (again(mesh).triangles == mesh.triangles).all() and not hasattr(mesh, "rows")
    assert (again(urchin.Project(scan=points))["scan"].points == points).all()

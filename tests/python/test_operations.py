"""Every operation gives the bytes and the JSON of its command."""

import inspect
import subprocess
from pathlib import Path

import numpy
import pytest
import urchin

pytestmark = pytest.mark.filterwarnings("ignore::urchin.Note")

# They depend on the run, or name its files.
UNSTEADY = {"stage_ms", "total_ms", "peak_device_bytes", "peak_reserved_bytes", "notes", "scans"}
FILES = {"input", "inputs", "output", "outputs", "reference", "query", "columns", "reference_columns"}

CASES = [
    ("normals a.npy", {}),
    (
        "normals a.npy --k 12 --orient viewpoint --viewpoint 0,0,0.5",
        dict(k=12, orient="viewpoint", viewpoint=(0, 0, 0.5)),
    ),
    (
        "normals a.npy --seen-from inside --extra confidence,slope",
        dict(seen_from="inside", extra=["confidence", "slope"]),
    ),
    (
        "normals a.npy --pin 5:0,0,1 --pin 9:1,0,0",
        dict(pin={5: (0, 0, 1), numpy.int64(9): numpy.array([1.0, 0, 0])}),
    ),
    ("normals a.npy --station 0,0,0 --station 1,0,0", dict(station=numpy.array([[0, 0, 0], [1, 0, 0]]))),
    ("normals a.npy --station 0,1,0", dict(station=(0, 1, 0))),
    ("normals a.npy --viewpoints path.npy", dict(viewpoints=[[0, 0, 0.0], [1, 0, 0]])),
    ("mesh a.npy", {}),
    ("mesh n.ply --cell 0.3 --trim none --triangles 500", dict(cell=0.3, trim="none", triangles=500)),
    ("clean a.npy --threshold 1.3 --cluster 3", dict(threshold=1.3, cluster=3)),
    ("thin a.npy --spacing 0.25", dict(spacing=numpy.float32(0.25))),
    ("thin a.npy --points 1000", dict(points=1e3)),
    ("crop a.npy --box -9,-9,0,9,9,9", dict(box=[(-9, -9, 0), (9, 9, 9)])),
    ("crop a.npy --range z:0,1 --range x:-1,inf", dict(range={"z": (0, 1), "x": (-1, numpy.inf)})),
    (
        "transform n.ply --scale 2 --turn 10,0,90 --shift 1e6,0,1e-7",
        dict(scale=2, turn=(10, 0, 90), shift=(1e6, 0, 1e-7)),
    ),
    (
        "transform n.ply --matrix 0,1,0,0,1,0,0,0,0,0,1,5",
        dict(matrix=[[0, 1, 0, 0], [1, 0, 0, 0], [0, 0, 1, 5], [0, 0, 0, 1]]),
    ),
    ("align a.npy b.npy", {}),
    ("align a.npy b.npy --start given --scale", dict(start="given", scale=True)),
    (
        "align a.npy b.npy --pair 3,0,0:3,0,0 --pair 0,3,0:0,3,0 --pair 0,0,3:0,0,3",
        dict(pair=[(row, row) for row in 3 * numpy.eye(3)]),
    ),
    ("merge a.npy b.npy", {}),
    ("nearest n.ply b.npy --k 2 --tolerance 0.1", dict(k=2, tolerance=0.1)),
    ("change a.npy b.npy --radius 0.5", dict(radius=0.5)),
    ("relief n.ply --extra dip,roughness --up 0,1,0", dict(extra="dip,roughness", up=(0, 1, 0))),
    ("flip n.ply --rows 3-99", dict(rows=slice(3, 100))),
    ("face n.ply --rows all --viewpoint 0,0,0", dict(rows="all", viewpoint=(0, 0, 0))),
    ("delete a.npy --rows 7,3999", dict(rows=[7, -1])),
    ("delete a.npy --rows 0-63", dict(rows=numpy.arange(4000) < 64)),
    ("drop n.ply --field nx --field ny --field nz", dict(field=["nx", "ny", "nz"])),
    ("rename a.npy --name other", dict(name="other")),
]


@pytest.mark.parametrize(("line", "options"), CASES, ids=[line for line, _ in CASES])
def test_an_operation_gives_what_its_command_does(line, options, lump, cli):
    numpy.save("a.npy", lump())
    numpy.save("b.npy", lump(3000, 2) + numpy.array([0.05, 0.02, 0]))
    numpy.save("path.npy", [[0, 0, 0.0], [1, 0, 0]])
    urchin.write("n.ply", urchin.normals(lump(), k=10, orient="mst"))
    expected = cli(f"{line} -o command.ply")
    name, *files = line.split(" --")[0].split()
    result = getattr(urchin, name)(
        *(numpy.load(own) if own.endswith(".npy") else own for own in files), **options
    )
    urchin.write("python.ply", result)
    assert Path("python.ply").read_bytes() == Path("command.ply").read_bytes()
    assert result.summary.keys() >= expected.keys() - FILES - {"stage_ms"}
    for key in expected.keys() - FILES - UNSTEADY - {"normals"}:
        assert result.summary[key] == expected[key], key


@pytest.mark.usefixtures("cli")
def test_each_function_has_its_commands_options_with_their_help():
    for name in urchin._operations.__all__:
        usage = subprocess.check_output(["urchin-cli", name, "--help"], text=True)
        function = getattr(urchin, name)
        for keyword, parameter in inspect.signature(function).parameters.items():
            if parameter.kind == parameter.KEYWORD_ONLY and keyword != "progress":
                assert "--" + keyword.rstrip("_").replace("_", "-") in usage
                assert f"{keyword}: " in function.__doc__
    tried = {line.split()[0] for line, _ in CASES} | {"side", "duplicate", "remove"}  # those need a project
    assert tried == set(urchin._operations.__all__)


def test_results_have_arrays_and_the_keys_of_the_json(points):
    result = urchin.normals(points, extra="confidence")
    assert result.normals.shape == (4000, 3) and result.normals.dtype == "float32"
    assert ((result.normals * points).sum(axis=1) > 0).all()
    assert result.confidence.shape == (4000,) and result.components == 1 and result.signs.doubtful is False
    assert (result.points == points).all() and result.summary["points"] == 4000
    assert {"confidence", "signs"} <= set(dir(result))
    with pytest.raises(AttributeError, match="no curvature; it has x, y, z, nx"):
        _ = result.curvature

    mesh = urchin.mesh(result)
    a, b, c = mesh.vertices[mesh.triangles].transpose(1, 0, 2).astype(float)
    assert mesh.closed and (a * numpy.cross(b, c)).sum() / 6 == pytest.approx(mesh.volume, rel=1e-5)
    assert len(mesh.triangles) == mesh.summary["triangles"]
    surface = urchin.Cloud(mesh.vertices, triangles=mesh.triangles)
    assert abs(urchin.nearest(surface, points, to="surface").distance).mean() < 0.004


def test_a_pose_takes_the_moving_points_onto_the_fixed(lump):
    truth = lump(3000, 2)
    moved = [urchin.transform(truth, turn=turn, shift=(5, 0, 1)) for turn in ((0, 80, 170), (90, 0, 0))]
    result = urchin.align(lump(), *moved)
    assert result.reliable and len(result.scans) == 2
    assert abs(result.transform @ moved[0].transform - numpy.eye(4)).max() < 0.005
    for cloud in result.clouds:
        assert abs(cloud.points - truth).max() < 0.01


def test_kept_rows_index_the_input_through_a_chain(points):
    thinned = urchin.thin(points, spacing=0.3)
    cropped = urchin.crop(thinned, range={"z": (0, None)})
    assert 0 < len(cropped) < len(thinned) < len(points)
    assert (points[thinned.rows][cropped.rows] == cropped.points).all()
    assert (urchin.delete(cropped, rows=[0]).points == cropped.points[1:]).all()


@pytest.mark.parametrize(
    ("options", "error", "words"),
    [
        (dict(k=2), ValueError, "k: .*3.*128"),
        (dict(k=16.5), ValueError, "k: "),
        (dict(k=None), TypeError, "k cannot be None"),
        (dict(k=True), TypeError, "k cannot be True"),
        (dict(seen_from="above"), ValueError, "seen_from: .*inside"),
        (dict(viewpoint=(1, 2)), ValueError, "viewpoint: "),
        (dict(viewpoint=(1, 2, numpy.nan)), ValueError, "viewpoint: "),
        (dict(viewpoints="absent.csv"), FileNotFoundError, "absent.csv"),
        (dict(pin={4000: (0, 0, 1)}), ValueError, "row 4000 cannot be pinned"),
        (dict(radius=1), TypeError, "radius"),
        (dict(backend="gpu"), ValueError, '"cuda" or "cpu"'),
        (dict(memory_budget="1KiB"), MemoryError, "budget"),
        (dict(backend="cuda", devices=63), urchin.DeviceError, "."),
    ],
)
def test_a_bad_option_is_named(points, options, error, words):
    with pytest.raises(error, match=words):
        urchin.normals(points, **options)


def test_a_list_of_clouds_is_told_from_a_list_of_points(points):
    for clouds in ([points, points], (urchin.Cloud(points), urchin.Cloud(points)), ["a.ply", "b.ply"]):
        with pytest.raises(TypeError, match="unpack the list"):
            urchin.merge(clouds)
    assert len(urchin.merge(points.tolist(), points)) == 2 * len(points)

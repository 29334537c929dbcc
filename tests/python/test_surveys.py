"""Operations on files that are taken as one survey, from the command line and from Python."""

import json
import os
import resource
import shutil
import signal
import struct
import subprocess
import time
from pathlib import Path

import numpy
import pytest
import urchin

pytestmark = pytest.mark.filterwarnings("ignore::urchin.Note")
FAR = numpy.array([500_000.0, 4_000_000.0, 100.0])
SMALL = "--memory-budget 2MiB"


def write_tiles(points, count=4, folder="tiles", extension="laz"):
    """Strips along x, far from the origin. Each row carries its number. Returns their paths."""
    Path(folder).mkdir(exist_ok=True)
    paths = []
    for index, rows in enumerate(numpy.array_split(numpy.argsort(points[:, 0]), count)):
        rows.sort()
        paths.append(f"{folder}/{index}.{extension}")
        urchin.write(paths[-1], urchin.Cloud((points[rows] + FAR).round(4), number=rows.astype("uint32")))
    return paths


def gathered(folder, name="points"):
    clouds = [urchin.read(path) for path in sorted(Path(folder).iterdir())]
    return numpy.concatenate([getattr(cloud, name) for cloud in clouds])


def contents(folder):
    return {path.name: path.read_bytes() for path in Path(folder).iterdir()}


def start(line, **keywords):
    program = shutil.which("urchin-cli") or pytest.skip("urchin-cli is not on the PATH")
    return subprocess.Popen(
        [program, *line.split()], stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True, **keywords
    )


def attempt(line, **keywords):
    with start(line, **keywords) as process:
        out, err = process.communicate(timeout=200)
    return process.returncode, out, err


def wait_for(pattern, process):
    while not list(Path().glob(pattern)):
        assert process.poll() is None
        time.sleep(0.002)


@pytest.fixture
def tiles(lump):
    return " ".join(write_tiles(lump(24_000)))


def test_a_cliff_has_one_side_and_each_file_its_own_rows(cli):
    x, z = numpy.random.default_rng(1).random((2, 16_000)) * [[80], [20]]
    paths = " ".join(write_tiles(numpy.column_stack([x, 2 * numpy.sin(x * numpy.pi / 20), z])))
    alone = cli(f"normals {paths} --out-dir alone")
    assert all("--as-one" in summary["notes"][-1] for summary in alone)
    assert 0.2 < (gathered("alone", "normals")[:, 1] > 0).mean() < 0.8
    for options in ("", SMALL):
        summaries = cli(f"normals {paths} --as-one --out-dir together {options}")
        assert (summaries[0]["parts"] > 4) == bool(options) and summaries[0]["components"] == 1
        assert len(set(gathered("together", "normals")[:, 1] > 0)) == 1
        assert sorted(os.listdir("together")) == sorted(os.listdir("tiles"))
        for name in ("points", "number"):
            assert numpy.array_equal(gathered("together", name), gathered("tiles", name))


def test_separate_objects_get_no_note_on_adjoining(cli, lump):
    for name, points in (("a", lump()), ("b", lump(seed=2)), ("c", lump() + 100)):
        urchin.write(f"{name}.ply", points)
    assert "--as-one" not in json.dumps(cli("normals a.ply b.ply c.ply --out-dir out"))


def test_overlapping_and_tiny_files_are_part_of_the_surface(lump):
    points = lump(20_000)
    for name, rows in (("a", slice(12_000)), ("b", slice(8000, 19_998)), ("c", slice(19_998, None))):
        urchin.write(f"{name}.ply", points[rows])
    summaries = urchin.as_one(
        "normals", ["a.ply", "b.ply", "c.ply"], "out", memory_budget="2MiB", extra="slope"
    )
    assert [summary.output_rows for summary in summaries] == [12_000, 11_998, 2]
    assert ((gathered("out") * gathered("out", "normals")).sum(axis=1) > 0).all()
    assert numpy.array_equal(urchin.read("out/a.ply").normals[8000:], urchin.read("out/b.ply").normals[:4000])
    assert numpy.allclose(
        numpy.cos(numpy.radians(gathered("out", "slope"))), gathered("out", "normals")[:, 2], atol=1e-5
    )


@pytest.mark.parametrize(
    "options",
    ["--k 12 --orient viewpoint --viewpoint 0,0,0", "--k 12 --orient existing", "--k 12 --pin 70000:0,0,-1"],
)
def test_one_large_file_goes_in_pieces_unasked(cli, lump, options):
    points = lump(110_000)
    points[70_000] = (0, 0, 3)
    points[5] = numpy.nan
    urchin.write("in.ply", urchin.Cloud(points, normals=-points))
    whole = cli(f"normals in.ply -o whole.ply --extra component,curvature {options}")
    tiled = cli(f"normals in.ply -o tiled.ply --extra component,curvature --memory-budget 16MiB {options}")
    assert tiled["parts"] > 3 and "read" in tiled["stage_ms"] and "tally" in tiled["stage_ms"]
    assert tiled["peak_device_bytes"] <= 16 << 20 and whole.keys() <= tiled.keys()
    assert all(
        whole[key] == tiled[key] for key in ("points", "finite_points", "invalid_normals", "components")
    )
    assert sorted(whole["notes"]) == sorted(tiled["notes"])
    one, other = urchin.read("whole.ply"), urchin.read("tiled.ply")
    assert list(one.fields) == list(other.fields)
    for name in one.fields:  # each tile rounds its positions about an origin of its own
        assert numpy.allclose(getattr(one, name), getattr(other, name), rtol=0, atol=1e-4, equal_nan=True)
    assert sorted(os.listdir()) == ["in.ply", "tiled.ply", "whole.ply"]


def test_a_piece_of_gaps_alone_is_gaps_like_the_rest(cli, lump):
    points = numpy.vstack([lump(50_000), numpy.zeros((50_000, 3)), lump(999, 2), numpy.zeros((1, 3))])
    urchin.write("in.ply", points)
    whole = cli("thin in.ply -o whole.ply --spacing 0.05")
    tiled = cli("thin in.ply -o tiled.ply --spacing 0.05 --memory-budget 2MiB")
    assert (
        tiled["parts"] > 1
        and tiled["notes"][0] == whole["notes"][0]
        and "50,001 rows at 0 0 0" in tiled["notes"][0]
    )
    assert Path("tiled.ply").read_bytes() == Path("whole.ply").read_bytes()


def test_a_coarse_spacing_does_not_multiply_the_work(cli, tiles):
    summary = cli(f"thin {tiles} --as-one --out-dir out --spacing 0.4 --memory-budget 400KiB")[0]
    assert summary["halo_points"] < 6 * 24_000 and "The CPU solved" in summary["notes"][-1]


def test_a_tile_with_no_points_is_no_failure(cli, tiles):
    Path("tiles/empty.ply").write_text(
        "ply\nformat binary_little_endian 1.0\nelement vertex 0\n"
        + "".join(f"property float {axis}\n" for axis in "xyz")
        + "end_header\n"
    )
    summaries = cli("nearest tiles tiles/0.laz tiles/empty.ply --as-one --out-dir out")
    assert [(summary["output_rows"], summary["max"]) for summary in summaries] == [(6000, 0), (0, 0)]


def test_files_in_other_units_are_not_taken_as_one(tiles):
    systems = {"0.laz": b"EPSG:32610", "1.laz": b"EPSG:2992", "2.laz": b"EPSG:4326"}
    for name, system in systems.items():
        urchin.write(name, urchin.read(f"tiles/{name}").points - FAR)
        las = bytearray(Path(name).read_bytes())
        las[235:247] = struct.pack("<QI", len(las), 1)  # one extended record, at the end
        Path(name).write_bytes(
            las + struct.pack("<2x16sHQ32x", b"LASF_Projection", 2112, len(system)) + system
        )
    with pytest.raises(urchin.FileError, match=r"1\.laz: it has the units .*foot.* cannot be taken as one"):
        urchin.as_one("normals", systems, "out")
    with pytest.raises(urchin.FileError, match=r"3\.laz: it does not name its units.*degree"):
        urchin.as_one("normals", ["2.laz", "tiles/3.laz"], "out")
    with pytest.warns(urchin.Note, match=r"3\.laz does not name its units, and is taken to have"):
        urchin.as_one("clean", ["0.laz", "tiles/3.laz"], "out")


def test_thinning_keeps_the_points_of_one_piece(cli, tiles):
    urchin.write("all.ply", gathered("tiles"))
    cli("thin all.ply -o whole.ply --spacing 0.07")
    summary = cli(f"thin {tiles} --as-one --out-dir out --spacing 0.07 --memory-budget 1MiB")[0]
    assert summary["parts"] > 3 and summary["points"] == len(gathered("out")) < 20_000
    assert numpy.array_equal(gathered("out"), urchin.read("whole.ply").points)


def test_cleaning_keeps_what_runs_across_a_seam(cli, lump):
    random = numpy.random.default_rng(1)
    clutter = [random.uniform(-9, 9, (40, 3)), 0.1 * lump(60) + (8, 8, 8)]
    paths = " ".join(write_tiles(numpy.vstack([lump(30_000), *clutter])))
    urchin.write("all.ply", gathered("tiles"))
    whole = cli("clean all.ply -o whole.ply")
    tiled = cli(f"clean {paths} --as-one --out-dir out --memory-budget 1MiB")[0]
    assert tiled["parts"] > 4 and whole["removed"] >= 95
    assert numpy.array_equal(gathered("out"), urchin.read("whole.ply").points)


def test_cropping_writes_no_file_that_would_be_empty(cli, tiles):
    summaries = cli(f"crop {tiles} --as-one --out-dir out --range x:500000.5,")
    assert [summary["output"] is None for summary in summaries] == [True, True, False, False]
    assert numpy.array_equal(gathered("out"), gathered("tiles")[gathered("tiles")[:, 0] >= 500_000.5])
    assert (
        "out/2.laz: no point is left"
        in attempt(f"crop {tiles} --as-one --out-dir out --range x:500002.5,")[2]
    )
    assert "leaves no point" in attempt(f"crop {tiles} --as-one --out-dir none --range x:,0")[2]


def test_distances_are_those_of_one_piece(cli, lump):
    urchin.as_one("normals", write_tiles(lump(20_000), 3, "bare"), "before")
    queries = " ".join(write_tiles(numpy.vstack([lump(9000, 2) * 1.01, lump(3000, 3) * 0.5 + (9, 0, 0)])))
    urchin.write("reference.ply", urchin.Cloud(gathered("before"), normals=gathered("before", "normals")))
    urchin.write("query.ply", gathered("tiles"))
    whole = cli("nearest reference.ply query.ply -o whole.ply --k 2 --tolerance 0.05")
    tiled = cli(
        f"nearest before {queries} --as-one --out-dir out --k 2 --tolerance 0.05 --memory-budget 1MiB"
    )[0]
    assert tiled["parts"] > 4
    for key in (
        "mean",
        "rms",
        "max",
        "signed_mean",
        "signed_deviation",
        "signed_min",
        "within_tolerance",
        "matched_points",
    ):
        assert tiled[key] == pytest.approx(whole[key], rel=1e-9)
    for name in ("distance", "distance_1", "within_tolerance"):
        assert numpy.allclose(
            gathered("out", name), getattr(urchin.read("whole.ply"), name), rtol=1e-9, atol=0
        )


def test_a_damaged_tile_is_named_and_the_rest_are_done(tiles):
    Path("tiles/1.laz").write_bytes(Path("tiles/1.laz").read_bytes()[:3000])
    status, out, err = attempt(f"normals {tiles} absent.laz --as-one --out-dir out --json {SMALL}")
    assert status == 1 and "tiles/1.laz" in err and "absent.laz" in err and "2 of 5 files failed" in err
    assert ["error" in summary for summary in json.loads(out)] == [False, True, False, False, True]
    assert sorted(os.listdir("out")) == ["0.laz", "2.laz", "3.laz"]
    with pytest.raises(urchin.FileError, match=r"1 of 4 files failed: .*1\.laz"):
        urchin.as_one("clean", tiles.split(), "cleaned")
    # Distances to what is left of a reference would be wrong.
    assert attempt("nearest tiles tiles/0.laz --as-one --out-dir measured")[0] == 1 and not os.listdir(
        "measured"
    )


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("normals {} --as-one -o a.ply", "requires --out-dir"),
        ("normals {} --as-one --out-dir tiles", "would replace the input"),
        ("normals {} ./tiles/0.laz --as-one --out-dir out", "would replace that of"),
        ("normals {} --as-one --out-dir out --pin 1:0,0,1", "row of one file"),
        ("normals {} --as-one --out-dir out --viewpoint 1e12,0,0", "too far"),
        ("normals {} --as-one --out-dir out --orient existing", "no normals"),
        ("normals {} --as-one --out-dir out --memory-budget 9KiB", "a budget of 9"),
        ("thin {} --as-one --out-dir out --points 100", "needs a spacing"),
    ],
)
def test_what_cannot_be_done_is_refused(tiles, line, cause):
    before = contents("tiles")
    status, _, err = attempt(line.format(tiles))
    assert status in (1, 2) and cause in err
    assert contents("tiles") == before and not list(Path().glob("out/*"))


def test_a_survey_that_the_disk_cannot_hold_is_refused_first():
    rows = 2_000_000_000
    if shutil.disk_usage(".").free > 100 * rows * 50:
        pytest.skip("the disk is too large to fill")
    header = f"ply\nformat binary_little_endian 1.0\nelement vertex {rows}\n"
    header += "".join(f"property uchar {axis}\n" for axis in "xyz") + "end_header\n"
    for index in range(100):
        Path(f"{index}.ply").write_text(header)
        os.truncate(f"{index}.ply", len(header) + 3 * rows)  # which takes no room
    with pytest.raises(urchin.FileError, match=r"needs about .* of space, and the disk has"):
        urchin.as_one("normals", Path().glob("*.ply"), "out")
    assert not os.listdir("out")


def test_a_failed_write_leaves_the_old_outputs_and_no_scratch(cli, tiles):
    cli(f"normals {tiles} --as-one --out-dir out")
    before = contents("out")

    def limit_files():
        signal.signal(signal.SIGXFSZ, signal.SIG_IGN)
        resource.setrlimit(resource.RLIMIT_FSIZE, (50_000, 50_000))

    status, _, err = attempt(f"normals {tiles} --as-one --out-dir out --k 9", preexec_fn=limit_files)
    assert status == 1 and "cannot be written" in err and contents("out") == before


@pytest.mark.parametrize("change", ["nothing", "an option", "an input"])
def test_a_killed_job_goes_on_only_from_its_own_tiles(cli, tiles, change):
    line = f"normals {tiles} --as-one {SMALL} --out-dir"
    with start(f"{line} out") as process:
        wait_for("out/.urchin-scratch/*/solve-2", process)
        process.send_signal(signal.SIGSTOP)
        assert "another job" in attempt(f"{line} out --scratch elsewhere")[2]
        process.kill()
    assert os.listdir("out") == [".urchin-scratch"]
    options = "--seen-from inside" if change == "an option" else ""
    if change == "an input":
        shutil.copy2("tiles/0.laz", "copy")  # of the same size and date
        os.replace("copy", "tiles/0.laz")
    summary = cli(f"{line} out {options}")[0]
    assert summary["resumed_tasks"] > 20 if change == "nothing" else summary["resumed_tasks"] == 0
    cli(f"{line} fresh --devices 0,0 {options}")
    assert contents("out") == contents("fresh")


def test_a_stopped_job_leaves_nothing_once_its_output_is_made_another_way(cli, lump):
    urchin.write("in.ply", lump(24_000))
    with start(f"normals in.ply -o out.ply {SMALL}") as process:
        wait_for(".urchin-scratch-*/*/solve-0", process)
        process.send_signal(signal.SIGINT)
        assert "the same command goes on" in process.communicate()[1]
    cli("normals in.ply -o out.ply")
    assert sorted(os.listdir()) == ["in.ply", "out.ply"]


@pytest.fixture
def cluster():
    distributed = pytest.importorskip("distributed")
    with (
        distributed.LocalCluster(
            n_workers=2,
            threads_per_worker=1,
            host="127.0.0.1",
            dashboard_address=None,
            local_directory="dask",
        ) as own,
        own.get_client() as client,
    ):
        yield client


@pytest.mark.filterwarnings("ignore")
def test_a_cluster_that_loses_a_worker_writes_the_same_files(cli, tiles, cluster):
    line = f"normals {tiles} --as-one --memory-budget 1MiB --extra confidence,component --out-dir"
    cli(f"{line} local")
    workers = cluster.run(os.getpid)
    with start(f"{line} out --scheduler {cluster.scheduler.address}") as process:
        wait_for("out/.urchin-scratch/*/solve-*", process)
        busy = next(address for address, tasks in cluster.processing().items() if tasks)
        os.kill(workers[busy], signal.SIGKILL)
        _, err = process.communicate(timeout=200)
    assert process.returncode == 0, err
    assert contents("out") == contents("local")

    urchin.as_one(
        "normals", tiles.split(), "python", client=cluster, memory_budget="1MiB", extra="confidence,component"
    )
    assert contents("python") == contents("local")
    with pytest.raises(urchin.InputError, match="too far"):
        urchin.as_one("normals", tiles.split(), "far", client=cluster, viewpoint=(1e12, 0, 0))


def test_a_project_is_no_tile(cli, points):
    urchin.write("a.ply", points)
    cli("convert a.ply -o a.urchin")
    for command in ("normals a.ply a.urchin", "nearest a.urchin a.ply"):
        assert "no project" in attempt(f"{command} --as-one --out-dir out")[2]

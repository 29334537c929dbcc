"""Times LAZ beside laspy with lazrs, on copies of a real aerial survey laid side by side."""

import importlib.util
import statistics
from pathlib import Path

import numpy
from harness import Bench, Figures, median_milliseconds, print_table


def write_survey(source: Path, points: int, target: Path) -> None:
    import laspy

    survey = laspy.read(source)
    copy = numpy.arange(points) // len(survey.points)
    records = numpy.resize(survey.points.array, points)
    records["X"] += (copy % 10 * numpy.ptp(survey.X)).astype("i4")
    records["Y"] += (copy // 10 * numpy.ptp(survey.Y)).astype("i4")
    records["gps_time"] += copy * numpy.ptp(survey.gps_time)
    laspy.LasData(survey.header, laspy.PackedPointRecord(records, survey.point_format)).write(target)


def laz(bench: Bench) -> None:
    source = bench.data / "formats/autzen_trim.laz"
    if not source.exists() or not importlib.util.find_spec("lazrs"):
        print("\nLAZ needs the test data, and laspy with lazrs.")
        return
    import laspy

    survey, ours, theirs = (bench.scratch / f"{name}.laz" for name in ("survey", "ours", "theirs"))
    write_survey(source, bench.sizes[1], survey)
    summaries: list[Figures] = []

    def command() -> None:
        ours.unlink(missing_ok=True)
        summaries.append(
            bench.call("urchin-cli", "normals", survey, "-o", ours, "--backend", bench.backend, "--json")
        )

    whole = median_milliseconds(command, 3)
    read, write = (
        statistics.median(run["stage_ms"][name] for run in summaries) for name in ("read", "write")
    )
    with_normals = laspy.read(ours)
    peer_read = median_milliseconds(lambda: laspy.read(survey), 3)
    peer_write = median_milliseconds(lambda: with_normals.write(theirs), 3)
    print_table(
        f"LAZ to LAZ with normals, {bench.sizes[1]:,} points, ms",
        ("The whole command", "Read", "lazrs", "Write", "lazrs"),
        [[whole, read, peer_read, write, peer_write]],
    )

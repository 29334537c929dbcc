"""Times the Python module beside the C++ benchmark, and beside Open3D on the CPU."""

import os
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from typing import Any

import numpy
from harness import Bench, median_milliseconds, positions_in, print_table

OPEN3D = """
import sys, time, numpy, open3d
points = numpy.load(sys.argv[1])
times = []
for _ in range(int(sys.argv[3])):
    start = time.perf_counter()
    cloud = open3d.geometry.PointCloud(open3d.utility.Vector3dVector(points.astype(float)))
    cloud.estimate_normals(open3d.geometry.KDTreeSearchParamKNN(16))
    if sys.argv[2] == "viewpoint":
        cloud.orient_normals_towards_camera_location()
    else:
        cloud.orient_normals_consistent_tangent_plane(16)
    times.append(1000 * (time.perf_counter() - start))
print(numpy.median(times))
"""


def lidar_frame(bench: Bench) -> numpy.ndarray:
    """100,000 points of a real frame, about its sensor; without the test data, of the bench's cloud."""
    path = bench.data / "scenes/lidar64_frame.npz"
    if not path.exists():
        return positions_in(bench.cloud(100_000)).copy()
    scan = numpy.load(path)
    points = (scan["points"] - scan["sensors"][0]).astype("f4")
    # A thinned frame is filled up with copies of itself, each turned by part of the step between beams.
    copies = []
    for turn in numpy.radians(0.07 * numpy.arange(100_000 // len(points) + 1)):
        cosine, sine = numpy.cos(turn), numpy.sin(turn)
        copies.append(points @ numpy.array([[cosine, sine, 0], [-sine, cosine, 0], [0, 0, 1]], "f4"))
    return numpy.vstack(copies)[:100_000]


def python(bench: Bench) -> None:
    import urchin

    def placed(points: numpy.ndarray) -> Any:
        if bench.backend == "cpu":
            return points
        import torch

        return torch.from_numpy(points.copy()).cuda()

    def normals(points: Any, **options: Any) -> Any:
        return urchin.normals(points, backend=bench.backend, **options).normals

    def open3d(points: numpy.ndarray, mode: str, runs: int) -> float | str:
        if "OPEN3D_PYTHON" not in os.environ:
            return ""
        numpy.save(bench.scratch / "peer.npy", points)
        command = [os.environ["OPEN3D_PYTHON"], "-c", OPEN3D, bench.scratch / "peer.npy", mode, str(runs)]
        return float(subprocess.check_output(command))

    def starting(script: str) -> float:
        return median_milliseconds(lambda: subprocess.check_call([sys.executable, "-c", script]), 5)

    print_table("Importing, NumPy included", ["ms"], [[starting("import urchin") - starting("pass")]])

    cloud = bench.cloud(bench.sizes[bench.backend == "cuda"])
    library = bench.measure("stages", cloud, "auto", 5, "auto")["total"]
    points = placed(positions_in(cloud))
    normals(points)
    module = median_milliseconds(partial(normals, points), 5)
    peer = open3d(points, "tree", 1) if bench.backend == "cpu" else ""
    row = [f"{len(points):,}", library, module, 100 * (module / library - 1), peer]
    print_table("Default options, ms", ("Points", "C++", "Python", "% more", "Open3D"), [row])

    frame = lidar_frame(bench)
    points, count = placed(frame), 100 if bench.backend == "cuda" else 3
    rows = []
    for options in ({"orient": "viewpoint", "k": 16}, {"orient": "viewpoint"}, {}):
        work = partial(normals, viewpoint=(0, 0, 0), **options)
        with ThreadPoolExecutor(4) as pool:
            list(pool.map(work, 8 * [points]))
            alone = median_milliseconds(partial(work, points), count)
            together = (
                median_milliseconds(lambda work=work: list(pool.map(work, count * [points])), 1) / count
            )
        rows.append([str(options), 1000 / alone, 1000 / together])
    if peer := open3d(frame, "viewpoint", 5):
        rows.append(["Open3D", 1000 / float(peer), ""])
    print_table("Frames of 100,000 points a second, with a viewpoint", ("", "One thread", "Four"), rows)

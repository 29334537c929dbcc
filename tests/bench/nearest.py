"""The k-d tree beside CuPy's on a card, or SciPy's on the CPU."""

import importlib.util
import math
from collections.abc import Iterator
from pathlib import Path

import numpy
from harness import Bench, median_milliseconds, positions_in, print_table

Points = numpy.ndarray


def time_peer(backend: str, reference: Points, query: Points, k: int) -> tuple[float, float]:
    """The milliseconds to build and search, from the device's memory, and the mean distance."""
    if backend == "cuda":
        import cupy
        from cupyx.scipy.spatial import KDTree

        points, queries = cupy.asarray(reference), cupy.asarray(query)
        KDTree(points[:1000]).query(queries[:1000], k=k)  # compiles the kernels
        options = {}
    else:
        from scipy.spatial import KDTree

        points, queries, options = reference, query, {"workers": -1}
    means = []

    def search() -> None:
        means.append(float(KDTree(points).query(queries, k=k, **options)[0].mean(dtype="f8")))

    return median_milliseconds(search, 3), means[0]


def cases(bench: Bench) -> Iterator[tuple[str, Points, Points, int]]:
    count = bench.sizes[1]
    random = numpy.random.default_rng(1)
    both = positions_in(bench.cloud(2 * count))
    noise = 0.0005 * numpy.linalg.norm(numpy.ptp(both, axis=0))
    surface, noisy = both[:count], both[count:] + noise * random.standard_normal((count, 3), "f4")
    yield "A surface, and a noisy scan of it", surface, noisy, 1
    yield "The same", surface, noisy, 16
    yield "A filled cube", random.random((count, 3), "f4"), random.random((count, 3), "f4"), 1
    yield "8 dimensions", random.random((count // 10, 8), "f4"), random.random((count // 10, 8), "f4"), 1
    yield "16 dimensions", random.random((count // 100, 16), "f4"), random.random((count // 100, 16), "f4"), 1


def nearest(bench: Bench) -> None:
    peer = "CuPy" if bench.backend == "cuda" else "SciPy"
    has_peer = importlib.util.find_spec(peer.lower()) is not None
    files = (bench.scratch / "reference.npy", bench.scratch / "query.npy")
    rows = []
    for name, reference, query, k in cases(bench):
        for path, points in zip(files, (reference, query), strict=True):
            numpy.save(path, points.astype("f4"))
        for precision, dtype in (("float", "f4"), ("double", "f8")):
            ours = bench.call("urchin-bench-nearest", bench.backend, *files, precision, k, 5)
            total = ours["tree"] + ours["search"]
            row = [name, f"{len(query):,}", k, precision, ours["tree"], ours["search"], total, "-", "-"]
            if has_peer:
                theirs, mean = time_peer(bench.backend, *(numpy.load(f).astype(dtype) for f in files), k)
                agrees = math.isclose(mean, ours["mean"], rel_tol=1e-5)
                row[-2:] = theirs, theirs / total if agrees else f"mean {mean}, not {ours['mean']}"
            rows.append(row)
        if len(rows) == 2:
            whole = time_files(bench, *files)
    header = ("Sets", "Points in each", "k", "Precision", "tree", "search", "Total", peer, "Ratio")
    print_table("Nearest neighbours, ms", header, rows)
    print(f"\nThe first case takes {whole:,.0f} ms from files to a PLY file, with default options.")
    if not has_peer:
        print(f"\n{peer} is not installed, so its KDTree was not measured.")


def time_files(bench: Bench, reference: Path, query: Path) -> float:
    target = bench.scratch / "distances.ply"

    def run() -> None:
        target.unlink(missing_ok=True)
        bench.call(
            "urchin-cli", "nearest", reference, query, "-o", target, "--backend", bench.backend, "--json"
        )

    return median_milliseconds(run, 3)

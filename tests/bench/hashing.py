"""Hashing and search, beside PyTorch on a card and faiss on the CPU; recall; and shapes on a cloud."""

import json
import os
import statistics
import subprocess
from pathlib import Path

import numpy
from harness import Bench, Figures, median_milliseconds, print_table

FAISS_SCRIPT = """
import faiss, json, numpy, statistics, sys, time
def median(work):
    times = []
    for _ in range(3):
        start = time.perf_counter()
        work()
        times.append(1000 * (time.perf_counter() - start))
    return statistics.median(times)
vectors = numpy.load(sys.argv[1]).astype("float32")
index = faiss.IndexLSH(128, 64, True, True)
index.train(vectors[:16384])
hashing = median(lambda: (index.reset(), index.add(vectors)))
print(json.dumps({"bytes": hashing, "own": hashing, "floats": hashing,
                  "search": median(lambda: index.search(vectors[-1000:], 100)),
                  "search_one": median(lambda: index.search(vectors[-1:], 100))}))
"""

# For each of faiss's indexes, the fewest re-ranked that reach a recall, and the time of a search with those.
FAISS_RECALL_SCRIPT = """
import faiss, json, numpy, sys, timeit
base, queries, truth = (numpy.load(path) for path in sys.argv[1:4])
found = {}
for name in ("LSH256rt", "ITQ128,LSH", "RaBitQ", "PQ32x4fs", "Flat"):
    index = faiss.index_factory(128, name if name == "Flat" else name + ",RFlat")
    index.train(base)
    index.add(base)
    for factor in [] if name == "Flat" else (2, 3, 4, 6, 8, 10, 15, 20, 30, 50, 100):
        index.k_factor = factor
        rows = index.search(queries, 10)[1]
        if (rows[:, :, None] == truth[:, None, :10]).sum() >= float(sys.argv[4]) * rows.size:
            break
    rows = index.search(queries, 10)[1]
    found[name] = [0 if name == "Flat" else int(10 * index.k_factor),
                   (rows[:, :, None] == truth[:, None, :10]).sum() / rows.size,
                   1000 * min(timeit.repeat(lambda: index.search(queries, 10), number=1, repeat=5))]
print(json.dumps(found))
"""


def sift_like(bench: Bench, count: int) -> Path:
    """Blends of two real SIFT vectors, so that codes crowd as real ones do; without those, random bytes."""
    random = numpy.random.default_rng(0)
    real = bench.data / "descriptors/sift5k_base.bvecs"
    if real.exists():
        halves = numpy.fromfile(real, numpy.uint8).reshape(-1, 132)[:, 4:] // 2
    else:
        print("\nThe SIFT vectors are absent, so these are random bytes.")
        halves = random.integers(0, 128, (4800, 128), numpy.uint8)
    path = bench.scratch / "vectors.npy"
    first, second = random.integers(0, len(halves), (2, count))
    numpy.save(path, halves[first] + halves[second])
    return path


def time_torch(path: Path) -> Figures:
    import torch

    vectors = torch.from_numpy(numpy.load(path)).cuda()
    floats = vectors.float()
    planes = torch.randn(128, 64, device="cuda")
    weights = 2 ** torch.arange(7, -1, -1, device="cuda", dtype=torch.uint8)
    signs = ((floats - floats.mean(0)) @ planes).sign().half()

    def pack(values: torch.Tensor, kind: torch.dtype) -> None:
        bits = (values.to(kind) @ planes.to(kind) > 0).view(torch.uint8).view(-1, 8, 8)
        (bits * weights).sum(2, dtype=torch.uint8)
        torch.cuda.synchronize()

    def search(count: int) -> None:
        for queries in signs[-count:].split(250):
            (queries @ signs.T).topk(100).indices.cpu()

    works = {
        "bytes": lambda: pack(vectors, torch.float32),
        "half": lambda: pack(vectors, torch.float16),
        "own": lambda: pack(vectors, torch.float64),
        "floats": lambda: pack(floats, torch.float32),
        "search": lambda: search(1000),
        "search_one": lambda: search(1),
    }
    for work in works.values():
        work()
    return {name: median_milliseconds(work, 9) for name, work in works.items()}


def time_peer(bench: Bench, path: Path) -> Figures:
    if bench.backend == "cuda":
        try:
            return time_torch(path)
        except ImportError:
            print("\nPyTorch is not installed, so it was not measured.")
    elif python := os.environ.get("FAISS_PYTHON"):
        return json.loads(subprocess.check_output([python, "-c", FAISS_SCRIPT, path]))
    else:
        print("\nTo measure faiss too, set FAISS_PYTHON to a Python that has it.")
    return {}


def hashing(bench: Bench) -> None:
    count = bench.sizes[1]
    path = sift_like(bench, count)
    ours = bench.call("urchin-bench-hashing", bench.backend, "codes", path, 3 * bench.runs)
    peer = time_peer(bench, path)
    titles = {
        "bytes": "Hash bytes",
        "own": "Hash bytes with planes in doubles",
        "floats": "Hash floats",
        "search": "1,000 queries, best 100 each",
        "search_one": "One query",
    }
    rows = [
        [title, f"{ours[key]:.2f}", *((f"{peer[key]:.2f}", peer[key] / ours[key]) if peer else "--")]
        for key, title in titles.items()
    ]
    name = "PyTorch" if bench.backend == "cuda" else "faiss IndexLSH"
    print_table(f"{count:,} vectors of 128 dimensions, ms", ("", "Urchin", name, "Ratio"), rows)
    if "half" in peer:
        print(f"\nIn half precision, which gives other codes, PyTorch hashes bytes in {peer['half']:.2f} ms.")
    command = ("hash", "index", path, "-o", bench.scratch / "index", "--json", "--backend", bench.backend)
    whole = statistics.median(bench.call("urchin-cli", *command)["total_ms"] for _ in range(3))
    print(f"\nFile to file, `hash index` takes {whole:,.0f} ms, of which ITQ takes {ours['learn']:.0f}.")


def recall(bench: Bench) -> None:
    base, query, truth = (
        bench.data / f"descriptors/sift5k_{name}"
        for name in ("base.bvecs", "query.bvecs", "groundtruth.ivecs")
    )
    if not base.exists():
        print("\nRecall needs the SIFT vectors.")
        return
    common = ("--backend", bench.backend, "--json")
    search = ("hash", "search", base, query, "--truth", truth, "-o", bench.scratch / "found.ivecs", *common)
    cases = ("--rerank 0", "--rerank 100 --shortlist 100", "--rerank 100", "--rerank 500")
    rows = []
    for planes in ("random", "centred", "itq"):
        row = [planes]
        for case in cases:
            found = [
                bench.call("urchin-cli", *search, "--planes", planes, "--seed", seed, *case.split())["recall"]
                for seed in range(10)
            ]
            row.append(f"{statistics.mean(found):.3f} ({min(found):.3f})")
        rows.append(row)
    print_table("Recall@10 on sift5k: the mean of ten seeds, and the worst", ("Planes", *cases), rows)
    rows = []
    for bits in (64, 128, 256):
        runs = [
            bench.call("urchin-cli", *search, "--bits", bits, "--seed", seed, "--rerank", 100)
            for seed in range(10)
        ]
        found = [run["recall"] for run in runs]
        rows.append([bits, f"{statistics.mean(found):.3f} ({min(found):.3f})"])
    print_table("The same with 100 re-ranked", ("Bits", "Recall@10"), rows)
    equal_recall(
        bench,
        "sift5k",
        *(numpy.fromfile(path, numpy.uint8).reshape(-1, 132)[:, 4:] for path in (base, query)),
    )
    blends = numpy.load(sift_like(bench, 1_000_200))
    equal_recall(bench, "a million blends", blends[200:], blends[:200])


def equal_recall(bench: Bench, title: str, base: numpy.ndarray, queries: numpy.ndarray) -> None:
    """Times a search that has just enough re-ranked for a recall@10 of 0.9, beside faiss's."""
    wanted = 0.9
    floats = base.astype(numpy.float32)
    squares = (floats**2).sum(1)
    truth = numpy.array([(squares - 2 * (floats @ query)).argsort(kind="stable")[:10] for query in queries])
    arrays = {"base": base, "queries": queries, "truth": truth.astype(numpy.int32)}
    paths = [bench.scratch / f"{name}.npy" for name in arrays]
    for path, array in zip(paths, arrays.values(), strict=True):
        numpy.save(path, array)
    search = ("hash", "search", *paths[:2], "--truth", paths[2], "-o", bench.scratch / "found.ivecs")
    index, common = bench.scratch / "index", ("--backend", bench.backend, "--json")
    found = {}
    for bits in (128, 256):
        bench.call("urchin-cli", "hash", "index", paths[0], "-o", index, "--bits", bits, *common)
        for rerank in (20, 30, 40, 60, 80, 100, 150, 200, 300, 500, 1000):
            command = ("urchin-cli", *search, "--index", index, "--rerank", rerank, *common)
            if (share := bench.call(*command)["recall"]) >= wanted:
                break
        stages = [bench.call(*command)["stage_ms"] for _ in range(5)]
        found[f"Urchin, {bits} bits"] = [rerank, share, min(run["search"] for run in stages)]
    if python := os.environ.get("FAISS_PYTHON"):
        peer = json.loads(subprocess.check_output([python, "-c", FAISS_RECALL_SCRIPT, *paths, str(wanted)]))
        found |= {f"faiss {name}": figures for name, figures in peer.items()}
    rows = [[name, rerank, f"{share:.3f}", time] for name, (rerank, share, time) in found.items()]
    print_table(f"{len(queries)} queries in {title}", ("Index", "Re-ranked", "Recall@10", "ms"), rows)


def shapes(bench: Bench) -> None:
    stages = ("descriptors", "planes", "hash", "pick")
    runs = [bench.call("urchin-bench-hashing", bench.backend, "shapes", size, 21) for size in bench.sizes]
    rows = [[f"{run['points']:,}", *(run[stage] for stage in stages)] for run in runs]
    print_table("Similar shapes, ms", ("Points", *stages), rows)

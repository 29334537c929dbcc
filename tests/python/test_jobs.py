"""Threads, Ctrl-C, progress, and what importing costs."""

import signal
import subprocess
import sys
import threading
from concurrent.futures import ThreadPoolExecutor

import pytest
import urchin


def test_threads_get_what_one_would_and_may_share_a_cloud(lump):
    shared = urchin.normals(lump(), k=8, orient="mst")

    def work(seed):
        return urchin.nearest(shared, urchin.normals(lump(1500, seed))).distance.tobytes()

    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(work, range(8))) == list(map(work, range(8)))


def test_python_runs_while_a_job_does(lump):
    stages, seen = [], []
    cloud = urchin.Cloud(lump(100_000))
    worker = threading.Thread(
        target=urchin.normals,
        args=[cloud],
        kwargs=dict(backend="cpu", progress=lambda *own: stages.append(own)),
    )
    worker.start()
    while worker.is_alive():
        seen.append(len(stages))
    # Were the GIL held, this thread would only get a turn at each report.
    assert len(seen) > 1000 * len(stages) and stages[0][0] == "prepare"
    assert all(0 <= fraction <= 1 for _, fraction in stages)


def test_ctrl_c_stops_a_job_and_the_next_one_works(lump, points):
    stages = []

    def interrupt(stage, _fraction):
        stages.append(stage)
        if stage == "neighbours" and stages.count(stage) == 1:
            threading.Timer(0.001, signal.raise_signal, [signal.SIGINT]).start()

    with pytest.raises(KeyboardInterrupt):
        urchin.normals(lump(400_000), backend="cpu", progress=interrupt)
    assert "confidence" not in stages
    assert urchin.normals(points).components == 1


def test_an_exception_from_the_progress_function_cancels(points):
    with pytest.raises(ZeroDivisionError):
        urchin.mesh(points, progress=lambda stage, fraction: 1 / 0)


def test_progress_is_printed_only_where_asked(points, capfd):
    urchin.normals(points)
    assert capfd.readouterr() == ("", "")
    urchin.normals(points, progress=True)
    assert "neighbours" in capfd.readouterr().err


def test_importing_loads_no_window_and_no_driver():
    maps = subprocess.check_output(
        [sys.executable, "-c", "import urchin; print(open('/proc/self/maps').read())"], text=True
    )
    assert "urchin_kernels" in maps
    assert not [name for name in ("libQt", "libvtk", "libcuda.", "libGL") if name in maps]


def test_a_forked_child_and_a_thread_that_outlives_the_main_one_can_work():
    script = """
import multiprocessing, threading, numpy, urchin
def count(seed):
    return len(urchin.thin(numpy.random.default_rng(seed).random((50000, 3)), points=9, backend="cpu"))
count(0)
with multiprocessing.get_context("fork").Pool(2) as pool:
    print(pool.map(count, [1, 2]))
threading.Timer(0.1, lambda: print(count(3))).start()
"""
    assert subprocess.check_output([sys.executable, "-c", script], text=True, timeout=60) == "[9, 9]\n9\n"

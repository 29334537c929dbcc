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


def test_python_ends_cleanly_while_a_daemon_thread_works():
    script = """
import threading, numpy, urchin
started = threading.Event()
def work():
    points = numpy.random.default_rng(1).random((200000, 3))
    while True:
        urchin.normals(points, backend="cpu", progress=lambda *_: started.set())
threading.Thread(target=work, daemon=True).start()
started.wait()
"""
    done = subprocess.run([sys.executable, "-c", script], capture_output=True, timeout=60)
    assert (done.returncode, done.stderr) == (0, b"")


def test_threads_all_see_an_edit(lump):
    for _ in range(10):
        cloud = urchin.Cloud(lump(20_000))
        cloud.points += 1
        with ThreadPoolExecutor(4) as pool:
            copies = list(pool.map(lambda own: (own.x, urchin.Cloud(own).points)[1], 4 * [cloud]))
        assert all((own == lump(20_000) + 1).all() for own in copies)


@pytest.mark.parametrize("imports", ["scipy.io, scipy.spatial, urchin", "urchin, scipy.io"])
def test_it_shares_a_process_with_another_cpp_library(imports):
    pytest.importorskip("scipy")
    script = f"""
import numpy, {imports}
scipy.io.mmwrite("m.mtx", numpy.eye(2) * 7)
assert (scipy.io.mmread("m.mtx") == numpy.eye(2) * 7).all()
urchin.write("a.laz", urchin.Cloud(numpy.eye(3), units="m"))
assert len(urchin.read("a.laz")) == 3
"""
    subprocess.run([sys.executable, "-W", "ignore", "-c", script], check=True)

"""Where a call runs, and what it reports."""

import atexit
import json
import queue
import sys
import threading
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, nullcontext, suppress
from dataclasses import dataclass
from typing import Any, Literal, TypeAlias, TypedDict

import numpy

from . import _native
from ._messages import DeviceError, InputError, warn

Backend: TypeAlias = Literal["auto", "cuda", "cpu"]
Progress: TypeAlias = bool | Callable[[str, float], object]


class JobOptions(TypedDict, total=False):
    """The keywords of every function that uses a device. `urchin.normals` describes them."""

    backend: Backend
    devices: int | Sequence[int] | None
    memory_budget: int | str | None
    progress: Progress


class Summary(dict[str, Any]):
    """An object of the command line's JSON, whose keys are attributes too."""

    def __getattr__(self, key: str) -> Any:
        if key not in self:
            raise AttributeError(f"there is no {key!r}; there are {', '.join(self)}")
        return self[key]


class Report:
    """A result whose summary's keys are its attributes."""

    summary: Summary

    def __getattr__(self, key: str) -> Any:
        return getattr(self.__dict__.get("summary", Summary()), key)

    def __dir__(self) -> list[str]:
        return [*super().__dir__(), *self.summary]


@dataclass
class Job:
    native: _native.Job
    stream: int

    @property
    def summary(self) -> Summary:
        """Once the job has ended."""
        summary: Summary = json.loads(self.native.summary, object_hook=Summary)
        return summary


# Cards that no job is using, by the card that was asked for. Each has kept its stream and its pool of memory,
# since making those anew takes longer than a small job.
_idle: defaultdict[str, queue.SimpleQueue[_native.Workers]] = defaultdict(queue.SimpleQueue)


@contextmanager
def _workers(options: JobOptions, card: int | None) -> Iterator[_native.Workers]:
    backend, chosen, budget = (
        options.get("backend", "auto"),
        options.get("devices"),
        options.get("memory_budget"),
    )
    if backend not in ("auto", "cuda", "cpu"):
        raise InputError(f'backend is "auto", "cuda" or "cpu", and not {backend!r}')
    if chosen is None and card is not None and backend != "cpu":
        backend, chosen = "cuda", card
    numbers = (
        ""
        if chosen is None
        else ",".join(map(str, [chosen] if isinstance(chosen, int) else numpy.ravel(chosen)))
    )
    may_keep = backend != "cpu" and budget is None and "," not in numbers
    workers = None
    with suppress(queue.Empty):
        workers = _idle[numbers].get_nowait() if may_keep else None
    workers = workers or _native.Workers.open(backend, numbers, "" if budget is None else str(budget))
    try:
        yield workers
    except DeviceError:
        may_keep = False
        raise
    finally:
        if may_keep and workers.stream:
            _idle[numbers].put(workers)


class _DaemonJobs:
    """Python ends without waiting for daemon threads, and would take the libraries from under their jobs."""

    def __init__(self) -> None:
        self._running: set[_native.Job] = set()
        self._is_ending = False
        self._changed = threading.Condition()

    @contextmanager
    def watching(self, job: _native.Job) -> Iterator[None]:
        with self._changed:
            if self._is_ending:
                raise SystemExit  # which ends a thread in silence
            self._running.add(job)
        try:
            yield
        finally:
            with self._changed:
                self._running.remove(job)
                self._changed.notify()

    def end(self) -> None:
        with self._changed:
            self._is_ending = True
            for job in self._running:
                job.abandon()
            self._changed.wait_for(lambda: not self._running, timeout=10)


_daemon_jobs = _DaemonJobs()
atexit.register(_daemon_jobs.end)


def _print_progress(stage: str, fraction: float) -> None:
    print(f"\r{stage:<12}{fraction:4.0%}", end="", file=sys.stderr, flush=True)


@contextmanager
def host_job(
    progress: Progress = False, workers: _native.Workers | None = None, is_brief: bool = False
) -> Iterator[Job]:
    """A job that needs no device, unless it is given one. Its notes become warnings when it ends.

    A brief one runs on this thread, and so does not heed Ctrl-C until then.
    """
    listener = progress if callable(progress) else _print_progress if progress else None
    job = Job(_native.Job(workers, listener, is_brief), workers.stream if workers else 0)
    try:
        with _daemon_jobs.watching(job.native) if threading.current_thread().daemon else nullcontext():
            yield job
    finally:
        if listener is _print_progress:
            print("\r" + 16 * " ", end="\r", file=sys.stderr, flush=True)
    if notes := job.native.notes:
        warn(notes)


@contextmanager
def device_job(options: JobOptions, card: int | None = None, is_brief: bool = False) -> Iterator[Job]:
    """`card` holds the input, and is where the job runs unless the options say otherwise."""
    for key in options.keys() - JobOptions.__optional_keys__:
        raise TypeError(f"unexpected keyword argument {key!r}")
    with (
        _workers(options, card) as workers,
        host_job(options.get("progress", False), workers, is_brief) as job,
    ):
        yield job


def devices() -> list[Summary]:
    """The NVIDIA cards and then the CPU, each with its backend, index, name, memory_bytes and obstacle."""
    found: list[Summary] = json.loads(_native.survey_devices(), object_hook=Summary)
    return found


def release_memory() -> None:
    """Gives back the cards' memory that is kept from one call for the next. Clouds keep their own."""
    for waiting in list(_idle.values()):
        with suppress(queue.Empty):
            while True:
                waiting.get_nowait().trim()

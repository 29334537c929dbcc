"""Labelled transition systems, and their strong bisimulation."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Unpack

import numpy
from numpy.typing import NDArray

from . import _native
from ._arrays import Array, FilePath, existing, on_host, triples
from ._jobs import JobOptions, Report, Summary, device_job, host_job
from ._messages import InputError

__all__ = ["Marks", "Reduction", "System", "bisimilar", "marks", "reduce"]


def _numbered(transitions: Iterable[tuple[int, str, int]]) -> tuple[Array, list[str]]:
    numbers: dict[str, int] = {}
    rows = []
    for source, label, target in transitions:
        if not isinstance(label, str):
            raise TypeError(f"a label is text, and not {label!r}; for numbers, give their texts as labels=")
        rows.append((source, numbers.setdefault(label, len(numbers)), target))
    return rows or numpy.empty((0, 3), int), list(numbers)


class System:
    """States that are counted from 0, and transitions between them.

    Args:
        transitions: (source, label, target) for each. With `labels`, an array of shape (n, 3), in which a
            label is a place in that list.
        states: How many there are; by default, as many as the transitions and the initial state need.
    """

    def __init__(
        self,
        transitions: Iterable[tuple[int, str, int]] | Array,
        *,
        labels: Sequence[str] | None = None,
        states: int | None = None,
        initial: int = 0,
    ) -> None:
        if labels is None:
            transitions, labels = _numbered(transitions)
        rows = triples(on_host(transitions, "transitions"), "transitions")
        if rows.dtype.kind not in "iu":
            raise TypeError(f"states must be integers, and not {rows.dtype}")
        if states is None:
            states = int(rows[:, ::2].max(initial=initial)) + 1
        if (
            min(rows.min(initial=0), states, initial) < 0
            or max(rows.max(initial=0), states, initial, len(rows)) > _native.largest_system
        ):
            raise InputError(f"states and transitions are counted from 0 to {_native.largest_system:,}")
        if len(set(labels)) < len(labels) or any("\n" in label or "\r" in label for label in labels):
            raise InputError("labels must be distinct, and each on one line")
        texts = [label.encode(errors="surrogateescape") for label in labels]
        with host_job() as job:
            self._native = _native.System.make(
                numpy.ascontiguousarray(rows, "uint32"), texts, states, initial, job.native
            )

    @classmethod
    def _of(cls, native: _native.System) -> "System":
        system = cls.__new__(cls)
        system._native = native
        return system

    @classmethod
    def open(cls, path: FilePath) -> "System":
        """From an Aldebaran .aut file."""
        with host_job() as job:
            return cls._of(_native.System.read(existing(path), job.native))

    def save(self, path: FilePath) -> None:
        """As .aut or .dot."""
        with host_job() as job:
            self._native.save(path, job.native)

    @property
    def states(self) -> int:
        return self._native.states

    @property
    def initial(self) -> int:
        return self._native.initial

    @property
    def labels(self) -> list[str]:
        """In the order of their bytes."""
        return [label.decode(errors="surrogateescape") for label in self._native.labels()]

    @property
    def transitions(self) -> NDArray[numpy.uint32]:
        """A copy, of shape (n, 3): the source, the label's place in `labels`, and the target."""
        return self._native.transitions().reshape(-1, 3)


@dataclass(frozen=True, eq=False)
class Reduction(Report):
    classes: NDArray[numpy.uint32]  # for each state, its state in the quotient
    quotient: System
    summary: Summary


@dataclass(frozen=True, eq=False)
class Marks(Report):
    """A state and a label that leaves it share the slot `mark_offset[source] + order[transition]`."""

    sorted_transitions: NDArray[numpy.uint32]
    order: NDArray[numpy.uint32]
    mark_count: NDArray[numpy.uint32]
    mark_offset: NDArray[numpy.uint32]
    summary: Summary


def _native_of(system: System | FilePath) -> _native.System:
    return (system if isinstance(system, System) else System.open(system))._native


def reduce(system: System | FilePath, **options: Unpack[JobOptions]) -> Reduction:
    """The quotient under the coarsest strong bisimulation, unreachable states included."""
    with device_job(options) as job:
        classes, quotient = _native_of(system).reduce(job.native)
    return Reduction(classes, System._of(quotient), job.summary)


def bisimilar(first: System | FilePath, second: System | FilePath, **options: Unpack[JobOptions]) -> bool:
    """Whether their initial states are strongly bisimilar."""
    with device_job(options) as job:
        return _native_of(first).compare(_native_of(second), job.native)


def marks(system: System | FilePath, **options: Unpack[JobOptions]) -> Marks:
    """Sort the transitions, and give each state's labels their slots."""
    with device_job(options) as job:
        transitions, order, count, offset = _native_of(system).marks(job.native)
    return Marks(transitions.reshape(-1, 3), order, count, offset, job.summary)

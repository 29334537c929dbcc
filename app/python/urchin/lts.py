"""Labelled transition systems, and their bisimulation."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Literal, Unpack

import numpy
from numpy.typing import NDArray

from . import _native
from ._arrays import Array, FilePath, existing, on_host, triples
from ._jobs import JobOptions, Report, Summary, device_job, host_job
from ._messages import InputError

__all__ = ["Comparison", "Marks", "Reduction", "System", "bisimilar", "compare", "marks", "reduce"]

Equivalence = Literal["strong", "branching", "divergence-branching", "weak"]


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


def _hiding(systems: list[System | FilePath], hide: str | Iterable[str]) -> list[_native.System]:
    natives = [_native_of(system) for system in systems]
    names = [name.encode(errors="surrogateescape") for name in ([hide] if isinstance(hide, str) else hide)]
    if not names:
        return natives
    with host_job() as job:
        return _native.System.hide(natives, names, job.native)


def reduce(
    system: System | FilePath,
    *,
    equivalence: Equivalence = "strong",
    hide: str | Iterable[str] = (),
    **options: Unpack[JobOptions],
) -> Reduction:
    """The quotient under the coarsest bisimulation, unreachable states included.

    `hide` names actions to make internal, as "i" and "tau" are for all but strong bisimulation.
    """
    [native] = _hiding([system], hide)
    with device_job(options) as job:
        classes, quotient = native.reduce(equivalence, job.native)
    return Reduction(classes, System._of(quotient), job.summary)


@dataclass(frozen=True)
class Comparison:
    bisimilar: bool
    holds_for: int | None = None  # 0 for the first system, and 1 for the second
    formula: str | None = None  # which holds for only that one; None if no short one was found


def compare(
    first: System | FilePath,
    second: System | FilePath,
    *,
    equivalence: Equivalence = "strong",
    hide: str | Iterable[str] = (),
    **options: Unpack[JobOptions],
) -> Comparison:
    """Whether their initial states are bisimilar, and if not, why."""
    one, other = _hiding([first, second], hide)
    with device_job(options) as job:
        alike, difference = one.compare(other, equivalence, job.native)
    return Comparison(alike, *(difference or (None, None)))


def bisimilar(
    first: System | FilePath,
    second: System | FilePath,
    *,
    equivalence: Equivalence = "strong",
    hide: str | Iterable[str] = (),
    **options: Unpack[JobOptions],
) -> bool:
    """Whether their initial states are."""
    return compare(first, second, equivalence=equivalence, hide=hide, **options).bisimilar


def marks(system: System | FilePath, **options: Unpack[JobOptions]) -> Marks:
    """Sort the transitions, and give each state's labels their slots."""
    with device_job(options) as job:
        transitions, order, count, offset = _native_of(system).marks(job.native)
    return Marks(transitions.reshape(-1, 3), order, count, offset, job.summary)

"""Exact nearest neighbours, in any dimension up to 16."""

from dataclasses import dataclass
from typing import Literal, Unpack

from . import _native
from ._arrays import Array, home_of, lent, on_host, reals
from ._cloud import Cloud
from ._jobs import JobOptions, Report, Summary, device_job
from ._messages import InputError, warn


@dataclass(frozen=True, eq=False)
class Neighbours(Report):
    """For each query its k nearest rows of the reference: nearest first, and equals by row."""

    indices: Array  # (n, k) of int64; -1 for a query that is not finite
    distances: Array  # (n, k) of float64; NaN for such a query
    summary: Summary


def _table(value: Cloud | Array, name: str) -> Array:
    array = reals(value.points if isinstance(value, Cloud) else value, name)
    if array.ndim != 2 or len(array) == 0 or not 1 <= array.shape[1] <= _native.most_dimensions:
        raise InputError(
            f"the {name} must have the shape (n, d), with at least one row and d from 1 to "
            f"{_native.most_dimensions}, and not {tuple(array.shape)}"
        )
    return array


def neighbours(
    reference: Cloud | Array,
    query: Cloud | Array,
    *,
    k: int = 1,
    precision: Literal["float", "double"] = "double",
    **options: Unpack[JobOptions],
) -> Neighbours:
    """Find each query's k nearest rows of the reference, by their numbers as they are.

    `urchin.nearest` compares clouds instead: it converts their units, and gives signed distances as a field.
    """
    tables = _table(reference, "reference"), _table(query, "query")
    home = home_of(tables[1])
    if any(home_of(table).card is not None for table in tables):
        warn(["neighbours has taken the points from the card through the host's memory."])
    with device_job(options, home.card) as job:
        fixed, asked = (lent(on_host(table, "points"), job) for table in tables)
        rows, distances = _native.find_neighbours(fixed, asked, str(k), precision, job.native)
    indices = rows.view("int32").astype("int64")
    shape = (len(asked), -1)
    return Neighbours(home.adopt(indices.reshape(shape)), home.adopt(distances.reshape(shape)), job.summary)

"""From the caller's arrays to a cloud's columns."""

from collections.abc import Mapping
from typing import TypeAlias

import numpy

from ._arrays import Array, Home, home_of, lent, numbers, on_host, reals, triples
from ._messages import InputError
from ._native import Cloud as NativeCloud

POINTS, NORMALS, COLOURS = ("x", "y", "z"), ("nx", "ny", "nz"), ("red", "green", "blue")
TRIANGLES = ()  # they are no fields

# Arrays by the names of their columns.
Columns: TypeAlias = dict[tuple[str, ...], Array]


def _column(value: object, name: str) -> Array:
    if name == "crs":
        raise TypeError(
            "a coordinate system comes only from a file; urchin.Cloud(cloud, ...) keeps the cloud's"
        )
    array = numbers(value, name)
    if array.ndim != 1:
        raise InputError(
            f"the field {name} must have the shape (n,), and not {tuple(array.shape)}; "
            "only points, normals, colours and triangles have three columns"
        )
    return array[:, None]


def named_columns(fields: Mapping[str, object]) -> Columns:
    columns: Columns = {}
    for given, value in fields.items():
        name = given.lower() if given.lower() in POINTS + NORMALS + COLOURS else given
        if (name,) in columns:
            raise InputError(f"two fields are called {name}")
        columns[(name,)] = _column(value, given)
    return columns


def columns_of_points(points: Array) -> Columns:
    names = getattr(getattr(points, "dtype", None), "names", None)
    if isinstance(points, Mapping):
        names = list(points)
    elif hasattr(points, "columns") and any(isinstance(name, str) for name in points.columns):  # a data frame
        names = list(map(str, points.columns))
    if names is None:
        return {POINTS: triples(reals(points, "points"), "points")}
    if not {name.lower() for name in names} >= set(POINTS):
        raise InputError(f"the points must have the fields x, y and z, and not only {', '.join(names)}")
    return named_columns(
        {name: reals(points[name], name) if name.lower() in POINTS else points[name] for name in names}
    )


def native_cloud(base: NativeCloud | None, columns: Columns, units: str = "") -> NativeCloud:
    corners = None
    if TRIANGLES in columns:
        corners = triples(on_host(columns.pop(TRIANGLES), "triangles"), "triangles")
        if corners.dtype.kind not in "iu":
            raise TypeError(f"triangles must hold integers, and not {corners.dtype}")
        if corners.size == 0 or corners.min() < 0 or corners.max() >= 2**31:
            raise InputError("triangles must have at least one row, and hold rows of the points")
        corners = numpy.ascontiguousarray(corners, "uint32")
    rows = len(next(iter(columns.values()))) if base is None else base.rows
    for names, array in columns.items():
        if len(array) != rows:
            name = "normals" if names == NORMALS else "colours" if names == COLOURS else names[0]
            raise InputError(
                f"{name} must have a row for each of the {rows:,} points, and not {len(array):,}"
            )
    homes = [home_of(array) for array in columns.values()]
    with next((home for home in homes if home.card is not None), Home()).job() as job:
        arrays = [(names, lent(array, job)) for names, array in columns.items()]
        return NativeCloud.make(base, arrays, corners, units, job.native)

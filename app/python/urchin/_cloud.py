"""A cloud or a mesh, whose fields are arrays."""

import os
from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING, Any, TypeAlias

import numpy

from . import _native
from ._arrays import (
    Array,
    FilePath,
    Home,
    are_equal,
    as_array,
    existing,
    home_of,
    lent,
    numbers,
    on_host,
    reals,
    triples,
)
from ._jobs import Progress, host_job
from ._messages import InputError
from ._native import Cloud as NativeCloud

if TYPE_CHECKING:
    from ._project import Project

_POINTS, _NORMALS, _COLOURS = ("x", "y", "z"), ("nx", "ny", "nz"), ("red", "green", "blue")
_TRIANGLES = ()  # they are no fields

# Arrays by the names of their columns.
_Columns: TypeAlias = dict[tuple[str, ...], Array]


def _column(value: object, name: str) -> Array:
    array = numbers(value, name)
    if array.ndim != 1:
        raise InputError(
            f"the field {name} must have the shape (n,), and not {tuple(array.shape)}; "
            "only points, normals, colours and triangles have three columns"
        )
    return array[:, None]


def _named_columns(fields: Mapping[str, object]) -> _Columns:
    columns: _Columns = {}
    for given, value in fields.items():
        name = given.lower() if given.lower() in _POINTS + _NORMALS + _COLOURS else given
        if (name,) in columns:
            raise InputError(f"two fields are called {name}")
        columns[(name,)] = _column(value, given)
    return columns


def _columns_of_points(points: Array) -> _Columns:
    names = getattr(getattr(points, "dtype", None), "names", None)
    if isinstance(points, Mapping):
        names = list(points)
    if names is None:
        return {_POINTS: triples(reals(points, "points"), "points")}
    if not {name.lower() for name in names} >= set(_POINTS):
        raise InputError(f"the points must have the fields x, y and z, and not only {', '.join(names)}")
    return _named_columns(
        {name: reals(points[name], name) if name.lower() in _POINTS else points[name] for name in names}
    )


def _made(base: NativeCloud | None, columns: _Columns, units: str = "") -> NativeCloud:
    corners = None
    if _TRIANGLES in columns:
        corners = triples(on_host(columns.pop(_TRIANGLES), "triangles"), "triangles")
        if corners.dtype.kind not in "iu":
            raise TypeError(f"triangles must hold integers, and not {corners.dtype}")
        if corners.size == 0 or corners.min() < 0 or corners.max() >= 2**31:
            raise InputError("triangles must have at least one row, and hold rows of the points")
        corners = numpy.ascontiguousarray(corners, "uint32")
    homes = [home_of(array) for array in columns.values()]
    with next((home for home in homes if home.card is not None), Home()).job() as job:
        arrays = [(names, lent(array, job)) for names, array in columns.items()]
        return NativeCloud.make(base, arrays, corners, units, job.native)


def _decoded(text: bytes) -> str:
    return text.decode(errors="surrogateescape")


class Cloud:
    """Points and their fields; with triangles, a mesh.

    `points` is an array of shape (n, 3), or has fields x, y and z, as a structured array or a dict may. It
    can also be a Cloud, whose other fields and coordinate system are then kept. Each further keyword is a
    field of shape (n,). `units` is as in "m" or "degree,degree,m". Everything is copied.

    A field is an attribute, or `cloud["name"]`. It is an array of the library that the points came in, and on
    their device. What you write into it counts in every later use of the cloud.
    """

    _native: NativeCloud
    _home: Home
    _project: "Project | None"
    _applied: NativeCloud | None  # with a project's edits in its fields
    _handed_out: _Columns

    def __init__(
        self,
        points: "CloudLike",
        *,
        normals: Array = None,
        colours: Array = None,
        triangles: Array = None,
        units: str = "",
        **fields: Array,
    ) -> None:
        base = as_cloud(points) if isinstance(points, Cloud | str | os.PathLike) else None
        columns = {} if base is not None else _columns_of_points(points)
        home = base._home if base is not None else home_of(next(iter(columns.values())))
        if normals is not None:
            columns[_NORMALS] = triples(reals(normals, "normals"), "normals")
        if colours is not None:
            columns[_COLOURS] = triples(numbers(colours, "colours"), "colours")
        if triangles is not None:
            columns[_TRIANGLES] = as_array(triangles, "triangles")
        columns |= _named_columns(fields)
        self._hold(_made(None if base is None else base._exported(), columns, units), home)

    def _hold(self, native: NativeCloud, home: Home, project: "Project | None" = None) -> None:
        vars(self).update(_native=native, _home=home, _project=project, _applied=None, _handed_out={})

    @classmethod
    def _of(cls, native: NativeCloud, home: Home, project: "Project | None" = None) -> "Cloud":
        cloud = cls.__new__(cls)
        cloud._hold(native, home, project)
        return cloud

    def _shown(self) -> NativeCloud:
        """As its arrays have it."""
        if self._applied is None:
            if not self._native.has_edits:
                return self._native
            with host_job() as job:
                self._applied = self._native.with_edits_applied(job.native)
        return self._applied

    def _current(self) -> NativeCloud:
        """With what the caller has written into its arrays."""
        changed = {
            names: array.reshape(len(array), -1)
            for names, array in list(self._handed_out.items())
            if not are_equal(array, self._copy_of(names))
        }
        if changed and self._project is not None:
            raise InputError(
                "an array of a project's cloud has been changed, which its history cannot record; "
                "give a copy of the array to urchin.Cloud, and add that to the project"
            )
        if changed:
            self._native = self._applied = _made(self._shown(), changed)
            # Another array of the same fields is now behind, and must not pass for a later change.
            for names, array in self._handed_out.items():
                array[...] = self._copy_of(names)
        return self._shown() if self._project is None else self._native

    def _exported(self) -> NativeCloud:
        self._current()
        return self._shown()

    def _copy_of(self, names: tuple[str, ...]) -> Array:
        shown = self._shown()
        if names == _TRIANGLES:
            return self._copy_of_triangles()
        types = {_decoded(name).lower(): dtype for name, dtype, _ in shown.fields()}
        if not all(name.lower() in types for name in names):
            raise AttributeError
        dtype = numpy.result_type(*(types[name.lower()] for name in names)).name
        array = self._home.empty((shown.rows, len(names)), dtype)
        with self._home.job() as job:
            shown.copy_fields(names, lent(array, job), job.native)
        return array if len(names) > 1 else array[:, 0]

    def _copy_of_triangles(self) -> Array:
        made: list[Array] = []
        with self._home.job() as job:

            def make(rows: int) -> Array:
                made.append(self._home.empty((rows, 3), "int32"))
                return lent(made[0], job)

            self._shown().copy_triangles(make, job.native)
        if not made:
            raise AttributeError
        return made[0]

    def _array(self, names: tuple[str, ...]) -> Array:
        if names not in self._handed_out:
            self._handed_out.setdefault(names, self._copy_of(names))
        return self._handed_out[names]

    @property
    def points(self) -> Array:
        """(n, 3), in the type that they came in; float64 once they have been moved."""
        return self._array(_POINTS)

    @property
    def vertices(self) -> Array:
        """A mesh's word for its points."""
        return self.points

    @property
    def normals(self) -> Array:
        """(n, 3). Computed ones are float32, and 0 0 0 where there is none."""
        return self._array(_NORMALS)

    @property
    def colours(self) -> Array:
        """(n, 3): red, green and blue, in the file's own range."""
        return self._array(_COLOURS)

    @property
    def triangles(self) -> Array:
        """(m, 3) of int32: rows of the vertices, anticlockwise as seen from the front."""
        return self._array(_TRIANGLES)

    @property
    def fields(self) -> list[str]:
        """Their names, in the order of an export."""
        return [_decoded(name) for name, _, _ in self._native.fields()]

    @property
    def name(self) -> str:
        return _decoded(self._native.name)

    @property
    def crs(self) -> str:
        """The coordinate system, as its file gave it; else empty."""
        return _decoded(self._native.crs)

    @property
    def units(self) -> str:
        """Empty if they are not known."""
        return _decoded(self._native.units)

    @property
    def project(self) -> "Project":
        """The project that it belongs to: for a result, the one that has the step."""
        if self._project is None:
            raise InputError("the cloud belongs to no project; urchin.Project(cloud) makes one")
        return self._project

    def __len__(self) -> int:
        return self._native.rows

    def __contains__(self, name: str) -> bool:
        return name.lower() in map(str.lower, self.fields)

    def __getitem__(self, name: str) -> Array:
        """In any letter case. A field of text or of lists is a list, which is a copy."""
        fields = {_decoded(own): (dtype, kind) for own, dtype, kind in self._native.fields()}
        matches = [own for own in fields if own.lower() == str(name).lower()]
        if not matches:
            raise KeyError(f"the cloud has no field {name!r}; it has {', '.join(fields)}")
        name = name if name in matches else matches[0]
        dtype, kind = fields[name]
        if kind == "number":
            return self._array((name,))
        values, starts = self._shown().list_field(name)
        rows = numpy.split(numpy.frombuffer(values, dtype).copy(), starts[1:-1])
        return [_decoded(row.tobytes()) for row in rows] if kind == "text" else rows

    def __getattr__(self, name: str) -> Any:
        if name.startswith("_"):
            raise AttributeError(name)
        if name not in self:
            raise AttributeError(f"the cloud has no {name}; its fields are {', '.join(self.fields)}")
        return self[name]

    def __setattr__(self, name: str, value: object) -> None:
        # `cloud.points += shift` sets the array that it has just changed.
        if name.startswith("_"):
            super().__setattr__(name, value)
        elif value is not getattr(self, name, None):
            raise AttributeError(
                f"write into the array, or make another cloud: urchin.Cloud(cloud, {name}=...)"
            )

    def __dir__(self) -> list[str]:
        return [*super().__dir__(), *self.fields]

    def __repr__(self) -> str:
        return f"<{type(self).__name__} {self.name!r}: {len(self):,} points with {', '.join(self.fields)}>"


CloudLike: TypeAlias = Cloud | FilePath | Mapping[str, Array] | Sequence[Sequence[float]] | Array


def read_cloud(path: FilePath, options: Mapping[str, str], progress: Progress = False) -> Cloud:
    texts = [(name, os.fsencode(text)) for name, text in options.items() if text]
    with host_job(progress) as job:
        project = _native.Project.read(existing(path), texts, job.native)
    ids = project.ids()
    if len(ids) != 1:
        raise InputError(f"{os.fspath(path)} holds {len(ids)} clouds; open it with urchin.Project.open")
    return Cloud._of(project.cloud(ids[0]), Home())


def as_cloud(value: CloudLike) -> Cloud:
    if isinstance(value, Cloud):
        return value
    return read_cloud(value, {}) if isinstance(value, str | os.PathLike) else Cloud(value)

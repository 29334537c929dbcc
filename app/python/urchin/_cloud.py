"""A cloud or a mesh, whose fields are arrays."""

import os
import threading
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
    is_same_array,
    lent,
    numbers,
    reals,
    triples,
)
from ._columns import (
    COLOURS,
    NORMALS,
    POINTS,
    TRIANGLES,
    Columns,
    columns_of_points,
    named_columns,
    native_cloud,
)
from ._jobs import Progress, host_job
from ._messages import InputError
from ._native import Cloud as NativeCloud
from ._pickling import bytes_of_project, project_of_bytes

if TYPE_CHECKING:
    from ._project import Project


def _decoded(text: bytes) -> str:
    return text.decode(errors="surrogateescape")


class Cloud:
    """Points and their fields; with triangles, a mesh.

    `points` is an array of shape (n, 3), or has fields x, y and z, as a record array, a dict or a data frame
    may. It can also be a Cloud, whose other fields and coordinate system are then kept. Each further keyword
    is a field of shape (n,). `units` is as in "m" or "degree,degree,m". Everything is copied.

    A field is an attribute, or `cloud["name"]`. It is an array of the library that the points came in, and on
    their device. What you write into it counts in every later use of the cloud. A project's are read-only.
    """

    _native: NativeCloud
    _home: Home
    _project: "Project | None"
    _applied: NativeCloud | None  # with a project's edits in its fields
    _handed_out: Columns
    _lock: threading.RLock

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
        columns = {} if base is not None else columns_of_points(points)
        home = base._home if base is not None else home_of(next(iter(columns.values())))
        if normals is not None:
            columns[NORMALS] = triples(reals(normals, "normals"), "normals")
        if colours is not None:
            columns[COLOURS] = triples(numbers(colours, "colours"), "colours")
        if triangles is not None:
            columns[TRIANGLES] = as_array(triangles, "triangles")
        columns |= named_columns(fields)
        self._hold(native_cloud(None if base is None else base._exported(), columns, units), home)

    def _hold(self, native: NativeCloud, home: Home, project: "Project | None" = None) -> None:
        vars(self).update(
            _native=native,
            _home=home,
            _project=project,
            _applied=None,
            _handed_out={},
            _lock=threading.RLock(),
        )

    @classmethod
    def _of(cls, native: NativeCloud, home: Home, project: "Project | None" = None) -> "Cloud":
        cloud = cls.__new__(cls)
        cloud._hold(native, home, project)
        return cloud

    def _shown(self) -> NativeCloud:
        """As its arrays have it."""
        with self._lock:
            if self._applied is None and self._native.has_edits:
                with host_job() as job:
                    self._applied = self._native.with_edits_applied(job.native)
            return self._applied or self._native

    def _exported(self) -> NativeCloud:
        """The same, with what the caller has written into those arrays."""
        with self._lock:
            changed = {
                names: array
                for names, array in self._handed_out.items()
                if self._project is None and not are_equal(array, self._copy_of(names))
            }
            if changed:
                self._applied = native_cloud(self._shown(), changed)
            return self._shown()

    def _kinds(self) -> dict[str, tuple[str, str]]:
        """By field: its type, and whether it holds a number, a list or text."""
        return {_decoded(name): (dtype, kind) for name, dtype, kind in self._shown().fields()}

    def _spelt(self, names: tuple[str, ...]) -> tuple[str, ...] | None:
        """As the cloud spells them, if it has them all."""
        own = self.fields
        lowered = {name.lower(): name for name in reversed(own)}
        spelt = tuple(name if name in own else lowered.get(name.lower(), "") for name in names)
        return spelt if all(spelt) else None

    def _copy_of(self, names: tuple[str, ...]) -> Array:
        if names == TRIANGLES:
            return self._copy_of_triangles()
        shown, kinds = self._shown(), self._kinds()
        dtype = numpy.result_type(*(kinds[name][0] for name in names)).name
        array = self._home.empty((shown.rows, len(names)), dtype)
        with self._home.job() as job:
            shown.copy_fields(names, lent(array, job), job.native)
        return array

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
        """With a column for each name. It is made once, so that what is written into it stays."""
        if (spelt := self._spelt(names)) is None:
            raise AttributeError
        with self._lock:
            if spelt not in self._handed_out:
                self._handed_out[spelt] = self._copy_of(spelt)
                if self._project is not None:  # whose history could not record a change
                    self._handed_out[spelt].flags.writeable = False
            return self._handed_out[spelt]

    @property
    def points(self) -> Array:
        """(n, 3), in the type that they came in; float64 once they have been moved."""
        return self._array(POINTS)

    @property
    def vertices(self) -> Array:
        """A mesh's word for its points."""
        return self.points

    @property
    def normals(self) -> Array:
        """(n, 3). Computed ones are float32, and 0 0 0 where there is none."""
        return self._array(NORMALS)

    @property
    def colours(self) -> Array:
        """(n, 3): red, green and blue, in the file's own range."""
        return self._array(COLOURS)

    @property
    def triangles(self) -> Array:
        """(m, 3) of int32: rows of the vertices, anticlockwise as seen from the front."""
        return self._array(TRIANGLES)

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
        """As in "m" or "degree,degree,m"; empty if they are not known."""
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
        if (spelt := self._spelt((str(name),))) is None:
            raise KeyError(f"the cloud has no field {name!r}; it has {', '.join(self.fields)}")
        name = spelt[0]
        dtype, kind = self._kinds()[name]
        if kind == "number":
            triples_there = filter(None, map(self._spelt, (POINTS, NORMALS, COLOURS)))
            group = next((own for own in triples_there if name in own), spelt)
            return self._array(group)[:, group.index(name)]
        values, starts = self._shown().list_field(name)
        rows = numpy.split(numpy.frombuffer(values, dtype).copy(), starts[1:-1])
        return [_decoded(row.tobytes()) for row in rows] if kind == "text" else rows

    def __getattr__(self, name: str) -> Any:
        if name.startswith("_"):
            raise AttributeError(name)
        if name not in self:
            raise AttributeError(f"the cloud has no {name}; its fields are {', '.join(self.fields)}")
        return self[name]

    def __setitem__(self, name: str, values: Array) -> None:
        """Writes into a field that it has."""
        self[name][...] = values

    def __setattr__(self, name: str, value: Array) -> None:
        if name.startswith("_"):
            super().__setattr__(name, value)
        elif name in (
            "points",
            "vertices",
            "normals",
            "colours",
            "triangles",
            *self.fields,
        ) and is_same_array(value, getattr(self, name, None)):
            return  # `cloud.points += shift` sets the array that it has just changed
        else:
            raise AttributeError(
                f"write into the array, or make another cloud: urchin.Cloud(cloud, {name}=...)"
            )

    def __getstate__(self) -> dict[str, Any]:
        """For pickle and copy, the cloud goes as a project file would hold it, and leaves any project."""
        alone = _native.Project()
        with host_job() as job:
            alone.open(self._exported(), self._native.name, job.native)
        return {"file": bytes_of_project(alone), "home": self._home}

    def __setstate__(self, state: dict[str, Any]) -> None:
        alone = project_of_bytes(state["file"])
        self._hold(alone.cloud(alone.ids()[0]), state["home"])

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

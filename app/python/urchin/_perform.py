"""Takes one step, for the functions that the build writes into `_operations`."""

import os
from collections.abc import Mapping, Sequence
from contextlib import ExitStack
from typing import Any

import numpy
from numpy.typing import NDArray

from . import _native
from ._arrays import Array, Home, on_host
from ._cloud import Cloud, CloudLike, as_cloud
from ._jobs import JobOptions, Summary, device_job, host_job
from ._messages import InputError, warn
from ._options import DECLARATIONS, Rows, texts_of
from ._project import Project, open_in

_BRIEF_POINTS = 300_000  # a card is done with so few before anyone could press Ctrl-C


class Result(Cloud):
    """The cloud that an operation made or changed, which the next can take.

    The keys of the command's JSON are attributes too. Where an array has the same name, as `points` does, the
    attribute is the array, and the key is in `summary`.
    """

    _summary: Summary
    _others: list[Cloud]
    _kept_by_input: NDArray[Any] | None
    _is_new: bool  # as a mesh is, whose points are not the input's
    _rows: NDArray[Any] | None = None  # once it has been pickled

    @property
    def summary(self) -> Summary:
        """What the command line prints with --json."""
        return self._summary

    @property
    def clouds(self) -> list[Cloud]:
        """For `align`, every moved cloud, of which this is the first."""
        return [self, *self._others]

    @property
    def transform(self) -> NDArray[numpy.float64]:
        """For `align` and `transform`, the 4 by 4 matrix that takes the input to this cloud."""
        return numpy.vstack([numpy.reshape(self._summary.transform, (-1, 4))[:3], [0, 0, 0, 1]])

    @property
    def rows(self) -> Array:
        """For each point, its row in the input: what `thin`, `clean`, `crop` and `delete` have kept."""
        if self._is_new:
            raise AttributeError
        return self._home.adopt(self._input_rows())

    def _input_rows(self) -> NDArray[Any]:
        if self._rows is not None:
            return self._rows.copy()
        kept = self._native.kept_rows()
        rows = numpy.arange(len(self)) if kept is None else kept.astype("int64")
        return rows if self._kept_by_input is None else numpy.searchsorted(self._kept_by_input, rows)

    def __getstate__(self) -> dict[str, Any]:
        own = {
            "_summary": self._summary,
            "_others": self._others,
            "_is_new": self._is_new,
            "_rows": self._input_rows(),
        }
        return super().__getstate__() | {"own": own}

    def __setstate__(self, state: dict[str, Any]) -> None:
        super().__setstate__(state)
        vars(self).update(state["own"])

    def __getattr__(self, name: str) -> Any:
        if name.startswith("_") or name in self:
            return super().__getattr__(name)
        if name not in self._summary:
            raise AttributeError(
                f"the result has no {name}; it has {', '.join([*self.fields, *self._summary])}"
            )
        return self._summary[name]

    def __dir__(self) -> list[str]:
        return [*super().__dir__(), *self._summary]


def _row_bits(rows: Rows, count: int, kept: NDArray[Any] | None) -> NDArray[numpy.uint64] | None:
    """A project's cloud still has its deleted rows, so the caller's are counted among those `kept`."""
    if isinstance(rows, str) and rows == "all":
        return None
    index = rows if isinstance(rows, slice) else on_host(rows, "rows")
    if not isinstance(index, slice) and index.size == 0:
        index = slice(0)
    if not isinstance(index, slice) and index.dtype.kind not in "biu":
        raise TypeError(f'rows are "all", a slice, a mask or integers, and not {index.dtype}')
    if not isinstance(index, slice) and index.ndim > 1:
        raise InputError(f"rows must have the shape (n,), and not {index.shape}")
    stored = numpy.arange(count) if kept is None else kept
    marks = numpy.zeros((int(stored[-1]) // 64 + 1) * 64, bool)
    try:
        marks[stored[index]] = True
    except IndexError as error:
        raise InputError(f"rows: {error}") from None
    return numpy.packbits(marks, bitorder="little").view("<u8")


def _renumbered(text: str, kept: NDArray[Any]) -> str:
    """Likewise for a value that starts with a row."""
    row, _, rest = text.partition(":")
    if not row.strip().isdigit() or int(row) >= len(kept):
        raise InputError(f"there is no row {row}: the cloud has {len(kept):,}, counted from 0")
    return f"{kept[int(row)]}:{rest}"


def checked_call(
    name: str, values: Mapping[str, object], kept: NDArray[Any] | None, files: ExitStack
) -> _native.Call:
    arguments = []
    for option in DECLARATIONS[name]["options"]:
        value = values.get(option["name"])
        is_default = isinstance(value, str) and value == option.get("default") and not option["required"]
        if option["name"] not in values or is_default:
            continue
        texts = texts_of(option, value, files)
        if kept is not None and option["form"].startswith("INDEX:"):
            texts = [_renumbered(text, kept) for text in texts]
        arguments += [(option["name"], os.fsencode(text)) for text in texts]
    return _native.Call.checked(name, arguments)


def _id_in(project: _native.Project, cloud: Cloud) -> int:
    """A cloud that the project does not have is added to it."""
    if cloud._project is not None:
        if own := project.id_holding(cloud._native):
            return own
        warn(
            [
                f"{cloud.name} belongs to another project, or another version of this one, so it is "
                "added as a new cloud. Take each step from the last result's project."
            ]
        )
    return open_in(project, cloud)


def _is_list_of_clouds(value: object) -> bool:
    """And not a list of points."""
    return isinstance(value, list | tuple) and any(
        isinstance(own, Cloud | str | os.PathLike) or getattr(own, "ndim", 0) == 2 for own in value[:1]
    )


def perform(
    name: str,
    subjects: Sequence[CloudLike],
    reference: Sequence[CloudLike],
    rows: Rows,
    values: Mapping[str, object],
    options: JobOptions,
) -> Result:
    """`reference` has one cloud or none, and `values` only the options that were given."""
    declaration = DECLARATIONS[name]
    if declaration["takes_several"] and _is_list_of_clouds(subjects[0]):
        raise TypeError(f"{name} takes each cloud as an argument of its own, so unpack the list with *")
    clouds = [as_cloud(cloud) for cloud in (*subjects, *reference)]
    before = next((cloud._project for cloud in clouds if cloud._project is not None), None)
    home = clouds[0]._home
    if before is None:
        project = _native.Project()
        ids = [project.lend(cloud._exported()) for cloud in clouds]
    else:
        project = _native.Project(before._native)
        ids = [_id_in(project, cloud) for cloud in clouds]
        if not isinstance(values.get("viewpoints", ""), str | os.PathLike):
            raise InputError(
                "a project's history names the file of the viewpoints; give one, or use station="
            )
    natives = [project.cloud(own) for own in ids]
    kept = natives[0].kept_rows()
    resident = [
        own
        for cloud, own in zip(clouds, natives, strict=True)
        if cloud._home.card is not None and own.is_resident
    ]

    bits = _row_bits(rows, len(clouds[0]), kept) if declaration["takes_rows"] else None
    with ExitStack() as files:
        call = checked_call(name, values, kept, files)
        is_brief = (
            len(resident) == len(clouds)
            and sum(map(len, clouds)) <= _BRIEF_POINTS
            and options.get("backend") != "cpu"
        )
        uses_device = declaration["uses_device"]
        with (
            home.current(),
            device_job(options, home.card, is_brief) if uses_device else host_job(options["progress"]) as job,
        ):
            items, fixed = ids[: len(subjects)], ids[-1] if reference else 0
            added = project.perform(call, items, fixed, bits, before is not None, job.native)
    if not all(own.is_resident for own in resident):
        warn([f"{name} has taken the points from the card through the host's memory."])

    after = None if before is None else Project._of(project)
    home = home if after is None else Home()
    result = Result.__new__(Result)
    if added is not None:
        result._hold(added, home, after)
    else:  # a cloud that was removed is itself the result
        result._hold(project.cloud(ids[0]) if ids[0] in project.ids() else natives[0], home, after)
    result._summary, result._kept_by_input = job.summary, kept
    result._is_new = added is not None
    result._others = (
        []
        if added
        else [
            Cloud._of(project.cloud(own), cloud._home if after is None else home, after)
            for own, cloud in zip(items[1:], clouds[1:], strict=False)
        ]
    )
    return result

"""Several clouds, and the steps that made them."""

import json
import os
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any, Unpack

from . import _native
from ._arrays import FilePath, Home, existing
from ._cloud import Cloud, CloudLike, as_cloud
from ._jobs import JobOptions, Progress, Summary, device_job, host_job
from ._messages import InputError
from ._pickling import bytes_of_project, project_of_bytes


def open_in(project: _native.Project, cloud: Cloud, name: str | None = None) -> int:
    """Adds the cloud as a file would give it, and returns its id."""
    with host_job() as job:
        return project.open(cloud._exported(), os.fsencode(name or cloud.name), job.native)


class Project(Mapping[str, Cloud]):
    """Clouds by name, with their history, as the window saves them. It never changes.

    An operation on one of its clouds gives a result whose `project` has that step too; to undo the step, go
    on with the project from before. The arguments are clouds, arrays or files, and a keyword gives a name.
    """

    def __init__(self, *clouds: CloudLike, **named: CloudLike) -> None:
        self._native = _native.Project()
        self._add(clouds, named)

    def _add(self, clouds: tuple[CloudLike, ...], named: Mapping[str, CloudLike]) -> None:
        for cloud in clouds:
            open_in(self._native, as_cloud(cloud))
        for name, cloud in named.items():
            open_in(self._native, as_cloud(cloud), name)

    @classmethod
    def _of(cls, native: _native.Project) -> "Project":
        project = cls()
        project._native = native
        return project

    @classmethod
    def open(cls, path: FilePath, *, progress: Progress = False) -> "Project":
        """From a .urchin file, or from the file of one cloud."""
        with host_job(progress) as job:
            return cls._of(_native.Project.read(existing(path), [], job.native))

    def save(self, path: FilePath, *, progress: Progress = False) -> None:
        """The file appears whole, or not at all."""
        if Path(path).suffix.lower() != ".urchin":
            raise InputError(f"a project's file ends in .urchin, and {os.fspath(path)} does not")
        with host_job(progress) as job:
            self._native.save(path, job.native)

    def with_clouds(self, *clouds: CloudLike, **named: CloudLike) -> "Project":
        """A project that has these too."""
        project = self._of(_native.Project(self._native))
        project._add(clouds, named)
        return project

    def after(self, recipe: FilePath | Mapping[str, Any], **options: Unpack[JobOptions]) -> "Project":
        """The project after a recipe's steps. That is a file, or its JSON as a dict."""
        project = _native.Project(self._native)
        with device_job(options) as job:
            if isinstance(recipe, Mapping):
                project.follow(json.dumps(dict(recipe)), Path.cwd(), job.native)
            else:
                project.follow("", existing(recipe), job.native)
        return self._of(project)

    def recipe(self, *, hand_edits: bool = True) -> dict[str, Any]:
        """Its steps, as `after` takes them. Hand edits name rows, and so fit only the same clouds."""
        recipe: dict[str, Any] = json.loads(self._native.recipe(hand_edits))
        return recipe

    @property
    def steps(self) -> list[Summary]:
        """Each has its operation, title, item and notes."""
        steps: list[Summary] = json.loads(self._native.steps(), object_hook=Summary)
        return steps

    def __getitem__(self, name: str) -> Cloud:
        """The extension may be left out of the name."""
        if not (found := self._native.id_named(os.fsencode(name))):
            raise KeyError(f"the project has no cloud {name!r}; it has {', '.join(self) or 'none'}")
        return Cloud._of(self._native.cloud(found), Home(), self)

    def __iter__(self) -> Iterator[str]:
        return (os.fsdecode(self._native.cloud(own).name) for own in self._native.ids())

    def __len__(self) -> int:
        return len(self._native.ids())

    def __getstate__(self) -> bytes:
        return bytes_of_project(self._native)

    def __setstate__(self, state: bytes) -> None:
        self._native = project_of_bytes(state)

    def __repr__(self) -> str:
        return f"<Project of {list(self)} after {len(self.steps)} steps>"

"""From Python's values to the texts that operations take, as the command line would spell them."""

import json
import numbers
import os
from collections.abc import Mapping, Sequence
from contextlib import ExitStack
from typing import Any, TypeAlias

import numpy

from . import _native
from ._arrays import Array, as_file, home_of, on_host

Option: TypeAlias = dict[str, Any]
Numbers: TypeAlias = Sequence[float] | Array
Rows: TypeAlias = Sequence[int] | Sequence[bool] | slice | Array

DECLARATIONS: dict[str, dict[str, Any]] = {own["name"]: own for own in json.loads(_native.declarations())}


def _plain(value: object, name: str) -> object:
    """Arrays, and NumPy's numbers, as lists and Python's numbers."""
    if home_of(value).library != "numpy" or isinstance(value, numpy.ndarray | numpy.generic):
        return on_host(value, name).tolist()
    if isinstance(value, str) or not isinstance(value, Sequence | set):
        return value
    return [_plain(part, name) for part in value]


def _text(value: object, name: str) -> str:
    value = _plain(value, name)
    if isinstance(value, list):
        return ",".join("" if part is None else _text(part, name) for part in value)
    if isinstance(value, bool) or not isinstance(value, str | numbers.Real):
        raise TypeError(f"{name} cannot be {value!r}")
    return str(value).removesuffix(".0") if isinstance(value, float) else str(value)


def texts_of(option: Option, value: object, files: ExitStack) -> list[str]:
    """One for each time that the option's flag would be given. Any file lasts as long as `files`."""
    name, form = option["name"].replace("-", "_"), option["form"]
    if form == "FILE":
        return [os.fspath(files.enter_context(as_file(value, name)))]
    if option["is_switch"]:
        if not isinstance(value, bool | numpy.bool_):
            raise TypeError(f"{name} is True or False, and not {value!r}")
        return ["yes"] if value else []
    if isinstance(value, Mapping) and ":" in form:
        return [f"{_text(key, name)}:{_text(own, name)}" for key, own in value.items()]
    value = _plain(value, name)
    if not option["repeats"] or not isinstance(value, list) or (value and isinstance(value[0], numbers.Real)):
        return [_text(value, name)]
    if ":" in form:
        return [
            ":".join(_text(side, name) for side in own) if isinstance(own, list) else _text(own, name)
            for own in value
        ]
    return [_text(own, name) for own in value]

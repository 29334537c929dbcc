"""Errors and notes, as exceptions and warnings."""

import re
import sys
import warnings
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path


class Error(Exception):
    """Any failure that Urchin has a message for."""


class InputError(Error, ValueError):
    """An array or an option cannot be used."""


class FileError(Error, OSError):
    """A file cannot be read or written, or is damaged."""


class OutOfMemoryError(Error, MemoryError):
    """The job does not fit its device."""


class DeviceError(Error, RuntimeError):
    """A card cannot be used, or has failed."""


class Note(UserWarning):
    """Something to know about a result, as the command line prints under its summary."""


_FLAG = re.compile(
    r"(?<= )--(cell|columns|decimal|pin|portable|scale|scratch|seen-from|to|trim|units|viewpoints?)"
    r"(?![-\w./])"
    r"(?: (inside|outside|none|surface|point|comma|m|\w+(?:,\w+)+|\d[\d.e-]*\d|\d)\b)?"
)


def reworded(message: str | bytes) -> str:
    """With keywords for the command line's flags: `--trim none` becomes `trim="none"`."""

    def as_keyword(flag: re.Match[str]) -> str:
        keyword, value = flag[1].replace("-", "_"), flag[2]
        if keyword in ("portable", "scale"):
            return f"{keyword}=True"
        if value is None:
            return f"{keyword}="
        return f"{keyword}={value}" if value[0].isdigit() else f'{keyword}="{value}"'

    text = message if isinstance(message, str) else message.decode(errors="backslashreplace")
    return _FLAG.sub(as_keyword, text)


@contextmanager
def about_arrays(*files: Path) -> Iterator[None]:
    """These files only stand in for the caller's arrays, so an error about one is about its array."""
    try:
        yield
    except FileError as error:
        message = str(error)
        for file in files:
            message = message.replace(str(file), file.stem)
        if message == str(error):
            raise
        raise InputError(message) from None


def warn(notes: Iterable[str | bytes]) -> None:
    """Each is blamed on the line that called into this package."""
    level, frame = 1, sys._getframe()
    while frame.f_back and frame.f_globals.get("__name__", "").split(".")[0] in ("urchin", "contextlib"):
        level, frame = level + 1, frame.f_back
    for note in notes:
        warnings.warn(reworded(note), Note, stacklevel=level)

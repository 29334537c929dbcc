"""How well glyph templates fit a line of print, at every column."""

from collections.abc import Sequence
from typing import Any, Unpack

import numpy
from numpy.typing import NDArray

from . import _native
from ._arrays import Array, home_of, on_host, reals
from ._jobs import JobOptions, device_job
from ._messages import InputError


def _pixels(value: Array, name: str) -> NDArray[numpy.bool_]:
    array = on_host(value, name)
    if array.ndim != 2 or len(array) != _native.strip_rows or array.size == 0:
        raise InputError(f"{name} must have the shape ({_native.strip_rows}, columns), and not {array.shape}")
    if not numpy.isin(array, (0, 1)).all():
        raise InputError(f"{name} must hold only True and False, or 1 and 0")
    return array.astype(bool)


def _words(pixels: NDArray[numpy.bool_]) -> NDArray[numpy.uint32]:
    """One for each column, with bit y for row y."""
    return numpy.asarray(pixels.T @ (1 << numpy.arange(len(pixels))), "uint32")


def _template(value: Array) -> NDArray[Any]:
    array = on_host(reals(value, "a template"), "a template").astype(float)
    if (
        array.ndim != 2
        or len(array) != _native.strip_rows
        or not 1 <= array.shape[1] <= _native.widest_template
    ):
        raise InputError(
            f"a template must have the shape ({_native.strip_rows}, width), with a width from 1 to "
            f"{_native.widest_template}, and not {array.shape}"
        )
    if not ((array > 0) & (array < 1)).all():
        raise InputError("a template must hold probabilities of ink, above 0 and below 1")
    return array


def emission_scores(
    ink: Array, templates: Sequence[Array], *, obscured: Array = None, **options: Unpack[JobOptions]
) -> Array:
    """The log likelihood of a line of print under each template, starting at each column.

    Args:
        ink: (30, columns), True where the line is inked.
        templates: Each is (30, width), and holds the probability of ink. Widths run from 1 to 30.
        obscured: Like `ink`, True for the pixels that are to count for nothing.

    Returns:
        (templates, columns) of float32, and minus infinity where a template would pass the line's end.
    """
    black = _pixels(ink, "ink")
    seen = numpy.ones_like(black) if obscured is None else ~_pixels(obscured, "obscured")
    if seen.shape != black.shape:
        raise InputError(f"obscured must have the shape of ink, {black.shape}, and not {seen.shape}")
    glyphs = [_template(template) for template in templates]
    if not glyphs:
        raise InputError("there must be at least one template")
    widths = numpy.array([glyph.shape[1] for glyph in glyphs])
    by_width = [numpy.flatnonzero(widths == width) for width in range(1, widths.max() + 1)]
    chances = [numpy.ravel([glyphs[number].T for number in group]) for group in by_width]
    planes = [(numpy.log1p(-own).astype("float32"), numpy.log(own).astype("float32")) for own in chances]
    home = home_of(ink)
    with device_job(options, home.card) as job:
        flat = _native.emission_scores(_words(seen & ~black), _words(seen & black), planes, job.native)
    columns = black.shape[1]
    scores = numpy.empty((len(glyphs), columns), "float32")
    blocks = numpy.split(flat, columns * numpy.cumsum([len(group) for group in by_width])[:-1])
    for group, block in zip(by_width, blocks, strict=True):
        scores[group] = block.reshape(columns, len(group)).T
    return home.adopt(scores)

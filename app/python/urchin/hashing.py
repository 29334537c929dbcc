"""Binary codes for descriptors, and search by them."""

import io
import operator
import os
from contextlib import ExitStack
from dataclasses import dataclass
from pathlib import Path
from typing import Literal, Unpack

import numpy
from numpy.typing import NDArray

from . import _native
from ._arrays import Array, FilePath, as_file, existing, home_of, on_host
from ._jobs import JobOptions, Report, Summary, device_job, host_job
from ._messages import InputError, about_arrays

__all__ = ["Index", "Matches"]


def _vectors(value: Array | FilePath, name: str) -> _native.Vectors:
    if isinstance(value, str | os.PathLike):
        with host_job() as job:
            return _native.Vectors.read(existing(value), None, job.native)
    with about_arrays(Path(f"{name}.npy")), host_job() as job:
        array = on_host(value, name)
        if array.dtype.kind not in "biuf":
            raise TypeError(f"{name} must hold real numbers, and not {array.dtype}")
        if array.ndim != 2:
            raise InputError(f"{name} must have the shape (vectors, dimensions), and not {array.shape}")
        contents = io.BytesIO()
        numpy.save(contents, array)
        return _native.Vectors.read(
            f"{name}.npy", numpy.frombuffer(contents.getbuffer(), "uint8"), job.native
        )


@dataclass(frozen=True, eq=False)
class Matches(Report):
    """Each array has a row for each query, with its best match first."""

    indices: Array  # rows of the base
    distances: Array  # Euclidean, 1 less the cosine, or the inner product
    hamming: Array  # between the codes
    summary: Summary


class Index(Report):
    """The codes of a set of vectors, the base, and the planes that made them.

    Args:
        base: An array of shape (vectors, dimensions), or a .bvecs, .fvecs or .npy file.
        planes: "itq" learns them from the vectors, "random" ones pass through the origin, and "centred" ones
            through the mean. Your own are an array of shape (bits, dimensions), or its file.
        seed: Decides the random planes, or where ITQ starts from.
        metric: The nearest vectors have the least distance, the least angle, or the greatest inner product.
        bits: Of each code. Longer ones find more, and take longer.
    """

    def __init__(
        self,
        base: Array | FilePath,
        *,
        planes: Literal["itq", "random", "centred"] | FilePath | Array = "itq",
        seed: int = 0,
        metric: Literal["euclidean", "cosine", "inner-product"] = "euclidean",
        bits: Literal[64, 128, 256] = 64,
        **options: Unpack[JobOptions],
    ) -> None:
        if not 0 <= operator.index(seed) < 2**64:
            raise InputError(f"the seed is a whole number from 0 to 2^64 - 1, and not {seed}")
        self._base = _vectors(base, "base")
        with ExitStack() as files, device_job(options) as job:
            is_word = isinstance(planes, str) and planes in ("itq", "random", "centred")
            source = planes if is_word else files.enter_context(as_file(planes, "planes"))
            self._native = _native.Index.make(self._base, source, seed, metric, str(bits), job.native)
        self.summary = job.summary

    @classmethod
    def open(cls, path: FilePath, base: Array | FilePath) -> "Index":
        """From a .urchinhash file that was made from that very base."""
        index = cls.__new__(cls)
        index._base = _vectors(base, "base")
        with host_job() as job:
            index._native = _native.Index.load(existing(path), index._base, job.native)
        index.summary = job.summary
        return index

    def save(self, path: FilePath) -> None:
        with host_job() as job:
            self._native.save(path, self._base, job.native)

    @property
    def codes(self) -> NDArray[numpy.uint64]:
        """Bit 63 - p is set where a vector lies above plane p. Longer codes have a column for each 64."""
        codes = self._native.codes()
        return codes if self.summary.bits == 64 else codes.reshape(self.summary.vectors, -1)

    def search(
        self,
        queries: Array | FilePath,
        *,
        k: int = 10,
        rerank: int | None = None,
        shortlist: int | Literal["auto"] = "auto",
        **options: Unpack[JobOptions],
    ) -> Matches:
        """Narrow the base to the `shortlist` nearest codes, to the `rerank` of those that best suit the
        query, and to the `k` of those that are truly nearest.

        `rerank` is 100 by default, or k if that is more.
        """
        vectors, home = _vectors(queries, "queries"), home_of(queries)
        texts = [str(k), str(max(100, k) if rerank is None else rerank), str(shortlist)]
        with about_arrays(Path("base.npy"), Path("queries.npy")), device_job(options, home.card) as job:
            rows, hamming, distances = self._native.search(self._base, vectors, texts, job.native)
        shape = (job.summary.queries, -1)
        indices, exact, coded = (
            home.adopt(own.reshape(shape)) for own in (rows, distances, hamming.astype("int32"))
        )
        return Matches(indices, exact, coded, job.summary)

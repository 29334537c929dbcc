"""The caller's arrays: NumPy's, PyTorch's or CuPy's, on the host or on a card."""

import os
import sys
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext
from dataclasses import dataclass
from importlib import import_module
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, Literal, TypeAlias

import numpy
from numpy.typing import NDArray

from ._jobs import Job, device_job, host_job
from ._messages import InputError, about_arrays

Array: TypeAlias = Any  # of any of the three libraries, none of which need be installed but NumPy
FilePath: TypeAlias = str | os.PathLike[str]

NUMBER_TYPES = {f"{sign}int{bits}" for sign in ("", "u") for bits in (8, 16, 32, 64)} | {"float32", "float64"}
_DLPACK_HOST = (1, 3)  # plain memory, and pinned


@dataclass(frozen=True)
class Home:
    """Where an array is, and so where the results that are made of it go."""

    library: Literal["numpy", "torch", "cupy"] = "numpy"
    card: int | None = None

    def current(self) -> AbstractContextManager[object]:
        """Makes its card this thread's current one, and then brings back the caller's."""
        if self.card is None:
            return nullcontext()
        cuda = import_module(self.library).cuda
        context: AbstractContextManager[object] = (cuda.device if self.library == "torch" else cuda.Device)(
            self.card
        )
        return context

    @contextmanager
    def job(self) -> Iterator[Job]:
        """For copying to or from arrays here."""
        with (
            self.current(),
            host_job() if self.card is None else device_job({}, self.card, is_brief=True) as job,
        ):
            yield job

    def empty(self, shape: tuple[int, int], dtype: str) -> Array:
        """The caller's library owns it, and so orders its reuse with the caller's streams."""
        module = import_module(self.library)
        if self.library == "torch":
            device = "cpu" if self.card is None else f"cuda:{self.card}"
            return module.empty(shape, dtype=getattr(module, dtype), device=device)
        with self.current():
            return module.empty(shape, dtype)

    def adopt(self, array: NDArray[Any]) -> Array:
        module = import_module(self.library)
        if self.library == "torch":
            return module.from_numpy(array).to("cpu" if self.card is None else f"cuda:{self.card}")
        with self.current():
            return module.asarray(array)


def home_of(value: object) -> Home:
    array: Array = value
    if "torch" in sys.modules and isinstance(value, sys.modules["torch"].Tensor):
        if array.device.type in ("cpu", "cuda"):
            return Home("torch", array.device.index if array.is_cuda else None)
        raise TypeError(f"a tensor must be on the CPU or a CUDA card, and not on {array.device}")
    if "cupy" in sys.modules and isinstance(value, sys.modules["cupy"].ndarray):
        return Home("cupy", array.device.id)
    if hasattr(value, "__dlpack_device__") and array.__dlpack_device__()[0] not in _DLPACK_HOST:
        raise TypeError(
            "an array on a card must be PyTorch's or CuPy's; the from_dlpack of either converts it"
        )
    return Home()


def type_of(array: Array) -> str:
    return str(getattr(array.dtype, "name", array.dtype)).removeprefix("torch.")


def as_array(value: object, name: str) -> Array:
    """A list, and whatever else is no array of the three libraries, becomes NumPy's."""
    array: Array = value
    library = home_of(value).library
    if library == "torch":
        return array.detach().resolve_neg()
    if library == "cupy":
        return array.copy() if min(array.strides, default=0) < 0 else array
    if isinstance(value, numpy.ma.MaskedArray):
        return (array if array.dtype.kind == "f" or not array.mask.any() else array.astype(float)).filled(
            numpy.nan if array.mask.any() else 0
        )
    try:
        return numpy.asarray(value)
    except ValueError as error:
        raise InputError(f"{name} must be an array, or rows that are all of one length") from error
    except TypeError as error:
        raise TypeError(f"{name} must be an array, and not a {type(value).__name__}") from error


def on_host(value: object, name: str) -> NDArray[Any]:
    array = as_array(value, name)
    library = home_of(array).library
    return numpy.asarray(array.cpu() if library == "torch" else array.get() if library == "cupy" else array)


def reals(value: object, name: str) -> Array:
    """Throws unless it holds float32 or float64, or is a list of any numbers."""
    array = as_array(value, name)
    if isinstance(value, list | tuple) and array.dtype.kind in "iu":
        return array.astype(float)
    if type_of(array) not in ("float32", "float64"):
        found = type_of(array) if array.ndim else f"a {type(value).__name__}"
        raise TypeError(f"{name} must be an array of float32 or float64, and not {found}")
    return array


def numbers(value: object, name: str) -> Array:
    """Throws unless it holds integers, float32 or float64. Booleans become bytes."""
    array = as_array(value, name)
    if type_of(array) == "bool":
        return array.byte() if home_of(array).library == "torch" else array.astype("uint8")
    if type_of(array) not in NUMBER_TYPES:
        raise TypeError(f"{name} must hold integers, float32 or float64, and not {type_of(array)}")
    return array


def triples(array: Array, name: str) -> Array:
    """Throws unless it has three columns."""
    shape = tuple(array.shape)
    if len(shape) != 2 or shape[1] != 3:
        hint = "; pass its transpose" if len(shape) == 2 and shape[0] == 3 else ""
        raise InputError(f"{name} must have the shape (n, 3), and not {shape}{hint}")
    return array


def lent(array: Array, job: Job) -> Array:
    """As the native module takes it. On a card, the job's stream then waits for the caller's."""
    if home_of(array).card is not None:
        return array.__dlpack__(stream=job.stream)
    host = numpy.asarray(array)
    if host.dtype.isnative and host.flags.aligned and not any(step % host.itemsize for step in host.strides):
        return host
    return numpy.array(host, host.dtype.newbyteorder("="), order="C")


def are_equal(first: Array, second: Array) -> bool:
    """A NaN equals a NaN."""
    return bool(((first == second) | ((first != first) & (second != second))).all())


def is_same_array(first: Array, second: Array) -> bool:
    """Or a view with the same shape and values, which is as good."""
    return first is second or (
        type(first) is type(second)
        and hasattr(first, "shape")
        and first.shape == second.shape
        and are_equal(first, second)
    )


def existing(path: FilePath) -> Path:
    """Throws Python's own errors, such as FileNotFoundError."""
    os.stat(path)
    return Path(path)


@contextmanager
def as_file(value: object, name: str) -> Iterator[Path]:
    """For an option that takes a file: an array is put in one for as long as it is needed."""
    if isinstance(value, str | os.PathLike):
        yield existing(value)
        return
    with TemporaryDirectory(prefix="urchin-") as folder:
        path = Path(folder, f"{name}.npy")
        numpy.save(path, numpy.atleast_2d(on_host(numbers(value, name), name)))
        with about_arrays(path):
            yield path

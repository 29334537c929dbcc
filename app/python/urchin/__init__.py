"""Oriented normals, meshes, alignment and distances for point clouds, on an NVIDIA card or the CPU.

normals = urchin.normals(points).normals
mesh = urchin.mesh(points)
pose = urchin.align(fixed, moving).transform
cloud = urchin.read("scan.laz")
"""

from . import _native
from . import hashing as hashing
from . import lts as lts
from ._cloud import Cloud as Cloud
from ._emission import emission_scores as emission_scores
from ._files import read as read
from ._files import write as write
from ._jobs import devices as devices
from ._jobs import release_memory as release_memory
from ._messages import DeviceError as DeviceError
from ._messages import Error as Error
from ._messages import FileError as FileError
from ._messages import InputError as InputError
from ._messages import Note as Note
from ._messages import OutOfMemoryError as OutOfMemoryError
from ._neighbours import Neighbours as Neighbours
from ._neighbours import neighbours as neighbours
from ._operations import *  # noqa: F403 - the build writes them from their declarations
from ._perform import Result as Result
from ._project import Project as Project
from ._show import show as show
from ._surveys import as_one as as_one

__version__ = _native.version

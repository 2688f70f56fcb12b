"""Stable sorts on an NVIDIA GPU, for the arrays of PyTorch, CuPy, JAX and NumPy, and any that speak DLPack.

    >>> gpusort.sort(numpy.array([3, 1, 2]))
    array([1, 2, 3])

A result is of the kind that went in, and on the same device. The input is only read. An array on a GPU is sorted on its
framework's current stream, and the call does not wait; one on the host is uploaded, sorted and brought back.
"""

import sys
from contextlib import suppress
from importlib import import_module

try:
    __version__: str = import_module("._native", __name__).VERSION
except ImportError as error:
    if "libcudart.so" not in str(error):
        raise
    major = str(error).partition("libcudart.so.")[2][:2]
    raise ImportError(f"gpusort needs the CUDA {major} runtime ({error}); pip install 'gpusort[cu{major}]'") from error

from ._api import Sorted, argsort, lexsort, sort, sort_by_key, sort_with_indices
from ._dispatch import AxisError
from ._dlpack import DeviceArray

__all__ = ["AxisError", "DeviceArray", "Sorted", "argsort", "lexsort", "sort", "sort_by_key", "sort_with_indices"]

# A saved PyTorch program may name the operator before any call has registered it. A PyTorch that is too old for that
# is reported when one of its tensors comes.
if "torch" in sys.modules:
    with suppress(ImportError):
        import_module("._torch", __name__)

"""Memory on the device, and strided arrays in it, with no help from a framework or from the package."""

import ctypes
import functools

import gpusort
import numpy as np
import pytest

EMULATED = gpusort._native.EMULATED
needs_cuda = pytest.mark.skipif(EMULATED, reason="the emulator has no streams")
needs_emulator = pytest.mark.skipif(not EMULATED, reason="it takes the host's memory for the device's")


@functools.cache
def runtime():
    """The one that the package has loaded."""
    return ctypes.CDLL(f"libcudart.so.{gpusort._native.describe_device()['cuda_version'] // 1000}")


def cuda(name, *arguments):
    """An integer is an address, a size or a flag."""
    words = [ctypes.c_size_t(word) if isinstance(word, int) else word for word in arguments]
    assert getattr(runtime(), name)(*words) == 0, name


def cuda_handle(name, *arguments, before=()):
    handle = ctypes.c_size_t()
    cuda(name, *before, ctypes.byref(handle), *arguments)
    return handle.value


def copy(to, source, size):
    """It waits for every stream before, and for itself."""
    if EMULATED:
        ctypes.memmove(to, source, size)
    elif size:
        cuda("cudaDeviceSynchronize")
        cuda("cudaMemcpy", to, source, size, 4)  # cudaMemcpyDefault
        cuda("cudaDeviceSynchronize")


class Memory:
    """Device memory that is never freed, so that a captured graph may use it. `mirror` is its twin on the host."""

    stream = 0  # the current one

    def __init__(self, size):
        self.mirror = np.zeros(size + 1, np.uint8)
        if EMULATED:
            self.storage = np.full(size + 1, 0xCD, np.uint8)
            self.address = self.storage.ctypes.data
        else:
            self.address = cuda_handle("cudaMallocAsync", size + 1, Memory.stream)


class OnDevice:
    """`view` lies in the mirror where the array lies in the memory, so NumPy works out all shapes and strides."""

    def __init__(self, memory, view, device_id=0):
        self.memory, self.view, self.device_id = memory, view, device_id

    @classmethod
    def empty(cls, shape, dtype):
        memory = Memory(int(np.prod(shape)) * np.dtype(dtype).itemsize)
        return cls(memory, memory.mirror[:-1].view(dtype).reshape(shape))

    @classmethod
    def upload(cls, x):
        array = cls.empty(x.shape, x.dtype)
        array.set(x)
        return array

    @property
    def address(self):
        return self.memory.address + (self.view.ctypes.data - self.memory.mirror.ctypes.data if self.view.size else 0)

    def set(self, x):
        self.view[...] = x
        copy(self.memory.address, self.memory.mirror.ctypes.data, self.memory.mirror.size)

    def get(self):
        copy(self.memory.mirror.ctypes.data, self.memory.address, self.memory.mirror.size)
        return self.view.copy()

    def viewed(self, view):
        return type(self)(self.memory, view, self.device_id)

    def __getitem__(self, index):
        return self.viewed(self.view[index])

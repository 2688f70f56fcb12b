"""Stands in for CuPy where it or a GPU is missing: the calls that the package and its tests make, as in CuPy 14."""

from dataclasses import dataclass
from types import SimpleNamespace
from typing import ClassVar

import numpy as np
from gpu_memory import EMULATED, Memory, OnDevice, cuda_handle
from gpu_memory import cuda as call
from numpy import int32, int64, uint8  # noqa: F401

__version__ = "mock"


@dataclass
class Device:
    id: int
    entered: ClassVar = [0]

    def __enter__(self):
        self.entered.append(self.id)

    def __exit__(self, *_):
        self.entered.pop()


class Stream:
    def __init__(self, non_blocking=False):
        self.ptr = cuda_handle("cudaStreamCreateWithFlags", 1) if non_blocking else 0

    def __enter__(self):
        Memory.stream = self.ptr
        return self

    def __exit__(self, *_):
        Memory.stream = 0

    def synchronize(self):
        if not EMULATED:
            call("cudaStreamSynchronize", self.ptr)

    def is_capturing(self):
        return cuda_handle("cudaStreamIsCapturing", before=[self.ptr]) != 0

    def begin_capture(self):
        call("cudaStreamBeginCapture", self.ptr, 0)  # the strictest mode

    def end_capture(self):
        graph = cuda_handle("cudaStreamEndCapture", before=[self.ptr])
        ready = cuda_handle("cudaGraphInstantiateWithFlags", graph, 1)  # a launch frees the last one's allocations
        return SimpleNamespace(launch=lambda: call("cudaGraphLaunch", ready, Memory.stream))


def get_current_stream():
    stream = Stream()
    stream.ptr = Memory.stream
    return stream


cuda = SimpleNamespace(Device=Device, Stream=Stream, get_current_stream=get_current_stream, is_available=lambda: True)


class ndarray(OnDevice):
    shape = property(lambda self: self.view.shape)
    ndim = property(lambda self: self.view.ndim)
    dtype = property(lambda self: self.view.dtype)
    data = property(lambda self: SimpleNamespace(ptr=self.address))
    device = property(lambda self: Device(self.device_id))


def empty(shape, dtype):
    array = ndarray.empty(shape, dtype)
    array.device_id = Device.entered[-1]
    return array


def asarray(x, dtype=None):
    return ndarray.upload(np.asarray(x, dtype))


def asnumpy(x):
    return x.get()


def ascontiguousarray(x):
    return x if x.view.flags.c_contiguous else asarray(x.get())


def reshape(x, shape):
    x = ascontiguousarray(x)
    return x.viewed(x.view.reshape(shape))


def swapaxes(x, one, other):
    return x.viewed(x.view.swapaxes(one, other))

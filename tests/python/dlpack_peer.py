"""A small DLPack producer and consumer. NumPy writes and reads the capsules; only their address and device change."""

import ctypes

import numpy as np
from gpu_memory import OnDevice, copy

CPU, CUDA = 1, 2
TENSOR_OFFSETS = {b"dltensor": 0, b"dltensor_versioned": 32}
capsule_name = ctypes.PYFUNCTYPE(ctypes.c_char_p, ctypes.py_object)(("PyCapsule_GetName", ctypes.pythonapi))
capsule_pointer = ctypes.PYFUNCTYPE(ctypes.c_size_t, ctypes.py_object, ctypes.c_char_p)(
    ("PyCapsule_GetPointer", ctypes.pythonapi)
)


class Tensor(ctypes.Structure):
    _fields_ = (
        ("data", ctypes.c_size_t),
        ("device_type", ctypes.c_int32),
        ("device_id", ctypes.c_int32),
        ("ndim", ctypes.c_int32),
        ("code", ctypes.c_uint8),
        ("bits", ctypes.c_uint8),
        ("lanes", ctypes.c_uint16),
        ("shape", ctypes.POINTER(ctypes.c_int64)),
        ("strides", ctypes.c_size_t),
        ("byte_offset", ctypes.c_uint64),
    )


def tensor_in(capsule):
    name = capsule_name(capsule)
    return Tensor.from_address(capsule_pointer(capsule, name) + TENSOR_OFFSETS[name])


class Producer(OnDevice):
    def __dlpack_device__(self):
        return CUDA, self.device_id

    def __dlpack__(self, *, stream=None, **versions):
        self.asked_stream = stream
        capsule = self.view.__dlpack__(**versions)
        tensor = tensor_in(capsule)
        tensor.data, tensor.byte_offset = self.memory.address, self.address - self.memory.address
        tensor.device_type, tensor.device_id = self.__dlpack_device__()
        return capsule


class Downloaded:
    """Shows NumPy a contiguous array on the device as one on the host."""

    def __init__(self, x):
        self.x = x

    def __dlpack__(self, max_version=None, **_):
        capsule = self.x.__dlpack__(max_version=max_version)
        tensor = tensor_in(capsule)
        assert (tensor.device_type, tensor.device_id) == self.x.__dlpack_device__()
        size = int(np.prod(tensor.shape[: tensor.ndim])) * tensor.bits // 8
        self.host = np.empty(size + 1, np.uint8)
        copy(self.host.ctypes.data, tensor.data + tensor.byte_offset, size)
        tensor.data, tensor.byte_offset, tensor.device_type, tensor.device_id = self.host.ctypes.data, 0, CPU, 0
        return capsule


def download(x):
    downloaded = Downloaded(x)
    return np.from_dlpack(downloaded).copy()

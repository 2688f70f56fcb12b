"""The adapter for any other array on a GPU that speaks DLPack.

The protocol has no current stream and no allocator. So the sort runs on CUDA's legacy default stream, in memory from
cudaMallocAsync, and the producer and the consumer order their own streams against that one.
"""

import math
from collections.abc import Sequence
from functools import partial
from types import SimpleNamespace
from typing import Any, NamedTuple

from . import _native
from ._adapter import Adapter, kind_name
from ._plan import Request, check_one_device, list_inputs, make_outputs, make_plan

CPU, CUDA, CUDA_HOST, CUDA_MANAGED = 1, 2, 3, 13  # DLDeviceType
KINDS = {0: "int", 1: "uint", 2: "float", 4: "bfloat", 5: "complex", 6: "bool"}  # DLDataTypeCode
LEGACY_STREAM = 1  # as __dlpack__ names it; CUDA calls it 0


class DType(NamedTuple):
    code: int
    bits: int
    lanes: int

    @property
    def itemsize(self) -> int:
        return self.bits * self.lanes // 8

    def __str__(self) -> str:
        if self.code not in KINDS or self.lanes != 1:
            return f"DLPack code {self.code} with {self.lanes} x {self.bits} bits"
        return f"{KINDS[self.code]}{self.bits}".replace("bool8", "bool")


INDEX_TYPES = SimpleNamespace(int32=DType(0, 32, 1), int64=DType(0, 64, 1))


class View(NamedTuple):
    owner: object  # keeps the memory alive
    address: int
    device: int
    dtype: DType
    shape: tuple[int, ...]
    strides: tuple[int, ...] | None  # in items; None if contiguous

    @property
    def ndim(self) -> int:
        return len(self.shape)


class DeviceArray:
    """A contiguous result on a GPU, for an input whose library has no `__array_namespace__` to take it back.
    Give it to any `from_dlpack`, or to gpusort again."""

    __slots__ = ("_view",)

    def __init__(self, view: View) -> None:
        self._view = view

    @property
    def shape(self) -> tuple[int, ...]:
        return self._view.shape

    @property
    def dtype(self) -> str:
        return str(self._view.dtype)

    def __repr__(self) -> str:
        return f"gpusort.DeviceArray(shape={self.shape}, dtype={self.dtype}, device={self._view.device})"

    def __dlpack_device__(self) -> tuple[int, int]:
        return CUDA, self._view.device

    def __dlpack__(
        self,
        *,
        stream: int | None = None,
        max_version: tuple[int, int] | None = None,
        dl_device: tuple[int, int] | None = None,
        copy: bool | None = None,
    ) -> object:
        if dl_device is not None and tuple(dl_device) != self.__dlpack_device__():
            raise BufferError(f"{self!r} cannot move to the device {dl_device}; import it on its GPU, and move it then")
        view = copy_of(self._view) if copy else self._view
        versioned = max_version is not None and max_version[0] >= 1
        return _native.export_dlpack(view.owner, view.dtype, view.shape, stream or LEGACY_STREAM, versioned)


def is_on_host(x: Any) -> bool:
    """Raises the error for anything that gpusort cannot reach."""
    if not hasattr(x, "__dlpack_device__"):
        raise TypeError(
            f"gpusort takes arrays of PyTorch, CuPy, JAX or NumPy, or with __dlpack__, not a {kind_name(x)}; "
            "make an array of it first"
        )
    if (place := x.__dlpack_device__()[0]) not in (CPU, CUDA, CUDA_HOST, CUDA_MANAGED):
        raise ValueError(f"the array is on DLPack's device type {place}; gpusort takes those on the CPU and on CUDA")
    return place in (CPU, CUDA_HOST)


def contiguous_strides(shape: tuple[int, ...]) -> tuple[int, ...]:
    return (1,) if len(shape) == 1 else tuple(math.prod(shape[axis + 1 :]) for axis in range(len(shape)))


def adopt(x: Any) -> View:
    try:
        capsule = x.__dlpack__(stream=LEGACY_STREAM, max_version=(1, 0))
    except TypeError:  # the protocol's way to learn that a producer is older than DLPack 1
        capsule = x.__dlpack__(stream=LEGACY_STREAM)
    owner, address, device, numbers, shape, strides = _native.import_dlpack(capsule)
    if (dtype := DType(*numbers)).bits % 8:
        raise TypeError(f"gpusort moves whole bytes, so it cannot take the dtype {dtype}")
    return View(owner, address, device, dtype, shape, strides)


def empty(device: int, shape: tuple[int, ...], dtype: DType) -> View:
    owner, address = _native.allocate(device, math.prod(shape) * dtype.itemsize)
    return View(owner, address, device, dtype, shape, None)


def copy_of(x: View) -> View:
    """Items are copied as the widest words that they are aligned to, along one more axis."""
    copy, size = empty(x.device, x.shape, x.dtype), x.dtype.itemsize
    word = math.gcd(x.address, size, 8)
    stride_bytes = [stride * size for stride in x.strides or contiguous_strides(x.shape)]
    _native.compact(x.device, copy.address, x.address, word, (*x.shape, size // word), (*stride_bytes, word))
    return copy


def contiguous(x: View) -> View:
    """The stride of an axis of length 1 means nothing."""
    if x.strides is None or x.strides == (wanted := contiguous_strides(x.shape)):
        return x
    in_order = all(length == 1 or has == wants for length, has, wants in zip(x.shape, x.strides, wanted, strict=True))
    return x if in_order else copy_of(x)


def reshape(x: View, shape: tuple[int, ...]) -> View:
    return contiguous(x)._replace(shape=shape, strides=None)


def swap_axes(x: View, one: int, other: int) -> View:
    shape, strides = list(x.shape), list(x.strides or contiguous_strides(x.shape))
    for numbers in (shape, strides):
        numbers[one], numbers[other] = numbers[other], numbers[one]
    return x._replace(shape=tuple(shape), strides=tuple(strides))


def sort(keys: Sequence[View], values: Sequence[View], offsets: View | None, request: Request) -> list[View]:
    plan = make_plan(keys, values, offsets, request)
    inputs, device = list_inputs(keys, values, offsets), keys[0].device
    if len(inputs) > 1:
        check_one_device([f"cuda:{x.device}" for x in inputs])
    outputs = make_outputs(keys, values, request, partial(empty, device), INDEX_TYPES)
    if plan[0]:
        buffers = [contiguous(x) for x in inputs] + outputs
        _owner, scratch = _native.allocate(device, _native.scratch_bytes(plan))
        _native.sort(plan, [*[x.address for x in buffers], scratch], device, 0)
    return outputs


def into_namespace(outputs: list[Any], given: Any) -> list[Any]:
    if not hasattr(given, "__array_namespace__"):
        return outputs
    namespace = given.__array_namespace__()
    return [namespace.from_dlpack(x) for x in outputs]


def hand_back(outputs: list[View], given: Any) -> list[Any]:
    """Many consumers take only contiguous arrays."""
    return into_namespace([DeviceArray(contiguous(x)) for x in outputs], given)


ADAPTER = Adapter(sort, reshape, swap_axes, adopt, hand_back)

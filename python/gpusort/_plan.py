"""Checks the arrays of a call, and describes the call as the words of binding/plan.h."""

import math
from collections.abc import Callable, Sequence
from functools import lru_cache
from typing import Any, NamedTuple

from . import _native

OFFSET_TYPES = ("int32", "uint32", "int64", "uint64")


class Request(NamedTuple):
    """The order, and the outputs that are wanted beside the values."""

    descending: bool
    nans: str
    keeps_keys: bool
    index_bytes: int  # 0 for no indices


@lru_cache(typed=True)
def dtype_name(dtype: Any) -> str:
    """NumPy's name, whichever framework the dtype is of. NumPy takes microseconds to make one."""
    return str(dtype).removeprefix("torch.")


def key_type(dtype: Any) -> int:
    if (name := dtype_name(dtype)) not in _native.KEY_TYPES:
        raise TypeError(f"gpusort cannot sort keys of dtype {name}; it takes {', '.join(_native.KEY_TYPES)}")
    return _native.KEY_TYPES[name]


def check_shapes(keys: Sequence[Any], values: Sequence[Any], offsets: Any) -> None:
    shape = keys[0].shape
    for column in keys[1:]:
        if column.shape != shape:
            raise ValueError(f"the columns must have one shape, not {tuple(shape)} and {tuple(column.shape)}")
    for x in values:
        if x.shape[: len(shape)] != shape:
            raise ValueError(f"the shape of values must start with the keys' {tuple(shape)}, not be {tuple(x.shape)}")
    if offsets is None:
        return
    if len(shape) != 1:
        raise ValueError(f"offsets need one-dimensional keys, not the shape {tuple(shape)}; axis=None flattens them")
    if offsets.ndim != 1 or offsets.shape[0] == 0:
        raise ValueError(f"offsets must have the shape (segments + 1,), not {tuple(offsets.shape)}")


def make_plan(keys: Sequence[Any], values: Sequence[Any], offsets: Any, request: Request) -> list[int]:
    """Its first word is the number of keys. A plan with none need not be run."""
    descending, nans, keeps_keys, index_bytes = request
    shape = keys[0].shape
    formats = [key_type(x.dtype) for x in keys]
    if nans not in _native.NAN_ORDERS:
        raise ValueError(f"nans must be one of {', '.join(map(repr, _native.NAN_ORDERS))}, not {nans!r}")
    if index_bytes == 4 and shape[-1] > 2**31:
        raise ValueError(f"int32 indices cannot number {shape[-1]} keys; ask for int64")

    segments = offset_bytes = 0
    gathers = False
    if values or offsets is not None or len(keys) > 1:
        check_shapes(keys, values, offsets)
    if offsets is not None:
        if (name := dtype_name(offsets.dtype)) not in OFFSET_TYPES:
            raise TypeError(f"offsets must be one of {', '.join(OFFSET_TYPES)}, not {name}")
        segments, offset_bytes = offsets.shape[0] - 1, offsets.dtype.itemsize
    if values:
        formats += [x.dtype.itemsize * math.prod(x.shape[len(shape) :]) for x in values]
        # The sort moves one aligned word with each key. An item of several numbers need not be aligned to its size.
        one_word = len(values) == 1 and formats[-1] in (4, 8) and formats[-1] == values[0].dtype.itemsize
        gathers = index_bytes != 0 or not one_word
    sizes = [math.prod(shape), shape[-1], segments, offset_bytes]
    order = [descending, _native.NAN_ORDERS[nans]]
    return [*sizes, *order, keeps_keys, index_bytes, gathers, len(keys), len(values), *formats]


def list_inputs(keys: Sequence[Any], values: Sequence[Any], offsets: Any) -> list[Any]:
    return [*keys, *values] if offsets is None else [*keys, *values, offsets]


def make_outputs(
    keys: Sequence[Any], values: Sequence[Any], request: Request, empty: Callable[[Any, Any], Any], index_types: Any
) -> list[Any]:
    """The sorted keys and the indices, where they are wanted, and then the values, each made by empty(shape, dtype).
    `index_types` has the framework's int32 and int64."""
    first = keys[0]
    outputs = [empty(first.shape, first.dtype)] if request.keeps_keys else []
    if request.index_bytes:
        outputs.append(empty(first.shape, index_types.int32 if request.index_bytes == 4 else index_types.int64))
    for x in values:
        outputs.append(empty(x.shape, x.dtype))
    return outputs


def check_one_device(devices: Sequence[Any]) -> None:
    for device in devices:
        if device != devices[0]:
            raise ValueError(f"the arrays are on different devices, {devices[0]} and {device}; move them to one")

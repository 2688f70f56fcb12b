"""The adapter for NumPy's arrays, and for other arrays on the host that speak DLPack."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from . import _dlpack, _native
from ._adapter import Adapter
from ._plan import Request, list_inputs, make_outputs, make_plan


def adopt(x: Any) -> Any:
    if isinstance(x, np.ndarray) and hasattr(x, "mask"):
        raise TypeError("gpusort would lose a masked array's mask; sort x.filled() or x.compressed()")
    return np.asarray(x) if isinstance(x, np.ndarray | np.generic | Sequence) else np.from_dlpack(x)


def in_native_order(x: Any) -> Any:
    return x if x is None or x.dtype.isnative else x.astype(x.dtype.newbyteorder("="))


def sort(keys: Sequence[Any], values: Sequence[Any], offsets: Any, request: Request) -> list[Any]:
    if any(x.dtype.hasobject for x in values):
        raise TypeError("values that refer to Python objects cannot go to a GPU; index them with gpusort.argsort(keys)")
    given_dtype = keys[0].dtype
    keys, offsets = [in_native_order(x) for x in keys], in_native_order(offsets)
    plan = make_plan(keys, values, offsets, request)
    outputs = make_outputs(keys, values, request, np.empty, np)
    if plan[0]:
        buffers = [np.ascontiguousarray(x) for x in list_inputs(keys, values, offsets)] + outputs
        _native.sort(plan, [x.ctypes.data for x in buffers], _native.HOST, 0)
    if request.keeps_keys:
        outputs[0] = outputs[0].astype(given_dtype, copy=False)
    return outputs


def hand_back(outputs: list[Any], given: Any) -> list[Any]:
    return outputs if isinstance(given, np.ndarray | np.generic) else _dlpack.into_namespace(outputs, given)


ADAPTER = Adapter(sort, np.reshape, np.swapaxes, adopt, hand_back, takes_lists=True)

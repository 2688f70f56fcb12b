"""The adapter for CuPy's arrays. Memory comes from CuPy's pool, which reuses it in the order of the current stream."""

import weakref
from collections.abc import Sequence
from typing import Any

import cupy

from . import _native
from ._adapter import Adapter
from ._plan import Request, check_one_device, list_inputs, make_outputs, make_plan


def enqueue(plan: list[int], inputs: list[Any], outputs: list[Any], device: int) -> None:
    scratch, stream = cupy.empty(_native.scratch_bytes(plan), cupy.uint8), cupy.cuda.get_current_stream()
    _native.sort(plan, [x.data.ptr for x in (*inputs, *outputs, scratch)], device, stream.ptr)
    # The pool knows nothing of graphs, and would give out memory that each replay uses. So the outputs keep it.
    if stream.ptr and stream.is_capturing():
        for x in outputs:
            weakref.finalize(x, lambda *_kept: None, scratch, inputs)


def sort(keys: Sequence[Any], values: Sequence[Any], offsets: Any, request: Request) -> list[Any]:
    plan = make_plan(keys, values, offsets, request)
    inputs = list_inputs(keys, values, offsets)
    device = inputs[0].device
    if len(inputs) > 1:
        check_one_device([x.device for x in inputs])
    with device:
        outputs = make_outputs(keys, values, request, cupy.empty, cupy)
        if plan[0]:
            enqueue(plan, [cupy.ascontiguousarray(x) for x in inputs], outputs, device.id)
    return outputs


ADAPTER = Adapter(sort, cupy.reshape, cupy.swapaxes)

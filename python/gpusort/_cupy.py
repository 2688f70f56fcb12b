"""The adapter for CuPy's arrays. Memory comes from CuPy's pool, which reuses it in the order of the current stream."""

from collections.abc import Sequence
from typing import Any

import cupy

from . import _native
from ._adapter import Adapter
from ._plan import Request, check_one_device, list_inputs, make_outputs, make_plan


def sort(keys: Sequence[Any], values: Sequence[Any], offsets: Any, request: Request) -> list[Any]:
    plan = make_plan(keys, values, offsets, request)
    inputs = list_inputs(keys, values, offsets)
    device = inputs[0].device
    if len(inputs) > 1:
        check_one_device([x.device for x in inputs])
    with device:
        outputs = make_outputs(keys, values, request, cupy.empty, cupy)
        if plan[0]:
            buffers = [cupy.ascontiguousarray(x) for x in inputs] + outputs
            buffers.append(cupy.empty(_native.scratch_bytes(plan), cupy.uint8))
            _native.sort(plan, [x.data.ptr for x in buffers], device.id, cupy.cuda.get_current_stream().ptr)
    return outputs


ADAPTER = Adapter(sort, cupy.reshape, cupy.swapaxes)

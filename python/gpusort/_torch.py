"""The adapter for PyTorch's tensors. It goes through the operator gpusort::sort, which importing it registers.

Memory comes from PyTorch's allocator, which reuses it in the order of the current stream, and inside a captured graph
from the graph's own pool.
"""

from collections.abc import Sequence
from typing import Any

import torch
from torch.autograd import forward_ad

from . import _native
from ._adapter import Adapter
from ._plan import Request, check_one_device, check_shapes, list_inputs, make_outputs, make_plan

if not hasattr(getattr(torch, "library", None), "register_vmap"):
    raise ImportError(f"gpusort needs PyTorch 2.5 or later, not {torch.__version__}")

SIGNATURE = (
    "(Tensor[] keys, Tensor[] values, Tensor? offsets, bool descending, str nans, bool keeps_keys, int index_bytes)"
    " -> Tensor[]"
)


def device_and_stream(x: Any) -> tuple[int, int]:
    """The private call is the one in the code that torch.compile writes. The public one takes microseconds more."""
    if not x.is_cuda:
        return _native.HOST, 0
    device = x.get_device()
    return device, torch._C._cuda_getCurrentRawStream(device)


def check_operands(keys: list[Any], values: list[Any], offsets: Any, request: Request) -> None:
    """What the public functions see to, for those who call the operator itself."""
    if not keys or keys[0].ndim == 0 or request.index_bytes not in (0, 4, 8):
        raise ValueError("gpusort::sort takes keys with at least one axis, and 0, 4 or 8 as index_bytes")
    if len(keys) > 1 and (values or offsets is not None or request.keeps_keys or not request.index_bytes):
        raise ValueError("gpusort::sort gives only indices for several arrays of keys")


def allocate_outputs(keys: list[Any], values: list[Any], request: Request) -> list[Any]:
    device = keys[0].device
    return make_outputs(
        keys, values, request, lambda shape, dtype: torch.empty(shape, dtype=dtype, device=device), torch
    )


def run(keys: list[Any], values: list[Any], offsets: Any, *words: Any) -> list[Any]:
    request = Request(*words)
    check_operands(keys, values, offsets, request)
    plan = make_plan(keys, values, offsets, request)
    inputs = list_inputs(keys, values, offsets)
    if len(inputs) > 1:
        check_one_device([x.device for x in inputs])
    outputs = allocate_outputs(keys, values, request)
    if plan[0]:
        device, stream = device_and_stream(keys[0])
        buffers = [x.contiguous() for x in inputs] + outputs
        if device != _native.HOST:
            buffers.append(keys[0].new_empty(_native.scratch_bytes(plan), dtype=torch.uint8))
        _native.sort(plan, [x.data_ptr() for x in buffers], device, stream)
    return outputs


def run_on_shapes(keys: list[Any], values: list[Any], offsets: Any, *words: Any) -> list[Any]:
    """It makes no plan, which would fix the sizes that torch.compile keeps symbolic."""
    check_one_device([x.device for x in list_inputs(keys, values, offsets)])
    return allocate_outputs(keys, values, Request(*words))


def spread(indices: Any, x: Any) -> Any:
    """The indices as `gather` and `scatter` want them, for an array that may have more axes."""
    return indices.long().reshape(*indices.shape, *[1] * (x.ndim - indices.ndim)).expand_as(x)


def save_indices(ctx: Any, inputs: tuple[Any, ...], output: list[Any]) -> None:
    keys, values = inputs[:2]
    ctx.key_arrays, ctx.request = len(keys), Request(*inputs[3:])
    ctx.set_materialize_grads(False)
    sources = [*keys[: ctx.request.keeps_keys], *[None] * bool(ctx.request.index_bytes), *values]
    ctx.mark_non_differentiable(*[y for x, y in zip(sources, output, strict=True) if x is None or not x.requires_grad])
    if ctx.request.index_bytes:
        ctx.save_for_backward(output[ctx.request.keeps_keys])


def backward(ctx: Any, gradients: list[Any]) -> tuple[Any, ...]:
    """Each output's gradient goes back to where its item came from."""
    if not ctx.request.index_bytes:
        raise RuntimeError("gpusort::sort was called or traced without indices, which its gradient needs")
    (indices,) = ctx.saved_tensors

    def unsort(gradient: Any) -> Any:
        if gradient is None:
            return None
        return torch.empty_like(gradient).scatter_(indices.ndim - 1, spread(indices, gradient), gradient)

    of_keys = [unsort(gradients[0])] if ctx.request.keeps_keys else [None] * ctx.key_arrays
    of_values = list(map(unsort, gradients[ctx.request.keeps_keys + 1 :]))
    return of_keys, of_values, *[None] * (1 + len(ctx.request))


def run_batch(info: Any, axes: tuple[Any, ...], keys: list[Any], values: list[Any], offsets: Any, *words: Any) -> Any:
    """For vmap: a batch is more rows. Segments have no rows, so they are sorted one member at a time."""

    def batch_first(x: Any, axis: int | None) -> Any:
        return x.expand(info.batch_size, *x.shape) if axis is None else x.movedim(axis, 0)

    keys, values = list(map(batch_first, keys, axes[0])), list(map(batch_first, values, axes[1] or []))
    if offsets is None:
        outputs = OPERATOR(keys, values, None, *words)
    else:
        members = enumerate(batch_first(offsets, axes[2]))
        each = [OPERATOR([x[i] for x in keys], [x[i] for x in values], own, *words) for i, own in members]
        outputs = [torch.stack(parts) for parts in zip(*each, strict=True)]
    return outputs, [0] * len(outputs)


# The overload `detached` has no gradient, whose bookkeeping in Python is half the cost of a call.
LIBRARY = torch.library.Library("gpusort", "DEF")
for name in "sort", "sort.detached":
    LIBRARY.define(name + SIGNATURE, tags=[torch.Tag.pt2_compliant_tag])
    LIBRARY.impl(name, run, "CPU")
    if torch.version.hip is None:  # ROCm's tensors go by the name of CUDA too
        LIBRARY.impl(name, run, "CUDA")
    torch.library.register_fake(f"gpusort::{name}", run_on_shapes, lib=LIBRARY)
torch.library.register_autograd("gpusort::sort", backward, setup_context=save_indices, lib=LIBRARY)
torch.library.register_vmap("gpusort::sort", run_batch, lib=LIBRARY)
OPERATOR, DETACHED = torch.ops.gpusort.sort.default, torch.ops.gpusort.sort.detached


def sort_by_gathering(keys: Sequence[Any], values: Sequence[Any], offsets: Any, request: Request) -> list[Any]:
    """A custom operator loses forward-mode tangents, and torch.func refuses its gradient. `gather` serves both."""
    check_shapes(keys, values, offsets)
    descending, nans, keeps_keys, index_bytes = request
    (indices,) = OPERATOR([x.detach() for x in keys], [], offsets, descending, nans, False, index_bytes or 8)
    moved = [x.gather(indices.ndim - 1, spread(indices, x)) for x in [*keys[: int(keeps_keys)], *values]]
    if index_bytes:
        moved.insert(int(keeps_keys), indices)
    return moved


def sort(keys: Sequence[Any], values: Sequence[Any], offsets: Any, request: Request) -> list[Any]:
    if torch._C._are_functorch_transforms_active() or forward_ad._current_level >= 0:
        return sort_by_gathering(keys, values, offsets, request)
    wants_gradient = torch.is_grad_enabled() and any(x.requires_grad for x in (*keys, *values))
    if wants_gradient and not request.index_bytes:
        sorted_keys, _, *moved = OPERATOR(keys, values, offsets, request.descending, request.nans, True, 8)
        return [sorted_keys, *moved]
    overload = OPERATOR if wants_gradient or torch.compiler.is_compiling() else DETACHED
    outputs: list[Any] = overload(keys, values, offsets, *request)
    return outputs


ADAPTER = Adapter(sort, torch.reshape, torch.transpose)

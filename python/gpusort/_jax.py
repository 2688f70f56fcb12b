"""The adapter for JAX's arrays. It goes through XLA's foreign function interface, which owns the stream and all memory,
so a call is an ordinary operation under jit, vmap and grad."""

from collections.abc import Sequence
from functools import partial
from typing import Any

import jax
import jax.numpy as jnp
import numpy as np

from . import _native
from ._adapter import Adapter
from ._plan import Request, list_inputs, make_outputs, make_plan

if not hasattr(jax, "ffi"):
    raise ImportError(f"gpusort needs JAX 0.6 or later, not {jax.__version__}")

TARGET = "gpusort_sort"

jax.ffi.register_ffi_target(TARGET, _native.XLA_HOST_HANDLER, platform="cpu")
jax.ffi.register_ffi_target(TARGET, _native.XLA_DEVICE_HANDLER, platform="CUDA")


def check_whole_bytes(dtype: Any) -> None:
    """XLA packs narrower numbers, though their itemsize is 1."""
    if jnp.issubdtype(dtype, jnp.integer):
        whole = jnp.iinfo(dtype).bits >= 8
    else:
        whole = jnp.finfo(dtype).bits >= 8 if jnp.issubdtype(dtype, jnp.inexact) else dtype == jnp.bool_
    if not whole:
        raise TypeError(f"gpusort cannot move values of dtype {dtype}; index them with gpusort.argsort(keys)")


def call_handler(request: Request, keys: list[Any], values: list[Any], offsets: Any) -> list[Any]:
    plan = make_plan(keys, values, offsets, request)
    for x in values:
        check_whole_bytes(x.dtype)
    if not plan[0]:
        return make_outputs(keys, values, request, jnp.empty, jnp)
    outputs = make_outputs(keys, values, request, jax.ShapeDtypeStruct, jnp)
    scratch = jax.ShapeDtypeStruct((_native.scratch_bytes(plan),), jnp.uint8)
    handler = jax.ffi.ffi_call(TARGET, [*outputs, scratch])
    return list(handler(*list_inputs(keys, values, offsets), plan=np.array(plan, np.int64))[:-1])


def call_in_batches(request: Request, keys: list[Any], values: list[Any], offsets: Any) -> Any:
    """For vmap: a batch is more rows, with a plan of its own. Segments have no rows, so they are sorted in a loop."""
    call = jax.custom_batching.custom_vmap(partial(call_handler, request))

    def call_on_batch(size: int, batched: list[Any], *arrays: Any) -> Any:
        def batch_first(x: Any, has_batch: bool) -> Any:
            return x if has_batch else jnp.broadcast_to(x, (size, *x.shape))

        keys, values, offsets = jax.tree.map(batch_first, list(arrays), batched)
        if offsets is None:
            outputs = call_in_batches(request, keys, values, None)
        else:
            outputs = jax.lax.map(lambda member: call_in_batches(request, *member), (keys, values, offsets))
        return outputs, [True] * len(outputs)

    call.def_vmap(call_on_batch)
    return call(keys, values, offsets)


def widest_index_bytes() -> int:
    return int(jax.dtypes.canonicalize_dtype(np.int64).itemsize)


def push_tangents(request: Request, arrays: tuple[Any, ...], tangents: tuple[Any, ...]) -> tuple[Any, Any]:
    """A tangent moves with its item."""
    at = int(request.keeps_keys)
    outputs = list(differentiable(request._replace(index_bytes=request.index_bytes or widest_index_bytes()), *arrays))
    indices = outputs[at]

    def move(tangent: Any) -> Any:
        if tangent.dtype == jax.dtypes.float0:
            return tangent
        spread = indices.reshape(*indices.shape, *[1] * (tangent.ndim - indices.ndim))
        return jnp.take_along_axis(tangent, spread, indices.ndim - 1)

    moved = [move(tangent) for tangent in (*tangents[0][:at], *tangents[1])]
    if request.index_bytes:
        moved.insert(at, np.zeros(indices.shape, jax.dtypes.float0))
    else:
        del outputs[at]
    return outputs, moved


differentiable = jax.custom_jvp(call_in_batches, nondiff_argnums=(0,))
differentiable.defjvp(push_tangents)


def trace(request: Request, *arrays: Any) -> Any:
    return differentiable(request._replace(index_bytes=min(request.index_bytes, widest_index_bytes())), *arrays)


compiled = jax.jit(trace, static_argnums=0)


def sort(keys: Sequence[Any], values: Sequence[Any], offsets: Any, request: Request) -> list[Any]:
    outputs: list[Any] = compiled(request, keys, values, offsets)
    return outputs


ADAPTER = Adapter(sort, jnp.reshape, jnp.swapaxes)

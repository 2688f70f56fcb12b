"""Runs a request: finds the arrays' adapter, and brings the axis to sort to the end."""

import math
import operator
import sys
from collections.abc import Sequence
from typing import Any

from . import _dlpack
from ._adapter import Adapter, kind_name
from ._plan import Request, check_shapes


class AxisError(ValueError, IndexError):
    """The array has no such axis. It is both kinds of error, as NumPy's is."""


def is_a(x: Any, module: str, name: str) -> bool:
    """A framework that nobody has imported has made no arrays, so none is imported for this."""
    kind = getattr(sys.modules.get(module), name, None)
    return kind is not None and isinstance(x, kind)


def adapter_for(x: Any) -> Adapter:
    """It keeps no cache, since torch.compile traces it and would compile again for each change."""
    if is_a(x, "torch", "Tensor"):
        import gpusort._torch

        return gpusort._torch.ADAPTER
    if is_a(x, "cupy", "ndarray"):
        import gpusort._cupy

        return gpusort._cupy.ADAPTER
    if is_a(x, "jax", "Array"):
        import gpusort._jax

        return gpusort._jax.ADAPTER
    if is_a(x, "numpy", "ndarray") or is_a(x, "numpy", "generic") or _dlpack.is_on_host(x):
        import gpusort._numpy

        return gpusort._numpy.ADAPTER
    return _dlpack.ADAPTER


def check_same_kind(adapter: Adapter, keys: Any, others: Sequence[Any]) -> None:
    for x in others:
        if type(x) is not type(keys) and adapter_for(x).sort is not adapter.sort:
            raise ValueError(
                f"the keys are a {kind_name(keys)} and another array is a {kind_name(x)}; "
                "all must be of one kind and on one device"
            )


def sort_along(
    adapter: Adapter, keys: Sequence[Any], values: Sequence[Any], offsets: Any, axis: int | None, request: Request
) -> list[Any]:
    ndim = keys[0].ndim
    if axis is not None:
        axes, axis = ndim or 1, operator.index(axis)  # a 0-d array is one key
        if not -axes <= axis < axes:
            raise AxisError(f"axis {axis} is out of bounds for an array of {ndim} dimensions")
        axis %= axes
    if ndim == 1 or axis == ndim - 1:
        return adapter.sort(keys, values, offsets, request)

    check_shapes(keys, values, None if axis is None else offsets)
    if axis is None or ndim == 0:
        count = math.prod(keys[0].shape)
        keys, values = ([adapter.reshape(x, (count, *x.shape[ndim:])) for x in group] for group in (keys, values))
        outputs = adapter.sort(keys, values, offsets, request)
        return outputs if axis is None else [adapter.reshape(x, x.shape[1:]) for x in outputs]
    keys, values = ([adapter.swap_axes(x, axis, ndim - 1) for x in group] for group in (keys, values))
    return [adapter.swap_axes(x, axis, ndim - 1) for x in adapter.sort(keys, values, offsets, request)]


def run(keys: list[Any], values: Sequence[Any], offsets: Any, axis: int | None, request: Request) -> list[Any]:
    """The sorted keys and the indices, where the request wants them, and then the values."""
    given = keys[0]
    adapter = adapter_for(given)
    if values or len(keys) > 1:
        check_same_kind(adapter, given, [*keys[1:], *values])
    if offsets is not None and not (adapter.takes_lists and isinstance(offsets, Sequence)):
        check_same_kind(adapter, given, [offsets])
    if adopt := adapter.adopt:
        keys, values = list(map(adopt, keys)), list(map(adopt, values))
        offsets = None if offsets is None else adopt(offsets)
    outputs = sort_along(adapter, keys, values, offsets, axis, request)
    return adapter.hand_back(outputs, given) if adapter.hand_back else outputs

"""The public functions."""

from collections.abc import Iterable, Sequence
from typing import Any, Literal, NamedTuple, TypeVar

from ._dispatch import run
from ._plan import Request

Array = TypeVar("Array")
Nans = Literal["last", "first", "sign"]


class Sorted(NamedTuple):
    """What `sort_with_indices` returns, with the names that `torch.sort` uses."""

    values: Any
    indices: Any


def sort(x: Array, axis: int | None = -1, *, descending: bool = False, nans: Nans = "last") -> Array:
    """Returns a sorted copy of `x`.

    Args:
        x: An array of bool, of integers of 8 to 64 bits, or of float16, bfloat16, float32 or float64.
        axis: The axis to sort along. None flattens the array first.
        descending: Largest first. Ties keep their input order in both directions.
        nans: "last" or "first" is the end of the output that gets the NaNs, in both directions. Under "sign", negative
            NaNs are less than every number and positive ones greater.
    """
    result: Array = run([x], (), None, axis, Request(bool(descending), nans, True, 0))[0]
    return result


def argsort(
    x: Array, axis: int | None = -1, *, descending: bool = False, nans: Nans = "last", dtype: Any = "int64"
) -> Array:
    """Returns the indices along `axis` that sort `x` stably.

    `dtype` is int64 or int32, by name or as any framework spells it. JAX gives int32 unless jax_enable_x64 is set.
    The other arguments are those of `sort`.
    """
    result: Array = run([x], (), None, axis, Request(bool(descending), nans, False, index_bytes(dtype)))[0]
    return result


def sort_with_indices(
    x: Any, axis: int | None = -1, *, descending: bool = False, nans: Nans = "last", dtype: Any = "int64"
) -> Sorted:
    """Returns the results of `sort` and of `argsort`, from one sort.

    That is `torch.sort(x, stable=True)`. In descending order PyTorch puts NaNs first, which is nans="first" here.
    """
    values, indices = run([x], (), None, axis, Request(bool(descending), nans, True, index_bytes(dtype)))
    return Sorted(values, indices)


def sort_by_key(
    keys: Array,
    *values: Array,
    offsets: Array | Sequence[int] | None = None,
    axis: int | None = -1,
    descending: bool = False,
    nans: Nans = "last",
) -> tuple[Array, ...]:
    """Sorts `keys`, and reorders each of `values` with them. Returns the keys, then the values.

    Args:
        values: Arrays of any dtype whose shape starts with that of the keys. Further axes move as one item, so keys of
            shape (n,) can order the rows of an (n, 3) array.
        offsets: For one-dimensional keys, rising 32- or 64-bit integers. The keys from each offset to the next are
            sorted on their own, and those before the first or from the last on stay where they are. Beside NumPy keys
            it may be a list.

    The other arguments are those of `sort`.
    """
    return tuple(run([keys], values, offsets, axis, Request(bool(descending), nans, True, 0)))


def lexsort(
    columns: Iterable[Array],
    axis: int | None = -1,
    *,
    descending: bool = False,
    nans: Nans = "last",
    dtype: Any = "int64",
) -> Array:
    """Returns the indices that sort by several keys. As in `numpy.lexsort`, the last column counts most.

    `columns` is a sequence of arrays of one shape and any dtypes, or an array whose first axis lists them. The other
    arguments are those of `argsort`, and hold for every column.
    """
    if hasattr(columns, "__dlpack__") and not hasattr(columns, "__getitem__"):
        raise TypeError(f"a {type(columns).__name__} cannot be split into columns; give lexsort a list of arrays")
    keys = list(columns)
    if not keys:
        raise TypeError("lexsort needs at least one column")
    result: Array = run(keys, (), None, axis, Request(bool(descending), nans, False, index_bytes(dtype)))[0]
    return result


def index_bytes(dtype: Any) -> int:
    name = (dtype.__name__ if isinstance(dtype, type) else str(dtype)).rpartition(".")[2]
    if name not in ("int64", "int", "int32"):
        raise TypeError(f"indices can be int64 or int32, not {name}")
    return 4 if name == "int32" else 8

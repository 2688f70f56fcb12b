"""What the package must know of one kind of array. Each framework has a module that fills this in."""

from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

from ._plan import Request


class Adapter(NamedTuple):
    # Sorts (keys, values, offsets) along the keys' last axis. The arrays may have any strides.
    sort: Callable[[Sequence[Any], Sequence[Any], Any, Request], list[Any]]
    reshape: Callable[[Any, tuple[int, ...]], Any]
    swap_axes: Callable[[Any, int, int], Any]
    # For arrays that those three do not take as they come: one gives an array a shape, an ndim and a dtype with an
    # itemsize, and the other turns the outputs into the kind that the caller gave.
    adopt: Callable[[Any], Any] | None = None
    hand_back: Callable[[list[Any], Any], list[Any]] | None = None
    takes_lists: bool = False  # as offsets


def kind_name(x: Any) -> str:
    return f"{type(x).__module__}.{type(x).__name__}".removeprefix("builtins.")

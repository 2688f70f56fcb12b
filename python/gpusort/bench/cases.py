"""What is sorted, and what must come out."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

# sortbench's names for the types, and NumPy's.
TYPES = {f"{kind[0]}{bits}": f"{kind}{bits}" for kind in ("uint", "int") for bits in (8, 16, 32, 64)}
TYPES |= {"f16": "float16", "bf16": "bfloat16", "f32": "float32", "f64": "float64"}
FUNCTIONS = ("sort", "argsort", "sort_with_indices")


@dataclass(frozen=True)
class Workload:
    type: str
    n: int
    row_length: int  # 0 for one whole array
    seed: int

    @property
    def segments(self) -> str:
        return f"rows:{self.row_length}" if self.row_length else "none"

    @property
    def dist(self) -> str:
        return "numpy:normal" if "f" in self.type else "numpy:integers"

    @cached_property
    def keys(self) -> Any:
        """NumPy has no bfloat16, so those keys are the float32 that lose nothing when they become one."""
        random = np.random.default_rng(self.seed)
        shape = (self.n // self.row_length, self.row_length) if self.row_length else (self.n,)
        if self.type == "bf16":
            return (random.standard_normal(shape, np.float32).view(np.uint32) & 0xFFFF0000).view(np.float32)
        dtype = np.dtype(TYPES[self.type])
        if dtype.kind == "f":
            return random.standard_normal(shape).astype(dtype)
        return random.integers(np.iinfo(dtype).min, np.iinfo(dtype).max, shape, dtype, endpoint=True)

    @cached_property
    def indices(self) -> Any:
        return np.argsort(self.keys, kind="stable")

    @cached_property
    def sorted_keys(self) -> Any:
        return np.sort(self.keys)

    def is_right(self, function: str, outputs: Sequence[Any]) -> bool:
        wanted = [] if function == "argsort" else [self.sorted_keys]
        wanted += [] if function == "sort" else [self.indices]
        return len(outputs) == len(wanted) and all(map(np.array_equal, outputs, wanted))

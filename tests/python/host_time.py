"""Prints the host's CPU time for a call of the CUDA build, with every CUDA call returning at once. It needs no GPU.

PyTorch's tensors lie on the host and pass for CUDA tensors, so its allocator is the one for the CPU. The DLPack
producer is gpusort's own DeviceArray.
"""

import os
import subprocess
import sys
import tempfile
import time
import timeit
from pathlib import Path

import gpusort

CALLS, BATCHES = 2000, 15
SHAPES = [(1000,), (1 << 16,), (256, 256)]
FUNCTIONS = {"sort": gpusort.sort, "sort_with_indices": gpusort.sort_with_indices}
FUNCTIONS["sort_by_key"] = lambda x: gpusort.sort_by_key(x, x)


def median_microseconds(function, x):
    batches = timeit.repeat(lambda: function(x), number=CALLS, repeat=BATCHES, timer=time.thread_time)
    return sorted(batches)[BATCHES // 2] / CALLS * 1e6


def measure():
    import torch
    from gpusort import _dlpack, _torch

    _torch.device_and_stream = lambda x: (0, 0)
    float32 = _dlpack.DType(2, 32, 1)
    makers = {"torch": torch.empty, "DLPack": lambda shape: gpusort.DeviceArray(_dlpack.empty(0, shape, float32))}
    print(f"{'µs':<26}", *(f"{shape!s:>11}" for shape in SHAPES))
    for kind, make in makers.items():
        for name, function in FUNCTIONS.items():
            print(f"{kind:<7} {name:<18}", *(f"{median_microseconds(function, make(shape)):11.1f}" for shape in SHAPES))


def main():
    with tempfile.TemporaryDirectory() as folder:
        stub = f"{folder}/idle_runtime.so"
        subprocess.run(
            ["cc", "-O2", "-shared", "-fPIC", Path(__file__).with_name("idle_runtime.c"), "-o", stub], check=True
        )
        # Like a caching allocator, malloc is to keep large blocks and not map each anew.
        keeps = dict.fromkeys(["MALLOC_MMAP_THRESHOLD_", "MALLOC_TRIM_THRESHOLD_"], str(1 << 25))
        subprocess.run([sys.executable, __file__, "measure"], env=os.environ | keeps | {"LD_PRELOAD": stub}, check=True)


if __name__ == "__main__":
    measure() if sys.argv[1:] == ["measure"] else main()

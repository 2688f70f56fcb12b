"""Turns the launches of a traced sort into passes."""

import math

import pandas as pd

CUB_PASS = "DeviceRadixSortOnesweepKernel"
NOT_KERNELS = ("memset", "copy")

Steps = list[tuple[str, float]]


def digits_in(bits: str) -> int:
    """The number of 8-bit digits in a range such as 0:32."""
    begin, end = map(int, bits.split(":"))
    return max(1, math.ceil((end - begin) / 8))


def pass_times(rows: pd.DataFrame) -> Steps:
    """The name and time of each step of one case. Memsets come first, as one step. CUB splits a pass over a long input
    into several launches, which are summed."""
    steps: Steps = list(zip(rows["name"], rows["ms"], strict=True))
    clearing = [ms for name, ms in steps if name == "memset"]
    merged = [("memset", sum(clearing))] if clearing else []

    launches_per_pass = max(1, sum(name == CUB_PASS for name, _ in steps) // digits_in(rows["bits"].iloc[0]))
    launches = 0
    for name, ms in steps:
        if name == CUB_PASS and launches % launches_per_pass:
            merged[-1] = (name, merged[-1][1] + ms)
        elif name != "memset":
            merged.append((name, ms))
        launches += name == CUB_PASS
    return merged


def by_name(steps: Steps) -> dict[str, list[float]]:
    """In order of first launch."""
    times: dict[str, list[float]] = {}
    for name, ms in steps:
        times.setdefault(name, []).append(ms)
    return times


def short_name(name: str, algorithm: str) -> str:
    """Leaves out what the algorithm's name already says."""
    for prefix in ("DeviceRadixSort", "DeviceMergeSort", "DeviceSegmentedRadixSort", "DeviceSegmentedSort"):
        if name.startswith(prefix):
            return name.removeprefix(prefix).removesuffix("Kernel") or name
    family = "hybrid" if algorithm == "auto" else algorithm.partition("-")[0]
    short = name.removeprefix(f"{family}_")
    return name if short in ("", *NOT_KERNELS) else short

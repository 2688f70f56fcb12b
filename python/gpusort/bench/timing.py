"""Times gpusort and a framework's own sort on one workload, in turns, and verifies both."""

import time
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any

import numpy as np

import gpusort

from .cases import TYPES, Workload
from .frameworks import Framework

FEWEST_ROUNDS = 3


@dataclass
class Result:
    algorithm: str
    function: str
    workload: Workload
    status: str = "ok"  # or wrong, or failed
    cause: str = ""
    times_ms: list[float] = field(default_factory=list)


@dataclass(frozen=True)
class Sampling:
    samples: int
    warmup: int
    limit_ms: float  # for each sort; it never cuts the rounds below FEWEST_ROUNDS


def speedup(ours: Result, theirs: Result) -> float:
    """The median over the rounds, or NaN if either sort has no time."""
    both_right = ours.status == theirs.status == "ok"
    return float(np.median(np.divide(theirs.times_ms, ours.times_ms))) if both_right else float("nan")


def take_sample(result: Result, sort: Callable[[Any], Any], framework: Framework, keys: Any, verifies: bool) -> None:
    """The time runs from the call until the outputs are complete, so the host's share is in it."""
    try:
        start = time.perf_counter()
        outputs = sort(keys)
        framework.wait(outputs)
        result.times_ms.append(1000 * (time.perf_counter() - start))
    except (RuntimeError, MemoryError, TypeError, ValueError) as error:
        result.status, result.cause = "failed", str(error).partition("\n")[0]
        return
    arrays = outputs if isinstance(outputs, tuple) else (outputs,)
    if verifies and not result.workload.is_right(result.function, [framework.download(x) for x in arrays]):
        result.status, result.cause = "wrong", "its output differs from NumPy's stable sort"


def measure(framework: Framework, function: str, workload: Workload, sampling: Sampling) -> tuple[Result, Result]:
    """gpusort's result, and the framework's. The first output of each is verified, and so is its last."""
    keys = framework.upload(workload.keys, TYPES[workload.type])
    framework.wait(keys)
    ours, theirs = Result(f"gpusort-{framework.name}", function, workload), Result(framework.name, function, workload)
    turns = [(ours, getattr(gpusort, function)), (theirs, framework.own[function])]
    for index in range(sampling.warmup + sampling.samples):
        timed = index + 1 - sampling.warmup
        spent = max(sum(result.times_ms[sampling.warmup :]) for result, _ in turns)
        last = timed == sampling.samples or (timed >= FEWEST_ROUNDS and spent > sampling.limit_ms)
        for result, sort in turns:
            if result.status == "ok":
                take_sample(result, sort, framework, keys, verifies=index == 0 or last)
        if last:
            break
        turns.reverse()
    for result, _ in turns:
        result.times_ms = result.times_ms[sampling.warmup :] if result.status == "ok" else []
    return ours, theirs

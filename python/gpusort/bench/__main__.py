"""Runs the cases and prints a table. The exit status is 1 if gpusort was wrong or failed, and 2 if it could not run."""

import argparse
import math
import statistics
import sys
from collections.abc import Iterator

from .. import _native

try:
    from .cases import Workload
except ModuleNotFoundError as error:
    sys.exit(f"gpusort.bench: {error}; pip install 'gpusort[bench]'")
from .frameworks import OPENERS, Framework, NoGpu
from .options import parse_options
from .results import RunFolder
from .timing import Result, Sampling, measure, speedup

ROW = "{:<9} {:<17} {:<4} {:>10} {:<12} {:>10} {:>10} {:>8}"


def say(text: str) -> None:
    print(f"gpusort.bench: {text}", file=sys.stderr)


def open_frameworks(names: list[str] | None) -> list[Framework]:
    frameworks = []
    for name in names or [name for name in OPENERS if name != "numpy"]:
        try:
            frameworks.append(OPENERS[name]())
        except (ImportError, NoGpu) as error:
            reason = f"{name} cannot use a GPU here" if isinstance(error, NoGpu) else f"{name} is unusable: {error}"
            if names:
                raise RuntimeError(
                    f"{reason}; install a build of it for CUDA, or leave it out of --framework"
                ) from error
            say(f"{reason}, so it is left out")
    return frameworks or [OPENERS["numpy"]()]


def workloads(options: argparse.Namespace) -> Iterator[Workload]:
    """A size is rounded down to whole rows."""
    for type_name in options.type:
        for row_length in options.segments:
            for n in dict.fromkeys(n - n % (row_length or 1) for n in options.n if n >= row_length):
                yield Workload(type_name, n, row_length, options.seed)


def print_row(ours: Result, theirs: Result, ratio: float) -> None:
    times = [f"{statistics.median(each.times_ms):.4f}" if each.times_ms else each.status for each in (ours, theirs)]
    workload = ours.workload
    case = theirs.algorithm, ours.function, workload.type, workload.n, workload.segments
    print(ROW.format(*case, *times, "-" if math.isnan(ratio) else f"{ratio:.2f}"), flush=True)
    for each in (ours, theirs):
        if each.cause:
            say(f"{each.algorithm}: {each.cause}")


def run(options: argparse.Namespace) -> bool:
    """Whether gpusort was right every time."""
    device = _native.describe_device()
    frameworks = open_frameworks(options.framework)
    if options.type == ["bf16"] and not any(framework.has_bfloat16 for framework in frameworks):
        raise RuntimeError("only torch and jax have bf16; choose one of them, or another --type")
    folder = RunFolder(options.out, device, {framework.name: framework.version for framework in frameworks})
    sampling = Sampling(options.samples, options.warmup, options.limit_ms)
    print(device["device"] + (": these times say nothing about a GPU" if _native.EMULATED else ""))
    print(ROW.format("framework", "function", "type", "n", "segments", "gpusort ms", "its own ms", "speed-up"))

    speedups: dict[tuple[str, str], list[float]] = {}
    right = True
    for workload in workloads(options):
        for framework in frameworks:
            for function in options.function if framework.has_bfloat16 or workload.type != "bf16" else ():
                ours, theirs = measure(framework, function, workload, sampling)
                folder.add(ours)
                folder.add(theirs)
                right &= ours.status == "ok"
                print_row(ours, theirs, ratio := speedup(ours, theirs))
                if not math.isnan(ratio):
                    speedups.setdefault((framework.name, function), []).append(ratio)
    print("\nGeometric mean of the speed-ups")
    for (name, function), ratios in speedups.items():
        print(f"{name:<9} {function:<17} {statistics.geometric_mean(ratios):.2f} over {len(ratios)} cases")
    print(f"\nResults: {folder.path}")
    return right


def main() -> int:
    options = parse_options()
    try:
        return 0 if run(options) else 1
    except (RuntimeError, MemoryError, OSError) as error:
        say(str(error))
        return 2
    except KeyboardInterrupt:
        say("interrupted; the finished cases are kept")
        return 130


if __name__ == "__main__":
    sys.exit(main())

"""The figures that ShaderOneSweep reports: a harmonic mean, times per pass and a share of peak bandwidth."""

import math
from collections.abc import Iterator, Mapping
from statistics import fmean
from typing import Any

from .caveats import table_notes
from .cells import or_status, remarks
from .labels import ABSENT, CONTROL, COPY, in_order, number_text, plain_count
from .results.collection import Results
from .results.columns import CASE, WIDTHS
from .results.steps import CUB_PASS, NOT_KERNELS, Steps, by_name, digits_in, pass_times, short_name
from .table import Table, as_text

# The sorts whose traffic is the nominal one, each with the kernel that moves the keys by one digit.
DIGIT_KERNELS = {"onesweep": "onesweep_pass", "cub": CUB_PASS, CONTROL: CUB_PASS}

HEADER = ["input", "n", "algorithm", "main kernel", "samples", "Gkeys/s", "one pass ms", "all passes ms", "of peak"]
HEADER += ["notes"]
LEGEND = """\
Gkeys/s: the harmonic mean over the samples, which is n over their mean time.
one pass: the mean pass of the main kernel, the one that takes most time. all passes: every traced step.
of peak: Gkeys/s x nominal bytes per key / (2 x memory clock x bus width). Nominal is one read of the keys, then a read
  and a write of keys and values per 8-bit digit: 36 bytes for a u32 key. It is given for the sorts that move just
  that (onesweep and cub, with no segments, argsort, transfers or skipped digits), and for copy, at one read and one
  write."""


def moves_every_digit(case: Mapping[Any, Any], steps: Steps) -> bool:
    """A digit on which all keys agree may be skipped, which a trace shows as a short pass."""
    if case["algorithm"] not in DIGIT_KERNELS or case["segments"] != "none":
        return False
    if not steps:
        return case["dist"] in ("uniform", "taus28")
    passes = by_name(steps).get(DIGIT_KERNELS[case["algorithm"]], [])
    return len(passes) == digits_in(case["bits"]) and min(passes) >= max(passes) / 2


def nominal_bytes(case: Mapping[Any, Any], steps: Steps) -> float:
    """The traffic per key. NaN where the formula does not describe the sort."""
    moved = 2.0 * float(case["item_bytes"])
    moves_its_input = case["values"] in ("none", "u32", "u64") and case["buffers"] != "no-keys"
    if case["transfers"] != "no" or case["capacity"] != "none" or not moves_its_input:
        return math.nan
    if case["algorithm"] == COPY:
        return moved
    return WIDTHS[case["type"]] + digits_in(case["bits"]) * moved if moves_every_digit(case, steps) else math.nan


def case_line(case: Mapping[Any, Any], mean_ms: float, steps: Steps) -> list[str]:
    rate = case["n"] / mean_ms / 1e6 if mean_ms else math.nan
    share = rate * nominal_bytes(case, steps) / case["peak_gb_per_s"]
    kernels = {name: times for name, times in by_name(steps).items() if name not in NOT_KERNELS}
    main = max(kernels, key=lambda name: sum(kernels[name]), default=None)
    return [
        case["workload"],
        plain_count(int(case["n"])),
        case["algorithm"],
        f"{short_name(main, case['algorithm'])} x{len(kernels[main])}" if main else ABSENT,
        f"{case['samples']:.0f}",
        or_status(case, number_text(rate, 4)),
        number_text(fmean(kernels[main]), 4) if main else ABSENT,
        number_text(sum(ms for _, ms in steps), 4) if steps else ABSENT,
        ABSENT if math.isnan(share) else f"{share:.1%}",
        remarks(case),
    ]


def stats_lines(results: Results) -> Iterator[str]:
    traces = {key: pass_times(rows) for key, rows in results.passes.groupby(CASE)}
    means = {case: times.mean() for case, times in results.times.items()}
    for device, cases in results.summary.groupby("device"):
        peak = cases["peak_gb_per_s"].max()
        yield f"Device: {device}, " + ("no known peak bandwidth" if math.isnan(peak) else f"peak {peak:.0f} GB/s")
        yield from table_notes(cases)
        lines = [
            case_line(case, means.get(case["case"], math.nan), traces.get(tuple(case[key] for key in CASE), []))
            for case in in_order(cases).to_dict("records")
        ]
        yield f"\n{as_text(Table(HEADER, lines, names=4, remarks=1))}\n"
    yield LEGEND

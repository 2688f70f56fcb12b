"""Stacked time per pass."""

import math

import pandas as pd
from matplotlib.figure import Figure

from .style import new_figure, series_in

# Paul Tol's light scheme. These colours stand for a row's kernels, in order of their first launch.
KERNEL_COLOURS = ["#77AADD", "#EE8866", "#EEDD88", "#FFAABB", "#99DDFF", "#44BB99", "#BBCC33", "#AAAA00"]
FIXED_COLOURS = {"memset": "#BBBBBB", "copy": "#777777"}
CUB_PASS = "DeviceRadixSortOnesweepKernel"


def pass_times(rows: pd.DataFrame) -> list[tuple[str, float]]:
    """The median time of each step of one case. Memsets come first, as one step. CUB splits a pass over a long input
    into several launches, which are summed."""
    medians = rows.groupby(["step", "name"])["ms"].median().reset_index()
    steps = [(str(name), float(ms)) for name, ms in zip(medians["name"], medians["ms"], strict=True)]
    clearing = [ms for name, ms in steps if name == "memset"]
    merged = [("memset", sum(clearing))] if clearing else []

    begin, end = (int(bit) for bit in rows["bits"].iloc[0].split(":")[:2])
    launches_per_pass = max(1, sum(name == CUB_PASS for name, _ in steps) // max(1, math.ceil((end - begin) / 8)))
    launches = 0
    for name, ms in steps:
        if name == CUB_PASS and launches % launches_per_pass:
            merged[-1] = (name, merged[-1][1] + ms)
        elif name != "memset":
            merged.append((name, ms))
        launches += name == CUB_PASS
    return merged


def short_name(name: str, algorithm: str) -> str:
    for prefix in (f"{algorithm}_", "hybrid_", "DeviceRadixSort", "DeviceMergeSort"):
        name = name.removeprefix(prefix)
    return name.removesuffix("Kernel")


def time_per_pass(rows: pd.DataFrame) -> Figure:
    series = list(series_in(rows))
    figure = new_figure(rows, height=1.1 + 0.55 * len(series))
    panels = figure.subplots(len(series), sharex=True, squeeze=False)[:, 0]
    for axes, (part, look) in zip(panels, series, strict=True):
        steps = pass_times(part)
        kernels = list(dict.fromkeys(name for name, _ in steps if name not in FIXED_COLOURS))
        colours = FIXED_COLOURS | {name: KERNEL_COLOURS[i % len(KERNEL_COLOURS)] for i, name in enumerate(kernels)}
        bars, total = {}, 0.0
        for name, ms in steps:
            bar = axes.barh(0, ms, left=total, color=colours[name], edgecolor="white", linewidth=0.4)
            bars[short_name(name, part["algorithm"].iloc[0])] = bar
            total += ms
        axes.annotate(f"{total:.3g}", (total, 0), xytext=(3, 0), textcoords="offset points", va="center", fontsize=8)
        axes.set_yticks([0], [look["label"]])
        axes.tick_params(length=0)
        axes.grid(axis="y", visible=False)
        axes.spines["bottom"].set_visible(False)
        axes.margins(x=0.1)
        axes.legend(
            bars.values(),
            bars.keys(),
            loc="center left",
            bbox_to_anchor=(1.01, 0.5),
            fontsize=6.5,
            ncols=math.ceil(len(bars) / 3),
            handlelength=1,
            columnspacing=0.8,
            labelspacing=0.3,
        )
    panels[-1].set_xlabel("ms on the device (median of each pass)")
    return figure

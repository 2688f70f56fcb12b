"""Stacked time per pass."""

import math

import pandas as pd
from matplotlib.figure import Figure

from .steps import pass_times, short_name
from .style import new_figure, series_in

# Paul Tol's light scheme. These colours stand for a row's kernels, in order of their first launch.
KERNEL_COLOURS = ["#77AADD", "#EE8866", "#EEDD88", "#FFAABB", "#99DDFF", "#44BB99", "#BBCC33", "#AAAA00"]
FIXED_COLOURS = {"memset": "#BBBBBB", "copy": "#777777"}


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

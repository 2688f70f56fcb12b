"""Line charts of throughput and speed-up."""

import math

import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import FuncFormatter, LogLocator, NullFormatter

from .style import count_text, new_figure, series_in


def plot_lines(axes: Axes, rows: pd.DataFrame, x: str, y: str, low: str, high: str) -> None:
    for part, look in series_in(rows):
        ordered = part.sort_values(x)
        axes.plot(ordered[x], ordered[y], **look)
        axes.fill_between(ordered[x], ordered[low], ordered[high], color=look["color"], alpha=0.2, linewidth=0)
    axes.legend(loc="upper left", bbox_to_anchor=(1.01, 1))


def plot_throughput(axes: Axes, rows: pd.DataFrame, x: str) -> None:
    """The copy is far faster than any sort, so it is named but may leave the chart."""
    rated = rows.assign(slow=rows["n"] / rows["q3_ms"] / 1e6, fast=rows["n"] / rows["q1_ms"] / 1e6)
    sorts = rated[rated["algorithm"] != "copy"]
    if sorts["gkeys_per_s"].notna().any() and rated["gkeys_per_s"].max() > 1.5 * sorts["gkeys_per_s"].max():
        ceiling = f"copy: up to {rated['gkeys_per_s'].max():.3g} Gkeys/s"
        axes.set_title(ceiling, loc="right", color="#666666", fontsize=8)
        rated = sorts
    plot_lines(axes, rated, x, "gkeys_per_s", "slow", "fast")
    axes.set_ylim(bottom=0)
    axes.set_ylabel("Gkeys/s (median and quartiles)")


def use_count_axis(axes: Axes, label: str) -> None:
    axes.set_xscale("log", base=2)
    axes.xaxis.set_major_locator(LogLocator(base=2, numticks=20))
    axes.xaxis.set_major_formatter(FuncFormatter(lambda value, _: count_text(round(value))))
    axes.xaxis.set_minor_formatter(NullFormatter())
    axes.set_xlabel(label)


def throughput_by_count(rows: pd.DataFrame, column: str, label: str) -> Figure:
    figure = new_figure(rows)
    axes = figure.subplots()
    plot_throughput(axes, rows, column)
    use_count_axis(axes, label)
    return figure


def speedup_by_size(rows: pd.DataFrame) -> Figure:
    figure = new_figure(rows)
    axes = figure.subplots()
    plot_lines(axes, rows, "n", "speedup_vs_cub", "speedup_low", "speedup_high")
    use_count_axis(axes, "keys")
    axes.set_ylim(bottom=0)
    axes.set_ylabel("speed-up over CUB (95% interval)")
    return figure


def entropy_per_bit(dist: str) -> float:
    """A bit of the AND of Q words is 1 with a chance of 2^-Q. NaN for other distributions."""
    name, _, words = ("entropy:1" if dist == "uniform" else dist).partition(":")
    if name != "entropy" or not words.isdigit() or int(words) < 1:
        return math.nan
    chance = 0.5 ** int(words)
    return -chance * math.log2(chance) - (1 - chance) * math.log2(1 - chance)


def throughput_by_entropy(rows: pd.DataFrame) -> Figure:
    figure = new_figure(rows)
    axes = figure.subplots()
    plot_throughput(axes, rows, "entropy")
    levels = sorted(set(rows["entropy"]))
    axes.set_xticks(levels, [f"{level:.3g}" for level in levels])
    axes.invert_xaxis()
    axes.set_xlabel("entropy (bits per key bit)")
    return figure


def fixed_length(segments: str) -> float:
    """NaN for segments of mixed lengths."""
    name, _, length = segments.partition(":")
    return float(length) if name == "fixed" and length.isdigit() else math.nan

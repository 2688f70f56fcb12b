"""Line charts of throughput and speed-up."""

from typing import Any

import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from matplotlib.ticker import FixedLocator, FuncFormatter, LogLocator, NullLocator

from ..labels import CONTROL, COPY, bytes_text, count_text, device_names, number_text
from ..results.speedups import SPEEDUP
from .layout import Layout
from .style import (
    FAULT_COLOUR,
    GREY,
    add_legend,
    device_dashes,
    label_text,
    legend_inches,
    new_figure,
    series_in,
    use_value_axis,
)

ALIKE = 0.05  # two points that differ by less lie on top of each other
FAULT_MARK: dict[str, Any] = {"linestyle": "", "marker": "x", "color": FAULT_COLOUR, "markersize": 6, "mew": 1.8}


def without_twin(rows: pd.DataFrame, x: str) -> tuple[pd.DataFrame, list[str]]:
    """auto mostly runs hybrid, so hybrid keeps only the points at which the two differ. Also gives a legend's note."""
    auto = rows[rows["algorithm"] == "auto"].set_index(["device", x])["median_ms"].rename("auto_ms")
    after_auto = rows["rank"] > rows.loc[rows["algorithm"] == "auto", "rank"].min()
    hybrid = (rows["algorithm"] == "hybrid") & after_auto & ~rows["highlighted"]
    twin = hybrid & ((rows.join(auto, on=["device", x])["auto_ms"] / rows["median_ms"] - 1).abs() < ALIKE)
    if not twin.any():
        return rows, []
    names = rows.groupby("algorithm")["label"].first().map(lambda label: label_text(label, 16))
    if twin.equals(hybrid):
        return rows[~twin], [f"{names['hybrid']}: as {names['auto']}"]
    hidden = {name: rows[name].mask(twin) for name in ("gkeys_per_s", "q1_ms", "q3_ms", *SPEEDUP)}
    return rows.assign(**hidden, label=rows["label"].mask(hybrid, f"{names['hybrid']}, if not as {names['auto']}")), []


def plot_lines(axes: Axes, rows: pd.DataFrame, x: str, y: str, low: str, high: str) -> None:
    """Lines get a band, and lone points a bar. A wrong case leaves a gap in its line, and a cross on the axis."""
    for part, look in series_in(rows):
        ordered = part.sort_values(x)
        axes.plot(ordered[x], ordered[y], **look)
        if len(ordered) > 1:
            axes.fill_between(ordered[x], ordered[low], ordered[high], color=look["color"], alpha=0.2, linewidth=0)
        else:
            axes.vlines(ordered[x], ordered[low], ordered[high], color=look["color"])
    if not (faulty := rows.loc[rows["status"] != "ok", x]).empty:
        axes.plot(
            faulty, [0] * len(faulty), transform=axes.get_xaxis_transform(), clip_on=False, zorder=5, **FAULT_MARK
        )


def legend_keys(rows: pd.DataFrame, notes: list[str]) -> list[Line2D]:
    """Colour and marker tell the sort, and dashes the device."""
    keys = [Line2D([], [], **look) for _, look in series_in(rows.assign(device=""))]
    if len(devices := device_names(rows)) > 1:
        keys += [
            Line2D([], [], color=GREY, linestyle=device_dashes(index), label=label_text(device))
            for index, device in enumerate(devices.values())
        ]
    for (label, status), _ in rows[rows["status"] != "ok"].groupby(["label", "status"]):
        keys.append(Line2D([], [], label=f"{label_text(str(label), 24)}: {status}", **FAULT_MARK))
    return keys + [Line2D([], [], linestyle="", label=note) for note in notes]


def chart_inches(layout: Layout) -> float:
    return 2.2 if layout.narrow else 3.2


def throughput_chart(rows: pd.DataFrame, layout: Layout, x: str) -> tuple[Figure, Axes]:
    """The copy is far faster than any sort, so on a linear axis it is named but may leave the chart."""
    shown, notes = without_twin(rows, x)
    sorts = shown[shown["algorithm"] != COPY]
    if not layout.log and shown["gkeys_per_s"].max() > 1.5 * sorts["gkeys_per_s"].max():
        notes.append(f"copy: up to {number_text(shown['gkeys_per_s'].max())}")
        shown = sorts
    keys = legend_keys(shown, notes)
    figure = new_figure(rows, layout, chart_inches(layout) + legend_inches(keys, layout))
    axes = figure.subplots()
    rated = shown.assign(slow=shown["n"] / shown["q3_ms"] / 1e6, fast=shown["n"] / shown["q1_ms"] / 1e6)
    plot_lines(axes, rated, x, "gkeys_per_s", "slow", "fast")
    use_value_axis(axes.yaxis, "Gkeys/s" if layout.narrow else "Gkeys/s (median and quartiles)", layout)
    add_legend(axes, keys, layout)
    return figure, axes


def use_count_axis(axes: Axes, counts: "pd.Series[float]", label: str, layout: Layout) -> None:
    axes.set_xscale("log", base=2)
    wide = counts.max() >= 4 * counts.min()
    axes.xaxis.set_major_locator(
        LogLocator(base=2, numticks=9 if layout.narrow else 18)
        if wide
        else FixedLocator(sorted({counts.min(), counts.max()}))
    )
    axes.xaxis.set_major_formatter(FuncFormatter(lambda value, _: count_text(round(value))))
    axes.xaxis.set_minor_locator(NullLocator())
    axes.set_xlabel(label)


def l2_marks(rows: pd.DataFrame) -> dict[tuple[float, str], list[str]]:
    """Each count of keys at which the input, with its values, is as large as an L2: its size, and the devices."""
    marks: dict[tuple[float, str], list[str]] = {}
    for case in rows.dropna(subset="l2_bytes").drop_duplicates("device").to_dict("records"):
        key = (case["l2_bytes"] / case["item_bytes"], bytes_text(case["l2_bytes"]))
        marks.setdefault(key, []).append(case["device"])
    return marks


def mark_l2(axes: Axes, rows: pd.DataFrame) -> None:
    """Each label has a line of its own above the chart, and lies on the side of its mark that has more room."""
    left, right = axes.get_xlim()
    marks = sorted(mark for mark in l2_marks(rows).items() if left <= mark[0][0] <= right)
    for line, ((count, size), devices) in enumerate(marks):
        owner = (
            f", {label_text(device_names(rows)[devices[0]], 18)}"
            if len(devices) == 1 < rows["device"].nunique()
            else ""
        )
        axes.axvline(count, color=GREY, linewidth=0.9, linestyle=(0, (1, 2)))
        on_right = count**2 > left * right
        text = f"input = L2 ({size}{owner})"
        axes.annotate(
            f"{text} ↓" if on_right else f"↓ {text}",
            (count, 1),
            xycoords=axes.get_xaxis_transform(),
            xytext=(3 if on_right else -3, 3 + 9 * line),
            textcoords="offset points",
            ha="right" if on_right else "left",
            color=GREY,
            fontsize="small",
        )


def throughput_by_count(rows: pd.DataFrame, layout: Layout, column: str, label: str) -> Figure:
    figure, axes = throughput_chart(rows, layout, column)
    use_count_axis(axes, rows[column], label, layout)
    if column == "n":
        mark_l2(axes, rows)
    return figure


def speedup_by_count(rows: pd.DataFrame, layout: Layout, column: str = "n", label: str = "keys") -> Figure:
    """The control gets a panel of its own, as its distance from 1 is too small to see beside the others."""
    shown, notes = without_twin(rows, column)
    is_control = shown["algorithm"] == CONTROL
    parts = [(part, height) for part, height in ((shown[~is_control], 3), (shown[is_control], 1)) if not part.empty]
    keys = legend_keys(shown, notes)
    height = chart_inches(layout) + 0.6 * (len(parts) - 1) + legend_inches(keys, layout)
    figure = new_figure(rows, layout, height, speedups=True)
    panels = figure.subplots(len(parts), sharex=True, squeeze=False, height_ratios=[part[1] for part in parts])[:, 0]
    for axes, (part, _) in zip(panels, parts, strict=True):
        axes.axhline(1, color="black", linewidth=0.6)
        plot_lines(axes, part, column, *SPEEDUP)
        axes.set_ylabel("control")
        axes.ticklabel_format(axis="y", useOffset=False)
    if not is_control.all():
        use_value_axis(panels[0].yaxis, f"speed-up over {rows['baseline'].iloc[0]}", layout)
    add_legend(panels[0], keys, layout)
    use_count_axis(panels[-1], rows[column], label, layout)
    if column == "n":
        mark_l2(panels[0], rows)
    return figure


def throughput_by_entropy(rows: pd.DataFrame, layout: Layout) -> Figure:
    figure, axes = throughput_chart(rows, layout, "entropy")
    levels = sorted(set(rows["entropy"]))
    axes.set_xticks(levels, [f"{level:.3g}" for level in levels])
    axes.invert_xaxis()
    axes.set_xlabel("entropy (bits per key bit)")
    return figure

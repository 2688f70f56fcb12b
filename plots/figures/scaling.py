"""Strong and weak scaling of the sort across MPI ranks."""

from collections.abc import Iterator
from dataclasses import replace
from typing import Any

import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from matplotlib.ticker import FixedLocator, FuncFormatter, NullLocator

from ..cells import rate
from ..labels import count_text
from ..table import Table
from .layout import Layout
from .lines import chart_inches, legend_keys, plot_lines
from .style import GREY, add_legend, legend_inches, new_figure, use_value_axis
from .sweeps import groups
from .tables import cross_table

IDEAL: dict[str, Any] = {"color": GREY, "linestyle": (0, (1, 2)), "linewidth": 1}


def longest_sweep(rows: pd.DataFrame, sizes: "pd.Series[float]", title: str) -> pd.DataFrame:
    """The rows of the size that ran on most numbers of ranks, if on several, and among those the largest."""
    counts = rows["ranks"].groupby(sizes).nunique()
    size = counts[counts == counts.max()].index.max()
    swept: pd.DataFrame = rows[(sizes == size) & (counts.max() > 1)]
    return swept.assign(panel=title.format(count_text(int(size))))


def sweeps(cases: pd.DataFrame) -> Iterator[pd.DataFrame]:
    """For each workload, its cases with the `panel` that they belong in. One may be in both."""
    for rows in groups(cases[cases["launch"] == "mpi"], "ranks"):
        strong = longest_sweep(rows, rows["n"], "strong: {} keys in all")
        weak = longest_sweep(rows, rows["n"] // rows["ranks"], "weak: {} keys a rank")
        if panels := [panel for panel in (strong, weak) if not panel.empty]:
            yield pd.concat(panels, ignore_index=True)


def draw_panel(axes: Axes, rows: pd.DataFrame, layout: Layout) -> None:
    """The ideal is the best rate on the fewest ranks, times the growth in ranks."""
    rated = rows.assign(slow=rows["n"] / rows["q3_ms"] / 1e6, fast=rows["n"] / rows["q1_ms"] / 1e6)
    plot_lines(axes, rated, "ranks", "gkeys_per_s", "slow", "fast")
    ranks = sorted(rows["ranks"].unique())
    each = rows.loc[rows["ranks"] == ranks[0], "gkeys_per_s"].max() / ranks[0]
    axes.add_line(Line2D(ranks, [each * count for count in ranks], **IDEAL))
    axes.set_xscale("log", base=2)
    axes.xaxis.set_major_locator(FixedLocator(ranks, nbins=8))
    axes.xaxis.set_major_formatter(FuncFormatter(lambda value, _: f"{value:.0f}"))
    axes.xaxis.set_minor_locator(NullLocator())
    axes.set(xlabel="ranks", title=rows["panel"].iloc[0])
    use_value_axis(axes.yaxis, "Gkeys/s", layout)


def figure(rows: pd.DataFrame, layout: Layout) -> Figure:
    """Both axes are logarithmic, so that ideal scaling is a straight line."""
    panels = [panel for _, panel in rows.groupby("panel")]
    keys = [*legend_keys(rows, []), Line2D([], [], label="ideal", **IDEAL)]
    down, across = (len(panels), 1) if layout.narrow else (1, len(panels))
    made = new_figure(rows, layout, 0.85 * chart_inches(layout) * down + legend_inches(keys, layout, below=True))
    all_axes = made.subplots(down, across, sharey=True, squeeze=False).ravel()
    for axes, panel in zip(all_axes, panels, strict=True):
        draw_panel(axes, panel, replace(layout, log=True))
    add_legend(all_axes[0], keys, layout, below=True)
    return made


def table(rows: pd.DataFrame) -> Table:
    headings = {ranks: f"{ranks:.0f}" for ranks in sorted(rows["ranks"].unique())}
    parts = {name: cross_table(panel, "ranks", headings, rate, "") for name, panel in rows.groupby("panel")}
    lines = [[str(name), *line] for name, part in parts.items() for line in part.rows]
    return Table(["Gkeys/s by ranks", "local sort", *headings.values()], lines, 2)

"""Finds the cases for each kind of figure, and pairs them with a chart and a table. catalog.py lists them."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial

import pandas as pd

from .. import cells
from ..caveats import table_notes
from ..labels import CONTROL, COPY, CUB_BASELINES, HOST, devices_text, phrase, workload_title
from ..results import steps
from ..results.collection import Results
from ..results.columns import WORKLOAD
from ..results.data_files import is_file
from ..table import Table
from . import bars, data_files, heat_map, lines, passes, scaling, tables
from .style import Drawing
from .sweeps import (
    at_fullest,
    at_largest,
    entropy_per_bit,
    fixed_length,
    groups,
    in_natural_order,
    main_workloads,
    placed,
    row_length,
    sweeps,
    width_groups,
)

DATA_FILES = "data-files"


@dataclass(frozen=True)
class Exhibit:
    """A figure and its table, each made on demand."""

    kind: str  # starts the names of their files
    rows: pd.DataFrame
    figure: Drawing
    table: Callable[[pd.DataFrame], Table]
    speedups: bool = False  # whether the table holds any

    def notes(self) -> list[str]:
        """For the table."""
        notes = [workload_title(self.rows), devices_text(self.rows), *table_notes(self.rows, self.speedups)]
        return list(filter(None, notes))


def without(rows: pd.DataFrame, *algorithms: str) -> pd.DataFrame:
    """Cases with no keys or no time have no rate to draw, and go too. Wrong ones stay, to be shown as such."""
    return rows[((rows["gkeys_per_s"] > 0) | (rows["status"] != "ok")) & ~rows["algorithm"].isin(algorithms)]


def sorts(results: Results) -> pd.DataFrame:
    return without(results.summary, CONTROL, COPY)


def files(results: Results) -> Iterator[Exhibit]:
    """A file that was run at several sizes stands here at its largest, and has its own throughput figure too."""
    cases = sorts(results)
    if workloads := [at_largest(rows) for rows in groups(cases[is_file(cases)])]:
        rows = pd.concat(workloads)
        yield Exhibit(DATA_FILES, rows, data_files.figure, data_files.table, speedups=data_files.compared(rows))


def throughput(results: Results) -> Iterator[Exhibit]:
    chart = partial(lines.throughput_by_count, column="n", label="keys")
    table = partial(tables.by_size, cell=cells.rate, corner="Gkeys/s", most=7)
    for rows in main_workloads(without(results.summary, CONTROL)):
        if rows["n"].nunique() == 1 and not (alone := without(rows, COPY)).empty:
            yield Exhibit("throughput", alone.assign(panel=""), partial(bars.throughput_bars, panel="panel"), table)
        else:
            yield Exhibit("throughput", rows, chart, table)


def speedup(results: Results) -> Iterator[Exhibit]:
    table = partial(tables.by_size, cell=cells.speedup_and_interval, most=3)
    for rows in main_workloads(without(results.summary, COPY)):
        if rows["speedup"].notna().any():
            corner = f"speed-up over {rows['baseline'].iloc[0]} [95%]"
            compared = rows[rows["speedup"].notna() | (rows["status"] != "ok")]
            yield Exhibit("speedup", compared, lines.speedup_by_count, partial(table, corner=corner), speedups=True)


def entropy(results: Results) -> Iterator[Exhibit]:
    for rows in placed(without(results.summary, CONTROL), "entropy", "dist", entropy_per_bit):
        yield Exhibit("entropy", rows, lines.throughput_by_entropy, tables.by_entropy)


def distributions(results: Results) -> Iterator[Exhibit]:
    table = partial(tables.by_text, column="dist")
    cases = sorts(results)
    for group in groups(cases[~is_file(cases)], "dist"):
        others = group[group["dist"].map(entropy_per_bit).isna()]  # the entropy figure shows the rest
        for rows in sweeps(group[group["n"].isin(others["n"])], "dist", "dist"):
            yield Exhibit("distributions", in_natural_order(rows, "dist"), heat_map.heat_map, table)


def widths(results: Results) -> Iterator[Exhibit]:
    """For uniform keys, or for every distribution if those were not run at several widths."""
    table = partial(tables.by_widths, cell=cells.rate, corner="Gkeys/s")
    cases = sorts(results)
    swept = [
        rows for group in width_groups(cases[~is_file(cases)]) for rows in sweeps(group, "widths", "type", "values")
    ]
    for rows in [rows for rows in swept if rows["dist"].iloc[0] == "uniform"] or swept:
        yield Exhibit("widths", rows, partial(bars.throughput_bars, panel="widths"), table)


def segments(results: Results) -> Iterator[Exhibit]:
    """Fixed lengths make a line. Mixed ones have no place on its axis, and get bars."""
    table = partial(tables.by_text, column="segments")
    chart = partial(lines.throughput_by_count, column="length", label="keys per segment")
    for rows in placed(without(results.summary, CONTROL), "length", "segments", fixed_length):
        yield Exhibit("segments", rows.sort_values("length"), chart, table)
    cases = sorts(results)
    for group in groups(cases[~cases["segments"].str.match("none$|fixed:|rows:")], "segments"):
        rows = in_natural_order(at_fullest(group, "segments"), "segments")
        yield Exhibit("mixed-segments", rows, partial(bars.throughput_bars, panel="segments"), table)


def row_lengths(results: Results) -> Iterator[Exhibit]:
    """Which of CUB's sorts is fastest depends on the length, and may be one that runs at a single length. So the
    throughput has every sort, and the speed-up none of CUB's."""
    label = "keys per row"
    table = partial(tables.by_text, column="segments")
    cases = without(results.summary, CONTROL)
    for group in groups(cases.assign(length=cases["segments"].map(row_length)).dropna(subset="length"), "segments"):
        if (rows := at_fullest(group, "length").sort_values("length"))["length"].nunique() == 1:
            continue
        yield Exhibit("rows", rows, partial(lines.throughput_by_count, column="length", label=label), table)
        bases = set(rows.loc[rows["is_baseline"], "algorithm"])
        rivals = without(rows, COPY, *(bases if bases.isdisjoint(CUB_BASELINES) else CUB_BASELINES))
        if rows["speedup"].notna().any() and not rivals.empty:
            speedups = partial(table, cell=cells.speedup, corner=f"speed-up over {rows['baseline'].iloc[0]}")
            chart = partial(lines.speedup_by_count, column="length", label=label)
            yield Exhibit("row-speedup", rivals, chart, speedups, speedups=True)


def buffers(results: Results) -> Iterator[Exhibit]:
    cases = sorts(results)
    cases = cases.assign(form=cases["buffers"].map(lambda name: phrase("buffers", name)))
    for rows in sweeps(cases, "form", "buffers"):
        chart = partial(bars.throughput_bars, panel="form")
        yield Exhibit("buffers", rows.sort_values("buffers"), chart, partial(tables.by_text, column="form"))


def by_ranks(results: Results) -> Iterator[Exhibit]:
    for rows in scaling.sweeps(sorts(results)):
        yield Exhibit("scaling", rows, scaling.figure, scaling.table)


def traces(results: Results, every_file: bool = False) -> Iterator[pd.DataFrame]:
    traced = dict(list(without(results.passes, CONTROL).groupby(WORKLOAD)))
    for rows in main_workloads(without(results.summary, CONTROL), every_file):
        if (found := traced.get(tuple(rows[WORKLOAD].iloc[0]))) is not None and found["ms"].notna().any():
            size = at_largest(found.dropna(subset="ms"))["n"].iloc[0]
            yield found[found["n"] == size]


def pass_times(results: Results) -> Iterator[Exhibit]:
    for rows in traces(results, every_file=True):
        yield Exhibit("passes", rows, passes.time_per_pass, lambda rows: tables.by_kernel(steps.kernel_times(rows)))


def bandwidth(results: Results) -> Iterator[Exhibit]:
    """With transfers, the copy's trace holds those too, so it is no yardstick."""
    for rows in traces(results):
        if rows["transfers"].iloc[0] == "no" and (shares := steps.copy_shares(rows))["share"].notna().any():
            yield Exhibit("bandwidth", shares, bars.bandwidth_bars, tables.by_kernel)


def memory_exhibits(cases: pd.DataFrame, kind: str, cell: cells.Cell, what: str) -> Iterator[Exhibit]:
    table = partial(tables.by_widths, cell=cell, corner=kind)
    if workloads := main_workloads(cases):
        for group in width_groups(pd.concat(workloads)):
            rows = at_fullest(group, "widths")
            rows = rows.assign(percent=100 * rows[f"{kind}_bytes"] / (rows["n"] * rows["item_bytes"]))
            yield Exhibit(kind, rows, partial(bars.memory_bars, cell=cell, what=what), table)


def memory(results: Results) -> Iterator[Exhibit]:
    """Format 1 knows only the scratch, so its cases get that figure too. The host's sort has no device memory."""
    cases = without(sorts(results), HOST)
    unknown = cases["memory_bytes"].isna() & cases["scratch_bytes"].notna()
    if cases["memory_bytes"].notna().any():
        yield from memory_exhibits(cases[~unknown], "memory", cells.memory, "extra memory")
    if unknown.any():
        yield from memory_exhibits(cases, "scratch", cells.scratch, "scratch memory")

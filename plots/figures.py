"""Decides which figures a set of results allows."""

from collections.abc import Callable, Iterator
from pathlib import Path

import pandas as pd
from matplotlib.figure import Figure

from . import passes, rates
from .results import WORKLOAD, Results
from .style import file_stem, save

Drawing = tuple[str, Figure]


def groups(rows: pd.DataFrame, but: str = "") -> list[pd.DataFrame]:
    return [group for _, group in rows.groupby([column for column in WORKLOAD if column != but])]


def at_largest(rows: pd.DataFrame) -> pd.DataFrame:
    return rows.query("n == n.max()")


def size_figures(results: Results) -> Iterator[Drawing]:
    """One set for each workload that was run at several sizes, or for all workloads if none was."""
    workloads = groups(results.summary[results.summary["n"] > 0])
    for rows in [rows for rows in workloads if rows["n"].nunique() > 1] or workloads:
        yield file_stem("throughput", rows), rates.throughput_by_count(rows, "n", "keys")
        compared = rows[rows["speedup_vs_cub"].notna() & (rows["algorithm"] != "copy")]
        if not compared.empty:
            yield file_stem("speedup", rows), rates.speedup_by_size(compared)
        traced = results.passes.merge(rows[WORKLOAD].drop_duplicates())
        if not traced.empty:
            yield file_stem("passes", rows), passes.time_per_pass(at_largest(traced))


def sweeps(summary: pd.DataFrame, column: str, axis: str, position: Callable[[str], float]) -> Iterator[pd.DataFrame]:
    """The workloads that differ only in `column`, at their largest size, with each one's position on a new `axis`."""
    placed = summary.assign(**{axis: summary[column].map(position)}).dropna(subset=axis)
    for rows in groups(placed, but=column):
        swept = at_largest(rows[rows.groupby("n")[axis].transform("nunique") > 1])
        if not swept.empty:
            yield swept


def sweep_figures(results: Results) -> Iterator[Drawing]:
    for rows in sweeps(results.summary, "dist", "entropy", rates.entropy_per_bit):
        yield file_stem("entropy", rows), rates.throughput_by_entropy(rows)
    for rows in sweeps(results.summary, "segments", "length", rates.fixed_length):
        yield file_stem("segments", rows), rates.throughput_by_count(rows, "length", "keys per segment")


def draw_all(results: Results, folder: Path) -> Iterator[Path]:
    for family in (size_figures, sweep_figures):
        for stem, figure in family(results):
            yield save(figure, folder, stem)

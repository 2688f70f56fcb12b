"""Decides which figures a set of results allows."""

from collections.abc import Iterator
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
        yield file_stem("throughput", rows), rates.throughput_by_size(rows)
        compared = rows[rows["speedup_vs_cub"].notna() & (rows["algorithm"] != "copy")]
        if not compared.empty:
            yield file_stem("speedup", rows), rates.speedup_by_size(compared)
        traced = results.passes.merge(rows[WORKLOAD].drop_duplicates())
        if not traced.empty:
            yield file_stem("passes", rows), passes.time_per_pass(at_largest(traced))


def entropy_figures(results: Results) -> Iterator[Drawing]:
    rated = results.summary.assign(entropy=results.summary["dist"].map(rates.entropy_per_bit))
    for rows in groups(rated[rated["entropy"].notna()], but="dist"):
        swept = at_largest(rows[rows.groupby("n")["entropy"].transform("nunique") > 1])
        if not swept.empty:
            yield file_stem("entropy", swept), rates.throughput_by_entropy(swept)


def draw_all(results: Results, folder: Path) -> Iterator[Path]:
    for family in (size_figures, entropy_figures):
        for stem, figure in family(results):
            yield save(figure, folder, stem)

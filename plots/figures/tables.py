"""The tables that go with the figures, and those that stand alone."""

from collections.abc import Mapping
from typing import Any

import pandas as pd

from ..cells import Cell, memory, or_status, rate, remarks, scratch, share, speedup_and_interval
from ..labels import ABSENT, count_text, in_order, named_series, number_text
from ..table import Table


def cross_table(rows: pd.DataFrame, column: str, headings: Mapping[Any, str], cell: Cell, corner: str) -> Table:
    """A line for each series, and a column for each value that has a heading."""
    lines = []
    for name, part in named_series(rows):
        cells = {case[column]: cell(case) for case in part.to_dict("records")}
        lines.append([name, *(cells.get(value, ABSENT) for value in headings)])
    return Table([corner, *headings.values()], lines)


def by_size(rows: pd.DataFrame, cell: Cell, corner: str, most: int) -> Table:
    """Takes at most `most` sizes, evenly spread from the largest down, so that the table fits a page. A size at which
    a sort was wrong is always there."""
    sizes = sorted(rows["n"].unique(), reverse=True)
    chosen = {*sizes[:: -(-len(sizes) // most)], *rows.loc[rows["status"] != "ok", "n"]}
    return cross_table(rows, "n", {n: f"n = {count_text(int(n))}" for n in sorted(chosen)}, cell, corner)


def by_entropy(rows: pd.DataFrame) -> Table:
    levels = sorted(rows["entropy"].unique(), reverse=True)
    return cross_table(rows, "entropy", {level: f"{level:.3g}" for level in levels}, rate, "Gkeys/s at entropy")


def by_widths(rows: pd.DataFrame, cell: Cell, corner: str) -> Table:
    short = (rows["type"] + "+" + rows["values"]).str.removesuffix("+none")
    return cross_table(rows, "widths", dict(zip(rows["widths"], short, strict=True)), cell, f"{corner}, key+value")


def by_text(rows: pd.DataFrame, column: str, cell: Cell = rate, corner: str = "Gkeys/s") -> Table:
    """A line for each value of `column`, in the order of the rows, and a column for each series."""
    across = cross_table(rows, column, {value: value for value in rows[column].unique()}, cell, corner)
    header, *lines = map(list, zip(across.header, *across.rows, strict=True))
    return Table(header, lines)


def by_kernel(kernels: pd.DataFrame) -> Table:
    """Takes the rows of `steps.kernel_times` or `steps.copy_shares`."""
    shares = "share" in kernels
    lines = [
        [
            row["series"],
            row["kernel"],
            str(row["passes"]),
            number_text(row["ms"] / row["passes"]) if row["passes"] else ABSENT,
            share(row) if shares else number_text(row["ms"]) if row["passes"] else row["status"],
        ]
        for row in kernels.to_dict("records")
    ]
    return Table(["algorithm", "step", "passes", "ms per pass", "share of copy" if shares else "ms in all"], lines, 2)


def every_case(cases: pd.DataFrame) -> Table:
    header = ["input", "algorithm", "n", "samples", "median ms", "Gkeys/s", "speed-up [95%]", "scratch", "memory"]
    header += ["notes"]
    lines = [
        [
            case["workload"],
            case["label"],
            count_text(int(case["n"])),
            f"{case['samples']:.0f}",
            or_status(case, number_text(case["median_ms"])),
            *(cell(case) for cell in (rate, speedup_and_interval, scratch, memory, remarks)),
        ]
        for case in in_order(cases).to_dict("records")
    ]
    return Table(header, lines, 2, remarks=1)

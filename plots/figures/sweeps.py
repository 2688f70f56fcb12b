"""Finds the cases that belong in one figure: those that differ along one axis."""

import math
from collections.abc import Callable, Iterator

import pandas as pd

from ..labels import WHOLE_KEY, natural, phrase, whole_key, workload_words
from ..results.columns import SERIES, WORKLOAD
from ..results.data_files import is_file


def groups(rows: pd.DataFrame, *but: str) -> list[pd.DataFrame]:
    """The rows of each workload, apart from the named columns. Those with uniform keys come first."""

    def rank(group: pd.DataFrame) -> tuple[bool, list[tuple[str, int]]]:
        words = [word for word in workload_words(group) if word != "uniform"]
        return "uniform" not in group["dist"].unique(), natural(" ".join(words))

    return sorted((group for _, group in rows.groupby([name for name in WORKLOAD if name not in but])), key=rank)


def at_fullest(rows: pd.DataFrame, column: str) -> pd.DataFrame:
    """The rows of one size: that with most values of `column`, then with most devices, then the largest."""
    counts = rows.groupby("n")[list(dict.fromkeys([column, "device"]))].nunique().reset_index()
    size = float(counts.sort_values([column, "device", "n"])["n"].iloc[-1])
    return rows[rows["n"] == size]


def at_largest(rows: pd.DataFrame) -> pd.DataFrame:
    """The rows of the largest size that most devices ran."""
    return at_fullest(rows, "device")


def main_workloads(rows: pd.DataFrame, every_file: bool = False) -> list[pd.DataFrame]:
    """Those that were run at several sizes, the longest sweeps first, or all if none was. Several data files share a
    figure of their own, so then they count only with `every_file`."""
    workloads = sorted(groups(rows), key=lambda workload: -workload["n"].nunique())
    if swept := [workload for workload in workloads if workload["n"].nunique() > 1]:
        return swept
    if every_file or rows.loc[is_file(rows), "dist"].nunique() == 1:
        return workloads
    return [workload for workload in workloads if not is_file(workload).any()]


def sweeps(rows: pd.DataFrame, axis: str, *columns: str) -> Iterator[pd.DataFrame]:
    """The cases that differ only in `columns`, of the series that have several values on `axis`, at the size that has
    most."""
    for group in groups(rows.dropna(subset=axis), *columns):
        swept = group[group.groupby([*SERIES, "n"])[axis].transform("nunique") > 1]
        if not swept.empty:
            yield at_fullest(swept, axis)


def placed(rows: pd.DataFrame, axis: str, column: str, position: Callable[[str], float]) -> Iterator[pd.DataFrame]:
    """The sweeps of a column whose texts have a position on a new, numeric axis."""
    return sweeps(rows.assign(**{axis: rows[column].map(position)}), axis, column)


def entropy_per_bit(dist: str) -> float:
    """A bit of the AND of Q words is 1 with a chance of 2^-Q. NaN for other distributions."""
    name, _, words = ("entropy:1" if dist == "uniform" else dist).partition(":")
    if name != "entropy" or not words.isdecimal() or not 1 <= int(words) <= 1000:
        return math.nan
    chance = 0.5 ** int(words)
    return -chance * math.log2(chance) - (1 - chance) * math.log2(1 - chance)


def fixed_length(segments: str, kind: str = "fixed") -> float:
    """L of KIND:L, and NaN for any other segments."""
    name, _, length = segments.partition(":")
    return float(length) if name == kind and length.isdecimal() else math.nan


def row_length(segments: str) -> float:
    return fixed_length(segments, "rows")


def in_natural_order(rows: pd.DataFrame, column: str) -> pd.DataFrame:
    """Uniform keys come first."""
    values = sorted(rows[column].unique(), key=lambda text: (text != "uniform", natural(text)))
    return rows.sort_values(column, key=lambda texts: texts.map(values.index))


def width_groups(rows: pd.DataFrame) -> list[pd.DataFrame]:
    """The cases that differ only in their `widths`, a new column. Whole keys of any width go together."""
    whole = rows["bits"] == rows["type"].map(whole_key)
    values = rows["values"].map(lambda name: ", " + phrase("values", name)).where(rows["values"] != "none", "")
    rows = rows.assign(widths=rows["type"] + " keys" + values, bits=rows["bits"].mask(whole, WHOLE_KEY))
    unsigned_first = rows.sort_values("widths", key=lambda texts: texts.str.replace("^u", "", regex=True))
    return groups(unsigned_first, "type", "values")

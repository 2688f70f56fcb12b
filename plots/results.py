"""Reads run folders, keeping the newest run of each case."""

import json
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path

import pandas as pd

FORMAT_VERSION = 1

# What tells one workload from another, apart from its size.
WORKLOAD = ["type", "values", "order", "bits", "dist", "segments", "cache", "transfers", "result"]
SERIES = ["device", "timer", "algorithm"]
CASE = [*SERIES, *WORKLOAD, "n"]

NUMBERS = {
    "summary.csv": ["n", "median_ms", "q1_ms", "q3_ms", "gkeys_per_s", "speedup_vs_cub", "speedup_low", "speedup_high"],
    "passes.csv": ["n", "sample", "step", "ms"],
}
TEXTS = {"summary.csv": ["run", *SERIES, *WORKLOAD], "passes.csv": ["run", *SERIES, *WORKLOAD, "name"]}


class BadResults(Exception):
    """The message names the file, the cause and the way out."""


@dataclass(frozen=True)
class Results:
    summary: pd.DataFrame
    passes: pd.DataFrame


def check_version(folder: Path) -> None:
    path = folder / "run.json"
    if not path.exists():
        return
    try:
        version = json.loads(path.read_text(encoding="utf-8-sig", errors="replace"))["format_version"]
    except (ValueError, KeyError, TypeError) as error:
        raise BadResults(f"{path} has no readable format_version ({error}); restore or remove the file") from error
    if version != FORMAT_VERSION:
        raise BadResults(f"{path} has format version {version}, and this reader knows {FORMAT_VERSION}; update it")


def to_numbers(path: Path, texts: "pd.Series[str]") -> "pd.Series[float]":
    """The files hold no thousands separators, so a comma is a spreadsheet's decimal mark, and a count is all digits."""
    whole = texts.name in ("n", "sample", "step")
    numbers = pd.to_numeric(texts.str.replace(",", "."), errors="coerce")
    bad = ~texts.str.fullmatch(r"\d+(\.0)?") if whole else numbers.isna() & (texts != "")
    if bad.any():
        row = int(bad.idxmax())
        kind = "a whole number in plain digits" if whole else "a number"
        raise BadResults(f"{path}, line {row + 2}: {texts.name} is '{texts[row]}', not {kind}; restore the file")
    return numbers


def read_table(path: Path) -> pd.DataFrame:
    try:
        with path.open(encoding="utf-8-sig") as file:
            separator = max(",;\t", key=file.readline().count)
        table = pd.read_csv(path, sep=separator, dtype=str, na_filter=False, skip_blank_lines=False, index_col=False)
    except ValueError as error:
        raise BadResults(f"{path} is not a UTF-8 CSV file ({str(error).strip()}); save it as one") from error
    table.columns = table.columns.str.strip().str.lower()
    wanted = [*TEXTS[path.name], *NUMBERS[path.name]]
    if missing := [column for column in wanted if column not in table]:
        raise BadResults(f"{path} lacks the column {missing[0]}; its first line must be the header that bench wrote")
    table = table[wanted].apply(lambda column: column.str.strip())
    table = table[(table != "").any(axis=1)]
    for column in TEXTS[path.name]:
        if (empty := table[column] == "").any():
            raise BadResults(f"{path}, line {int(empty.idxmax()) + 2}: {column} is empty; remove rows that were added")
    for column in NUMBERS[path.name]:
        table[column] = to_numbers(path, table[column])
    return pd.DataFrame(table)


def read_tables(runs: Iterable[Path], name: str) -> pd.DataFrame:
    tables = [table for run in runs if (run / name).exists() and not (table := read_table(run / name)).empty]
    return pd.concat(tables, ignore_index=True) if tables else pd.DataFrame(columns=[*TEXTS[name], *NUMBERS[name]])


def newest(table: pd.DataFrame) -> pd.DataFrame:
    """A run is named for the time at which it began."""
    latest = table[["run", *CASE]].sort_values("run").drop_duplicates(CASE, keep="last")
    return table.merge(latest)


def load(folders: Iterable[Path]) -> Results:
    runs: set[Path] = set()
    for folder in folders:
        found = {path.parent.resolve() for path in folder.rglob("summary.csv")}
        if not found:
            raise BadResults(f"{folder} holds no summary.csv; name a folder that sortbench bench wrote to")
        runs |= found
    for run in runs:
        check_version(run)
    summary = newest(read_tables(sorted(runs), "summary.csv")).drop_duplicates(CASE)
    if summary.empty:
        raise BadResults("the runs hold no finished case; run sortbench bench again")
    return Results(summary, newest(read_tables(sorted(runs), "passes.csv")))

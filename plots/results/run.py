"""Reads the folder of one run, in any format, and fills in what an older format lacks."""

import json
import re
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

import pandas as pd

from ..errors import BadInput
from ..labels import FILE_KINDS, ORDER, plain_count, printable
from .columns import (
    CASE_FIELDS,
    MEASURED_FIELDS,
    NEWEST_FORMAT,
    PASS_FIELDS,
    SAMPLE_FIELDS,
    SUMMARY_FIELDS,
    WIDTHS,
    Field,
    value_bytes,
)
from .csv_file import read_csv


@dataclass(frozen=True)
class Run:
    """Each file is read when it is first needed."""

    folder: Path
    number: int  # among the runs that are read together

    def path(self, name: str) -> Path:
        """The file of that name, in any letter case if there is none in lower case."""
        namesakes = sorted(path for path in self.folder.iterdir() if path.name.lower() == name)
        return namesakes[-1] if namesakes else self.folder / name

    @cached_property
    def facts(self) -> dict[str, Any]:
        """run.json. Where that is gone, each column of a later format is read if it is there."""
        if not (path := self.path("run.json")).exists():
            return {"format_version": 1}
        try:
            facts: dict[str, Any] = json.loads(path.read_text(encoding="utf-8-sig", errors="replace"))
            version = facts["format_version"]
        except (ValueError, KeyError, TypeError) as error:
            raise BadInput(f"{path} has no readable format_version ({error}); restore or remove the file") from error
        if version not in range(1, NEWEST_FORMAT + 1):
            raise BadInput(
                f"{path} has format version {version}, and this reader knows 1 to {NEWEST_FORMAT}; update it"
            )
        return facts

    def listed(self, name: str) -> list[Any]:
        return found if isinstance(found := self.facts.get(name), list) else []

    def quantity(self, name: str) -> float:
        """NaN for a figure that run.json lacks, or that is 0, as on the emulator."""
        value = self.facts.get(name)
        return float(value) if isinstance(value, int | float) and value > 0 else float("nan")

    @property
    def peak_gb_per_s(self) -> float:
        """The memory moves data twice per clock."""
        return 2 * self.quantity("memory_mhz") * self.quantity("bus_bits") / 8 / 1000

    @property
    def plugin_sorts(self) -> list[str]:
        plugins = [plugin for plugin in self.listed("plugins") if isinstance(plugin, dict)]
        return [printable(str(name)) for plugin in plugins for name in plugin.get("algorithms") or []]

    @property
    def input_paths(self) -> list[str]:
        """The values of --input in the run's command."""
        command = "\0".join(map(str, self.listed("command")))
        return [printable(path) for path in re.findall("\0--input[=\0]([^\0]+)", command)]

    def read(self, name: str, fields: Mapping[str, Field]) -> pd.DataFrame:
        """A name in another letter case is spelled as run.json has it, so that the files agree."""
        rows = read_csv(self.path(name), CASE_FIELDS | dict(fields), self.facts["format_version"])
        names = {
            "run": [str(self.facts.get("run"))],
            "device": [str(self.facts.get("device"))],
            "algorithm": [*ORDER, *self.plugin_sorts],
            "dist": [kind + Path(path).name for kind in FILE_KINDS for path in self.input_paths],
        }
        for column, known in names.items():
            spelling = {name.casefold(): name for name in known}
            others = [name for name in rows[column].unique() if name not in known and name.casefold() in spelling]
            rows[column] = rows[column].replace({name: spelling[name.casefold()] for name in others})
        return rows

    @cached_property
    def summary(self) -> pd.DataFrame:
        """summary.csv, with a number for each `case` that no other run uses."""
        cases = self.read("summary.csv", SUMMARY_FIELDS)
        gaps = cases.loc[cases["status"] == "ok", list(MEASURED_FIELDS)].isna()
        gaps.loc[cases["launch"] == "python", "scratch_bytes"] = False  # a framework does not tell
        for line, empty in gaps[gaps.any(axis=1)].iterrows():
            raise BadInput(f"{self.path('summary.csv')}, line {line}: {empty.idxmax()} is empty; restore the file")
        cases = cases.drop_duplicates(list(CASE_FIELDS), keep="last").fillna({"throttled": 0, "unblocked": 0})
        return cases.assign(case=cases.index + (self.number << 32))

    @cached_property
    def cases(self) -> pd.DataFrame:
        """The summary, with what run.json says of each case."""
        cases, on_gpu = self.summary, self.summary["timer"] == "gpu"
        if self.facts["format_version"] == 1:
            cases = cases.assign(file_path=cases["file_path"].replace("", "".join(self.input_paths[-1:])))
            if on_gpu.any():
                unheld = self.all_samples.loc[self.all_samples["held"] == 0, "case"]
                cases["unblocked"] = cases["unblocked"].mask(on_gpu & cases["case"].isin(unheld), 1)
        return cases.assign(
            item_bytes=cases["type"].map(WIDTHS) + cases["values"].map(value_bytes),
            l2_bytes=on_gpu.map({True: self.quantity("l2_bytes")}),
            peak_gb_per_s=on_gpu.map({True: self.peak_gb_per_s}),
            cub_version=printable(str(self.facts.get("cub_version") or "")),
            plugin=cases["algorithm"].isin(self.plugin_sorts),
        )

    def details(self, name: str, fields: Mapping[str, Field], identity: list[str]) -> pd.DataFrame:
        """The rows of samples.csv or passes.csv that belong to finished cases, which they name by `case`. Where a case
        was begun twice, the later rows count."""
        finished = self.read(name, fields).merge(self.summary[[*CASE_FIELDS, "case"]])[["case", *fields]]
        return finished.drop_duplicates(["case", *identity], keep="last")

    @cached_property
    def all_samples(self) -> pd.DataFrame:
        return self.details("samples.csv", SAMPLE_FIELDS, ["sample"]).sort_values("sample")

    def steps(self) -> pd.DataFrame:
        return self.details("passes.csv", PASS_FIELDS, ["sample", "step"])

    def used_samples(self) -> pd.DataFrame:
        """Those that the summary rests on: the unthrottled ones, or all if there are none."""
        rows, cases = self.all_samples, self.summary.set_index("case")
        rows = rows[rows["throttled"] == rows["case"].map(cases["throttled"])]
        rows = rows[rows.groupby("case").cumcount() < rows["case"].map(cases["samples"])]
        found = rows["case"].value_counts().reindex(cases.index, fill_value=0)
        for case in cases.assign(found=found)[found < cases["samples"]].to_dict("records"):
            raise BadInput(
                f"{self.path('samples.csv')} holds {case['found']} of the {case['samples']:.0f} samples that "
                f"summary.csv counts for {case['algorithm']} at n = {plain_count(int(case['n']))}; restore the file"
            )
        return rows

"""All the data files in one figure and one table: speed-ups over the baseline, and their geometric mean."""

import math
from collections.abc import Iterator
from typing import Any, NamedTuple

import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.lines import Line2D

from .. import cells
from ..caveats import UNBLOCKED_MARK
from ..labels import ABSENT, count_text, named_series, natural, number_text, path_text, phrase, workload_words
from ..results.columns import WORKLOAD
from ..results.speedups import geometric_mean
from ..table import Table
from .bars import name_rows
from .layout import Layout
from .lines import without_twin
from .style import FAULT_COLOUR, GREY, add_legend, label_text, legend_inches, new_figure, series_in, use_value_axis

ROW_INCHES = 0.17


class Line(NamedTuple):
    """Of the figure and the table: one input, or a mean. The lists have an item for each series."""

    name: str
    values: list[float]
    texts: list[str]
    cases: pd.DataFrame | None  # None for a mean


def compared(rows: pd.DataFrame) -> bool:
    """Without a baseline, rates stand in for the speed-ups."""
    return bool(rows.loc[~rows["is_baseline"], "speedup"].notna().any())


def contenders(rows: pd.DataFrame) -> pd.DataFrame:
    """The baseline's speed-up is 1, so it has no series unless it was wrong somewhere."""
    plain = rows["is_baseline"].groupby([rows["algorithm"], rows["device"]]).transform("all") & (rows["faults"] == "")
    return rows[~plain] if compared(rows) else rows


def input_name(cases: pd.DataFrame, block: pd.DataFrame) -> str:
    """The file, and whatever else sets these cases apart within their block, other than the file's own key type."""
    dist, key_type = cases["dist"].iloc[0], cases["type"].iloc[0]
    namesakes = block[block["dist"] == dist]
    said = [dist, *workload_words(block), *[f"{key_type} keys"] * (namesakes["type"].nunique() == 1)]
    size = [f"n = {count_text(int(cases['n'].iloc[0]))}"] * (block["n"].nunique() > 1)
    return ", ".join([dist.removeprefix("file:"), *(word for word in workload_words(cases) if word not in said), *size])


def mean_of(cases: pd.DataFrame, column: str, inputs: int) -> tuple[float, str]:
    """A mean over fewer inputs than the others cannot be set beside them, so it says so and gets no marker."""
    if (cases["status"] != "ok").any():
        return math.nan, cases.loc[cases["status"] != "ok", "status"].iloc[0]
    if not (count := cases[column].count()):
        return math.nan, ABSENT
    mean = geometric_mean(cases[column])
    text = number_text(mean) + UNBLOCKED_MARK * bool(cases["unblocked"].any() or cases["baseline_unblocked"].any())
    return (mean, text) if count == inputs else (math.nan, f"{text} ({count} of {inputs})")


def lines_of(rows: pd.DataFrame) -> Iterator[Line]:
    """Keys alone, and keys with each type of value, make blocks with a mean each."""
    column, cell = ("speedup", cells.speedup) if compared(rows) else ("gkeys_per_s", cells.rate)
    series = [part for _, part in named_series(contenders(rows))]
    for values, block in rows.groupby("values"):
        inputs = [(input_name(cases, block), cases) for _, cases in block.groupby([*WORKLOAD, "n"])]
        for name, cases in sorted(inputs, key=lambda pair: (pair[1]["item_bytes"].iloc[0], natural(pair[0]))):
            found = [next(iter(part[part["case"].isin(cases["case"])].to_dict("records")), None) for part in series]
            texts = [cell(case) if case else ABSENT for case in found]
            for index, case in enumerate(found):
                if case and texts[index] == ABSENT:
                    texts[index] = f"{cells.rate(case)} Gkeys/s"  # this input has no baseline
            yield Line(name, [case[column] if case else math.nan for case in found], texts, cases)
        rated = sum(cases[column].count() > 0 for _, cases in inputs)
        means = [mean_of(part[part["values"] == values], column, rated) for part in series]
        kind = "" if rows["values"].nunique() == 1 else f", {phrase('values', values)}"
        yield Line(f"geometric mean{kind}", [value for value, _ in means], [text for _, text in means], None)


def measure_name(rows: pd.DataFrame) -> str:
    return f"speed-up over {rows['baseline'].iloc[0]}" if compared(rows) else "Gkeys/s"


def table(rows: pd.DataFrame) -> Table:
    """Its last columns give the baseline's rate, and the paths that the sorts took."""
    names = [name for name, _ in named_series(contenders(rows))]
    bases = [name for name, part in named_series(rows) if compared(rows) and part["is_baseline"].any()]
    series = list(named_series(rows))
    routed = [name for name, part in series if (part["path"] != part["algorithm"])[part["path"] != ""].any()]
    lines = []
    for line in lines_of(rows):
        cases = (
            {}
            if line.cases is None
            else {
                name: part
                for name, whole in series
                if not (part := whole[whole["case"].isin(line.cases["case"])]).empty
            }
        )
        rates = [cells.rate(cases[name].iloc[0].to_dict()) if name in cases else "" for name in bases]
        paths = [path_text(cases[name]["path"].iloc[0]) if name in cases else "" for name in routed]
        lines.append([line.name, *line.texts, *rates, *paths])
    header = [
        measure_name(rows),
        *names,
        *(f"{name}, Gkeys/s" for name in bases),
        *(f"path of {name}" for name in routed),
    ]
    return Table(header, lines, remarks=len(routed))


def print_values(axes: Axes, lines: list[Line], names: list[str]) -> None:
    """The first series' figures stand in a column on the right, followed by any other sort that was wrong there."""
    for row, line in enumerate(lines):
        faults = [(name, text) for name, text in zip(names, line.texts, strict=True) if text in cells.FAULTS]
        first = line.texts[0].removesuffix(UNBLOCKED_MARK)
        colour, weight = FAULT_COLOUR if first in cells.FAULTS else "black", "bold" if line.cases is None else "normal"
        style: dict[str, Any] = {"size": "small", "va": "center", "textcoords": "offset points"}
        text = axes.annotate(first, (1, row), (4, 0), axes.get_yaxis_transform(), color=colour, weight=weight, **style)
        if others := faults[first in cells.FAULTS :]:
            note = f"{label_text(others[0][0], 10)}: {others[0][1]}" if len(others) == 1 else f"{len(others)} wrong"
            axes.annotate(note, (1, 0.5), (4, 0), text, color=FAULT_COLOUR, **style)


def figure(rows: pd.DataFrame, layout: Layout) -> Figure:
    rivals = contenders(rows).assign(input=rows.groupby([*WORKLOAD, "n"]).ngroup())
    folded, notes = without_twin(rivals, "input")
    shown = pd.concat([folded, rows.drop(index=rivals.index)])
    lines, series = list(lines_of(shown)), list(series_in(contenders(shown)))
    keys = [Line2D([], [], **look | {"linestyle": ""}) for _, look in series]
    keys += [Line2D([], [], linestyle="", label=note) for note in notes]
    height = 0.55 + ROW_INCHES * len(lines) + legend_inches(keys, layout, below=True)
    drawn = new_figure(rows, layout, height, speedups=compared(rows))
    axes = drawn.subplots()
    for index, (_, look) in enumerate(series):
        values = [line.values[index] for line in lines]
        axes.plot(values, range(len(lines)), **look | {"linestyle": ""})
        if index == 0 and compared(rows):
            axes.hlines(range(len(lines)), 1, values, color=look["color"], linewidth=1.6, alpha=0.6)
    if compared(rows):
        axes.axvline(1, color="black", linewidth=0.8)
    name_rows(axes, [line.name for line in lines], layout.letters(0.45))
    for row, line in enumerate(lines):
        if line.cases is None:
            axes.axhspan(row - 0.5, row + 0.5, color=GREY, alpha=0.15, linewidth=0)
            axes.get_yticklabels()[row].set_fontweight("bold")
    print_values(axes, lines, [look["label"] for _, look in series])
    if len(series) > 1:
        axes.annotate(
            label_text(series[0][1]["label"], 10), (1.02, 1), xycoords="axes fraction", va="bottom", size="small"
        )
    use_value_axis(axes.xaxis, measure_name(rows), layout)
    add_legend(axes, keys, layout, below=True)
    return drawn

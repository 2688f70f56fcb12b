"""What all figures share: colours, labels and the files they go to."""

import re
import zlib
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import matplotlib as mpl
import pandas as pd
from matplotlib.figure import Figure

# Okabe and Ito's palette, which colour-blind readers can tell apart. Markers differ too, for print in grey.
KNOWN = {
    "auto": ("#D55E00", "o"),
    "hybrid": ("#E69F00", "D"),
    "onesweep": ("#0072B2", "s"),
    "prefix": ("#56B4E9", "^"),
    "bitonic": ("#009E73", "v"),
    "block": ("#CC79A7", "P"),
    "cub": ("#000000", "X"),
    "cub-merge": ("#666666", "x"),
    "cub-segmented-radix": ("#666666", "+"),
    "copy": ("#AAAAAA", "."),
}
OTHERS = [("#882255", "*"), ("#332288", "h"), ("#999933", "<"), ("#44AA99", ">")]  # from Paul Tol's muted scheme
DASHES = ["-", "--", ":", "-."]
DEFAULTS = {"order": "asc", "segments": "none", "cache": "cold", "transfers": "no", "result": "any"}

mpl.rcParams.update(
    {
        "font.size": 9,
        "axes.titlesize": 9,
        "axes.grid": True,
        "axes.axisbelow": True,
        "axes.spines.top": False,
        "axes.spines.right": False,
        "grid.color": "#E4E4E4",
        "legend.frameon": False,
        "lines.markersize": 4.5,
        "lines.linewidth": 1.3,
        "pdf.fonttype": 42,  # publishers refuse Type 3 fonts
        "text.parse_math": False,  # names from users stay text
    }
)


def look_of(algorithm: str) -> tuple[str, str]:
    return KNOWN.get(algorithm) or OTHERS[zlib.crc32(algorithm.encode()) % len(OTHERS)]


def series_in(rows: pd.DataFrame) -> Iterator[tuple[pd.DataFrame, dict[str, Any]]]:
    """Each algorithm on each device, in the legend's order, with its line's settings."""
    devices = sorted(set(rows["device"]))
    present = set(rows["algorithm"])
    for algorithm in [*(name for name in KNOWN if name in present), *sorted(present - set(KNOWN))]:
        for index, device in enumerate(devices):
            part = rows[(rows["algorithm"] == algorithm) & (rows["device"] == device)]
            colour, marker = look_of(algorithm)
            label = f"{algorithm}, {device}" if len(devices) > 1 else algorithm
            if not part.empty:
                yield part, {"color": colour, "marker": marker, "linestyle": DASHES[index % 4], "label": label}


def count_text(n: int) -> str:
    if n > 1 and n & (n - 1) == 0:
        return "2" + str(n.bit_length() - 1).translate(str.maketrans("0123456789", "⁰¹²³⁴⁵⁶⁷⁸⁹"))
    return f"{n:,}"


def workload_words(rows: pd.DataFrame) -> list[str]:
    """What all the rows have in common, leaving out defaults."""
    first = rows.iloc[0]
    shared = {column for column in rows if rows[column].nunique() == 1}
    words = [f"{first['type']} keys"]
    if first["values"] != "none":
        words.append(f"{first['values']} values")
    if "dist" in shared:
        words.append(first["dist"])
    if first["bits"] != f"0:{first['type'][1:]}":
        words.append(f"bits {first['bits']}")
    return words + [f"{key} {first[key]}" for key, usual in DEFAULTS.items() if key in shared and first[key] != usual]


def new_figure(rows: pd.DataFrame, height: float = 3.6) -> Figure:
    figure = Figure(figsize=(6.8, height), layout="constrained")
    size = [f"n = {count_text(int(rows['n'].iloc[0]))}"] if rows["n"].nunique() == 1 else []
    devices = " and ".join(sorted(set(rows["device"])))
    warning = " (not GPU times)" if (rows["timer"] == "emulator").any() else ""
    figure.suptitle(f"{', '.join(workload_words(rows) + size)}\n{devices}{warning}", fontsize=9, wrap=True)
    return figure


def file_stem(kind: str, rows: pd.DataFrame) -> str:
    return re.sub(r"[^\w.]+", "-", " ".join([kind, *workload_words(rows)]))[:200]


def save(figure: Figure, folder: Path, stem: str) -> Path:
    folder.mkdir(parents=True, exist_ok=True)
    figure.savefig(folder / f"{stem}.pdf", metadata={"CreationDate": None})
    figure.savefig(folder / f"{stem}.png", dpi=200)
    return folder / f"{stem}.png"

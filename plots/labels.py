"""How cases are named and ordered, in figures and tables alike."""

import math
import re
from collections.abc import Iterator

import pandas as pd

COPY = "copy"
CONTROL = "cub-control"
HOST = "cpu"
OUR_SORTS = ["auto", "hybrid", "onesweep", "prefix", "prefix-128", "prefix-256", "bitonic", "block"]
# A stored speed-up is over the fastest of these.
CUB_BASELINES = ["cub", "cub-segmented-radix", "cub-per-segment", "cub-full-sort"]
CUB_SORTS = [*CUB_BASELINES, "cub-merge", "thrust"]  # those that have CUB's version
ORDER = [*OUR_SORTS, "cub", CONTROL, "cub-merge", *CUB_BASELINES[1:], "thrust", HOST, COPY]
FILE_KINDS = ("file:", "shuffled:")  # how the `dist` of a data file starts
DEFAULTS: dict[str, str | int] = {
    "order": "asc",
    "nans": "sign",
    "segments": "none",
    "cache": "cold",
    "transfers": "no",
    "launch": "stream",
    "result": "any",
    "offset_type": "u64",
    "buffers": "double",
    "capacity": "none",
    "ranks": 1,
}
# A pattern for a column's name and value, such as "buffers kept", and the words for it. Others stand as they are.
PHRASES = {
    r"values none": "keys alone",
    r"values index(\d+)": r"\1-bit indices",
    r"values bytes:(\d+)": r"\1-byte values",
    r"values (.*)": r"\1 values",
    r"segments rows:(\d+)": r"rows of \1",
    r"offset_type (.*)-ends": r"\1 starts and ends",
    r"offset_type (.*)": r"\1 offsets",
    r"buffers double": "two buffers",
    r"buffers single": "one buffer",
    r"buffers kept": "input kept",
    r"buffers no-keys": "no sorted keys",
    r"capacity (.*)": r"device count with \1 capacity",
    r"launch python": "from Python",
    r"launch mpi": "MPI",
    r"ranks (\d+).*": r"\1 ranks",
}
SUPERSCRIPTS = "⁰¹²³⁴⁵⁶⁷⁸⁹"
ABSENT = "-"
WHOLE_KEY = "all"  # stands for `bits` where keys of several widths share a figure


def printable(text: str) -> str:
    """Spells out line breaks, terminal escapes and other control characters."""
    return (
        text
        if text.isprintable()
        else "".join(letter if letter.isprintable() else ascii(letter)[1:-1] for letter in text)
    )


def plain_count(n: int) -> str:
    """As on sortbench's command line."""
    return f"2^{n.bit_length() - 1}" if n > 1 and n & (n - 1) == 0 else str(n)


def count_text(n: int) -> str:
    _, power, exponent = plain_count(n).partition("^")
    return "2" + "".join(SUPERSCRIPTS[int(digit)] for digit in exponent) if power else f"{n:,}"


def number_text(number: float, digits: int = 3) -> str:
    """At least `digits` significant digits, and no exponent."""
    if not math.isfinite(number):
        return ABSENT
    rounded = float(f"{number:.{digits}g}")
    return f"{number:.{max(0, digits - 1 - math.floor(math.log10(abs(rounded))))}f}" if number else "0"


def bytes_text(size: float) -> str:
    if math.isnan(size):
        return ABSENT
    units = ["B", "KiB", "MiB", "GiB", "TiB"]
    step = min(len(units) - 1, int(math.log2(max(size, 1))) // 10)
    return f"{number_text(size / 1024**step)} {units[step]}" if step else f"{size:.0f} B"


def natural(text: str) -> list[tuple[str, int]]:
    """A key that sorts few:16 before few:256."""
    return [(letters, int(digits or 0)) for letters, digits in re.findall(r"([^0-9]*)([0-9]*)", text)]


def algorithm_rank(algorithm: str) -> int:
    """Ours, the baselines, plug-ins, and last the copy."""
    return ORDER.index(algorithm) + (algorithm == COPY) if algorithm in ORDER else len(ORDER) - 1


def device_names(rows: pd.DataFrame) -> dict[str, str]:
    """Each device's model, such as H100, where that tells them apart, and else its whole name."""
    devices = sorted(rows["device"].unique())
    models = [re.sub(r"(?<=[0-9])[- ].*|NVIDIA |GeForce ", "", device) for device in devices]
    return dict(zip(devices, models if len(set(models)) == len(devices) else devices, strict=True))


def named_series(rows: pd.DataFrame) -> Iterator[tuple[str, pd.DataFrame]]:
    """Each sort on each device, in the legend's order. The name holds the device where there are several."""
    devices = device_names(rows)
    for _, part in rows.groupby(["rank", "device"]):
        label, device = part["label"].iloc[0], part["device"].iloc[0]
        yield f"{label}, {devices[device]}" if len(devices) > 1 else label, part


def phrase(column: str, value: object) -> str:
    text = f"{column} {value}"
    matches = ((re.fullmatch(pattern, text), words) for pattern, words in PHRASES.items())
    return next((match.expand(words) for match, words in matches if match), text)


def whole_key(key_type: str) -> str:
    """Its `bits`, such as 0:16 for bf16."""
    return "0:" + key_type.lstrip("uibf")


def workload_words(rows: pd.DataFrame) -> list[str]:
    """What all the rows have in common, leaving out defaults."""
    columns = ["type", "values", "dist", "bits", *DEFAULTS]
    shared = {column: found.pop() for column in columns if len(found := set(rows[column].to_numpy())) == 1}
    whole_keys = {whole_key(name) for name in set(rows["type"].to_numpy())}
    words = [f"{shared['type']} keys"] if "type" in shared else []
    if shared.get("values", "none") != "none":
        words.append(phrase("values", shared["values"]))
    if "dist" in shared:
        words.append(shared["dist"])
    if "bits" in shared and shared["bits"] != WHOLE_KEY and {shared["bits"]} != whole_keys:
        words.append(f"bits {shared['bits']}")
    return words + [phrase(key, shared[key]) for key, usual in DEFAULTS.items() if shared.get(key, usual) != usual]


def workload_title(rows: pd.DataFrame) -> str:
    size = [f"n = {count_text(int(rows['n'].iloc[0]))}"] if rows["n"].nunique() == 1 else []
    return ", ".join(workload_words(rows) + size)


def devices_text(rows: pd.DataFrame) -> str:
    return " and ".join(sorted(rows["device"].unique()))


def path_text(path: str) -> str:
    """summary.csv joins the paths that a case's samples took with a bar."""
    return path.replace("|", " or ")


def in_order(cases: pd.DataFrame) -> pd.DataFrame:
    """The cases in the order of a table, each with its `workload` in words."""
    groups = [rows for _, rows in cases.groupby(["type", "values", "dist", "bits", *DEFAULTS])]
    named = sorted(((", ".join(workload_words(rows)), rows) for rows in groups), key=lambda pair: natural(pair[0]))
    rows = pd.concat([rows.assign(workload=name, workload_rank=rank) for rank, (name, rows) in enumerate(named)])
    return rows.sort_values(["workload_rank", "n", "rank", "algorithm"])


def case_text(case: pd.DataFrame) -> str:
    """Of one row, as on a terminal."""
    return ", ".join([*workload_words(case), f"n = {plain_count(int(case['n'].iloc[0]))}"])

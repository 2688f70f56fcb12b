"""The columns that are read from each result file, and what each may hold. docs/results.md gives their meaning.

To read a new column, add it to its file's fields below. Give it the format that brought it, and the text that stands
for it in older files. A column that tells cases apart also goes into WORKLOAD, and its usual value into
labels.DEFAULTS.
"""

from collections.abc import Callable
from dataclasses import dataclass, replace

NEWEST_FORMAT = 3


@dataclass(frozen=True)
class Field:
    pattern: str  # in any letter case
    wanted: str  # what to tell the user where the column holds something else
    convert: Callable[[str], str | float] = str
    since: int = 1
    before: str = ""


def since(version: int, field: Field, before: str = "") -> Field:
    return replace(field, since=version, before=before)


def optional(field: Field) -> Field:
    return replace(field, pattern=f"({field.pattern})?")


def one_of(*choices: str) -> Field:
    return Field("|".join(choices), f"one of {', '.join(choices)}; restore the file", str.lower)


def number(text: str) -> float:
    return float(text.replace(",", ".") or "nan")


def with_lower_kind(text: str) -> str:
    """In KIND:ARGUMENT, the argument may be a file's name."""
    kind, colon, argument = text.partition(":")
    return kind.lower() + colon + argument


# The files hold no thousands separators, so a comma is a spreadsheet's decimal mark, and a count is all digits.
NUMBER = Field(r"\+?([0-9]+[.,]?[0-9]*|[.,][0-9]+)(e[-+]?[0-9]{1,2})?", "a plain number; restore the file", number)
COUNT = Field(r"[0-9]{1,18}([.,]00?)?", "a whole number in plain digits; restore the file", number)
SIZE = replace(COUNT, pattern=rf"{COUNT.pattern}|[0-9]([.,][0-9]+)?e\+?[0-9]{{1,2}}")
FLAG = Field(r"[01]([.,]0+)?", "0 or 1; restore the file", number)
NAME = Field(r".+", "a name")
KIND = replace(NAME, convert=with_lower_kind)
BITS = Field(r"[1-9]?[0-9]:[1-9]?[0-9]", "BEGIN:END; a spreadsheet takes it for a time, so import the column as text")

VALUES = Field(
    r"none|u32|u64|index32|index64|bytes:[0-9]{1,9}",
    "one of none, u32, u64, index32, index64, bytes:W; restore the file",
    str.lower,
)
CAPACITY = Field(r"none|[0-9]{1,9}x", "none, or a multiple such as 4x; restore the file", str.lower)

WIDTHS = {"u32": 4, "i32": 4, "f32": 4, "u64": 8, "i64": 8, "f64": 8}
WIDTHS |= {"u8": 1, "i8": 1, "u16": 2, "i16": 2, "f16": 2, "bf16": 2}


def value_bytes(values: str) -> int:
    """In the input, which holds no indices."""
    return int(values.removeprefix("bytes:")) if values.startswith("bytes:") else WIDTHS.get(values, 0)


# A workload is what was sorted, and how. A cell is a workload at one size on one device; a case is a sort in a cell.
WORKLOAD = ["type", "values", "order", "nans", "bits", "dist", "segments", "cache", "transfers", "launch", "result"]
WORKLOAD += ["offset_type", "buffers", "capacity", "ranks"]
CELL = ["device", "timer", *WORKLOAD, "n"]
SERIES = ["device", "timer", "algorithm"]
CASE = [*SERIES, *WORKLOAD, "n"]

CASE_FIELDS = {
    "run": NAME,
    "device": NAME,
    "timer": one_of("gpu", "emulator"),
    "algorithm": NAME,
    "type": one_of(*WIDTHS),
    "values": VALUES,
    "order": one_of("asc", "desc"),
    "nans": since(2, one_of("sign", "last", "first"), "sign"),
    "bits": BITS,
    "dist": KIND,
    "file_digest": since(2, optional(replace(NAME, convert=str.lower))),
    "segments": KIND,
    "offsets_digest": since(2, optional(replace(NAME, convert=str.lower))),
    "offset_type": since(3, one_of("u64", "u32", "u64-ends", "u32-ends"), "u64"),
    "buffers": since(3, one_of("double", "single", "kept", "no-keys"), "double"),
    "capacity": since(3, CAPACITY, "none"),
    "cache": one_of("cold", "warm"),
    "transfers": one_of("no", "yes"),
    "launch": since(2, one_of("stream", "graph", "python", "mpi"), "stream"),
    "ranks": since(3, COUNT, "1"),
    "n": COUNT,
    "result": one_of("any", "first", "second"),
}
# Empty for a sort that was wrong or failed, and for no other.
MEASURED_FIELDS = {
    "median_ms": optional(NUMBER),
    "q1_ms": optional(NUMBER),
    "q3_ms": optional(NUMBER),
    "scratch_bytes": optional(SIZE),
    "throttled": optional(FLAG),
    "unblocked": since(2, optional(FLAG), "0"),
}
SUMMARY_FIELDS = MEASURED_FIELDS | {
    "status": since(2, one_of("ok", "wrong", "failed"), "ok"),
    "samples": COUNT,
    "gkeys_per_s": optional(NUMBER),
    "speedup_vs_cub": optional(NUMBER),
    "speedup_low": optional(NUMBER),
    "speedup_high": optional(NUMBER),
    "memory_bytes": since(2, optional(SIZE)),
    "bytes_sent": since(3, optional(SIZE)),
    "path": since(2, optional(NAME)),
    "file_path": since(2, optional(NAME)),
}
SAMPLE_FIELDS = {"sample": COUNT, "ms": NUMBER, "sm_mhz": optional(NUMBER), "throttled": FLAG, "held": FLAG}
PASS_FIELDS = {"sample": COUNT, "step": COUNT, "name": NAME, "ms": NUMBER}

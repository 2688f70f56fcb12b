"""The command line. Its lists and sizes are written as sortbench's are."""

import argparse
import re
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import Any

from .cases import FUNCTIONS, TYPES
from .frameworks import OPENERS


def count(text: str, least: int = 1) -> int:
    match = re.fullmatch(r"2\^([0-3]?[0-9]|40)|([0-9]{1,12})", text)
    if not match or (number := 1 << int(match[1]) if match[1] else int(match[2])) < least:
        raise argparse.ArgumentTypeError(f"'{text}' is not a count from {least} to 2^40, such as 1000 or 2^20")
    return number


def sizes(text: str) -> list[int]:
    """A..B doubles from A up to B."""
    first, is_range, last = text.partition("..")
    low, high = count(first), count(last if is_range else first)
    if low > high:
        raise argparse.ArgumentTypeError(f"the range '{text}' falls; put the smaller size first")
    return [low << step for step in range((high // low).bit_length())]


def row_length(text: str) -> list[int]:
    if text != "none" and not text.startswith("rows:"):
        raise argparse.ArgumentTypeError(f"'{text}' is neither none nor rows:LENGTH")
    return [0 if text == "none" else count(text.removeprefix("rows:"))]


def choice_of(choices: Iterable[str]) -> Callable[[str], list[str]]:
    def read(text: str) -> list[str]:
        if text not in choices:
            raise argparse.ArgumentTypeError(f"'{text}' is not one of {', '.join(choices)}")
        return [text]

    return read


def list_of(read: Callable[[str], list[Any]]) -> Callable[[str], list[Any]]:
    return lambda text: list(dict.fromkeys(item for word in text.split(",") for item in read(word.strip().lower())))


def parse_options() -> argparse.Namespace:
    parser = argparse.ArgumentParser(
        prog="python -m gpusort.bench",
        description="Times gpusort beside each framework's own sort, verifies both, and writes result files.",
        formatter_class=argparse.ArgumentDefaultsHelpFormatter,
    )
    add = parser.add_argument
    add("--n", type=list_of(sizes), default="2^16,2^20,2^24", help="keys in all; 2^16..2^20 doubles")
    add("--type", type=list_of(choice_of(TYPES)), default="f32,bf16,i64", help=", ".join(TYPES))
    add("--segments", type=list_of(row_length), default="none,rows:128,rows:4096,rows:131072", help="the arrays' shape")
    add("--function", type=list_of(choice_of(FUNCTIONS)), default="sort,sort_with_indices", help=", ".join(FUNCTIONS))
    add(
        "--framework",
        type=list_of(choice_of(OPENERS)),
        help="torch, cupy, jax, numpy; otherwise those of the first three that can use a GPU, or else numpy",
    )
    add("--samples", type=count, default=20, help="timed calls of each sort")
    add("--warmup", type=lambda text: count(text, least=0), default=3, help="calls before those")
    add("--limit-ms", type=count, default=1000, help="stop sampling a case after this long, but not under 3 samples")
    add("--seed", type=lambda text: count(text, least=0), default=1, help="of the keys")
    add("--out", type=lambda text: Path(text).expanduser(), default="gpusort-results", help="gets a folder for the run")
    options = parser.parse_args()
    if min(options.segments) > max(options.n):
        parser.error("every row is longer than the largest --n")
    return options

"""The colour and marker of each algorithm."""

import zlib
from collections.abc import Iterable
from typing import NamedTuple

import pandas as pd

from ..labels import CONTROL, COPY, HOST


class Look(NamedTuple):
    colour: str
    marker: str | tuple[int, int, float]  # or a star, as matplotlib's (points, 1, angle)


# Okabe and Ito's palette, then Paul Tol's: colour-blind readers can tell them apart. A variant keeps its
# sort's hue, and no two markers are alike, for print in grey.
KNOWN = {
    "auto": Look("#D55E00", "o"),
    "hybrid": Look("#E69F00", "D"),
    "onesweep": Look("#0072B2", "s"),
    "prefix": Look("#56B4E9", "^"),
    "prefix-128": Look("#88CCEE", "1"),
    "prefix-256": Look("#3D85B0", "2"),
    "bitonic": Look("#009E73", "v"),
    "block": Look("#CC79A7", "P"),
    "cub": Look("#000000", "X"),
    CONTROL: Look("#888888", "d"),
    "cub-merge": Look("#666666", "x"),
    "cub-segmented-radix": Look("#666666", "+"),
    "cub-per-segment": Look("#444444", "3"),
    "cub-full-sort": Look("#222222", "4"),
    "thrust": Look("#117733", "p"),
    HOST: Look("#999933", "H"),
    COPY: Look("#AAAAAA", "."),
}
LEADING = Look("#EE3377", "*")
SPARE = [Look("#661100", "8"), Look("#332288", "h"), Look("#44AA99", "<"), Look("#AA4499", ">")]


def looks_for(algorithms: Iterable[str], highlighted: Iterable[str] = ()) -> dict[str, Look]:
    """The first highlighted plug-in stands out. Any other's name picks its look, so that it is the same in every
    report, unless another has taken that one."""
    looks = KNOWN | dict.fromkeys([name for name in highlighted if name not in KNOWN][:1], LEADING)
    for index, name in enumerate(sorted(set(algorithms) - set(looks))):
        first = zlib.crc32(name.encode()) % len(SPARE)
        free = [look for look in SPARE[first:] + SPARE[:first] if look not in looks.values()]
        looks[name] = free[0] if free else Look(SPARE[index % len(SPARE)].colour, (2 + index // len(SPARE), 1, 0))
    return looks


def with_looks(rows: pd.DataFrame, cases: pd.DataFrame) -> pd.DataFrame:
    """Adds each row's `look`. It is chosen among all the `cases`, so it is the same in every figure."""
    looks = looks_for(cases["algorithm"], cases[cases["highlighted"]].sort_values("rank")["algorithm"])
    return rows.assign(look=pd.Series([looks[name] for name in rows["algorithm"]], index=rows.index))

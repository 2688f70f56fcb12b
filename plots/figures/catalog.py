"""Every kind of figure, in the report's order, with its caption.

To add a figure, write a function in exhibits.py that picks its cases and pairs them with a chart and a table, and add
a Family here. `draw` and the report then have it. A new chart starts from style.new_figure, which adds the caveats.
"""

from collections.abc import Callable, Iterator
from typing import NamedTuple

from ..results.collection import Results
from . import exhibits


class Family(NamedTuple):
    exhibits: Callable[[Results], Iterator[exhibits.Exhibit]]
    heading: str
    caption: str
    needs: str  # what a run must hold for there to be such a figure
    timed: bool = True  # whether it shows the time of whole sorts


FAMILIES = [
    Family(
        exhibits.files,
        "Data files",
        "Each sort's speed-up over the baseline on every file of keys, and the geometric mean over the files. The "
        "figures on the right are the first sort's. Without a baseline, it shows Gkeys/s.",
        "a run with --input",
    ),
    Family(
        exhibits.throughput,
        "Throughput",
        "n over the median time of a whole sort; the band spans the quartiles. The dotted line marks the n at which "
        "the input, keys and values together, is as large as the L2 cache, where that lies among the sizes that were "
        "run. A sort uses two buffers, so it outgrows L2 from half that n.",
        "a case with at least one key",
    ),
    Family(
        exhibits.speedup,
        "Speed-up",
        "The median, over rounds on the same input, of the baseline's time divided by the sort's, with its 95% "
        "interval. cub-control, where it was run, is the same CUB call timed as a separate contender. Its true "
        "speed-up over CUB is 1, so its distance from 1 shows the method's own error.",
        "cub, which does not run on the emulator, or another sort named with --baseline",
    ),
    Family(
        exhibits.entropy,
        "Entropy",
        "Throughput on keys that are the AND of Q uniform words. Q = 1, on the left, is uniform keys; to the right, "
        "more bits are 0 and more keys are equal.",
        "two of --dist uniform,entropy:2,entropy:3,... at one size",
    ),
    Family(
        exhibits.distributions,
        "Distributions",
        "Each cell gives the speed-up over the baseline on the same keys, blue for faster and red for slower. Without "
        "a baseline, it gives Gkeys/s, as the table does. A dash marks a case that was not run.",
        "several --dist at one size, beyond uniform and entropy:Q",
    ),
    Family(
        exhibits.widths,
        "Key and value widths",
        "Throughput for each key type, alone and with values, on one scale. A key with its value counts once.",
        "several --type or --values at one size",
    ),
    Family(
        exhibits.segments,
        "Segment length",
        "Throughput when the same number of keys is cut into segments that are sorted apart. Segments of one length "
        "make the lines, and those of mixed lengths the bars.",
        "--segments with several fixed lengths, or with mixed ones",
    ),
    Family(
        exhibits.row_lengths,
        "Row length",
        "Throughput and speed-up when the same number of keys is cut into equal rows that are sorted apart. A speed-up "
        "over CUB is over the fastest of its ways to sort rows of that length.",
        "--segments with several of rows:L",
    ),
    Family(
        exhibits.buffers,
        "Buffers",
        "Throughput on the same keys when the sort may overwrite two buffers, has only one, must keep its input, or "
        "also need not write the sorted keys.",
        "several --buffers at one size",
    ),
    Family(
        exhibits.by_ranks,
        "Scaling",
        "Throughput of the sort across MPI ranks, with each algorithm as the ranks' local sort. Strong scaling keeps "
        "the number of keys, and weak scaling the number on each rank. The ideal line grows with the ranks, from the "
        "best rate on the fewest.",
        "runs of sortbench-mpi on several numbers of ranks, as make scaling does",
    ),
    Family(
        exhibits.pass_times,
        "Time per pass",
        "Every kernel and copy of a sort in launch order, at the largest size, with the memsets summed at the start. "
        "Times are medians over separate, traced runs, and leave out the gaps between launches. A kernel has "
        "one colour in every row; those under 1% of a row's time count as other.",
        "passes.csv, which bench writes unless --no-passes is given or CUPTI is missing",
        timed=False,
    ),
    Family(
        exhibits.bandwidth,
        "Bandwidth per pass",
        "The time of a device-to-device copy of the keys and values, divided by the mean time of a kernel's passes. "
        "Bytes are not counted: this is the share of the copy's bandwidth for a pass that reads and writes all the "
        "data once. It is too high for a pass that moves less (a histogram only reads, so halve its figure) and too "
        "low for a kernel that sweeps the data several times. A pass that beats the copy gets no bar. "
        "Memsets, and passes too short to have read the data, are left out. On a small input every step costs "
        "about one launch, and the shares say little.",
        "passes.csv from a run that includes the algorithm copy, without --transfers",
        timed=False,
    ),
    Family(
        exhibits.memory,
        "Memory",
        "Extra memory is the peak on the device beyond the input: second buffers, scratch and a plug-in's own "
        "allocations. Results of format 1 hold only the scratch. A bar's length is relative to the input, keys and "
        "values together, and its label gives the bytes.",
        "a sort with at least one key",
        timed=False,
    ),
]

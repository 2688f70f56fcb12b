"""Result files with chosen times, for the tests of sortbench-plot."""

import json
import subprocess
import sys
from pathlib import Path

import numpy as np
import pandas as pd
from matplotlib.text import Text

from plots.figures.draw import all_exhibits
from plots.figures.layout import Layout
from plots.results.collection import load
from plots.results.selection import Selection

ROOT = Path(__file__).parents[2]
SINCE_FORMAT_2 = ["nans", "file_digest", "status", "unblocked", "path", "file_path", "start_ms", "duration_ms"]
SINCE_FORMAT_2 += ["memory_bytes", "offsets_digest", "launch"]
SINCE_FORMAT_3 = ["offset_type", "buffers", "capacity", "ranks", "bytes_sent"]

CASE = {
    "algorithm": "auto",
    "type": "u32",
    "values": "none",
    "order": "asc",
    "nans": "sign",
    "bits": "0:32",
    "dist": "uniform",
    "file_digest": "",
    "segments": "none",
    "offsets_digest": "",
    "offset_type": "u64",
    "buffers": "double",
    "capacity": "none",
    "cache": "cold",
    "transfers": "no",
    "launch": "stream",
    "ranks": 1,
    "n": 1024,
    "result": "any",
}
SUMMARY = ["status", "samples", "median_ms", "q1_ms", "q3_ms", "gkeys_per_s", "speedup_vs_cub", "speedup_low"]
SUMMARY += [
    "speedup_high",
    "scratch_bytes",
    "throttled",
    "memory_bytes",
    "unblocked",
    "bytes_sent",
    "path",
    "file_path",
]
KINDS = {"data", "throughput", "speedup", "entropy", "distributions", "widths", "segments", "mixed", "passes"}
KINDS |= {"bandwidth", "memory", "rows", "row", "buffers", "scaling"}


def rows_of(case, names):
    """A case may give case columns, its `times`, further `throttled` times, its `steps` and its `speedup`, and the
    summary's `status`, `unblocked`, `path` and `file_path`."""
    status, unblocked, path = case.get("status", "ok"), case.get("unblocked", 0), case.get("path", "")
    if status != "ok":
        yield "summary", names | {"status": status, "samples": 0, "file_path": case.get("file_path")}
        return
    times, throttled = case.get("times", [1, 1, 1]), case.get("throttled", [])
    for sample, ms in enumerate([*throttled, *times]):
        flags = {"throttled": int(sample < len(throttled)), "held": 1 - unblocked, "path": path}
        yield "samples", names | {"sample": sample, "ms": ms, "sm_mhz": 900} | flags
    for step, (name, ms) in enumerate(case.get("steps", [])):
        yield "passes", names | {"sample": 0, "step": step, "name": name, "ms": ms, "start_ms": 0, "duration_ms": ms}
    q1, median, q3 = np.percentile(times or throttled, [25, 50, 75])
    rate, speedup = names["n"] / median / 1e6 if median else None, case.get("speedup")
    figures = [status, len(times or throttled), median, q1, q3, rate, speedup, speedup, speedup, 2048, int(not times)]
    figures += [2048 + 4 * names["n"]]
    figures += [unblocked, case.get("bytes_sent"), path, case.get("file_path")]
    yield "summary", names | dict(zip(SUMMARY, figures, strict=True))


def write_run(folder, cases, run="1", device="Test GPU", timer="gpu", version=3, **facts):
    tables = {}
    for case in cases:
        names = {"run": run, "device": device, "timer": timer} | {key: case.get(key, CASE[key]) for key in CASE}
        for name, row in rows_of(case, names):
            tables.setdefault(name, []).append(row)
    folder.mkdir(parents=True, exist_ok=True)
    (folder / "run.json").write_text(json.dumps({"format_version": version, "run": run, "device": device, **facts}))
    for name, rows in tables.items():
        table = pd.DataFrame(rows, dtype=object, columns=[*names, *SUMMARY] if name == "summary" else None)
        table = table.drop(columns=SINCE_FORMAT_2 * (version < 2) + SINCE_FORMAT_3 * (version < 3), errors="ignore")
        table.to_csv(folder / f"{name}.csv", index=False)
    return folder


def data_file(path, digest):
    """The case columns of --input PATH."""
    return {"dist": f"file:{Path(path).name}", "file_path": path, "file_digest": f"h{digest * 16}"}


def exhibits(folder, **choices):
    """Every figure that the folder allows, by its file's stem."""
    families = all_exhibits(load([folder], Selection(**choices)))
    return {stem: exhibit for family in families.values() for stem, exhibit in family.items()}


def figure_of(exhibit, **layout):
    return exhibit.figure(exhibit.rows, Layout(**layout))


def texts_in(figure):
    return [text.get_text().strip() for text in figure.findobj(Text) if text.get_visible()]


def table_of(exhibit):
    table = exhibit.table(exhibit.rows)
    return [table.header, *table.rows]


def cases_for_every_figure(sorts, odd="x"):
    workloads = [{}, {"n": 512}, {"dist": "entropy:2"}, {"dist": "zipf"}, {"type": "u64", "bits": "0:64"}]
    workloads += [data_file(odd, "1"), *({"segments": name} for name in ("fixed:8", "fixed:64", f"file:{odd}"))]
    workloads += [{"segments": "rows:32"}, {"segments": "rows:99"}, {"buffers": "kept"}]
    workloads += [{"launch": "mpi", "ranks": ranks} for ranks in (1, 2)]
    sorts = [{"speedup": 1, "steps": [(odd, 2)]} | sort for sort in sorts]
    return [load | sort for load in workloads for sort in [*sorts, {"algorithm": "copy", "steps": [("copy", 1)]}]]


def sortbench_plot(*words, status=0, python_options=()):
    command = [sys.executable, *python_options, "-m", "plots", *map(str, words)]
    done = subprocess.run(command, capture_output=True, text=True, check=False, cwd=ROOT)
    assert done.returncode == status, done.stderr
    return done

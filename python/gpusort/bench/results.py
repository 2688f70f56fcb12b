"""Writes a run folder in sortbench's result format, which docs/results.md describes."""

import csv
import json
import sys
from collections.abc import Sequence
from datetime import datetime, timezone
from pathlib import Path
from typing import Any

import numpy as np

from .. import _native
from .timing import Result

FORMAT_VERSION = 3
CASE = (
    "run,device,timer,algorithm,type,values,order,nans,bits,dist,file_digest,segments,offsets_digest,offset_type,"
    "buffers,capacity,cache,transfers,launch,ranks,n,result"
)
HEADERS = {
    "samples.csv": f"{CASE},sample,seed,input_digest,ms,sm_mhz,throttled,held,bytes_sent,path",
    "summary.csv": f"{CASE},status,samples,median_ms,q1_ms,q3_ms,gkeys_per_s,speedup_vs_cub,speedup_low,speedup_high,"
    "baseline,speedup_vs_baseline,speedup_vs_baseline_low,speedup_vs_baseline_high,scratch_bytes,memory_bytes,"
    "throttled,unblocked,bytes_sent,path,file_path",
}
SHARED_COLUMNS = {
    "order": "asc",
    "offset_type": "u64",
    "capacity": "none",
    "cache": "warm",
    "transfers": "no",
    "launch": "python",
    "ranks": 1,
    "result": "any",
}


def cuda_version_text(version: int) -> str:
    return f"{version // 1000}.{version % 1000 // 10}" if version else ""


class RunFolder:
    def __init__(self, out: Path, device: dict[str, Any], frameworks: dict[str, str]) -> None:
        name = datetime.now(timezone.utc).strftime("%Y%m%dT%H%M%S.%f")[:-3] + "Z"
        self.path = out / name
        self.path.mkdir(parents=True)
        self.columns = {"run": name, "device": device["device"], "timer": "emulator" if _native.EMULATED else "gpu"}
        versions = {key: cuda_version_text(device[key]) for key in ("driver_version", "cuda_version")}
        facts = {"format_version": FORMAT_VERSION, "version": _native.VERSION, **self.columns, **device, **versions}
        facts |= {"command": ["python", "-m", "gpusort.bench", *sys.argv[1:]], "frameworks": frameworks}
        (self.path / "run.json").write_text(json.dumps(facts, indent=2) + "\n")
        for file, header in HEADERS.items():
            (self.path / file).write_text(header + "\n")

    def append(self, file: str, rows: Sequence[dict[str, Any]]) -> None:
        with (self.path / file).open("a", newline="") as stream:
            csv.DictWriter(stream, HEADERS[file].split(","), lineterminator="\n").writerows(rows)

    def case_columns(self, result: Result) -> dict[str, Any]:
        workload = result.workload
        return {
            **self.columns,
            **SHARED_COLUMNS,
            "algorithm": result.algorithm,
            "type": workload.type,
            "values": "none" if result.function == "sort" else "index64",
            "buffers": "no-keys" if result.function == "argsort" else "kept",
            "nans": "last" if "f" in workload.type else "sign",
            "bits": "0:" + workload.type.lstrip("uibf"),
            "dist": workload.dist,
            "segments": workload.segments,
            "n": workload.n,
        }

    def add(self, result: Result) -> None:
        """The summary row comes last, since readers take it as the sign that the case is whole."""
        case, times = self.case_columns(result), result.times_ms
        sample = {**case, "seed": result.workload.seed, "throttled": 0, "held": 0}
        self.append("samples.csv", [{**sample, "sample": i, "ms": f"{ms:.7g}"} for i, ms in enumerate(times)])
        summary = {**case, "status": result.status, "samples": len(times)}
        if times:
            q1, median, q3 = np.percentile(times, [25, 50, 75])
            figures = {"median_ms": median, "q1_ms": q1, "q3_ms": q3, "gkeys_per_s": result.workload.n / median / 1e6}
            summary |= {name: f"{figure:.7g}" for name, figure in figures.items()}
            summary |= {"throttled": 0, "unblocked": 0}
        self.append("summary.csv", [summary])

"""released/ holds result folders as each released format wrote them. They must open whole in every later version."""

import re
import shutil
from pathlib import Path

import pandas as pd
import pytest
from synthetic_runs import data_file, exhibits, sortbench_plot, table_of, write_run

from plots.compare import Side, compare
from plots.results.collection import load

FORMAT_1 = Path(__file__).parent / "released" / "format-1"
FORMAT_2 = FORMAT_1.with_name("format-2")
LATER = {"run": "29990101T000000.000Z", "device": "emulator", "timer": "emulator"}
COLUMN = {"order": "desc", "segments": "fixed:100", "n": 1000} | data_file("column.npy", "a")
FIRST = "algorithm == 'auto' and dist == 'uniform' and values == 'none' and n == 1024"


def stored(name, folder=FORMAT_1):
    return pd.concat(map(pd.read_csv, sorted(folder.glob(f"*/{name}.csv"))))


def test_format_1_opens_whole():
    results = load([FORMAT_1])
    assert len(results.summary) == 25
    for column in ("algorithm", "dist", "n", "median_ms", "q1_ms", "q3_ms", "gkeys_per_s", "scratch_bytes"):
        assert list(results.summary[column]) == pytest.approx(list(stored("summary")[column]))
    assert sorted(pd.concat(results.times.values())) == pytest.approx(sorted(stored("samples")["ms"]))
    assert len(results.passes) == len(stored("passes")) / 3

    first = results.summary.query(FIRST).iloc[0]
    assert list(first[["median_ms", "status", "nans", "unblocked", "path"]]) == [0.169323, "ok", "sign", 0, ""]
    assert list(results.times[first["case"]])[:2] == [0.227419, 0.169323]


def test_format_1_is_drawn_with_its_data_file():
    found = exhibits(FORMAT_1)
    assert table_of(found["data-files"])[1] == ["column.npy", "0.000504"]
    assert table_of(found["throughput-u32-keys-uniform"])[1] == ["auto", "0.00605", "0.00976"]


def test_format_1_mixes_with_the_newest(tmp_path):
    shutil.copytree(FORMAT_1, tmp_path / "old")
    cases = [{"n": 4096}, {"algorithm": "onesweep", "status": "wrong"}, COLUMN | {"times": [4] * 3}]
    write_run(tmp_path / "new", cases, **LATER)
    found = exhibits(tmp_path)
    assert table_of(found["throughput-u32-keys-uniform"])[1:3] == [
        ["auto", "0.00605", "0.00976", "0.00410"],
        ["onesweep", "wrong", "0.000883", "-"],
    ]
    assert table_of(found["data-files"])[1] == ["column.npy", "0.000250"]
    assert re.search(r"2\^10 +auto +one_leaf x1 +3 ", sortbench_plot("stats", tmp_path).stdout)


def test_a_file_of_format_1_is_compared_with_the_same_path_in_the_newest(tmp_path):
    write_run(tmp_path, [COLUMN | {"times": [2] * 3}], **LATER)
    text = compare(Side("OLD", load([FORMAT_1])), Side("NEW", load([tmp_path])), 0.02).text
    assert re.search(r"file:column.npy.* auto +unclear +1.983 +2.000", text)


def test_format_2_opens_whole():
    results = load([FORMAT_2])
    for column in ("algorithm", "values", "segments", "median_ms", "memory_bytes", "path"):
        assert list(results.summary[column]) == pytest.approx(list(stored("summary", FORMAT_2)[column]))
    assert sorted(pd.concat(results.times.values())) == pytest.approx(sorted(stored("samples", FORMAT_2)["ms"]))
    assert len(results.passes) == len(stored("passes", FORMAT_2)) / 3


def test_later_forms_of_a_job_are_other_cases_than_those_of_format_2(tmp_path):
    forms = {
        "u32 keys, uniform  ": {},
        "uniform, input kept": {"buffers": "kept"},
        "32-bit indices, uniform, no sorted keys": {"values": "index32", "buffers": "no-keys"},
        "12-byte values, uniform, one buffer": {"values": "bytes:12", "buffers": "single"},
        "segments fixed:8, u32 starts and ends": {"segments": "fixed:8", "offset_type": "u32-ends"},
        "rows of 8, device count with 4x capacity": {"segments": "rows:8", "capacity": "4x"},
        "MPI, 4 ranks": {"launch": "mpi", "ranks": 4, "bytes_sent": 3000},
        "from Python": {"launch": "python"},
    }
    write_run(tmp_path, forms.values(), **LATER)
    text = compare(Side("OLD", load([FORMAT_2])), Side("NEW", load([tmp_path])), 0.02).text
    assert "3 only in OLD, 7 only in NEW" in text
    assert [words for words in forms if words not in text] == []

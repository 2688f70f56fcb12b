"""Argsort, rows, kept input and the other forms of a job, as axes of bench and check."""

import numpy as np
import pytest
from conftest import read_table

ONCE = ["--algo", "auto", "--samples", 1, "--warmup", 0, "--no-passes", "--n", 100, "--out"]
FORMS = ["values", "segments", "offset_type", "buffers", "capacity"]


def test_each_form_is_a_case_of_its_own_also_when_resuming(sortbench, tmp_path):
    lists = ["--values", "index64,bytes:4,bytes:3", "--segments", "rows:7,fixed:7", "--offset-type", "u32,u64-ends"]
    sortbench("bench", *ONCE, tmp_path, *lists, "--keep-input")
    more = sortbench("bench", *ONCE, tmp_path, *lists, "--buffers", "kept,no-keys", "--capacity", "none,2X", "--resume")
    assert "9 of 36 cells" in more.stderr
    assert "u32+index64 uniform fixed:7 offsets=u32 no-keys capacity=2x" in more.stdout
    summary = read_table(tmp_path, "summary")
    assert len(summary) == len(summary.groupby(FORMS)) == 36
    assert set(summary["values"]) == {"index64", "u32", "bytes:3"}
    assert set(summary.query("segments == 'rows:7'")["offset_type"]) == {"u64"}
    assert set(summary["n"]) == {100}


def test_memory_counts_every_array_but_the_input(sortbench, tmp_path):
    sortbench("bench", *ONCE, tmp_path, "--values", "index64", "--buffers", "double,single,kept,no-keys", "--transfers")
    summary = read_table(tmp_path, "summary")
    assert list(summary["memory_bytes"] - summary["scratch_bytes"]) == [1200, 800, 1200, 800]


def test_keys_in_no_segment_pass_in_every_form(sortbench, tmp_path):
    np.save(tmp_path / "offsets.npy", np.array([5, 5, 40, 90], "i2"))
    lists = [
        "--values",
        "u32,index32,bytes:3",
        "--buffers",
        "double,single,kept,no-keys",
        "--offset-type",
        "u32,u64-ends",
    ]
    done = sortbench("check", "--algo", "auto", "--n", 100, "--offsets", tmp_path / "offsets.npy", *lists)
    assert "24 passed" in done.stdout


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        ("--n 9 --buffers no-keys", "it would put out nothing"),
        ("--n 9 --keep-input --result second", "only --buffers double"),
        ("--n 2^32+1 --values index32", "use --values index64"),
        ("--n 2^32 --segments fixed:9 --offset-type u32", "use --offset-type u64"),
    ],
)
def test_a_form_that_cannot_be_is_skipped_with_the_way_out(sortbench, words, cause):
    assert cause in sortbench("check", *words.split(), status=2).stderr

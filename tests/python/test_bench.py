"""python -m gpusort.bench."""

import csv
import importlib.util
import subprocess
import sys
from pathlib import Path

import gpusort
import numpy as np
import pytest
from gpu_memory import needs_emulator

ROOT = Path(__file__).parent.parent.parent
SMALL = ["--n", "2^8..2^9", "--samples", "3", "--warmup", "1"]


def bench(monkeypatch, out, *words):
    from gpusort.bench.__main__ import main

    monkeypatch.setattr(sys, "argv", ["bench", *SMALL, "--out", str(out), *words])
    return main()


def rows(out, name):
    (path,) = out.glob(f"*/{name}.csv")
    return list(csv.DictReader(path.read_text().splitlines()))


def test_it_times_and_verifies_every_function(monkeypatch, tmp_path, capsys):
    words = ["--framework", "numpy", "--type", "f16,u64", "--segments", "none, rows:300", "--function"]
    assert bench(monkeypatch, tmp_path, *words, "sort,argsort,sort_with_indices") == 0
    summary = rows(tmp_path, "summary")
    assert len(summary) == 2 * 3 * 3 * 2
    assert len(rows(tmp_path, "samples")) == 3 * len(summary)
    assert {(row["status"], row["n"]) for row in summary} == {("ok", "256"), ("ok", "512"), ("ok", "300")}
    assert "over 6 cases" in capsys.readouterr().out


@needs_emulator
@pytest.mark.parametrize("name", ["torch", "jax"])
def test_each_frameworks_own_sort_agrees(monkeypatch, tmp_path, name):
    pytest.importorskip(name)
    words = ["--framework", name, "--type", "bf16", "--segments", "rows:512", "--function"]
    assert bench(monkeypatch, tmp_path, *words, "sort,argsort,sort_with_indices") == 0
    assert [row["status"] for row in rows(tmp_path, "summary")] == ["ok"] * 6


def out_of_memory(_):
    raise MemoryError("none left")


@pytest.mark.parametrize(("status", "sort"), [("wrong", np.flip), ("failed", out_of_memory)])
def test_a_bad_sort_gets_no_time_and_fails_the_run(monkeypatch, tmp_path, status, sort):
    monkeypatch.setattr(gpusort, "sort", sort)
    assert bench(monkeypatch, tmp_path, "--framework", "numpy", "--type", "i32", "--function", "sort") == 1
    found = {(row["algorithm"], row["status"], bool(row["median_ms"])) for row in rows(tmp_path, "summary")}
    assert found == {("gpusort-numpy", status, False), ("numpy", "ok", True)}
    assert {row["algorithm"] for row in rows(tmp_path, "samples")} == {"numpy"}


@pytest.mark.parametrize("words", ["--n 0", "--n 9..2", "--n 2^99", "--type f8", "--segments 8", "--segments rows:999"])
def test_bad_options_write_nothing(monkeypatch, tmp_path, words):
    with pytest.raises(SystemExit, match="2"):
        bench(monkeypatch, tmp_path, *words.split())
    assert not list(tmp_path.iterdir())


@needs_emulator
@pytest.mark.skipif(not importlib.util.find_spec("matplotlib"), reason="the figures need matplotlib")
def test_the_suite_draws_its_results(monkeypatch, tmp_path):
    assert bench(monkeypatch, tmp_path, "--framework=numpy", "--type=f32", "--segments=none", "--function=sort") == 0
    subprocess.run([sys.executable, "-m", "plots", "draw", tmp_path, "--baseline", "numpy"], cwd=ROOT, check=True)
    assert list(tmp_path.glob("**/throughput*.png"))
    assert not list(tmp_path.glob("**/scratch*"))

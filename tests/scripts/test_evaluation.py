"""make bench, make paper, make workloads, make experiment and make tune, on the emulator."""

import os
import re
import sys

import mock_host
import numpy as np
import pytest
from conftest import PROGRAM, ROOT, build_plugin, read_table

# The smallest of new Random(42).nextInt(Integer.MAX_VALUE), from OpenJDK 17, among the first 2^15 and 2^20.
JAVA_SORTED = {
    15: "17120 29181 68035 267196 301498 334541 415874 425858 629471 725810 758747 774421 898477 1049673 1132696 "
    "1140948 1153700 1173013 1209661 1326634",
    20: "3 1486 2417 3616 4422 8506 10619 11249 11532 12474 12619 13492 "
    "13798 14967 15876 17120 17395 21377 23985 25530",
}


def make(*words):
    if not (PROGRAM.parent / "CMakeCache.txt").exists():
        pytest.skip("the program is not in a build folder")
    return mock_host.make(f"BUILD={PROGRAM.parent}", *words, CUDACXX="absent").stdout


@pytest.fixture
def no_drawing(tmp_path, monkeypatch):
    """Figures are slow to draw, and have tests of their own. The rest goes to this Python, which has NumPy."""
    script = f'case $1 in -c) ;; -m) echo "called with $*" ;; *) exec "{sys.executable}" "$@" ;; esac'
    monkeypatch.setenv("PATH", str(mock_host.mock(tmp_path / "bin/python3", script).parent), prepend=os.pathsep)


def test_bench_times_the_plugin_on_every_workload_into_out(tmp_path, no_drawing):
    plugin, out = build_plugin(tmp_path / "my sort.so", "single.c"), tmp_path / "my results"
    assert f"called with -m plots draw {out}\n" in make("bench", "SIZE=6", f"PLUGIN={plugin}", f"OUT={out}")
    files = read_table(out, "summary").query("dist.str.startswith('file:')")
    assert set(files["n"]) == {64}
    assert len(files.query("algorithm == 'auto'").groupby(["dist", "values"])) == 32
    assert "mine" in set(files["algorithm"])


def test_the_figure_is_one_column_wide_and_of_this_run_alone(tmp_path):
    plugin, out = build_plugin(tmp_path / "mine.so", "single.c"), tmp_path / "my figure"
    for name in "abc":
        np.save(tmp_path / f"{name}.npy", np.arange(50, dtype="u4"))
    words = ["figure", f"PLUGIN={plugin}", f"OUT={out}", "RENAME=mine=Our sort"]
    make(*words, f"INPUT={tmp_path}/a.npy")
    assert make(*words, f"INPUT={tmp_path}/b.npy {tmp_path}/c.npy").endswith(f"Figure: {out}/data-files.pdf\n")
    assert re.search(rb"/MediaBox \[ 0 0 237\.6 ", (out / "data-files.pdf").read_bytes())
    header, *lines = max(out.glob("*/figures/data-files.txt")).read_text().splitlines()
    assert re.match("speed-up over onesweep +Our sort", header)
    assert re.findall(r"(\w)\.npy", "".join(lines)) == ["b", "c"]


def test_workloads_are_written_again_only_for_another_size(tmp_path, no_drawing):
    def write(size):
        mock_host.make("workloads", f"BUILD={tmp_path}", f"SIZE={size}")
        return {path: (len(np.load(path)), path.stat().st_mtime_ns) for path in tmp_path.glob("workloads/*.npy")}

    first = write(6)
    assert [length for length, _ in first.values()] == [64] * 16
    assert write(6) == first
    assert {length for length, _ in write(7).values()} == {128}


def test_the_paper_runs_each_case_once_with_the_plugins_and_reports(tmp_path, no_drawing):
    plugin, out = build_plugin(tmp_path / "mine.so", "single.c"), tmp_path / "out"
    for _ in range(2):
        assert f"called with -m plots report {out}\n" in make("paper", "SIZE=5", f"PLUGIN={plugin}", f"OUT={out}")
    summary = read_table(out, "summary")
    assert not summary.duplicated(["algorithm", "type", "values", "dist", "segments", "n"]).any()
    assert summary["dist"].str.startswith("file:").any()
    summary = summary[~summary["dist"].str.startswith("file:")]
    assert len(summary.query("type != 'f32'").groupby(["type", "values"])) == 6
    assert summary.query("algorithm == 'mine'")["dist"].nunique() == 20
    assert {"fixed:8", "fixed:32", "uniform:256"} <= set(summary["segments"])


def test_the_jocl_experiment_prints_the_keys_that_java_gives(tmp_path):
    printed = make("experiment", "NAME=jocl", "SIZE=15", f"OUT={tmp_path}").splitlines()
    summary = read_table(tmp_path, "summary")
    assert list(summary["algorithm"]) == ["prefix-128", "prefix-256"]
    assert set(zip(summary["samples"], summary["transfers"], strict=True)) == {(10, "yes")}
    for algorithm in summary["algorithm"]:
        assert f"2^15 {algorithm}: {JAVA_SORTED[15]}" in printed


def test_the_library_jobs_experiment_times_each_kind_of_job(tmp_path, no_drawing):
    make("experiment", "NAME=library-jobs", "SIZE=8", f"OUT={tmp_path}")
    summary = read_table(tmp_path, "summary")
    assert set(summary["algorithm"] + summary["status"]) == {"autook"}
    assert len(summary.groupby(["type", "values", "buffers", "segments"])) == len(summary) == 6 + 8 + 4


def test_java_keys_past_the_first_of_each_lane_sort_as_in_java(sortbench, tmp_path):
    keys = tmp_path / "keys.npy"
    sortbench("gen", "--dist", "java", "--seed", 42, "--n", "2^20", keys)
    sortbench("sort", "--algo", "prefix-128", keys, keys)
    assert " ".join(map(str, np.load(keys)[:20])) == JAVA_SORTED[20]


def test_tuning_tries_each_number_of_a_shape_and_keeps_emulated_times_from_the_build(tmp_path):
    tables = sorted((ROOT / "algorithms/shapes").iterdir())
    make("tune", "SIZE=12", "SORTS=prefix", "VARIANTS=64_v64", f"OUT={tmp_path}")
    (folder,) = tmp_path.iterdir()
    times = read_table(folder, "summary").set_index("algorithm")["median_ms"]
    assert {"prefix-256x10-8.present", "prefix-128x10-8", "prefix-256x4-8", "prefix-256x10-6"} <= set(times.index)

    row = re.search(r"SHAPE_prefix_64_v64 (\d+), (\d+), (\d+)", (folder / "shapes.h").read_text())
    chosen = times.rename(lambda name: name.removesuffix(".present"))["prefix-{}x{}-{}".format(*row.groups())]
    assert chosen < 1.02 * times.min()
    assert sorted((ROOT / "algorithms/shapes").iterdir()) == tables
    assert len(list(folder.glob("figures/ablation-prefix*.png"))) == 1

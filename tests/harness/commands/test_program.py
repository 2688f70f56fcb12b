"""The program as a user runs it, with its files read as pandas and NumPy read them."""

import io
import json
import re
import subprocess

import numpy as np
import pandas as pd
import pytest
from conftest import PROGRAM, limit_files_to, read_table

UNUSED_BY_GEN = {"--algo": "auto", "--values": "u32", "--order": "desc", "--segments": "fixed:2", "--bits": "0:8"}
CASE_COLUMNS = (
    "run,device,timer,algorithm,type,values,order,nans,bits,dist,file_digest,segments,offsets_digest,"
    "offset_type,buffers,capacity,cache,transfers,launch,ranks,n,result"
)


def test_the_result_files_agree_with_each_other(small_run):
    samples, passes, summary = (pd.read_csv(small_run / f"{name}.csv") for name in ("samples", "passes", "summary"))
    for table in (samples, passes, summary):
        assert ",".join(table.columns).startswith(CASE_COLUMNS)
        assert set(table["timer"]) == {"emulator"}
        assert set(table["algorithm"]) >= {"onesweep", "prefix", "bitonic", "block", "copy"}
    case = ["algorithm", "dist", "n"]
    medians = summary.set_index(case)["median_ms"].sort_index()
    assert np.allclose(samples.groupby(case)["ms"].median(), medians, rtol=1e-5)
    assert np.allclose(summary["gkeys_per_s"], summary["n"] / summary["median_ms"] / 1e6, rtol=1e-5)
    assert summary["speedup_vs_cub"].isna().all()
    assert (samples.groupby(["dist", "n", "sample"])["input_digest"].nunique() == 1).all()
    assert samples["input_digest"].nunique() == 8
    assert json.loads((small_run / "run.json").read_text())["format_version"] == 3


def test_the_path_and_the_passes_are_recorded(small_run):
    samples, passes, summary = (pd.read_csv(small_run / f"{name}.csv") for name in ("samples", "passes", "summary"))
    for table in (samples, summary):
        assert set(table.query("algorithm == 'onesweep'")["path"]) == {"onesweep"}
        assert table.query("algorithm == 'auto'")["path"].notna().all()
        assert table.query("algorithm == 'copy'")["path"].isna().all()
    assert (summary["unblocked"] == 0).all()
    assert list(passes["start_ms"] == 0) == list(passes["step"] == 0)
    assert list(passes["ms"]) == list(passes["duration_ms"])  # the emulator runs one step at a time


def test_the_version_is_that_of_the_results(sortbench, small_run):
    version = json.loads((small_run / "run.json").read_text())["version"]
    assert re.fullmatch(r"\d+\.\d+\.\d+", version)
    for words in (["--version"], ["bench", "--version"]):
        assert sortbench(*words).stdout.startswith(f"sortbench {version}\n")


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        ([], "no command"),
        (["bench", "--graph"], "the emulator has no graphs"),
        (["bench", "--graph", "--warmup", "0"], "--warmup of at least 1"),
        (["race"], "not a command"),
        (["bench", "--fast"], "'--fast' is not an option"),
        (["bench", "--n"], "needs a value"),
        (["bench", "--n", "5", "7"], "'7' is unexpected"),
        (["bench", "--algo", "quick"], "choose from"),
        (["bench", "--samples", "0"], "from 1"),
        (["bench", "--algo", "prefix", "--n", "2^40"], "largest power of two that fits"),
        (["bench", "--algo", "prefix", "--out", "/proc/results"], "choose another with --out"),
        (["check", "--n", ",".join(f"{2 * i + 1}..2^48" for i in range(500))], "more than 16384 values"),
        (["check", "--dist", ",".join(f"few:{i + 1}" for i in range(999)), "--type", "u32,i32,u64,i64,f32"], "span"),
        (["check", "--samples", "3"], "only for bench"),
        (["check", "--keep-input", "--buffers", "single"], "short for --buffers kept"),
        (["check", "--offset-type", "u32"], "needs --segments or --offsets"),
        (["list", "--algo", "auto"], "not for list"),
        *[
            (["gen", "--n", "5", option, value, "keys.bin"], f"{option} is only for bench, check")
            for option, value in UNUSED_BY_GEN.items()
        ],
        (["bench", "--out", "a", "--out", "b"], "both 'a' and 'b'"),
        (["bench", "--out", "-"], "names a folder"),
        (["sort", "in.npy", "out.npy", "--index-out", "a", "--index-out", "b"], "both 'a' and 'b'"),
        (["sort", "in.npy", "out.npy", "--offsets", "a", "--offsets", "b"], "both 'a' and 'b'"),
        (["bench", "--input", "a.npy", "b.npy"], "its own --input"),
        (["bench", "--se", "5"], "not an option"),
        (["check", "--n", "5", "--max-n", "9"], "leave it out"),
        (["gen", "keys.bin"], "needs the number of keys"),
        (["gen", "--n", "5,6", "keys.bin"], "one value"),
        (["gen", "--n", "5", "keys_uint64"], "promises u64"),
    ],
)
def test_bad_usage_gives_one_line_and_writes_nothing(sortbench, tmp_path, words, cause):
    done = sortbench(*words, status=2, cwd=tmp_path)
    assert cause in done.stderr
    assert done.stderr.count("\n") == 1
    assert not list(tmp_path.iterdir())


def test_an_unsupported_case_is_skipped_and_fails_only_alone(sortbench):
    assert "skipping cub" in sortbench("check", "--algo", "cub,prefix", "--n", 9).stderr
    assert "only on a GPU" in sortbench("check", "--algo", "cub", "--n", 9, status=2).stderr


def test_a_long_list_of_skipped_cases_is_cut_short(sortbench):
    shapes = ",".join(f"fixed:{i + 1}" for i in range(999))
    assert sortbench("check", "--n", 1, "--bits", "0:64", "--segments", shapes, status=2).stderr.count("\n") < 60


def test_sampling_stops_at_the_limit_but_never_below_three_rounds(sortbench, tmp_path):
    done = sortbench("bench", "--algo", "prefix", "--n", 20000, "--limit-ms", 1, "--warmup", 0, "--out", tmp_path)
    assert list(read_table(tmp_path, "summary")["samples"]) == [3]
    assert int(re.search(r"own work took (\d+)%", done.stdout)[1]) < 67


def test_gen_writes_the_same_keys_in_each_format(sortbench, tmp_path):
    for name in ("keys.npy", "keys.sosd", "keys.bin"):
        sortbench("gen", "--dist", "java", "--seed", 42, "--n", 3, tmp_path / name)
    java = [1562431130, 117392763, 1467211248]
    assert np.load(tmp_path / "keys.npy").tolist() == java
    assert np.fromfile(tmp_path / "keys.bin", "<u4").tolist() == java
    assert np.fromfile(tmp_path / "keys.sosd", "<u4").tolist() == [3, 0, *java]


def test_a_failed_write_leaves_the_earlier_file(sortbench, tmp_path):
    path = tmp_path / "keys.bin"
    path.write_bytes(b"earlier")
    sortbench("gen", "--n", 5000, path, status=1, preexec_fn=limit_files_to(1000))
    assert path.read_bytes() == b"earlier"
    assert list(tmp_path.iterdir()) == [path]


def test_the_probe_gives_each_pattern_as_a_share_of_the_plain_copy(sortbench):
    rows = pd.read_csv(io.StringIO(sortbench("probe", "--samples", 1, "--warmup", 0).stdout))
    assert len(rows.groupby(["streams", "run_bytes", "aligned"])) == len(rows) == 51
    assert {64, 128} <= set(rows["run_bytes"])
    assert list(rows["share_of_plain"]) == pytest.approx(list(rows["median_ms"][0] / rows["median_ms"]), abs=0.002)
    assert "power of two" in sortbench("probe", "--n", 300000, status=2).stderr


def test_an_option_that_gives_way_to_another_is_announced(sortbench, unruly, tmp_path):
    words = ["--algo", "copy", "--n", 9, "--samples", 5, "--samples", 2, "--limit-ms", 7, "--out", tmp_path]
    messages = sortbench("bench", *unruly, *words).stderr
    for note in ("--samples 2 replaces the earlier --samples 5", "--limit-ms does not apply", "names no sort of"):
        assert note in messages
    assert list(read_table(tmp_path, "summary")["samples"]) == [2]


@pytest.mark.parametrize(("redirection", "cause"), [(">/dev/full", "No space left"), (">&-", "Bad file descriptor")])
@pytest.mark.parametrize(
    "words", ["list", "--help", "--version", "check --algo copy --n 9", "bench --algo copy --n 9 --samples 1"]
)
def test_output_that_is_lost_fails_the_command(tmp_path, words, redirection, cause):
    shell = ["sh", "-c", f'"$0" {words} {redirection}', PROGRAM]
    done = subprocess.run(shell, cwd=tmp_path, capture_output=True, text=True, check=False)
    assert done.returncode == 1
    assert f"cannot write to standard output: {cause}" in done.stderr

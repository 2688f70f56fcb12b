"""Loading plug-ins, and what they get once loaded."""

import json
import os

import numpy as np
import pytest
from conftest import build_plugin, read_table

QUICK = ["--samples", 2, "--warmup", 1]


@pytest.fixture(scope="module")
def mine(tmp_path_factory):
    return build_plugin(tmp_path_factory.mktemp("plugin") / "mine.so", "single.c")


def test_a_plugin_runs_unasked_on_the_same_inputs_and_is_recorded(sortbench, mine, tmp_path):
    sortbench("bench", "--plugin", "mine.so", "--n", 50, *QUICK, "--out", tmp_path, cwd=mine.parent)
    samples = read_table(tmp_path, "samples")
    assert {"mine", "auto", "copy"} <= set(samples["algorithm"])
    assert list(samples.groupby("sample")["input_digest"].nunique()) == [1, 1]
    assert samples["held"].all()
    (recorded,) = json.loads(next(tmp_path.glob("*/run.json")).read_text())["plugins"]
    assert (recorded["path"], recorded["algorithms"]) == ("mine.so", ["mine"])


def test_the_option_stands_anywhere_and_may_name_a_file_twice(sortbench, mine):
    check = ["check", "--n", 9, "--algo", "MINE"]
    for words in (["--plugin", mine, *check], [*check, f"--plugin={mine}", "--plugin", mine]):
        assert "1 passed" in sortbench(*words).stdout


def test_a_group_keeps_to_bench_limits_and_a_name_does_not(sortbench, mine, tmp_path):
    small = build_plugin(tmp_path / "small.so", "single.c", 'NAME="small"', "MORE_FIELDS=.bench_limit = 10")
    check = ["check", "--plugin", mine, "--plugin", small, "--n", "10,11", "--algo"]
    assert "5 passed" in sortbench(*check, "plugins,copy").stdout
    assert "4 passed" in sortbench(*check, "plugins,small").stdout


def test_the_control_runs_only_when_named(sortbench):
    assert "cub-control" not in sortbench("check", "--n", "0,9").stderr
    assert "skipping cub-control" in sortbench("check", "--n", 9, "--algo", "default,cub-control").stderr


def test_sort_uses_the_plugin_and_verifies_it(sortbench, mine, unruly, tmp_path):
    keys, out = tmp_path / "keys.npy", tmp_path / "out.npy"
    np.save(keys, np.arange(100, dtype="u4")[::-1])
    assert "choose one with --algo" in sortbench("sort", *unruly, keys, out, status=2).stderr
    for algorithm in ("wrong", "bad-index"):
        assert "nothing was written" in sortbench("sort", *unruly, "--algo", algorithm, keys, out, status=1).stderr
    assert "cannot use mine" in sortbench("sort", "--plugin", mine, keys, out, "--index-out", "i.npy", status=2).stderr
    assert not out.exists()
    sortbench("sort", "--plugin", mine, keys, out)
    assert np.load(out).tolist() == list(range(100))


@pytest.mark.parametrize(
    ("definition", "cause"),
    [
        ("ENTRY=const gpusort_plugin gpusort_plugin_entry = {99}", "ABI version 99, and this program has 3"),
        ("ENTRY=const gpusort_plugin gpusort_plugin_entry = {1, 1}", "lists no sorts"),
        ("ENTRY=int nothing", "no symbol gpusort_plugin_entry"),
        ("ENTRY=int absent(void); int caller(void) { return absent(); }", "undefined symbol: absent"),
        ("MORE_FIELDS=.sort = NULL", "`sort` method of mine is NULL"),
        ("MORE_FIELDS=.scratch_bytes = NULL", "`scratch_bytes` method of mine is NULL"),
        ("MORE_FIELDS=.flags = GPUSORT_COPIES", "neither GPUSORT_COPIES nor GPUSORT_BASELINE"),
        ("MORE_FIELDS=.flags = GPUSORT_BASELINE", "neither GPUSORT_COPIES nor GPUSORT_BASELINE"),
        ("NAME=NULL", "no name"),
        ('NAME="CUB"', "'CUB' is taken by sortbench"),
        ('NAME="default"', "is taken by sortbench"),
        *[(f'NAME="{name}"', "cannot be a name") for name in ("a,b", "a ", r"a\nb", r"\033[2J", r"\xff", "x" * 65)],
    ],
)
def test_a_spoilt_plugin_is_refused_with_the_cause(sortbench, tmp_path, definition, cause):
    plugin = build_plugin(tmp_path / "bad.so", "single.c", definition)
    message = sortbench("list", "--plugin", plugin, status=2).stderr
    assert cause in message
    assert str(plugin) in message
    assert message[:-1].isprintable()


def test_a_file_that_is_no_plugin_for_this_program_is_refused(sortbench, mine, tmp_path):
    (tmp_path / "text.so").write_text("not a library\n" * 9)
    os.mkfifo(tmp_path / "pipe.so")
    build_plugin(tmp_path / "cuda.so", "single.c", emulated=0)
    build_plugin(tmp_path / "twin.so", "single.c")
    causes = {
        "libm.so.6": "No such file",
        "text.so": "invalid ELF header",
        "pipe.so": "a pipe",
        "cuda.so": "built for CUDA",
        "twin.so": f"taken by {mine}",
    }
    for name, cause in causes.items():
        assert cause in sortbench("list", "--plugin", mine, "--plugin", name, status=2, cwd=tmp_path).stderr


def test_names_stay_text(sortbench, tmp_path):
    name = '=A1;"é" <b>%s\\'
    literal = json.dumps(name, ensure_ascii=False)
    plugin = build_plugin(tmp_path / os.fsdecode(b"\x1b\xff.so"), "single.c", f"NAME={literal}")
    keys = tmp_path / os.fsdecode(b"\x1b[2J\xfe.bin")
    keys.write_bytes(bytes(40))
    words = [
        "--plugin",
        plugin,
        "--algo",
        name,
        "--input",
        keys,
        "--type",
        "u32",
        "--values",
        "none,u32",
        *QUICK,
        "--out",
        tmp_path,
    ]
    bench, listed = sortbench("bench", *words), sortbench("list", "--plugin", plugin)
    for text in (bench.stdout, bench.stderr, listed.stdout):
        assert name in text
        assert text.replace("\n", "").isprintable()
    assert list(read_table(tmp_path, "summary")["algorithm"]) == ["'" + name]
    assert json.loads(next(tmp_path.glob("*/run.json")).read_text())["plugins"][0]["algorithms"] == [name]


def test_endless_thresholds_are_cut_short(sortbench, unruly):
    assert "0 failed" in sortbench("check", *unruly, "--algo", "sound", "--type", "u32").stdout


@pytest.mark.parametrize("name", ["thrust", "CPU"])
def test_a_plugin_replaces_a_further_baseline_of_its_name(sortbench, tmp_path, name):
    assert f"skipping {name.lower()}" in sortbench("check", "--algo", name, "--n", 9, status=2).stderr
    first, second = (["--plugin", build_plugin(tmp_path / so, "single.c", f'NAME="{name}"')] for so in ("a.so", "b.so"))
    assert "1 passed" in sortbench("check", "--algo", name, "--n", 9, *first).stdout
    assert "is taken by" in sortbench("list", *first, *second, status=2).stderr


KINDS = {
    "NARROW_KEYS": ["--type", "u16"],
    "KEEPS_INPUT": ["--keep-input"],
    "INDICES": ["--values", "index32"],
    "ROWS": ["--segments", "rows:5"],
    "SEGMENT_ENDS": ["--segments", "fixed:5", "--offset-type", "u64-ends"],
    "DEVICE_COUNT": ["--capacity", "2x"],
}


@pytest.mark.parametrize("flag", KINDS)
def test_a_new_kind_of_job_is_offered_only_to_a_plugin_with_its_flag(sortbench, tmp_path, flag):
    others = " | ".join(f"GPUSORT_{name}" for name in ["SEGMENTS", *KINDS] if name != flag)
    for flags, status, outcome in ((others, 2, "skipping mine"), (f"{others} | GPUSORT_{flag}", 1, "WRONG RESULT")):
        fields = f"MORE_FIELDS=.flags = {flags}, .refusal = NULL, .sort = leave_unsorted"
        plugin = build_plugin(tmp_path / f"{status}.so", "single.c", fields)
        done = sortbench("check", "--plugin", plugin, "--algo", "mine", "--n", 50, *KINDS[flag], status=status)
        assert outcome in done.stderr

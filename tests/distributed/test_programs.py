"""bench, check and sort across ranks, on the emulator."""

import os
import subprocess
from pathlib import Path

import numpy as np
import pytest
from conftest import ROOT, build_plugin, read_table, run_program
from launching import EMULATED, messages, mpirun, needs_mpi, on_ranks, only_on_rank_1

pytestmark = needs_mpi
ONCE = ["--samples", 1, "--warmup", 0]


@pytest.fixture(scope="module")
def faulty(tmp_path_factory):
    return ["--plugin", build_plugin(tmp_path_factory.mktemp("plugin") / "faulty.so", "faulty_ranks.c")]


def expect_numpys_answer(folder, keys, ranks, *words):
    np.save(folder / "in.npy", keys)
    on_ranks(ranks, "sort", "in.npy", "out.npy", "--index-out", "index.npy", *words, cwd=folder)
    order = np.argsort(keys.ravel(), kind="stable")
    assert np.array_equal(np.load(folder / "index.npy"), order)
    assert np.load(folder / "out.npy").tobytes() == keys.ravel()[order].tobytes()
    assert sorted(path.name for path in folder.iterdir()) == ["in.npy", "index.npy", "out.npy"]


def test_sort_gives_numpys_stable_answer(tmp_path):
    random = np.random.default_rng(1)
    floats = random.choice([0.0, -0.0, np.nan, -np.nan, np.inf, -1.5, 2, 1e-40], 30011).astype(">f4")
    expect_numpys_answer(tmp_path, floats, 4)
    times = random.integers(-5, 5, 1001).astype("M8[s]")
    expect_numpys_answer(tmp_path, np.where(random.random(1001) < 0.1, np.datetime64("NaT"), times), 3)
    table = np.asfortranarray(random.integers(0, 99, (31, 17), dtype=np.uint8))
    expect_numpys_answer(tmp_path, table, 2, "--segments", "none", "--engine", "pinned")
    expect_numpys_answer(tmp_path, np.array([2, 1]), 5)
    expect_numpys_answer(tmp_path, np.array([], np.float64), 2)


def test_sort_may_replace_its_input_and_take_a_bit_range(tmp_path):
    keys = np.random.default_rng(2).integers(0, 2**32, 5000, dtype=np.uint32)
    keys.tofile(path := tmp_path / "keys.bin")
    on_ranks(3, "sort", path, path, "--type", "u32", "--bits", "4:8", "--order", "desc")
    assert np.array_equal(np.fromfile(path, np.uint32), keys[np.argsort(15 - (keys >> 4 & 15), kind="stable")])


def test_bench_sorts_the_same_input_on_any_number_of_ranks(tmp_path):
    cases = ["bench", "--algo", "auto", "--n", 3001, "--dist", "zipf,sorted", "--values", "index32", *ONCE]
    run_program(*cases, "--out", tmp_path)
    for ranks in (1, 3):
        on_ranks(ranks, *cases, "--out", tmp_path)
    samples = read_table(tmp_path, "samples")
    assert list(samples["launch"] + samples["ranks"].astype(str)) == ["stream1"] * 2 + ["mpi1"] * 2 + ["mpi3"] * 2
    assert list(samples.groupby("dist")["input_digest"].nunique()) == [1, 1]
    sent = samples[samples["ranks"] == 3].set_index("dist")["bytes_sent"]
    assert sent["sorted"] == 0
    assert 0.6 < sent["zipf"] / (3001 * 8) < 0.73
    passes = read_table(tmp_path, "passes").query("ranks == 3 and dist == 'zipf'")
    assert list(passes["name"]) == ["local sort", "plan", "exchange", "merge"]
    assert (passes["ms"] > 0).all()

    assert "Nothing is left" in on_ranks(3, *cases, "--out", tmp_path, "--resume").stdout


def test_bench_reads_slices_of_files(tmp_path):
    for name, keys in {"a.npy": np.arange(900)[::-1], "b.npy": np.ones(50, np.float16)}.items():
        np.save(tmp_path / name, keys)
    on_ranks(
        3, "bench", "--input", "a.npy", "--input", "b.npy", "--warmup", 1, "--samples", 2, "--out", ".", cwd=tmp_path
    )
    summary = read_table(tmp_path, "summary").set_index("dist")
    assert dict(summary["bytes_sent"]) == {"file:a.npy": 600 * 8, "file:b.npy": 0}


def test_check_runs_its_edge_cases_and_names_what_it_skips():
    assert "180 passed, 0 failed" in on_ranks(4, "check", "--max-n", 1000).stdout
    done = on_ranks(
        2, "check", "--n", 99, "--buffers", "single,kept", "--segments", "none,fixed:7", "--algo", "auto,copy"
    )
    assert "2 passed, 0 failed" in done.stdout
    assert any("one whole array" in line for line in messages(done))


@pytest.mark.parametrize(
    ("algorithm", "words", "cause"),
    [
        ("loses-a-key", [], "keys were lost"),
        ("reverses", ["--dist", "equal", "--values", "u32"], "out of order"),
        ("reverses", ["--dist", "special", "--type", "f32", "--nans", "last"], "NaNs are not in their input order"),
        ("trades", ["--n", 4, "--dist", "equal", "--values", "u32"], "1 items are out of order"),
    ],
)
def test_a_wrong_result_gets_no_rate(tmp_path, faulty, algorithm, words, cause):
    size = [] if "--n" in words else ["--n", 500]
    done = on_ranks(2, "bench", *faulty, "--algo", algorithm, *size, *words, *ONCE, "--out", tmp_path, status=1)
    assert [cause in line for line in messages(done)] == [True]
    assert list(read_table(tmp_path, "summary")["status"]) == ["wrong"]


@pytest.mark.parametrize(
    ("before", "words", "cause"),
    [
        ("true", "bench --n 2^45", "on each of 3 ranks"),
        ("true", "check --engine wires", "--engine 'wires'"),
        ("true", "check --engine nccl", "no NCCL"),
        ("true", "gen out.npy", "bench, check and sort"),
        ("true", "sort in.npy -", "name a file"),
        ("true", "sort rows.npy out.npy", "--segments none"),
        ("true", "sort in.npy absent/out.npy", "cannot write absent/out.npy"),
        ('set -- "$@" --seed 5', "check", "rank 1: its options"),
        ("cd empty", "sort in.npy out.npy", "rank 1: cannot read in.npy"),
        ("cd empty", "sort {}/in.npy out.npy", "rank 1: cannot write out.npy"),
    ],
)
def test_a_refusal_is_said_once_and_changes_nothing(tmp_path, before, words, cause):
    (tmp_path / "empty").mkdir()
    np.save(tmp_path / "in.npy", np.arange(9))
    np.save(tmp_path / "rows.npy", np.ones((3, 3)))
    (tmp_path / "out.npy").write_text("earlier")
    program = [*only_on_rank_1(before), EMULATED]
    done = on_ranks(3, *words.format(tmp_path).split(), program=program, cwd=tmp_path, status=2)
    assert [cause in line for line in messages(done)] == [True], done.stderr
    assert (tmp_path / "out.npy").read_text() == "earlier"
    assert sorted(path.name for path in tmp_path.iterdir()) == ["empty", "in.npy", "out.npy", "rows.npy"]


def test_a_full_disk_on_one_rank_leaves_the_earlier_file(tmp_path):
    np.save(tmp_path / "in.npy", np.arange(3000))
    (tmp_path / "out.npy").write_text("earlier")
    limit = build_plugin(tmp_path / "limit.so", "faulty_ranks.c", "FILE_LIMIT=10000")
    done = on_ranks(3, "sort", "--plugin", limit, "--algo", "auto", "in.npy", "out.npy", cwd=tmp_path, status=1)
    assert "rank 1: cannot write out.npy: File too large" in messages(done)[-1]
    assert (tmp_path / "out.npy").read_text() == "earlier"
    assert not list(tmp_path.glob("*.partial"))


def run_until_killed(folder, *words):
    done = subprocess.run([*mpirun(3), EMULATED, *map(str, words)], cwd=folder, capture_output=True, check=False)
    assert done.returncode not in (0, 124), done.stderr


def test_a_killed_rank_ends_the_job_and_leaves_files_whole(tmp_path, faulty):
    np.save(tmp_path / "in.npy", np.arange(3001))
    (tmp_path / "out.npy").write_text("earlier")
    run_until_killed(tmp_path, "sort", *faulty, "--algo", "dies-on-1001", "in.npy", "out.npy")
    assert (tmp_path / "out.npy").read_text() == "earlier"

    run_until_killed(tmp_path, "bench", *faulty, "--algo", "dies-on-1001", "--n", "300,3002", *ONCE, "--out", "runs")
    assert list(read_table(tmp_path / "runs", "summary")["n"]) == [300]


def test_make_scaling_draws_the_figure(tmp_path):
    command = [ROOT / "scripts/scaling.sh"]
    settings = {"BUILD": str(EMULATED.parent), "OUT": str(tmp_path), "RANKS": "1,2", "SIZE": "10", "CUDA_RUNNER": ""}
    done = run_program(program=command, env=os.environ | settings)
    assert Path(done.stdout.splitlines()[-1].removeprefix("Figure: ")).is_file()
    cells = read_table(tmp_path, "summary")[["ranks", "n"]].to_numpy().tolist()
    assert cells == [[1, 1024], [2, 1024], [2, 2048]]

"""The CUDA build across ranks. NCCL needs a GPU for each, so a mock stands in for it."""

import pytest
from conftest import CUDA_BUILD, CUDA_RUNNER, needs_cuda, read_table
from launching import needs_mpi, on_cuda, on_ranks, with_environment

pytestmark = [needs_cuda, needs_mpi]
MOCK = CUDA_BUILD / "libmock-nccl.so"
needs_nccl = pytest.mark.skipif(not MOCK.exists(), reason="the build has no NCCL")


def with_mock(name):
    return [*CUDA_RUNNER, "sh", "-c", 'LD_PRELOAD="$0 $LD_PRELOAD" exec "$@"', MOCK, CUDA_BUILD / name]


def test_the_example_sorts_through_the_shared_library():
    lines = on_ranks(2, program=on_cuda("sort-ranks-example")).stdout.splitlines()
    assert sorted(lines) == ["rank 0: 0:2 0.5:1 0.5:4", "rank 1: 2:5 4:3 5:0"]


def test_cuda_bench_compares_with_cub_as_the_local_sort(tmp_path):
    cases = ["--n", 200003, "--no-passes", "--values", "u32", "--dist", "special", "--samples", 1, "--warmup", 0]
    on_ranks(8, "bench", *cases, "--out", tmp_path, program=on_cuda("sortbench-mpi"))
    summary = read_table(tmp_path, "summary")
    assert list(summary["algorithm"]) == ["auto", "cub"]
    assert summary["speedup_vs_cub"].notna().all()


@needs_nccl
def test_random_jobs_go_by_nccl_and_through_pinned_buffers():
    """The local sort is one of few kernels, which a simulator loads quickly."""
    output = on_ranks(3, 8, 60000, 3, "onesweep", program=with_mock("sortbench-mpi-tests")).stdout
    assert "passed on 3 ranks with engine 1" in output
    assert "passed on 3 ranks with engine 3" in output


@needs_nccl
@pytest.mark.parametrize(
    ("mock", "status", "words"),
    [
        ("", 0, "Ranks: 2 (NCCL)"),
        ("shared", 0, " MPI)"),
        ("init", 1, "rank 1: NCCL cannot start: the mock's failure"),
        ("network", 1, "rank 1: the exchange by NCCL failed: the mock's failure"),
    ],
)
def test_nccl_is_chosen_and_its_failures_end_the_job(mock, status, words):
    settings = with_environment(MOCK_NCCL=mock, CUDA_VISIBLE_DEVICES="0")
    done = on_ranks(
        2, "check", "--n", 999, "--algo", "auto", program=with_mock("sortbench-mpi"), status=status, **settings
    )
    assert words in done.stdout + done.stderr

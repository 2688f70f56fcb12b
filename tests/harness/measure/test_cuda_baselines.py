"""The baselines in the CUDA program, on a GPU or through CUDA_RUNNER."""

import numpy as np
from conftest import cuda_program, needs_cuda, read_table

pytestmark = needs_cuda
ONCE = ["--samples", 1, "--warmup", 1, "--no-passes", "--out"]


def test_thrust_and_the_host_sort_every_type():
    axes = ["--type", "u32,i32,f32,u64,i64,f64", "--values", "none,u32", "--dist", "special", "--n", 5003]
    assert "36 passed, 0 failed" in cuda_program("check", "--algo", "thrust,cpu", "--order", "asc,desc", *axes).stdout


def test_the_hosts_time_has_none_of_the_gpus_caveats_or_steps(tmp_path):
    cuda_program("bench", "--algo", "cpu,cub", "--n", 3000, "--samples", 1, "--warmup", 1, "--out", tmp_path)
    host = read_table(tmp_path, "summary").set_index("algorithm").loc["cpu"]
    assert (host["unblocked"], host["throttled"]) == (0, 0)
    assert host["speedup_vs_cub"] > 0
    assert "cpu" not in set(read_table(tmp_path, "passes")["algorithm"])


def test_a_call_for_each_segment_gathers_short_and_long_ones_in_one_buffer():
    axes = ["--type", "u32,u64", "--values", "none,u32", "--n", 12007, "--segments", "fixed:12000,lognormal:9"]
    assert "8 passed, 0 failed" in cuda_program("check", "--algo", "cub-per-segment", *axes).stdout


def test_cub_takes_offsets_only_if_they_cover_every_key(tmp_path):
    np.save(tmp_path / "rows.npy", [0, 0, 1, 6000, 6010])
    words = ["check", "--algo", "auto,cub,cub-segmented-radix,cub-per-segment", "--offsets", tmp_path / "rows.npy"]
    done = cuda_program(*words, "--n", "6010,6011")
    assert "5 passed, 0 failed" in done.stdout
    assert done.stderr.count("in no segment") == 3


def test_cub_sorts_narrow_keys_and_gives_indices_from_any_buffers():
    types = ["--type", "u8,i8,u16,i16,f16,bf16", "--order", "desc", "--n", 300]
    assert "6 passed, 0 failed" in cuda_program("check", "--algo", "cub", "--dist", "special", *types).stdout
    forms = ["--values", "u32,index32,index64", "--buffers", "double,single,kept,no-keys", "--n", 300]
    assert "12 passed, 0 failed" in cuda_program("check", "--algo", "cub", "--type", "u8", *forms).stdout


def test_every_segmented_baseline_cuts_its_segments_at_the_device_count():
    words = ["check", "--algo", "cub,cub-segmented-radix,cub-per-segment,cub-full-sort", "--capacity", "2x", "--n", 701]
    words += ["--type", "f16", "--dist", "gaussian", "--order", "desc", "--buffers", "single"]
    assert "8 passed, 0 failed" in cuda_program(*words, "--values", "u32,index64", "--segments", "rows:300").stdout
    offsets = ["--segments", "fixed:300", "--offset-type", "u32,u64-ends", "--values", "index32"]
    assert "6 passed, 0 failed" in cuda_program(*words, *offsets).stdout


def test_an_argsort_times_cubs_numbering_and_no_copy(tmp_path):
    words = ["--algo", "cub", "--type", "u8,u16", "--values", "index32", "--n", 9000, "--samples", 1, "--warmup", 0]
    cuda_program("bench", *words, "--out", tmp_path)
    steps = read_table(tmp_path, "passes")["name"]
    assert (steps == "number_keys").sum() == 2
    assert not steps.str.contains("copy|memcpy", case=False).any()


def test_cubs_comparison_sort_of_segments_is_not_given_nans():
    axes = ["--type", "f32", "--dist", "special", "--segments", "fixed:50", "--n", 150]
    done = cuda_program("check", "--algo", "cub,cub-segmented-radix", *axes)
    assert "1 passed, 0 failed" in done.stdout
    assert "gives NaNs no order" in done.stderr

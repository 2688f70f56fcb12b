"""The shapes for GPUs with 100 KiB of shared memory on an SM, which no other test is built with."""

import os
import subprocess

import pytest
from conftest import ROOT, run_program

BLOCK_BYTES = 100 * 1024 // 2 - 1024  # CUDA takes 1 KiB of each block's share


def from_variants(command):
    return subprocess.check_output(["bash", "-c", f"source scripts/variants.sh; {command}"], cwd=ROOT, text=True)


def compile_compact(variant, *words, **settings):
    flags = from_variants(f"variant_flags {variant}").split()
    flags += ['-DSHAPE_TABLE="algorithms/shapes/compact.h"', "-D_GNU_SOURCE", "-DGPUSORT_PLUGIN_EMULATED=1"]
    command = [os.environ.get("CC", "cc"), "-x", "c", "-I.", "-Ialgorithms", *flags, *words]
    subprocess.run(command, cwd=ROOT, check=True, text=True, **settings)


def test_two_blocks_of_every_phase_fit_an_sm():
    variants = [row.split()[0] for row in from_variants("variant_rows").splitlines()]
    assert "64_v64" in variants
    source = f'#include "algorithms/hybrid/hybrid.cu"\nstatic_assert(sizeof(overflow_memory) <= {BLOCK_BYTES}, "");\n'
    for variant in variants:
        compile_compact(variant, "-fsyntax-only", "-", input=source)


@pytest.mark.parametrize(("variant", "key_type", "values"), [("32_v64", "f32", "u64"), ("64_v32", "u64", "u32")])
def test_the_shortest_leaves_sort(tmp_path, variant, key_type, values):
    sources = ["hybrid/hybrid.cu", "segmented/segmented.cu", "onesweep.cu", "shapes/plugin.c"]
    flags = ["-O1", "-shared", "-fPIC", "-fno-strict-aliasing", "-DTRIED_SORT=hybrid", '-DTRIED_NAME="compact"']
    compile_compact(variant, *flags, *(f"algorithms/{name}" for name in sources), "-o", tmp_path / "compact.so")
    cases = ["--type", key_type, "--values", values, "--dist", "uniform,entropy:4,special", "--n", "30011"]
    done = run_program("check", "--plugin", tmp_path / "compact.so", "--algo", "compact", *cases)
    assert "3 passed, 0 failed" in done.stdout

"""Holds the layouts that the binding declares against the headers that the frameworks ship."""

import os
import subprocess
from pathlib import Path

import pytest
from array_kinds import import_jax, import_torch

HERE = Path(__file__).parent


def compile_check(definition, header):
    command = [os.environ.get("CC", "cc"), "-fsyntax-only", f"-I{HERE.parent.parent}", f'-D{definition}="{header}"']
    subprocess.run([*command, HERE / "abi_check.c"], check=True)


def test_the_layouts_of_jaxs_ffi():
    compile_check("CHECKS_XLA", Path(import_jax().ffi.include_dir()) / "xla/ffi/api/c_api.h")


def test_the_layouts_of_dlpack_as_torch_has_it():
    header = Path(import_torch()[0].__file__).parent / "include/ATen/dlpack.h"
    if not header.exists() or "DLManagedTensorVersioned" not in header.read_text():
        pytest.skip("this PyTorch has no header for DLPack 1")
    compile_check("CHECKS_DLPACK", header)

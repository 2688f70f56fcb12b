"""The CUDA architectures that a build folder chooses, with a mock nvidia-smi and a mock nvcc."""

import os
import subprocess

import pytest
from conftest import ROOT
from mock_host import mock


@pytest.fixture
def configure(tmp_path, monkeypatch):
    nvcc = mock(tmp_path / "bin/nvcc", "printf 'compute_%s\\n' 70 75 80 86 89 100 90")
    (tmp_path / "CMakeLists.txt").write_text(f"""cmake_minimum_required(VERSION 3.24)
        project(choice NONE)
        include("{ROOT}/cmake/architectures.cmake")
        drop_old_architectures(chosen)
        if(NOT chosen)
          choose_architectures("{nvcc}" chosen)
        endif()
        file(WRITE ${{PROJECT_SOURCE_DIR}}/chosen "${{chosen}}")""")
    monkeypatch.setenv("PATH", str(nvcc.parent), prepend=os.pathsep)

    def run(*lines, options=()):
        mock(tmp_path / "bin/nvidia-smi", "".join(f"echo '{line}'\n" for line in lines))
        command = ["cmake", "-B", "build", *options]
        done = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True, check=True)
        return (tmp_path / "chosen").read_text(), done.stderr

    return run


@pytest.mark.parametrize(
    ("gpus", "expected", "named"),
    [
        (["8.0", "9.0", "8.0"], "80;90", None),
        (["6.1", "8.6"], "86", "sm_61"),
        (["7.0"], "90", "sm_70"),
        (["12.0"], "100", "sm_120"),
        (["8.8"], "80", "sm_88"),
        (["NVIDIA-SMI has failed: driver 580.1 is not loaded"], "90", None),
    ],
)
def test_every_usable_gpu_gets_code_and_the_others_are_named(configure, gpus, expected, named):
    chosen, warnings = configure(*gpus)
    assert chosen == expected
    assert named in warnings if named else not warnings


def test_a_build_folder_remembers_the_gpus_that_it_has_met(configure):
    assert [configure(*gpus)[0] for gpus in ([], ["8.0"], [], ["8.9"], [])] == ["90", "80", "80", "89;80", "89;80"]


def test_a_package_gets_every_gpu_that_nvcc_knows(configure):
    chosen, _ = configure("8.6", options=["-DSORTBENCH_ALL_ARCHITECTURES=ON"])
    assert chosen == "90;75-real;80-real;86-real;89-real;100-real"


@pytest.mark.parametrize(("given", "expected"), [("52", "86"), ("70-real;80;90a", "80;90a")])
def test_a_parent_projects_old_gpus_are_left_out(configure, given, expected):
    chosen, warnings = configure("8.6", options=[f"-Dchosen={given}"])
    assert chosen == expected
    assert f"sm_{given[:2]}" in warnings

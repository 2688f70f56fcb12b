"""A project that builds libgpusort from its source, on a machine without nvcc."""

import pytest
from conftest import ROOT, run_program


@pytest.mark.parametrize("way", ["FetchContent", "add_subdirectory"])
def test_a_missing_nvcc_is_named(way, tmp_path, monkeypatch):
    monkeypatch.setenv("CUDACXX", "no-such-nvcc")
    words = ["-S", ROOT / "tests/install/parent", "-B", tmp_path, f"-DWAY={way}", f"-DGPUSORT={ROOT}"]
    assert "libgpusort needs nvcc" in run_program(*words, program=["cmake"], status=1).stderr

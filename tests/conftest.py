import os
import resource
import subprocess
from pathlib import Path

import pytest

PROGRAM = Path(os.environ.get("SORTBENCH", "build/sortbench-cpu")).resolve()


def limit_files_to(size):
    """Stands in for a disk that fills."""
    return lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (size, size))


def run_program(*words, status=0, **settings):
    done = subprocess.run([PROGRAM, *map(str, words)], capture_output=True, text=True, check=False, **settings)
    assert done.returncode == status, done.stderr
    return done


@pytest.fixture(scope="session")
def sortbench():
    return run_program


@pytest.fixture(scope="session")
def small_run(tmp_path_factory):
    """The folder of one run, which tests only read."""
    out = tmp_path_factory.mktemp("results")
    run_program("bench", "--n", "2^9..2^10", "--dist", "uniform,entropy:3", "--samples", 2, "--warmup", 0, "--out", out)
    return next(out.iterdir())

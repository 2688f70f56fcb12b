"""Starts the programs under mpirun."""

import os
import shutil

import pytest
from conftest import CUDA_BUILD, CUDA_RUNNER, PROGRAM, ROOT, run_program

EMULATED = PROGRAM.with_name("sortbench-cpu-mpi")
needs_mpi = pytest.mark.skipif(not (shutil.which("mpirun") and EMULATED.exists()), reason="there is no MPI")


def mpirun(ranks):
    """A hang ends at the time limit, and fails."""
    return ["timeout", "--kill-after", "5", "300", ROOT / "scripts/mpirun.sh", str(ranks)]


def on_ranks(ranks, *words, program=(EMULATED,), **settings):
    return run_program(*words, program=[*mpirun(ranks), *program], **settings)


def on_cuda(name):
    return [*CUDA_RUNNER, CUDA_BUILD / name]


def only_on_rank_1(command):
    """Words that go before a program, so that one rank runs a shell command first."""
    return ["sh", "-c", f'[ "${{OMPI_COMM_WORLD_RANK:-$PMI_RANK}}" != 1 ] || {command}; exec "$@"', "sh"]


def messages(done):
    """The program's own, without the launcher's."""
    return [line.removeprefix("sortbench: ") for line in done.stderr.splitlines() if line.startswith("sortbench: ")]


def with_environment(**changes):
    return {"env": os.environ | changes}

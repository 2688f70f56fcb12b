"""libgpusort_mpi on the emulator. The tests themselves are in ranks/."""

import os

from launching import EMULATED, needs_mpi, on_ranks

pytestmark = needs_mpi
TESTS = [EMULATED.with_name(f"{EMULATED.name}-tests")]


def test_random_jobs_and_faults_on_one_to_ten_ranks():
    """More than eight ranks take two passes of merging."""
    jobs = int(os.environ.get("SORTBENCH_CASES", "200")) // 40
    assert on_ranks(10, jobs, 20000, 1, "auto", program=TESTS).stdout.count("passed on") == 20


def test_random_jobs_of_several_tiles():
    assert on_ranks(3, 8, 100000, 2, "auto", program=TESTS).stdout.count("passed on") == 6

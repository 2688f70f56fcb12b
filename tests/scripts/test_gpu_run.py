"""make gpu-run, in a copy of the scripts whose GPU, compiler, program and tools are all mocks."""

import signal
import subprocess
import tarfile
import time
from pathlib import Path

import pytest
from mock_host import environment, make, mock, mock_checkout

# The child ignores the polite signal, and keeps the step's output open.
HANG = "(trap '' TERM; exec sleep 600) & echo $! >child.part; mv child.part child; wait"


@pytest.fixture
def root(tmp_path, monkeypatch):
    mock_checkout(tmp_path, monkeypatch)
    for name in ("scripts/tune.sh", "scripts/scaling.sh", "scripts/python-package.sh", "bin/python3", "bin/mpicc"):
        mock(tmp_path / name)
    for name in ("build/sortbench", "bin/mpirun", "bin/compute-sanitizer", "bin/ncu"):
        mock(tmp_path / name, 'echo "$*"')
    mock(tmp_path / "scripts/sweep.sh", 'mkdir -p "$OUT/run" && touch "$OUT/run/summary.csv"')
    return tmp_path


def unpack(out):
    """The files of the one archive in a folder, by their names within the run."""
    (path,) = out.iterdir()
    assert path.stat().st_size < 16 * 2**20
    with tarfile.open(path) as archive:
        return {item.name.partition("/")[2]: archive.extractfile(item).read() for item in archive if item.isfile()}


def outcomes(files):
    return dict(line.split(": ", 1) for line in files["steps.txt"].decode().splitlines())


def gpu_run(root, *words, status=0):
    make("gpu-run", "OUT=my results", *words, status=status, root=root)
    return unpack(root / "my results")


def child_lives(root):
    status = Path(f"/proc/{(root / 'child').read_text().strip()}/status")
    return status.exists() and "zombie" not in status.read_text()


def test_every_gpu_gets_a_rank(root):
    mock(root / "bin/nvidia-smi", "printf 'GPU %s: Mock\\n' 0 1 2")
    files = gpu_run(root)
    assert files["check-mpi.log"].startswith(b"-n 3 build/sortbench-mpi check")
    assert outcomes(files)["scaling"].startswith("done")


def test_a_good_run_packs_every_step_and_leaves_the_clocks_alone(root):
    files = gpu_run(root)
    assert all(outcome.startswith("done") for outcome in outcomes(files).values())
    assert "sweep/run/summary.csv" in files
    assert b"--input build/a.npy --input build/b.npy" in files["workloads.log"]
    for tool in ("memcheck", "racecheck", "synccheck"):
        assert b"--error-exitcode 1" in files[f"{tool}-large.log"]
        assert b"--n 2^22+77" in files[f"{tool}-large.log"]
    assert b"--clock-control none" in files["ncu.log"]
    assert set((root / "smi.txt").read_text().split()) == {"-L", "-q"}


def test_a_failed_build_ends_the_run_before_an_old_program_is_timed(root):
    mock(root / "scripts/build.sh", "exit 3")
    assert outcomes(gpu_run(root, status=1)) == {"build": "FAILED with status 3"}


def test_a_check_that_outlasts_the_budget_fails_and_is_killed_with_its_child(root):
    mock(root / "build/sortbench", HANG)
    steps = outcomes(gpu_run(root, "GPU_RUN_SECONDS=10", status=1))
    assert steps["check"].startswith("FAILED: out of time, stopped")
    assert steps["headline"] == "out of time, so not started"
    assert not child_lives(root)


def test_a_step_that_hangs_fails_the_run_and_the_next_finds_it_packed(root):
    mock(root / "hang", f"trap '' TERM; {HANG}")
    steps = """source scripts/steps.sh; set -eu; min() { echo "$1"; }; say() { :; }; GRACE_SECONDS=0.1
        start_steps run out/run.tar.gz 100
        step measure first 1 ./hang
        step measure second 60 tar -xzOf out/run.tar.gz run/steps.txt
        finish_steps"""
    (root / "out").mkdir()
    assert subprocess.run(["bash", "-c", steps], cwd=root, capture_output=True, check=False).returncode == 1
    assert unpack(root / "out")["second.log"] == b"first: FAILED: hung, stopped after 1 s\n"
    assert not child_lives(root)


def test_a_signal_ends_the_step_and_keeps_the_archive(root):
    mock(root / "build/sortbench", HANG)
    with subprocess.Popen([root / "scripts/gpu-run.sh"], env=environment(OUT="out")) as run:
        while not (root / "child").exists() and run.poll() is None:
            time.sleep(0.02)
        run.send_signal(signal.SIGTERM)
    assert run.returncode == 1
    assert outcomes(unpack(root / "out"))["check"] == "FAILED: interrupted"
    assert not child_lives(root)


def test_a_finding_of_a_sanitizer_fails_the_run_without_stopping_it(root):
    mock(root / "bin/compute-sanitizer", '[ "$2" != racecheck ] || { echo "========= Error: Race reported"; exit 1; }')
    steps = outcomes(gpu_run(root, status=1))
    assert [name for name in steps if steps[name].startswith("FAILED")] == ["racecheck-small", "racecheck-large"]
    assert steps["tune"].startswith("done")


def test_what_the_host_cannot_do_is_no_failure(root):
    mock(root / "bin/compute-sanitizer", 'echo "========= Error: Device not supported. Please refer to"; exit 1')
    mock(root / "bin/ncu", 'echo "==ERROR== ERR_NVGPUCTRPERM - The user does not have permission"; exit 1')
    mock(root / "build/sortbench", '[[ $* != *2^32* ]] || { echo "the largest --n that fits is 2^31"; exit 2; }')
    mock(root / "bin/python3", "exit 1")
    steps = outcomes(gpu_run(root))
    for name in ("memcheck-large", "ncu", "check-2-32-5", "workloads"):
        assert steps[name].startswith("skipped")


def test_a_file_too_large_for_the_archive_stays_behind_and_is_named(root):
    mock(root / "scripts/tune.sh", 'mkdir "$OUT" && head -c 17M /dev/urandom >"$OUT/large"')
    files = gpu_run(root)
    assert "tune/large" not in files
    assert "headline.log" in files
    assert (root / "build" / files["left-out.txt"].decode().strip()).stat().st_size == 17 * 2**20

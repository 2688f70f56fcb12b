#!/usr/bin/env bash
# Builds and runs every test that this machine can run.
source "$(dirname "$0")/common.sh"
criterion=$(scripts/fetch-criterion.sh)
tests=(-DSORTBENCH_TESTS=ON "-DCRITERION_PREFIX=$criterion")
for_ranks=()
! scripts/fetch-mpi.sh || for_ranks=(sortbench-cpu-mpi sortbench-cpu-mpi-tests)

say "Tests on the emulator"
scripts/build.sh "$BUILD" sortbench-cpu sortbench-tests "${for_ranks[@]}" "${tests[@]}"
"$BUILD/sortbench-tests" --jobs "$JOBS"

say "The same under ASan and UBSan"
scripts/build.sh "$BUILD/sanitize" sortbench-tests "${tests[@]}" -DSORTBENCH_CUDA=OFF -DSORTBENCH_SANITIZE=ON
"$BUILD/sanitize/sortbench-tests" --jobs "$JOBS"

say "The program and the figures"
python=$(python_with "[test]" pandas matplotlib pytest)
SORTBENCH=$BUILD/sortbench-cpu "$python" -m pytest -q
scripts/test-python.sh

if ! have_nvcc; then
    say "No nvcc, so the CUDA program is not tested"
    exit
fi
say "The CUDA program"
scripts/build.sh "$BUILD"
"$BUILD/sortbench-queue-tests"
if ((${#runner[@]})); then
    printf '%s\n' u32 u64 | xargs -P "$JOBS" -I{} "${runner[@]}" "$BUILD/sortbench" check --type {} \
        --values none,u32 --dist special --n 1000,70001 --segments none,lognormal:40
    "${runner[@]}" "$BUILD/sortbench" check --algo auto,baselines --type bf16 --dist gaussian --values index64,bytes:3 \
        --buffers kept,no-keys --segments none,rows:100 --n 1501
    "${runner[@]}" "$BUILD/sortbench" check --algo hybrid --n 2^21+77 --values none,u32 --dist bits:28,entropy:3
elif have_gpu; then
    "$BUILD/sortbench" check
else
    say "No GPU and no CUDA_RUNNER, so the CUDA program is built but not run"
    exit
fi
"${runner[@]}" "$BUILD/sortbench-stream-tests"
"${runner[@]}" "$BUILD/sortbench-port-tests"
SORTBENCH_CUDA_BUILD=$BUILD "$python" -m pytest -q tests/harness tests/distributed -k cuda

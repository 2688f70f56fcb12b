#!/usr/bin/env bash
# Checks the format and lints all code. With --fix, only reformats.
source "$(dirname "$0")/common.sh"
source scripts/variants.sh
need clang-format clang-format
need clang-tidy clang-tidy
python=$(python_with "[lint]" ruff mypy pandas matplotlib)
mapfile -t sources < <(find algorithms device distributed examples harness prng python tests -name '*.[ch]' -o -name '*.cu' -o -name '*.cuh' -o -name '*.[ch]pp')

if [ "${1:-}" = --fix ]; then
    clang-format -i "${sources[@]}"
    exec "$python" -m ruff format --quiet
fi

say "clang-format, ruff and mypy"
clang-format --dry-run --Werror "${sources[@]}"
"$python" -m ruff format --check --quiet
"$python" -m ruff check --quiet
"$python" -m mypy

say "clang-tidy"
criterion=$(scripts/fetch-criterion.sh)
flags=(-x c -std=gnu11 -I. -Ialgorithms -isystem "$criterion/include" -D_GNU_SOURCE -Wall -Wextra)
flags+=(-isystem "$("$python" -c 'import sysconfig; print(sysconfig.get_path("include"))')")
skipped='^(algorithms/baselines|device/cuda|examples|tests/cuda)/.*\.cu$' # CUDA C++, which clang 14 cannot parse; nvcc warns instead
if have_nvcc; then
    cuda=$(dirname "$(readlink -f "$(command -v "${CUDACXX:-nvcc}")")")/..
    flags+=(-isystem "$cuda/include" -isystem "$cuda/extras/CUPTI/include" -DHAVE_CUB -DHAVE_HOST_SORT -DHAVE_CUPTI
        '-DCUPTI_LIBRARY_DIR="lib"' '-DBUILD_ARCHITECTURES="90"')
else
    skipped+='|^(device|tests)/(.*/)?cuda/|^examples/|_cuda\.c$'
fi
if [ -f "${cuda:-}/include/nccl.h" ]; then flags+=(-DHAVE_NCCL); else skipped+='|mock_nccl'; fi
if scripts/fetch-mpi.sh; then
    for word in $(mpicc -show); do [[ $word != -I* ]] || flags+=(-isystem "${word#-I}"); done
    flags+=(-Idistributed)
else
    skipped+='|^distributed/[^k]|/distributed/ranks/|sort_ranks|mock_nccl'
fi
# tidy PATTERN DEFINITION...
tidy() {
    printf '%s\n' "${sources[@]}" | grep -E "$1" | grep -vE "$skipped" |
        xargs -P "$JOBS" -I{} clang-tidy --quiet {} -- "${flags[@]}" "${@:2}" 2>&1 |
        { grep -v 'warnings\? generated' || true; }
}
own_variant='^(algorithms/counting|tests/algorithms/hybrid)/.*\.cu?$' # these name theirs
tidy "$own_variant"
skipped+="|$own_variant"
tidy '\.cu?$' $(variant_flags 32_keys)
tidy '^(algorithms|distributed)/.*\.cu$' $(variant_flags 64_v32)

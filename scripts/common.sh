# Sourced by every script, which then runs from the repository's root.
set -euo pipefail
cd "$(dirname "${BASH_SOURCE[0]}")/.."
BUILD=${BUILD:-build}
JOBS=${JOBS:-$(getconf _NPROCESSORS_ONLN)}
read -ra runner <<<"${CUDA_RUNNER:-}"

say() { printf '\n== %s\n' "$*" >&2; }

fail() {
    printf 'sortbench: %s\n' "$*" >&2
    exit 2
}

# need PROGRAM PACKAGE
need() { command -v "$1" >/dev/null || fail "$1 is missing; install it with: sudo apt-get install $2"; }

have_gpu() { nvidia-smi -L 2>/dev/null | grep -q '^GPU'; }

have_nvcc() { command -v "${CUDACXX:-nvcc}" >/dev/null; }

check_size() {
    [[ $1 =~ ^[1-9][0-9]?$ ]] && (($1 <= 40)) || fail "SIZE=$1: give the largest size as a power of two, such as SIZE=28"
}

# python_with EXTRA MODULE...: prints a Python that has the modules, installing pyproject.toml's EXTRA if none does.
python_with() {
    local extra=$1 venv=$BUILD/venv python
    shift
    need python3 python3-venv
    for python in python3 "$venv/bin/python"; do
        "$python" -c "import $(IFS=,; echo "$*")" 2>/dev/null && echo "$python" && return
    done
    say "Fetching $* into $venv"
    { python3 -m venv "$venv" && "$venv/bin/pip" install --quiet --disable-pip-version-check -e ".$extra"; } >&2 ||
        fail "could not fetch $*; install them with: python3 -m pip install '.$extra'"
    echo "$venv/bin/python"
}

# plots COMMAND WORD...
plots() {
    local python
    python=$(python_with "" pandas matplotlib) && "$python" -m plots "$@"
}

draw() { plots draw "$@"; }

# choose_program EMULATOR_SIZE [RUNNER_SIZE]: builds the program that this machine can run, and sets `program` and
# `back_end`. Away from a GPU it also lowers `size`. Without RUNNER_SIZE, CUDA_RUNNER is ignored.
choose_program() {
    local name=sortbench reason="there is no GPU here"
    if (($# > 1 && ${#runner[@]})); then
        have_nvcc || fail "nvcc is not on PATH; add the CUDA Toolkit's bin folder, or unset CUDA_RUNNER"
        back_end=runner program=("${runner[@]}") size=$((size < $2 ? size : $2))
        say "Since CUDA_RUNNER is set, this is a rehearsal, up to 2^$size keys. Its times are not measurements."
    elif have_gpu && have_nvcc; then
        back_end=gpu program=()
    else
        ! have_gpu || reason="nvcc is not on PATH"
        back_end=emulator program=() name=sortbench-cpu size=$((size < $1 ? size : $1))
        say "Since $reason, the kernels run on the emulator, up to 2^$size keys. Its times say nothing about a GPU."
    fi
    scripts/build.sh "$BUILD" "$name"
    program+=("$BUILD/$name")
}

# add_plugins: adds the files in PLUGIN to `program`.
add_plugins() {
    local files file
    read -ra files <<<"${PLUGIN:-}"
    for file in "${files[@]}"; do program+=(--plugin "$file"); done
}

# sizes FIRST LAST: a range for --n, between two powers of two.
sizes() { echo "2^$(($1 < $2 ? $1 : $2))..2^$2"; }

# results_folder LOG: the folder that holds the runs, from what bench printed.
results_folder() { sed -n -e 's|^Results: \(.*\)/.*|\1|p' -e 's/^Nothing is left to run in //p' "$1" | tail -n 1; }

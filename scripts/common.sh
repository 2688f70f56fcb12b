# Sourced by every script, which then runs from the repository's root with make's variables in its environment.
set -euo pipefail
cd "$(dirname "${BASH_SOURCE[0]}")/.."
unset MAKEFLAGS MAKELEVEL

say() { printf '\n== %s\n' "$*" >&2; }

fail() {
    printf 'sortbench: %s\n' "$*" >&2
    exit 2
}

# path TEXT: prints it with a leading ~ expanded, which some shells leave undone in a variable given to make.
path() { if [[ $1 == \~/* ]]; then echo "$HOME/${1:2}"; else echo "$1"; fi; }

BUILD=$(path "${BUILD:-build}")
OUT=$(path "${OUT:-}")
JOBS=${JOBS:-$(nproc)}
read -ra runner <<<"${CUDA_RUNNER:-}"

# need PROGRAM PACKAGE
need() { command -v "$1" >/dev/null || fail "$1 is missing; install it with: sudo apt-get install $2"; }

have_gpu() { [[ $(timeout 30 nvidia-smi -L 2>/dev/null) == *"GPU "[0-9]*:* ]]; }

gpu_count() { timeout 30 nvidia-smi -L 2>/dev/null | grep -c '^GPU ' || true; }

have_mpi() { command -v mpicc >/dev/null; }

have_nvcc() { command -v "${CUDACXX:-nvcc}" >/dev/null; }

need_gpu() {
    have_nvcc || fail "nvcc is not on PATH; add the CUDA Toolkit's bin folder"
    ((${#runner[@]})) || have_gpu || fail "there is no GPU here; run this on one, or name a runner in CUDA_RUNNER"
}

min() { echo "$(($1 < $2 ? $1 : $2))"; }

timestamp() { date -u +%Y%m%dT%H%M%S.%3NZ; }

check_size() {
    [[ $1 =~ ^[1-9][0-9]?$ ]] && (($1 <= 40)) || fail "SIZE=$1: give the largest size as a power of two, such as SIZE=28"
}

# read_size DEFAULT: sets `size` from SIZE.
read_size() {
    size=${SIZE:-$1}
    check_size "$size"
}

# sizes FIRST LAST: a range for --n, between two powers of two.
sizes() { echo "2^$(min "$1" "$2")..2^$2"; }

# read_files VARIABLE OPTION WHAT: the variable is one file, or several between spaces. Sets `files` to the option and
# the file for each.
read_files() {
    local names=("${!1:-}") file
    [ -f "$(path "${names[0]}")" ] || read -ra names <<<"${!1:-}"
    files=()
    for file in "${names[@]}"; do
        file=$(path "$file")
        [ -f "$file" ] || fail "$1 names $file, which is not a file; give the path of $3, from $PWD"
        files+=("$2" "$file")
    done
}

# read_plugins: sets `plugins` to the options that load PLUGIN.
read_plugins() {
    read_files PLUGIN --plugin "a built plug-in"
    plugins=("${files[@]}")
}

# make_out FOLDER: fails before any work is done if the results could not be kept.
make_out() { mkdir -p -- "$1" && [ -w "$1" ] || fail "cannot write in $1; choose another folder with OUT"; }

# cached NAME: prints a value that CMake has stored in the build folder.
cached() { sed -n "s/^$1:[A-Z]*=//p" "$BUILD/CMakeCache.txt"; }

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

# build_program: builds the program that this machine can run, and sets `program` and `back_end`. With `suffix`
# set to -mpi, it is the one for ranks.
build_program() {
    local name=sortbench reason="there is no GPU here"
    if ((${#runner[@]})); then
        need_gpu
        back_end=runner program=("${runner[@]}")
        say "Since CUDA_RUNNER is set, this is a rehearsal. Its times are not measurements."
    elif have_gpu && have_nvcc; then
        back_end=gpu program=()
    else
        ! have_gpu || reason="nvcc is not on PATH"
        back_end=emulator program=() name=sortbench-cpu
        say "Since $reason, the kernels run on the emulator. Its times say nothing about a GPU."
    fi
    name+=${suffix:-}
    scripts/build.sh "$BUILD" "$name"
    program+=("$BUILD/$name")
}

# choose_program EMULATOR_SIZE RUNNER_SIZE: the same, and away from a GPU it lowers `size`.
choose_program() {
    build_program
    case $back_end in
    emulator) size=$(min "$size" "$1") ;;
    runner) size=$(min "$size" "$2") ;;
    esac
    [ "$back_end" = gpu ] || say "Sizes go up to 2^$size keys."
}

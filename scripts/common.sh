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

draw() {
    local python
    python=$(python_with "" pandas matplotlib) && "$python" -m plots draw "$@"
}

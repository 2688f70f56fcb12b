#!/usr/bin/env bash
# Tests the Python package: on the emulator with PyTorch and JAX, and then as a wheel, where no framework is installed.
source "$(dirname "$0")/common.sh"
need python3 python3-venv
pytest=(-m pytest -q --noconftest tests/python)
pip=(-m pip --quiet --disable-pip-version-check)
export PIP_ROOT_USER_ACTION=ignore

frameworks=$(realpath -m -- "$BUILD/python/frameworks")
if [ ! -e "$frameworks/complete" ]; then
    say "Fetching the frameworks' builds for the CPU into $frameworks"
    rm -rf "$frameworks"
    if command -v micromamba >/dev/null; then
        micromamba create -y -q -p "$frameworks" -c conda-forge python=3.12 pip 'pytorch=*=cpu_generic*'
    else
        say "PyTorch is left out: its wheel on PyPI brings gigabytes of CUDA, and there is no micromamba to fetch another"
        python3 -m venv "$frameworks"
    fi
    "$frameworks/bin/python" "${pip[@]}" install --no-compile jax pytest pandas matplotlib
    touch "$frameworks/complete"
fi
say "The Python package on the emulator"
PYTHON=$frameworks/bin/python scripts/python-package.sh emulator "${pytest[@]}"

have_nvcc || exit 0
say "The wheel"
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
python=$work/venv/bin/python
scripts/build.sh "$BUILD" gpusort_static
python3 -m venv "$work/venv"
CMAKE_ARGS=${CMAKE_FLAGS:-} "$python" "${pip[@]}" wheel ./python --wheel-dir "$work" \
    --config-settings "cmake.define.GPUSORT_LIBRARY=$(realpath "$BUILD/libgpusort.a")"
"$python" "${pip[@]}" install "$work"/gpusort-*-cp310-abi3-*.whl
(cd "$work" && "$python" -c 'import gpusort')
"$python" "${pip[@]}" install --no-compile numpy pytest
if ((${#runner[@]})) || have_gpu; then
    "${runner[@]}" "$python" "${pytest[@]}"
else
    "$python" "${pytest[@]}" -k no_gpu
fi

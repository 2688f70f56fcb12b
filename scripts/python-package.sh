#!/usr/bin/env bash
# python-package.sh cuda|emulator -m MODULE [WORD...]: builds the Python package on this build's library, with no pip and
# no network, and runs the module with it. PYTHON names the interpreter.
source "$(dirname "$0")/common.sh"
[[ ${1:-} =~ ^(cuda|emulator)$ && ${2:-} == -m && ${3:-} ]] || fail "usage: $0 cuda|emulator -m MODULE [WORD...]"
python=$(command -v "${PYTHON:-python3}") || fail "the package cannot run here: there is no ${PYTHON:-python3}"
"$python" - "${3%%.*}" <<'END' || fail "the package cannot run here: $python needs the above, and to be 3.10 or later"
import importlib.util, os, sys, sysconfig
missing = [name for name in {"numpy", sys.argv[1]} - {"gpusort"} if not importlib.util.find_spec(name)]
missing += [] if os.path.exists(sysconfig.get_path("include") + "/Python.h") else ["Python.h (python3-dev)"]
sys.exit("Missing: " + ", ".join(missing) if missing else sys.version_info < (3, 10))
END

folder=$(realpath -m -- "$BUILD/python/$1")
read -ra options <<<"${CMAKE_FLAGS:-}"
if [ "$1" = cuda ]; then
    target=gpusort_static library=libgpusort.a
else
    target=gpusort_emulator library=libgpusort_emulator.a runner=()
    options+=(-DGPUSORT_EMULATOR=ON)
fi
scripts/build.sh "$BUILD" "$target"
cmake -S python -B "$folder" --log-level=WARNING --no-warn-unused-cli -DCMAKE_BUILD_TYPE=Release "${options[@]}" \
    "-DGPUSORT_LIBRARY=$(realpath "$BUILD/$library")" "-DPython_EXECUTABLE=$(realpath -s "$python")" >/dev/null
cmake --build "$folder" --parallel "$JOBS" >/dev/null
rm -rf "$folder/site"
cmake --install "$folder" --prefix "$folder/site" >/dev/null
PYTHONPATH=$folder/site${PYTHONPATH:+:$PYTHONPATH} exec "${runner[@]}" "$python" "${@:2}"

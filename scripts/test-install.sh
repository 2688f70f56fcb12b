#!/usr/bin/env bash
# Gets the library in each way that the docs give, outside the checkout, and uses each copy as an outsider would.
# Meanwhile it compiles one variant of every sort for sm_75, the oldest GPU that is supported.
source "$(dirname "$0")/common.sh"
have_nvcc || fail "nvcc is not on PATH, and the library needs it"
need pkg-config pkgconf
python=$(python_with "" pandas matplotlib)
PATH=$(cd "$(dirname "$(command -v "$python")")" && pwd):$PATH
((${#runner[@]} == 0)) || runner[0]=$(realpath "$(command -v "${runner[0]}")")
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT

most_bytes=8000000 # of the shared library, for each architecture
pairs="9.5:2 3:0 3:4 0.25:3 -1:1"
rows="9.5:2 3:0 -1:1 | 3:4 0.25:3"

can_run() { ((${#runner[@]})) || have_gpu; }

# prints TEXT PROGRAM
prints() { ! can_run || [ "$("${runner[@]}" "$2")" = "$1" ] || fail "$2 printed a wrong order"; }

# build SOURCE FOLDER OPTION...
build() {
    cmake -S "$1" -B "$2" "${@:3}" >/dev/null
    cmake --build "$2" --parallel "$JOBS" >/dev/null
}

# reusing COMMAND...: what it builds takes its kernels from BUILD.
reusing() (
    launcher=$PWD/tests/install/reuse-object.sh
    export REUSED_BUILD=$(realpath -- "$BUILD") CMAKE_C_COMPILER_LAUNCHER=$launcher CMAKE_CUDA_COMPILER_LAUNCHER=$launcher
    "$@"
)

lib_of() { dirname "$(find "$1" -name libgpusort.a)"; }

check_files() {
    local lib foreign file cudart_folder
    lib=$(lib_of "$1") cudart_folder=$(dirname "$(cached CUDA_CUDART)")
    foreign=$({ nm -D --defined-only "$lib/libgpusort.so" && nm -g --defined-only "$lib/libgpusort.a"; } |
        awk 'NF == 3 && $3 !~ /^gpusort_/')
    [ -z "$foreign" ] || fail "the library exports more than gpusort_*: $foreign"
    ! nm -C "$lib/libgpusort.a" | grep 'cub::' || fail "the library holds CUB"
    for file in "$lib/libgpusort.so" "$1/bin/sortbench"; do
        [[ $(readelf -d "$file") == *"path: ["*"$cudart_folder]"* ]] || fail "$file has no run path to $cudart_folder"
    done
}

check_library_size() {
    local lib bytes architectures
    lib=$(lib_of "$1") && bytes=$(stat -L -c %s "$lib/libgpusort.so")
    architectures=$(grep gpusort_CUDA_ARCHITECTURES "$lib/cmake/gpusort/gpusort-config.cmake" | tr ';' '\n' | wc -l)
    echo "libgpusort.so has $bytes bytes; architectures: $architectures"
    grep -q 'CUDAToolkit 12' "$lib/cmake/gpusort/gpusort-config.cmake" && say "CUDA 12 compresses less, and has no limit" && return
    ((bytes < most_bytes * architectures)) ||
        fail "the library must stay under $most_bytes bytes for each architecture; is SORTBENCH_LINE_INFO on?"
}

# Builds the examples and the template plug-in, and benchmarks and draws that.
use_prefix() (
    prefix=$1 examples=$1/share/doc/sortbench/examples
    cd "$(mktemp -d -p "$work")"
    build "$examples" example "-DCMAKE_PREFIX_PATH=$prefix"
    prints "$pairs" example/sort_pairs
    prints "$pairs" example/sort_pairs_static
    prints "$rows" example/sort_rows
    read -ra flags <<<"$(PKG_CONFIG_PATH=$(lib_of "$prefix")/pkgconfig pkg-config --cflags --libs gpusort)"
    "${CC:-cc}" "$examples/sort_pairs.c" "${flags[@]}" -o by-pkg-config
    "${CXX:-c++}" -std=c++11 -Wall -Wextra -Wshadow -Wconversion -Werror "$examples/sort_rows.cpp" "${flags[@]}" -o as-c++11

    cp -r "$examples/plugin" template
    build template template/build "-DCMAKE_PREFIX_PATH=$prefix"
    program=("$prefix/bin/sortbench-cpu") plugin=()
    ! can_run || program=("${runner[@]}" "$prefix/bin/sortbench") plugin=(--plugin template/build/my_sort.so)
    "${program[@]}" bench --n 2^14..2^15 --samples 1 --warmup 0 --out runs "${plugin[@]}"
    ((${#plugin[@]} == 0)) || grep -q ',my-sort,' runs/*/summary.csv || fail "the template plug-in got no result"
    "$prefix/bin/sortbench-plot" draw runs
)

# The examples of version 0.1.0: built again on today's headers, and built on their own and run on today's library.
use_released() (
    prefix=$1 lib=$(lib_of "$1") cudart=$(cached CUDA_CUDART)
    folder=$(mktemp -d -p "$work")
    tar -xzf tests/install/released-0.1.0.tar.gz -C "$folder"
    cd "$folder"
    sed -i 's/find_package(gpusort/& 0.1/' examples/CMakeLists.txt
    build examples again "-DCMAKE_PREFIX_PATH=$prefix"
    prints "$pairs" again/sort_pairs
    read -ra flags <<<"$(PKG_CONFIG_PATH=$lib/pkgconfig pkg-config --cflags --libs gpusort)"
    "${CC:-cc}" -Ialgorithms examples/sort_pairs.c "${flags[@]}" "-Wl,-rpath,$lib:${cudart%/*}" -o as-it-was
    prints "$pairs" ./as-it-was

    [[ $cudart == *.so ]] || return 0 # these plug-ins link with -lcudart, which a toolkit from pip cannot serve
    build examples/thrust thrust "-DCMAKE_PREFIX_PATH=$prefix"
    build examples/plugin plugin "-DCMAKE_PREFIX_PATH=$prefix" "-DCMAKE_CUDA_FLAGS=-I$folder/algorithms"
    ! can_run || "${runner[@]}" "$prefix/bin/sortbench" check --plugin thrust/thrust_sort.so --plugin plugin/my_sort.so \
        --algo plugins --type u32 --values none,u32 --n 5003
)

JOBS=1 scripts/build.sh "$work/sm_75" cuda_32_keys -DCMAKE_CUDA_ARCHITECTURES=75 &
oldest=$!

say "From make install"
make install "BUILD=$BUILD" "PREFIX=$work/installed" >/dev/null
check_files "$work/installed"

say "Programs from version 0.1.0"
use_released "$work/installed"

say "From the archive"
reusing make package "BUILD=$work/package" >/dev/null
mkdir "$work/archive"
tar -xzf "$work/package/sortbench-$(cached CMAKE_PROJECT_VERSION)"-*.tar.gz -C "$work/archive" --strip-components 1
check_files "$work/archive"
use_prefix "$work/archive"

for way in FetchContent add_subdirectory; do
    say "By $way"
    reusing build tests/install/parent "$work/$way" "-DWAY=$way" "-DGPUSORT=$PWD"
    prints "$pairs" "$work/$way/sort_pairs"
    prints "$rows" "$work/$way/sort_rows"
done

say "For sm_75"
wait "$oldest"

say "The size of the library"
check_library_size "$work/installed"

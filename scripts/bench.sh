#!/usr/bin/env bash
# bench.sh SIZE: measures up to 2^SIZE keys, then draws the figures.
source "$(dirname "$0")/common.sh"
size=$1
check_size "$size"

if have_gpu && have_nvcc; then
    program=sortbench smallest=15 settings=()
else
    have_gpu && reason="nvcc is not on PATH" || reason="there is no GPU here"
    program=sortbench-cpu smallest=12 size=$((size < 17 ? size : 17)) settings=(--samples 3 --warmup 0)
    say "Since $reason, the kernels run on the emulator, up to 2^$size keys. Its times say nothing about a GPU."
fi
scripts/build.sh "$BUILD" "$program"

bench() { "$BUILD/$program" bench "${settings[@]}" "$@" | tee "$BUILD/bench.log"; }
bench --n "2^$((size < smallest ? size : smallest))..2^$size" --values none,u32
bench --n "2^$size" --dist entropy:2,entropy:3,entropy:4,entropy:5
bench --n "2^$((size < 24 ? size : 24))" --segments fixed:8,fixed:32,fixed:128,fixed:512,fixed:2048,fixed:8192,fixed:65536

say "The measurements are on disk. Drawing figures."
draw "$(dirname "$(sed -n 's/^Results: //p' "$BUILD/bench.log")")"

#!/usr/bin/env bash
# bench.sh SIZE: measures up to 2^SIZE keys, then draws the figures.
source "$(dirname "$0")/common.sh"
size=$1
check_size "$size"

choose_program 17
smallest=15 settings=()
[ "$back_end" = gpu ] || smallest=12 settings=(--samples 3 --warmup 0)

bench() { "${program[@]}" bench "${settings[@]}" "$@" | tee "$BUILD/bench.log"; }
bench --n "$(sizes "$smallest" "$size")" --values none,u32
bench --n "2^$size" --dist entropy:2,entropy:3,entropy:4,entropy:5
bench --n "2^$((size < 24 ? size : 24))" --segments fixed:8,fixed:32,fixed:128,fixed:512,fixed:2048,fixed:8192,fixed:65536

say "The measurements are on disk. Drawing figures."
draw "$(results_folder "$BUILD/bench.log")"

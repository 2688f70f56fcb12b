#!/usr/bin/env bash
# paper.sh SIZE: the whole evaluation up to 2^SIZE keys, with the plug-ins in PLUGIN, and then the report.
# Run again, it goes on where it stopped. docs/experiments.md works out how long it takes.
source "$(dirname "$0")/common.sh"
size=$1
check_size "$size"
choose_program 15 12
add_plugins

# Each sort of a plug-in adds about an eighth to the cases, so the time for each case shrinks to keep the total.
listed=$("${program[@]}" list)
limit_ms=$((150 * 8 / (8 + $(grep -c '(plug-in)$' <<<"$listed" || true))))
case $back_end in
gpu) smallest=15 wide=$((size < 26 ? size : 26)) settings=() ;;
emulator) smallest=11 wide=$((size < 14 ? size : 14)) settings=(--samples 3 --warmup 0) ;;
runner) smallest=10 wide=$((size < 10 ? size : 10)) settings=(--samples 1 --warmup 0 --out "$BUILD/paper") ;;
esac
[ -z "${OUT:-}" ] || settings+=(--out "$OUT")
log=$(mktemp)
trap 'rm -f "$log"' EXIT

# section TITLE AXIS...: a wrong result fails the whole, but does not stop it. No two sections share a cell.
failed=0
section() {
    local status=0
    say "$1"
    "${program[@]}" bench --resume --limit-ms "$limit_ms" "${settings[@]}" "${@:2}" | tee -a "$log" || status=$?
    ((status <= 1)) || exit "$status"
    ((status == 0)) || failed=1
}

four=(--type u32,u64 --values none,u32)
controlled=(--algo default,cub-control "${four[@]}")
section "The two largest sizes" "${controlled[@]}" --n "$(sizes $((size - 1)) "$size")" --limit-ms $((5 * limit_ms))
((size - 2 < smallest)) || section "The other sizes" "${controlled[@]}" --n "$(sizes "$smallest" $((size - 2)))"
section "Entropy" "${four[@]}" --n "2^$wide" --dist entropy:2,entropy:3,entropy:4,entropy:5
section "Distributions of u32" --n "2^$wide" --dist permutation,java,taus28,bits:20,sorted,reversed,almost-sorted \
    --dist gaussian,zipf,few:16,few:4096,root-dup,two-dup,eight-dup,equal
section "Distributions of f32" --n "2^$wide" --type f32 --dist uniform,unit,gaussian
section "Distributions of u64" --n "2^$wide" --type u64 --dist sorted,gaussian,zipf,few:16
section "Wide values" --n "2^$wide" --type u32,u64 --values u64
segmented=$((wide < 24 ? wide : 24))
shapes=uniform:256,uniform:4096,lognormal:$((1 << segmented / 3)),lognormal:$((1 << segmented * 2 / 3))
for ((length = 8; length <= 65536 && length <= 1 << segmented; length *= 2)); do shapes+=,fixed:$length; done
section "Segments" --n "2^$segmented" --segments "$shapes"

folder=$(results_folder "$log")
[ -n "$folder" ] || fail "no section ran to its end, so there is no report; the messages above say why"
say "The results are on disk. Writing the report."
plots report "$folder"
((failed == 0)) || say "A sort was wrong or a run failed, so the report lacks some cases; the messages above say which."
exit "$failed"

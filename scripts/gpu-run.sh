#!/usr/bin/env bash
# gpu-run.sh SIZE: everything that needs a GPU, most valuable first, in a fixed time, packed into one archive.
# Each step's output is on disk before the next begins, and a step that fails does not stop the rest.
source "$(dirname "$0")/common.sh"
size=$1
check_size "$size"
budget=${GPU_RUN_SECONDS:-470}
out=${GPU_RUN_DIR:-$BUILD}/gpu-run-$(date -u +%Y%m%dT%H%M%SZ)
have_nvcc || fail "nvcc is not on PATH; add the CUDA Toolkit's bin folder"
((${#runner[@]})) || have_gpu || fail "there is no GPU here; run this on one, or name a runner in CUDA_RUNNER"
mkdir -p "$out"

failed=0
# step NAME SECONDS COMMAND...
step() {
    local name=$1 limit=$(($2 < budget - SECONDS ? $2 : budget - SECONDS)) outcome=done status=0
    shift 2
    say "$name"
    if ! command -v "$1" >/dev/null; then
        outcome="skipped: $1 is not installed"
    elif ((limit <= 0)); then
        outcome="skipped: out of time"
    else
        timeout --foreground "$limit" "$@" 2>&1 | tee "$out/$name.log" || status=$?
        ((status == 0)) || outcome="failed with status $status"
        ((status != 124)) || outcome="stopped after $limit s"
    fi
    echo "$name: $outcome" | tee -a "$out/steps.txt"
    return "$((status != 0 && status != 124))"
}

program=("${runner[@]}" "$BUILD/sortbench")
bench=("${program[@]}" bench --out "$out/results")
check=("${program[@]}" check)
probe=() cells=40 huge=(2^30+1048576 2^32+5)
small=(check --type u32,f64 --values none,u32 --dist special --n 1000,300007 --segments none,lognormal:40)
if ((${#runner[@]})); then # a rehearsal
    size=$((size < 15 ? size : 15))
    bench+=(--samples 1 --warmup 0)
    probe=(--n 2^18 --samples 1 --warmup 0) cells=4 huge=(2^16+5)
    check+=(--n 1000,20011)
fi
smallest=$((size < 15 ? size : 15))

step machine 10 nvidia-smi -q || true
step build 300 scripts/build.sh "$BUILD" sortbench || failed=1
step check 60 "${check[@]}" || failed=1
step headline 40 "${bench[@]}" --n "2^$size" --type u32,u64 --values none,u32 || failed=1
# Nearly all keys of entropy:16 are 0, so one digit's count passes 2^30. A GPU that is too small is no failure.
for count in "${huge[@]}"; do
    step "check-$count" 20 "${program[@]}" check --algo auto,onesweep,prefix --n "$count" --dist uniform,entropy:16 ||
        grep -q 'that fits' "$out/check-$count.log" || failed=1
done
step sizes 90 "${bench[@]}" --n "2^$smallest..2^$size" --values none,u32 || failed=1
step inputs 90 "${bench[@]}" --n "2^$size" --algo auto,onesweep,cub \
    --dist entropy:2,entropy:3,entropy:4,entropy:5,taus28,sorted,reversed,equal,bits:20,gaussian,zipf,few:16 || failed=1
step segments 30 "${bench[@]}" --n "2^$((size < 24 ? size : 24))" \
    --segments fixed:8,fixed:64,fixed:512,fixed:4096,fixed:65536,uniform:256,uniform:4096,lognormal:65536 || failed=1
# Each of these gives pairs of times that should be alike: with a tile full or one key short, and with no work at all.
step partial-tile 15 "${bench[@]}" --n 30719,30720 --no-passes || failed=1
step empty-cold 5 "${bench[@]}" --algo auto --n 1 --no-passes || failed=1
step empty-warm 5 "${bench[@]}" --algo auto --n 1 --no-passes --warm-cache || failed=1
step probe 15 "${program[@]}" probe "${probe[@]}" || failed=1
step sweep 60 scripts/sweep.sh "$cells" 8 "$((size < 26 ? size : 26))" || failed=1
step tune 60 env FORM=short NO_FIGURES=1 "OUT=$out/tune" scripts/tune.sh "$size" || failed=1
# Hosts often forbid these tools, so their failures are recorded and no more.
for tool in memcheck racecheck synccheck; do
    step "$tool" 30 compute-sanitizer --tool "$tool" --error-exitcode 1 "${program[@]}" "${small[@]}" || true
done
step ncu 60 ncu --set full --kernel-name 'regex:[Oo]nesweep|hybrid' --page details --export "$out/profile" \
    "${program[@]}" check --algo hybrid,onesweep,cub --n "2^$((size < 26 ? size : 26))" || true

tar -czf "$out.tar.gz" -C "$(dirname "$out")" "$(basename "$out")"
say "Packed $out.tar.gz"
cat "$out/steps.txt"
exit "$failed"

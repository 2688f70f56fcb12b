#!/usr/bin/env bash
# make experiment: runs the experiment NAME, up to 2^SIZE keys. docs/experiments.md describes each.
source "$(dirname "$0")/common.sh"
name=${NAME:-}
read_size 28
read_plugins
[[ $name =~ ^(shader-onesweep|jocl|gridwise|onesweep-paper|library-jobs)$ ]] ||
    fail "NAME=$name: choose shader-onesweep, jocl, gridwise, onesweep-paper or library-jobs"
out=${OUT:-$BUILD/experiments/$name}
make_out "$out"
choose_program 16 15
program+=("${plugins[@]}")
settings=() # these come last, so they win
[ "$back_end" = gpu ] || settings=(--warmup 0)
[ "$back_end" != runner ] || settings+=(--samples 1)

bench() { "${program[@]}" bench --out "$out" --algo plugins "$@" "${settings[@]}"; }

shader-onesweep() {
    local runs=2000
    [ "$back_end" = gpu ] || runs=20
    say "Validating on reversed and on random keys"
    "${program[@]}" check --algo onesweep,plugins --n "2^$size" --dist reversed,taus28
    say "Timing reversed keys, and recording random ones with a new seed for each run"
    bench --algo onesweep,cub --n "2^$size" --dist reversed --samples 20
    bench --algo onesweep,cub --n "2^$size" --dist taus28 --samples "$runs"
    plots stats "$out"
}

jocl() {
    local last input=(--dist java --seed 42) algorithm power keys
    last=$(min "$size" 23)
    bench --algo prefix-128,prefix-256 --n "$(sizes 15 "$last")" "${input[@]}" --same-seed --samples 10 --transfers
    say "The first 20 sorted keys"
    keys=$(mktemp -d -p "$out")
    for ((power = $(min "$last" 15); power <= last; power++)); do
        "${program[@]}" gen --n "2^$power" "${input[@]}" "$keys/in"
        for algorithm in prefix-128 prefix-256; do
            "${program[@]}" sort --type u32 --algo "$algorithm" "$keys/in" "$keys/out"
            echo "2^$power $algorithm: $(od -An -v -t u4 -N 80 "$keys/out" | xargs)"
        done
    done
    rm -r "$keys"
}

gridwise() {
    bench --algo onesweep,auto,cub --n "2^$(min "$size" 24)" --type i32 --order asc --result second
}

onesweep-paper() {
    local grid=(--algo onesweep,prefix,cub --type u32,u64 --values none,u32) smallest=15
    [ "$back_end" = gpu ] || grid+=(--samples 3) smallest=12
    bench "${grid[@]}" --n "$(sizes "$smallest" "$size")"
    bench "${grid[@]}" --n "2^$size" --dist entropy:2,entropy:3,entropy:4,entropy:5
    plots draw "$out"
}

library-jobs() {
    local smallest shapes=rows:32 length
    smallest=$(min "$size" 24)
    local grid=(--algo auto,baselines --no-passes) large=(--n "$(sizes "$smallest" "$size")")
    [ "$back_end" = gpu ] || grid+=(--samples 1)
    say "Argsort, and kept input"
    bench "${grid[@]}" "${large[@]}" --values none,u32,index32 --buffers double,kept
    say "Narrow keys"
    bench "${grid[@]}" "${large[@]}" --type u8,u16,f16,bf16 --values none,index32
    say "Rows"
    for length in 100 256 1000 4096 12000 32000 50257 152000; do
        ((length >= 1 << smallest)) || shapes+=,rows:$length
    done
    bench "${grid[@]}" --n "2^$smallest" --type f32,bf16 --dist gaussian --order desc --values index64 --keep-input \
        --segments "$shapes"
    plots draw "$out"
    plots summary "$out"
}

"$name"

#!/usr/bin/env bash
# sweep.sh CELLS SMALLEST LARGEST [SEED]: times auto beside cub on random cells of 2^SMALLEST to 2^LARGEST keys, and
# lists the ten worst. The same seed draws the same cells.
source "$(dirname "$0")/common.sh"
(($# >= 3)) || fail "usage: scripts/sweep.sh CELLS SMALLEST LARGEST [SEED], such as scripts/sweep.sh 100 8 26"
cells=$1 smallest=$2 largest=$3 seed=${4:-$RANDOM}
check_size "$smallest"
check_size "$largest"
((${#runner[@]})) || have_gpu || fail "there is no GPU here; run this on one, or name a runner in CUDA_RUNNER"
RANDOM=$seed
out=$BUILD/sweep-$seed
settings=(--algo auto,cub --no-passes --out "$out")
((${#runner[@]} == 0)) || settings+=(--samples 1 --warmup 0)

# pick NAME CHOICE...
pick() { printf -v "$1" %s "${@:2+RANDOM%($# - 1):1}"; }

mkdir -p "$out"
for ((cell = 0; cell < cells; cell++)); do
    octave=$((1 << (smallest + RANDOM % (largest > smallest ? largest - smallest : 1))))
    n=$((octave + (largest > smallest) * (RANDOM << 30 | RANDOM << 15 | RANDOM) % octave))
    pick type u32 i32 f32 u64 i64 f64
    pick values none u32 u64
    pick order asc desc
    pick dist uniform taus28 java entropy:{2,3,4,5} sorted reversed equal bits:{12,20} gaussian zipf few:$((2 << RANDOM % 21)) \
        few:16 root-dup two-dup eight-dup almost-sorted permutation
    pick segments none none none none none none none none none "fixed:$((2 << RANDOM % 16))" \
        "uniform:$((4 << RANDOM % 15))" "lognormal:$((4 << RANDOM % 15))"
    if [ "$segments" != none ]; then # the jobs that CUB's segmented sorts are built for
        type=u${type:1} order=asc values=${values/u64/u32}
    fi
    case $type,$dist in # those that the type does not have
    f*,taus28 | f*,java) dist=unit ;;
    *64,taus28 | *64,java) dist=bits:40 ;;
    esac
    axes=(--n "$n" --type "$type" --values "$values" --order "$order" --dist "$dist" --segments "$segments" --seed "$RANDOM")
    "${runner[@]}" "$BUILD/sortbench" bench "${settings[@]}" "${axes[@]}" | grep ' auto '
done | tee "$out/cells.txt"

say "The worst of $(wc -l <"$out/cells.txt") cells; repeat them with: scripts/sweep.sh $cells $smallest $largest $seed"
sed -E 's/.* ([0-9.]+)x .*/\1 &/' "$out/cells.txt" | sort -n | sed -n '1,10s/^[^ ]* //p'

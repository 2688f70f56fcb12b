#!/usr/bin/env bash
# make tune: builds the sorts in many shapes, as plug-ins, verifies and times them on up to 2^SIZE keys, and writes a
# table of the fastest. With --no-figures it needs no pandas. docs/tuning.md has the method.
source "$(dirname "$0")/common.sh"
source scripts/variants.sh
default_table=algorithms/shapes/default.h

# check_choices VARIABLE CHOICE...: fails unless the variable is a list of them.
check_choices() {
    local name=$1 choices="${*:2}" word
    for word in ${!name//,/ }; do
        [[ " $choices " == *" $word "* ]] || fail "$name holds '$word'; choose from ${choices// /, }"
    done
}

# Keys alone under a bit range are not tuned.
mapfile -t variants < <(variant_rows | awk '$3 || !$4 { print $1 }')
mapfile -t sorts < <(sed -n "s/^#define SHAPE_\(.*\)_${variants[0]} .*/\1/p" "$default_table" | grep -vx block)
: "${SORTS:=}" "${VARIANTS:=}" "${FORM:=}"
check_choices SORTS "${sorts[@]}"
check_choices VARIANTS "${variants[@]}"
[[ $FORM =~ ^(full|short|)$ ]] || fail "FORM=$FORM: choose from full, short"
read_size 26
((size <= 26)) || say "Tuning takes at most 2^26 keys."
size=$(min "$size" 26)
need python3 python3
make_out "${OUT:=$BUILD/tune}"
choose_program 15 15

if [ "$back_end" = gpu ]; then
    form=${FORM:-full} checked=2^26 settings=(--limit-ms 200)
else
    form=${FORM:-short} checked=2^16 settings=(--samples 1 --warmup 0)
fi
[ "$form" = full ] || sorts=(hybrid onesweep) variants=("${variants[0]}")
[ -z "$SORTS" ] || mapfile -t sorts < <(printf '%s\n' ${SORTS//,/ } | sort -u)
[ -z "$VARIANTS" ] || mapfile -t variants < <(printf '%s\n' ${VARIANTS//,/ } | sort -u)

out=$OUT/$(timestamp)
mkdir "$out"
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
architecture=$(cached SORTBENCH_ARCHITECTURE)
tuned=algorithms/shapes/sm_$architecture.h table=$out/shapes.h
present=$(cached SORTBENCH_SHAPE_TABLE)
{
    echo '/* Written by make tune. default.h explains the rows. */'
    echo "#include \"${present:-$default_table}\"" | "${CC:-cc}" -E -dM -I. - | grep '^#define SHAPE_' | LC_ALL=C sort
} >"$table"

# with_row ROW THREADS ITEMS BITS: prints the table with that row changed.
with_row() { sed "s/^\(#define SHAPE_$1\) .*/\1 $2, $3, $4/" "$table"; }

# shapes SORT VARIANT ITEM_BYTES: prints the present shape, and then the others. The short form moves one number at a time.
shapes() {
    local now threads items bits words
    read -ra now < <(sed -n "s/^#define SHAPE_$1_$2 //p" "$table" | tr -d ,)
    echo "${now[*]} .present"
    for threads in 128 256 384 512; do
        for bits in 6 7 8 9; do
            for items in $({ echo "${now[1]}" && for words in 16 24 32 40 48; do echo $((4 * words / $3)); done; } | sort -nu); do
                local moved=$(((threads != now[0]) + (items != now[1]) + (bits != now[2])))
                ((moved > 0 && threads * items * $3 <= 56 * 1024)) || continue
                [[ $1 != hybrid || $threads,$bits == 256,8 ]] || continue
                [[ $form == full ]] || ((moved == 1)) || continue
                echo "$threads $items $bits"
            done
        done
    done
}

# build_shape SORT VARIANT THREADS ITEMS BITS [MARK]: a shape whose shared memory is too large is left out.
build_shape() {
    local name=$1-$3x$4-$5${6:-} compile=("${CC:-cc}" -x c -O2 -fPIC -fno-strict-aliasing -DGPUSORT_PLUGIN_EMULATED=1)
    local stem=$work/$2/$name inputs=("algorithms/$1.cu" algorithms/shapes/plugin.c) host
    [ "$1" != hybrid ] || inputs=(algorithms/{hybrid/hybrid,segmented/segmented,onesweep}.cu algorithms/shapes/plugin.c)
    if [ "$back_end" != emulator ]; then # with the build's own compilers and runtime
        host=$(cached CMAKE_CUDA_HOST_COMPILER)
        compile=("$(cached CMAKE_CUDA_COMPILER)" ${host:+-ccbin "$host"} -O3 "-arch=sm_$architecture"
            -Xcompiler -fPIC,-fvisibility=hidden --no-device-link -cudart none -cudadevrt none)
        inputs+=(device/cuda/queue.c -Xlinker "--no-as-needed,$(cached CUDA_cudart_LIBRARY)")
    fi
    with_row "$1_$2" "$3" "$4" "$5" >"$stem.h"
    "${compile[@]}" -shared -I. -Ialgorithms -D_GNU_SOURCE $(variant_flags "$2") "-DSHAPE_TABLE=\"$stem.h\"" \
        "-DTRIED_SORT=$1" "-DTRIED_NAME=\"$name\"" "${inputs[@]}" -o "$stem.so" >"$stem.log" 2>&1 && return
    grep -q 'needs too much shared memory' "$stem.log" || { cat "$stem.log" >&2 && return 1; }
    echo "Leaving out $name, which needs too much shared memory" >&2
}
export -f with_row build_shape cached variant_rows variant_flags
export BUILD work table back_end architecture

# fastest SORT TYPE VALUES: prints the best shape, if it beats the present one by more than 1%.
fastest() {
    python3 scripts/columns.py "$out" median_ms type values algorithm | grep " $2 $3 $1-" | LC_ALL=C sort -g |
        LC_ALL=C awk 'NR == 1 { ms = $1; split($4, best, /-/); sub(/x/, " ", best[2]) }
                      $4 ~ /\.present$/ && ms < 0.99 * $1 { print best[2], best[3] }'
}

for variant in "${variants[@]}"; do
    read -r _ key_bits value_bits _ < <(variant_rows | grep "^$variant ")
    values=u$value_bits
    ((value_bits)) || values=none
    say "u$key_bits keys, values: $values"
    mkdir "$work/$variant"
    for sort in "${sorts[@]}"; do
        shapes "$sort" "$variant" $(((key_bits + value_bits) / 8)) | sed "s/^/$sort $variant /"
    done | xargs -P "$JOBS" -L 1 bash -c 'build_shape "$@"' build_shape

    tried=(--algo plugins --values "$values")
    for plugin in "$work/$variant"/*.so; do tried+=(--plugin "$plugin"); done
    "${program[@]}" check "${tried[@]}" --type "f$key_bits" --dist special --max-n "$checked"
    "${program[@]}" bench "${tried[@]}" --type "u$key_bits" --n "2^$size" --no-passes "${settings[@]}" --out "$out"
    for sort in "${sorts[@]}"; do
        best=$(fastest "$sort" "u$key_bits" "$values")
        [ -n "$best" ] || continue
        with_row "${sort}_$variant" $best >"$work/table"
        cp "$work/table" "$table"
    done
done

if [[ $back_end == gpu && $form == full ]]; then
    cp "$table" "$tuned"
    say "Wrote $tuned. From now on, builds for sm_$architecture use it."
else
    say "Wrote $table. The build does not use it, since only a full run on a GPU counts."
fi
[ "${1:-}" = --no-figures ] || plots ablation "$out"

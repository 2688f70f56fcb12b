#!/usr/bin/env bash
# make scaling: times the sort across each number of ranks in RANKS, and draws the scaling figure. Strong scaling sorts
# 2^SIZE keys in all, and weak scaling 2^SIZE keys a rank.
source "$(dirname "$0")/common.sh"
read_size 28
read_plugins
IFS=", " read -ra counts <<<"${RANKS:-}"
for count in "${counts[@]}"; do
    [[ $count =~ ^[1-9][0-9]{0,5}$ ]] || fail "RANKS=$RANKS: list numbers of ranks, as in RANKS=1,2,4,8"
done
have_mpi || fail "there is no MPI; install one with: sudo apt-get install libopenmpi-dev openmpi-bin"
make_out "${OUT:=$BUILD/scaling}"
suffix=-mpi choose_program 14 16
settings=()
[ "$back_end" = gpu ] || settings=(--samples 1 --warmup 1)
if ((${#counts[@]} == 0)); then
    most=4
    [ "$back_end" != gpu ] || most=$(gpu_count)
    ((most > 1)) || fail "this machine has one GPU; name hosts in MPIRUN, and their numbers of ranks in RANKS"
    for ((count = 1; count < most; count *= 2)); do counts+=("$count"); done
    counts+=("$most")
fi

status=0
for count in "${counts[@]}"; do
    say "$count ranks"
    scripts/mpirun.sh "$count" "${program[@]}" bench --n "2^$size,$((count << size))" "${plugins[@]}" --out "$OUT" \
        "${settings[@]}" || status=$?
done
plots draw "$OUT" | sed -n 's|.*/scaling-[^/]*$|Figure: &|p'
exit "$status"

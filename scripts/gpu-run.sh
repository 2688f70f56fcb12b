#!/usr/bin/env bash
# make gpu-run: everything that needs a GPU, most valuable first, in a fixed time, packed into one archive in OUT.
# It changes no setting of the GPU. docs/install.md lists the steps.
source "$(dirname "$0")/common.sh"
source scripts/steps.sh
read_size 28
seconds=${GPU_RUN_SECONDS:-480}
[[ $seconds =~ ^[1-9][0-9]*$ ]] || fail "GPU_RUN_SECONDS=$seconds: give a whole number of seconds, such as 480"
need_gpu
make_out "${OUT:=$BUILD}"
name=gpu-run-$(timestamp)
start_steps "$BUILD/$name" "$OUT/$name.tar.gz" "$seconds"

program=("${runner[@]}" "$BUILD/sortbench")
check=(--max-n 2^26) probe=() cells=30 huge=(2^30+1048576 2^32+5)
small=(--type u32,f64 --values none,u32 --dist special --n 1000,300007 --segments none,lognormal:40)
# On this many keys hybrid takes two levels, and these take different paths through them.
large=(--algo hybrid --n 2^22+77 --type u32,u64 --values none,u32
    --dist uniform,bits:28,few:3000,gaussian,almost-sorted,entropy:3)
if ((${#runner[@]})); then
    say "Since CUDA_RUNNER is set, this is a rehearsal at small sizes. Its times are not measurements."
    size=$(min "$size" 12) SLOWNESS=10
    probe=(--n 2^18 --samples 1 --warmup 0) cells=4 huge=(2^16+5)
    check=(--n 1000,20011)
fi

# bench NAME SECONDS MS AXIS...: samples each case for up to MS.
bench() {
    local sampling=(--limit-ms "$3")
    ((${#runner[@]} == 0)) || sampling=(--samples 1 --warmup 0)
    step measure "$1" "$2" "${program[@]}" bench --out "$folder/results" "${sampling[@]}" "${@:4}"
}

# tool_step KIND NAME SECONDS TOOL OPTION...: many hosts keep NVIDIA's tools from the GPU, and the tools then say so.
tool_step() {
    local excuse='Device not supported|debugging features are disabled|unsupported driver version'
    excuse+='|Unable to find injection library|Failed to initialize the profiler|ERR_NVGPUCTRPERM'
    if ((${#runner[@]})); then record "$2" "skipped: $4 cannot see into a runner"; else step "$@"; fi
}

sanitize() { tool_step check "$1-$2" 60 compute-sanitizer --tool "$1" --error-exitcode 1 "${program[@]}" check "${@:3}"; }

step check build 400 scripts/build.sh "$BUILD" sortbench
((failed == 0)) || finish_steps
step measure machine 20 nvidia-smi -q
step check check 120 "${program[@]}" check "${check[@]}"
bench headline 60 500 --n "2^$size" --type u32,u64 --values none,u32
# A rank for each GPU exchanges by NCCL. Two ranks that share the only one exchange by MPI.
ranks=$(gpu_count)
on_ranks=(scripts/mpirun.sh "$((ranks > 1 ? ranks : 2))" "${runner[@]}" "$BUILD/sortbench-mpi")
if have_mpi; then
    step check build-mpi 100 scripts/build.sh "$BUILD" sortbench-mpi
    step check check-mpi 90 "${on_ranks[@]}" check --type u32,f64 --values none,index64 --dist special,equal --n "3,2^$size"
    ((ranks < 2)) || step measure scaling 120 env "SIZE=$size" "OUT=$folder/scaling" RANKS= scripts/scaling.sh
else
    record check-mpi "skipped: there is no MPI"
fi
# Nearly all keys of entropy:16 are 0, so one digit's count passes 2^30.
for count in "${huge[@]}"; do
    excuse='that fits' step check "check-${count//[!0-9]/-}" 40 "${program[@]}" check --algo auto,onesweep,prefix \
        --n "$count" --dist uniform,entropy:16
done
for tool in memcheck synccheck; do
    sanitize "$tool" small "${small[@]}"
    sanitize "$tool" large "${large[@]}"
done
bench sizes 90 100 --n "$(sizes 15 "$size")" --values none,u32
# racecheck is by far the slowest tool, so it gets less to do.
sanitize racecheck small --values none,u32 --dist special --n 1000,30011 --segments none,lognormal:40
sanitize racecheck large --algo hybrid --n 2^22+77 --values none,u32

# A test that fails stops the rest, so that the step fails even if time runs out.
package=(scripts/python-package.sh cuda -m) calls=(--n "2^16,2^$(min "$size" 24)" --limit-ms 200)
((${#runner[@]} == 0)) || calls=(--n "2^$size" --samples 1 --warmup 0 --framework numpy)
excuse='^Missing: |cannot run here' step measure python-tests 180 "${package[@]}" pytest -qx --noconftest tests/python
excuse='^Missing: |cannot run here' step measure python 90 "${package[@]}" gpusort.bench "${calls[@]}" --out "$folder/python"

bench inputs 60 100 --n "2^$size" --algo auto,onesweep,cub \
    --dist entropy:2,entropy:3,entropy:4,entropy:5,taus28,sorted,reversed,equal,bits:20,gaussian,zipf,few:16
bench segments 40 100 --n "2^$(min "$size" 24)" \
    --segments fixed:8,fixed:64,fixed:512,fixed:4096,fixed:65536,uniform:256,uniform:4096,lognormal:65536
bench rows 40 100 --n "2^$(min "$size" 24)" --algo auto,baselines --type f32,bf16 --dist gaussian --order desc \
    --values index64 --keep-input --segments rows:32,rows:1000,rows:4096,rows:32000,rows:152000
bench argsort 30 100 --n "2^$(min "$size" 26)" --algo auto,cub --type u8,u16,u32 --values none,index32 --keep-input
if ! python3 -c 'import numpy' 2>/dev/null; then
    record workloads "skipped: NumPy is not installed"
else
    step measure workload-files 90 scripts/workloads.sh --at-most "$size"
    workloads=$(tail -n 1 "$folder/workload-files.log" 2>/dev/null || true)
    if [ -d "$workloads" ]; then
        inputs=()
        for file in "$workloads"/*.npy; do inputs+=(--input "$file"); done
        bench workloads 60 100 --algo auto,onesweep,cub "${inputs[@]}" --values none,u32
    fi
fi
tool_step measure ncu 90 ncu --clock-control none --set full --kernel-name 'regex:[Oo]nesweep|hybrid' --page details \
    --export "$folder/profile" "${program[@]}" check --algo hybrid,onesweep,cub --n "2^$(min "$size" 26)"
step measure probe 30 "${program[@]}" probe "${probe[@]}"
# These give pairs of times that should be alike: with a tile full or one key short, and with no work at all.
bench partial-tile 30 100 --n 30719,30720 --no-passes
bench empty-cold 20 100 --algo auto --n 1 --no-passes
bench empty-warm 20 100 --algo auto --n 1 --no-passes --warm-cache
step measure sweep 120 env "OUT=$folder/sweep" scripts/sweep.sh "$cells" "$(min "$size" 8)" "$(min "$size" 26)"
step measure tune 240 env FORM=short SORTS= VARIANTS= "SIZE=$size" "OUT=$folder/tune" scripts/tune.sh --no-figures
finish_steps

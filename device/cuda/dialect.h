/* The kernel dialect on a GPU. cpu/dialect.h says what each operation means. */
#pragma once

#define DEVICE static __device__ __forceinline__
#define UNROLL _Pragma("unroll")
#define NO_UNROLL _Pragma("unroll 1")
#define ALL_LANES 0xFFFFFFFFu

/* In a launch that overlaps the one before, waits until that has ended and its writes can be seen, and lets the next
 * start likewise. Any other launch has nothing to wait for. */
DEVICE void follow_earlier_launch(void)
{
#if __CUDA_ARCH__ >= 900
    asm volatile("griddepcontrol.wait; griddepcontrol.launch_dependents;" : : : "memory");
#endif
}

#define KERNEL_ENTRY(name, threads, blocks_per_sm, args_type, shared_type)                      \
    static __global__ void __launch_bounds__(threads, blocks_per_sm) name(const args_type args) \
    {                                                                                           \
        extern __shared__ vec4 block_memory[];                                                  \
        follow_earlier_launch();                                                                \
        name##_body(args, (shared_type *)block_memory);                                         \
    }

/* Volatile, so that addresses made from it are not hoisted out of a loop over tiles, where they would be spilled. */
DEVICE uint32_t thread_index(void)
{
    uint32_t index;
    asm volatile("mov.u32 %0, %%tid.x;" : "=r"(index));
    __builtin_assume(index < 1024);
    return index;
}

DEVICE uint32_t block_index(void)
{
    return blockIdx.x;
}

DEVICE uint32_t grid_blocks(void)
{
    return gridDim.x;
}

DEVICE void sync_warp(void)
{
    __syncwarp();
}

DEVICE void sync_block(void)
{
    __syncthreads();
}

DEVICE bool sync_block_any(bool vote)
{
    return __syncthreads_or(vote);
}

DEVICE uint32_t sync_block_count(bool vote)
{
    return __syncthreads_count(vote);
}

DEVICE uint32_t warp_ballot(bool vote)
{
    return __ballot_sync(ALL_LANES, vote);
}

DEVICE uint32_t shuffle(uint32_t value, uint32_t lane)
{
    return __shfl_sync(ALL_LANES, value, lane);
}

DEVICE uint32_t shuffle_xor(uint32_t value, uint32_t distance)
{
    return __shfl_xor_sync(ALL_LANES, value, distance);
}

DEVICE uint32_t shuffle_up(uint32_t value, uint32_t distance)
{
    return __shfl_up_sync(ALL_LANES, value, distance);
}

DEVICE uint32_t shuffle_down(uint32_t value, uint32_t distance)
{
    return __shfl_down_sync(ALL_LANES, value, distance);
}

/* Not a literal, which the assembler would fold. */
static __constant__ uint32_t minus_one = ALL_LANES;

/* The lanes that agree with this one on a bit. Those whose bit is clear invert the ballot by a multiply-add, which runs
 * beside the logic pipe that ballots keep busy. */
DEVICE uint32_t lanes_alike(uint32_t value, int bit)
{
    uint32_t alike;
    asm volatile("{ .reg .pred set; .reg .b32 lanes;\n"
                 "and.b32 lanes, %1, %2;\n"
                 "setp.ne.u32 set, lanes, 0;\n"
                 "vote.sync.ballot.b32 lanes, set, 0xffffffff;\n"
                 "@!set mad.lo.s32 lanes, lanes, %3, %3;\n"
                 "mov.b32 %0, lanes; }"
                 : "=r"(alike)
                 : "r"(value), "r"(1u << bit), "r"(minus_one));
    return alike;
}

/* One ballot per bit: match.any loops over the distinct values, and is far slower. */
DEVICE uint32_t warp_match(uint32_t value, int bits)
{
    uint32_t peers = lanes_alike(value, 0);
    UNROLL
    for (int bit = 1; bit + 1 < bits; bit += 2)
        asm("lop3.b32 %0, %0, %1, %2, 0x80;"
            : "+r"(peers)
            : "r"(lanes_alike(value, bit)), "r"(lanes_alike(value, bit + 1)));
    return bits % 2 ? peers : peers & lanes_alike(value, bits - 1);
}

#if __CUDA_ARCH__ >= 800
DEVICE uint32_t warp_sum(uint32_t value)
{
    return __reduce_add_sync(ALL_LANES, value);
}

DEVICE uint32_t warp_max(uint32_t value)
{
    return __reduce_max_sync(ALL_LANES, value);
}

DEVICE uint32_t warp_or(uint32_t bits)
{
    return __reduce_or_sync(ALL_LANES, bits);
}
#else
DEVICE uint32_t warp_or(uint32_t bits)
{
    for (uint32_t distance = WARP_LANES / 2; distance > 0; distance /= 2)
        bits |= shuffle_xor(bits, distance);
    return bits;
}

DEVICE uint32_t warp_sum(uint32_t value)
{
    for (uint32_t distance = WARP_LANES / 2; distance > 0; distance /= 2)
        value += shuffle_xor(value, distance);
    return value;
}

DEVICE uint32_t warp_max(uint32_t value)
{
    for (uint32_t distance = WARP_LANES / 2; distance > 0; distance /= 2)
        value = max(value, shuffle_xor(value, distance));
    return value;
}
#endif

DEVICE uint32_t atomic_add(uint32_t *word, uint32_t amount)
{
    return atomicAdd(word, amount);
}

DEVICE uint64_t atomic_add_64(uint64_t *word, uint64_t amount)
{
    return atomicAdd((unsigned long long *)word, amount);
}

DEVICE uint32_t atomic_or(uint32_t *word, uint32_t bits)
{
    return atomicOr(word, bits);
}

DEVICE uint32_t atomic_max(uint32_t *word, uint32_t value)
{
    return atomicMax(word, value);
}

DEVICE void atomic_cas(uint32_t *word, uint32_t expected, uint32_t value)
{
    atomicCAS(word, expected, value);
}

DEVICE void store_relaxed(uint32_t *word, uint32_t value)
{
    asm volatile("st.relaxed.gpu.global.u32 [%0], %1;" : : "l"(__cvta_generic_to_global(word)), "r"(value) : "memory");
}

DEVICE uint32_t load_relaxed(const uint32_t *word)
{
    uint32_t value;
    asm volatile("ld.relaxed.gpu.global.u32 %0, [%1];" : "=r"(value) : "l"(__cvta_generic_to_global(word)) : "memory");
    return value;
}

DEVICE uint32_t count_ones(uint32_t bits)
{
    return __popc(bits);
}

DEVICE uint32_t bit_length(uint32_t bits)
{
    return 32 - __clz(bits);
}

DEVICE uint32_t reverse_bits(uint32_t bits)
{
    return __brev(bits);
}

DEVICE uint32_t byte_of(uint32_t word, uint32_t index)
{
    return __byte_perm(word, 0, 0x4440 | index);
}

DEVICE uint32_t half_of_word(uint32_t word, bool high)
{
    return __byte_perm(word, 0, high ? 0x4432 : 0x4410);
}

DEVICE uint32_t join_halves(uint32_t low, uint32_t high)
{
    return __byte_perm(low, high, 0x5410);
}

DEVICE uint32_t multiply_high(uint32_t a, uint32_t b)
{
    return __umulhi(a, b);
}

/* Two instructions, where the compiler makes up to four. */
DEVICE uint32_t add_if_less(uint32_t sum, uint32_t amount, uint32_t a, uint32_t b)
{
    asm("{ .reg .pred less; setp.lt.u32 less, %2, %3; @less add.u32 %0, %0, %1; }"
        : "+r"(sum)
        : "r"(amount), "r"(a), "r"(b));
    return sum;
}

DEVICE uint32_t add_if_less_64(uint32_t sum, uint32_t amount, uint64_t a, uint64_t b)
{
    asm("{ .reg .pred less; setp.lt.u64 less, %2, %3; @less add.u32 %0, %0, %1; }"
        : "+r"(sum)
        : "r"(amount), "l"(a), "l"(b));
    return sum;
}

DEVICE void *opaque_pointer(void *global)
{
    asm("" : "+l"(global));
    __builtin_assume(__isGlobal(global));
    return global;
}

DEVICE void prefetch_to_l2(const void *global)
{
    asm volatile("prefetch.global.L2 [%0];" : : "l"(__cvta_generic_to_global(global)));
}

DEVICE void bulk_store(vec4 *to, const vec4 *from, uint32_t count, uint32_t threads)
{
#if __CUDA_ARCH__ >= 900
    /* The copy engine sees ordinary stores only after a fence. Without the state space, it is one for the whole GPU. */
    asm volatile("fence.proxy.async.shared::cta;" : : : "memory");
    sync_block();
    if (thread_index() == 0 && count > 0)
        asm volatile("cp.async.bulk.global.shared::cta.bulk_group [%0], [%1], %2;\n"
                     "cp.async.bulk.commit_group;"
                     :
                     : "l"(__cvta_generic_to_global(to)), "r"((uint32_t)__cvta_generic_to_shared(from)), "r"(count * 16)
                     : "memory");
#else
    sync_block();
    for (uint32_t i = thread_index(); i < count; i += threads)
        to[i] = from[i];
#endif
}

DEVICE void wait_bulk_store(void)
{
#if __CUDA_ARCH__ >= 900
    asm volatile("cp.async.bulk.wait_group.read 0;" : : : "memory");
#endif
}

DEVICE void finish_bulk_stores(void)
{
#if __CUDA_ARCH__ >= 900
    asm volatile("cp.async.bulk.wait_group 0; fence.proxy.async.global;" : : : "memory");
#endif
}

DEVICE uint32_t float_bits(float value)
{
    return __float_as_uint(value);
}

DEVICE float fast_divide(float dividend, float divisor)
{
    return __fdividef(dividend, divisor);
}

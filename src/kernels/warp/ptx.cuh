// The instruction layer: all inline assembly and intrinsics. The emulator replaces this file, and no other, with
// test/emulator/warp/ptx.cuh, so a function that is added here needs a twin there.
//
// Every shuffle, vote and matrix product names the whole warp, so all 32 lanes must reach it.
#pragma once

#include "abi/dialect.h"

#define FPA_OUT_OF_LINE __device__ __noinline__
#define FPA_UNROLL _Pragma("unroll")
#define FPA_UNROLL_TWICE _Pragma("unroll 2")
#define FPA_UNROLL_FOUR_TIMES _Pragma("unroll 4")
#define FPA_ROLLED _Pragma("unroll 1")

// Opens a source's one kernel, whose parameter is `launch`. Registers are limited so that `blocks` fit on an SM.
#define FPA_KERNEL(threads, blocks, Parameter)                                                                         \
    extern "C" __global__ void __launch_bounds__(threads, blocks) fpa_kernel(const __grid_constant__ Parameter launch)

namespace fpa::ptx {

struct alignas(8) Pair {
    uint32_t word[2];
};

struct alignas(16) Quad {
    uint32_t word[4];
};

// ---- Position ----

FPA_DEVICE uint32_t thread_index()
{
    return threadIdx.x;
}

FPA_DEVICE uint32_t block_index()
{
    return blockIdx.x;
}

// Ends this thread, from any depth of calls. Lanes that still work together must all do so.
[[noreturn]] FPA_DEVICE void exit_thread()
{
    asm volatile("exit;" ::: "memory");
    __builtin_unreachable();
}

// ---- Words ----

// The high word of high:low shifted left, and its low word shifted right, by count mod 32.
FPA_DEVICE uint32_t funnel_left(uint32_t low, uint32_t high, uint32_t count)
{
    return __funnelshift_l(low, high, count);
}

FPA_DEVICE uint32_t funnel_right(uint32_t low, uint32_t high, uint32_t count)
{
    return __funnelshift_r(low, high, count);
}

// A word whose lowest min(count, 32) bits are set.
FPA_DEVICE uint32_t low_mask(uint32_t count)
{
    return __funnelshift_lc(0xffffffff, 0, count);
}

// Both are 32 for zero.
FPA_DEVICE int leading_zeros(uint32_t x)
{
    return __clz(int(x));
}

FPA_DEVICE int trailing_zeros(uint32_t x)
{
    return __clz(int(__brev(x)));
}

FPA_DEVICE int count_ones(uint32_t x)
{
    return __popc(x);
}

// c plus the four products of a's and b's unsigned bytes.
FPA_DEVICE uint32_t dot_bytes(uint32_t a, uint32_t b, uint32_t c)
{
    return __dp4a(a, b, c);
}

FPA_DEVICE uint32_t reverse_bits(uint32_t x)
{
    return __brev(x);
}

// Byte i of the result is the byte of high:low that hex digit i of the selector names, from 0 to 7.
FPA_DEVICE uint32_t permute(uint32_t low, uint32_t high, uint32_t selector)
{
    return __byte_perm(low, high, selector);
}

// One instruction, which the compiler does not always find for the halves of a 64-bit value.
FPA_DEVICE uint64_t multiply_wide(uint32_t a, uint32_t b)
{
    uint64_t product;
    asm("mul.wide.u32 %0, %1, %2;" : "=l"(product) : "r"(a), "r"(b));
    return product;
}

FPA_DEVICE uint64_t multiply_high(uint64_t a, uint64_t b)
{
    return __umul64hi(a, b);
}

// Correctly rounded, to nearest.
FPA_DEVICE double reciprocal(double x)
{
    return __drcp_rn(x);
}

FPA_DEVICE double square_root(double x)
{
    return __dsqrt_rn(x);
}

// These three are within 2 ulps, and serve only as first estimates.
FPA_DEVICE double rough_log(double x)
{
    return log(x);
}

FPA_DEVICE double rough_exp2(double x)
{
    return exp2(x);
}

FPA_DEVICE double rough_atan(double x)
{
    return atan(x);
}

FPA_DEVICE double rough_cbrt(double x)
{
    return cbrt(x);
}

// a b + c, rounded once, toward zero. All three are integers: the factors under 2^62 in size, and c under 2^124.
FPA_DEVICE double fma_toward_zero(double a, double b, double c)
{
    return __fma_rz(a, b, c);
}

// A double's encoding, and the double of an encoding.
FPA_DEVICE uint64_t double_to_bits(double x)
{
    return uint64_t(__double_as_longlong(x));
}

FPA_DEVICE double bits_to_double(uint64_t bits)
{
    return __longlong_as_double(int64_t(bits));
}

FPA_DEVICE float bits_to_float(uint32_t bits)
{
    return __uint_as_float(bits);
}

// ---- Secrets ----

// first ? a : b, as one select instruction and no branch.
FPA_DEVICE uint32_t select(bool first, uint32_t a, uint32_t b)
{
    return first ? a : b;
}

// All ones if a equals b, and otherwise 0. It is assembly so that the optimiser cannot see that, and skip the loads
// that a 0 masks.
FPA_DEVICE uint32_t mask_if_equal(uint32_t a, uint32_t b)
{
    uint32_t mask;
    asm("set.eq.u32.u32 %0, %1, %2;" : "=r"(mask) : "r"(a), "r"(b));
    return mask;
}

// Declassifies a value that depends on secrets, but that the caller is told anyway, so that it may steer a branch. On a
// GPU it does nothing.
FPA_DEVICE uint32_t reveal(uint32_t x)
{
    return x;
}

// ---- Carries ----

// One add-with-carry chain, lowest word first. A thread has only one carry flag, so one chain must end before the next
// begins. `started` is known at compile time once loops are unrolled, and picks the form with no carry in.
//
// Every instruction is volatile, which keeps them in order and keeps those whose sum is unused.
class Chain {
public:
    FPA_DEVICE Chain() : started(false) {}

    // Starts with a carry of 0 or 1.
    FPA_DEVICE explicit Chain(uint32_t carry_in) : started(false) { add(carry_in, 0xffffffff); }

    FPA_DEVICE uint32_t add(uint32_t a, uint32_t b)
    {
        uint32_t sum;
        if (started)
            asm volatile("addc.cc.u32 %0, %1, %2;" : "=r"(sum) : "r"(a), "r"(b));
        else
            asm volatile("add.cc.u32 %0, %1, %2;" : "=r"(sum) : "r"(a), "r"(b));
        started = true;
        return sum;
    }

    // high:low += a * b. It is one instruction if low and high can be an aligned pair of registers.
    // low is written last, since it may share a register with a or b, and NVRTC 12.0 has no early clobber.
    FPA_DEVICE void multiply_add(uint32_t &low, uint32_t &high, uint32_t a, uint32_t b)
    {
        if (started)
            asm volatile("{ .reg .u32 t; madc.lo.cc.u32 t, %2, %3, %0; madc.hi.cc.u32 %1, %2, %3, %1; mov.u32 %0, t; }"
                         : "+r"(low), "+r"(high)
                         : "r"(a), "r"(b));
        else
            asm volatile("{ .reg .u32 t; mad.lo.cc.u32 t, %2, %3, %0; madc.hi.cc.u32 %1, %2, %3, %1; mov.u32 %0, t; }"
                         : "+r"(low), "+r"(high)
                         : "r"(a), "r"(b));
        started = true;
    }

    // The same for a pair that is one 64-bit variable. Long runs of these compile faster.
    FPA_DEVICE void multiply_add(uint64_t &pair, uint32_t a, uint32_t b)
    {
        if (started)
            asm volatile("{ .reg .u32 low, high; mov.b64 {low, high}, %0; madc.lo.cc.u32 low, %1, %2, low;"
                         "madc.hi.cc.u32 high, %1, %2, high; mov.b64 %0, {low, high}; }"
                         : "+l"(pair)
                         : "r"(a), "r"(b));
        else
            asm volatile("{ .reg .u32 low, high; mov.b64 {low, high}, %0; mad.lo.cc.u32 low, %1, %2, low;"
                         "madc.hi.cc.u32 high, %1, %2, high; mov.b64 %0, {low, high}; }"
                         : "+l"(pair)
                         : "r"(a), "r"(b));
        started = true;
    }

    // Ends the chain with a + b + the carry, mod 2^32.
    FPA_DEVICE uint32_t finish(uint32_t a = 0, uint32_t b = 0)
    {
        if (!started) return a + b;
        uint32_t sum;
        asm volatile("addc.u32 %0, %1, %2;" : "=r"(sum) : "r"(a), "r"(b));
        return sum;
    }

private:
    bool started;
};

// A subtract-with-borrow chain. It uses the same flag as Chain, under the same rule.
class BorrowChain {
public:
    FPA_DEVICE BorrowChain() : started(false) {}

    // Starts with a borrow of 0 or 1.
    FPA_DEVICE explicit BorrowChain(uint32_t borrow_in) : started(false) { subtract(0, borrow_in); }

    FPA_DEVICE uint32_t subtract(uint32_t a, uint32_t b)
    {
        uint32_t difference;
        if (started)
            asm volatile("subc.cc.u32 %0, %1, %2;" : "=r"(difference) : "r"(a), "r"(b));
        else
            asm volatile("sub.cc.u32 %0, %1, %2;" : "=r"(difference) : "r"(a), "r"(b));
        started = true;
        return difference;
    }

    // Ends a chain that has started. Returns a minus the borrow, mod 2^32: by default all ones after a borrow.
    FPA_DEVICE uint32_t finish(uint32_t a = 0)
    {
        uint32_t difference;
        asm volatile("subc.u32 %0, %1, 0;" : "=r"(difference) : "r"(a));
        return difference;
    }

private:
    bool started;
};

// ---- The warp ----

// The value of lane `source` mod `width` in this lane's segment of `width` lanes, a power of two.
FPA_DEVICE uint32_t shuffle(uint32_t value, uint32_t source, int width)
{
    return __shfl_sync(0xffffffff, value, int(source), width);
}

FPA_DEVICE uint32_t ballot(bool vote)
{
    return __ballot_sync(0xffffffff, vote);
}

FPA_DEVICE bool any(bool vote)
{
    return __any_sync(0xffffffff, vote) != 0;
}

// The greatest of the lanes' values.
FPA_DEVICE int32_t greatest(int32_t value)
{
#if __CUDA_ARCH__ >= 800
    return __reduce_max_sync(0xffffffff, value);
#else
    for (int distance = 1; distance < 32; distance *= 2)
        value = max(value, __shfl_xor_sync(0xffffffff, value, distance));
    return value;
#endif
}

// Orders the warp's accesses to memory. Shuffles and votes do not.
FPA_DEVICE void sync_warp()
{
    __syncwarp();
}

FPA_DEVICE void sync_block()
{
    __syncthreads();
}

// A barrier that the block's warps may reach at different places in the code.
FPA_DEVICE void meet_block()
{
    asm volatile("barrier.sync 0;" ::: "memory");
}

// A barrier that returns whether any thread of the block votes.
FPA_DEVICE bool any_of_block(bool vote)
{
    return __syncthreads_or(vote) != 0;
}

// c += a b on the tensor cores (sm_80 on), for a 16x32 and a 32x8 matrix of unsigned bytes.
//
// With g = lane / 4 and t = lane % 4, a lane holds in
//   a[i]: row g + 8 (i % 2), the four columns from 4 t + 16 (i / 2), lowest byte first;
//   b[i]: column g, the four rows from 4 t + 16 i;
//   c[i]: row g + 8 (i / 2), column 2 t + i % 2.
FPA_DEVICE void multiply_matrices(uint32_t (&c)[4], const uint32_t (&a)[4], const uint32_t (&b)[2])
{
    asm volatile("mma.sync.aligned.m16n8k32.row.col.s32.u8.u8.s32 {%0,%1,%2,%3}, {%4,%5,%6,%7}, {%8,%9}, {%0,%1,%2,%3};"
                 : "+r"(c[0]), "+r"(c[1]), "+r"(c[2]), "+r"(c[3])
                 : "r"(a[0]), "r"(a[1]), "r"(a[2]), "r"(a[3]), "r"(b[0]), "r"(b[1]));
}

// ---- Memory ----

// The block's shared memory, aligned to 16 bytes. The launch sets its size.
FPA_DEVICE uint32_t *shared_memory()
{
    extern __shared__ Quad block_memory[];
    return block_memory[0].word;
}

// Tells the compiler that an address which was loaded from memory is one of device memory.
template <class T>
FPA_DEVICE T *in_device_memory(T *address)
{
    __builtin_assume(__isGlobal(address));
    return address;
}

// A local variable's place in the stack, which grows downward, and the way back from one that is a multiple of 16.
FPA_DEVICE uint64_t to_stack_address(const void *local)
{
    return __cvta_generic_to_local(local);
}

FPA_DEVICE void *from_stack_address(uint64_t address)
{
    return __builtin_assume_aligned(__cvta_local_to_generic(address), 16);
}

// One access each, to an address that is aligned to its size.
FPA_DEVICE Pair load_pair(const uint32_t *address)
{
    const uint2 v = *reinterpret_cast<const uint2 *>(address);
    return {{v.x, v.y}};
}

FPA_DEVICE Quad load_quad(const uint32_t *address)
{
    const uint4 v = *reinterpret_cast<const uint4 *>(address);
    return {{v.x, v.y, v.z, v.w}};
}

FPA_DEVICE void store_pair(uint32_t *address, Pair pair)
{
    *reinterpret_cast<uint2 *>(address) = make_uint2(pair.word[0], pair.word[1]);
}

FPA_DEVICE void store_quad(uint32_t *address, Quad quad)
{
    *reinterpret_cast<uint4 *>(address) = make_uint4(quad.word[0], quad.word[1], quad.word[2], quad.word[3]);
}

// A store of zeros that is made even if nothing can read them.
FPA_DEVICE void wipe_quad(uint32_t *address)
{
    asm volatile("st.volatile.v4.u32 [%0], {0, 0, 0, 0};" ::"l"(address) : "memory");
}

FPA_DEVICE void atomic_or(uint32_t *address, uint32_t bits)
{
    atomicOr(address, bits);
}

FPA_DEVICE void atomic_max(uint64_t *address, uint64_t value)
{
    atomicMax(address, value);
}

// Returns the old value.
FPA_DEVICE uint64_t atomic_add(uint64_t *address, uint64_t value)
{
    return atomicAdd(address, value);
}

// Reads what other blocks may have written, bypassing this SM's L1 cache.
FPA_DEVICE uint64_t load_fresh(const uint64_t *address)
{
    return *static_cast<const volatile uint64_t *>(address);
}

// Orders this thread's accesses to memory, and those that a barrier put before them, as the whole device sees them.
FPA_DEVICE void fence()
{
    asm volatile("fence.acq_rel.gpu;" ::: "memory");
}

// For a thread that waits for another block, which must be running.
FPA_DEVICE void pause(uint32_t nanoseconds)
{
    __nanosleep(nanoseconds);
}

} // namespace fpa::ptx

// The instruction layer for the host compiler. src/kernels/warp/ptx.cuh, which this replaces, has the contracts.
#pragma once

#include "abi/dialect.h"

namespace fpa {

// Inside the namespace, since NVRTC has no fixed-width integers outside it either.
#include "emulator/services.h"

// What g++ 12 infers about such a function's stores (-fipa-modref) makes it drop some that a long loop needs.
#if __has_attribute(noipa)
#define FPA_OUT_OF_LINE __attribute__((noipa))
#else
#define FPA_OUT_OF_LINE __attribute__((noinline))
#endif
#define FPA_UNROLL
#define FPA_UNROLL_TWICE
#define FPA_UNROLL_FOUR_TIMES
#define FPA_ROLLED

#define FPA_KERNEL(threads, blocks, Parameter)                                                                         \
    static_assert(sizeof(Parameter) <= fpa::EMULATOR_PARAMETER_MAX, "the kernel's parameter is too large");            \
    static_assert((threads) <= 1024 && (blocks) >= 0, "the launch bounds are out of range");                           \
    static void fpa_kernel(const Parameter &launch);                                                                   \
    static void fpa_run(const void *parameter)                                                                         \
    {                                                                                                                  \
        fpa_kernel(*static_cast<const Parameter *>(parameter));                                                        \
    }                                                                                                                  \
    extern "C" __attribute__((visibility("default")))                                                                  \
    const fpa::emulated_kernel fpa_emulated_kernel = {fpa_run, sizeof(Parameter), threads, &fpa::emulator::services};  \
    static void fpa_kernel(const Parameter &launch)

namespace emulator {

static emulator_services services;

[[noreturn]] inline void fault(const char *what)
{
    services.fault(what);
    __builtin_unreachable();
}

inline void check_alignment(const void *address, uint64_t size)
{
    if (uint64_t(address) % size != 0) fault("made a misaligned access");
}

// The value of a double that must be an integer, and under 2^bits in size.
inline __int128_t integer_of(double x, int bits)
{
    if (x == 0) return 0;
    const uint64_t encoding = __builtin_bit_cast(uint64_t, x);
    const uint64_t significand = (encoding << 12 >> 12) | 1ULL << 52;
    const int scale = int(encoding >> 52 & 0x7ff) - 1075;
    if (scale + 53 > bits || scale + __builtin_ctzll(significand) < 0) fault("gave a double that is out of range");
    const __int128_t size = scale < 0 ? significand >> -scale : __int128_t(significand) << scale;
    return x < 0 ? -size : size;
}

} // namespace emulator

namespace ptx {

struct alignas(8) Pair {
    uint32_t word[2];
};

struct alignas(16) Quad {
    uint32_t word[4];
};

// ---- Position ----

FPA_DEVICE uint32_t thread_index()
{
    return emulator::services.thread_index();
}

FPA_DEVICE uint32_t block_index()
{
    return emulator::services.block_index();
}

[[noreturn]] FPA_DEVICE void exit_thread()
{
    emulator::services.exit_thread();
    __builtin_unreachable();
}

// ---- Words ----

FPA_DEVICE uint32_t funnel_left(uint32_t low, uint32_t high, uint32_t count)
{
    return uint32_t((uint64_t(high) << 32 | low) << count % 32 >> 32);
}

FPA_DEVICE uint32_t funnel_right(uint32_t low, uint32_t high, uint32_t count)
{
    return uint32_t((uint64_t(high) << 32 | low) >> count % 32);
}

FPA_DEVICE uint32_t low_mask(uint32_t count)
{
    return count < 32 ? (1U << count) - 1 : 0xffffffff;
}

FPA_DEVICE int leading_zeros(uint32_t x)
{
    return __builtin_clzll(uint64_t(x) << 32 | 1U << 31);
}

FPA_DEVICE int trailing_zeros(uint32_t x)
{
    return x ? __builtin_ctz(x) : 32;
}

FPA_DEVICE int count_ones(uint32_t x)
{
    return __builtin_popcount(x);
}

FPA_DEVICE uint32_t dot_bytes(uint32_t a, uint32_t b, uint32_t c)
{
    for (int shift = 0; shift < 32; shift += 8) c += (a >> shift & 0xff) * (b >> shift & 0xff);
    return c;
}

FPA_DEVICE uint32_t reverse_bits(uint32_t x)
{
    uint32_t reversed = 0;
    for (; x != 0; x &= x - 1) reversed |= 0x80000000 >> __builtin_ctz(x);
    return reversed;
}

FPA_DEVICE uint32_t permute(uint32_t low, uint32_t high, uint32_t selector)
{
    const uint64_t bytes = uint64_t(high) << 32 | low;
    uint32_t result = 0;
    for (int i = 0; i < 4; i++) result |= uint32_t(uint8_t(bytes >> 8 * (selector >> 4 * i & 7))) << 8 * i;
    return result;
}

FPA_DEVICE uint64_t multiply_wide(uint32_t a, uint32_t b)
{
    return uint64_t(a) * b;
}

FPA_DEVICE uint64_t multiply_high(uint64_t a, uint64_t b)
{
    return uint64_t(__uint128_t(a) * b >> 64);
}

FPA_DEVICE double reciprocal(double x)
{
    return 1 / x;
}

FPA_DEVICE double square_root(double x)
{
    return __builtin_sqrt(x);
}

FPA_DEVICE double rough_log(double x)
{
    return __builtin_log(x);
}

FPA_DEVICE double rough_exp2(double x)
{
    return __builtin_exp2(x);
}

FPA_DEVICE double rough_atan(double x)
{
    return __builtin_atan(x);
}

FPA_DEVICE double rough_cbrt(double x)
{
    return __builtin_cbrt(x);
}

FPA_DEVICE uint64_t double_to_bits(double x)
{
    return __builtin_bit_cast(uint64_t, x);
}

FPA_DEVICE double bits_to_double(uint64_t bits)
{
    return __builtin_bit_cast(double, bits);
}

FPA_DEVICE float bits_to_float(uint32_t bits)
{
    return __builtin_bit_cast(float, bits);
}

// In integers, and every conversion is exact, so the host's rounding mode does not matter.
FPA_DEVICE double fma_toward_zero(double a, double b, double c)
{
    const __int128_t sum = emulator::integer_of(a, 62) * emulator::integer_of(b, 62) + emulator::integer_of(c, 124);
    const __uint128_t size = sum < 0 ? -sum : sum;
    const int length = size >> 64 ? 128 - __builtin_clzll(uint64_t(size >> 64)) : 64 - __builtin_clzll(size | 1);
    const int dropped = length > 53 ? length - 53 : 0;
    const double kept = double(int64_t(size >> dropped)) * bits_to_double(uint64_t(1023 + dropped) << 52);
    return sum < 0 ? -kept : kept;
}

// ---- Secrets ----

FPA_DEVICE uint32_t mask_if_equal(uint32_t a, uint32_t b)
{
    uint32_t mask = 0 - uint32_t(a == b);
    asm("" : "+r"(mask));
    return mask;
}

// The host's compiler would branch.
FPA_DEVICE uint32_t select(bool first, uint32_t a, uint32_t b)
{
    return b ^ ((a ^ b) & mask_if_equal(first, 1));
}

FPA_DEVICE uint32_t reveal(uint32_t x)
{
    return emulator::services.reveal(x);
}

// ---- Carries ----

class Chain {
public:
    FPA_DEVICE Chain() : carry(0), ticket(0) {}

    FPA_DEVICE explicit Chain(uint32_t carry_in) : carry(carry_in != 0), ticket(emulator::services.begin_chain()) {}

    FPA_DEVICE uint32_t add(uint32_t a, uint32_t b)
    {
        if (!ticket) ticket = emulator::services.begin_chain();
        const uint64_t sum = uint64_t(a) + b + carry;
        carry = uint32_t(sum >> 32);
        return uint32_t(sum);
    }

    FPA_DEVICE void multiply_add(uint32_t &low, uint32_t &high, uint32_t a, uint32_t b)
    {
        if (!ticket) ticket = emulator::services.begin_chain();
        const uint64_t lower = uint64_t(a) * b + low + carry; // at most (2^32 - 1)^2 + 2^32 < 2^64
        const uint64_t upper = (lower >> 32) + high;
        low = uint32_t(lower);
        high = uint32_t(upper);
        carry = uint32_t(upper >> 32);
    }

    FPA_DEVICE void multiply_add(uint64_t &pair, uint32_t a, uint32_t b)
    {
        uint32_t low = uint32_t(pair);
        uint32_t high = uint32_t(pair >> 32);
        multiply_add(low, high, a, b);
        pair = uint64_t(high) << 32 | low;
    }

    // NOLINTNEXTLINE(readability-make-member-function-const): it ends the chain, as on the card
    FPA_DEVICE uint32_t finish(uint32_t a = 0, uint32_t b = 0)
    {
        if (ticket) emulator::services.finish_chain(ticket);
        return a + b + carry;
    }

private:
    uint32_t carry;
    uint32_t ticket; // 0 until the chain has begun
};

// a - b - borrow is ~(~a + b + borrow), and borrows when that carries.
class BorrowChain {
public:
    BorrowChain() = default;
    FPA_DEVICE explicit BorrowChain(uint32_t borrow_in) : chain(borrow_in) {}
    FPA_DEVICE uint32_t subtract(uint32_t a, uint32_t b) { return ~chain.add(~a, b); }
    FPA_DEVICE uint32_t finish(uint32_t a = 0) { return ~chain.finish(~a); }

private:
    Chain chain;
};

// ---- The warp ----

FPA_DEVICE uint32_t shuffle(uint32_t value, uint32_t source, int width)
{
    return emulator::services.shuffle(value, source, width);
}

FPA_DEVICE uint32_t ballot(bool vote)
{
    return emulator::services.ballot(vote);
}

FPA_DEVICE bool any(bool vote)
{
    return emulator::services.any(vote) != 0;
}

FPA_DEVICE int32_t greatest(int32_t value)
{
    for (uint32_t distance = 1; distance < 32; distance *= 2) {
        const int32_t other = int32_t(shuffle(uint32_t(value), thread_index() ^ distance, 32));
        if (other > value) value = other;
    }
    return value;
}

FPA_DEVICE void sync_warp()
{
    emulator::services.sync_warp();
}

FPA_DEVICE void sync_block()
{
    emulator::services.sync_block();
}

FPA_DEVICE void meet_block()
{
    sync_block();
}

// Blocks run one after another on a thread, so one word serves them all.
FPA_DEVICE bool any_of_block(bool vote)
{
    static thread_local bool voted;
    voted = false;
    sync_block();
    voted |= vote;
    sync_block();
    const bool result = voted;
    sync_block();
    return result;
}

FPA_DEVICE void multiply_matrices(uint32_t (&c)[4], const uint32_t (&a)[4], const uint32_t (&b)[2])
{
    if (__CUDA_ARCH__ < 800) emulator::fault("multiplied matrices before sm_80");
    emulator::services.multiply_matrices(c, a, b);
}

// ---- Memory ----

FPA_DEVICE uint32_t *shared_memory()
{
    return emulator::services.shared_memory();
}

template <class T>
FPA_DEVICE T *in_device_memory(T *address)
{
    return address;
}

FPA_DEVICE uint64_t to_stack_address(const void *local)
{
    return uint64_t(local);
}

FPA_DEVICE void *from_stack_address(uint64_t address)
{
    return reinterpret_cast<void *>(address); // NOLINT(performance-no-int-to-ptr): it was a pointer
}

FPA_DEVICE Pair load_pair(const uint32_t *address)
{
    emulator::check_alignment(address, sizeof(Pair));
    return *reinterpret_cast<const Pair *>(address);
}

FPA_DEVICE Quad load_quad(const uint32_t *address)
{
    emulator::check_alignment(address, sizeof(Quad));
    return *reinterpret_cast<const Quad *>(address);
}

FPA_DEVICE void store_pair(uint32_t *address, Pair pair)
{
    emulator::check_alignment(address, sizeof(Pair));
    *reinterpret_cast<Pair *>(address) = pair;
}

FPA_DEVICE void store_quad(uint32_t *address, Quad quad)
{
    emulator::check_alignment(address, sizeof(Quad));
    *reinterpret_cast<Quad *>(address) = quad;
}

FPA_DEVICE void wipe_quad(uint32_t *address)
{
    store_quad(address, {});
}

// NOLINTNEXTLINE(readability-non-const-parameter): the builtin writes through it
FPA_DEVICE void atomic_or(uint32_t *address, uint32_t bits)
{
    __atomic_fetch_or(address, bits, __ATOMIC_RELAXED);
}

// A launch's lanes take turns on one thread, and no two launches share such a word.
FPA_DEVICE void atomic_max(uint64_t *address, uint64_t value)
{
    emulator::check_alignment(address, sizeof value);
    if (value > *address) *address = value;
}

FPA_DEVICE uint64_t atomic_add(uint64_t *address, uint64_t value)
{
    emulator::check_alignment(address, sizeof value);
    return (*address += value) - value;
}

FPA_DEVICE uint64_t load_fresh(const uint64_t *address)
{
    return *address;
}

FPA_DEVICE void fence() {}

// Blocks run one after another.
FPA_DEVICE void pause(uint32_t /*nanoseconds*/)
{
    emulator::fault("waited for a block that is not running");
}

} // namespace ptx

} // namespace fpa

// The papers' instructions that the library has no use for, each with its meaning for the emulator.
#pragma once

#include "warp/group.cuh"

namespace fpa::study {

#ifdef __CUDACC__

// A carry chain whose terms may be the low or the high halves of limb products.
class HalfChain {
public:
    FPA_DEVICE uint32_t low(uint32_t a, uint32_t b, uint32_t sum)
    {
        if (started)
            asm volatile("madc.lo.cc.u32 %0, %1, %2, %0;" : "+r"(sum) : "r"(a), "r"(b));
        else
            asm volatile("mad.lo.cc.u32 %0, %1, %2, %0;" : "+r"(sum) : "r"(a), "r"(b));
        started = true;
        return sum;
    }

    FPA_DEVICE uint32_t high(uint32_t a, uint32_t b, uint32_t sum)
    {
        if (started)
            asm volatile("madc.hi.cc.u32 %0, %1, %2, %0;" : "+r"(sum) : "r"(a), "r"(b));
        else
            asm volatile("mad.hi.cc.u32 %0, %1, %2, %0;" : "+r"(sum) : "r"(a), "r"(b));
        started = true;
        return sum;
    }

    FPA_DEVICE uint32_t add(uint32_t a, uint32_t sum)
    {
        if (started)
            asm volatile("addc.cc.u32 %0, %1, %0;" : "+r"(sum) : "r"(a));
        else
            asm volatile("add.cc.u32 %0, %1, %0;" : "+r"(sum) : "r"(a));
        started = true;
        return sum;
    }

    FPA_DEVICE uint32_t finish(uint32_t sum = 0)
    {
        if (started) asm volatile("addc.u32 %0, %0, 0;" : "+r"(sum));
        return sum;
    }

private:
    bool started = false;
};

// For factors under 2^24: adds bits 0 to 31 of their product to `low`, and bits 16 to 47 to `high`.
FPA_DEVICE void multiply_add_24(uint32_t &low, uint32_t &high, uint32_t a, uint32_t b)
{
    asm("mad24.lo.u32 %0, %1, %2, %0;" : "+r"(low) : "r"(a), "r"(b));
    asm("mad24.hi.u32 %0, %1, %2, %0;" : "+r"(high) : "r"(a), "r"(b));
}

#else

class HalfChain : public ptx::Chain {
public:
    uint32_t low(uint32_t a, uint32_t b, uint32_t sum) { return add(a * b, sum); }
    uint32_t high(uint32_t a, uint32_t b, uint32_t sum) { return add(uint32_t(uint64_t(a) * b >> 32), sum); }
};

inline void multiply_add_24(uint32_t &low, uint32_t &high, uint32_t a, uint32_t b)
{
    const uint64_t product = uint64_t(a & 0xffffff) * (b & 0xffffff);
    low += uint32_t(product);
    high += uint32_t(product >> 16);
}

#endif

} // namespace fpa::study

// The last step of mpa_powm_crt, in constant time: Garner's formula combines the powers mod p and mod q. The caller's
// coefficient qinv must be 1 / q mod p, and is checked. See docs/internals/integer-algorithms.md, "Secrets".
#pragma once

#include "secret/field.cuh"

namespace fpa::integer {

// A flag that `recombine` raises, and that report_wrong_coefficient takes back at the end of a recorded loop. Its bit
// is above all the flags of abi/protocol.h.
constexpr uint32_t WRONG_COEFFICIENT = TOP_BIT;

// Whether `coefficient`, in the form of the field f, is not 1 / q there. The answer is public.
template <class W, class F>
FPA_DEVICE bool is_wrong(const F &f, const Slice<W> &coefficient, const Slice<W> &q)
{
    const Slice<W> product = f.mul(coefficient, f.enter(Integer<W>{q}));
    return ptx::reveal(!slice::is_zero(f.sub(product, f.small(1)))) != 0;
}

template <class W, class C, class Q, class P>
FPA_DEVICE int32_t wrong_coefficient(Environment & /*env*/, const C &qinv, const Q &q, const P &p)
{
    const auto f = field_of(p);
    return is_wrong(f, f.enter(qinv), q.value);
}

// The number that is x mod p and y mod q: y + q ((x - y) qinv mod p). With a wrong qinv that value would reveal q, so
// the result is then 0.
template <class W, class C, class Q, class P>
FPA_DEVICE Integer<W, 2> recombine(Environment &env, const Integer<W> &x, const Integer<W> &y, const C &qinv,
                                   const Q &q, const P &p)
{
    const auto f = field_of(p);
    const Slice<W> coefficient = f.enter(qinv);
    const bool wrong = is_wrong(f, coefficient, q.value);
    env.flags |= wrong ? WRONG_COEFFICIENT : 0;
    const Slice<W> x_form = f.enter(x);
    Integer<W, 2> r = product(f.leave(f.mul(f.sub(x_form, f.enter(y)), coefficient)), q.value);
    slice::add_word(r.part[1], slice::add(r.part[0], y.part[0]));
    return choose(wrong, {}, r);
}

// Called at the end of a recorded loop. By an atomic maximum, the 64-bit word at `address` ends as the complement of
// the least index of an element with a wrong coefficient. The host reads it back.
template <class Element>
FPA_DEVICE void report_wrong_coefficient(Element &e, int64_t address)
{
    // NOLINTNEXTLINE(performance-no-int-to-ptr): it comes among the loop's words
    if (e.is_live() && (e.flags & WRONG_COEFFICIENT)) ptx::atomic_max(reinterpret_cast<uint64_t *>(address), ~e.index);
    e.flags &= ~WRONG_COEFFICIENT;
}

} // namespace fpa::integer

// The steps that every elementary function shares: special cases, Ziv's rounding test, and falling back to the CPU. A
// kernel makes one attempt, with FUNCTION_GUARD_BITS or more beyond its operands' precision. If that cannot decide the
// rounding, it raises UNDECIDED, and MPFR computes the element on the host. See docs/internals/function-algorithms.md,
// "Common steps".
//
// A *breakpoint* is a value at which the rounding changes in some mode: a number of the destination's precision, or the
// midpoint of two.
#pragma once

#include "function/core.cuh"

namespace fpa::elementary {

// An approximation is within 2^ERROR_BITS ulps of the working width, unless its function passes another bound to
// `offer`.
template <class W>
constexpr int ERROR_BITS = LOG_ERROR_BITS<W> + 5;

// No source and no destination has a higher precision than this.
template <class W>
constexpr int OPERAND_BITS = W::BITS - FUNCTION_GUARD_BITS;

// An approximation whose absolute error is under 2^error.
template <class W>
struct Estimate {
    Real<W> value;
    int error;
};

// The result of one function for one element. It starts *open*, and the first call whose condition holds closes it, so
// a function lists its cases in order, like a chain of if and else, and ends with `rounded`. Conditions take the place
// of branches because the whole warp must make every call.
template <class W>
class Result {
public:
    const Tables<W> tables;
    const Rounding to;

    // x is the function's argument. If it is an infinitesimal, the element goes to the CPU, which has the rules for
    // those.
    FPA_DEVICE Result(Environment &its_env, Rounding rounding, const Real<W> &x)
        : tables{its_env.constants}, to(rounding), env(its_env), value(number<W>(1))
    {
        leave(x.kind == KIND_TINY);
    }

    FPA_DEVICE bool is_open() const { return state == OPEN; }
    FPA_DEVICE bool is_open_somewhere() const { return GroupOf<W>::somewhere(is_open()); }

    // The argument for the general case: x, marked exact. Groups that are closed must still run that code with their
    // warp, and get numerator / 2, which the caller picks inside the function's domain.
    FPA_DEVICE Real<W> argument(Real<W> x, int64_t numerator = 1) const
    {
        x.ternary = 0;
        return choose(is_open(), x, number<W>(numerator, -1));
    }

    // Falls back to the CPU.
    FPA_DEVICE void leave(bool condition) { close(condition, LEFT); }

    // The result is a zero, an infinity or NaN.
    FPA_DEVICE void special(bool condition, uint32_t kind, uint32_t negative = 0)
    {
        if (!close(condition, EXACT)) return;
        value.kind = kind;
        value.negative = negative;
    }

    // The result is an exact infinity, which raises DIVIDED_BY_ZERO.
    FPA_DEVICE void pole(bool condition, uint32_t negative)
    {
        env.flags |= condition && is_open() ? DIVIDED_BY_ZERO : 0;
        special(condition, KIND_INF, negative);
    }

    // The result is x, before rounding.
    FPA_DEVICE void exactly(bool condition, const Real<W> &x) { set(condition, EXACT, x); }

    // The exact value is just beside x: `larger` in magnitude or smaller, by so little that no breakpoint lies between
    // them. Ziv's test would fail there, but the side is enough to round it.
    FPA_DEVICE void hugs(bool condition, const Real<W> &x, bool larger) { set(condition, larger ? OVER : UNDER, x); }

    // The same for 1 / x, if x is a power of two.
    FPA_DEVICE void hugs_reciprocal(bool condition, const Real<W> &x, bool larger)
    {
        const bool is_power = real::is_power_of_two(x.significand);
        hugs(condition && is_power && x.kind == KIND_REGULAR, scaled(x, 2 - 2 * int64_t(x.exponent)), larger);
    }

    // The cases NaN, zero and very small x, for an odd function x + c x^3 + ..., where `larger` says that c > 0.
    FPA_DEVICE void odd_near_zero(const Real<W> &x, bool larger)
    {
        special(x.kind == KIND_NAN || x.kind == KIND_ZERO, x.kind, x.negative);
        hugs(x.kind == KIND_REGULAR && 2 * x.exponent < -OPERAND_BITS<W> - 3, x, larger);
    }

    // Closes the result with the approximation y, whose error is under 2^error_bits ulps, if y is marked exact or
    // passes Ziv's test. Otherwise the result stays open.
    FPA_DEVICE void offer(const Real<W> &y, int error_bits = ERROR_BITS<W>, bool condition = true)
    {
        const bool decides = real::is_clear_of_breakpoints(y.significand, error_bits, to.prec);
        set(condition && (y.ternary == 0 || (decides && y.kind == KIND_REGULAR)), y.ternary ? OVER : EXACT, y);
    }

    FPA_DEVICE void offer(const Estimate<W> &y, bool condition = true)
    {
        offer(y.value, cancelled(int64_t(y.error) + W::BITS, y.value), condition);
    }

    // Rounds the result. If it is still open, or was left to the CPU, this raises UNDECIDED and the value means
    // nothing.
    FPA_DEVICE Real<W> rounded()
    {
        env.flags |= state == OPEN || state == LEFT ? UNDECIDED : 0;
        slice::subtract(value.significand, Slice<W>{}, state == UNDER);
        value.exponent -= int32_t(~GroupOf<W>::from_top(value.significand.top()) >> 31);
        value = tidied(value, false);
        return real::round<W>(env, {value, state == OVER || state == UNDER}, to);
    }

private:
    // LEFT is left to the CPU. OVER and UNDER round as a magnitude just over that of `value`, or just under it.
    enum State { OPEN, LEFT, EXACT, OVER, UNDER };

    FPA_DEVICE bool close(bool condition, State next)
    {
        condition = condition && is_open();
        if (condition) state = next;
        return condition;
    }

    FPA_DEVICE void set(bool condition, State next, const Real<W> &x)
    {
        if (close(condition, next)) value = x;
    }

    Environment &env;
    Real<W> value;
    State state = OPEN;
};

// The sign of |x| - 1. NaN gives -1.
template <class W>
FPA_DEVICE int against_one(const Real<W> &x)
{
    const bool power_of_two = real::is_power_of_two(x.significand);
    return x.kind == KIND_INF ? 1 : x.kind != KIND_REGULAR || x.exponent < 1 ? -1 : x.exponent > 1 || !power_of_two;
}

} // namespace fpa::elementary

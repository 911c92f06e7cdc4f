// The frame of every elementary function: its special cases, the rounding test, and leaving an element to the host.
#pragma once

#include "function/core.cuh"

namespace elementary {

// A function's error is under 2 to this power in the last place of the working width, unless it says otherwise.
template <class W>
constexpr int ERROR_BITS = LOG_ERROR_BITS<W> + 5;

// No operand has more bits.
template <class W>
constexpr int OPERAND_BITS = W::BITS - FUNCTION_GUARD_BITS;

// A result is *open* until the first call here whose condition holds. The whole warp makes every call.
template <class W>
class Result {
public:
    const Tables<W> tables;
    const Rounding to;

    // The host defines what a tiny argument gives.
    FPA_DEVICE Result(Environment &its_env, Rounding rounding, const Real<W> &x)
        : tables{its_env.constants}, to(rounding), env(its_env), value(number<W>(1))
    {
        leave(x.kind == KIND_TINY);
    }

    FPA_DEVICE bool is_open() const { return state == OPEN; }
    FPA_DEVICE bool is_open_somewhere() const { return GroupOf<W>::somewhere(is_open()); }

    // What to go on with: groups that are done take a harmless number, numerator / 2.
    FPA_DEVICE Real<W> argument(Real<W> x, int64_t numerator = 1) const
    {
        x.ternary = 0;
        return choose(is_open(), x, number<W>(numerator, -1));
    }

    FPA_DEVICE void leave(bool condition) { close(condition, LEFT); }

    FPA_DEVICE void special(bool condition, uint32_t kind, uint32_t negative = 0)
    {
        if (!close(condition, EXACT)) return;
        value.kind = kind;
        value.negative = negative;
    }

    FPA_DEVICE void pole(bool condition, uint32_t negative)
    {
        env.flags |= condition && is_open() ? DIVIDED_BY_ZERO : 0;
        special(condition, KIND_INF, negative);
    }

    FPA_DEVICE void exactly(bool condition, const Real<W> &x) { set(condition, EXACT, x); }

    // The truth is larger in size than x, or smaller, by so little that no breakpoint lies between them.
    FPA_DEVICE void hugs(bool condition, const Real<W> &x, bool larger) { set(condition, larger ? OVER : UNDER, x); }

    // For an odd function that is x at 0, and whose next term has x^3.
    FPA_DEVICE void odd_near_zero(const Real<W> &x, bool larger)
    {
        special(x.kind == KIND_NAN || x.kind == KIND_ZERO, x.kind, x.negative);
        hugs(x.kind == KIND_REGULAR && 2 * x.exponent < -OPERAND_BITS<W> - 3, x, larger);
    }

    // Takes a value that is exact, or whose bits from its error up to the round bit are not all alike.
    FPA_DEVICE void offer(const Real<W> &y, int error_bits = ERROR_BITS<W>, bool condition = true)
    {
        const int bottom = 32 * slice::offset<W>();
        uint32_t ones = 0;
        uint32_t zeros = 0;
        FPA_UNROLL
        for (int i = 0; i < W::LIMBS; i++) {
            const uint32_t mask =
                real::bits_under(W::BITS - to.prec - 1 - bottom, i) & ~real::bits_under(error_bits - bottom, i);
            ones |= y.significand.limb[i] & mask;
            zeros |= ~y.significand.limb[i] & mask;
        }
        const bool has_ones = GroupOf<W>::any(ones != 0);
        const bool has_zeros = GroupOf<W>::any(zeros != 0);
        set(condition && (y.ternary == 0 || (has_ones && has_zeros && y.kind == KIND_REGULAR)),
            y.ternary ? OVER : EXACT, y);
    }

    FPA_DEVICE Real<W> rounded()
    {
        env.flags |= state == OPEN || state == LEFT ? UNDECIDED : 0;
        slice::subtract(value.significand, Slice<W>{}, state == UNDER);
        value.exponent -= int32_t(~GroupOf<W>::from_top(value.significand.top()) >> 31);
        value = tidied(value, false);
        return real::round<W>(env, {value, state == OVER || state == UNDER}, to);
    }

private:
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

// -1, 0 or 1, as x is under 1 in size, is 1, or is over. NaN counts as under.
template <class W>
FPA_DEVICE int against_one(const Real<W> &x)
{
    const bool power_of_two = real::is_power_of_two(x.significand);
    return x.kind == KIND_INF ? 1 : x.kind != KIND_REGULAR || x.exponent < 1 ? -1 : x.exponent > 1 || !power_of_two;
}

} // namespace elementary

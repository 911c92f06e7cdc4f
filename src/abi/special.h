/* The rules for special values and for the ends of the exponent range. Every back end follows them, so this file is
 * both C and CUDA C++. A *kind* is regular, zero, tiny, Inf or NaN (abi/protocol.h), and `options` is a set of enum
 * option_bit. docs/reference/floats.md, "Special values", states the rules for users. */
#ifndef FPA_ABI_SPECIAL_H
#define FPA_ABI_SPECIAL_H

#include "abi/protocol.h"

FPA_BEGIN_NAMESPACE

/* Where MPFR underflows to zero, the result has KIND_TINY, which the manual writes 1/inf. By default that is a
 * *marked zero*: as an operand it is a zero, and a zero result is marked if any operand was. Under
 * TINY_IS_INFINITESIMAL it is instead a nonzero number smaller than all others.
 *
 * A back end applies the rule for marks around each operation, or around its table lookup: kind_as_operand before,
 * and kind_as_result after. So in the tables, and inside the operations, a tiny is always an infinitesimal. */
FPA_DEVICE bool is_marked_zero(uint32_t kind, uint32_t options)
{
    return kind == KIND_TINY && !(options & TINY_IS_INFINITESIMAL);
}

FPA_DEVICE uint32_t kind_as_operand(uint32_t kind, uint32_t options)
{
    return is_marked_zero(kind, options) ? (uint32_t)KIND_ZERO : kind;
}

FPA_DEVICE uint32_t kind_as_result(uint32_t kind, bool marked, uint32_t options)
{
    return marked && kind == KIND_ZERO && !(options & UNDERFLOW_TO_ZERO) ? (uint32_t)KIND_TINY : kind;
}

/* Marks a zero result if either operand is a marked zero. a_kind and b_kind are the operands' kinds as stored. */
FPA_DEVICE uint32_t with_marks(uint32_t kind, uint32_t a_kind, uint32_t b_kind, uint32_t options)
{
    return kind_as_result(kind, is_marked_zero(a_kind, options) || is_marked_zero(b_kind, options), options);
}

/* Kinds that a result has only until `settle` makes it infinite. KIND_OVERFLOW is x / tiny, which overflows. KIND_POLE
 * is x / 0, which raises DIVIDED_BY_ZERO, and is NaN under POLE_IS_NAN. */
enum { KIND_OVERFLOW = KINDS, KIND_POLE };

/* How to find a + b. ADD_ZEROS follows IEEE's rule for the sign. NEED_LIKE_SIGNS gives a, or NaN if the signs
 * differ. */
enum sum_action { ADD_BOTH, TAKE_A, TAKE_B, ADD_ZEROS, NEED_LIKE_SIGNS };

/* Rows are a's kind and columns b's: regular, zero, tiny, Inf, NaN. */
/* clang-format off */
FPA_TABLE uint8_t sum_actions[KINDS][KINDS] = {
    {ADD_BOTH, TAKE_A,    TAKE_A,          TAKE_B,          TAKE_B},
    {TAKE_B,   ADD_ZEROS, TAKE_B,          TAKE_B,          TAKE_B},
    {TAKE_B,   TAKE_A,    NEED_LIKE_SIGNS, TAKE_B,          TAKE_B},
    {TAKE_A,   TAKE_A,    TAKE_A,          NEED_LIKE_SIGNS, TAKE_B},
    {TAKE_A,   TAKE_A,    TAKE_A,          TAKE_A,          TAKE_A}};

FPA_TABLE uint8_t product_kinds[KINDS][KINDS] = {
    {KIND_REGULAR, KIND_ZERO, KIND_TINY, KIND_INF, KIND_NAN},
    {KIND_ZERO,    KIND_ZERO, KIND_ZERO, KIND_NAN, KIND_NAN},
    {KIND_TINY,    KIND_ZERO, KIND_TINY, KIND_NAN, KIND_NAN},
    {KIND_INF,     KIND_NAN,  KIND_NAN,  KIND_INF, KIND_NAN},
    {KIND_NAN,     KIND_NAN,  KIND_NAN,  KIND_NAN, KIND_NAN}};

FPA_TABLE uint8_t quotient_kinds[KINDS][KINDS] = {
    {KIND_REGULAR, KIND_POLE, KIND_OVERFLOW, KIND_ZERO, KIND_NAN},
    {KIND_ZERO,    KIND_NAN,  KIND_ZERO, KIND_ZERO, KIND_NAN},
    {KIND_TINY,    KIND_POLE, KIND_NAN,  KIND_TINY, KIND_NAN},
    {KIND_INF,     KIND_INF,  KIND_INF,  KIND_NAN,  KIND_NAN},
    {KIND_NAN,     KIND_NAN,  KIND_NAN,  KIND_NAN,  KIND_NAN}};

/* Rows are the sign, plus and then minus. */
FPA_TABLE uint8_t root_kinds[2][KINDS] = {
    {KIND_REGULAR, KIND_ZERO, KIND_TINY, KIND_INF, KIND_NAN},
    {KIND_NAN,     KIND_ZERO, KIND_NAN,  KIND_NAN, KIND_NAN}};
/* clang-format on */

/* The kind of a product, a quotient or a root, from its table and with the rule for marks. For a root, a_kind is the
 * operand's sign. */
FPA_DEVICE uint32_t look_up(const uint8_t (*table)[KINDS], uint32_t a_kind, uint32_t b_kind, uint32_t options)
{
    const uint32_t kind = table[kind_as_operand(a_kind, options)][kind_as_operand(b_kind, options)];
    return with_marks(kind, a_kind, b_kind, options);
}

/* What a + b is. If the kind is regular, the operands that are regular are added and the others count as zero. */
struct special_sum {
    uint32_t kind, negative;
    int ternary; /* to report if that sum rounds exactly: not 0 if a tiny term was left out of it */
};

FPA_DEVICE struct special_sum judge_sum(uint32_t a_kind, uint32_t a_negative, uint32_t b_kind, uint32_t b_negative,
                                        int mode)
{
    const uint32_t action = sum_actions[a_kind][b_kind];
    struct special_sum sum = {action == TAKE_B ? b_kind : a_kind, action == TAKE_B ? b_negative : a_negative, 0};
    if (action == ADD_ZEROS && a_negative != b_negative) sum.negative = mode == DOWNWARD;
    if (action == NEED_LIKE_SIGNS && a_negative != b_negative) sum.kind = KIND_NAN;
    if (a_kind == KIND_TINY && b_kind == KIND_REGULAR) sum.ternary = a_negative ? 1 : -1;
    if (b_kind == KIND_TINY && a_kind == KIND_REGULAR) sum.ternary = b_negative ? 1 : -1;
    return sum;
}

/* The bit for one kind and sign, in the set that says which of them occur among the terms of a sum. */
FPA_DEVICE uint32_t term_bit(uint32_t kind, uint32_t negative)
{
    return 1U << (2 * kind + negative);
}

/* The kind and sign of a sum of any number of terms. `terms` is their set of term_bit, and `zero` says whether the
 * regular ones add up to zero, which does not matter if there is an Inf or a NaN. If the kind is regular, the result
 * is the sum of the regular terms, with that sum's own sign. */
FPA_DEVICE struct special_sum judge_terms(uint32_t terms, bool zero, int mode, uint32_t options)
{
    /* Each of these is a set of signs: 1 for plus, 2 for minus and 3 for both. */
    const uint32_t infinities = terms / term_bit(KIND_INF, 0) % 4;
    const uint32_t marked = is_marked_zero(KIND_TINY, options) ? terms / term_bit(KIND_TINY, 0) % 4 : 0;
    const uint32_t tinies = terms / term_bit(KIND_TINY, 0) % 4 - marked;
    const uint32_t others = (terms | terms / term_bit(KIND_ZERO, 0) | marked) % 4;
    const uint32_t signs = infinities ? infinities : tinies ? tinies : others;
    struct special_sum sum = {marked ? KIND_TINY : KIND_ZERO, signs == 3 ? mode == DOWNWARD : signs == 2, 0};
    if (infinities || tinies) sum.kind = signs == 3 ? KIND_NAN : infinities ? KIND_INF : KIND_TINY;
    if (!infinities && !zero) {
        sum.kind = KIND_REGULAR;
        sum.ternary = tinies == 0 ? 0 : tinies == 2 ? 1 : -1;
    }
    if (terms >= term_bit(KIND_NAN, 0)) sum.kind = KIND_NAN;
    return sum;
}

/* A value's FPA_CLASS_. */
FPA_DEVICE int class_of(uint32_t kind, uint32_t negative)
{
    const int from_zero = kind == KIND_REGULAR ? 2 : kind == KIND_INF ? 3 : kind == KIND_TINY;
    if (kind == KIND_NAN) return CLASS_OF_NAN;
    return negative ? CLASS_OF_POSITIVE_ZERO - 1 - from_zero : CLASS_OF_POSITIVE_ZERO + from_zero;
}

/* A key that sorts values other than NaN. Both zeros have one key, and so do all regular values of one sign. */
FPA_DEVICE int rank_of(uint32_t kind, uint32_t negative)
{
    return class_of(kind, kind == KIND_ZERO ? 0 : negative);
}

FPA_DEVICE bool is_nearest(int mode)
{
    return mode <= NEAREST_EVEN;
}

/* Whether the mode is a directed one that rounds a number of this sign away from zero. */
FPA_DEVICE bool is_directed_away(int mode, uint32_t negative)
{
    return mode == AWAY_FROM_ZERO || mode == (negative ? DOWNWARD : UPWARD);
}

/* The outcome of `settle`. A regular kind stands for the largest finite magnitude if `largest`, else for the
 * smallest. */
struct settled {
    uint32_t kind, flags;
    int growth; /* the sign of |stored| - |exact| */
    bool largest;
};

/* Decides the stored value and the flags of a result that is special, or that overflows or underflows. `exponent` is
 * the result's after rounding with an unbounded exponent range, `growth` is the sign of |rounded| - |exact|, and
 * `power_of_two` says whether |rounded| is one. */
FPA_DEVICE struct settled settle(uint32_t kind, uint32_t negative, int64_t exponent, bool power_of_two, int growth,
                                 int mode, uint32_t options)
{
    const bool away = is_directed_away(mode, negative);
    struct settled result = {kind, 0, 0, false};
    const bool as_mpfr = (options & UNDERFLOW_TO_ZERO) != 0;

    if (is_marked_zero(kind, options)) {
        result.kind = as_mpfr ? KIND_ZERO : KIND_TINY;
    } else if (kind == KIND_OVERFLOW || (kind == KIND_REGULAR && exponent > EXPONENT_MAX)) {
        result.largest = kind == KIND_REGULAR && !away && !is_nearest(mode);
        result.kind = result.largest ? KIND_REGULAR : KIND_INF;
        result.growth = result.largest ? -1 : 1;
        result.flags = OVERFLOWED | INEXACT;
    } else if (kind == KIND_REGULAR || kind == KIND_TINY) {
        /* To nearest, an underflow gives the smallest number if the exact value is over half of it. A rounded value
         * of exactly half counts if it was rounded down, or if it is exact and ties go away from zero. */
        const bool over_half = !power_of_two || growth < 0 || (growth == 0 && mode == NEAREST_AWAY);
        const bool near = kind == KIND_REGULAR && exponent == EXPONENT_MIN - 1 && over_half;
        const bool smallest = (kind == KIND_REGULAR || as_mpfr) && (is_nearest(mode) ? near : away);
        result.kind = smallest ? KIND_REGULAR : as_mpfr ? KIND_ZERO : KIND_TINY;
        result.growth = smallest ? 1 : -1;
        result.flags = UNDERFLOWED | INEXACT;
    } else if (kind == KIND_POLE) {
        result.kind = options & POLE_IS_NAN ? KIND_NAN : KIND_INF;
        result.flags = DIVIDED_BY_ZERO;
    }
    if (result.kind == KIND_NAN) result.flags |= MADE_NAN;
    return result;
}

FPA_END_NAMESPACE

#endif

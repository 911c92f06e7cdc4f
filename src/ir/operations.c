/* What the table of operations says to the planner. */
#include "ir/op.h"

#include "abi/functions.h"

#define SAME(a, b) ((int)(a) == (int)(b))
_Static_assert(SAME(FPA_RNDNA, NEAREST_AWAY) && SAME(FPA_RNDN, NEAREST_EVEN) && SAME(FPA_RNDZ, TOWARD_ZERO) &&
                   SAME(FPA_RNDU, UPWARD) && SAME(FPA_RNDD, DOWNWARD) && SAME(FPA_RNDA, AWAY_FROM_ZERO),
               "kernels use the public modes");
_Static_assert(SAME(FPA_FLAG_UNDERFLOW, UNDERFLOWED) && SAME(FPA_FLAG_OVERFLOW, OVERFLOWED) &&
                   SAME(FPA_FLAG_NAN, MADE_NAN) && SAME(FPA_FLAG_INEXACT, INEXACT) &&
                   SAME(FPA_FLAG_ERANGE, OUT_OF_RANGE) && SAME(FPA_FLAG_DIVBY0, DIVIDED_BY_ZERO),
               "kernels use the public flags");
_Static_assert(SAME(FPA_OPT_MPFR_UNDERFLOW, UNDERFLOW_TO_ZERO) && SAME(FPA_OPT_DIV0_NAN, POLE_IS_NAN) &&
                   SAME(FPA_OPT_INFINITESIMAL, TINY_IS_INFINITESIMAL) && SAME(FPA_CLASS_NAN, CLASS_OF_NAN) &&
                   SAME(FPA_CLASS_POS_ZERO, CLASS_OF_POSITIVE_ZERO),
               "kernels use the public options and classes");

/* `extra` is the guard bits that it needs beyond those of any elementary function. */
#define ELEMENTARY(extra)                                                                                              \
    .family = FAMILY_PRODUCT, .guard_bits = FUNCTION_GUARD_BITS + (extra), .route = MOSTLY_ON_DEVICE
#define SPECIAL(extra) ELEMENTARY(extra), .special = true

const struct operation fpi_operations[OPCODES] = {
#define OPERATION(code, function, its_results, its_sources, ...)                                                       \
    [OP_##code] = {                                                                                                    \
        .name = #function, its_results its_sources, sizeof(its_results) - 1, sizeof(its_sources) - 1, __VA_ARGS__},
#include "ir/table.h"
};

fpa_prec_t fpi_working_bits(enum opcode code, fpa_prec_t prec)
{
    const fpa_prec_t guarded = prec + fpi_operations[code].guard_bits;
    if (!fpi_operations[code].cancels || guarded >= SPECIAL_BITS_MAX) return guarded;
    return guarded + prec / 2 < SPECIAL_BITS_MAX ? guarded + prec / 2 : SPECIAL_BITS_MAX;
}

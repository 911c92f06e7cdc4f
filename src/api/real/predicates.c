/* MPFR's predicates, as arrays of 1 and 0. plain.c has those that are one row of the table of operations. */
#include <limits.h>

#include "abi/special.h"
#include "api/call.h"

#define RELATION(name, code, first, second)                                                                            \
    fpa_status_t fpa_##name(fpa_ptr r, fpa_srcptr a, fpa_srcptr b)                                                     \
    {                                                                                                                  \
        return fpi_call(__func__, OP_##code, r, SOURCES(ARRAY(first), ARRAY(second)), FPA_RNDN);                       \
    }
RELATION(less_p, LESS, a, b)
RELATION(lessequal_p, LESSEQUAL, a, b)
RELATION(greater, LESS, b, a)
RELATION(greater_p, LESS, b, a)
RELATION(greaterequal, LESSEQUAL, b, a)
RELATION(greaterequal_p, LESSEQUAL, b, a)
RELATION(equal_p, EQUAL, a, b)
RELATION(unordered_p, UNORDERED, a, b)

/* A source is tiny only if it is an infinitesimal. */
#define AMONG(name, kinds)                                                                                             \
    fpa_status_t fpa_##name(fpa_ptr r, fpa_srcptr x)                                                                   \
    {                                                                                                                  \
        return fpi_call(__func__, OP_IS_AMONG, r, SOURCES(ARRAY(x), WORD(kinds)), FPA_RNDN);                           \
    }
AMONG(nan_p, 1 << KIND_NAN)
AMONG(inf_p, 1 << KIND_INF)
AMONG(zero_p, 1 << KIND_ZERO)
AMONG(regular_p, 1 << KIND_REGULAR | 1 << KIND_TINY)
AMONG(number_p, 1 << KIND_REGULAR | 1 << KIND_TINY | 1 << KIND_ZERO)

#define FITS(type, most, most_negative)                                                                                \
    fpa_status_t fpa_fits_##type##_p(fpa_ptr r, fpa_srcptr x, fpa_rm_t rnd)                                            \
    {                                                                                                                  \
        return fpi_call(__func__, OP_FITS, r, SOURCES(ARRAY(x), WORD(most), WORD(most_negative)), rnd);                \
    }
FITS(sshort, SHRT_MAX, -(long)SHRT_MIN)
FITS(ushort, USHRT_MAX, 0)
FITS(sint, INT_MAX, -(long)INT_MIN)
FITS(uint, UINT_MAX, 0)
FITS(slong, LONG_MAX, -(uint64_t)LONG_MIN)
FITS(ulong, ULONG_MAX, 0)
FITS(intmax, INTMAX_MAX, -(uint64_t)INTMAX_MIN)
FITS(uintmax, UINTMAX_MAX, 0)

fpa_status_t fpa_eq(fpa_ptr r, fpa_srcptr a, fpa_srcptr b, unsigned long bits)
{
    return fpi_call(__func__, OP_EQ, r, SOURCES(ARRAY(a), ARRAY(b), WORD(bits)), FPA_RNDN);
}

static fpa_status_t check_mode_of_mpfr(const char *name, fpa_rm_t mode)
{
    if (mode >= FPA_RNDN && mode <= FPA_RNDA) return FPA_OK;
    return FPI_FAIL(FPA_EINVAL, "%s is %d, which is not one of the five modes that mpfr_can_round takes", name, mode);
}

fpa_status_t fpa_can_round(fpa_ptr r, fpa_srcptr x, long err, fpa_rm_t from, fpa_rm_t to, fpa_prec_t prec)
{
    fpa_status_t status = check_mode_of_mpfr("from", from);
    if (status == FPA_OK) status = check_mode_of_mpfr("to", to);
    if (status == FPA_OK) status = fpi_check_prec(prec);
    if (status != FPA_OK) return fpi_report_write(__func__, status, r);
    return fpi_call(__func__, OP_CAN_ROUND, r, SOURCES(ARRAY(x), WORD(err), WORD(from), WORD(to), WORD(prec)),
                    FPA_RNDN);
}

/* Operations that only their code defines: a user's function, and those of MPFR's that are not correctly rounded. Their
 * intermediate results count, so they run in MPFR's default exponent range, and keep all of its flags. */
#include <string.h>

#include "host/routines.h"

struct foreign_call {
    int (*function)(mpfr_ptr, mpfr_srcptr, mpfr_rnd_t); /* or null, for mpfr_reldiff */
    sources s;
    unsigned *flags;
};

/* The result is an ordinary mpfr_t, which a user's function may swap with another. */
static int call_foreign(struct value *r, const void *arguments, mpfr_rnd_t mode)
{
    const struct foreign_call *call = arguments;
    mpfr_t result;
    mpfr_init2(result, mpfr_get_prec(r->number));
    mpfr_set_emin(EXPONENT_MIN);
    mpfr_set_emax(EXPONENT_MAX);
    mpfr_clear_flags();
    int ternary = 0;
    if (call->function)
        ternary = call->function(result, call->s[0]->number, mode);
    else
        mpfr_reldiff(result, call->s[0]->number, call->s[1]->number, mode);
    *call->flags |= mpfr_flags_save();
    mpfr_set_emin(mpfr_get_emin_min());
    mpfr_set_emax(mpfr_get_emax_max());
    const int moved = mpfr_set(r->number, result, mode);
    mpfr_clear(result);

    /* fpi_round would take an inexact zero or infinity for a result that has left the range. */
    if (!mpfr_regular_p(r->number) && !mpfr_nan_p(r->number) && !(*call->flags & (UNDERFLOWED | OVERFLOWED))) {
        r->ternary = (ternary > 0) - (ternary < 0);
        return 0;
    }
    return moved ? moved : ternary;
}

static void round_foreign(struct evaluation *e, struct value *r, struct foreign_call call, fpa_rm_t mode)
{
    unsigned flags = 0;
    call.flags = &flags;
    fpi_round(e, r, call_foreign, &call, mode);
    e->flags |= flags;
}

void fpi_cpu_map(struct evaluation *e, struct value *r, sources s, fpa_rm_t mode)
{
    struct foreign_call call = {.s = s};
    memcpy((void *)&call.function, &s[1]->bits, sizeof call.function);
    round_foreign(e, r, call, mode);
}

void fpi_cpu_reldiff(struct evaluation *e, struct value *r, sources s, fpa_rm_t mode)
{
    round_foreign(e, r, (struct foreign_call){.s = s}, mode);
}

void fpi_cpu_eq(struct evaluation *e, struct value *r, sources s, fpa_rm_t mode)
{
    (void)mode;
    fpi_cpu_set_integer(e, r, mpfr_eq(s[0]->number, s[1]->number, s[2]->bits) != 0);
}

void fpi_cpu_can_round(struct evaluation *e, struct value *r, sources s, fpa_rm_t mode)
{
    (void)mode;
    fpi_cpu_set_integer(e, r,
                        mpfr_can_round(s[0]->number, (mpfr_exp_t)s[1]->bits, (mpfr_rnd_t)s[2]->bits,
                                       (mpfr_rnd_t)s[3]->bits, (mpfr_prec_t)s[4]->bits) != 0);
}

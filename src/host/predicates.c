/* Properties of one float, as a float. */
#include "host/routines.h"

void fpi_cpu_is_among(struct evaluation *e, struct value *r, sources s, fpa_rm_t mode)
{
    (void)mode;
    fpi_cpu_set_integer(e, r, s[1]->bits >> s[0]->kind & 1);
}

void fpi_cpu_integer_p(struct evaluation *e, struct value *r, sources s, fpa_rm_t mode)
{
    (void)mode;
    fpi_cpu_set_integer(e, r, s[0]->kind != KIND_TINY && mpfr_integer_p(s[0]->number));
}

void fpi_cpu_signbit(struct evaluation *e, struct value *r, sources s, fpa_rm_t mode)
{
    (void)mode;
    fpi_cpu_set_integer(e, r, s[0]->kind != KIND_NAN && fpi_negative(s[0]));
}

void fpi_cpu_fits(struct evaluation *e, struct value *r, sources s, fpa_rm_t mode)
{
    MPFR_DECL_INIT(whole, 65);
    fpi_round_to_integer(whole, s[0], mode);
    fpi_cpu_set_integer(e, r, mpfr_number_p(whole) && mpfr_cmpabs_ui(whole, s[1 + fpi_negative(s[0])]->bits) <= 0);
}

void fpi_cpu_min_prec(struct evaluation *e, struct value *r, sources s, fpa_rm_t mode)
{
    (void)mode;
    fpi_cpu_set_signed(e, r, mpfr_min_prec(s[0]->number));
}

/* Comparisons of one element, and the operations that select by them: min, max and select. */
#include "host/routines.h"

static bool unordered(sources s)
{
    return s[0]->kind == KIND_NAN || s[1]->kind == KIND_NAN;
}

/* The sign of s[0] - s[1]. If either is NaN it is 0, and the erange flag is raised. */
static int order(struct evaluation *e, sources s)
{
    if (unordered(s)) {
        e->flags |= OUT_OF_RANGE;
        return 0;
    }
    int difference = rank_of(s[0]->kind, fpi_negative(s[0])) - rank_of(s[1]->kind, fpi_negative(s[1]));
    if (difference == 0 && s[0]->kind == KIND_REGULAR) difference = mpfr_cmp(s[0]->number, s[1]->number);
    return (difference > 0) - (difference < 0);
}

void fpi_cpu_cmp(struct evaluation *e, struct value *r, sources s, fpa_rm_t mode)
{
    (void)mode;
    r->bits = (uint64_t)order(e, s);
}

void fpi_cpu_cmpabs(struct evaluation *e, struct value *r, sources s, fpa_rm_t mode)
{
    struct value sizes[] = {*s[0], *s[1]};
    sizes[0].number->_mpfr_sign = sizes[1].number->_mpfr_sign = 1;
    fpi_cpu_cmp(e, r, (const struct value *[]){&sizes[0], &sizes[1]}, mode);
}

void fpi_cpu_sgn(struct evaluation *e, struct value *r, sources s, fpa_rm_t mode)
{
    fpi_cpu_cmp(e, r, (const struct value *[]){s[0], &(struct value){.kind = KIND_ZERO}}, mode);
}

void fpi_cpu_classify(struct evaluation *e, struct value *r, sources s, fpa_rm_t mode)
{
    (void)e, (void)mode;
    r->bits = (uint64_t)class_of(s[0]->kind, fpi_negative(s[0]));
}

/* Whether s[1] is less than s[0] (direction -1), or greater (1). -0 is less than +0, and a number beats NaN. */
static bool prefers_second(struct evaluation *e, sources s, int direction)
{
    if (unordered(s)) return s[0]->kind == KIND_NAN;
    const int by_class = class_of(s[1]->kind, fpi_negative(s[1])) - class_of(s[0]->kind, fpi_negative(s[0]));
    return (by_class != 0 ? by_class : -order(e, s)) * direction > 0;
}

void fpi_cpu_min(struct evaluation *e, struct value *r, sources s, fpa_rm_t mode)
{
    fpi_evaluate(e, OP_SET, r, &s[prefers_second(e, s, -1)], mode);
}

void fpi_cpu_max(struct evaluation *e, struct value *r, sources s, fpa_rm_t mode)
{
    fpi_evaluate(e, OP_SET, r, &s[prefers_second(e, s, 1)], mode);
}

void fpi_cpu_select(struct evaluation *e, struct value *r, sources s, fpa_rm_t mode)
{
    fpi_evaluate(e, OP_SET, r, &s[s[0]->kind != KIND_ZERO ? 1 : 2], mode);
}

void fpi_cpu_less(struct evaluation *e, struct value *r, sources s, fpa_rm_t mode)
{
    (void)mode;
    fpi_cpu_set_integer(e, r, !unordered(s) && order(e, s) < 0);
}

void fpi_cpu_lessequal(struct evaluation *e, struct value *r, sources s, fpa_rm_t mode)
{
    (void)mode;
    fpi_cpu_set_integer(e, r, !unordered(s) && order(e, s) <= 0);
}

void fpi_cpu_equal(struct evaluation *e, struct value *r, sources s, fpa_rm_t mode)
{
    (void)mode;
    fpi_cpu_set_integer(e, r, !unordered(s) && order(e, s) == 0);
}

void fpi_cpu_unordered(struct evaluation *e, struct value *r, sources s, fpa_rm_t mode)
{
    (void)mode;
    fpi_cpu_set_integer(e, r, unordered(s));
}

void fpi_cpu_lessgreater_p(struct evaluation *e, struct value *r, sources s, fpa_rm_t mode)
{
    (void)mode;
    fpi_cpu_set_integer(e, r, !unordered(s) && order(e, s) != 0);
}

void fpi_cpu_total_order_p(struct evaluation *e, struct value *r, sources s, fpa_rm_t mode)
{
    (void)mode;
    fpi_cpu_set_integer(e, r, unordered(s) ? s[1]->kind == KIND_NAN : !prefers_second(e, s, -1));
}

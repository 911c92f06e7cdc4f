/* Arguments at which a function has a zero, a pole or a rational value, or at which its kernel changes method. */
#include <math.h>
#include <stdlib.h>

#include "harness/functions/functions.h"

static mpfr_ptr varied_source(const struct draw *draw)
{
    return draw->sources[((const struct function *)draw->operation)->varied];
}

void solve_nearby(struct draw *draw, mpfr_srcptr target)
{
    enum { MOST_STEPS = 30 };
    mpfr_ptr x = varied_source(draw);
    if (!mpfr_regular_p(x) || labs(mpfr_get_exp(x)) > 2 * mpfr_get_prec(x)) return;
    const long prec = mpfr_get_prec(x) + draw->prec + 2 * labs(mpfr_get_exp(x)) + 32;
    mpfr_t at, step, miss, last_miss;
    mpfr_inits2(prec, at, step, miss, last_miss, (mpfr_ptr)NULL);
    mpfr_srcptr sources[MAX_SOURCES];
    for (int k = 0; k < MAX_SOURCES; k++) sources[k] = draw->sources[k] == x ? at : draw->sources[k];
    mpfr_set(at, x, MPFR_RNDN);
    mpfr_div_2ui(step, x, 24, MPFR_RNDN);
    for (int n = 0; n < MOST_STEPS && mpfr_regular_p(at) && labs(mpfr_get_exp(at) - mpfr_get_exp(x)) < 4; n++) {
        call_reference(draw->operation, miss, sources, MPFR_RNDN);
        mpfr_sub(miss, miss, target, MPFR_RNDN);
        if (n > 0) {
            mpfr_sub(last_miss, last_miss, miss, MPFR_RNDN);
            mpfr_div(last_miss, miss, last_miss, MPFR_RNDN);
            mpfr_mul(step, step, last_miss, MPFR_RNDN);
        }
        mpfr_swap(miss, last_miss);
        mpfr_add(at, at, step, MPFR_RNDN);
        if (mpfr_zero_p(step) ||
            (mpfr_regular_p(step) && n > 0 && mpfr_get_exp(step) < mpfr_get_exp(x) - mpfr_get_prec(x) - 4)) {
            mpfr_set(x, at, random_direction());
            break;
        }
    }
    mpfr_clears(at, step, miss, last_miss, (mpfr_ptr)NULL);
}

/* Sets the varied source, and any other array to a small number. */
static mpfr_ptr start_at(struct draw *draw, double value)
{
    for (int k = 0; k < source_count(draw->operation); k++)
        if (k != number_source(draw->operation)) mpfr_set_si(draw->sources[k], random_between(1, 3), MPFR_RNDN);
    mpfr_set_d(varied_source(draw), value, MPFR_RNDN);
    return varied_source(draw);
}

/* By nothing, by an ulp, or by any power of two that x's precision holds. */
static void move_aside(mpfr_ptr x)
{
    if (!mpfr_regular_p(x) || random_below(3) == 0) return;
    MPFR_DECL_INIT(distance, 1);
    const long under = random_coin() ? mpfr_get_prec(x) : random_between(1, mpfr_get_prec(x));
    mpfr_set_si_2exp(distance, random_sign(), mpfr_get_exp(x) - under, MPFR_RNDN);
    mpfr_add(x, x, distance, random_direction());
}

void zero_or_pole(struct draw *draw)
{
    const long far = random_coin() ? 5 : 2 * draw->prec;
    if (random_below(3) == 0) {
        move_aside(start_at(draw, (double)random_between(-far, 2)));
        return;
    }
    MPFR_DECL_INIT(zero, 1);
    mpfr_set_zero(zero, 1);
    mpfr_ptr x = start_at(draw, (double)random_between(-64 * smaller(far, 12), 64 * far) / 64 + 0.01);
    solve_nearby(draw, zero);
    move_aside(x);
}

/* The working width is the guard over the precision, or half as much again, and rounded up to whole lanes. */
void change_of_method(struct draw *draw)
{
    const long least = larger(draw->prec, source_prec(draw, 0)) * random_between(2, 3) / 2 + FUNCTION_GUARD;
    const long limbs = (least + 31) / 32 + random_between(0, 4);
    const double p = (double)draw->prec, width = 32 * (double)limbs;
    const double points[] = {0.5,
                             4,
                             sqrt((p + 2) * M_LN2),
                             M_PI * sqrt(floor(width * 9 / 128) + 1),
                             width / 4 + (double)random_between(-4, 4) / 2,
                             (width - p - 64) * M_LN2};
    const double near =
        points[random_below(LENGTH(points))] * (random_coin() ? 1 : 1 + 1e-4 * (double)random_between(-99, 99));
    move_aside(start_at(draw, random_below(3) ? near : -near));
}

void rational_result(struct draw *draw)
{
    const long number = number_source(draw->operation) < 0 ? 2 : labs(mpfr_get_si(draw->number, MPFR_RNDN) % 40);
    mpfr_ptr x = start_at(draw, 0);
    switch (random_below(5)) {
    case 0: mpfr_set_si(x, random_between(1, 3 + draw->prec / 3), MPFR_RNDN); break;
    case 1: /* a multiple of 15 degrees */
        mpfr_mul_si(x, number_source(draw->operation) < 0 ? draw->sources[0] : draw->number, random_between(-50, 50),
                    MPFR_RNDN);
        if (number_source(draw->operation) < 0) mpfr_set_si(x, 2 * random_between(-50, 50), MPFR_RNDN);
        mpfr_div_ui(x, x, 24, MPFR_RNDN);
        break;
    case 2:
        mpfr_ui_pow_ui(x, random_coin() ? 2 : 10, random_below((size_t)mpfr_get_prec(x) / 3 + 2), MPFR_RNDN);
        if (random_below(3) == 0) mpfr_ui_div(x, 1, x, MPFR_RNDN);
        mpfr_sub_ui(x, x, 1, MPFR_RNDN);
        break;
    default:
        random_pattern(draw->x, random_between(1, larger(1, mpfr_get_prec(x) / larger(number, 1))));
        mpz_pow_ui(draw->x, draw->x, (unsigned long)number);
        mpfr_set_z_2exp(x, draw->x, number * random_between(-30, 30), MPFR_RNDN);
    }
    if (random_below(4) == 0) move_aside(x);
}

void huge_argument(struct draw *draw)
{
    const long exponents[] = {13, FAR_EXPONENT, random_between(FAR_EXPONENT, UNREDUCED_EXPONENT), UNREDUCED_EXPONENT};
    mpfr_ptr x = start_at(draw, 0);
    random_significand(x, exponents[random_below(LENGTH(exponents))] + random_between(-2, 1));
    if (random_coin()) mpfr_neg(x, x, MPFR_RNDN);
}

#include "map.h"

#include "common/fail.h"
#include "common/team.h"

void parameters_clear(struct parameters *parameters)
{
    mpfr_clears(parameters->a, parameters->b, parameters->x0, parameters->y0, (mpfr_ptr)NULL);
}

fpa_prec_t widened(fpa_prec_t prec, fpa_prec_t more)
{
    return prec + more < FPA_PREC_MAX ? prec + more : FPA_PREC_MAX;
}

void init_scalar(fpa_ptr r, mpfr_srcptr value)
{
    require(fpa_init(r, 1, mpfr_get_prec(value)));
    require(fpa_fill_mpfr(r, value, FPA_RNDN));
}

void record_step(struct orbits *orbits)
{
    fpa_ptr x = orbits->x, y = orbits->y, t = orbits->t;
    fpa_sqr(t, x, FPA_RNDN);
    fpa_mul(t, orbits->a, t, FPA_RNDN);
    fpa_sub(t, y, t, FPA_RNDN);
    fpa_mul(y, orbits->b, x, FPA_RNDN);
    fpa_add_ui(x, t, 1, FPA_RNDN);
}

void orbits_init(struct orbits *orbits, const struct parameters *parameters, size_t count, bool own_a)
{
    const fpa_prec_t prec = mpfr_get_prec(parameters->a);
    /* An orbit that falls to zero must underflow as it does in MPFR. */
    require(fpa_set_options(FPA_OPT_MPFR_UNDERFLOW));
    if (own_a)
        require(fpa_init(orbits->a, count, prec));
    else
        init_scalar(orbits->a, parameters->a);
    init_scalar(orbits->b, parameters->b);
    require(fpa_init(orbits->x, count, prec));
    require(fpa_init(orbits->y, count, prec));
    require(fpa_init_temp(orbits->t, prec));
    require(fpa_loop_begin(orbits->step));
    record_step(orbits);
    require(fpa_loop_end(orbits->step));
}

void orbits_clear(struct orbits *orbits)
{
    fpa_loop_clear(orbits->step);
    fpa_clear(orbits->a);
    fpa_clear(orbits->b);
    fpa_clear(orbits->x);
    fpa_clear(orbits->y);
    fpa_clear(orbits->t);
}

void keep_orbits(struct archive *archive, struct orbits *orbits, size_t count)
{
    keep_elements(archive, orbits->x, count);
    keep_elements(archive, orbits->y, count);
}

/* The global indices of this rank's orbits. */
static void init_numbers(fpa_ptr numbers, size_t count)
{
    require(fpa_init(numbers, count, 64));
    require(fpa_index(numbers));
    if (team_size() == 1) return;
    require(fpa_mul_d(numbers, numbers, (double)team_size(), FPA_RNDN));
    require(fpa_add_d(numbers, numbers, (double)team_rank(), FPA_RNDN));
}

void orbits_start(struct orbits *orbits, const struct parameters *parameters, double spacing)
{
    fpa_t offsets; /* exact, for a spacing that is a power of two */
    init_numbers(offsets, fpa_count(orbits->x));
    require(fpa_mul_d(offsets, offsets, spacing, FPA_RNDN));
    require(fpa_fill_mpfr(orbits->x, parameters->x0, FPA_RNDN));
    require(fpa_sub(orbits->x, orbits->x, offsets, FPA_RNDN));
    require(fpa_fill_mpfr(orbits->y, parameters->y0, FPA_RNDN));
    fpa_clear(offsets);
}

void spread_a(struct orbits *orbits, mpfr_srcptr low, mpfr_srcptr high, double first, size_t parts)
{
    mpfr_t stride;
    mpfr_init2(stride, widened(fpa_get_prec(orbits->a), 64));
    mpfr_sub(stride, high, low, MPFR_RNDN);
    mpfr_div_ui(stride, stride, parts, MPFR_RNDN);

    fpa_t positions, strides, lows;
    init_numbers(positions, fpa_count(orbits->a));
    init_scalar(strides, stride);
    init_scalar(lows, low);
    require(fpa_add_d(positions, positions, first, FPA_RNDN));
    require(fpa_fma(orbits->a, positions, strides, lows, FPA_RNDN));
    fpa_clear(positions);
    fpa_clear(strides);
    fpa_clear(lows);
    mpfr_clear(stride);
}

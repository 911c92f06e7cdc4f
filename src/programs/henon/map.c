#include "map.h"

#include <stdlib.h>

static fpa_status_t init_scalar(fpa_ptr r, mpfr_srcptr value)
{
    const fpa_status_t status = fpa_init(r, 1, mpfr_get_prec(value));
    return status ? status : fpa_fill_mpfr(r, value, FPA_RNDN);
}

fpa_status_t orbits_init(struct orbits *orbits, const struct parameters *parameters, size_t count)
{
    const fpa_prec_t prec = mpfr_get_prec(parameters->a);
    *orbits = (struct orbits){0};
    /* An orbit that falls to zero must underflow as it does in MPFR. */
    fpa_status_t status = fpa_set_options(FPA_OPT_MPFR_UNDERFLOW);
    if (!status) status = init_scalar(orbits->a, parameters->a);
    if (!status) status = init_scalar(orbits->b, parameters->b);
    if (!status) status = fpa_init(orbits->one, 1, prec);
    if (!status) status = fpa_fill_ui(orbits->one, 1, FPA_RNDN);
    if (!status) status = fpa_init(orbits->x, count, prec);
    if (!status) status = fpa_init(orbits->y, count, prec);
    if (!status) status = fpa_init(orbits->t, count, prec);
    return status;
}

void orbits_clear(struct orbits *orbits)
{
    fpa_clear(orbits->a);
    fpa_clear(orbits->b);
    fpa_clear(orbits->one);
    fpa_clear(orbits->x);
    fpa_clear(orbits->y);
    fpa_clear(orbits->t);
}

/* Each orbit's distance from x0, exactly. */
static fpa_status_t init_offsets(fpa_ptr offsets, size_t count)
{
    fpa_status_t status = fpa_init(offsets, count, 53);
    if (status) return status;
    double *values = malloc(count * sizeof *values);
    if (!values) {
        fprintf(stderr, "fpa-henon: too little memory for the starts of %zu orbits\n", count);
        return FPA_ENOMEM;
    }
    for (size_t k = 0; k < count; k++) values[k] = (double)k * orbit_spacing;
    status = fpa_set_double(offsets, values);
    free(values);
    return status;
}

fpa_status_t orbits_start(struct orbits *orbits, const struct parameters *parameters)
{
    fpa_t offsets;
    fpa_status_t status = init_offsets(offsets, fpa_count(orbits->x));
    if (!status) status = fpa_fill_mpfr(orbits->x, parameters->x0, FPA_RNDN);
    if (!status) status = fpa_sub(orbits->x, orbits->x, offsets, FPA_RNDN);
    if (!status) status = fpa_fill_mpfr(orbits->y, parameters->y0, FPA_RNDN);
    fpa_clear(offsets);
    return status ? status : fpa_sync();
}

fpa_status_t orbits_advance(struct orbits *orbits, uint64_t steps)
{
    fpa_ptr x = orbits->x, y = orbits->y, t = orbits->t;
    fpa_status_t status = FPA_OK;
    for (uint64_t step = 0; !status && step < steps; step++) {
        status = fpa_sqr(t, x, FPA_RNDN);
        if (!status) status = fpa_mul(t, orbits->a, t, FPA_RNDN);
        if (!status) status = fpa_sub(t, y, t, FPA_RNDN);
        if (!status) status = fpa_mul(y, orbits->b, x, FPA_RNDN);
        if (!status) status = fpa_add(x, t, orbits->one, FPA_RNDN);
    }
    return status ? status : fpa_sync();
}

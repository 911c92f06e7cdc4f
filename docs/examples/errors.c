#include <fpa.h>

int main(void)
{
    fpa_t x, y, too_short;
    fpa_init(x, 3, 100);
    fpa_init(y, 3, 100);
    fpa_init(too_short, 2, 100);
    fpa_set_d(x, (const double[]){4, 0, -1}, FPA_RNDN);
    double out[3];

    /* A value outside the domain is no error. As in MPFR, it gives NaN and raises a flag. */
    fpa_sqrt(y, x, FPA_RNDN);
    fpa_status_t status = fpa_get_d(out, y, FPA_RNDN);
    unsigned flags = 0;
    fpa_get_flags(&flags);
    printf("ok %d, NaN flag %d: %g %g %g\n", status == FPA_OK, (flags & FPA_FLAG_NAN) != 0, out[0], out[1], out[2]);

    /* Lengths that disagree are an error. It reaches the read-back, though nothing checks it before. */
    fpa_add(y, x, too_short, FPA_RNDN); /* refused, so y is stale */
    fpa_mul(x, x, y, FPA_RNDN);         /* reads y, so x is stale too */
    status = fpa_get_d(out, x, FPA_RNDN);
    printf("stale %d: %g %g %g\n", status == FPA_ESTALE, out[0], out[1], out[2]);

    /* A refused call changes no value, so x still has its old ones. */
    fpa_clear_stale(x);
    status = fpa_get_d(out, x, FPA_RNDN);
    printf("ok %d: %g %g %g\n", status == FPA_OK, out[0], out[1], out[2]);

    fpa_clear(x);
    fpa_clear(y);
    fpa_clear(too_short);
    return status != FPA_OK;
}

/* Reference orbits for drawing the Mandelbrot set by perturbation, in the manner of Kalles Fraktaler. An orbit is
 * computed at full precision and kept as doubles, with the threshold of Pauldelbrot's test for glitches. */
#include <stdbool.h>

#include <mpfr.h>

#define GLITCH_TOLERANCE 1e-7

typedef struct {
    double re, im, glitch;
} orbit_point;

typedef struct {
    int max_iterations;
    int bits;
    double bailout_squared;
} orbit_settings;

static void reference_orbit(int index, orbit_point *points, int *lengths, mpfr_t *centre_re, mpfr_t *centre_im,
                            orbit_settings settings)
{
    orbit_point *orbit = &points[(size_t)index * (size_t)settings.max_iterations];
    mpfr_t xr, xi, sr, si, sum;
    mpfr_init2(xr, settings.bits);
    mpfr_init2(xi, settings.bits);
    mpfr_init2(sr, settings.bits);
    mpfr_init2(si, settings.bits);
    mpfr_init2(sum, settings.bits);
    mpfr_set_d(xr, 0.0, MPFR_RNDN);
    mpfr_set_d(xi, 0.0, MPFR_RNDN);
    mpfr_set_d(sr, 0.0, MPFR_RNDN);
    mpfr_set_d(si, 0.0, MPFR_RNDN);

    bool escaped = false;
    int n;
    for (n = 0; n < settings.max_iterations && !escaped; n++) {
        /* Three squares, since 2 xr xi = (xr + xi)^2 - xr^2 - xi^2. */
        mpfr_add(sum, xr, xi, MPFR_RNDN);
        mpfr_sqr(sum, sum, MPFR_RNDN);
        mpfr_sub(xr, sr, si, MPFR_RNDN);
        mpfr_add(xr, xr, centre_re[index], MPFR_RNDN);
        mpfr_sub(xi, sum, sr, MPFR_RNDN);
        mpfr_sub(xi, xi, si, MPFR_RNDN);
        mpfr_add(xi, xi, centre_im[index], MPFR_RNDN);
        mpfr_sqr(sr, xr, MPFR_RNDN);
        mpfr_sqr(si, xi, MPFR_RNDN);

        const double re = mpfr_get_d(xr, MPFR_RNDN), im = mpfr_get_d(xi, MPFR_RNDN);
        const double norm = re * re + im * im;
        orbit[n].re = re;
        orbit[n].im = im;
        orbit[n].glitch = norm * GLITCH_TOLERANCE;
        escaped = norm >= settings.bailout_squared;
    }
    lengths[index] = n;

    mpfr_clear(xr);
    mpfr_clear(xi);
    mpfr_clear(sr);
    mpfr_clear(si);
    mpfr_clear(sum);
}

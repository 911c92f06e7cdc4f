/* Many orbits of the Hénon map x' = 1 + y - a x^2, y' = b x, in the library's arrays. */
#ifndef FPA_HENON_MAP_H
#define FPA_HENON_MAP_H

#include <fpa.h>

/* All four have the precision of the computation. */
struct parameters {
    mpfr_t a, b, x0, y0;
};

/* Orbit k starts at (x0 - k * orbit_spacing, y0), rounded to nearest. So orbit 0 starts at x0 itself, even if it is -0.
 */
static const double orbit_spacing = 0x1p-32;

struct orbits {
    fpa_t a, b, one; /* one element each */
    fpa_t x, y, t;
};

/* These return the status of the first call that fails. `orbits_clear` is right after a failed init too. */
fpa_status_t orbits_init(struct orbits *orbits, const struct parameters *parameters, size_t count);
void orbits_clear(struct orbits *orbits);

/* Puts every orbit at its start. */
fpa_status_t orbits_start(struct orbits *orbits, const struct parameters *parameters);

/* Takes the steps, and waits for them. */
fpa_status_t orbits_advance(struct orbits *orbits, uint64_t steps);

#endif

/* Many orbits of the Hénon map x' = 1 + y - a x^2, y' = b x, in the library's arrays. */
#ifndef FPA_HENON_MAP_H
#define FPA_HENON_MAP_H

#include <stdbool.h>

#include "common/archive.h"

/* All four have the precision of the computation. */
struct parameters {
    mpfr_t a, b, x0, y0;
};

void parameters_clear(struct parameters *parameters);

/* The usual distance between the starts of neighbouring orbits. */
static const double orbit_spacing = 0x1p-32;

struct orbits {
    fpa_t a; /* one element, or one for each orbit */
    fpa_t b; /* one element */
    fpa_t x, y;
    fpa_t t;         /* a temporary */
    fpa_loop_t step; /* one step of the map in each iteration */
};

/* With `own_a`, the caller gives each orbit its a, by spread_a. */
void orbits_init(struct orbits *orbits, const struct parameters *parameters, size_t count, bool own_a);
void orbits_clear(struct orbits *orbits);

/* Saves or loads the points of `count` orbits, which are distributed over the ranks. */
void keep_orbits(struct archive *archive, struct orbits *orbits, size_t count);

/* In these two, k counts the orbits of all the ranks.
 * Orbit k starts at (x0 - k * spacing, y0), rounded to nearest. So orbit 0 starts at x0 itself, even if it is -0. */
void orbits_start(struct orbits *orbits, const struct parameters *parameters, double spacing);

/* Orbit k gets a = low + (high - low) (first + k) / parts, rounded from 64 more bits. */
void spread_a(struct orbits *orbits, mpfr_srcptr low, mpfr_srcptr high, double first, size_t parts);

/* Adds a step to the recording that is open. */
void record_step(struct orbits *orbits);

void init_scalar(fpa_ptr r, mpfr_srcptr value);

/* `prec` + `more`, or the most that the library allows. */
fpa_prec_t widened(fpa_prec_t prec, fpa_prec_t more);

#endif

/* The same orbits by the plain MPFR loop. */
#ifndef FPA_HENON_REFERENCE_H
#define FPA_HENON_REFERENCE_H

#include "map.h"

struct verdict {
    size_t different, first_different; /* orbits whose last points differ in any bit */
    double seconds;                    /* of the MPFR loop */
    int threads;
};

/* Compares all the ranks' orbits, which have taken `steps` from their starts, with MPFR's. */
struct verdict verify_orbits(const struct orbits *orbits, const struct parameters *parameters, uint64_t steps);

#endif

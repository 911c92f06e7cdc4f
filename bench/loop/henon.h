/* Orbits of the Hénon map at (1.4, 0.3), five calls a step: recorded, plain, and by MPFR. */
#ifndef BENCH_HENON_H
#define BENCH_HENON_H

#include <stdbool.h>

#include <fpa.h>

struct orbits {
    fpa_t a, b; /* one element each */
    fpa_t x, y;
    fpa_t t, temporary; /* for the plain calls, and for the recording */
    fpa_loop_t step;
    uint64_t steps; /* taken since the start */
};

/* Every value is NaN, and nothing is recorded yet. */
void orbits_init(struct orbits *orbits, fpa_prec_t bits, size_t count);
void orbits_clear(struct orbits *orbits);

/* Sets the parameters, and puts each orbit at a start of its own. */
void orbits_start(struct orbits *orbits);

/* Records the step anew, under the lanes and the method now in force. */
void orbits_record(struct orbits *orbits);

/* Neither waits. */
void run_recorded(struct orbits *orbits, uint64_t steps);
void run_plain(struct orbits *orbits, uint64_t steps);

/* The first `count` orbits from their starts, an orbit at a time: the fastest way to use MPFR. */
void run_mpfr_orbits(fpa_prec_t bits, size_t count, uint64_t steps, bool all_threads);

/* Compares a sample with MPFR, and names the first difference on stderr. */
bool orbits_are_right(const struct orbits *orbits);

#endif

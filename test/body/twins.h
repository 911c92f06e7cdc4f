/* Two equal arrays of mpfr_t: one for FPA_PARALLEL_FOR, and one for the plain loop that it must agree with. */
#ifndef FPA_TEST_BODY_TWINS_H
#define FPA_TEST_BODY_TWINS_H

#include <fpa_parallel.h>

#include "harness/suite.h"

struct twins {
    size_t count;
    mpfr_t *got, *want;
};

/* Element i is (i + 1) / 7. */
struct twins make_twins(size_t count, mpfr_prec_t prec);

/* Gives got[i] the precision and the value of want[i]. */
void match_twin(const struct twins *twins, size_t i);

bool are_identical(mpfr_srcptr a, mpfr_srcptr b);

/* Compares the two, precisions and the signs of zeros included, and frees them. */
#define EXPECT_TWINS(twins) expect_twins(twins, #twins, __FILE__, __LINE__)
void expect_twins(struct twins twins, const char *name, const char *file, int line);

/* The loop succeeds, and a GPU leaves that many iterations to the host. */
#define RUNS(left, ...)                                                                                                \
    do {                                                                                                               \
        const uint64_t before = fpa_left_to_host();                                                                    \
        CALL_IN_RANGE(FPA_PARALLEL_FOR(__VA_ARGS__));                                                                  \
        const uint64_t were_left = fpa_left_to_host() - before;                                                        \
        const uint64_t fewest = on_gpu() ? (uint64_t)(left) : 0;                                                       \
        EXPECT(were_left == fewest || (were_left > fewest && on_gpu() && !only_on_gpu()),                              \
               "%lu iterations were left to the host", were_left);                                                     \
    } while (0)

/* NOLINTNEXTLINE(bugprone-macro-parentheses): it declares i */
#define FOR(i, n) for (size_t i = 0; i < (size_t)(n); i++)
#define N MPFR_RNDN

#endif

/* Runs each port of docs/guide/porting.md beside its MPFR original. */
#include "porting.h"

#include <stdbool.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <unistd.h>

enum { COUNT = 45, PREC = 200, STEPS = 60, COLLATZ_LIMIT = 111 };

typedef fpa_status_t logistic_port(mpfr_t *, mpfr_t *, size_t, uint64_t, fpa_prec_t);

/* Most of these orbits are chaotic, so an error in any step would stay. */
static bool logistic_agrees(logistic_port *port)
{
    mpfr_t r[COUNT], expected[COUNT], got[COUNT];
    for (int i = 0; i < COUNT; i++) {
        mpfr_inits2(PREC, r[i], expected[i], got[i], (mpfr_ptr)NULL);
        mpfr_set_d(r[i], 3.99 - 0.005 * i, MPFR_RNDN);
        mpfr_set_d(expected[i], 0.3, MPFR_RNDN);
        mpfr_set_d(got[i], 0.3, MPFR_RNDN);
    }
    logistic_mpfr(expected, r, COUNT, STEPS, PREC);
    bool agrees = port(got, r, COUNT, STEPS, PREC) == FPA_OK;
    for (int i = 0; i < COUNT; i++) {
        agrees &= mpfr_equal_p(got[i], expected[i]) && mpfr_cmp_d(got[i], 0.3) != 0;
        mpfr_clears(r[i], expected[i], got[i], (mpfr_ptr)NULL);
    }
    return agrees;
}

/* 1 takes no step, 7 takes 16, and 54 would take 112, which is past the limit. */
static bool collatz_agrees(void)
{
    uint64_t starts[2 * COUNT], expected[2 * COUNT], got[2 * COUNT];
    for (uint64_t i = 0; i < 2 * COUNT; i++) starts[i] = i + 1;
    collatz_mpfr(expected, starts, 2 * COUNT, COLLATZ_LIMIT, PREC);
    return collatz_recorded(got, starts, 2 * COUNT, COLLATZ_LIMIT, PREC) == FPA_OK &&
           memcmp(got, expected, sizeof got) == 0 && got[0] == 0 && got[6] == 16 && got[53] == COLLATZ_LIMIT;
}

/* The address space has room for two of the arrays, and not for the third. */
static bool a_refusal_reaches_the_read_back(void)
{
    enum { MANY = 8192 }; /* 64 MiB an array */
    static mpfr_t x[MANY], r[MANY];
    for (int i = 0; i < MANY; i++) {
        mpfr_init_set_d(x[i], 0.3, MPFR_RNDN);
        mpfr_init_set_d(r[i], 3.9, MPFR_RNDN);
    }
    char sizes[64] = "";
    struct rlimit old, tight;
    FILE *f = fopen("/proc/self/statm", "r");
    if (!f || !fgets(sizes, sizeof sizes, f) || fclose(f) != 0 || getrlimit(RLIMIT_AS, &old) != 0) return false;
    tight =
        (struct rlimit){strtoul(sizes, NULL, 10) * (rlim_t)sysconf(_SC_PAGESIZE) + ((rlim_t)170 << 20), old.rlim_max};
    bool reaches = setrlimit(RLIMIT_AS, &tight) == 0 && logistic_plain(x, r, MANY, STEPS, FPA_PREC_MAX) == FPA_ESTALE;
    reaches &= setrlimit(RLIMIT_AS, &old) == 0;
    for (int i = 0; i < MANY; i++) {
        reaches &= mpfr_nan_p(x[i]);
        mpfr_clears(x[i], r[i], (mpfr_ptr)NULL);
    }
    return reaches;
}

static bool report(const char *name, bool agrees)
{
    printf("%s: %s\n", name, agrees ? "agrees with MPFR" : "FAILED");
    return agrees;
}

int main(void)
{
    bool good = report("logistic_plain", logistic_agrees(logistic_plain));
    good &= report("logistic_parallel", logistic_agrees(logistic_parallel));
    good &= report("logistic_recorded", logistic_agrees(logistic_recorded));
    good &= report("collatz_recorded", collatz_agrees());
    if (strcmp(fpa_backend_name(), "cpu") == 0 && !a_refusal_reaches_the_read_back()) {
        printf("logistic_plain: FAILED to report an array that did not fit\n");
        good = false;
    }
    return good ? EXIT_SUCCESS : EXIT_FAILURE;
}

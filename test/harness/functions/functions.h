/* The elementary functions as rows for the differential harness. */
#ifndef FPA_TEST_FUNCTIONS_H
#define FPA_TEST_FUNCTIONS_H

#include "harness/real/trial.h"

/* A kernel works at its widest precision plus the guard, or for pow its own, in whole quads of each lane. One lane at
 * LEAST_GUARD_PREC has no bit to spare, and tests that are not about layouts share its kernels. */
enum { FUNCTION_GUARD = 96, POWER_GUARD = 128, LEAST_GUARD_PREC = 160 };

/* From this exponent on, sin, cos and tan leave an argument to the host. */
enum { UNREDUCED_EXPONENT = 16386 };

/* From this one on, a kernel reduces it by the long constant. */
enum { FAR_EXPONENT = 57, TAME_EXPONENT = 20000 };

/* The inverse image of a breakpoint, rounded to P bits, mostly gives a result with a run that ends at bit P, which any
 * guard decides. The run is longer where the function is flat, or where its series has short first terms. */
enum long_runs {
    NO_LONG_RUNS,
    FLAT_AT_ZERO,     /* f(0) + c x */
    LEVEL_AT_ZERO,    /* f(0) + c x^2 */
    LEVEL_AT_HALF_PI, /* 1 - (x - pi/2)^2 / 2 */
    FLAT_FAR_OUT,     /* pi/2 - 1/x */
    SATURATING,       /* e^x - 1, for negative x */
    SERIES_AT_ZERO,   /* x + c x^2 */
    ODD_SERIES,       /* x + c x^3 */
    SERIES_AT_ONE
};

struct function {
    struct operation operation; /* first, so that a family finds the rest from draw->operation */

    /* A row sets one, or none for the secant method. The second sets sources[varied] for the result, given the other
     * source. */
    int (*inverse)(mpfr_ptr x, mpfr_srcptr result, mpfr_rnd_t mode);
    void (*invert)(const mpfr_ptr *sources, mpfr_srcptr result);
    int varied;

    enum long_runs long_runs;
    int guard;     /* if it is not FUNCTION_GUARD */
    bool special;  /* MPFR is slow, so it gets fewer cases */
    bool periodic; /* MPFR takes pi to as many bits as the exponent says, so families keep that small */
    bool tame;     /* its time grows with exponents of either sign, an infinitesimal's too */
    bool power;    /* pow, pow_ui or pow_si */
    bool core;     /* these few run every core, and are tested in more layouts */
    bool defers;   /* its long runs must reach the host */
};

typedef fpa_status_t (*pair_call)(fpa_ptr s, fpa_ptr c, fpa_srcptr x, fpa_rm_t mode);

/* Their `families` are empty. sin_cos and sinh_cosh have two rows each, one for each result. */
extern const struct function functions[];
extern const size_t function_count;
const struct function *find_function(const char *name);

/* A kernel must decide every ordinary argument itself. */
extern const struct input_family ordinary_arguments[], hard_arguments[], long_run_arguments[];

/* Family builders: near a zero, a pole or a change of method; with a rational result; and far out. */
void zero_or_pole(struct draw *draw);
void change_of_method(struct draw *draw);
void rational_result(struct draw *draw);
void huge_argument(struct draw *draw);

/* Moves the varied source by the secant method until the function is `target`, if it comes there from nearby. */
void solve_nearby(struct draw *draw, mpfr_srcptr target);

/* Moves x to within TAME_EXPONENT, if MPFR would take too long. */
void keep_affordable(const struct function *function, mpfr_ptr x);

/* The row with these families. It must outlive its batches. */
struct function with_families(const struct function *function, const struct input_family *first,
                              const struct input_family *second);

/* Runs the trial, and returns how many elements were left to the host. */
uint64_t left_by_trial(const struct batch *batch, struct trial trial);

/* Fails unless a GPU has left so many elements to the host since the count was `before`, or the CPU back end none. */
void expect_left(uint64_t before, uint64_t least, uint64_t most, const char *what);

#endif

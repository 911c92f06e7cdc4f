/* An integral to `size` digits, in at most `steps` levels. The sums are made on the host. */
#include <math.h>

#include "bodies/program.h"

#include "texts/tanh_sinh.h"
FPA_SOURCE_FILE(text, "texts/tanh_sinh.h")

enum { TERMS, SCALARS };
enum { HALF_PI, SUM, PREVIOUS_SUM, SCRATCH, SCALAR_COUNT = SCRATCH + 3 };

void tanh_sinh_integrand(mpfr_ptr y, mpfr_ptr x, mpfr_ptr a, mpfr_ptr b)
{
    integrand(y, x, a, b);
}

/* The pairs of nodes that a level adds, before the weights become negligible. */
static long pairs_at(const struct run *run, long level)
{
    const double last = ldexp(asinh((double)(run->sizes.size + 10) * M_LN10 / M_PI), (int)level);
    return (long)(level == 1 ? last : (last + 1) / 2);
}

static void prepare(struct run *run)
{
    long pairs = 0;
    for (long level = 1; level <= run->sizes.steps; level++) pairs += pairs_at(run, level);
    add_numbers(run, TERMS, "terms", 2 * pairs, run->sizes.bits);
    add_numbers(run, SCALARS, "scalars", SCALAR_COUNT, run->sizes.bits);
}

static fpa_status_t compute_terms(struct run *run, mpfr_t *terms, long level)
{
    const long pairs = pairs_at(run, level), bits = run->sizes.bits;
    mpfr_ptr half_pi = run->arrays[SCALARS].numbers[HALF_PI];
    if (run->way == BY_PARALLEL_FOR)
        return FPA_PARALLEL_FOR(text, node_pair, pairs, FPA_OUT(terms, 2 * pairs), FPA_IN(half_pi, 1), level, bits);
    PLAIN_FOR(run, pairs, dynamic) node_pair(i, terms, half_pi, level, bits);
    return FPA_OK;
}

/* Each level doubles the correct digits, so half of them must agree. */
static bool has_converged(const struct run *run, mpfr_srcptr sum, mpfr_srcptr previous)
{
    MPFR_DECL_INIT(change, 53);
    mpfr_sub(change, sum, previous, MPFR_RNDN);
    return mpfr_zero_p(change) ||
           (double)(mpfr_get_exp(sum) - mpfr_get_exp(change)) > (double)run->sizes.size * 3.33 / 2 + 8;
}

static fpa_status_t loop(struct run *run)
{
    mpfr_t *v = run->arrays[SCALARS].numbers, *terms = run->arrays[TERMS].numbers;
    mpfr_const_pi(v[HALF_PI], MPFR_RNDN);
    mpfr_div_2si(v[HALF_PI], v[HALF_PI], 1, MPFR_RNDN);
    mpfr_set_d(v[SCRATCH], .5, MPFR_RNDN);
    integrand(v[SUM], v[SCRATCH], v[SCRATCH + 1], v[SCRATCH + 2]);
    mpfr_mul(v[SUM], v[SUM], v[HALF_PI], MPFR_RNDN);
    mpfr_div_2si(v[SUM], v[SUM], 1, MPFR_RNDN);

    for (long level = 1; level <= run->sizes.steps; level++) {
        const fpa_status_t status = compute_terms(run, terms, level);
        if (status != FPA_OK) return status;
        mpfr_set(v[PREVIOUS_SUM], v[SUM], MPFR_RNDN);
        mpfr_div_2si(v[SUM], v[SUM], 1, MPFR_RNDN);
        for (long k = 2 * pairs_at(run, level); k > 0; k--) mpfr_add(v[SUM], v[SUM], *terms++, MPFR_RNDN);
        if (has_converged(run, v[SUM], v[PREVIOUS_SUM])) break;
    }
    return FPA_OK;
}

/* The precision is that of the digits, and 64 bits more. */
const struct program tanh_sinh_program = {
    .name = "tanh-sinh",
    .small = {.size = 20, .steps = 3, .bits = 130},
    .full = {.size = 1000, .steps = 9, .bits = 3386},
    .prepare = prepare,
    .loop = loop,
};

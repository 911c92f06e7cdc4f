/* Normal and exponential random numbers. They are correctly rounded functions of uniform ones, so every back end gives
 * the same bits. */
#include "abi/random.h"
#include "api/call.h"

enum { EXTRA_BITS = 64 };

/* Each has a seed of its own, so that one seed gives unrelated numbers of each distribution. */
enum stream { OF_EXPONENTIAL, OF_RADIUS, OF_ANGLE };

static fpa_status_t apply(enum opcode code, fpa_srcptr r, const struct argument *sources, fpa_rm_t mode)
{
    return fpi_call_to_array(code, r, FORMAT_REAL, sources, mode);
}

/* Makes u, for a result like r of `prec` bits, and fills it. */
static fpa_status_t init_uniform(fpa_ptr u, fpa_srcptr r, fpa_prec_t prec, uint64_t seed, enum stream stream)
{
    FPI_TRY(
        fpi_init_intermediate(u, r->array->shape, prec < FPA_PREC_MAX - EXTRA_BITS ? prec + EXTRA_BITS : FPA_PREC_MAX));
    return apply(OP_URANDOM, u, SOURCES(WORD(random_word(seed, UINT64_MAX, stream))), FPA_RNDN);
}

/* u = log(1 - u) */
static fpa_status_t take_logarithm(fpa_ptr u)
{
    FPI_TRY(apply(OP_NEG, u, SOURCES(ARRAY(u)), FPA_RNDN));
    return apply(OP_LOG1P, u, SOURCES(ARRAY(u)), FPA_RNDN);
}

static fpa_status_t draw_exponential(fpa_ptr r, fpa_ptr u, uint64_t seed, fpa_rm_t mode)
{
    FPI_TRY(fpi_check_result(r, FORMAT_REAL, mode));
    FPI_TRY(init_uniform(u, r, r->array->storage->prec, seed, OF_EXPONENTIAL));
    FPI_TRY(take_logarithm(u));
    return apply(OP_NEG, r, SOURCES(ARRAY(u)), mode);
}

fpa_status_t fpa_erandom(fpa_ptr r, uint64_t seed, fpa_rm_t rnd)
{
    fpa_t u = {{NULL}};
    const fpa_status_t status = draw_exponential(r, u, seed, rnd);
    fpa_clear(u);
    return fpi_report_write(__func__, status, r);
}

enum { RADIUS, ANGLE, SINE, SCRATCH_ARRAYS };

/* sqrt(-2 log(1 - u)) times the cosine and the sine of a uniform angle. */
static fpa_status_t draw_normal(fpa_ptr r, fpa_ptr second, fpa_t *scratch, uint64_t seed, fpa_rm_t mode)
{
    FPI_TRY(fpi_check_result(r, FORMAT_REAL, mode));
    fpa_prec_t prec = r->array->storage->prec;
    if (second) {
        FPI_TRY(fpi_take_results((struct operand[2]){0}, ARRAY(r), ARRAY(second)));
        if (second->array->storage->prec > prec) prec = second->array->storage->prec;
    }
    const int64_t minus_two = -2, one_turn = 1;
    fpa_ptr radius = scratch[RADIUS], angle = scratch[ANGLE], sine = scratch[SINE];
    FPI_TRY(init_uniform(radius, r, prec, seed, OF_RADIUS));
    FPI_TRY(init_uniform(angle, r, prec, seed, OF_ANGLE));
    if (second) FPI_TRY(fpi_init_intermediate(sine, r->array->shape, angle->array->storage->prec));
    FPI_TRY(take_logarithm(radius));
    FPI_TRY(apply(OP_MUL_SHORT, radius, SOURCES(ARRAY(radius), NUMBER(minus_two, FORMAT_INT64)), FPA_RNDN));
    FPI_TRY(apply(OP_SQRT, radius, SOURCES(ARRAY(radius)), FPA_RNDN));
    if (second) FPI_TRY(apply(OP_SINU, sine, SOURCES(ARRAY(angle), NUMBER(one_turn, FORMAT_UINT64)), FPA_RNDN));
    FPI_TRY(apply(OP_COSU, angle, SOURCES(ARRAY(angle), NUMBER(one_turn, FORMAT_UINT64)), FPA_RNDN));
    FPI_TRY(apply(OP_MUL, r, SOURCES(ARRAY(radius), ARRAY(angle)), mode));
    return second ? apply(OP_MUL, second, SOURCES(ARRAY(radius), ARRAY(sine)), mode) : FPA_OK;
}

static fpa_status_t normal(const char *call, fpa_ptr r, fpa_ptr second, uint64_t seed, fpa_rm_t mode)
{
    fpa_t scratch[SCRATCH_ARRAYS] = {0};
    const fpa_status_t status = draw_normal(r, second, scratch, seed, mode);
    for (int k = 0; k < SCRATCH_ARRAYS; k++) fpa_clear(scratch[k]);
    return fpi_report_writes(call, status, r, second);
}

fpa_status_t fpa_nrandom(fpa_ptr r, uint64_t seed, fpa_rm_t rnd)
{
    return normal(__func__, r, NULL, seed, rnd);
}

fpa_status_t fpa_grandom(fpa_ptr r, fpa_ptr second, uint64_t seed, fpa_rm_t rnd)
{
    return normal(__func__, r, second, seed, rnd);
}

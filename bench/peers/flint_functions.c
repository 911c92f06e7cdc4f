/* The elementary functions of Arb, in an OpenMP loop. Those of nfloat only wrap them, and are slower. */
#include <errno.h>
#include <stdlib.h>
#include <string.h>

#include "peers/flint_trial.h"

/* After mpfr.h, so that the conversions are declared. */
#include <flint/arb.h>
#include <flint/fmpz.h>

enum { SAMPLE_SIZE = 32 };

const char *flint_release(void)
{
    return flint_version;
}

static void binary_log(arb_t r, const arb_t x, slong bits)
{
    arb_log_base_ui(r, x, 2, bits);
}

static void decimal_log(arb_t r, const arb_t x, slong bits)
{
    arb_log_base_ui(r, x, 10, bits);
}

static void power(arb_t r, const arb_t x, slong bits)
{
    arb_pow_ui(r, x, TIMED_POWER, bits);
}

static void inverse_power(arb_t r, const arb_t x, slong bits)
{
    const fmpz exponent = -TIMED_POWER;
    arb_pow_fmpz(r, x, &exponent, bits);
}

/* Arb has no root of a negative number. */
static void cube_root(arb_t r, const arb_t x, slong bits)
{
    arb_abs(r, x);
    arb_root_ui(r, r, 3, bits);
    if (arb_is_negative(x)) arb_neg(r, r);
}

/* One of the three is not null. */
static const struct arb_function {
    const char *name;
    void (*unary)(arb_t, const arb_t, slong);
    void (*binary)(arb_t, const arb_t, const arb_t, slong);
    void (*pair)(arb_t, arb_t, const arb_t, slong);
} arb_functions[] = {
    {"exp", .unary = arb_exp},          {"expm1", .unary = arb_expm1},
    {"log", .unary = arb_log},          {"log2", .unary = binary_log},
    {"log10", .unary = decimal_log},    {"log1p", .unary = arb_log1p},
    {"pow", .binary = arb_pow},         {"pow_ui", .unary = power},
    {"pow_si", .unary = inverse_power}, {"sin", .unary = arb_sin},
    {"cos", .unary = arb_cos},          {"sin_cos", .pair = arb_sin_cos},
    {"tan", .unary = arb_tan},          {"asin", .unary = arb_asin},
    {"acos", .unary = arb_acos},        {"atan", .unary = arb_atan},
    {"atan2", .binary = arb_atan2},     {"sinh", .unary = arb_sinh},
    {"cosh", .unary = arb_cosh},        {"sinh_cosh", .pair = arb_sinh_cosh},
    {"tanh", .unary = arb_tanh},        {"asinh", .unary = arb_asinh},
    {"acosh", .unary = arb_acosh},      {"atanh", .unary = arb_atanh},
    {"cbrt", .unary = cube_root},       {"hypot", .binary = arb_hypot},
    {"gamma", .unary = arb_gamma},      {"sec", .unary = arb_sec},
    {"csc", .unary = arb_csc},          {"cot", .unary = arb_cot},
    {"sech", .unary = arb_sech},        {"csch", .unary = arb_csch},
    {"coth", .unary = arb_coth},        {"digamma", .unary = arb_digamma},
    {"sinpi", .unary = arb_sin_pi},     {"cospi", .unary = arb_cos_pi},
    {"tanpi", .unary = arb_tan_pi},     {"lngamma", .unary = arb_lgamma},
    {"agm", .binary = arb_agm},
};

static const struct arb_function *arb_function_named(const char *name)
{
    for (size_t i = 0; i < sizeof arb_functions / sizeof *arb_functions; i++)
        if (strcmp(name, arb_functions[i].name) == 0) return &arb_functions[i];
    return NULL;
}

/* Each thread has a copy, with its own results. */
struct calls {
    const struct arb_function *f;
    fpa_prec_t bits;
    size_t distinct;
    mpfr_t *pools[MOST_ARGUMENTS];
    arb_ptr arguments[MOST_ARGUMENTS], results;
};

static void call_arb(void *context, size_t i)
{
    const struct calls *c = context;
    i %= c->distinct;
    if (c->f->unary)
        c->f->unary(c->results, c->arguments[0] + i, c->bits);
    else if (c->f->binary)
        c->f->binary(c->results, c->arguments[0] + i, c->arguments[1] + i, c->bits);
    else
        c->f->pair(c->results, c->results + 1, c->arguments[0] + i, c->bits);
}

/* Near a zero of the function, Arb's error is absolute. So the bound is relative to |expected| + 1. */
static bool is_close(arb_srcptr got, mpfr_srcptr expected, const struct calls *c)
{
    mpfr_t error, bound;
    mpfr_inits2(c->bits, error, bound, NULL);
    arf_get_mpfr(error, arb_midref(got), MPFR_RNDN);
    mpfr_sub(error, error, expected, MPFR_RNDN);
    mpfr_abs(bound, expected, MPFR_RNDN);
    mpfr_add_ui(bound, bound, 1, MPFR_RNDN);
    mpfr_mul_2si(bound, bound, FLINT_SLACK_BITS - c->bits, MPFR_RNDN);
    const bool close = mpfr_number_p(error) && mpfr_cmpabs(error, bound) <= 0;
    if (!close)
        mpfr_fprintf(stderr, "%s: FLINT's %s at %ld bits has an error of %.3Re, which is over %.3Re\n",
                     program_invocation_short_name, c->f->name, c->bits, error, bound);
    mpfr_clears(error, bound, NULL);
    return close;
}

static bool sample_is_close(const struct timed_function *f, struct calls *c)
{
    mpfr_t *expected = make_pool(MOST_RESULTS, c->bits);
    bool close = true;
    for (size_t n = 0; close && n < SAMPLE_SIZE; n++) {
        const size_t i = sample_position(n, c->distinct);
        call_arb(c, i);
        call_mpfr_function(f, expected, (mpfr_srcptr[]){c->pools[0][i], c->pools[1][i]});
        for (int k = 0; k <= f->paired; k++) close &= is_close(c->results + k, expected[k], c);
    }
    free(expected);
    return close;
}

static arb_ptr convert(const struct values *values)
{
    arb_ptr balls = _arb_vec_init((slong)values->distinct);
#pragma omp parallel for schedule(static)
    for (size_t i = 0; i < values->distinct; i++) arf_set_mpfr(arb_midref(balls + i), values->pool[i]);
    return balls;
}

struct flint_outcome time_flint_function(const struct timed_function *f, struct function_data *data, double budget)
{
    struct calls shared = {arb_function_named(f->name), .bits = data->bits};
    if (!shared.f || data->bits < FLINT_BITS_MIN) return (struct flint_outcome){0};
    for (int k = 0; k < MOST_ARGUMENTS; k++) {
        const struct values *values = function_argument(f, data, k);
        shared.distinct = values->distinct;
        shared.pools[k] = values->pool;
        shared.arguments[k] = convert(values);
    }

    double rate = 0;
    bool close = true;
#pragma omp parallel reduction(+ : rate)
    {
        struct calls own = shared;
        own.results = _arb_vec_init(MOST_RESULTS);
        /* Arb's constants and tables belong to a thread, and which it needs depends on the argument. */
        for (size_t n = 0; n < SAMPLE_SIZE; n++) call_arb(&own, sample_position(n, own.distinct));
        rate += thread_rate(call_arb, &own, budget);
#pragma omp barrier
#pragma omp single
        close = sample_is_close(f, &own);
        _arb_vec_clear(own.results, MOST_RESULTS);
    }
    for (int k = 0; k < MOST_ARGUMENTS; k++) _arb_vec_clear(shared.arguments[k], (slong)shared.distinct);
    return (struct flint_outcome){close ? rate : 0, .wrong = !close};
}

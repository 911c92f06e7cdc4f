#include "functions/function_operations.h"

#include <math.h>
#include <string.h>

#include "functions/kepler.h"
#include "gpu/runtime/hooks.h"
#include "harness/fail.h"
#include "harness/timing.h"

enum { EMULATOR_COUNT = 32, LEAST_COUNT = 64 };

/* Defines NAME_call and NAME_by_mpfr, of r and x, for a function with a further argument. */
#define WITH_ARGUMENTS(name, ...)                                                                                      \
    static fpa_status_t name##_call(fpa_ptr r, fpa_srcptr x, fpa_rm_t rnd)                                             \
    {                                                                                                                  \
        return fpa_##name(r, __VA_ARGS__, rnd);                                                                        \
    }                                                                                                                  \
    static int name##_by_mpfr(mpfr_ptr r, mpfr_srcptr x, mpfr_rnd_t rnd)                                               \
    {                                                                                                                  \
        return mpfr_##name(r, __VA_ARGS__, rnd);                                                                       \
    }
WITH_ARGUMENTS(pow_ui, x, TIMED_POWER)
WITH_ARGUMENTS(pow_si, x, -TIMED_POWER)
WITH_ARGUMENTS(compound_si, x, TIMED_POWER)
WITH_ARGUMENTS(rootn_ui, x, TIMED_ORDER)
WITH_ARGUMENTS(jn, TIMED_ORDER, x)
WITH_ARGUMENTS(sinu, x, 360)
WITH_ARGUMENTS(atanu, x, 360)

const struct timed_function timed_functions[TIMED_FUNCTIONS] = {
    {"exp", {SIGNED}, .unary = {fpa_exp, mpfr_exp}},
    {"exp2", {SIGNED}, .unary = {fpa_exp2, mpfr_exp2}},
    {"exp10", {SIGNED}, .unary = {fpa_exp10, mpfr_exp10}},
    {"expm1", {SIGNED}, .unary = {fpa_expm1, mpfr_expm1}},
    {"log", {POSITIVE}, .unary = {fpa_log, mpfr_log}},
    {"log2", {POSITIVE}, .unary = {fpa_log2, mpfr_log2}},
    {"log10", {POSITIVE}, .unary = {fpa_log10, mpfr_log10}},
    {"log1p", {POSITIVE}, .unary = {fpa_log1p, mpfr_log1p}},
    {"pow", {POSITIVE, OTHER_SIGNED}, .binary = {fpa_pow, mpfr_pow}},
    {"pow_ui", {SIGNED}, .unary = {pow_ui_call, pow_ui_by_mpfr}},
    {"pow_si", {SIGNED}, .unary = {pow_si_call, pow_si_by_mpfr}},
    {"sin", {SIGNED}, .unary = {fpa_sin, mpfr_sin}},
    {"cos", {SIGNED}, .unary = {fpa_cos, mpfr_cos}},
    {"sin_cos", {SIGNED}, .pair = {fpa_sin_cos, mpfr_sin_cos}, .paired = true},
    {"tan", {SIGNED}, .unary = {fpa_tan, mpfr_tan}},
    {"asin", {WITHIN_ONE}, .unary = {fpa_asin, mpfr_asin}},
    {"acos", {WITHIN_ONE}, .unary = {fpa_acos, mpfr_acos}},
    {"atan", {SIGNED}, .unary = {fpa_atan, mpfr_atan}},
    {"atan2", {SIGNED, OTHER_SIGNED}, .binary = {fpa_atan2, mpfr_atan2}},
    {"sinh", {SIGNED}, .unary = {fpa_sinh, mpfr_sinh}},
    {"cosh", {SIGNED}, .unary = {fpa_cosh, mpfr_cosh}},
    {"sinh_cosh", {SIGNED}, .pair = {fpa_sinh_cosh, mpfr_sinh_cosh}, .paired = true},
    {"tanh", {SIGNED}, .unary = {fpa_tanh, mpfr_tanh}},
    {"asinh", {SIGNED}, .unary = {fpa_asinh, mpfr_asinh}},
    {"acosh", {OVER_ONE}, .unary = {fpa_acosh, mpfr_acosh}},
    {"atanh", {WITHIN_ONE}, .unary = {fpa_atanh, mpfr_atanh}},
    {"cbrt", {SIGNED}, .unary = {fpa_cbrt, mpfr_cbrt}},
    {"hypot", {SIGNED, OTHER_SIGNED}, .binary = {fpa_hypot, mpfr_hypot}},
    {"exp2m1", {SIGNED}, .unary = {fpa_exp2m1, mpfr_exp2m1}},
    {"exp10m1", {SIGNED}, .unary = {fpa_exp10m1, mpfr_exp10m1}},
    {"log2p1", {POSITIVE}, .unary = {fpa_log2p1, mpfr_log2p1}},
    {"log10p1", {POSITIVE}, .unary = {fpa_log10p1, mpfr_log10p1}},
    {"compound_si", {POSITIVE}, .unary = {compound_si_call, compound_si_by_mpfr}},
    {"rootn_ui", {POSITIVE}, .unary = {rootn_ui_call, rootn_ui_by_mpfr}},
    {"powr", {POSITIVE, OTHER_SIGNED}, .binary = {fpa_powr, mpfr_powr}},
    {"sec", {SIGNED}, .unary = {fpa_sec, mpfr_sec}},
    {"csc", {SIGNED}, .unary = {fpa_csc, mpfr_csc}},
    {"cot", {SIGNED}, .unary = {fpa_cot, mpfr_cot}},
    {"sech", {SIGNED}, .unary = {fpa_sech, mpfr_sech}},
    {"csch", {SIGNED}, .unary = {fpa_csch, mpfr_csch}},
    {"coth", {SIGNED}, .unary = {fpa_coth, mpfr_coth}},
    {"sinpi", {SIGNED}, .unary = {fpa_sinpi, mpfr_sinpi}},
    {"cospi", {SIGNED}, .unary = {fpa_cospi, mpfr_cospi}},
    {"tanpi", {SIGNED}, .unary = {fpa_tanpi, mpfr_tanpi}},
    {"sinu", {SIGNED}, .unary = {sinu_call, sinu_by_mpfr}},
    {"asinpi", {WITHIN_ONE}, .unary = {fpa_asinpi, mpfr_asinpi}},
    {"acospi", {WITHIN_ONE}, .unary = {fpa_acospi, mpfr_acospi}},
    {"atanpi", {SIGNED}, .unary = {fpa_atanpi, mpfr_atanpi}},
    {"atanu", {SIGNED}, .unary = {atanu_call, atanu_by_mpfr}},
    {"atan2pi", {SIGNED, OTHER_SIGNED}, .binary = {fpa_atan2pi, mpfr_atan2pi}},
    {"fmod", {SIGNED, OTHER_SIGNED}, .binary = {fpa_fmod, mpfr_fmod}},
    {"erf", {SIGNED}, .unary = {fpa_erf, mpfr_erf}, .slowness = 2},
    {"erfc", {SIGNED}, .unary = {fpa_erfc, mpfr_erfc}, .slowness = 2},
    {"gamma", {SIGNED}, .unary = {fpa_gamma, mpfr_gamma}, .slowness = 2},
    {"lngamma", {POSITIVE}, .unary = {fpa_lngamma, mpfr_lngamma}, .slowness = 2},
    {"digamma", {SIGNED}, .unary = {fpa_digamma, mpfr_digamma}, .slowness = 2},
    {"j0", {SIGNED}, .unary = {fpa_j0, mpfr_j0}, .slowness = 2},
    {"j1", {SIGNED}, .unary = {fpa_j1, mpfr_j1}, .slowness = 2},
    {"jn", {SIGNED}, .unary = {jn_call, jn_by_mpfr}, .slowness = 2},
    {"y0", {POSITIVE}, .unary = {fpa_y0, mpfr_y0}, .slowness = 2},
    {"y1", {POSITIVE}, .unary = {fpa_y1, mpfr_y1}, .slowness = 2},
    {"agm", {POSITIVE, OVER_ONE}, .binary = {fpa_agm, mpfr_agm}, .slowness = 2},
    {"li2", {SIGNED}, .unary = {fpa_li2, mpfr_li2}, .on_host = true, .slowness = 11},
    {"kepler", {SIGNED, UP_TO_HALF}, .binary = {solve_kepler, solve_kepler_by_mpfr}, .slowness = 4},
};

int function_index(const char *name)
{
    for (int i = 0; i < TIMED_FUNCTIONS; i++)
        if (strcmp(name, timed_functions[i].name) == 0) return i;
    return -1;
}

size_t function_count(const struct options *options, const struct timed_function *f, fpa_prec_t bits)
{
    if (options->count) return options->count;
    if (!on_card() && fpi_gpu_driver()) return EMULATOR_COUNT;

    /* A call of about 10 ms on an H100. */
    const double share = 256 / fmax((double)bits, 128);
    const size_t usual = (size_t)(0x1p23 * share * sqrt(fmin(share, 1)));
    const size_t count = usual >> (f->slowness + (on_card() ? 0 : 10) + (options->quick ? 2 : 0));
    return count > LEAST_COUNT ? count : LEAST_COUNT;
}

void call_function(const struct timed_function *f, fpa_t results[], const fpa_srcptr arguments[])
{
    if (f->paired)
        require(f->pair.fpa(results[0], results[1], arguments[0], FPA_RNDN));
    else if (f->domains[1] != NO_ARGUMENT)
        require(f->binary.fpa(results[0], arguments[0], arguments[1], FPA_RNDN));
    else
        require(f->unary.fpa(results[0], arguments[0], FPA_RNDN));
}

void call_mpfr_function(const struct timed_function *f, mpfr_t results[], const mpfr_srcptr arguments[])
{
    if (f->paired)
        f->pair.mpfr(results[0], results[1], arguments[0], MPFR_RNDN);
    else if (f->domains[1] != NO_ARGUMENT)
        f->binary.mpfr(results[0], arguments[0], arguments[1], MPFR_RNDN);
    else
        f->unary.mpfr(results[0], arguments[0], MPFR_RNDN);
}

double prime_function(const struct options *options, const struct timed_function *f, fpa_prec_t bits)
{
    const size_t usual = function_count(options, f, bits);
    fpa_t arrays[MOST_RESULTS + MOST_ARGUMENTS];
    for (int k = 0; k < MOST_RESULTS + MOST_ARGUMENTS; k++)
        require(fpa_init(arrays[k], usual < LONG_ARRAY ? usual : LONG_ARRAY, bits));
    require(fpa_sync());

    const double start = now();
    call_function(f, arrays, (fpa_srcptr[]){arrays[MOST_RESULTS], arrays[MOST_RESULTS + 1]});
    require(fpa_sync());
    const double seconds = now() - start;
    for (int k = 0; k < MOST_RESULTS + MOST_ARGUMENTS; k++) fpa_clear(arrays[k]);
    return seconds;
}

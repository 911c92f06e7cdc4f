#include "harness/functions/functions.h"

#include <string.h>

#include "harness/functions/function_limits.h"
#include "harness/real/vary.h"

/* ---- sin_cos and sinh_cosh, with one result thrown away ---- */

static fpa_status_t call_pair(pair_call call, fpa_ptr r, fpa_srcptr x, fpa_rm_t mode, bool sine)
{
    fpa_t other;
    CALL_IN_RANGE(fpa_init(other, fpa_count(r), fpa_get_prec(r)));
    const fpa_status_t status = sine ? call(r, other, x, mode) : call(other, r, x, mode);
    fpa_clear(other);
    return status;
}

static fpa_status_t call_for_sine(fpa_ptr r, fpa_srcptr x, fpa_rm_t mode)
{
    return call_pair(fpa_sin_cos, r, x, mode, true);
}

static fpa_status_t call_for_cosine(fpa_ptr r, fpa_srcptr x, fpa_rm_t mode)
{
    return call_pair(fpa_sin_cos, r, x, mode, false);
}

/* The sine raises every flag that the cosine does, and can also underflow. */
static int cosine_of_pair(mpfr_ptr r, mpfr_srcptr x, mpfr_rnd_t mode)
{
    mpfr_sin(r, x, mode);
    return mpfr_cos(r, x, mode);
}

static fpa_status_t call_for_sinh(fpa_ptr r, fpa_srcptr x, fpa_rm_t mode)
{
    return call_pair(fpa_sinh_cosh, r, x, mode, true);
}

static fpa_status_t call_for_cosh(fpa_ptr r, fpa_srcptr x, fpa_rm_t mode)
{
    return call_pair(fpa_sinh_cosh, r, x, mode, false);
}

/* In a directed mode, either of sinh and cosh can overflow without the other. */
static int sinh_of_pair(mpfr_ptr r, mpfr_srcptr x, mpfr_rnd_t mode)
{
    mpfr_cosh(r, x, mode);
    return mpfr_sinh(r, x, mode);
}

static int cosh_of_pair(mpfr_ptr r, mpfr_srcptr x, mpfr_rnd_t mode)
{
    mpfr_sinh(r, x, mode);
    return mpfr_cosh(r, x, mode);
}

/* ---- Inverses ---- */

static int cube(mpfr_ptr x, mpfr_srcptr result, mpfr_rnd_t mode)
{
    return mpfr_pow_ui(x, result, 3, mode);
}

static void start_inverse(mpfr_ptr t, mpfr_srcptr source, mpfr_srcptr result)
{
    mpfr_init2(t, 2 * (mpfr_get_prec(source) + mpfr_get_prec(result)) + 64);
}

static void invert_exponent(const mpfr_ptr *sources, mpfr_srcptr result)
{
    mpfr_t top, bottom;
    start_inverse(top, sources[1], result);
    start_inverse(bottom, sources[1], result);
    mpfr_log(top, result, MPFR_RNDN);
    mpfr_log(bottom, sources[0], MPFR_RNDN);
    mpfr_div(sources[1], top, bottom, random_direction());
    mpfr_clears(top, bottom, (mpfr_ptr)NULL);
}

static void invert_base(const mpfr_ptr *sources, mpfr_srcptr result)
{
    mpfr_t t;
    start_inverse(t, sources[0], result);
    mpfr_ui_div(t, 1, sources[1], MPFR_RNDN);
    mpfr_pow(sources[0], result, t, random_direction());
    mpfr_clear(t);
}

static void invert_ordinate(const mpfr_ptr *sources, mpfr_srcptr result)
{
    mpfr_t t;
    start_inverse(t, sources[0], result);
    mpfr_tan(t, result, MPFR_RNDN);
    mpfr_mul(sources[0], t, sources[1], random_direction());
    mpfr_clear(t);
}

static void invert_side(const mpfr_ptr *sources, mpfr_srcptr result)
{
    mpfr_t t;
    start_inverse(t, sources[1], result);
    mpfr_fmms(t, result, result, sources[0], sources[0], MPFR_RNDN);
    mpfr_sqrt(sources[1], t, random_direction());
    mpfr_clear(t);
}

#define UNARY(f, rule) .operation = {.name = #f, .unary = {fpa_##f, mpfr_##f}, .with_tiny = tiny_##rule}
#define BINARY(f, rule) .operation = {.name = #f, .binary = {fpa_##f, mpfr_##f}, .with_tiny = tiny_##rule}

// clang-format off
const struct function functions[] = {
    {UNARY(exp, rising),      .inverse = mpfr_log,   .long_runs = FLAT_AT_ZERO, .core = true, .defers = true},
    {UNARY(exp2, rising),     .inverse = mpfr_log2,  .long_runs = FLAT_AT_ZERO},
    {UNARY(exp10, rising),    .inverse = mpfr_log10, .long_runs = FLAT_AT_ZERO},
    {UNARY(expm1, stays),     .inverse = mpfr_log1p, .long_runs = SATURATING},
    {UNARY(log, logarithm),   .inverse = mpfr_exp,   .long_runs = SERIES_AT_ONE, .core = true},
    {UNARY(log2, logarithm),  .inverse = mpfr_exp2},
    {UNARY(log10, logarithm), .inverse = mpfr_exp10},
    {UNARY(log1p, stays),     .inverse = mpfr_expm1, .long_runs = SERIES_AT_ZERO},
    {UNARY(sin, stays),       .inverse = mpfr_asin,  .long_runs = LEVEL_AT_HALF_PI, .periodic = true},
    {UNARY(cos, maximum),     .inverse = mpfr_acos,  .long_runs = LEVEL_AT_ZERO, .periodic = true, .defers = true},
    {UNARY(tan, stays),       .inverse = mpfr_atan,  .long_runs = ODD_SERIES, .periodic = true},
    {UNARY(asin, stays),      .inverse = mpfr_sin,   .long_runs = ODD_SERIES},
    {UNARY(acos, falling),    .inverse = mpfr_cos,   .long_runs = FLAT_AT_ZERO, .defers = true},
    {UNARY(atan, stays),      .inverse = mpfr_tan,   .long_runs = FLAT_FAR_OUT, .defers = true},
    {UNARY(sinh, stays),      .inverse = mpfr_asinh, .long_runs = ODD_SERIES},
    {UNARY(cosh, minimum),    .inverse = mpfr_acosh, .long_runs = LEVEL_AT_ZERO},
    {UNARY(tanh, stays),      .inverse = mpfr_atanh, .long_runs = SATURATING},
    {UNARY(asinh, stays),     .inverse = mpfr_sinh,  .long_runs = ODD_SERIES},
    {UNARY(acosh, rising),    .inverse = mpfr_cosh},
    {UNARY(atanh, stays),     .inverse = mpfr_tanh,  .long_runs = ODD_SERIES},
    {UNARY(cbrt, stays),      .inverse = cube,       .long_runs = SERIES_AT_ONE, .core = true},
    {BINARY(pow, power),       .invert = invert_exponent, .varied = 1, .long_runs = FLAT_AT_ZERO, .power = true,
     .core = true, .defers = true},
    {BINARY(atan2, angle),     .invert = invert_ordinate, .long_runs = FLAT_FAR_OUT, .core = true, .defers = true},
    {BINARY(hypot, hypotenuse), .invert = invert_side, .varied = 1, .long_runs = LEVEL_AT_ZERO},
    {.operation = {.name = "pow_ui", .then_ui = {fpa_pow_ui, mpfr_pow_ui}, .with_tiny = tiny_power},
     .invert = invert_base, .long_runs = SERIES_AT_ONE, .power = true},
    {.operation = {.name = "pow_si", .then_si = {fpa_pow_si, mpfr_pow_si}, .with_tiny = tiny_power},
     .invert = invert_base, .long_runs = SERIES_AT_ONE, .power = true},
    {.operation = {.name = "sin_cos, s", .unary = {call_for_sine, mpfr_sin}, .with_tiny = tiny_stays},
     .inverse = mpfr_asin, .long_runs = ODD_SERIES, .periodic = true, .core = true},
    {.operation = {.name = "sin_cos, c", .unary = {call_for_cosine, cosine_of_pair}, .with_tiny = tiny_cosine_of_pair},
     .inverse = mpfr_acos, .long_runs = LEVEL_AT_ZERO, .periodic = true, .core = true, .defers = true},
    {.operation = {.name = "sinh_cosh, s", .unary = {call_for_sinh, sinh_of_pair}, .with_tiny = tiny_stays},
     .inverse = mpfr_asinh, .long_runs = ODD_SERIES},
    {.operation = {.name = "sinh_cosh, c", .unary = {call_for_cosh, cosh_of_pair}, .with_tiny = tiny_cosh_of_pair},
     .inverse = mpfr_acosh, .long_runs = LEVEL_AT_ZERO},
};
// clang-format on
const size_t function_count = LENGTH(functions);

const struct function *find_function(const char *name)
{
    for (size_t n = 0; n < function_count; n++)
        if (strcmp(functions[n].operation.name, name) == 0) return &functions[n];
    fail_at(__FILE__, __LINE__, "there is no function %s", name);
}

struct function with_families(const struct function *function, const struct input_family *first,
                              const struct input_family *second)
{
    struct function row = *function;
    row.operation.vary = vary_nothing;
    row.operation.families[0] = first;
    row.operation.families[1] = second;
    return row;
}

uint64_t left_by_trial(const struct batch *batch, struct trial trial)
{
    const uint64_t before = fpa_left_to_host();
    run_trial(batch, trial);
    return fpa_left_to_host() - before;
}

void expect_left(uint64_t before, uint64_t least, uint64_t most, const char *what)
{
    const uint64_t left = fpa_left_to_host() - before;
    if (!on_gpu()) least = most = 0;
    EXPECT(left >= least && left <= most, "%s left %lu elements to the host, and not %lu to %lu", what, left, least,
           most);
}

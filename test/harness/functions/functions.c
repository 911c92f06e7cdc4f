#include "harness/functions/functions.h"

#include <string.h>

#include "harness/functions/function_limits.h"
#include "harness/real/adapters.h"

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

/* ---- Functions with other signatures ---- */

ADAPT1(lgamma, fpa_lgamma(r, spare_array(r, 8), x, mode), mpfr_lgamma(r, &(int){0}, x, mode))
ADAPT2(atan2u, fpa_atan2u(r, x, y, 360, mode), mpfr_atan2u(r, x, y, 360, mode))

/* mpfr_powr of MPFR 4.2.0 gives 1 for 1^NaN, against IEEE 754, which its manual refers to. */
ADAPT2(powr, fpa_powr(r, x, y, mode), mpfr_nan_p(y) ? mpfr_set(r, y, mode) : mpfr_powr(r, x, y, mode))

/* MPFR is slow for high orders, and for negative ones far out. */
static int bessel(mpfr_ptr r, long n, mpfr_srcptr x, mpfr_rnd_t mode)
{
    if (n >= 0 || !mpfr_regular_p(x) || mpfr_get_exp(x) < 8) return mpfr_jn(r, n, x, mode);
    mpfr_ptr negated = spare_number(mpfr_get_prec(x));
    mpfr_neg(negated, x, MPFR_RNDN);
    return mpfr_jn(r, -n, negated, mode);
}
ADAPT_SI(jn, fpa_jn(r, n % 200, x, mode), bessel(r, n % 200, x, mode))

/* mpfr_rootn_si of MPFR 4.2.0 is wrong for a negative degree where the root is near a power of two. */
static int root_of_degree(mpfr_ptr r, mpfr_srcptr x, long n, mpfr_rnd_t mode)
{
    if (n >= -1 || !mpfr_regular_p(x)) return mpfr_rootn_si(r, x, n, mode);
    mpfr_ptr root = spare_number(2 * (mpfr_get_prec(r) + mpfr_get_prec(x)) + 200);
    mpfr_rootn_ui(root, x, (unsigned long)-n, MPFR_RNDN);
    return mpfr_ui_div(r, 1, root, mode);
}

/* A kernel takes degrees under 2^14. */
ADAPT_SI(rootn_si, fpa_rootn_si(r, x, n % 16384, mode), root_of_degree(r, x, n % 16384, mode))

/* A unit of 0 goes to the host. */
#define IN_UNITS(f) ADAPT_SI(f, fpa_##f(r, x, n ? (uint64_t)n : 360, mode), mpfr_##f(r, x, n ? (uint64_t)n : 360, mode))
IN_UNITS(asinu)
IN_UNITS(acosu)
IN_UNITS(atanu)

/* A fraction of up to 64 bits, whose denominator is small or has as many. */
static mpq_srcptr fraction_for(long n)
{
    static mpq_t q;
    if (!mpq_denref(q)->_mp_d) mpq_init(q);
    mpq_set_si(q, n, n % 2 ? 3 + (unsigned long)n % 5 : ((unsigned long)n * 0x9e3779b97f4a7c15) | 1);
    mpq_canonicalize(q);
    return q;
}

#define WITH_FRACTION(f)                                                                                               \
    ADAPT_SI(f, fpa_##f(r, x, fraction_for(n | 2), mode), with_nan_flag(r, mpfr_##f(r, x, fraction_for(n | 2), mode)))
WITH_FRACTION(add_q)
WITH_FRACTION(sub_q)
WITH_FRACTION(mul_q)
WITH_FRACTION(div_q)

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

#define OTHER(f, form, ...) .operation = {.name = #f, .form = __VA_ARGS__, .tiny_is_least = true}
#define IN_TURNS(f) OTHER(f, then_ui, {fpa_##f, mpfr_##f})
#define SPECIAL .special = true, .guard = POWER_GUARD
#define BESSEL .special = true, .periodic = true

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
     .guard = POWER_GUARD, .core = true, .defers = true},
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
    {UNARY(exp2m1, stays),    .inverse = mpfr_log2p1,  .long_runs = SATURATING},
    {UNARY(exp10m1, stays),   .inverse = mpfr_log10p1, .long_runs = SATURATING, .guard = POWER_GUARD},
    {UNARY(log2p1, stays),    .inverse = mpfr_exp2m1},
    {UNARY(log10p1, stays),   .inverse = mpfr_exp10m1},
    {UNARY(sec, minimum),     .long_runs = LEVEL_AT_ZERO, .periodic = true},
    {UNARY(csc, pole),        .long_runs = LEVEL_AT_HALF_PI, .periodic = true},
    {UNARY(cot, pole),        .periodic = true},
    {UNARY(sech, maximum),    .long_runs = LEVEL_AT_ZERO},
    {UNARY(csch, pole)},
    {UNARY(coth, pole),       .long_runs = SATURATING},
    {UNARY(sinpi, stays),     .inverse = mpfr_asinpi},
    {UNARY(cospi, maximum),   .inverse = mpfr_acospi, .long_runs = LEVEL_AT_ZERO},
    {UNARY(tanpi, stays),     .inverse = mpfr_atanpi},
    {UNARY(asinpi, stays),    .inverse = mpfr_sinpi},
    {UNARY(acospi, falling),  .inverse = mpfr_cospi, .long_runs = FLAT_AT_ZERO},
    {UNARY(atanpi, stays),    .inverse = mpfr_tanpi, .long_runs = FLAT_FAR_OUT},
    {IN_TURNS(sinu)}, {IN_TURNS(cosu), .long_runs = LEVEL_AT_ZERO}, {IN_TURNS(tanu), .core = true},
    {OTHER(asinu, then_si, ADAPTED(asinu))},
    {OTHER(acosu, then_si, ADAPTED(acosu)), .long_runs = FLAT_AT_ZERO},
    {OTHER(atanu, then_si, ADAPTED(atanu)), .long_runs = FLAT_FAR_OUT},
    {OTHER(atan2pi, binary, {fpa_atan2pi, mpfr_atan2pi}), .tame = true, .long_runs = FLAT_FAR_OUT},
    {OTHER(atan2u, binary, ADAPTED(atan2u)), .tame = true, .long_runs = FLAT_FAR_OUT},
    {OTHER(powr, binary, ADAPTED(powr)), .invert = invert_exponent, .varied = 1, .long_runs = FLAT_AT_ZERO,
     .power = true, .guard = POWER_GUARD},
    {OTHER(compound_si, then_si, {fpa_compound_si, mpfr_compound_si}), .tame = true, .long_runs = FLAT_AT_ZERO, .guard = POWER_GUARD},
    {OTHER(rootn_si, then_si, ADAPTED(rootn_si)), .long_runs = SERIES_AT_ONE, .core = true},
    {OTHER(add_q, then_si, ADAPTED(add_q)), .tame = true}, {OTHER(sub_q, then_si, ADAPTED(sub_q)), .tame = true},
    {OTHER(mul_q, then_si, ADAPTED(mul_q))}, {OTHER(div_q, then_si, ADAPTED(div_q))},
    {OTHER(agm, binary, {fpa_agm, mpfr_agm}), .long_runs = SERIES_AT_ONE},
    {UNARY(erf, stays),         SPECIAL},
    {UNARY(erfc, falling),      SPECIAL, .long_runs = FLAT_AT_ZERO, .core = true},
    {UNARY(gamma, pole),        SPECIAL, .long_runs = SERIES_AT_ONE},
    {UNARY(lngamma, logarithm), SPECIAL},
    {OTHER(lgamma, unary, ADAPTED(lgamma)), SPECIAL},
    {UNARY(digamma, pole),      SPECIAL, .periodic = true, .core = true},
    {UNARY(j0, maximum),        BESSEL, .long_runs = LEVEL_AT_ZERO},
    {UNARY(j1, stays),          BESSEL},
    {OTHER(jn, then_si, ADAPTED(jn)), BESSEL, .tame = true},
    {UNARY(y0, logarithm),      BESSEL},
    {UNARY(y1, logarithm),      BESSEL, .core = true},
};
// clang-format on
const size_t function_count = LENGTH(functions);

const struct function *find_function(const char *name)
{
    for (size_t n = 0; n < function_count; n++)
        if (strcmp(functions[n].operation.name, name) == 0) return &functions[n];
    fail_at(__FILE__, __LINE__, "there is no function %s", name);
}

void keep_affordable(const struct function *function, mpfr_ptr x)
{
    if (!mpfr_regular_p(x) || is_tiny(x)) return;
    if ((function->periodic || function->tame) && mpfr_get_exp(x) > TAME_EXPONENT)
        mpfr_set_exp(x, random_between(FAR_EXPONENT, 5000));
    if (function->tame && mpfr_get_exp(x) < -TAME_EXPONENT) mpfr_set_exp(x, -random_between(1000, TAME_EXPONENT));
}

/* A program has one row at a time. */
static const struct function *row_at_hand;

static void vary_to_afford(const mpfr_ptr *sources, long shift)
{
    (void)shift;
    for (int k = 0; k < source_count(&row_at_hand->operation); k++) keep_affordable(row_at_hand, sources[k]);
}

struct function with_families(const struct function *function, const struct input_family *first,
                              const struct input_family *second)
{
    struct function row = *function;
    row_at_hand = function;
    row.operation.vary = vary_to_afford;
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

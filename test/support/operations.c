#include "support/operations.h"

#include <string.h>

#include "support/exact_root.h"
#include "support/families.h"
#include "support/oracle.h"

static void solve_copy(const mpfr_ptr *sources, mpfr_srcptr target)
{
    mpfr_set(sources[0], target, random_direction());
}

static void solve_square(const mpfr_ptr *sources, mpfr_srcptr target)
{
    mpfr_sqrt(sources[0], target, random_direction());
}

static void solve_root(const mpfr_ptr *sources, mpfr_srcptr target)
{
    mpfr_sqr(sources[0], target, random_direction());
}

/* The first addend is the target's head, or any number about as large. The second is the rest. */
static void solve_sum(const mpfr_ptr *sources, mpfr_srcptr target)
{
    const mpfr_exp_t exponent = mpfr_get_exp(target);
    if (exponent <= DEFAULT_EMIN || random_below(3) == 0)
        random_significand(sources[0], larger(exponent + random_between(-1, 2), DEFAULT_EMIN + 1));
    else
        mpfr_set(sources[0], target, random_direction());
    if (mpfr_get_exp(sources[0]) > DEFAULT_EMAX) set_largest(sources[0], 1);
    mpfr_sub(sources[1], target, sources[0], random_direction());
}

/* Short factors leave the other operand room to hit the target exactly. */
static void random_factor(mpfr_ptr x, mpfr_exp_t exponent)
{
    mpz_t z;
    mpz_init(z);
    random_pattern(z, random_coin() ? random_between(1, 3) : random_boundary(mpfr_get_prec(x)));
    set_significand(x, z, exponent);
    mpz_clear(z);
}

static void solve_product(const mpfr_ptr *sources, mpfr_srcptr target)
{
    random_factor(sources[1], mpfr_get_exp(target) / 2);
    mpfr_div(sources[0], target, sources[1], random_direction());
}

static void solve_quotient(const mpfr_ptr *sources, mpfr_srcptr target)
{
    random_factor(sources[1], -mpfr_get_exp(target) / 2);
    mpfr_mul(sources[0], target, sources[1], random_direction());
}

/* The product is the target's head, or any number about as large, and the addend the rest; or the other way round. */
static void solve_fused(const mpfr_ptr *sources, mpfr_srcptr target)
{
    mpfr_t rest;
    mpfr_init2(rest, mpfr_get_prec(target));
    if (random_below(3) == 0) {
        mpfr_set(sources[2], target, random_direction());
        mpfr_sub(rest, target, sources[2], MPFR_RNDN);
        solve_product(sources, mpfr_zero_p(rest) ? target : rest);
    } else {
        solve_product(sources, target);
        if (random_coin()) random_factor(sources[0], mpfr_get_exp(sources[0]) + random_between(-2, 2));
    }
    mpfr_clear(rest);
    set_addend_for(sources, target);
}

static void scale(mpfr_ptr x, bool negate, long shift)
{
    mpfr_mul_2si(x, x, shift, MPFR_RNDN);
    if (negate) mpfr_neg(x, x, MPFR_RNDN);
}

static void maybe_swap(const mpfr_ptr *sources)
{
    if (mpfr_get_prec(sources[0]) == mpfr_get_prec(sources[1]) && random_coin()) mpfr_swap(sources[0], sources[1]);
}

static void vary_copy(const mpfr_ptr *sources, long shift)
{
    scale(sources[0], random_coin(), shift);
}

static void vary_root(const mpfr_ptr *sources, long shift)
{
    scale(sources[0], random_below(32) == 0, 2 * shift);
}

static void vary_sum(const mpfr_ptr *sources, long shift)
{
    const bool negate = random_coin();
    scale(sources[0], negate, shift);
    scale(sources[1], negate, shift);
    maybe_swap(sources);
}

/* Families build sums, so a difference negates the second source. */
static void vary_difference(const mpfr_ptr *sources, long shift)
{
    vary_sum(sources, shift);
    scale(sources[1], true, 0);
}

static void vary_quotient(const mpfr_ptr *sources, long shift)
{
    scale(sources[0], random_coin(), 2 * shift);
    scale(sources[1], random_coin(), shift);
}

static void vary_product(const mpfr_ptr *sources, long shift)
{
    scale(sources[0], random_coin(), 2 * shift);
    scale(sources[1], random_coin(), -shift);
    maybe_swap(sources);
}

static void vary_fused_sum(const mpfr_ptr *sources, long shift)
{
    const bool negate_first = random_coin();
    const bool negate_second = random_coin();
    scale(sources[0], negate_first, 2 * shift);
    scale(sources[1], negate_second, -shift);
    scale(sources[2], negate_first != negate_second, shift);
    maybe_swap(sources);
}

static void vary_fused_difference(const mpfr_ptr *sources, long shift)
{
    vary_fused_sum(sources, shift);
    scale(sources[2], true, 0);
}

#define ANY_FAMILIES operand_families, rounding_families
#define COPY_FAMILIES ANY_FAMILIES, breakpoint_families, overflow_families
#define BINARY_FAMILIES COPY_FAMILIES, underflow_families

// clang-format off
const struct operation operations[] = {
    {.name = "set", .unary = {fpa_set, mpfr_set}, .with_tiny = tiny_stays, .solve = solve_copy, .vary = vary_copy,
     .families = {COPY_FAMILIES}},
    {.name = "neg", .unary = {fpa_neg_rnd, mpfr_neg}, .with_tiny = tiny_stays, .solve = solve_copy, .vary = vary_copy,
     .families = {COPY_FAMILIES}},
    {.name = "abs", .unary = {fpa_abs, mpfr_abs}, .with_tiny = tiny_stays, .solve = solve_copy, .vary = vary_copy,
     .families = {COPY_FAMILIES}},
    {.name = "sqr", .unary = {fpa_sqr, mpfr_sqr}, .with_tiny = tiny_stays, .solve = solve_square, .vary = vary_copy,
     .families = {ANY_FAMILIES, overflow_families, underflow_families, square_families}, .quadratic = true},
    {.name = "sqrt", .unary = {fpa_sqrt, exact_root}, .with_tiny = tiny_root, .solve = solve_root, .vary = vary_root,
     .families = {ANY_FAMILIES, breakpoint_families, root_families}, .quadratic = true},
    {.name = "add", .binary = {fpa_add, mpfr_add}, .with_tiny = tiny_sum, .solve = solve_sum, .vary = vary_sum,
     .families = {BINARY_FAMILIES, sum_families}},
    {.name = "sub", .binary = {fpa_sub, mpfr_sub}, .with_tiny = tiny_difference, .solve = solve_sum,
     .vary = vary_difference, .families = {BINARY_FAMILIES, sum_families}},
    {.name = "mul", .binary = {fpa_mul, mpfr_mul}, .with_tiny = tiny_product, .solve = solve_product,
     .vary = vary_product, .families = {BINARY_FAMILIES, product_families}, .quadratic = true},
    {.name = "div", .binary = {fpa_div, mpfr_div}, .with_tiny = tiny_quotient, .solve = solve_quotient,
     .vary = vary_quotient, .families = {BINARY_FAMILIES, quotient_families}, .quadratic = true},
    {.name = "fma", .fused = {fpa_fma, mpfr_fma}, .with_tiny = tiny_fused_sum, .solve = solve_fused,
     .vary = vary_fused_sum, .families = {BINARY_FAMILIES, fused_families}, .quadratic = true},
    {.name = "fms", .fused = {fpa_fms, mpfr_fms}, .with_tiny = tiny_fused_difference, .solve = solve_fused,
     .vary = vary_fused_difference, .families = {BINARY_FAMILIES, fused_families}, .quadratic = true},
};
// clang-format on
const size_t operation_count = LENGTH(operations);

const struct operation *find_operation(const char *name)
{
    for (size_t i = 0; i < operation_count; i++)
        if (strcmp(operations[i].name, name) == 0) return &operations[i];
    fail_at(__FILE__, __LINE__, "there is no operation %s", name);
}

int source_count(const struct operation *operation)
{
    if (operation->fused.call) return 3;
    return operation->unary.call ? 1 : 2;
}

fpa_status_t call_library(const struct operation *operation, fpa_ptr r, const fpa_srcptr *sources, fpa_rm_t mode)
{
    if (operation->unary.call) return operation->unary.call(r, sources[0], mode);
    if (operation->fused.call) return operation->fused.call(r, sources[0], sources[1], sources[2], mode);
    return operation->binary.call(r, sources[0], sources[1], mode);
}

int call_reference(const struct operation *operation, mpfr_ptr r, const mpfr_srcptr *sources, mpfr_rnd_t mode)
{
    if (operation->unary.call) return operation->unary.reference(r, sources[0], mode);
    if (operation->fused.call) return operation->fused.reference(r, sources[0], sources[1], sources[2], mode);
    return operation->binary.reference(r, sources[0], sources[1], mode);
}

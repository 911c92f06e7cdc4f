#include "harness/real/operations.h"

#include <stdint.h>
#include <string.h>

#include "harness/exact.h"
#include "harness/real/adapters.h"
#include "harness/real/families.h"
#include "harness/real/oracle.h"
#include "harness/real/solve.h"
#include "harness/real/vary.h"

/* The library's NaN has no sign. */
static int copy_sign(mpfr_ptr r, mpfr_srcptr a, mpfr_srcptr b, mpfr_rnd_t mode)
{
    return mpfr_nan_p(b) ? mpfr_abs(r, a, mode) : mpfr_copysign(r, a, b, mode);
}

/* In MPFR 4.2.0, mpfr_fmma returns an invalid number if one product is out of range and the other is zero. */
static int combine_products(int (*combine)(mpfr_ptr, mpfr_srcptr, mpfr_srcptr, mpfr_rnd_t), mpfr_ptr r,
                            const mpfr_srcptr *factors, mpfr_rnd_t mode)
{
    const mpfr_exp_t emin = mpfr_get_emin();
    const mpfr_exp_t emax = mpfr_get_emax();
    use_widest_range();
    mpfr_t products[2];
    for (size_t i = 0; i < 2; i++) {
        mpfr_init2(products[i], mpfr_get_prec(factors[2 * i]) + mpfr_get_prec(factors[2 * i + 1]));
        mpfr_mul(products[i], factors[2 * i], factors[2 * i + 1], MPFR_RNDN);
    }
    const int ternary = combine(r, products[0], products[1], mode);
    mpfr_clears(products[0], products[1], (mpfr_ptr)NULL);
    mpfr_set_emin(emin);
    mpfr_set_emax(emax);
    return mpfr_check_range(r, ternary, mode);
}

static int add_products(mpfr_ptr r, mpfr_srcptr a, mpfr_srcptr b, mpfr_srcptr c, mpfr_srcptr d, mpfr_rnd_t mode)
{
    return combine_products(mpfr_add, r, (mpfr_srcptr[]){a, b, c, d}, mode);
}

static int subtract_products(mpfr_ptr r, mpfr_srcptr a, mpfr_srcptr b, mpfr_srcptr c, mpfr_srcptr d, mpfr_rnd_t mode)
{
    return combine_products(mpfr_sub, r, (mpfr_srcptr[]){a, b, c, d}, mode);
}

/* In MPFR 4.2.0, mpfr_si_sub gives -0 for a negative v less itself in every mode, against its manual. */
static int subtract_from_integer(mpfr_ptr r, long v, mpfr_srcptr x, mpfr_rnd_t mode)
{
    const int ternary = mpfr_si_sub(r, v, x, mode);
    if (v < 0 && ternary == 0 && mpfr_zero_p(r)) mpfr_set_zero(r, mode == MPFR_RNDD ? -1 : 1);
    return ternary;
}

static int choose(mpfr_ptr r, mpfr_srcptr cond, mpfr_srcptr a, mpfr_srcptr b, mpfr_rnd_t mode)
{
    return mpfr_set(r, mpfr_zero_p(cond) ? b : a, mode);
}

/* ---- Adapters ---- */

/* The library's NaN is positive. */
static mpfr_srcptr unsigned_nan(mpfr_srcptr x)
{
    static const __mpfr_struct nan = {1, 1, __MPFR_EXP_NAN, NULL};
    return mpfr_nan_p(x) ? &nan : x;
}

static int in_total_order(mpfr_srcptr a, mpfr_srcptr b)
{
    return mpfr_total_order_p(unsigned_nan(a), unsigned_nan(b));
}

#define PROPERTY(name, value)                                                                                          \
    static int refer_##name(mpfr_ptr r, mpfr_srcptr x)                                                                 \
    {                                                                                                                  \
        return set_count(r, value);                                                                                    \
    }
#define PREDICATE(name) PROPERTY(name, mpfr_##name(unsigned_nan(x)) != 0)
PREDICATE(nan_p)
PREDICATE(inf_p)
PREDICATE(number_p)
PREDICATE(regular_p)
PREDICATE(integer_p)
PREDICATE(signbit)
PROPERTY(min_prec, mpfr_min_prec(x))

static mpfr_srcptr rounded_away(mpfr_srcptr x, mpfr_rnd_t mode)
{
    if (mode != MPFR_RNDNA) return x;
    const mpfr_flags_t flags = mpfr_flags_save();
    mpfr_ptr whole = spare_number(mpfr_get_prec(x));
    mpfr_round(whole, x);
    mpfr_flags_restore(flags, MPFR_FLAGS_ALL);
    return whole;
}

#define FITS(name)                                                                                                     \
    ADAPT1(name, fpa_##name(r, x, mode),                                                                               \
           set_count(r, mpfr_##name(rounded_away(x, mode), mode == MPFR_RNDNA ? MPFR_RNDN : mode) != 0))
FITS(fits_sshort_p)
FITS(fits_ushort_p)
FITS(fits_sint_p)
FITS(fits_uint_p)
FITS(fits_slong_p)
FITS(fits_ulong_p)
FITS(fits_intmax_p)
FITS(fits_uintmax_p)

/* The other result is wide enough to be exact, so it raises no flag of its own but NaN's. */
#define WHOLE(x) spare_array(r, fpa_get_prec(x))
ADAPT1(modf_i, fpa_modf(r, WHOLE(x), x, mode), mpfr_rint_trunc(r, x, mode))
ADAPT1(modf_f, fpa_modf(WHOLE(x), r, x, mode), mpfr_frac(r, x, mode))
ADAPT1(frexp_r, fpa_frexp(spare_array(r, 64), r, x, mode), mpfr_frexp(&spare_integer, r, x, mode))

/* The fraction of an infinitesimal is one too, and so underflows. */
static void tiny_has_fraction(struct outcome *outcome, const mpfr_srcptr *sources)
{
    (void)sources;
    outcome->flags |= FPA_FLAG_UNDERFLOW | FPA_FLAG_INEXACT;
}

/* A quotient comes from a remainder that is exact, or under the range. */
static int quotient_of(int (*divide)(mpfr_ptr, long *, mpfr_srcptr, mpfr_srcptr, mpfr_rnd_t), mpfr_ptr r, mpfr_srcptr x,
                       mpfr_srcptr y)
{
    spare_integer = 0;
    divide(spare_number(larger(mpfr_get_prec(x), mpfr_get_prec(y))), &spare_integer, x, y, MPFR_RNDN);
    return set_count(r, spare_integer == INT64_MIN ? 0 : spare_integer); /* its low 63 bits */
}

#define DIVISION(name)                                                                                                 \
    ADAPT2(name##_r, fpa_##name(r, spare_array(r, 64), x, y, mode), mpfr_##name(r, &spare_integer, x, y, mode))        \
    ADAPT2(name##_q, fpa_##name(spare_array(r, larger(fpa_get_prec(x), fpa_get_prec(y))), r, x, y, mode),              \
           quotient_of(mpfr_##name, r, x, y))
DIVISION(fmodquo)
DIVISION(remquo)

/* Names a row. It also declares `tested_NAME`, which the end of the tables asks for. */
#define ROW(its_name) .name = (&#its_name[0 * sizeof(enum {tested_##its_name})])

#define ANY_FAMILIES operand_families, rounding_families
#define COPY_FAMILIES ANY_FAMILIES, breakpoint_families, overflow_families
#define BINARY_FAMILIES COPY_FAMILIES, underflow_families

// clang-format off
const struct operation operations[] = {
    {ROW(set), .unary = {fpa_set, mpfr_set}, .with_tiny = tiny_stays, .solve = solve_copy, .vary = vary_copy,
     .families = {COPY_FAMILIES}},
    {ROW(neg), .unary = {fpa_neg_rnd, mpfr_neg}, .with_tiny = tiny_stays, .solve = solve_copy, .vary = vary_copy,
     .families = {COPY_FAMILIES}},
    {ROW(abs), .unary = {fpa_abs, mpfr_abs}, .with_tiny = tiny_stays, .solve = solve_copy, .vary = vary_copy,
     .families = {COPY_FAMILIES}},
    {ROW(sqr), .unary = {fpa_sqr, mpfr_sqr}, .with_tiny = tiny_stays, .solve = solve_square, .vary = vary_copy,
     .families = {ANY_FAMILIES, overflow_families, underflow_families, square_families}, .quadratic = true},
    {ROW(sqrt), .unary = {fpa_sqrt, exact_root}, .with_tiny = tiny_root, .solve = solve_root, .vary = vary_root,
     .families = {ANY_FAMILIES, breakpoint_families, root_families}, .quadratic = true},
    {ROW(add), .binary = {fpa_add, mpfr_add}, .with_tiny = tiny_sum, .solve = solve_sum, .vary = vary_sum,
     .families = {BINARY_FAMILIES, sum_families}},
    {ROW(sub), .binary = {fpa_sub, mpfr_sub}, .with_tiny = tiny_difference, .solve = solve_sum,
     .vary = vary_difference, .families = {BINARY_FAMILIES, sum_families}},
    {ROW(mul), .binary = {fpa_mul, mpfr_mul}, .with_tiny = tiny_product, .solve = solve_product,
     .vary = vary_product, .families = {BINARY_FAMILIES, product_families}, .quadratic = true},
    {ROW(div), .binary = {fpa_div, exact_quotient}, .with_tiny = tiny_quotient, .solve = solve_quotient,
     .vary = vary_quotient, .families = {BINARY_FAMILIES, quotient_families}, .quadratic = true},
    {ROW(fma), .fused = {fpa_fma, mpfr_fma}, .with_tiny = tiny_fused_sum, .solve = solve_fused,
     .vary = vary_fused_sum, .families = {BINARY_FAMILIES, fused_families}, .quadratic = true},
    {ROW(fms), .fused = {fpa_fms, mpfr_fms}, .with_tiny = tiny_fused_difference, .solve = solve_fused,
     .vary = vary_fused_difference, .families = {BINARY_FAMILIES, fused_families}, .quadratic = true},
};
// clang-format on
const size_t operation_count = LENGTH(operations);

#define AS_PART .solve = solve_copy, .vary = vary_sign, .families = {COPY_FAMILIES, rint_families}
#define AS_INTEGER AS_PART, .drops_marks = true
#define AS_STEP .with_tiny = tiny_step, .solve = solve_copy, .vary = vary_copy, .families = {COPY_FAMILIES}
#define AS_PAIR .solve = solve_pair, .vary = vary_pair, .families = {COPY_FAMILIES, sum_families}

#define AS_PROPERTY                                                                                                    \
    .solve = solve_copy, .vary = vary_sign, .families = {ANY_FAMILIES, rint_families, type_families}, .counts = true
#define AS_REMAINDER                                                                                                   \
    .tiny_is_least = true, .solve = solve_pair, .vary = vary_pair,                                                     \
    .families = {operand_families, sum_families, remainder_families}

#define SUM_WITH_NUMBER(rule, solver)                                                                                  \
    .with_tiny = (rule), .solve = (solver), .vary = vary_nothing, .families = {BINARY_FAMILIES, number_families}
#define AS_PLUS SUM_WITH_NUMBER(tiny_sum, solve_plus_number)
#define AS_MINUS SUM_WITH_NUMBER(tiny_difference, solve_minus_number)
#define AS_SUBTRAHEND SUM_WITH_NUMBER(tiny_difference, solve_number_minus)
#define AS_TIMES                                                                                                       \
    .with_tiny = tiny_product, .solve = solve_times_number, .vary = vary_sign,                                         \
    .families = {BINARY_FAMILIES, number_families, fixed_factor_families}
#define AS_OVER                                                                                                        \
    .with_tiny = tiny_quotient, .solve = solve_over_number, .vary = vary_sign,                                         \
    .families = {BINARY_FAMILIES, number_families, fixed_divisor_families}
#define AS_DIVISOR                                                                                                     \
    .with_tiny = tiny_quotient, .solve = solve_number_over, .vary = vary_second_sign,                                  \
    .families = {BINARY_FAMILIES, number_families}, .quadratic = true
#define AS_SHIFT(solver)                                                                                               \
    .with_tiny = tiny_stays, .solve = (solver), .vary = vary_sign, .families = {BINARY_FAMILIES}, .shifts = true

// clang-format off
const struct operation derived_operations[] = {
    {ROW(rec_sqrt), .unary = {fpa_rec_sqrt, exact_inverse_root}, .with_tiny = tiny_inverse_root,
     .solve = solve_inverse_root, .vary = vary_root, .families = {ANY_FAMILIES, inverse_root_families},
     .quadratic = true},
    {ROW(fmma), .products = {fpa_fmma, add_products}, .with_tiny = tiny_sum_of_products,
     .solve = solve_two_products, .vary = vary_two_products, .families = {BINARY_FAMILIES, two_product_families},
     .quadratic = true},
    {ROW(fmms), .products = {fpa_fmms, subtract_products}, .with_tiny = tiny_difference_of_products,
     .solve = solve_two_products, .vary = vary_opposed_products, .families = {BINARY_FAMILIES, two_product_families},
     .quadratic = true},

    {ROW(rint), .unary = {fpa_rint, mpfr_rint}, AS_INTEGER, .knows_ties_away = true},
    {ROW(floor), .modeless = {fpa_floor, mpfr_floor}, AS_INTEGER},
    {ROW(ceil), .modeless = {fpa_ceil, mpfr_ceil}, AS_INTEGER},
    {ROW(round), .modeless = {fpa_round, mpfr_round}, AS_INTEGER},
    {ROW(trunc), .modeless = {fpa_trunc, mpfr_trunc}, AS_INTEGER},
    {ROW(frac), .unary = {fpa_frac, mpfr_frac}, AS_PART},
    {ROW(roundeven), .modeless = {fpa_roundeven, mpfr_roundeven}, AS_INTEGER},
    {ROW(rint_floor), .unary = {fpa_rint_floor, mpfr_rint_floor}, AS_INTEGER},
    {ROW(rint_ceil), .unary = {fpa_rint_ceil, mpfr_rint_ceil}, AS_INTEGER},
    {ROW(rint_round), .unary = {fpa_rint_round, mpfr_rint_round}, AS_INTEGER},
    {ROW(rint_roundeven), .unary = {fpa_rint_roundeven, mpfr_rint_roundeven}, AS_INTEGER},
    {ROW(rint_trunc), .unary = {fpa_rint_trunc, mpfr_rint_trunc}, AS_INTEGER},
    {ROW(modf_f), .unary = ADAPTED(modf_f), .one_of_two = true, AS_PART},
    {ROW(modf_i), .unary = ADAPTED(modf_i), .one_of_two = true, .with_tiny = tiny_has_fraction, AS_PART},
    {ROW(frexp_r), .unary = ADAPTED(frexp_r), .one_of_two = true, .tiny_is_least = true, AS_PART},
    {ROW(fmod), .binary = {fpa_fmod, mpfr_fmod}, AS_REMAINDER},
    {ROW(remainder), .binary = {fpa_remainder, mpfr_remainder}, AS_REMAINDER},
    {ROW(fmodquo_r), .binary = ADAPTED(fmodquo_r), .one_of_two = true, AS_REMAINDER},
    {ROW(fmodquo_q), .binary = ADAPTED(fmodquo_q), .one_of_two = true, AS_REMAINDER, .counts = true},
    {ROW(remquo_r), .binary = ADAPTED(remquo_r), .one_of_two = true, AS_REMAINDER},
    {ROW(remquo_q), .binary = ADAPTED(remquo_q), .one_of_two = true, AS_REMAINDER, .counts = true},
    {ROW(nextabove), .step = {fpa_nextabove, mpfr_nextabove}, AS_STEP},
    {ROW(nextbelow), .step = {fpa_nextbelow, mpfr_nextbelow}, AS_STEP},

    {ROW(min), .binary = {fpa_min, mpfr_min}, AS_PAIR},
    {ROW(max), .binary = {fpa_max, mpfr_max}, AS_PAIR},
    {ROW(dim), .binary = {fpa_dim, mpfr_dim}, .tiny_is_least = true, .solve = solve_sum, .vary = vary_difference,
     .families = {BINARY_FAMILIES, sum_families}},
    {ROW(copysign), .binary = {fpa_copysign, copy_sign}, AS_PAIR},
    {ROW(less), .relation = {fpa_less, mpfr_less_p}, AS_PAIR},
    {ROW(lessequal), .relation = {fpa_lessequal, mpfr_lessequal_p}, AS_PAIR},
    {ROW(greater), .relation = {fpa_greater, mpfr_greater_p}, AS_PAIR},
    {ROW(greaterequal), .relation = {fpa_greaterequal, mpfr_greaterequal_p}, AS_PAIR},
    {ROW(equal), .relation = {fpa_equal, mpfr_equal_p}, AS_PAIR},
    {ROW(unordered), .relation = {fpa_unordered, mpfr_unordered_p}, AS_PAIR},
    {ROW(lessgreater_p), .relation = {fpa_lessgreater_p, mpfr_lessgreater_p}, AS_PAIR},
    {ROW(total_order_p), .relation = {fpa_total_order_p, in_total_order}, AS_PAIR},
    {ROW(nan_p), .modeless = {fpa_nan_p, refer_nan_p}, AS_PROPERTY},
    {ROW(inf_p), .modeless = {fpa_inf_p, refer_inf_p}, AS_PROPERTY},
    {ROW(number_p), .modeless = {fpa_number_p, refer_number_p}, AS_PROPERTY},
    {ROW(regular_p), .modeless = {fpa_regular_p, refer_regular_p}, AS_PROPERTY},
    {ROW(integer_p), .modeless = {fpa_integer_p, refer_integer_p}, AS_PROPERTY},
    {ROW(signbit), .modeless = {fpa_signbit, refer_signbit}, AS_PROPERTY},
    {ROW(min_prec), .modeless = {fpa_min_prec, refer_min_prec}, AS_PROPERTY},
    {ROW(fits_sshort_p), .unary = ADAPTED(fits_sshort_p), AS_PROPERTY, .knows_ties_away = true},
    {ROW(fits_ushort_p), .unary = ADAPTED(fits_ushort_p), AS_PROPERTY, .knows_ties_away = true},
    {ROW(fits_sint_p), .unary = ADAPTED(fits_sint_p), AS_PROPERTY, .knows_ties_away = true},
    {ROW(fits_uint_p), .unary = ADAPTED(fits_uint_p), AS_PROPERTY, .knows_ties_away = true},
    {ROW(fits_slong_p), .unary = ADAPTED(fits_slong_p), AS_PROPERTY, .knows_ties_away = true},
    {ROW(fits_ulong_p), .unary = ADAPTED(fits_ulong_p), AS_PROPERTY, .knows_ties_away = true},
    {ROW(fits_intmax_p), .unary = ADAPTED(fits_intmax_p), AS_PROPERTY, .knows_ties_away = true},
    {ROW(fits_uintmax_p), .unary = ADAPTED(fits_uintmax_p), AS_PROPERTY, .knows_ties_away = true},
    {ROW(select), .fused = {fpa_select, choose}, .selects = true, .solve = solve_choice, .vary = vary_choice,
     .families = {COPY_FAMILIES}},

    {ROW(add_ui), .then_ui = {fpa_add_ui, mpfr_add_ui}, AS_PLUS},
    {ROW(add_si), .then_si = {fpa_add_si, mpfr_add_si}, AS_PLUS},
    {ROW(add_d), .then_d = {fpa_add_d, mpfr_add_d}, AS_PLUS},
    {ROW(sub_ui), .then_ui = {fpa_sub_ui, mpfr_sub_ui}, AS_MINUS},
    {ROW(sub_si), .then_si = {fpa_sub_si, mpfr_sub_si}, AS_MINUS},
    {ROW(sub_d), .then_d = {fpa_sub_d, mpfr_sub_d}, AS_MINUS},
    {ROW(mul_ui), .then_ui = {fpa_mul_ui, mpfr_mul_ui}, AS_TIMES},
    {ROW(mul_si), .then_si = {fpa_mul_si, mpfr_mul_si}, AS_TIMES},
    {ROW(mul_d), .then_d = {fpa_mul_d, mpfr_mul_d}, AS_TIMES},
    {ROW(div_ui), .then_ui = {fpa_div_ui, mpfr_div_ui}, AS_OVER},
    {ROW(div_si), .then_si = {fpa_div_si, mpfr_div_si}, AS_OVER},
    {ROW(div_d), .then_d = {fpa_div_d, mpfr_div_d}, AS_OVER},
    {ROW(ui_sub), .ui_then = {fpa_ui_sub, mpfr_ui_sub}, AS_SUBTRAHEND},
    {ROW(si_sub), .si_then = {fpa_si_sub, subtract_from_integer}, AS_SUBTRAHEND},
    {ROW(d_sub), .d_then = {fpa_d_sub, mpfr_d_sub}, AS_SUBTRAHEND},
    {ROW(ui_div), .ui_then = {fpa_ui_div, mpfr_ui_div}, AS_DIVISOR},
    {ROW(si_div), .si_then = {fpa_si_div, mpfr_si_div}, AS_DIVISOR},
    {ROW(d_div), .d_then = {fpa_d_div, mpfr_d_div}, AS_DIVISOR},
    {ROW(mul_2si), .then_si = {fpa_mul_2si, mpfr_mul_2si}, AS_SHIFT(solve_shift_up)},
    {ROW(div_2si), .then_si = {fpa_div_2si, mpfr_div_2si}, AS_SHIFT(solve_shift_down)},
};
// clang-format on
const size_t derived_count = LENGTH(derived_operations);

/* This does not compile if the library's table makes a plain call that has no row here. */
#define TESTED(name) _Static_assert(tested_##name == 0, "");
#define PLAIN1 TESTED
#define PLAIN2 TESTED
#define PLAIN3 TESTED
#define PLAIN4 TESTED
#define TEST1 TESTED
#define TEST2 TESTED
#define OWN(name)
#define FLOAT(code, name, results, sources, call, ...) call(name)
#include "ir/table.h"

const struct operation *nth_operation(size_t n)
{
    if (n < operation_count) return &operations[n];
    return n - operation_count < derived_count ? &derived_operations[n - operation_count] : NULL;
}

const struct operation *find_operation(const char *name)
{
    for (size_t n = 0; nth_operation(n); n++)
        if (strcmp(nth_operation(n)->name, name) == 0) return nth_operation(n);
    fail_at(__FILE__, __LINE__, "there is no operation %s", name);
}

int source_count(const struct operation *operation)
{
    if (operation->products.call) return 4;
    if (operation->fused.call) return 3;
    return operation->unary.call || operation->modeless.call || operation->step.call ? 1 : 2;
}

bool takes_mode(const struct operation *operation)
{
    return !operation->modeless.call && !operation->step.call && !operation->relation.call;
}

int number_source(const struct operation *operation)
{
    if (operation->ui_then.call || operation->si_then.call || operation->d_then.call) return 0;
    return operation->then_ui.call || operation->then_si.call || operation->then_d.call ? 1 : -1;
}

enum number_type number_type_of(const struct operation *operation)
{
    if (operation->shifts) return A_SHIFT;
    if (operation->then_ui.call || operation->ui_then.call) return A_NATURAL;
    return operation->then_si.call || operation->si_then.call ? AN_INTEGER : A_DOUBLE;
}

fpa_status_t call_library(const struct operation *operation, fpa_ptr r, const fpa_srcptr *sources, fpa_rm_t mode)
{
    if (operation->unary.call) return operation->unary.call(r, sources[0], mode);
    if (operation->modeless.call) return operation->modeless.call(r, sources[0]);
    if (operation->step.call) return operation->step.call(r);
    if (operation->relation.call) return operation->relation.call(r, sources[0], sources[1]);
    if (operation->fused.call) return operation->fused.call(r, sources[0], sources[1], sources[2], mode);
    if (operation->products.call)
        return operation->products.call(r, sources[0], sources[1], sources[2], sources[3], mode);
    return operation->binary.call(r, sources[0], sources[1], mode);
}

fpa_status_t call_with_number(const struct operation *operation, fpa_ptr r, fpa_srcptr x, mpfr_srcptr v, fpa_rm_t mode)
{
    if (operation->then_ui.call) return operation->then_ui.call(r, x, mpfr_get_ui(v, MPFR_RNDN), mode);
    if (operation->then_si.call) return operation->then_si.call(r, x, mpfr_get_si(v, MPFR_RNDN), mode);
    if (operation->then_d.call) return operation->then_d.call(r, x, mpfr_get_d(v, MPFR_RNDN), mode);
    if (operation->ui_then.call) return operation->ui_then.call(r, mpfr_get_ui(v, MPFR_RNDN), x, mode);
    if (operation->si_then.call) return operation->si_then.call(r, mpfr_get_si(v, MPFR_RNDN), x, mode);
    return operation->d_then.call(r, mpfr_get_d(v, MPFR_RNDN), x, mode);
}

static int refer_with_number(const struct operation *operation, mpfr_ptr r, mpfr_srcptr x, mpfr_srcptr v,
                             mpfr_rnd_t mode)
{
    if (operation->then_ui.call) return operation->then_ui.reference(r, x, mpfr_get_ui(v, MPFR_RNDN), mode);
    if (operation->then_si.call) return operation->then_si.reference(r, x, mpfr_get_si(v, MPFR_RNDN), mode);
    if (operation->then_d.call) return operation->then_d.reference(r, x, mpfr_get_d(v, MPFR_RNDN), mode);
    if (operation->ui_then.call) return operation->ui_then.reference(r, mpfr_get_ui(v, MPFR_RNDN), x, mode);
    if (operation->si_then.call) return operation->si_then.reference(r, mpfr_get_si(v, MPFR_RNDN), x, mode);
    return operation->d_then.reference(r, mpfr_get_d(v, MPFR_RNDN), x, mode);
}

static int refer_to_step(const struct operation *operation, mpfr_ptr r, mpfr_srcptr x)
{
    mpfr_set(r, x, MPFR_RNDN);
    operation->step.reference(r);
    return 0;
}

static int refer_to_relation(const struct operation *operation, mpfr_ptr r, mpfr_srcptr a, mpfr_srcptr b)
{
    const bool holds = operation->relation.reference(a, b);
    return mpfr_set_ui(r, holds, MPFR_RNDN);
}

int call_reference(const struct operation *operation, mpfr_ptr r, const mpfr_srcptr *sources, mpfr_rnd_t mode)
{
    const int number = number_source(operation);
    if (number >= 0) return refer_with_number(operation, r, sources[1 - number], sources[number], mode);
    if (operation->unary.call) return operation->unary.reference(r, sources[0], mode);
    if (operation->modeless.call) return operation->modeless.reference(r, sources[0]);
    if (operation->step.call) return refer_to_step(operation, r, sources[0]);
    if (operation->relation.call) return refer_to_relation(operation, r, sources[0], sources[1]);
    if (operation->fused.call) return operation->fused.reference(r, sources[0], sources[1], sources[2], mode);
    if (operation->products.call)
        return operation->products.reference(r, sources[0], sources[1], sources[2], sources[3], mode);
    return operation->binary.reference(r, sources[0], sources[1], mode);
}

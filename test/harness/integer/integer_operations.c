#include "harness/integer/integer_operations.h"

#include <stdlib.h>
#include <string.h>

#include "harness/random.h"
#include "harness/values.h"

/* ---- GMP's answers ---- */

static void copy(mpz_ptr r, mpz_srcptr a, mpz_srcptr width)
{
    (void)width;
    mpz_set(r, a);
}

static void square(mpz_ptr r, mpz_srcptr a, mpz_srcptr width)
{
    (void)width;
    mpz_mul(r, a, a);
}

/* GMP 6.2.1 makes some roots one too small if it is not asked for the remainder. */
static void root(mpz_ptr r, mpz_srcptr a, mpz_srcptr width)
{
    (void)width;
    mpz_t remainder;
    mpz_init(remainder);
    mpz_sqrtrem(r, remainder, a);
    mpz_clear(remainder);
}

static void root_remainder(mpz_ptr r, mpz_srcptr a, mpz_srcptr width)
{
    mpz_t s;
    mpz_init(s);
    root(s, a, width);
    mpz_set(r, a);
    mpz_submul(r, s, s);
    mpz_mul_2exp(s, s, 1);
    REQUIRE(mpz_sgn(r) >= 0 && mpz_cmp(r, s) <= 0, "GMP's root of 0x%Zx is wrong", a);
    mpz_clear(s);
}

static void lowest_bit(mpz_ptr r, mpz_srcptr a, mpz_srcptr width)
{
    mpz_set_ui(r, mpz_sgn(a) ? mpz_scan1(a, 0) : mpz_get_ui(width));
}

static void shift_left(mpz_ptr r, mpz_srcptr a, mpz_srcptr n)
{
    mpz_mul_2exp(r, a, mpz_get_ui(n));
}

static void shift_right(mpz_ptr r, mpz_srcptr a, mpz_srcptr n)
{
    mpz_fdiv_q_2exp(r, a, mpz_get_ui(n));
}

static void order_plus_one(mpz_ptr r, mpz_srcptr a, mpz_srcptr b)
{
    mpz_set_si(r, sign_of(mpz_cmp(a, b)) + 1);
}

static void is_equal(mpz_ptr r, mpz_srcptr a, mpz_srcptr b)
{
    mpz_set_ui(r, mpz_cmp(a, b) == 0);
}

static void is_less(mpz_ptr r, mpz_srcptr a, mpz_srcptr b)
{
    mpz_set_ui(r, mpz_cmp(a, b) < 0);
}

/* ---- Comparisons, with their answers put in an array ---- */

static fpa_status_t call_cmp(mpa_ptr r, mpa_srcptr a, mpa_srcptr b)
{
    const size_t count = mpa_count(r);
    int32_t *answers = allocate(count + 1, sizeof *answers);
    mpz_t *values = new_integers(count);
    for (size_t i = 0; i <= count; i++) answers[i] = 7;
    CALL(mpa_cmp(answers, a, b));
    EXPECT(answers[count] == 7, "mpa_cmp wrote past its %zu answers", count);
    for (size_t i = 0; i < count; i++) {
        EXPECT(abs(answers[i]) <= 1, "mpa_cmp answered %d for element %zu", answers[i], i);
        mpz_set_si(values[i], answers[i] + 1);
    }
    const fpa_status_t status = mpa_set_mpz(r, values);
    free_integers(values, count);
    free(answers);
    return status;
}

static fpa_status_t call_condition(fpa_status_t (*call)(fpa_ptr, mpa_srcptr, mpa_srcptr), mpa_ptr r, mpa_srcptr a,
                                   mpa_srcptr b)
{
    const size_t count = mpa_count(r);
    fpa_t condition;
    init_with_ones(condition, count, random_boundary(128));
    CALL(call(condition, a, b));
    mpfr_t *answers = read_stored(condition);
    mpz_t *values = new_integers(count);
    for (size_t i = 0; i < count; i++) {
        const bool one = class_of(answers[i]) == FPA_CLASS_POS && mpfr_cmp_ui(answers[i], 1) == 0;
        EXPECT(one || class_of(answers[i]) == FPA_CLASS_POS_ZERO, "condition %zu is %Ra", i, answers[i]);
        mpz_set_ui(values[i], one);
    }
    const fpa_status_t status = mpa_set_mpz(r, values);
    free_integers(values, count);
    free_values(answers, count);
    fpa_clear(condition);
    return status;
}

static fpa_status_t call_equal(mpa_ptr r, mpa_srcptr a, mpa_srcptr b)
{
    return call_condition(mpa_equal, r, a, b);
}

static fpa_status_t call_less(mpa_ptr r, mpa_srcptr a, mpa_srcptr b)
{
    return call_condition(mpa_less, r, a, b);
}

/* ---- The table ---- */

// clang-format off
const struct integer_operation integer_operations[] = {
    {"set", .unary = mpa_set, .exact = {copy}, copy_cases, draw_operand},
    {"add", .binary = mpa_add, .exact = {mpz_add}, sum_cases, draw_operand},
    {"sub", .binary = mpa_sub, .exact = {mpz_sub}, difference_cases, draw_operand},
    {"mul", .binary = mpa_mul, .exact = {mpz_mul}, product_cases, draw_operand, .degree = 1},
    {"sqr", .unary = mpa_sqr, .exact = {square}, square_cases, draw_operand, .degree = 1},
    {"gcd", .binary = mpa_gcd, .exact = {mpz_gcd}, gcd_cases, draw_operand, .degree = 2},
    {"add_ui", .by_number = mpa_add_ui, .exact = {mpz_add}, sum_cases, draw_operand},
    {"sub_ui", .by_number = mpa_sub_ui, .exact = {mpz_sub}, difference_cases, draw_operand},
    {"mul_ui", .by_number = mpa_mul_ui, .exact = {mpz_mul}, product_cases, draw_operand},
    {"and", .binary = mpa_and, .exact = {mpz_and}, copy_cases, draw_operand},
    {"ior", .binary = mpa_ior, .exact = {mpz_ior}, copy_cases, draw_operand},
    {"xor", .binary = mpa_xor, .exact = {mpz_xor}, difference_cases, draw_operand},
    {"mul_2exp", .by_number = mpa_mul_2exp, .exact = {shift_left}, left_shift_cases, draw_shift},
    {"div_2exp", .by_number = mpa_div_2exp, .exact = {shift_right}, right_shift_cases, draw_shift},
    {"shift_right", .binary = mpa_shift_right, .exact = {shift_right}, right_shift_cases, draw_shift},
    {"scan1", .unary = mpa_scan1, .exact = {lowest_bit}, copy_cases, draw_operand},
    {"cmp", .binary = call_cmp, .exact = {order_plus_one}, difference_cases, draw_operand, .orders = true},
    {"equal", .binary = call_equal, .exact = {is_equal}, difference_cases, draw_operand, .orders = true},
    {"less", .binary = call_less, .exact = {is_less}, difference_cases, draw_operand, .orders = true},
    {"divrem", .binary_pair = mpa_divrem, .exact = {mpz_fdiv_q, mpz_fdiv_r}, dividend_cases, draw_divisor,
     .divides = true, .degree = 1},
    {"divrem_ui", .pair_by_number = mpa_divrem_ui, .exact = {mpz_fdiv_q, mpz_fdiv_r}, dividend_cases, draw_divisor,
     .divides = true},
    {"sqrtrem", .unary_pair = mpa_sqrtrem, .exact = {root, root_remainder}, radicand_cases, draw_operand,
     .degree = 1},
};
// clang-format on
const size_t integer_operation_count = LENGTH(integer_operations);

const struct integer_operation *find_integer_operation(const char *name)
{
    const size_t length = strcspn(name, " :");
    for (const struct integer_operation *row = integer_operations; row < integer_operations + integer_operation_count;
         row++)
        if (strlen(row->name) == length && strncmp(row->name, name, length) == 0) return row;
    fail_at(__FILE__, __LINE__, "there is no operation \"%s\"", name);
}

int integer_result_count(const struct integer_operation *operation)
{
    return operation->exact[1] ? 2 : 1;
}

int integer_array_count(const struct integer_operation *operation)
{
    return operation->binary || operation->binary_pair ? 2 : 1;
}

bool takes_number(const struct integer_operation *operation)
{
    return operation->by_number || operation->pair_by_number;
}

void call_integer_operation(const struct integer_operation *operation, const mpa_ptr *results,
                            const mpa_srcptr *sources, uint64_t number)
{
    if (operation->unary) CALL(operation->unary(results[0], sources[0]));
    if (operation->binary) CALL(operation->binary(results[0], sources[0], sources[1]));
    if (operation->by_number) CALL(operation->by_number(results[0], sources[0], number));
    if (operation->unary_pair) CALL(operation->unary_pair(results[0], results[1], sources[0]));
    if (operation->binary_pair) CALL(operation->binary_pair(results[0], results[1], sources[0], sources[1]));
    if (operation->pair_by_number) CALL(operation->pair_by_number(results[0], results[1], sources[0], number));
}

unsigned predict_integers(const struct integer_operation *operation, const struct integer_shape *shape,
                          const mpz_ptr *results, mpz_srcptr a, mpz_srcptr b)
{
    const mp_limb_t bits = (mp_limb_t)shape->sources[0];
    mpz_t width;
    if (operation->unary || operation->unary_pair) b = mpz_roinit_n(width, &bits, 1);
    /* Neither array tells a longer shift from one of the greater of their widths. */
    const mp_limb_t farthest = (mp_limb_t)larger(shape->results[0], shape->sources[0]);
    if (operation->draw_b == draw_shift && mpz_cmp_ui(b, farthest) > 0) b = mpz_roinit_n(width, &farthest, 1);
    const bool by_zero = operation->divides && mpz_sgn(b) == 0;
    unsigned flags = by_zero ? FPA_FLAG_DIVBY0 : 0;
    for (int i = 0; i < integer_result_count(operation); i++) {
        if (!shape->results[i]) continue;
        if (by_zero)
            mpz_set_ui(results[i], 0);
        else
            operation->exact[i](results[i], a, b);
        if (!fits_in(results[i], shape->results[i])) flags |= FPA_FLAG_OVERFLOW;
    }
    return flags;
}

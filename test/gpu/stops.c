#include "stops.h"

#include <mpa.h>
#include <stdlib.h>
#include <zlib.h>
#ifdef FPA_HAVE_MPC
#include <fpc.h>
#endif

#include "api/exchange/exchange.h"
#include "gpu/runtime/hooks.h"
#include "harness/cpu_child.h"
#include "harness/integer/integers.h"
#include "harness/integer/known_curves.h"
#include "harness/small_arrays.h"

/* Two warps of one lane each, and the second is not full. */
enum { COUNT = 37, SHORT_EXPONENT_BITS = 12 };

static FILE *results;

static void note_bytes(const char *what, const void *bytes, size_t size)
{
    (void)fprintf(results, "%s: CRC %#lx, flags %#x\n", what, crc32_z(0, bytes, size), take_flags());
}

static void note_floats(const char *what, fpa_srcptr x)
{
    const size_t count = fpa_count(x);
    char **texts = allocate(count, sizeof *texts);
    CALL(fpa_get_str(texts, 16, 0, x, FPA_RNDN));
    for (size_t i = 0; i < count; i++) (void)fprintf(results, "%s, element %zu: %s\n", what, i, texts[i]);
    (void)fprintf(results, "%s: flags %#x\n", what, take_flags());
    fpa_free_str(texts, count);
    free(texts);
}

static void note_integers(const char *what, mpa_srcptr x)
{
    const size_t each = (mpa_bits(x) + 7) / 8;
    void *bytes = allocate(mpa_count(x), each);
    CALL(mpa_export(bytes, x, each, -1));
    note_bytes(what, bytes, mpa_count(x) * each);
    free(bytes);
}

/* A call, and then what it left in r. */
#define FLOATS(r, call) (CALL(call), note_floats(#call, r))
#define INTEGERS(r, call) (CALL(call), note_integers(#call, r))
#define NUMBERS(r, call) (CALL(call), note_bytes(#call, r, sizeof(r)))

/* ---- Floats ---- */

/* Between 0 and 1. */
static void init_floats(fpa_ptr x, size_t rows, size_t cols, long bits, uint64_t seed)
{
    CALL(fpa_init_matrix(x, rows, cols, bits));
    CALL(fpa_urandom(x, seed));
}

/* Exact results take the fallbacks, and the first element is special. */
void visit_arithmetic(long bits)
{
    fpa_t r, a, b;
    init_floats(r, 1, COUNT, bits, 1);
    init_floats(a, 1, COUNT, bits, 2);
    init_floats(b, 1, COUNT, bits, 3);
    for (int exact = 0; exact < 2; exact++) {
        if (exact) CALL(fpa_index(a));
        if (exact) CALL(fpa_index(b));
        FLOATS(r, fpa_add(r, a, b, FPA_RNDN));
        FLOATS(r, fpa_sub(r, a, b, FPA_RNDD));
        FLOATS(r, fpa_mul(r, a, b, FPA_RNDU));
        FLOATS(r, fpa_sqr(r, a, FPA_RNDZ));
        FLOATS(r, fpa_sqrt(r, r, FPA_RNDA));
        FLOATS(r, fpa_div(r, a, b, FPA_RNDNA));
        FLOATS(r, fpa_fma(r, a, b, a, FPA_RNDN));
    }
    CLEAR(r, a, b);
}

void visit_other_calls(long bits)
{
    static fpa_status_t (*const unary[])(fpa_ptr, fpa_srcptr, fpa_rm_t) = {fpa_set,  fpa_neg_rnd, fpa_abs,
                                                                           fpa_rint, fpa_frac,    fpa_rec_sqrt};
    static fpa_status_t (*const binary[])(fpa_ptr, fpa_srcptr, fpa_srcptr, fpa_rm_t) = {fpa_min, fpa_max, fpa_copysign};
    static fpa_status_t (*const tests[])(fpa_ptr, fpa_srcptr, fpa_srcptr) = {fpa_less, fpa_lessequal, fpa_equal,
                                                                             fpa_unordered};
    fpa_t r, a, b, backward;
    init_floats(r, 1, COUNT, bits, 1);
    init_floats(a, 1, COUNT, bits, 2);
    init_floats(b, 1, COUNT, bits - 40, 3);
    CALL(fpa_keep_ternary(r));
    FLOATS(a, fpa_mul_2si(a, a, 40, FPA_RNDN));
    for (size_t n = 0; n < LENGTH(unary); n++) FLOATS(r, unary[n](r, a, FPA_RNDN));
    for (size_t n = 0; n < LENGTH(binary); n++) FLOATS(r, binary[n](r, a, b, FPA_RNDN));
    for (size_t n = 0; n < LENGTH(tests); n++) FLOATS(r, tests[n](r, a, b));
    FLOATS(r, fpa_select(r, r, a, b, FPA_RNDN));
    FLOATS(r, fpa_fms(r, a, b, a, FPA_RNDN));
    FLOATS(r, fpa_fmma(r, a, b, a, r, FPA_RNDN));
    FLOATS(r, fpa_fmms(r, a, b, a, r, FPA_RNDN));
    FLOATS(r, fpa_mul_ui(r, a, 1000003, FPA_RNDN));
    FLOATS(r, fpa_div_ui(r, a, 1000003, FPA_RNDN));
    FLOATS(r, fpa_nextabove(r));
    FLOATS(r, fpa_nexttoward(r, b));
    FLOATS(r, fpa_set_exp(r, a));
    FLOATS(r, fpa_subnormalize(r, -200, 30, FPA_RNDN));
    CALL(fpa_init_view(backward, r, COUNT - 1, COUNT, -1));
    FLOATS(r, fpa_set(backward, r, FPA_RNDN));
    size_t order[COUNT];
    for (size_t i = 0; i < COUNT; i++) order[i] = 5 * i % COUNT;
    FLOATS(r, fpa_gather(r, a, order, FPA_RNDN));
    FLOATS(r, fpa_scatter(r, b, order, FPA_RNDN));
    CLEAR(r, a, b, backward);
}

void visit_machine_numbers(long bits)
{
    int32_t signs[COUNT];
    double doubles[COUNT];
    float singles[COUNT];
    int64_t signed_words[COUNT];
    uint64_t words[COUNT];
    long exponents[COUNT];
    fpa_t r, a;
    init_floats(r, 1, COUNT, bits, 1);
    init_floats(a, 1, COUNT, bits, 2);
    fpa_t narrow;
    init_floats(narrow, 1, COUNT, 64, 3);
    FLOATS(r, fpa_div(r, a, narrow, FPA_RNDN));
    fpa_clear(narrow);
    CALL(fpa_mul_2si(a, a, 40, FPA_RNDN));
    NUMBERS(signs, fpa_cmp(signs, a, r));
    NUMBERS(signs, fpa_cmpabs(signs, a, r));
    NUMBERS(signs, fpa_sgn(signs, a));
    NUMBERS(signs, fpa_classify(signs, a));
    NUMBERS(exponents, fpa_get_exp(exponents, a));
    NUMBERS(doubles, fpa_get_d_2exp(doubles, exponents, a, FPA_RNDN));
    NUMBERS(doubles, fpa_get_d(doubles, a, FPA_RNDN));
    NUMBERS(singles, fpa_get_flt(singles, a, FPA_RNDN));
    NUMBERS(signed_words, fpa_get_si(signed_words, a, FPA_RNDN));
    NUMBERS(words, fpa_get_ui(words, a, FPA_RNDN));
    FLOATS(r, fpa_set_d(r, doubles, FPA_RNDN));
    FLOATS(r, fpa_set_float(r, singles));
    FLOATS(r, fpa_set_si(r, signed_words));
    FLOATS(r, fpa_set_ui(r, words));
    CLEAR(r, a);
}

/* It takes an array that fills the GPU. */
void visit_scalar_divisor(long bits)
{
    fpa_t a, b;
    init_floats(a, 1, 300000, bits, 1);
    init_floats(b, 1, 1, bits, 2);
    CALL(fpa_div(a, a, b, FPA_RNDN));
    FLOATS(b, fpa_sum(b, a, FPA_RNDN));
    CLEAR(a, b);
}

void visit_core_functions(long bits)
{
    static fpa_status_t (*const functions[])(fpa_ptr, fpa_srcptr, fpa_rm_t) = {fpa_exp, fpa_log, fpa_atan, fpa_cbrt,
                                                                               fpa_sin};
    fpa_t r, x;
    init_floats(r, 1, COUNT, bits, 1);
    init_floats(x, 1, COUNT, bits, 2);
    for (size_t n = 0; n < LENGTH(functions); n++) FLOATS(r, functions[n](r, x, FPA_RNDN));
    const uint64_t before = fpa_left_to_host();
    CALL(fpa_mul_2si(x, x, 17000, FPA_RNDN));
    FLOATS(r, fpa_sin(r, x, FPA_RNDN));
    EXPECT(!fpi_gpu_driver() || fpa_left_to_host() > before, "no element went to the host");
    CLEAR(r, x);
}

void visit_other_functions(long bits)
{
    static fpa_status_t (*const unary[])(fpa_ptr, fpa_srcptr, fpa_rm_t) = {
        fpa_exp2, fpa_exp10, fpa_expm1, fpa_log2, fpa_log10, fpa_log1p, fpa_cos,  fpa_tan,
        fpa_asin, fpa_acos,  fpa_sinh,  fpa_cosh, fpa_tanh,  fpa_asinh, fpa_atanh};
    static fpa_status_t (*const binary[])(fpa_ptr, fpa_srcptr, fpa_srcptr, fpa_rm_t) = {fpa_pow, fpa_atan2, fpa_hypot};
    fpa_t r, x, y;
    init_floats(r, 1, COUNT, bits, 1);
    init_floats(x, 1, COUNT, bits, 2);
    init_floats(y, 1, COUNT, bits, 3);
    for (size_t n = 0; n < LENGTH(unary); n++) FLOATS(r, unary[n](r, x, FPA_RNDN));
    for (size_t n = 0; n < LENGTH(binary); n++) FLOATS(r, binary[n](r, x, y, FPA_RNDN));
    FLOATS(r, fpa_pow_si(r, x, -17, FPA_RNDN));
    FLOATS(r, fpa_acosh(r, r, FPA_RNDN));
    FLOATS(r, fpa_sin_cos(r, y, x, FPA_RNDN));
    FLOATS(r, fpa_sinh_cosh(r, y, x, FPA_RNDN));
    CLEAR(r, x, y);
}

void visit_special_functions(long bits)
{
    static fpa_status_t (*const functions[])(fpa_ptr, fpa_srcptr, fpa_rm_t) = {fpa_erfc, fpa_gamma, fpa_digamma, fpa_y1,
                                                                               fpa_tanpi};
    fpa_t r, x;
    init_floats(r, 1, COUNT, bits, 1);
    init_floats(x, 1, COUNT, bits, 2);
    CALL(fpa_mul_2si(r, r, 1000, FPA_RNDN));
    FLOATS(r, fpa_remainder(r, r, x, FPA_RNDN));
    CALL(fpa_ui_div(x, 1, r, FPA_RNDN));
    for (size_t n = 0; n < LENGTH(functions); n++) FLOATS(r, functions[n](r, x, FPA_RNDN));
    FLOATS(r, fpa_rootn_ui(r, x, 5, FPA_RNDN));
    CLEAR(r, x);
}

#ifdef FPA_HAVE_MPC
void visit_complex(long bits)
{
    fpa_status_t (*const unary[])(fpc_ptr, fpc_srcptr, mpc_rnd_t) = {
        fpc_sqr, fpc_proj, fpc_sqrt, fpc_exp, fpc_log, fpc_sin, fpc_cos, fpc_tan, fpc_sinh, fpc_cosh, fpc_tanh};
#define BOTH_PARTS(call) (FLOATS(r->re, call), note_floats(#call, r->im))
    fpc_t r, a;
    CALL(fpc_init_matrix(r, 4, 4, bits));
    CALL(fpc_init_matrix(a, 4, 4, bits));
    CALL(fpc_urandom(a, 1));
    for (size_t k = 0; k < LENGTH(unary); k++) BOTH_PARTS(unary[k](r, a, MPC_RNDUZ));
    BOTH_PARTS(fpc_mul(r, r, a, MPC_RNDND));
    BOTH_PARTS(fpc_fma(r, a, a, r, MPC_RNDNN));
    BOTH_PARTS(fpc_div(r, r, a, MPC_RNDAN));
    BOTH_PARTS(fpc_pow(r, r, a, MPC_RNDNN));
    BOTH_PARTS(fpc_pow_si(r, r, -5, MPC_RNDNN));
    FLOATS(r->re, fpc_norm(r->re, r, FPA_RNDN));
    BOTH_PARTS(fpc_solve_triangular(r, a, 0));
    fpc_clear(r), fpc_clear(a);
}
#endif

void visit_float_loop(long bits)
{
    fpa_t x, y, t;
    fpa_loop_t loop;
    init_floats(x, 1, COUNT, bits, 1);
    init_floats(y, 1, COUNT, bits, 2);
    CALL(fpa_init_temp(t, bits));
    CALL(fpa_loop_begin(loop));
    CALL(fpa_pass(t));
    CALL(fpa_add(y, y, t, FPA_RNDN));
    CALL(fpa_repeat_begin(2));
    CALL(fpa_mul(x, x, y, FPA_RNDN));
    CALL(fpa_sqrt(x, x, FPA_RNDN));
    CALL(fpa_less(t, y, x));
    CALL(fpa_break_if(t));
    CALL(fpa_repeat_end());
    CALL(fpa_loop_end(loop));
    FLOATS(x, fpa_loop_run(loop, 2));
    fpa_loop_clear(loop);
    CLEAR(x, y, t);
}

/* ---- Sums and matrices ---- */

// NOLINTNEXTLINE(readability-non-const-parameter): the signature is that of `combine`
static fpa_status_t combine_with_none(void *context, uint64_t *partials, size_t count, size_t words)
{
    (void)context, (void)partials, (void)count, (void)words;
    return FPA_OK;
}

void visit_lines(long bits)
{
    fpa_t a, r, row, t;
    mpa_t order;
    fpa_loop_t loop;
    init_floats(a, 1, COUNT, bits, 1);
    init_floats(r, 1, COUNT, bits, 2);
    init_floats(row, 1, 1, bits, 3);
    CALL(mpa_init(order, COUNT, 8));
    FLOATS(r, fpa_cumsum(r, a, -1, FPA_RNDN));
    FLOATS(row, fpa_prod(row, a, FPA_RNDN));
    FLOATS(row, fpa_norm2(row, a, FPA_RNDN));
    INTEGERS(order, fpa_argsort(order, a, -1));
    CALL(fpa_init_temp(t, bits));
    CALL(fpa_loop_begin(loop));
    CALL(fpa_take(t, a, order, FPA_RNDN));
    CALL(fpa_put(r, t, order, FPA_RNDN));
    CALL(fpa_loop_end(loop));
    FLOATS(r, fpa_loop_run(loop, 1));
    fpa_loop_clear(loop);
    mpa_clear(order);
    CLEAR(a, r, row, t);
}

void visit_sums(long bits)
{
    static const struct peers alone = {1, combine_with_none, NULL};
    fpa_t a, transposed, one, row, column;
    init_floats(a, COUNT, COUNT, bits, 1);
    init_floats(one, 1, 1, bits, 2);
    init_floats(row, 1, COUNT, bits, 3);
    init_floats(column, COUNT, 1, bits, 4);
    CALL(fpa_init_transpose(transposed, a));
    /* The second time the whole sum cancels, and its window moves. */
    for (int teams = 0; teams <= 3; teams += 3) {
        fpi_gpu_force_teams(teams);
        FLOATS(one, fpa_sum(one, a, FPA_RNDN));
        FLOATS(row, fpa_sum(row, a, FPA_RNDN));
        FLOATS(one, fpa_dot(one, a, transposed, FPA_RNDN));
        FLOATS(column, fpa_dot(column, a, transposed, FPA_RNDN));
        FLOATS(one, fpa_reduce_max(one, a, FPA_RNDN));
        FLOATS(one, fpi_sum_parts(&(struct sum_call){teams > 0, one, a, a, FPA_RNDN}, &alone));
        CALL(fpa_sub(a, a, transposed, FPA_RNDN));
    }
    fpi_gpu_force_teams(0);
    CLEAR(a, transposed, one, row, column);
}

void visit_matrices(long bits)
{
    enum { ORDER = 9 };
    fpa_t a, b, c;
    init_floats(a, ORDER, COUNT, bits, 1);
    init_floats(b, COUNT, ORDER, bits, 2);
    init_floats(c, ORDER, ORDER, bits, 3);
    for (enum matmul_way way = MATMUL_BY_DOTS; way <= MATMUL_MULTIMODULAR; way++) {
        fpi_force_matmul(way);
        FLOATS(c, fpa_matmul(c, a, b, FPA_RNDN));
        FLOATS(c, fpa_submatmul(c, a, b, FPA_RNDN));
    }
    fpi_force_matmul(MATMUL_BY_COST);
    size_t pivots[ORDER];
    FLOATS(c, fpa_lu(c, pivots));
    CLEAR(a, b, c);
}

/* Several leaves, each of several tasks; and solves with a block for each right-hand side, and with more of those. */
void visit_factors(long bits)
{
    enum { ORDER = 40, MANY = 300 };
    fpa_t a, factors, diagonal, one, many;
    size_t pivots[ORDER];
    init_floats(a, ORDER, ORDER, bits, 1);
    init_floats(factors, ORDER, ORDER, bits, 1);
    init_floats(one, ORDER, 1, bits, 2);
    init_floats(many, ORDER, MANY, bits, 3);
    FLOATS(factors, fpa_lu(factors, pivots));
    FLOATS(one, fpa_lu_solve(one, factors, pivots));
    FLOATS(many, fpa_lu_solve(many, factors, pivots));
    CALL(fpa_init_view(diagonal, a, 0, ORDER, ORDER + 1));
    CALL(fpa_add_ui(diagonal, diagonal, ORDER, FPA_RNDN));
    CALL(fpa_set(factors, a, FPA_RNDN));
    FLOATS(factors, fpa_cholesky(factors));
    FLOATS(a, fpa_ldl(a, NULL));
    CLEAR(a, factors, diagonal, one, many);
}

/* Enough elements for the largest GPU to make the seeds of Newton's iteration in a kernel of their own. */
void visit_seeds(long bits)
{
    fpa_t a, b, sample;
    const size_t count = settings.backend == ON_CUDA ? 12000 : 200;
    init_floats(a, 1, count, bits, 1);
    init_floats(b, 1, count, bits, 2);
    CALL(fpa_init_view(sample, a, 0, COUNT, (ptrdiff_t)count / COUNT));
    FLOATS(sample, fpa_div(a, a, b, FPA_RNDN));
    FLOATS(sample, fpa_sqrt(a, a, FPA_RNDN));
    CLEAR(a, b, sample);
}

/* ---- Integers ---- */

static void init_integers(mpa_ptr x, long bits, uint64_t seed)
{
    CALL(mpa_init(x, bits > GROUP_MODULUS_BITS_MAX ? 1 : COUNT, (uint64_t)bits));
    CALL(mpa_urandom(x, seed));
}

void visit_linear_integers(long bits)
{
    static fpa_status_t (*const binary[])(mpa_ptr, mpa_srcptr, mpa_srcptr) = {mpa_add, mpa_sub, mpa_and, mpa_ior,
                                                                              mpa_xor};
    mpa_t r, a, b;
    fpa_t x;
    int32_t signs[COUNT] = {0};
    init_integers(r, bits, 1);
    init_integers(a, bits, 2);
    init_integers(b, bits, 3);
    init_floats(x, 1, mpa_count(r), 200, 4);
    for (size_t n = 0; n < LENGTH(binary); n++) INTEGERS(r, binary[n](r, a, b));
    INTEGERS(r, mpa_set(r, a));
    INTEGERS(r, mpa_mul_ui(r, a, 1000003));
    INTEGERS(r, mpa_divrem_ui(r, b, a, 1000003));
    INTEGERS(r, mpa_mul_2exp(r, a, 77));
    INTEGERS(r, mpa_div_2exp(r, a, 77));
    INTEGERS(r, mpa_scan1(r, a));
    NUMBERS(signs, mpa_cmp(signs, a, b));
    FLOATS(x, mpa_equal(x, a, b));
    FLOATS(x, mpa_less(x, b, a));
    INTEGERS(r, mpa_select(r, x, a, b));
    FLOATS(x, fpa_set_mpa(x, a, FPA_RNDN));
    INTEGERS(r, fpa_get_mpa(r, x, FPA_RNDN));
    fpa_clear(x);
    CLEAR_INTEGERS(r, a, b);
}

void visit_products(long bits)
{
    mpa_t r, a, b;
    init_integers(r, 2 * bits, 1);
    init_integers(a, bits, 2);
    init_integers(b, bits, 3);
    INTEGERS(r, mpa_mul(r, a, b));
    INTEGERS(r, mpa_sqr(r, a));
    CLEAR_INTEGERS(r, a, b);
}

void visit_quotients(long bits)
{
    mpa_t q, r, a, b;
    init_integers(q, 2 * bits, 1);
    init_integers(r, 2 * bits, 2);
    init_integers(a, 2 * bits, 3);
    init_integers(b, bits, 4);
    INTEGERS(r, mpa_divrem(q, r, a, b));
    INTEGERS(r, mpa_sqrtrem(q, r, a));
    INTEGERS(q, mpa_gcd(q, b, r));
    CLEAR_INTEGERS(q, r, a, b);
}

static void init_modulus(mpa_mod_ptr m, long bits, bool odd)
{
    mpa_t values;
    init_integers(values, bits, 9);
    CALL(mpa_mul_2exp(values, values, 1));
    CALL(mpa_add_ui(values, values, odd));
    CALL(mpa_mod_init(m, values));
    mpa_clear(values);
}

void visit_powers(long bits)
{
    mpa_t r, a, e, shared;
    mpa_mod_t m;
    fpa_loop_t loop;
    init_integers(r, bits, 1);
    init_integers(a, bits, 2);
    init_integers(e, SHORT_EXPONENT_BITS, 3);
    CALL(mpa_init_view(shared, e, 0, 1, 1));
    init_modulus(m, bits, true);
    INTEGERS(r, mpa_powm(r, a, e, m));
    INTEGERS(r, mpa_powm(r, a, shared, m));
    INTEGERS(a, mpa_mod(a, a, m));
    CALL(fpa_loop_begin(loop));
    CALL(mpa_mont_mul(r, r, a, m));
    CALL(fpa_loop_end(loop));
    INTEGERS(r, fpa_loop_run(loop, 2));
    fpa_loop_clear(loop);
    mpa_mod_clear(m);
    CLEAR_INTEGERS(r, a, e, shared);
}

void visit_huge_power(long bits)
{
    mpa_t a, e;
    mpa_mod_t m;
    init_integers(a, bits, 1);
    CALL(mpa_init(e, 1, 3));
    CALL(mpa_fill_ui(e, 5));
    init_modulus(m, bits, true);
    INTEGERS(a, mpa_powm(a, a, e, m));
    mpa_mod_clear(m);
    CLEAR_INTEGERS(a, e);
}

/* With q = p - 2, the coefficient is (p - 1) / 2. */
static void private_operation(mpa_ptr r, mpa_srcptr c, mpa_srcptr e, long bits)
{
    mpa_t values;
    mpa_mod_t p, q;
    init_integers(values, bits, 9);
    CALL(mpa_mul_2exp(values, values, 2));
    CALL(mpa_add_ui(values, values, 1));
    CALL(mpa_mod_init(q, values));
    CALL(mpa_add_ui(values, values, 2));
    CALL(mpa_mod_init(p, values));
    CALL(mpa_div_2exp(values, values, 1));
    INTEGERS(r, mpa_powm_crt(r, c, e, e, values, p, q));
    mpa_mod_clear(p);
    mpa_mod_clear(q);
    mpa_clear(values);
}

void visit_modular(long bits)
{
    static fpa_status_t (*const unary[])(mpa_ptr, mpa_srcptr, mpa_mod_srcptr) = {mpa_sqrmod, mpa_to_mont, mpa_mont_sqr,
                                                                                 mpa_from_mont, mpa_invert};
    static fpa_status_t (*const binary[])(mpa_ptr, mpa_srcptr, mpa_srcptr, mpa_mod_srcptr) = {mpa_addmod, mpa_submod,
                                                                                              mpa_mulmod, mpa_mont_mul};
    mpa_t r, a, e;
    mpa_mod_t odd, even;
    init_integers(r, bits, 1);
    init_integers(a, bits, 2);
    init_integers(e, SHORT_EXPONENT_BITS, 3);
    init_modulus(odd, bits, true);
    init_modulus(even, bits, false);
    CALL(mpa_mod(r, r, odd));
    CALL(mpa_mod(a, a, odd));
    for (size_t n = 0; n < LENGTH(binary); n++) INTEGERS(r, binary[n](r, r, a, odd));
    for (size_t n = 0; n < LENGTH(unary); n++) INTEGERS(r, unary[n](r, r, odd));
    INTEGERS(r, mpa_powm_sec(r, a, e, odd));
    private_operation(r, a, e, bits);
    INTEGERS(r, mpa_powm(r, a, e, even));
    INTEGERS(r, mpa_invert(r, a, even));
    mpa_mod_clear(odd);
    mpa_mod_clear(even);
    CLEAR_INTEGERS(r, a, e);
}

void visit_curves(long bits)
{
    mpa_t x, y, k;
    mpa_curve_t curve;
    init_integers(x, bits, 1);
    init_integers(y, bits, 2);
    init_integers(k, SHORT_EXPONENT_BITS, 3);
    for (size_t n = 0; n < P_384; n++) {
        CALL(mpa_curve_init_named(curve, known_curves[n].name));
        CALL(mpa_fill_str(x, known_curves[n].multiples[0].x, 16));
        CALL(mpa_fill_str(y, known_curves[n].multiples[0].y, 16));
        INTEGERS(y, mpa_ec_mul(x, y, k, x, y, curve));
        mpa_curve_clear(curve);
    }
    CLEAR_INTEGERS(x, y, k);
}

/* ---- Comparing ---- */

static const struct stop *route;
static FILE **expected;

static void visit(size_t n, FILE *f)
{
    results = f;
    CALL(fpa_clear_flags());
    route[n].visit(route[n].bits);
    REQUIRE(fflush(f) == 0, "the results could not be written");
}

START_TEST(the_results_are_those_of_the_cpu)
{
    FILE *got = tmpfile();
    REQUIRE(got, "there is no temporary file");
    force_lanes(route[_i].lanes);
    force_method(route[_i].method);
    visit(_i, got);
    const char *difference = first_difference(expected[_i], got);
    EXPECT(!difference, "stop %d, at %ld bits\n%s", _i, route[_i].bits, difference);
    (void)fclose(got);
}
END_TEST

void add_stops(TCase *tests, const struct stop *stops, size_t count, bool (*is_ours)(size_t n))
{
    route = stops;
    expected = allocate(count, sizeof(FILE *));
    predict_on_cpu(expected, count, is_ours, visit);
    for (size_t n = 0; n < count; n++)
        if (is_ours(n)) tcase_add_loop_test(tests, the_results_are_those_of_the_cpu, (int)n, (int)n + 1);
}

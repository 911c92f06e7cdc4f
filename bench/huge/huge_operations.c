#include "huge/huge_operations.h"

#include "harness/fail.h"

enum { A = HUGE_A, B = HUGE_B, M = HUGE_M, R = HUGE_R, S = HUGE_S };
enum { SHORT_NUMBER = 1000003, SHIFT = 37, EXPONENT_BITS = 256 };

const uint64_t check_primes[CHECK_PRIMES] = {-UINT64_C(59), -UINT64_C(83), -UINT64_C(95)};

/* ---- Operands ---- */

void set_bits(mpa_ptr x, uint64_t value, uint64_t shift)
{
    mpa_t word, moved;
    require(mpa_init(word, 1, 64));
    require(mpa_init(moved, 1, mpa_bits(x)));
    require(mpa_set_ui(word, &value));
    require(mpa_mul_2exp(moved, word, shift));
    require(mpa_ior(x, x, moved));
    mpa_clear(word);
    mpa_clear(moved);
}

static void make_equal(struct huge_arrays *x)
{
    require(mpa_set(x->of[B], x->of[A]));
}

static void set_top_of_b(struct huge_arrays *x)
{
    set_bits(x->of[B], 1, mpa_bits(x->of[B]) - 1);
}

/* It is odd and fills its width, since the primes are all just under 2^64. So half of any a is under it. */
static void make_modulus(struct huge_arrays *x)
{
    const uint64_t spare = UINT64_C(64) * CHECK_PRIMES;
    mpa_ptr m = x->of[M];
    set_bits(m, 3, mpa_bits(m) - 2);
    set_bits(m, 1, spare);
    require(mpa_div_2exp(m, m, spare));
    for (int i = 0; i < CHECK_PRIMES; i++) require(mpa_mul_ui(m, m, check_primes[i]));
    require(mpa_mod_init(x->mod, m));
    require(mpa_div_2exp(x->of[A], x->of[A], 1));
}

static void prepare_mulmod(struct huge_arrays *x)
{
    make_modulus(x);
    require(mpa_div_2exp(x->of[B], x->of[B], 1));
}

static void prepare_powm(struct huge_arrays *x)
{
    make_modulus(x);
    set_top_of_b(x);
    require(mpa_get_at(x->host, x->of[B], 0));
}

/* ---- The calls ---- */

static fpa_status_t call_mul(struct huge_arrays *x)
{
    return mpa_mul(x->of[R], x->of[A], x->of[B]);
}
static fpa_status_t call_sqr(struct huge_arrays *x)
{
    return mpa_sqr(x->of[R], x->of[A]);
}
static fpa_status_t call_add(struct huge_arrays *x)
{
    return mpa_add(x->of[R], x->of[A], x->of[B]);
}
static fpa_status_t call_sub(struct huge_arrays *x)
{
    return mpa_sub(x->of[R], x->of[A], x->of[B]);
}
static fpa_status_t call_xor(struct huge_arrays *x)
{
    return mpa_xor(x->of[R], x->of[A], x->of[B]);
}
static fpa_status_t call_divrem_ui(struct huge_arrays *x)
{
    return mpa_divrem_ui(x->of[R], x->of[S], x->of[A], SHORT_NUMBER);
}
static fpa_status_t call_cmp(struct huge_arrays *x)
{
    return mpa_cmp(&x->order, x->of[A], x->of[B]);
}
static fpa_status_t call_shift(struct huge_arrays *x)
{
    return mpa_mul_2exp(x->of[R], x->of[A], SHIFT);
}
static fpa_status_t call_mul_ui(struct huge_arrays *x)
{
    return mpa_mul_ui(x->of[R], x->of[A], SHORT_NUMBER);
}
static fpa_status_t call_divrem(struct huge_arrays *x)
{
    return mpa_divrem(x->of[R], x->of[S], x->of[A], x->of[B]);
}
static fpa_status_t call_sqrtrem(struct huge_arrays *x)
{
    return mpa_sqrtrem(x->of[R], x->of[S], x->of[A]);
}
static fpa_status_t call_mulmod(struct huge_arrays *x)
{
    return mpa_mulmod(x->of[R], x->of[A], x->of[B], x->mod);
}
static fpa_status_t call_powm(struct huge_arrays *x)
{
    return mpa_powm(x->of[R], x->of[A], x->of[B], x->mod);
}
static fpa_status_t call_import(struct huge_arrays *x)
{
    return mpa_set_mpz(x->of[R], &x->host);
}
static fpa_status_t call_export(struct huge_arrays *x)
{
    return mpa_get_mpz(&x->host, x->of[A]);
}

static void fetch_source(struct huge_arrays *x)
{
    require(call_export(x));
}

/* ---- GMP's ---- */

static void gmp_mul(mpz_t *v)
{
    mpz_mul(v[R], v[A], v[B]);
}
static void gmp_sqr(mpz_t *v)
{
    mpz_mul(v[R], v[A], v[A]);
}
static void gmp_add(mpz_t *v)
{
    mpz_add(v[R], v[A], v[B]);
}
static void gmp_sub(mpz_t *v)
{
    mpz_sub(v[R], v[A], v[B]);
}
static void gmp_xor(mpz_t *v)
{
    mpz_xor(v[R], v[A], v[B]);
}
static void gmp_divrem_ui(mpz_t *v)
{
    mpz_tdiv_qr_ui(v[R], v[S], v[A], SHORT_NUMBER);
}
static void gmp_cmp(mpz_t *v)
{
    mpz_set_si(v[R], mpz_cmp(v[A], v[B]));
}
static void gmp_shift(mpz_t *v)
{
    mpz_mul_2exp(v[R], v[A], SHIFT);
}
static void gmp_mul_ui(mpz_t *v)
{
    mpz_mul_ui(v[R], v[A], SHORT_NUMBER);
}
static void gmp_divrem(mpz_t *v)
{
    mpz_tdiv_qr(v[R], v[S], v[A], v[B]);
}
static void gmp_sqrtrem(mpz_t *v)
{
    mpz_sqrtrem(v[R], v[S], v[A]);
}
static void gmp_mulmod(mpz_t *v)
{
    mpz_mul(v[S], v[A], v[B]);
    mpz_tdiv_r(v[R], v[S], v[M]);
}
static void gmp_powm(mpz_t *v)
{
    mpz_powm(v[R], v[A], v[B], v[M]);
}
static void gmp_copy(mpz_t *v)
{
    mpz_set(v[R], v[A]);
}

/* ---- Checks ---- */

static int32_t order_of(mpa_srcptr a, mpa_srcptr b)
{
    int32_t order = 2;
    require(mpa_cmp(&order, a, b));
    return order;
}

/* For a + b = (a ^ b) + 2 (a & b). */
static bool find_common_bits(struct huge_arrays *x)
{
    return mpa_and(x->of[S], x->of[A], x->of[B]) == FPA_OK;
}

/* The same comparison must also see a difference at the far end. */
static bool equals_were_told(struct huge_arrays *x)
{
    require(mpa_add_ui(x->of[B], x->of[B], 1));
    return x->order == 0 && order_of(x->of[A], x->of[B]) == -1;
}

static bool under_short_divisor(struct huge_arrays *x)
{
    uint64_t remainder = 0;
    require(mpa_get_ui(&remainder, x->of[S]));
    return remainder < SHORT_NUMBER;
}

static bool under_divisor(struct huge_arrays *x)
{
    return order_of(x->of[S], x->of[B]) == -1;
}
static bool under_modulus(struct huge_arrays *x)
{
    return order_of(x->of[R], x->of[M]) == -1;
}

static bool within_twice_root(struct huge_arrays *x)
{
    mpa_t twice;
    require(mpa_init(twice, 1, mpa_bits(x->of[S])));
    require(mpa_mul_2exp(twice, x->of[R], 1));
    const int32_t order = order_of(x->of[S], twice);
    mpa_clear(twice);
    return order <= 0;
}

/* a b + c mod p */
static uint64_t fused(const struct residues *x, uint64_t a, uint64_t b, uint64_t c)
{
    return (uint64_t)(((unsigned __int128)a * b + c) % x->p);
}

static bool is_product(const struct residues *x)
{
    return x->r == fused(x, x->a, x->b, 0);
}
static bool is_square(const struct residues *x)
{
    return x->r == fused(x, x->a, x->a, 0);
}
static bool is_sum(const struct residues *x)
{
    return fused(x, 1, x->r, x->wrap) == fused(x, 1, x->a, x->b);
}
static bool is_difference(const struct residues *x)
{
    return fused(x, 1, x->r, x->b) == fused(x, 1, x->a, x->wrap);
}
static bool is_xor(const struct residues *x)
{
    return fused(x, 2, x->s, x->r) == fused(x, 1, x->a, x->b);
}
static bool is_short_quotient(const struct residues *x)
{
    return x->a == fused(x, x->r, SHORT_NUMBER, x->s);
}
static bool is_shifted(const struct residues *x)
{
    return x->r == fused(x, x->a, UINT64_C(1) << SHIFT, 0);
}
static bool is_short_product(const struct residues *x)
{
    return x->r == fused(x, x->a, SHORT_NUMBER, 0);
}
static bool is_quotient(const struct residues *x)
{
    return x->a == fused(x, x->r, x->b, x->s);
}
static bool is_root(const struct residues *x)
{
    return x->a == fused(x, x->r, x->r, x->s);
}
static bool is_imported(const struct residues *x)
{
    return x->r == mpz_fdiv_ui(x->host, x->p);
}
static bool is_exported(const struct residues *x)
{
    return x->a == mpz_fdiv_ui(x->host, x->p);
}

static bool is_power(const struct residues *x)
{
    uint64_t power = 1;
    for (size_t bit = mpz_sizeinbase(x->host, 2); bit--;)
        power = fused(x, fused(x, power, power, 0), mpz_tstbit(x->host, bit) ? x->a : 1, 0);
    return x->r == power;
}

// clang-format off
const struct huge_op huge_operations[HUGE_OPERATIONS] = {
    [HUGE_MUL] = {"mul", {[A] = {1, 0}, [B] = {1, 0}, [R] = {2, 0}},
                  .call = call_mul, gmp_mul, .congruent = is_product},
    [HUGE_SQR] = {"sqr", {[A] = {1, 0}, [R] = {2, 0}},
                  .call = call_sqr, gmp_sqr, .congruent = is_square},
    [HUGE_ADD] = {"add", {[A] = {1, 0}, [B] = {1, 0}, [R] = {1, 0}}, .traffic = 3,
                  .call = call_add, gmp_add, .congruent = is_sum},
    [HUGE_SUB] = {"sub", {[A] = {1, 0}, [B] = {1, 0}, [R] = {1, 0}}, .traffic = 3,
                  .call = call_sub, gmp_sub, .congruent = is_difference},
    [HUGE_XOR] = {"xor", {[A] = {1, 0}, [B] = {1, 0}, [R] = {1, 0}, [S] = {1, 0}}, .traffic = 3,
                  .call = call_xor, gmp_xor, find_common_bits, is_xor, .s_is_for_check = true},
    [HUGE_DIVREM_UI] = {"divrem_ui", {[A] = {1, 0}, [R] = {1, 0}, [S] = {0, 64}}, .traffic = 2,
                        .call = call_divrem_ui, gmp_divrem_ui, under_short_divisor, is_short_quotient},
    [HUGE_CMP] = {"cmp", {[A] = {1, 0}, [B] = {1, 0}}, .traffic = 2,
                  .prepare = make_equal, call_cmp, gmp_cmp, .holds = equals_were_told},
    [HUGE_SHIFT] = {"mul_2exp", {[A] = {1, 0}, [R] = {1, 64}}, .traffic = 2,
                    .call = call_shift, gmp_shift, .congruent = is_shifted},
    [HUGE_MUL_UI] = {"mul_ui", {[A] = {1, 0}, [R] = {1, 64}}, .traffic = 2,
                     .call = call_mul_ui, gmp_mul_ui, .congruent = is_short_product},
    [HUGE_DIVREM] = {"divrem", {[A] = {2, 0}, [B] = {1, 0}, [R] = {1, 1}, [S] = {1, 0}},
                     .prepare = set_top_of_b, call_divrem, gmp_divrem, under_divisor, .congruent = is_quotient},
    [HUGE_SQRTREM] = {"sqrtrem", {[A] = {2, 0}, [R] = {1, 0}, [S] = {1, 1}},
                      .call = call_sqrtrem, gmp_sqrtrem, within_twice_root, .congruent = is_root},
    [HUGE_MULMOD] = {"mulmod", {[A] = {1, 0}, [B] = {1, 0}, [M] = {1, 0}, [R] = {1, 0}},
                     .prepare = prepare_mulmod, call_mulmod, gmp_mulmod, under_modulus, .congruent = is_product},
    [HUGE_POWM] = {"powm", {[A] = {1, 0}, [B] = {0, EXPONENT_BITS}, [M] = {1, 0}, [R] = {1, 0}},
                   .prepare = prepare_powm, call_powm, gmp_powm, under_modulus, .congruent = is_power},
    [HUGE_IMPORT] = {"set_mpz", {[A] = {1, 0}, [R] = {1, 0}}, .traffic = 1,
                     .prepare = fetch_source, call_import, gmp_copy, .congruent = is_imported},
    [HUGE_EXPORT] = {"get_mpz", {[A] = {1, 0}}, .traffic = 1,
                     .call = call_export, gmp_copy, .congruent = is_exported},
};
// clang-format on

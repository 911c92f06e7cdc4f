#include "integer/integer_operations.h"

#include "integer/curves.h"

enum { SHORT_DIVISOR = 1000003, PUBLIC_EXPONENT = 65537 };

void integer_registers_init(struct integer_registers *r)
{
    for (int k = 0; k < MOST_INTEGER_RESULTS; k++) mpz_init(r->results[k]);
    for (size_t k = 0; k < sizeof r->work / sizeof *r->work; k++) mpz_init(r->work[k]);
}

void integer_registers_clear(struct integer_registers *r)
{
    for (int k = 0; k < MOST_INTEGER_RESULTS; k++) mpz_clear(r->results[k]);
    for (size_t k = 0; k < sizeof r->work / sizeof *r->work; k++) mpz_clear(r->work[k]);
}

static fpa_status_t call_add(struct integer_arrays *a)
{
    return mpa_add(a->results[0], a->sources[0], a->sources[1]);
}

static void gmp_add(struct integer_registers *r, mpz_t *v)
{
    mpz_add(r->results[0], v[0], v[1]);
}

static fpa_status_t call_sub(struct integer_arrays *a)
{
    return mpa_sub(a->results[0], a->sources[0], a->sources[1]);
}

static void gmp_sub(struct integer_registers *r, mpz_t *v)
{
    mpz_sub(r->results[0], v[0], v[1]);
}

static fpa_status_t call_divrem_ui(struct integer_arrays *a)
{
    return mpa_divrem_ui(a->results[0], a->results[1], a->sources[0], SHORT_DIVISOR);
}

static void gmp_divrem_ui(struct integer_registers *r, mpz_t *v)
{
    mpz_tdiv_qr_ui(r->results[0], r->results[1], v[0], SHORT_DIVISOR);
}

static fpa_status_t call_mul(struct integer_arrays *a)
{
    return mpa_mul(a->results[0], a->sources[0], a->sources[1]);
}

static void gmp_mul(struct integer_registers *r, mpz_t *v)
{
    mpz_mul(r->results[0], v[0], v[1]);
}

static fpa_status_t call_divrem(struct integer_arrays *a)
{
    return mpa_divrem(a->results[0], a->results[1], a->sources[0], a->sources[1]);
}

static void gmp_divrem(struct integer_registers *r, mpz_t *v)
{
    mpz_tdiv_qr(r->results[0], r->results[1], v[0], v[1]);
}

static fpa_status_t call_sqrtrem(struct integer_arrays *a)
{
    return mpa_sqrtrem(a->results[0], a->results[1], a->sources[0]);
}

static void gmp_sqrtrem(struct integer_registers *r, mpz_t *v)
{
    mpz_sqrtrem(r->results[0], r->results[1], v[0]);
}

static fpa_status_t call_invert(struct integer_arrays *a)
{
    return mpa_invert(a->results[0], a->sources[0], a->moduli[1]);
}

static void gmp_invert(struct integer_registers *r, mpz_t *v)
{
    if (!mpz_invert(r->results[0], v[0], v[1])) mpz_set_ui(r->results[0], 0);
}

static fpa_status_t call_mulmod(struct integer_arrays *a)
{
    return mpa_mulmod(a->results[0], a->sources[0], a->sources[1], a->moduli[2]);
}

static void gmp_mulmod(struct integer_registers *r, mpz_t *v)
{
    mpz_mul(r->work[0], v[0], v[1]);
    mpz_tdiv_r(r->results[0], r->work[0], v[2]);
}

static fpa_status_t chain_mont_mul(struct integer_arrays *a)
{
    return mpa_mont_mul(a->sources[0], a->sources[0], a->sources[1], a->moduli[2]);
}

static fpa_status_t chain_mulmod(struct integer_arrays *a)
{
    return mpa_mulmod(a->sources[0], a->sources[0], a->sources[1], a->moduli[2]);
}

static void take_curve_prime(mpz_t *v, const char *curve)
{
    if (curve) set_curve_prime(v[2], curve);
}

static fpa_status_t call_powm(struct integer_arrays *a)
{
    return mpa_powm(a->results[0], a->sources[0], a->sources[1], a->moduli[2]);
}

static void gmp_powm(struct integer_registers *r, mpz_t *v)
{
    mpz_powm(r->results[0], v[0], v[1], v[2]);
}

static void take_public_exponent(mpz_t *v, const char *curve)
{
    (void)curve;
    mpz_set_ui(v[1], PUBLIC_EXPONENT);
}

static fpa_status_t call_powm_sec(struct integer_arrays *a)
{
    return mpa_powm_sec(a->results[0], a->sources[0], a->sources[1], a->moduli[2]);
}

static void gmp_powm_sec(struct integer_registers *r, mpz_t *v)
{
    mpz_powm_sec(r->results[0], v[0], v[1], v[2]);
}

enum { CIPHER, DP, DQ, QINV, P, Q };

static void take_coefficient(mpz_t *v, const char *curve)
{
    (void)curve;
    while (!mpz_invert(v[QINV], v[Q], v[P])) mpz_sub_ui(v[Q], v[Q], 2);
}

static fpa_status_t call_powm_crt(struct integer_arrays *a)
{
    return mpa_powm_crt(a->results[0], a->sources[CIPHER], a->sources[DP], a->sources[DQ], a->sources[QINV],
                        a->moduli[P], a->moduli[Q]);
}

static void gmp_powm_crt(struct integer_registers *r, mpz_t *v)
{
    mpz_ptr x = r->work[0], y = r->results[0];
    mpz_powm(x, v[CIPHER], v[DP], v[P]);
    mpz_powm(y, v[CIPHER], v[DQ], v[Q]);
    mpz_sub(x, x, y);
    mpz_mul(x, x, v[QINV]);
    mpz_mod(x, x, v[P]);
    mpz_addmul(y, x, v[Q]);
}

static fpa_status_t call_ec_mul(struct integer_arrays *a)
{
    return mpa_ec_mul(a->results[0], a->results[1], a->sources[SCALAR_FACTOR], a->sources[POINT_X], a->sources[POINT_Y],
                      a->curve);
}

/* Modulo one number: the prime of the curve, or a random one if that is null. */
#define MULMOD_CHAIN(name, its_curve)                                                                                  \
    {                                                                                                                  \
        name, {UNUSED}, {{SINGLE, LOW}, {SINGLE, LOW}, {SINGLE, MODULUS}},                                             \
            .call = chain_mulmod, .gmp = gmp_mulmod, .shared = 1U << 2, .chain = PLAIN_CHAIN,                          \
            .amend = take_curve_prime, .curve = (its_curve)                                                            \
    }

#define EC_MUL(name, its_curve)                                                                                        \
    {                                                                                                                  \
        name, {SINGLE, SINGLE}, {{SINGLE, EXPONENT}, {SINGLE, LOW}, {SINGLE, LOW}, {SINGLE, HIGH}, {SINGLE, LOW}},     \
            .call = call_ec_mul, .gmp = gmp_ec_mul, .shared = 1U << CURVE_PRIME | 1U << CURVE_A,                       \
            .amend = move_onto_curve, .curve = (its_curve)                                                             \
    }

const struct integer_op integer_operations[INTEGER_OPERATIONS] = {
    [INTEGER_ADD] = {"add", {SINGLE}, {{SINGLE, LOW}, {SINGLE, LOW}}, .call = call_add, .gmp = gmp_add},
    [INTEGER_SUB] = {"sub", {SINGLE}, {{SINGLE, HIGH}, {SINGLE, LOW}}, .call = call_sub, .gmp = gmp_sub},
    [INTEGER_DIVREM_UI] = {"divrem_ui", {SINGLE, WORD}, {{SINGLE, HIGH}}, .call = call_divrem_ui, .gmp = gmp_divrem_ui},
    [INTEGER_MUL] = {"mul", {DOUBLE}, {{SINGLE, HIGH}, {SINGLE, HIGH}}, .call = call_mul, .gmp = gmp_mul},
    [INTEGER_DIVREM] =
        {"divrem", {SINGLE, SINGLE}, {{DOUBLE, LOW}, {SINGLE, HIGH}}, .call = call_divrem, .gmp = gmp_divrem},
    [INTEGER_SQRTREM] = {"sqrtrem", {SINGLE, ONE_MORE}, {{DOUBLE, HIGH}}, .call = call_sqrtrem, .gmp = gmp_sqrtrem},
    [INTEGER_INVERT] = {"invert", {SINGLE}, {{SINGLE, LOW}, {SINGLE, MODULUS}}, .call = call_invert, .gmp = gmp_invert},
    [INTEGER_MULMOD] =
        {"mulmod", {SINGLE}, {{SINGLE, LOW}, {SINGLE, LOW}, {SINGLE, MODULUS}}, .call = call_mulmod, .gmp = gmp_mulmod},
    [INTEGER_MONT_CHAIN] = {"mont_chain",
                            {UNUSED},
                            {{SINGLE, LOW}, {SINGLE, LOW}, {SINGLE, MODULUS}},
                            .call = chain_mont_mul,
                            .gmp = gmp_mulmod,
                            .chain = MONTGOMERY_CHAIN},
    [INTEGER_MULMOD_CHAIN] = MULMOD_CHAIN("mulmod_chain", NULL),
    [INTEGER_SM2_CHAIN] = MULMOD_CHAIN("sm2_chain", "SM2"),
    [INTEGER_P256_CHAIN] = MULMOD_CHAIN("p256_chain", "P-256"),
    [INTEGER_POWM] =
        {"powm", {SINGLE}, {{SINGLE, LOW}, {SINGLE, EXPONENT}, {SINGLE, MODULUS}}, .call = call_powm, .gmp = gmp_powm},
    [INTEGER_POWM_65537] = {"powm_65537",
                            {SINGLE},
                            {{SINGLE, LOW}, {WORD, LOW}, {SINGLE, MODULUS}},
                            .call = call_powm,
                            .gmp = gmp_powm,
                            .shared = 1U << 1,
                            .amend = take_public_exponent},
    [INTEGER_POWM_SEC] = {"powm_sec",
                          {SINGLE},
                          {{SINGLE, LOW}, {SINGLE, EXPONENT}, {SINGLE, MODULUS}},
                          .call = call_powm_sec,
                          .gmp = gmp_powm_sec},
    /* Neither the formula nor its cost needs p and q to be prime. */
    [INTEGER_POWM_CRT] = {"powm_crt",
                          {SINGLE},
                          {[CIPHER] = {SINGLE, LOW},
                           [DP] = {HALF, EXPONENT},
                           [DQ] = {HALF, EXPONENT},
                           [QINV] = {HALF, LOW},
                           [P] = {HALF, MODULUS},
                           [Q] = {HALF, MODULUS}},
                          .call = call_powm_crt,
                          .gmp = gmp_powm_crt,
                          .shared = ~(1U << CIPHER),
                          .amend = take_coefficient},
    [INTEGER_EC_SM2] = EC_MUL("ec_sm2", "SM2"),
    [INTEGER_EC_P256] = EC_MUL("ec_p256", "P-256"),
    [INTEGER_EC_SECP256K1] = EC_MUL("ec_secp256k1", "secp256k1"),
};

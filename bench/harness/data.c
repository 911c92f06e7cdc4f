#include "harness/data.h"

#include <stdlib.h>
#include <string.h>

#include "harness/fail.h"

const char *const data_names[DATA_KINDS] = {"random", "gaps", "exact", "scalar"};

enum { NEAR_EXPONENTS = 16, SMALL_INTEGER_BITS = 20 };

size_t significand_bytes(fpa_prec_t bits)
{
    return ((size_t)bits + 127) / 128 * 16;
}

size_t element_bytes(fpa_prec_t bits)
{
    return significand_bytes(bits) + 4;
}

bool is_broadcast(enum data_kind kind, enum role role)
{
    return kind == SCALAR && (role == SECOND || role == DIVISOR);
}

/* The output function of SplitMix64. */
uint64_t scramble(uint64_t x)
{
    x += 0x9e3779b97f4a7c15U;
    x = (x ^ (x >> 30)) * 0xbf58476d1ce4e5b9U;
    x = (x ^ (x >> 27)) * 0x94d049bb133111ebU;
    return x ^ (x >> 31);
}

size_t sample_position(size_t n, size_t count)
{
    return n < 2 ? n * (count - 1) : scramble(n) % count;
}

bool identical(mpfr_srcptr a, mpfr_srcptr b)
{
    return mpfr_equal_p(a, b) && mpfr_signbit(a) == mpfr_signbit(b);
}

mpfr_t *make_numbers(size_t count, fpa_prec_t bits)
{
    mpfr_t *numbers = allocate(count, sizeof *numbers);
    for (size_t i = 0; i < count; i++) mpfr_init2(numbers[i], bits);
    return numbers;
}

void free_numbers(mpfr_t *numbers, size_t count)
{
    for (size_t i = 0; i < count; i++) mpfr_clear(numbers[i]);
    free(numbers);
}

mpfr_t *make_pool(size_t count, fpa_prec_t bits)
{
    const size_t size = mpfr_custom_get_size(bits);
    mpfr_t *pool = allocate(count, sizeof(mpfr_t) + size);
    char *significands = (char *)(pool + count);
#pragma omp parallel for schedule(static)
    for (size_t i = 0; i < count; i++)
        (mpfr_custom_init_set)(pool[i], MPFR_ZERO_KIND, 0, bits, significands + i * size);
    return pool;
}

/* Gives a value of a pool a random sign and `width` random leading bits, at most its precision. */
static void draw(mpfr_ptr x, uint64_t seed, fpa_prec_t width, mpfr_exp_t exponent)
{
    const fpa_prec_t bits = mpfr_get_prec(x);
    const size_t size = mpfr_custom_get_size(bits) / sizeof(mp_limb_t);
    const size_t zeros = size * GMP_NUMB_BITS - (size_t)width;
    const size_t lowest = zeros / GMP_NUMB_BITS;
    mp_limb_t *limbs = mpfr_custom_get_significand(x);
    for (size_t i = 0; i < size; i++) limbs[i] = i < lowest ? 0 : (mp_limb_t)scramble(seed + 1 + i);
    limbs[lowest] &= GMP_NUMB_MAX << (zeros % GMP_NUMB_BITS);
    limbs[size - 1] |= (mp_limb_t)1 << (GMP_NUMB_BITS - 1);
    (mpfr_custom_init_set)(x, scramble(seed) & 1 ? -MPFR_REGULAR_KIND : MPFR_REGULAR_KIND, exponent, bits, limbs);
}

static uint64_t seed_of(enum role role, size_t i)
{
    return scramble(i * ROLES + role);
}

/* A width from 1 bit to `most`, such that the product of two numbers that wide is exact at `bits`. */
static fpa_prec_t factor_width(uint64_t seed, fpa_prec_t bits, fpa_prec_t most)
{
    const fpa_prec_t limit = bits / 2 < most ? bits / 2 : most;
    return limit > 1 ? 1 + (fpa_prec_t)(seed % (uint64_t)limit) : 1;
}

/* Every other quotient is a/a at full width. In the rest, the dividend is the divisor's square. */
static void draw_exact(mpfr_ptr x, enum role role, size_t i)
{
    const fpa_prec_t bits = mpfr_get_prec(x);
    const bool small = role == FIRST || role == SECOND || role == ADDEND;
    const bool full = (role == DIVIDEND || role == DIVISOR) && i % 2;
    const uint64_t seed = seed_of(role == DIVIDEND ? DIVISOR : role, i);
    const fpa_prec_t width = full ? bits : factor_width(seed, bits, small ? SMALL_INTEGER_BITS : bits);
    draw(x, seed, width, width);
    if (role == RADICAND || (role == DIVIDEND && !full)) mpfr_sqr(x, x, MPFR_RNDN);
}

static void draw_random(mpfr_ptr x, enum data_kind kind, enum role role, size_t i)
{
    const fpa_prec_t bits = mpfr_get_prec(x);
    const uint64_t seed = seed_of(role, i);
    mpfr_exp_t exponent = (mpfr_exp_t)(seed % NEAR_EXPONENTS);
    if (kind == GAPS)
        exponent = role == FIRST || role == ADDEND ? 0 : (mpfr_exp_t)(seed % (uint64_t)(2 * bits + 1)) - bits;
    draw(x, seed, bits, exponent);
    if (role == RADICAND) mpfr_abs(x, x, MPFR_RNDN);
}

static void upload(struct data *data, struct values *operand, size_t count)
{
    mpfr_t *values = operand->pool;
    if (count > operand->distinct) {
        if (!data->copies) data->copies = allocate(data->count, sizeof(mpfr_t));
        values = data->copies;
#pragma omp parallel for schedule(static)
        for (size_t i = 0; i < count; i++) memcpy(values[i], operand->pool[i % operand->distinct], sizeof(mpfr_t));
    }
    require(fpa_init(operand->array, count, data->bits));
    require(fpa_set_mpfr(operand->array, values, FPA_RNDN));
}

const struct values *data_source(struct data *data, enum role role)
{
    /* Only exact quotients need operands of their own. */
    if (data->kind != EXACT && role == DIVIDEND) role = FIRST;
    if (data->kind != EXACT && role == DIVISOR) role = SECOND;

    struct values *operand = &data->sources[role];
    if (operand->pool) return operand;

    const bool broadcast = is_broadcast(data->kind, role);
    operand->distinct = broadcast ? 1 : data->distinct;
    operand->pool = make_pool(operand->distinct, data->bits);
#pragma omp parallel for schedule(static)
    for (size_t i = 0; i < operand->distinct; i++) {
        if (data->kind == EXACT)
            draw_exact(operand->pool[i], role, i);
        else
            draw_random(operand->pool[i], data->kind, role, i);
    }
    upload(data, operand, broadcast ? 1 : data->count);
    return operand;
}

fpa_ptr data_product(struct data *data)
{
    if (!data->has_product) require(fpa_init(data->product, data->count, 2 * data->bits));
    data->has_product = true;
    return data->product;
}

void data_init(struct data *data, enum data_kind kind, fpa_prec_t bits, size_t count, size_t distinct)
{
    *data = (struct data){.kind = kind, .bits = bits, .count = count, .distinct = distinct < count ? distinct : count};
    require(fpa_init(data->result.array, count, bits));
    data->result.distinct = data->distinct;
    data->result.pool = make_pool(data->distinct, bits);
}

static void clear_operand(struct values *operand)
{
    fpa_clear(operand->array);
    free(operand->pool);
}

void data_clear(struct data *data)
{
    for (int role = 0; role < ROLES; role++) clear_operand(&data->sources[role]);
    clear_operand(&data->result);
    fpa_clear(data->product);
    free(data->copies);
}

#include "cpu/integer/secret_field.h"

#include <string.h>

/* The residues that a field keeps for itself: one, R^2, a product's two, a spare one and a digit. */
enum { OWN_RESIDUES = 6 };

/* The compiler cannot tell what this returns, and so cannot turn a mask into a branch. */
static mp_limb_t opaque(mp_limb_t x)
{
    __asm__("" : "+r"(x));
    return x;
}

mp_limb_t fpi_secret_is_zero(const mp_limb_t *x, size_t size)
{
    mp_limb_t bits = 0;
    for (size_t i = 0; i < size; i++) bits |= x[i];
    return opaque((~bits & (bits - 1)) >> 63);
}

void fpi_secret_take_if(mp_limb_t wanted, mp_limb_t *r, const mp_limb_t *x, size_t size)
{
    const mp_limb_t mask = opaque(0 - wanted);
    for (size_t i = 0; i < size; i++) r[i] = (r[i] & ~mask) | (x[i] & mask);
}

/* r + above * 2^(64 size), less m if it is not under m. */
static void reduce_once(const struct field *f, mp_limb_t *r, mp_limb_t above)
{
    const mp_limb_t borrow = mpn_sub_n(f->spare, r, f->m, (mp_size_t)f->size);
    fpi_secret_take_if(above | (borrow ^ 1), r, f->spare, f->size);
}

void fpi_field_add(const struct field *f, mp_limb_t *r, const mp_limb_t *a, const mp_limb_t *b)
{
    reduce_once(f, r, mpn_add_n(r, a, b, (mp_size_t)f->size));
}

void fpi_field_sub(const struct field *f, mp_limb_t *r, const mp_limb_t *a, const mp_limb_t *b)
{
    mpn_cnd_add_n(mpn_sub_n(r, a, b, (mp_size_t)f->size), r, r, f->m, (mp_size_t)f->size);
}

/* r = product / R mod m. Each row leaves its carry in the limb that it has cleared. */
static void divide_by_r(const struct field *f, mp_limb_t *r)
{
    const mp_size_t n = (mp_size_t)f->size;
    mp_limb_t *p = f->product;
    for (mp_size_t i = 0; i < n; i++) p[i] = mpn_addmul_1(p + i, f->m, n, p[i] * f->word);
    reduce_once(f, r, mpn_add_n(r, p + n, p, n));
}

/* One factor may be any number under R. */
void fpi_field_mul(const struct field *f, mp_limb_t *r, const mp_limb_t *a, const mp_limb_t *b)
{
    const mp_size_t n = (mp_size_t)f->size;
    if (a == b)
        mpn_sec_sqr(f->product, a, n, f->gmp_scratch);
    else
        mpn_sec_mul(f->product, a, n, b, n, f->gmp_scratch);
    divide_by_r(f, r);
}

void fpi_field_leave(const struct field *f, mp_limb_t *x)
{
    memcpy(f->product, x, f->size * sizeof *x);
    memset(f->product + f->size, 0, f->size * sizeof *x);
    divide_by_r(f, x);
}

/* By Horner's rule, on its digits in base R. */
mp_limb_t *fpi_field_enter(struct field *f, const struct value *a)
{
    mp_limb_t *x = fpi_field_take(f, f->size);
    const size_t limbs = fpi_limbs(a->width);
    for (size_t k = (limbs + f->size - 1) / f->size; k-- > 0;) {
        for (size_t i = 0; i < f->size; i++) f->digit[i] = k * f->size + i < limbs ? a->limbs[k * f->size + i] : 0;
        fpi_field_mul(f, f->digit, f->digit, f->r_squared);
        fpi_field_mul(f, x, x, f->r_squared);
        fpi_field_add(f, x, x, f->digit);
    }
    return x;
}

/* They are zero. */
mp_limb_t *fpi_field_take(struct field *f, size_t limbs)
{
    f->next += limbs;
    return memset(f->next - limbs, 0, limbs * sizeof *f->next);
}

/* R comes from doubling 1, since a division would show m's length. R^2 is 2^size in the form, to the power 64. */
static void find_constants(struct field *f)
{
    f->word = 0 - f->m[0]; /* right to three bits */
    for (int bits = 3; bits < 64; bits *= 2) f->word *= 2 + f->m[0] * f->word;
    f->one[0] = 1;
    reduce_once(f, f->one, 0);
    for (size_t i = 0; i < 64 * f->size; i++) fpi_field_add(f, f->one, f->one, f->one);
    memcpy(f->r_squared, f->one, f->size * sizeof *f->one);
    for (size_t i = 0; i < f->size; i++) fpi_field_add(f, f->r_squared, f->r_squared, f->r_squared);
    for (int power = 1; power < 64; power *= 2) fpi_field_mul(f, f->r_squared, f->r_squared, f->r_squared);
}

void fpi_field_open(struct field *f, const struct value *m, mpz_ptr room, size_t limbs)
{
    const size_t n = fpi_limbs(m->width);
    const mp_size_t widest = GROUP_MODULUS_BITS_MAX / 64;
    const size_t for_gmp = (size_t)(mpn_sec_mul_itch(widest, widest) + mpn_sec_sqr_itch(widest));
    const size_t all = OWN_RESIDUES * n + for_gmp + limbs;
    *f = (struct field){.m = m->limbs, .size = n, .start = mpz_limbs_write(room, (mp_size_t)all)};
    f->next = f->start;
    f->end = f->start + all;
    f->one = fpi_field_take(f, n);
    f->r_squared = fpi_field_take(f, n);
    f->product = fpi_field_take(f, 2 * n);
    f->spare = fpi_field_take(f, n);
    f->digit = fpi_field_take(f, n);
    f->gmp_scratch = fpi_field_take(f, for_gmp);
    find_constants(f);
}

void fpi_field_close(struct field *f)
{
    explicit_bzero(f->start, (size_t)(f->end - f->start) * sizeof *f->start);
    explicit_bzero(f, sizeof *f);
}

/* ---- Powers ---- */

static void multiply_residues(const void *field, mp_limb_t *r, const mp_limb_t *a, const mp_limb_t *b)
{
    fpi_field_mul(field, r, a, b);
}

struct monoid fpi_field_products(const struct field *f)
{
    return (struct monoid){f->size, f->one, multiply_residues, f};
}

void fpi_secret_power(const struct monoid *monoid, mp_limb_t *x, const struct value *e, mp_limb_t *table)
{
    _Static_assert(64 % POWER_WINDOW == 0, "a window lies in one limb");
    enum { POWERS = 1 << POWER_WINDOW };
    const size_t size = monoid->size;
    mp_limb_t *factor = table + POWERS * size;
    memcpy(table, monoid->one, size * sizeof *x);
    memcpy(table + size, x, size * sizeof *x);
    for (size_t i = 2; i < POWERS; i++) monoid->multiply(monoid->context, table + i * size, table + (i - 1) * size, x);

    const long top = (e->width - 1) / POWER_WINDOW * POWER_WINDOW;
    for (long position = top; position >= 0; position -= POWER_WINDOW) {
        const mp_limb_t digit = e->limbs[position / 64] >> position % 64 & (POWERS - 1);
        mpn_sec_tabselect(position == top ? x : factor, table, (mp_size_t)size, POWERS, (mp_size_t)digit);
        if (position == top) continue;
        for (int i = 0; i < POWER_WINDOW; i++) monoid->multiply(monoid->context, x, x, x);
        monoid->multiply(monoid->context, x, x, factor);
    }
}

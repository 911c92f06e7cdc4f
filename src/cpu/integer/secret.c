/* Moduli, powers and the Chinese remainder theorem for secrets, and the table of all operations on them. */
#include "cpu/integer/secret.h"

#include <string.h>

#include "cpu/integer/integer.h"
#include "cpu/integer/secret_field.h"

void fpi_store_secret(struct evaluation *e, const struct value *r, const mp_limb_t *x, size_t size)
{
    const size_t whole = (size_t)r->width / 64;
    const size_t stored = fpi_integer_limbs(r->width);
    mp_limb_t lost = 0;
    for (size_t i = 0; i < size || i < stored; i++) {
        const mp_limb_t limb = i < size ? x[i] : 0;
        const mp_limb_t kept = i < whole ? GMP_NUMB_MAX : i == whole ? ((mp_limb_t)1 << r->width % 64) - 1 : 0;
        lost |= limb & ~kept;
        if (i < stored) r->limbs[i] = limb & kept;
    }
    if (!fpi_reveal(fpi_secret_is_zero(&lost, 1))) e->flags |= OVERFLOWED;
}

static void copy(struct evaluation *e, struct value *r, const struct value *second, sources s)
{
    (void)second;
    fpi_store_secret(e, r, s[0]->limbs, fpi_limbs(s[0]->width));
}

static void parity(struct evaluation *e, struct value *r, const struct value *second, sources s)
{
    _Static_assert(PARITY_ODD == 0 && PARITY_EVEN == 1 && PARITY_ZERO == 2, "zero is even, and one more");
    (void)e, (void)second;
    r->bits = fpi_reveal((~s[0]->limbs[0] & 1) + fpi_secret_is_zero(s[0]->limbs, fpi_limbs(s[0]->width)));
}

static void powm_sec(struct evaluation *e, struct value *r, const struct value *second, sources s)
{
    (void)second;
    const size_t n = fpi_limbs(s[3]->width);
    struct field f;
    fpi_field_open(&f, s[3], e->scratch->work[0], (1 + POWER_SLOTS) * n);
    const struct monoid products = fpi_field_products(&f);
    mp_limb_t *x = fpi_field_enter(&f, s[0]);
    fpi_secret_power(&products, x, s[1], fpi_field_take(&f, POWER_SLOTS * n));
    fpi_field_leave(&f, x);
    fpi_store_secret(e, r, x, n);
    fpi_field_close(&f);
}

/* Whether the coefficient, which is in the field's form, is not 1 / q. That much is no secret. It takes a residue. */
static bool is_wrong(struct field *f, const mp_limb_t *coefficient, const struct value *q)
{
    mp_limb_t *x = fpi_field_enter(f, q);
    fpi_field_mul(f, x, x, coefficient);
    fpi_field_sub(f, x, x, f->one);
    return !fpi_reveal(fpi_secret_is_zero(x, f->size));
}

static void wrong_coefficient(struct evaluation *e, struct value *r, const struct value *second, sources s)
{
    (void)second;
    struct field f;
    fpi_field_open(&f, s[2], e->scratch->work[0], 2 * fpi_limbs(s[2]->width));
    r->bits = is_wrong(&f, fpi_field_enter(&f, s[0]), s[1]);
    fpi_field_close(&f);
}

/* y + q ((x - y) qinv mod p), where y has q's width. With a wrong coefficient that would give q away, so it is 0. */
static void recombine(struct evaluation *e, struct value *r, const struct value *second, sources s)
{
    (void)second;
    const struct value *y = s[1], *q = s[3], *p = s[4];
    const size_t n = fpi_limbs(p->width), k = fpi_limbs(q->width);
    struct field f;
    fpi_field_open(&f, p, e->scratch->work[0], 4 * n + 2 * (n + k));
    mp_limb_t *sum = fpi_field_take(&f, n + k);
    const mp_limb_t *coefficient = fpi_field_enter(&f, s[2]);
    if (!is_wrong(&f, coefficient, q)) {
        mp_limb_t *h = fpi_field_enter(&f, s[0]);
        fpi_field_sub(&f, h, h, fpi_field_enter(&f, y));
        fpi_field_mul(&f, h, h, coefficient);
        fpi_field_leave(&f, h);
        mpn_sec_mul(sum, n < k ? q->limbs : h, (mp_size_t)(n < k ? k : n), n < k ? h : q->limbs,
                    (mp_size_t)(n < k ? n : k), f.gmp_scratch);
        mpn_add_n(sum, sum, memcpy(fpi_field_take(&f, n + k), y->limbs, k * sizeof *sum), (mp_size_t)(n + k));
    } else if (e->index < e->scratch->first_wrong) {
        e->scratch->first_wrong = e->index;
    }
    fpi_store_secret(e, r, sum, n + k);
    fpi_field_close(&f);
}

void fpi_evaluate_secret(struct evaluation *e, enum opcode code, struct value *r, const struct value *second, sources s)
{
    static fpi_secret_routine *const routines[OPCODES] = {
#define SECRET(code, name, results, sources, host, ...) [OP_##code] = (host),
#include "ir/table.h"
    };
    routines[code](e, r, second, s);
}

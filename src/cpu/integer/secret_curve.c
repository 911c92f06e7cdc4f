/* One element's multiple of a point, by the formulas of kernels/secret/curve.cuh. A point is X, Y and Z side by side,
 * and stands for (X / Z^2, Y / Z^3), or for infinity if Z is 0. */
#include <string.h>

#include "cpu/integer/integer.h"
#include "cpu/integer/secret.h"
#include "cpu/integer/secret_field.h"

/* Residues to work in. The first three are the point that an operation makes. */
enum { NEW_X, NEW_Y, NEW_Z, X, Y, Z, DX, DY, S, T, REGISTERS };

struct curve {
    const struct field *f;
    const mp_limb_t *a;
    mp_limb_t *v[REGISTERS];
};

/* r = 3 x^2 + a z^4. It uses T. */
static void tangent(const struct curve *c, mp_limb_t *r, const mp_limb_t *x, const mp_limb_t *z)
{
    const struct field *f = c->f;
    mp_limb_t *t = c->v[T];
    fpi_field_mul(f, r, z, z);
    fpi_field_mul(f, r, r, r);
    fpi_field_mul(f, r, r, c->a);
    fpi_field_mul(f, t, x, x);
    for (int i = 0; i < 3; i++) fpi_field_add(f, r, r, t);
}

/* The new point, on the line of slope DY / DX through (x, y, z). It is a tangent if `same`, and otherwise a chord whose
 * other end is DX further on. */
static void follow_line(const struct curve *c, const mp_limb_t *x, const mp_limb_t *y, const mp_limb_t *z,
                        mp_limb_t same)
{
    const struct field *f = c->f;
    mp_limb_t *const *v = c->v;
    mp_limb_t *moved_x = v[S], *dx_cubed = v[T];
    fpi_field_mul(f, v[NEW_Z], z, v[DX]);
    fpi_field_mul(f, moved_x, v[DX], v[DX]);
    fpi_field_mul(f, dx_cubed, moved_x, v[DX]);
    fpi_field_mul(f, moved_x, moved_x, x);
    fpi_field_mul(f, v[NEW_X], v[DY], v[DY]);
    fpi_field_sub(f, v[NEW_X], v[NEW_X], moved_x);
    fpi_field_sub(f, v[NEW_X], v[NEW_X], moved_x);
    fpi_field_sub(f, v[NEW_Y], v[NEW_X], dx_cubed);
    fpi_secret_take_if(same ^ 1, v[NEW_X], v[NEW_Y], f->size);
    fpi_field_sub(f, v[NEW_Y], moved_x, v[NEW_X]);
    fpi_field_mul(f, v[NEW_Y], v[NEW_Y], v[DY]);
    fpi_field_mul(f, dx_cubed, dx_cubed, y);
    fpi_field_sub(f, v[NEW_Y], v[NEW_Y], dx_cubed);
}

static void double_point(const struct curve *c, const mp_limb_t *p)
{
    const size_t n = c->f->size;
    tangent(c, c->v[DY], p, p + 2 * n);
    fpi_field_add(c->f, c->v[DX], p + n, p + n);
    follow_line(c, p, p + n, p + 2 * n, 1);
}

/* (x, y) = p's coordinates, for a Z that is `factor` times its own. */
static void rescale(const struct curve *c, mp_limb_t *x, mp_limb_t *y, const mp_limb_t *p, const mp_limb_t *factor)
{
    fpi_field_mul(c->f, x, factor, factor);
    fpi_field_mul(c->f, y, x, factor);
    fpi_field_mul(c->f, x, x, p);
    fpi_field_mul(c->f, y, y, p + c->f->size);
}

static void add_points(const struct curve *c, const mp_limb_t *p, const mp_limb_t *q)
{
    const struct field *f = c->f;
    const size_t n = f->size;
    mp_limb_t *const *v = c->v;
    rescale(c, v[X], v[Y], p, q + 2 * n);
    rescale(c, v[DX], v[DY], q, p + 2 * n);
    fpi_field_mul(f, v[Z], p + 2 * n, q + 2 * n);
    fpi_field_sub(f, v[DX], v[DX], v[X]);
    fpi_field_sub(f, v[DY], v[DY], v[Y]);

    const mp_limb_t same = fpi_secret_is_zero(v[DX], n) & fpi_secret_is_zero(v[DY], n);
    tangent(c, v[S], v[X], v[Z]);
    fpi_secret_take_if(same, v[DY], v[S], n);
    fpi_field_add(f, v[S], v[Y], v[Y]);
    fpi_secret_take_if(same, v[DX], v[S], n);
    follow_line(c, v[X], v[Y], v[Z], same);
    fpi_secret_take_if(fpi_secret_is_zero(q + 2 * n, n), v[NEW_X], p, 3 * n);
    fpi_secret_take_if(fpi_secret_is_zero(p + 2 * n, n), v[NEW_X], q, 3 * n);
}

static void multiply(const void *curve, mp_limb_t *r, const mp_limb_t *p, const mp_limb_t *q)
{
    const struct curve *c = curve;
    if (p == q)
        double_point(c, p);
    else
        add_points(c, p, q);
    memcpy(r, c->v[NEW_X], 3 * c->f->size * sizeof *r);
}

/* Takes three residues. (0, 0) is infinity. */
static mp_limb_t *enter_point(struct field *f, const struct value *x, const struct value *y)
{
    mp_limb_t *point = fpi_field_enter(f, x);
    fpi_field_enter(f, y);
    fpi_secret_take_if(fpi_secret_is_zero(point, 2 * f->size) ^ 1, fpi_field_take(f, f->size), f->one, f->size);
    return point;
}

void fpi_cpu_off_curve(struct evaluation *e, struct value *r, const struct value *second, sources s)
{
    (void)second;
    const size_t n = fpi_limbs(s[4]->width);
    struct field f;
    fpi_field_open(&f, s[4], e->scratch->work[0], 6 * n);
    mp_limb_t *x = enter_point(&f, s[0], s[1]), *y = x + n, *rest = fpi_field_take(&f, n);
    fpi_field_mul(&f, rest, x, x);
    fpi_field_add(&f, rest, rest, fpi_field_enter(&f, s[2]));
    fpi_field_mul(&f, rest, rest, x);
    fpi_field_add(&f, rest, rest, fpi_field_enter(&f, s[3]));
    fpi_field_mul(&f, y, y, y);
    fpi_field_sub(&f, rest, rest, y);
    r->bits = !fpi_reveal(fpi_secret_is_zero(rest, n) | fpi_secret_is_zero(x + 2 * n, n));
    fpi_field_close(&f);
}

/* 1 / Z is Z^(p - 2), which takes infinity to (0, 0). */
void fpi_cpu_ec_mul(struct evaluation *e, struct value *r, const struct value *second, sources s)
{
    const struct value *p = s[5];
    const size_t n = fpi_limbs(p->width);
    struct field f;
    fpi_field_open(&f, p, e->scratch->work[0], (2 + REGISTERS + 3 * (2 + POWER_SLOTS)) * n);
    struct curve c = {.f = &f, .a = fpi_field_enter(&f, s[4])};
    for (int i = 0; i < REGISTERS; i++) c.v[i] = fpi_field_take(&f, n);
    mp_limb_t *point = enter_point(&f, s[2], s[3]);
    mp_limb_t *table = fpi_field_take(&f, 3 * n * POWER_SLOTS);
    fpi_secret_power(&(struct monoid){3 * n, fpi_field_take(&f, 3 * n), multiply, &c}, point, s[0], table);

    const struct value exponent = {.limbs = fpi_field_take(&f, n), .width = p->width};
    const struct monoid products = fpi_field_products(&f);
    mpn_sub_1(exponent.limbs, p->limbs, (mp_size_t)n, 2); /* p is no secret */
    fpi_secret_power(&products, point + 2 * n, &exponent, table);
    rescale(&c, c.v[X], c.v[Y], point, point + 2 * n);
    fpi_field_leave(&f, c.v[X]);
    fpi_field_leave(&f, c.v[Y]);
    fpi_store_secret(e, r, c.v[X], n);
    fpi_store_secret(e, second, c.v[Y], n);
    fpi_field_close(&f);
}

#include "integer/curves.h"

#include <string.h>

#include "api/integer/curves.h"
#include "harness/fail.h"

static const struct named_curve *curve_named(const char *name)
{
    for (int i = 0; i < NAMED_CURVES; i++)
        if (strcmp(name, fpi_named_curves[i].name) == 0) return &fpi_named_curves[i];
    fail("there is no curve '%s'", name);
}

void set_curve_prime(mpz_ptr p, const char *curve)
{
    mpz_set_str(p, curve_named(curve)->p, 16);
}

void move_onto_curve(mpz_t *sources, const char *curve)
{
    mpz_ptr x = sources[POINT_X], y = sources[POINT_Y], p = sources[CURVE_PRIME], a = sources[CURVE_A];
    mpz_t b, exponent;
    mpz_init_set_str(b, curve_named(curve)->b, 16);
    set_curve_prime(p, curve);
    mpz_set_str(a, curve_named(curve)->a, 16);
    mpz_mod(a, a, p);
    do {
        mpz_add_ui(x, x, 1);
        mpz_mul(y, x, x);
        mpz_add(y, y, a);
        mpz_mul(y, y, x);
        mpz_add(y, y, b);
    } while (mpz_legendre(y, p) != 1);

    /* Each p is 3 modulo 4, so a square's root is its power (p + 1) / 4. */
    mpz_init(exponent);
    mpz_cdiv_q_2exp(exponent, p, 2);
    mpz_powm(y, y, exponent, p);
    mpz_clears(b, exponent, NULL);
}

/* The point (x / z^2, y / z^3), and room to work on it. Coordinates may be negative. */
struct jacobian {
    mpz_ptr x, y, z, product, s, t, u;
    mpz_srcptr p;
};

static void multiply(const struct jacobian *j, mpz_ptr r, mpz_srcptr a, mpz_srcptr b)
{
    mpz_mul(j->product, a, b);
    mpz_tdiv_r(r, j->product, j->p);
}

static void double_point(const struct jacobian *j, mpz_srcptr a)
{
    multiply(j, j->u, j->x, j->x);
    mpz_mul_ui(j->u, j->u, 3);
    if (mpz_sgn(a) != 0) {
        multiply(j, j->t, j->z, j->z);
        multiply(j, j->t, j->t, j->t);
        multiply(j, j->t, j->t, a);
        mpz_add(j->u, j->u, j->t); /* 3 x^2 + a z^4 */
    }
    multiply(j, j->z, j->y, j->z);
    mpz_mul_2exp(j->z, j->z, 1);
    multiply(j, j->t, j->y, j->y);
    multiply(j, j->s, j->x, j->t);
    mpz_mul_2exp(j->s, j->s, 2); /* 4 x y^2 */
    multiply(j, j->x, j->u, j->u);
    mpz_submul_ui(j->x, j->s, 2);
    mpz_sub(j->s, j->s, j->x);
    multiply(j, j->y, j->u, j->s);
    multiply(j, j->t, j->t, j->t);
    mpz_submul_ui(j->y, j->t, 8);
}

static void add_affine(const struct jacobian *j, mpz_srcptr x, mpz_srcptr y)
{
    multiply(j, j->t, j->z, j->z);
    multiply(j, j->s, j->t, x);
    mpz_sub(j->s, j->s, j->x); /* the slope's run */
    multiply(j, j->t, j->t, j->z);
    multiply(j, j->u, j->t, y);
    mpz_sub(j->u, j->u, j->y); /* and its rise */
    multiply(j, j->z, j->z, j->s);
    multiply(j, j->t, j->s, j->s);
    multiply(j, j->s, j->s, j->t);
    multiply(j, j->t, j->t, j->x);
    multiply(j, j->x, j->u, j->u);
    mpz_sub(j->x, j->x, j->s);
    mpz_submul_ui(j->x, j->t, 2);
    mpz_sub(j->t, j->t, j->x);
    multiply(j, j->s, j->s, j->y);
    multiply(j, j->y, j->u, j->t);
    mpz_sub(j->y, j->y, j->s);
}

void gmp_ec_mul(struct integer_registers *r, mpz_t *sources)
{
    const struct jacobian j = {r->results[0], r->results[1], r->work[0], r->work[1],
                               r->work[2],    r->work[3],    r->work[4], sources[CURVE_PRIME]};
    mpz_set(j.x, sources[POINT_X]);
    mpz_set(j.y, sources[POINT_Y]);
    mpz_set_ui(j.z, 1);
    for (size_t bit = mpz_sizeinbase(sources[SCALAR_FACTOR], 2) - 1; bit-- > 0;) {
        double_point(&j, sources[CURVE_A]);
        if (mpz_tstbit(sources[SCALAR_FACTOR], bit)) add_affine(&j, sources[POINT_X], sources[POINT_Y]);
    }

    mpz_invert(j.z, j.z, j.p);
    multiply(&j, j.t, j.z, j.z);
    multiply(&j, j.x, j.x, j.t);
    multiply(&j, j.t, j.t, j.z);
    multiply(&j, j.y, j.y, j.t);
    mpz_mod(j.x, j.x, j.p);
    mpz_mod(j.y, j.y, j.p);
}

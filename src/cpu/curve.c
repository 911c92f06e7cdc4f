/* One element's multiple of a point, by doubling and adding in Jacobian coordinates: (X / Z^2, Y / Z^3). */
#include "cpu/integer.h"

struct walk {
    mpz_srcptr p, a;
    mpz_ptr base_x, base_y; /* reduced */
    mpz_ptr x, y, z;        /* infinity if z is 0 */
    mpz_t *t;               /* four more */
};

static void multiply(const struct walk *w, mpz_ptr r, mpz_srcptr a, mpz_srcptr b)
{
    mpz_mul(r, a, b);
    mpz_mod(r, r, w->p);
}

/* Ends both formulas: X = slope^2 - sum, and Y = slope (x - X) - y. */
static void follow_line(const struct walk *w, mpz_srcptr slope, mpz_srcptr sum, mpz_ptr x, mpz_srcptr y)
{
    mpz_mul(w->x, slope, slope);
    mpz_sub(w->x, w->x, sum);
    mpz_mod(w->x, w->x, w->p);
    mpz_sub(x, x, w->x);
    mpz_mul(x, x, slope);
    mpz_sub(x, x, y);
    mpz_mod(w->y, x, w->p);
}

static void double_point(const struct walk *w)
{
    mpz_ptr slope = w->t[0], x = w->t[1], y = w->t[2], sum = w->t[3];
    multiply(w, slope, w->z, w->z);
    multiply(w, slope, slope, slope);
    mpz_mul(slope, slope, w->a);
    mpz_mul(x, w->x, w->x);
    mpz_addmul_ui(slope, x, 3);
    mpz_mod(slope, slope, w->p);

    mpz_mul_2exp(sum, w->y, 1);
    multiply(w, w->z, w->z, sum);
    multiply(w, y, w->y, sum);
    multiply(w, x, w->x, y);
    mpz_mul_2exp(x, x, 1);
    mpz_mul(y, y, y);
    mpz_mul_2exp(y, y, 1);
    mpz_mul_2exp(sum, x, 1);
    follow_line(w, slope, sum, x, y);
}

static void add_base(const struct walk *w)
{
    if (mpz_sgn(w->z) == 0) {
        mpz_set(w->x, w->base_x);
        mpz_set(w->y, w->base_y);
        mpz_set_ui(w->z, 1);
        return;
    }
    mpz_ptr dy = w->t[0], x = w->t[1], y = w->t[2], dx = w->t[3];
    multiply(w, x, w->z, w->z);
    multiply(w, dx, w->base_x, x);
    mpz_sub(dx, dx, w->x);
    multiply(w, x, x, w->z);
    multiply(w, dy, w->base_y, x);
    mpz_sub(dy, dy, w->y);
    if (mpz_sgn(dx) == 0 && mpz_sgn(dy) == 0) {
        double_point(w);
        return;
    }
    multiply(w, w->z, w->z, dx);
    multiply(w, x, dx, dx);
    multiply(w, dx, dx, x);
    multiply(w, x, x, w->x);
    mpz_mul(y, w->y, dx);
    mpz_addmul_ui(dx, x, 2);
    follow_line(w, dy, dx, x, y);
}

/* Returns whether the base is finite. */
static bool start(struct walk *w, struct evaluation *e, mpz_srcptr x, mpz_srcptr y, mpz_srcptr a, mpz_srcptr p)
{
    mpz_t *work = e->scratch->work;
    *w = (struct walk){p, a, work[0], work[1], e->scratch->result, e->scratch->second, work[2], work + 3};
    mpz_mod(w->base_x, x, p);
    mpz_mod(w->base_y, y, p);
    return mpz_sgn(w->base_x) || mpz_sgn(w->base_y);
}

void fpi_cpu_off_curve(struct evaluation *e, const struct integer_sources *s)
{
    struct walk w;
    const bool finite = start(&w, e, s->value[0], s->value[1], s->value[2], s->value[4]);
    mpz_set(w.z, w.a);
    mpz_addmul(w.z, w.base_x, w.base_x);
    mpz_mul(w.z, w.z, w.base_x);
    mpz_add(w.z, w.z, s->value[3]);
    mpz_submul(w.z, w.base_y, w.base_y);
    mpz_set_ui(e->scratch->result, finite && !mpz_divisible_p(w.z, w.p));
}

void fpi_cpu_ec_mul(struct evaluation *e, const struct integer_sources *s)
{
    struct walk w;
    const bool finite = start(&w, e, s->value[1], s->value[2], s->value[3], s->value[4]);
    mpz_set_ui(w.z, 0);
    for (size_t bit = mpz_sizeinbase(s->value[0], 2); finite && bit-- > 0;) {
        if (mpz_sgn(w.z)) double_point(&w);
        if (mpz_tstbit(s->value[0], bit)) add_base(&w);
    }
    if (mpz_sgn(w.z)) mpz_invert(w.z, w.z, w.p); /* and infinity gives (0, 0) */
    multiply(&w, w.y, w.y, w.z);
    multiply(&w, w.z, w.z, w.z);
    multiply(&w, w.x, w.x, w.z);
    multiply(&w, w.y, w.y, w.z);
}

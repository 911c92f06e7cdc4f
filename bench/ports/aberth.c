/* Aberth's iteration, with a sweep as one recording whose views slide over the coefficients and the other roots. */
#include <stdlib.h>

#include "harness/fail.h"
#include "ports/port.h"

enum { ROUGH_BITS = 53 };

struct pair {
    fpa_ptr re, im;
};

struct sweep {
    long degree;
    fpa_prec_t bits;
    fpa_ptr roots, done, t;
    struct pair z, value, slope;
};

static struct pair new_pair(fpa_prec_t bits)
{
    const struct pair z = {new_temp(bits), new_temp(bits)};
    fpa_set_zero(z.re, 1);
    fpa_set_zero(z.im, 1);
    return z;
}

static struct pair parts_of(fpa_ptr roots, long count)
{
    return (struct pair){new_view(roots, 0, count, 1), new_view(roots, (long)fpa_count(roots) / 2, count, 1)};
}

static void multiply(struct pair r, struct pair a, struct pair b, fpa_ptr t)
{
    fpa_fmms(t, a.re, b.re, a.im, b.im, FPA_RNDN);
    fpa_fmma(r.im, a.re, b.im, a.im, b.re, FPA_RNDN);
    fpa_set(r.re, t, FPA_RNDN);
}

static void add(struct pair r, struct pair a)
{
    fpa_add(r.re, r.re, a.re, FPA_RNDN);
    fpa_add(r.im, r.im, a.im, FPA_RNDN);
}

static void square_modulus(fpa_ptr r, struct pair a)
{
    fpa_fmma(r, a.re, a.re, a.im, a.im, FPA_RNDN);
}

static void divide(struct pair r, fpa_ptr divisor)
{
    fpa_div(r.re, r.re, divisor, FPA_RNDN);
    fpa_div(r.im, r.im, divisor, FPA_RNDN);
}

/* `top` has views of the leading coefficient's parts and modulus. */
static void evaluate(const struct sweep *s, fpa_ptr *top)
{
    fpa_ptr radius = new_temp(ROUGH_BITS), bound = new_temp(ROUGH_BITS), size = new_temp(ROUGH_BITS);
    square_modulus(radius, s->z);
    fpa_sqrt(radius, radius, FPA_RNDN);
    fpa_set_zero(bound, 1);
    fpa_repeat_begin((uint64_t)s->degree + 1);
    multiply(s->slope, s->slope, s->z, s->t);
    add(s->slope, s->value);
    multiply(s->value, s->value, s->z, s->t);
    add(s->value, (struct pair){top[0], top[1]});
    fpa_mul(bound, bound, radius, FPA_RNDN);
    fpa_add(bound, bound, top[2], FPA_RNDN);
    for (int k = 0; k < 3; k++) fpa_advance(top[k], -1);
    fpa_repeat_end();

    fpa_mul_ui(bound, bound, (uint64_t)s->degree, FPA_RNDN);
    fpa_mul_2si(bound, bound, 2 - s->bits, FPA_RNDN);
    fpa_sqr(bound, bound, FPA_RNDN);
    square_modulus(size, s->value);
    fpa_lessequal(s->done, size, bound);
}

/* The sum of 1 / (z - z_j), in which a root's own term becomes 0 / 1. */
static struct pair sum_reciprocals(const struct sweep *s, fpa_ptr one)
{
    const struct pair other = parts_of(s->roots, 1), sum = new_pair(ROUGH_BITS);
    const struct pair term = {new_temp(ROUGH_BITS), new_temp(ROUGH_BITS)};
    fpa_ptr size = new_temp(ROUGH_BITS);
    fpa_repeat_begin((uint64_t)s->degree);
    fpa_sub(term.re, s->z.re, other.re, FPA_RNDN);
    fpa_sub(term.im, other.im, s->z.im, FPA_RNDN);
    square_modulus(size, term);
    fpa_select(size, size, size, one, FPA_RNDN);
    divide(term, size);
    add(sum, term);
    fpa_advance(other.re, 1);
    fpa_advance(other.im, 1);
    fpa_repeat_end();
    return sum;
}

static void correct(const struct sweep *s, struct pair moved, struct pair sum)
{
    const struct pair u = {new_temp(s->bits), new_temp(s->bits)}, p = s->value, d = s->slope;
    multiply(u, p, sum, s->t);
    fpa_sub(d.re, d.re, u.re, FPA_RNDN);
    fpa_sub(d.im, d.im, u.im, FPA_RNDN);
    square_modulus(s->t, d);
    fpa_fmma(u.re, p.re, d.re, p.im, d.im, FPA_RNDN);
    fpa_fmms(u.im, p.im, d.re, p.re, d.im, FPA_RNDN);
    divide(u, s->t);
    fpa_sub(moved.re, s->z.re, u.re, FPA_RNDN);
    fpa_sub(moved.im, s->z.im, u.im, FPA_RNDN);
}

static void read_results(struct run *run, const struct sweep *s)
{
    require(fpa_get_mpfr(array_named(run, "roots")->numbers, s->roots, FPA_RNDN));
    require(fpa_get_mpfr(array_named(run, "new roots")->numbers, s->roots, FPA_RNDN));
    uint64_t *words = allocate((size_t)s->degree, sizeof *words);
    require(fpa_get_ui(words, s->done, FPA_RNDN));
    char *done = array_named(run, "done")->data;
    for (long i = 0; i < s->degree; i++) done[i] = (char)words[i];
    free(words);
}

static void by_fpa(struct run *run)
{
    static const char *const coefficients[] = {"real parts", "imaginary parts", "moduli"};
    const long n = run->sizes.size, bits = run->sizes.bits;
    struct sweep s = {n, bits, .done = new_array(n, 2), .t = new_temp(bits)};
    s.roots = new_copy(array_named(run, "roots")->numbers, 2 * n);
    s.z = parts_of(s.roots, n);
    fpa_ptr top[3], moved = new_array(2 * n, bits), one = new_array(1, 2);
    for (int k = 0; k < 3; k++) top[k] = new_view(new_copy(array_named(run, coefficients[k])->numbers, n + 1), n, 1, 1);
    fpa_set(moved, s.roots, FPA_RNDN);
    fpa_set_zero(s.done, 1);
    fpa_fill_ui(one, 1, FPA_RNDN);

    fpa_loop_ptr sweep = begin_recording();
    fpa_break_if(s.done);
    s.value = new_pair(bits);
    s.slope = new_pair(bits);
    evaluate(&s, top);
    fpa_break_if(s.done);
    correct(&s, parts_of(moved, n), sum_reciprocals(&s, one));
    fpa_loop_end(sweep);

    size_t finished = 0;
    for (long k = 0; k < run->sizes.steps && finished < (size_t)n; k++) {
        fpa_loop_run(sweep, 1);
        fpa_set(s.roots, moved, FPA_RNDN);
        require(fpa_count_nonzero(&finished, s.done));
    }
    read_results(run, &s);
}

const struct port aberth_port = {"aberth", &aberth_program, .by_fpa = by_fpa};

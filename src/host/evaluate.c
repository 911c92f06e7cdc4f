/* Arithmetic on one element, and the dispatch of operations on floats. */
#include <string.h>

#include "host/quotient.h"
#include "host/root.h"
#include "host/routines.h"

/* If `kind`, from a table of special values, is not regular, makes that r's value and returns true. */
static bool decided(struct value *r, uint32_t kind, uint32_t negative)
{
    if (kind == KIND_REGULAR) return false;
    fpi_value_set_special(r, kind, negative);
    return true;
}

static int set_with_sign(struct value *r, const struct value *x, uint32_t negative, mpfr_rnd_t mode)
{
    return decided(r, x->kind, negative) ? 0 : mpfr_setsign(r->number, x->number, (int)negative, mode);
}

static int set(struct value *r, const void *arguments, mpfr_rnd_t mode)
{
    const struct value *x = *(sources)arguments;
    return set_with_sign(r, x, fpi_negative(x), mode);
}

static int negate(struct value *r, const void *arguments, mpfr_rnd_t mode)
{
    const struct value *x = *(sources)arguments;
    return set_with_sign(r, x, !fpi_negative(x), mode);
}

static int absolute(struct value *r, const void *arguments, mpfr_rnd_t mode)
{
    return set_with_sign(r, *(sources)arguments, 0, mode);
}

static int add_or_subtract(struct value *r, sources s, uint32_t subtract, mpfr_rnd_t mode)
{
    const struct special_sum sum =
        judge_sum(s[0]->kind, fpi_negative(s[0]), s[1]->kind, fpi_negative(s[1]) ^ subtract, mode);
    if (decided(r, sum.kind, sum.negative)) return 0;
    r->ternary = sum.ternary;
    return (subtract ? mpfr_sub : mpfr_add)(r->number, s[0]->number, s[1]->number, mode);
}

static int add(struct value *r, const void *arguments, mpfr_rnd_t mode)
{
    return add_or_subtract(r, arguments, 0, mode);
}

static int subtract(struct value *r, const void *arguments, mpfr_rnd_t mode)
{
    return add_or_subtract(r, arguments, 1, mode);
}

static int multiply(struct value *r, const void *arguments, mpfr_rnd_t mode)
{
    sources s = arguments;
    if (decided(r, product_kinds[s[0]->kind][s[1]->kind], fpi_negative(s[0]) ^ fpi_negative(s[1]))) return 0;
    return mpfr_mul(r->number, s[0]->number, s[1]->number, mode);
}

static int square(struct value *r, const void *arguments, mpfr_rnd_t mode)
{
    const struct value *x = *(sources)arguments;
    return decided(r, product_kinds[x->kind][x->kind], 0) ? 0 : mpfr_sqr(r->number, x->number, mode);
}

static int divide(struct value *r, const void *arguments, mpfr_rnd_t mode)
{
    sources s = arguments;
    if (decided(r, quotient_kinds[s[0]->kind][s[1]->kind], fpi_negative(s[0]) ^ fpi_negative(s[1]))) return 0;
    return fpi_div(r->number, s[0]->number, s[1]->number, mode);
}

static int square_root(struct value *r, const void *arguments, mpfr_rnd_t mode)
{
    const struct value *x = *(sources)arguments;
    return decided(r, root_kinds[fpi_negative(x)][x->kind], fpi_negative(x)) ? 0 : fpi_sqrt(r->number, x->number, mode);
}

/* p = a * b exactly. `limbs` must hold 2 * FPA_PREC_MAX bits. Special operands follow product_kinds. */
static void exact_product(struct value *p, mp_limb_t *limbs, const struct value *a, const struct value *b)
{
    fpi_value_bind(p, limbs, mpfr_get_prec(a->number) + mpfr_get_prec(b->number));
    p->kind = KIND_REGULAR;
    multiply(p, (const struct value *[]){a, b}, MPFR_RNDN);
}

static int product_and_term(struct value *r, sources s, uint32_t subtract, mpfr_rnd_t mode)
{
    mp_limb_t limbs[2 * FPA_PREC_MAX / 64];
    struct value p;
    exact_product(&p, limbs, s[0], s[1]);
    return add_or_subtract(r, (const struct value *[]){&p, s[2]}, subtract, mode);
}

static int multiply_add(struct value *r, const void *arguments, mpfr_rnd_t mode)
{
    return product_and_term(r, arguments, 0, mode);
}

static int multiply_subtract(struct value *r, const void *arguments, mpfr_rnd_t mode)
{
    return product_and_term(r, arguments, 1, mode);
}

static int two_products(struct value *r, sources s, uint32_t subtract, mpfr_rnd_t mode)
{
    mp_limb_t limbs[2][2 * FPA_PREC_MAX / 64];
    struct value p[2];
    exact_product(&p[0], limbs[0], s[0], s[1]);
    exact_product(&p[1], limbs[1], s[2], s[3]);
    return add_or_subtract(r, (const struct value *[]){&p[0], &p[1]}, subtract, mode);
}

static int add_products(struct value *r, const void *arguments, mpfr_rnd_t mode)
{
    return two_products(r, arguments, 0, mode);
}

static int subtract_products(struct value *r, const void *arguments, mpfr_rnd_t mode)
{
    return two_products(r, arguments, 1, mode);
}

static int reciprocal_root(struct value *r, const void *arguments, mpfr_rnd_t mode)
{
    const struct value *x = *(sources)arguments;
    if (decided(r, quotient_kinds[KIND_REGULAR][root_kinds[fpi_negative(x)][x->kind]], 0)) return 0;
    return fpi_rec_sqrt(r->number, x->number, mode);
}

static int scale(struct value *r, const void *arguments, mpfr_rnd_t mode)
{
    sources s = arguments;
    return decided(r, s[0]->kind, fpi_negative(s[0])) ? 0
                                                      : mpfr_mul_2si(r->number, s[0]->number, (long)s[1]->bits, mode);
}

static int copy_sign(struct value *r, const void *arguments, mpfr_rnd_t mode)
{
    sources s = arguments;
    return set_with_sign(r, s[0], s[1]->kind != KIND_NAN && fpi_negative(s[1]), mode);
}

static int fraction(struct value *r, const void *arguments, mpfr_rnd_t mode)
{
    const struct value *x = *(sources)arguments;
    return decided(r, x->kind == KIND_INF ? KIND_ZERO : x->kind, fpi_negative(x))
               ? 0
               : mpfr_frac(r->number, x->number, mode);
}

static int from_natural(struct value *r, const void *arguments, mpfr_rnd_t mode)
{
    const struct value *x = *(sources)arguments;
    mpz_t integer;
    return mpfr_set_z(r->number, fpi_view_integer(integer, x->limbs, x->width), mode);
}

static void copy(struct evaluation *e, struct value *r, sources s, fpa_rm_t mode)
{
    (void)e, (void)mode;
    mp_limb_t *limbs = r->number->_mpfr_d;
    memmove(limbs, s[0]->number->_mpfr_d, fpi_limbs(mpfr_get_prec(r->number)) * sizeof *limbs);
    *r = *s[0];
    r->number->_mpfr_d = limbs;
}

/* How an operation is evaluated. A row sets one member, or `rounded` and `twin`. */
struct routine {
    fpi_rounded rounded, with_poles; /* these go through fpi_round and fpi_round_function */
    fpi_routine *exact;              /* does its own rounding, if any */
    fpi_pair_routine *pair;
    bool is_unary_function;

    /* With none of those it is just its MPFR function, even for special sources. */
    struct twin twin;
    int (*then_ui)(mpfr_ptr, mpfr_srcptr, unsigned long, mpfr_rnd_t);
    int (*then_si)(mpfr_ptr, mpfr_srcptr, long, mpfr_rnd_t);
    int (*of_order)(mpfr_ptr, long, mpfr_srcptr, mpfr_rnd_t);
};

static const struct routine routines[OPCODES] = {
#define EXACT(routine) .exact = (routine)
#define ROUNDED(routine) .rounded = (routine)
#define WITH_POLES(routine) .with_poles = (routine)
#define PAIR(routine) .pair = (routine)
#define UNARY(routine, its_twin) .rounded = (routine), .twin.unary = (its_twin)
#define BINARY(routine, its_twin) .rounded = (routine), .twin.binary = (its_twin)
#define MPFR1(function) .twin.unary = (function)
#define MPFR2(function) .twin.binary = (function)
#define MPFR_UI(function) .then_ui = (function)
#define MPFR_SI(function) .then_si = (function)
#define MPFR_ORDER(function) .of_order = (function)
#define FLOAT(code, name, results, sources, call, host, ...) [OP_##code] = {host},
#define OTHER_FUNCTION FLOAT
#define FUNCTION(code, ...) [OP_##code] = {.is_unary_function = true},
#include "ir/table.h"
};

struct mpfr_call {
    const struct routine *routine;
    sources s;
};

static int call_mpfr(struct value *r, const void *arguments, mpfr_rnd_t mode)
{
    const struct routine *f = ((const struct mpfr_call *)arguments)->routine;
    sources s = ((const struct mpfr_call *)arguments)->s;
    if (f->twin.unary) return f->twin.unary(r->number, s[0]->number, mode);
    if (f->twin.binary) return f->twin.binary(r->number, s[0]->number, s[1]->number, mode);
    if (f->then_ui) return f->then_ui(r->number, s[0]->number, mpfr_get_ui(s[1]->number, MPFR_RNDN), mode);
    if (f->then_si) return f->then_si(r->number, s[0]->number, mpfr_get_si(s[1]->number, MPFR_RNDN), mode);
    return f->of_order(r->number, mpfr_get_si(s[0]->number, MPFR_RNDN), s[1]->number, mode);
}

void fpi_evaluate(struct evaluation *e, enum opcode code, struct value *r, sources s, fpa_rm_t mode)
{
    const struct routine *routine = &routines[code];
    if (routine->rounded)
        fpi_round(e, r, routine->rounded, s, mode);
    else if (routine->exact)
        routine->exact(e, r, s, mode);
    else if (routine->is_unary_function)
        fpi_unary_function(e, code, r, s[0], mode);
    else if (routine->with_poles)
        fpi_round_function(e, r, routine->with_poles, s, mode);
    else
        fpi_round_function(e, r, call_mpfr, &(struct mpfr_call){routine, s}, mode);
}

void fpi_evaluate_pair(struct evaluation *e, enum opcode code, struct value *r, struct value *second, sources s,
                       fpa_rm_t mode)
{
    routines[code].pair(e, r, second, s, mode);
}

struct twin fpi_twin(enum opcode code)
{
    return fpi_operations[code].route == ON_DEVICE ? routines[code].twin : (struct twin){0};
}

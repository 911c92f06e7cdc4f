#include "cpu/evaluate.h"

#include <string.h>

#include "cpu/root.h"

typedef const struct value *const *sources;

/* Gives r a kind from a table. Returns whether it is special, and so complete. */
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
    return mpfr_div(r->number, s[0]->number, s[1]->number, mode);
}

static int square_root(struct value *r, const void *arguments, mpfr_rnd_t mode)
{
    const struct value *x = *(sources)arguments;
    return decided(r, root_kinds[fpi_negative(x)][x->kind], fpi_negative(x)) ? 0 : fpi_sqrt(r->number, x->number, mode);
}

/* The exact a * b, in limbs that are twice FPA_PREC_MAX. Its kind is the table's. */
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

static void copy(struct evaluation *e, struct value *r, sources s, fpa_rm_t mode)
{
    (void)e, (void)mode;
    mp_limb_t *limbs = r->number->_mpfr_d;
    memmove(limbs, s[0]->number->_mpfr_d, fpi_limbs(mpfr_get_prec(r->number)) * sizeof *limbs);
    *r = *s[0];
    r->number->_mpfr_d = limbs;
}

static int order(struct evaluation *e, const struct value *a, const struct value *b)
{
    if (a->kind == KIND_NAN || b->kind == KIND_NAN) {
        e->flags |= OUT_OF_RANGE;
        return 0;
    }
    int difference = rank_of(a->kind, fpi_negative(a)) - rank_of(b->kind, fpi_negative(b));
    if (difference == 0 && a->kind == KIND_REGULAR) difference = mpfr_cmp(a->number, b->number);
    return (difference > 0) - (difference < 0);
}

static void compare(struct evaluation *e, struct value *r, sources s, fpa_rm_t mode)
{
    (void)mode;
    r->bits = (uint64_t)order(e, s[0], s[1]);
}

static void sign(struct evaluation *e, struct value *r, sources s, fpa_rm_t mode)
{
    (void)mode;
    r->bits = (uint64_t)order(e, s[0], &(struct value){.kind = KIND_ZERO});
}

static void classify(struct evaluation *e, struct value *r, sources s, fpa_rm_t mode)
{
    (void)e, (void)mode;
    r->bits = (uint64_t)class_of(s[0]->kind, fpi_negative(s[0]));
}

/* The mode in which MPFR exports x as ties away would, to a format of `prec` bits whose last place is 2^least. */
static mpfr_rnd_t export_mode(const struct value *x, fpa_rm_t mode, mpfr_prec_t prec, mpfr_exp_t least)
{
    if (mode != FPA_RNDNA) return (mpfr_rnd_t)mode;
    if (x->kind != KIND_REGULAR) return MPFR_RNDN;
    const mpfr_exp_t above_least = x->number->_mpfr_exp - least;
    return mpfr_min_prec(x->number) == (above_least < prec ? above_least : prec) + 1 ? MPFR_RNDA : MPFR_RNDN;
}

static void get_double(struct evaluation *e, struct value *r, sources s, fpa_rm_t mode)
{
    (void)e;
    const double number = mpfr_get_d(s[0]->number, export_mode(s[0], mode, 53, -1074));
    memcpy(&r->bits, &number, sizeof number);
    if (s[0]->kind == KIND_NAN) r->bits = (uint64_t)0xfff << 51;
}

/* Each operation has one of the first two. */
static const struct {
    fpi_rounded rounded;
    void (*exact)(struct evaluation *e, struct value *r, sources s, fpa_rm_t mode);
    struct twin twin;
} routines[OPCODES] = {
    [OP_COPY] = {.exact = copy},
    [OP_SET] = {set, .twin.unary = mpfr_set},
    [OP_NEG] = {negate, .twin.unary = mpfr_neg},
    [OP_ABS] = {absolute, .twin.unary = mpfr_abs},
    [OP_ADD] = {add, .twin.binary = mpfr_add},
    [OP_SUB] = {subtract, .twin.binary = mpfr_sub},
    [OP_MUL] = {multiply, .twin.binary = mpfr_mul},
    [OP_SQR] = {square, .twin.unary = mpfr_sqr},
    [OP_DIV] = {divide, .twin.binary = mpfr_div},
    [OP_SQRT] = {square_root, .twin.unary = fpi_sqrt},
    [OP_FMA] = {.rounded = multiply_add},
    [OP_FMS] = {.rounded = multiply_subtract},
    [OP_CMP] = {.exact = compare},
    [OP_SGN] = {.exact = sign},
    [OP_CLASSIFY] = {.exact = classify},
    [OP_GET_D] = {.exact = get_double},
};

void fpi_evaluate(struct evaluation *e, enum opcode code, struct value *r, sources s, fpa_rm_t mode)
{
    if (routines[code].rounded)
        fpi_round(e, r, routines[code].rounded, s, mode);
    else
        routines[code].exact(e, r, s, mode);
}

struct twin fpi_twin(enum opcode code)
{
    return routines[code].twin;
}

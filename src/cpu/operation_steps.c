/* The steps that compute. fpi_apply does any operation on any values, and the others are quicker ways to its result.
 *
 * A step's result is either one of its sources or shares no limb with them, so MPFR may write it directly. */
#include "cpu/element.h"
#include "host/fused.h"
#include "host/routines.h"

__attribute__((noinline)) static const struct step *apply(struct worker *w, const struct step *step)
{
    w->e.options = step->op->options;
    w->e.pass = w->passes[step->level];
    fpi_apply(&w->e, step->op->code, step->r, step->second, step->sources, step->mode);
    return step + 1;
}

/* ---- Results ---- */

static inline const struct step *give_special(const struct step *step, uint32_t kind, uint32_t negative)
{
    fpi_value_set_special(step->r, kind, negative);
    step->r->ternary = 0;
    return step + 1;
}

static inline const struct step *give_zero(const struct step *step, uint32_t negative, bool marked)
{
    return give_special(step, marked ? kind_as_result(KIND_ZERO, true, step->op->options) : KIND_ZERO, negative);
}

/* The result has room for all the bits of n. */
static inline const struct step *give_natural(const struct step *step, uint64_t n)
{
    if (n == 0) return give_special(step, KIND_ZERO, 0);
    struct value *r = step->r;
    const size_t top = fpi_limbs(mpfr_get_prec(r->number)) - 1;
    for (size_t i = 0; i < top; i++) ((volatile mp_limb_t *)r->number->_mpfr_d)[i] = 0; /* too few for a call */
    r->number->_mpfr_d[top] = n << __builtin_clzll(n);
    fpi_value_set_regular(r, 64 - __builtin_clzll(n), 0);
    r->ternary = 0;
    return step + 1;
}

__attribute__((noinline)) static const struct step *conclude_rare(struct worker *w, const struct step *step,
                                                                  int ternary, bool marked)
{
    struct value *r = step->r;
    if (mpfr_zero_p(r->number) && ternary == 0) return give_zero(step, fpi_negative(r), marked);
    w->e.options = step->op->options;
    r->kind = KIND_REGULAR;
    fpi_conclude(&w->e, r, ternary, step->mode);
    return step + 1;
}

/* Takes the number that MPFR has left in the result. `marked` says that a source was a marked zero. */
static inline const struct step *conclude(struct worker *w, const struct step *step, int ternary, bool marked)
{
    struct value *r = step->r;
    if (r->number->_mpfr_exp < EXPONENT_MIN || r->number->_mpfr_exp > EXPONENT_MAX)
        return conclude_rare(w, step, ternary, marked);
    r->kind = KIND_REGULAR;
    r->ternary = (ternary > 0) - (ternary < 0);
    w->e.flags |= ternary ? INEXACT : 0;
    return step + 1;
}

/* ---- Arithmetic ----
 *
 * None of these runs for ties-away, or where 1/inf is an infinitesimal and a source is one. So a tiny source is a
 * marked zero, whose number is a zero, and MPFR's rules for special values are those of abi/special.h. */

enum { ZEROS = 1 << KIND_ZERO | 1 << KIND_TINY, FINITE = ZEROS | 1 << KIND_REGULAR };

/* The set of the kinds of the first `count` sources. */
static inline unsigned kinds_of(const struct step *step, int count)
{
    unsigned kinds = 0;
    for (int k = 0; k < count; k++) kinds |= 1U << step->sources[k]->kind;
    return kinds;
}

static inline int compute_binary(const struct step *step)
{
    return step->twin.binary(step->r->number, step->sources[0]->number, step->sources[1]->number,
                             (mpfr_rnd_t)step->mode);
}

static inline bool has_tiny(unsigned kinds)
{
    return kinds >> KIND_TINY & 1;
}

static inline bool has_infinitesimal(const struct step *step, unsigned kinds)
{
    return has_tiny(kinds) && step->op->options & TINY_IS_INFINITESIMAL;
}

__attribute__((noinline)) static const struct step *call_unary(struct worker *w, const struct step *step,
                                                               const struct value *x)
{
    const unsigned kinds = 1U << x->kind;
    if (has_infinitesimal(step, kinds)) return apply(w, step);
    return conclude(w, step, step->twin.unary(step->r->number, x->number, (mpfr_rnd_t)step->mode), has_tiny(kinds));
}

__attribute__((noinline)) static const struct step *call_binary(struct worker *w, const struct step *step,
                                                                unsigned kinds)
{
    if (has_infinitesimal(step, kinds)) return apply(w, step);
    return conclude(w, step, compute_binary(step), has_tiny(kinds));
}

static inline bool are_regular(const struct step *step)
{
    return (step->sources[0]->kind | step->sources[1]->kind) == KIND_REGULAR;
}

/* For the operations whose twin takes only regular numbers. */
static const struct step *unary(struct worker *w, const struct step *step)
{
    return step->sources[0]->kind == KIND_REGULAR ? call_unary(w, step, step->sources[0]) : apply(w, step);
}

__attribute__((noinline)) static const struct step *binary(struct worker *w, const struct step *step)
{
    return are_regular(step) ? conclude(w, step, compute_binary(step), false) : apply(w, step);
}

static const struct step *move(struct worker *w, const struct step *step)
{
    return call_unary(w, step, step->sources[0]);
}

static const struct step *square(struct worker *w, const struct step *step)
{
    const unsigned kinds = kinds_of(step, 1);
    if (kinds & ZEROS && !has_infinitesimal(step, kinds)) return give_zero(step, 0, has_tiny(kinds));
    return call_unary(w, step, step->sources[0]);
}

static const struct step *multiply(struct worker *w, const struct step *step)
{
    if (are_regular(step)) return binary(w, step);
    const unsigned kinds = kinds_of(step, 2);
    if (!(kinds & ZEROS) || kinds & ~(unsigned)FINITE || has_infinitesimal(step, kinds))
        return call_binary(w, step, kinds);
    return give_zero(step, fpi_negative(step->sources[0]) ^ fpi_negative(step->sources[1]), has_tiny(kinds));
}

/* MPFR has no option for poles. */
static const struct step *divide(struct worker *w, const struct step *step)
{
    return 1U << step->sources[1]->kind & ZEROS ? apply(w, step) : call_binary(w, step, kinds_of(step, 2));
}

static inline const struct step *add_or_subtract(struct worker *w, const struct step *step, uint32_t subtract)
{
    if (are_regular(step)) return binary(w, step);
    const unsigned kinds = kinds_of(step, 2);
    if (kinds & ~(unsigned)ZEROS || has_infinitesimal(step, kinds)) return call_binary(w, step, kinds);
    const uint32_t negative = fpi_negative(step->sources[0]);
    const bool alike = negative == (fpi_negative(step->sources[1]) ^ subtract);
    return give_zero(step, alike ? negative : step->mode == FPA_RNDD, has_tiny(kinds));
}

static const struct step *add(struct worker *w, const struct step *step)
{
    return add_or_subtract(w, step, 0);
}

static const struct step *subtract(struct worker *w, const struct step *step)
{
    return add_or_subtract(w, step, 1);
}

static const struct step *scale(struct worker *w, const struct step *step)
{
    const struct value *x = step->sources[0];
    const unsigned kinds = kinds_of(step, 1);
    if (has_infinitesimal(step, kinds)) return apply(w, step);
    if (kinds & ZEROS) return give_zero(step, fpi_negative(x), has_tiny(kinds));
    const long power = (long)step->sources[1]->bits;
    return conclude(w, step, mpfr_mul_2si(step->r->number, x->number, power, (mpfr_rnd_t)step->mode), false);
}

static const struct step *product_and_term(struct worker *w, const struct step *step)
{
    sources s = step->sources;
    const bool subtracts = step->op->code == OP_FMS;
    if (are_regular(step) && s[2]->kind == KIND_REGULAR) {
        const int ternary =
            fpi_fma(step->r->number, s[0]->number, s[1]->number, s[2]->number, subtracts, (mpfr_rnd_t)step->mode);
        return conclude(w, step, ternary, false);
    }
    const unsigned kinds = kinds_of(step, 3);
    if (has_infinitesimal(step, kinds)) return apply(w, step);
    const int ternary = (subtracts ? mpfr_fms : mpfr_fma)(step->r->number, s[0]->number, s[1]->number, s[2]->number,
                                                          (mpfr_rnd_t)step->mode);
    return conclude(w, step, ternary, has_tiny(kinds));
}

/* The bug of mpfr_fmma needs a product outside the exponent range, and none leaves the widest. */
static const struct step *two_products(struct worker *w, const struct step *step)
{
    sources s = step->sources;
    const unsigned kinds = kinds_of(step, 4);
    if (has_infinitesimal(step, kinds)) return apply(w, step);
    const int ternary = (step->op->code == OP_FMMA ? mpfr_fmma : mpfr_fmms)(
        step->r->number, s[0]->number, s[1]->number, s[2]->number, s[3]->number, (mpfr_rnd_t)step->mode);
    return conclude(w, step, ternary, has_tiny(kinds));
}

/* ---- Conditions ---- */

static const struct step *choose(struct worker *w, const struct step *step)
{
    const bool holds = kind_as_operand(step->sources[0]->kind, step->op->options) != KIND_ZERO;
    const struct value *x = step->sources[holds ? 1 : 2];
    return x->kind == KIND_TINY ? apply(w, step) : call_unary(w, step, x);
}

/* The sign of a - b, for finite numbers. The exponents or the top limbs mostly decide it. */
static inline int order(mpfr_srcptr a, mpfr_srcptr b)
{
    if (mpfr_zero_p(b)) return mpfr_zero_p(a) ? 0 : MPFR_SIGN(a);
    if (mpfr_zero_p(a) || MPFR_SIGN(a) != MPFR_SIGN(b)) return -MPFR_SIGN(b);
    if (a->_mpfr_exp != b->_mpfr_exp) return a->_mpfr_exp > b->_mpfr_exp ? MPFR_SIGN(a) : -MPFR_SIGN(a);
    const mp_limb_t a_top = a->_mpfr_d[fpi_limbs(a->_mpfr_prec) - 1], b_top = b->_mpfr_d[fpi_limbs(b->_mpfr_prec) - 1];
    return a_top == b_top ? mpfr_cmp(a, b) : a_top > b_top ? MPFR_SIGN(a) : -MPFR_SIGN(a);
}

static const struct step *compare(struct worker *w, const struct step *step)
{
    const unsigned kinds = kinds_of(step, 2);
    if (kinds & ~(unsigned)FINITE || has_infinitesimal(step, kinds)) return apply(w, step);
    const int sign = order(step->sources[0]->number, step->sources[1]->number);
    const enum opcode code = step->op->code;
    return give_natural(step, sign == 0 ? code != OP_LESS : sign < 0 && code != OP_EQUAL);
}

static const struct step *count_passes(struct worker *w, const struct step *step)
{
    const fpa_prec_t prec = mpfr_get_prec(step->r->number);
    const uint64_t pass = w->passes[step->level];
    return prec >= 64 || pass >> prec == 0 ? give_natural(step, pass) : apply(w, step);
}

static fpi_step *const shortcuts[OPCODES] = {
    [OP_SET] = move,
    [OP_NEG] = move,
    [OP_ABS] = move,
    [OP_ADD] = add,
    [OP_SUB] = subtract,
    [OP_MUL] = multiply,
    [OP_MUL_SHORT] = multiply,
    [OP_SQR] = square,
    [OP_DIV] = divide,
    [OP_DIV_SHORT] = divide,
    [OP_DIV_NARROW] = divide,
    [OP_SCALE] = scale,
    [OP_FMA] = product_and_term,
    [OP_FMS] = product_and_term,
    [OP_FMMA] = two_products,
    [OP_FMMS] = two_products,
    [OP_SELECT] = choose,
    [OP_LESS] = compare,
    [OP_LESSEQUAL] = compare,
    [OP_EQUAL] = compare,
    [OP_PASS] = count_passes,
};

void fpi_choose_step(struct step *step)
{
    const enum opcode code = step->op->code;
    step->mode = step->op->mode;
    step->twin = fpi_twin(code == OP_SELECT ? OP_SET : code);
    if (step->mode == FPA_RNDNA)
        step->run = apply;
    else if (shortcuts[code])
        step->run = shortcuts[code];
    else
        step->run = step->twin.unary ? unary : step->twin.binary ? binary : apply;
}

/* Elementary and special functions of one element. docs/reference/functions.md says what they make of tiny arguments.
 */
#include <limits.h>
#include <math.h>

#include "host/exponential.h"
#include "host/quotient.h"
#include "host/routines.h"

/* A function's limit as its argument goes to zero from one side, which gives its value at an infinitesimal. */
enum limit {
    NO_LIMIT,
    TO_ZERO,     /* with the argument's sign */
    TO_INFINITY, /* the one that the function has at the zero of that sign */
    FROM_BELOW,  /* to its value at zero */
    FROM_ABOVE
};

static const struct {
    int (*twin)(mpfr_ptr, mpfr_srcptr, mpfr_rnd_t);
    enum limit limits[2]; /* from the right, and from the left */
} unary_functions[OPCODES] = {
#define FUNCTION(code, name, right, left, ...) [OP_##code] = {mpfr_##name, {right, left}},
#include "ir/table.h"
};

static int special(struct value *r, uint32_t kind, uint32_t negative)
{
    fpi_value_set_special(r, kind, negative);
    return 0;
}

struct unary_call {
    enum opcode code;
    const struct value *x;
};

static int unary(struct value *r, const void *arguments, mpfr_rnd_t mode)
{
    const struct unary_call *call = arguments;
    const int ternary =
        (call->code == OP_EXP ? fpi_exp : unary_functions[call->code].twin)(r->number, call->x->number, mode);
    if (call->x->kind != KIND_TINY) return ternary;

    /* MPFR saw a zero. */
    const enum limit limit = unary_functions[call->code].limits[fpi_negative(call->x)];
    if (limit == NO_LIMIT) return special(r, KIND_NAN, 0);
    if (limit == TO_ZERO) return special(r, KIND_TINY, fpi_negative(call->x));
    if (limit == TO_INFINITY) return special(r, KIND_OVERFLOW, fpi_negative(r));
    r->ternary = limit == FROM_BELOW ? 1 : -1;
    return ternary;
}

void fpi_unary_function(struct evaluation *e, enum opcode code, struct value *r, const struct value *x, fpa_rm_t mode)
{
    fpi_round_function(e, r, unary, &(struct unary_call){code, x}, mode);
}

/* x, or +-1/2 if it is tiny. When the other operand is 0, Inf or NaN, every magnitude between 0 and 1 gives the same
 * result. */
static mpfr_srcptr stand_in(struct value *room, const struct value *x)
{
    if (x->kind != KIND_TINY) return x->number;
    fpi_value_bind(room, &room->bits, 1);
    mpfr_set_si_2exp(room->number, fpi_negative(x) ? -1 : 1, -1, MPFR_RNDN);
    return room->number;
}

static bool has_kinds(sources s, uint32_t first, uint32_t second)
{
    return s[0]->kind == first && s[1]->kind == second;
}

int fpi_cpu_power(struct value *r, const void *arguments, mpfr_rnd_t mode)
{
    sources s = arguments;
    if (has_kinds(s, KIND_TINY, KIND_TINY)) return special(r, KIND_NAN, 0);
    if (has_kinds(s, KIND_TINY, KIND_REGULAR)) {
        if (fpi_negative(s[0]) && !mpfr_integer_p(s[1]->number)) return special(r, KIND_NAN, 0);
        mpfr_pow(r->number, s[0]->number, s[1]->number, mode); /* of a zero, for the sign */
        return special(r, fpi_negative(s[1]) ? KIND_OVERFLOW : KIND_TINY, fpi_negative(r));
    }
    if (has_kinds(s, KIND_REGULAR, KIND_TINY)) { /* 1 + y log x */
        if (fpi_negative(s[0])) return special(r, KIND_NAN, 0);
        const int side = mpfr_cmp_ui(s[0]->number, 1);
        if (side != 0) r->ternary = (side < 0) == fpi_negative(s[1]) ? -1 : 1;
        return mpfr_set_ui(r->number, 1, mode);
    }
    struct value rooms[2];
    return mpfr_pow(r->number, stand_in(&rooms[0], s[0]), stand_in(&rooms[1], s[1]), mode);
}

int fpi_cpu_angle(struct value *r, const void *arguments, mpfr_rnd_t mode)
{
    sources s = arguments;
    if (has_kinds(s, KIND_TINY, KIND_TINY)) return special(r, KIND_NAN, 0);
    if (has_kinds(s, KIND_TINY, KIND_REGULAR) && !fpi_negative(s[1])) return special(r, KIND_TINY, fpi_negative(s[0]));
    if (has_kinds(s, KIND_REGULAR, KIND_REGULAR)) return fpi_atan2(r->number, s[0]->number, s[1]->number, mode);
    if (s[0]->kind == KIND_REGULAR || s[1]->kind == KIND_REGULAR)
        return mpfr_atan2(r->number, s[0]->number, s[1]->number, mode);
    struct value rooms[2];
    return mpfr_atan2(r->number, stand_in(&rooms[0], s[0]), stand_in(&rooms[1], s[1]), mode);
}

int fpi_cpu_hypotenuse(struct value *r, const void *arguments, mpfr_rnd_t mode)
{
    sources s = arguments;
    const int ternary = mpfr_hypot(r->number, s[0]->number, s[1]->number, mode);
    if (s[0]->kind != KIND_TINY && s[1]->kind != KIND_TINY) return ternary;
    if (mpfr_zero_p(r->number)) return special(r, KIND_TINY, 0);
    if (mpfr_regular_p(r->number)) r->ternary = -1;
    return ternary;
}

/* mpfr_rootn_si of MPFR 4.2.0 takes a root that is very near a power of two to be that power. More bits tell them
 * apart.
 */
static int inverse_root(mpfr_ptr r, mpfr_srcptr x, long n, mpfr_rnd_t mode)
{
    int ternary = mpfr_rootn_si(r, x, n, mode);
    if (ternary != 0 || !mpfr_regular_p(x) || mpfr_nan_p(r) ||
        (mpfr_min_prec(x) == 1 && (mpfr_get_exp(x) - 1) % n == 0))
        return ternary;
    mpfr_t longer;
    mpfr_init2(longer, mpfr_get_prec(r) + 64);
    while (mpfr_rootn_si(longer, x, n, MPFR_RNDZ) == 0) mpfr_set_prec(longer, 2 * mpfr_get_prec(longer));
    mpfr_prec_round(longer, mpfr_get_prec(longer) + 1, MPFR_RNDN);
    (MPFR_SIGN(longer) < 0 ? mpfr_nextbelow : mpfr_nextabove)(longer);
    ternary = mpfr_set(r, longer, mode);
    mpfr_clear(longer);
    return ternary;
}

int fpi_cpu_rootn(struct value *r, const void *arguments, mpfr_rnd_t mode)
{
    sources s = arguments;
    if (s[2]->bits && s[0]->kind == KIND_ZERO && s[1]->kind != KIND_ZERO)
        return mpfr_set(r->number, s[0]->number, mode);
    return fpi_negative(s[1]) ? inverse_root(r->number, s[0]->number, mpfr_get_si(s[1]->number, MPFR_RNDN), mode)
                              : mpfr_rootn_ui(r->number, s[0]->number, mpfr_get_ui(s[1]->number, MPFR_RNDN), mode);
}

int fpi_cpu_atan2u(struct value *r, const void *arguments, mpfr_rnd_t mode)
{
    sources s = arguments;
    return mpfr_atan2u(r->number, s[0]->number, s[1]->number, mpfr_get_ui(s[2]->number, MPFR_RNDN), mode);
}

/* mpfr_powr of MPFR 4.2.0 gives 1 for 1^NaN, against IEEE 754, which its manual refers to. */
int fpi_powr(mpfr_ptr r, mpfr_srcptr x, mpfr_srcptr y, mpfr_rnd_t mode)
{
    return mpfr_nan_p(y) ? mpfr_set(r, y, mode) : mpfr_powr(r, x, y, mode);
}

static int with_fraction(int (*f)(mpfr_ptr, mpfr_srcptr, mpq_srcptr, mpfr_rnd_t), struct value *r, sources s,
                         mpfr_rnd_t mode)
{
    mpq_t q;
    mpq_init(q);
    mpfr_get_z(mpq_numref(q), s[1]->number, MPFR_RNDN);
    mpfr_get_z(mpq_denref(q), s[2]->number, MPFR_RNDN);
    const int ternary = f(r->number, s[0]->number, q, mode);
    mpq_clear(q);
    return ternary;
}

int fpi_cpu_mul_q(struct value *r, const void *arguments, mpfr_rnd_t mode)
{
    return with_fraction(mpfr_mul_q, r, arguments, mode);
}

int fpi_cpu_add_q(struct value *r, const void *arguments, mpfr_rnd_t mode)
{
    return with_fraction(mpfr_add_q, r, arguments, mode);
}

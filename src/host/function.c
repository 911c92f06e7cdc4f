#include "host/function.h"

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

static int power(struct value *r, const void *arguments, mpfr_rnd_t mode)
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

static int angle(struct value *r, const void *arguments, mpfr_rnd_t mode)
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

static int hypotenuse(struct value *r, const void *arguments, mpfr_rnd_t mode)
{
    sources s = arguments;
    const int ternary = mpfr_hypot(r->number, s[0]->number, s[1]->number, mode);
    if (s[0]->kind != KIND_TINY && s[1]->kind != KIND_TINY) return ternary;
    if (mpfr_zero_p(r->number)) return special(r, KIND_TINY, 0);
    if (mpfr_regular_p(r->number)) r->ternary = -1;
    return ternary;
}

static const fpi_rounded binary_functions[OPCODES] = {
#define OTHER_FUNCTION(code, name, results, sources, host, ...) [OP_##code] = (host),
#include "ir/table.h"
};

/* A ternary value as one of the two base-4 digits that mpfr_sin_cos returns. */
static int ternary_digit(int ternary)
{
    return ternary < 0 ? 2 : ternary > 0;
}

/* mpfr_sinh_cosh takes 2k more bits for an x near 2^-k, where mpfr_sinh and mpfr_cosh have shortcuts. Neither result
 * may be x. */
static int hyperbolic_pair(mpfr_ptr s, mpfr_ptr c, mpfr_srcptr x, mpfr_rnd_t mode)
{
    if (2 * mpfr_get_exp(x) > -mpfr_get_prec(c)) return mpfr_sinh_cosh(s, c, x, mode);
    const int sine = mpfr_sinh(s, x, mode);
    return ternary_digit(sine) + 4 * ternary_digit(mpfr_cosh(c, x, mode));
}

/* The functions that give a sine and a cosine at once. `both` takes only a regular argument. */
static const struct pair_function {
    int (*both)(mpfr_ptr s, mpfr_ptr c, mpfr_srcptr x, mpfr_rnd_t mode);
    enum opcode sine, cosine;
} pair_functions[OPCODES] = {
    [OP_SIN_COS] = {mpfr_sin_cos, OP_SIN, OP_COS},
    [OP_SINH_COSH] = {hyperbolic_pair, OP_SINH, OP_COSH},
};

/* The cosine waits in `kept`, with its ternary value, while the sine goes through fpi_round. */
struct pair_call {
    const struct pair_function *function;
    const struct value *x;
    struct value *kept;
};

static int sine_and_keep(struct value *r, const void *arguments, mpfr_rnd_t mode)
{
    static const int ternaries[] = {0, 1, -1};
    const struct pair_call *call = arguments;
    const int both = call->function->both(r->number, call->kept->number, call->x->number, mode);
    call->kept->ternary = ternaries[both / 4];
    return ternaries[both % 4];
}

static int kept_cosine(struct value *r, const void *arguments, mpfr_rnd_t mode)
{
    const struct pair_call *call = arguments;
    mpfr_set(r->number, call->kept->number, mode);
    return call->kept->ternary;
}

static void sine_and_cosine(struct evaluation *e, const struct pair_function *function, struct value *s,
                            struct value *c, const struct value *x, fpa_rm_t mode)
{
    if (x->kind != KIND_REGULAR) {
        const struct value limbless = *x;
        fpi_round(e, s, unary, &(struct unary_call){function->sine, &limbless}, mode);
        fpi_round(e, c, unary, &(struct unary_call){function->cosine, &limbless}, mode);
        return;
    }
    mp_limb_t limbs[FPA_PREC_MAX / 64 + 1];
    struct value kept;
    fpi_value_bind(&kept, limbs, fpi_computed_prec(c, mode));
    const struct pair_call call = {function, x, &kept};
    fpi_round(e, s, sine_and_keep, &call, mode);
    fpi_round(e, c, kept_cosine, &call, mode);
}

void fpi_evaluate_function(struct evaluation *e, enum opcode code, struct value *r, struct value *second, sources s,
                           fpa_rm_t mode)
{
    if (pair_functions[code].both) {
        sine_and_cosine(e, &pair_functions[code], r, second, s[0], mode);
        return;
    }
    mpfr_clear_divby0();
    if (binary_functions[code])
        fpi_round(e, r, binary_functions[code], s, mode);
    else
        fpi_round(e, r, unary, &(struct unary_call){code, s[0]}, mode);
    /* Only an exact infinity is a pole: a tiny argument, which MPFR takes for a zero, overflows. */
    if (r->kind == KIND_INF && r->ternary == 0 && mpfr_divby0_p()) e->flags |= DIVIDED_BY_ZERO;
}

/* Operations on one element that have two results. Either result may be a source. */
#include <limits.h>

#include "host/routines.h"

/* ---- A sine and a cosine ---- */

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
struct pair_function {
    int (*both)(mpfr_ptr s, mpfr_ptr c, mpfr_srcptr x, mpfr_rnd_t mode);
    enum opcode sine, cosine;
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
        fpi_unary_function(e, function->sine, s, &limbless, mode);
        fpi_unary_function(e, function->cosine, c, &limbless, mode);
        return;
    }
    mp_limb_t limbs[FPA_PREC_MAX / 64 + 1];
    struct value kept;
    fpi_value_bind(&kept, limbs, fpi_computed_prec(c, mode));
    const struct pair_call call = {function, x, &kept};
    fpi_round(e, s, sine_and_keep, &call, mode);
    fpi_round(e, c, kept_cosine, &call, mode);
}

void fpi_cpu_sin_cos(struct evaluation *e, struct value *r, struct value *second, sources s, fpa_rm_t mode)
{
    sine_and_cosine(e, &(struct pair_function){mpfr_sin_cos, OP_SIN, OP_COS}, r, second, s[0], mode);
}

void fpi_cpu_sinh_cosh(struct evaluation *e, struct value *r, struct value *second, sources s, fpa_rm_t mode)
{
    sine_and_cosine(e, &(struct pair_function){hyperbolic_pair, OP_SINH, OP_COSH}, r, second, s[0], mode);
}

/* ---- Parts ---- */

void fpi_cpu_modf(struct evaluation *e, struct value *r, struct value *second, sources s, fpa_rm_t mode)
{
    mp_limb_t limbs[FPA_PREC_MAX / 64];
    struct value x;
    fpi_value_bind(&x, limbs, mpfr_get_prec(s[0]->number));
    fpi_evaluate(e, OP_COPY, &x, s, mode);
    const struct value *const both[] = {&x, &(struct value){.bits = FPA_RNDZ}};
    fpi_cpu_rint_then(e, r, both, mode);
    fpi_evaluate(e, OP_FRAC, second, both, mode);
}

void fpi_cpu_frexp(struct evaluation *e, struct value *r, struct value *second, sources s, fpa_rm_t mode)
{
    struct value x = *s[0];
    long exponent = 0;
    if (x.kind == KIND_REGULAR) {
        exponent = x.number->_mpfr_exp;
        x.number->_mpfr_exp = 0;
    }
    fpi_evaluate(e, OP_SET, second, (const struct value *[]){&x}, mode);
    if (x.kind == KIND_REGULAR) {
        exponent += second->number->_mpfr_exp;
        second->number->_mpfr_exp = 0;
    }
    fpi_cpu_set_signed(e, r, exponent);
}

/* ---- A float and an integer ---- */

struct counting_call {
    int (*divide)(mpfr_ptr, long *, mpfr_srcptr, mpfr_srcptr, mpfr_rnd_t);
    sources s;
    long *count;
};

static int remainder_and_quotient(struct value *r, const void *arguments, mpfr_rnd_t mode)
{
    const struct counting_call *call = arguments;
    return call->divide(r->number, call->count, call->s[0]->number, call->s[1]->number, mode);
}

static void divide(struct evaluation *e, struct value *r, struct value *second, struct counting_call call,
                   fpa_rm_t mode)
{
    long quotient = 0;
    call.count = &quotient;
    fpi_round(e, r, remainder_and_quotient, &call, mode);
    fpi_cpu_set_signed(e, second, quotient == LONG_MIN ? 0 : quotient); /* mpfr_remquo may carry into bit 63 */
}

void fpi_cpu_fmodquo(struct evaluation *e, struct value *r, struct value *second, sources s, fpa_rm_t mode)
{
    divide(e, r, second, (struct counting_call){mpfr_fmodquo, s, NULL}, mode);
}

void fpi_cpu_remquo(struct evaluation *e, struct value *r, struct value *second, sources s, fpa_rm_t mode)
{
    divide(e, r, second, (struct counting_call){mpfr_remquo, s, NULL}, mode);
}

static int log_gamma(struct value *r, const void *arguments, mpfr_rnd_t mode)
{
    const struct counting_call *call = arguments;
    int sign = 1;
    const int ternary = mpfr_lgamma(r->number, &sign, call->s[0]->number, mode);
    *call->count = call->s[0]->kind == KIND_NAN ? 1 : sign;
    return ternary;
}

void fpi_cpu_lgamma(struct evaluation *e, struct value *r, struct value *second, sources s, fpa_rm_t mode)
{
    long sign = 1;
    fpi_round_function(e, r, log_gamma, &(struct counting_call){NULL, s, &sign}, mode);
    fpi_cpu_set_signed(e, second, sign);
}

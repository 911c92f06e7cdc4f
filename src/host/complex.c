/* Operations on one complex element, by MPC. It computes in MPFR's widest exponent range, and each part then gets the
 * library's. A result may be a source. */
#include "host/routines.h"

#ifdef FPA_HAVE_MPC
#include <mpc.h>

/* Source k and the next, over their own limbs. The library's NaN is positive. */
static __mpc_struct source_at(sources s, int k)
{
    __mpc_struct z = {{*s[k]->number}, {*s[k + 1]->number}};
    if (mpfr_nan_p(z.re)) z.re->_mpfr_sign = 1;
    if (mpfr_nan_p(z.im)) z.im->_mpfr_sign = 1;
    return z;
}

static int norm(struct value *r, const void *arguments, mpfr_rnd_t mode)
{
    const __mpc_struct z = source_at(arguments, 0);
    return mpc_norm(r->number, &z, mode);
}

static int taxicab(struct value *r, const void *arguments, mpfr_rnd_t mode)
{
    __mpc_struct z = source_at(arguments, 0);
    z.re->_mpfr_sign = z.im->_mpfr_sign = 1;
    return mpfr_add(r->number, z.re, z.im, mode);
}

/* Both parts are regular, and the larger is from 1/2 to 2 in size. */
static bool is_near_unit_circle(mpc_srcptr z)
{
    if (!mpfr_regular_p(z->re) || !mpfr_regular_p(z->im)) return false;
    const mpfr_exp_t top = mpfr_get_exp(mpfr_cmpabs(z->re, z->im) > 0 ? z->re : z->im);
    return top == 0 || top == 1;
}

/* MPC 1.3.1 gets some logarithms' real parts wrong near the unit circle. There it is log1p(x^2 + y^2 - 1) / 2, whose
 * argument is rounded once, and is over -3/4. So the error is under 8 ulps. */
static int log_of_modulus(mpfr_ptr r, mpc_srcptr z, int (*log_of_one_plus)(mpfr_ptr, mpfr_srcptr, mpfr_rnd_t),
                          mpfr_rnd_t mode)
{
    mpfr_t terms[3], y;
    mpfr_init2(terms[0], 2 * mpfr_get_prec(z->re));
    mpfr_init2(terms[1], 2 * mpfr_get_prec(z->im));
    mpfr_inits2(1, terms[2], y, NULL);
    mpfr_sqr(terms[0], z->re, MPFR_RNDN);
    mpfr_sqr(terms[1], z->im, MPFR_RNDN);
    mpfr_set_si(terms[2], -1, MPFR_RNDN);
    int ternary = 0;
    for (mpfr_prec_t prec = mpfr_get_prec(r) + 32;; prec *= 2) {
        mpfr_set_prec(y, prec);
        const bool is_exact = mpfr_sum(y, (mpfr_ptr[]){terms[0], terms[1], terms[2]}, 3, MPFR_RNDN) == 0;
        ternary = log_of_one_plus(is_exact ? r : y, y, is_exact ? mode : MPFR_RNDN);
        if (is_exact) break;
        if (!mpfr_can_round(y, prec - 3, MPFR_RNDN, MPFR_RNDZ, mpfr_get_prec(r) + 1)) continue;
        ternary = mpfr_set(r, y, mode);
        break;
    }
    mpfr_div_2ui(r, r, 1, MPFR_RNDN);
    mpfr_clears(terms[0], terms[1], terms[2], y, NULL);
    return ternary;
}

static int logarithm(mpc_ptr r, mpc_srcptr z, mpc_rnd_t mode)
{
    if (!is_near_unit_circle(z)) return mpc_log(r, z, mode);
    const int first = log_of_modulus(r->re, z, mpfr_log1p, MPC_RND_RE(mode));
    const int second = mpc_arg(r->im, z, MPC_RND_IM(mode));
    return MPC_INEX(first, second);
}

static int decimal_logarithm(mpc_ptr r, mpc_srcptr z, mpc_rnd_t mode)
{
    const int ternaries = mpc_log10(r, z, mode);
    if (!is_near_unit_circle(z)) return ternaries;
    const int first = log_of_modulus(r->re, z, mpfr_log10p1, MPC_RND_RE(mode));
    return MPC_INEX(first, MPC_INEX_IM(ternaries));
}

/* The real part of tan(a + b i) is 2 t (sin 2a) / d, for t = exp(-2 |b|) and d = 1 + 2 t cos 2a + t^2. With t under
 * 2^-40, the error is under 8 ulps. */
static void far_tangent(mpfr_ptr r, mpfr_srcptr twice_a, mpfr_srcptr minus_twice_b)
{
    mpfr_t t, d;
    mpfr_inits2(mpfr_get_prec(r), t, d, NULL);
    mpfr_exp(t, minus_twice_b, MPFR_RNDN);
    mpfr_sin_cos(r, d, twice_a, MPFR_RNDN);
    mpfr_mul_2ui(d, d, 1, MPFR_RNDN);
    mpfr_add(d, d, t, MPFR_RNDN);
    mpfr_mul(d, d, t, MPFR_RNDN);
    mpfr_add_ui(d, d, 1, MPFR_RNDN);
    mpfr_mul(r, r, t, MPFR_RNDN);
    mpfr_div(r, r, d, MPFR_RNDN);
    mpfr_mul_2ui(r, r, 1, MPFR_RNDN);
    mpfr_clears(t, d, NULL);
}

/* mpc_tan takes 3 |b| bits to tell the imaginary part of tan(a + b i) from 1 or -1. Its size is under 1 by
 * 2 t (cos 2a + t) / d, in the terms above. So far from the real axis the sign of cos 2a decides. */
static int tangent(mpc_ptr r, mpc_srcptr z, mpc_rnd_t mode)
{
    const mpfr_prec_t prec = mpfr_get_prec(r->im);
    if (!mpfr_regular_p(z->re) || !mpfr_regular_p(z->im) || mpfr_cmpabs_ui(z->im, (unsigned long)prec + 32) < 0)
        return mpc_tan(r, z, mode);
    __mpfr_struct twice_a = *z->re, minus_twice_b = *z->im;
    twice_a._mpfr_exp++;
    minus_twice_b._mpfr_sign = -1;
    if (++minus_twice_b._mpfr_exp > 40) minus_twice_b._mpfr_exp = 40; /* the real part underflows all the same */

    mpfr_t y;
    mpfr_init2(y, prec + 3);
    mpfr_cos(y, &twice_a, MPFR_RNDN);
    int ternaries = 0;
    if (mpfr_cmp_si(&minus_twice_b, mpfr_get_exp(y) - 2) > 0) {
        ternaries = mpc_tan(r, z, mode);
    } else {
        const bool is_under = mpfr_sgn(y) > 0;
        mpfr_set_ui(y, 1, MPFR_RNDN);
        (is_under ? mpfr_nextbelow : mpfr_nextabove)(y);
        const int second = mpfr_copysign(r->im, y, z->im, MPC_RND_IM(mode));
        do {
            mpfr_set_prec(y, mpfr_get_prec(y) + mpfr_get_prec(r->re) + 32);
            far_tangent(y, &twice_a, &minus_twice_b);
        } while (!mpfr_can_round(y, mpfr_get_prec(y) - 3, MPFR_RNDN, MPFR_RNDZ, mpfr_get_prec(r->re) + 1));
        const int first = mpfr_set(r->re, y, MPC_RND_RE(mode));
        ternaries = MPC_INEX(first, second);
    }
    mpfr_clear(y);
    return ternaries;
}

/* tanh z is tan with the parts of both z and the result exchanged. */
static int hyperbolic_tangent(mpc_ptr r, mpc_srcptr z, mpc_rnd_t mode)
{
    if (!mpfr_regular_p(z->re) || !mpfr_regular_p(z->im)) return mpc_tanh(r, z, mode);
    mpfr_swap(r->re, r->im);
    const int ternaries = tangent(r, &(__mpc_struct){{*z->im}, {*z->re}}, MPC_RND(MPC_RND_IM(mode), MPC_RND_RE(mode)));
    mpfr_swap(r->re, r->im);
    return MPC_INEX(MPC_INEX_IM(ternaries), MPC_INEX_RE(ternaries));
}

/* The AGM of x + y i and its conjugate, for regular x and y, which is that of x and the modulus with x's sign. */
static int agm_of_conjugates(mpfr_ptr r, mpfr_srcptr x, mpfr_srcptr y, mpfr_rnd_t mode)
{
    __mpfr_struct size = *x;
    size._mpfr_sign = 1;
    mpfr_t mean;
    mpfr_init2(mean, mpfr_get_prec(r));
    do {
        mpfr_set_prec(mean, 2 * mpfr_get_prec(mean) + 32);
        mpfr_hypot(mean, x, y, MPFR_RNDU);
        mpfr_agm(mean, mean, &size, MPFR_RNDU);
    } while (!mpfr_can_round(mean, mpfr_get_prec(mean) - 2, MPFR_RNDU, MPFR_RNDZ, mpfr_get_prec(r) + 1));
    const int ternary = mpfr_copysign(r, mean, x, mode);
    mpfr_clear(mean);
    return ternary;
}

static bool is_negative(mpfr_srcptr x)
{
    return mpfr_regular_p(x) && mpfr_sgn(x) < 0;
}

/* The AGM of two negative numbers. */
static int agm_of_negatives(mpfr_ptr r, __mpfr_struct a, __mpfr_struct b, mpfr_rnd_t mode)
{
    a._mpfr_sign = b._mpfr_sign = 1;
    const int ternary = mpfr_agm(r, &a, &b, mode == MPFR_RNDU ? MPFR_RNDD : mode == MPFR_RNDD ? MPFR_RNDU : mode);
    mpfr_neg(r, r, MPFR_RNDN);
    return -ternary;
}

/* mpc_agm of MPC 1.3.1 gives NaN for two numbers on the negative half of an axis. It never returns if b is a's mirror
 * image in an axis, since a part of the result is then zero. */
static int agm(mpc_ptr r, mpc_srcptr a, mpc_srcptr b, mpc_rnd_t mode)
{
    if (is_negative(a->re) && is_negative(b->re) && mpfr_zero_p(a->im) && mpfr_zero_p(b->im) && mpc_cmp(a, b) != 0) {
        mpfr_set_zero(r->im, 1);
        const int ternary = agm_of_negatives(r->re, *a->re, *b->re, MPC_RND_RE(mode));
        return MPC_INEX(ternary, 0);
    }
    if (is_negative(a->im) && is_negative(b->im) && mpfr_zero_p(a->re) && mpfr_zero_p(b->re) && mpc_cmp(a, b) != 0) {
        mpfr_set_zero(r->re, 1);
        const int ternary = agm_of_negatives(r->im, *a->im, *b->im, MPC_RND_IM(mode));
        return MPC_INEX(0, ternary);
    }
    const bool is_real = MPFR_SIGN(a->re) == MPFR_SIGN(b->re), is_imaginary = MPFR_SIGN(a->im) == MPFR_SIGN(b->im);
    const bool are_regular =
        mpfr_regular_p(a->re) && mpfr_regular_p(a->im) && mpfr_regular_p(b->re) && mpfr_regular_p(b->im);
    if (!are_regular || is_real == is_imaginary || mpfr_cmpabs(a->re, b->re) || mpfr_cmpabs(a->im, b->im))
        return mpc_agm(r, a, b, mode);
    mpfr_set_zero(is_real ? r->im : r->re, 1);
    const int ternary = is_real ? agm_of_conjugates(r->re, a->re, a->im, MPC_RND_RE(mode))
                                : agm_of_conjugates(r->im, a->im, a->re, MPC_RND_IM(mode));
    return is_real ? MPC_INEX(ternary, 0) : MPC_INEX(0, ternary);
}

/* A row sets one member. */
static const struct complex_routine {
    int (*unary)(mpc_ptr, mpc_srcptr, mpc_rnd_t);
    int (*binary)(mpc_ptr, mpc_srcptr, mpc_srcptr, mpc_rnd_t);
    int (*ternary)(mpc_ptr, mpc_srcptr, mpc_srcptr, mpc_srcptr, mpc_rnd_t);
    int (*then_si)(mpc_ptr, mpc_srcptr, long, mpc_rnd_t);
    int (*order)(mpc_srcptr, mpc_srcptr);
    fpi_rounded real;
} routines[OPCODES] = {
#define MPC1(function) .unary = (function)
#define MPC2(function) .binary = (function)
#define MPC3(function) .ternary = (function)
#define MPC_SI(function) .then_si = (function)
#define MPC_ORDER(function) .order = (function)
#define REAL(routine) .real = (routine)
#define COMPLEX(code, name, results, sources, host, ...) [OP_##code] = {host},
#include "ir/table.h"
};

static int call_mpc(const struct complex_routine *f, mpc_ptr r, sources s, mpc_rnd_t mode)
{
    const __mpc_struct a = source_at(s, 0);
    if (f->unary) return f->unary(r, &a, mode);
    if (f->then_si) return f->then_si(r, &a, mpfr_get_si(s[2]->number, MPFR_RNDN), mode);
    const __mpc_struct b = source_at(s, 2);
    if (f->binary) return f->binary(r, &a, &b, mode);
    const __mpc_struct c = source_at(s, 4);
    return f->ternary(r, &a, &b, &c, mode);
}

/* MPC's powers call mpc_log, which near the unit circle rounds its argument to about their result's precision. Returns
 * a precision for that result at which nothing is lost, or 0 if any will do. */
static mpfr_prec_t safe_precision(enum opcode code, sources s)
{
    const __mpc_struct z = source_at(s, 0);
    if ((code != OP_COMPLEX_POW && code != OP_COMPLEX_POW_SHORT) || !is_near_unit_circle(&z)) return 0;
    return mpfr_min_prec(mpfr_cmpabs(z.re, z.im) > 0 ? z.re : z.im);
}

/* `part` has that ternary value, and no fewer bits than r. */
static void take_part(struct evaluation *e, struct value *r, mpfr_ptr part, int ternary, bool is_finite,
                      mpfr_rnd_t mode)
{
    if (mpfr_get_prec(part) > mpfr_get_prec(r->number) && mpfr_regular_p(part) && ternary != 0) {
        mpfr_prec_round(part, mpfr_get_prec(part) + 2, MPFR_RNDN);
        (ternary > 0 ? mpfr_nextbelow : mpfr_nextabove)(part);
    }
    const int again = mpfr_set(r->number, part, mode);
    r->kind = KIND_REGULAR;
    fpi_conclude(e, r, again ? again : ternary, (fpa_rm_t)mode);
    if (is_finite && r->kind == KIND_INF && r->ternary == 0) e->flags |= DIVIDED_BY_ZERO;
}

static void compare(struct evaluation *e, const struct complex_routine *f, struct value *r, sources s)
{
    const __mpc_struct a = source_at(s, 0), b = source_at(s, 2);
    const bool has_nan = mpfr_unordered_p(a.re, a.im) || mpfr_unordered_p(b.re, b.im);
    const int order = has_nan ? 0 : f->order(&a, &b);
    if (has_nan) e->flags |= OUT_OF_RANGE;
    r->bits = (uint64_t)(int64_t)((order > 0) - (order < 0));
}

void fpi_evaluate_complex(struct evaluation *e, enum opcode code, struct value *r, struct value *second, sources s,
                          fpa_rm_t mode)
{
    const struct complex_routine *f = &routines[code];
    if (f->real) {
        fpi_round(e, r, f->real, s, mode);
    } else if (f->order) {
        compare(e, f, r, s);
    } else {
        bool is_finite = true;
        for (int k = 0; k < fpi_operations[code].sources; k++) is_finite &= mpfr_number_p(s[k]->number) != 0;
        mpc_t z; /* MPC may exchange a result's limbs for its own */
        const mpfr_prec_t prec = mpfr_get_prec(r->number), safe = safe_precision(code, s);
        mpc_init3(z, safe > prec ? safe : prec, mpfr_get_prec(second->number));
        const int ternaries = call_mpc(f, z, s, (mpc_rnd_t)mode);
        take_part(e, r, z->re, MPC_INEX_RE(ternaries), is_finite, MPC_RND_RE((mpc_rnd_t)mode));
        take_part(e, second, z->im, MPC_INEX_IM(ternaries), is_finite, MPC_RND_IM((mpc_rnd_t)mode));
        mpc_clear(z);
    }
}

#else

/* No call makes such an operation. */
void fpi_evaluate_complex(struct evaluation *e, enum opcode code, struct value *r, struct value *second, sources s,
                          fpa_rm_t mode)
{
    (void)e, (void)code, (void)r, (void)second, (void)s, (void)mode;
    __builtin_unreachable();
}

#endif

/* Arithmetic on one element's integers, and the table of all integral operations. */
#include "cpu/integer/integer.h"

#include <mpa.h>

#include "abi/random.h"
#include "cpu/integer/secret.h"
#include "host/routines.h"

enum { WORK = sizeof((struct integer_scratch *)0)->work / sizeof(mpz_t) };

void fpi_init_scratch(struct integer_scratch *scratch)
{
    mpz_inits(scratch->result, scratch->second, NULL);
    for (int i = 0; i < WORK; i++) mpz_init(scratch->work[i]);
}

void fpi_clear_scratch(struct integer_scratch *scratch)
{
    mpz_clears(scratch->result, scratch->second, NULL);
    for (int i = 0; i < WORK; i++) mpz_clear(scratch->work[i]);
}

static void square(mpz_ptr r, mpz_srcptr a)
{
    mpz_mul(r, a, a);
}

static mp_bitcnt_t at_most(mpz_srcptr n, mp_bitcnt_t most)
{
    return mpz_cmp_ui(n, most) > 0 ? most : mpz_get_ui(n);
}

/* A shift by the result's width leaves zero there, and overflows unless the number is zero, as any longer one does. */
static void shift_left(struct evaluation *e, const struct integer_sources *s)
{
    mpz_mul_2exp(e->scratch->result, s->value[0], at_most(s->value[1], (mp_bitcnt_t)s->result_width));
}

static void shift_right(mpz_ptr r, mpz_srcptr a, mpz_srcptr n)
{
    mpz_tdiv_q_2exp(r, a, at_most(n, MPA_BITS_MAX));
}

static void scan1(mpz_ptr r, mpz_srcptr a, mpz_srcptr width)
{
    mpz_set_ui(r, mpz_sgn(a) ? mpz_scan1(a, 0) : mpz_get_ui(width));
}

static void compare(mpz_ptr r, mpz_srcptr a, mpz_srcptr b)
{
    const int order = mpz_cmp(a, b);
    mpz_set_si(r, (order > 0) - (order < 0));
}

static void less(mpz_ptr r, mpz_srcptr a, mpz_srcptr b)
{
    mpz_set_ui(r, mpz_cmp(a, b) < 0);
}

static void equal(mpz_ptr r, mpz_srcptr a, mpz_srcptr b)
{
    mpz_set_ui(r, mpz_cmp(a, b) == 0);
}

static void divide_by(struct evaluation *e, mpz_srcptr a, mpz_srcptr d)
{
    if (mpz_sgn(d)) {
        mpz_tdiv_qr(e->scratch->result, e->scratch->second, a, d);
        return;
    }
    e->flags |= DIVIDED_BY_ZERO;
    mpz_set_ui(e->scratch->result, 0);
    mpz_set_ui(e->scratch->second, 0);
}

static void divide(struct evaluation *e, const struct integer_sources *s)
{
    divide_by(e, s->value[0], s->value[1]);
}

static void divide_short(struct evaluation *e, const struct integer_sources *s)
{
    shift_right(e->scratch->work[0], s->value[1], s->value[3]);
    divide_by(e, s->value[0], e->scratch->work[0]);
}

static void root(struct evaluation *e, const struct integer_sources *s)
{
    mpz_sqrtrem(e->scratch->result, e->scratch->second, s->value[0]);
}

static void random_bits(struct evaluation *e, const struct integer_sources *s)
{
    mpz_ptr r = e->scratch->result;
    const mp_bitcnt_t width = mpz_get_ui(s->value[1]);
    const size_t count = fpi_limbs((fpa_prec_t)width);
    mp_limb_t *limbs = mpz_limbs_write(r, (mp_size_t)count);
    for (size_t i = 0; i < count; i++) limbs[i] = random_word(mpz_get_ui(s->value[0]), e->index, i);
    mpz_limbs_finish(r, (mp_size_t)count);
    mpz_tdiv_r_2exp(r, r, width);
}

/* The significand moves up by no more than the result's width, as in shift_left. */
static void from_real(struct evaluation *e, const struct value *x, fpa_rm_t mode, fpa_prec_t width)
{
    mpz_set_ui(e->scratch->result, 0);
    if (x->kind == KIND_NAN || x->kind == KIND_INF) {
        e->flags |= OUT_OF_RANGE;
        return;
    }
    mp_limb_t limbs[FPA_PREC_MAX / 64];
    struct value rounded;
    fpi_value_bind(&rounded, limbs, mpfr_get_prec(x->number));
    if (fpi_round_to_integer(rounded.number, x, mode)) e->flags |= INEXACT;
    if (mpfr_zero_p(rounded.number)) return;
    mpz_ptr r = e->scratch->result;
    const mpfr_exp_t scale = mpfr_get_z_2exp(r, rounded.number);
    if (scale < 0)
        mpz_tdiv_q_2exp(r, r, (mp_bitcnt_t)-scale);
    else
        mpz_mul_2exp(r, r, (mp_bitcnt_t)(scale < width ? scale : width));
}

enum outcome { AS_INTEGER, AS_MACHINE_NUMBER, AS_FLOAT };

/* Each operation has one of the first three, but those with a float among their sources. */
static const struct {
    void (*unary)(mpz_ptr, mpz_srcptr);
    void (*binary)(mpz_ptr, mpz_srcptr, mpz_srcptr);
    fpi_integer_routine *general;
    enum outcome outcome;
} routines[OPCODES] = {
#define UNARY(routine) .unary = (routine)
#define BINARY(routine) .binary = (routine)
#define ORDER(routine, its_outcome) .binary = (routine), .outcome = (its_outcome)
#define GENERAL(routine) .general = (routine)
#define READS_FLOAT .outcome = AS_INTEGER /* `compute` has these */
#define INTEGER(code, name, results, sources, host, ...) [OP_##code] = {host},
#include "ir/table.h"
};

static mpz_srcptr view(mpz_ptr z, const struct value *x)
{
    return fpi_view_integer(z, x->limbs, x->width);
}

static void compute(struct evaluation *e, enum opcode code, sources values, fpa_prec_t result_width)
{
    struct integer_sources s;
    s.result_width = result_width;
    if (code == OP_INT_FROM_REAL) {
        from_real(e, values[0], (fpa_rm_t)(int)values[1]->bits, result_width);
    } else if (code == OP_INT_SELECT) {
        mpz_set(e->scratch->result, view(s.value[0], values[values[0]->kind != KIND_ZERO ? 1 : 2]));
    } else {
        for (int k = 0; k < fpi_operations[code].sources; k++) {
            view(s.value[k], values[k]);
            s.width = values[k]->width;
        }
        if (routines[code].unary)
            routines[code].unary(e->scratch->result, s.value[0]);
        else if (routines[code].binary)
            routines[code].binary(e->scratch->result, s.value[0], s.value[1]);
        else
            routines[code].general(e, &s);
    }
}

static void keep(struct evaluation *e, const struct value *r, mpz_srcptr exact)
{
    if (r->width > 0 && fpi_store_integer(r->limbs, r->width, exact)) e->flags |= OVERFLOWED;
}

void fpi_evaluate_integer(struct evaluation *e, enum opcode code, struct value *r, const struct value *second,
                          sources s)
{
    if (fpi_operations[code].secret) {
        fpi_evaluate_secret(e, code, r, second, s);
        return;
    }
    compute(e, code, s, routines[code].outcome == AS_INTEGER ? r->width : 0);
    switch (routines[code].outcome) {
    case AS_INTEGER: keep(e, r, e->scratch->result); break;
    case AS_MACHINE_NUMBER: r->bits = (uint64_t)mpz_get_si(e->scratch->result); break;
    case AS_FLOAT: fpi_cpu_set_integer(e, r, mpz_get_ui(e->scratch->result)); break;
    }
    if (fpi_operations[code].results > 1) keep(e, second, e->scratch->second);
}

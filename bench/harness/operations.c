#include "harness/operations.h"

#include <string.h>

#include "harness/cgbn.h"

const struct timed_op operations[OPERATIONS] = {
    {"set", 1, {FIRST}, .unary = {fpa_set, mpfr_set}},
    {"neg", 1, {FIRST}, .unary = {fpa_neg_rnd, mpfr_neg}},
    {"add", 2, {FIRST, SECOND}, .binary = {fpa_add, mpfr_add}},
    {"sub", 2, {FIRST, SECOND}, .binary = {fpa_sub, mpfr_sub}},
    {"mul", 2, {FIRST, SECOND}, .binary = {fpa_mul, mpfr_mul}, .cgbn = cgbn_mul},
    {"sqr", 1, {FIRST}, .unary = {fpa_sqr, mpfr_sqr}},
    {"div", 2, {DIVIDEND, DIVISOR}, .binary = {fpa_div, mpfr_div}, .cgbn = cgbn_div},
    {"sqrt", 1, {RADICAND}, .unary = {fpa_sqrt, mpfr_sqrt}, .cgbn = cgbn_sqrt},
    {"fma", 3, {FIRST, SECOND, ADDEND}, .ternary = {fpa_fma, mpfr_fma}},
    {"mul+add", 3, {FIRST, SECOND, ADDEND}, .ternary = {NULL, mpfr_fma}, .unfused = true},
    {"mul_ui", 1, {FIRST}, .machine = {fpa_mul_ui, mpfr_mul_ui}, .number = 1000003},
    {"div_ui", 1, {FIRST}, .machine = {fpa_div_ui, mpfr_div_ui}, .number = 1000003},
};

const struct rounding roundings[ROUNDINGS] = {
    {"N", FPA_RNDN}, {"Z", FPA_RNDZ}, {"U", FPA_RNDU}, {"D", FPA_RNDD}, {"NA", FPA_RNDNA}, {"A", FPA_RNDA},
};

const struct timed_op *operation_named(const char *name)
{
    for (int i = 0; i < OPERATIONS; i++)
        if (strcmp(name, operations[i].name) == 0) return &operations[i];
    return NULL;
}

bool is_possible(const struct timed_op *op, fpa_prec_t bits)
{
    return !op->unfused || 2 * bits <= FPA_PREC_MAX;
}

fpa_status_t call_library(const struct timed_op *op, fpa_ptr r, fpa_ptr product, const fpa_srcptr sources[],
                          fpa_rm_t rnd)
{
    if (op->unfused) {
        const fpa_status_t status = fpa_mul(product, sources[0], sources[1], rnd);
        return status == FPA_OK ? fpa_add(r, product, sources[2], rnd) : status;
    }
    if (op->number) return op->machine.fpa(r, sources[0], op->number, rnd);
    if (op->sources == 3) return op->ternary.fpa(r, sources[0], sources[1], sources[2], rnd);
    return op->sources == 1 ? op->unary.fpa(r, sources[0], rnd) : op->binary.fpa(r, sources[0], sources[1], rnd);
}

static int apply(mpfr_ptr r, const struct timed_op *op, const mpfr_srcptr sources[], mpfr_rnd_t rnd)
{
    if (op->number) return op->machine.mpfr(r, sources[0], op->number, rnd);
    if (op->sources == 3) return op->ternary.mpfr(r, sources[0], sources[1], sources[2], rnd);
    return op->sources == 1 ? op->unary.mpfr(r, sources[0], rnd) : op->binary.mpfr(r, sources[0], sources[1], rnd);
}

void call_mpfr(const struct timed_op *op, mpfr_ptr r, const mpfr_srcptr sources[], fpa_rm_t rnd)
{
    if (rnd == FPA_RNDNA)
        mpfr_round_nearest_away(apply, r, op, sources);
    else
        apply(r, op, sources, (mpfr_rnd_t)rnd);
}

void loop_mpfr(const struct timed_op *op, mpfr_t *r, mpfr_t *const sources[], const size_t steps[], size_t count,
               fpa_rm_t rnd)
{
    const mpfr_rnd_t mode = rnd == FPA_RNDNA ? MPFR_RNDN : (mpfr_rnd_t)rnd;
    mpfr_t *const a = sources[0];
    const size_t a_step = steps[0];
    if (op->number) {
#pragma omp parallel for schedule(static)
        for (size_t i = 0; i < count; i++) op->machine.mpfr(r[i], a[i * a_step], op->number, mode);
        return;
    }
    if (op->sources == 1) {
#pragma omp parallel for schedule(static)
        for (size_t i = 0; i < count; i++) op->unary.mpfr(r[i], a[i * a_step], mode);
    } else if (op->sources == 3) {
        mpfr_t *const b = sources[1], *const c = sources[2];
        const size_t b_step = steps[1], c_step = steps[2];
#pragma omp parallel for schedule(static)
        for (size_t i = 0; i < count; i++) op->ternary.mpfr(r[i], a[i * a_step], b[i * b_step], c[i * c_step], mode);
    } else {
        mpfr_t *const b = sources[1];
        const size_t b_step = steps[1];
#pragma omp parallel for schedule(static)
        for (size_t i = 0; i < count; i++) op->binary.mpfr(r[i], a[i * a_step], b[i * b_step], mode);
    }
}

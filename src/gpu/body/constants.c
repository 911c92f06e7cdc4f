#include "gpu/body/constants.h"

#include <stdlib.h>
#include <string.h>

#include "core/parallel.h"
#include "core/thread.h"
#include "gpu/body/calls.h"
#include "gpu/jit/work.h"
#include "host/value.h"

struct table {
    const struct translation *body;
    unsigned named; /* a bit for each named constant that it uses */
    size_t width;
    uint32_t *words;
};

/* Rounds toward zero, and returns the ternary value. What MPFR does not read as a number becomes NaN. */
static int evaluate(mpfr_ptr x, const struct table *table, size_t which)
{
    static int (*const named[NAMED_CONSTANTS])(mpfr_ptr, mpfr_rnd_t) = {mpfr_const_pi, mpfr_const_log2,
                                                                        mpfr_const_euler, mpfr_const_catalan};
    if (which < NAMED_CONSTANTS) return table->named >> which & 1 ? named[which](x, MPFR_RNDZ) : 0;
    const struct literal *literal = &table->body->literals[which - NAMED_CONSTANTS];
    if (literal->base < 0 || literal->base == 1 || literal->base > 62) return 0;
    char *end = NULL;
    const int ternary = mpfr_strtofr(x, literal->text, &end, literal->base, MPFR_RNDZ);
    if (*end || end == literal->text) mpfr_set_nan(x);
    return ternary;
}

/* The kernel leaves NaN, and exponents that it cannot hold, to the host. */
static unsigned fill(void *context, size_t first, size_t end)
{
    const struct table *table = context;
    for (size_t which = first; which < end; which++) {
        uint32_t *words = table->words + which * (table->width + 4);
        uint32_t *rest = words + table->width;
        mpfr_t x;
        mpfr_init2(x, (mpfr_prec_t)(32 * table->width + 64));
        const bool inexact = evaluate(x, table, which) != 0;
        const bool held = mpfr_regular_p(x) ? labs(x->_mpfr_exp) <= EXPONENT_MAX : !mpfr_nan_p(x) && !inexact;
        rest[CONSTANT_KIND] = held ? fpi_kind_of(x) : KINDS;
        rest[CONSTANT_NEGATIVE] = MPFR_SIGN(x) < 0;
        if (rest[CONSTANT_KIND] == KIND_REGULAR) {
            memcpy(words, x->_mpfr_d + 1, table->width * sizeof *words);
            rest[CONSTANT_TAIL] = (uint32_t)(x->_mpfr_d[0] >> 32) | (inexact || (uint32_t)x->_mpfr_d[0] != 0);
            rest[CONSTANT_EXPONENT] = (uint32_t)x->_mpfr_exp;
        }
        mpfr_clear(x);
    }
    return 0;
}

fpa_status_t fpi_body_constants(const struct translation *body, int width, const uint32_t **constants)
{
    struct table table = {body, 0, (size_t)width, NULL};
    for (int i = 0; i < body->call_count; i++) {
        const struct device_call *call = fpi_device_call(body, i);
        if (call && call->code == ROUNDS_CONSTANT) table.named |= 1U << call->constant;
    }
    if (!table.named && body->literal_count == 0) return FPA_OK;

    const size_t count = NAMED_CONSTANTS + (size_t)body->literal_count;
    const size_t words = count * (table.width + 4);
    table.words = calloc(words, sizeof(uint32_t));
    if (!table.words) return FPI_FAIL(FPA_ENOMEM, "the host is out of memory");
    fpi_parallel(count, 0, fill, &table);

    struct work work = {.status = FPA_OK};
    void *memory = fpi_scratch(&work, words * sizeof(uint32_t));
    fpi_send(&work, memory, table.words, words);
    STEP(&work, fpi_driver->wait_stream(fpi_thread.stream)); /* other streams will read it */
    free(table.words);
    if (work.status == FPA_OK)
        *constants = memory;
    else
        fpi_release_to(&work, 0);
    return work.status;
}

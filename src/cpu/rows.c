/* The common plain calls, at the cost of a loop written by hand: regular sources go straight to the MPFR function. */
#include "cpu/element.h"

/* Walks an operand along a row. */
struct cursor {
    struct value value;
    uint32_t *header;
    ptrdiff_t step, limb_step;
};

static inline struct cursor start_cursor(const struct job *job, int k, size_t index)
{
    const struct place *place = &job->places[k];
    const fpa_prec_t prec = job->list->operands[k].prec;
    const ptrdiff_t i = fpi_position(job->list, &job->list->operands[k], index, index);
    struct cursor cursor = {.header = place->headers + i,
                            .step = place->col_step,
                            .limb_step = place->col_step * 2 * (int64_t)place->quads};
    fpi_value_bind(&cursor.value, fpi_limbs_at(place, i, prec), prec);
    return cursor;
}

static inline void advance(struct cursor *cursor)
{
    cursor->header += cursor->step;
    cursor->value.number->_mpfr_d += cursor->limb_step;
}

/* Returns whether the element is regular. */
static inline bool read_header(struct cursor *cursor)
{
    const int32_t header = (int32_t)*cursor->header;
    cursor->value.number->_mpfr_exp = header >> 1;
    cursor->value.number->_mpfr_sign = 1 - 2 * (header & 1);
    return header >> 1 != EXPONENT_SPECIAL;
}

/* Within one row. */
__attribute__((always_inline)) static inline void run_twin(struct worker *w, size_t index, size_t end, bool binary)
{
    const struct job *job = w->job;
    struct evaluation *e = &w->e;
    const struct twin twin = *job->twins;
    const fpa_rm_t mode = job->list->ops->mode;
    const struct place *result = &job->places[0];
    struct cursor r = start_cursor(job, 0, index);
    struct cursor a = start_cursor(job, 1, index);
    struct cursor b = binary ? start_cursor(job, 2, index) : a;
    /* MPFR allows a result to be a source only if they are one object. */
    mpfr_ptr out = r.value.number;
    struct cursor *first = a.header == r.header ? &r : &a;
    struct cursor *second = b.header == r.header ? &r : &b;
    int inexact = 0;

    for (; index < end; index++) {
        if (read_header(first) && (!binary || read_header(second))) {
            const int ternary = binary ? twin.binary(out, first->value.number, second->value.number, (mpfr_rnd_t)mode)
                                       : twin.unary(out, first->value.number, (mpfr_rnd_t)mode);
            inexact |= ternary;
            if (out->_mpfr_exp >= EXPONENT_MIN && out->_mpfr_exp <= EXPONENT_MAX && !result->ternary) {
                *r.header = fpi_header(out->_mpfr_exp, fpi_negative(&r.value));
            } else {
                r.value.kind = KIND_REGULAR;
                fpi_conclude(e, &r.value, ternary, mode);
                fpi_value_store(&r.value, result, r.header - result->headers, FORMAT_REAL);
            }
        } else {
            fpi_run_element(w, index);
        }
        advance(&r);
        advance(&a);
        if (binary) advance(&b);
    }
    if (inexact) e->flags |= INEXACT;
}

void fpi_run_rows(struct worker *w, size_t first, size_t end)
{
    const size_t cols = w->job->list->shape.extent[COL_AXIS];
    for (size_t stop = 0; first < end; first = stop) {
        const size_t row_end = first - first % cols + cols;
        stop = end < row_end ? end : row_end;
        if (w->job->twins->binary)
            run_twin(w, first, stop, true);
        else
            run_twin(w, first, stop, false);
    }
}

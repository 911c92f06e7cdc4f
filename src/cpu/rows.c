/* The common plain calls, at the cost of a loop written by hand: regular sources go straight to the MPFR function. */
#include "cpu/element.h"

/* Walks an operand along a row. A machine number is converted once, and then stays where it is. */
struct cursor {
    struct value value;
    uint32_t *header;
    ptrdiff_t step, limb_step;
    uint32_t own_header;
};

static inline void start_cursor(struct cursor *cursor, const struct job *job, const struct place *places, int k,
                                size_t index)
{
    const struct place *place = &places[k];
    const struct operand *operand = &job->list->operands[k];
    const ptrdiff_t i = fpi_position(job->list, operand, index, index);
    cursor->step = place->col_step;
    cursor->limb_step = 0;
    if (operand->role == ROLE_CONSTANT) {
        fpi_value_load(&cursor->value, place, 0, operand->format, operand->prec);
        const mpfr_exp_t exponent =
            cursor->value.kind == KIND_REGULAR ? cursor->value.number->_mpfr_exp : EXPONENT_SPECIAL;
        cursor->own_header = fpi_header(exponent, fpi_negative(&cursor->value));
        cursor->header = &cursor->own_header;
    } else {
        fpi_value_bind(&cursor->value, fpi_limbs_at(place, i, operand->prec), operand->prec);
        cursor->header = place->headers + i;
        cursor->limb_step = place->col_step * 2 * (int64_t)place->quads;
    }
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
__attribute__((always_inline)) static inline void run_twin(struct worker *w, const struct place *places, size_t index,
                                                           size_t end, bool binary)
{
    const struct job *job = w->job;
    struct evaluation *e = &w->e;
    const struct twin twin = fpi_twin(job->list->ops->code);
    const fpa_rm_t mode = job->list->ops->mode;
    const struct place *result = &places[0];
    struct cursor r, a, b;
    start_cursor(&r, job, places, 0, index);
    start_cursor(&a, job, places, 1, index);
    start_cursor(&b, job, places, binary ? 2 : 1, index);
    /* MPFR allows a result to be a source only if they are one object. */
    mpfr_ptr out = r.value.number;
    struct cursor *first = a.header == r.header ? &r : &a;
    struct cursor *second = b.header == r.header ? &r : &b;
    const bool is_padded = fpi_limbs(out->_mpfr_prec) % 2;
    int inexact = 0;

    for (const atomic_bool *stop = job->stop; index < end && !fpi_is_stopped(stop); index++) {
        if (read_header(first) && (!binary || read_header(second))) {
            const int ternary = binary ? twin.binary(out, first->value.number, second->value.number, (mpfr_rnd_t)mode)
                                       : twin.unary(out, first->value.number, (mpfr_rnd_t)mode);
            inexact |= ternary;
            if (out->_mpfr_exp >= EXPONENT_MIN && out->_mpfr_exp <= EXPONENT_MAX && !result->ternary) {
                *r.header = fpi_header(out->_mpfr_exp, fpi_negative(&r.value));
                if (is_padded) out->_mpfr_d[-1] = 0; /* the memory may be new, and kernels read that limb */
            } else {
                r.value.kind = KIND_REGULAR;
                fpi_conclude(e, &r.value, ternary, mode);
                fpi_value_store(&r.value, result, r.header - result->headers, FORMAT_REAL);
            }
        } else {
            fpi_run_elements(w, index, index + 1);
        }
        advance(&r);
        advance(&a);
        if (binary) advance(&b);
    }
    if (inexact) e->flags |= INEXACT;
}

bool fpi_has_rows(const struct op_list *list)
{
    const struct twin twin = fpi_twin(list->ops->code);
    bool walks = (twin.unary || twin.binary) && list->ops->mode != FPA_RNDNA;
    for (const struct operand *operand = list->operands; operand < list->operands + list->operand_count; operand++)
        walks &= operand->role == ROLE_CONSTANT || (operand->format == FORMAT_REAL && !operand->positions);
    return walks;
}

void fpi_run_rows(struct worker *w, size_t first, size_t end)
{
    const struct op_list *list = w->job->list;
    const size_t cols = list->shape.extent[COL_AXIS];
    const bool binary = list->operand_count > 2;
    const struct place places[] = {fpi_operand_place(&list->operands[0]), fpi_operand_place(&list->operands[1]),
                                   fpi_operand_place(&list->operands[binary ? 2 : 1])};
    for (size_t stop = 0; first < end && !fpi_is_stopped(w->job->stop); first = stop) {
        const size_t row_end = first - first % cols + cols;
        stop = end < row_end ? end : row_end;
        if (binary)
            run_twin(w, places, first, stop, true);
        else
            run_twin(w, places, first, stop, false);
    }
}

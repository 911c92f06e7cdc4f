/* Runs a plain call: one operation, on the elements where they lie. */
#include "core/parallel.h"
#include "core/thread.h"
#include "cpu/cpu.h"
#include "cpu/footprint.h"
#include "cpu/integer.h"
#include "host/function.h"

struct job {
    const struct op_list *list;
    struct place places[MAX_OPERANDS];
    struct twin twin; /* null unless every operand is real and reached by steps, and MPFR has the mode */
    size_t workers;   /* for huge integers */
};

static void run_element(struct evaluation *e, const struct job *job, size_t index)
{
    const struct op_list *list = job->list;
    e->index = index;
    const enum opcode code = list->ops->code;
    struct value values[MAX_OPERANDS];
    const struct value *sources[MAX_OPERANDS];
    for (int k = 1; k < list->operand_count; k++) {
        const struct place *place = &job->places[k];
        fpi_value_load(&values[k], place, fpi_position(list, &list->operands[k], index, index),
                       list->operands[k].format, list->operands[k].prec);
        sources[k - 1] = &values[k];
    }
    const struct operand *result = &list->operands[0];
    const ptrdiff_t i = fpi_position(list, result, index, index);
    const bool nowhere = result->positions && i < 0;
    mp_limb_t unwanted[FPA_PREC_MAX / 64];
    if (result->format == FORMAT_REAL)
        fpi_value_bind(&values[0], nowhere ? unwanted : fpi_limbs_at(&job->places[0], i, result->prec), result->prec);
    else if (fpi_has_limbs(result->format))
        fpi_value_load(&values[0], &job->places[0], i, result->format, result->prec);
    const int last = list->operand_count - 1;
    fpi_apply(e, code, &values[0], &values[last], sources, list->ops->mode);
    if (!nowhere) fpi_value_store(&values[0], &job->places[0], i, result->format);
    if (fpi_operations[code].paired)
        fpi_value_store(&values[last], &job->places[last], fpi_position(list, &list->operands[last], index, index),
                        list->operands[last].format);
}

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

/* The common case, at the cost of a loop written by hand: regular sources go straight to the MPFR function. */
__attribute__((always_inline)) static inline void run_twin(struct evaluation *e, const struct job *job, size_t index,
                                                           size_t end, bool binary)
{
    const struct twin twin = job->twin;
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
            run_element(e, job, index);
        }
        advance(&r);
        advance(&a);
        if (binary) advance(&b);
    }
    if (inexact) e->flags |= INEXACT;
}

static unsigned run_share(void *context, size_t first, size_t end)
{
    const struct job *job = context;
    const size_t cols = job->list->shape.extent[COL_AXIS];
    struct integer_scratch scratch;
    struct evaluation e = {.scratch = &scratch, .options = job->list->ops->options};
    const bool integral = fpi_operations[job->list->ops->code].integral;
    if (integral) fpi_init_scratch(&scratch);
    while (first < end) {
        const size_t row_end = first - first % cols + cols;
        const size_t stop = end < row_end ? end : row_end;
        if (job->twin.binary)
            run_twin(&e, job, first, stop, true);
        else if (job->twin.unary)
            run_twin(&e, job, first, stop, false);
        else
            for (size_t i = first; i < stop; i++) run_element(&e, job, i);
        first = stop;
    }
    if (integral) fpi_clear_scratch(&scratch);
    return e.flags;
}

/* Does the elements of workers first to end - 1. */
static unsigned run_workers(void *context, size_t first, size_t end)
{
    const struct job *job = context;
    const size_t count = fpi_size(&job->list->shape);
    return run_share(context, first * count / job->workers, end * count / job->workers);
}

fpa_status_t fpi_cpu_run(const struct op_list *list)
{
    struct job job = {.list = list};
    bool direct = list->ops->mode != FPA_RNDNA;
    double limbs = 1;
    for (int k = 0; k < list->operand_count; k++) {
        job.places[k] = fpi_operand_place(&list->operands[k]);
        direct = direct && list->operands[k].format == FORMAT_REAL && !list->operands[k].positions;
        if ((double)fpi_limbs(list->operands[k].prec) > limbs) limbs = (double)fpi_limbs(list->operands[k].prec);
    }
    if (direct) job.twin = fpi_twin(list->ops->code);

    const enum family family = fpi_operations[list->ops->code].family;
    const double products = family == FAMILY_POWER ? 200 * limbs : family == FAMILY_GCD ? 20 : 1;
    const double nanoseconds = fpi_is_function(list->ops->code)
                                   ? fpi_function_nanoseconds(list->ops->code, limbs)
                                   : 15 + (family == FAMILY_LINEAR ? limbs : limbs * limbs * products);
    const size_t count = fpi_size(&list->shape);
    if (64 * limbs <= GROUP_BITS_MAX) {
        fpi_thread.flags |= fpi_parallel(count, nanoseconds, run_share, &job);
        return FPA_OK;
    }
    job.workers = fpi_most_workers(count);
    FPI_TRY(fpi_afford_workers(list, 0, &job.workers));
    fpi_thread.flags |= fpi_parallel(job.workers, nanoseconds * (double)count / (double)job.workers, run_workers, &job);
    return FPA_OK;
}

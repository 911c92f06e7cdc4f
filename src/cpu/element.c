#include "cpu/element.h"

#include <string.h>

/* A loop keeps most arrays' elements in its values. A plain call uses each once, so it keeps none. */
static inline bool is_kept(const struct operand *operand, bool plain)
{
    return !plain && !operand->in_memory;
}

static inline ptrdiff_t position(const struct worker *w, const struct operand *operand)
{
    ptrdiff_t i = fpi_position(w->job->list, operand, w->e.index, w->selected);
    for (int level = 0; operand->in_memory && level <= w->control.level; level++)
        i += (ptrdiff_t)w->control.passes[level] * operand->slides[level];
    return i;
}

static inline void load(struct worker *w, int k)
{
    const struct operand *operand = &w->job->list->operands[k];
    fpi_value_load(&w->values[k], &w->job->places[k], position(w, operand), operand->format, operand->prec);
}

static inline const struct value *source(struct worker *w, int k, bool plain)
{
    if (!is_kept(&w->job->list->operands[k], plain)) load(w, k);
    return &w->values[k];
}

/* Gives a result that is not kept its limbs, and returns its position. A negative one is nowhere. */
static inline ptrdiff_t bind(struct worker *w, int k, mp_limb_t *spare)
{
    const struct operand *operand = &w->job->list->operands[k];
    const struct place *place = &w->job->places[k];
    const ptrdiff_t i = position(w, operand);
    if (operand->format == FORMAT_REAL)
        fpi_value_bind(&w->values[k], operand->positions && i < 0 ? spare : fpi_limbs_at(place, i, operand->prec),
                       operand->prec);
    else if (fpi_formats[operand->format].is_integral)
        fpi_value_load(&w->values[k], place, i, operand->format, operand->prec);
    return i;
}

/* It is compiled once for plain calls, and once for loops. */
__attribute__((always_inline)) static inline void run_op(struct worker *w, const struct op *op, bool plain)
{
    const struct op_list *list = w->job->list;
    const struct operation *operation = &fpi_operations[op->code];
    mp_limb_t spare[FPA_PREC_MAX / 64];
    ptrdiff_t positions[MAX_RESULTS] = {0};
    const struct value *sources[MAX_SOURCES];
    /* The results come first, since one may be a source too. */
    for (int k = 0; k < operation->results; k++)
        if (!is_kept(&list->operands[op->operands[k]], plain)) positions[k] = bind(w, op->operands[k], spare);
    for (int k = 0; k < operation->sources; k++) sources[k] = source(w, op->operands[operation->results + k], plain);

    struct value *second = operation->results > 1 ? &w->values[op->operands[1]] : NULL;
    w->e.pass = w->control.passes[w->control.level];
    fpi_apply(&w->e, op->code, &w->values[op->operands[0]], second, sources, op->mode);
    w->e.flags |= op->raises;
    for (int k = 0; k < operation->results; k++) {
        const int use = op->operands[k];
        const struct operand *operand = &list->operands[use];
        if (!is_kept(operand, plain) && !(operand->positions && positions[k] < 0))
            fpi_value_store(&w->values[use], &w->job->places[use], positions[k], operand->format);
    }
}

/* Returns whether the op was one for MPFR alone. */
static bool try_twin(struct worker *w, const struct op *op, struct twin twin)
{
    if (!twin.unary && !twin.binary) return false;
    struct value *r = &w->values[op->operands[0]];
    const struct value *a = &w->values[op->operands[1]];
    const struct value *b = &w->values[op->operands[twin.binary ? 2 : 1]];
    if ((a->kind | b->kind) != KIND_REGULAR) return false;
    const int ternary = twin.binary ? twin.binary(r->number, a->number, b->number, (mpfr_rnd_t)op->mode)
                                    : twin.unary(r->number, a->number, (mpfr_rnd_t)op->mode);
    r->kind = KIND_REGULAR;
    fpi_conclude(&w->e, r, ternary, op->mode);
    return true;
}

/* One outer iteration. Returns whether the element goes on. */
static bool run_pass(struct worker *w)
{
    const struct op_list *list = w->job->list;
    for (const struct op *op = NULL; (op = fpi_next_op(list, &w->control));) {
        if (fpi_is_stopped(w->job->stop)) return false;
        w->e.options = op->options;
        if (op->code != OP_BREAK_IF) {
            if (!try_twin(w, op, w->job->twins[op - list->ops])) run_op(w, op, false);
        } else if (kind_as_operand(source(w, op->operands[0], false)->kind, op->options) != KIND_ZERO) {
            if (!fpi_leave_loop(list, &w->control)) return false;
        }
    }
    return true;
}

static size_t temporary_limbs(const struct operand *operand)
{
    if (operand->role != ROLE_TEMPORARY) return 0;
    return operand->format == FORMAT_REAL ? fpi_limbs(operand->prec) : fpi_integer_limbs(operand->prec);
}

static void forget(struct value *x, const struct operand *temporary)
{
    if (temporary->format == FORMAT_REAL) {
        fpi_value_set_special(x, KIND_NAN, 0);
        x->ternary = 0;
    } else {
        memset(x->limbs, 0, temporary_limbs(temporary) * sizeof *x->limbs);
    }
}

void fpi_run_element(struct worker *w, size_t selected)
{
    const struct op_list *list = w->job->list;
    const struct selection *selection = &w->job->selection;
    const struct operand *operands = list->operands;
    w->selected = selected;
    w->e.index = selection->indices ? selection->indices[selected] : selected;
    if (list->plain) {
        run_op(w, list->ops, true);
        return;
    }
    for (int k = 0; k < list->operand_count; k++)
        if (operands[k].role != ROLE_TEMPORARY && !operands[k].in_memory) load(w, k);
    for (uint64_t pass = selection->first_pass; pass < selection->end_pass; pass++) {
        for (int k = 0; k < list->operand_count; k++)
            if (operands[k].role == ROLE_TEMPORARY) forget(&w->values[k], &operands[k]);
        fpi_begin_pass(&w->control, pass);
        if (!run_pass(w)) break;
    }
    for (int k = 0; k < list->operand_count; k++)
        if (operands[k].written && operands[k].role == ROLE_ARRAY && !operands[k].in_memory)
            fpi_value_store(&w->values[k], &w->job->places[k], position(w, &operands[k]), operands[k].format);
}

size_t fpi_worker_bytes(const struct op_list *list)
{
    size_t bytes = 0;
    for (int k = 0; k < list->operand_count; k++)
        bytes += sizeof(struct value) + sizeof(mp_limb_t) * temporary_limbs(&list->operands[k]);
    return bytes;
}

void fpi_begin_worker(struct worker *w, const struct job *job, void *memory)
{
    const struct op_list *list = job->list;
    w->job = job;
    w->e = (struct evaluation){.options = list->ops->options};
    w->values = memory;
    fpi_begin_pass(&w->control, 0);
    w->e.scratch = list->plain && !fpi_operations[list->ops->code].integral ? NULL : &w->scratch;
    w->scratch.first_wrong = SIZE_MAX;
    if (w->e.scratch) fpi_init_scratch(w->e.scratch);
    mp_limb_t *limbs = (mp_limb_t *)(w->values + list->operand_count);
    for (int k = 0; k < list->operand_count; k++) {
        const struct operand *operand = &list->operands[k];
        if (operand->role != ROLE_TEMPORARY) continue;
        w->values[k] = (struct value){.limbs = limbs, .width = operand->format == FORMAT_INTEGER ? operand->prec : 0};
        if (operand->format == FORMAT_REAL) fpi_value_bind(&w->values[k], limbs, operand->prec);
        limbs += temporary_limbs(operand);
    }
}

unsigned fpi_end_worker(struct worker *w)
{
    if (w->e.scratch) fpi_clear_scratch(w->e.scratch);
    return w->e.flags;
}

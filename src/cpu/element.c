/* Runs a worker's steps, and has those that move values and steer loops. */
#include "cpu/element.h"

#include <string.h>

/* ---- Loads and stores ---- */

static inline ptrdiff_t position(const struct worker *w, const struct step *step)
{
    ptrdiff_t i = step->slot->position;
    for (int level = 0; level < step->levels; level++) i += (ptrdiff_t)w->passes[level] * step->slides[level];
    return i;
}

const struct step *fpi_load_float(struct worker *w, const struct step *step)
{
    (void)w;
    fpi_value_load_float(&step->slot->value, &step->slot->place, step->slot->position);
    return step + 1;
}

const struct step *fpi_load_sliding_float(struct worker *w, const struct step *step)
{
    fpi_value_load_float(&step->slot->value, &step->slot->place, position(w, step));
    return step + 1;
}

const struct step *fpi_load_integer(struct worker *w, const struct step *step)
{
    step->slot->value.limbs = fpi_integer_at(&step->slot->place, position(w, step));
    return step + 1;
}

const struct step *fpi_load_machine_number(struct worker *w, const struct step *step)
{
    struct slot *slot = step->slot;
    fpi_value_load(&slot->value, &slot->place, position(w, step), slot->operand->format, slot->operand->prec);
    return step + 1;
}

const struct step *fpi_store_value(struct worker *w, const struct step *step)
{
    fpi_value_store(&step->slot->value, &step->slot->place, position(w, step), step->slot->operand->format);
    return step + 1;
}

const struct step *fpi_store_result(struct worker *w, const struct step *step)
{
    fpi_value_store(&step->slot->result, &step->slot->place, position(w, step), step->slot->operand->format);
    return step + 1;
}

/* Of a result with a table of positions, in which a negative one is nowhere. */
const struct step *fpi_store_scattered(struct worker *w, const struct step *step)
{
    return position(w, step) < 0 ? step + 1 : fpi_store_result(w, step);
}

/* An index outside the array gives the first element's. */
static ptrdiff_t indexed_position(const struct worker *w, const struct step *step)
{
    const struct operand *operand = step->slot->operand;
    const uint64_t index = step->index->limbs[0];
    return position(w, step) + (index < operand->choices ? (ptrdiff_t)index * operand->choice_step : 0);
}

const struct step *fpi_load_by_index(struct worker *w, const struct step *step)
{
    fpi_value_load_float(&step->slot->value, &step->slot->place, indexed_position(w, step));
    return step + 1;
}

const struct step *fpi_store_by_index(struct worker *w, const struct step *step)
{
    fpi_value_store(&step->slot->result, &step->slot->place, indexed_position(w, step), FORMAT_REAL);
    return step + 1;
}

/* Gives a temporary the value that it starts each outer iteration with. */
const struct step *fpi_forget(struct worker *w, const struct step *step)
{
    (void)w;
    struct value *x = &step->slot->value;
    if (step->slot->operand->format == FORMAT_REAL) {
        fpi_value_set_special(x, KIND_NAN, 0);
        x->ternary = 0;
    } else {
        memset(x->limbs, 0, fpi_integer_limbs(x->width) * sizeof *x->limbs);
    }
    return step + 1;
}

const struct step *fpi_raise(struct worker *w, const struct step *step)
{
    w->e.flags |= step->op->raises;
    return step + 1;
}

/* ---- Control ---- */

const struct step *fpi_begin_loop(struct worker *w, const struct step *step)
{
    w->passes[step->level] = step->first_pass;
    return step->first_pass < step->end_pass ? step + 1 : step->target;
}

const struct step *fpi_end_loop(struct worker *w, const struct step *step)
{
    return ++w->passes[step->level] < step->end_pass ? step->target : step + 1;
}

const struct step *fpi_break_if(struct worker *w, const struct step *step)
{
    (void)w;
    return kind_as_operand(step->condition->kind, step->op->options) == KIND_ZERO ? step + 1 : *step->exit;
}

/* ---- Elements ---- */

/* Most lists have at most two axes, and then one division serves all the operands. */
static inline void place_element(struct worker *w, size_t selected)
{
    const struct op_list *list = w->job->list;
    const size_t index = w->job->selection.indices ? w->job->selection.indices[selected] : selected;
    const size_t cols = list->shape.extent[COL_AXIS], row = index < cols ? 0 : index / cols, col = index - row * cols;
    w->e.index = index;
    const bool is_tensor = list->shape.rank > 2;
    for (struct slot *slot = w->moving; slot; slot = slot->next_moving)
        slot->position = is_tensor || slot->place.positions
                             ? fpi_position(list, slot->operand, index, selected)
                             : (ptrdiff_t)row * slot->place.row_step + (ptrdiff_t)col * slot->place.col_step;
}

void fpi_run_elements(struct worker *w, size_t first, size_t end)
{
    const atomic_bool *stop = w->job->stop;
    if (!w->steps) fpi_lower(w);
    for (size_t selected = first; selected < end; selected++) {
        place_element(w, selected);
        /* The processor predicts the next step better where each of several calls meets only some of the steps. */
        for (const struct step *step = w->steps, *last = w->end; step != last;) {
#pragma GCC unroll 4
            for (int k = 0; k < 4; k++) {
                if (fpi_is_stopped(stop)) return;
                step = step->run(w, step);
                if (step == last) break;
            }
        }
    }
}

void fpi_begin_worker(struct worker *w, const struct job *job, void *memory)
{
    const struct op_list *list = job->list;
    w->job = job;
    w->e = (struct evaluation){.options = list->ops->options};
    w->memory = memory;
    w->steps = NULL;
    w->passes[0] = 0;
    w->e.scratch = list->plain && !fpi_operations[list->ops->code].integral ? NULL : &w->scratch;
    w->scratch.first_wrong = SIZE_MAX;
    if (w->e.scratch) fpi_init_scratch(w->e.scratch);
}

unsigned fpi_end_worker(struct worker *w)
{
    if (w->e.scratch) fpi_clear_scratch(w->e.scratch);
    return w->e.flags;
}

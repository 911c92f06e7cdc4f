/* Lowers an op list to one worker's steps.
 *
 * A loop loads the arrays that it keeps, runs its iterations, and stores those that it has written. Every use of
 * another array goes to memory, by a load before the operation or a store after it. A plain call keeps none. */
#include "cpu/element.h"

enum { MOST_WIDENED_PREC = 1024, VALUE_LIMBS = sizeof(struct value) / sizeof(mp_limb_t) };

struct lowering {
    struct worker *w;
    const struct op_list *list;
    struct slot *slots;
    struct step *next;
    mp_limb_t *limbs; /* that nothing has taken yet */
    size_t stretch;   /* counts the writes to memory and the edges of loops, after which a load must be repeated */
    int level;
    struct step *starts[LEVELS]; /* of the open loops */
};

static bool is_written(const struct op_list *list, int k)
{
    return list->plain ? k < fpi_operations[list->ops->code].results : list->operands[k].written;
}

static bool goes_to_memory(const struct op_list *list, const struct operand *operand)
{
    return operand->role == ROLE_ARRAY && (list->plain || operand->in_memory);
}

/* Those that the worker holds for operand k. */
static size_t own_limbs(const struct op_list *list, int k)
{
    const struct operand *operand = &list->operands[k];
    if (operand->format != FORMAT_REAL) return operand->role == ROLE_TEMPORARY ? fpi_integer_limbs(operand->prec) : 0;
    const bool is_own = operand->role == ROLE_TEMPORARY || (goes_to_memory(list, operand) && is_written(list, k));
    return is_own ? fpi_limbs(operand->prec) : 0;
}

/* MPFR adds much faster if all three numbers have one precision. So a loop's sum with a machine number gets a copy of
 * it at that precision, where that is exact. Returns which source that is, or -1. */
static int widened_source(const struct op_list *list, const struct op *op)
{
    if (list->plain || (op->code != OP_ADD && op->code != OP_SUB)) return -1;
    const fpa_prec_t prec = list->operands[op->operands[0]].prec;
    const struct operand *a = &list->operands[fpi_source(op, 0)], *b = &list->operands[fpi_source(op, 1)];
    if (prec <= 64 || prec > MOST_WIDENED_PREC) return -1;
    return a->role == ROLE_CONSTANT && b->prec == prec ? 0 : b->role == ROLE_CONSTANT && a->prec == prec ? 1 : -1;
}

/* For that copy's value, and then its significand. */
static size_t widened_limbs(const struct op_list *list, const struct op *op)
{
    return widened_source(list, op) < 0 ? 0 : VALUE_LIMBS + fpi_limbs(list->operands[op->operands[0]].prec);
}

/* An op takes at most one for each operand and two more. Outside the ops, an operand takes at most two. */
static size_t most_steps(const struct op_list *list)
{
    size_t steps = list->plain ? 0 : 2 + 2 * (size_t)list->operand_count;
    for (int i = 0; i < list->op_count; i++) steps += 2 + (size_t)fpi_operand_count(list->ops[i].code);
    return steps;
}

size_t fpi_worker_bytes(const struct op_list *list)
{
    size_t bytes = most_steps(list) * sizeof(struct step);
    for (int k = 0; k < list->operand_count; k++) bytes += sizeof(struct slot) + own_limbs(list, k) * sizeof(mp_limb_t);
    for (int i = 0; i < list->op_count; i++) bytes += widened_limbs(list, &list->ops[i]) * sizeof(mp_limb_t);
    return bytes;
}

/* ---- Operands ---- */

static mp_limb_t *take_limbs(struct lowering *l, size_t count)
{
    l->limbs += count;
    return l->limbs - count;
}

/* Whether operand k is one value, for all elements and iterations. */
static bool is_fixed(const struct op_list *list, int k)
{
    const struct operand *operand = &list->operands[k];
    if (operand->role != ROLE_ARRAY) return operand->role != ROLE_TEMPORARY;
    return !list->plain && !operand->in_memory && !operand->written && !operand->positions &&
           fpi_count(&operand->array) == 1;
}

static void open_slot(struct lowering *l, int k)
{
    mp_limb_t *limbs = take_limbs(l, own_limbs(l->list, k));
    const struct operand *operand = &l->list->operands[k];
    struct slot *slot = &l->slots[k];
    slot->operand = operand;
    slot->place = fpi_operand_place(operand);
    slot->loaded_in = 0;
    slot->is_set = false;
    slot->value = slot->result = (struct value){.kind = KIND_REGULAR, .limbs = limbs, .width = operand->prec};
    if (operand->format == FORMAT_REAL) {
        fpi_value_bind(&slot->value, limbs, operand->prec);
        fpi_value_bind(&slot->result, limbs, operand->prec);
    }
    if (is_fixed(l->list, k)) {
        fpi_value_load(&slot->value, &slot->place, 0, operand->format, operand->prec);
    } else if (operand->role == ROLE_ARRAY) {
        slot->next_moving = l->w->moving;
        l->w->moving = slot;
    }
}

static struct step *add_step(struct lowering *l, fpi_step *run, const struct op *op)
{
    struct step *step = l->next++;
    step->run = run;
    step->op = op;
    step->level = l->level;
    return step;
}

static struct step *add_access(struct lowering *l, fpi_step *run, struct slot *slot)
{
    struct step *step = add_step(l, run, NULL);
    step->slot = slot;
    step->levels = slot->operand->in_memory ? l->level + 1 : 0;
    while (step->levels > 0 && slot->operand->slides[step->levels - 1] == 0) step->levels--;
    step->slides = slot->operand->slides;
    return step;
}

static void add_load(struct lowering *l, struct slot *slot)
{
    if (slot->loaded_in == l->stretch) return;
    slot->loaded_in = l->stretch;
    struct step *step = add_access(
        l, fpi_formats[slot->operand->format].is_integral ? fpi_load_integer : fpi_load_machine_number, slot);
    if (slot->operand->format == FORMAT_REAL) step->run = step->levels ? fpi_load_sliding_float : fpi_load_float;
}

/* A temporary needs its starting value only if some path may read it before writing it. A break in the outer loop ends
 * the element, so a write in that loop is on every path that goes on. */
static void forget_temporaries(struct lowering *l)
{
    int level = 0;
    for (const struct op *op = l->list->ops; op < l->list->ops + l->list->op_count; op++) {
        level += (op->code == OP_REPEAT) - (op->code == OP_END);
        for (int k = fpi_operand_count(op->code) - 1; k >= 0; k--) { /* the sources first */
            struct slot *slot = &l->slots[op->operands[k]];
            if (slot->operand->role != ROLE_TEMPORARY || slot->is_set) continue;
            if (k >= fpi_operations[op->code].results || level > 0) add_access(l, fpi_forget, slot);
            slot->is_set = true;
        }
    }
}

/* ---- Ops ---- */

/* `index` is the op's first source. */
static const struct value *source(struct lowering *l, int k, const struct value *index)
{
    if (l->slots[k].operand->choices)
        add_access(l, fpi_load_by_index, &l->slots[k])->index = index;
    else if (goes_to_memory(l->list, l->slots[k].operand))
        add_load(l, &l->slots[k]);
    return &l->slots[k].value;
}

static const struct value *widen(struct lowering *l, const struct op *op, const struct value *constant)
{
    mp_limb_t *limbs = take_limbs(l, widened_limbs(l->list, op));
    struct value *wide = (struct value *)limbs;
    fpi_value_bind(wide, limbs + VALUE_LIMBS, l->list->operands[op->operands[0]].prec);
    mpfr_set(wide->number, constant->number, MPFR_RNDN);
    wide->kind = constant->kind;
    return wide;
}

/* An integer is written in place, so a load finds its limbs and it needs no store. */
static bool needs_store(const struct lowering *l, int k)
{
    const struct operand *operand = l->slots[k].operand;
    return goes_to_memory(l->list, operand) && !fpi_formats[operand->format].is_integral;
}

static void lower_operation(struct lowering *l, const struct op *op)
{
    const struct operation *operation = &fpi_operations[op->code];
    struct value *results[MAX_RESULTS] = {NULL};
    const struct value *sources[MAX_SOURCES] = {NULL};
    for (int k = 0; k < operation->sources; k++) sources[k] = source(l, fpi_source(op, k), sources[0]);
    const int narrow = widened_source(l->list, op);
    if (narrow >= 0) sources[narrow] = widen(l, op, sources[narrow]);
    for (int k = 0; k < operation->results; k++) {
        const int use = op->operands[k];
        if (!needs_store(l, use)) source(l, use, NULL);
        results[k] = needs_store(l, use) ? &l->slots[use].result : &l->slots[use].value;
    }

    struct step *step = add_step(l, NULL, op);
    step->r = results[0];
    step->second = results[1];
    for (int k = 0; k < MAX_SOURCES; k++) step->sources[k] = sources[k];
    fpi_choose_step(step);

    if (op->raises) add_step(l, fpi_raise, op);
    for (int k = 0; k < operation->results; k++) {
        struct slot *slot = &l->slots[op->operands[k]];
        l->stretch += goes_to_memory(l->list, slot->operand);
        if (slot->operand->choices)
            add_access(l, fpi_store_by_index, slot)->index = sources[0];
        else if (needs_store(l, op->operands[k]))
            add_access(l, slot->operand->positions ? fpi_store_scattered : fpi_store_result, slot);
    }
}

static void begin_loop(struct lowering *l, uint64_t first_pass, uint64_t end_pass)
{
    struct step *start = l->starts[l->level] = add_step(l, fpi_begin_loop, NULL);
    l->stretch++;
    start->first_pass = first_pass;
    start->end_pass = end_pass;
}

static void end_loop(struct lowering *l)
{
    struct step *start = l->starts[l->level], *end = add_step(l, fpi_end_loop, NULL);
    l->stretch++;
    end->end_pass = start->end_pass;
    end->target = start + 1;
    start->target = end + 1;
}

static void lower_op(struct lowering *l, const struct op *op)
{
    if (op->code == OP_REPEAT) {
        l->level++;
        begin_loop(l, 0, op->count);
    } else if (op->code == OP_END) {
        end_loop(l);
        l->level--;
    } else if (op->code == OP_BREAK_IF) {
        const struct value *condition = source(l, op->operands[0], NULL);
        struct step *step = add_step(l, fpi_break_if, op);
        step->condition = condition;
        step->exit = &l->starts[l->level]->target;
    } else {
        lower_operation(l, op);
    }
}

static void lower_loop(struct lowering *l)
{
    const struct op_list *list = l->list;
    for (struct slot *slot = l->w->moving; slot; slot = slot->next_moving)
        if (!slot->operand->in_memory) add_load(l, slot);
    begin_loop(l, l->w->job->selection.first_pass, l->w->job->selection.end_pass);
    forget_temporaries(l);
    for (int i = 0; i < list->op_count; i++) lower_op(l, &list->ops[i]);
    end_loop(l);
    for (struct slot *slot = l->w->moving; slot; slot = slot->next_moving)
        if (!slot->operand->in_memory && slot->operand->written) add_access(l, fpi_store_value, slot);
}

void fpi_lower(struct worker *w)
{
    const struct op_list *list = w->job->list;
    struct lowering l = {w, list, w->memory, .stretch = 1};
    w->steps = l.next = (struct step *)(l.slots + list->operand_count);
    w->moving = NULL;
    l.limbs = (mp_limb_t *)(l.next + most_steps(list));
    for (int k = 0; k < list->operand_count; k++) open_slot(&l, k);
    if (list->plain)
        lower_operation(&l, list->ops);
    else
        lower_loop(&l);
    w->end = l.next;
}

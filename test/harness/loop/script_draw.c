#include "harness/loop/script.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "harness/random.h"
#include "harness/values.h"

enum { TEMPORARIES = 3, INPUTS = 5, ITERATIONS = 3, MOST_REPEATS = 3, PRECISIONS = 3 };

struct drawing {
    struct script *script;
    struct script_plan plan;
    fpa_prec_t precisions[PRECISIONS];
    size_t dealt;
    size_t first_input, first_result, first_slider; /* operands come in this order, after the temporaries */
    size_t last_result;
    size_t results;
    int depth;
    bool written[SCRIPT_DEPTH][TEMPORARIES]; /* for certain, at this point of each open loop */
    long passes[SCRIPT_DEPTH];               /* of each open loop, in a whole run */
    long reach[SCRIPT_ARRAYS];               /* how far views may slide along each array */
};

static size_t add_array(struct drawing *d, long rows, long cols)
{
    struct script *script = d->script;
    REQUIRE(script->array_count < SCRIPT_ARRAYS, "the script has too many arrays");
    const fpa_prec_t prec = d->precisions[random_coin() ? 0 : random_below(PRECISIONS)];
    script->arrays[script->array_count] = (struct script_array){rows, cols, prec, .keeps_ternary = random_coin()};
    return script->array_count++;
}

static struct script_operand *add_view(struct drawing *d, size_t array, long first, long row_step, long col_step)
{
    struct script *script = d->script;
    REQUIRE(script->operand_count < SCRIPT_OPERANDS, "the script has too many operands");
    struct script_operand *operand = &script->operands[script->operand_count++];
    *operand = (struct script_operand){array, false, true, first, script->rows, row_step, script->cols, col_step};
    return operand;
}

static struct script_operand *add_whole(struct drawing *d, long rows, long cols)
{
    struct script_operand *operand = add_view(d, add_array(d, rows, cols), 0, cols, 1);
    operand->whole = true;
    operand->rows = rows;
    operand->cols = cols;
    return operand;
}

static void add_results(struct drawing *d)
{
    const long rows = d->script->rows, cols = d->script->cols;
    switch (d->plan.style == MANY_ARRAYS ? 4 : random_below(8)) {
    case 0: /* two names for the same elements */ add_view(d, add_whole(d, rows, cols)->array, 0, cols, 1); break;
    case 1: /* reversed */ add_view(d, add_array(d, rows, cols), rows * cols - 1, -cols, -1); break;
    case 2: /* transposed */ add_view(d, add_array(d, cols, rows), 0, 1, rows); break;
    case 3: /* interleaved */
        add_view(d, add_view(d, add_array(d, rows, 2 * cols), 0, 2 * cols, 2)->array, 1, 2 * cols, 2);
        break;
    default: add_whole(d, rows, cols);
    }
}

static void add_operands(struct drawing *d)
{
    struct script *script = d->script;
    for (int i = 0; i < TEMPORARIES; i++) {
        struct script_array *array = &script->arrays[add_whole(d, script->rows, script->cols)->array];
        array->temporary = true;
        array->keeps_ternary = false;
    }
    d->first_input = script->operand_count;
    for (int i = 0; i < INPUTS; i++)
        add_whole(d, i % 4 & 1 ? 1 : script->rows, i % 4 & 2 ? 1 : script->cols)->writable = false;
    script->arrays[script->operands[d->first_input].array].prec = d->plan.width;
    d->first_result = d->last_result = script->operand_count;
    const size_t results = d->plan.style == MANY_ARRAYS ? d->plan.calls : (size_t)smaller(24, 2 + d->plan.calls / 2);
    while (script->operand_count < d->first_result + results) add_results(d);
    d->first_slider = script->operand_count;
    if (d->plan.style != NESTED) return;

    /* Two views slide over the first, which is fixed. Two more are only read, so they may slide by any amount. */
    const size_t track = add_array(d, 1, script->rows * script->cols);
    for (int i = 0; i < 3; i++) add_view(d, track, 0, script->cols, 1);
    const size_t table = add_array(d, 1, script->rows * script->cols);
    for (long step = 0; step < 2; step++) {
        struct script_operand *operand = add_view(d, table, 0, step * script->cols, step);
        operand->writable = false;
        if (step == 0) operand->rows = operand->cols = 1;
    }
}

static bool is_readable(const struct drawing *d, size_t operand)
{
    return operand >= TEMPORARIES || d->written[d->depth][operand];
}

/* Results soon become NaN or infinite if they feed only on each other. */
static size_t random_source(const struct drawing *d)
{
    const size_t count = d->script->operand_count;
    size_t operand = d->first_input + random_below(INPUTS);
    switch (random_below(6)) {
    case 0: operand = d->last_result; break;
    case 1: operand = random_below(TEMPORARIES); break;
    case 2: operand = random_below(count); break;
    case 3:
        operand = count > d->first_slider ? d->first_slider + random_below(count - d->first_slider) : operand;
        break;
    default: break;
    }
    return is_readable(d, operand) ? operand : d->first_input;
}

/* Mostly the arrays in turn, so that few results are lost under later ones. */
static size_t random_result(struct drawing *d)
{
    const size_t choice = d->plan.style == MANY_ARRAYS ? 2 : random_below(5);
    if (choice == 0) return random_below(TEMPORARIES);
    if (choice == 1 && d->plan.style == NESTED) return d->first_slider + random_below(3);
    return d->first_result + d->results++ % (d->first_slider - d->first_result);
}

static struct scalars random_scalars(void)
{
    static const double odd_reals[] = {0.0, -0.0, INFINITY, NAN, 0x1p-1074, -0x1.fffffffffffffp1023};
    struct scalars s = {.mode = random_mode()};
    const bool large = random_below(4) == 0;
    s.natural = large ? random_word() : random_below(12);
    s.integer = large ? (int64_t)random_word() : random_between(-9, 9);
    s.real = (double)random_between(-5000, 5000) / 999;
    if (random_below(8) == 0) s.real = odd_reals[random_below(LENGTH(odd_reals))];
    return s;
}

static struct script_step *add_step(struct drawing *d, enum step_kind kind, size_t operand)
{
    struct script *script = d->script;
    REQUIRE(script->step_count < SCRIPT_STEPS, "the script has too many steps");
    struct script_step *step = &script->steps[script->step_count++];
    *step = (struct script_step){.kind = kind, .operands = {operand}};
    return step;
}

static void note_written(struct drawing *d, size_t operand)
{
    if (operand < TEMPORARIES) d->written[d->depth][operand] = true;
    d->last_result = operand;
}

/* Another operand if there is one that suits, and else the same. */
static size_t swap_partner(const struct drawing *d, size_t operand)
{
    const struct script *script = d->script;
    const struct script_array *own = &script->arrays[script->operands[operand].array];
    const size_t start = random_below(script->operand_count);
    for (size_t i = 0; i < script->operand_count; i++) {
        const size_t other = (start + i) % script->operand_count;
        const struct script_array *array = &script->arrays[script->operands[other].array];
        if (other != operand && script->operands[other].writable && is_readable(d, other) && array->prec == own->prec &&
            array->keeps_ternary == own->keeps_ternary)
            return other;
    }
    return operand;
}

static void add_call(struct drawing *d, const struct script_call *call, size_t result)
{
    if ((call->trait == READS_RESULT || call->trait == SWAPS) && !is_readable(d, result)) result = d->first_result;
    struct script_step *step = add_step(d, STEP_CALL, result);
    step->call = call;
    step->scalars = random_scalars();
    step->options = random_options();
    for (int i = 1; i <= call->sources; i++)
        step->operands[i] = random_below(6) == 0 && is_readable(d, result) ? result : random_source(d);
    if (call->trait == SWAPS) step->operands[1] = swap_partner(d, result);
    note_written(d, result);
}

static const struct script_call *next_call(struct drawing *d)
{
    static const char *const products[] = {"mul", "div", "fma", "sqr", "sqrt", "add"};
    enum { SHUFFLE = 1009 }; /* a prime above the count of calls, so every call has its turn */
    const size_t card = d->dealt++;
    if (d->plan.style == PRODUCTS) return script_call_named(products[card % LENGTH(products)]);
    if (d->plan.style == MANY_ARRAYS) return script_call_named(card % 8 ? "set" : "add");
    return &script_calls[card * SHUFFLE % script_call_count];
}

static void add_slide(struct drawing *d)
{
    const size_t view = d->first_slider + 1 + random_below(4);
    const struct script_operand *operand = &d->script->operands[view];
    const long unit = operand->writable ? d->script->rows * d->script->cols : random_between(1, 5);
    add_step(d, STEP_ADVANCE, view)->amount = random_coin() ? unit : -unit;
    d->reach[operand->array] += unit * d->passes[d->depth];
}

static void add_break(struct drawing *d)
{
    const size_t condition = random_result(d);
    add_call(d, script_call_named(random_coin() ? "less" : "greater"), condition);
    add_step(d, STEP_BREAK, condition);
}

static void open_repeat(struct drawing *d)
{
    const long count = d->depth && random_below(6) == 0 ? 0 : random_between(1, MOST_REPEATS);
    add_step(d, STEP_REPEAT, 0)->amount = count;
    d->depth++;
    d->passes[d->depth] = count * d->passes[d->depth - 1];
    memcpy(d->written[d->depth], d->written[d->depth - 1], sizeof d->written[0]);
}

static void close_repeat(struct drawing *d)
{
    add_step(d, STEP_END, 0);
    d->depth--;
}

static void add_control(struct drawing *d, bool late)
{
    if (d->depth + 1 < SCRIPT_DEPTH && random_below(d->depth ? 5 : 2) == 0)
        open_repeat(d);
    else if (d->depth && random_below(4) == 0)
        close_repeat(d);
    if (random_coin()) add_slide(d);
    if (random_below(4) == 0 && (d->depth || late)) add_break(d);
    if (random_below(5) == 0) note_written(d, add_step(d, STEP_PASS, random_result(d))->operands[0]);
}

static void make_room_to_slide(struct drawing *d)
{
    struct script *script = d->script;
    for (size_t i = 0; i < script->array_count; i++) script->arrays[i].cols += 2 * d->reach[i];
    for (size_t i = 0; i < script->operand_count; i++) script->operands[i].first += d->reach[script->operands[i].array];
}

struct script *draw_script(struct script_plan plan, size_t dealt)
{
    struct drawing d = {.script = allocate(1, sizeof *d.script), .plan = plan, .dealt = dealt, .passes = {ITERATIONS}};
    d.precisions[0] = plan.width;
    d.precisions[1] = random_boundary(plan.width);
    d.precisions[2] = random_between(1, smaller(64, plan.width));
    d.script->iterations = ITERATIONS;
    /* A little more than one warp of the smallest groups, and a few warps of the others. */
    d.script->rows = plan.width > 2048 ? 2 : plan.lanes > 1 ? 3 : 5;
    d.script->cols = plan.width > 2048 || plan.lanes > 1 ? 3 : 7;
    add_operands(&d);
    for (size_t i = 0; i < plan.calls; i++) {
        if (plan.style == NESTED) add_control(&d, 2 * i > plan.calls);
        if (plan.style == NESTED && i == plan.calls / 2) add_break(&d);
        const struct script_call *call = next_call(&d);
        add_call(&d, call, random_result(&d));
    }
    while (d.depth) close_repeat(&d);
    /* What the temporaries end with shows too, and the loop has a shape even if they took every result. */
    for (size_t i = 0; i <= TEMPORARIES; i++) {
        if (!is_readable(&d, i)) continue;
        add_whole(&d, d.script->rows, d.script->cols);
        struct script_step *step = add_step(&d, STEP_CALL, d.script->operand_count - 1);
        step->call = script_call_named("set");
        step->operands[1] = i;
    }
    make_room_to_slide(&d);
    return d.script;
}

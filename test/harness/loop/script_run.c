#include <stdio.h> /* before mpfr.h, which then declares mpfr_fprintf */

#include "harness/loop/script.h"

#include <stdlib.h>

#include "harness/random.h"
#include "harness/real/plan.h"
#include "harness/small_arrays.h"
#include "harness/values.h"

struct run {
    const struct script *script;
    enum script_way way;
    fpa_t arrays[SCRIPT_ARRAYS];
    fpa_t views[SCRIPT_OPERANDS];
    long element; /* when running by element */
};

static fpa_ptr handle(struct run *run, size_t operand)
{
    return run->views[operand]->array ? run->views[operand] : run->arrays[run->script->operands[operand].array];
}

static void open_views(struct run *run)
{
    const struct script *script = run->script;
    const long row = run->element / script->cols, col = run->element % script->cols;
    for (size_t i = 0; i < script->operand_count; i++) {
        const struct script_operand *o = &script->operands[i];
        const long own = o->first + (o->rows > 1 ? row * o->row_step : 0) + (o->cols > 1 ? col * o->col_step : 0);
        fpa_srcptr array = run->arrays[o->array];
        if (run->way == BY_ELEMENT)
            CALL(fpa_init_view(run->views[i], array, own, 1, 1));
        else if (!o->whole)
            CALL(fpa_init_view2(run->views[i], array, o->first, o->rows, o->row_step, o->cols, o->col_step));
    }
}

static void close_views(struct run *run)
{
    for (size_t i = 0; i < run->script->operand_count; i++) fpa_clear(run->views[i]);
}

/* A view of one element has lost its position, so this takes the value from a whole array that is wide enough. */
static void call_by_position(struct run *run, const struct script_step *step, fpa_ptr r)
{
    fpa_t all, own;
    const fpa_prec_t prec = step->call == script_call_named("index") ? 64 : fpa_get_prec(r);
    CALL(fpa_init(all, run->script->rows * run->script->cols, prec));
    CALL(step->call->make(all, NULL, step->scalars));
    CALL(fpa_init_view(own, all, run->element, 1, 1));
    CALL(fpa_set(r, own, FPA_RNDN));
    CLEAR(all, own);
}

static void make_call(struct run *run, const struct script_step *step)
{
    fpa_ptr x[1 + SCRIPT_SOURCES];
    for (int i = 0; i <= SCRIPT_SOURCES; i++) x[i] = handle(run, step->operands[i]);
    CALL(fpa_set_options(step->options));
    if (run->way == BY_ELEMENT && step->call->trait == BY_POSITION)
        call_by_position(run, step, x[0]);
    else
        CALL(step->call->make(x[0], x + 1, step->scalars));
    CALL(fpa_set_options(0));
}

static void record(struct run *run, fpa_loop_ptr loop)
{
    open_views(run);
    CALL(fpa_loop_begin(loop));
    for (size_t i = 0; i < run->script->step_count; i++) {
        const struct script_step *step = &run->script->steps[i];
        fpa_ptr x = handle(run, step->operands[0]);
        switch (step->kind) {
        case STEP_CALL: make_call(run, step); break;
        case STEP_PASS: CALL(fpa_pass(x)); break;
        case STEP_ADVANCE: CALL(fpa_advance(x, step->amount)); break;
        case STEP_BREAK: CALL(fpa_break_if(x)); break;
        case STEP_REPEAT: CALL(fpa_repeat_begin(step->amount)); break;
        case STEP_END: CALL(fpa_repeat_end()); break;
        }
    }
    CALL(fpa_loop_end(loop));
    close_views(run);
}

/* The step that closes the loop whose body starts at `first`. */
static size_t end_of_loop(const struct script *script, size_t first)
{
    size_t i = first;
    for (; i < script->step_count && script->steps[i].kind != STEP_END; i++)
        if (script->steps[i].kind == STEP_REPEAT) i = end_of_loop(script, i + 1);
    return i;
}

static bool is_true(fpa_srcptr condition)
{
    size_t count = 0;
    CALL(fpa_count_nonzero(&count, condition));
    return count != 0;
}

/* After a break, views still slide and nothing else happens. */
static void interpret(struct run *run, size_t first, long passes, bool alive)
{
    const size_t end = end_of_loop(run->script, first);
    for (long pass = 0; pass < passes; pass++) {
        for (size_t i = first; i < end; i++) {
            const struct script_step *step = &run->script->steps[i];
            fpa_ptr x = handle(run, step->operands[0]);
            if (step->kind == STEP_ADVANCE) CALL(fpa_advance(x, step->amount));
            if (step->kind == STEP_CALL && alive) make_call(run, step);
            if (step->kind == STEP_PASS && alive) CALL(fpa_fill_si(x, pass, FPA_RNDN));
            if (step->kind == STEP_BREAK && alive) alive = !is_true(x);
            if (step->kind == STEP_REPEAT) {
                interpret(run, i + 1, step->amount, alive);
                i = end_of_loop(run->script, i + 1);
            }
        }
    }
}

static void interpret_all(struct run *run, long iterations)
{
    const long turns = run->way == BY_ELEMENT ? run->script->rows * run->script->cols : 1;
    for (run->element = 0; run->element < turns; run->element++) {
        open_views(run);
        interpret(run, 0, iterations, true);
        close_views(run);
    }
}

static void draw_value(mpfr_ptr x, bool special, bool positive)
{
    const int sign = positive || random_coin() ? 1 : -1;
    switch (special ? random_below(24) : 8) {
    case 0: mpfr_set_nan(x); break;
    case 1: mpfr_set_inf(x, sign); break;
    case 2:
    case 3: mpfr_set_zero(x, sign); break;
    case 4: set_tiny(x, sign); break;
    case 5: set_smallest(x, sign); break;
    case 6: set_largest(x, sign); break;
    case 7: mpfr_set_si(x, sign, MPFR_RNDN); break;
    default: random_significand(x, random_between(-3, 4)); mpfr_setsign(x, x, sign < 0, MPFR_RNDN);
    }
}

/* Flags are sticky over all elements, so they say most in the rounds that give all elements the same values. */
static void draw_values(struct run *run, size_t round)
{
    const bool special = round % 2 == 1, alike = round % 8 >= 4, positive = round % 4 == 0;
    for (size_t a = 0; a < run->script->array_count; a++) {
        const struct script_array *array = &run->script->arrays[a];
        if (array->temporary) continue;
        const size_t count = array->rows * array->cols;
        mpfr_t *values = new_values(count, array->prec);
        for (size_t i = 0; i < count; i++) {
            if (alike && i > 0)
                mpfr_set(values[i], values[0], MPFR_RNDN);
            else
                draw_value(values[i], special, positive);
        }
        CALL_IN_RANGE(fpa_set_mpfr(run->arrays[a], values, FPA_RNDZ));
        free_values(values, count);
    }
    CALL(fpa_clear_flags());
}

static void write_steps(const struct script *script, FILE *f)
{
    static const char *const names[] = {"", "pass", "advance", "break_if", "repeat_begin", "repeat_end"};
    for (const struct script_step *step = script->steps; step < script->steps + script->step_count; step++) {
        (void)fprintf(f, "# %s", step->call ? step->call->name : names[step->kind]);
        for (int i = 0; step->kind < STEP_REPEAT && i <= (step->call ? step->call->sources : 0); i++) {
            const size_t array = script->operands[step->operands[i]].array;
            (void)fprintf(f, " %zu(array %zu, %ld bits)", step->operands[i], array, script->arrays[array].prec);
        }
        const struct scalars s = step->scalars;
        if (step->call)
            (void)fprintf(f, "; %llu %lld %a %s, options %u", (unsigned long long)s.natural, (long long)s.integer,
                          s.real, mode_name(s.mode), step->options);
        if (step->kind == STEP_ADVANCE || step->kind == STEP_REPEAT) (void)fprintf(f, " %ld", step->amount);
        (void)fputc('\n', f);
    }
}

static void write_results(struct run *run, size_t round, FILE *f)
{
    const unsigned flags = take_flags();
    for (size_t a = 0; a < run->script->array_count; a++) {
        const struct script_array *array = &run->script->arrays[a];
        if (array->temporary) continue;
        const size_t count = array->rows * array->cols;
        mpfr_t *values = read_stored(run->arrays[a]);
        int8_t *ternary = allocate(count, sizeof *ternary);
        if (array->keeps_ternary) CALL(fpa_get_ternary(ternary, run->arrays[a]));
        for (size_t i = 0; i < count; i++)
            (void)mpfr_fprintf(f, "round %zu, array %zu, element %zu: %Ra, ternary %d\n", round, a, i, values[i],
                               ternary[i]);
        free(ternary);
        free_values(values, count);
    }
    (void)fprintf(f, "round %zu: flags %#x\n", round, flags);
}

void run_script(const struct script *script, enum script_way way, FILE *results)
{
    struct run *run = allocate(1, sizeof *run);
    run->script = script;
    run->way = way;
    write_steps(script, results);
    for (size_t a = 0; a < script->array_count; a++) {
        const struct script_array *array = &script->arrays[a];
        if (array->temporary && way == RECORDED)
            CALL(fpa_init_temp(run->arrays[a], array->prec));
        else
            CALL(fpa_init_matrix(run->arrays[a], array->rows, array->cols, array->prec));
        if (array->keeps_ternary) CALL(fpa_keep_ternary(run->arrays[a]));
    }
    fpa_loop_t loop = {{NULL}};
    if (way == RECORDED) record(run, loop);
    for (size_t round = 0; round < by_effort(2, 8); round++) {
        const long iterations = script->iterations - (long)(round % (size_t)script->iterations);
        draw_values(run, round);
        if (way == RECORDED)
            CALL(fpa_loop_run(loop, iterations));
        else
            interpret_all(run, iterations);
        write_results(run, round, results);
    }
    fpa_loop_clear(loop);
    for (size_t a = 0; a < script->array_count; a++) fpa_clear(run->arrays[a]);
    free(run);
}

/* Runs a recorded loop: each element through all its passes, with its values in cache. */
#include <stdlib.h>
#include <string.h>

#include "core/parallel.h"
#include "core/thread.h"
#include "cpu/cpu.h"
#include "cpu/footprint.h"
#include "cpu/integer.h"
#include "host/function.h"
#include "ir/secret.h"

/* Elements may break early, so workers take them in this many batches each. */
enum { BATCHES_PER_WORKER = 64, CACHE_LINE = 128 };

struct job {
    const struct op_list *list;
    struct selection selection;
    struct place *places;
    struct twin *twins; /* for each op; null unless it may go straight to MPFR */
    size_t batch;
    atomic_size_t next, first_wrong;
    char *memory; /* each worker's values, and then its temporaries' limbs */
    size_t worker_bytes;
};

struct worker {
    const struct job *job;
    struct evaluation e;
    struct value *values; /* one for each operand */
    size_t selected;      /* the element's number in the selection */
    uint64_t passes[LEVELS];
};

static ptrdiff_t position(const struct worker *w, int k)
{
    const struct operand *operand = &w->job->list->operands[k];
    ptrdiff_t i = fpi_position(w->job->list, operand, w->e.index, w->selected);
    for (int level = 0; operand->in_memory && level < LEVELS; level++)
        i += (ptrdiff_t)w->passes[level] * operand->slides[level];
    return i;
}

static void load(struct worker *w, int k)
{
    const struct operand *operand = &w->job->list->operands[k];
    fpi_value_load(&w->values[k], &w->job->places[k], position(w, k), operand->format, operand->prec);
}

static void store(const struct worker *w, int k)
{
    fpi_value_store(&w->values[k], &w->job->places[k], position(w, k), w->job->list->operands[k].format);
}

static void run_op(struct worker *w, const struct op *op, struct twin twin)
{
    struct value *r = &w->values[op->result];
    const struct value *a = &w->values[op->source[0]];
    const struct value *b = &w->values[op->source[twin.binary != NULL]];
    w->e.options = op->options;
    if ((twin.unary || twin.binary) && (a->kind | b->kind) == KIND_REGULAR) {
        const int ternary = twin.binary ? twin.binary(r->number, a->number, b->number, (mpfr_rnd_t)op->mode)
                                        : twin.unary(r->number, a->number, (mpfr_rnd_t)op->mode);
        r->kind = KIND_REGULAR;
        fpi_conclude(&w->e, r, ternary, op->mode);
        return;
    }

    const struct operand *operands = w->job->list->operands;
    const struct value *sources[MAX_SOURCES];
    for (int k = 0; k < fpi_operations[op->code].sources; k++) {
        if (operands[op->source[k]].in_memory) load(w, op->source[k]);
        sources[k] = &w->values[op->source[k]];
    }
    if (operands[op->result].in_memory) load(w, op->result);
    if (op->second != NO_OPERAND && operands[op->second].in_memory) load(w, op->second);
    struct value *second = op->second == NO_OPERAND ? NULL : &w->values[op->second];
    fpi_apply(&w->e, op->code, r, second, sources, op->mode);
    if (operands[op->result].in_memory) store(w, op->result);
    if (second && operands[op->second].in_memory) store(w, op->second);
    w->e.flags |= op->raises;
}

/* The position of the OP_END that closes the loop around op i, or the end of the list. */
static int end_of_loop(const struct op_list *list, int i)
{
    for (int depth = 0; ++i < list->op_count;) {
        depth += (list->ops[i].code == OP_REPEAT) - (list->ops[i].code == OP_END);
        if (depth < 0) break;
    }
    return i;
}

/* One outer pass. Returns whether the element goes on. */
static bool run_pass(struct worker *w)
{
    const struct op_list *list = w->job->list;
    int starts[LEVELS] = {0};
    int level = 0;
    for (int i = 0; i < list->op_count; i++) {
        const struct op *op = &list->ops[i];
        if (op->result != NO_OPERAND) {
            w->e.pass = w->passes[level];
            run_op(w, op, w->job->twins[i]);
        } else if (op->code == OP_REPEAT) {
            starts[++level] = i;
            w->passes[level] = 0;
        } else if (op->code == OP_END) {
            if (++w->passes[level] < list->ops[starts[level]].count)
                i = starts[level];
            else
                level--;
        } else {
            if (list->operands[op->source[0]].in_memory) load(w, op->source[0]);
            if (kind_as_operand(w->values[op->source[0]].kind, op->options) == KIND_ZERO) continue;
            if (level-- == 0) return false;
            i = end_of_loop(list, i);
        }
    }
    return true;
}

static size_t temporary_limbs(const struct operand *operand)
{
    if (!fpi_is_temporary(operand) || operand->format == FORMAT_NOTHING) return 0;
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

static void run_element(struct worker *w)
{
    const struct op_list *list = w->job->list;
    for (int k = 0; k < list->operand_count; k++)
        if (!fpi_is_temporary(&list->operands[k]) && !list->operands[k].in_memory) load(w, k);
    for (w->passes[0] = w->job->selection.first_pass; w->passes[0] < w->job->selection.end_pass; w->passes[0]++) {
        for (int k = 0; k < list->operand_count; k++)
            if (fpi_is_temporary(&list->operands[k])) forget(&w->values[k], &list->operands[k]);
        if (!run_pass(w)) break;
    }
    for (int k = 0; k < list->operand_count; k++)
        if (list->operands[k].written && !fpi_is_temporary(&list->operands[k]) && !list->operands[k].in_memory)
            store(w, k);
}

static unsigned work(void *context, size_t worker, size_t end)
{
    if (worker == end) return 0; /* a thread beyond the workers, which has no memory */
    struct job *job = context;
    const struct op_list *list = job->list;
    struct integer_scratch scratch;
    fpi_init_scratch(&scratch);
    struct worker w = {
        .job = job, .e.scratch = &scratch, .values = (struct value *)(job->memory + worker * job->worker_bytes)};
    mp_limb_t *limbs = (mp_limb_t *)(w.values + list->operand_count);
    for (int k = 0; k < list->operand_count; k++) {
        const struct operand *operand = &list->operands[k];
        if (!fpi_is_temporary(operand)) continue;
        w.values[k] = (struct value){.limbs = limbs, .width = operand->format == FORMAT_INTEGER ? operand->prec : 0};
        if (operand->format == FORMAT_REAL) fpi_value_bind(&w.values[k], limbs, operand->prec);
        limbs += temporary_limbs(operand);
    }

    const size_t count = job->selection.count;
    for (size_t first = 0; (first = atomic_fetch_add(&job->next, job->batch)) < count;) {
        for (w.selected = first; w.selected < count && w.selected < first + job->batch; w.selected++) {
            w.e.index = job->selection.indices ? job->selection.indices[w.selected] : w.selected;
            run_element(&w);
        }
    }
    fpi_lower_to(&job->first_wrong, scratch.first_wrong);
    fpi_clear_scratch(&scratch);
    return w.e.flags;
}

static struct twin twin_of(const struct op_list *list, const struct op *op)
{
    bool direct = op->result != NO_OPERAND && op->mode != FPA_RNDNA && !list->operands[op->result].in_memory;
    for (int k = 0; k < fpi_operations[op->code].sources; k++)
        direct = direct && !list->operands[op->source[k]].in_memory;
    return direct ? fpi_twin(op->code) : (struct twin){0};
}

/* Roughly what an element takes for an outer pass, if the widest operand has that many bits. */
static double pass_nanoseconds(const struct op_list *list, size_t widest)
{
    const double limbs = (double)widest / 64;
    double once = 0;
    double factor = 1;
    for (const struct op *op = list->ops; op < list->ops + list->op_count; op++) {
        once += fpi_is_function(op->code) ? fpi_function_nanoseconds(op->code, limbs)
                : widest > GROUP_BITS_MAX ? limbs
                                          : 30;
        if (fpi_operations[op->code].family == FAMILY_POWER) factor *= 1000;
        if (op->code == OP_REPEAT) factor *= (double)op->count;
    }
    return once * factor;
}

fpa_status_t fpi_cpu_run_selection(const struct op_list *list, const struct selection *selection)
{
    const size_t count = selection->count;
    if (count == 0) return FPA_OK;
    struct job job = {.list = list, .selection = *selection, .first_wrong = SIZE_MAX};
    size_t widest = 0;
    for (int k = 0; k < list->operand_count; k++) {
        job.worker_bytes += sizeof(struct value) + sizeof(mp_limb_t) * temporary_limbs(&list->operands[k]);
        if ((size_t)list->operands[k].prec > widest) widest = (size_t)list->operands[k].prec;
    }
    job.worker_bytes = (job.worker_bytes / CACHE_LINE + 1) * CACHE_LINE;
    size_t workers = fpi_most_workers(count);
    if (widest > GROUP_BITS_MAX) FPI_TRY(fpi_afford_workers(list, job.worker_bytes, &workers));
    job.batch = count / (workers * BATCHES_PER_WORKER) + 1;

    job.memory = aligned_alloc(CACHE_LINE, workers * job.worker_bytes);
    job.places = calloc((size_t)list->operand_count, sizeof *job.places);
    job.twins = calloc((size_t)list->op_count, sizeof *job.twins);
    const bool ready = job.memory && job.places && job.twins;
    if (ready) {
        const double passes = (double)(selection->end_pass - selection->first_pass);
        const double nanoseconds = pass_nanoseconds(list, widest) * passes * (double)count;
        for (int k = 0; k < list->operand_count; k++) job.places[k] = fpi_operand_place(&list->operands[k]);
        for (int i = 0; i < list->op_count; i++) job.twins[i] = twin_of(list, &list->ops[i]);
        fpi_thread.flags |= fpi_parallel(workers, nanoseconds / (double)workers, work, &job);
    }
    if (ready && fpi_has_secrets(list)) explicit_bzero(job.memory, workers * job.worker_bytes);
    free(job.memory);
    free(job.places);
    free(job.twins);
    return ready ? fpi_coefficient_status(job.first_wrong) : FPI_FAIL(FPA_ENOMEM, "the host is out of memory");
}

fpa_status_t fpi_cpu_run_loop(const struct op_list *list, uint64_t passes)
{
    return fpi_cpu_run_selection(list, &(struct selection){.count = fpi_size(&list->shape), .end_pass = passes});
}

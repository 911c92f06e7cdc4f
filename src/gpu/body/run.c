/* An *attempt* runs the pending iterations in one kernel. If one of them leaves after it has written, the attempt is
 * undone, and repeated without it. Iterations that left for a wider layout get further attempts if they are many, and
 * otherwise go to the host with the rest. See docs/internals/bodies.md, "Attempts". */
#include "gpu/body/run.h"

#include <inttypes.h>
#include <time.h>
#include <zlib.h>

#include "core/thread.h"
#include "gpu/body/block.h"
#include "gpu/body/kernel.h"
#include "gpu/jit/duration.h"

/* Launches are kept short for a desktop's watchdog. The first fills the GPU this many times, and sets the pace. */
enum { FIRST_WAVES = 4, MOST_BLOCKS = 1 << 30 };

/* Iterations are spread so that each of an SM's schedulers has a warp, before a warp takes more than one. */
enum { SCHEDULERS = 4 };

enum {
    SURVEYED_ITERATIONS = 64,
    SURVEY_ARENA_BYTES = 4 << 10,
    SURVEY_NUMBER_BYTES = 32,
    CONFIRMATIONS = 3,
    MOST_WIDENINGS = 16
};

static _Atomic uint64_t iteration_limit;

void fpi_gpu_limit_iterations(uint64_t most)
{
    iteration_limit = most;
}

static double now(void)
{
    struct timespec t;
    (void)clock_gettime(CLOCK_MONOTONIC, &t);
    return (double)t.tv_sec + 1e-9 * (double)t.tv_nsec;
}

static void launch_all(struct block *b, const struct body_kernel *kernel, struct index_range range)
{
    if (b->work.status != FPA_OK) return;
    const uint64_t count = range.end;
    const struct plan *plan = &kernel->settings.plan;
    const uint64_t processors = (uint64_t)fpi_card()->processors;
    struct body_context *context = &b->launch.context;
    context->tables = kernel->tables;
    context->constants = kernel->constants;
    context->per_warp =
        (uint32_t)least(divide_up(count - range.first, SCHEDULERS * processors), (uint64_t)(32 / plan->lanes));
    const uint64_t per_block = context->per_warp * (uint64_t)(plan->threads / 32);
    const uint64_t wave = processors * (uint64_t)kernel->resident;
    const uint64_t limit = iteration_limit;

    uint64_t waves = FIRST_WAVES;
    for (context->first = range.first; context->first < count && b->work.status == FPA_OK;
         context->first = context->end) {
        const uint64_t share =
            least(count - context->first, limit ? limit : least(waves * wave, MOST_BLOCKS) * per_block);
        const double start = now();
        context->end = context->first + share;
        STEP(&b->work, fpi_launch_kernel(kernel->code, (unsigned)divide_up(share, per_block), (unsigned)plan->threads,
                                         kernel->shared, &b->launch));
        if (context->end == count) break;
        STEP(&b->work, fpi_driver->wait_stream(fpi_thread.stream));
        waves = least((uint64_t)((double)waves * fpi_launch_seconds() / (now() - start + 1e-6)) + 1, 64 * waves);
    }
}

struct progress {
    struct body_run *run;
    struct needs needs;
    size_t pending, done;
    size_t given;             /* the iterations that were not done at the start */
    struct body_report needy; /* its members on needs, for all that have left since the last widening */
    int precision;            /* that the last kernel served */
    int widenings;
};

static const struct body_kernel *kernel_for(struct block *b, struct body_settings settings, int bits, int arena_bytes,
                                            size_t count)
{
    const struct body_kernel *kernel = NULL;
    LOOK_UP(&b->work, fpi_plan_body(&b->run->body->translation, &settings, bits, arena_bytes, count));
    LOOK_UP(&b->work, fpi_body_kernel(b->run->body, &settings, &kernel));
    return kernel;
}

/* ---- Surveys ---- */

/* Precisions that the arrays do not explain may come from any number among the arguments, until some surveys have found
 * that they do not. */
static uint64_t key_of(const struct block *b, const struct needs *needs)
{
    const bool follows_numbers = needs->bits != b->bits && needs->confirmations < CONFIRMATIONS;
    uLong key = crc32_z(1, (const Bytef *)&b->run->settings.prec, sizeof b->run->settings.prec);
    for (int k = 0; k < b->run->argument_count && follows_numbers; k++)
        if (b->run->arguments[k].form < FORM_DOUBLE)
            key = crc32_z(key, (const Bytef *)&b->run->arguments[k].bits, sizeof(uint64_t));
    return (uint64_t)(b->bits + 1) << 32 | key;
}

static struct needs survey(struct block *b)
{
    struct body_settings settings = b->settings;
    settings.survey = settings.checks_indices = true;
    settings.narrows = settings.has_range = false;
    int arena_bytes = b->run->body->translation.has_variable_arrays ? SURVEY_ARENA_BYTES : 0;
    const uint8_t *states = b->run->states;
    const size_t first = states ? (size_t)((uint8_t *)memchr(states, ITERATION_PENDING, b->run->count) - states) : 0;
    for (;;) {
        const struct body_kernel *kernel = kernel_for(b, settings, 0, arena_bytes, 1);
        launch_all(b, kernel, (struct index_range){first, least(b->run->count, first + SURVEYED_ITERATIONS)});
        const struct body_report report = fpi_read_report(b, true);
        const int bits = fpi_usual_precision(report.class_count, report.class_widest, b->run->count >= HOST_SHARE);
        const int lowest = BODY_PREC_MAX - (int)report.narrowest;
        if (b->work.status != FPA_OK || report.arena_bytes <= (uint64_t)kernel->settings.arena_bytes)
            return (struct needs){.bits = bits,
                                  .arena_bytes = (int)report.arena_bytes,
                                  .narrow = lowest <= NARROW_BITS,
                                  .uniform = lowest == bits && !b->run->body->translation.resizes};
        arena_bytes = (int)least(report.arena_bytes, INT32_MAX);
    }
}

static uint32_t arguments_equal_to(const struct body_run *run, int value)
{
    uint32_t equal = 0;
    for (int k = 0; k < run->argument_count && value > 0; k++)
        equal |= (uint32_t)(run->arguments[k].form <= FORM_UNSIGNED && run->arguments[k].bits == (uint64_t)value) << k;
    return equal;
}

/* Constant precisions let the compiler drop most of the code for rounding, and one of the two layouts. */
static void fix_precisions(struct body_settings *settings, const struct progress *p)
{
    settings->narrows |= p->needs.narrow;
    settings->only_precision = p->needs.uniform ? p->needs.bits : 0;
    for (uint32_t rest = p->needs.named & arguments_equal_to(p->run, p->needs.bits); rest; rest &= rest - 1) {
        settings->arguments[__builtin_ctz(rest)].is_fixed = true;
        settings->precision_argument = p->needs.bits;
    }
}

/* Returns false if they need a survey that could not run. */
static bool find_needs(struct progress *p, struct block *b)
{
    const struct translation *body = &p->run->body->translation;
    if (p->needs.key == key_of(b, &p->needs) || !(fpi_has_variables(body) || body->has_variable_arrays)) return true;
    const struct needs before = p->needs;
    p->needs = survey(b);
    p->needs.room_bits = before.room_bits;
    p->needs.confirmations = before.key && before.bits == p->needs.bits ? before.confirmations + 1 : 0;
    if (!p->needs.uniform) p->needs.named = arguments_equal_to(p->run, p->needs.bits);
    struct body_settings settings = b->settings;
    STEP(&b->work,
         fpi_plan_body(body, &settings, (int)most((uint64_t)p->needs.bits, (uint64_t)b->bits), 0, p->run->count));
    if (b->work.status != FPA_OK) return false;

    /* The survey's numbers are shorter than the kernel's. Its arena may also hold plain data, which is not. */
    const uint64_t surveyed = (uint64_t)p->needs.arena_bytes;
    const uint64_t scaled = surveyed / SURVEY_NUMBER_BYTES * (uint64_t)fpi_number_bytes(&settings.plan);
    p->needs.arena_bytes = (int)most(surveyed, least(scaled, fpi_frame_limit() / 4));
    return true;
}

/* ---- Attempts ---- */

static fpa_status_t judge(struct body_run *run, const struct body_report *report)
{
    const int detail = (int)(report->cause % (1 << DETAIL_BITS));
    const int stray = (int)report->stray_argument;
    if (report->cause >> DETAIL_BITS == LEFT_FOR_CALL) run->missing_call = run->body->translation.calls[detail].name;
    if (report->strays > 0 && (run->checks_indices || run->arguments[stray].form == FORM_RESIDENT)) {
        run->refused = false;
        if (report->stray_index == NO_INDEX)
            return FPI_FAIL(FPA_EDOMAIN, "iteration %" PRIu64 " has a pointer that has left its array",
                            report->stray_iteration);
        return FPI_FAIL(FPA_EDOMAIN, "iteration %" PRIu64 " has the index %" PRId64 ", which is outside %s",
                        report->stray_iteration, report->stray_index,
                        stray == NO_ARGUMENT ? "its array" : run->arguments[stray].name);
    }
    if (report->cause >> DETAIL_BITS != LEFT_WRITING_INPUT) return FPA_OK;
    return FPI_FAIL(FPA_EDEVICE, "it writes to %s, which is given as an input",
                    detail == NO_ARGUMENT ? "an array" : run->arguments[detail].name);
}

static void note_needy(struct body_report *all, const struct body_report *report)
{
    all->needy += report->needy;
    all->varied |= report->varied;
    all->arena_bytes = most(all->arena_bytes, report->arena_bytes);
    all->room_bits = most(all->room_bits, report->room_bits);
    for (int size = 0; size < PREC_CLASSES; size++) {
        all->class_count[size] += report->class_count[size];
        all->class_widest[size] = most(all->class_widest[size], report->class_widest[size]);
    }
}

static void change_states(struct body_run *run, enum iteration_state from, enum iteration_state to)
{
    uint8_t *states = run->states;
    for (size_t i = 0, count = states ? run->count : 0; i < count; i++)
        states[i] = states[i] == from ? (uint8_t)to : states[i];
}

/* The body remembers what most iterations needed. */
static void commit(struct progress *p, struct block *b, const struct body_report *report)
{
    p->run->refused = false;
    fpi_commit_block(b);
    p->run->refused = b->work.status == FPA_OK;
    change_states(p->run, ITERATION_PENDING, ITERATION_DONE);
    p->run->flags |= report->flags;
    if (p->pending > p->given / 2) {
        struct needs needs = p->needs;
        if (!needs.uniform && report->widest <= (uint64_t)needs.bits / 2) needs.bits = (int)report->widest;
        needs.key = key_of(b, &needs);
        fpi_remember_needs(p->run->body, needs);
    }
    p->done += p->pending;
    p->pending = 0;
}

static fpa_status_t attempt(struct progress *p)
{
    struct block b;
    if (fpi_attempt) *fpi_attempt = (struct attempt){.may_restart = true};
    fpi_open_block(&b, p->run, p->needs.room_bits);

    /* The plan ignores what the native loop has done meanwhile, or the kernel that has come might no longer serve. */
    const bool is_first = p->pending == p->given && p->widenings == 0;
    if (is_first && fpi_is_looking(&b.work) && !find_needs(p, &b)) return fpi_close_block(&b);
    fpi_look_up_copies(&b);
    fix_precisions(&b.settings, p);
    const int bits = p->needs.bits > b.bits ? p->needs.bits : b.bits;
    const struct body_kernel *kernel =
        kernel_for(&b, b.settings, bits, p->needs.arena_bytes, is_first ? p->run->count : p->pending);
    fpi_save_resident(&b);
    launch_all(&b, kernel, (struct index_range){0, p->run->count});
    const struct body_report report = fpi_read_report(&b, false);
    STEP(&b.work, judge(p->run, &report));
    if (b.work.status == FPA_OK) {
        p->precision = kernel->settings.precision;
        p->pending -= report.left;
        note_needy(&p->needy, &report);
        if (report.left_after_writing == 0 && p->pending > 0) commit(p, &b, &report);
    }
    return fpi_close_block(&b);
}

/* A body that has outgrown two layouts is likely to go on, as Newton's method does, so the steps get longer. */
static void widen(struct progress *p)
{
    const struct body_report *needy = &p->needy;
    const int bits = fpi_usual_precision(needy->class_count, needy->class_widest, p->run->count / HOST_SHARE);
    if (bits > 0)
        p->needs.bits =
            (int)least(most((uint64_t)bits, p->widenings > 0 ? 4 * (uint64_t)p->precision : 0), BODY_PREC_MAX);
    if (needy->arena_bytes > 0)
        p->needs.arena_bytes = (int)least(needy->arena_bytes * (p->widenings > 0 ? 2 : 1), INT32_MAX);
    p->needs.room_bits = (int)most(needy->room_bits, (uint64_t)p->needs.room_bits);
    p->needs.uniform &= bits == 0 && !needy->varied;
    p->needs.confirmations = 0;
    p->pending = needy->needy;
    p->needy = (struct body_report){0};
    p->widenings++;
    change_states(p->run, ITERATION_NEEDS_MORE, ITERATION_PENDING);
}

fpa_status_t fpi_launch_body(struct body_run *run)
{
    struct progress p = {run, fpi_recall_needs(run->body), .pending = run->for_host, .given = run->for_host};
    change_states(run, ITERATION_FOR_HOST, ITERATION_PENDING);
    fpa_status_t status = FPA_OK;
    run->refused = true;
    while (p.pending > 0 && status == FPA_OK) {
        status = attempt(&p);
        if (status == FPA_OK && p.pending == 0 && p.needy.needy > run->count / HOST_SHARE &&
            p.widenings < MOST_WIDENINGS)
            widen(&p);
    }
    /* After a fault, nothing on the device can be trusted. */
    if (status != FPA_OK && fpi_driver->wait_stream(fpi_thread.stream) != FPA_OK) run->refused = false;
    change_states(run, ITERATION_PENDING, ITERATION_FOR_HOST);
    change_states(run, ITERATION_NEEDS_MORE, ITERATION_FOR_HOST);
    run->for_host = p.given - p.done;
    if (status == FPI_NOT_READY) return run->refused ? FPA_OK : FPA_EDEVICE;
    return p.done == 0 || !run->refused ? status : FPA_OK;
}

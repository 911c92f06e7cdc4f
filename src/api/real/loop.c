/* The public calls that record and run loops. */
#include <stdlib.h>

#include "api/call.h"
#include "api/report.h"
#include "api/stale.h"
#include "api/start.h"
#include "core/backend.h"
#include "core/thread.h"
#include "ir/recording.h"
#include "ir/secret.h"
#include "ir/team.h"

/* Stands in for a recording that the host has no memory for, so that the calls meant for it do not run at once. */
static _Thread_local struct fpa_loop stand_in;

static void fail(struct fpa_loop *loop, fpa_status_t status)
{
    loop->failure = status;
    (void)snprintf(loop->cause, sizeof loop->cause, "%s", fpi_cause());
}

static fpa_status_t begin(fpa_loop_ptr handle)
{
    if (!handle) return FPI_FAIL(FPA_EINVAL, "loop is null");
    if (fpi_thread.recording) {
        if (handle != fpi_thread.recording->handle) handle->loop = NULL;
        return FPI_FAIL(FPA_EINVAL, "this thread is already recording; fpa_repeat_begin nests a loop");
    }
    handle->loop = NULL;
    FPI_TRY(fpi_start());
    struct fpa_loop *loop = malloc(sizeof *loop);
    if (!loop) loop = &stand_in;
    *loop = (struct fpa_loop){.handle = handle, .device = fpi_thread.device, .shape = fpi_row(1)};
    if (loop == &stand_in) fail(loop, FPI_FAIL(FPA_ENOMEM, "the host is out of memory"));
    fpi_watch_team(loop);
    handle->loop = fpi_thread.recording = loop;
    return FPA_OK;
}

fpa_status_t fpa_loop_begin(fpa_loop_ptr loop)
{
    return fpi_report(__func__, begin(loop));
}

void fpa_loop_clear(fpa_loop_ptr loop)
{
    if (!loop || !loop->loop) return;
    if (loop->loop == fpi_thread.recording) fpi_thread.recording = NULL;
    if (!loop->loop->ended) fpi_unwatch_team(loop->loop);
    fpi_release_loop(loop->loop);
    if (loop->loop != &stand_in) free(loop->loop);
    loop->loop = NULL;
}

static fpa_status_t check_handle(fpa_loop_srcptr handle)
{
    if (!handle) return FPI_FAIL(FPA_EINVAL, "loop is null");
    return handle->loop ? FPA_OK : FPI_FAIL(FPA_EINVAL, "loop is empty: it was cleared, or its recording failed");
}

static fpa_status_t complete(struct fpa_loop *loop)
{
    if (loop->failure != FPA_OK) return FPI_FAIL(loop->failure, "%s", loop->cause);
    if (loop->team.has_called) return FPI_FAIL(FPA_EINVAL, FPI_TEAM_CAUSE);
    if (loop->depth > 0) return FPI_FAIL(FPA_EINVAL, "an fpa_repeat_begin has no fpa_repeat_end");
    FPI_TRY(fpi_link_loop(loop));
    /* A run checks its own passes. Here two show nearly every overlap, unless the loop looks made to run once. */
    const uint64_t passes = loop->outer_slides && fpi_check_loop_bounds(loop, 2) == FPA_OK ? 2 : 1;
    return fpi_check_loop_bounds(loop, passes) == FPA_OK ? fpi_check_loop_overlaps(loop, passes, NULL) : FPA_OK;
}

/* A loop that failed at its end, or that a run has refused, would have written these. */
static void mark_destinations(const char *call, fpa_status_t status, const struct fpa_loop *loop)
{
    for (int i = 0; i < loop->operand_count; i++)
        if (loop->operands[i].written) fpi_mark_stale(call, status, &loop->operands[i].array, STALE_VALUES);
    for (size_t i = 0; i < loop->refused_count; i++) fpi_mark_stale(call, status, &loop->refused[i], STALE_VALUES);
    if (loop->failure != FPA_OK) fpi_mark_suspects(call, status);
}

static fpa_status_t end(fpa_loop_ptr handle)
{
    FPI_TRY(check_handle(handle));
    if (handle->loop != fpi_thread.recording) return FPI_FAIL(FPA_EINVAL, "loop is not being recorded by this thread");
    struct fpa_loop *loop = handle->loop;
    fpi_thread.recording = NULL;
    fpi_unwatch_team(loop);
    const fpa_status_t status = complete(loop);
    loop->ended = true;
    if (status == FPA_OK) return status;

    fail(loop, status);
    mark_destinations("fpa_loop_end", status, loop);
    if (loop == &stand_in || !fpi_statuses_are_unchecked()) fpa_loop_clear(handle);
    return status;
}

fpa_status_t fpa_loop_end(fpa_loop_ptr loop)
{
    return fpi_report(__func__, end(loop));
}

static fpa_status_t check_sources(const struct fpa_loop *loop)
{
    for (const struct op *op = loop->ops; op < loop->ops + loop->op_count; op++) {
        for (int k = 0; k < fpi_operations[op->code].sources; k++) {
            const struct storage *storage = loop->operands[fpi_source(op, k)].array.storage;
            if (storage) FPI_TRY(fpi_check_fresh("an array that the loop reads", storage));
        }
    }
    return FPA_OK;
}

static fpa_status_t run(fpa_loop_srcptr handle, uint64_t passes)
{
    FPI_TRY(fpi_check_not_recording());
    FPI_TRY(check_handle(handle));
    struct fpa_loop *loop = handle->loop;
    if (!loop->ended) return FPI_FAIL(FPA_EINVAL, "loop is still being recorded");
    if (loop->failure != FPA_OK) return FPI_FAIL(FPA_EINVAL, "loop's recording failed: %s", loop->cause);
    FPI_TRY(fpi_check_team());
    if (loop->device != fpi_thread.device)
        return FPI_FAIL(FPA_EINVAL, "loop is on device %d, but this thread uses device %d", loop->device,
                        fpi_thread.device);
    if (passes == 0 || fpi_size(&loop->shape) == 0 || loop->operand_count == 0) return FPA_OK;
    FPI_TRY(check_sources(loop));
    struct analysis *analysis = NULL;
    FPI_TRY(fpi_analyse_loop(loop, passes, &analysis));
    FPI_TRY(fpi_check_loop_indices(loop, passes));

    for (int i = 0; i < loop->operand_count; i++)
        if (loop->operands[i].role == ROLE_ARRAY) fpi_array_touch(&loop->operands[i].array);
    const struct op_list list = {loop->shape,        loop->operand_count, loop->op_count,
                                 analysis->operands, loop->ops,           .plans = &analysis->plans};
    FPI_TRY(fpi_check_loop_coefficients(&list));
    return fpi_backend->run(&list, passes);
}

fpa_status_t fpa_loop_run(fpa_loop_srcptr loop, uint64_t iterations)
{
    const fpa_status_t status = run(loop, iterations);
    if (status != FPA_OK && loop && loop->loop && (loop->loop->ended || loop->loop == fpi_thread.recording))
        mark_destinations(__func__, status, loop->loop);
    return fpi_report_passing_on(__func__, status);
}

static fpa_status_t check_recording(void)
{
    if (fpi_thread.recording) return FPA_OK;
    return FPI_FAIL(FPA_EINVAL, "it belongs in a recording, between fpa_loop_begin and fpa_loop_end");
}

static fpa_status_t nest(struct op op, int change)
{
    FPI_TRY(check_recording());
    const int depth = fpi_thread.recording->depth + change;
    if (depth < 0) return FPI_FAIL(FPA_EINVAL, "there is no fpa_repeat_begin for it to end");
    if (depth > FPA_LOOP_DEPTH_MAX)
        return FPI_FAIL(FPA_ELIMIT, "loops nest too deeply: the limit is %d", FPA_LOOP_DEPTH_MAX);
    FPI_TRY(fpi_record(op, NULL));
    fpi_thread.recording->depth = depth;
    return FPA_OK;
}

/* Outside a recording, the calls that this was to steer run unsteered. `more` says whether such calls follow it. */
static fpa_status_t report_steering(const char *call, fpa_status_t status, bool more)
{
    if (!fpi_thread.recording) fpi_mark_suspects(call, status);
    fpi_thread.steers_nothing = !fpi_thread.recording && more;
    return fpi_report(call, status);
}

fpa_status_t fpa_repeat_begin(uint64_t n)
{
    return report_steering(__func__, nest((struct op){.code = OP_REPEAT, .count = n}, 1), true);
}

fpa_status_t fpa_repeat_end(void)
{
    return report_steering(__func__, nest((struct op){.code = OP_END}, -1), false);
}

static fpa_status_t break_if(fpa_srcptr cond)
{
    FPI_TRY(check_recording());
    FPI_TRY(fpi_check_operand("cond", cond, FORMAT_REAL));
    const struct operand operand = fpi_array_operand(cond->array);
    return fpi_record((struct op){.code = OP_BREAK_IF}, &operand);
}

fpa_status_t fpa_break_if(fpa_srcptr cond)
{
    return report_steering(__func__, break_if(cond), true);
}

fpa_status_t fpa_pass(fpa_ptr r)
{
    const fpa_status_t status = check_recording();
    return status == FPA_OK ? fpi_call(__func__, OP_PASS, r, NULL, FPA_RNDN) : fpi_report_write(__func__, status, r);
}

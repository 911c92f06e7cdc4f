#include "hybrid/choice.h"

#include <math.h>
#include <omp.h>
#include <unistd.h>

#include "core/log.h"
#include "core/thread.h"
#include "gpu/backend.h"
#include "hybrid/backlog.h"

/* About how long a compile takes. A call waits for it if the CPU could not stop and give way within that time. */
static const double COMPILE_SECONDS = 3;

/* A call that may take the CPU longer than this is stopped when its kernels arrive, and starts again on the GPU. */
static const double LONG_CALL_SECONDS = 0.05;

enum { PAUSE_MICROSECONDS = 200 };

_Thread_local const struct backend *fpi_inner_backend;

/* The time that this thread has spent on the CPU for calls whose kernels were ready, to save moving their arrays. Once
 * that is what the move would cost, they move. So it loses at most one move, whenever the next kernel is missing. */
static _Thread_local double lingered;

fpa_status_t fpi_try_on_device(fpa_status_t (*on_device)(const void *call), const void *call, struct attempt *attempt)
{
    fpi_inner_backend = &fpi_gpu_backend;
    fpi_attempt = attempt;
    const fpa_status_t status = on_device(call);
    fpi_attempt = NULL;
    fpi_inner_backend = NULL;
    return status;
}

void fpi_pause_for_claims(void)
{
    (void)usleep(PAUSE_MICROSECONDS);
}

static bool lacks_kernel(const struct attempt *attempt)
{
    return attempt->missing.count > 0 || attempt->is_beyond_gpu;
}

static void report_stand_in(const struct attempt *attempt)
{
    static atomic_bool has_told;
    if (attempt->is_beyond_gpu && !atomic_exchange(&has_told, true))
        (void)fprintf(stderr, "fpa: some calls run on the CPU: %s\n", fpi_cause());
    if (attempt->is_beyond_gpu) fpi_log("the CPU stands in for a call that the GPU cannot run: %s", fpi_cause());
    for (int i = 0; i < attempt->missing.count; i++)
        fpi_log("the CPU stands in while this compiles: %s", attempt->missing.orders[i]->name);
}

/* The storages are claimed. With `stop`, the result is FPI_NOT_READY if the kernels came first. */
static fpa_status_t run_on_host(const struct task *task, struct awaited *stop)
{
    if (stop) fpi_watch_orders(stop);
    fpi_inner_backend = &fpi_cpu_backend;
    fpi_thread.stop = stop ? &stop->have_come : NULL;
    fpi_thread.spared_threads = fpi_compiling_cores();
    const unsigned flags = fpi_thread.flags;
    fpa_status_t status = task->kind->on_host(task->call);
    fpi_thread.spared_threads = 0;
    fpi_thread.stop = NULL;
    fpi_inner_backend = NULL;
    if (stop) fpi_unwatch_orders(stop);

    if (stop && stop->have_come) {
        status = FPI_NOT_READY;
        fpi_thread.flags = flags;
    }
    fpi_keep_copies(task->uses);
    const bool is_untouched = status == FPA_ENOMEM && task->kind->refuses_first;
    FPI_TRY(fpi_end_host_claims(task->uses, status == FPI_NOT_READY ? UNDONE : is_untouched ? UNTOUCHED : WRITTEN));
    if (status == FPA_OK) fpi_thread.left_to_host += task->elements;
    return status;
}

static fpa_status_t wait_for_kernels(struct attempt *attempt, const char *reason)
{
    fpi_log("a call waits for its kernel, since %s: %s", reason, attempt->missing.orders[0]->name);
    fpi_wait_for_orders(&attempt->missing);
    return FPI_NOT_READY;
}

/* FPI_NOT_READY means that the choice is to be made again. */
static fpa_status_t stand_in(const struct task *task, struct attempt *attempt)
{
    const double start = omp_get_wtime();
    const struct host_time time = task->kind->host_time(task->call);
    const struct moves moves = fpi_time_moves(task->uses);
    const bool can_wait = attempt->missing.count > 0 && !attempt->is_beyond_gpu;
    const bool is_long = time.seconds > LONG_CALL_SECONDS + 2 * moves.up;
    if (is_long && !task->is_for_host) fpi_charge_orders(&attempt->missing, INFINITY);
    if (can_wait && is_long && task->plain && fpi_put_off(task->plain)) return FPA_OK;
    if (can_wait && 2 * moves.down + (task->is_for_host ? 0 : time.unbroken) > COMPILE_SECONDS)
        return wait_for_kernels(attempt, "its arrays or its numbers are too large for the CPU");

    report_stand_in(attempt);
    const bool is_worth_stopping = is_long && (!task->kind->surveys || time.seconds > 1.5 * COMPILE_SECONDS);
    const bool stops = can_wait && is_worth_stopping && !task->is_for_host && time.unbroken < time.seconds;
    fpa_status_t status = fpi_claim_on_host(task->uses, stops);
    if (status == FPI_NOT_READY) fpi_pause_for_claims();
    const bool can_retry = status != FPA_OK || task->kind->refuses_first;
    if (status == FPA_OK) status = run_on_host(task, stops ? &attempt->missing : NULL);

    const double seconds = omp_get_wtime() - start;
    fpi_charge_orders(&attempt->missing, seconds);
    fpi_count_in_log(CALLS_STOOD_IN, status == FPA_OK);
    fpi_count_in_log(SECONDS_STOOD_IN, seconds);
    lingered = lacks_kernel(attempt) ? 0 : status == FPA_ENOMEM ? INFINITY : lingered + seconds;
    if (status != FPA_ENOMEM || !can_retry || attempt->is_beyond_gpu) return status;
    return can_wait ? wait_for_kernels(attempt, "the host has too little memory") : FPI_NOT_READY;
}

static fpa_status_t complete_moduli(const void *uses)
{
    return fpi_complete_moduli(*(const struct uses *)uses);
}

/* Orders the kernels that the task lacks. */
static fpa_status_t rehearse(const struct task *task, struct attempt *attempt)
{
    *attempt = (struct attempt){.may_restart = true};
    FPI_TRY(fpi_try_on_device(complete_moduli, &task->uses, attempt));
    attempt->is_rehearsal = true;
    (void)fpi_try_on_device(task->kind->on_device, task->call, attempt);
    return FPA_OK;
}

/* For a task with host copies. Returns FPA_OK with its storages claimed for the device, or FPI_NOT_READY if the CPU
 * should stand in. */
static fpa_status_t move_to_device(const struct task *task, struct attempt *attempt)
{
    for (;; fpi_pause_for_claims()) {
        const struct moves moves = fpi_time_moves(task->uses);
        if (moves.up > 0) {
            FPI_TRY(rehearse(task, attempt));
            if (lacks_kernel(attempt) || lingered + moves.down + task->kind->host_time(task->call).seconds < moves.up)
                return FPI_NOT_READY;
            lingered = 0;
        }
        *attempt = (struct attempt){.may_restart = task->may_restart};
        const fpa_status_t status = fpi_claim_on_device(task->uses);
        if (status != FPI_NOT_READY) return status;
    }
}

fpa_status_t fpi_run_task(const struct task *task)
{
    if (fpi_follows_backlog(task->uses)) {
        struct attempt attempt;
        (void)rehearse(task, &attempt);
        if (!task->is_for_host) fpi_charge_orders(&attempt.missing, task->kind->host_time(task->call).seconds);
        if (task->plain && fpi_put_off(task->plain)) return FPA_OK;
        FPI_TRY(fpi_run_backlog());
    }
    fpa_status_t status = FPI_NOT_READY;
    for (bool has_made_room = false; status == FPI_NOT_READY;) {
        struct attempt attempt = {.may_restart = task->may_restart};
        status = fpi_claim_quickly(task->uses) ? FPA_OK : move_to_device(task, &attempt);
        if (status == FPA_OK) {
            status = fpi_try_on_device(task->kind->on_device, task->call, &attempt);
            fpi_end_device_claims(task->uses);
        }
        /* The backlog may hold memory that the program has freed. A call in it can no longer be refused. */
        const bool lacks_room = status == FPA_ENOMEM && !attempt.has_written;
        if (lacks_room && fpi_is_running_backlog()) {
            attempt.is_beyond_gpu = true;
        } else if (lacks_room && !has_made_room) {
            FPI_TRY(fpi_run_backlog());
            has_made_room = true;
            status = FPI_NOT_READY;
            continue;
        }
        if (status == FPI_NOT_READY || (status != FPA_OK && attempt.is_beyond_gpu)) status = stand_in(task, &attempt);
    }
    return status;
}

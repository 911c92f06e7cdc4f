/* The calls behind FPA_PARALLEL_FOR. The GPU does what it can when the job begins. The program then runs the rest in a
 * native *round*, and under FPA_VERIFY the whole loop in another. While a kernel compiles, a round takes all
 * iterations, and the GPU gets those that are left when it arrives. */
#include <omp.h>
#include <stdlib.h>
#include <string.h>
#include <zlib.h>

#include "api/body/arguments.h"
#include "api/body/native.h"
#include "api/body/verify.h"
#include "api/body/views.h"
#include "api/check.h"
#include "api/stale.h"
#include "api/start.h"
#include "core/log.h"
#include "core/thread.h"

static const char CALL[] = "FPA_PARALLEL_FOR";

/* More can only be an unsigned count that has wrapped. */
static const size_t MOST_ITERATIONS = (size_t)1 << 56;

/* Iterations on the host are worth a line once they are a few more than this share. */
enum { NOTED_SHARE = 16, FEW = 8 };

/* A text keeps a list of the bodies that have been run from it. */
struct named_body {
    struct named_body *next;
    struct body body;
    _Atomic uint64_t noted; /* a bit for each kind of cause that has had its line */
    char name[];
};

struct fpa_job_ {
    struct named_body *named;
    struct fpa_argument_ *given;
    int given_count;
    fpa_status_t status;
    char *cause;               /* of that status, which native iterations might overwrite */
    struct body_run *trial;    /* null but under FPA_VERIFY */
    struct body_run *in_round; /* or null */
    double round_start;
    struct deal deal;
    struct body_run run;
    struct view views[BODY_ARGUMENTS_MAX];
};

static struct named_body *search(const struct fpa_text_ *text, const char *name)
{
    struct named_body *named = __atomic_load_n(&text->kept, __ATOMIC_ACQUIRE);
    while (named && strcmp(named->name, name) != 0) named = named->next;
    return named;
}

/* Two threads may both add one body. Each then uses a whole one. */
static fpa_status_t find_body(struct fpa_text_ *text, const char *name, struct named_body **found)
{
    *found = search(text, name);
    if (*found) return FPA_OK;
    struct named_body *named = calloc(1, sizeof *named + strlen(name) + 1);
    if (!named) return FPI_FAIL(FPA_ENOMEM, "the host is out of memory");
    memcpy(named->name, name, strlen(name) + 1);
    named->body.name = named->name;
    const struct body_text source = {text->text, text->file, text->dialect & FPA_TEXT_CPP_,
                                     text->dialect & FPA_TEXT_UNSIGNED_CHAR_, text->names};
    const fpa_status_t status = fpi_translate(&source, name, &named->body.translation);
    if (status != FPA_OK) {
        free(named);
        return status;
    }
    while (!__atomic_compare_exchange_n(&text->kept, (void **)&named->next, named, true, __ATOMIC_ACQ_REL,
                                        __ATOMIC_ACQUIRE)) {
    }
    *found = search(text, name);
    return FPA_OK;
}

/* Prints the cause, unless one that starts with the same words has been printed for this body. */
static void note(struct named_body *named, const char *what)
{
    const char *cause = fpi_cause();
    const uint64_t bit = (uint64_t)1 << crc32_z(0, (const Bytef *)cause, strnlen(cause, 16)) % 64;
    if (!(atomic_fetch_or(&named->noted, bit) & bit))
        (void)fprintf(stderr, "fpa: %s %s: %s\n", named->name, what, cause);
}

static void leave_to_host(const struct body_run *run)
{
    fpi_thread.left_to_host += run->for_host;
    fpi_count_in_log(ELEMENTS_LEFT_OVER, (double)run->for_host);
}

static void note_leftovers(struct named_body *named, const struct body_run *run)
{
    if (run->for_host == 0 || run->arrival) return;
    leave_to_host(run);
    if (run->missing_call)
        fpi_set_cause("it calls %s, which has no kernel", run->missing_call);
    else
        fpi_set_cause("many iterations meet a value, a precision or a mode that only MPFR handles");
    if (run->for_host > run->count / NOTED_SHARE + FEW && !fpi_backend_is_named())
        note(named, "runs partly on the CPU");
    else
        fpi_log("iterations of %s go to the CPU: %s", named->name,
                run->missing_call ? fpi_cause() : "they meet a value, a precision or a mode that only MPFR handles");
}

/* `status` is that of the checks before it. */
static fpa_status_t run_on_gpu(struct fpa_job_ *job, fpa_status_t status)
{
    struct body_run *run = job->trial ? job->trial : &job->run;
    run->refused = true;
    if (status == FPA_OK) status = fpi_backend->run_body(run);
    if (status == FPA_OK) note_leftovers(job->named, run);
    if (status == FPA_OK || !run->refused) return status;
    if (fpi_backend_is_named())
        return FPI_FAIL(FPA_EDEVICE, "it cannot run on the %s back end: %s", fpi_backend_name, fpi_cause());

    note(job->named, "runs on the CPU");
    fpi_free_trial(job->trial);
    job->trial = NULL;
    leave_to_host(&job->run);
    return FPA_OK;
}

static fpa_status_t check_for_gpu(struct fpa_job_ *job, const struct fpa_text_ *text)
{
    FPI_TRY(fpi_check_for_kernel(&job->run, text, job->given));
    job->run.waits = fpi_verifies();
    return fpi_verifies() ? fpi_make_trial(&job->run, &job->trial) : FPA_OK;
}

static fpa_status_t begin(struct fpa_job_ *job, struct fpa_text_ *text, const char *name)
{
    struct body_run *run = &job->run;
    FPI_TRY(fpi_start());
    FPI_TRY(fpi_check_not_recording());
    FPI_TRY(find_body(text, name, &job->named));
    run->body = &job->named->body;
    FPI_TRY(fpi_take_arguments(run, job->given, job->given_count));
    if (run->count > MOST_ITERATIONS)
        return FPI_FAIL(FPA_ELIMIT, "n is %zu, but a loop has at most 2^56 iterations", run->count);
    if (run->count == 0) return FPA_OK;
    run->for_host = run->count;
    if (fpi_backend->run_body) return run_on_gpu(job, check_for_gpu(job, text));

    if (fpi_verifies()) {
        fpi_set_cause("FPA_VERIFY needs a GPU");
        note(job->named, "is not verified");
    }
    return FPA_OK;
}

static void fail(struct fpa_job_ *job, fpa_status_t status)
{
    if (status == FPA_OK || job->status != FPA_OK) return;
    job->status = status;
    job->cause = strdup(fpi_cause());
}

struct fpa_job_ *fpa_parallel_begin_(struct fpa_text_ *text, const char *body, size_t count,
                                     struct fpa_argument_ *arguments, int argument_count)
{
    struct fpa_job_ *job = malloc(sizeof *job);
    if (!job) return NULL;
    memset(job, 0, offsetof(struct fpa_job_, run.arguments));
    job->given = arguments;
    job->given_count = argument_count;
    job->run.count = count;
    job->run.settings = fpi_mpfr_settings();
    fail(job, begin(job, text, body));
    return job;
}

static void end_round(struct fpa_job_ *job)
{
    struct body_run *run = job->in_round;
    const bool ran = job->status == FPA_OK;
    for (int k = 0; k < run->argument_count; k++) fail(job, fpi_close_view(&job->views[k], ran));
    run->flags |= job->deal.flags;
    const size_t before = run->for_host;
    if (ran) fail(job, fpi_note_dealt(&job->deal, run));
    free(job->deal.hands);
    job->deal.hands = NULL;
    job->in_round = NULL;
    if (!run->arrival) return;

    fpi_thread.left_to_host += before - run->for_host;
    fpi_count_in_log(CALLS_STOOD_IN, run->for_host == 0);
    fpi_count_in_log(SECONDS_STOOD_IN, omp_get_wtime() - job->round_start);
    if (job->status == FPA_OK && run->for_host > 0) fail(job, run_on_gpu(job, FPA_OK));
}

int fpa_parallel_round_(struct fpa_job_ *job, int most_threads)
{
    if (!job) return false;
    if (job->in_round) end_round(job);
    struct body_run *run = job->trial && job->trial->for_host > 0 ? job->trial : &job->run;
    if (job->status != FPA_OK || run->for_host == 0) return false;

    void *addresses[BODY_ARGUMENTS_MAX];
    job->in_round = run;
    job->round_start = run->arrival ? omp_get_wtime() : 0;
    fail(job, fpi_open_views(run, job->views, addresses));
    fail(job, fpi_begin_deal(&job->deal, run, most_threads));
    if (job->status != FPA_OK) {
        end_round(job);
        return false;
    }
    for (int k = 0; k < run->argument_count; k++) job->given[k].native = addresses[k];
    return true;
}

int fpa_parallel_take_(struct fpa_job_ *job, struct fpa_share_ *share)
{
    return job && fpi_take_share(&job->deal, share);
}

/* A program that checks no status must not take old values for results. Resident arrays become stale. The host's
 * FPA_OUT floats are a read-back of stale ones, and become NaN. */
static void mark_outputs(const struct fpa_job_ *job)
{
    for (int k = 0; k < job->given_count; k++) {
        const struct fpa_argument_ *given = &job->given[k];
        if ((given->kind == FPA_WRITE_FLOATS_ || given->kind == FPA_WRITE_INTEGERS_) && given->address) {
            fpa_srcptr x = given->address;
            if (x->array)
                fpi_mark_stale(CALL, job->status, x->array, STALE_VALUES);
            else
                fpi_mark_suspects(CALL, job->status);
        }
        const struct body_argument *argument = &job->run.arguments[k];
        if (job->status != FPA_ESTALE || given->kind != FPA_OUT_ || argument->form != FORM_FLOATS || !argument->address)
            continue;
        for (size_t i = 0; i < argument->bytes / sizeof(mpfr_t); i++) mpfr_set_nan((mpfr_ptr)argument->address + i);
    }
}

fpa_status_t fpa_parallel_end_(struct fpa_job_ *job)
{
    if (!job) return fpi_report(CALL, FPI_FAIL(FPA_ENOMEM, "the host is out of memory"));
    const bool has_results = job->status == FPA_OK;
    const mpfr_flags_t flags = mpfr_flags_save() | (has_results ? job->run.flags : 0);
    if (has_results) fpi_thread.flags |= job->run.flags;
    if (has_results && job->trial) fail(job, fpi_compare_with_trial(&job->run, job->trial));

    const fpa_status_t status = job->status;
    if (status != FPA_OK)
        fpi_set_cause("%s%s%s", job->named ? job->named->name : "", job->named ? ": " : "",
                      job->cause ? job->cause : "the host is out of memory");
    if (!has_results) mark_outputs(job);
    mpfr_flags_restore(flags, MPFR_FLAGS_ALL);
    fpi_free_trial(job->trial);
    free(job->run.states);
    free(job->cause);
    free(job);
    return fpi_report(CALL, status);
}

#include "gpu/body/kernel.h"

#include <limits.h>
#include <pthread.h>
#include <stdlib.h>
#include <string.h>

#include "core/thread.h"
#include "gpu/body/calls.h"
#include "gpu/body/constants.h"
#include "gpu/elementwise/function_tables.h"
#include "gpu/jit/work.h"

/* The driver reserves a frame for every thread that the GPU can hold. That may take this share of its memory. */
enum { THREADS_OF_PROCESSOR = 2048, FRAMES_SHARE = 4, MOST_FRAME_BYTES = 64 << 10 };

/* Recursion may take this much of the stack, or a quarter of the limit. A function finds that it has run out only once
 * it has its frame, so room for all frames once more is reserved, and for those of the operations. */
enum { RECURSION_BYTES = 12 << 10, OPERATION_FRAMES_BYTES = 8 << 10 };

/* After this many kernels that differ only in their constant precisions, a body gets one that serves all. */
enum { MOST_SPECIALISED = 3 };

/* Kernels are only ever added, at the head, so a warm run finds its own without a lock. */
struct kept_kernel {
    struct kept_kernel *next;
    int device;
    char *refusal; /* or null */
    struct body_kernel kernel;
};

struct kept {
    pthread_mutex_t building, remembering;
    struct needs needs;
    struct kept_kernel *_Atomic kernels;
};

static struct kept *kept_of(struct body *body)
{
    if (body->kept) return body->kept;
    struct kept *made = malloc(sizeof *made);
    if (!made) return NULL;
    *made = (struct kept){.building = PTHREAD_MUTEX_INITIALIZER, .remembering = PTHREAD_MUTEX_INITIALIZER};
    void *none = NULL;
    if (!atomic_compare_exchange_strong(&body->kept, &none, made)) free(made);
    return body->kept;
}

struct needs fpi_recall_needs(struct body *body)
{
    struct kept *kept = kept_of(body);
    if (!kept) return (struct needs){0};
    pthread_mutex_lock(&kept->remembering);
    const struct needs needs = kept->needs;
    pthread_mutex_unlock(&kept->remembering);
    return needs;
}

void fpi_remember_needs(struct body *body, struct needs needs)
{
    struct kept *kept = kept_of(body);
    if (!kept) return;
    pthread_mutex_lock(&kept->remembering);
    kept->needs = needs;
    pthread_mutex_unlock(&kept->remembering);
}

/* ---- Plans ---- */

bool fpi_has_variables(const struct translation *body)
{
    for (int i = 0; i < body->call_count; i++)
        if (strncmp(body->calls[i].name, "mpfr_init", strlen("mpfr_init")) == 0) return true;
    return body->resizes;
}

/* Its `bits` are the guard for that precision. */
static struct demand demand_of(const struct translation *body, int prec)
{
    struct demand demand = {0};
    for (int i = 0; i < body->call_count; i++) {
        const struct device_call *call = fpi_device_call(body, i);
        if (!call || call->code >= OPCODES) continue;
        const struct operation *operation = &fpi_operations[call->code];
        const fpa_prec_t guard = fpi_working_bits((enum opcode)call->code, prec) - prec;
        if (guard > demand.bits) demand.bits = guard;
        demand.special |= operation->special;
        if (operation->family > demand.family) demand.family = operation->family;
        demand.elementary |= operation->route != ON_DEVICE;
    }
    demand.digits = demand.elementary || demand.family >= FAMILY_QUOTIENT;
    return demand;
}

size_t fpi_frame_limit(void)
{
    const size_t share = fpi_card()->memory / FRAMES_SHARE / THREADS_OF_PROCESSOR / (size_t)fpi_card()->processors;
    return share < MOST_FRAME_BYTES ? share : MOST_FRAME_BYTES;
}

static fpa_status_t refuse_frame(void)
{
    return FPI_FAIL(FPA_ELIMIT, "its frame is too large: a GPU thread's local variables may take %zu bytes",
                    fpi_frame_limit());
}

static size_t frames_of(const struct translation *body, const struct plan *plan)
{
    return body->helper_bytes + body->helper_floats * (size_t)fpi_number_bytes(plan);
}

static size_t shared_bytes(const struct body_settings *settings)
{
    return fpi_shared_bytes(&settings->plan) + sizeof(uint32_t) * BODY_WORDS * (size_t)settings->plan.threads +
           sizeof(struct body_context) + (size_t)settings->argument_count * sizeof(struct body_operand);
}

fpa_status_t fpi_plan_body(const struct translation *body, struct body_settings *settings, int bits, int arena_bytes,
                           size_t count)
{
    struct demand demand = settings->survey ? (struct demand){0} : demand_of(body, bits);
    const int guard_bits = (int)demand.bits;
    demand.bits += bits > 64 ? bits : 64;
    demand.count = count;
    settings->plan = settings->survey ? (struct plan){1, 4, METHOD_EXACT, ACCESS_ROW, 32, 1, 0}
                                      : fpi_plan_free_flow(&demand, fpi_card());
    if (shared_bytes(settings) > fpi_card()->shared_per_block) settings->plan.threads = 32;
    settings->precision = 32 * settings->plan.lanes * settings->plan.limbs - guard_bits;
    if (settings->precision > BODY_PREC_MAX) settings->precision = BODY_PREC_MAX;
    settings->narrows &= settings->precision > 2 * NARROW_BITS;
    settings->frame_bytes = (int)fpi_frame_limit();
    if (body->is_recursive)
        settings->stack_bytes = (int)(least(RECURSION_BYTES, fpi_frame_limit() / 4) +
                                      least(frames_of(body, &settings->plan), fpi_frame_limit()));

    /* Recursion measures its depth from the arena. Sizes go in coarse steps, so that like lengths share a kernel. */
    settings->arena_bytes = body->has_variable_arrays ? 1024 : body->is_recursive ? 16 : 0;
    if ((size_t)arena_bytes > fpi_frame_limit()) return refuse_frame();
    while (settings->arena_bytes < arena_bytes) settings->arena_bytes += settings->arena_bytes / 2048 * 1024 + 1024;
    return FPA_OK;
}

/* ---- Building ---- */

/* Restates a compiler's error for the user, who knows nothing of the kernel around the body. */
static fpa_status_t explain(fpa_status_t status)
{
    const char *error = strstr(fpi_cause(), "error");
    if (strstr(fpi_cause(), "fpa: frame")) return refuse_frame();
    if (!error) return status;
    error += strspn(error + strlen("error"), ": ") + strlen("error");
    const char *quotation = strstr(error, "  "); /* of the translated text */
    return FPI_FAIL(status, "the GPU's compiler refuses its C: %.*s", (int)(quotation ? quotation - error : INT_MAX),
                    error);
}

static fpa_status_t build(const struct body *named, struct body_kernel *kernel)
{
    const struct translation *body = &named->translation;
    const struct body_settings *settings = &kernel->settings;
    const struct plan *plan = &settings->plan;
    char *source = NULL;
    kernel->shared = shared_bytes(settings);
    FPI_TRY(fpi_body_source(body, settings, &source));
    char job[KERNEL_NAME_SIZE], name[KERNEL_NAME_SIZE];
    (void)snprintf(job, sizeof job, "%s %.100s", settings->survey ? "survey of the body" : "body", named->name);
    fpi_name_kernel(name, sizeof name, job, plan);
    const fpa_status_t status = fpi_text_kernel(settings->survey ? job : name, source, kernel->shared, &kernel->code);
    free(source);
    if (status != FPA_OK) return status == FPI_NOT_READY ? status : explain(status);

    size_t frame = 0;
    FPI_TRY(fpi_driver->measure_frame(kernel->code, &frame));
    if (body->is_recursive) frame += (size_t)settings->stack_bytes + frames_of(body, plan) + OPERATION_FRAMES_BYTES;
    if (frame > fpi_frame_limit()) return refuse_frame();
    if (body->is_recursive) FPI_TRY(fpi_driver->reserve_stack(frame));
    FPI_TRY(
        fpi_driver->count_resident_blocks(kernel->code, (unsigned)plan->threads, kernel->shared, &kernel->resident));
    if (settings->survey) return FPA_OK;
    const struct demand demand = demand_of(body, settings->precision);
    if (demand.elementary) FPI_TRY(fpi_function_tables(plan->lanes * plan->limbs, demand.special, &kernel->tables));
    return fpi_body_constants(body, plan->lanes * plan->limbs, &kernel->constants);
}

static struct kept_kernel *find(const struct kept *kept, const struct body_settings *settings)
{
    struct kept_kernel *one = kept->kernels;
    while (one && (one->device != fpi_thread.device || memcmp(&one->kernel.settings, settings, sizeof *settings) != 0))
        one = one->next;
    return one;
}

/* A lack of memory may pass, so that refusal is not kept. */
static fpa_status_t add(struct kept *kept, const struct body *body, const struct body_settings *settings)
{
    struct kept_kernel *one = malloc(sizeof *one);
    if (!one) return FPI_FAIL(FPA_ENOMEM, "the host is out of memory");
    *one = (struct kept_kernel){kept->kernels, fpi_thread.device, NULL, {.settings = *settings}};
    const fpa_status_t status = build(body, &one->kernel);
    if (status != FPA_OK && status != FPA_ENOMEM && status != FPI_NOT_READY) one->refusal = strdup(fpi_cause());
    if (status == FPA_OK || one->refusal)
        kept->kernels = one;
    else
        free(one);
    return status;
}

static struct body_settings generalised(struct body_settings settings)
{
    settings.only_precision = settings.precision_argument = 0;
    for (int k = 0; k < settings.argument_count; k++) {
        struct argument_settings *argument = &settings.arguments[k];
        argument->is_fixed &= argument->form > FORM_UNSIGNED;
        if (argument->prec > 0) argument->prec = RUN_TIME_PREC;
    }
    return settings;
}

static int count_kin(const struct kept *kept, const struct body_settings *general)
{
    int count = 0;
    for (const struct kept_kernel *one = kept->kernels; one; one = one->next) {
        const struct body_settings its = generalised(one->kernel.settings);
        count += one->device == fpi_thread.device && memcmp(&its, general, sizeof its) == 0;
    }
    return count;
}

fpa_status_t fpi_body_kernel(struct body *body, const struct body_settings *settings, const struct body_kernel **kernel)
{
    struct kept *kept = kept_of(body);
    if (!kept) return FPI_FAIL(FPA_ENOMEM, "the host is out of memory");
    const struct kept_kernel *one = find(kept, settings);
    if (!one) {
        const struct body_settings general = generalised(*settings);
        if (settings->survey || count_kin(kept, &general) >= MOST_SPECIALISED) settings = &general;
        pthread_mutex_lock(&kept->building);
        const fpa_status_t status = find(kept, settings) ? FPA_OK : add(kept, body, settings);
        pthread_mutex_unlock(&kept->building);
        FPI_TRY(status);
        one = find(kept, settings);
    }
    *kernel = &one->kernel;
    return one->refusal ? FPI_FAIL(FPA_EDEVICE, "%s", one->refusal) : FPA_OK;
}

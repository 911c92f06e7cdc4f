#include "api/start.h"

#include <pthread.h>
#include <stdlib.h>
#include <string.h>

#include "api/check.h"
#include "core/log.h"
#include "core/thread.h"
#include "cpu/cpu.h"
#include "gpu/backend.h"
#include "hybrid/hybrid.h"

static char reason[FPI_MESSAGE_SIZE + 64];
static atomic_bool is_named;

static fpa_status_t open_backend(const char *name)
{
    if (strcmp(name, "cpu") == 0) {
        fpi_backend = &fpi_cpu_backend;
        fpi_backend_name = "cpu";
        return FPA_OK;
    }
    FPI_TRY(fpi_gpu_open(name, &fpi_device_count));
    fpi_backend = is_named ? &fpi_gpu_backend : &fpi_hybrid_backend;
    fpi_backend_name = fpi_gpu_driver()->name;
    return FPA_OK;
}

static void choose(void)
{
    fpi_watch_forks();
    const char *name = getenv("FPA_BACKEND");
    if (name && *name && strcmp(name, "auto") != 0) {
        is_named = true;
        if (open_backend(name) == FPA_OK)
            (void)snprintf(reason, sizeof reason, "FPA_BACKEND names it");
        else
            (void)snprintf(reason, sizeof reason, "FPA_BACKEND=%.20s is unusable: %s", name, fpi_cause());
        return;
    }

    /* A bad setting is the user's to correct, and no reason to leave the GPU. */
    const fpa_status_t status = open_backend(getenv("FPA_EMULATOR_AUTO") ? "emulator" : "cuda");
    if (status == FPA_OK)
        (void)snprintf(reason, sizeof reason, "there is a usable GPU");
    else if (status == FPA_EINVAL)
        (void)snprintf(reason, sizeof reason, "%s", fpi_cause());
    else if (open_backend("cpu") == FPA_OK)
        (void)snprintf(reason, sizeof reason, "there is no usable GPU: %s", fpi_cause());

    /* A user who has a GPU expects it to be used. */
    if (fpi_backend == &fpi_cpu_backend && fpi_gpu_left_out())
        (void)fprintf(stderr, "fpa: running on the CPU, since %s\n", reason);
}

static void choose_and_log(void)
{
    choose();
    fpi_log("back end %s: %s", fpi_backend_name, reason);
}

fpa_status_t fpi_start(void)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, choose_and_log);
    return fpi_backend ? FPA_OK : FPI_FAIL(FPA_EDEVICE, "%s", reason);
}

bool fpi_backend_is_named(void)
{
    return is_named;
}

void fpi_treat_backend_as_named(bool named)
{
    is_named = named;
}

void fpi_require_kernels(void)
{
    is_named = true;
    if (fpi_backend == &fpi_hybrid_backend) fpi_backend = &fpi_gpu_backend;
}

const char *fpi_backend_reason(void)
{
    return reason;
}

static fpa_status_t refuse_device(int device)
{
    const char *left_out = fpi_gpu_left_out();
    return FPI_FAIL(FPA_EINVAL, "device is %d, but the %s back end has %d devices%s%s", device, fpi_backend_name,
                    fpi_device_count, left_out ? "; it leaves out " : "", left_out ? left_out : "");
}

fpa_status_t fpi_switch_to(int device, void *stream)
{
    FPI_TRY(fpi_start());
    if (device == fpi_thread.device && stream == fpi_thread.stream) return FPA_OK;
    if (device != fpi_thread.device) FPI_TRY(fpi_check_not_recording());
    /* Device 0 is always there, so that a program that names it also runs on the CPU. */
    if (device < 0 || (device > 0 && device >= fpi_device_count)) return refuse_device(device);
    if (fpi_backend->switch_to) FPI_TRY(fpi_backend->switch_to(device, stream));
    fpi_place_thread(device, stream);
    return FPA_OK;
}

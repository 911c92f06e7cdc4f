#include "core/backend.h"

#include <pthread.h>
#include <stdlib.h>
#include <string.h>

#include "cpu/cpu.h"
#include "gpu/backend.h"

const struct backend *fpi_backend;
const char *fpi_backend_name = "none";
int fpi_device_count;

static char reason[FPI_MESSAGE_SIZE + 64];
static bool forked;

static void note_fork(void)
{
    forked = true;
}

static fpa_status_t open_backend(const char *name)
{
    if (strcmp(name, "cpu") == 0) {
        fpi_backend = &fpi_cpu_backend;
        fpi_backend_name = "cpu";
        return FPA_OK;
    }
    FPI_TRY(fpi_gpu_open(name, &fpi_device_count));
    fpi_backend = &fpi_gpu_backend;
    fpi_backend_name = fpi_gpu_driver()->name;
    return FPA_OK;
}

static void choose(void)
{
    pthread_atfork(NULL, NULL, note_fork);
    const char *name = getenv("FPA_BACKEND");
    if (name && *name && strcmp(name, "auto") != 0) {
        if (open_backend(name) == FPA_OK)
            (void)snprintf(reason, sizeof reason, "FPA_BACKEND names it");
        else
            (void)snprintf(reason, sizeof reason, "FPA_BACKEND=%.20s is unusable: %s", name, fpi_cause());
        return;
    }

    /* A bad setting is the user's to correct, and no reason to leave the GPU. */
    const fpa_status_t status = open_backend("cuda");
    if (status == FPA_OK)
        (void)snprintf(reason, sizeof reason, "there is a usable GPU");
    else if (status == FPA_EINVAL)
        (void)snprintf(reason, sizeof reason, "%s", fpi_cause());
    else if (open_backend("cpu") == FPA_OK)
        (void)snprintf(reason, sizeof reason, "there is no usable GPU: %s", fpi_cause());
}

fpa_status_t fpi_start(void)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, choose);
    return fpi_backend ? FPA_OK : FPI_FAIL(FPA_EDEVICE, "%s", reason);
}

const char *fpi_backend_reason(void)
{
    return reason;
}

bool fpi_forked(void)
{
    return forked;
}

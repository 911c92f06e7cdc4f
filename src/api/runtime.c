/* The public calls that concern the process and the thread, and no array. */
#include <omp.h>

#include "api/check.h"
#include "api/report.h"
#include "api/start.h"
#include "core/backend.h"
#include "core/thread.h"
#include "core/version.h"

const char *fpa_version(void)
{
    return FPI_VERSION;
}

const char *fpa_backend_name(void)
{
    fpi_report(__func__, fpi_start());
    return fpi_backend_name;
}

static fpa_status_t write_info(FILE *f)
{
    if (!f) return FPI_FAIL(FPA_EINVAL, "f is null");
    const fpa_status_t status = fpi_start();
    (void)fprintf(f, "fpa: %s\nback end: %s\nwhy: %s\nMPFR: %s\nGMP: %s\nhost threads: %d\n", fpa_version(),
                  fpi_backend_name, fpi_backend_reason(), mpfr_get_version(), gmp_version, omp_get_max_threads());
    if (status != FPA_OK) return status;
    if (fpi_backend->write_info)
        fpi_backend->write_info(f);
    else
        (void)fprintf(f, "card: none in use\nkernel cache: none in use\n");
    return ferror(f) ? FPI_FAIL(FPA_EIO, "f could not be written") : FPA_OK;
}

fpa_status_t fpa_write_info(FILE *f)
{
    return fpi_report(__func__, write_info(f));
}

fpa_status_t fpa_sync(void)
{
    fpa_status_t status = fpi_start();
    if (status == FPA_OK && fpi_backend->wait) status = fpi_backend->wait();
    return fpi_report(__func__, status);
}

int fpa_device_count(void)
{
    return fpi_report(__func__, fpi_start()) == FPA_OK ? fpi_device_count : 0;
}

fpa_status_t fpa_set_device(int device)
{
    return fpi_report(__func__, fpi_switch_to(device, device == fpi_thread.device ? fpi_thread.stream : NULL));
}

int fpa_get_device(void)
{
    return fpi_thread.device;
}

fpa_status_t fpa_set_stream(void *cuda_stream)
{
    return fpi_report(__func__, fpi_switch_to(fpi_thread.device, cuda_stream));
}

void *fpa_get_stream(void)
{
    return fpi_thread.stream;
}

static fpa_status_t get_flags(unsigned *flags)
{
    if (!flags) return FPI_FAIL(FPA_EINVAL, "flags is null");
    FPI_TRY(fpi_check_not_recording());
    FPI_TRY(fpi_start());
    unsigned on_device = 0;
    if (fpi_backend->get_flags) FPI_TRY(fpi_backend->get_flags(&on_device));
    *flags = (fpi_thread.flags | on_device) & PUBLIC_FLAGS;
    return FPA_OK;
}

fpa_status_t fpa_get_flags(unsigned *flags)
{
    return fpi_report(__func__, get_flags(flags));
}

fpa_status_t fpa_clear_flags(void)
{
    fpa_status_t status = fpi_check_not_recording();
    if (status == FPA_OK) status = fpi_start();
    if (status == FPA_OK && fpi_backend->clear_flags) status = fpi_backend->clear_flags();
    if (status == FPA_OK) fpi_thread.flags = 0;
    return fpi_report(__func__, status);
}

static fpa_status_t set_options(unsigned options)
{
    const unsigned underflows = FPA_OPT_MPFR_UNDERFLOW | FPA_OPT_INFINITESIMAL;
    if (options & ~(underflows | FPA_OPT_DIV0_NAN | FPA_OPT_CHECKED))
        return FPI_FAIL(FPA_EINVAL, "options is %#x, which has bits that are no FPA_OPT_", options);
    if ((options & underflows) == underflows)
        return FPI_FAIL(FPA_EINVAL, "options has both FPA_OPT_MPFR_UNDERFLOW, which makes no 1/inf, and "
                                    "FPA_OPT_INFINITESIMAL, which computes with it");
    fpi_thread.options = options & ~FPA_OPT_CHECKED;
    fpi_thread.checked = options & FPA_OPT_CHECKED;
    return FPA_OK;
}

fpa_status_t fpa_set_options(unsigned options)
{
    return fpi_report(__func__, set_options(options));
}

unsigned fpa_get_options(void)
{
    return fpi_thread.options | (fpi_thread.checked ? FPA_OPT_CHECKED : 0);
}

#include "gpu/runtime/device.h"

#include "core/thread.h"

const struct driver *fpi_driver;
struct card fpi_cards[MAX_DEVICES];

const struct driver *fpi_gpu_driver(void)
{
    return fpi_driver;
}

const struct card *fpi_card(void)
{
    return &fpi_cards[fpi_thread.device];
}

fpa_status_t fpi_enter(int device, void **saved)
{
    if (fpi_forked())
        return FPI_FAIL(FPA_EDEVICE, "a GPU cannot be used after fork; fork before the first call, or exec");
    return fpi_driver->enter(device, saved);
}

#include "harness/device_memory.h"

#include <stdlib.h>
#include <string.h>

#include "gpu/runtime/hooks.h"
#include "harness/suite.h"

void *copy_to_device(const void *host, size_t bytes)
{
    if (!on_gpu()) return memcpy(allocate(bytes, 1), host, bytes);
    const struct driver *driver = fpi_gpu_driver();
    void *saved = NULL;
    void *pinned = NULL;
    void *device = NULL;
    CALL(driver->enter(0, &saved));
    CALL(driver->allocate_pinned(&pinned, bytes));
    CALL(driver->allocate(&device, bytes, fpa_get_stream()));
    CALL(driver->copy_to_device(device, memcpy(pinned, host, bytes), bytes, fpa_get_stream()));
    CALL(driver->wait_stream(fpa_get_stream()));
    driver->release_pinned(pinned);
    driver->leave(saved);
    return device;
}

double *new_device_doubles(size_t count)
{
    double *zeros = allocate(count, sizeof *zeros);
    double *device = copy_to_device(zeros, count * sizeof *zeros);
    free(zeros);
    return device;
}

void free_on_device(void *device)
{
    if (!on_gpu()) {
        free(device);
        return;
    }
    const struct driver *driver = fpi_gpu_driver();
    void *saved = NULL;
    CALL(driver->enter(0, &saved));
    driver->release(device, fpa_get_stream());
    driver->leave(saved);
}

void move_to_host(void *host, void *device, size_t bytes)
{
    if (!on_gpu()) {
        memcpy(host, device, bytes);
        free(device);
        return;
    }
    const struct driver *driver = fpi_gpu_driver();
    void *saved = NULL;
    void *pinned = NULL;
    CALL(driver->enter(0, &saved));
    CALL(driver->allocate_pinned(&pinned, bytes));
    CALL(driver->copy_to_host(pinned, device, bytes, fpa_get_stream()));
    CALL(driver->wait_stream(fpa_get_stream()));
    memcpy(host, pinned, bytes);
    driver->release_pinned(pinned);
    driver->leave(saved);
    free_on_device(device);
}

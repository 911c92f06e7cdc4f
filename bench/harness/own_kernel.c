#include "harness/own_kernel.h"

#include <stdlib.h>

#include "gpu/runtime/hooks.h"
#include "harness/fail.h"

void *load_own_kernel(const char *source)
{
    const struct driver *driver = fpi_gpu_driver();
    struct card card;
    struct image image;
    void *kernel = NULL;
    require_driver(driver->describe(0, &card));
    require_driver(driver->compile(source, card.architecture, &image));
    require_driver(driver->load(&image, 0, &kernel));
    free(image.bytes);
    return kernel;
}

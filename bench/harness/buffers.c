#include "harness/buffers.h"

#include "gpu/runtime/device.h"
#include "harness/fail.h"

/* One more than asked for, so that `words` may be 0. */
uint32_t *filled_device_words(size_t words, uint32_t word)
{
    void *address = NULL;
    require_driver(fpi_driver->allocate(&address, 4 * (words + 1), NULL));
    require_driver(fpi_driver->fill(address, word, words + 1, NULL));
    return address;
}

uint32_t *device_words(size_t words)
{
    return filled_device_words(words, 0x5eed5eed);
}

void free_device_words(const void *device)
{
    fpi_driver->release((void *)device, NULL);
}

uint32_t *pinned_words(size_t words)
{
    void *address = NULL;
    require_driver(fpi_driver->allocate_pinned(&address, 4 * words));
    return address;
}

void free_pinned_words(uint32_t *pinned)
{
    fpi_driver->release_pinned(pinned);
}

void copy_up(uint32_t *device, const uint32_t *pinned, size_t words)
{
    require_driver(fpi_driver->copy_to_device(device, pinned, 4 * words, NULL));
    require_driver(fpi_driver->wait_stream(NULL));
}

void copy_down(uint32_t *pinned, const uint32_t *device, size_t words)
{
    require_driver(fpi_driver->copy_to_host(pinned, device, 4 * words, NULL));
    require_driver(fpi_driver->wait_stream(NULL));
}

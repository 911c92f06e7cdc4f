#include "harness/meter.h"

#include <limits.h>

#include "gpu/runtime/device.h"
#include "harness/suite.h"

enum { MOST_BLOCKS = 256 };

static struct meter {
    const struct driver *real;
    struct driver metered;
    struct {
        void *address;
        size_t bytes;
    } blocks[MOST_BLOCKS];
    size_t ration, held, peak, residencies;
} meter;

static size_t find_block(const void *address)
{
    size_t n = 0;
    while (n < MOST_BLOCKS && meter.blocks[n].address != address) n++;
    return n;
}

/* The real driver is made to refuse, so that the failure is its own. */
static fpa_status_t allocate_metered(void **address, size_t bytes, void *stream)
{
    const fpa_status_t status =
        meter.real->allocate(address, bytes > meter.ration - meter.held ? SIZE_MAX : bytes, stream);
    if (status != FPA_OK) return status;
    const size_t n = find_block(NULL);
    REQUIRE(n < MOST_BLOCKS, "a call holds over %d blocks of memory", MOST_BLOCKS);
    meter.blocks[n].address = *address;
    meter.blocks[n].bytes = bytes;
    meter.held += bytes;
    if (meter.held > meter.peak) meter.peak = meter.held;
    return FPA_OK;
}

static void release_metered(void *address, void *stream)
{
    const size_t n = find_block(address);
    if (address && n < MOST_BLOCKS) {
        meter.held -= meter.blocks[n].bytes;
        meter.blocks[n].address = NULL;
    }
    meter.real->release(address, stream);
}

static fpa_status_t count_resident_metered(void *kernel, unsigned threads, size_t shared, int *blocks)
{
    meter.residencies++;
    return meter.real->count_resident_blocks(kernel, threads, shared, blocks);
}

int metered_products_left = INT_MAX;

static fpa_status_t multiply_metered(const struct matrix_product *product, void *stream)
{
    if (product->batches > 0 && metered_products_left-- <= 0) return FPI_FAIL(FPA_EDEVICE, "the shape is refused");
    return meter.real->multiply_matrices(product, stream);
}

void begin_metering(size_t ration)
{
    meter = (struct meter){.real = fpi_driver, .metered = *fpi_driver, .ration = ration};
    meter.metered.allocate = allocate_metered;
    meter.metered.release = release_metered;
    meter.metered.count_resident_blocks = count_resident_metered;
    meter.metered.multiply_matrices = multiply_metered;
    fpi_driver = &meter.metered;
}

void end_metering(const char *what)
{
    fpi_driver = meter.real;
    EXPECT(meter.held == 0, "%s kept %zu bytes from the pool", what, meter.held);
}

size_t metered_peak(void)
{
    return meter.peak;
}

size_t metered_residencies(void)
{
    return meter.residencies;
}

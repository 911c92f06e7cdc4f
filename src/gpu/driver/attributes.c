#include "gpu/driver/attributes.h"

#include "gpu/driver/libcuda.h"

/* The multiply-adds of one SM in a cycle, which the driver does not report: NVIDIA's nominal figures. A row holds from
 * its architecture up to the next row's. */
static const struct pipes {
    int architecture, fp32, int8;
} pipes[] = {
    {0, 64, 256}, /* Volta's tensor cores have no integers */
    {75, 64, 1024},   {80, 64, 2048},  {86, 128, 1024},  {90, 128, 4096},
    {100, 128, 8192}, {103, 128, 256}, {110, 128, 1024},
};

static const struct pipes *pipes_of(int architecture)
{
    size_t row = sizeof pipes / sizeof *pipes - 1;
    while (row > 0 && pipes[row].architecture > architecture) row--;
    return &pipes[row];
}

fpa_status_t fpi_query_attribute(CUdevice device, CUdevice_attribute attribute, int *value)
{
    return fpi_libcuda_check(fpi_libcuda.device_attribute(value, attribute, device), "query the card");
}

/* For an attribute that only guides plans. It is 0, for unknown, if the driver does not give it. */
static int hint(CUdevice device, CUdevice_attribute attribute)
{
    int value = 0;
    return fpi_libcuda.device_attribute(&value, attribute, device) == CUDA_SUCCESS && value > 0 ? value : 0;
}

static void add_hints(CUdevice device, struct card *card)
{
    card->shared_per_processor = (size_t)hint(device, CU_DEVICE_ATTRIBUTE_MAX_SHARED_MEMORY_PER_MULTIPROCESSOR);
    card->reserved_shared = (size_t)hint(device, CU_DEVICE_ATTRIBUTE_RESERVED_SHARED_MEMORY_PER_BLOCK);
    card->threads_per_processor = hint(device, CU_DEVICE_ATTRIBUTE_MAX_THREADS_PER_MULTIPROCESSOR);
    card->blocks_per_processor = hint(device, CU_DEVICE_ATTRIBUTE_MAX_BLOCKS_PER_MULTIPROCESSOR);

    /* Clocks are in kHz, and memory moves a bus's width twice in a cycle. */
    card->clock = 1e3 * hint(device, CU_DEVICE_ATTRIBUTE_CLOCK_RATE);
    card->bandwidth = 2e3 * hint(device, CU_DEVICE_ATTRIBUTE_MEMORY_CLOCK_RATE) *
                      hint(device, CU_DEVICE_ATTRIBUTE_GLOBAL_MEMORY_BUS_WIDTH) / 8;

    const int ratio = hint(device, CU_DEVICE_ATTRIBUTE_SINGLE_TO_DOUBLE_PRECISION_PERF_RATIO);
    card->fp64_rate = ratio ? pipes_of(card->architecture)->fp32 / ratio : 0;
    card->int8_rate = pipes_of(card->architecture)->int8;
}

fpa_status_t fpi_query_card(CUdevice device, struct card *card)
{
    int major, minor, cache, shared, watchdog;
    *card = (struct card){0};
    FPI_TRY(
        fpi_libcuda_check(fpi_libcuda.device_name(card->name, (int)sizeof card->name - 1, device), "name the card"));
    FPI_TRY(fpi_libcuda_check(fpi_libcuda.device_memory(&card->memory, device), "query the card"));
    FPI_TRY(fpi_query_attribute(device, CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR, &major));
    FPI_TRY(fpi_query_attribute(device, CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MINOR, &minor));
    FPI_TRY(fpi_query_attribute(device, CU_DEVICE_ATTRIBUTE_MULTIPROCESSOR_COUNT, &card->processors));
    FPI_TRY(fpi_query_attribute(device, CU_DEVICE_ATTRIBUTE_L2_CACHE_SIZE, &cache));
    FPI_TRY(fpi_query_attribute(device, CU_DEVICE_ATTRIBUTE_MAX_SHARED_MEMORY_PER_BLOCK_OPTIN, &shared));
    FPI_TRY(fpi_query_attribute(device, CU_DEVICE_ATTRIBUTE_KERNEL_EXEC_TIMEOUT, &watchdog));
    card->architecture = 10 * major + minor;
    card->cache = (size_t)cache;
    card->shared_per_block = (size_t)shared;
    card->has_watchdog = watchdog != 0;
    add_hints(device, card);
    return FPA_OK;
}

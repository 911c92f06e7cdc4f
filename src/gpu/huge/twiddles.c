#include "gpu/huge/twiddles.h"

#include <pthread.h>

#include "core/thread.h"
#include "gpu/huge/number.h"

/* 2^64 modulo P. */
static const uint64_t RADIX = UINT32_MAX;

static uint64_t multiply(uint64_t a, uint64_t b)
{
    return (uint64_t)((unsigned __int128)a * b % FIELD_PRIME);
}

uint64_t fpi_transform_scale(uint64_t length)
{
    return multiply(multiply(RADIX, RADIX), FIELD_PRIME - (FIELD_PRIME - 1) / length);
}

/* Writes the three tables of powers of the root of unity, in Montgomery form. They are far smaller than a staging
 * buffer, so one call covers them all. */
static void write_tables(void *context, size_t first, size_t count, const struct place *host)
{
    (void)context, (void)first;
    uint64_t *words = host->values;
    uint64_t root = ROOT_OF_UNITY;
    uint64_t power = 1;
    for (size_t i = 0; i < count; i++) {
        if (i == ANGLE_DIGITS || i == 2 * (size_t)ANGLE_DIGITS) {
            root = power;
            power = 1;
        }
        words[i] = multiply(power, RADIX);
        power = multiply(power, root);
    }
}

/* Waits for the upload, since any stream may use the tables next. */
static fpa_status_t make_tables(void *_Atomic *made)
{
    void *tables = NULL;
    FPI_TRY(fpi_driver->allocate(&tables, ROOT_WORDS * sizeof(uint64_t), fpi_thread.stream));
    fpa_status_t status = fpi_stage_up(&(struct span){{.values = tables}, ROOT_WORDS, .value_size = sizeof(uint64_t)},
                                       write_tables, NULL);
    if (status == FPA_OK) status = fpi_driver->wait_stream(fpi_thread.stream);
    if (status == FPA_OK)
        *made = tables;
    else
        fpi_driver->release(tables, fpi_thread.stream);
    return status;
}

fpa_status_t fpi_roots(const uint64_t **roots)
{
    static void *_Atomic tables[MAX_DEVICES];
    static pthread_mutex_t making = PTHREAD_MUTEX_INITIALIZER;
    fpa_status_t status = FPA_OK;
    if (!tables[fpi_thread.device]) {
        pthread_mutex_lock(&making);
        if (!tables[fpi_thread.device]) status = make_tables(&tables[fpi_thread.device]);
        pthread_mutex_unlock(&making);
    }
    *roots = tables[fpi_thread.device];
    return status;
}

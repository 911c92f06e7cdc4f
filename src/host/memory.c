#include "host/memory.h"

#include <stdbool.h>
#include <stdlib.h>

#include "core/limits.h"
#include "core/parallel.h"
#include "core/thread.h"

/* Finding the free memory reads several files, so it is done only when a *credit* is used up. The credit is
 * 1 / CREDIT_PART of the free memory, up to MOST_CREDIT, which takes far longer to touch than the files take to
 * read. */
enum { FIRST_CREDIT = 1 << 20, MOST_CREDIT = 64 << 20, CREDIT_PART = 16 };

/* The ranks of a job allocate at the same moment, and each sees all the free memory as its own. So a block's pages are
 * touched in rounds of about 1 / ROUND_PART of the free memory, which is checked again after each. */
enum { ROUND_PART = 256, LEAST_ROUND = 1 << 20, PAGE = 4096, PAGE_NANOSECONDS = 1000 };

/* The bytes that may be allocated before the next check, so that small arrays cannot add up unseen. */
static _Atomic ptrdiff_t credit = FIRST_CREDIT;

static size_t least(size_t a, size_t b)
{
    return a < b ? a : b;
}

static bool is_on_credit(size_t bytes)
{
    return bytes <= MOST_CREDIT && (ptrdiff_t)bytes <= credit;
}

static size_t renew_credit(size_t resident)
{
    const size_t left = least(resident, fpi_address_space_left());
    credit = (ptrdiff_t)least(left / CREDIT_PART, MOST_CREDIT);
    return left;
}

size_t fpi_host_bytes_left(size_t wanted)
{
    return is_on_credit(wanted) ? SIZE_MAX : renew_credit(fpi_resident_memory_left());
}

struct round {
    volatile char *block;
    double from, to; /* the fraction of the block that is touched before and after this round */
    const atomic_bool *stop;
};

/* Each thread touches pages of its own share, so that they land on the NUMA node of the thread that will use them. */
static unsigned take_pages(void *context, size_t first, size_t end)
{
    const struct round *round = context;
    const size_t from = (size_t)(round->from * (double)(end - first)), to = (size_t)(round->to * (double)(end - first));
    for (size_t page = first + from; page < first + to && !fpi_is_stopped(round->stop); page++)
        round->block[page * PAGE] = 0;
    return 0;
}

/* Touches the block's pages, except for the last round, which is left to its user. Returns false if the free memory,
 * *resident, falls under the untouched remainder. */
static bool take_block(void *block, size_t bytes, size_t *resident)
{
    for (size_t taken = 0; bytes - taken <= *resident; *resident = fpi_resident_memory_left()) {
        const size_t more = *resident / ROUND_PART + LEAST_ROUND;
        if (bytes - taken <= more || fpi_is_stopped(fpi_stop_flag())) return true;
        struct round round = {block, (double)taken / (double)bytes, (double)(taken + more) / (double)bytes,
                              fpi_stop_flag()};
        fpi_parallel(bytes / PAGE, PAGE_NANOSECONDS, take_pages, &round);
        taken += more;
    }
    return false;
}

fpa_status_t fpi_host_allocate(void **address, size_t bytes)
{
    size_t resident = SIZE_MAX;
    if (!is_on_credit(bytes)) {
        resident = fpi_resident_memory_left();
        const size_t left = renew_credit(resident);
        if (bytes > left) return FPI_FAIL(FPA_ENOMEM, "the host has %zu bytes of memory left", left);
    }
    void *block = NULL;
    if (posix_memalign(&block, 64, bytes) != 0) return FPI_FAIL(FPA_ENOMEM, "the host is out of memory");
    if (!take_block(block, bytes, &resident)) {
        free(block);
        return FPI_FAIL(FPA_ENOMEM, "other processes or threads have taken the host's memory meanwhile");
    }
    credit -= (ptrdiff_t)bytes;
    *address = block;
    return FPA_OK;
}

/* A thread takes an entry out of its slot for as long as it copies it. Another that misses it meanwhile only makes it
 * again, so no lock is needed, and none is held across a fork. */
#include "api/complex/twiddles.h"

#include <fpc.h>
#include <stdlib.h>

enum { SLOTS = 16 };

static struct twiddles *_Atomic slots[SLOTS];
static atomic_ulong uses, last_use[SLOTS];

static void hold(const struct twiddles *t)
{
    for (int k = 0; k < TWIDDLE_ARRAYS; k++) fpi_array_hold(&t->arrays[k]);
}

void fpi_release_twiddles(struct twiddles *t)
{
    for (int k = 0; k < TWIDDLE_ARRAYS; k++) fpi_array_release(&t->arrays[k]);
}

static void put(size_t slot, struct twiddles *entry)
{
    struct twiddles *old = atomic_exchange(&slots[slot], entry);
    if (old) fpi_release_twiddles(old);
    free(old);
}

bool fpi_find_twiddles(struct twiddles *t)
{
    bool found = false;
    for (size_t slot = 0; slot < SLOTS && !found; slot++) {
        struct twiddles *entry = atomic_exchange(&slots[slot], NULL);
        if (!entry) continue;
        found = entry->length == t->length && entry->prec == t->prec && entry->device == t->device;
        if (found) hold(entry), *t = *entry, last_use[slot] = ++uses;
        put(slot, entry);
    }
    return found;
}

void fpi_keep_twiddles(const struct twiddles *t)
{
    struct twiddles *entry = malloc(sizeof *entry);
    if (!entry) return;
    *entry = *t;
    hold(entry);
    size_t oldest = 0;
    for (size_t slot = 1; slot < SLOTS; slot++)
        if (last_use[slot] < last_use[oldest]) oldest = slot;
    last_use[oldest] = ++uses;
    put(oldest, entry);
}

void fpc_free_cache(void)
{
    for (size_t slot = 0; slot < SLOTS; slot++) put(slot, NULL);
}

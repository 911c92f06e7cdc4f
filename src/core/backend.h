/* A back end holds arrays and runs op lists. A process has one, chosen at its first call. */
#ifndef FPA_CORE_BACKEND_H
#define FPA_CORE_BACKEND_H

#include "core/array.h"

struct matmul;
struct op_list;
struct partials;
struct reduction;
struct row_swaps;

/* Reads or writes elements first to first + count - 1 of a transfer, which lie side by side at the start of `host`. */
typedef void (*fpi_visit)(void *context, size_t first, size_t count, const struct place *host);

/* Elements that lie side by side in a storage. Planes that are null are left out. */
struct span {
    struct place place;
    size_t count;
    size_t value_size; /* bytes */
};

struct backend {
    bool on_host; /* its arrays are host memory */

    /* Memory in the order of this thread's calls. */
    fpa_status_t (*allocate)(void **address, size_t bytes);
    void (*release)(const struct storage *owner, void *address);
    fpa_status_t (*fill)(void *address, uint32_t word, size_t words);

    /* These two visit the span piece by piece, in order, and are done with the host when they return. */
    fpa_status_t (*upload)(const struct span *span, fpi_visit write, void *context);
    fpa_status_t (*download)(const struct span *span, fpi_visit read, void *context);

    fpa_status_t (*run)(const struct op_list *list, uint64_t passes); /* 1 for a plain call */
    fpa_status_t (*reduce)(const struct reduction *reduction);
    fpa_status_t (*matmul)(const struct matmul *product);
    fpa_status_t (*add_partials)(const struct reduction *reduction, const struct partials *partials); /* it waits */
    fpa_status_t (*swap_rows)(const struct row_swaps *swaps);

    /* The rest are null for a back end that has no device. */
    fpa_status_t (*wait)(void);
    fpa_status_t (*get_flags)(unsigned *flags);
    fpa_status_t (*clear_flags)(void);
    fpa_status_t (*switch_to)(int device, void *stream); /* orders what follows after this thread's work so far */
    void (*write_info)(FILE *f);
};

/* Set once the back end is chosen, which it is if there is an array. */
extern const struct backend *fpi_backend;
extern const char *fpi_backend_name;
extern int fpi_device_count;

/* Whether this process was forked from one that had called fpi_watch_forks, as it does before it chooses. */
void fpi_watch_forks(void);
bool fpi_forked(void);

#endif

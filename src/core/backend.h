/* A back end holds arrays and runs op lists. A process has one, chosen at its first call. */
#ifndef FPA_CORE_BACKEND_H
#define FPA_CORE_BACKEND_H

#include "core/array.h"

struct body_run;
struct leaf;
struct locating;
struct matmul;
struct op_list;
struct partials;
struct reduction;
struct row_swaps;
struct line_sweep;
struct butterflies;

/* A transfer's callback. It reads or writes elements first to first + count - 1, which are contiguous at the start of
 * `host`. */
typedef void (*fpi_visit)(void *context, size_t first, size_t count, const struct place *host);

/* Contiguous elements of a storage. Any of the place's values, headers and ternary values that is null is skipped. */
struct span {
    struct place place;
    size_t count;
    size_t value_size;       /* bytes */
    struct storage *storage; /* null for a back end's own memory */
    bool is_secret;          /* the buffer through which it is downloaded is wiped */
};

struct backend {
    bool on_host; /* its arrays are host memory */

    /* Allocation in stream order: the order of this thread's calls. */
    fpa_status_t (*allocate)(void **address, size_t bytes);
    void (*release)(const struct storage *owner, void *address);
    fpa_status_t (*fill)(void *address, uint32_t word, size_t words);

    /* These two call the visitor on the span piece by piece, in order. No call of it comes after they return. */
    fpa_status_t (*upload)(const struct span *span, fpi_visit write, void *context);
    fpa_status_t (*download)(const struct span *span, fpi_visit read, void *context);

    fpa_status_t (*run)(const struct op_list *list, uint64_t passes); /* iterations; 1 for a plain call */
    fpa_status_t (*reduce)(const struct reduction *reduction);
    fpa_status_t (*matmul)(const struct matmul *product);
    fpa_status_t (*add_partials)(const struct reduction *reduction, const struct partials *partials); /* it waits */
    fpa_status_t (*swap_rows)(const struct row_swaps *swaps);
    fpa_status_t (*sweep)(const struct line_sweep *sweep);
    fpa_status_t (*butterflies)(const struct butterflies *pass);
    fpa_status_t (*locate)(const struct locating *locating);

    /* The rest are null for a back end that has no device. */
    fpa_status_t (*run_leaf)(const struct leaf *leaf);
    fpa_status_t (*run_body)(struct body_run *run); /* it waits */
    fpa_status_t (*wait)(void);
    fpa_status_t (*get_flags)(unsigned *flags);
    fpa_status_t (*clear_flags)(void);
    fpa_status_t (*switch_to)(int device, void *stream); /* orders what follows after this thread's work so far */
    void (*write_info)(FILE *f);

    /* Null but for a back end that puts calls off. It runs those on a storage, or if that is null this thread's. */
    fpa_status_t (*catch_up)(struct storage *storage);
};

/* Set when the back end is chosen, which is before any array exists. */
extern const struct backend *fpi_backend;
extern const char *fpi_backend_name;
extern int fpi_device_count;

/* fpi_forked says whether this process was forked from one that had called fpi_watch_forks. The library calls that
 * before it chooses a back end. */
void fpi_watch_forks(void);
bool fpi_forked(void);

#endif

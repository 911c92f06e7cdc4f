/* Resident arrays as the mpfr_t or uint64_t that a native iteration gets. */
#ifndef FPA_API_BODY_VIEWS_H
#define FPA_API_BODY_VIEWS_H

#include "ir/body.h"

struct view {
    struct fpa_array array;
    bool written;
    bool own_limbs;   /* each mpfr_t is from mpfr_init2, as a body needs that swaps it or changes its precision */
    uint64_t digest;  /* of an input when it was opened, by which a body that wrote to it is found out */
    void *elements;   /* null if it is not open */
    mp_limb_t *limbs; /* of all, unless they have their own or are the storage's */
};

/* With `array`, `written` and `own_limbs` set. After a failure it is not open. */
fpa_status_t fpi_open_view(struct view *view);

/* Frees it. First, with `stores`, one that is written or has changed goes to its array, and loses its marks and its
 * ternary values. */
fpa_status_t fpi_close_view(struct view *view, bool stores);

/* Opens a run's views, of which arguments that overlap share one, and gives each array's address. The caller closes the
 * first `argument_count` in any case. */
fpa_status_t fpi_open_views(const struct body_run *run, struct view *views, void **addresses);

#endif

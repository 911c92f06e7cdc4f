/* Kernels that fpa-compile is compiling for this process. See docs/internals/first-run.md. */
#ifndef FPA_GPU_JIT_ORDERS_H
#define FPA_GPU_JIT_ORDERS_H

#include <stdatomic.h>
#include <stdint.h>

#include "gpu/driver/driver.h"

/* It lasts as long as the process. */
struct order {
    const char *name;
    atomic_bool is_done;
    struct image image; /* once it is done; null if the helper has failed, or if its kernel has taken it */

    /* Under the module's lock: */
    uint64_t number;
    bool is_urgent;
    double host_seconds; /* that the CPU has spent in its stead */
    struct order *next;
};

/* Starts the helper if need be. Returns false if there is none. The helper takes an order with the least priority, and
 * finishes it into the cache if this process ends first. */
bool fpi_place_order(struct order *order, const char *name, const char *key, const char *source, int architecture);

/* The orders that a call lacks. */
enum { MOST_AWAITED = 16 };
struct awaited {
    int count;
    struct order *orders[MOST_AWAITED];
    atomic_bool have_come;
    struct awaited *next;
};

/* Adds time that the CPU has spent for lack of them. An order that has cost enough becomes urgent. */
void fpi_charge_orders(const struct awaited *awaited, double seconds);

/* Makes them urgent, and sets `have_come` once all are done. The second call ends that. */
void fpi_watch_orders(struct awaited *awaited);
void fpi_unwatch_orders(struct awaited *awaited);

void fpi_wait_for_orders(struct awaited *awaited);

/* The cores that urgent orders are using. */
int fpi_compiling_cores(void);

#endif

/* Puts a test on the hybrid back end, with a thread in place of fpa-compile that delivers kernels when it is told to. A
 * program that uses this is linked with the --wrap options of meson.build. */
#ifndef FPA_TEST_FIRST_RUN_SCRIPT_H
#define FPA_TEST_FIRST_RUN_SCRIPT_H

#include <stdatomic.h>
#include <stdbool.h>

enum delivery {
    HOLD_ALL,
    DELIVER_URGENT,
    DELIVER_ALL,
    FAIL_ALL, /* each order is answered without an image */
    HANG_UP
};

/* The library finds no kernel in any cache. */
void begin_script(enum delivery first);

/* Returns once the library has seen what that does to the orders so far. */
void change_delivery(enum delivery next);

extern atomic_int orders_received, runs_on_cpu;

/* If the first is over 0, they replace the estimate of an op list's time on the CPU. */
extern double scripted_seconds, scripted_unbroken;

/* The CPU's next op list that can be stopped runs half of its passes, and then all kernels arrive. */
extern bool arrives_midway;

/* If over 0, the kernels that are ordered arrive each time that a loop body's threads have taken this many shares. */
extern atomic_int shares_between_arrivals;

#endif

/* Host threads for loops over elements. */
#ifndef FPA_CORE_PARALLEL_H
#define FPA_CORE_PARALLEL_H

#include <stdatomic.h>
#include <stddef.h>

/* Does elements first to end - 1, and returns the flags that they raise. */
typedef unsigned (*fpi_work)(void *context, size_t first, size_t end);

/* Runs `work` on `count` elements of about `nanoseconds` each, on several threads if that pays, and returns the OR of
 * their flags. The work sees MPFR's widest exponent range. Each thread's own range and MPFR flags are restored
 * afterwards. */
unsigned fpi_parallel(size_t count, double nanoseconds, fpi_work work, void *context);

/* An atomic minimum, for work that looks for the first element of some kind. */
static inline void fpi_lower_to(atomic_size_t *least, size_t i)
{
    for (size_t seen = *least; i < seen && !atomic_compare_exchange_weak(least, &seen, i);) continue;
}

#endif

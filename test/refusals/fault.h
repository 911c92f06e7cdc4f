/* Makes one of the library's allocations or launches fail, and finds what it then leaks. The program is linked with
 * --wrap for the C library's allocators, so MPFR's, GMP's and CUDA's own memory is left alone. */
#ifndef FPA_TEST_FAULT_H
#define FPA_TEST_FAULT_H

#include <stdbool.h>
#include <stddef.h>

enum fault {
    NO_MEMORY, /* on the host or the device */
    NO_LAUNCH, /* a kernel is not compiled, loaded or launched, a copy or a fill is not made, or a wait reports a fault
                */
    FAULTS
};

/* From here, the step of that kind and number fails, counted from 1. */
void plant_fault(enum fault fault, int number);

/* Returns whether it was reached. */
bool end_fault(void);

/* The blocks that were allocated between those two, and are still held. It forgets them. */
size_t take_leaks(void);

#endif

/* The constants and literal numerals of a loop body, as abi/body.h lays them out. */
#ifndef FPA_GPU_BODY_CONSTANTS_H
#define FPA_GPU_BODY_CONSTANTS_H

#include "ir/body.h"

/* `width` is in 32-bit words. This thread's device is current. The memory lasts as long as the process, and is null if
 * the body has no constants. */
fpa_status_t fpi_body_constants(const struct translation *body, int width, const uint32_t **constants);

#endif

/* A driver around the real one, which counts and rations device memory. */
#ifndef FPA_TEST_METER_H
#define FPA_TEST_METER_H

#include <stddef.h>

/* Only what is allocated between these counts, and all of it must be released by the end. */
void begin_metering(size_t ration);
void end_metering(const char *what);

/* The most bytes that were held at once. */
size_t metered_peak(void);

/* How many launches were sized to the blocks that the card holds. Of elementwise calls, only powers are. */
size_t metered_residencies(void);

/* While metering, cuBLASLt seems to refuse all products after this many. */
extern int metered_products_left;

#endif

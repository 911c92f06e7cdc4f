/* The host's share of the arithmetic modulo P: the constants that transforms need. */
#ifndef FPA_GPU_HUGE_TWIDDLES_H
#define FPA_GPU_HUGE_TWIDDLES_H

#include "core/status.h"

/* The tables of abi/huge.h, which are made once for each device. */
fpa_status_t fpi_roots(const uint64_t **roots);

/* 2^128 / length, for a divisor of FULL_TURN. */
uint64_t fpi_transform_scale(uint64_t length);

#endif

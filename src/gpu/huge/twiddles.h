/* The constants of the NTTs, which the host computes modulo the Goldilocks prime P. */
#ifndef FPA_GPU_HUGE_TWIDDLES_H
#define FPA_GPU_HUGE_TWIDDLES_H

#include "core/status.h"

/* Gets this thread's device's tables of twiddle factors (abi/huge.h). They are made on first use. */
fpa_status_t fpi_roots(const uint64_t **roots);

/* 2^128 / length mod P, which undoes the NTT's factor of `length` and two Montgomery reductions. `length` must divide
 * FULL_TURN. */
uint64_t fpi_transform_scale(uint64_t length);

#endif

/* Runs a kernel's blocks on the calling thread, one after another, with a fiber for each lane. */
#ifndef FPA_EMULATOR_PROCESSOR_H
#define FPA_EMULATOR_PROCESSOR_H

#include <stdbool.h>
#include <stdint.h>

#include "core/status.h"
#include "services.h"

enum { WARP_LANES = 32, BLOCK_THREADS_MAX = 1024 };

extern const struct emulator_services fpi_emulator_services;

/* If a test sets this, it is shown what each block leaves in shared memory, which starts as all ones. */
extern void (*fpi_emulator_block_ended)(const void *shared, size_t bytes);

/* `threads` is a multiple of WARP_LANES, from that to BLOCK_THREADS_MAX. A fault ends the launch with FPA_EDEVICE. */
fpa_status_t fpi_emulator_run(const struct emulated_kernel *kernel, unsigned blocks, unsigned threads, size_t shared,
                              const void *parameter);

#endif

/* Chooses the compiler, and the machine's GPUs that it can serve. */
#ifndef FPA_GPU_DRIVER_SELECTION_H
#define FPA_GPU_DRIVER_SELECTION_H

#include "gpu/driver/cuda_abi.h"
#include "gpu/driver/driver.h"

enum { MOST_CARDS = 64 };

struct selection {
    int count;
    struct selected {
        CUdevice handle;
        struct card card;
    } cards[MOST_CARDS];             /* the usable ones, in CUDA's order */
    char left_out[FPI_MESSAGE_SIZE]; /* why the machine's other GPUs are not; empty if it has none */
};

/* Starts CUDA, and fills a selection that is all zeros. It fails if no GPU is usable. */
fpa_status_t fpi_select_cards(struct selection *selection);

#endif

/* What the parts of the GPU back end share: the driver, the devices, and this thread's work on them. */
#ifndef FPA_GPU_RUNTIME_DEVICE_H
#define FPA_GPU_RUNTIME_DEVICE_H

#include "core/backend.h"
#include "gpu/runtime/hooks.h"
#include "ir/op.h"

enum { MAX_DEVICES = 64, QUAD_BYTES = 16 };

extern const struct driver *fpi_driver;
extern struct card fpi_cards[MAX_DEVICES];

/* The properties of this thread's GPU. */
const struct card *fpi_card(void);

/* Makes a device current, until fpi_driver->leave. It is refused in a forked process. */
fpa_status_t fpi_enter(int device, void **saved);

/* The rest need this thread's device to be current. */

/* The *flag word* is the word of device memory in which this thread's kernels raise flags. fpi_flag_word allocates it
 * on first use, and fpi_read_flag_word waits for the thread's stream. The word of their rare branches follows it. */
fpa_status_t fpi_flag_word(uint32_t **word);
bool fpi_has_flag_word(void);                              /* this one needs no device */
fpa_status_t fpi_read_flag_word(int word, unsigned *bits); /* FLAG_WORD or RARE_WORD */
fpa_status_t fpi_clear_flag_word(void);

/* The back end's upload and download (core/backend.h), and the download of one 32-bit word. */
fpa_status_t fpi_stage_up(const struct span *span, fpi_visit write, void *context);
fpa_status_t fpi_stage_down(const struct span *span, fpi_visit read, void *context);
fpa_status_t fpi_read_word(uint32_t *address, uint32_t *word);

/* Elements first to end - 1 of a list, in row-major order. */
struct index_range {
    size_t first, end;
};

#endif

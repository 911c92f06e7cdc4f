/* The device memory of one attempt at a loop body: copies of the host's arrays, the report, the iterations' states, and
 * what resident arrays held before. This thread's device is current. */
#ifndef FPA_GPU_BODY_BLOCK_H
#define FPA_GPU_BODY_BLOCK_H

#include "gpu/body/floats.h"
#include "gpu/body/source.h"
#include "gpu/jit/work.h"

/* The parts of a block, in order. The middle three are small, and have a mirror on the host, so that all of them take
 * one copy up and one down. */
enum zone { LARGE_INPUTS, SMALL_INPUTS, REPORT_ZONE, SMALL_OUTPUTS, LARGE_OUTPUTS, ZONES };

struct piece {
    enum zone zone;
    size_t offset, bytes; /* the offset is from the start of the zone */
    struct host_floats floats;
    struct fpa_array dense; /* a resident array, or else its own copy, which is dense and has no ternary values */
};

struct block {
    struct work work;
    struct body_run *run;
    struct body_settings settings; /* as far as the run and its arguments decide them */
    int bits;                      /* the precision that the arrays ask for */
    struct body_launch launch;     /* all but the kernel's part */

    char *device, *mirror;
    size_t starts[ZONES + 1];
    struct piece pieces[BODY_ARGUMENTS_MAX], states;
    bool saved; /* resident arrays may have changed */
};

/* Copies everything up. `room_bits` is as in struct needs. Failures are in work.status, and the block must be closed in
 * any case. */
void fpi_open_block(struct block *block, struct body_run *run, int room_bits);

/* Under an attempt, orders the kernels that written resident arrays need, so that they compile beside the body. */
void fpi_look_up_copies(struct block *block);

/* Keeps what the written resident arrays hold, and takes their marks away. Until then the attempt can turn back. */
void fpi_save_resident(struct block *block);

/* Waits for the launches. If iterations have left, it also brings their states to the run. With `clears`, the report
 * starts again. */
struct body_report fpi_read_report(struct block *block, bool clears);

/* Gives the arrays the results, once the report is read. */
void fpi_commit_block(struct block *block);

/* If the block was not committed, every array is as it was before. */
fpa_status_t fpi_close_block(struct block *block);

#endif

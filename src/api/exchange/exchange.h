/* All that libfpa-mpi needs from libfpa: packing elements into words, and sums whose terms several processes hold. It
 * passes only handles, and casts those of integers to handles of floats. */
#ifndef FPA_API_EXCHANGE_EXCHANGE_H
#define FPA_API_EXCHANGE_EXCHANGE_H

#include <stdbool.h>

#include "abi/protocol.h"
#include "api/stale.h"
#include "core/shape.h"

/* The handle of an array of integers, for these calls. Null stays null. */
#define AS_FLOATS(x) ((x) ? &(const struct fpa_handle){(x)->array} : NULL)

/* Moves this thread to device number `turn` modulo the count of devices. */
FPI_SHARED fpa_status_t fpi_take_turn(int turn);

/* ---- Elements as words ---- */

/* What a sender or receiver needs to know of an array. */
struct outline {
    struct shape shape;
    fpa_prec_t prec; /* or the width */
    size_t words;    /* of a packed element: at most 2^29 */
    size_t batch;    /* elements to move at once: as many as fit 16 MiB, and at least 1 */
};

/* Checks x as a source, or if `written` as a destination, and describes it. It is refused during a recording. */
FPI_SHARED fpa_status_t fpi_take_outline(struct outline *outline, const char *name, fpa_srcptr x, enum format format,
                                         bool written);

/* Room for a batch, or for `count` elements if that is less. The caller frees it. */
FPI_SHARED fpa_status_t fpi_allocate_batch(uint32_t **words, const struct outline *outline, size_t count);

/* Copies `count` elements, from row-major index `first` on, to or from packed words, bit for bit. Unpacking sets
 * ternary values to 0, and then rounds to nearest into r's exponent range, if it has one. Nothing else raises a flag.
 */
FPI_SHARED fpa_status_t fpi_pack(uint32_t *words, fpa_srcptr x, size_t first, size_t count);
FPI_SHARED fpa_status_t fpi_unpack(fpa_srcptr r, size_t first, size_t count, const uint32_t *words);

/* If x shares an element with r, initialises the empty handle `copy` as a copy of x. Otherwise it stays empty. */
FPI_SHARED fpa_status_t fpi_copy_if_shared(fpa_ptr copy, fpa_srcptr x, fpa_srcptr r);

/* ---- Sums in parts ---- */

/* The arguments of fpa_dot, or of fpa_sum, whose x is a. */
struct sum_call {
    bool dot;
    fpa_srcptr r, a, b;
    fpa_rm_t mode;
};

/* The processes, this one among them. */
struct peers {
    int count;
    /* An all-reduce: replaces `count` partials, of `words` each, with their fpi_merge_partials over all processes. */
    fpa_status_t (*combine)(void *context, uint64_t *partials, size_t count, size_t words);
    void *context;
};

/* Adds `count` partials (abi/protocol.h) of `words` each to `into`. It is exact, associative and commutative. */
FPI_SHARED void fpi_merge_partials(uint64_t *into, const uint64_t *others, size_t count, size_t words);

FPI_SHARED fpa_status_t fpi_check_sum(const struct sum_call *call);

/* Runs the sum or dot over the terms of all the processes. If they agree on r's shape, the precisions, the mode and the
 * options, each calls `combine` as often as the others, unless it fails first. */
FPI_SHARED fpa_status_t fpi_sum_parts(const struct sum_call *call, const struct peers *peers);

#endif

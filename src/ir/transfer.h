/* Moving elements between an array and the host, on several threads. */
#ifndef FPA_IR_TRANSFER_H
#define FPA_IR_TRANSFER_H

#include "core/backend.h"
#include "ir/op.h"

/* Converts elements first to end - 1 of the array, which lie side by side from the start of `host`, in the stored
 * format. Returns the flags to raise. It runs as fpi_parallel's work does. */
typedef unsigned (*fpi_convert)(void *context, size_t first, size_t end, const struct place *host);

/* `write` sets every plane that is not null. */
fpa_status_t fpi_upload(const struct fpa_array *x, fpi_convert write, void *context);

/* `read` gets the values and the headers. */
fpa_status_t fpi_download(const struct fpa_array *x, fpi_convert read, void *context);

/* The same for a dense array, whose values it leaves in no buffer. */
fpa_status_t fpi_download_secret(const struct fpa_array *x, fpi_convert read, void *context);

fpa_status_t fpi_download_ternary(const struct fpa_array *x, int8_t *out);

/* An array of machine numbers that stands for a host buffer: one that holds the buffer's values, or one that is to be
 * written and then delivered. The caller releases it. */
fpa_status_t fpi_buffer_as_source(struct fpa_array *x, enum format format, const void *buffer, struct shape shape);
fpa_status_t fpi_buffer_as_result(struct fpa_array *x, enum format format, void *buffer, struct shape shape);
fpa_status_t fpi_buffer_deliver(const struct fpa_array *x, void *buffer);

/* Runs an operation that gives an int32_t for each element of a shape, which is not empty, and shows `read` those
 * numbers in order, on this thread. The sources broadcast to the shape. It waits. */
fpa_status_t fpi_inspect(enum opcode code, const struct operand *sources, struct shape shape, fpi_visit read,
                         void *context);

/* The place `elements` further on, among values of `value_size` bytes. */
struct place fpi_place_after(struct place place, ptrdiff_t elements, size_t value_size);

#endif

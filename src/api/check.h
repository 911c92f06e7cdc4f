/* The argument checks that all calls share. `name` is the parameter's name in the public header. */
#ifndef FPA_API_CHECK_H
#define FPA_API_CHECK_H

#include "core/array.h"

/* C compilers may only warn of one kind of handle in the place of another. So whatever a handle leads to starts with a
 * pointer to a storage, which for a curve is null. */
static inline bool fpi_holds_array(fpa_srcptr x)
{
    return x && x->array && *(struct storage *const *)(const void *)x->array;
}

/* The handle holds an array. */
fpa_status_t fpi_check_handle(const char *name, fpa_srcptr x);

/* The array also has that format. */
fpa_status_t fpi_check_kind(const char *name, fpa_srcptr x, enum format format);

/* Its memory is also within reach of a call by this thread, which may be recording. Its values may be stale. */
fpa_status_t fpi_check_reachable(const char *name, fpa_srcptr x, enum format format);

/* It is within reach, and may be read: it is not stale. In a recording that is left to each run. */
fpa_status_t fpi_check_operand(const char *name, fpa_srcptr x, enum format format);

/* It may be read at once, by a call that cannot be recorded. */
fpa_status_t fpi_check_array(const char *name, fpa_srcptr x, enum format format);

/* `im`, which has that name and holds an array, has the shape of its real part `re`, if that holds one too. */
FPI_SHARED fpa_status_t fpi_check_part_shapes(const char *name, fpa_srcptr re, fpa_srcptr im);

/* It repeats no element, and so may be written. */
fpa_status_t fpi_check_writable(const char *name, const struct fpa_array *x);

/* It is within reach and may be written, by a call that does not read it. */
fpa_status_t fpi_check_destination(const char *name, fpa_srcptr x, enum format format);

fpa_status_t fpi_check_not_recording(void);

/* Gives the shape that a caller's rank and extents describe, with strides of 0. */
fpa_status_t fpi_take_shape(struct shape *shape, int rank, const size_t *extents);

/* Turns a caller's axis of x into the number that struct shape has for it. */
fpa_status_t fpi_take_axis(int *axis, const struct fpa_array *x);

fpa_status_t fpi_check_index(size_t i, const char *name, const struct fpa_array *x);
fpa_status_t fpi_check_mode(fpa_rm_t mode);
fpa_status_t fpi_check_prec(fpa_prec_t prec);

/* The base of text to be read, which may be 0, and of text to be written. */
fpa_status_t fpi_check_input_base(int base);
fpa_status_t fpi_check_output_base(int base);

/* A buffer of no entries may be null. */
fpa_status_t fpi_check_buffer(const char *name, const void *buffer, size_t count);

#endif

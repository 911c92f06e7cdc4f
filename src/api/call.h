/* What the public calls share: check the arguments, and submit one operation. */
#ifndef FPA_API_CALL_H
#define FPA_API_CALL_H

#include "api/check.h"
#include "api/range.h"
#include "api/stale.h"
#include "ir/op.h"

/* A source as the caller gave it: a handle, or else one machine number. */
struct argument {
    const char *name;
    fpa_srcptr handle;
    enum format format; /* that the array must have, or of the number */
    const void *number;
    fpa_srcptr real_part; /* beside an imaginary part, which must have its shape */
};

#define ARRAY(x) ((struct argument){.name = #x, .handle = (x), .format = FORMAT_REAL})
#define NUMBER(x, its_format) ((struct argument){.name = #x, .format = (its_format), .number = &(x)})
#define WORD(x) ((struct argument){.name = #x, .format = FORMAT_WORD, .number = &(const uint64_t){(uint64_t)(x)}})
#define SOURCES(...) ((const struct argument[]){__VA_ARGS__})

/* The whole of a public call whose result is an array of floats. It reports its own failure. */
fpa_status_t fpi_call(const char *call, enum opcode code, fpa_srcptr r, const struct argument *sources, fpa_rm_t mode);

/* The same for two arrays of floats. */
fpa_status_t fpi_call_to_pair(const char *call, enum opcode code, struct argument first, struct argument second,
                              const struct argument *sources, fpa_rm_t mode);

/* The same for an array x that is also the first source. */
fpa_status_t fpi_call_in_place(const char *call, enum opcode code, const struct argument *sources, fpa_rm_t mode);

/* The same for an array of any format, without the report. */
fpa_status_t fpi_call_to_array(enum opcode code, fpa_srcptr r, enum format format, const struct argument *sources,
                               fpa_rm_t mode);

/* The whole of a public call whose results are machine numbers for the host, in the shape that the sources broadcast
 * to. */
fpa_status_t fpi_call_to_host(const char *call, enum opcode code, const char *name, void *out, enum format format,
                              const struct argument *sources, fpa_rm_t mode);

/* The same without the report. */
fpa_status_t fpi_call_to_buffer(enum opcode code, const char *name, void *out, enum format format,
                                const struct argument *sources, fpa_rm_t mode);

/* Checks sources, and that they broadcast to a result, and gives their operands. */
fpa_status_t fpi_take_sources(struct operand *operands, const struct argument *sources, int count,
                              const char *result_name, const struct operand *result);

/* Checks a call with two results, either of which may be null, and gives its operands. */
fpa_status_t fpi_take_pair(struct operand *operands, enum opcode code, struct argument first, struct argument second,
                           const struct argument *sources);

/* The same for the two results alone. */
fpa_status_t fpi_take_results(struct operand *operands, struct argument first, struct argument second);

/* r has that format and may be written, in that mode, by a call that can be recorded. */
fpa_status_t fpi_check_result(fpa_srcptr r, enum format format, fpa_rm_t mode);

/* The same for a call that has a buffer with an entry for each of r's elements. */
fpa_status_t fpi_check_import(fpa_srcptr r, enum format format, const void *buffer, fpa_rm_t mode);

/* fpa_init_temp, fpa_init_shape, fpa_init_strided and fpa_advance, without their reports. */
fpa_status_t fpi_init_temp(fpa_ptr t, fpa_prec_t prec);
fpa_status_t fpi_init(fpa_ptr r, struct shape shape, fpa_prec_t prec);
fpa_status_t fpi_init_view(fpa_ptr v, fpa_srcptr handle, enum format format, size_t first, int rank,
                           const size_t *extents, const ptrdiff_t *steps);
fpa_status_t fpi_advance(fpa_srcptr view, ptrdiff_t elements);

/* For a call's intermediate results: a temporary in a recording, and otherwise an array with undefined values. */
fpa_status_t fpi_init_intermediate(fpa_ptr t, struct shape shape, fpa_prec_t prec);

/* Gives an empty handle a new array, whose values are undefined; and makes one of no elements a temporary. */
fpa_status_t fpi_new_array(struct fpa_array **x, enum format format, fpa_prec_t prec, struct shape shape);
void fpi_make_temporary(struct fpa_array *x);

/* For a divisor with these significant bits, moved up to 64 bits as d: 2^128 / d, from below and without its top bit.
 */
uint64_t fpi_word_reciprocal(uint64_t bits);

/* The word of OP_SCALE for a shift. */
int64_t fpi_clamped_shift(__int128 shift);

#endif

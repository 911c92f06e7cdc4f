/* What the float calls share: check the arguments, and submit one operation. */
#ifndef FPA_FPA_CALL_H
#define FPA_FPA_CALL_H

#include "core/check.h"
#include "core/op.h"

/* A source as the caller gave it: a handle, or else one machine number. */
struct argument {
    const char *name;
    fpa_srcptr handle;
    enum format format;
    const void *number;
};

#define ARRAY(x) ((struct argument){.name = #x, .handle = (x), .format = FORMAT_REAL})
#define NUMBER(x, its_format) ((struct argument){.name = #x, .format = (its_format), .number = &(x)})
#define SOURCES(...) ((const struct argument[]){__VA_ARGS__})

/* The whole of a public call whose result is an array. It reports its own failure. */
fpa_status_t fpi_call(const char *call, enum opcode code, fpa_ptr r, const struct argument *sources, fpa_rm_t mode);

/* The same, where the results are machine numbers for the host, in the shape that the sources broadcast to. */
fpa_status_t fpi_call_to_host(const char *call, enum opcode code, const char *name, void *out, enum format format,
                              const struct argument *sources, fpa_rm_t mode);

/* r may be written, in that mode, by a call that can be recorded. */
fpa_status_t fpi_check_result(fpa_srcptr r, fpa_rm_t mode);

/* The same for a call that has a buffer with an entry for each of r's elements. */
fpa_status_t fpi_check_import(fpa_srcptr r, const void *buffer, fpa_rm_t mode);

/* fpa_init_matrix and fpa_init_temp, without their reports. */
fpa_status_t fpi_init_temp(fpa_ptr t, fpa_prec_t prec);
fpa_status_t fpi_init(fpa_ptr r, size_t rows, size_t cols, fpa_prec_t prec);

#endif

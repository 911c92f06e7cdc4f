/* What the public calls on complex arrays share. */
#ifndef FPA_API_COMPLEX_CALL_H
#define FPA_API_COMPLEX_CALL_H

#include <fpc.h>

#include "api/call.h"

/* Part 0 is the real one. A null handle has null parts. */
static inline fpa_ptr fpi_part(fpc_srcptr z, int part)
{
    return !z ? NULL : (fpa_ptr)(part == 0 ? z->re : z->im);
}

static inline fpa_rm_t fpi_part_mode(mpc_rnd_t mode, int part)
{
    return (fpa_rm_t)(part == 0 ? MPC_RND_RE(mode) : MPC_RND_IM(mode));
}

/* The parts of a complex array, and of a machine number that is real, as arguments. */
#define RE(z) ((struct argument){.name = #z "->re", .handle = fpi_part(z, 0), .format = FORMAT_REAL})
#define IM(z)                                                                                                          \
    ((struct argument){.name = #z "->im", .handle = fpi_part(z, 1), .format = FORMAT_REAL, .real_part = fpi_part(z, 0)})
#define PARTS(z) RE(z), IM(z)
#define ZERO ((struct argument){.name = "0", .format = FORMAT_UINT64, .number = &(const uint64_t){0}})

/* The end of a public call that writes r, whose `work` is made of public calls on floats. */
#define WRITING(r, work) fpi_report_complex(__func__, AS_STEPS(work), r)

static inline fpa_status_t fpi_report_complex(const char *call, fpa_status_t status, fpc_srcptr r)
{
    return fpi_report_writes(call, status, fpi_part(r, 0), fpi_part(r, 1));
}

fpa_status_t fpi_check_complex_mode(mpc_rnd_t mode);

/* The parts may be written, in that mode, by a call that can be recorded. */
fpa_status_t fpi_check_parts_as_result(struct argument re, struct argument im, mpc_rnd_t mode);

/* The same for r in a call that has a buffer, with that name, with an entry for each element. */
fpa_status_t fpi_check_complex_import(fpc_ptr r, const char *name, const void *v, mpc_rnd_t mode);

/* They may be read at once, by a call that cannot be recorded. */
fpa_status_t fpi_check_parts(struct argument re, struct argument im);

/* Checks and submits a row COMPLEX of the table with two results. */
fpa_status_t fpi_submit_complex(enum opcode code, fpc_srcptr r, const struct argument *sources, mpc_rnd_t mode);

/* One operation on floats, which gives one part of a result. */
struct part_step {
    enum opcode code;
    struct argument sources[3];
};
#define STEP_OF(code, ...) ((struct part_step){OP_##code, {__VA_ARGS__}})

/* Checks and submits one for each part. */
fpa_status_t fpi_submit_by_parts(fpc_srcptr r, struct part_step re, struct part_step im, mpc_rnd_t mode);

/* The whole of a public call whose arguments include r and rnd. */
#define WHOLE(code, ...)                                                                                               \
    fpi_report_complex(__func__, fpi_submit_complex(OP_COMPLEX_##code, r, SOURCES(__VA_ARGS__), rnd), r)
#define BY_PARTS(re, im) fpi_report_complex(__func__, fpi_submit_by_parts(r, re, im, rnd), r)

/* If writing r may change *source, makes `copy` a copy of it, and points *source to that. The caller clears it. */
fpa_status_t fpi_spare_source(fpa_srcptr *source, fpa_ptr copy, fpa_srcptr r);

/* The table of text for a complex array with this part: two columns for each element, and a row for each if it is
 * plain. */
static inline struct shape fpi_table_shape(const struct fpa_array *part)
{
    const size_t rows = fpi_count_from(&part->shape, ROW_AXIS);
    return rows == 1 ? fpi_matrix(fpi_cols(part), 2) : fpi_matrix(rows, 2 * fpi_cols(part));
}

#endif

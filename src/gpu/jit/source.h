/* The text of kernels. It is only glue: constants, and one call for each operation. No text of a user's enters it. */
#ifndef FPA_GPU_JIT_SOURCE_H
#define FPA_GPU_JIT_SOURCE_H

#include "gpu/jit/plan.h"

/* What a kernel knows of an operand. */
struct type {
    uint8_t format;
    uint8_t kind;  /* of a modulus */
    uint16_t size; /* the parts of an integer, or the limbs of a modulus's R */
};

struct type fpi_type_of(const struct operand *operand, const struct plan *plan);

/* All that decides the kernel of a plain call. It has no padding, so its bytes can be compared. */
struct recipe {
    struct plan plan;
    int code;
    struct type types[MAX_OPERANDS];
};

/* The text is from malloc. */
fpa_status_t fpi_plain_source(const struct recipe *recipe, char **source);

/* The rest is what all kernels' texts share. */

const char *fpi_format_name(enum format format);

/* All up to the first statement. */
void fpi_write_opening(FILE *f, const struct plan *plan, const char *parameter, bool integers);

/* The function that fetches an operand. */
void fpi_write_fetch(FILE *f, struct type type);

/* What is to be stored in an operand, from the variable `r` that an operation gave. `bits` is text for its width. */
void fpi_write_result(FILE *f, enum opcode code, int k, struct type type, const char *bits);

/* The last argument of an operation that has a table, with its comma. */
void fpi_write_room(FILE *f, const struct operation *operation);

/* Ends a stream from open_memstream, which may be null, and frees the text if anything failed. */
fpa_status_t fpi_close_source(FILE *f, char **text);

/* What stands before source k of an operation, which follows and is closed by a parenthesis. */
const char *fpi_operand_opening(enum opcode code, int k, enum format format);

#endif

/* The text of a loop body's kernel. */
#ifndef FPA_GPU_BODY_SOURCE_H
#define FPA_GPU_BODY_SOURCE_H

#include "gpu/jit/plan.h"
#include "ir/body.h"

/* All that decides a body's kernel. It has no padding, so its bytes can be compared. */
struct body_settings {
    struct plan plan;
    int precision;      /* the highest that the layout serves */
    int only_precision; /* of all variables, which the kernel then takes as a constant; or 0 */
    int precision_argument;
    int arena_bytes; /* for variable-length arrays */
    int stack_bytes; /* that recursion may take under the kernel's own frame */
    int frame_bytes; /* the limit on one local array */
    bool survey;     /* it computes nothing, and only reports the precisions and the arena that iterations start with */
    bool checks_indices;
    bool has_range; /* the exponent range is not the kernels' own */
    bool narrows;   /* some numbers have at most NARROW_BITS */
    int argument_count;
    struct argument_settings {
        uint8_t form;
        uint8_t same_as; /* its own number, or that of an earlier argument which is the same array */
        bool written;
        bool is_fixed; /* a null pointer, or a number that is the constant `precision_argument` */
        int prec;      /* of all its floats, or RUN_TIME_PREC; 0 if each has a slot; and -1 if it holds none */
    } arguments[BODY_ARGUMENTS_MAX];
};

/* The caller frees the text. */
fpa_status_t fpi_body_source(const struct translation *body, const struct body_settings *settings, char **source);

#endif

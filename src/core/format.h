/* The types of elements. What an operand is to its operation is its role, in ir/op.h. */
#ifndef FPA_CORE_FORMAT_H
#define FPA_CORE_FORMAT_H

#include <fpa.h>

#include "abi/protocol.h"

struct format_info {
    const char *name; /* of its enumerator, for the text of kernels */
    const char *noun; /* for messages, if a handle can hold it */

    /* For a machine number: its size, and a precision that holds every value exactly. Both are 0 for other types. */
    size_t bytes;
    fpa_prec_t prec;

    /* The other types take `fields` times the quads of their precision or width, plus `extra_quads`. */
    size_t fields, extra_quads;
    bool has_header;
    bool is_integral;           /* on the host it is limbs and a width */
    fpa_prec_t most_group_bits; /* past this it is huge; 0 if it never is */
};

extern const struct format_info fpi_formats[FORMATS];

static inline bool fpi_is_machine_format(enum format format)
{
    return fpi_formats[format].bytes != 0;
}

/* The bytes of one value, without its header. */
static inline size_t fpi_value_size(enum format format, fpa_prec_t prec)
{
    const struct format_info *info = &fpi_formats[format];
    return info->bytes + 16 * (info->fields * (((size_t)prec + 127) / 128) + info->extra_quads);
}

/* Whether integers or moduli of that width are too wide for a group of lanes. */
static inline bool fpi_is_huge(enum format format, fpa_prec_t width)
{
    return fpi_formats[format].most_group_bits != 0 && width > fpi_formats[format].most_group_bits;
}

#endif

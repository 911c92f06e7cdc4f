#include "core/format.h"

#define ROW(format, ...) [format] = {.name = #format, __VA_ARGS__}

const struct format_info fpi_formats[FORMATS] = {
    ROW(FORMAT_REAL, .noun = "floats (fpa_t)", .fields = 1, .has_header = true),
    ROW(FORMAT_DOUBLE, .bytes = 8, .prec = 53),
    ROW(FORMAT_FLOAT, .bytes = 4, .prec = 24),
    ROW(FORMAT_UINT64, .bytes = 8, .prec = 64),
    ROW(FORMAT_INT64, .bytes = 8, .prec = 64),
    ROW(FORMAT_INT32, .bytes = 4, .prec = 32),
    ROW(FORMAT_WORD, .bytes = 8, .prec = 64),
    ROW(FORMAT_INVERSE, .fields = 1, .has_header = true),
    ROW(FORMAT_INTEGER, .noun = "integers (mpa_t)", .fields = 1, .is_integral = true,
        .most_group_bits = GROUP_BITS_MAX),
    ROW(FORMAT_NATURAL, .bytes = 8, .prec = 64),
    ROW(FORMAT_MODULUS, .noun = "moduli (mpa_mod_t)", .fields = MODULUS_FIELDS, .extra_quads = MODULUS_EXTRA_QUADS,
        .is_integral = true, .most_group_bits = GROUP_MODULUS_BITS_MAX),
};

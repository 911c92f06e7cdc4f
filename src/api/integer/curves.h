/* The curves that have names. */
#ifndef FPA_API_INTEGER_CURVES_H
#define FPA_API_INTEGER_CURVES_H

#include "core/array.h"

/* y^2 = x^3 + a x + b modulo p, in hex. */
struct named_curve {
    const char *name;
    enum modulus_kind kind;
    const char *p, *a, *b;
};

enum { NAMED_CURVES = 3 };
extern const struct named_curve fpi_named_curves[NAMED_CURVES];

#endif

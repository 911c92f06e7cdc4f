#include "ir/reduction.h"

/* A factor's terms run along its inner axis, and that axis of the result broadcasts it. */
static struct terms terms_of(const struct fpa_array *factor, int inner, const struct fpa_array *c)
{
    struct terms terms = {*factor, fpi_row(factor->shape.extent[inner])};
    terms.along.stride[COL_AXIS] = factor->shape.stride[inner];
    terms.starts.shape = fpi_broadcast(&factor->shape, &c->shape);
    terms.starts.shape.stride[inner] = 0;
    return terms;
}

struct reduction fpi_dots_of(const struct matmul *product)
{
    return (struct reduction){.kind = REDUCE_DOT,
                              .result = product->c,
                              .a = terms_of(&product->a, COL_AXIS, &product->c),
                              .b = terms_of(&product->b, ROW_AXIS, &product->c),
                              .negates = product->negates,
                              .adds = product->adds,
                              .lower = product->lower,
                              .mode = product->mode,
                              .options = product->options};
}

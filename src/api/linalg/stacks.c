#include "api/linalg/stacks.h"

#include "ir/op.h"

static fpa_status_t create(struct fpa_array *stack, const struct matrix *x, int axis, size_t layers)
{
    const fpa_prec_t re = x->part[0].storage->prec, im = x->part[1].storage->prec;
    struct shape shape = x->part[0].shape;
    if (shape.rank <= axis) shape.rank = axis + 1;
    if (__builtin_mul_overflow(shape.extent[axis], layers, &shape.extent[axis]))
        return FPI_FAIL(FPA_ENOMEM, "no memory holds a copy of a factor of %s elements", SHAPE_TEXT(&x->part[0].shape));
    return fpi_array_create(stack, FORMAT_REAL, re > im ? re : im, shape);
}

/* `count` layers from number `first`, each of which is `extent` long. */
static struct fpa_array layers(struct fpa_array stack, int axis, size_t extent, size_t first, size_t count)
{
    stack.first += (ptrdiff_t)(first * extent) * stack.shape.stride[axis];
    stack.shape.extent[axis] = count * extent;
    return stack;
}

static fpa_status_t fill(const struct fpa_array *stack, int axis, size_t layer, const struct fpa_array *x, bool negates)
{
    const struct fpa_array r = layers(*stack, axis, x->shape.extent[axis], layer, 1);
    return fpi_queue(negates ? OP_NEG : OP_SET, FPA_RNDN,
                     (struct operand[]){fpi_array_operand(&r), fpi_array_operand(x)});
}

fpa_status_t fpi_stack(struct stacks *s, const struct matrix *a, int a_axis, const struct matrix *b, int b_axis,
                       bool conjugates)
{
    FPI_TRY(create(&s->left, a, a_axis, 2));
    FPI_TRY(create(&s->right[0], b, b_axis, 3));
    const struct fpa_array all = s->right[0];
    for (size_t k = 0; k < 2; k++) s->right[k] = layers(all, b_axis, b->part[0].shape.extent[b_axis], k, 2);
    FPI_TRY(fill(&s->left, a_axis, 0, &a->part[1], false));
    FPI_TRY(fill(&s->left, a_axis, 1, &a->part[0], false));
    FPI_TRY(fill(&all, b_axis, 0, &b->part[1], !conjugates));
    FPI_TRY(fill(&all, b_axis, 1, &b->part[0], false));
    return fill(&all, b_axis, 2, &b->part[1], conjugates);
}

void fpi_release_stacks(struct stacks *s)
{
    fpi_array_release(&s->left);
    fpi_array_release(&s->right[0]);
}

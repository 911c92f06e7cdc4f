/* Two reaches meet where a linear equation has a solution in bounded integers. A search with pruning decides that. */
#include "ir/overlap.h"

#include <string.h>

typedef __int128 wide;

/* Far more than any storage's elements, yet safe to add up. */
static const wide BEYOND = (wide)1 << 100;

enum { MOST_TRIES = 100000 };

struct reach fpi_reach(const struct fpa_array *x, const struct shape *whole)
{
    return (struct reach){x->first, fpi_broadcast(&x->shape, whole), fpi_no_axes()};
}

static wide span(wide step, uint64_t count)
{
    const wide whole = step * (wide)(count - 1);
    return whole > BEYOND ? BEYOND : whole < -BEYOND ? -BEYOND : whole;
}

static long clamped(wide x)
{
    return x > PTRDIFF_MAX ? PTRDIFF_MAX : x < PTRDIFF_MIN ? PTRDIFF_MIN : (long)x;
}

static void add_spans(wide ends[2], const struct shape *shape)
{
    for (int axis = 0; axis < shape->rank; axis++)
        if (shape->extent[axis] > 1) ends[shape->stride[axis] > 0] += span(shape->stride[axis], shape->extent[axis]);
}

struct bounds fpi_bounds(const struct reach *reach)
{
    wide ends[2] = {reach->first, reach->first};
    add_spans(ends, &reach->elements);
    add_spans(ends, &reach->passes);
    return (struct bounds){clamped(ends[0]), clamped(ends[1])};
}

bool fpi_lies_within(const struct reach *reach, size_t count)
{
    const struct bounds bounds = fpi_bounds(reach);
    return fpi_size(&reach->elements) == 0 || (bounds.lowest >= 0 && (size_t)bounds.highest < count);
}

fpa_status_t fpi_check_reach(const char *name, const struct reach *reach, size_t count)
{
    if (fpi_lies_within(reach, count)) return FPA_OK;
    const struct bounds bounds = fpi_bounds(reach);
    return FPI_FAIL(FPA_ESHAPE, "%s leaves its array: it reaches element %td, and the array has %zu", name,
                    bounds.lowest < 0 ? bounds.lowest : bounds.highest, count);
}

fpa_status_t fpi_check_view(const char *name, const struct fpa_array *view, size_t count)
{
    struct reach reach = {view->first, view->shape, .passes.rank = 0};
    if (fpi_check_reach(name, &reach, count) == FPA_OK) return FPA_OK;
    for (reach.elements.rank = 0; fpi_lies_within(&reach, count);) reach.elements.rank++;
    if (reach.elements.rank == 0) return FPI_FAIL(FPA_ESHAPE, "%s; it starts outside", fpi_cause());
    return FPI_FAIL(FPA_ESHAPE, "%s; axis %d takes it outside", fpi_cause(), view->shape.rank - reach.elements.rank);
}

static wide magnitude(wide x)
{
    return x < 0 ? -x : x;
}

static wide common_divisor(wide a, wide b)
{
    while (b != 0) {
        const wide rest = a % b;
        a = b;
        b = rest;
    }
    return a;
}

/* The sum of step * i, each i from 0 to its `most`, is to be `target`. Steps are positive, distinct and falling. */
struct equation {
    struct term {
        wide step, most;
    } terms[4 * RANK_MAX];
    int count;
    wide target;
    int tries;
};

/* Adds step * i, for i from `least` to `most`. */
static void add_term(struct equation *e, wide step, wide least, wide most)
{
    e->target -= step * (step < 0 ? most : least);
    const struct term term = {magnitude(step), most - least};
    if (term.step == 0 || term.most == 0) return;
    int at = 0;
    while (at < e->count && e->terms[at].step > term.step) at++;
    if (at < e->count && e->terms[at].step == term.step) {
        e->terms[at].most += term.most;
        return;
    }
    memmove(&e->terms[at + 1], &e->terms[at], (size_t)(e->count++ - at) * sizeof term);
    e->terms[at] = term;
}

/* NOLINTNEXTLINE(misc-no-recursion): one level for each term */
static bool may_be_solved(struct equation *e, int from, wide target)
{
    if (from == e->count) return target == 0;
    const struct term term = e->terms[from];
    wide rest = 0;
    wide divisor = term.step;
    for (int i = from + 1; i < e->count; i++) {
        rest += e->terms[i].step * e->terms[i].most;
        divisor = common_divisor(divisor, e->terms[i].step);
    }
    if (target < 0 || target % divisor != 0) return false;

    for (wide i = target > rest ? (target - rest + term.step - 1) / term.step : 0;
         i <= term.most && i * term.step <= target; i++)
        if (++e->tries > MOST_TRIES || may_be_solved(e, from + 1, target - i * term.step)) return true;
    return false;
}

static void add_axes(struct equation *e, const struct shape *shape, int sign)
{
    for (int axis = 0; axis < shape->rank; axis++)
        add_term(e, sign * (wide)shape->stride[axis], 0, (wide)shape->extent[axis] - 1);
}

/* The equation for one element of each, in any iterations. */
static struct equation equation_of_passes(const struct reach *a, const struct reach *b)
{
    struct equation e = {.target = (wide)b->first - a->first};
    add_axes(&e, &a->passes, 1);
    add_axes(&e, &b->passes, -1);
    return e;
}

bool fpi_may_meet(const struct reach *a, const struct reach *b)
{
    struct equation e = equation_of_passes(a, b);
    add_axes(&e, &a->elements, 1);
    add_axes(&e, &b->elements, -1);
    return may_be_solved(&e, 0, e.target);
}

bool fpi_may_cross(const struct reach *a, const struct reach *b)
{
    if (!fpi_same_strides(&a->elements, &b->elements)) return fpi_may_meet(a, b);

    /* With equal strides only the difference of the elements' indices counts. It is not 0 on some axis, is 0 on the
     * slower axes, and is anything on the faster ones. */
    struct equation faster = equation_of_passes(a, b);
    for (int axis = 0; axis < a->elements.rank; axis++) {
        const wide last = (wide)a->elements.extent[axis] - 1;
        for (int sign = -1; sign <= 1 && last > 0; sign += 2) {
            struct equation e = faster;
            add_term(&e, sign * (wide)a->elements.stride[axis], 1, last);
            if (may_be_solved(&e, 0, e.target)) return true;
        }
        add_term(&faster, a->elements.stride[axis], -last, last);
    }
    return false;
}

/* Nearly every view has strides that each step over all the smaller ones. Such a view repeats no element. */
static bool is_nested(const struct shape *x)
{
    for (int axis = 0; axis < x->rank; axis++) {
        wide inside = 0;
        for (int other = 0; other < x->rank; other++)
            if (other != axis && magnitude(x->stride[other]) <= magnitude(x->stride[axis]))
                inside += magnitude(span(x->stride[other], x->extent[other]));
        if (x->extent[axis] > 1 && magnitude(x->stride[axis]) <= inside) return false;
    }
    return true;
}

bool fpi_repeats(const struct fpa_array *x)
{
    if (fpi_count(x) == 0 || is_nested(&x->shape)) return false;
    const struct reach reach = fpi_reach(x, &x->shape);
    return fpi_may_cross(&reach, &reach);
}

bool fpi_share_elements(const struct fpa_array *a, const struct fpa_array *b)
{
    if (a->storage != b->storage || fpi_count(a) == 0 || fpi_count(b) == 0) return false;
    const struct reach reaches[] = {fpi_reach(a, &a->shape), fpi_reach(b, &b->shape)};
    return fpi_may_meet(&reaches[0], &reaches[1]);
}

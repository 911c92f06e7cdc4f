/* Two reaches meet where a linear equation has a solution in bounded integers. A search with pruning decides that. */
#include "ir/overlap.h"

#include <string.h>

typedef __int128 wide;

/* Far more than any storage's elements, yet safe to add up. */
static const wide BEYOND = (wide)1 << 100;

enum { MOST_TRIES = 100000 };

struct reach fpi_reach(const struct fpa_array *x, size_t rows, size_t cols)
{
    struct reach reach = {x->first, {x->rows > 1 ? x->row_step : 0, x->cols > 1 ? x->col_step : 0}, {rows, cols}};
    for (int axis = FIRST_PASS_AXIS; axis < AXES; axis++) reach.counts[axis] = 1;
    return reach;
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

struct extent fpi_extent(const struct reach *reach)
{
    wide ends[2] = {reach->first, reach->first};
    for (int axis = 0; axis < AXES; axis++)
        if (reach->counts[axis] > 1) ends[reach->steps[axis] > 0] += span(reach->steps[axis], reach->counts[axis]);
    return (struct extent){clamped(ends[0]), clamped(ends[1])};
}

bool fpi_lies_within(const struct reach *reach, size_t count)
{
    const struct extent extent = fpi_extent(reach);
    return reach->counts[ROW_AXIS] == 0 || reach->counts[COL_AXIS] == 0 ||
           (extent.lowest >= 0 && (size_t)extent.highest < count);
}

fpa_status_t fpi_check_reach(const char *name, const struct reach *reach, size_t count)
{
    if (fpi_lies_within(reach, count)) return FPA_OK;
    const struct extent extent = fpi_extent(reach);
    return FPI_FAIL(FPA_ESHAPE, "%s leaves its array: it reaches element %td, and the array has %zu", name,
                    extent.lowest < 0 ? extent.lowest : extent.highest, count);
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

bool fpi_repeats(const struct fpa_array *x)
{
    if (fpi_count(x) == 0) return false;
    if ((x->rows > 1 && x->row_step == 0) || (x->cols > 1 && x->col_step == 0)) return true;
    if (x->rows == 1 || x->cols == 1) return false;
    /* The fewest rows that go as far as some columns do. */
    const wide divisor = common_divisor(magnitude(x->row_step), magnitude(x->col_step));
    return magnitude(x->col_step) / divisor < (wide)x->rows && magnitude(x->row_step) / divisor < (wide)x->cols;
}

bool fpi_same_reach(const struct reach *a, const struct reach *b)
{
    return memcmp(a, b, sizeof *a) == 0;
}

/* The sum of step * i, each i from 0 to its `most`, is to be `target`. Steps are positive, distinct and falling. */
struct equation {
    struct term {
        wide step, most;
    } terms[2 * AXES];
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

/* NOLINTNEXTLINE(misc-no-recursion): at most 2 AXES deep */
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

static struct equation equation_of_axes(const struct reach *a, const struct reach *b, int first_axis)
{
    struct equation e = {.target = (wide)b->first - a->first};
    for (int axis = first_axis; axis < AXES; axis++) {
        add_term(&e, a->steps[axis], 0, (wide)a->counts[axis] - 1);
        add_term(&e, -(wide)b->steps[axis], 0, (wide)b->counts[axis] - 1);
    }
    return e;
}

bool fpi_may_meet(const struct reach *a, const struct reach *b)
{
    struct equation e = equation_of_axes(a, b, ROW_AXIS);
    return may_be_solved(&e, 0, e.target);
}

bool fpi_may_cross(const struct reach *a, const struct reach *b)
{
    const wide last_row = (wide)a->counts[ROW_AXIS] - 1;
    const wide last_col = (wide)a->counts[COL_AXIS] - 1;
    if (a->steps[ROW_AXIS] != b->steps[ROW_AXIS] || a->steps[COL_AXIS] != b->steps[COL_AXIS]) return fpi_may_meet(a, b);

    /* With equal steps only the elements' distance counts: rows apart, or in one row and columns apart. */
    for (int sign = -1; sign <= 1; sign += 2) {
        for (int same_row = 0; same_row <= 1; same_row++) {
            if ((same_row ? last_col : last_row) == 0) continue;
            struct equation e = equation_of_axes(a, b, FIRST_PASS_AXIS);
            if (!same_row) add_term(&e, sign * (wide)a->steps[ROW_AXIS], 1, last_row);
            add_term(&e, sign * (wide)a->steps[COL_AXIS], same_row ? 1 : -last_col, last_col);
            if (may_be_solved(&e, 0, e.target)) return true;
        }
    }
    return false;
}

bool fpi_share_elements(const struct fpa_array *a, const struct fpa_array *b)
{
    if (a->storage != b->storage || fpi_count(a) == 0 || fpi_count(b) == 0) return false;
    const struct reach reaches[] = {fpi_reach(a, a->rows, a->cols), fpi_reach(b, b->rows, b->cols)};
    return fpi_may_meet(&reaches[0], &reaches[1]);
}

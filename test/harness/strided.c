#include "harness/strided.h"

#include <stdlib.h>
#include <string.h>

#include "harness/random.h"

size_t count_in(const struct extents *extents)
{
    size_t count = 1;
    for (int axis = 0; axis < extents->rank; axis++) count *= extents->of[axis];
    return count;
}

struct extents random_extents(int rank, size_t most)
{
    struct extents extents = {rank, {1, 1, 1, 1, 1, 1, 1, 1}};
    for (int tries = 0; tries < 3 * rank; tries++) {
        size_t *extent = &extents.of[tries < rank ? (size_t)tries : random_below((size_t)rank)];
        ++*extent;
        if (count_in(&extents) > most || random_below(8) == 0) --*extent;
    }
    return extents;
}

struct extents random_narrowing(struct extents whole)
{
    for (int axis = 0; axis < whole.rank; axis++)
        if (random_below(3) == 0) whole.of[axis] = 1;
    while (whole.rank > 1 && whole.of[0] == 1 && random_coin())
        memmove(whole.of, whole.of + 1, (size_t)--whole.rank * sizeof *whole.of);
    return whole;
}

size_t broadcast_index(const struct extents *part, const struct extents *whole, size_t i)
{
    size_t index = 0, weight = 1;
    for (int back = 1; back <= part->rank && back <= whole->rank; back++) {
        const size_t extent = part->of[part->rank - back];
        if (extent > 1) index += i % extent * weight;
        i /= whole->of[whole->rank - back];
        weight *= extent;
    }
    return index;
}

struct strided *random_strided(struct extents extents, long size)
{
    struct strided *x = allocate(1, sizeof *x);
    x->extents = extents;
    const bool dense = random_below(4) == 0;
    int order[FPA_RANK_MAX] = {0}; /* of the axes in memory, fastest first */
    for (int k = 0; k < extents.rank; k++) {
        const size_t at = dense || random_coin() ? (size_t)k : random_below((size_t)k + 1);
        order[k] = order[at];
        order[at] = extents.rank - 1 - k;
    }
    size_t count = 1;
    for (int k = 0; k < extents.rank; k++) {
        const int axis = order[k];
        const bool reversed = !dense && random_below(4) == 0;
        x->steps[axis] = reversed ? -(ptrdiff_t)count : (ptrdiff_t)count;
        if (reversed) x->first += (extents.of[axis] - 1) * count;
        count = count * extents.of[axis] + (!dense && random_below(4) == 0);
    }
    x->stored = allocate(count, sizeof *x->stored);
    for (size_t i = 0; i < count; i++) x->stored[i] = (double)random_between(-size, size);
    init_doubles(x->owner, x->stored, count);
    CALL(fpa_init_strided(x->view, x->owner, x->first, extents.rank, extents.of, x->steps));
    return x;
}

void free_strided(struct strided *x)
{
    CLEAR(x->view, x->owner);
    free(x->stored);
    free(x);
}

size_t position_in(const struct strided *x, size_t i)
{
    size_t position = x->first;
    for (int axis = x->extents.rank - 1; axis >= 0; i /= x->extents.of[axis--])
        position += i % x->extents.of[axis] * (size_t)x->steps[axis];
    return position;
}

double *element_of(const struct strided *x, const struct extents *whole, size_t i)
{
    return &x->stored[position_in(x, broadcast_index(&x->extents, whole, i))];
}

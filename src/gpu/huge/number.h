/* Huge integers as the host sees them: in arrays or in scratch memory, whole or in part. */
#ifndef FPA_GPU_HUGE_NUMBER_H
#define FPA_GPU_HUGE_NUMBER_H

#include "abi/huge.h"
#include "gpu/jit/work.h"

/* Allocates an uninitialised number in scratch memory: one for each element if `each`, or else one that is broadcast.
 * As a result it raises no flags. */
struct number fpi_new_number(struct work *work, uint64_t bits, bool each);

/* Wraps x as an operand for fpi_run_in_groups: as integers, or its low 64 bits as words. x must be a whole number, not
 * a part of one. `room` holds the operand's storage descriptor, and must outlive it. */
struct operand fpi_lend(struct storage *room, const struct work *work, struct number x, enum format format);

/* Launches one operation whose operands each fit a group of lanes. */
void fpi_run_in_groups(struct work *work, enum opcode code, fpa_rm_t mode, const struct operand *operands);

/* Views a one-row operand as a number: integers, the values of moduli, or a constant. As a result it raises a flag if a
 * value does not fit. An unwanted result gives a number of 0 bits. */
struct number fpi_number_of(const struct work *work, const struct operand *operand);

/* Reads a whole number back, and passes the quads of all its elements, in order, to `read`. Waits for the GPU. */
void fpi_read_number(struct work *work, struct number x, fpi_visit read, void *context);

static inline uint64_t quads(struct number x)
{
    return x.lifted + divide_up(x.bits, 128);
}

/* Whether x has a value for each element, rather than one that is broadcast. */
static inline bool varies(struct number x)
{
    return x.step != 0 || x.gate_step != 0;
}

static inline size_t count_of(const struct work *work, struct number x)
{
    return varies(x) ? work->count : 1;
}

static inline struct number constant(uint64_t value)
{
    return (struct number){.bits = 64, .constant = value};
}

/* A view of `count` quads of x from quad `first` on, clipped to x's length. x must be in memory and not lifted. */
static inline struct number part(struct number x, uint64_t first, uint64_t count)
{
    first = least(first, quads(x));
    x.bits = least(x.bits - least(x.bits, 128 * first), 128 * count);
    if (x.words) x.words += 4 * first;
    return x;
}

/* A view of x shifted right by `first` quads. */
static inline struct number from(struct number x, uint64_t first)
{
    return part(x, first, quads(x));
}

/* A view of x shifted left by `count` quads. */
static inline struct number lift(struct number x, uint64_t count)
{
    x.lifted += count;
    return x;
}

/* A view that reads as x where the comparison in `key` had an outcome in the set `open`, and as 0 elsewhere. x must
 * have no gate yet. */
static inline struct number gate(struct number x, struct number key, uint32_t open)
{
    x.gate = key.words;
    x.gate_step = key.step;
    x.open = open;
    return x;
}

#endif

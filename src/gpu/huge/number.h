/* Huge integers as the host sees them: in arrays or in scratch memory, whole or in part. */
#ifndef FPA_GPU_HUGE_NUMBER_H
#define FPA_GPU_HUGE_NUMBER_H

#include "abi/huge.h"
#include "gpu/jit/work.h"

/* A number in scratch memory, with undefined bits: one for `each` element, or one for all. It is quiet. */
struct number fpi_new_number(struct work *work, uint64_t bits, bool each);

/* A whole number as an operand of the kernels for groups: as integers, or its low 64 bits as words. `room` must last as
 * long as the operand does. */
struct operand fpi_lend(struct storage *room, const struct work *work, struct number x, enum format format);

/* Runs an operation whose operands groups can hold. */
void fpi_run_in_groups(struct work *work, enum opcode code, fpa_rm_t mode, const struct operand *operands);

/* An operand of one row as a number: integers, the values of moduli, or a constant. As a result it raises its flag. */
struct number fpi_number_of(const struct work *work, const struct operand *operand);

/* Visits the quads of a whole number, for all its elements in order. It waits. */
void fpi_read_number(struct work *work, struct number x, fpi_visit read, void *context);

static inline uint64_t quads(struct number x)
{
    return x.lifted + divide_up(x.bits, 128);
}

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

/* As much as there is of `count` quads of x, from `first` on. x is in memory and not lifted. */
static inline struct number part(struct number x, uint64_t first, uint64_t count)
{
    first = least(first, quads(x));
    x.bits = least(x.bits - least(x.bits, 128 * first), 128 * count);
    if (x.words) x.words += 4 * first;
    return x;
}

static inline struct number from(struct number x, uint64_t first)
{
    return part(x, first, quads(x));
}

static inline struct number lift(struct number x, uint64_t count)
{
    x.lifted += count;
    return x;
}

/* x where a key's outcome is among `open`, and 0 elsewhere. x has no gate yet. */
static inline struct number gate(struct number x, struct number key, uint32_t open)
{
    x.gate = key.words;
    x.gate_step = key.step;
    x.open = open;
    return x;
}

#endif

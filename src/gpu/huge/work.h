/* What the operations on huge integers are made of: scratch memory, numbers in it, and launches.
 *
 * All of it needs this thread's device to be current. After a step has failed, the others do nothing. */
#ifndef FPA_GPU_HUGE_WORK_H
#define FPA_GPU_HUGE_WORK_H

#include "gpu/device.h"
#include "kernels/huge.h"

/* Newton's iteration holds a number for each doubling, and a root has a division inside each of its own. */
enum { MOST_HELD = 160 };

struct work {
    size_t count; /* of the elements at hand */
    uint32_t *flags;
    fpa_status_t status;

    /* A stack of scratch memory. */
    int held;
    size_t bytes, most_bytes;
    struct {
        void *address;
        size_t bytes;
    } memory[MOST_HELD];
};

/* Does a step that returns a status, unless one has failed. */
#define STEP(work, step) ((work)->status == FPA_OK ? (void)((work)->status = (step)) : (void)0)

/* The memory lasts until the stack is cut back to a height that `held` had before. */
void *fpi_scratch(struct work *work, size_t bytes);
void fpi_release_to(struct work *work, int held);

/* A number in scratch memory, with undefined bits: one for `each` element, or one for all. It is quiet. */
struct number fpi_new_number(struct work *work, uint64_t bits, bool each);

/* Runs a kernel whose body is `call`, a function of namespace huge in `file`. */
struct grid {
    const char *file, *parameter;
    int most_threads, resident; /* its launch bounds */
    size_t shared;
    uint64_t blocks;
    unsigned threads;
};
void fpi_run_grid(struct work *work, struct grid grid, const char *call, const void *parameter);

/* A whole number as an operand of the kernels for groups: as integers, or its low 64 bits as words. `room` must last as
 * long as the operand does. */
struct operand fpi_lend(struct storage *room, const struct work *work, struct number x, enum format format);

/* Runs an operation whose operands groups can hold. */
void fpi_run_in_groups(struct work *work, enum opcode code, fpa_rm_t mode, const struct operand *operands);

/* An operand of one row as a number: integers, the values of moduli, or a constant. As a result it raises its flag. */
struct number fpi_number_of(const struct work *work, const struct operand *operand);

/* Visits the quads of a whole number, for all its elements in order. It waits. */
void fpi_read_number(struct work *work, struct number x, fpi_visit read, void *context);

static inline uint64_t least(uint64_t a, uint64_t b)
{
    return a < b ? a : b;
}

static inline uint64_t most(uint64_t a, uint64_t b)
{
    return a < b ? b : a;
}

static inline uint64_t divide_up(uint64_t a, uint64_t b)
{
    return (a + b - 1) / b;
}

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

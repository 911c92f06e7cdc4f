/* The schedule of a left-to-right exponentiation, by fixed or by sliding windows. It is both C and CUDA C++. See
 * docs/internals/integer-algorithms.md, "Windows".
 *
 * Start with fixed_windows or sliding_windows. Then call the matching next_ function and run its step, for as long
 * as the schedule's `position` is not negative. The steps work on one running value and on a table of slots. They
 * include making the table of powers, and the two products that convert into and out of the engine's form
 * (modular/exponentiation.cuh), so that a kernel needs only one copy of its product. */
#ifndef FPA_ABI_WINDOWS_H
#define FPA_ABI_WINDOWS_H

#include "abi/dialect.h"

FPA_BEGIN_NAMESPACE

enum slot {
    NO_SLOT = -1,
    SLOT_ENTRY,    /* the factor that takes a value into the engine's form */
    SLOT_UNIT,     /* 1, as a factor that takes it out again */
    SLOT_BASE,     /* the base, not in that form */
    SLOT_EXPONENT, /* the exponent, which may fill two slots */
    SLOT_POWERS = SLOT_EXPONENT + 2
};

/* The most bits in a window, for a working width of `bits`. A wider window would save less than 1% of the products
 * for an exponent of that width. */
#define WIDEST_WINDOW(bits) ((bits) <= 256 ? 4 : (bits) <= 1024 ? 5 : 6)
#define TABLE_SLOTS(bits) (SLOT_POWERS + (1 << WIDEST_WINDOW(bits)))

/* The same for secrets. There each lookup reads the whole table, which should therefore stay in the L2 cache. The
 * table's last two slots hold the exponent. */
#define SECRET_WINDOW(bits) ((bits) <= 512 ? 3 : (bits) <= 2048 ? 4 : 5)
#define SECRET_SLOTS(bits) ((1 << SECRET_WINDOW(bits)) + 2)

/* One step, in this order: load the running value from slot `start`, square it `squarings` times, multiply it by
 * slot `factor`, and store it in slot `keep`. NO_SLOT skips that part. */
struct power_step {
    int start, squarings, factor, keep;
};

struct schedule {
    const uint32_t *exponent;
    int words;    /* of the exponent */
    int position; /* the bits under this are still to do; negative after the last step */
    int window;   /* its bits */
    int steps;    /* so far */
};

/* `count` bits of the exponent, from bit `position` up. */
FPA_DEVICE int exponent_bits(const struct schedule *s, int position, int count)
{
    const int word = position >> 5;
    const uint64_t above = word + 1 < s->words ? s->exponent[word + 1] : 0;
    return (int)((above << 32 | s->exponent[word]) >> (position & 31)) & ((1 << count) - 1);
}

FPA_DEVICE struct power_step make_step(int start, int squarings, int factor, int keep)
{
    const struct power_step step = {start, squarings, factor, keep};
    return step;
}

/* Starts fixed windows of at most `widest` bits, for an exponent of at most `length` bits. All such exponents take
 * the same steps, and differ only in the slots that they read, so the groups of a warp do not diverge. */
FPA_DEVICE struct schedule fixed_windows(const uint32_t *exponent, int words, int length, int widest)
{
    struct schedule s = {exponent, words, 0, 1, 0};
    while (s.window < widest && length / s.window - length / (s.window + 1) > 1 << s.window) s.window++;
    if (length > 0) s.position = (length - 1) / s.window * s.window;
    return s;
}

/* First the table, where SLOT_POWERS + k holds base^k; then the windows from the top; then the conversion out. */
FPA_DEVICE struct power_step next_fixed_step(struct schedule *s)
{
    const int step = s->steps++;
    if (step < 2) return make_step(step == 0 ? SLOT_UNIT : SLOT_BASE, 0, SLOT_ENTRY, SLOT_POWERS + step);
    if (step < 1 << s->window) return make_step(NO_SLOT, 0, SLOT_POWERS + 1, SLOT_POWERS + step);
    if (step > 1 << s->window) s->position -= s->window;
    if (s->position < 0) return make_step(NO_SLOT, 0, SLOT_UNIT, NO_SLOT);
    const int power = SLOT_POWERS + exponent_bits(s, s->position, s->window);
    if (step == 1 << s->window) return make_step(power, 0, NO_SLOT, NO_SLOT);
    return make_step(NO_SLOT, s->window, power, NO_SLOT);
}

/* Starts sliding windows, for an exponent of exactly `length` bits, with the width that needs the fewest products. A
 * width of 1 takes a product for each set bit. A width w > 1 takes a table of the odd powers under 2^w, and then a
 * product for about every w + 1 bits. */
FPA_DEVICE struct schedule sliding_windows(const uint32_t *exponent, int words, int length, int widest)
{
    struct schedule s = {exponent, words, length, 1, 0};
    int least = 0;
    for (int word = 0; 32 * word < length; word++)
        for (uint32_t bits = exponent[word]; bits != 0; bits &= bits - 1) least++;
    for (int window = 2; window <= widest; window++) {
        const int products = (1 << (window - 1)) + length / (window + 1) + 1;
        if (products >= least) continue;
        least = products;
        s.window = window;
    }
    return s;
}

/* First the table, where SLOT_POWERS + k holds base^(2 k + 1) and the slot after those base^2; then the windows from
 * the top, each with the zeros before it; then the trailing zeros and the conversion out. */
FPA_DEVICE struct power_step next_sliding_step(struct schedule *s)
{
    const int step = s->steps++;
    const int odd_powers = 1 << (s->window - 1);
    const int square = SLOT_POWERS + odd_powers;
    const int table_steps = s->window == 1 ? 1 : odd_powers + 1;
    if (step == 0) return make_step(s->position == 0 ? SLOT_UNIT : SLOT_BASE, 0, SLOT_ENTRY, SLOT_POWERS);
    if (step < table_steps && step == 1) return make_step(NO_SLOT, 1, NO_SLOT, square);
    if (step < table_steps) return make_step(step == 2 ? SLOT_POWERS : NO_SLOT, 0, square, SLOT_POWERS + step - 1);

    const int from = s->position;
    int top = from;
    while (top > 0 && exponent_bits(s, top - 1, 1) == 0) top--;
    if (top == 0) {
        s->position = -1;
        return make_step(NO_SLOT, from, SLOT_UNIT, NO_SLOT);
    }
    s->position = top > s->window ? top - s->window : 0;
    int digit = exponent_bits(s, s->position, top - s->position);
    for (; digit % 2 == 0; digit /= 2) s->position++;
    const int power = SLOT_POWERS + digit / 2;
    if (step == table_steps) return make_step(power, 0, NO_SLOT, NO_SLOT);
    return make_step(NO_SLOT, from - s->position, power, NO_SLOT);
}

FPA_END_NAMESPACE

#endif

/* The terms of one entry of a reduction, where they lie, and the ways to reduce them. */
#ifndef FPA_CPU_TERMS_H
#define FPA_CPU_TERMS_H

#include "core/thread.h"
#include "cpu/cost.h"
#include "host/evaluate.h"
#include "ir/reduction.h"

enum { PRODUCT_LIMBS_MAX = 2 * FPA_PREC_MAX / 64 };

struct entry {
    const struct reduction *reduction;
    ptrdiff_t result, a, b; /* positions in the storages: its own, and those of term 0 */
    size_t count;           /* of terms, without the result's old value */
    bool shared;            /* its terms are shared out among the threads */
    double nanoseconds;     /* for each term */
    const atomic_bool *stop;
};

/* All but the positions. */
static inline struct entry fpi_model_entry(const struct reduction *reduction)
{
    return (struct entry){.reduction = reduction,
                          .count = fpi_term_count(reduction),
                          .nanoseconds = fpi_term_nanoseconds(reduction),
                          .stop = fpi_stop_flag()};
}

/* Gives it the positions for a row-major index of the result. */
static inline void fpi_place_entry(struct entry *entry, size_t index)
{
    const struct reduction *r = entry->reduction;
    entry->result = fpi_array_position(&r->result, index);
    entry->a = fpi_array_position(&r->a.starts, index);
    entry->b = fpi_array_position(&r->b.starts, index);
}

/* If it is regular, it is 2^exponent times the product of one or two fractions in [1/2, 1). */
struct term {
    uint32_t kind, negative;
    int64_t exponent;
    const mp_limb_t *factors[2];
    size_t sizes[2]; /* in limbs; the second is 0 if there is one factor */
};

static inline struct term fpi_element_term(const struct storage *storage, ptrdiff_t i)
{
    const uint32_t header = storage->headers[i];
    const size_t size = fpi_limbs(storage->prec);
    const mp_limb_t *end = (const mp_limb_t *)storage->values + (i + 1) * (ptrdiff_t)(storage->value_size / 8);
    const int32_t exponent = (int32_t)header >> 1;
    const uint32_t kind = exponent == EXPONENT_SPECIAL ? STORED_KIND(end[-1] >> 32) : KIND_REGULAR;
    return (struct term){kind, header & 1, exponent, {end - size}, {size}};
}

/* Goes through an entry's terms in the order of their numbers. */
struct walk {
    ptrdiff_t a, b;
    size_t number, run_end; /* of the term at hand, and of the first after it that begins a row */
};

/* The entry has at least one term. */
static inline struct walk fpi_walk_from(const struct entry *entry, size_t number)
{
    const struct shape *a = &entry->reduction->a.along;
    const size_t run = a->extent[COL_AXIS];
    return (struct walk){entry->a + fpi_offset(a, a, number),
                         entry->b + fpi_offset(a, &entry->reduction->b.along, number), number,
                         a->rank == 1 ? SIZE_MAX : number - number % run + run};
}

/* The term at hand. The walk moves on to the next. */
static inline struct term fpi_next_term(const struct entry *entry, struct walk *walk)
{
    const struct reduction *r = entry->reduction;
    struct term term = fpi_element_term(r->a.starts.storage, walk->a);
    term.negative ^= r->negates;
    if (r->kind == REDUCE_DOT) {
        const struct term b = fpi_element_term(r->b.starts.storage, walk->b);
        term.kind = look_up(product_kinds, term.kind, b.kind, r->options);
        term.negative ^= b.negative;
        term.exponent += b.exponent;
        term.factors[1] = b.factors[0];
        term.sizes[1] = b.sizes[0];
    }
    walk->a += r->a.along.stride[COL_AXIS];
    walk->b += r->b.along.stride[COL_AXIS];
    if (++walk->number == walk->run_end) *walk = fpi_walk_from(entry, walk->number);
    return term;
}

/* The further term of a reduction that adds. */
static inline struct term fpi_old_value(const struct entry *entry)
{
    return fpi_element_term(entry->reduction->result.storage, entry->result);
}

/* The exact fraction of a regular term, in *size limbs. It is made in `room` if it is a product.
 * Low limbs that are zero are left out, so that short values are cheap at any precision. */
static inline const mp_limb_t *fpi_fraction(struct term term, mp_limb_t room[PRODUCT_LIMBS_MAX], mp_size_t *size)
{
    for (int k = 0; k < 2; k++)
        for (; term.sizes[k] > 1 && *term.factors[k] == 0; term.sizes[k]--) term.factors[k]++;
    *size = (mp_size_t)(term.sizes[0] + term.sizes[1]);
    if (term.sizes[1] == 0) return term.factors[0];
    const bool longer = term.sizes[1] > term.sizes[0];
    mpn_mul(room, term.factors[longer], (mp_size_t)term.sizes[longer], term.factors[!longer],
            (mp_size_t)term.sizes[!longer]);
    return room;
}

/* These two write the entry's result, unless they are stopped. The first needs MPFR's widest exponent range. */
void fpi_sum_entry(struct evaluation *e, const struct entry *entry);
void fpi_find_entry(const struct entry *entry);

/* Makes sum * 2^scale a number that rounds as the sum of the entry's regular terms does, in every mode and with the
 * same ternary value, and returns the scale. Its memory is bounded, whatever the exponents are. */
int64_t fpi_spread_sum(mpz_ptr sum, const struct entry *entry);

#endif

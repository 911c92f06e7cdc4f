/* Partial sums: the bits of an entry's terms that lie in a given range. */
#include <pthread.h>
#include <string.h>

#include "core/parallel.h"
#include "cpu/cpu.h"
#include "cpu/terms.h"

enum { PARTIAL_LIMBS_MAX = FPA_PREC_MAX / 64 + 4 };

struct job {
    struct entry model;
    const struct partials *partials;
    size_t parts; /* of each range's terms */
    pthread_mutex_t lock;
};

static void raise_rest(uint64_t *partial, int64_t position)
{
    if ((uint64_t)position > partial[PARTIAL_REST]) partial[PARTIAL_REST] = (uint64_t)position;
}

/* The 64 bits of a number from `bit` up, which may be anywhere. */
static mp_limb_t bits_from(const mp_limb_t *limbs, int64_t size, int64_t bit)
{
    const int64_t i = bit >> 6;
    const mp_limb_t low = i >= 0 && i < size ? limbs[i] : 0;
    const mp_limb_t high = i >= -1 && i < size - 1 ? limbs[i + 1] : 0;
    return (mp_limb_t)(((unsigned __int128)high << 64 | low) >> (bit & 63));
}

/* A fraction that lies in the range, `shift` bits up. A range has room over its terms, so a limb is left for the carry.
 */
static void add_whole(mp_limb_t *sum, mp_size_t limbs, const mp_limb_t *fraction, mp_size_t size, int64_t shift,
                      bool negative)
{
    const mp_size_t end = shift / 64 + size;
    const mp_limb_t carry =
        (negative ? mpn_submul_1 : mpn_addmul_1)(sum + shift / 64, fraction, size, (mp_limb_t)1 << shift % 64);
    (negative ? mpn_sub_1 : mpn_add_1)(sum + end, sum + end, limbs - end, carry);
}

static void add_regular(uint64_t *partial, size_t limbs, const struct bit_range *range, struct term term)
{
    const int64_t top = POSITION_BIAS + term.exponent;
    if (top <= range->base) {
        raise_rest(partial, top);
        return;
    }
    if (top - 64 * (int64_t)(term.sizes[0] + term.sizes[1]) >= range->ceiling) return;

    mp_limb_t room[PRODUCT_LIMBS_MAX];
    mp_size_t size = 0;
    const mp_limb_t *fraction = fpi_fraction(term, room, &size);
    const int64_t under = range->base - (top - 64 * size); /* bits */
    mp_limb_t *sum = partial + PARTIAL_SUM;
    if (under <= 0 && top <= range->ceiling) {
        add_whole(sum, (mp_size_t)limbs, fraction, size, -under, term.negative);
        return;
    }
    if ((int64_t)mpn_scan1(fraction, 0) < under) raise_rest(partial, range->base);
    mp_limb_t bits[PARTIAL_LIMBS_MAX];
    for (size_t i = 0; i < limbs; i++) {
        const int64_t kept = range->ceiling - range->base - 64 * (int64_t)i;
        bits[i] = kept > 0 ? bits_from(fraction, size, under + 64 * (int64_t)i) : 0;
        if (kept > 0 && kept < 64) bits[i] &= ((mp_limb_t)1 << kept) - 1;
    }
    (term.negative ? mpn_sub_n : mpn_add_n)(sum, sum, bits, (mp_size_t)limbs);
}

static void add_part(struct job *job, size_t index, size_t part)
{
    const size_t limbs = job->partials->limbs;
    const struct bit_range *range = &job->partials->ranges[index];
    struct entry entry = job->model;
    const size_t each = (entry.count + job->parts - 1) / job->parts;
    if (part * each >= entry.count) return;
    fpi_place_entry(&entry, range->entry);

    uint64_t partial[PARTIAL_SUM + PARTIAL_LIMBS_MAX];
    memset(partial, 0, (PARTIAL_SUM + limbs) * sizeof *partial);
    struct walk walk = fpi_walk_from(&entry, part * each);
    for (size_t t = part * each; t < (part + 1) * each && t < entry.count; t++) {
        const struct term term = fpi_next_term(&entry, &walk);
        if (limbs) partial[PARTIAL_KINDS] |= term_bit(term.kind, term.negative);
        if (term.kind == KIND_REGULAR) add_regular(partial, limbs, range, term);
    }
    if (job->parts > 1) pthread_mutex_lock(&job->lock);
    fpi_merge_partial(job->partials->words + index * (PARTIAL_SUM + limbs), partial, limbs);
    if (job->parts > 1) pthread_mutex_unlock(&job->lock);
}

static unsigned add_parts(void *context, size_t first, size_t end)
{
    struct job *job = context;
    for (size_t i = first; i < end; i++) add_part(job, i / job->parts, i % job->parts);
    return 0;
}

fpa_status_t fpi_cpu_add_partials(const struct reduction *reduction, const struct partials *partials)
{
    const size_t threads = (size_t)omp_get_max_threads();
    struct job job = {fpi_model_entry(reduction), partials, partials->count < 4 * threads ? threads : 1,
                      PTHREAD_MUTEX_INITIALIZER};
    const double each = (double)job.model.count * (partials->limbs ? job.model.nanoseconds : 2);
    fpi_parallel(partials->count * job.parts, each / (double)job.parts, add_parts, &job);
    return FPA_OK;
}

/* Sums whose terms are too far apart for one window. They are added exactly from the largest down, until the rest
 * cannot reach the bits that matter. So the sum is never much longer than a term and the result together. */
#include <stdlib.h>

#include "cpu/terms.h"
#include "host/scaled.h"

/* Terms are put in order a batch at a time, by a pass over all of them. Few sums need a second batch. Batches grow
 * while the host has the memory; without it there are only more passes. */
enum { FIRST_BATCH = 64, BATCH_GROWTH = 16, BATCH_MAX = 1 << 22 };

struct rank {
    int64_t exponent;
    size_t number; /* the result's old value comes after the entry's terms */
};

/* The regular terms that are still to be added, of which batch[next] to batch[size - 1] are the largest. */
struct queue {
    const struct entry *entry;
    struct rank *batch;
    size_t next, size, capacity;
    struct rank first_batch[FIRST_BATCH];
};

static bool precedes(struct rank a, struct rank b)
{
    return a.exponent != b.exponent ? a.exponent > b.exponent : a.number < b.number;
}

/* These two keep a heap whose root is the last in order. */
static void push(struct rank *heap, size_t size, struct rank rank)
{
    size_t i = size;
    for (; i > 0 && precedes(heap[(i - 1) / 2], rank); i = (i - 1) / 2) heap[i] = heap[(i - 1) / 2];
    heap[i] = rank;
}

static void replace_root(struct rank *heap, size_t size, struct rank rank)
{
    size_t i = 0;
    for (size_t child = 1; child < size; i = child, child = 2 * i + 1) {
        if (child + 1 < size && precedes(heap[child], heap[child + 1])) child++;
        if (!precedes(rank, heap[child])) break;
        heap[i] = heap[child];
    }
    heap[i] = rank;
}

/* Takes the first terms of those that follow `after`. */
static void fill_batch(struct queue *queue, struct rank after)
{
    const struct entry *entry = queue->entry;
    struct rank *heap = queue->batch;
    size_t size = 0;
    struct walk walk = fpi_walk_from(entry, 0);
    for (size_t t = 0; t < entry->count + entry->reduction->adds && !fpi_is_stopped(entry->stop); t++) {
        const struct term term = t < entry->count ? fpi_next_term(entry, &walk) : fpi_old_value(entry);
        const struct rank rank = {term.exponent, t};
        if (term.kind != KIND_REGULAR || !precedes(after, rank)) continue;
        if (size < queue->capacity)
            push(heap, size++, rank);
        else if (precedes(rank, heap[0]))
            replace_root(heap, size, rank);
    }
    queue->next = 0;
    queue->size = size;
    for (; size > 1 && !fpi_is_stopped(entry->stop); size--) {
        const struct rank last = heap[0];
        replace_root(heap, size - 1, heap[size - 1]);
        heap[size - 1] = last;
    }
}

static void release_batch(struct queue *queue)
{
    if (queue->batch != queue->first_batch) free(queue->batch);
}

/* The largest term that is left, or null. */
static const struct rank *peek(struct queue *queue)
{
    if (queue->next == queue->capacity) {
        const struct rank last = queue->batch[queue->next - 1];
        struct rank *larger = queue->capacity < BATCH_MAX ? calloc(BATCH_GROWTH * queue->capacity, sizeof last) : NULL;
        if (larger) {
            release_batch(queue);
            queue->batch = larger;
            queue->capacity *= BATCH_GROWTH;
        }
        fill_batch(queue, last);
    }
    return queue->next < queue->size ? &queue->batch[queue->next] : NULL;
}

static void add_term(struct scaled *sum, const struct entry *entry, size_t number, mpz_ptr shifted)
{
    struct walk walk = fpi_walk_from(entry, number < entry->count ? number : 0);
    const struct term term = number < entry->count ? fpi_next_term(entry, &walk) : fpi_old_value(entry);
    mp_limb_t room[PRODUCT_LIMBS_MAX];
    mp_size_t size = 0;
    const mp_limb_t *fraction = fpi_fraction(term, room, &size);
    mpz_t view;
    fpi_add_scaled(sum, mpz_roinit_n(view, fraction, term.negative ? -size : size), term.exponent - 64 * size, shifted);
}

/* Adds terms until the rest together are under 2^(e - margin), for the sum's exponent e. Returns whether any are left.
 */
static bool add_until_clear(struct scaled *sum, struct queue *queue, int64_t margin, mpz_ptr shifted)
{
    for (const struct rank *rank = peek(queue); rank && !fpi_is_stopped(queue->entry->stop); rank = peek(queue)) {
        if (mpz_sgn(sum->integer) != 0 && rank->exponent + 64 <= fpi_scaled_exponent(sum) - margin) return true;
        add_term(sum, queue->entry, rank->number, shifted);
        queue->next++;
    }
    return false;
}

int64_t fpi_spread_sum(mpz_ptr sum, const struct entry *entry)
{
    struct queue queue = {.entry = entry, .capacity = FIRST_BATCH};
    queue.batch = queue.first_batch;
    fill_batch(&queue, (struct rank){INT64_MAX, 0});
    mpz_t rest;
    mpz_t shifted;
    mpz_inits(rest, shifted, NULL);
    mpz_set_ui(sum, 0);

    const fpa_prec_t prec = entry->reduction->result.storage->prec;
    struct scaled head = {sum, 0};
    struct scaled tail = {rest, 0};
    if (add_until_clear(&head, &queue, prec + 3, shifted)) {
        fpi_split_scaled(&head, &tail, prec);
        add_until_clear(&tail, &queue, 1, shifted);
        fpi_join_scaled(&head, &tail);
    }
    mpz_clears(rest, shifted, NULL);
    release_batch(&queue);
    return head.scale;
}

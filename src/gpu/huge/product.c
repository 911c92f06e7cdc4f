/* Products of huge integers, by NTTs modulo the Goldilocks prime. This file plans and launches the passes. See
 * docs/internals/huge-algorithms.md, "Products". */
#include "gpu/huge/arithmetic.h"
#include "gpu/huge/shape.h"
#include "gpu/huge/twiddles.h"

/* Radix-2 levels in the first pass and in a middle one. The first has fewer, so that its blocks have at least
 * GROUP_PIECES columns. */
enum { MOST_FIRST_BITS = 7, MIDDLE_BITS = 8, MOST_OUTER_PASSES = 3 };

/* The threads that an SM should hold, for the launch bounds, which limit registers. */
enum { RESIDENT_THREADS = 1024 };

/* A batch of `count` NTTs of one shape. bits[k] is the count of radix-2 levels in outer pass k. */
struct transforms {
    const struct product_shape *shape;
    uint64_t count;
    int passes, bits[MOST_OUTER_PASSES];
    struct pass pass;
};

static struct transforms plan_passes(const struct product_shape *shape, uint64_t elements, uint64_t segments,
                                     struct pass pass)
{
    struct transforms t = {shape, elements * segments, 1, {shape->outer_bits}, pass};
    t.pass.segments = (uint32_t)segments;
    t.pass.overlap = segments > 1 ? shape->overlap : 0;
    t.pass.advance = shape->length - t.pass.overlap;
    while (t.bits[0] > MOST_FIRST_BITS) {
        t.bits[t.passes] = t.bits[0] == MIDDLE_BITS ? MIDDLE_BITS / 2 : MIDDLE_BITS;
        t.bits[0] -= t.bits[t.passes++];
    }
    return t;
}

static void run_pass(struct work *work, const struct transforms *t, const char *file, const char *call, uint64_t blocks,
                     int threads)
{
    const struct grid grid = {file,
                              "pass",
                              threads,
                              RESIDENT_THREADS / threads,
                              TRANSFORM_SHARED_BYTES,
                              blocks,
                              .threads = (unsigned)threads};
    fpi_run_grid(work, grid, call, &t->pass);
}

static void run_outer_pass(struct work *work, struct transforms *t, int k, bool back)
{
    static const char *const names[2][2] = {{"huge::split_pass", "huge::join_pass"},
                                            {"huge::middle_pass", "huge::middle_pass_back"}};
    const int bits = t->bits[k];
    t->pass.done_bits = 0;
    for (int i = 0; i < k; i++) t->pass.done_bits += (uint32_t)t->bits[i];
    t->pass.stride = (uint32_t)(t->shape->length >> t->pass.done_bits >> bits);
    char call[48];
    (void)snprintf(call, sizeof call, "%s<%d>", names[k > 0][back], bits);
    const uint64_t blocks = (t->count * t->shape->length >> bits) / (uint64_t)PASS_COLUMNS(bits);
    run_pass(work, t, k > 0 ? "huge/transform.cuh" : "huge/pieces.cuh", call, blocks, HUGE_THREADS);
}

/* The forward NTTs of x. If `then` asks for a pointwise product, the inner pass also starts the inverse NTTs. */
static void transform(struct work *work, struct transforms *t, struct number x, enum pointwise then)
{
    t->pass.x = x;
    for (int k = 0; k < t->passes; k++) run_outer_pass(work, t, k, false);
    t->pass.done_bits = (uint32_t)t->shape->outer_bits;
    char call[48];
    (void)snprintf(call, sizeof call, "huge::inner_pass<%d, %d>", t->shape->inner / 256, then);
    run_pass(work, t, "huge/inner.cuh", call, t->count << t->pass.done_bits, t->shape->inner / 16);
}

/* Finishes the inverse NTTs, writes the product to r, and adds the spills. */
static void transform_back(struct work *work, struct transforms *t, struct number r)
{
    t->pass.x = r;
    for (int k = t->passes - 1; k >= 0; k--) run_outer_pass(work, t, k, true);
    const uint64_t pieces = t->pass.segments * t->pass.advance;
    const uint64_t groups = pieces / GROUP_PIECES;
    fpi_huge_add_spills(work, r, pieces * t->pass.piece_bits, t->pass.spills, groups, t->shape->piece_bits,
                        t->pass.spills + count_of(work, r) * groups);
}

/* b's NTTs are only read, so a broadcast b is transformed once. All memory is allocated before r is written. */
static void multiply_in_shape(struct work *work, struct number r, struct number a, struct number b,
                              const struct product_shape *shape, bool square)
{
    const uint64_t count = count_of(work, r);
    const uint64_t factors = square ? 0 : count_of(work, b) * shape->length;
    struct pass pass = {.piece_bits = (uint32_t)shape->piece_bits,
                        .factor_step = varies(b) ? shape->length : 0,
                        .scale = fpi_transform_scale(shape->length)};
    STEP(work, fpi_roots(&pass.roots));
    const uint64_t own_words = shape->segments * (shape->length + (shape->length - shape->overlap) / GROUP_PIECES);
    pass.points = fpi_scratch(work, sizeof(uint64_t) * (factors + count * own_words) + fpi_huge_spill_room(work, r));
    if (!pass.points) return;
    if (!square) {
        struct transforms other = plan_passes(shape, count_of(work, b), 1, pass);
        transform(work, &other, b, POINTWISE_NOTHING);
    }
    pass.factors = pass.points;
    pass.points += factors;
    pass.spills = pass.points + count * shape->segments * shape->length;
    struct transforms own = plan_passes(shape, count, shape->segments, pass);
    transform(work, &own, a, square ? POINTWISE_SQUARE : POINTWISE_PRODUCT);
    transform_back(work, &own, r);
}

void fpi_huge_multiply(struct work *work, struct number r, struct number a, struct number b)
{
    if (!r.flags) {
        a = part(a, 0, quads(r));
        b = part(b, 0, quads(r));
    }
    const struct number longer = a.bits < b.bits ? b : a;
    const struct number shorter = a.bits < b.bits ? a : b;
    if (shorter.bits <= 64) {
        fpi_huge_multiply_short(work, r, longer, shorter);
        return;
    }
    const int held = work->held;
    const bool square = a.words == b.words && a.step == b.step && a.bits == b.bits;
    const struct product_shape shape = fpi_product_shape(longer.bits, shorter.bits, square);
    const bool swapped = shape.segments == 1 && !varies(longer);
    multiply_in_shape(work, r, swapped ? shorter : longer, swapped ? longer : shorter, &shape, square);
    fpi_release_to(work, held);
}

struct number fpi_huge_product(struct work *work, struct number a, struct number b)
{
    const struct number product = fpi_new_number(work, a.bits + b.bits, varies(a) || varies(b));
    fpi_huge_multiply(work, product, a, b);
    return product;
}

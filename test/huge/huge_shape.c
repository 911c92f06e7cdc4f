/* That the shape of a huge product is sound at every width, on the host. */
#include "harness/integer/huge_products.h"
#include "harness/random.h"
#include "harness/real/plan.h"
#include "harness/values.h"

enum { LEAST = 65, SCRATCH_FACTOR = 12 };
static const long most = (long)MPA_BITS_MAX;

static void expect_sound(struct product_series series, long bits)
{
    const struct product_shape shape = shape_in_series(series, bits);
    const long other = series.other_bits ? series.other_bits : bits;
    char what[200];
    (void)snprintf(
        what, sizeof what,
        "the %s of %ld and %ld bits, in pieces of %d, length %lu = %d * 2^%d, %lu segments that overlap by %lu",
        series.square ? "square" : "product", bits, other, shape.piece_bits, shape.length, shape.inner,
        shape.outer_bits, shape.segments, shape.overlap);
    EXPECT(shape.piece_bits > 0 && shape.piece_bits <= 32 && (shape.inner == 3072 || shape.inner == 4096) &&
               shape.length == (uint64_t)shape.inner << shape.outer_bits && shape.segments > 0,
           "%s is malformed", what);

    const uint64_t prime = UINT64_C(0xffffffff00000001), piece = (UINT64_C(1) << shape.piece_bits) - 1;
    const uint64_t fewer = (uint64_t)((smaller(bits, other) - 1) / shape.piece_bits + 1);
    const uint64_t more = (uint64_t)((larger(bits, other) - 1) / shape.piece_bits + 1);
    EXPECT((prime - 1) % shape.length == 0, "%s has no root of unity", what);
    EXPECT((__uint128_t)fewer * piece * piece < prime, "%s can overflow a coefficient", what);
    EXPECT(shape.segments == 1 ? shape.overlap == 0 : shape.overlap >= fewer - 1 && shape.overlap < shape.length,
           "%s has the wrong overlap", what);
    EXPECT(shape.segments * (shape.length - shape.overlap) >= fewer + more - 1, "%s is too short", what);

    const uint64_t scratch = fpi_product_scratch(&shape, series.square);
    EXPECT(larger(bits, other) <= GROUP_BITS_MAX || 8 * scratch <= SCRATCH_FACTOR * (uint64_t)(bits + other),
           "%s takes %lu bytes of scratch, %.2f times its size", what, scratch,
           8 * (double)scratch / (double)(bits + other));
}

/* Past many segments it skips some edges. Returns how many it saw. */
static size_t expect_sound_edges(struct product_series series)
{
    size_t edges = 0;
    for (long bits = LEAST; bits <= most; edges++) {
        expect_sound(series, bits);
        const long last = next_shape_edge(series, bits, most);
        expect_sound(series, last);
        bits = last + 1 + (shape_in_series(series, last).segments > 20 ? last / 20 : 0);
    }
    return edges;
}

static long random_scale(void)
{
    return random_between(LEAST, 1L << random_between(7, 34));
}

START_TEST(both_sides_of_every_edge)
{
    for (int square = 0; square < 2; square++) {
        const size_t edges = expect_sound_edges((struct product_series){0, square});
        EXPECT(edges >= 2 * (34 - 16), "equal factors have %zu shapes, under two for each doubling", edges);
    }
    for (long other = 64; other <= most; other *= 2) {
        expect_sound_edges((struct product_series){larger(other, LEAST), false});
        expect_sound_edges((struct product_series){random_between(larger(other / 2, LEAST), other), false});
    }
}
END_TEST

START_TEST(random_widths)
{
    for (size_t n = by_effort(1000, 100000); n > 0; n--) {
        expect_sound((struct product_series){random_scale(), false}, random_scale());
        expect_sound((struct product_series){0, random_coin()}, random_scale());
    }
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_test(tests, both_sides_of_every_edge);
    tcase_add_test(tests, random_widths);
}

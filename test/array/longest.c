/* Arrays of more than 2^32 elements. Integers take 69 GB of a card, and floats 86 GB. The other back ends take the same
 * steps on short ones. Shard 0 has the integers, and shard 1 the floats. */
#include "harness/integer/huge_integers.h"
#include "harness/meter.h"

enum { PAST = 1001, INTEGER_GIB = 66, FLOAT_GIB = 84, SCRATCH_BYTES = 64 << 20 };

static size_t edge(void)
{
    return (size_t)1 << (settings.backend == ON_CUDA ? 32 : 10);
}

static size_t probe(size_t n)
{
    const size_t positions[] = {0, 1, edge() / 2 - 1, edge() / 2, edge() - 1, edge(), edge() + 1, edge() + PAST - 1};
    return n < LENGTH(positions) ? positions[n] : SIZE_MAX;
}

START_TEST(integers_past_32_bits)
{
    mpa_t x;
    fpa_loop_t loop;
    CALL(mpa_init(x, edge() + PAST, 100));
    CALL(mpa_urandom(x, 5));
    CALL(mpa_mul_ui(x, x, 3));
    CALL(fpa_loop_begin(loop));
    CALL(mpa_sqr(x, x));
    CALL(mpa_add_ui(x, x, 7));
    CALL(fpa_loop_end(loop));
    CALL(fpa_loop_run(loop, 2));

    mpz_t expected, got;
    mpz_inits(expected, got, NULL);
    for (size_t n = 0; probe(n) != SIZE_MAX; n++) {
        predict_urandom(expected, 5, probe(n), 100);
        mpz_mul_ui(expected, expected, 3);
        for (int pass = 0; pass < 2; pass++) {
            mpz_mul(expected, expected, expected);
            mpz_add_ui(expected, expected, 7);
        }
        mpz_fdiv_r_2exp(expected, expected, 100);
        CALL(mpa_get_at(got, x, probe(n)));
        EXPECT(mpz_cmp(got, expected) == 0, "element %zu is %Zx, and not %Zx", probe(n), got, expected);
    }
    mpz_clears(expected, got, NULL);
    fpa_loop_clear(loop);
    mpa_clear(x);
}
END_TEST

static void expect_element(fpa_srcptr x, size_t i, unsigned __int128 expected, const char *what)
{
    MPFR_DECL_INIT(got, 128);
    CALL(fpa_get_at(got, x, i, FPA_RNDN));
    MPFR_DECL_INIT(wanted, 128);
    mpfr_set_ui_2exp(wanted, (uint64_t)(expected >> 64), 64, MPFR_RNDN);
    mpfr_add_ui(wanted, wanted, (uint64_t)expected, MPFR_RNDN);
    EXPECT(mpfr_equal_p(got, wanted), "element %zu of %s is %Ra, and not %Ra", i, what, got, wanted);
}

/* The sums see every element. */
START_TEST(floats_past_32_bits)
{
    const size_t count = edge() + PAST;
    const unsigned __int128 n = count;
    fpa_t x, backward, sum;
    size_t found = 0;
    CALL(fpa_init(x, count, 128));
    CALL(fpa_init(sum, 1, 128));
    CALL(fpa_init_view(backward, x, count - 1, count, -1));
    CALL(fpa_index(x));
    if (on_gpu()) begin_metering(SIZE_MAX);
    CALL(fpa_add_ui(x, x, 1, FPA_RNDN));
    CALL(fpa_sum(sum, x, FPA_RNDN));
    expect_element(sum, 0, n * (n + 1) / 2, "the sum");
    CALL(fpa_dot(sum, x, backward, FPA_RNDN));
    expect_element(sum, 0, n * (n + 1) * (n + 2) / 6, "the dot");
    CALL(fpa_sqr(backward, backward, FPA_RNDN));
    CALL(fpa_sum(sum, x, FPA_RNDN));
    expect_element(sum, 0, n * (n + 1) * (2 * n + 1) / 6, "the sum of squares");
    CALL(fpa_sqrt(x, x, FPA_RNDN));
    for (size_t k = 0; probe(k) != SIZE_MAX; k++) expect_element(x, probe(k), probe(k) + 1, "the roots");
    CALL(fpa_argmax_abs(&found, x));
    EXPECT(found == count - 1, "the largest element is number %zu", found);
    CALL(fpa_count_nonzero(&found, x));
    EXPECT(found == count, "%zu elements are not zero", found);
    if (on_gpu()) end_metering("the calls");
    EXPECT(!on_gpu() || metered_peak() <= SCRATCH_BYTES, "the calls took %zu bytes more", metered_peak());
    fpa_clear(x);
    fpa_clear(backward);
    fpa_clear(sum);
}
END_TEST

void add_tests(TCase *tests)
{
    const bool has_floats = in_shard(1);
    if (settings.backend == ON_CUDA && card_gib() < (has_floats ? FLOAT_GIB : INTEGER_GIB))
        skip_program(has_floats ? "the longest floats need a card of 90 GB"
                                : "the longest integers need a card of 72 GB");
    if (in_shard(0)) tcase_add_test(tests, integers_past_32_bits);
    if (has_floats) tcase_add_test(tests, floats_past_32_bits);
}

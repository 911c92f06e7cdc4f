/* The scratch memory of huge calls, and what they do without it. */
#include <stdlib.h>
#include <string.h>

#include "harness/integer/huge_integers.h"
#include "harness/meter.h"
#include "harness/random.h"
#include "harness/refusal.h"
#include "harness/values.h"

enum { SCRATCH_FACTOR = 12 };

/* ---- Products ---- */

/* The second width is 0 for a square. The emulator has time for the first few. */
static const long widths[][2] = {
    {TILE_SPAN + 1, TILE_SPAN + 1}, {100000, 0},          {3 * TILE_SPAN, 1000}, {1L << 24, 1L << 24},
    {(1L << 24) + 999, 0},          {1L << 26, 1L << 18}, {20000003, 11000027}};

struct product {
    mpz_t *values; /* of the three arrays */
    mpa_t r, a, b;
    size_t bytes;
    bool square;
};

static fpa_status_t multiply(struct product *product)
{
    return product->square ? mpa_sqr(product->r, product->a) : mpa_mul(product->r, product->a, product->b);
}

/* It multiplies once, so that tables that last are made, and then sets the destination to other bits. */
static void begin_product(struct product *product, size_t row)
{
    product->square = widths[row][1] == 0;
    const long a_bits = widths[row][0], b_bits = widths[row][!product->square];
    const long bits[] = {a_bits + b_bits, a_bits, b_bits};
    const mpa_ptr arrays[] = {product->r, product->a, product->b};
    product->bytes = (size_t)bits[0] / 8;
    product->values = new_integers(LENGTH(arrays));
    for (size_t i = 0; i < LENGTH(arrays); i++) {
        random_uniform(product->values[i], bits[i]);
        upload_integers(arrays[i], product->values + i, 1, bits[i]);
    }
    CALL(multiply(product));
    CALL(mpa_set_mpz(product->r, product->values));
}

static void expect_untouched(struct product *product)
{
    expect_huge(product->r, product->values, "the destination of a refused product");
    expect_huge(product->a, product->values + 1, "the first factor of a refused product");
    expect_huge(product->b, product->values + 2, "the second factor of a refused product");
    expect_raised(0, "a refused product");
}

/* The last call must have succeeded. */
static void end_product(struct product *product)
{
    mpz_t *values = product->values;
    mpz_mul(values[0], values[1], values[product->square ? 1 : 2]);
    expect_raised(expect_huge(product->r, values, "a metered product"), "a metered product");
    CLEAR_INTEGERS(product->r, product->a, product->b);
    free_integers(values, 3);
}

static size_t row_count(void)
{
    return settings.backend == ON_CUDA ? LENGTH(widths) : 3;
}

START_TEST(scratch_is_bounded_and_goes_back_to_the_pool)
{
    for (size_t row = 0; row < row_count(); row++) {
        struct product product;
        begin_product(&product, row);
        begin_metering(SIZE_MAX);
        for (int n = 0; n < 2; n++) CALL(multiply(&product));
        end_metering("a product");
        EXPECT(metered_peak() > 0 && metered_peak() <= SCRATCH_FACTOR * product.bytes,
               "the product of %ld and %ld bits took %zu bytes of scratch, for its %zu", widths[row][0], widths[row][1],
               metered_peak(), product.bytes);
        end_product(&product);
    }
}
END_TEST

/* The first number after "needs" in the last error. */
static size_t bytes_needed(void)
{
    const char *rest = strstr(fpa_last_error(), "needs");
    return rest ? strtoull(rest + strcspn(rest, "0123456789"), NULL, 10) : 0;
}

static void refuse(struct product *product, size_t ration)
{
    begin_metering(ration);
    REFUSED_AS(product->square ? "mpa_sqr" : "mpa_mul", multiply(product), FPA_ENOMEM, "needs bytes");
    end_metering("a refused product");
}

/* With one byte too few, it is the last of its allocations that fails. */
START_TEST(a_product_that_does_not_fit_changes_nothing)
{
    for (size_t row = 0; row < row_count(); row++) {
        struct product product;
        begin_product(&product, row);
        begin_metering(SIZE_MAX);
        CALL(multiply(&product));
        end_metering("a product");
        CALL(mpa_set_mpz(product.r, product.values));
        const size_t rations[] = {0, metered_peak() / 2, metered_peak() - 1};
        for (size_t i = 0; i < LENGTH(rations); i++) {
            refuse(&product, rations[i]);
            expect_untouched(&product);
        }
        CALL(multiply(&product));
        end_product(&product);
    }
}
END_TEST

START_TEST(what_a_refused_product_says_that_it_needs_suffices)
{
    for (size_t row = 0; row < row_count(); row++) {
        struct product product;
        begin_product(&product, row);
        refuse(&product, 0);
        const size_t needed = bytes_needed();
        EXPECT(needed <= SCRATCH_FACTOR * product.bytes, "a product of %zu bytes says: %s", product.bytes,
               fpa_last_error());
        begin_metering(needed);
        const fpa_status_t status = multiply(&product);
        end_metering("a product");
        EXPECT(status == FPA_OK, "with the %zu bytes that it asked for: %s", needed, fpa_last_error());
        end_product(&product);
    }
}
END_TEST

/* ---- Calls of many steps ---- */

static fpa_status_t call_in_place(int call, mpa_ptr x, mpa_ptr y, mpa_mod_srcptr m)
{
    if (call == 0) return mpa_mul(x, x, y);
    if (call == 1) return mpa_divrem(x, y, x, y);
    if (call == 2) return mpa_sqrtrem(x, y, x);
    return mpa_mulmod(x, x, y, m);
}

/* The ration grows by a third at a time, so memory runs out at one step after another. */
START_TEST(a_call_in_place_that_runs_out_changes_nothing)
{
    enum { BITS = GROUP_BITS_MAX + 1 };
    mpz_t *values = new_integers(2);
    random_uniform(values[0], BITS);
    random_uniform(values[1], BITS / 2);
    mpa_t x, y;
    mpa_mod_t m;
    upload_integers(x, values, 1, BITS);
    upload_integers(y, values + 1, 1, BITS);
    CALL(mpa_mod_init(m, y));
    CALL(call_in_place(_i, x, y, m));
    mpz_t *results[] = {download_integers(x), download_integers(y)};
    CALL(mpa_set_mpz(x, values));
    CALL(mpa_set_mpz(y, values + 1));

    size_t refusals = 0;
    for (size_t ration = BITS / 16;; ration += ration / 3, refusals++) {
        begin_metering(ration);
        const fpa_status_t status = call_in_place(_i, x, y, m);
        end_metering("a call in place");
        if (status == FPA_OK) break;
        EXPECT(status == FPA_ENOMEM, "with %zu bytes, call %d returned %d: %s", ration, _i, (int)status,
               fpa_last_error());
        expect_huge(x, values, "the first operand of a refused call");
        expect_huge(y, values + 1, "the second operand of a refused call");
    }
    EXPECT(refusals > 0, "call %d was never refused", _i);
    expect_huge(x, results[0], "the first operand, once memory sufficed");
    expect_huge(y, results[1], "the second operand, once memory sufficed");
    mpa_mod_clear(m);
    CLEAR_INTEGERS(x, y);
    free_integers(values, 2);
    for (int i = 0; i < 2; i++) free_integers(results[i], 1);
}
END_TEST

void add_tests(TCase *tests)
{
    if (!on_gpu()) skip_program("the CPU back end has no driver");
    tcase_add_test(tests, scratch_is_bounded_and_goes_back_to_the_pool);
    tcase_add_test(tests, a_product_that_does_not_fit_changes_nothing);
    tcase_add_test(tests, what_a_refused_product_says_that_it_needs_suffices);
    tcase_add_loop_test(tests, a_call_in_place_that_runs_out_changes_nothing, 0, 4);
}

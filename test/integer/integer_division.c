/* Quotients, roots and their remainders against GMP; and the families reach every correction that a kernel makes. */
#include <stdint.h>

#include "abi/protocol.h"
#include "harness/integer/integer_trial.h"
#include "harness/random.h"
#include "harness/real/plan.h"
#include "harness/values.h"

#define ONE_PART "divrem:11 divrem_ui:11"
#define TWO_PARTS "divrem:21 sqrtrem:12"

// clang-format off
static const struct integer_kernels kernels[] = {
    /* One lane, unrolled and rolled; groups; staged slices; the widest number. */
    {{1, 128, BY_EXACT}, 1, ONE_PART " sqrtrem:11"},
    {{1, 384, BY_EXACT}, 2, "divrem:21 sqrtrem:11"},
    {{1, 640, BY_EXACT}, 2, "divrem:12 sqrtrem:02"},
    {{2, 1280, BY_EXACT}, 1, "divrem:10 divrem_ui:01"},
    {{4, 1536, BY_EXACT}, 2, TWO_PARTS},
    {{4, 1536, BY_EXACT}, 1, "divrem_ui:11"},
    {{8, 1024, BY_EXACT}, 1, "divrem:01 sqrtrem:10"},
    {{16, 2048, BY_EXACT}, 1, ONE_PART},
    {{16, 2048, BY_EXACT}, 2, "divrem:11 sqrtrem:21"},
    {{4, 2048, BY_TENSOR}, 2, "sqrtrem:11"},
    {{32, GROUP_BITS_MAX / 2, BY_EXACT}, 2, TWO_PARTS},
    {{32, GROUP_BITS_MAX, BY_EXACT}, 1, "divrem_ui:10"},

    {{1, 128, BY_EXACT}, 1, "divrem:22 divrem:10 divrem:01 divrem_ui:22 divrem_ui:10 divrem_ui:01 sqrtrem:22"},
    {{1, 128, BY_EXACT}, 2, TWO_PARTS " divrem:11 divrem:20 divrem:01 sqrtrem:21 sqrtrem:10 sqrtrem:01"},
    {{1, 256, BY_EXACT}, 1, ONE_PART},
    {{1, 256, BY_EXACT}, 2, TWO_PARTS},
    {{1, 512, BY_EXACT}, 1, ONE_PART},
    {{1, 512, BY_EXACT}, 2, TWO_PARTS},
    {{1, 1024, BY_EXACT}, 1, ONE_PART},
    {{1, 1024, BY_EXACT}, 2, TWO_PARTS},
    {{2, 256, BY_EXACT}, 1, ONE_PART " sqrtrem:11"},
    {{2, 256, BY_EXACT}, 2, TWO_PARTS},
    {{2, 1280, BY_EXACT}, 2, TWO_PARTS " divrem:12 sqrtrem:21"},
    {{4, 512, BY_EXACT}, 1, ONE_PART " sqrtrem:11 divrem:22 divrem_ui:22"},
    {{4, 1024, BY_EXACT}, 2, TWO_PARTS " divrem:11 divrem:20 divrem:01 sqrtrem:10 sqrtrem:01"},
    {{4, 2048, BY_EXACT}, 1, ONE_PART},
    {{8, 1024, BY_EXACT}, 2, TWO_PARTS},
    {{8, 3072, BY_EXACT}, 1, ONE_PART},
    {{8, 5120, BY_EXACT}, 2, TWO_PARTS},
    {{16, 2048, BY_EXACT}, 1, "sqrtrem:11"},
    {{16, 6144, BY_EXACT}, 2, TWO_PARTS},
    {{32, 4096, BY_EXACT}, 1, ONE_PART " sqrtrem:11"},
    {{32, 4096, BY_EXACT}, 2, TWO_PARTS},
    {{32, 12288, BY_EXACT}, 2, "divrem:11 sqrtrem:11"},
    {{32, GROUP_BITS_MAX, BY_EXACT}, 1, ONE_PART},
    {{2, 1024, BY_TENSOR}, 2, "sqrtrem:12"},
    {{2, 1280, BY_TENSOR}, 2, "sqrtrem:11"},
    {{8, 1024, BY_TENSOR}, 1, "sqrtrem:11"},
    {{8, 3072, BY_TENSOR}, 2, "sqrtrem:12"},
    {{16, 8192, BY_TENSOR}, 2, "sqrtrem:10"},
    {{32, 4096, BY_TENSOR}, 2, "sqrtrem:12"},
    {{32, GROUP_BITS_MAX / 2, BY_TENSOR}, 2, "sqrtrem:12"},
    {{0, 1100, ANY_METHOD}, 1, ONE_PART},
    {{0, 2048, ANY_METHOD}, 2, TWO_PARTS},
    {{0, 16384, ANY_METHOD}, 2, TWO_PARTS},
    {{0, 20000, ANY_METHOD}, 1, ONE_PART},
};
// clang-format on
enum { QUICK_ROWS = 12 };

/* A radicand of one part has no low half to leave out. */
static unsigned branches_of(const struct integer_operation *operation, int parts)
{
    if (!on_gpu() || takes_number(operation)) return 0;
    if (operation->divides) return RARE_QUOTIENT_CARRY | RARE_QUOTIENT_FIX;
    return parts == 2 ? RARE_ROOT_STEP : 0;
}

START_TEST(every_call_agrees_with_gmp_and_reaches_its_branches)
{
    struct integer_job job;
    for (size_t n = 0; nth_integer_job(&job, n, kernels, LENGTH(kernels), QUICK_ROWS); n++) {
        if (!in_shard(n)) continue;
        const struct integer_operation *operation = find_integer_operation(job.name);
        const unsigned missing = run_integer_job(&job, branches_of(operation, job.parts));
        EXPECT(!missing, "%s in %d parts of %ld bits never took the branches %#x of enum rare", operation->name,
               job.parts, job.layout.width, missing);
    }
}
END_TEST

/* A machine number is b's first value. */
static void try_values(const char *name, mpz_t *a, mpz_t *b, size_t count, struct integer_shape shape)
{
    const struct integer_operation *operation = find_integer_operation(name);
    const size_t b_count = takes_number(operation) ? 1 : count;
    mpz_t *expected[2] = {new_integers(count), new_integers(count)};
    unsigned wanted = 0;
    for (size_t n = 0; n < count; n++)
        wanted |=
            predict_integers(operation, &shape, (mpz_ptr[]){expected[0][n], expected[1][n]}, a[n], b[n % b_count]);

    mpa_t r[2], x, y;
    upload_integers(x, a, count, shape.sources[0]);
    upload_integers(y, b, b_count, shape.sources[1]);
    for (int i = 0; i < 2; i++) init_integer_ones(r[i], count, shape.results[i]);
    call_integer_operation(operation, (mpa_ptr[]){r[0], r[1]}, (mpa_srcptr[]){x, y}, mpz_get_ui(b[0]));
    for (int i = 0; i < 2; i++) {
        EXPECT_INTEGERS(r[i], expected[i], name, {"a", a, count, shape.sources[0]},
                        {"b", b, b_count, shape.sources[1]});
        free_integers(expected[i], count);
    }
    expect_raised(wanted, name);
    CLEAR_INTEGERS(r[0], r[1], x, y);
}

static void force_layout(int lanes)
{
    force_lanes(lanes);
    force_method(BY_EXACT);
}

START_TEST(all_operands_of_a_few_bits)
{
    enum { A_BITS = 7, B_BITS = 5, BITS = A_BITS + B_BITS, COUNT = 1 << BITS };
    force_layout(1);
    mpz_t *a = new_integers(COUNT), *b = new_integers(COUNT);
    for (unsigned n = 0; n < COUNT; n++) {
        mpz_set_ui(a[n], n % (1 << A_BITS));
        mpz_set_ui(b[n], n >> A_BITS);
    }
    try_values("divrem", a, b, COUNT, (struct integer_shape){{A_BITS, B_BITS}, {A_BITS, B_BITS}});
    for (size_t n = 0; n < COUNT; n += 1 << A_BITS)
        try_values("divrem_ui", a, b + n, 1 << A_BITS, (struct integer_shape){{A_BITS, B_BITS}, {A_BITS, 64}});
    for (unsigned n = 0; n < COUNT; n++) mpz_set_ui(a[n], n);
    try_values("sqrtrem", a, b, COUNT, (struct integer_shape){{BITS / 2, BITS / 2 + 1}, {BITS, 64}});
    free_integers(a, COUNT);
    free_integers(b, COUNT);
}
END_TEST

/* Every normalising shift, and for divrem every pair of lengths in one lane. */
START_TEST(every_length)
{
    enum { BITS = 128, COUNT = BITS * BITS, LONG_BITS = 3072 };
    force_layout(1);
    mpz_t *a = new_integers(COUNT), *b = new_integers(COUNT);
    for (long n = 0; n < COUNT; n++) {
        random_full_integer(a[n], 1 + n % BITS);
        random_full_integer(b[n], 1 + n / BITS);
    }
    try_values("divrem", a, b, COUNT, (struct integer_shape){{BITS, BITS}, {BITS, BITS}});

    force_layout(4);
    for (long n = 0; n < LONG_BITS; n++) {
        random_full_integer(a[n], 1 + n);
        random_full_integer(b[n], 1 + n / 2);
    }
    const size_t count = settings.effort ? LONG_BITS : 300;
    try_values("sqrtrem", a, b, count, (struct integer_shape){{LONG_BITS / 2, LONG_BITS}, {LONG_BITS, LONG_BITS}});
    for (size_t n = 0; n < count; n++) random_full_integer(a[n], LONG_BITS);
    try_values("divrem", a, b, count, (struct integer_shape){{LONG_BITS, LONG_BITS / 2}, {LONG_BITS, LONG_BITS / 2}});
    for (size_t n = 0; n < count; n++) random_full_integer(a[n], LONG_BITS / 2);
    for (long length = 1; length <= 64; length++) {
        for (int kind = 0; kind < 3; kind++) {
            random_full_integer(b[0], length);
            if (kind > 0) set_ones(b[0], length - kind + 1);
            if (kind == 2) mpz_add_ui(b[0], b[0], 1);
            try_values("divrem_ui", a + length, b, 5, (struct integer_shape){{LONG_BITS / 2, 64}, {LONG_BITS / 2, 64}});
        }
    }
    free_integers(a, COUNT);
    free_integers(b, COUNT);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_test(tests, every_call_agrees_with_gmp_and_reaches_its_branches);
    if (in_shard(0)) tcase_add_test(tests, all_operands_of_a_few_bits);
    if (in_shard(settings.shards - 1)) tcase_add_test(tests, every_length);
}

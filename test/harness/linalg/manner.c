#include "harness/linalg/manner.h"

#include <stdlib.h>

#include "cpu/matmul.h"

struct manner random_manner(fpa_rm_t mode)
{
    struct manner manner = {.mode = mode};
    manner.options = random_options();
    manner.result = random_placement();
    manner.a = random_placement();
    manner.b = random_placement();
    manner.without_ternary = random_below(8) == 0;
    return manner;
}

void begin_call(const struct placed *result, struct manner manner)
{
    if (!manner.without_ternary) CALL(fpa_keep_ternary((fpa_ptr)result->owner));
    CALL(fpa_set_options(manner.options));
    CALL(fpa_clear_flags());
    (void)fpi_cpu_take_rare_branches();
}

unsigned end_call(unsigned *flags)
{
    const unsigned rare = on_gpu() ? rare_branches() : fpi_cpu_take_rare_branches();
    *flags = take_flags();
    CALL(fpa_set_options(0));
    return rare;
}

bool matches_totals(const struct placed *result, const struct total *totals, struct manner manner, unsigned flags,
                    size_t *wrong)
{
    const struct matrix got = read_placed(result);
    int8_t *ternaries = manner.without_ternary ? NULL : read_ternaries(result);
    mpfr_t value;
    mpfr_init2(value, got.prec);
    unsigned expected_flags = 0;
    bool matches = true;
    *wrong = 0;
    for (size_t i = 0; matches && i < count_of(got); i++) {
        struct outcome expected = {.value = value, .mode = manner.mode, .options = manner.options};
        const bool either_side = predict_total(&expected, &totals[i]);
        const int ternary = ternaries ? ternaries[i] : expected.ternary;
        expected_flags |= expected.flags;
        matches = same_value(got.values[i], value) && (either_side ? abs(ternary) == 1 : ternary == expected.ternary);
        if (!matches || expected.flags & ~flags) *wrong = i;
        if (!matches)
            (void)mpfr_fprintf(stderr, "  expected %Ra, ternary %d\n  got      %Ra, ternary %d\n", value,
                               expected.ternary, got.values[i], ternary);
    }
    if (matches && flags != expected_flags) {
        (void)fprintf(stderr, "  expected flags %#x over all elements, got %#x\n", expected_flags, flags);
        matches = false;
    }
    if (!matches)
        (void)fprintf(stderr, "  %ld bits, %s, options %u; placements: result %d, a %d, b %d\n", got.prec,
                      mode_name(manner.mode), manner.options, manner.result, manner.a, manner.b);
    mpfr_clear(value);
    free(ternaries);
    free_matrix(got);
    return matches;
}

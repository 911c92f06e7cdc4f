/* Every operand, or pair of operands, of a few bits, at every exponent gap that matters. */
#include "harness/real/plan.h"
#include "harness/real/trial.h"

/* Shorter operands are among them, with trailing zeros. */
static struct batch every_case(const struct operation *operation, long bits)
{
    const size_t significands = (size_t)1 << (bits - 1);
    const long widest_gap = (source_count(operation) >= 3 ? 2 * bits : bits) + 3;
    const size_t per_source = 2 * significands;
    size_t count = 2 * (size_t)widest_gap + 1;
    for (int i = 0; i < source_count(operation); i++) count *= per_source;

    struct batch batch = new_batch(operation, equal_shape(bits), count);
    for (size_t index = 0; index < count; index++) {
        size_t digits = index;
        for (int i = 0; i < source_count(operation); i++) {
            const long significand = (long)(significands + digits / 2 % significands);
            mpfr_set_si(batch.sources[i][index], digits % 2 ? -significand : significand, MPFR_RNDN);
            digits /= per_source;
        }
        mpfr_mul_2si(batch.sources[0][index], batch.sources[0][index], (long)digits - widest_gap, MPFR_RNDN);
    }
    return batch;
}

START_TEST(every_small_case)
{
    static const long most_bits[MAX_SOURCES] = {6, 6, 3, 2};
    const struct operation *operation = NULL;
    for (size_t i = 0; (operation = nth_operation(i)); i++) {
        /* Of the derived operations, those with one source and those that multiply. */
        const bool wanted = i < operation_count || source_count(operation) == 1 || operation->products.call;
        if (!wanted || !in_shard(i)) continue;
        const long bits = settings.effort ? most_bits[source_count(operation) - 1] : 2;
        struct batch batch = every_case(operation, bits);
        for (batch.shape.result = operation->step.call ? bits : 1; batch.shape.result <= bits; batch.shape.result++)
            for (int mode = 0; mode < MODES; mode++) run_trial(&batch, (struct trial){.mode = modes[mode]});
        free_batch(&batch);
    }
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_test(tests, every_small_case);
}

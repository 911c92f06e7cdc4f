#include "support/import.h"

#include <stdlib.h>

#include "support/oracle.h"
#include "support/suite.h"
#include "support/values.h"

void begin_import(struct import *import, size_t count, fpa_prec_t prec, fpa_rm_t mode, unsigned options)
{
    import->mode = mode;
    import->options = options;
    init_with_ones(import->array, count, prec);
    CALL(fpa_keep_ternary(import->array));
    CALL(fpa_set_options(options));
    CALL(fpa_clear_flags());
}

void end_import(struct import *import, mpfr_t *exact, const char *call)
{
    const unsigned flags = take_flags();
    const size_t count = fpa_count(import->array);
    const fpa_prec_t prec = fpa_get_prec(import->array);
    mpfr_t *values = download(import->array);
    int8_t *ternary = allocate(count, sizeof *ternary);
    CALL(fpa_get_ternary(ternary, import->array));

    mpfr_t rounded;
    mpfr_init2(rounded, prec);
    unsigned expected_flags = 0;
    for (size_t i = 0; i < count; i++) {
        struct outcome expected = {.value = rounded, .mode = import->mode, .options = import->options};
        predict_import(&expected, exact[i]);
        expected_flags |= expected.flags;
        EXPECT(
            same_value(values[i], rounded) && ternary[i] == expected.ternary,
            "%s to %ld bits, %s, options %u, element %zu: %Ra\n  expected %Ra, ternary %d\n  got      %Ra, ternary %d",
            call, prec, mode_name(import->mode), import->options, i, exact[i], rounded, expected.ternary, values[i],
            ternary[i]);
    }
    EXPECT(flags == expected_flags, "%s of %zu values to %ld bits, %s, options %u: expected flags %#x, got %#x", call,
           count, prec, mode_name(import->mode), import->options, expected_flags, flags);

    mpfr_clear(rounded);
    free(ternary);
    free_values(values, count);
    fpa_clear(import->array);
    CALL(fpa_set_options(0));
}

void read_to_odd(mpfr_ptr x, const char *text, int base)
{
    char *end = NULL;
    const int ternary = mpfr_strtofr(x, text, &end, base, MPFR_RNDZ);
    EXPECT(end != text && !*end, "MPFR does not read \"%s\" in base %d", text, base);
    if (ternary != 0 && mpfr_min_prec(x) < mpfr_get_prec(x)) (ternary < 0 ? mpfr_nextabove : mpfr_nextbelow)(x);
}

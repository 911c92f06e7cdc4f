/* Checks the C library's expf and sinf against correctly rounded results, over all 2^32 floats.
 * With an argument n, it takes only every nth bit pattern. */
#include <fpa.h>
#include <inttypes.h>
#include <math.h>
#include <omp.h>
#include <stdlib.h>
#include <string.h>

enum { BATCH = 1 << 24 };

static void check(const char *name, float (*libm)(float), fpa_status_t (*oracle)(fpa_ptr, fpa_srcptr, fpa_rm_t),
                  uint64_t step)
{
    const uint64_t total = UINT32_MAX / step + 1, count = total < BATCH ? total : BATCH;
    float *inputs = malloc(count * sizeof *inputs), *correct = malloc(count * sizeof *correct);
    if (!inputs || !correct) abort();
    fpa_t x, y;
    fpa_init(x, count, 24);
    fpa_init(y, count, 24);
    fpa_set_range(y, -148, 128, 1); /* binary32, with its subnormal numbers */

    uint64_t wrong = 0;
    double seconds = 0;
    for (uint64_t first = 0; first < total; first += count) {
#pragma omp parallel for
        for (uint64_t i = 0; i < count; i++)
            memcpy(&inputs[i], &(uint32_t){(uint32_t)((first + i) * step)}, sizeof(float));

        seconds -= omp_get_wtime();
        fpa_set_float(x, inputs);
        oracle(y, x, FPA_RNDN);
        if (fpa_get_flt(correct, y, FPA_RNDN) != FPA_OK) exit(EXIT_FAILURE);
        seconds += omp_get_wtime();

        const uint64_t used = total - first < count ? total - first : count;
#pragma omp parallel for reduction(+ : wrong)
        for (uint64_t i = 0; i < used; i++) {
            const float got = libm(inputs[i]);
            if (isnan(got) ? !isnan(correct[i]) : got != correct[i] || !signbit(got) != !signbit(correct[i])) wrong++;
        }
    }
    printf("%s: %" PRIu64 " of %" PRIu64 " results are not correctly rounded; the oracle took %.2f s on %s\n", name,
           wrong, total, seconds, fpa_backend_name());
    fpa_clear(x);
    fpa_clear(y);
    free(inputs);
    free(correct);
}

int main(int argc, char **argv)
{
    char *end = NULL;
    const uint64_t step = argc > 1 ? strtoull(argv[1], &end, 10) : 1;
    if (argc > 2 || step == 0 || step > UINT32_MAX || (end && *end)) {
        (void)fprintf(stderr, "usage: %s [n], for every nth float\n", argv[0]);
        return EXIT_FAILURE;
    }
    check("expf", expf, fpa_exp, step);
    check("sinf", sinf, fpa_sin, step);
    printf("%" PRIu64 " results fell back from the GPU to the CPU\n", fpa_left_to_host());
    return EXIT_SUCCESS;
}

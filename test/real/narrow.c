/* Products and quotients by an array of at most 64 bits, which take the kernels for machine numbers. */
#include "harness/real/plan.h"
#include "harness/real/trial.h"

static const struct layout layouts[] = {{1, 640, ANY_METHOD}, {8, 2048, ANY_METHOD}, {0, 20000, ANY_METHOD}};
enum { EMULATED_LAYOUTS = 2, CASES = 3000 };

static void run_shape(const char *name, struct layout layout, struct precisions shape)
{
    const struct operation *operation = find_operation(name);
    start_job(operation, layout, (size_t)shape.sources[1]);
    for (size_t n = 0; n < MODES; n++) {
        struct batch batch = mixed_batch(operation, layout, shape, by_effort(CASES / 10, CASES) / MODES);
        run_trial(&batch, (struct trial){.mode = modes[n], .options = random_options(), .split = BY_FLAGS});
        free_batch(&batch);
    }
}

START_TEST(they_agree_with_mpfr)
{
    for (size_t i = 0; i < (settings.backend == ON_EMULATOR ? EMULATED_LAYOUTS : LENGTH(layouts)); i++) {
        const fpa_prec_t width = layouts[i].width;
        run_shape("div", layouts[i], (struct precisions){width, {width, 64}});
        run_shape("div", layouts[i], (struct precisions){width, {40, 11}});
        run_shape("div", layouts[i], (struct precisions){53, {width, 53}});
        run_shape("mul", layouts[i], (struct precisions){width, {width, 64}});
        run_shape("mul", layouts[i], (struct precisions){width, {53, width}});
    }
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_test(tests, they_agree_with_mpfr);
}

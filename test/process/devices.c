/* Two devices in one process: copies between them, and work on both at once. bad_input.c has what is refused. */
#include <pthread.h>
#include <stdlib.h>
#include <string.h>

#include "harness/integer/integers.h"
#include "harness/linalg/placed.h"
#include "harness/refusal.h"

/* The same rounding on one device gives the same bits, ternary values and flags. */
static void copy_floats(struct matrix values, size_t rows, fpa_prec_t prec, int from, int home)
{
    const fpa_rm_t mode = random_mode();
    CALL(fpa_set_device(from));
    struct placed *x = place(values, random_placement());
    struct placed *near = place_result(rows, values.cols, prec, OWN_ARRAY);
    CALL(fpa_keep_ternary(near->owner));
    take_flags();
    CALL(fpa_set(near->x, x->x, mode));
    const unsigned flags = take_flags();
    const struct matrix expected = read_placed(near);
    int8_t *expected_ternaries = read_ternaries(near);

    CALL(fpa_set_device(1 - from));
    struct placed *far = place_result(rows, values.cols, prec, random_placement());
    CALL(fpa_keep_ternary(far->owner));
    CALL(fpa_set_device(home));
    take_flags();
    CALL(fpa_set(far->x, x->x, mode));
    EXPECT(fpa_get_device() == home && take_flags() == flags, "the thread's device or its flags are wrong");

    CALL(fpa_set_device(1 - from));
    expect_placed(far, expected, "the copy");
    int8_t *ternaries = read_ternaries(far);
    EXPECT(memcmp(ternaries, expected_ternaries, count_of(expected)) == 0, "the ternary values differ");
    free(ternaries);
    free(expected_ternaries);
    free_matrix(expected);
    free_placed(x);
    free_placed(near);
    free_placed(far);
}

START_TEST(fpa_set_copies_and_rounds)
{
    for (int i = 0; i < 24; i++) {
        const struct matrix values = random_matrix(i % 3 ? 4 : 1, 9, 100);
        for (size_t k = 0; k < count_of(values); k += 4) set_special(values.values[k]);
        copy_floats(values, 4, i < 12 ? 100 : 53, i % 2, i / 2 % 2);
        free_matrix(values);
    }
}
END_TEST

/* In two batches. */
START_TEST(mpa_set_copies_long_arrays)
{
    enum { COUNT = 2100, BITS = 65536 };
    mpz_t *values = random_integers(COUNT, BITS);
    mpa_t x, r;
    upload_integers(x, values, COUNT, BITS);
    CALL(fpa_set_device(1));
    CALL(mpa_init(r, COUNT, BITS));
    CALL(mpa_set(r, x));
    EXPECT_INTEGERS(r, values, "the copy");
    REFUSED(mpa_add(r, r, x), FPA_EINVAL, "b device 0 1 mpa_set");
    CLEAR_INTEGERS(x, r);
    free_integers(values, COUNT);
}
END_TEST

START_TEST(a_refused_copy_changes_nothing)
{
    const struct matrix values = random_matrix(1, 5, 100);
    fpa_t x, r;
    fpa_loop_t loop;
    upload(x, values.values + 1, 4, 100);
    CALL(fpa_set_device(1));
    upload(r, values.values, 5, 100);
    REFUSED(fpa_set(r, x, FPA_RNDN), FPA_ESHAPE, "x 4 r 5");
    REFUSED(fpa_set(x, r, FPA_RNDN), FPA_ESHAPE, "x 5 r 4");
    REFUSED(fpa_set(r, x, (fpa_rm_t)9), FPA_EINVAL, "rnd");
    CALL(fpa_loop_begin(loop));
    REFUSED(fpa_set(r, x, FPA_RNDN), FPA_EINVAL, "x device plain");
    REFUSED(fpa_loop_end(loop), FPA_EINVAL, "fpa_set");
    EXPECT(fpa_get_device() == 1, "the thread has moved");
    expect_values(r, values.values, "after the refusals");
    fpa_clear(x);
    fpa_clear(r);
    free_matrix(values);
}
END_TEST

enum { HALF = 300 };

struct half {
    int device;
    fpa_srcptr all;
    fpa_t roots;
    bool is_done;
};

static void *take_roots(void *context)
{
    struct half *half = context;
    fpa_t view;
    half->is_done = !fpa_set_device(half->device) && !fpa_init(half->roots, HALF, 100) &&
                    !fpa_init_view(view, half->all, HALF * (size_t)half->device, HALF, 1) &&
                    !fpa_set(half->roots, view, FPA_RNDN) && !fpa_sqrt(half->roots, half->roots, FPA_RNDN) &&
                    !fpa_set(view, half->roots, FPA_RNDN) && !fpa_sync();
    if (half->is_done) fpa_clear(view);
    return NULL;
}

START_TEST(a_thread_for_each_device)
{
    mpfr_t *expected = new_values(2 * HALF, 100);
    for (size_t i = 0; i < 2 * HALF; i++) mpfr_sqrt_ui(expected[i], i, MPFR_RNDN);
    fpa_t all;
    CALL(fpa_init(all, 2 * HALF, 100));
    CALL(fpa_index(all));
    struct half halves[] = {{.device = 0, .all = all}, {.device = 1, .all = all}};
    pthread_t threads[2];
    for (int i = 0; i < 2; i++) pthread_create(&threads[i], NULL, take_roots, &halves[i]);
    for (int i = 0; i < 2; i++) {
        pthread_join(threads[i], NULL);
        EXPECT(halves[i].is_done, "a call failed on device %d", i);
        fpa_clear(halves[i].roots);
    }
    expect_values(all, expected, "the roots");
    fpa_clear(all);
    free_values(expected, 2 * HALF);
}
END_TEST

static void return_to_device_0(void)
{
    CALL(fpa_set_device(0));
}

void add_tests(TCase *tests)
{
    if (count_devices() < 2) skip_program("it needs two devices");
    tcase_add_checked_fixture(tests, return_to_device_0, NULL);
    tcase_add_test(tests, fpa_set_copies_and_rounds);
    tcase_add_test(tests, mpa_set_copies_long_arrays);
    tcase_add_test(tests, a_refused_copy_changes_nothing);
    tcase_add_test(tests, a_thread_for_each_device);
}

/* The CPU's multimodular products: when they are chosen, what they fall back to, and how they treat the BLAS. */
#include <dlfcn.h>
#include <fenv.h>
#include <omp.h>
#include <pthread.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

#include "core/thread.h"
#include "cpu/blas.h"
#include "harness/address_space.h"
#include "harness/linalg/factors.h"
#include "harness/linalg/product_trial.h"

enum { PREC = 256 };
static const struct term_shape shape = {PREC, PREC, PREC};
static const struct extent small = {5, 9, 6}, large = {44, 60, 48};

static unsigned check_family(const char *name, struct extent extent, enum matmul_way way)
{
    const struct product_case product = draw_product(find_matrix_family(name), SUBMATMUL, shape, extent);
    const unsigned rare = check_product(&product, way, random_manner(random_mode()));
    free_product(&product);
    return rare;
}

static void assume_speed(double nanoseconds)
{
    REQUIRE(has_residues(), "there is no BLAS");
    omp_set_num_threads(1);
    fpi_assume_blas_speed(nanoseconds);
}

/* ---- The choice ---- */

START_TEST(the_method_follows_the_size_the_data_and_the_speed_of_the_blas)
{
    assume_speed(0.02);
    EXPECT(check_family("random", small, MATMUL_BY_COST) == 0, "a small product used residues");
    EXPECT(check_family("random", large, MATMUL_BY_COST) == RARE_MULTIMODULAR, "a large product used dots");
    EXPECT(check_family("graded entries", large, MATMUL_BY_COST) == 0, "samples did not prevent a hopeless try");
    EXPECT(check_family("graded inner index", large, MATMUL_BY_COST) == RARE_MULTIMODULAR, "balancing failed");
    assume_speed(10);
    EXPECT(check_family("random", large, MATMUL_BY_COST) == 0, "a slow BLAS was used");
}
END_TEST

/* One element far under the others truncates each row. The first try then decides a product, but a residual, which
 * cancels all its precision, must skip it. A few of its entries are too near a breakpoint for any try. */
START_TEST(samples_choose_the_width)
{
    assume_speed(0.02);
    const struct product_case product = random_product(MATMUL, shape, (struct extent){64, 100, 64});
    for (size_t i = 0; i < product.a.rows; i++) mpfr_set_exp(entry(product.a, i, i), -100000);
    struct product_case residual = product;
    residual.kind = SUBMATMUL;
    residual.c = predict_product(&product, FPA_RNDN);
    const unsigned rare = check_product(_i ? &residual : &product, MATMUL_BY_COST, random_manner(random_mode()));
    EXPECT((rare & ~(_i ? (unsigned)RARE_FAILED_ENTRY : 0)) == RARE_MULTIMODULAR, "it took the branches %#x", rare);
    free_matrix(residual.c);
    free_product(&product);
}
END_TEST

/* Cholesky's updates leave the entries over the diagonal alone. */
START_TEST(factorisations_have_the_same_bits_either_way)
{
    enum { ORDER = 70 };
    const struct matrix a = random_matrix(ORDER, ORDER, PREC);
    for (size_t i = 0; i < ORDER; i++) mpfr_set_ui(entry(a, i, i), ORDER, MPFR_RNDN);
    struct matrix factors[2];
    size_t counts[ORDER];
    for (int forced = 0; forced < 2; forced++) {
        struct placed *x = place(a, random_placement());
        fpi_force_matmul(forced ? MATMUL_MULTIMODULAR : MATMUL_BY_DOTS);
        CALL(call_factorisation(_i, x->x, counts));
        EXPECT(!(fpi_cpu_take_rare_branches() & RARE_MULTIMODULAR) == !forced, "the way was not the forced one");
        factors[forced] = read_placed(x);
        free_placed(x);
    }
    expect_same_matrix(factors[1], factors[0], factorisation_names[_i]);
    free_matrix(factors[0]);
    free_matrix(factors[1]);
    free_matrix(a);
}
END_TEST

/* ---- Falling back ---- */

START_TEST(dots_serve_without_a_blas)
{
    static const char *const names[] = {"none", "libfpa-no-such-blas.so", "libm.so.6"};
    setenv("FPA_BLAS", names[_i], 1);
    EXPECT(check_family("random", small, MATMUL_MULTIMODULAR) == 0, "FPA_BLAS=%s gave a BLAS", names[_i]);
}
END_TEST

/* Memory runs short before the BLAS is opened, or after. */
START_TEST(dots_serve_without_memory)
{
    if (_i) REQUIRE(has_residues(), "there is no BLAS");
    leave_memory(100);
    const unsigned rare = check_family("random", small, MATMUL_MULTIMODULAR);
    leave_memory(RLIM_INFINITY);
    EXPECT(rare == 0, "the BLAS ran without room for its buffers");
}
END_TEST

START_TEST(panels_shrink_until_dots_take_over)
{
    for (size_t bytes = 1 << 15; bytes >= 1 << 12; bytes /= 2) {
        fpi_cpu_limit_matmul_scratch(bytes);
        const unsigned rare = check_family("random", (struct extent){15, 19, 13}, MATMUL_MULTIMODULAR);
        EXPECT(rare == (bytes > 1 << 13 ? RARE_MULTIMODULAR : 0), "with %zu bytes it took the branches %#x", bytes,
               rare);
    }
}
END_TEST

/* ---- The process ---- */

START_TEST(the_rounding_mode_of_the_processor_changes_nothing)
{
    static const int directions[] = {FE_UPWARD, FE_DOWNWARD, FE_TOWARDZERO};
    omp_set_num_threads(1);
    for (size_t i = 0; i < LENGTH(directions); i++) {
        fesetround(directions[i]);
        const unsigned rare = check_family("random", (struct extent){4, 600, 5}, MATMUL_MULTIMODULAR);
        fesetround(FE_TONEAREST);
        EXPECT(rare == RARE_MULTIMODULAR, "it took the branches %#x", rare);
    }
}
END_TEST

static int openblas_threads(void)
{
    void *library = dlopen("libopenblas.so.0", RTLD_NOW | RTLD_NOLOAD);
    int (*get)(void) = NULL;
    *(void **)&get = library ? dlsym(library, "openblas_get_num_threads") : NULL;
    return get ? get() : 0;
}

START_TEST(threads_are_given_back_and_a_forked_child_multiplies)
{
    REQUIRE(has_residues(), "there is no BLAS");
    const int own = omp_get_max_threads(), of_blas = openblas_threads();
    (void)check_family("random", large, MATMUL_MULTIMODULAR);
    EXPECT(omp_get_max_threads() == own && openblas_threads() == of_blas, "a count of threads has changed");

    /* The second child is forked while the BLAS is in use. */
    for (int in_use = 0; in_use < 2; in_use++) {
        REQUIRE(!in_use || fpi_begin_blas(1), "the BLAS is refused");
        const pid_t child = fork();
        if (child == 0) _exit(check_family("random", large, MATMUL_MULTIMODULAR) && in_use);
        int status = 0;
        EXPECT(child > 0 && waitpid(child, &status, 0) == child && status == 0, "a child's status is %#x", status);
    }
    fpi_end_blas();
}
END_TEST

static void *stop_soon(void *stop)
{
    usleep(100000);
    *(atomic_bool *)stop = true;
    return NULL;
}

/* The factors are windows on one short array. Their product would take many seconds. */
START_TEST(a_product_stops)
{
    enum { SIDE = 2000, INNER = 1 << 16 };
    fpa_t x, a, b, c;
    CALL(fpa_init(x, SIDE + INNER, PREC));
    CALL(fpa_urandom(x, 1));
    CALL(fpa_init_view2(a, x, 0, SIDE, 1, _i ? INNER : 300, 1));
    CALL(fpa_init_transpose(b, a));
    CALL(fpa_init_matrix(c, SIDE, SIDE, 64));
    fpi_force_matmul(MATMUL_MULTIMODULAR);
    REQUIRE(has_residues(), "there is no BLAS");
    atomic_bool stop = false;
    pthread_t stopper;
    fpi_thread.stop = &stop;
    REQUIRE(pthread_create(&stopper, NULL, stop_soon, &stop) == 0, "no thread");
    (void)fpa_matmul(c, a, b, FPA_RNDN);
    fpi_thread.stop = NULL;
    pthread_join(stopper, NULL);
    MPFR_DECL_INIT(last, 64);
    CALL(fpa_get_at(last, c, SIDE * SIDE - 1, FPA_RNDN));
    EXPECT(mpfr_nan_p(last), "the product was finished");
    fpa_clear(c);
    fpa_clear(b);
    fpa_clear(a);
    fpa_clear(x);
}
END_TEST

/* Check's parent process must not open the BLAS. */
static bool child_finds_blas(void)
{
    const pid_t child = fork();
    if (child == 0) _exit(!has_residues());
    int status = 0;
    return child > 0 && waitpid(child, &status, 0) == child && status == 0;
}

void add_tests(TCase *tests)
{
    if (!child_finds_blas()) skip_program("there is no BLAS");
    tcase_add_test(tests, the_method_follows_the_size_the_data_and_the_speed_of_the_blas);
    tcase_add_loop_test(tests, samples_choose_the_width, 0, 2);
    tcase_add_loop_test(tests, factorisations_have_the_same_bits_either_way, 0, FACTORISATIONS);
    tcase_add_loop_test(tests, dots_serve_without_a_blas, 0, 3);
    tcase_add_loop_test(tests, dots_serve_without_memory, 0, 2);
    tcase_add_test(tests, panels_shrink_until_dots_take_over);
    tcase_add_test(tests, the_rounding_mode_of_the_processor_changes_nothing);
    tcase_add_test(tests, threads_are_given_back_and_a_forked_child_multiplies);
    tcase_add_loop_test(tests, a_product_stops, 0, 2);
}

/* Every allocation of a call fails in turn, and then every compile, launch, copy and wait. The call must give its right
 * result or a clear status, keep every array whole, and leak nothing. */
#include <omp.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "api/exchange/exchange.h"
#include "gpu/runtime/hooks.h"
#include "harness/integer/integers.h"
#include "harness/linalg/matrices.h"
#include "refusals/fault.h"

enum { ORDER = 18, COUNT = 5, PREC = 100, BITS = 256, HUGE_BITS = 70000 };

/* What the calls work on. `backward` is a view of r. */
static fpa_t x, r, backward, matrix, product;
static mpa_t a, b, c, huge, huge_result;
static mpa_mod_t modulus, huge_modulus;
static char path[64];

static fpa_status_t init(void)
{
    fpa_t t, view = {{NULL}};
    fpa_status_t status = fpa_init(t, COUNT, PREC);
    if (status == FPA_OK) status = fpa_keep_ternary(t);
    if (status == FPA_OK) status = fpa_prec_round(t, PREC + 1, FPA_RNDN);
    if (status == FPA_OK) status = fpa_init_view(view, t, 0, 2, 2);
    fpa_clear(t);
    fpa_clear(view);
    return status;
}

static fpa_status_t add_overlapping(void)
{
    return fpa_add(r, backward, x, FPA_RNDN);
}

static fpa_status_t swap_views(void)
{
    return fpa_swap(backward, x);
}

static fpa_status_t scatter(void)
{
    return fpa_scatter(r, backward, (const size_t[COUNT]){1, 0, 1, 4, 3}, FPA_RNDN);
}

static fpa_status_t set_doubles(void)
{
    return fpa_set_d(backward, (const double[COUNT]){1, 2, 3, 4, 5}, FPA_RNDN);
}

static fpa_status_t set_strings(void)
{
    return fpa_set_str(backward, (const char *const[COUNT]){"1", "0.1", "-1/inf", "1e9", "nan"}, 10, FPA_RNDN);
}

static fpa_status_t get_strings(void)
{
    char *strings[COUNT];
    FPI_TRY(fpa_get_str(strings, 10, 0, backward, FPA_RNDN));
    fpa_free_str(strings, COUNT);
    FPI_TRY(mpa_get_str(strings, 10, a));
    fpa_free_str(strings, COUNT);
    return FPA_OK;
}

static fpa_status_t fill_and_find(void)
{
    size_t found = 0, positions[COUNT];
    FPI_TRY(fpa_find(positions, COUNT, &found, x));
    FPI_TRY(fpa_argmax_abs(&found, x));
    return fpa_const_pi(r, FPA_RNDN);
}

static fpa_status_t take_loaded(fpa_ptr loaded, fpa_status_t status)
{
    if (status == FPA_OK) status = fpa_set(r, loaded, FPA_RNDN);
    fpa_clear(loaded);
    return status;
}

static fpa_status_t write_and_read_text(void)
{
    fpa_t loaded = {{NULL}};
    FILE *f = tmpfile();
    fpa_status_t status = fpa_write_text(f, x, 0, FPA_RNDN);
    rewind(f);
    if (status == FPA_OK) status = fpa_init_read_text(loaded, f, PREC, FPA_RNDN);
    (void)fclose(f);
    return take_loaded(loaded, status);
}

static fpa_status_t save_and_load(void)
{
    fpa_t loaded;
    FPI_TRY(fpa_save(path, x));
    return take_loaded(loaded, fpa_init_load(loaded, path));
}

static fpa_status_t save_and_load_stream(void)
{
    fpa_t loaded = {{NULL}};
    FILE *f = tmpfile();
    fpa_status_t status = fpa_save_stream(f, x);
    rewind(f);
    if (status == FPA_OK) status = fpa_init_load_stream(loaded, f);
    (void)fclose(f);
    return take_loaded(loaded, status);
}

/* A call that is refused in a recording is reported again at its end. */
static fpa_status_t run_loop(bool with_li2)
{
    fpa_loop_t loop;
    FPI_TRY(fpa_loop_begin(loop));
    fpa_repeat_begin(2);
    fpa_add_ui(r, r, 1, FPA_RNDN);
    fpa_repeat_end();
    if (with_li2) fpa_li2(r, r, FPA_RNDN);
    fpa_break_if(x);
    fpa_status_t status = fpa_loop_end(loop);
    if (status == FPA_OK) status = fpa_loop_run(loop, 3);
    fpa_loop_clear(loop);
    return status;
}

static fpa_status_t fused_loop(void)
{
    return run_loop(false);
}

static fpa_status_t replayed_loop(void)
{
    return run_loop(true);
}

/* The first argument is so large that a GPU leaves it to the host. */
static fpa_status_t sine(void)
{
    return fpa_sin(r, x, FPA_RNDN);
}

static fpa_status_t on_the_host(void)
{
    return fpa_li2(r, backward, FPA_RNDN);
}

static fpa_status_t sum_in_place(void)
{
    return fpa_sum(r, backward, FPA_RNDN);
}

static fpa_status_t multiply_by_residues(void)
{
    fpi_force_matmul(MATMUL_MULTIMODULAR);
    const fpa_status_t status = fpa_addmatmul(product, matrix, matrix, FPA_RNDN);
    fpi_force_matmul(MATMUL_BY_COST);
    return status;
}

static fpa_status_t factor_and_solve(void)
{
    fpa_t small;
    size_t pivots[ORDER];
    FPI_TRY(fpa_init_block(small, product, 0, 0, COUNT, COUNT));
    fpa_status_t status = fpa_lu(small, pivots);
    if (status == FPA_OK) status = fpa_lu_solve(r, small, pivots);
    if (status == FPA_OK) status = fpa_ldl(small, NULL);
    fpa_clear(small);
    return status;
}

static fpa_status_t set_integers(void)
{
    return mpa_set_str(c, (const char *const[COUNT]){"1", "22", "333", "0", "5"}, 10);
}

static fpa_status_t divide(void)
{
    return mpa_divrem(c, b, a, b);
}

static fpa_status_t prepare_and_raise(void)
{
    mpa_mod_t m;
    FPI_TRY(mpa_mod_init(m, b));
    const fpa_status_t status = mpa_powm(c, a, a, m);
    mpa_mod_clear(m);
    return status;
}

static fpa_status_t decrypt(void)
{
    return mpa_powm_crt(c, c, a, a, b, modulus, modulus);
}

static fpa_status_t multiply_points(void)
{
    mpa_curve_t curve;
    mpa_t infinity;
    FPI_TRY(mpa_curve_init_named(curve, "P-256"));
    fpa_status_t status = mpa_init(infinity, 1, BITS);
    if (status == FPA_OK) status = mpa_ec_mul(c, b, infinity, infinity, infinity, curve);
    mpa_clear(infinity);
    mpa_curve_clear(curve);
    return status;
}

static fpa_status_t multiply_huge(void)
{
    return mpa_mul(huge_result, huge_result, huge);
}

static fpa_status_t reduce_huge(void)
{
    return mpa_mod(huge_result, huge_result, huge_modulus);
}

static const struct call {
    const char *name;
    fpa_status_t (*make)(void);
    bool has_stages; /* so that the manual leaves its destination unspecified after a lack of memory */
} calls[] = {
    {"init", init, false},
    {"add", add_overlapping, false},
    {"swap", swap_views, false},
    {"scatter", scatter, false},
    {"set_d", set_doubles, false},
    {"set_str", set_strings, false},
    {"get_str", get_strings, false},
    {"find", fill_and_find, false},
    {"text", write_and_read_text, false},
    {"save", save_and_load, false},
    {"save to a stream", save_and_load_stream, false},
    {"a fused loop", fused_loop, false},
    {"a replayed loop", replayed_loop, true},
    {"sin", sine, true},
    {"li2", on_the_host, false},
    {"sum", sum_in_place, false},
    {"addmatmul", multiply_by_residues, false},
    {"lu", factor_and_solve, true},
    {"mpa_set_str", set_integers, false},
    {"divrem", divide, false},
    {"powm", prepare_and_raise, false},
    {"powm_crt", decrypt, false},
    {"ec_mul", multiply_points, false},
    {"a huge product", multiply_huge, false},
    {"a huge remainder", reduce_huge, false},
};

/* ---- The arrays' bits ---- */

enum { FLOATS = 4, ARRAYS = 9 };

struct snapshot {
    uint32_t *words[ARRAYS];
    size_t sizes[ARRAYS];
};

static struct fpa_handle handle_of(int k)
{
    struct fpa_array *const arrays[ARRAYS] = {x->array, r->array, matrix->array, product->array,    a->array,
                                              b->array, c->array, huge->array,   huge_result->array};
    return (struct fpa_handle){arrays[k]};
}

static struct snapshot take_snapshot(void)
{
    struct snapshot snapshot;
    for (int k = 0; k < ARRAYS; k++) {
        const struct fpa_handle array = handle_of(k);
        struct outline outline;
        CALL(fpi_take_outline(&outline, "an array", &array, k < FLOATS ? FORMAT_REAL : FORMAT_INTEGER, false));
        const size_t count = fpi_size(&outline.shape);
        snapshot.sizes[k] = count * outline.words * sizeof(uint32_t);
        snapshot.words[k] = allocate(snapshot.sizes[k], 1);
        CALL(fpi_pack(snapshot.words[k], &array, 0, count));
        if (k < FLOATS) free_values(read_stored(&array), count); /* which checks their format */
    }
    return snapshot;
}

static void restore(const struct snapshot *snapshot)
{
    for (int k = 0; k < ARRAYS; k++) {
        const struct fpa_handle array = handle_of(k);
        CALL(fpi_unpack(&array, 0, fpa_count(&array), snapshot->words[k]));
    }
}

static void free_snapshot(const struct snapshot *snapshot)
{
    for (int k = 0; k < ARRAYS; k++) free(snapshot->words[k]);
}

/* A bit for each array that is not as it was then. */
static unsigned changes_since(const struct snapshot *then)
{
    const struct snapshot now = take_snapshot();
    unsigned bits = 0;
    for (int k = 0; k < ARRAYS; k++) bits |= (unsigned)(memcmp(now.words[k], then->words[k], now.sizes[k]) != 0) << k;
    free_snapshot(&now);
    return bits;
}

static void make_arrays(void)
{
    MPFR_DECL_INIT(large, 2);
    mpfr_set_ui_2exp(large, 3, 5000, MPFR_RNDN);
    uint64_t seed = 0;
    for (fpa_ptr *array = (fpa_ptr[]){x, r, matrix, product, NULL}; *array; array++) {
        CALL(seed < 2 ? fpa_init(*array, COUNT, PREC) : fpa_init_matrix(*array, ORDER, ORDER, PREC));
        CALL(fpa_urandom(*array, seed++));
    }
    CALL(fpa_set_at(x, 0, large, FPA_RNDN));
    CALL(fpa_init_view(backward, r, COUNT - 1, COUNT, -1));
    for (mpa_ptr *array = (mpa_ptr[]){a, b, c, huge, huge_result, NULL}; *array; array++) {
        CALL(seed < FLOATS + 3 ? mpa_init(*array, COUNT, BITS)
                               : mpa_init(*array, 1, HUGE_BITS + 9000 * (seed % 2 == 0)));
        CALL(mpa_urandom(*array, seed++));
    }
    CALL(mpa_fill_ui(c, 1)); /* modulo which any coefficient is right */
    CALL(mpa_mod_init(modulus, c));
    CALL(mpa_urandom(c, seed));
    CALL(mpa_mod_init(huge_modulus, huge));
    (void)snprintf(path, sizeof path, "faults-%ld.fpa", (long)getpid());
}

static void clear_arrays(void)
{
    for (fpa_ptr *array = (fpa_ptr[]){x, r, backward, matrix, product, NULL}; *array; array++) fpa_clear(*array);
    CLEAR_INTEGERS(a, b, c, huge, huge_result);
    mpa_mod_clear(modulus);
    mpa_mod_clear(huge_modulus);
    (void)unlink(path);
}

/* ---- The faults ---- */

/* Returns whether the call has that many steps. Without `after` its kernels and tables are still to be made, and what
 * it keeps is no leak. */
static bool try_fault(const struct call *call, enum fault fault, int step, const struct snapshot *before,
                      const struct snapshot *after, unsigned written)
{
    restore(before);
    plant_fault(fault, step);
    const fpa_status_t status = call->make();
    const bool is_reached = end_fault();
    const size_t leaks = take_leaks();
    char what[1400];
    (void)snprintf(what, sizeof what, "%s, with %s %d failing: status %d, \"%s\"", call->name,
                   fault == NO_MEMORY ? "allocation" : "launch", step, status, status ? fpa_last_error() : "");

    EXPECT(!after || leaks == 0, "%s; %zu blocks are lost", what, leaks);
    if (status == FPA_OK) {
        EXPECT(!after || changes_since(after) == 0, "%s; the result is wrong", what);
        return is_reached;
    }
    EXPECT(is_reached && status == (fault == NO_MEMORY ? FPA_ENOMEM : FPA_EDEVICE), "%s; that is not the fault", what);
    EXPECT(strstr(fpa_last_error(), "planted") || strstr(fpa_last_error(), "memory"), "%s; it names no cause", what);
    const unsigned changed = changes_since(before);
    const bool may_change = fault == NO_LAUNCH || call->has_stages;
    EXPECT((changed & ~(may_change ? written : 0)) == 0, "%s; the arrays %#x have changed", what, changed);
    return true;
}

START_TEST(each_step_fails_in_turn)
{
    const struct call *call = &calls[_i / FAULTS];
    const enum fault fault = _i % FAULTS;
    omp_set_num_threads(1); /* so that the steps keep their order */
    make_arrays();
    const struct snapshot before = take_snapshot();
    for (int step = 1; try_fault(call, fault, step, &before, NULL, ~0U);) step++;

    restore(&before);
    CALL(call->make());
    const struct snapshot after = take_snapshot();
    const unsigned written = changes_since(&before);
    int steps = 0;
    while (try_fault(call, fault, steps + 1, &before, &after, written)) steps++;
    EXPECT(steps > 0 || (fault == NO_MEMORY && call->make != init), "%s has no step to fail", call->name);
    free_snapshot(&after);
    free_snapshot(&before);
    clear_arrays();
}
END_TEST

void add_tests(TCase *tests)
{
    for (int i = 0; i < (int)LENGTH(calls) * FAULTS; i++)
        if (in_shard((size_t)i / FAULTS) && (on_gpu() || i % FAULTS == NO_MEMORY))
            tcase_add_loop_test(tests, each_step_fails_in_turn, i, i + 1);
}

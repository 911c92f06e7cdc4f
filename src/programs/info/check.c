#include "check.h"

#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>

#include <fpa.h>

#include "common/tasks.h"

static const struct operation {
    const char *name;
    fpa_status_t (*unary)(fpa_ptr, fpa_srcptr, fpa_rm_t);
    int (*mpfr_unary)(mpfr_ptr, mpfr_srcptr, mpfr_rnd_t);
    fpa_status_t (*binary)(fpa_ptr, fpa_srcptr, fpa_srcptr, fpa_rm_t);
    int (*mpfr_binary)(mpfr_ptr, mpfr_srcptr, mpfr_srcptr, mpfr_rnd_t);
} operations[] = {
    {"neg", .unary = fpa_neg_rnd, .mpfr_unary = mpfr_neg}, {"add", .binary = fpa_add, .mpfr_binary = mpfr_add},
    {"sub", .binary = fpa_sub, .mpfr_binary = mpfr_sub},   {"mul", .binary = fpa_mul, .mpfr_binary = mpfr_mul},
    {"sqr", .unary = fpa_sqr, .mpfr_unary = mpfr_sqr},     {"div", .binary = fpa_div, .mpfr_binary = mpfr_div},
    {"sqrt", .unary = fpa_sqrt, .mpfr_unary = mpfr_sqrt},
};

static const struct mode {
    const char *name;
    fpa_rm_t rnd;
} modes[] = {
    {"RNDN", FPA_RNDN}, {"RNDZ", FPA_RNDZ},   {"RNDU", FPA_RNDU},
    {"RNDD", FPA_RNDD}, {"RNDNA", FPA_RNDNA}, {"RNDA", FPA_RNDA},
};

enum { OPERATIONS = sizeof operations / sizeof *operations, MODES = sizeof modes / sizeof *modes };

/* Long arrays have kernels of their own, so the last size is a long array. It runs in the first rounding mode only. */
static const struct size {
    fpa_prec_t bits;
    size_t count;
    int modes;
} sizes[] = {{53, 101, MODES}, {256, 101, MODES}, {2000, 101, MODES}, {256, 131073, 1}};

enum { SIZES = sizeof sizes / sizeof *sizes, SPECIALS = 6 };

struct operand {
    mpfr_t *values;
    fpa_t array;
};

static mpfr_t *make_values(const struct size *size)
{
    mpfr_t *values = malloc(size->count * sizeof(mpfr_t));
    for (size_t i = 0; values && i < size->count; i++) mpfr_init2(values[i], size->bits);
    return values;
}

static void clear_operand(struct operand *operand, const struct size *size)
{
    for (size_t i = 0; operand->values && i < size->count; i++) mpfr_clear(operand->values[i]);
    free(operand->values);
    fpa_clear(operand->array);
}

static void set_special(mpfr_ptr x, size_t which)
{
    static const char *const specials[SPECIALS] = {"@NaN@", "@Inf@", "-@Inf@", "0", "-0", "1"};
    mpfr_set_str(x, specials[which], 10, MPFR_RNDN);
}

/* Half of the significands have long runs of ones and zeros, which make long carries and ties. */
static void set_random(mpfr_ptr x, gmp_randstate_t random)
{
    const mp_bitcnt_t bits = (mp_bitcnt_t)mpfr_get_prec(x);
    mpz_t significand;
    mpz_init(significand);
    (gmp_urandomb_ui(random, 1) ? mpz_rrandomb : mpz_urandomb)(significand, random, bits);
    if (gmp_urandomb_ui(random, 1)) mpz_neg(significand, significand);
    const unsigned long exponents = gmp_urandomb_ui(random, 1) ? 3 : 2 * bits;
    mpfr_set_z_2exp(x, significand, -(mpfr_exp_t)gmp_urandomm_ui(random, exponents), MPFR_RNDN);
    mpz_clear(significand);
}

/* Every pair of special values, then random pairs, some of them neighbours that cancel. */
static void draw(mpfr_t *a, mpfr_t *b, size_t count)
{
    gmp_randstate_t random;
    gmp_randinit_default(random);
    for (size_t i = 0; i < count; i++) {
        if (i / SPECIALS < SPECIALS) {
            set_special(a[i], i / SPECIALS);
            set_special(b[i], i % SPECIALS);
            continue;
        }
        set_random(a[i], random);
        set_random(b[i], random);
        if (i % 8 == 0) {
            mpfr_set(b[i], a[i], MPFR_RNDN);
            mpfr_nextabove(b[i]);
        }
    }
    gmp_randclear(random);
}

static int apply(mpfr_ptr r, const struct operation *op, mpfr_srcptr a, mpfr_srcptr b, mpfr_rnd_t rnd)
{
    return op->unary ? op->mpfr_unary(r, a, rnd) : op->mpfr_binary(r, a, b, rnd);
}

static bool identical(mpfr_srcptr a, mpfr_srcptr b)
{
    if (mpfr_nan_p(a) || mpfr_nan_p(b)) return mpfr_nan_p(a) && mpfr_nan_p(b);
    return mpfr_equal_p(a, b) && mpfr_signbit(a) == mpfr_signbit(b);
}

static bool compare(const struct operation *op, const struct mode *mode, const struct size *size, mpfr_t *got,
                    mpfr_t *a, mpfr_t *b)
{
    mpfr_t expected;
    mpfr_init2(expected, size->bits);
    bool same = true;
    for (size_t i = 0; same && i < size->count; i++) {
        if (mode->rnd == FPA_RNDNA)
            mpfr_round_nearest_away(apply, expected, op, a[i], b[i]);
        else
            apply(expected, op, a[i], b[i], (mpfr_rnd_t)mode->rnd);
        same = identical(got[i], expected);
        if (!same)
            mpfr_fprintf(stderr,
                         "fpa-info: %s at %ld bits, %s, element %zu of %zu differs\n"
                         "  a    = %Ra\n  b    = %Ra\n  fpa  = %Ra\n  MPFR = %Ra\n",
                         op->name, size->bits, mode->name, i, size->count, a[i], b[i], got[i], expected);
    }
    mpfr_clear(expected);
    return same;
}

struct trial {
    const struct size *size;
    struct operand a, b;
    atomic_bool has_failed;
};

static void check_operation(void *context, size_t index)
{
    struct trial *trial = context;
    const struct operation *op = &operations[index];
    const struct size *size = trial->size;
    const struct operand *a = &trial->a, *b = &trial->b;
    struct operand r = {.values = make_values(size)};
    bool good = r.values && fpa_init(r.array, size->count, size->bits) == FPA_OK;
    for (const struct mode *mode = modes; good && mode < modes + size->modes; mode++) {
        const fpa_status_t status =
            op->unary ? op->unary(r.array, a->array, mode->rnd) : op->binary(r.array, a->array, b->array, mode->rnd);
        good = status == FPA_OK && fpa_get_mpfr(r.values, r.array, FPA_RNDN) == FPA_OK &&
               compare(op, mode, size, r.values, a->values, b->values);
    }
    clear_operand(&r, size);
    if (!good) trial->has_failed = true;
}

static bool upload(struct operand *operand, const struct size *size)
{
    return fpa_init(operand->array, size->count, size->bits) == FPA_OK &&
           fpa_set_mpfr(operand->array, operand->values, FPA_RNDN) == FPA_OK;
}

static bool check_size(const struct size *size)
{
    struct trial trial = {.size = size, .a.values = make_values(size), .b.values = make_values(size)};
    bool is_ready = trial.a.values && trial.b.values;
    if (is_ready) {
        draw(trial.a.values, trial.b.values, size->count);
        is_ready = upload(&trial.a, size) && upload(&trial.b, size);
    }
    /* In parallel, because the time goes into compiling a kernel for each. */
    if (is_ready) run_tasks(OPERATIONS, check_operation, &trial);
    clear_operand(&trial.a, size);
    clear_operand(&trial.b, size);
    return is_ready && !trial.has_failed;
}

bool check_against_mpfr(void)
{
    /* The emulator would take minutes over the long array. */
    const int count = strcmp(fpa_backend_name(), "emulator") == 0 ? SIZES - 1 : SIZES;
    size_t results = 0;
    bool good = true;
    for (int i = 0; i < count; i++) {
        good &= check_size(&sizes[i]);
        results += sizes[i].count * (size_t)sizes[i].modes * OPERATIONS;
    }
    if (good)
        printf("check: passed, %zu results of %d operations in %d modes are MPFR's, bit for bit\n", results, OPERATIONS,
               MODES);
    else
        puts("check: FAILED");
    return good;
}

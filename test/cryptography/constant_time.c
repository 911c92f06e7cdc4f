/* No branch and no address depends on a secret, on the CPU back end and in the kernels on the emulator.
 *
 * The program runs itself under Valgrind's memcheck, and tells it that the secrets are undefined. Memcheck follows each
 * bit through the machine code, GMP's included, and counts an error wherever one decides a jump or an address. With no
 * error, all keys that are revealed to be alike give the same trace of instructions and addresses as the one that ran.
 * That takes in branches too rare for any sample of keys to reach. */
#include "keys.h"

#if __has_include(<valgrind/memcheck.h>)
#include <limits.h>
#include <stdlib.h>
#include <unistd.h>
#include <valgrind/memcheck.h>

#include "api/integer/crt.h"
#include "core/array.h"
#include "harness/integer/known_curves.h"
#include "harness/integer/modular_trial.h"

enum { COUNT = 3 };

static size_t bytes_of(mpa_srcptr x)
{
    return x->array->storage->count * x->array->storage->value_size;
}

static void hide(mpa_srcptr x)
{
    (void)VALGRIND_MAKE_MEM_UNDEFINED(x->array->storage->values, bytes_of(x));
}

/* A result that memcheck takes to be defined would show that it had lost track of the secrets. */
static void publish(mpa_srcptr x)
{
    unsigned char undefined = 0;
    EXPECT(VALGRIND_GET_VBITS(x->array->storage->values, &undefined, 1) == 1 && undefined, "a result is no secret");
    (void)VALGRIND_MAKE_MEM_DEFINED(x->array->storage->values, bytes_of(x));
}

static unsigned count_leaks(void)
{
    static unsigned counted;
    const unsigned before = counted;
    counted = VALGRIND_COUNT_ERRORS;
    return counted - before;
}

static void expect_no_leak(const char *what)
{
    const unsigned leaks = count_leaks();
    EXPECT(leaks == 0, "%s has %u branches or addresses that depend on secrets; memcheck has said where", what, leaks);
}

static void init_hidden_moduli(mpa_mod_ptr m, mpa_srcptr values)
{
    hide(values);
    CALL(mpa_mod_init(m, values));
    expect_no_leak("mpa_mod_init");
}

/* ---- Powers ---- */

/* One lane, with R as wide as it and narrower; a group; the tensor cores; and a plan that would take samples. */
static const struct layout layouts[] = {{1, 256, BY_TRUNCATED}, {1, 60, BY_EXACT},    {2, 300, BY_EXACT},
                                        {4, 1024, BY_TENSOR},   {1, 128, BY_SAMPLES}, {1, 128, BY_KARATSUBA}};

enum secret { BASE = 1, EXPONENT = 2, MODULI = 4 };

static unsigned leaks_of_power(fpa_status_t (*power)(mpa_ptr, mpa_srcptr, mpa_srcptr, mpa_mod_srcptr),
                               struct layout layout, unsigned secrets, bool shared)
{
    start_modular_job(layout, 70);
    const long bits = layout.width, e_bits = layout.lanes == 1 ? 70 : 9;
    const struct modular_shape shape = {COUNT, bits, 2 * bits, e_bits, bits, .one_b = shared, .one_modulus = shared};
    struct modular_batch batch = draw_modular_batch(POWM, layout, ALL_ODD, shape);
    mpa_t r, a, e, moduli;
    mpa_mod_t m;
    CALL(mpa_init(r, COUNT, (uint64_t)bits));
    upload_integers(a, batch.a, COUNT, 2 * bits);
    upload_integers(e, batch.b, shared ? 1 : COUNT, e_bits);
    upload_integers(moduli, batch.m, shared ? 1 : COUNT, bits);
    if (secrets & BASE) hide(a);
    if (secrets & EXPONENT) hide(e);
    if (secrets & MODULI)
        init_hidden_moduli(m, moduli);
    else
        CALL(mpa_mod_init(m, moduli));
    CALL(power(r, a, e, m));
    mpa_mod_clear(m);
    const unsigned leaks = count_leaks();
    if (leaks == 0) {
        publish(r);
        EXPECT_INTEGERS(r, batch.expected, "a power");
    }
    CLEAR_INTEGERS(r, a, e, moduli);
    free_modular_batch(&batch);
    return leaks;
}

START_TEST(powm_sec_hides_everything)
{
    for (int shared = 0; shared < 2; shared++)
        EXPECT(leaks_of_power(mpa_powm_sec, layouts[_i], BASE | EXPONENT | MODULI, shared) == 0,
               "mpa_powm_sec depends on secrets; memcheck has said where");
}
END_TEST

/* The control. What memcheck prints here is expected. */
START_TEST(powm_shows_each_operand)
{
    for (unsigned secret = BASE; secret <= MODULI; secret *= 2)
        EXPECT(leaks_of_power(mpa_powm, layouts[1], secret, false) > 0, "memcheck missed mpa_powm's leak of %u",
               secret);
}
END_TEST

/* ---- RSA ---- */

enum manner { SHORT, IN_GROUPS, IN_PIECES, RECORDED, WITH_SLIDING_KEYS, MANNERS };

static void decrypt_in_a_loop(mpa_ptr r, mpa_srcptr c, struct keys *keys, bool slides)
{
    fpa_loop_t loop;
    mpa_t qinv;
    CALL(mpa_init_view(qinv, keys->arrays[QINV], 0, COUNT, 1));
    CALL(fpa_loop_begin(loop));
    CALL(mpa_powm_crt(r, c, keys->arrays[DP], keys->arrays[DQ], qinv, keys->p, keys->q));
    if (slides) CALL(mpa_advance(qinv, 1));
    CALL(fpa_loop_end(loop));
    CALL(fpa_loop_run(loop, 1));
    fpa_loop_clear(loop);
    mpa_clear(qinv);
}

/* The results are the ciphers in reverse, so that those are copied. */
START_TEST(powm_crt_hides_everything)
{
    const long bits = _i == IN_GROUPS ? 40 : 100;
    start_modular_job((struct layout){_i == IN_GROUPS ? 2 : 1, bits, BY_EXACT}, 71);
    struct keys keys;
    init_keys(&keys, COUNT, bits, false);
    if (_i == IN_PIECES) {
        fpi_limit_crt_pieces(2);
        mpa_clear(keys.arrays[Q]);
        upload_integers(keys.arrays[Q], keys.values[Q], COUNT, bits + 1);
    }
    mpa_mod_clear(keys.p);
    mpa_mod_clear(keys.q);
    init_hidden_moduli(keys.p, keys.arrays[P]);
    init_hidden_moduli(keys.q, keys.arrays[Q]);
    for (int part = DP; part <= QINV; part++) hide(keys.arrays[part]);
    mpa_ptr c = keys.arrays[CIPHER];
    mpa_t r;
    hide(c);
    CALL(_i < RECORDED ? mpa_init_view(r, c, COUNT - 1, COUNT, -1) : mpa_init_view(r, c, 0, COUNT, 1));
    if (_i < RECORDED)
        CALL(decrypt(r, c, &keys));
    else
        decrypt_in_a_loop(r, c, &keys, _i == WITH_SLIDING_KEYS);
    expect_no_leak("mpa_powm_crt");
    publish(r);
    expect_part(r, &keys, MESSAGE, "mpa_powm_crt");
    mpa_clear(r);
    clear_keys(&keys);
}
END_TEST

/* ---- Curves ---- */

/* Each fold, Montgomery products with a = 0, a group, and in the last row an a that is neither 0 nor -3. */
static const struct {
    enum curve_id curve;
    int lanes;
} curves[] = {{SM2, 1}, {P_256, 1}, {SECP256K1, 1}, {KNOWN_CURVES, 2}, {KNOWN_CURVES, 1}};

static void init_curve(mpa_curve_ptr curve, mpa_ptr x, mpa_ptr y, enum curve_id id)
{
    const struct known_curve *known = id < KNOWN_CURVES ? &known_curves[id] : NULL;
    CALL(mpa_init(x, COUNT, known ? 256 : 7));
    CALL(mpa_init(y, COUNT, known ? 256 : 7));
    CALL(mpa_fill_str(x, known ? known->multiples[0].x : "3", 16));
    CALL(mpa_fill_str(y, known ? known->multiples[0].y : "6", 16));
    if (known) {
        CALL(mpa_curve_init_named(curve, known->name));
        return;
    }
    static const uint64_t values[] = {97, 2, 3};
    mpa_t given[LENGTH(values)];
    for (size_t i = 0; i < LENGTH(values); i++) {
        CALL(mpa_init(given[i], 1, 7));
        CALL(mpa_set_ui(given[i], &values[i]));
    }
    CALL(mpa_curve_init(curve, given[0], given[1], given[2]));
    CLEAR_INTEGERS(given[0], given[1], given[2]);
}

START_TEST(ec_mul_hides_scalars_and_points)
{
    start_modular_job((struct layout){curves[_i].lanes, 256, BY_EXACT}, 72);
    mpa_curve_t curve;
    mpa_t k, x, y, reversed;
    init_curve(curve, x, y, curves[_i].curve);
    CALL(mpa_init(k, COUNT, 30));
    CALL(mpa_set_ui(k, (const uint64_t[COUNT]){0, 1, 987654321}));
    CALL(mpa_init_view(reversed, x, COUNT - 1, COUNT, -1));
    hide(k);
    hide(x);
    hide(y);
    CALL(mpa_ec_mul(reversed, y, k, x, y, curve));
    expect_no_leak("mpa_ec_mul");
    publish(x);
    publish(y);
    mpa_curve_clear(curve);
    CLEAR_INTEGERS(k, x, y, reversed);
}
END_TEST

static void run_again_under_memcheck(void)
{
    char program[PATH_MAX] = "", shard[24], shards[24];
    if (readlink("/proc/self/exe", program, sizeof program - 1) < 0) skip_program("the program cannot find itself");
    (void)snprintf(shard, sizeof shard, "%zu", settings.shard);
    (void)snprintf(shards, sizeof shards, "%zu", settings.shards);
    (void)setenv("OMP_NUM_THREADS", "1", 1);
    execlp("valgrind", "valgrind", "--quiet", "--error-limit=no", "--leak-check=no", program, shard, shards, NULL);
    skip_program("valgrind is not installed");
}

void add_tests(TCase *tests)
{
    if (settings.backend == ON_CUDA) skip_program("memcheck cannot see into a card");
    if (!RUNNING_ON_VALGRIND) run_again_under_memcheck();
    size_t jobs = 0;
    for (int n = 0; n < (int)LENGTH(layouts); n++) add_job(tests, powm_sec_hides_everything, n, &jobs);
    for (int n = 0; n < MANNERS; n++) add_job(tests, powm_crt_hides_everything, n, &jobs);
    for (int n = 0; n < (int)LENGTH(curves); n++) add_job(tests, ec_mul_hides_scalars_and_points, n, &jobs);
    add_job(tests, powm_shows_each_operand, 0, &jobs);
}

#else

void add_tests(TCase *tests)
{
    (void)tests;
    skip_program("it was built without Valgrind's headers");
}

#endif

/* The calls on secrets wipe their scratch memory. All that a call gives back is searched on its way:
 *  - the device's memory, shared memory and GMP's blocks, in which each word must be zero or untouched;
 *  - the rest of the host's heap, for limbs of the keys and of the two halves of each message. */
#include <malloc.h>
#include <stdlib.h>
#include <string.h>

#include "api/integer/crt.h"
#include "gpu/jit/work.h"
#include "harness/integer/known_curves.h"
#include "keys.h"

#ifdef FPA_HAVE_EMULATOR
#include "../emulator/processor.h"
#endif

enum { COUNT = 5, MOST_BLOCKS = 64 };
static const uint32_t UNTOUCHED = 0xffffffff;

enum memory { DEVICE, SHARED, GMP, HEAP, MEMORIES };
static const char *const memory_names[MEMORIES] = {"device memory", "shared memory", "GMP's memory", "the heap"};

static struct watch {
    bool on;
    atomic_size_t searched[MEMORIES], found[MEMORIES]; /* words */
    mp_limb_t secrets[COUNT * (PARTS - P + 2)];
    const struct driver *real;
    struct driver driver;
    struct {
        void *address;
        size_t words;
    } blocks[MOST_BLOCKS];
} watch;

static void search_words(enum memory memory, const uint32_t *words, size_t count)
{
    watch.searched[memory] += count;
    for (size_t i = 0; i < count; i++) watch.found[memory] += words[i] != 0 && words[i] != UNTOUCHED;
}

/* ---- The host ---- */

// NOLINTBEGIN(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp): the linker's names
void __real_free(void *block);
void __wrap_free(void *block);

void __wrap_free(void *block)
{
    const size_t count = watch.on && block ? malloc_usable_size(block) / sizeof(mp_limb_t) : 0;
    watch.searched[HEAP] += count;
    for (size_t i = 0; i < count; i++)
        for (size_t k = 0; k < LENGTH(watch.secrets); k++)
            watch.found[HEAP] += watch.secrets[k] != 0 && ((const mp_limb_t *)block)[i] == watch.secrets[k];
    __real_free(block);
}

static void *allocate_for_gmp(size_t bytes)
{
    return allocate(bytes, 1);
}

static void free_for_gmp(void *block, size_t bytes)
{
    if (watch.on) search_words(GMP, block, bytes / sizeof(uint32_t));
    __real_free(memset(block, 0, bytes));
}
// NOLINTEND(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp)

static void *reallocate_for_gmp(void *block, size_t bytes, size_t new_bytes)
{
    void *moved = memcpy(allocate_for_gmp(new_bytes), block, least(bytes, new_bytes));
    free_for_gmp(block, bytes);
    return moved;
}

/* ---- The device ---- */

static size_t find_block(const void *address)
{
    size_t n = 0;
    while (n < MOST_BLOCKS && watch.blocks[n].address != address) n++;
    return n;
}

static fpa_status_t allocate_watched(void **address, size_t bytes, void *stream)
{
    FPI_TRY(watch.real->allocate(address, bytes, stream));
    const size_t n = find_block(NULL);
    EXPECT(n < MOST_BLOCKS, "a call holds over %d blocks of memory", MOST_BLOCKS);
    watch.blocks[n].address = *address;
    watch.blocks[n].words = bytes / sizeof(uint32_t);
    return watch.real->fill(*address, UNTOUCHED, watch.blocks[n].words, stream);
}

static void release_watched(void *address, void *stream)
{
    const size_t n = find_block(address);
    if (address && n < MOST_BLOCKS) {
        uint32_t *words = allocate(watch.blocks[n].words, sizeof *words);
        struct work work = {.status = FPA_OK};
        fpi_receive(&work, words, address, watch.blocks[n].words);
        EXPECT(work.status == FPA_OK, "a block cannot be read: %s", fpi_cause());
        search_words(DEVICE, words, watch.blocks[n].words);
        free(words);
        watch.blocks[n].address = NULL;
    }
    watch.real->release(address, stream);
}

#ifdef FPA_HAVE_EMULATOR
static void search_shared(const void *shared, size_t bytes)
{
    if (watch.on) search_words(SHARED, shared, bytes / sizeof(uint32_t));
}
#endif

/* ---- Watching ---- */

static const struct layout {
    int lanes;
    long width;
    enum forced_method method;
} in_one_lane = {1, 128, BY_EXACT}, on_tensor_cores = {4, 1024, BY_TENSOR};

static void start(struct keys *keys, struct layout layout)
{
    mp_set_memory_functions(allocate_for_gmp, reallocate_for_gmp, free_for_gmp);
    force_lanes(layout.lanes);
    force_method(layout.method);
    init_keys(keys, COUNT, layout.width, false);
    watch = (struct watch){.real = fpi_driver};
    mpz_t half;
    mpz_init(half);
    mp_limb_t *secret = watch.secrets;
    mpz_t **values = keys->values;
    for (size_t i = 0; i < COUNT; i++) { /* no message is one of the easy ones, whose halves might be 0 */
        mpz_tdiv_q_ui(values[MESSAGE][i], values[N][i], 1000 + i);
        mpz_powm_ui(values[CIPHER][i], values[MESSAGE][i], PUBLIC_EXPONENT, values[N][i]);
        for (int part = P; part <= QINV; part++) *secret++ = mpz_getlimbn(values[part][i], 0);
        for (int part = P; part <= Q; part++) {
            mpz_mod(half, values[MESSAGE][i], values[part][i]);
            *secret++ = mpz_getlimbn(half, 0);
        }
    }
    mpz_clear(half);
    CALL(mpa_set_mpz(keys->arrays[CIPHER], values[CIPHER]));
}

static void begin_watching(void)
{
    watch.on = true;
    if (!on_gpu()) return;
    watch.driver = *watch.real;
    watch.driver.allocate = allocate_watched;
    watch.driver.release = release_watched;
    fpi_driver = &watch.driver;
#ifdef FPA_HAVE_EMULATOR
    fpi_emulator_block_ended = search_shared;
#endif
}

/* Those that this back end has, and that a test can see. */
static bool is_visible(enum memory memory)
{
    if (memory == SHARED) return settings.backend == ON_EMULATOR;
    return memory == HEAP || on_gpu() == (memory == DEVICE);
}

static void end_watching(void)
{
    watch.on = false;
    fpi_driver = watch.real;
}

static void expect_wiped(const char *what)
{
    end_watching();
    for (int memory = 0; memory < MEMORIES; memory++) {
        EXPECT(watch.found[memory] == 0, "%s left %zu words in %s", what, (size_t)watch.found[memory],
               memory_names[memory]);
        EXPECT(watch.searched[memory] > 0 || !is_visible((enum memory)memory), "%s used none of %s", what,
               memory_names[memory]);
    }
}

static void power_by_dp(fpa_status_t (*power)(mpa_ptr, mpa_srcptr, mpa_srcptr, mpa_mod_srcptr), struct keys *keys)
{
    mpa_t e;
    mpa_mod_t p;
    CALL(mpa_init(e, 1, 6));
    CALL(mpa_fill_ui(e, 45));
    begin_watching();
    CALL(mpa_mod_init(p, keys->arrays[P]));
    CALL(power(keys->arrays[MESSAGE], keys->arrays[CIPHER], keys->prime_bits > 128 ? e : keys->arrays[DP], p));
    mpa_mod_clear(p);
    end_watching();
    mpa_clear(e);
}

START_TEST(powm_sec_and_its_moduli_leave_nothing)
{
    struct keys keys;
    start(&keys, _i ? on_tensor_cores : in_one_lane);
    power_by_dp(mpa_powm_sec, &keys);
    expect_wiped("mpa_powm_sec");
    clear_keys(&keys);
}
END_TEST

/* The control: mpa_powm does not wipe, and nor does mpa_clear. */
START_TEST(the_search_finds_what_is_left)
{
    struct keys keys;
    start(&keys, on_tensor_cores);
    power_by_dp(mpa_powm, &keys);
    watch.on = true;
    if (settings.backend != ON_CUDA) mpa_clear(keys.arrays[DQ]);
    watch.on = false;
    for (int memory = 0; memory < (settings.backend == ON_CUDA ? HEAP : MEMORIES); memory++)
        EXPECT(watch.found[memory] > 0 || !is_visible((enum memory)memory), "nothing is found in %s",
               memory_names[memory]);
    clear_keys(&keys);
}
END_TEST

/* A GPU runs the last of these call by call. */
enum manner { SHORT, IN_PIECES, RECORDED, BESIDE_A_FUNCTION, MANNERS };

/* The results are the ciphers in reverse, so that those are copied. A recording outlasts the handles of its moduli. */
START_TEST(powm_crt_leaves_nothing)
{
    struct keys keys;
    start(&keys, in_one_lane);
    mpa_mod_clear(keys.p);
    if (_i == IN_PIECES) {
        fpi_limit_crt_pieces(2);
        mpa_mod_clear(keys.q);
        mpa_clear(keys.arrays[Q]);
        upload_integers(keys.arrays[Q], keys.values[Q], COUNT, in_one_lane.width + 1);
        CALL(mpa_mod_init(keys.q, keys.arrays[Q]));
    }
    mpa_t r;
    fpa_t x;
    fpa_loop_t loop = {{NULL}};
    mpa_ptr c = keys.arrays[CIPHER];
    CALL(_i < RECORDED ? mpa_init_view(r, c, COUNT - 1, COUNT, -1) : mpa_init_view(r, c, 0, COUNT, 1));
    CALL(fpa_init(x, COUNT, 2));
    if (_i == BESIDE_A_FUNCTION) CALL(fpa_exp(x, x, FPA_RNDN)); /* which makes its tables now */
    begin_watching();
    CALL(mpa_mod_init(keys.p, keys.arrays[P]));
    if (_i >= RECORDED) CALL(fpa_loop_begin(loop));
    CALL(decrypt(r, c, &keys));
    mpa_mod_clear(keys.p);
    if (_i == BESIDE_A_FUNCTION) CALL(fpa_exp(x, x, FPA_RNDN));
    if (_i >= RECORDED) CALL(fpa_loop_end(loop));
    if (_i >= RECORDED) CALL(fpa_loop_run(loop, 1));
    fpa_loop_clear(loop);
    expect_wiped("mpa_powm_crt");
    (void)take_flags();
    expect_part(r, &keys, MESSAGE, "mpa_powm_crt");
    fpa_clear(x);
    mpa_clear(r);
    clear_keys(&keys);
}
END_TEST

/* The scalars are the key's dp. */
START_TEST(ec_mul_leaves_nothing)
{
    struct keys keys;
    start(&keys, in_one_lane);
    mpa_curve_t curve;
    mpa_t x, y, reversed;
    CALL(mpa_curve_init_named(curve, known_curves[SM2].name));
    CALL(mpa_init(x, COUNT, 256));
    CALL(mpa_init(y, COUNT, 256));
    CALL(mpa_fill_str(x, known_curves[SM2].multiples[0].x, 16));
    CALL(mpa_fill_str(y, known_curves[SM2].multiples[0].y, 16));
    CALL(mpa_init_view(reversed, x, COUNT - 1, COUNT, -1));
    begin_watching();
    CALL(mpa_ec_mul(reversed, y, keys.arrays[DP], x, y, curve));
    expect_wiped("mpa_ec_mul");
    mpa_curve_clear(curve);
    CLEAR_INTEGERS(x, y, reversed);
    clear_keys(&keys);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, powm_sec_and_its_moduli_leave_nothing, 0, 2);
    tcase_add_test(tests, the_search_finds_what_is_left);
    tcase_add_loop_test(tests, powm_crt_leaves_nothing, 0, MANNERS);
    tcase_add_test(tests, ec_mul_leaves_nothing);
}

#include "integer/integer_trial.h"

#include <errno.h>
#include <stdlib.h>

#include "gpu/jit/plan.h"
#include "gpu/runtime/device.h"
#include "gpu/runtime/hooks.h"
#include "harness/data.h"
#include "harness/fail.h"

/* The pool is a prime number of elements, and several warps of them, so that a warp's lanes branch as on any data. */
enum { POOL_SIZE = 251, POOLS_IN_PIECE = 512, SAMPLE_SIZE = 16 };

/* An array that gives each processor more lanes than this gets the kernels of the longest. */
enum { SETTLED_LANES = 256, BLOCK_LANES = 128 };

static size_t least(size_t a, size_t b)
{
    return a < b ? a : b;
}

static uint64_t width_bits(enum width width, int bits)
{
    const int widths[] = {[SINGLE] = bits, [DOUBLE] = 2 * bits, [HALF] = bits / 2, [ONE_MORE] = bits + 1, [WORD] = 64};
    return (uint64_t)widths[width];
}

static uint64_t source_bits(const struct integer_shape *shape, int k)
{
    const struct integer_source *source = &shape->op->sources[k];
    const uint64_t bits = width_bits(source->width, shape->bits);
    return source->draw == EXPONENT && shape->exponent_bits ? least(bits, (size_t)shape->exponent_bits) : bits;
}

static int source_count(const struct integer_op *op)
{
    int count = 0;
    while (count < MOST_INTEGER_SOURCES && op->sources[count].width != UNUSED) count++;
    return count;
}

static bool is_shared(const struct integer_op *op, int k)
{
    return op->shared >> k & 1;
}

static void draw(mpz_ptr value, enum draw kind, uint64_t bits, uint64_t seed)
{
    const size_t limbs = (bits + GMP_NUMB_BITS - 1) / GMP_NUMB_BITS;
    mp_limb_t *limb = mpz_limbs_write(value, (mp_size_t)limbs);
    for (size_t i = 0; i < limbs; i++) limb[i] = scramble(scramble(seed) + i);
    mpz_limbs_finish(value, (mp_size_t)limbs);
    mpz_tdiv_r_2exp(value, value, bits - 1);
    if (kind != LOW) mpz_setbit(value, bits - 1);
    if (kind == MODULUS) mpz_setbit(value, 0);
}

static void draw_pool(struct integer_trial *trial)
{
    const struct integer_op *op = trial->shape.op;
    trial->distinct = least(trial->shape.count, POOL_SIZE);
    trial->pool = allocate(trial->distinct, sizeof *trial->pool);
    for (size_t i = 0; i < trial->distinct; i++) {
        for (int k = 0; k < MOST_INTEGER_SOURCES; k++) mpz_init(trial->pool[i][k]);
        for (int k = 0; k < source_count(op); k++)
            draw(trial->pool[i][k], op->sources[k].draw, source_bits(&trial->shape, k),
                 (is_shared(op, k) ? 0 : i) * MOST_INTEGER_SOURCES + (size_t)k + 1);
        if (op->amend) op->amend(trial->pool[i], op->curve);
    }
}

/* From the host, since a kernel that filled the array would first have to be compiled. */
static void upload_source(const struct integer_trial *trial, int k, size_t count)
{
    const size_t piece = least(count, POOLS_IN_PIECE * trial->distinct);
    mpz_t *copies = allocate(piece, sizeof *copies);
    for (size_t i = 0; i < piece; i++) *copies[i] = *trial->pool[i % trial->distinct][k];
    for (size_t first = 0; first < count; first += piece) {
        mpa_t view;
        require(mpa_init_view(view, trial->arrays->sources[k], first, least(piece, count - first), 1));
        require(mpa_set_mpz(view, copies));
        mpa_clear(view);
    }
    free(copies);
}

void integer_trial_init(struct integer_trial *trial, struct integer_shape shape)
{
    const struct integer_op *op = shape.op;
    struct integer_arrays *arrays = allocate(1, sizeof *arrays);
    *trial = (struct integer_trial){.shape = shape, .arrays = arrays};
    draw_pool(trial);
    for (int k = 0; k < source_count(op); k++) {
        const size_t count = is_shared(op, k) ? 1 : shape.count;
        require(mpa_init(arrays->sources[k], count, source_bits(&shape, k)));
        upload_source(trial, k, count);
        if (op->sources[k].draw == MODULUS) require(mpa_mod_init(arrays->moduli[k], arrays->sources[k]));
    }
    for (int k = 0; k < MOST_INTEGER_RESULTS && op->results[k] != UNUSED; k++)
        require(mpa_init(arrays->results[k], shape.count, width_bits(op->results[k], shape.bits)));
    if (op->chain == UNCHAINED) {
        if (op->curve) require(mpa_curve_init_named(arrays->curve, op->curve));
        return;
    }
    require(fpa_loop_begin(trial->loop));
    require(op->call(arrays));
    require(fpa_loop_end(trial->loop));
}

void integer_trial_clear(struct integer_trial *trial)
{
    fpa_loop_clear(trial->loop);
    mpa_curve_clear(trial->arrays->curve);
    for (int k = 0; k < MOST_INTEGER_RESULTS; k++) mpa_clear(trial->arrays->results[k]);
    for (int k = 0; k < MOST_INTEGER_SOURCES; k++) {
        mpa_clear(trial->arrays->sources[k]);
        mpa_mod_clear(trial->arrays->moduli[k]);
        for (size_t i = 0; i < trial->distinct; i++) mpz_clear(trial->pool[i][k]);
    }
    free(trial->arrays);
    free(trial->pool);
}

/* The fewest lanes that hold a number, at so many limbs each. */
static size_t least_lanes(int bits, int limbs)
{
    int lanes = 1;
    while (lanes < 32 && 32 * limbs * lanes < bits) lanes *= 2;
    return (size_t)lanes;
}

struct integer_shape shape_for_compiling(struct integer_shape shape)
{
    const size_t settled = (size_t)fpi_card()->processors * SETTLED_LANES / least_lanes(shape.bits, MAX_LANE_LIMBS) + 1;
    return (struct integer_shape){shape.op, shape.bits, least(shape.count, settled), .exponent_bits = 2, .passes = 1};
}

size_t count_for_blocks(int bits, int blocks)
{
    return (size_t)fpi_card()->processors * (size_t)blocks * BLOCK_LANES / least_lanes(bits, 32);
}

uint64_t chain_passes(int bits)
{
    return bits < 2048 ? (1U << 17) / (unsigned)bits : 64;
}

static void run_library(const void *context)
{
    const struct integer_trial *trial = context;
    const struct integer_op *op = trial->shape.op;
    require(op->chain == UNCHAINED ? op->call(trial->arrays) : fpa_loop_run(trial->loop, trial->shape.passes));
}

static void run_gmp(const void *context)
{
    const struct integer_trial *trial = context;
#pragma omp parallel
    {
        struct integer_registers r;
        integer_registers_init(&r);
        size_t next = 0;
#pragma omp for schedule(static)
        for (size_t i = 0; i < trial->gmp_count; i++) {
            trial->shape.op->gmp(&r, trial->pool[next]);
            if (++next == trial->distinct) next = 0;
        }
        integer_registers_clear(&r);
    }
}

struct job integer_job(const struct integer_trial *trial)
{
    return (struct job){.run = run_library, .context = trial};
}

struct job gmp_job(const struct integer_trial *trial)
{
    return (struct job){.run = run_gmp, .context = trial};
}

double integer_operation_count(const struct integer_trial *trial)
{
    return (double)trial->shape.count * (trial->shape.op->chain == UNCHAINED ? 1 : (double)trial->shape.passes);
}

static double array_bytes(mpa_srcptr x)
{
    return (double)mpa_count(x) * (double)significand_bytes((fpa_prec_t)mpa_bits(x));
}

double integer_bytes_moved(const struct integer_trial *trial)
{
    const struct integer_op *op = trial->shape.op;
    double bytes = 0;
    for (int k = 0; k < source_count(op); k++) bytes += array_bytes(trial->arrays->sources[k]);
    for (int k = 0; k < MOST_INTEGER_RESULTS && op->results[k] != UNUSED; k++)
        bytes += array_bytes(trial->arrays->results[k]);
    return bytes;
}

static mpz_t *sample_sources(const struct integer_trial *trial, size_t n)
{
    return trial->pool[sample_position(n, trial->shape.count) % trial->distinct];
}

/* The array of result k, or null if there is none. */
static mpa_ptr result_array(const struct integer_trial *trial, int k)
{
    const struct integer_op *op = trial->shape.op;
    if (op->chain != UNCHAINED && k == 0) return trial->arrays->sources[0];
    return op->results[k] != UNUSED ? trial->arrays->results[k] : NULL;
}

void spoil_integers(const struct integer_trial *trial)
{
    mpz_t one;
    mpz_init_set_ui(one, 1);
    for (int k = 0; k < MOST_INTEGER_RESULTS && result_array(trial, k); k++)
        for (size_t n = 0; n < SAMPLE_SIZE; n++)
            require(mpa_set_at(result_array(trial, k), sample_position(n, trial->shape.count), one));
    mpz_clear(one);
}

/* x y^passes mod m, where in Montgomery's form each y comes with a division by R. */
static void follow_chain(const struct integer_shape *shape, struct integer_registers *r, mpz_t *v)
{
    mpz_ptr factor = r->results[0];
    mpz_set_ui(factor, 1);
    if (shape->op->chain == MONTGOMERY_CHAIN) {
        mpz_mul_2exp(factor, factor, (mp_bitcnt_t)(shape->bits + 63) / 64 * 64);
        mpz_invert(factor, factor, v[2]);
    }
    mpz_mul(factor, factor, v[1]);
    mpz_powm_ui(factor, factor, shape->passes, v[2]);
    mpz_mul(factor, factor, v[0]);
    mpz_mod(factor, factor, v[2]);
}

static void run_chain_afresh(const struct integer_trial *trial)
{
    for (size_t n = 0; n < SAMPLE_SIZE; n++)
        require(
            mpa_set_at(result_array(trial, 0), sample_position(n, trial->shape.count), sample_sources(trial, n)[0]));
    run_library(trial);
}

static bool element_is_right(const struct integer_trial *trial, size_t i, struct integer_registers *expected)
{
    for (int k = 0; k < MOST_INTEGER_RESULTS && result_array(trial, k); k++) {
        require(mpa_get_at(expected->work[0], result_array(trial, k), i));
        if (mpz_cmp(expected->work[0], expected->results[k]) == 0) continue;
        fprintf(stderr, "%s: result %d of %s at %d bits is wrong at element %zu of %zu\n",
                program_invocation_short_name, k, trial->shape.op->name, trial->shape.bits, i, trial->shape.count);
        return false;
    }
    return true;
}

bool integers_are_right(const struct integer_trial *trial)
{
    const struct integer_op *op = trial->shape.op;
    if (op->chain != UNCHAINED) run_chain_afresh(trial);
    struct integer_registers expected[SAMPLE_SIZE];
#pragma omp parallel for schedule(dynamic)
    for (size_t n = 0; n < SAMPLE_SIZE; n++) {
        integer_registers_init(&expected[n]);
        if (op->chain == UNCHAINED)
            op->gmp(&expected[n], sample_sources(trial, n));
        else
            follow_chain(&trial->shape, &expected[n], sample_sources(trial, n));
    }

    bool right = true;
    for (size_t n = 0; n < SAMPLE_SIZE; n++) {
        right = right && element_is_right(trial, sample_position(n, trial->shape.count), &expected[n]);
        integer_registers_clear(&expected[n]);
    }
    return right;
}

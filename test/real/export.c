/* Conversions to machine numbers. */
#include <float.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>
#ifdef __SSE2__
#include <xmmintrin.h>
#endif

#include "harness/device_memory.h"
#include "harness/real/plan.h"

_Static_assert(LDBL_MANT_DIG >= 64, "a long double holds every machine number");

static const struct layout layouts[] = {{0, 1, ANY_METHOD},    {0, 25, ANY_METHOD},   {0, 54, ANY_METHOD},
                                        {0, 65, ANY_METHOD},   {0, 128, ANY_METHOD},  {1, 384, ANY_METHOD},
                                        {4, 1024, ANY_METHOD}, {32, 4096, ANY_METHOD}};

struct answer {
    long double value;
    long exponent;
    unsigned flags;
};

/* Room for the results of any of the calls, of which each uses one array or two. The entry after the last must keep
 * its bits. */
enum { MOST_CASES = 700, UNWRITTEN = 0x5a };
static struct {
    double doubles[MOST_CASES + 1];
    float floats[MOST_CASES + 1];
    int64_t integers[MOST_CASES + 1];
    uint64_t naturals[MOST_CASES + 1];
    long exponents[MOST_CASES + 1];
} out;

enum call { GET_D, GET_D_DEVICE, GET_FLT, GET_D_2EXP, GET_SI, GET_UI, GET_EXP, CALLS };
static const char *const names[CALLS] = {"fpa_get_d",  "fpa_get_d_device", "fpa_get_flt", "fpa_get_d_2exp",
                                         "fpa_get_si", "fpa_get_ui",       "fpa_get_exp"};

static void get_through_device(fpa_srcptr x, fpa_rm_t mode)
{
    double *device = copy_to_device(out.doubles, sizeof out.doubles);
    CALL(fpa_get_d_device(device, x, mode));
    move_to_host(out.doubles, device, sizeof out.doubles);
}

static void make_call(enum call call, fpa_srcptr x, fpa_rm_t mode)
{
    switch (call) {
    case GET_D: CALL(fpa_get_d(out.doubles, x, mode)); break;
    case GET_D_DEVICE: get_through_device(x, mode); break;
    case GET_FLT: CALL(fpa_get_flt(out.floats, x, mode)); break;
    case GET_D_2EXP: CALL(fpa_get_d_2exp(out.doubles, out.exponents, x, mode)); break;
    case GET_SI: CALL(fpa_get_si(out.integers, x, mode)); break;
    case GET_UI: CALL(fpa_get_ui(out.naturals, x, mode)); break;
    default: CALL(fpa_get_exp(out.exponents, x));
    }
}

static struct answer answer_at(enum call call, size_t i)
{
    switch (call) {
    case GET_FLT: return (struct answer){.value = out.floats[i]};
    case GET_D_2EXP: return (struct answer){.value = out.doubles[i], .exponent = out.exponents[i]};
    case GET_SI: return (struct answer){.value = out.integers[i]};
    case GET_UI: return (struct answer){.value = out.naturals[i]};
    case GET_EXP: return (struct answer){.exponent = out.exponents[i]};
    default: return (struct answer){.value = out.doubles[i]};
    }
}

static bool same_answer(struct answer a, struct answer b)
{
    if (a.exponent != b.exponent) return false;
    return isnan(a.value) ? isnan(b.value) : a.value == b.value && !signbit(a.value) == !signbit(b.value);
}

/* The bits that the call keeps of a number with this exponent. There may be none. */
static long kept_bits(enum call call, long exponent)
{
    if (call == GET_SI || call == GET_UI) return exponent;
    if (call == GET_FLT) return smaller(FLT_MANT_DIG, exponent - FLT_MIN_EXP + FLT_MANT_DIG);
    return call == GET_D_2EXP ? DBL_MANT_DIG : smaller(DBL_MANT_DIG, exponent - DBL_MIN_EXP + DBL_MANT_DIG);
}

static mpfr_rnd_t mpfr_mode(enum call call, mpfr_srcptr x, fpa_rm_t mode)
{
    if (mode != FPA_RNDNA) return (mpfr_rnd_t)mode;
    return mpfr_regular_p(x) && mpfr_min_prec(x) == kept_bits(call, mpfr_get_exp(x)) + 1 ? MPFR_RNDA : MPFR_RNDN;
}

static struct answer expected_answer(enum call call, mpfr_srcptr x, fpa_rm_t mode)
{
    x = as_operand(x, fpa_get_options());
    const mpfr_rnd_t rnd = mpfr_mode(call, x, mode);
    struct answer answer = {0};
    if (call == GET_SI || call == GET_UI) {
        mpfr_clear_flags();
        answer.value = call == GET_SI ? (long double)mpfr_get_si(x, rnd) : (long double)mpfr_get_ui(x, rnd);
        answer.flags = mpfr_flags_save();
    } else if (call == GET_EXP) {
        if (mpfr_regular_p(x) && !is_tiny(x))
            answer.exponent = mpfr_get_exp(x);
        else
            answer.flags = FPA_FLAG_ERANGE;
    } else if (is_tiny(x)) {
        answer.value = copysign(0, sign_bit(x));
    } else if (call == GET_D_2EXP && mpfr_regular_p(x)) {
        answer.value = mpfr_get_d_2exp(&answer.exponent, x, rnd);
    } else {
        answer.value = call == GET_FLT ? mpfr_get_flt(x, rnd) : mpfr_get_d(x, rnd);
    }
    return answer;
}

/* Often where the type's range ends, its numbers become subnormal, or integers end. */
static long hard_exponent(enum call call)
{
    if (call == GET_SI || call == GET_UI) {
        const long exponents[] = {random_between(-1, 2), random_between(63, 65), random_between(1, 66)};
        return exponents[random_below(LENGTH(exponents))];
    }
    if (call == GET_D_2EXP) return random_coin() ? DEFAULT_EMAX : random_between(DEFAULT_EMIN, DEFAULT_EMAX);
    const long lowest = call == GET_FLT ? FLT_MIN_EXP : DBL_MIN_EXP;
    const long highest = call == GET_FLT ? FLT_MAX_EXP : DBL_MAX_EXP;
    const long bits = kept_bits(call, 0);
    const long exponents[] = {lowest - bits + random_between(-3, 4), random_between(lowest - bits, lowest + 2),
                              highest + random_between(-1, 2), random_between(lowest, highest)};
    return exponents[random_below(LENGTH(exponents))];
}

/* The limits of the integer types, and each plus or minus a half or one. */
static void set_near_limit(mpfr_ptr x)
{
    MPFR_DECL_INIT(offset, 8);
    MPFR_DECL_INIT(power, 1);
    mpfr_set_si_2exp(offset, random_between(-4, 4), -1, MPFR_RNDN);
    mpfr_set_si_2exp(power, random_between(-1, 1), random_between(63, 64), MPFR_RNDN);
    mpfr_add(x, power, offset, random_direction());
    if (mpfr_regular_p(x) && random_coin()) (random_coin() ? mpfr_nextabove : mpfr_nextbelow)(x);
}

/* Converts the cases that raise these flags, so that a flag too many or too few shows. */
static void try_call(enum call call, const struct batch *batch, fpa_rm_t mode, unsigned flags)
{
    mpfr_t *values = allocate(batch->count, sizeof *values);
    const unsigned options = random_options();
    CALL(fpa_set_options(options));
    size_t count = 0;
    for (size_t i = 0; i < batch->count; i++)
        if (expected_answer(call, batch->sources[0][i], mode).flags == flags) *values[count++] = *batch->sources[0][i];
    if (count > 0) {
        fpa_t x;
        upload(x, values, count, batch->shape.result);
        memset(&out, UNWRITTEN, sizeof out);
        const struct answer unwritten = answer_at(call, count);
        CALL(fpa_set_options(options));
        CALL(fpa_clear_flags());
        make_call(call, x, mode);
        for (size_t i = 0; i < count; i++) {
            const struct answer expected = expected_answer(call, values[i], mode);
            const struct answer got = answer_at(call, i);
            EXPECT(same_answer(expected, got), "%s of %Ra (%ld bits), %s: expected %La and %ld, got %La and %ld",
                   names[call], values[i], batch->shape.result, mode_name(mode), expected.value, expected.exponent,
                   got.value, got.exponent);
        }
        EXPECT(same_answer(unwritten, answer_at(call, count)), "%s wrote past %zu entries", names[call], count);
        const unsigned raised = take_flags();
        EXPECT(raised == flags, "%s, %s: expected flags %#x, got %#x", names[call], mode_name(mode), flags, raised);
        fpa_clear(x);
    }
    free(values);
}

/* The cases of a copy bring the special values and the ends of the range. */
static void try_layout(enum call call, struct layout layout, unsigned job)
{
    static const unsigned flag_sets[] = {0, FPA_FLAG_INEXACT, FPA_FLAG_ERANGE};
    const struct operation *copy = find_operation("set");
    start_job(copy, layout, job);
    struct batch batch = mixed_batch(copy, layout, equal_shape(layout.width), settings.effort ? MOST_CASES : 100);
    for (size_t i = 0; i < batch.count; i++) {
        const long exponent = hard_exponent(call);
        if (random_below(3)) set_near_breakpoint(batch.sources[0][i], larger(kept_bits(call, exponent), 1), exponent);
        if (random_below(8) == 0) set_near_limit(batch.sources[0][i]);
    }
    for (int mode = 0; mode < (call == GET_EXP ? 1 : MODES); mode++)
        for (size_t i = 0; i < LENGTH(flag_sets); i++) try_call(call, &batch, modes[mode], flag_sets[i]);
    free_batch(&batch);
}

START_TEST(numbers_go_out)
{
    for (unsigned round = 0; round < by_effort(1, 1); round++)
        for (size_t n = 0; n < LENGTH(layouts); n++)
            for (unsigned call = 0; call < CALLS; call++)
                if (in_shard(call)) try_layout((enum call)call, layouts[n], round * CALLS + call);
}
END_TEST

#ifdef __SSE2__
/* A program that is linked with -ffast-math starts in this state. */
START_TEST(subnormals_survive_a_unit_that_flushes_them)
{
    enum { FLUSHES = 0x8040, COUNT = 3 };
    const uint64_t doubles[COUNT] = {1, UINT64_C(0x800123456789abcd), UINT64_C(0x000fffffffffffff)};
    const uint32_t floats[COUNT] = {1, 0x80123456, 0x007fffff};
    uint64_t doubles_back[COUNT] = {0};
    uint32_t floats_back[COUNT] = {0};
    fpa_t x;
    CALL(fpa_init(x, COUNT, 64));
    const unsigned state = _mm_getcsr();
    _mm_setcsr(state | FLUSHES);
    CALL(fpa_set_double(x, (const double *)doubles));
    CALL(fpa_get_d((double *)doubles_back, x, FPA_RNDN));
    CALL(fpa_set_float(x, (const float *)floats));
    CALL(fpa_get_flt((float *)floats_back, x, FPA_RNDN));
    EXPECT((_mm_getcsr() & FLUSHES) == FLUSHES, "the caller's state has changed");
    _mm_setcsr(state);
    for (int i = 0; i < COUNT; i++)
        EXPECT(doubles_back[i] == doubles[i] && floats_back[i] == floats[i], "subnormal %d came back as %#lx and %#x",
               i, doubles_back[i], floats_back[i]);
    fpa_clear(x);
}
END_TEST
#endif

void add_tests(TCase *tests)
{
    tcase_add_test(tests, numbers_go_out);
#ifdef __SSE2__
    if (in_shard(0)) tcase_add_test(tests, subnormals_survive_a_unit_that_flushes_them);
#endif
}

/* Every elementwise call against MPC: the values, both ternary values and the flags, plain, in place and recorded. */
#include <stdlib.h>

#include "complex/numbers.h"
#include "harness/real/oracle.h"

enum {
    LINEAR = 1,    /* it acts on each part as a real call does */
    EXACT = 2,     /* no element falls back, and it takes any exponent */
    ON_HOST = 4,   /* every element does */
    REAL = 8,      /* only the real part is written */
    ZERO_SIGN = 16 /* MPC's own code decides the sign of a zero part, so a result on an axis may fall back */
};

/* The name, the number of complex sources, the traits and the arguments. n is a small integer, and u is its size. */
// clang-format off
#define CALLS(X) \
    X(mul, 2, EXACT, (r, a, b, rnd)) X(sqr, 1, EXACT, (r, a, rnd)) X(fma, 3, EXACT, (r, a, b, c, rnd)) \
    X(div, 2, 0, (r, a, b, rnd)) X(sqrt, 1, 0, (r, a, rnd)) X(exp, 1, 0, (r, a, rnd)) X(log, 1, 0, (r, a, rnd)) \
    X(pow, 2, ZERO_SIGN, (r, a, b, rnd)) X(pow_si, 1, ZERO_SIGN, (r, a, n, rnd)) \
    X(sin, 1, 0, (r, a, rnd)) X(cos, 1, 0, (r, a, rnd)) X(tan, 1, 0, (r, a, rnd)) \
    X(norm, 1, EXACT | REAL, (r->re, a, MODE)) X(proj, 1, EXACT, (r, a, rnd)) \
    X(sinh, 1, 0, (r, a, rnd)) X(cosh, 1, 0, (r, a, rnd)) X(tanh, 1, 0, (r, a, rnd)) \
    X(fr_div, 2, 0, (r, b->re, a, rnd)) X(ui_div, 1, 0, (r, u, a, rnd)) \
    X(pow_fr, 2, ZERO_SIGN, (r, a, b->re, rnd)) X(pow_d, 1, ZERO_SIGN, (r, a, (double)n / 4, rnd)) \
    X(pow_ld, 1, ZERO_SIGN, (r, a, (long double)n / 3, rnd)) X(pow_ui, 1, ZERO_SIGN, (r, a, u * u * u, rnd)) \
    X(abs, 1, REAL, (r->re, a, MODE)) X(arg, 1, REAL, (r->re, a, MODE)) \
    X(real, 1, BOTH | REAL, (r->re, a, MODE)) X(imag, 1, BOTH | REAL, (r->re, a, MODE)) \
    X(set, 1, BOTH, (r, a, rnd)) X(neg, 1, BOTH, (r, a, rnd)) X(conj, 1, BOTH, (r, a, rnd)) \
    X(set_fr, 2, BOTH, (r, b->im, rnd)) X(set_fr_fr, 3, BOTH, (r, b->im, c->re, rnd)) \
    X(add, 2, BOTH, (r, a, b, rnd)) X(sub, 2, BOTH, (r, a, b, rnd)) \
    X(add_fr, 2, BOTH, (r, a, b->re, rnd)) X(sub_fr, 2, BOTH, (r, a, b->re, rnd)) X(fr_sub, 2, BOTH, (r, b->re, a, rnd)) \
    X(mul_fr, 1, BOTH, (r, a, a->re, rnd)) X(div_fr, 2, BOTH, (r, a, b->re, rnd)) \
    X(add_ui, 1, BOTH, (r, a, u, rnd)) X(add_si, 1, BOTH, (r, a, n, rnd)) X(sub_ui, 1, BOTH, (r, a, u, rnd)) \
    X(ui_sub, 1, BOTH, (r, u, a, rnd)) X(ui_ui_sub, 1, BOTH, (r, u, u / 2, a, rnd)) \
    X(mul_ui, 1, BOTH, (r, a, u, rnd)) X(mul_si, 1, BOTH, (r, a, n, rnd)) X(div_ui, 1, BOTH, (r, a, u, rnd)) \
    X(mul_i, 1, BOTH, (r, a, (int)n, rnd)) X(mul_2ui, 1, BOTH, (r, a, u, rnd)) X(mul_2si, 1, BOTH, (r, a, n, rnd)) \
    X(div_2ui, 1, BOTH, (r, a, u, rnd)) X(div_2si, 1, BOTH, (r, a, n, rnd)) \
    X(log10, 1, ON_HOST, (r, a, rnd)) X(asin, 1, ON_HOST, (r, a, rnd)) X(acos, 1, ON_HOST, (r, a, rnd)) \
    X(atan, 1, ON_HOST, (r, a, rnd)) X(asinh, 1, ON_HOST, (r, a, rnd)) X(acosh, 1, ON_HOST, (r, a, rnd)) \
    X(atanh, 1, ON_HOST, (r, a, rnd)) X(agm, 2, ON_HOST, (r, a, b, rnd))
// clang-format on
#define BOTH (LINEAR | EXACT)
#define MODE (rnd & 15)

/* The first rows have kernels of their own. */
enum { OWN_KERNELS = 14 };

/* mpc_agm gives NaN on the negative half of an axis, so that is turned over. */
static int agm_on_any_axis(mpc_ptr r, mpc_srcptr a, mpc_srcptr b, mpc_rnd_t rnd)
{
    const int code = mpc_agm(r, a, b, rnd);
    if (mpfr_nan_p(r->re) == mpfr_nan_p(r->im)) return code;
    mpc_t *x = new_complex(2, 4000, 4000);
    mpc_neg(x[0], a, NN), mpc_neg(x[1], b, NN);
    mpc_agm(x[0], x[0], x[1], NN);
    mpfr_ptr part = mpfr_nan_p(r->re) ? x[0]->re : x[0]->im;
    mpfr_neg(part, part, MPFR_RNDN);
    const int turned = mpc_set(r, x[0], rnd);
    free_complex(x, 2);
    return turned;
}

/* It never returns for mirror images in an axis. One step takes them onto that axis. */
static int agm_of_any(mpc_ptr r, mpc_srcptr a, mpc_srcptr b, mpc_rnd_t rnd)
{
    const bool is_real = mpfr_equal_p(a->re, b->re);
    if (!mpfr_regular_p(a->re) || !mpfr_regular_p(a->im) || mpfr_nan_p(b->re) || mpfr_nan_p(b->im) ||
        mpfr_cmpabs(a->re, b->re) || mpfr_cmpabs(a->im, b->im) || is_real == mpfr_equal_p(a->im, b->im))
        return agm_on_any_axis(r, a, b, rnd);
    mpfr_t mean, size;
    mpfr_inits2(4000, mean, size, NULL);
    mpc_abs(size, a, MPFR_RNDN);
    mpfr_abs(mean, is_real ? a->re : a->im, MPFR_RNDN);
    mpfr_agm(mean, mean, size, MPFR_RNDN);
    mpfr_copysign(mean, mean, is_real ? a->re : a->im, MPFR_RNDN);
    mpfr_set_zero(size, 1);
    const int code = mpc_set_fr_fr(r, is_real ? mean : size, is_real ? size : mean, rnd);
    mpfr_clears(mean, size, NULL);
    return code;
}
#define mpc_agm agm_of_any

/* MPC's logarithms may be wrong near the unit circle, so the real part is taken with many more bits. */
static int by_more_bits(int (*f)(mpc_ptr, mpc_srcptr, mpc_rnd_t), mpc_ptr r, mpc_srcptr z, mpc_rnd_t rnd)
{
    const int code = f(r, z, rnd);
    if (!mpfr_regular_p(r->re)) return code;
    mpc_t *wide = new_complex(0, 8 * larger(mpfr_get_prec(z->re), mpfr_get_prec(z->im)) + 1000, 2);
    f(*wide, z, NN);
    const int re = mpfr_set(r->re, (*wide)->re, MPC_RND_RE(rnd));
    free_complex(wide, 0);
    return MPC_INEX(re, MPC_INEX_IM(code));
}
#define mpc_log(...) by_more_bits(mpc_log, __VA_ARGS__)
#define mpc_log10(...) by_more_bits(mpc_log10, __VA_ARGS__)

#define DEFINE(name, sources, traits, arguments)                                                                       \
    static fpa_status_t ours_##name(fpc_ptr r, fpc_srcptr a, fpc_srcptr b, fpc_srcptr c, long n, mpc_rnd_t rnd)        \
    {                                                                                                                  \
        const unsigned long u = (unsigned long)labs(n);                                                                \
        return (void)a, (void)b, (void)c, (void)u, fpc_##name arguments;                                               \
    }                                                                                                                  \
    static int theirs_##name(mpc_ptr r, mpc_srcptr a, mpc_srcptr b, mpc_srcptr c, long n, mpc_rnd_t rnd)               \
    {                                                                                                                  \
        const unsigned long u = (unsigned long)labs(n);                                                                \
        return (void)a, (void)b, (void)c, (void)u, mpc_##name arguments;                                               \
    }
CALLS(DEFINE)

static const struct call {
    const char *name;
    int sources;
    unsigned traits;
    fpa_status_t (*ours)(fpc_ptr, fpc_srcptr, fpc_srcptr, fpc_srcptr, long, mpc_rnd_t);
    int (*theirs)(mpc_ptr, mpc_srcptr, mpc_srcptr, mpc_srcptr, long, mpc_rnd_t);
} calls[] = {
#define ROW(name, sources, traits, arguments) {#name, sources, traits, ours_##name, theirs_##name},
    CALLS(ROW)};

/* The working width leaves room for the guard bits of any function. */
static const struct width {
    long bits;
    int lanes;
    enum forced_method method;
} widths[] = {
    {128, 1, BY_TRUNCATED}, {384, 4, BY_EXACT}, {256, 0, ANY_METHOD}, {1024, 0, ANY_METHOD}, {3900, 0, ANY_METHOD}};

enum way { PLAIN, IN_PLACE, RECORDED };

struct trial {
    const struct call *call;
    size_t count;
    mpc_t *sources[3];
    fpa_prec_t re_prec, im_prec;
    long n;
    mpc_rnd_t mode;
    enum way way;
};

/* Gives MPC's part, which has this ternary value in MPFR's widest range, the library's range. */
static unsigned conclude(mpfr_ptr part, int *ternary, int mode)
{
    mpfr_t near;
    mpfr_init2(near, mpfr_get_prec(part) + 3);
    mpfr_set(near, part, MPFR_RNDN);
    if (*ternary) (*ternary > 0 ? mpfr_nextbelow : mpfr_nextabove)(near);
    if (mpfr_regular_p(near) && mpfr_get_exp(near) < DEFAULT_EMIN - 9) mpfr_set_exp(near, DEFAULT_EMIN - 9);
    struct outcome outcome = {.value = part, .mode = (fpa_rm_t)mode};
    predict_import(&outcome, near);
    *ternary = outcome.ternary;
    mpfr_clear(near);
    return outcome.flags;
}

static unsigned predict_element(const struct trial *t, size_t i, mpc_ptr z, int *code)
{
    const bool is_real = t->call->traits & REAL;
    const int returned = t->call->theirs(z, t->sources[0][i], t->sources[1][i], t->sources[2][i], t->n, t->mode);
    int re = is_real ? sign_of(returned) : MPC_INEX_RE(returned), im = is_real ? 0 : MPC_INEX_IM(returned);
    unsigned flags = conclude(z->re, &re, t->mode & 15);
    if (!is_real) flags |= conclude(z->im, &im, t->mode >> 4);
    *code = MPC_INEX(re, im);
    return flags;
}

/* Returns how many elements fell back to the CPU. */
static uint64_t run_trial(const struct trial *t)
{
    fpc_t arrays[3], own;
    fpa_loop_t loop;
    for (int k = 0; k < 3; k++) upload_complex(arrays[k], t->sources[k], t->count);
    CALL(fpc_init3(own, t->count, t->re_prec, t->im_prec));
    fpc_ptr r = t->way == PLAIN || t->call->traits & REAL ? own : arrays[0];
    CALL(fpc_keep_ternary(r));
    if (t->way == RECORDED) CALL(fpa_loop_begin(loop));
    if (t->way != RECORDED) take_flags();
    const uint64_t before = fpa_left_to_host();
    CALL(t->call->ours(r, arrays[0], arrays[1], arrays[2], t->n, t->mode));
    if (t->way == RECORDED) {
        CALL(fpa_loop_end(loop));
        take_flags();
        CALL(fpa_loop_run(loop, 1));
        fpa_loop_clear(loop);
    }
    const unsigned flags = take_flags() & ~FPA_FLAG_DIVBY0;
    const uint64_t left = fpa_left_to_host() - before;

    int8_t *codes = allocate(t->count, 1);
    CALL(fpc_get_ternary(codes, r));
    mpc_t *got = download_complex(r), *z = new_complex(0, fpa_get_prec(r->re), fpa_get_prec(r->im));
    unsigned expected = 0;
    for (size_t i = 0; i < t->count; i++) {
        int code = 0;
        expected |= predict_element(t, i, *z, &code);
        mpc_srcptr a = t->sources[0][i], b = t->sources[1][i], c = t->sources[2][i];
        EXPECT(same_complex(got[i], *z) && codes[i] == code,
               "%s of (%Ra %Ra), (%Ra %Ra), (%Ra %Ra) and %ld, to %ld and %ld bits in mode %#x:\n"
               "(%Ra %Ra) with the ternary values %d, and not (%Ra %Ra) with %d",
               t->call->name, a->re, a->im, b->re, b->im, c->re, c->im, t->n, mpfr_get_prec((*z)->re),
               mpfr_get_prec((*z)->im), t->mode, got[i]->re, got[i]->im, codes[i], (*z)->re, (*z)->im, code);
    }
    EXPECT(flags == expected, "%s raised the flags %#x, and not %#x", t->call->name, flags, expected);
    free(codes);
    free_complex(got, t->count);
    free_complex(z, 0);
    for (int k = 0; k < 3; k++) fpc_clear(arrays[k]), free_complex(t->sources[k], t->count);
    fpc_clear(own);
    return left;
}

/* With `mixed`, some precisions are lower, but one is always the width. */
static struct trial new_trial(const struct call *call, size_t count, long bits, bool mixed)
{
    long precs[8];
    for (int k = 0; k < 8; k++) precs[k] = mixed && k != 2 && random_coin() ? random_boundary(bits) : bits;
    struct trial t = {call,
                      count,
                      .re_prec = precs[0],
                      .im_prec = precs[1],
                      .n = random_between(-9, 9),
                      .mode = random_complex_mode()};
    for (int k = 0; k < 3; k++) t.sources[k] = new_complex(count, precs[2 + 2 * k], precs[3 + 2 * k]);
    return t;
}

static void draw_sources(const struct trial *t, enum complex_family family)
{
    for (size_t i = 0; i < t->count; i++)
        draw_complex((mpc_ptr[]){t->sources[0][i], t->sources[1][i], t->sources[2][i]}, t->call->sources, family);
}

static const struct call *start(int job, const struct width **width)
{
    *width = &widths[(size_t)job / LENGTH(calls)];
    random_restart((uint64_t)job);
    force_lanes((*width)->lanes);
    force_method((*width)->method);
    return &calls[(size_t)job % LENGTH(calls)];
}

START_TEST(hard_cases_agree_with_mpc)
{
    const struct width *width = NULL;
    const struct call *call = start(_i, &width);
    const bool is_cheap = call->traits & EXACT, has_kernel = !(call->traits & (ON_HOST | LINEAR));
    const size_t count =
        (size_t)(has_kernel ? by_backend(40, 96, 400) : 12) * (is_cheap ? 4 : 1) / (width->bits > 1000 ? 8 : 1) + 1;
    const size_t families = is_cheap ? COMPLEX_FAMILIES : call->traits & ON_HOST ? PATTERNS : AT_THE_ENDS;
    for (size_t turn = 0; turn < families * (has_kernel ? 4 : 2) * settings.effort; turn++) {
        const enum complex_family family = (enum complex_family)(turn % families);
        const bool mixed = turn / families % 2;
        struct trial t = new_trial(call, count, width->bits, mixed);
        t.way = turn == FAR_APART && _i < (int)LENGTH(calls) ? RECORDED : (enum way)random_coin();
        draw_sources(&t, family);
        const uint64_t left = run_trial(&t);
        const bool is_ordinary =
            !mixed && family <= ON_THE_CIRCLE && t.n != 0 && !(family == ON_AN_AXIS && call->traits & ZERO_SIGN);
        if (only_on_gpu() && !(call->traits & ON_HOST) && (is_cheap || is_ordinary))
            EXPECT(left == 0, "%s left %lu elements of family %d to the CPU, with n = %ld", call->name, left, family,
                   t.n);
    }
}
END_TEST

/* Both sides of every cut, by signed zeros, and every special pair. The addend of fma is drawn. */
START_TEST(all_landmarks_agree_with_mpc)
{
    const struct width *width = NULL;
    const struct call *call = start(_i, &width);
    const size_t pairs = (size_t)LANDMARKS * LANDMARKS, count = call->sources == 1 ? pairs : pairs * pairs;
    for (int mode = 0; mode < (call->traits & ON_HOST ? 1 : 5); mode++) {
        struct trial t = new_trial(call, count, width->bits, false);
        t.mode = MPC_RND(mode, (mode + 3) % 5);
        for (size_t i = 0; i < count; i++) {
            const size_t numbers[] = {i, i / pairs, random_below(pairs)};
            for (int k = 0; k < 3; k++) {
                set_landmark(t.sources[k][i]->re, numbers[k]);
                set_landmark(t.sources[k][i]->im, numbers[k] / LANDMARKS);
            }
        }
        run_trial(&t);
    }
}
END_TEST

START_TEST(under_one_in_a_million_goes_to_the_host)
{
    const struct width *width = NULL;
    const struct call *call = start(_i, &width);
    const size_t count = (size_t)by_backend(0, 1000, 2000000);
    fpc_t z[4];
    for (int k = 0; k < 4; k++) CALL(fpc_init(z[k], count, width->bits)), CALL(fpc_urandom(z[k], (uint64_t)k));
    const uint64_t before = fpa_left_to_host();
    CALL(call->ours(z[0], z[1], z[2], z[3], 7, NN));
    CALL(fpa_sync());
    const uint64_t left = fpa_left_to_host() - before;
    EXPECT(left * 1000000 < count, "%s left %lu elements of %zu to the CPU", call->name, left, count);
    for (int k = 0; k < 4; k++) fpc_clear(z[k]);
}
END_TEST

void add_tests(TCase *tests)
{
    size_t jobs = 0;
    const size_t count = runs_every_layout() ? LENGTH(widths) : 2;
    for (int job = 0; job < (int)(count * LENGTH(calls)); job++) {
        const size_t row = (size_t)job % LENGTH(calls);
        if (job >= (int)LENGTH(calls) && row >= OWN_KERNELS) continue;
        if (!in_shard(jobs++)) continue;
        tcase_add_loop_test(tests, hard_cases_agree_with_mpc, job, job + 1);
        if (job < (int)LENGTH(calls)) tcase_add_loop_test(tests, all_landmarks_agree_with_mpc, job, job + 1);
        if (row < OWN_KERNELS && only_on_gpu())
            tcase_add_loop_test(tests, under_one_in_a_million_goes_to_the_host, job, job + 1);
    }
}

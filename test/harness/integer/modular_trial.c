#include "harness/integer/modular_trial.h"

#include "harness/random.h"
#include "harness/values.h"

static const struct {
    const char *name;
    fpa_status_t (*unary)(mpa_ptr, mpa_srcptr, mpa_mod_srcptr);
    fpa_status_t (*binary)(mpa_ptr, mpa_srcptr, mpa_srcptr, mpa_mod_srcptr);
    enum relation relation;
    int power_of_radix;
} calls[MODULAR_CALLS] = {
    [MOD] = {"mpa_mod", mpa_mod, NULL, AS_MULTIPLE, 0},
    [ADDMOD] = {"mpa_addmod", NULL, mpa_addmod, AS_SUM, 0},
    [SUBMOD] = {"mpa_submod", NULL, mpa_submod, AS_DIFFERENCE, 0},
    [MULMOD] = {"mpa_mulmod", NULL, mpa_mulmod, AS_PRODUCT, 0},
    [SQRMOD] = {"mpa_sqrmod", mpa_sqrmod, NULL, AS_SQUARE, 0},
    [INVERT] = {"mpa_invert", mpa_invert, NULL, AS_INVERSE, 0},
    [POWM] = {"mpa_powm", NULL, mpa_powm, AS_POWER, 0},
    [TO_MONT] = {"mpa_to_mont", mpa_to_mont, NULL, AS_MULTIPLE, 1},
    [FROM_MONT] = {"mpa_from_mont", mpa_from_mont, NULL, AS_MULTIPLE, -1},
    [MONT_MUL] = {"mpa_mont_mul", NULL, mpa_mont_mul, AS_PRODUCT, -1},
    [MONT_SQR] = {"mpa_mont_sqr", mpa_mont_sqr, NULL, AS_SQUARE, -1},
};

const char *modular_name(enum modular_call call)
{
    return calls[call].name;
}

bool has_two_operands(enum modular_call call)
{
    return calls[call].binary != NULL;
}

bool is_montgomery(enum modular_call call)
{
    return calls[call].power_of_radix != 0;
}

fpa_status_t call_modular(enum modular_call call, mpa_ptr r, mpa_srcptr a, mpa_srcptr b, mpa_mod_srcptr m)
{
    return calls[call].binary ? calls[call].binary(r, a, b, m) : calls[call].unary(r, a, m);
}

long radix_bits(long m_bits)
{
    return (m_bits + 63) / 64 * 64;
}

unsigned modular_oracle(enum modular_call call, mpz_ptr r, mpz_srcptr a, mpz_srcptr b, mpz_srcptr m, long m_bits)
{
    const enum relation relation = calls[call].relation;
    if (relation == AS_SUM) mpz_add(r, a, b);
    if (relation == AS_DIFFERENCE) mpz_sub(r, a, b);
    if (relation == AS_PRODUCT) mpz_mul(r, a, b);
    if (relation == AS_SQUARE) mpz_mul(r, a, a);
    if (relation == AS_MULTIPLE) mpz_set(r, a);
    if (relation == AS_POWER) mpz_powm(r, a, b, m);
    if (relation == AS_INVERSE && !mpz_invert(r, a, m)) {
        mpz_set_ui(r, 0);
        return FPA_FLAG_DIVBY0;
    }
    scale_modulo(r, calls[call].power_of_radix * radix_bits(m_bits), m);
    return 0;
}

/* Those that the layout gets, or a guess. */
static long modular_lanes(struct layout layout)
{
    long lanes = larger(layout.lanes, 1);
    while (lanes * 1024 < layout.width) lanes *= 2;
    return lanes;
}

long working_bits(struct layout layout)
{
    const long unit = 128 * modular_lanes(layout);
    return (layout.width + unit - 1) / unit * unit;
}

void start_modular_job(struct layout layout, unsigned job)
{
    random_restart((uint64_t)job << 32 | (uint64_t)layout.lanes << 24 | (uint64_t)layout.method << 20 |
                   (uint64_t)layout.width);
    random_set_lane_bits(working_bits(layout) / modular_lanes(layout));
    force_lanes((int)layout.lanes);
    force_method(layout.method);
}

/* On the emulator each lane is a fiber, and every limb is passed to every lane. */
double product_cost(struct layout layout)
{
    const double limbs = (double)working_bits(layout) / 32, lanes = (double)modular_lanes(layout);
    const double on_host = 0.05 + limbs * limbs / 4000;
    if (settings.backend != ON_EMULATOR) return on_host;
    const double tiles = layout.method == BY_TENSOR ? 20 * limbs + limbs * limbs / 20 : 0;
    return on_host + limbs * limbs / 100 + (lanes > 1 ? lanes * limbs / 4 : 0) + tiles;
}

/* ---- Batches ---- */

static bool is_special_prime(mpz_srcptr m)
{
    mpz_t sm2, p256;
    mpz_init_set_str(sm2, sm2_prime, 16);
    mpz_init_set_str(p256, p256_prime, 16);
    const bool special = mpz_cmp(m, sm2) == 0 || mpz_cmp(m, p256) == 0;
    mpz_clears(sm2, p256, NULL);
    return special;
}

/* Keeps the array to its kind, and so to one kernel. */
static void draw_modulus_of_kind(struct modulus *m, enum moduli_kind kind, struct modular_shape shape, bool last)
{
    if (kind == SM2_PRIME || kind == P256_PRIME) {
        mpz_set_str(m->value, kind == SM2_PRIME ? sm2_prime : p256_prime, 16);
        mpz_set_ui(m->partner, 1);
        return;
    }
    const enum wanted_parity parity = kind == ALL_ODD ? ODD : last || shape.one_modulus ? EVEN : ANY_PARITY;
    do draw_modulus(m, shape.m_bits, parity);
    while (shape.one_modulus && is_special_prime(m->value));
}

static unsigned predict(struct modular_batch *batch, size_t i)
{
    const unsigned flags =
        modular_oracle(batch->call, batch->expected[i], batch->a[i], batch->b[i], batch->m[i], batch->shape.m_bits);
    return flags | (fits_in(batch->expected[i], batch->shape.r_bits) ? 0 : FPA_FLAG_OVERFLOW);
}

void predict_modular_batch(struct modular_batch *batch)
{
    batch->flags = 0;
    for (size_t i = 0; i < batch->shape.count; i++) batch->flags |= predict(batch, i);
}

static unsigned draw_case(struct modular_batch *batch, size_t i, const struct modular_draw *draw)
{
    const struct modular_shape shape = batch->shape;
    for (int tries = 0; tries < 8; tries++) {
        draw_operands(draw);
        if (shape.one_a) mpz_set(draw->a, batch->a[0]);
        if (shape.one_b) mpz_set(draw->b, batch->b[0]);
        if (shape.equal_operands) mpz_set(draw->b, draw->a);
        const unsigned flags = predict(batch, i);
        if (!flags || !shape.quiet) return flags;
    }
    mpz_set_ui(draw->a, batch->call == INVERT);
    mpz_set_ui(draw->b, 0);
    return predict(batch, i);
}

struct modular_batch draw_modular_batch(enum modular_call call, struct layout layout, enum moduli_kind kind,
                                        struct modular_shape shape)
{
    const size_t count = shape.count;
    struct modular_batch batch = {
        call, shape, new_integers(count), new_integers(count), new_integers(count), new_integers(count), 0};
    struct modulus m;
    mpz_inits(m.value, m.partner, NULL);
    struct modular_draw draw = {.a_bits = shape.a_bits,
                                .b_bits = shape.b_bits,
                                .m = &m,
                                .relation = calls[call].relation,
                                .scale = calls[call].power_of_radix * radix_bits(shape.m_bits),
                                .radix_bits = radix_bits(shape.m_bits),
                                .lanes = modular_lanes(layout),
                                .lane_bits = working_bits(layout) / modular_lanes(layout)};
    const size_t surely_even = random_below(count);
    for (size_t i = 0; i < count; i++) {
        if (i == 0 || !shape.one_modulus) draw_modulus_of_kind(&m, kind, shape, i == surely_even);
        mpz_set(batch.m[i], m.value);
        draw.a = batch.a[i];
        draw.b = batch.b[i];
        batch.flags |= draw_case(&batch, i, &draw);
    }
    mpz_clears(m.value, m.partner, NULL);
    return batch;
}

void free_modular_batch(struct modular_batch *batch)
{
    mpz_t *const vectors[] = {batch->a, batch->b, batch->m, batch->expected};
    for (size_t i = 0; i < LENGTH(vectors); i++) free_integers(vectors[i], batch->shape.count);
}

/* ---- Trials ---- */

void init_moduli(mpa_mod_ptr m, mpz_t *values, size_t count, long bits)
{
    mpa_t moduli;
    upload_integers(moduli, values, count, bits);
    CALL(mpa_mod_init(m, moduli));
    mpz_t *zeros = new_integers(count);
    CALL(mpa_set_mpz(moduli, zeros));
    free_integers(zeros, count);
    mpa_clear(moduli);
}

unsigned run_modular_batch(const struct modular_batch *batch, enum modular_target target)
{
    const struct modular_shape shape = batch->shape;
    const char *name = modular_name(batch->call);
    const struct shown shown_a = {"a", batch->a, shape.one_a ? 1 : shape.count, shape.a_bits};
    const struct shown shown_b = {"b", batch->b, shape.one_b ? 1 : shape.count, shape.b_bits};
    const struct shown shown_m = {"m", batch->m, shape.one_modulus ? 1 : shape.count, shape.m_bits};
    mpa_t own, a, b;
    mpa_mod_t m;
    init_integer_ones(own, shape.count, shape.r_bits);
    upload_integers(a, batch->a, shown_a.count, shape.a_bits);
    upload_integers(b, batch->b, shown_b.count, shape.b_bits);
    (void)take_flags();
    init_moduli(m, batch->m, shown_m.count, shape.m_bits);
    EXPECT(take_flags() == 0, "mpa_mod_init raised a flag at %ld bits", shape.m_bits);

    mpa_ptr r = target == TO_A ? a : target == TO_B ? b : own;
    CALL(call_modular(batch->call, r, a, shape.equal_operands ? a : b, m));
    const unsigned rare = rare_branches();
    const unsigned flags = take_flags();
    EXPECT_INTEGERS(r, batch->expected, name, shown_a, shown_b, shown_m);
    EXPECT(flags == batch->flags,
           "%s raised the flags %#x and not %#x, with r, a, b and m of %ld, %ld, %ld and %ld bits", name, flags,
           batch->flags, shape.r_bits, shape.a_bits, shape.b_bits, shape.m_bits);
    if (target != TO_A) EXPECT_INTEGERS(a, batch->a, "the first operand afterwards");
    if (target != TO_B) EXPECT_INTEGERS(b, batch->b, "the second operand afterwards");
    mpa_mod_clear(m);
    CLEAR_INTEGERS(own, a, b);
    return rare;
}

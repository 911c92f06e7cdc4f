/* Hard cases of a * b + c and of a * b + c * d. Unless a family says otherwise, the factors are in [1/2, 1). */
#include "harness/real/families.h"

enum { MOST_CANCELLED = 40, NEAR_GAPS = 81 };

void set_addend_for(const mpfr_ptr *sources, mpfr_srcptr target)
{
    mpfr_fms(sources[2], sources[0], sources[1], target, random_direction());
    mpfr_neg(sources[2], sources[2], MPFR_RNDN);
}

/* Their product has about `bits` bits. */
static void set_short_factors(struct draw *draw, long bits)
{
    const long first = random_boundary(smaller(bits, source_prec(draw, 0)));
    for (int i = 0; i < 2; i++) {
        random_pattern(draw->x, i == 0 ? first : larger(bits - first, 1));
        mpz_setbit(draw->x, 0);
        set_significand(draw->sources[i], draw->x, 0);
    }
}

static void set_factors_of_hard_product(struct draw *draw)
{
    size_t count = 0;
    while (product_families[count].name) count++;
    const struct input_family *family = &product_families[random_below(count)];
    const size_t variant = draw->variant;
    draw->variant = family->variants ? random_below(family->variants(draw)) : 0;
    family->build(draw);
    draw->variant = variant;
    for (int i = 0; i < 2; i++) mpfr_set_exp(draw->sources[i], 0);
}

/* Patterns; a short product, or one that ends near the end of the high half or of its guard; or a hard product. */
static void set_factors(struct draw *draw)
{
    const long width = draw->lanes * draw->lane_bits;
    switch (random_below(8)) {
    case 0:
        for (int i = 0; i < 2; i++) random_significand(draw->sources[i], 0);
        break;
    case 1: set_short_factors(draw, random_boundary(draw->prec)); break;
    case 2: set_short_factors(draw, width + 32 * random_between(0, 1) + random_between(-2, 3)); break;
    case 3:
    case 4: chosen_guard(draw); break;
    default: set_factors_of_hard_product(draw);
    }
}

static void set_addend(struct draw *draw, mpfr_exp_t exponent)
{
    (random_below(3) ? random_pattern : random_edge)(draw->x, source_prec(draw, 2));
    if (random_coin()) mpz_neg(draw->x, draw->x);
    set_significand(draw->sources[2], draw->x, exponent);
}

/* Changes the addend's low bits, so that the sum is on a breakpoint or a few units of a guard word from one. */
static void steer_to_breakpoint(struct draw *draw)
{
    mpfr_t target;
    mpfr_init2(target, draw->prec + 1);
    mpfr_fma(target, draw->sources[0], draw->sources[1], draw->sources[2], random_direction());
    if (mpfr_regular_p(target) && random_coin()) {
        mpfr_prec_round(target, draw->prec + random_between(26, 36), MPFR_RNDN);
        (random_coin() ? mpfr_nextabove : mpfr_nextbelow)(target);
    }
    set_addend_for(draw->sources, target);
    mpfr_clear(target);
}

static void set_negated_product(struct draw *draw)
{
    mpfr_mul(draw->sources[2], draw->sources[0], draw->sources[1], random_direction());
    mpfr_neg(draw->sources[2], draw->sources[2], MPFR_RNDN);
}

/* c = -round(ab) and its neighbours leave only the low half of the product. */
static void residual(struct draw *draw)
{
    set_factors(draw);
    set_negated_product(draw);
    if (random_coin()) (random_coin() ? mpfr_nextabove : mpfr_nextbelow)(draw->sources[2]);
}

static void total_cancellation(struct draw *draw)
{
    set_short_factors(draw, random_boundary(source_prec(draw, 2)));
    set_negated_product(draw);
}

static size_t cancellation_count(const struct draw *draw)
{
    (void)draw;
    return 4 * (size_t)MOST_CANCELLED;
}

/* The shift that follows brings the error of the high half up towards the rounding position. */
static void short_cancellation(struct draw *draw)
{
    set_factors(draw);
    mpfr_t target;
    mpfr_init2(target, draw->prec + 1);
    random_breakpoint(draw->x, draw->prec);
    if (random_coin()) mpz_neg(draw->x, draw->x);
    set_significand(target, draw->x, -1 - (long)(draw->variant % MOST_CANCELLED));
    set_addend_for(draw->sources, target);
    mpfr_clear(target);
}

static void place_addend(struct draw *draw, long exponent)
{
    set_factors(draw);
    set_addend(draw, exponent);
    if (random_below(3) == 0) steer_to_breakpoint(draw);
}

static size_t near_gap_count(const struct draw *draw)
{
    (void)draw;
    return 4 * (size_t)NEAR_GAPS;
}

static void near_addend(struct draw *draw)
{
    place_addend(draw, (long)(draw->variant % NEAR_GAPS) - NEAR_GAPS / 2);
}

/* The terms overlap by a word or less, or the addend is anywhere along the product, or as far above it. */
static void distant_addend(struct draw *draw)
{
    const long width = draw->lanes * draw->lane_bits;
    const long product_bits = source_prec(draw, 0) + source_prec(draw, 1);
    const long gaps[] = {draw->prec,
                         2 * draw->prec,
                         width,
                         width + 32,
                         2 * width,
                         2 * width + 32,
                         1L << 20,
                         source_prec(draw, 2),
                         product_bits,
                         random_between(0, product_bits),
                         random_boundary(product_bits)};
    const long gap = gaps[random_below(LENGTH(gaps))] + random_between(-3, 3);
    place_addend(draw, random_coin() ? gap : -gap);
}

static long random_distance(const struct draw *draw)
{
    return draw->prec + random_boundary(2 * draw->prec + 128);
}

static void product_on_breakpoint(struct draw *draw)
{
    set_short_factors(draw, draw->prec + random_between(0, 2));
    set_addend(draw, -random_distance(draw));
}

static void addend_on_breakpoint(struct draw *draw)
{
    set_factors(draw);
    (random_coin() ? random_edge : random_pattern)(draw->x, draw->prec + random_coin());
    if (random_coin()) mpz_neg(draw->x, draw->x);
    set_significand(draw->sources[2], draw->x, random_distance(draw));
}

static void scale_product(struct draw *draw, long exponent)
{
    mpfr_set_exp(draw->sources[0], exponent / 2);
    mpfr_set_exp(draw->sources[1], exponent - exponent / 2);
}

static void product_over_range(struct draw *draw)
{
    set_factors(draw);
    scale_product(draw, DEFAULT_EMAX + random_between(1, 2));
    if (random_coin())
        set_largest(draw->sources[2], -1);
    else
        set_addend(draw, DEFAULT_EMAX);
}

/* The product still decides how the addend rounds, or cancels it to under the smallest number. */
static void product_under_range(struct draw *draw)
{
    set_factors(draw);
    const long depths[] = {random_between(-2, 3), random_distance(draw), DEFAULT_EMAX};
    scale_product(draw, DEFAULT_EMIN - depths[random_below(LENGTH(depths))]);
    set_addend(draw, DEFAULT_EMIN + (random_below(4) ? 0 : random_boundary(draw->prec)));
}

/* One source is zero or tiny, and the others are hard; or the product and the addend both are. */
static void vanishing_term(struct draw *draw)
{
    set_factors(draw);
    set_addend(draw, random_between(-40, 40));
    const size_t places = (size_t)random_between(1, 7);
    for (int i = 0; i < 3; i++)
        if (places >> i & 1) (random_coin() ? set_tiny : mpfr_set_zero)(draw->sources[i], random_sign());
}

const struct input_family fused_families[] = {
    {"residual", residual, AIM_CANCEL, NULL},
    {"total cancellation", total_cancellation, AIM_SPECIAL, NULL},
    {"short cancellation", short_cancellation, AIM_DROP | AIM_CANCEL | AIM_NEAR, cancellation_count},
    {"near addend", near_addend, AIM_GAIN | AIM_NEAR, near_gap_count},
    {"distant addend", distant_addend, AIM_FAR | AIM_NEAR, NULL},
    {"product on a breakpoint", product_on_breakpoint, AIM_FAR | AIM_NEAR, NULL},
    {"addend on a breakpoint", addend_on_breakpoint, AIM_FAR | AIM_NEAR, NULL},
    {"product over the range", product_over_range, AIM_EXTREME | AIM_DROP, NULL},
    {"product under the range", product_under_range, AIM_UNDERFLOW | AIM_NEAR, NULL},
    {"vanishing term", vanishing_term, AIM_SPECIAL, NULL},
    {0},
};

/* The same draw, as one of fma with these three of its sources. */
static void begin_as_fma(struct draw *view, const struct draw *draw, int first, int second, int addend)
{
    *view = (struct draw){.operation = find_operation("fma"),
                          .prec = draw->prec,
                          .sources = {draw->sources[first], draw->sources[second], draw->sources[addend]},
                          .lanes = draw->lanes,
                          .lane_bits = draw->lane_bits};
    mpz_inits(view->x, view->y, view->z, NULL);
}

static void end_as_fma(struct draw *view)
{
    mpz_clears(view->x, view->y, view->z, NULL);
}

static void hard_fma(struct draw *draw)
{
    const struct input_family *family = &fused_families[random_below(LENGTH(fused_families) - 1)];
    struct draw view;
    begin_as_fma(&view, draw, 0, 1, 2);
    view.variant = family->variants ? random_below(family->variants(&view)) : 0;
    family->build(&view);
    end_as_fma(&view);
    mpfr_set_ui(draw->sources[3], 1, MPFR_RNDN);
}

static void set_both_products(struct draw *draw)
{
    for (int first = 0; first < 4; first += 2) {
        struct draw view;
        begin_as_fma(&view, draw, first, first + 1, first);
        set_factors(&view);
        end_as_fma(&view);
    }
}

/* The second product is anywhere along the first, or past its end. */
static void staggered_products(struct draw *draw)
{
    set_both_products(draw);
    const long length = source_prec(draw, 0) + source_prec(draw, 1);
    const long gap = random_coin() ? random_between(0, 3) : random_boundary(length + 130);
    mpfr_mul_2si(draw->sources[2], draw->sources[2], random_coin() ? gap : -gap, MPFR_RNDN);
    if (random_coin()) mpfr_neg(draw->sources[2], draw->sources[2], MPFR_RNDN);
}

/* d = -ab/c, rounded, cancels the high halves. */
static void high_halves_cancel(struct draw *draw)
{
    set_both_products(draw);
    mpfr_t product;
    mpfr_init2(product, source_prec(draw, 0) + source_prec(draw, 1));
    mpfr_mul(product, draw->sources[0], draw->sources[1], MPFR_RNDN);
    mpfr_neg(product, product, MPFR_RNDN);
    mpfr_div(draw->sources[3], product, draw->sources[2], random_direction());
    mpfr_clear(product);
}

/* xx - (x + k)(x - k) leaves k^2: nothing, or a few bits at the far end of the products. */
static void nearly_all_cancels(struct draw *draw)
{
    const long bits = narrowest_source(draw);
    random_pattern(draw->x, bits);
    mpz_set_ui(draw->y, random_below(3));
    if (random_coin()) random_pattern(draw->y, random_boundary(bits));
    for (int i = 0; i < 2; i++) set_source(draw, i, draw->x);
    mpz_add(draw->z, draw->y, draw->x);
    set_source(draw, 2, draw->z);
    mpz_sub(draw->z, draw->y, draw->x);
    set_source(draw, 3, draw->z);
}

static void shift_product(const struct draw *draw, int first, long shift)
{
    mpfr_mul_2si(draw->sources[first], draw->sources[first], shift / 2, MPFR_RNDN);
    mpfr_mul_2si(draw->sources[first + 1], draw->sources[first + 1], shift - shift / 2, MPFR_RNDN);
}

/* Both are past an end of the range and may cancel back into it, or they are at opposite ends. */
static void products_out_of_range(struct draw *draw)
{
    (random_coin() ? high_halves_cancel : nearly_all_cancels)(draw);
    const long excesses[] = {random_between(-2, 2), random_boundary(2 * narrowest_source(draw)), DEFAULT_EMAX - 4};
    const long distance = DEFAULT_EMAX + excesses[random_below(LENGTH(excesses))];
    const long exponent = random_coin() ? distance : -distance;
    const long present = mpfr_get_exp(draw->sources[0]) + mpfr_get_exp(draw->sources[1]);
    shift_product(draw, 0, exponent - present);
    shift_product(draw, 2, (random_below(4) ? exponent : -exponent) - present);
}

const struct input_family two_product_families[] = {
    {"a hard fma", hard_fma, AIM_NEAR | AIM_CANCEL, NULL},
    {"staggered products", staggered_products, AIM_FAR | AIM_LONG_RUN, NULL},
    {"high halves cancel", high_halves_cancel, AIM_CANCEL, NULL},
    {"nearly all cancels", nearly_all_cancels, AIM_CANCEL | AIM_SPECIAL, NULL},
    {"products out of range", products_out_of_range, AIM_SPECIAL | AIM_GAIN, NULL},
    {0},
};

#include "harness/real/batch.h"

#include <stdlib.h>

enum { QUAD_BITS = 128, MOST_LANE_BITS = 64 * 32 };

int least_lanes(struct layout layout)
{
    int lanes = layout.lanes ? (int)layout.lanes : 1;
    while (lanes * MOST_LANE_BITS < layout.width) lanes *= 2;
    return lanes;
}

/* The library's choice is not known here, so a guess gives the families some boundaries. */
static long lanes_of(struct layout layout)
{
    long lanes = layout.lanes ? layout.lanes : 1;
    const long most_bits = layout.lanes ? MOST_LANE_BITS : 4 * QUAD_BITS;
    while (lanes < 32 && lanes * most_bits < layout.width) lanes *= 2;
    return lanes;
}

static long lane_bits_of(struct layout layout)
{
    const long step = lanes_of(layout) * QUAD_BITS;
    return (layout.width + step - 1) / step * QUAD_BITS;
}

fpa_prec_t random_prec(fpa_prec_t limit)
{
    static const fpa_prec_t usual[] = {1, 2, 3, 24, 53, 64, 113};
    return random_below(3) ? random_boundary(limit) : smaller(limit, usual[random_below(LENGTH(usual))]);
}

struct precisions equal_shape(fpa_prec_t prec)
{
    struct precisions shape = {.result = prec};
    for (int i = 0; i < MAX_SOURCES; i++) shape.sources[i] = prec;
    return shape;
}

static fpa_prec_t random_widest(struct layout layout)
{
    const long step = layout.lanes ? lanes_of(layout) * QUAD_BITS : QUAD_BITS;
    const long narrower_kernel = (layout.width - 1) / step * step;
    return narrower_kernel + random_prec(layout.width - narrower_kernel);
}

struct precisions random_shape(const struct operation *operation, struct layout layout, enum shape_kind kind)
{
    random_set_lane_bits(lane_bits_of(layout));
    if (kind == FULL_WIDTH) return equal_shape(layout.width);
    const fpa_prec_t widest = random_coin() && kind != EQUAL ? layout.width : random_widest(layout);
    struct precisions shape = equal_shape(widest);
    if (kind == NARROW_RESULT) shape.result = random_prec(larger(widest / 2 - 1, 1));
    if (kind == WIDE_RESULT || kind == INDEPENDENT)
        for (int i = 0; i < MAX_SOURCES; i++) shape.sources[i] = random_prec(widest);
    if (kind == INDEPENDENT) {
        const int number = number_source(operation);
        shape.sources[number < 0 ? (int)random_below((size_t)source_count(operation)) : 1 - number] = widest;
        shape.result = random_prec(widest);
    }
    return shape;
}

struct batch new_batch(const struct operation *operation, struct precisions shape, size_t count)
{
    if (number_source(operation) >= 0) shape.sources[number_source(operation)] = number_prec(number_type_of(operation));
    if (operation->step.call) shape.result = shape.sources[0] = larger(shape.result, shape.sources[0]);
    struct batch batch = {.operation = operation, .shape = shape, .count = count};
    for (int i = 0; i < source_count(operation); i++) batch.sources[i] = new_values(count, shape.sources[i]);
    batch.families = (const char **)allocate(count, sizeof *batch.families);
    return batch;
}

void free_batch(struct batch *batch)
{
    for (int i = 0; i < source_count(batch->operation); i++) free_values(batch->sources[i], batch->count);
    free((void *)batch->families);
}

static void start_draw(struct draw *draw, const struct batch *batch, struct layout layout)
{
    *draw = (struct draw){.operation = batch->operation, .prec = batch->shape.result};
    draw->lanes = lanes_of(layout);
    draw->lane_bits = lane_bits_of(layout);
    for (int i = 0; i < source_count(batch->operation); i++) draw->sources[i] = batch->sources[i][0];
    mpz_inits(draw->x, draw->y, draw->z, NULL);
    mpfr_init2(draw->number, 64);
    random_set_lane_bits(draw->lane_bits);
    if (number_source(batch->operation) >= 0) set_random_number(draw->number, number_type_of(batch->operation));
}

static void end_draw(struct draw *draw)
{
    mpz_clears(draw->x, draw->y, draw->z, NULL);
    mpfr_clear(draw->number);
}

/* Cases built at an end of the range stay there. Others may move anywhere that keeps twice the shift in range. */
static long random_shift(const struct draw *draw)
{
    for (int i = 0; i < source_count(draw->operation); i++)
        if (mpfr_regular_p(draw->sources[i]) && labs(mpfr_get_exp(draw->sources[i])) > 1L << 24) return 0;
    const long limit = random_below(8) ? 100 : 1L << 28;
    return random_between(-limit, limit);
}

static void clamp_to_range(mpfr_ptr x)
{
    if (!mpfr_regular_p(x) || is_tiny(x)) return;
    if (mpfr_get_exp(x) > DEFAULT_EMAX) set_largest(x, sign_bit(x));
    if (mpfr_get_exp(x) < DEFAULT_EMIN) mpfr_set_exp(x, DEFAULT_EMIN);
}

static void draw_case(struct draw *draw, const struct input_family *family, struct batch *batch, size_t index)
{
    const int sources = source_count(batch->operation);
    for (int i = 0; i < sources; i++) draw->sources[i] = batch->sources[i][index];
    /* A family may read the machine number, and whatever it makes of that source is undone. */
    const int number = number_source(batch->operation);
    if (number >= 0) mpfr_set(draw->sources[number], draw->number, MPFR_RNDN);
    family->build(draw);
    if (number >= 0) mpfr_set(draw->sources[number], draw->number, MPFR_RNDN);
    batch->operation->vary(draw->sources, random_shift(draw));
    for (int i = 0; i < sources; i++) clamp_to_range(draw->sources[i]);
    batch->families[index] = family->name;
}

static size_t variant_count(const struct input_family *family, const struct draw *draw)
{
    return family->variants ? family->variants(draw) : SIZE_MAX;
}

struct batch mixed_batch(const struct operation *operation, struct layout layout, struct precisions shape, size_t count)
{
    size_t families = 0;
    while (nth_family(operation, families)) families++;
    struct batch batch = new_batch(operation, shape, count);
    struct draw draw;
    start_draw(&draw, &batch, layout);
    for (size_t i = 0; i < count; i++) {
        const struct input_family *family = nth_family(operation, random_below(families));
        draw.variant = random_below(variant_count(family, &draw));
        draw_case(&draw, family, &batch, i);
    }
    end_draw(&draw);
    return batch;
}

struct batch divisor_batch(struct layout layout, struct precisions shape, mpfr_srcptr divisor, size_t count)
{
    struct batch batch = mixed_batch(find_operation("div"), layout, shape, count);
    struct draw draw;
    start_draw(&draw, &batch, layout);
    for (size_t i = 0; i < count; i++) {
        for (int j = 0; j < 2; j++) draw.sources[j] = batch.sources[j][i];
        mpfr_set(draw.sources[1], divisor, MPFR_RNDZ);
        if (!mpfr_regular_p(divisor) || is_tiny(divisor) || random_below(4) == 0) continue;
        set_hard_dividend(&draw);
        mpfr_set_exp(draw.sources[0], random_between(-100, 100));
        mpfr_setsign(draw.sources[0], draw.sources[0], random_coin(), MPFR_RNDN);
        batch.families[i] = "hard for its divisor";
    }
    end_draw(&draw);
    return batch;
}

struct batch family_batch(const struct operation *operation, const struct input_family *family, struct layout layout,
                          struct precisions shape, size_t limit)
{
    struct batch one_case = new_batch(operation, shape, 1);
    struct draw draw;
    start_draw(&draw, &one_case, layout);
    const size_t variants = variant_count(family, &draw);
    struct batch batch = new_batch(operation, shape, variants <= limit ? variants : limit);
    for (size_t i = 0; i < batch.count; i++) {
        draw.variant = variants <= limit ? i : random_below(variants);
        draw_case(&draw, family, &batch, i);
    }
    end_draw(&draw);
    free_batch(&one_case);
    return batch;
}

enum { LANDMARKS = 16 };

static void set_landmark(mpfr_ptr x, size_t which)
{
    const int sign = which % 2 ? -1 : 1;
    switch (which / 2) {
    case 0: mpfr_set_nan(x); break;
    case 1: mpfr_set_inf(x, sign); break;
    case 2: mpfr_set_zero(x, sign); break;
    case 3: set_tiny(x, sign); break;
    case 4: set_smallest(x, sign); break;
    case 5: set_largest(x, sign); break;
    case 6: mpfr_set_si(x, sign, MPFR_RNDN); break;
    default: mpfr_set_si(x, sign, MPFR_RNDN); mpfr_div_ui(x, x, 3, MPFR_RNDN);
    }
}

struct batch landmark_batch(const struct operation *operation, fpa_prec_t prec)
{
    const int number = number_source(operation);
    size_t count = 1;
    for (int i = 0; i < source_count(operation); i++) count *= i == number ? 1 : LANDMARKS;
    struct batch batch = new_batch(operation, equal_shape(prec), count);
    for (size_t index = 0; index < count; index++) {
        size_t digits = index;
        for (int i = 0; i < source_count(operation); i++) {
            if (i == number) continue;
            set_landmark(batch.sources[i][index], digits % LANDMARKS);
            digits /= LANDMARKS;
        }
    }
    return batch;
}

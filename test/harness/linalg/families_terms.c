#include "harness/linalg/families_terms.h"

#include <stdlib.h>

#include "harness/real/families.h"

enum {
    MOST_PIECES = 40, /* of a value that is too wide for one term */
    PAST_WINDOW = 576,
    FAR = 1 << 20 /* past every window */
};

/* A case as it is built, with its result near 1 and no limit on exponents. */
struct terms {
    struct term_shape shape;
    size_t count, capacity;
    mpfr_t *a, *b; /* a sum's b is 1 */
    long distance; /* for all that ask, or else -1 */
    bool first;    /* of its family, so it must reach the rare branches */
};

static bool is_dot(const struct terms *terms)
{
    return terms->shape.b != 0;
}

static long piece_bits(const struct terms *terms)
{
    return larger(terms->shape.a, terms->shape.b);
}

/* Appends 1 times 1, and returns its index. */
static size_t push(struct terms *terms)
{
    if (terms->count == terms->capacity) {
        terms->capacity = 2 * terms->capacity + 8;
        mpfr_t **const lists[] = {&terms->a, &terms->b};
        for (size_t i = 0; i < LENGTH(lists); i++) {
            mpfr_t *longer = realloc(*lists[i], terms->capacity * sizeof(mpfr_t));
            REQUIRE(longer, "no memory for %zu terms", terms->capacity);
            *lists[i] = longer;
        }
    }
    mpfr_init2(terms->a[terms->count], terms->shape.a);
    mpfr_init2(terms->b[terms->count], larger(terms->shape.b, 1));
    mpfr_set_ui(terms->a[terms->count], 1, MPFR_RNDN);
    mpfr_set_ui(terms->b[terms->count], 1, MPFR_RNDN);
    return terms->count++;
}

static void push_copy(struct terms *terms, size_t original, int sign)
{
    const size_t n = push(terms);
    mpfr_mul_si(terms->a[n], terms->a[original], sign, MPFR_RNDN);
    mpfr_set(terms->b[n], terms->b[original], MPFR_RNDN);
}

static void push_power(struct terms *terms, int sign, long exponent)
{
    const size_t n = push(terms);
    mpfr_set_si_2exp(terms->a[n], sign, exponent, MPFR_RNDN);
}

static size_t push_random(struct terms *terms, long exponent)
{
    const size_t n = push(terms);
    random_significand(terms->a[n], exponent);
    if (random_coin()) mpfr_neg(terms->a[n], terms->a[n], MPFR_RNDN);
    if (is_dot(terms)) random_significand(terms->b[n], 0);
    return n;
}

/* Appends terms that add up to `rest`, and uses it up. */
static void push_pieces(struct terms *terms, mpfr_ptr rest)
{
    for (int i = 0; i < MOST_PIECES && !mpfr_zero_p(rest); i++) {
        const size_t n = push(terms);
        mpfr_ptr piece = terms->shape.a >= terms->shape.b ? terms->a[n] : terms->b[n];
        if (i == 0 && random_coin()) mpfr_set_prec(piece, random_boundary(piece_bits(terms)));
        mpfr_set(piece, rest, i == 0 && mpfr_get_prec(rest) > 1 ? random_direction() : MPFR_RNDN);
        mpfr_sub(rest, rest, piece, MPFR_RNDN);
    }
}

/* Appends terms that cancel that one. */
static void push_opposite(struct terms *terms, size_t n)
{
    if (random_coin()) {
        push_copy(terms, n, -1);
        return;
    }
    mpfr_t product;
    mpfr_init2(product, terms->shape.a + terms->shape.b + 1);
    mpfr_mul(product, terms->a[n], terms->b[n], MPFR_RNDN);
    mpfr_neg(product, product, MPFR_RNDN);
    push_pieces(terms, product);
    mpfr_clear(product);
}

static void push_pair(struct terms *terms, long exponent)
{
    push_opposite(terms, push_random(terms, exponent));
}

/* Often a power of two, or the breakpoint on either side of one. Its last bit is 2^(exponent - prec - 1). */
static void push_breakpoint(struct terms *terms, long exponent)
{
    const long prec = terms->shape.result;
    mpz_t z;
    mpz_init(z);
    if (random_below(3) == 0 || prec > piece_bits(terms) * (MOST_PIECES - 2))
        random_edge(z, prec + 1);
    else
        random_breakpoint(z, prec);
    mpfr_t value;
    mpfr_init2(value, prec + 1);
    set_significand(value, z, exponent);
    push_pieces(terms, value);
    mpfr_clear(value);
    mpz_clear(z);
}

static long distance(const struct terms *terms)
{
    if (terms->distance >= 0) return terms->distance;
    if (terms->first) return FAR;
    const struct term_shape shape = terms->shape;
    const long widest = larger(piece_bits(terms), shape.result);
    const long edges[] = {0, widest - shape.result, widest, shape.a + shape.b, 2 * widest};
    const size_t choice = random_below(LENGTH(edges) + 2);
    if (choice < LENGTH(edges)) return edges[choice] + random_between(0, PAST_WINDOW);
    return choice == LENGTH(edges) ? random_boundary(widest + 64) : random_between(1, 1L << random_between(10, 27));
}

/* ---- Families ---- */

static void survivor(struct terms *terms)
{
    const long above = distance(terms);
    push_pair(terms, above);
    if (random_coin()) {
        (void)push_random(terms, 0);
    } else {
        push_breakpoint(terms, 0);
        if (random_coin()) (void)push_random(terms, -terms->shape.result - random_boundary(200));
    }
}

static void tie_break(struct terms *terms)
{
    push_breakpoint(terms, 0);
    const long exponent = -terms->shape.result - distance(terms);
    if (random_coin())
        push_power(terms, random_sign(), exponent);
    else
        (void)push_random(terms, exponent);
}

static void hidden_survivor(struct terms *terms)
{
    long exponent = 0;
    for (long i = random_between(1, 5); i > 0; i--) {
        exponent += distance(terms);
        push_pair(terms, exponent);
    }
    if (random_coin()) push_pair(terms, -distance(terms));
    const size_t choice = terms->first ? 0 : random_below(4);
    if (choice == 0) (void)push_random(terms, 0);
    if (choice == 1) push_breakpoint(terms, 0);
    if (choice == 2) tie_break(terms);
}

/* Each step leaves 2^(its exponent - bits). */
static void staircase(struct terms *terms)
{
    const long steps = random_between(2, MOST_PIECES);
    const long bits = random_coin() ? terms->shape.a : random_boundary(terms->shape.a);
    mpz_t ones;
    mpz_init(ones);
    set_ones(ones, bits);
    mpz_neg(ones, ones);
    push_power(terms, 1, steps * bits);
    for (long step = steps; step > 0; step--) {
        const size_t n = push(terms);
        set_significand(terms->a[n], ones, step * bits);
    }
    mpz_clear(ones);
    if (random_coin()) push_power(terms, -1, 0);
    if (random_coin()) tie_break(terms);
}

static void late_tie_break(struct terms *terms)
{
    push_breakpoint(terms, 0);
    long exponent = -terms->shape.result;
    for (long i = random_between(1, 3); i > 0; i--) {
        exponent -= distance(terms);
        push_pair(terms, exponent);
    }
    if (terms->first || random_below(4)) (void)push_random(terms, exponent - distance(terms));
    if (!terms->first && random_below(4) == 0) push_pair(terms, distance(terms));
}

static void push_ones(struct terms *terms, int sign, long exponent, long copies)
{
    const size_t n = push(terms);
    mpfr_set_si_2exp(terms->a[n], 1, exponent, MPFR_RNDN);
    mpfr_nextbelow(terms->a[n]);
    mpfr_mul_si(terms->a[n], terms->a[n], sign, MPFR_RNDN);
    if (is_dot(terms)) mpfr_nextbelow(terms->b[n]);
    for (long i = 1; i < copies; i++) push_copy(terms, n, 1);
}

static long near_power_of_two(void)
{
    return (1L << random_between(1, 6)) + random_between(-1, 1);
}

/* With the opposite copies, partial sums are far larger than the total, which is near zero on either side. */
static void headroom(struct terms *terms)
{
    const long copies = near_power_of_two();
    push_ones(terms, 1, 0, copies);
    if (random_coin()) push_ones(terms, -1, 0, copies + random_between(-1, 1));
    if (random_coin()) (void)push_random(terms, -distance(terms));
}

/* One unit, at some distance, is taken from a breakpoint, and many smaller terms give back about as much. A window that
 * ends between them sees only the loss. */
static void push_dust(struct terms *terms, long depth, long log_copies, long extra_copies)
{
    const long unit = -terms->shape.result - 1 - depth, copies = (1L << log_copies) + extra_copies;
    const int sign = random_sign();
    push_breakpoint(terms, 0);
    push_power(terms, -sign, unit);
    if (random_coin())
        push_ones(terms, sign, unit - log_copies, copies);
    else
        for (long i = 0; i < copies; i++) push_power(terms, sign, unit - log_copies);
}

static void dust(struct terms *terms)
{
    const long depth = random_below(4) ? distance(terms) : 0, log_copies = random_between(1, 6);
    push_dust(terms, depth, log_copies, random_between(-1, 1));
}

static void heavy_dust(struct terms *terms)
{
    push_dust(terms, distance(terms), 5, 1);
}

/* A term less its own rounding, or a neighbour of that, so that the result is far under every term. */
static void residual(struct terms *terms)
{
    const size_t n = push_random(terms, 0), rounded = push(terms);
    mpfr_mul(terms->a[rounded], terms->a[n], terms->b[n], random_direction());
    mpfr_neg(terms->a[rounded], terms->a[rounded], MPFR_RNDN);
    for (long i = random_between(0, 3); i > 0; i--) mpfr_nextabove(terms->a[rounded]);
    if (random_below(4) == 0) push_pair(terms, distance(terms));
}

static void scattered(struct terms *terms)
{
    const long spread = distance(terms);
    for (long i = random_between(1, 40); i > 0; i--) (void)push_random(terms, -random_between(0, spread));
}

/* The window starts from a guess at the largest term, which this one defeats. The others may be zeros. */
static void spike(struct terms *terms)
{
    const bool among_zeros = random_below(4) == 0;
    for (long i = random_between(8, piece_bits(terms) > 1024 ? 16 : 100); i > 0; i--) {
        const size_t n = push_random(terms, 0);
        if (among_zeros) mpfr_set_zero(terms->a[n], 1);
    }
    const size_t n = push_random(terms, random_coin() ? random_between(0, 140) : distance(terms));
    if (random_coin()) push_opposite(terms, n);
}

static void zeros(struct terms *terms)
{
    const int sign = random_sign();
    const size_t odd_one = random_below(6);
    for (size_t i = 0; i < 3; i++) {
        const size_t n = push(terms);
        if (is_dot(terms) && random_coin()) random_significand(terms->b[n], random_between(-9, 9));
        mpfr_set_zero(terms->a[n], i == odd_one ? -sign : sign);
    }
    if (random_below(4) == 0) push_pair(terms, 0);
}

static void special_values(struct terms *terms)
{
    const size_t choice = random_below(5);
    if (choice == 0) push_pair(terms, 0);
    if (choice == 1) push_breakpoint(terms, 0);
    if (choice == 2) survivor(terms);
    if (choice == 3) push_power(terms, 1, 0);
    for (long i = random_between(1, 3); i > 0; i--) {
        const size_t n = push_random(terms, 0);
        const size_t which = is_dot(terms) ? random_below(3) : 0;
        if (which != 1) set_special(terms->a[n]);
        if (which != 0) set_special(terms->b[n]);
    }
}

const struct term_family term_families[] = {
    {"hidden survivor", hidden_survivor, RARE_MOVED_WINDOW},
    {"staircase", staircase, 0},
    {"late tie-break", late_tie_break, RARE_BREAKPOINT},
    {"tie-break", tie_break, RARE_BREAKPOINT},
    {"headroom", headroom, 0},
    {"dust", dust, 0},
    {"residual", residual, 0},
    {"scattered", scattered, 0},
    {"spike", spike, 0},
    {"zeros", zeros, 0},
    {"special values", special_values, 0},
};
const size_t term_family_count = LENGTH(term_families);

const struct term_family distance_families[3] = {
    {"survivor at each distance", survivor, RARE_MOVED_WINDOW},
    {"tie-break at each distance", tie_break, RARE_BREAKPOINT},
    {"dust at each distance", heavy_dust, RARE_BREAKPOINT},
};

/* ---- From cases to rows ---- */

/* Zeros and cancelling copies change no result, unless all the terms are zeros of one sign. */
static void pad(struct terms *terms, size_t length)
{
    const size_t own = terms->count;
    while (terms->count < length) {
        const size_t n = random_below(own);
        if (mpfr_zero_p(terms->a[n]) || mpfr_zero_p(terms->b[n])) {
            push_copy(terms, n, 1);
        } else if (terms->count + 1 < length && is_ordinary(terms->a[n]) && is_ordinary(terms->b[n]) && random_coin()) {
            push_copy(terms, n, 1);
            push_copy(terms, n, -1);
        } else {
            const size_t zero = push(terms);
            mpfr_set_zero(terms->a[zero], random_sign());
        }
    }
}

/* A power of two that takes the largest term, the smallest or the result to an end of the range, or none. */
static long random_shift(const struct terms *terms)
{
    long top = 0, bottom = 0;
    mpfr_t *products = new_values(terms->count, terms->shape.a + terms->shape.b);
    for (size_t i = 0; i < terms->count; i++) {
        set_exact_product(products[i], terms->a[i], terms->b[i]);
        if (!is_ordinary(products[i])) continue;
        top = larger(top, mpfr_get_exp(products[i]));
        bottom = smaller(bottom, mpfr_get_exp(products[i]));
    }
    struct total *total = new_totals(1, 1);
    add_up(total, products, terms->count);
    const long result = is_ordinary(total->value) ? mpfr_get_exp(total->value) : 0;
    free_totals(total, 1);
    free_values(products, terms->count);

    const long reach = is_dot(terms) ? 2 * DEFAULT_EMAX - 2 : DEFAULT_EMAX;
    switch (random_below(10)) {
    case 0: return reach - top;
    case 1: return -reach - bottom;
    case 2: return DEFAULT_EMAX + random_between(0, 1) - result;
    case 3:
    case 4: return DEFAULT_EMIN + random_between(-2, 0) - result;
    default: return random_between(-200, 200);
    }
}

static long within_range(long exponent)
{
    return larger(DEFAULT_EMIN, smaller(DEFAULT_EMAX, exponent));
}

/* Scales a term, and shares its exponent between its factors. One that cannot fit stays at the end of the range. */
static void scale_term(mpfr_ptr a, mpfr_ptr b, long shift)
{
    if (!is_ordinary(a) || (b && !is_ordinary(b))) return;
    const long exponent = mpfr_get_exp(a) + (b ? mpfr_get_exp(b) : 0) + shift;
    const long wish = random_below(8) ? random_between(-40, 40) : random_between(DEFAULT_EMIN, DEFAULT_EMAX);
    mpfr_set_exp(a, within_range(exponent - (b ? wish : 0)));
    if (b) mpfr_set_exp(b, within_range(exponent - mpfr_get_exp(a)));
}

static void write_row(const struct reduction *cases, size_t row, struct terms *terms)
{
    const long shift = terms->first || terms->distance >= 0 ? random_between(-200, 200) : random_shift(terms);
    const int sign = random_sign();
    pad(terms, cases->a.cols);
    for (size_t k = 0; k < terms->count; k++) {
        mpfr_ptr a = entry(cases->a, row, k), b = is_dot(terms) ? entry(cases->b, row, k) : NULL;
        const int both = b ? random_sign() : 1;
        mpfr_mul_si(a, terms->a[k], sign * both, MPFR_RNDN);
        if (b) mpfr_mul_si(b, terms->b[k], both, MPFR_RNDN);
        scale_term(a, b, shift);
    }
    free_values(terms->a, terms->count);
    free_values(terms->b, terms->count);
}

/* A stride of 0 is no sweep. */
static struct reduction build_cases(const struct term_family *family, struct term_shape shape, size_t count,
                                    long stride)
{
    struct terms *all = allocate(count, sizeof *all);
    size_t length = 0;
    for (size_t i = 0; i < count; i++) {
        all[i] = (struct terms){.shape = shape, .distance = -1, .first = i == 0};
        if (stride && i > 0) all[i].distance = (long)(i - 1) * stride + random_between(0, stride - 1);
        family->build(&all[i]);
        if (all[i].count > length) length = all[i].count;
    }
    if (!stride) length += random_below(8);
    struct reduction cases = {
        .name = family->name, .kind = shape.b ? DOT : SUM, .axis = EACH_ROW, .prec = shape.result};
    cases.a = new_matrix(count, length, shape.a);
    if (shape.b) cases.b = new_matrix(count, length, shape.b);
    for (size_t i = 0; i < count; i++) write_row(&cases, i, &all[i]);
    free(all);
    return cases;
}

struct reduction draw_cases(const struct term_family *family, struct term_shape shape, size_t count)
{
    return build_cases(family, shape, count, 0);
}

struct reduction sweep_cases(const struct term_family *family, struct term_shape shape, size_t limit)
{
    const long span = larger(shape.a + shape.b, shape.result) + PAST_WINDOW;
    const long stride = (span + (long)limit - 1) / (long)limit;
    return build_cases(family, shape, (size_t)(span / stride + 1), stride);
}

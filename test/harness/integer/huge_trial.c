#include "harness/integer/huge_trial.h"

#include <stdlib.h>
#include <string.h>

#include "harness/integer/modular_trial.h"
#include "harness/random.h"
#include "harness/values.h"

/* ---- Calls ---- */

static enum modular_call find_modular_call(const char *name)
{
    for (enum modular_call call = MOD; call < MODULAR_CALLS; call++)
        if (strcmp(modular_name(call) + strlen("mpa_"), name) == 0) return call;
    fail_at(__FILE__, __LINE__, "there is no modular call \"%s\"", name);
}

static int array_count(const struct huge_trial *trial)
{
    if (trial->m_bits) return 1 + has_two_operands(find_modular_call(trial->call));
    return integer_array_count(find_integer_operation(trial->call));
}

static bool gives_order(const struct huge_trial *trial)
{
    return !trial->m_bits && find_integer_operation(trial->call)->orders;
}

static unsigned predict(const struct huge_trial *trial, const mpz_ptr *results, size_t n)
{
    if (trial->m_bits) {
        const unsigned flags = modular_oracle(find_modular_call(trial->call), results[0], trial->a[n], trial->b[n],
                                              trial->m[n], trial->m_bits);
        return flags | (fits_in(results[0], trial->shape.results[0]) ? 0 : FPA_FLAG_OVERFLOW);
    }
    return predict_integers(find_integer_operation(trial->call), &trial->shape, results, trial->a[n], trial->b[n]);
}

/* ---- Drawing ---- */

void start_huge_job(const char *name, size_t round)
{
    static const long spans[] = {QUAD_SPAN, ROW_SPAN, WARP_SPAN, TILE_SPAN};
    random_restart_for(name, strlen(name), round);
    random_set_lane_bits(spans[random_below(LENGTH(spans))]);
}

long random_huge_width(long most)
{
    static const long spans[] = {1, QUAD_SPAN, ROW_SPAN, WARP_SPAN, TILE_SPAN, TILE_SPAN};
    static const long offsets[] = {0, 0, 1, -1, 64, -64, QUAD_SPAN, -QUAD_SPAN};
    const long span = spans[random_below(LENGTH(spans))];
    const long multiple = span * random_between(GROUP_BITS_MAX / span, most / span);
    return smaller(most, larger(GROUP_BITS_MAX + 1, multiple + offsets[random_below(LENGTH(offsets))]));
}

long random_mixed_width(long most)
{
    static const long limits[] = {2, 64, 200, 9000, GROUP_BITS_MAX};
    return random_coin() ? random_huge_width(most) : random_boundary(limits[random_below(LENGTH(limits))]);
}

void choose_passing(struct huge_trial *trial, enum passing passing)
{
    static const ptrdiff_t steps[] = {2, -1, -3};
    struct integer_shape *shape = &trial->shape;
    const int arrays = array_count(trial);
    if (passing == WITH_SCALARS)
        trial->scalars |= (unsigned)random_between(SCALAR_A, arrays == 1 ? SCALAR_A : 3 - gives_order(trial));
    if (passing == THROUGH_VIEWS) trial->step = steps[random_below(LENGTH(steps))];
    if (passing == FROM_ONE_SOURCE && arrays == 2) {
        trial->one_source = true;
        shape->sources[0] = shape->sources[1] = larger(shape->sources[0], shape->sources[1]);
    }
    if (gives_order(trial) || (passing != IN_PLACE && !(trial->one_source && random_coin()))) return;
    const int first = random_coin();
    for (int i = 0; i < 2; i++) {
        const int source = shape->results[1] ? i ^ first : first % (arrays - trial->one_source);
        if (!shape->results[i] || source >= arrays - trial->one_source) continue;
        trial->overwrites[i] = source ? OVER_B : OVER_A;
        shape->results[i] = shape->sources[source];
    }
}

void init_huge_trial(struct huge_trial *trial)
{
    if (!trial->m_bits && takes_number(find_integer_operation(trial->call))) trial->scalars |= SCALAR_B;
    trial->a = new_integers(trial->count);
    trial->b = new_integers(trial->count);
    trial->m = new_integers(trial->count);
}

void draw_huge_trial(struct huge_trial *trial)
{
    const struct integer_operation *operation = find_integer_operation(trial->call);
    size_t families = 0;
    while (operation->families[families]) families++;
    for (size_t n = 0; n < trial->count; n++) {
        if (n > 0 && trial->scalars & SCALAR_B)
            mpz_set(trial->b[n], trial->b[0]);
        else
            operation->draw_b(trial->b[n], &trial->shape);
        mpz_fdiv_r_2exp(trial->b[n], trial->b[n], trial->shape.sources[1]);
        operation->families[random_below(families)](trial->a[n], trial->b[n], &trial->shape);
    }
}

/* ---- Running ---- */

/* An operand, which with a step is a view in `whole`. The elements that it does not have are all ones. */
struct placed {
    mpa_t whole, view;
    size_t count, length, first;
    ptrdiff_t step;
    long bits;
};

/* The elements of the whole array, for free. They share their limbs with `ones` and with the chosen values. */
static mpz_t *lay_out(const struct placed *placed, mpz_ptr ones, mpz_t *values, const size_t *chosen)
{
    mpz_t *all = allocate(placed->length, sizeof *all);
    if (!values || placed->length > placed->count) set_ones(ones, placed->bits);
    for (size_t i = 0; i < placed->length; i++) *all[i] = *ones;
    for (size_t n = 0; values && n < placed->count; n++)
        *all[(ptrdiff_t)placed->first + (ptrdiff_t)n * placed->step] = *values[chosen[n]];
    return all;
}

static mpa_ptr place(struct placed *placed, mpz_t *values, const size_t *chosen, size_t count, long bits,
                     ptrdiff_t step)
{
    *placed = (struct placed){.count = count, .length = count, .step = step ? step : 1, .bits = bits};
    if (step) {
        placed->length = count * (size_t)labs(step) + 2;
        placed->first = step > 0 ? 1 : placed->length - 2;
    }
    mpz_t ones;
    mpz_init(ones);
    mpz_t *all = lay_out(placed, ones, values, chosen);
    upload_integers(placed->whole, all, placed->length, bits);
    free(all);
    mpz_clear(ones);
    if (!step) return placed->whole;
    CALL(mpa_init_view(placed->view, placed->whole, placed->first, count, step));
    return placed->view;
}

static void expect_placed(const struct placed *placed, mpz_t *values, const size_t *chosen, const char *call,
                          const char *operand)
{
    char what[400];
    (void)snprintf(what, sizeof what, "%s; %s", call, operand);
    mpz_t ones;
    mpz_init(ones);
    mpz_t *all = lay_out(placed, ones, values, chosen);
    expect_huge(placed->whole, all, what);
    free(all);
    mpz_clear(ones);
}

struct prediction {
    mpz_t *results[2];
    unsigned *flags;
};

static void describe(char *text, size_t size, const struct huge_trial *trial, const size_t *chosen, size_t count)
{
    const struct integer_shape *shape = &trial->shape;
    (void)snprintf(text, size,
                   "%s: %s of %ld and %ld bits to %ld and %ld, moduli of %ld; %zu of %zu cases, from case %zu, whose b "
                   "ends in %#lx; scalars %u, overwrites %d and %d, step %td%s",
                   trial->name, trial->call, shape->sources[0], shape->sources[1], shape->results[0], shape->results[1],
                   trial->m_bits, count, trial->count, chosen[0], mpz_get_ui(trial->b[chosen[0]]), trial->scalars,
                   (int)trial->overwrites[0], (int)trial->overwrites[1], trial->step,
                   trial->one_source ? ", b is a" : "");
}

static void call_with_moduli(const struct huge_trial *trial, mpa_ptr r, const mpa_srcptr *sources, const size_t *chosen,
                             size_t count)
{
    struct placed moduli;
    mpa_mod_t m;
    CALL(mpa_mod_init(
        m, place(&moduli, trial->m, chosen, trial->scalars & SCALAR_M ? 1 : count, trial->m_bits, trial->step)));
    CLEAR_INTEGERS(moduli.view, moduli.whole);
    CALL(call_modular(find_modular_call(trial->call), r, sources[0], sources[1], m));
    mpa_mod_clear(m);
}

static void run_cases(const struct huge_trial *trial, const struct prediction *expected, const size_t *chosen,
                      size_t count)
{
    const int arrays = array_count(trial) == 2 && !trial->one_source ? 2 : 1;
    mpz_t *const values[] = {trial->a, trial->b};
    struct placed placed[4] = {0}; /* the sources, and then the results */
    mpa_ptr operands[4] = {NULL};
    int written[2];
    for (int i = 0; i < arrays; i++)
        operands[i] = place(&placed[i], values[i], chosen, trial->scalars >> i & 1 ? 1 : count, trial->shape.sources[i],
                            trial->step);
    for (int i = 0; i < 2; i++) {
        written[i] = trial->overwrites[i] ? trial->overwrites[i] == OVER_B : 2 + i;
        if (!trial->overwrites[i] && trial->shape.results[i])
            operands[2 + i] = place(&placed[2 + i], NULL, chosen, count, trial->shape.results[i], trial->step);
    }

    const mpa_ptr results[] = {operands[written[0]], operands[written[1]]};
    const mpa_srcptr sources[] = {operands[0], operands[arrays == 2]};
    CALL(fpa_clear_flags());
    if (trial->m_bits)
        call_with_moduli(trial, results[0], sources, chosen, count);
    else
        call_integer_operation(find_integer_operation(trial->call), results, sources, mpz_get_ui(trial->b[0]));

    char what[300];
    describe(what, sizeof what, trial, chosen, count);
    for (int i = 0; i < 2; i++) {
        if (results[i])
            expect_placed(&placed[written[i]], expected->results[i], chosen, what, i ? "the remainder" : "the result");
        if (i < arrays && written[0] != i && written[1] != i)
            expect_placed(&placed[i], values[i], chosen, what, i ? "b afterwards" : "a afterwards");
    }
    unsigned flags = 0;
    for (size_t n = 0; n < count; n++) flags |= expected->flags[chosen[n]];
    expect_raised(flags, what);
    for (size_t i = 0; i < LENGTH(placed); i++) CLEAR_INTEGERS(placed[i].view, placed[i].whole);
}

/* The case with that flag that loses the fewest set bits, or `count` if there is none. */
static size_t barest_case(const struct huge_trial *trial, const struct prediction *expected, unsigned flag)
{
    size_t barest = trial->count, fewest = SIZE_MAX;
    mpz_t top;
    mpz_init(top);
    for (size_t n = 0; n < trial->count; n++) {
        if (!(expected->flags[n] & flag)) continue;
        size_t lost = 0;
        for (int i = 0; i < 2; i++) {
            mpz_fdiv_q_2exp(top, expected->results[i][n], trial->shape.results[i]);
            lost += mpz_sgn(top) < 0 ? 1 : mpz_popcount(top);
        }
        if (lost < fewest) {
            fewest = lost;
            barest = n;
        }
    }
    mpz_clear(top);
    return barest;
}

void run_huge_trial(struct huge_trial *trial)
{
    const size_t count = trial->count;
    const struct prediction expected = {{new_integers(count), new_integers(count)}, allocate(count, sizeof(unsigned))};
    size_t *chosen = allocate(count, sizeof *chosen);
    for (size_t n = 0; n < count; n++) {
        mpz_fdiv_r_2exp(trial->a[n], trial->a[trial->scalars & SCALAR_A ? 0 : n], trial->shape.sources[0]);
        mpz_fdiv_r_2exp(trial->b[n], trial->b[trial->scalars & SCALAR_B ? 0 : n], trial->shape.sources[1]);
        if (trial->scalars & SCALAR_M) mpz_set(trial->m[n], trial->m[0]);
        if (trial->one_source) mpz_set(trial->b[n], trial->a[n]);
        expected.flags[n] = predict(trial, (mpz_ptr[]){expected.results[0][n], expected.results[1][n]}, n);
        chosen[n] = n;
    }
    run_cases(trial, &expected, chosen, count);

    size_t quiet = 0;
    for (size_t n = 0; n < count; n++)
        if (!expected.flags[n]) chosen[quiet++] = n;
    if (quiet > 0 && quiet < count) run_cases(trial, &expected, chosen, quiet);
    static const unsigned flags[] = {FPA_FLAG_OVERFLOW, FPA_FLAG_DIVBY0};
    for (size_t i = 0; i < LENGTH(flags) && count - quiet > 1; i++) {
        const size_t n = barest_case(trial, &expected, flags[i]);
        if (n < count) run_cases(trial, &expected, &n, 1);
    }

    mpz_t *const vectors[] = {trial->a, trial->b, trial->m, expected.results[0], expected.results[1]};
    for (size_t i = 0; i < LENGTH(vectors); i++) free_integers(vectors[i], count);
    free(expected.flags);
    free(chosen);
}

/* ---- Random trials ---- */

/* In the first round of passings every source is huge, and the results have room. */
static struct integer_shape random_widths(const struct integer_operation *operation, size_t round, long most)
{
    long (*const draw)(long) = round < PASSINGS ? random_huge_width : random_mixed_width;
    struct integer_shape shape = {{0, 0}, {draw(most), 64}};
    if (integer_array_count(operation) == 2) shape.sources[1] = draw(most);
    const long a = shape.sources[0], b = shape.sources[1], sum = a + (operation->unary ? a : b);
    for (int i = 0; i < integer_result_count(operation); i++) {
        const long usual[] = {a, larger(a, b), larger(a, b) + 1, sum, sum - 1, (a + 1) / 2 + i};
        shape.results[i] = round < PASSINGS ? sum : random_coin() ? usual[random_below(LENGTH(usual))] : draw(2 * most);
    }
    if (shape.results[1] && random_below(3) == 0) shape.results[random_coin()] = 0;
    if (operation->orders) shape.results[0] = 2;
    return shape;
}

/* The batch kernels make products of up to twice their width. */
static bool is_huge(const struct huge_trial *trial)
{
    const struct integer_shape *shape = &trial->shape;
    const long parts = strcmp(trial->call, "mul") == 0 || strcmp(trial->call, "sqr") == 0 ? 2 : 1;
    return larger(shape->sources[0], shape->sources[1]) > GROUP_BITS_MAX ||
           larger(shape->results[0], shape->results[1]) > parts * GROUP_BITS_MAX;
}

void run_random_trial(const char *call, size_t round, long most, size_t count)
{
    start_huge_job(call, round);
    char name[40];
    (void)snprintf(name, sizeof name, "round %zu", round);
    struct huge_trial trial;
    do {
        trial =
            (struct huge_trial){name, call, count, .shape = random_widths(find_integer_operation(call), round, most)};
        choose_passing(&trial, (enum passing)(round % PASSINGS));
    } while (!is_huge(&trial));
    init_huge_trial(&trial);
    draw_huge_trial(&trial);
    run_huge_trial(&trial);
}

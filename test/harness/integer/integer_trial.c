#include "harness/integer/integer_trial.h"

#include <stdlib.h>
#include <string.h>

#include "harness/random.h"
#include "harness/real/plan.h"
#include "harness/values.h"

enum { NO_ALIAS = -1, MOST_ROUNDS = 400 };

/* How the operands are passed. */
struct passing {
    unsigned scalars; /* a bit for each source of one element */
    bool one_source;  /* b is the same array as a */
    int aliases[2];   /* the source that each result overwrites */
    ptrdiff_t step;   /* of every operand; other than 1, they are views with other elements between and around */
};

struct cases {
    const struct integer_operation *operation;
    struct integer_shape shape;
    struct passing passing;
    size_t count;
    mpz_t *sources[2];
    mpz_t *results[2];
    unsigned *flags;
};

/* ---- Jobs ---- */

bool nth_integer_job(struct integer_job *job, size_t n, const struct integer_kernels *table, size_t rows, size_t quick)
{
    if (!runs_every_layout()) rows = quick;
    for (const struct integer_kernels *row = table; row < table + rows; row++) {
        for (const char *name = row->operations; *name; name += strspn(name, " ")) {
            *job = (struct integer_job){name, row->layout, row->parts, {row->parts, 0}, 0};
            const char *end = name + strcspn(name, " :");
            for (int i = 0; *end == ':' && i < 2; i++) job->result_parts[i] = end[1 + i] - '0';
            if (n-- == 0) return true;
            name += strcspn(name, " ");
        }
    }
    return false;
}

static long width_step(struct layout layout)
{
    return 128 * layout.lanes;
}

void start_integer_job(const struct integer_job *job)
{
    const struct layout layout = job->layout;
    const uint64_t stream = (uint64_t)(layout.lanes << 24 | layout.method << 20 | job->parts << 18 | layout.width);
    random_restart_for(job->name, strcspn(job->name, " "), stream);
    if (layout.lanes) random_set_lane_bits(layout.width / layout.lanes);
    force_lanes((int)layout.lanes);
    force_method(layout.method);
}

/* Any width suits the least kernel of its lanes. With others, one that is far short might take another row of the
 * tuning table, and so another kernel. */
long random_full_width(const struct integer_job *job)
{
    const long width = job->layout.width, spread = width == width_step(job->layout) ? width : 128;
    return job->layout.lanes && random_below(3) ? width - spread + random_boundary(spread) : width;
}

long random_short_width(const struct integer_job *job)
{
    return random_boundary(random_below(6) ? job->layout.width : smaller(job->layout.width, 66));
}

static long random_width(const struct integer_job *job, int parts)
{
    const long width = job->layout.width;
    if (parts == 0) return 0;
    if (parts == 1) return random_coin() ? random_full_width(job) : random_short_width(job);
    return random_coin() ? 2 * width : width + random_short_width(job);
}

long random_result_width(const struct integer_job *job)
{
    return random_width(job, job->result_parts[0]);
}

size_t integer_case_count(struct layout layout, int degree)
{
    static const double budgets[] = {[ON_CPU] = 1500, [ON_EMULATOR] = 12000, [ON_CUDA] = 6000};
    const double limbs = (double)layout.width / 32;
    const double lanes = layout.lanes ? (double)layout.lanes : (double)smaller(32, 1 + layout.width / 256);

    /* Rough microseconds for a case. In the emulator each lane is a fiber, and every exchange switches them all. */
    double cost = 3 + limbs / 10 + (degree == 2 ? limbs + limbs * limbs / 50 : limbs * limbs / 10000);
    if (settings.backend == ON_EMULATOR)
        cost += 2 * lanes + degree * degree * (lanes * limbs / 5 + limbs * limbs / 200);
    const size_t count = 3 + (size_t)(budgets[settings.backend] / cost);
    return settings.effort ? count : (size_t)smaller((long)count, 70);
}

/* ---- Drawing ---- */

static int parts_of(long bits, const struct integer_job *job)
{
    return (int)((bits + job->layout.width - 1) / job->layout.width);
}

static struct integer_shape random_widths(const struct integer_operation *operation, const struct integer_job *job)
{
    const long full = random_full_width(job), other = random_coin() ? full : random_short_width(job);
    struct integer_shape shape = {{random_result_width(job), 0}, {full, 64}};
    if (integer_array_count(operation) == 2) {
        const bool first = random_coin();
        shape.sources[0] = first ? full : other;
        shape.sources[1] = first ? other : full;
    }
    return shape;
}

/* Either a whole divisor or half of a first source of two parts needs the working width. Results are often of the
 * least width that always suffices. */
static struct integer_shape random_pair_widths(const struct integer_operation *operation, const struct integer_job *job)
{
    const bool binary = integer_array_count(operation) == 2;
    struct integer_shape shape = {{0, 0}, {random_full_width(job), 64}};
    if (binary && (job->parts == 1 || random_coin())) {
        shape.sources[0] = random_width(job, job->parts);
        shape.sources[1] = random_full_width(job);
    } else if (job->parts == 2) {
        shape.sources[0] = larger(job->layout.width + 1, 2 * shape.sources[0] - random_coin());
        if (binary) shape.sources[1] = random_short_width(job);
    }
    const long sufficient[] = {operation->divides ? shape.sources[0] : (shape.sources[0] + 1) / 2,
                               operation->divides ? shape.sources[1] : (shape.sources[0] + 1) / 2 + 1};
    for (int i = 0; i < 2; i++)
        shape.results[i] = parts_of(sufficient[i], job) == job->result_parts[i] && random_coin()
                               ? sufficient[i]
                               : random_width(job, job->result_parts[i]);
    return shape;
}

/* The first round has every operand at its widest. Where one kernel serves them, the next have a few bits, and 1. */
static struct integer_shape round_shape(const struct integer_operation *operation, const struct integer_job *job,
                                        size_t round)
{
    struct integer_shape shape =
        (integer_result_count(operation) == 2 ? random_pair_widths : random_widths)(operation, job);
    const long width = job->layout.width;
    long *const widths[] = {&shape.results[0], &shape.results[1], &shape.sources[0], &shape.sources[1]};
    for (int i = 0; i < 2 + integer_array_count(operation); i++) {
        const int parts = parts_of(*widths[i], job);
        if (round == 0) *widths[i] = parts * width;
        if ((round == 1 || round == 2) && parts == 1 && width == width_step(job->layout))
            *widths[i] = round == 1 ? random_between(1, 5) : 1;
    }
    if (operation->orders) shape.results[0] = 2;
    return shape;
}

enum variant { PLAIN, SCALARS, IN_PLACE, VIEWS, ONE_SOURCE, VARIANTS };

/* It fits the shape to the passing, but never so that another kernel is needed. */
static struct passing choose_passing(const struct integer_operation *operation, const struct integer_job *job,
                                     struct integer_shape *shape, enum variant variant)
{
    static const ptrdiff_t steps[] = {2, -1, -3};
    const int arrays = integer_array_count(operation);
    struct passing passing = {.aliases = {NO_ALIAS, NO_ALIAS}, .step = 1};
    if (variant == SCALARS) passing.scalars = (unsigned)random_between(1, arrays == 1 ? 1 : 3 - operation->orders);
    if (variant == VIEWS) passing.step = steps[random_below(LENGTH(steps))];
    if (variant == ONE_SOURCE && arrays == 2 && !operation->divides) {
        passing.one_source = true;
        shape->sources[0] = shape->sources[1] = larger(shape->sources[0], shape->sources[1]);
    }
    if (operation->orders || (variant != IN_PLACE && !(passing.one_source && random_coin()))) return passing;
    const int first = passing.one_source ? 0 : random_coin();
    for (int i = 0; i < 2; i++) {
        const int source = shape->results[1] ? i ^ first : first % arrays;
        if (source >= arrays || parts_of(shape->sources[source], job) != job->result_parts[i]) continue;
        passing.aliases[i] = source;
        shape->results[i] = shape->sources[source];
    }
    return passing;
}

static void allocate_cases(struct cases *cases, size_t count)
{
    cases->count = count;
    cases->flags = allocate(count, sizeof *cases->flags);
    for (int i = 0; i < 2; i++) {
        cases->sources[i] = new_integers(count);
        cases->results[i] = new_integers(count);
    }
}

static void free_cases(struct cases *cases)
{
    free(cases->flags);
    for (int i = 0; i < 2; i++) {
        free_integers(cases->sources[i], cases->count);
        free_integers(cases->results[i], cases->count);
    }
}

/* Families are mixed, so that neighbours in a warp take different branches. */
static void draw_cases(struct cases *cases)
{
    const struct integer_operation *operation = cases->operation;
    const struct integer_shape *shape = &cases->shape;
    const bool one_b = takes_number(operation) || cases->passing.scalars & 2;
    size_t families = 0;
    while (operation->families[families]) families++;
    mpz_t shared_b;
    mpz_init(shared_b);
    for (size_t n = 0; n < cases->count; n++) {
        mpz_ptr a = cases->sources[0][n], b = cases->sources[1][n];
        if (n == 0 || !one_b) operation->draw_b(shared_b, shape);
        mpz_fdiv_r_2exp(shared_b, shared_b, shape->sources[1]);
        mpz_set(b, shared_b);
        operation->families[random_below(families)](a, b, shape);
        mpz_fdiv_r_2exp(a, cases->passing.scalars & 1 && n ? cases->sources[0][0] : a, shape->sources[0]);
        mpz_fdiv_r_2exp(b, one_b ? shared_b : b, shape->sources[1]);
        if (cases->passing.one_source) mpz_set(b, a);
        cases->flags[n] =
            predict_integers(operation, shape, (mpz_ptr[]){cases->results[0][n], cases->results[1][n]}, a, b);
    }
    mpz_clear(shared_b);
}

/* ---- Running ---- */

/* An operand. Unless the step is 1 it is a view, in an array whose other elements have every bit set. Values go in and
 * out through that array, since a transfer through a view would cost a kernel for each width. */
struct placed {
    mpa_t operand, around;
    size_t first;
    ptrdiff_t step;
};

static size_t position(const struct placed *placed, size_t n)
{
    return (size_t)((ptrdiff_t)placed->first + (ptrdiff_t)n * placed->step);
}

/* Without values, the operand too has every bit set. */
static void place(struct placed *placed, mpz_t *values, size_t count, long bits, ptrdiff_t step)
{
    const size_t length = step == 1 ? count : count * (size_t)labs(step) + 2;
    *placed = (struct placed){.first = step > 0 ? step != 1 : length - 2, .step = step};
    mpz_t *all = new_integers(length);
    for (size_t i = 0; i < length; i++) set_ones(all[i], bits);
    for (size_t n = 0; values && n < count; n++) mpz_set(all[position(placed, n)], values[n]);
    upload_integers(step == 1 ? placed->operand : placed->around, all, length, bits);
    if (step != 1) CALL(mpa_init_view(placed->operand, placed->around, placed->first, count, step));
    free_integers(all, length);
}

static void expect_placed(const struct placed *placed, mpz_t *expected, const char *what, const struct shown *sources)
{
    if (placed->step == 1) {
        expect_integers_at(__FILE__, __LINE__, placed->operand, expected, what, sources);
        return;
    }
    const size_t count = mpa_count(placed->operand), length = mpa_count(placed->around);
    const long bits = (long)mpa_bits(placed->around);
    mpz_t *all = download_integers(placed->around), *values = new_integers(count);
    for (size_t n = 0; n < count; n++) {
        mpz_swap(values[n], all[position(placed, n)]);
        set_ones(all[position(placed, n)], bits);
    }
    for (size_t i = 0; i < length; i++)
        EXPECT((long)mpz_popcount(all[i]) == bits, "%s: element %zu, which is outside the view, became 0x%Zx", what, i,
               all[i]);
    mpa_t copy;
    upload_integers(copy, values, count, bits);
    expect_integers_at(__FILE__, __LINE__, copy, expected, what, sources);
    mpa_clear(copy);
    free_integers(all, length);
    free_integers(values, count);
}

static void describe(char *text, size_t size, const struct cases *cases)
{
    const struct integer_shape *shape = &cases->shape;
    const struct passing *passing = &cases->passing;
    (void)snprintf(text, size, "%s of %ld and %ld bits to %ld and %ld, scalars %u, aliases %d and %d, step %td%s",
                   cases->operation->name, shape->sources[0], shape->sources[1], shape->results[0], shape->results[1],
                   passing->scalars, passing->aliases[0], passing->aliases[1], passing->step,
                   passing->one_source ? ", b is a" : "");
}

/* A failure shows the last case that should raise a flag. */
static void expect_flags(const struct cases *cases, const char *what)
{
    unsigned expected = 0;
    size_t shown = 0;
    for (size_t n = 0; n < cases->count; n++) {
        expected |= cases->flags[n];
        if (cases->flags[n]) shown = n;
    }
    const unsigned flags = take_flags();
    EXPECT(flags == expected,
           "%s: %zu elements raised the flags %#x, and not %#x; element %zu has\na = 0x%Zx\nb = 0x%Zx", what,
           cases->count, flags, expected, shown, cases->sources[0][shown], cases->sources[1][shown]);
}

/* Returns the rare branches that the call took. */
static unsigned run_cases(const struct cases *cases)
{
    const struct passing *passing = &cases->passing;
    const int arrays = integer_array_count(cases->operation) - passing->one_source;
    char what[200];
    describe(what, sizeof what, cases);
    const uint64_t number = mpz_get_ui(cases->sources[1][0]);

    struct placed inputs[2] = {0}, outputs[2] = {0};
    struct shown shown[3] = {0};
    for (int i = 0; i < 2; i++) {
        const size_t count = passing->scalars >> i & 1 ? 1 : cases->count;
        if (i < arrays) place(&inputs[i], cases->sources[i], count, cases->shape.sources[i], passing->step);
        if (i < arrays || takes_number(cases->operation))
            shown[i] = (struct shown){i ? "b" : "a", cases->sources[i], count, cases->shape.sources[i]};
    }
    struct placed *written[2];
    mpa_ptr results[2];
    for (int i = 0; i < 2; i++) {
        const bool own = passing->aliases[i] == NO_ALIAS;
        if (own && cases->shape.results[i])
            place(&outputs[i], NULL, cases->count, cases->shape.results[i], passing->step);
        written[i] = own ? &outputs[i] : &inputs[passing->aliases[i]];
        results[i] = cases->shape.results[i] ? written[i]->operand : NULL;
    }

    CALL(fpa_clear_flags());
    call_integer_operation(cases->operation, results, (mpa_srcptr[]){inputs[0].operand, inputs[arrays - 1].operand},
                           number);
    const unsigned rare = rare_branches();
    for (int i = 0; i < 2; i++) {
        if (results[i]) expect_placed(written[i], cases->results[i], what, shown);
        if (i < arrays && passing->aliases[0] != i && passing->aliases[1] != i)
            expect_placed(&inputs[i], cases->sources[i], "a source, after the call", shown);
    }
    expect_flags(cases, what);
    for (int i = 0; i < 2; i++)
        CLEAR_INTEGERS(inputs[i].operand, inputs[i].around, outputs[i].operand, outputs[i].around);
    return rare;
}

static void run_subset(const struct cases *cases, const size_t *chosen, size_t count)
{
    struct cases subset = *cases;
    allocate_cases(&subset, count);
    for (size_t n = 0; n < count; n++) {
        subset.flags[n] = cases->flags[chosen[n]];
        for (int i = 0; i < 2; i++) {
            mpz_set(subset.sources[i][n], cases->sources[i][chosen[n]]);
            mpz_set(subset.results[i][n], cases->results[i][chosen[n]]);
        }
    }
    run_cases(&subset);
    free_cases(&subset);
}

/* How many set bits a case loses. Where it is one, a kernel that overlooks any word or lane misses the overflow. */
static size_t lost_bits(const struct cases *cases, size_t n)
{
    size_t lost = 0;
    mpz_t top;
    mpz_init(top);
    for (int i = 0; i < 2; i++) {
        mpz_fdiv_q_2exp(top, cases->results[i][n], cases->shape.results[i]);
        lost += mpz_sgn(top) < 0 ? 1 : mpz_popcount(top);
    }
    mpz_clear(top);
    return lost;
}

/* Flags are sticky over a call. So the cases that raise none run together, and then some that do, each among a few of
 * those, in a count that seldom fills a warp. */
static void separate_flags(const struct cases *cases)
{
    size_t *quiet = allocate(cases->count, sizeof *quiet);
    size_t count = 0;
    for (size_t n = 0; n < cases->count; n++)
        if (!cases->flags[n]) quiet[count++] = n;
    if (count > 0 && count < cases->count) run_subset(cases, quiet, count);
    size_t left = smaller(4, 1 + (long)cases->count / 16);
    for (size_t n = 0; n < cases->count && left > 0; n++) {
        if (!cases->flags[n] || (lost_bits(cases, n) > 1 && n + left < cases->count)) continue;
        size_t chosen[4];
        const size_t length = 1 + random_below(smaller(LENGTH(chosen), 1 + (long)count / 4));
        for (size_t i = 0; i < length; i++) chosen[i] = quiet[random_below(count)];
        chosen[random_below(length)] = n;
        run_subset(cases, chosen, length);
        left--;
    }
    free(quiet);
}

unsigned run_integer_job(const struct integer_job *job, unsigned wanted)
{
    const struct integer_operation *operation = find_integer_operation(job->name);
    start_integer_job(job);
    const size_t most = job->cases ? job->cases : integer_case_count(job->layout, operation->degree);

    /* A machine number is one value for a whole call, so those calls are more and shorter. */
    const size_t split = takes_number(operation) && most > 16 ? 4 : 1;
    const size_t rounds = split * by_effort(VARIANTS, settings.backend == ON_EMULATOR ? 6 * VARIANTS : 8 * VARIANTS);
    for (size_t round = 0; round < rounds || (wanted && round < MOST_ROUNDS); round++) {
        struct cases cases = {.operation = operation, .shape = round_shape(operation, job, round)};
        cases.passing = choose_passing(operation, job, &cases.shape, (enum variant)(round % VARIANTS));
        allocate_cases(&cases, (size_t)random_between((long)(most / split + 1) / 2, (long)(most / split)));
        draw_cases(&cases);
        wanted &= ~run_cases(&cases);
        results_compared += cases.count;
        separate_flags(&cases);
        free_cases(&cases);
    }
    return wanted;
}

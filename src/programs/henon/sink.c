/* fpa-henon sink: the periodic sinks that orbits settle on. */
#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "commands.h"
#include "common/arguments.h"
#include "common/fail.h"
#include "common/numbers.h"
#include "common/progress.h"
#include "common/tasks.h"
#include "common/team.h"
#include "cycle.h"
#include "map.h"
#include "steps.h"

static const char description[] =
    "Lets the orbit of (x0, y0) settle, and prints 'period N' if it is then on a sink, or else 'no sink found'.\n"
    "An orbit that nearly repeats counts only if Newton's method finds a cycle there, and the cycle is stable.\n"
    "With --a LO:HI it searches --count values of a at once, both ends included, and lists those with a sink.\n";

/* The most limbs in a rank's array. That bounds the memory of a long search, and still fills a GPU. The host examines a
 * batch in slices, with checkpoints between them. */
enum { BATCH_LIMBS = 1 << 23, SLICES = 128 };

/* The hexadecimal digits of an orbit's index. */
enum { NUMBER_DIGITS = 16 };

struct request {
    struct parameters parameters;
    mpfr_t low, high; /* with 64 more bits, so that a decimal grid gets the nearest numbers */
    size_t count;
    uint64_t steps, longest_period;
    int digits;
    bool is_range, details;
};

static bool read_request(struct request *request, int argc, char **argv)
{
    enum {
        A,
        B,
        X0,
        Y0,
        PREC,
        COUNT,
        STEPS,
        PERIOD,
        DETAILS,
        DIGITS,
        CHECKPOINT,
        ARGUMENTS = CHECKPOINT + CHECKPOINT_ARGUMENTS
    };
    struct argument arguments[ARGUMENTS] = {
        [A] = {"--a", "A|LO:HI", "1.4", "the parameter a, or a range of it"},
        [B] = {"--b", "B", "0.3", "the parameter b"},
        [X0] = {"--x0", "X", "0", "the first x"},
        [Y0] = {"--y0", "Y", "0", "the first y"},
        [PREC] = {"--prec", "BITS", "256", "the precision of every number, from 16 to 65536"},
        [COUNT] = {"--count", "N", NULL, "how many values of a range to try (default: 1001)"},
        [STEPS] = {"--steps", "N", "10000", "the steps in which an orbit may settle"},
        [PERIOD] = {"--max-period", "N", "1000", "the longest period to look for"},
        [DETAILS] = {"--details", NULL, NULL, "also print a point of each sink, and its largest multiplier's modulus"},
        [DIGITS] = {"--digits", "D", NULL, "the most significant digits to print (default: all that are certain)"},
    };
    list_checkpoint_arguments(&arguments[CHECKPOINT]);
    if (!read_command_options(arguments, ARGUMENTS, description, argc, argv)) return false;

    const fpa_prec_t prec = (fpa_prec_t)whole_argument(&arguments[PREC], LEAST_SINK_PREC, FPA_PREC_MAX);
    request->is_range = init_range_argument(request->low, request->high, &arguments[A], widened(prec, 64));
    if (arguments[COUNT].text && !request->is_range) refuse("--count needs a range, such as --a 1.3:1.4");
    request->count = request->is_range ? 1001 : 1;
    if (arguments[COUNT].text) request->count = whole_argument(&arguments[COUNT], 2, UINT64_C(1) << 52);
    request->steps = whole_argument(&arguments[STEPS], 0, UINT64_MAX);
    request->longest_period = whole_argument(&arguments[PERIOD], 1, UINT32_MAX);
    request->details = arguments[DETAILS].text != NULL;
    /* 0.30102 is just under log10(2), so a decimal of this many digits survives the rounding to binary. */
    request->digits = (int)((prec - 1) * 30102 / 100000);
    if (arguments[DIGITS].text) request->digits = (int)whole_argument(&arguments[DIGITS], 1, MOST_DIGITS);

    if (request->is_range)
        mpfr_init2(request->parameters.a, prec);
    else
        init_real_argument(request->parameters.a, &arguments[A], prec);
    init_real_argument(request->parameters.b, &arguments[B], prec);
    init_real_argument(request->parameters.x0, &arguments[X0], prec);
    init_real_argument(request->parameters.y0, &arguments[Y0], prec);
    checkpoint_start("fpa-henon sink", arguments, ARGUMENTS, 0);
    return true;
}

/* Stops each orbit where it first comes back to where it is now, and marks those that do. */
static void find_returns(struct orbits *orbits, uint64_t longest_period, fpa_ptr returned)
{
    const size_t count = fpa_count(orbits->x);
    const fpa_prec_t prec = fpa_get_prec(orbits->x);
    fpa_t x, y, reach, distance;
    require(fpa_init(x, count, prec));
    require(fpa_init(y, count, prec));
    require(fpa_init(reach, 1, prec));
    require(fpa_init_temp(distance, prec));
    require(fpa_set(x, orbits->x, FPA_RNDN));
    require(fpa_set(y, orbits->y, FPA_RNDN));
    require(fpa_fill_d(reach, ldexp(1, return_exponent(prec)), FPA_RNDN));

    fpa_loop_t loop;
    require(fpa_loop_begin(loop));
    record_step(orbits);
    fpa_sub(distance, orbits->x, x, FPA_RNDN);
    fpa_abs(distance, distance, FPA_RNDN);
    fpa_sub(orbits->t, orbits->y, y, FPA_RNDN);
    fpa_abs(orbits->t, orbits->t, FPA_RNDN);
    fpa_add(distance, distance, orbits->t, FPA_RNDN);
    fpa_less(returned, distance, reach);
    fpa_break_if(returned);
    require(fpa_loop_end(loop));
    require(fpa_loop_run(loop, longest_period));

    fpa_loop_clear(loop);
    fpa_clear(x);
    fpa_clear(y);
    fpa_clear(reach);
    fpa_clear(distance);
}

static mpfr_t *download_some(fpa_srcptr x, const size_t *positions, size_t count)
{
    fpa_t some;
    require(fpa_init(some, count, fpa_get_prec(x)));
    require(fpa_gather(some, x, positions, FPA_RNDN));
    mpfr_t *values = download(some);
    fpa_clear(some);
    return values;
}

static void append_line(struct block *lines, const struct request *request, size_t number, struct sink sink,
                        mpfr_srcptr a, mpfr_srcptr x, mpfr_srcptr y)
{
    struct block line = {0};
    FILE *stream = open_memstream(&line.bytes, &line.size);
    if (!stream) fail("too little memory");
    fprintf(stream, "%0*zx", NUMBER_DIGITS, number);
    if (request->is_range) mpfr_fprintf(stream, "a = %.*Rg: ", request->digits, a);
    fprintf(stream, "period %" PRIu64, sink.period);
    if (request->details)
        mpfr_fprintf(stream, ", multiplier %s, x = %.*Rg, y = %.*Rg", sink.multiplier, request->digits, x,
                     request->digits, y);
    fputc('\n', stream);
    if (fclose(stream) != 0) fail("too little memory");
    append_to_block(lines, line.bytes, line.size + 1);
    free(line.bytes);
}

struct candidates {
    const struct request *request;
    mpfr_t *a, *x, *y;
    struct sink *sinks;
};

static void examine_one(void *context, size_t i)
{
    const struct candidates *c = context;
    c->sinks[i] = find_sink(c->x[i], c->y[i], c->a[i], c->request->parameters.b, c->request->longest_period);
}

/* Examines some orbits that returned. Each sink gets a string: its orbit's number, and then its line. */
static void examine(struct block *lines, const struct request *request, const struct orbits *orbits,
                    const size_t *positions, size_t count)
{
    mpfr_t *a = download_some(orbits->a, positions, count);
    mpfr_t *x = download_some(orbits->x, positions, count), *y = download_some(orbits->y, positions, count);
    struct sink *sinks = allocate(count, sizeof *sinks);
    run_tasks(count, examine_one, &(struct candidates){request, a, x, y, sinks});
    for (size_t i = 0; i < count; i++)
        if (sinks[i].period) append_line(lines, request, own_row(positions[i]), sinks[i], a[i], x[i], y[i]);
    free(a);
    free(x);
    free(y);
    free(sinks);
}

struct search {
    const struct request *request;
    size_t own_batch;    /* the most orbits that a rank takes into a new batch */
    struct block output; /* the leader's, so far, if checkpoints need it */
    uint64_t found;

    /* The current batch. */
    uint64_t first, count;
    struct orbits orbits;
    fpa_t returned;
    uint64_t done, has_returned, examined;
};

static int compare_lines(const void *a, const void *b)
{
    return strcmp(*(char *const *)a, *(char *const *)b);
}

/* Gathers the lines of all the ranks, and prints them in the order of their orbits. */
static void print_lines(struct search *search, const struct block *own)
{
    size_t size = 0, count = 0;
    char *all = team_join(own->bytes, own->size, &size);
    char **lines = allocate(size / NUMBER_DIGITS, sizeof *lines);
    for (char *line = all; line < all + size; line += strlen(line) + 1) lines[count++] = line;
    qsort(lines, count, sizeof *lines, compare_lines);
    if (count > 0) end_progress();
    for (size_t i = 0; i < count; i++) {
        const char *line = lines[i] + NUMBER_DIGITS;
        fputs(line, stdout);
        if (keeps_checkpoints()) append_to_block(&search->output, line, strlen(line));
    }
    fflush(stdout);
    search->found += count;
    free(lines);
    free(all);
}

static void start_batch(struct search *search)
{
    const struct request *request = search->request;
    orbits_init(&search->orbits, &request->parameters, own_count(search->count), request->is_range);
    if (request->is_range)
        spread_a(&search->orbits, request->low, request->high, (double)search->first, request->count - 1);
    orbits_start(&search->orbits, &request->parameters, 0);
    require(fpa_init(search->returned, own_count(search->count), fpa_get_prec(search->orbits.x)));
    search->done = search->has_returned = search->examined = 0;
}

/* Loading starts the batch, which keeps its size whatever the number of ranks. */
static void keep_search(struct archive *archive, void *context)
{
    struct search *search = context;
    keep_block(archive, &search->output);
    keep_word(archive, &search->found, search->request->count);
    keep_word(archive, &search->first, search->request->count);
    keep_word(archive, &search->count, search->request->count - search->first);
    if (archive->loads) start_batch(search);
    keep_word(archive, &search->done, search->request->steps);
    keep_word(archive, &search->has_returned, 1);
    keep_word(archive, &search->examined, search->count);
    keep_orbits(archive, &search->orbits, search->count);
    if (search->has_returned) keep_elements(archive, search->returned, search->count);
}

static void examine_batch(struct search *search)
{
    const size_t slice = search->own_batch / SLICES * team_size();
    size_t *positions = allocate(own_count(search->count), sizeof *positions), returned = 0, next = 0;
    require(fpa_find(positions, own_count(search->count), &returned, search->returned));
    while (next < returned && own_row(positions[next]) < search->examined) next++;
    while (search->examined < search->count) {
        checkpoint_poll((struct state){keep_search, search});
        const size_t first = next,
                     end = search->count - search->examined < slice ? search->count : search->examined + slice;
        while (next < returned && own_row(positions[next]) < end) next++;
        struct block lines = {allocate(1, 1), 0};
        if (next > first) examine(&lines, search->request, &search->orbits, positions + first, next - first);
        print_lines(search, &lines);
        free(lines.bytes);
        search->examined = end;
    }
    free(positions);
}

static void finish_batch(struct search *search)
{
    const struct request *request = search->request;
    const double from = (double)search->first / (double)request->count;
    const double to = (double)(search->first + search->count) / (double)request->count;
    run_steps(search->orbits.step, &search->done, request->steps,
              &(struct task){{keep_search, search}, "searching", request->steps, from, to});
    if (!search->has_returned) find_returns(&search->orbits, request->longest_period, search->returned);
    search->has_returned = 1;
    examine_batch(search);
    fpa_clear(search->returned);
    orbits_clear(&search->orbits);
    search->first += search->count;
}

int sink_command(int argc, char **argv)
{
    struct request request;
    if (!read_request(&request, argc, argv)) return EXIT_SUCCESS;

    struct search search = {.request = &request,
                            .own_batch = BATCH_LIMBS / (((size_t)mpfr_get_prec(request.parameters.a) + 63) / 64)};
    if (checkpoint_resumed()) {
        checkpoint_load((struct state){keep_search, &search});
        fwrite(search.output.bytes, 1, search.output.size, stdout);
        finish_batch(&search);
    }
    while (search.first < request.count) {
        const size_t batch = search.own_batch * team_size();
        search.count = request.count - search.first < batch ? request.count - search.first : batch;
        start_batch(&search);
        finish_batch(&search);
    }
    end_progress();
    if (search.found == 0) puts("no sink found");
    free(search.output.bytes);
    parameters_clear(&request.parameters);
    mpfr_clears(request.low, request.high, (mpfr_ptr)NULL);
    return EXIT_SUCCESS;
}

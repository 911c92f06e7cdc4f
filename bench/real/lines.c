/* Running sums, products, norms, sorting, and moves by random indices. */
#include <mpa.h>
#include <stdlib.h>

#include "harness/bandwidth.h"
#include "harness/csv.h"
#include "harness/data.h"
#include "harness/fail.h"
#include "harness/sections.h"
#include "harness/timing.h"

enum { BITS = 256, ELEMENT_BYTES = BITS / 8 + 4, COLUMNS = 64, SAMPLES = 8 };

enum call { CUMSUM, CUMSUM_OF_COLUMNS, PROD, NORM2, SORT, TAKE, GATHER, PUT, CALLS_OF_LINES };
static const char *const names[] = {"cumsum", "cumsum of 64 columns", "prod", "norm2", "sort", "take", "gather", "put"};

struct arrays {
    enum call call;
    size_t count;
    fpa_t r, x, r_table, x_table, one;
    mpa_t index; /* a permutation */
    size_t *order;
};

static void run_call(const void *context)
{
    struct arrays *d = (struct arrays *)context;
    switch (d->call) {
    case CUMSUM: require(fpa_cumsum(d->r, d->x, 0, FPA_RNDN)); break;
    case CUMSUM_OF_COLUMNS: require(fpa_cumsum(d->r_table, d->x_table, 0, FPA_RNDN)); break;
    case PROD: require(fpa_prod(d->one, d->x, FPA_RNDN)); break;
    case NORM2: require(fpa_norm2(d->one, d->x, FPA_RNDN)); break;
    case SORT: require(fpa_sort(d->r, d->x, 0)); break;
    case TAKE: require(fpa_take(d->r, d->x, d->index, FPA_RNDN)); break;
    case GATHER: require(fpa_gather(d->r, d->x, d->order, FPA_RNDN)); break;
    default: require(fpa_put(d->r, d->x, d->index, FPA_RNDN));
    }
}

/* Sets element 0 of `expected` to what element i of the result must be, by other calls, and returns that i. */
static size_t work_out(struct arrays *d, fpa_ptr expected, size_t i)
{
    const size_t step = d->call == CUMSUM_OF_COLUMNS ? COLUMNS : 1;
    const bool is_sum = d->call <= CUMSUM_OF_COLUMNS;
    fpa_t terms, wide, total;
    require(fpa_init_view(terms, d->x,
                          is_sum           ? i % step
                          : d->call == PUT ? i
                                           : d->order[i],
                          is_sum ? i / step + 1 : 1, (ptrdiff_t)step));
    require(fpa_init(wide, d->call == PROD ? d->count : 0, 2L * BITS));
    require(fpa_init(total, 1, 3L * BITS));
    if (d->call == PROD) {
        require(fpa_abs(wide, d->x, FPA_RNDN));
        require(fpa_log(wide, wide, FPA_RNDN));
        require(fpa_sum(total, wide, FPA_RNDN));
        require(fpa_exp(expected, total, FPA_RNDN));
        require(fpa_abs(d->one, d->one, FPA_RNDN));
    } else if (d->call == NORM2) {
        require(fpa_dot(total, d->x, d->x, FPA_RNDN));
        require(fpa_sqrt(expected, total, FPA_RNDN));
    } else {
        require(fpa_sum(expected, terms, FPA_RNDN));
    }
    fpa_clear(terms);
    fpa_clear(wide);
    fpa_clear(total);
    return d->call == PUT ? d->order[i] : i;
}

static bool is_right(struct arrays *d)
{
    MPFR_DECL_INIT(got, BITS);
    MPFR_DECL_INIT(wanted, BITS);
    const bool is_one = d->call == PROD || d->call == NORM2;
    fpa_t expected;
    require(fpa_init(expected, 1, BITS));
    bool right = true;
    for (size_t k = 0; k < (is_one ? 1 : SAMPLES); k++) {
        const size_t sample = sample_position(k, d->count - 1);
        const size_t i = d->call == SORT ? sample : work_out(d, expected, sample);
        require(d->call == SORT ? fpa_get_at(wanted, d->r, i + 1, FPA_RNDN)
                                : fpa_get_at(wanted, expected, 0, FPA_RNDN));
        require(fpa_get_at(got, is_one ? d->one : d->r, is_one ? 0 : i, FPA_RNDN));
        right &= d->call == SORT ? mpfr_less_p(got, wanted) : mpfr_equal_p(got, wanted);
    }
    fpa_clear(expected);
    return right;
}

/* Full significands of either sign, so that the sums are inexact and cancel. */
static void init_data(struct arrays *d)
{
    require(fpa_init(d->r, d->count, BITS));
    require(fpa_init(d->x, d->count, BITS));
    require(fpa_init(d->one, 1, BITS));
    require(fpa_init_view2(d->r_table, d->r, 0, d->count / COLUMNS, COLUMNS, COLUMNS, 1));
    require(fpa_init_view2(d->x_table, d->x, 0, d->count / COLUMNS, COLUMNS, COLUMNS, 1));
    require(fpa_nrandom(d->x, 1, FPA_RNDN));
    d->order = allocate(d->count, sizeof *d->order);
    for (size_t i = 0; i < d->count; i++) {
        const size_t other = scramble(i) % (i + 1);
        d->order[i] = d->order[other];
        d->order[other] = i;
    }
    require(mpa_init(d->index, d->count, 64));
    require(mpa_set_ui(d->index, d->order));
}

bool run_lines(const struct options *options)
{
    const size_t wanted = options->count ? options->count : operand_bytes(options) / (BITS / 8);
    struct arrays d = {.count = (wanted + COLUMNS - 1) / COLUMNS * COLUMNS};
    init_data(&d);
    const double bandwidth = report_bandwidth(operand_bytes(options));
    printf("\nLines of %zu normal random numbers, at %d bits\n%-20s %14s %15s\n", d.count, BITS, "call",
           "millions a second", "% of bandwidth");
    bool all_right = true;
    for (d.call = 0; d.call < CALLS_OF_LINES; d.call++) {
        require(fpa_set_nan(d.r));
        const double seconds = warm_and_time((struct job){.run = run_call, .context = &d}, options->quick ? 0.01 : 0.1);
        const bool right = is_right(&d);
        const double bytes = (double)d.count * ELEMENT_BYTES * (d.call == PROD || d.call == NORM2 ? 1 : 2);
        printf("%-20s %17.1f %15.1f%s\n", names[d.call], (double)d.count / seconds / 1e6,
               100 * bytes / seconds / bandwidth, right ? "" : "  WRONG");
        csv_write(&(struct record){.section = "lines",
                                   .operation = names[d.call],
                                   .bits = BITS,
                                   .count = d.count,
                                   .seconds = seconds,
                                   .bytes = bytes,
                                   .bandwidth = bandwidth,
                                   .check = right ? "ok" : "WRONG"});
        all_right &= right;
    }
    puts("The bandwidth counts one read of each element, and one write of each result. The indices are a random "
         "permutation.");
    fpa_ptr arrays[] = {d.r, d.x, d.r_table, d.x_table, d.one};
    for (size_t k = 0; k < sizeof arrays / sizeof(fpa_ptr); k++) fpa_clear(arrays[k]);
    mpa_clear(d.index);
    free(d.order);
    return all_right;
}

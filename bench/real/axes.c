/* Arrays of three axes, beside a plain one of as many elements. */
#include <math.h>

#include "harness/csv.h"
#include "harness/fail.h"
#include "harness/sections.h"
#include "harness/timing.h"

enum { BITS = 256, ORDER = 4, SAMPLES = 64 };

/* Each source holds its own row-major indices. */
struct call {
    fpa_ptr r, a, b;
    fpa_status_t (*run)(const struct call *call);
    size_t side;
};

static fpa_status_t add(const struct call *c)
{
    return fpa_add(c->r, c->a, c->b, FPA_RNDN);
}

static fpa_status_t sum(const struct call *c)
{
    return fpa_sum(c->r, c->a, FPA_RNDN);
}

static fpa_status_t multiply(const struct call *c)
{
    return fpa_matmul(c->r, c->a, c->b, FPA_RNDN);
}

/* These give element i of a result, for a cube of side n. */

static uint64_t twice(uint64_t i, uint64_t n)
{
    (void)n;
    return 2 * i;
}

static uint64_t with_middle_broadcast(uint64_t i, uint64_t n)
{
    return i + i / (n * n) * n + i % n;
}

static uint64_t middle_sum(uint64_t i, uint64_t n)
{
    return n * (i / n * n * n + i % n) + n * n * (n - 1) / 2;
}

static uint64_t entry_of_square(uint64_t i, uint64_t n)
{
    (void)n;
    const uint64_t first = i - i % ((uint64_t)ORDER * ORDER), row_start = i - i % ORDER;
    uint64_t entry = 0;
    for (uint64_t k = 0; k < ORDER; k++) entry += (row_start + k) * (first + k * ORDER + i % ORDER);
    return entry;
}

struct row {
    const char *name;
    fpa_status_t (*run)(const struct call *call);
    uint64_t (*expected)(uint64_t i, uint64_t n);
    int rank;
    size_t r[3], a[3], b[3];
};

static void run_call(const void *context)
{
    const struct call *call = context;
    require(call->run(call));
}

static bool is_right(const struct call *call, const struct row *row)
{
    MPFR_DECL_INIT(got, BITS);
    bool right = true;
    for (size_t k = 0; k <= SAMPLES; k++) {
        const size_t i = (fpa_count(call->r) - 1) * k / SAMPLES;
        require(fpa_get_at(got, call->r, i, FPA_RNDN));
        right &= mpfr_number_p(got) && mpfr_cmp_ui(got, row->expected(i, call->side)) == 0;
    }
    return right;
}

static bool measure(const struct row *row, size_t side, double budget)
{
    fpa_t r, a, b;
    const struct call call = {r, a, b, row->run, side};
    require(fpa_init_shape(call.r, row->rank, row->r, BITS));
    require(fpa_init_shape(call.a, row->rank, row->a, BITS));
    require(fpa_init_shape(call.b, row->rank, row->b, BITS));
    require(fpa_index(call.a));
    require(fpa_index(call.b));
    const double seconds = warm_and_time((struct job){.run = run_call, .context = &call}, budget);
    const bool right = is_right(&call, row);
    const size_t count = fpa_count(call.a);
    printf("%-22s %10.1f%s\n", row->name, (double)count / seconds / 1e6, right ? "" : "  WRONG");
    csv_write(&(struct record){.section = "axes",
                               .operation = row->name,
                               .bits = BITS,
                               .count = count,
                               .seconds = seconds,
                               .check = right ? "ok" : "WRONG"});
    fpa_clear(call.r);
    fpa_clear(call.a);
    fpa_clear(call.b);
    return right;
}

bool run_axes(const struct options *options)
{
    const size_t wanted = options->count ? options->count : operand_bytes(options) / (BITS / 8);
    const size_t n = ORDER * (size_t)fmin(fmax(cbrt((double)wanted) / ORDER, 1), 1024.0 / ORDER);
    const size_t count = n * n * n, batch = count / ORDER / ORDER;
    const struct row rows[] = {
        {"add plain", add, twice, 1, {count}, {count}, {count}},
        {"add cube", add, twice, 3, {n, n, n}, {n, n, n}, {n, n, n}},
        {"add broadcast middle", add, with_middle_broadcast, 3, {n, n, n}, {n, n, n}, {n, 1, n}},
        {"sum over middle", sum, middle_sum, 3, {n, 1, n}, {n, n, n}, {1, 1, 1}},
        {"matmul batch of 4 x 4",
         multiply,
         entry_of_square,
         3,
         {batch, ORDER, ORDER},
         {batch, ORDER, ORDER},
         {batch, ORDER, ORDER}},
    };
    printf("\nA cube of side %zu, at %d bits: millions of the first source's elements a second\n", n, BITS);
    bool right = true;
    for (size_t i = 0; i < sizeof rows / sizeof *rows; i++) right &= measure(&rows[i], n, options->quick ? 0.01 : 0.2);
    return right;
}

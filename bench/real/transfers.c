/* Import and export of mpfr_t values that were allocated one by one, as a user's are. */

#include "harness/csv.h"
#include "harness/data.h"
#include "harness/fail.h"
#include "harness/sections.h"
#include "harness/timing.h"

enum { BITS = 1024, USUAL_COUNT = 1 << 20, QUICK_COUNT = 1 << 16 };

struct transfer {
    fpa_ptr array;
    mpfr_t *sent, *received;
};

static void run_import(const void *context)
{
    const struct transfer *transfer = context;
    require(fpa_set_mpfr(transfer->array, transfer->sent, FPA_RNDN));
}

static void run_export(const void *context)
{
    const struct transfer *transfer = context;
    require(fpa_get_mpfr(transfer->received, transfer->array, FPA_RNDN));
}

static void report(const char *call, size_t count, double seconds, bool right)
{
    const double bytes = (double)count * BITS / 8;
    printf("%-13s %7.2f GB/s%s\n", call, bytes / seconds / 1e9, right ? "" : "  WRONG");
    csv_write(&(struct record){
        .section = "transfers",
        .operation = call,
        .bits = BITS,
        .count = count,
        .seconds = seconds,
        .bytes = bytes,
        .check = right ? "ok" : "WRONG",
    });
}

bool run_transfers(const struct options *options)
{
    const size_t usual = options->quick ? QUICK_COUNT : USUAL_COUNT;
    const size_t count = options->count ? options->count : usual;
    fpa_t array;
    require(fpa_init(array, count, BITS));
    const struct transfer transfer = {array, make_numbers(count, BITS), make_numbers(count, BITS)};

    gmp_randstate_t random;
    gmp_randinit_default(random);
    for (size_t i = 0; i < count; i++) mpfr_urandomb(transfer.sent[i], random);
    gmp_randclear(random);

    struct job jobs[] = {{.run = run_import, .context = &transfer}, {.run = run_export, .context = &transfer}};
    time_jobs(jobs, 2, options->quick ? 0.03 : 0.2);
    bool right = true;
    for (size_t i = 0; right && i < count; i++) right = mpfr_equal_p(transfer.sent[i], transfer.received[i]);

    printf("\nTransfers of %zu distinct values of %d bits, in bytes of significand\n", count, BITS);
    report("fpa_set_mpfr", count, jobs[0].seconds, right);
    report("fpa_get_mpfr", count, jobs[1].seconds, right);

    free_numbers(transfer.sent, count);
    free_numbers(transfer.received, count);
    fpa_clear(array);
    return right;
}

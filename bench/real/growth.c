/* Time and memory against an array's length, up to past 2^32 elements. One array fills a card, so calls are in place.
 */
#include "gpu/runtime/device.h"
#include "harness/csv.h"
#include "harness/fail.h"
#include "harness/sections.h"
#include "harness/timing.h"

enum { BITS = 128, FIRST_SHIFT = 12, STEP_SHIFT = 2 };

static const struct driver *real_driver;
static size_t bytes_asked;

static fpa_status_t allocate_counted(void **address, size_t bytes, void *stream)
{
    bytes_asked += bytes;
    return real_driver->allocate(address, bytes, stream);
}

struct arrays {
    fpa_t x, sum;
    mpa_t z;
    size_t count;
    unsigned long additions;
};

static void add_to_floats(const void *context)
{
    struct arrays *a = *(struct arrays *const *)context;
    require(fpa_add_ui(a->x, a->x, 1, FPA_RNDN));
    a->additions++;
}

static void sum_floats(const void *context)
{
    struct arrays *a = *(struct arrays *const *)context;
    require(fpa_sum(a->sum, a->x, FPA_RNDN));
}

static void add_to_integers(const void *context)
{
    struct arrays *a = *(struct arrays *const *)context;
    require(mpa_add_ui(a->z, a->z, 1));
    a->additions++;
}

/* Element i is i + additions. */
static bool sum_is_right(struct arrays *a)
{
    MPFR_DECL_INIT(got, BITS);
    MPFR_DECL_INIT(expected, BITS);
    require(fpa_get_at(got, a->sum, 0, FPA_RNDN));
    mpfr_set_ui_2exp(expected, a->count - 1 + 2 * a->additions, -1, MPFR_RNDN);
    mpfr_mul_ui(expected, expected, a->count, MPFR_RNDN);
    return mpfr_equal_p(got, expected);
}

static bool last_integer_is_right(struct arrays *a)
{
    mpz_t got;
    mpz_init(got);
    require(mpa_get_at(got, a->z, a->count - 1));
    const bool right = mpz_cmp_ui(got, a->additions) == 0;
    mpz_clear(got);
    return right;
}

static void report(const char *call, size_t count, double seconds, size_t bytes, bool right)
{
    printf("%11zu %-11s %10.3f %10.2f", count, call, seconds * 1e3, seconds / (double)count * 1e12);
    if (bytes)
        printf(" %10.3f", (double)bytes / (double)count);
    else
        printf(" %10s", "-");
    printf("%s\n", right ? "" : "  WRONG");
    csv_write(&(struct record){.section = "growth",
                               .operation = call,
                               .bits = BITS,
                               .count = count,
                               .seconds = seconds,
                               .check = right ? "ok" : "WRONG"});
}

static bool fits(fpa_status_t status, const char *what, size_t count)
{
    if (status == FPA_ENOMEM)
        printf("%11zu %s do not fit\n", count, what);
    else
        require(status);
    return status == FPA_OK;
}

static bool measure_floats(size_t count, double budget)
{
    struct arrays arrays = {.count = count}, *a = &arrays;
    struct job jobs[] = {{.run = add_to_floats, .context = &a}, {.run = sum_floats, .context = &a}};
    require(fpa_init(a->sum, 1, BITS));
    bytes_asked = 0;
    bool right = true;
    if (fits(fpa_init(a->x, count, BITS), "floats", count)) {
        require(fpa_index(a->x));
        add_to_floats(&a);
        const size_t adding = bytes_asked;
        sum_floats(&a);
        const size_t summing = bytes_asked;
        time_jobs(jobs, 2, budget);
        sum_floats(&a);
        right = sum_is_right(a);
        report("fpa_add_ui", count, jobs[0].seconds, adding, right);
        report("fpa_sum", count, jobs[1].seconds, summing, right);
    }
    fpa_clear(a->x);
    fpa_clear(a->sum);
    return right;
}

static bool measure_integers(size_t count, double budget)
{
    struct arrays arrays = {.count = count}, *a = &arrays;
    struct job job = {.run = add_to_integers, .context = &a};
    bytes_asked = 0;
    if (!fits(mpa_init(a->z, count, BITS), "integers", count)) return true;
    add_to_integers(&a);
    const size_t bytes = bytes_asked;
    time_jobs(&job, 1, budget);
    const bool right = last_integer_is_right(a);
    report("mpa_add_ui", count, job.seconds, bytes, right);
    mpa_clear(a->z);
    return right;
}

bool run_growth(const struct options *options)
{
    const size_t usual = on_card() && !options->quick ? (size_t)1 << 32 : operand_bytes(options) / (BITS / 8);
    const size_t longest = options->count ? options->count : usual + 1;
    const double budget = options->quick ? 0.01 : 0.1;
    static struct driver counted;
    real_driver = fpi_driver;
    if (real_driver) {
        counted = *real_driver;
        counted.allocate = allocate_counted;
        fpi_driver = &counted;
    }

    printf("\nGrowth at %d bits. Bytes are all that the array and the calls so far asked of the device\n", BITS);
    printf("%11s %-11s %10s %10s %10s\n", "elements", "call", "ms", "ps each", "bytes each");
    bool right = true;
    for (int shift = FIRST_SHIFT;; shift += STEP_SHIFT) {
        const size_t count = ((size_t)1 << shift) + 1 < longest ? ((size_t)1 << shift) + 1 : longest;
        right &= measure_floats(count, budget);
        right &= measure_integers(count, budget);
        if (count == longest) break;
    }
    fpi_driver = real_driver;
    return right;
}

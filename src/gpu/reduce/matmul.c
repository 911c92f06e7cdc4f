/* Matrix products: chooses between the dot kernel and the multimodular method, and how many bits of the factors the
 * multimodular method keeps. See docs/internals/matrix-algorithms.md, "Multimodular products". */
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "core/thread.h"
#include "gpu/reduce/matrix.h"
#include "gpu/reduce/reduce.h"
#include "gpu/runtime/hooks.h"

/* The first try keeps this many bits beyond the result's, unless the data has fewer. */
enum { FIRST_GUARD_BITS = 96 };

/* FPA_MATMUL=residues applies only under this many times the first try's width, which covers three tries. */
enum { MOST_FORCED_GROWTH = 5 };

static _Atomic enum matmul_way forced_way;

void fpi_gpu_force_matmul(enum matmul_way way)
{
    forced_way = way;
}

fpa_status_t fpi_read_matmul_setting(void)
{
    const char *text = getenv("FPA_MATMUL");
    if (!text || !*text) return FPA_OK;
    if (strcmp(text, "dots") != 0 && strcmp(text, "residues") != 0)
        return FPI_FAIL(FPA_EINVAL, "FPA_MATMUL is \"%.20s\", but must be dots or residues", text);
    forced_way = *text == 'd' ? MATMUL_BY_DOTS : MATMUL_MULTIMODULAR;
    return FPA_OK;
}

/* ---- Time estimates, in nanoseconds on an H100. They choose the method, which changes no bit. ---- */

static double time_of_dots(const struct reduction_header *of, uint64_t entries)
{
    const double kilobits = (double)most(of->a.place.quads, of->b.place.quads) / 8;
    const double term = 0.03 + 0.2 * kilobits * sqrt(kilobits);
    return (double)entries * (1 + term * (double)most(of->terms, (uint64_t)(16 / kilobits)));
}

static double time_of_multimodular(const struct reduction_header *of, const uint32_t *widths)
{
    const double multiply_add = 1.0 / 25000;
    const double bits = (double)widths[0] + widths[1] + of->term_bits;
    const double entries = (double)of->rows * (double)of->cols;
    const double factors = (double)(of->rows + of->cols) * (double)of->terms;
    const double each_prime = entries * (double)of->terms * multiply_add +
                              factors * (0.015 + bits / 48 * multiply_add) +
                              entries * (0.02 + bits / COLUMN_BITS * multiply_add);
    return 100e3 + 6 * bits + 2 * entries + bits / PRIME_BITS * each_prime;
}

static bool is_worth_multimodular(const struct reduction_header *of, const uint32_t *widths, uint64_t entries)
{
    if (forced_way == MATMUL_BY_DOTS || (uint64_t)widths[0] + widths[1] + 128 > (PRIME_BITS - 1) * MOST_PRIMES)
        return false;
    const bool narrow =
        most(widths[0], widths[1]) < MOST_FORCED_GROWTH * ((uint64_t)of->header.prec + FIRST_GUARD_BITS);
    return (forced_way == MATMUL_MULTIMODULAR && narrow) ||
           time_of_multimodular(of, widths) < time_of_dots(of, entries);
}

/* ---- The multimodular method ---- */

/* Allocates the state that all tries share, balances the factors, and measures their rows and columns. Waits for the
 * GPU, and returns the tally. */
static struct tally survey(struct work *work, struct multimodular_launch *launch)
{
    struct reduction_header *of = &launch->of;
    const size_t lines = of->rows + of->cols;
    const size_t pending_words = divide_up(of->rows * of->cols, 4);
    const size_t tally_words = sizeof(struct tally) / sizeof(uint32_t);
    struct tally tally = {0};
    launch->lines =
        fpi_scratch(work, lines * sizeof(struct line) + sizeof tally + (pending_words + of->terms) * sizeof(uint32_t));
    if (!launch->lines) return tally;
    launch->tally = (void *)(launch->lines + lines);
    of->pending = (uint8_t *)(launch->tally + 1);
    launch->balance = (int32_t *)(launch->tally + 1) + pending_words;
    STEP(work, fpi_driver->fill(launch->tally, 0, tally_words + pending_words, fpi_thread.stream));
    fpi_run_threads(work, launch, "matrix::balance", 32 * of->terms);
    fpi_run_threads(work, launch, "matrix::measure_lines", 32 * lines);
    fpi_receive(work, &tally, launch->tally, tally_words);
    return tally;
}

/* Runs tries of the multimodular method, each with twice the bits of the last, while that is estimated to beat dots.
 * Returns how many entries are left for the dot kernel: the pending ones if any try ran, and otherwise all. */
static uint64_t widen_until_done(struct work *work, struct multimodular_launch *launch)
{
    const struct reduction_header *of = &launch->of;
    uint64_t left = of->rows * of->cols;
    struct tally tally = survey(work, launch);
    if (work->status == FPA_ENOMEM) { /* dots need no memory */
        work->status = FPA_OK;
        return left;
    }
    for (uint64_t width = (uint64_t)of->header.prec + FIRST_GUARD_BITS; work->status == FPA_OK; width *= 2) {
        /* Keep all of a factor's bits if that takes at most an eighth more, since it makes the product exact. */
        for (int side = 0; side < 2; side++)
            launch->widths[side] =
                (uint32_t)(tally.bits[side] <= width + width / 8 ? most(tally.bits[side], 1) : width);
        if (!is_worth_multimodular(of, launch->widths, left) || !fpi_try_multimodular(work, launch)) break;
        launch->retries = true;
        const bool exact = launch->widths[0] >= tally.bits[0] && launch->widths[1] >= tally.bits[1];
        if (exact && !tally.special) return 0;

        const uint64_t earlier = tally.failures;
        fpi_receive(work, &tally, launch->tally, sizeof tally / sizeof(uint32_t));
        left = tally.failures - earlier;
        if (exact || left == 0) break;
    }
    return left;
}

bool fpi_may_use_multimodular(const struct reduction_header *of)
{
    const uint64_t width =
        least((uint64_t)of->header.prec + FIRST_GUARD_BITS, 128 * most(of->a.place.quads, of->b.place.quads));
    const uint32_t widths[] = {(uint32_t)width, (uint32_t)width};
    return of->terms > 0 && is_worth_multimodular(of, widths, of->rows * of->cols) &&
           fpi_driver->multiply_matrices(&(struct matrix_product){0}, fpi_thread.stream) == FPA_OK;
}

void fpi_run_multimodular(struct work *work, const struct reduction_header *of)
{
    struct multimodular_launch launch = {.of = *of};
    if (widen_until_done(work, &launch) > 0) fpi_run_sums(work, launch.retries ? &launch.of : of, true);
}

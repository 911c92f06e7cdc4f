/* Matrix products: chooses between the dot kernel and the multimodular method, and how many bits of the factors the
 * multimodular method keeps. See docs/internals/matrix-algorithms.md, "Multimodular products". */
#include "core/log.h"
#include "core/thread.h"
#include "gpu/reduce/multimodular.h"
#include "gpu/reduce/reduce.h"
#include "gpu/runtime/hooks.h"

/* The first try keeps this many bits beyond the result's, unless the data has fewer. */
enum { FIRST_GUARD_BITS = 96 };

/* If at most one entry in this many is pending, each gets a warp, since the groups of a warp would mostly idle. */
enum { FEW_PENDING = 4 };

/* From this many bits in all entries, rebuilding only their top saves more than the wait to learn if that was enough.
 */
enum { LEAST_HASTY_BITS = 1 << 25 };

/* No try keeps more bits than this. */
enum { MOST_WIDTH = 1 << 20 };

/* FPA_MATMUL=residues applies only under this many times the first try's width, which covers three tries. */
enum { MOST_FORCED_GROWTH = 5 };

/* ---- The survey ---- */

static const char survey_file[] = "reduce/multimodular_survey.cuh";
static const struct cuts uncut = {{1, 1, 1}};

/* What the host knows of a product's data. */
struct survey {
    struct tally tally;
    struct sample samples[SAMPLES];
    double weighty; /* the samples' mean */
};

/* Keeps all of a factor's bits if that takes at most an eighth more than `width`, since it makes the product exact. */
static uint64_t kept_bits(uint64_t bits, uint64_t width)
{
    return bits <= width + width / 8 ? most(bits, 1) : width;
}

static uint64_t first_width(const struct reduction_header *of)
{
    return (uint64_t)of->header.prec + FIRST_GUARD_BITS;
}

/* Allocates the state that all tries share, balances the factors, and measures their rows and columns. If the first try
 * would truncate some, it samples the entries too. Waits for the GPU. */
static void take_survey(struct work *work, struct multimodular_launch *launch, struct survey *survey)
{
    struct reduction_header *of = &launch->of;
    const size_t lines = of->rows + of->cols;
    const size_t pending_words = divide_up(of->rows * of->cols, 4);
    const size_t tally_words = sizeof survey->tally / sizeof(uint32_t);
    launch->lines = fpi_scratch(work, lines * sizeof(struct line) + sizeof survey->samples + sizeof survey->tally +
                                          (pending_words + of->terms) * sizeof(uint32_t));
    if (!launch->lines) return;
    launch->samples = (void *)(launch->lines + lines);
    launch->tally = (void *)(launch->samples + SAMPLES);
    of->pending = (uint8_t *)(launch->tally + 1);
    launch->balance = (int32_t *)(launch->tally + 1) + pending_words;
    STEP(work, fpi_driver->fill(launch->tally, 0, tally_words + pending_words, fpi_thread.stream));
    fpi_run_warps(work, launch, survey_file, "matrix::balance", of->terms);
    fpi_run_warps(work, launch, survey_file, "matrix::measure_lines", lines);
    fpi_receive(work, &survey->tally, launch->tally, tally_words);

    const uint64_t bits = most(survey->tally.bits[0], survey->tally.bits[1]);
    if (kept_bits(bits, first_width(of)) >= bits && !survey->tally.special) return;
    fpi_run_warps(work, launch, survey_file, "matrix::sample_entries", SAMPLES);
    fpi_receive(work, survey->samples, launch->samples, SAMPLES * (sizeof(struct sample) / sizeof(uint32_t)));
    survey->weighty = 0;
    for (int i = 0; i < SAMPLES; i++) survey->weighty += (double)survey->samples[i].weighty / SAMPLES;
}

/* ---- The tries ---- */

/* Chooses the primes for a try with about `width` bits of each factor. Returns whether it is exact.
 *
 * A truncated factor spoils as many of the product's bits as the other has, and those are not rebuilt. Even if neither
 * is truncated, a `hasty` try rebuilds only the top `width` bits. */
static bool prepare_try(struct multimodular_launch *launch, const struct tally *tally, uint64_t width, bool hasty)
{
    const uint64_t widths[] = {kept_bits(tally->bits[0], width), kept_bits(tally->bits[1], width)};
    uint64_t unknown = UINT64_MAX;
    for (int k = 0; k < 2; k++)
        if (widths[k] < tally->bits[k]) unknown = least(unknown, widths[1 - k] + launch->of.term_bits);
    const bool whole = unknown == UINT64_MAX;
    if (whole) unknown = hasty ? most(widths[0] + widths[1], width + width / 8) - width - width / 8 : 0;
    fpi_choose_primes(launch, widths, unknown);
    return whole && launch->first_chunk == 0;
}

/* About how many entries a try with that many bits must leave undecided. */
static double count_hopeless(const struct reduction_header *of, const struct survey *survey, uint64_t width)
{
    int hopeless = 0;
    for (int i = 0; i < SAMPLES; i++) hopeless += survey->samples[i].width > width;
    return (double)of->rows * (double)of->cols * hopeless / SAMPLES;
}

/* Runs tries of the multimodular method, each with twice the bits of the last. It skips those that would decide too few
 * entries to pay, and stops once dots are estimated to be quicker. Returns how many entries are left for dots: the
 * pending ones if any try ran, and otherwise all. */
static uint64_t widen_until_done(struct work *work, struct multimodular_launch *launch, struct survey *survey)
{
    const struct reduction_header *of = &launch->of;
    struct tally *tally = &survey->tally;
    uint64_t left = of->rows * of->cols;
    for (uint64_t width = first_width(of); work->status == FPA_OK && width <= MOST_WIDTH; width *= 2) {
        const bool hasty =
            !launch->retries && (fpi_matmul_way() == MATMUL_MULTIMODULAR || left * width >= LEAST_HASTY_BITS);
        const bool exact = prepare_try(launch, tally, width, hasty);
        const uint64_t kept = most(side_width(&launch->sides[0]), side_width(&launch->sides[1]));
        if (fpi_matmul_way() != MATMUL_MULTIMODULAR || kept >= MOST_FORCED_GROWTH * first_width(of)) {
            const double break_even =
                fpi_time_of_multimodular(launch, uncut) / fpi_time_of_dots(of, 1, survey->weighty);
            if ((double)left <= break_even) break;
            if ((double)left - count_hopeless(of, survey, kept) <= break_even) continue;
        }
        if (!fpi_try_multimodular(work, launch)) break;
        launch->retries = true;
        if (exact && !tally->special) return 0;

        const uint64_t earlier = tally->failures;
        fpi_receive(work, tally, launch->tally, sizeof *tally / sizeof(uint32_t));
        left = tally->failures - earlier;
        if (exact || left == 0) break;
    }
    return left;
}

bool fpi_may_use_multimodular(const struct reduction_header *of)
{
    if (of->terms == 0 || fpi_matmul_way() == MATMUL_BY_DOTS) return false;
    if (fpi_matmul_way() != MATMUL_MULTIMODULAR) {
        struct multimodular_launch launch = {.of = *of};
        const uint64_t width = least(first_width(of), 128 * most(of->a.place.quads, of->b.place.quads));
        fpi_choose_primes(&launch, (const uint64_t[]){width, width}, 0);
        const double entries = (double)of->rows * (double)of->cols;
        if (fpi_time_of_multimodular(&launch, uncut) >= fpi_time_of_dots(of, entries, (double)of->terms)) return false;
    }
    if (fpi_driver->multiply_matrices(&(struct matrix_product){0}, fpi_thread.stream) == FPA_OK) return true;
    fpi_log("large matrix products go by dots, which are far slower: %s", fpi_cause());
    return false;
}

void fpi_run_multimodular(struct work *work, const struct reduction_header *of)
{
    struct multimodular_launch launch = {.of = *of};
    struct survey survey = {.weighty = (double)of->terms};
    uint64_t left = of->rows * of->cols;
    take_survey(work, &launch, &survey);
    if (work->status == FPA_ENOMEM) /* dots need no memory */
        work->status = FPA_OK;
    else
        left = widen_until_done(work, &launch, &survey);
    if (left >= of->rows * of->cols / FEW_PENDING + 1 || (left > 0 && fpi_card()->has_watchdog))
        fpi_run_dots(work, launch.retries ? &launch.of : of, (uint64_t)survey.weighty);
    else if (left > 0)
        fpi_run_sums(work, &launch.of, true);
}

/* Looks at the factors before a multimodular product: how to scale them to integers, and how many bits those need. */
#include <pthread.h>
#include <string.h>

#include "core/parallel.h"
#include "cpu/multimodular.h"

enum { GROUPS = 31, ELEMENT_NANOSECONDS = 8 };

struct survey {
    struct multimodular *job;
    pthread_mutex_t lock;
    double regular_terms;         /* of all the entries */
    double regulars[2], limbs[2]; /* for each side: its regular elements, and their limbs less the low zeros */
};

/* The median of the mean exponents of some groups of lines, which a few outliers do not move. */
static int64_t typical_exponent(const struct multimodular *job, int side, size_t k, double *regulars)
{
    int64_t means[GROUPS] = {0};
    size_t found = 0;
    *regulars = 0;
    for (size_t group = 0; group < GROUPS; group++) {
        int64_t sum = 0, count = 0;
        for (size_t line = group; line < job->extents[side]; line += GROUPS) {
            const struct term x = fpi_factor(job, side, line, k);
            sum += x.kind == KIND_REGULAR ? x.exponent : 0;
            count += x.kind == KIND_REGULAR;
        }
        if (count == 0) continue;
        *regulars += (double)count;
        size_t i = found++;
        for (; i > 0 && means[i - 1] > sum / count; i--) means[i] = means[i - 1];
        means[i] = sum / count;
    }
    return means[found / 2];
}

/* Exponents that differ by under 16 stay as they are, so that integers do not get wider for nothing. */
static unsigned balance_share(void *context, size_t first, size_t end)
{
    struct survey *survey = context;
    struct multimodular *job = survey->job;
    double terms = 0;
    for (size_t k = first; k < end && !fpi_is_stopped(job->stop); k++) {
        double regulars[2];
        const int64_t a = typical_exponent(job, ROWS, k, &regulars[ROWS]);
        job->balance[k] = (int32_t)((a - typical_exponent(job, COLS, k, &regulars[COLS])) / 16 * 8);
        terms += regulars[ROWS] * regulars[COLS];
    }
    pthread_mutex_lock(&survey->lock);
    survey->regular_terms += terms;
    pthread_mutex_unlock(&survey->lock);
    return 0;
}

static void measure_line(struct survey *survey, int side, size_t number)
{
    struct multimodular *job = survey->job;
    struct line line = {.top = INT64_MIN};
    int64_t low = INT64_MAX;
    size_t regulars = 0, limbs = 0;
    for (size_t k = 0; k < job->extents[INNER] && !fpi_is_stopped(job->stop); k++) {
        const struct term x = fpi_factor(job, side, number, k);
        line.special |= x.kind > KIND_ZERO;
        if (x.kind != KIND_REGULAR) continue;
        const size_t zeros = mpn_scan1(x.factors[0], 0);
        const int64_t lowest = x.exponent - (int64_t)(64 * x.sizes[0] - zeros);
        if (x.exponent > line.top) line.top = x.exponent;
        if (lowest < low) low = lowest;
        regulars++;
        limbs += x.sizes[0] - zeros / 64;
    }
    if (regulars == 0) line.top = low = 0;
    line.bits = (uint64_t)(line.top - low);
    job->sides[side].lines[number] = line;

    pthread_mutex_lock(&survey->lock);
    if (!line.special && line.bits > job->sides[side].bits) job->sides[side].bits = line.bits;
    survey->regulars[side] += (double)regulars;
    survey->limbs[side] += (double)limbs;
    pthread_mutex_unlock(&survey->lock);
}

static unsigned measure_share(void *context, size_t first, size_t end)
{
    struct survey *survey = context;
    const size_t rows = survey->job->extents[ROWS];
    for (size_t i = first; i < end; i++) measure_line(survey, i < rows ? ROWS : COLS, i < rows ? i : i - rows);
    return 0;
}

static size_t set_states(struct multimodular *job)
{
    const size_t cols = job->extents[COLS];
    const struct line *columns = job->sides[COLS].lines;
    size_t pending = 0;
    for (size_t row = 0; row < job->extents[ROWS] && !fpi_is_stopped(job->stop); row++) {
        const bool special = job->sides[ROWS].lines[row].special;
        const size_t wanted = job->dots.lower ? fpi_least(row + 1, cols) : cols;
        uint8_t *states = job->states + row * cols;
        for (size_t col = 0; col < wanted; col++) {
            states[col] = special || columns[col].special ? FOR_DOTS : PENDING;
            pending += states[col] == PENDING;
        }
        memset(states + wanted, DONE, cols - wanted);
    }
    return pending;
}

size_t fpi_survey_factors(struct multimodular *job)
{
    struct survey survey = {job, PTHREAD_MUTEX_INITIALIZER, .regular_terms = 0};
    const size_t lines = job->extents[ROWS] + job->extents[COLS], inner = job->extents[INNER];
    fpi_parallel(inner, (double)lines * ELEMENT_NANOSECONDS, balance_share, &survey);
    fpi_parallel(lines, (double)inner * ELEMENT_NANOSECONDS, measure_share, &survey);

    const double regular_terms = survey.regular_terms / (double)(job->extents[ROWS] * job->extents[COLS]);
    job->entry_nanoseconds = 100 + ELEMENT_NANOSECONDS * ((double)inner - regular_terms);
    if (regular_terms > 0)
        job->entry_nanoseconds += regular_terms * fpi_dot_term_nanoseconds(survey.limbs[ROWS] / survey.regulars[ROWS],
                                                                           survey.limbs[COLS] / survey.regulars[COLS]);
    return set_states(job);
}

/* Estimates of a matrix product's time, by dots and by the multimodular method. The constants are an H100's, and
 * are scaled to the GPU in use. */
#include <math.h>

#include "gpu/jit/speeds.h"
#include "gpu/reduce/multimodular.h"

/* In a nanosecond: bytes of memory traffic, and int8 multiply-adds in cuBLASLt and in the conversions. */
static const double BANDWIDTH = 2500;
static const double LIBRARY_RATE = 665e3;
static const double CONVERSION_RATE = 300e3;

/* The launches and the waits of a try, and the launches of each further panel. */
static const double TRY_TIME = 65e3;
static const double PANEL_TIME = 20e3;

/* Reading one term's exponents. */
static const double SCAN_TIME = 0.001;

/* One product. From a kilobit on, the part that grows as the square is on the tensor cores, if there are any. */
static double time_of_term(double kilobits, const struct speeds *speeds)
{
    if (kilobits < 1) return (0.005 + 0.22 * pow(kilobits, 1.8)) / speeds->integer;
    if (!fpi_has_tensor_cores(fpi_card())) return 0.22 * kilobits * kilobits / speeds->integer;
    return kilobits * (0.2 / speeds->integer + 0.02 * kilobits / speeds->tensor);
}

double fpi_time_of_dots(const struct reduction_header *of, double entries, double weighty)
{
    const double kilobits = (double)most(of->a.place.quads, of->b.place.quads) / 8;
    const struct speeds speeds = fpi_speeds(fpi_card());
    return entries * (time_of_term(kilobits, &speeds) * (weighty + 1) + SCAN_TIME / speeds.integer * (double)of->terms);
}

double fpi_time_of_multimodular(const struct multimodular_launch *launch, struct cuts cuts)
{
    const struct speeds speeds = fpi_speeds(fpi_card());
    const double bandwidth = BANDWIDTH * speeds.memory, library_rate = LIBRARY_RATE * speeds.library;
    const double conversion_rate = CONVERSION_RATE * speeds.tensor;
    const struct side *sides = launch->sides;
    const double rows[] = {(double)launch->of.rows * sides[0].pieces, (double)launch->of.cols * sides[1].pieces};
    const double terms = (double)launch->of.terms;
    const double parts[] = {(double)cuts.parts[0], (double)cuts.parts[1], (double)cuts.parts[INNER_AXIS]};
    const double cells = rows[0] * rows[1];

    /* For each prime. The planes of a serve a whole row of panels, unless the inner index is cut. */
    double conversions = 0;
    for (int k = 0; k < 2; k++)
        conversions += rows[k] * terms * (k == 0 && parts[INNER_AXIS] == 1 ? 1 : parts[1 - k]) *
                       (PLANES / bandwidth + 2 * 32 * sides[k].steps / conversion_rate);
    const double sum_bytes = sizeof(int32_t) * PLANES * cells;
    const double plane_bytes = PLANES * terms * (rows[0] * parts[1] + rows[1] * parts[0]);
    const double products = fmax(PLANES * cells * terms / library_rate, (plane_bytes + sum_bytes) / bandwidth) +
                            4 * (parts[INNER_AXIS] - 1) * sum_bytes / bandwidth;
    const double rebuilding = 1.5 * sum_bytes / bandwidth + cells * 2 * 8 * launch->chunks / conversion_rate;

    /* One lane makes a prime's tables, and one adds up an entry. */
    const double latency = 100.0 * launch->product_words * (1 + sides[0].pieces * sides[1].pieces) / speeds.clock;
    return TRY_TIME + (parts[0] * parts[1] * parts[INNER_AXIS] - 1) * PANEL_TIME + latency +
           launch->prime_count * (conversions + products + rebuilding);
}

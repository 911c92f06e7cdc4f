/* The columns of a table: one for each method with each number of lanes. */
#ifndef BENCH_COLUMNS_H
#define BENCH_COLUMNS_H

#include "harness/options.h"

struct column {
    int lanes;
    int method;
};

static const struct column default_column = {.lanes = 0, .method = -1};

int column_count(const struct options *options);
struct column column_at(const struct options *options, int index);

/* For all threads. Without --lanes, FPA_LANES stays in force, and likewise FPA_METHOD. */
void force(const struct options *options, struct column column);

/* Null for the library's choice. */
const char *method_name(struct column column);

void print_column_name(struct column column);

/* Four significant digits or so, in a column; a dash where there is no figure. */
void print_ratio(double numerator, double denominator);

#endif

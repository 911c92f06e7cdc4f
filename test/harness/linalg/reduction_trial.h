/* One reduction by the library, compared with the oracle. */
#ifndef FPA_TEST_REDUCTION_TRIAL_H
#define FPA_TEST_REDUCTION_TRIAL_H

#include "harness/linalg/manner.h"

enum reduction_kind { SUM, DOT, MAXIMUM, MINIMUM };
enum axis { WHOLE, EACH_ROW, EACH_COLUMN, AXES };

struct reduction {
    const char *name; /* for failure messages */
    enum reduction_kind kind;
    enum axis axis;
    fpa_prec_t prec;
    struct matrix a, b; /* only a dot has b */
    int teams;          /* as for fpi_gpu_force_teams */

    /* If these are set, the operands are stretched to them by steps of 0. */
    size_t rows, cols;
};

void free_reduction(const struct reduction *reduction);
fpa_status_t call_reduction(enum reduction_kind kind, fpa_ptr r, fpa_srcptr a, fpa_srcptr b, fpa_rm_t mode);

size_t result_count(const struct reduction *reduction);
struct total *reduction_totals(const struct reduction *reduction);

/* These fail on any difference in bits, ternary values or flags, and return the rare branches taken. */
unsigned run_reduction(const struct reduction *reduction, const struct total *totals, struct manner manner);
unsigned check_reduction(const struct reduction *reduction, struct manner manner);

/* Gives each row's terms a new order. */
void shuffle_rows(const struct reduction *reduction);

#endif

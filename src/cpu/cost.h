/* Estimates of the host's time, from shapes and precisions alone. */
#ifndef FPA_CPU_COST_H
#define FPA_CPU_COST_H

#include "ir/op.h"
#include "ir/reduction.h"

/* In nanoseconds, on one thread. */
struct cost {
    double total, longest; /* of all the operations, and of one */
};

/* Of one element for one outer iteration, if no loop breaks. */
struct cost fpi_pass_cost(const struct op_list *list);

/* Of GMP's product of a and b limbs, and of a dot's term with such factors. */
double fpi_product_nanoseconds(double a, double b);
double fpi_dot_term_nanoseconds(double a, double b);

/* Of one term of a reduction, and of one entry with all its terms. */
double fpi_term_nanoseconds(const struct reduction *reduction);
double fpi_entry_nanoseconds(const struct reduction *reduction);

/* The wall time of work that can be split into at most `parts`, on the threads that this thread's calls use. */
double fpi_shared_seconds(double nanoseconds, double parts);

#endif

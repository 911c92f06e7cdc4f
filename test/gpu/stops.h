/* Groups of calls on small arrays, whose results and flags must be those of the CPU back end. tour.c and reach.c choose
 * the widths and layouts. */
#ifndef FPA_TEST_STOPS_H
#define FPA_TEST_STOPS_H

#include "harness/suite.h"

/* One group of calls, at one width and in one layout. */
struct stop {
    void (*visit)(long bits);
    long bits;
    int lanes;
    enum forced_method method;
};

/* Adds a test for each stop that `is_ours`, after making its calls on the CPU back end. A program calls it once. */
void add_stops(TCase *tests, const struct stop *stops, size_t count, bool (*is_ours)(size_t n));

void visit_arithmetic(long bits);
void visit_other_calls(long bits);
void visit_machine_numbers(long bits);
void visit_scalar_divisor(long bits);
void visit_core_functions(long bits);
void visit_other_functions(long bits);
void visit_special_functions(long bits);
void visit_complex(long bits);
void visit_float_loop(long bits);
void visit_lines(long bits);
void visit_sums(long bits);
void visit_matrices(long bits);
void visit_factors(long bits);
void visit_seeds(long bits);
void visit_linear_integers(long bits);
void visit_products(long bits);
void visit_quotients(long bits);
void visit_powers(long bits);
void visit_huge_power(long bits);
void visit_modular(long bits);
void visit_curves(long bits);

#endif

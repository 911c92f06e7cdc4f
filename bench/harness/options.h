/* The command line, and the array sizes that follow from it. */
#ifndef BENCH_OPTIONS_H
#define BENCH_OPTIONS_H

#include <stdbool.h>

#include <mpa.h>

#include "harness/arguments.h"

enum section {
    RATES,
    CALLS,
    TRANSFERS,
    WORKLOAD,
    LOOPS,
    LOOP_COMPILES,
    BREAK_EVEN,
    GROWTH,
    AXES,
    LINES,
    COMPLEX_NUMBERS,
    INTEGERS,
    MATRICES,
    FUNCTIONS,
    BODIES,
    FIRST_RUNS,
    HUGE_INTEGERS,
    SECTIONS
};

/* The parts of the section on matrices. */
enum matrix_table { MATRIX_SUMS, MATRIX_DOTS, MATRIX_PRODUCTS, MATRIX_SHAPES, MATRIX_FACTORS, MATRIX_TABLES };
extern const char *const matrix_table_names[MATRIX_TABLES];

/* The parts of the section on elementary functions. */
enum function_table { FUNCTION_SPEEDS, FUNCTION_FIRST_CALLS, FUNCTION_TABLES };

/* The parts of the section on loop bodies. */
enum body_table { BODY_PROGRAMS, BODY_HENON, BODY_LAUNCHES, BODY_NATIVE, BODY_TABLES };

/* The parts of the section on huge integers. */
enum huge_table {
    PRODUCT_TABLE,
    BATCH_TABLE,
    SWEEP_TABLE,
    UNEQUAL_TABLE,
    SUM_TABLE,
    CARRY_TABLE,
    LINEAR_TABLE,
    DIVISION_TABLE,
    POWER_TABLE,
    TRANSFER_TABLE,
    HUGE_TABLES
};
extern const char *const huge_table_names[HUGE_TABLES];

/* Its sizes leave room for a modulus with three factors of 64 bits, and for a product. */
#define HUGE_BITS_MIN 256
#define HUGE_BITS_MAX (MPA_BITS_MAX / 2)

struct options {
    bool sections[SECTIONS];
    struct list ops;             /* indices into `operations` */
    struct list integer_ops;     /* into `integer_operations` */
    struct list functions;       /* into `timed_functions` */
    struct list modes;           /* into `roundings` */
    struct list data;            /* of enum data_kind */
    struct list methods;         /* of enum method, or -1 for the library's choice */
    struct list tables;          /* of enum huge_table */
    struct list matrix_tables;   /* of enum matrix_table */
    struct list function_tables; /* of enum function_table */
    struct list body_tables;     /* of enum body_table */
    struct list bodies;          /* indices into `programs`; none is all */
    struct list ports;           /* indices into `ports` */
    struct list orders;          /* of matrices; none leaves them to each table */
    struct list bits[SECTIONS];
    uint64_t huge_bits[LIST_CAPACITY + 1]; /* those that were given, up to a 0 */
    struct list lanes;
    size_t count;         /* 0 leaves it to element_count */
    int halvings;         /* of the ports' sizes */
    double flint_seconds; /* about the most that one of its matrix calls may take */
    bool bits_given, functions_given, mpfr, quick;
    const char *csv;
};

/* Ends the program after --help, and with status 2 after a bad option. It does not start the library. */
struct options parse_options(int argc, char **argv);

/* Whether that section is to run, and that table of it. */
bool has_function_table(const struct options *options, enum function_table table);

/* Arrays of this many elements get the layouts for long arrays. */
enum { LONG_ARRAY = 1 << 17 };

/* The bytes of an operand on the back end in use: on a card, several times its L2 cache. */
size_t operand_bytes(const struct options *options);

bool on_card(void);

size_t element_count(const struct options *options, fpa_prec_t bits);

#endif

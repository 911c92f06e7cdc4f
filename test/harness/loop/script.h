/* Random loop bodies as data, and three ways to run one: recorded, as plain calls, and element by element. */
#ifndef FPA_TEST_SCRIPT_H
#define FPA_TEST_SCRIPT_H

#include "harness/suite.h"

enum { SCRIPT_SOURCES = 4, SCRIPT_ARRAYS = 160, SCRIPT_OPERANDS = 320, SCRIPT_STEPS = 400, SCRIPT_DEPTH = 3 };

/* ---- script_calls.c ---- */

/* What a call takes besides its destination and its sources. */
struct scalars {
    uint64_t natural;
    int64_t integer;
    double real;
    fpa_rm_t mode;
};

enum call_trait { ORDINARY, READS_RESULT, SWAPS, BY_POSITION };

struct script_call {
    const char *name;
    int sources;
    enum call_trait trait;
    fpa_status_t (*make)(fpa_ptr r, const fpa_ptr *x, struct scalars s);
};

/* Every elementwise call. */
extern const struct script_call script_calls[];
extern const size_t script_call_count;
const struct script_call *script_call_named(const char *name);

/* ---- script_draw.c ---- */

struct script_array {
    long rows, cols;
    fpa_prec_t prec;
    bool temporary, keeps_ternary;
};

/* The array's own handle if it is `whole`, and else a view. */
struct script_operand {
    size_t array;
    bool whole, writable;
    long first, rows, row_step, cols, col_step;
};

enum step_kind { STEP_CALL, STEP_PASS, STEP_ADVANCE, STEP_BREAK, STEP_REPEAT, STEP_END };

struct script_step {
    enum step_kind kind;
    const struct script_call *call;
    size_t operands[1 + SCRIPT_SOURCES]; /* the destination, view or condition first */
    struct scalars scalars;
    unsigned options;
    long amount; /* of a slide or a repeat */
};

struct script {
    long rows, cols, iterations;
    struct script_array arrays[SCRIPT_ARRAYS];
    struct script_operand operands[SCRIPT_OPERANDS];
    struct script_step steps[SCRIPT_STEPS];
    size_t array_count, operand_count, step_count;
};

enum script_style {
    STRAIGHT,   /* the calls in turn */
    NESTED,     /* with repeats, breaks and slides between them */
    PRODUCTS,   /* only calls that have several methods */
    MANY_ARRAYS /* sums, each to an array of its own */
};

struct script_plan {
    enum script_style style;
    size_t calls;
    fpa_prec_t width; /* the widest precision */
    int lanes;
    enum forced_method method;
};

/* For free. Scripts deal the calls like cards from a pack, and this one starts at card `dealt`. */
struct script *draw_script(struct script_plan plan, size_t dealt);

/* ---- script_run.c ---- */

enum script_way { RECORDED, PLAIN, BY_ELEMENT };

/* Runs the script on several rounds of random values. Writes a line for each step, for the flags of each round, and for
 * the bits and ternary value of each element after it. */
void run_script(const struct script *script, enum script_way way, FILE *results);

#endif

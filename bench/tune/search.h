/* The search for one row of the tuning table: its candidates, and what was found of each. */
#ifndef BENCH_TUNE_SEARCH_H
#define BENCH_TUNE_SEARCH_H

#include "gpu/jit/plan.h"
#include "integer/integer_operations.h"

struct tuned_family {
    enum opcode code;                    /* the operation that stands for it, if it is of floats */
    const struct integer_op *integer_op; /* and otherwise this one */
};
extern const struct tuned_family families[FAMILIES];

enum verdict { UNTIMED, RIGHT, WRONG, SPILLS };

struct candidate {
    struct choice choice;
    struct plan plan;
    bool seeded;   /* Newton's iteration starts in a kernel of its own */
    bool variant;  /* of another candidate, in its block size or its limit on registers */
    int registers; /* of a thread, or 0 if the compiler was not asked */
    int resident;  /* blocks that a processor holds, or 0 if the driver was not asked */
    enum verdict verdict;
    double rate; /* operations a second */
};

enum { MOST_CANDIDATES = 48 };

struct search {
    enum op_family family;
    int bits;
    int count;
    struct candidate candidates[MOST_CANDIDATES];
};

/* The second stage is for floats and powers. The others keep what the first has found. */
bool is_in_stage(const struct search *search, int stage);

/* The fastest right candidate, or null. A variant has to win by a margin. */
struct candidate *winner(struct search *search);

/* The same among the candidates that suit any work: they take no seeds, and do not fill a lane's registers. */
struct candidate *roomy_winner(struct search *search);

/* That candidate, if the table needs it as a second row for the width, and otherwise null. */
struct candidate *second_row(struct search *search);

/* As "8x16Ms/64b12": see `legend`. */
struct label {
    char text[80];
};
struct label label_of(const struct candidate *candidate);
extern const char legend[];

/* One line, with every candidate's rate. */
void print_search(struct search *search, int stage);

#endif

/* The table that drives the differential tests. A new operation is one row, and the families that it names. */
#ifndef FPA_TEST_OPERATIONS_H
#define FPA_TEST_OPERATIONS_H

#include <fpa.h>
#include <stdbool.h>

#include "harness/real/numbers.h"

enum { MAX_SOURCES = 4, MAX_FAMILY_LISTS = 8 };

struct input_family;
struct outcome;

struct operation {
    const char *name;

    /* The library's call and MPFR's. A row sets the one pair that has its signature. */
    struct {
        fpa_status_t (*call)(fpa_ptr, fpa_srcptr, fpa_rm_t);
        int (*reference)(mpfr_ptr, mpfr_srcptr, mpfr_rnd_t);
    } unary;
    struct {
        fpa_status_t (*call)(fpa_ptr, fpa_srcptr, fpa_srcptr, fpa_rm_t);
        int (*reference)(mpfr_ptr, mpfr_srcptr, mpfr_srcptr, mpfr_rnd_t);
    } binary;
    struct {
        fpa_status_t (*call)(fpa_ptr, fpa_srcptr, fpa_srcptr, fpa_srcptr, fpa_rm_t);
        int (*reference)(mpfr_ptr, mpfr_srcptr, mpfr_srcptr, mpfr_srcptr, mpfr_rnd_t);
    } fused;
    struct {
        fpa_status_t (*call)(fpa_ptr, fpa_srcptr, fpa_srcptr, fpa_srcptr, fpa_srcptr, fpa_rm_t);
        int (*reference)(mpfr_ptr, mpfr_srcptr, mpfr_srcptr, mpfr_srcptr, mpfr_srcptr, mpfr_rnd_t);
    } products;
    struct {
        fpa_status_t (*call)(fpa_ptr, fpa_srcptr);
        int (*reference)(mpfr_ptr, mpfr_srcptr);
    } modeless;
    struct {
        fpa_status_t (*call)(fpa_ptr);
        void (*reference)(mpfr_ptr);
    } step; /* its one source is the destination */
    struct {
        fpa_status_t (*call)(fpa_ptr, fpa_srcptr, fpa_srcptr);
        int (*reference)(mpfr_srcptr, mpfr_srcptr);
    } relation;

    /* A machine number counts as a source, and has one value in each call. */
    struct {
        fpa_status_t (*call)(fpa_ptr, fpa_srcptr, uint64_t, fpa_rm_t);
        int (*reference)(mpfr_ptr, mpfr_srcptr, unsigned long, mpfr_rnd_t);
    } then_ui;
    struct {
        fpa_status_t (*call)(fpa_ptr, fpa_srcptr, int64_t, fpa_rm_t);
        int (*reference)(mpfr_ptr, mpfr_srcptr, long, mpfr_rnd_t);
    } then_si;
    struct {
        fpa_status_t (*call)(fpa_ptr, fpa_srcptr, double, fpa_rm_t);
        int (*reference)(mpfr_ptr, mpfr_srcptr, double, mpfr_rnd_t);
    } then_d;
    struct {
        fpa_status_t (*call)(fpa_ptr, uint64_t, fpa_srcptr, fpa_rm_t);
        int (*reference)(mpfr_ptr, unsigned long, mpfr_srcptr, mpfr_rnd_t);
    } ui_then;
    struct {
        fpa_status_t (*call)(fpa_ptr, int64_t, fpa_srcptr, fpa_rm_t);
        int (*reference)(mpfr_ptr, long, mpfr_srcptr, mpfr_rnd_t);
    } si_then;
    struct {
        fpa_status_t (*call)(fpa_ptr, double, fpa_srcptr, fpa_rm_t);
        int (*reference)(mpfr_ptr, double, mpfr_srcptr, mpfr_rnd_t);
    } d_then;

    /* Under FPA_OPT_INFINITESIMAL, `outcome` comes as MPFR's, with each tiny source read as a zero. This corrects it;
     * no source is NaN. Without it, tiny is an infinitesimal that the reference can take as it is. */
    void (*with_tiny)(struct outcome *outcome, const mpfr_srcptr *sources);

    /* Sets sources whose exact result is the positive `target`, or as near to it as their precisions allow. */
    void (*solve)(const mpfr_ptr *sources, mpfr_srcptr target);

    /* Changes signs and order at random, and scales the result by 2^shift or its square, keeping the case hard. */
    void (*vary)(const mpfr_ptr *sources, long shift);

    /* Each list ends with an empty family. */
    const struct input_family *families[MAX_FAMILY_LISTS];

    bool quadratic;       /* in the width, so that it has methods */
    bool drops_marks;     /* by default, a zero result of a marked zero is plain */
    bool tiny_is_least;   /* under FPA_OPT_INFINITESIMAL it reads tiny as the least number of that sign */
    bool counts;          /* its result is an integer by nature: rounded to nearest, and never marked */
    bool selects;         /* or it has the mark of the source that its first one picks */
    bool shifts;          /* its machine number is an exponent */
    bool one_of_two;      /* the call has a second result, which the row throws away */
    bool knows_ties_away; /* its reference takes MPFR_RNDNA */
};

/* The core, which is tested in every layout, and the operations that are built from its parts. */
extern const struct operation operations[], derived_operations[];
extern const size_t operation_count, derived_count;

/* Those of both tables in turn, and then NULL. */
const struct operation *nth_operation(size_t n);

const struct operation *find_operation(const char *name);
int source_count(const struct operation *operation);
bool takes_mode(const struct operation *operation);

/* Which source is a machine number, or -1; and its type, if there is one. */
int number_source(const struct operation *operation);
enum number_type number_type_of(const struct operation *operation);

/* The first is for operations with a machine number, and the second for all others. */
fpa_status_t call_with_number(const struct operation *operation, fpa_ptr r, fpa_srcptr x, mpfr_srcptr v, fpa_rm_t mode);
fpa_status_t call_library(const struct operation *operation, fpa_ptr r, const fpa_srcptr *sources, fpa_rm_t mode);
int call_reference(const struct operation *operation, mpfr_ptr r, const mpfr_srcptr *sources, mpfr_rnd_t mode);

#endif

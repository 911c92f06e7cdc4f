/* The table that drives the differential tests. A new operation is one row, and the families that it names. */
#ifndef FPA_TEST_OPERATIONS_H
#define FPA_TEST_OPERATIONS_H

#include <fpa.h>
#include <stdbool.h>

enum { MAX_SOURCES = 3, MAX_FAMILY_LISTS = 8 };

struct family;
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

    /* `outcome` comes as MPFR's, with each tiny source read as a zero. This corrects it; no source is NaN. */
    void (*with_tiny)(struct outcome *outcome, const mpfr_srcptr *sources);

    /* Sets sources whose exact result is the positive `target`, or as near to it as their precisions allow. */
    void (*solve)(const mpfr_ptr *sources, mpfr_srcptr target);

    /* Changes signs and order at random, and scales the result by 2^shift or its square, keeping the case hard. */
    void (*vary)(const mpfr_ptr *sources, long shift);

    /* Each list ends with an empty family. */
    const struct family *families[MAX_FAMILY_LISTS];

    bool quadratic; /* in the width, so that it has methods */
};

extern const struct operation operations[];
extern const size_t operation_count;

const struct operation *find_operation(const char *name);
int source_count(const struct operation *operation);
fpa_status_t call_library(const struct operation *operation, fpa_ptr r, const fpa_srcptr *sources, fpa_rm_t mode);
int call_reference(const struct operation *operation, mpfr_ptr r, const mpfr_srcptr *sources, mpfr_rnd_t mode);

#endif

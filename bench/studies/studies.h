/* The comparisons, and the methods in each. */
#ifndef BENCH_STUDIES_STUDIES_H
#define BENCH_STUDIES_STUDIES_H

#include "abi/protocol.h"
#include "integer/integer_operations.h"
#include "workload.h"

enum { MOST_COLUMNS = 5 };

enum runner {
    OWN_KERNEL,    /* a body of harness.cuh */
    ACCESS_KERNEL, /* a pattern of access.cuh */
    LIBRARY,       /* a public call */
    LIBRARY_WITH,  /* the same, with a method and lanes that the library might not choose */
};

struct entry {
    const char *name;
    const struct workload *workload;
    const char *type; /* of a kernel, in C++, where N is the number of limbs */
    enum runner runner;
    enum integer_operation operation; /* of the library */
    unsigned skips;                   /* bit k if it has no figure in column k */
    enum method method;               /* for LIBRARY_WITH */
};

struct study {
    const char *name, *title;
    const char *heading; /* what the columns are, and the unit */
    double unit;
    int bits;     /* or 0 if the columns give it */
    bool batches; /* the columns are numbers of operations */
    int columns[MOST_COLUMNS];
    int column_count;
    const struct entry *entries; /* until one with no name */
};

extern const struct study limit_study;
extern const struct study studies[];
extern const int study_count;

#endif

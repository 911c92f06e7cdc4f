/* The measurements of all sections, as one CSV table. */
#ifndef BENCH_CSV_H
#define BENCH_CSV_H

#include <fpa.h>

/* A field that is zero or null does not apply, and is left empty. */
struct record {
    const char *section, *operation, *data, *mode;
    fpa_prec_t bits;
    int lanes;
    const char *method;
    size_t count;
    double seconds, bytes; /* of one call */
    double bandwidth;      /* bytes a second */
    double cgbn, mpfr;     /* operations a second; for integers the second is GMP's */
    double flint;          /* likewise */
    size_t flint_order;    /* of FLINT's matrices, which may be smaller */
    const char *check;     /* "ok" or "WRONG" */
};

/* With a null path, nothing is written. */
void csv_open(const char *path);
void csv_write(const struct record *record);
void csv_close(void);

#endif

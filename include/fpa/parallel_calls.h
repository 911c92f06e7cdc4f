/* What the macros of <fpa_parallel.h> pass to the library. Programs use none of these names themselves. */
#ifndef FPA_PARALLEL_CALLS_H
#define FPA_PARALLEL_CALLS_H

#include "../fpa.h"

#ifdef __cplusplus
extern "C" {
#endif

/* How the program's compiler treated a text: as C++, with `char` unsigned, or with doubles that break IEEE 754. */
enum { FPA_TEXT_CPP_ = 1, FPA_TEXT_UNSIGNED_CHAR_ = 2, FPA_TEXT_LOOSE_DOUBLES_ = 4 };

/* The source of some loop bodies. FPA_SOURCE and FPA_SOURCE_FILE each define one. */
struct fpa_text_ {
    const char *text;
    const char *file;  /* null unless the text is that file's, with its macros unexpanded */
    const char *names; /* likewise: a line of standard names, each followed by @, and a line with their expansions */
    unsigned dialect;  /* FPA_TEXT_ bits */
    double (*multiply_add)(double, double, double); /* a * b + c, compiled as the text is, to see whether it is fused */
    void *kept;                                     /* the library's; null at first */
};

/* Four kinds of value, three of host array, and four of array on the device. */
enum fpa_argument_kind_ {
    FPA_SIGNED_,
    FPA_UNSIGNED_,
    FPA_FLOATING_,
    FPA_BYTES_,
    FPA_IN_,
    FPA_OUT_,
    FPA_INOUT_,
    FPA_READ_FLOATS_,
    FPA_WRITE_FLOATS_,
    FPA_READ_INTEGERS_,
    FPA_WRITE_INTEGERS_
};

/* An argument of a body, after the index. A value has the type that the caller gave it, not the parameter's. */
struct fpa_argument_ {
    enum fpa_argument_kind_ kind;
    const char *name;    /* as it is written */
    const void *address; /* of a value, of a host array's first element, or of a handle */
    size_t size, count;  /* the bytes of a value or of an element, and the elements of a host array */
    void *native;        /* what the body gets for an array; fpa_parallel_round_ sets it */
};

/* What one thread has to do: the iterations from `first` to before `end`. It starts as zeros, but for `thread`. */
struct fpa_share_ {
    int thread;
    size_t first, end;
    long state[8]; /* the library's */
};

/* One run of a loop. */
struct fpa_job_;

/* Starts a run of `count` iterations of the function that is named `body`. The arguments must outlive the job.
 * The result may be null, which the other three calls accept. */
FPA_API struct fpa_job_ *fpa_parallel_begin_(struct fpa_text_ *text, const char *body, size_t count,
                                             struct fpa_argument_ *arguments, int argument_count);

/* Returns whether the program has to run a further round of iterations natively. If so, it has set the `native` of
 * each array. The round's team may have fewer threads than `most_threads`. */
FPA_API int fpa_parallel_round_(struct fpa_job_ *job, int most_threads);

/* Gives a thread its next iterations, or returns 0 if none is left. Each thread of a round calls it until then. */
FPA_API int fpa_parallel_take_(struct fpa_job_ *job, struct fpa_share_ *share);

/* Frees the job, and returns the loop's status. */
FPA_API fpa_status_t fpa_parallel_end_(struct fpa_job_ *job);

#ifdef __cplusplus
}
#endif

#endif

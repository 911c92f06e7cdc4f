#ifndef FPA_PARALLEL_H
#define FPA_PARALLEL_H

#include <fpa.h>
#include <mpa.h>

#ifdef __cplusplus
extern "C" {
#endif

/* How the program's compiler treated a text. */
enum { FPA_TEXT_CPP_ = 1, FPA_TEXT_UNSIGNED_CHAR_ = 2, FPA_TEXT_LOOSE_DOUBLES_ = 4 };

struct fpa_text_ {
    const char *text;
    const char *file; /* null unless the text is that file's, with its macros unexpanded */
    unsigned dialect;
    double (*multiply_add)(double, double, double); /* a * b + c, compiled as the text is, to see whether it is fused */
    void *kept;                                     /* the library's; null at first */
};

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

struct fpa_argument_ {
    enum fpa_argument_kind_ kind;
    const char *name;    /* as it is written */
    const void *address; /* of a value, of a host array's first element, or of a handle */
    size_t size, count;  /* the bytes of a value or of an element, and the elements of a host array */
    void *native;        /* what the body gets for an array; fpa_parallel_round_ sets it */
};

/* What one thread has to do. It starts as zeros, but for `thread`. */
struct fpa_share_ {
    int thread;
    size_t first, end;
    long state[8];
};

struct fpa_job_;
FPA_API struct fpa_job_ *fpa_parallel_begin_(struct fpa_text_ *text, const char *body, size_t count,
                                             struct fpa_argument_ *arguments, int argument_count);
FPA_API int fpa_parallel_round_(struct fpa_job_ *job, int most_threads);
FPA_API int fpa_parallel_take_(struct fpa_job_ *job, struct fpa_share_ *share);
FPA_API fpa_status_t fpa_parallel_end_(struct fpa_job_ *job);

#ifdef __cplusplus
}
#endif

#endif

/* Programs whose hot loop is a body in texts/, for the benchmark and the tests. Each can run its loop by
 * FPA_PARALLEL_FOR or as plain C, so that two runs can be compared. */
#ifndef BENCH_PROGRAM_H
#define BENCH_PROGRAM_H

#include <stdbool.h>

#include <fpa_parallel.h>

/* Each program says what `size`, `order` and `steps` are to it. */
struct sizes {
    long size, order, steps;
    fpa_prec_t bits;
    long stride; /* a plain loop runs only every so many iterations; 0 is 1 */
};

enum way { BY_PARALLEL_FOR, BY_OPENMP, BY_ONE_THREAD };

struct host_array {
    const char *name;
    mpfr_t *numbers; /* or else */
    void *data;
    size_t count, size;
    fpa_t floats; /* the copy in a resident run, in which data must be of uint64_t */
    mpa_t integers;
    bool is_scratch; /* it is not compared */
};

enum { MOST_ARRAYS = 6 };

struct run {
    struct sizes sizes;
    enum way way;
    bool resident;   /* the loops work on the arrays' copies */
    long iterations; /* if the program allows a stride: iteration e % iterations writes element e of any array */
    struct host_array arrays[MOST_ARRAYS];
};

struct program {
    const char *name;
    struct sizes small, full;
    bool resident;
    void (*prepare)(struct run *run);
    fpa_status_t (*loop)(struct run *run);
};

extern const struct program lorenz_program, aberth_program, julia_program, sparse_program, fft_program,
    tanh_sinh_program, perturbation_program, legendre_program, intervals_program, worst_cases_program,
    henon_on_locals_program, henon_in_place_program, fma_program, resident_fma_program;

/* The whole programs come first, then the two forms of the Hénon map, and then those of fma. */
enum { WHOLE_PROGRAMS = 10, HENON_FORMS = 2, PROGRAMS = 14 };
extern const struct program *const programs[PROGRAMS];

/* Makes the inputs, which depend only on the sizes, and uploads them if the run is resident. */
fpa_status_t start_run(struct run *run, const struct program *program, struct sizes sizes, enum way way);

/* Downloads the arrays of a resident run. */
fpa_status_t finish_run(struct run *run);
void clear_run(struct run *run);

/* Compares all that a plain run computed: values, signs of zeros, precisions and plain data. Returns the name of the
 * first array that differs and sets `element`, or returns null. */
const char *find_difference(const struct run *run, const struct run *plain, size_t *element);

/* ---- For the programs ---- */

/* These make the run's array of that index, of zeros. */
mpfr_t *add_numbers(struct run *run, int index, const char *name, long count, fpa_prec_t bits);
void *add_data(struct run *run, int index, const char *name, long count, size_t size);

long stride_of(const struct run *run);

/* The loop of a run that is not BY_PARALLEL_FOR, with an OpenMP schedule. Its index is i. */
#define PLAIN_FOR(run, count, ...)                                                                                     \
    PRAGMA(omp parallel for schedule(__VA_ARGS__) if ((run)->way == BY_OPENMP))                                        \
    for (long i = 0; i < (count); i += stride_of(run))
#define PRAGMA(...) _Pragma(#__VA_ARGS__)

/* The integrand of the tanh-sinh program. y may be x, and a and b are scratch. */
void tanh_sinh_integrand(mpfr_ptr y, mpfr_ptr x, mpfr_ptr a, mpfr_ptr b);

/* Advances the orbits (x, y) of the Hénon map with the parameters a and b, of one element each. */
fpa_status_t run_henon_body(bool in_place, fpa_ptr x, fpa_ptr y, fpa_ptr a, fpa_ptr b, long steps);

#endif

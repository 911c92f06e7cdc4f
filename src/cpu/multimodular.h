/* One matrix product by the multimodular method on a BLAS. docs/internals/matrix-algorithms.md, "On the CPU", has the
 * method and its bounds. */
#ifndef FPA_CPU_MULTIMODULAR_H
#define FPA_CPU_MULTIMODULAR_H

#include "cpu/blas.h"
#include "cpu/cpu.h"
#include "cpu/terms.h"

enum { ROWS, COLS, INNER, AXES }; /* the first two also name the sides: a has the rows, and b the columns */

enum entry_state { DONE, PENDING, FOR_DOTS };

/* A row of a or a column of b, after balancing. */
struct line {
    int64_t top;   /* its elements are under 2^top */
    uint64_t bits; /* and multiples of 2^(top - bits) */
    bool special;  /* it has NaN, an infinity or 1/inf */
};

struct side {
    const struct storage *storage;
    ptrdiff_t first, line_step, inner_step;
    struct line *lines;
    uint64_t bits; /* the most of any line that is not special */
};

struct multimodular {
    struct reduction dots; /* of one matrix */
    size_t extents[AXES];
    int term_bits; /* there are at most 2^term_bits terms */
    struct side sides[2];
    int32_t *balance;         /* for each inner index, the power of two that moves from a's column to b's row */
    uint8_t *states;          /* an enum entry_state for each entry */
    double entry_nanoseconds; /* of a dot, given the zeros and the short numbers among the factors */
    const atomic_bool *stop;
};

/* What a try keeps of the factors, and how it splits the work. */
struct
try {
    uint64_t widths[2];
    size_t primes;
    int digit_bits[AXES]; /* of the two sides' integers, and last of the entries' */
    size_t digits[AXES];
    size_t panel[AXES];
    size_t chunk; /* elements that are converted or rebuilt at once */
};

/* The element of a line at an inner index, with its exponent balanced. */
static inline struct term fpi_factor(const struct multimodular *job, int side, size_t line, size_t k)
{
    const struct side *of = &job->sides[side];
    struct term x =
        fpi_element_term(of->storage, of->first + (ptrdiff_t)line * of->line_step + (ptrdiff_t)k * of->inner_step);
    x.exponent += side == ROWS ? -job->balance[k] : job->balance[k];
    return x;
}

static inline size_t fpi_least(size_t a, size_t b)
{
    return a < b ? a : b;
}

static inline size_t fpi_parts(size_t whole, size_t part)
{
    return (whole + part - 1) / part;
}

/* ---- matmul_survey.c ---- */

/* Fills in the balance, which starts as zeros, and then the lines, the sides' bits, the states and the time of a dot.
 * Returns how many entries are pending. */
size_t fpi_survey_factors(struct multimodular *job);

/* ---- matmul_primes.c ---- */

/* Centred residues are under 2^22 in size, so a sum of this many products, and one residue more, is under 2^52. */
enum { RUN = 256 };

/* Row-major tables for the conversions. M is the product of the primes. */
struct primes {
    double *primes, *inverses; /* p, and the centred 1 / (M / p) mod p */
    double *powers[2];         /* for each side, a row for each p: the centred residues of the digits' weights */
    double *cofactors;         /* a column for each p: the digits of M / p, and under them 1 / p */
    double *product;           /* the digits of M */
};

/* Chooses the primes and the digits for the try's widths. Returns false if it would need too many primes. */
bool fpi_plan_primes(struct try *try, int term_bits);

size_t fpi_table_bytes(const struct try *try);

/* `memory` has that many. The tables are unfinished if `stop` turns true. */
struct primes fpi_make_primes(const struct try *try, void *memory, const atomic_bool *stop);

/* A residue of an integer x with |x| <= 2^52, within p / 2 + 8 of zero in every rounding mode. */
static inline double fpi_centred(double x, double p, double reciprocal)
{
    const double offset = 1 << 30; /* makes the quotient positive, so that truncating it rounds down */
    return x - ((double)(int32_t)(x * reciprocal + (offset + 0.5)) - offset) * p;
}

/* Bits from `from` up of a number, which has zeros on both sides of its limbs. `bits` is under 64. */
static inline uint64_t fpi_digit_at(const mp_limb_t *limbs, size_t size, int64_t from, int bits)
{
    const size_t i = (size_t)(from >> 6);
    const uint64_t low = i < size ? limbs[i] : 0, high = i + 1 < size ? limbs[i + 1] : 0;
    return (low >> (from & 63) | high << 1 << (~from & 63)) & (((uint64_t)1 << bits) - 1);
}

/* ---- matmul_panels.c ---- */

/* Chooses the largest panels whose residues take at most `bytes`. Returns false if there are none. */
bool fpi_plan_panels(struct try *try, const size_t extents[AXES], size_t bytes);

/* What the smallest try takes. */
enum { LEAST_TRY_NANOSECONDS = 50000 };

/* All that a try allocates, and its wall time. */
size_t fpi_try_bytes(const struct try *try);
struct host_time fpi_try_time(const struct try *try, const size_t extents[AXES], struct blas_speed speed);

/* Rounds the pending entries that it can. Returns false, with nothing changed, if memory is short. */
bool fpi_run_try(struct multimodular *job, const struct try *try);

/* ---- matmul_entry.c ---- */

/* The exponent of the unit of an entry's integer. */
static inline int64_t fpi_entry_scale(const struct multimodular *job, const struct try *try, size_t row, size_t col)
{
    return job->sides[ROWS].lines[row].top + job->sides[COLS].lines[col].top -
           (int64_t)(try->widths[ROWS] + try->widths[COLS]);
}

/* An entry's integer is off by under 2^this units, or it is exact and this is -1. */
int64_t fpi_error_bits(const struct multimodular *job, const struct try *try, size_t row, size_t col);

/* Rounds an entry from its integer, in two's complement, and returns its new state. It overwrites `limbs`, and as many
 * after them. */
enum entry_state fpi_round_entry(struct evaluation *e, const struct multimodular *job, const struct try *try,
                                 size_t row, size_t col, mp_limb_t *limbs, size_t size);

/* ---- reduce.c ---- */

/* As fpi_cpu_reduce, for the `count` entries whose state is not DONE. */
void fpi_reduce_rest(const struct reduction *reduction, const uint8_t *states, size_t count);

#endif

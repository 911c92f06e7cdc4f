/* What the host and the kernels agree on: the stored format, launch parameters and flags. It is both C and CUDA C++. */
#ifndef FPA_ABI_PROTOCOL_H
#define FPA_ABI_PROTOCOL_H

#include "abi/dialect.h"

FPA_BEGIN_NAMESPACE

/* A float is a header, 2 * exponent + sign, and a significand of whole quads (16 bytes). The significand is in MPFR's
 * limb order with its leading bit at the top, and the bits under the precision are zero.
 *
 * If the exponent is EXPONENT_SPECIAL, the top 32 bits of the significand hold the kind, and the rest is undefined. */
enum { EXPONENT_MAX = (1 << 30) - 1, EXPONENT_MIN = -EXPONENT_MAX, EXPONENT_SPECIAL = EXPONENT_MIN - 1 };
enum kind { KIND_REGULAR, KIND_ZERO, KIND_TINY, KIND_INF, KIND_NAN, KINDS };

/* The top word holds KIND_NAN minus the kind, so that zeroed memory is NaN. */
#define STORED_KIND(kind) ((uint32_t)KIND_NAN - (uint32_t)(kind))

/* fpa.h's values. ir/op.c checks that they agree. */
enum mode { NEAREST_AWAY = -1, NEAREST_EVEN, TOWARD_ZERO, UPWARD, DOWNWARD, AWAY_FROM_ZERO };
enum flag { UNDERFLOWED = 1, OVERFLOWED = 2, MADE_NAN = 4, INEXACT = 8, OUT_OF_RANGE = 16, DIVIDED_BY_ZERO = 32 };
enum option_bit { UNDERFLOW_TO_ZERO = 1, POLE_IS_NAN = 2, TINY_IS_INFINITESIMAL = 4 };
enum { PUBLIC_FLAGS = 63, CLASS_OF_NAN = 0, CLASS_OF_POSITIVE_ZERO = 5 };

/* An elementary function works with this many bits more than any operand has. For an element that must fall back to the
 * CPU, its kernel raises UNDECIDED and no other flag. */
enum { FUNCTION_GUARD_BITS = 96, UNDECIDED = 1 << 7 };

/* Each thread of the host has these words on the device, in which its kernels set bits. */
enum { FLAG_WORD, RARE_WORD, REPORT_WORDS };

/* Plain calls and reductions report these, so that tests can show that they reach each branch. */
enum rare {
    RARE_FAR_ADDEND = 1 << 0,         /* add: the exponents differ by a limb or more */
    RARE_NEGATED_DIFFERENCE = 1 << 1, /* add: the top limbs did not tell which operand is larger */
    RARE_CANCELLATION = 1 << 2,       /* add: the whole top limb cancelled */
    RARE_QUOTIENT_CARRY = 1 << 3,     /* div: a digit overflowed into those before it */
    RARE_QUOTIENT_FIX = 1 << 4,       /* div: the last digit was one short */
    RARE_ROOT_CARRY = 1 << 5,         /* sqrt: a digit overflowed into those before it */
    RARE_ROOT_FIX = 1 << 6,           /* sqrt: the last digit was one short */
    RARE_EXACT_PRODUCT = 1 << 7,      /* mul, dot: a truncated product could not be rounded, and was redone in full */
    RARE_SHORT_PRODUCT = 1 << 8,      /* mul: trailing zeros decided whether a truncated product is exact */
    RARE_EXACT_FMA = 1 << 9,          /* fma: the high half did not decide it, and the whole product was used */
    RARE_EXACT_DIGITS = 1 << 10,      /* div, sqrt: an approximation could not be rounded, and was redone by digits */
    RARE_SHORT_RESULT = 1 << 11,      /* div, sqrt: trailing zeros showed that the result is exact */
    RARE_EXACT_REC_SQRT = 1 << 12,    /* rec_sqrt: exact products decided on which side of a breakpoint it is */
    RARE_ROOT_STEP = 1 << 13,         /* sqrtrem: the root of the top half was one short */
    RARE_UNREDUCED = 1 << 14,         /* an operand was not under its modulus */
    RARE_BARRETT_FIX = 1 << 15,       /* mulmod: the quotient was one too large */
    RARE_SPARSE_FIX = 1 << 16,        /* mulmod by a sparse prime: the folded product was out of range */
    RARE_MOVED_WINDOW = 1 << 17,      /* sum, dot: cancellation left too few bits, and the window moved down */
    RARE_BREAKPOINT = 1 << 18,        /* sum, dot: it was so near a breakpoint that only the side was left to find */
    RARE_ONE_ROUND = 1 << 19,         /* dot: it went to a kernel that tries one round, in registers */
    RARE_WIDER_ROUND = 1 << 20,       /* dot: that round failed Ziv's test, and was tried again with whole products */
    RARE_MORE_ROUNDS = 1 << 21,       /* dot: no single round decided it, and a warp did it again */
    RARE_MULTIMODULAR = 1 << 22,      /* matmul: the multimodular method rounded an entry */
    RARE_FAILED_ENTRY = 1 << 23,      /* matmul: it could not round an entry */
    RARE_MORE_PRIMES = 1 << 24        /* matmul: such an entry was tried again with more guard bits */
};

/* The algorithm for products, which also selects that for quotients and roots. See docs/internals/algorithms.md,
 * "Products", and integer-algorithms.md, "Engines". */
enum method {
    METHOD_EXACT,     /* every limb product, on the integer pipe; quotients and roots digit by digit */
    METHOD_TRUNCATED, /* in one lane, only the limb products that count; modular products are whole, and unrolled */
    METHOD_TENSOR,    /* on the tensor cores; quotients and roots by Newton's iteration */
    METHOD_SAMPLES,   /* powers by odd moduli on 52-bit samples in doubles; all else as METHOD_EXACT */
    METHOD_KARATSUBA, /* Montgomery products from three products of halves, in one lane; all else as METHOD_TRUNCATED */
    METHODS
};

/* How many 52-bit samples each lane needs for the group to hold its working width plus two bits. */
#define SAMPLE_COUNT(lanes, limbs) ((32 * (lanes) * (limbs) + 1) / (52 * (lanes)) + 1)

/* The widest integer and the widest modulus that a group of lanes holds. Wider ones are *huge*. */
enum { GROUP_BITS_MAX = 65536, GROUP_MODULUS_BITS_MAX = 32768 };

/* The type of an element. core/format.c describes each to the host. */
enum format {
    FORMAT_REAL,
    FORMAT_DOUBLE,
    FORMAT_FLOAT,
    FORMAT_UINT64,
    FORMAT_INT64,
    FORMAT_INT32,
    FORMAT_WORD,    /* 64 bits that are no number: a seed, a count */
    FORMAT_INVERSE, /* the reciprocal of a significand, with its guard limb in place of a header */
    FORMAT_INTEGER, /* whole quads, lowest first, with zeros over its width; it has no header */
    FORMAT_NATURAL, /* a 64-bit unsigned operand of an integer operation */
    FORMAT_MODULUS, /* a record of the fields below */
    FORMATS
};

/* What is known of all the moduli of an array. MODULUS_SM2 and MODULUS_P256 mean an array of 256 bits whose one modulus
 * is that curve's prime. */
enum modulus_kind { MODULUS_ANY, MODULUS_ODD, MODULUS_SM2, MODULUS_P256 };

/* A modulus m of Q quads is stored as a record. These fields start at multiples of Q quads, and do not depend on any
 * layout. The CPU back end uses only FIELD_VALUE. R is 2^w, where w is the width rounded up to a multiple of 64. */
enum modulus_field {
    FIELD_VALUE,
    FIELD_R_SQUARED,       /* R^2 mod m */
    FIELD_NEGATED_INVERSE, /* -1 / m mod R, if m is odd */
    FIELD_NORMALISED,      /* m, shifted left until the field's top bit is set: a fraction d */
    FIELD_RECIPROCAL,      /* a lower bound on 1 / (2 d), as a fraction of Q + 1 quads */
    MODULUS_FIELDS,
    MODULUS_EXTRA_QUADS = 2 /* the reciprocal's extra quad, and a last one that starts with m's bit length */
};

/* What OP_INT_PARITY gives. */
enum parity { PARITY_ODD, PARITY_EVEN, PARITY_ZERO };

/* Where an operand's elements are. The element in row i and column j has the index i * row_step + j * col_step in
 * `values`, `headers` and `ternary`. A stride of 0 broadcasts. */
struct place {
    void *values; /* significands or machine numbers; null if `constant` is the one value */
    uint32_t *headers;
    int8_t *ternary; /* null unless it is kept */
    int64_t row_step, col_step;
    const int64_t *positions; /* if not null, each element's index, in place of the strides; negative: no store */
    union {
        uint64_t quads;    /* of each significand */
        uint64_t constant; /* the bits of a machine number */
    };
};

/* In sums, a bit's *position* is its exponent of two plus this bias. So positions are positive, and 0 means none. */
#define POSITION_BIAS ((int64_t)1 << 60)

/* Selects the bits of one entry's terms from position `base` up to, but excluding, `ceiling`. */
struct bit_range {
    uint64_t entry;
    int64_t base, ceiling;
};

/* A *partial* is the result of summing a bit_range, as 64-bit words. PARTIAL_REST is a position that bounds each term's
 * bits under the range, or 0 if there are none. PARTIAL_KINDS is the terms' set of term_bit. From PARTIAL_SUM on is the
 * sum of their bits in the range, in two's complement. */
enum { PARTIAL_REST, PARTIAL_KINDS, PARTIAL_SUM };

/* How a kernel reaches its arrays. */
enum access {
    ACCESS_GRID,  /* by row and column, or by a table of positions */
    ACCESS_ROW,   /* there is one row */
    ACCESS_STAGED /* one row, moved through shared memory so that accesses to long slices coalesce */
};

/* The largest stride of a staged operand. It keeps the offsets of a warp's words within 31 bits. */
enum { MAX_STAGED_STEP = 1 << 14 };

/* A kernel's parameter is this, and then a place for each operand. */
struct launch_header {
    uint64_t first, end; /* the elements to compute, in row-major order */
    uint64_t cols;
    uint32_t *flags;     /* one word, into which kernels OR enum flag and enum rare */
    uint32_t *tables;    /* for exponentiation: a table of powers for each group of the grid */
    int32_t prec, mode;  /* of a plain call's result */
    int32_t second_prec; /* of its last result, for operations that have two */
    uint32_t options;    /* a set of enum option_bit */

    /* For elementary functions: their tables of constants; and the count of elements that fall back to the CPU,
     * followed by their indices. */
    const uint32_t *constants;
    uint64_t *undecided;

    int32_t second_mode; /* of a plain call's second result */
};

enum { MOVE_THREADS = 256 };

/* The parameter of launch/move.cuh. It gathers `count` elements, of `words` 32-bit words each, from array.positions
 * into `packed`, or if `scatters` is set copies them the other way. */
struct move_launch {
    struct place array, packed;
    uint64_t count, words;
    uint32_t scatters;
};

/* In a recorded loop's parameter this follows the launch_header, instead of the places. */
struct loop_header {
    uint64_t first_pass, end_pass; /* the iterations of the outermost loop that this launch runs */
    /* Null, unless later launches must know which elements have broken out of the loop. Then it points to a word that
     * is set if any element is still running, followed by a byte for each element that is set if it has broken out. */
    uint32_t *stopped;
    /* A place for each operand, and then 64-bit words: the counts of nested loops, and the slides of moving views. If
     * this is null, the table follows in the parameter itself. */
    const struct place *table;
};

FPA_END_NAMESPACE

#endif

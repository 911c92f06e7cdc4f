/* Work along the lines of an array, and on indices: what the host and the kernels agree on. It is both C and CUDA C++.
 * docs/internals/matrix-algorithms.md, "Along lines", has the methods. */
#ifndef FPA_ABI_LINES_H
#define FPA_ABI_LINES_H

#include "abi/shape.h"
#include "abi/special.h"

FPA_BEGIN_NAMESPACE

/* Sorting gives 64-bit integers: each element's number in its line, or its position in the storage. */
enum sweep_kind { RUNNING_SUM, PRODUCT_OF_LINE, NORM_OF_LINE, SORTED_NUMBERS, SORTED_POSITIONS };

/* The set of term_bit for which judge_terms gives the kind and sign of a line's result. `terms` is that of the line,
 * and `negative` the sign of its product. */
FPA_DEVICE uint32_t terms_of_result(int kind, uint32_t terms, uint32_t negative, uint32_t options)
{
    if (kind == RUNNING_SUM) return terms;
    const uint32_t sizes = (terms | terms >> 1) & 0x155; /* as if all were positive */
    if (kind == NORM_OF_LINE) return sizes & term_bit(KIND_INF, 0) ? term_bit(KIND_INF, 0) : sizes;
    uint32_t product = KIND_REGULAR;
    for (uint32_t factor = KIND_ZERO; factor < KINDS; factor++)
        if (sizes & term_bit(factor, 0)) product = look_up(product_kinds, product, factor, options);
    return term_bit(product, negative);
}

/* A float with a greater key comes later. Regular floats with one key may differ under the top word. */
FPA_DEVICE int64_t sort_key(uint32_t header, uint32_t top_word, uint32_t options)
{
    const int64_t exponent = ((int32_t)header >> 1) - (int64_t)EXPONENT_SPECIAL;
    const int64_t infinity = (int64_t)1 << 62;
    int64_t size = exponent << 31 | (top_word & 0x7fffffff);
    if (exponent == 0) {
        const uint32_t kind = kind_as_operand(STORED_KIND(top_word), options);
        if (kind == KIND_NAN) return infinity + 1;
        size = kind == KIND_INF ? infinity : kind == KIND_TINY;
    }
    return header & 1 ? -size : size;
}

FPA_DEVICE bool is_key_of_regular(int64_t key)
{
    const int64_t size = key < 0 ? -key : key;
    return size > 1 && size < (int64_t)1 << 62;
}

struct sort_item {
    int64_t key;
    uint64_t number;
};

/* An array as lines. Its place has no strides. */
struct lined {
    struct place place;
    struct shape starts; /* of the lines */
    int64_t step;        /* along each */
};

/* The extra words of a partial result, after its significand. */
enum { PARTIAL_EXTRA_WORDS = 4 };

/* The parameter of reduce/fold.cuh. Each group takes one *chunk* of one line's items. */
struct fold_launch {
    struct launch_header header;
    struct lined r, x;
    uint64_t lines, items, chunk, chunks; /* the items of a line and of a chunk, and the chunks of a line */
    uint32_t *partials;                   /* the items, or null if they are x's elements */
    uint32_t *totals;                     /* a partial result for each chunk, or null if a line is one chunk */
    uint32_t *undecided;                  /* a word that is set if any line is, and then a word for each line */
    int32_t term_bits;                    /* a line has under 2^term_bits elements */
    uint32_t lines_first;                 /* neighbouring groups take neighbouring lines, and not chunks */
};

enum { SORT_THREADS = 256, SORT_RUN = 8 };

/* The parameter of reduce/sort.cuh. Each thread makes SORT_RUN items of `to`, in which runs of twice `run` are in
 * order. The first launch has a `run` of 0, and the last has no `to`, but writes r. */
struct sort_launch {
    struct lined r, x;
    uint64_t lines, length, run;
    const struct sort_item *from;
    struct sort_item *to;
    int64_t origin; /* x's first position, or -1 for numbers */
    uint32_t options;
};

/* Where the butterfly with number j of a pass reads and writes, in a line of 2^log_length elements, and its twiddle
 * factor. docs/internals/complex.md, "The FFT", has the method. */
struct butterfly {
    uint64_t from[2], to[2];
    uint64_t cosine, sine; /* positions in a table of cos(2 pi k / length), for k up to a quarter of the length */
    bool cosine_is_negative;
    bool is_one, is_minus_i; /* the factor is one of these, and no product is made */
};

/* `reversed` is 2 j with its log_length bits in reverse order. Only the first pass, whose span is 1, reads there. */
FPA_DEVICE struct butterfly butterfly_of(uint64_t j, uint64_t reversed, int log_length, int log_span)
{
    const uint64_t span = (uint64_t)1 << log_span, half = (uint64_t)1 << (log_length - 1), quarter = half / 2;
    const uint64_t k = j & (span - 1), first = 2 * j - k, angle = k << (log_length - 1 - log_span);
    const bool is_past = angle > quarter;
    const struct butterfly b = {{span == 1 ? reversed : first, span == 1 ? reversed + half : first + span},
                                {first, first + span},
                                is_past ? half - angle : angle,
                                is_past ? angle - quarter : quarter - angle,
                                is_past,
                                k == 0,
                                2 * k == span};
    return b;
}

/* The parameter of reduce/butterflies.cuh. Each group makes one butterfly. The header has the precisions of r's parts.
 */
struct butterfly_launch {
    struct launch_header header;
    struct lined r[2], x[2];
    struct place cosines;
    int32_t log_length, log_span, prec; /* the last is that of the cosines and the products */
};

/* What to do about equal indices: nothing; give all but the last the position -1; or note a clash, unless their numbers
 * differ only in the axes of the iterations. */
enum repeats { REPEATS_ALLOWED, LAST_WINS, REPEATS_CLASH };

/* The words of a locating's result. Each fault is the complement of the number of an index that has it, or 0: of the
 * first that is outside, and of one that clashes. The positions follow, if they are wanted. */
enum { INDEX_OUTSIDE, INDEX_CLASHES, INDEX_FAULTS };

enum locate_step { LOCATE_BEGIN, LOCATE_CLAIM, LOCATE_END };

/* The parameter of launch/locate.cuh. Index number i belongs to the element i / passes. */
struct locate_launch {
    const uint64_t *index; /* each is two words */
    struct shape index_shape, target;
    int64_t origin;
    uint64_t count, limit, passes;
    uint64_t *owners; /* a word for each element of the target, unless repeats are allowed */
    uint64_t *faults;
    int64_t *positions; /* or null */
    int32_t repeats, step;
};

FPA_END_NAMESPACE

#endif

/* What the host and the kernel of a loop body agree on. It is both C and CUDA C++. See docs/internals/bodies.md. */
#ifndef FPA_ABI_BODY_H
#define FPA_ABI_BODY_H

#include "abi/protocol.h"

FPA_BEGIN_NAMESPACE

enum { BODY_ARGUMENTS_MAX = 32, BODY_PREC_MAX = 65536 };

/* Operations whose numbers all have at most this many bits can use a layout of that width. */
enum { NARROW_BITS = 128 };

/* Each iteration has a byte. A launch runs those that are pending, and marks those that leave before their end. */
enum iteration_state { ITERATION_PENDING, ITERATION_DONE, ITERATION_FOR_HOST, ITERATION_NEEDS_MORE };

/* Why an iteration left. The report keeps the last of this order that occurred. */
enum leaving {
    LEFT_FOR_MORE,     /* another kernel, or more room in an element, would serve it */
    LEFT_FOR_VALUE,    /* it met a value, a mode or a precision that the kernel cannot handle */
    LEFT_FOR_CALL,     /* it made a call that has no kernel; the detail is that call's number in the translation */
    LEFT_FOR_INDEX,    /* the detail is the argument whose bounds it passed, or NO_ARGUMENT */
    LEFT_WRITING_INPUT /* the detail is that argument */
};
enum { DETAIL_BITS = 16, NO_ARGUMENT = BODY_ARGUMENTS_MAX };

/* In place of an index, for a pointer that is in no array to begin with. */
#define NO_INDEX ((int64_t)1 << 62)

/* Precisions over 2^(k - 1) and up to 2^k are of class k. */
enum { PREC_CLASSES = 17 };

/* It starts as zeros. */
struct body_report {
    uint64_t left, left_after_writing; /* counts of iterations */
    uint64_t cause;                    /* an enum leaving, over DETAIL_BITS of detail */
    uint64_t strays, stray_iteration;  /* how many were LEFT_FOR_INDEX, and of the first: */
    int64_t stray_index, stray_argument;

    /* Of those that ran to their end: */
    uint32_t flags;
    uint64_t widest;    /* the highest precision that a variable was given */
    uint64_t narrowest; /* in a survey: BODY_PREC_MAX less the lowest */

    /* Of those that were LEFT_FOR_MORE: how many, and the most that they asked for. A survey reports this of all. */
    uint64_t needy, arena_bytes, room_bits;
    uint64_t varied; /* not 0 if one wanted a second precision for its variables */
    uint64_t class_count[PREC_CLASSES], class_widest[PREC_CLASSES];
};

/* The top word of an element that the stored format cannot hold. Its exponent is EXPONENT_SPECIAL. */
#define STORED_ABSENT 0xffffffffU

/* An element of an array whose precisions differ or may change. Its significand is at the top of its quads. */
struct body_slot {
    uint64_t first; /* in quads */
    uint32_t quads;
    int32_t prec;
};

/* In a kernel's settings, in place of an array's precision: the kernel takes it from the operand. */
enum { RUN_TIME_PREC = BODY_PREC_MAX + 1 };

struct body_operand {
    void *values; /* significands, plain data, or a record */
    uint32_t *headers;
    struct body_slot *slots;
    uint64_t count; /* of floats; of bytes of data; or the bits of a number */
    int64_t prec;   /* of all its floats, or 0 if each has a slot */
};

/* A constant is a significand of the working width, rounded toward zero, and then a quad with these words. */
enum { CONSTANT_TAIL, CONSTANT_EXPONENT, CONSTANT_NEGATIVE, CONSTANT_KIND };

/* The first constants. A body's literals follow them. */
enum { CONSTANT_PI, CONSTANT_LOG2, CONSTANT_EULER, CONSTANT_CATALAN, NAMED_CONSTANTS };

struct body_context {
    uint64_t first, end; /* the iterations of this launch */
    uint32_t per_warp;   /* how many of them a warp takes */
    int32_t default_mode;
    int64_t default_prec, emin, emax;
    struct body_report *report;
    uint8_t *states;
    const uint32_t *tables; /* of the elementary functions */
    const uint32_t *constants;

    /* All plain data lies in one block, with the inputs first. */
    uint64_t block, input_bytes, block_bytes;
};

struct body_launch {
    struct body_context context;
    struct body_operand operands[BODY_ARGUMENTS_MAX];
};

/* A thread's own words of shared memory. */
enum body_word {
    WORD_FLAGS,
    WORD_INEXACT, /* apart from the other flags, so that raising it is a plain store */
    WORD_WROTE,
    WORD_WIDEST,
    WORD_STEPS, /* of a survey */
    WORD_ARENA_USED,
    WORD_ARENA,
    WORD_ARENA_HIGH,
    WORD_EMIN, /* of a body that sets its exponent range */
    WORD_EMAX,
    BODY_WORDS
};

/* The parameter of body/copies.cuh. */
enum { COPY_THREADS = 256 };
struct copy_launch {
    struct place to, from;
    uint64_t count;
    uint32_t *flags;
    uint32_t width; /* of integers */
};

FPA_END_NAMESPACE

#endif

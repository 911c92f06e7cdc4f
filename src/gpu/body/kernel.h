/* Chooses, builds and keeps the kernels of a loop body. This thread's device is current. */
#ifndef FPA_GPU_BODY_KERNEL_H
#define FPA_GPU_BODY_KERNEL_H

#include "gpu/body/source.h"

/* What a body's iterations ask of a kernel. The text does not tell, so runs find it out, and the body remembers it. */
struct needs {
    uint64_t key;      /* of the arguments that it was found for; 0 if it is still unknown */
    int bits;          /* the highest precision of a variable */
    int arena_bytes;   /* of variable-length arrays */
    int room_bits;     /* that the elements of a written host array must have room for */
    int confirmations; /* by later surveys, for other numbers among the arguments */
    bool narrow;       /* a variable has at most NARROW_BITS */
    bool uniform;      /* all have `bits` */
    uint32_t named;    /* a bit for each integer argument that was `bits`, which the kernel then takes as a constant */
};

struct needs fpi_recall_needs(struct body *body);
void fpi_remember_needs(struct body *body, struct needs needs);

/* Whether the body gives any variable a precision. */
bool fpi_has_variables(const struct translation *body);

/* The bytes of a local mpfr_t in one lane. */
static inline int fpi_number_bytes(const struct plan *plan)
{
    return 16 * ((plan->limbs + 3) / 4 + 1);
}

/* The most bytes of local variables that a thread may have. */
size_t fpi_frame_limit(void);

/* Completes settings whose arguments and flags are set, for `count` iterations on numbers of up to `bits`. */
fpa_status_t fpi_plan_body(const struct translation *body, struct body_settings *settings, int bits, int arena_bytes,
                           size_t count);

struct body_kernel {
    struct body_settings settings;
    void *code;
    size_t shared; /* bytes for a block */
    int resident;  /* blocks of an SM */
    const uint32_t *tables, *constants;
};

/* The kernel may take fewer precisions as constants than the settings do. A body that the compiler has refused is
 * refused again at once. */
fpa_status_t fpi_body_kernel(struct body *body, const struct body_settings *settings,
                             const struct body_kernel **kernel);

#endif

/* The text of the kernel for an op list. It is only glue: constants, and one call for each operation. No text of a
 * user's enters it. Texts and tables are from malloc. */
#ifndef FPA_GPU_JIT_SOURCE_H
#define FPA_GPU_JIT_SOURCE_H

#include "gpu/jit/plan.h"

/* What a kernel knows of an operand. */
struct type {
    uint8_t format;
    uint8_t kind;  /* of a modulus */
    uint16_t size; /* the working widths of an integer, 0 if it is unwanted; or the limbs of a modulus's R */
};

struct type fpi_type_of(const struct operand *operand, const struct plan *plan);

/* All that decides the kernel of a plain call, whose precisions, mode and options come with the launch. It has no
 * padding, so its bytes can be compared. */
struct recipe {
    struct plan plan;
    int code;
    struct type types[MAX_OPERANDS];
};

fpa_status_t fpi_plain_source(const struct recipe *recipe, char **source);

/* All that decides a kernel of work.h, which has no op list. It has no padding either. */
enum { MOST_ARGUMENTS = 10 };
struct grid_recipe {
    const char *file, *parameter;
    char call[88]; /* with zeros to its end */
    int most_threads, resident, arguments[MOST_ARGUMENTS];
};

fpa_status_t fpi_grid_source(const struct grid_recipe *recipe, char **source);

/* The recipe's call with its arguments, which also serves as the kernel's name. */
void fpi_grid_call(const struct grid_recipe *recipe, char *call, size_t size);

/* The name of any other kernel: what it does, and its layout. */
void fpi_name_kernel(char *name, size_t size, const char *job, const struct plan *plan);

/* Where the code of a loop's operations goes. Each is slower to run and quicker to compile than the one before. */
enum inlining { IN_LINE, COPY_FOR_EACH_ROUNDING, COPY_FOR_EACH_OPERATION };

/* The most places that fit a kernel's parameter. */
enum { NEAR_PLACES = 64 };

/* In a loop's kernel precisions, modes and options are constants. Counts, slides and all but the smallest machine
 * numbers come with the launch, so that loops which differ only in those share a kernel. */
struct loop_source {
    char *text;
    struct place *table; /* room for a place for each operand, and then words, two to a place */
    int places;
    int wrong_word;  /* -1, or the word that is to hold the address for report_wrong_coefficient */
    bool elementary; /* it may leave elements to the host */
    bool breaks;     /* out of the outer loop, as such an element does */
};

fpa_status_t fpi_loop_source(const struct op_list *list, const struct plan *plan, enum inlining inlining,
                             struct loop_source *source);

static inline int64_t *fpi_loop_word(struct place *table, const struct op_list *list, int word)
{
    struct place *place = &table[list->operand_count + word / 2];
    return word % 2 ? &place->col_step : &place->row_step;
}

#endif

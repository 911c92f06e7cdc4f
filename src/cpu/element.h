/* One thread's work on the elements of an op list. The thread first lowers the list to *steps*, each a function with
 * the addresses of its values, and then takes one element after another through them. */
#ifndef FPA_CPU_ELEMENT_H
#define FPA_CPU_ELEMENT_H

#include "core/thread.h"
#include "cpu/cpu.h"
#include "cpu/integer/integer.h"

/* What the threads share. */
struct job {
    const struct op_list *list;
    struct selection selection;
    const atomic_bool *stop;
};

/* A worker's state of an operand. */
struct slot {
    struct value value;  /* a view of its element, or a temporary over the worker's limbs */
    struct value result; /* for a float that goes to memory: over the worker's limbs, since a source may overlap it */
    const struct operand *operand;
    struct place place;
    ptrdiff_t position;       /* of the element in the place, before it slides */
    struct slot *next_moving; /* in the worker's list of those whose position depends on the element */
    size_t loaded_in;         /* while lowering: the stretch of steps in which `value` was last loaded */
    bool is_set;              /* while lowering: a step so far gives it a value on every path */
};

struct worker;
struct step;

/* Returns the step to run next. */
typedef const struct step *fpi_step(struct worker *w, const struct step *step);

struct step {
    fpi_step *run;
    const struct op *op;
    fpa_rm_t mode;
    int level; /* of the loop that it is in, where 0 is the outer loop */
    union {
        struct { /* an operation */
            struct value *r, *second;
            const struct value *sources[MAX_SOURCES];
            struct twin twin;
        };
        struct { /* a load or a store */
            struct slot *slot;
            int levels; /* that it slides with */
            const ptrdiff_t *slides;
            const struct value *index; /* for an array that is reached by one */
        };
        struct { /* the start or the end of a loop, or a break */
            const struct value *condition;
            const struct step *const *exit; /* of a break: its loop's `target` */
            const struct step *target;      /* of a start, the step after the loop; of an end, the loop's first */
            uint64_t first_pass, end_pass;
        };
    };
};

struct worker {
    const struct job *job;
    struct evaluation e;
    struct integer_scratch scratch;
    uint64_t passes[LEVELS];
    void *memory;
    const struct step *steps, *end; /* null until the first element */
    struct slot *moving;
};

/* ---- element.c ---- */

/* `memory` has fpi_worker_bytes. The worker's end returns the flags that it has raised. */
void fpi_begin_worker(struct worker *w, const struct job *job, void *memory);
unsigned fpi_end_worker(struct worker *w);

/* Takes elements first to end - 1 of the selection through all their iterations, each with its values in cache. */
void fpi_run_elements(struct worker *w, size_t first, size_t end);

fpi_step fpi_load_float, fpi_load_sliding_float, fpi_load_integer, fpi_load_machine_number, fpi_store_value,
    fpi_store_result, fpi_store_scattered, fpi_load_by_index, fpi_store_by_index, fpi_forget, fpi_raise;
fpi_step fpi_begin_loop, fpi_end_loop, fpi_break_if;

/* ---- lower.c ---- */

/* The bytes of a worker's slots, steps and limbs. */
size_t fpi_worker_bytes(const struct op_list *list);

/* The most that a plain call without huge integers needs. */
enum {
    PLAIN_WORKER_BYTES =
        MAX_OPERANDS * sizeof(struct slot) + (MAX_OPERANDS + 2) * sizeof(struct step) + MAX_RESULTS * FPA_PREC_MAX / 8
};

/* Sets the worker's steps, and loads the operands that are the same for all elements. */
void fpi_lower(struct worker *w);

/* ---- operation_steps.c ---- */

/* Completes a step whose op and values are set. */
void fpi_choose_step(struct step *step);

/* ---- rows.c ---- */

/* Whether fpi_run_rows can take the list: a plain call on floats whose regular sources may go straight to MPFR. */
bool fpi_has_rows(const struct op_list *list);
void fpi_run_rows(struct worker *w, size_t first, size_t end);

#endif

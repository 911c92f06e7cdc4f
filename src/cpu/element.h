/* One thread's work on the elements of an op list. */
#ifndef FPA_CPU_ELEMENT_H
#define FPA_CPU_ELEMENT_H

#include "core/thread.h"
#include "cpu/cpu.h"
#include "cpu/integer.h"
#include "ir/control.h"

/* What the threads share. */
struct job {
    const struct op_list *list;
    struct selection selection;
    struct place *places; /* for each operand */
    struct twin *twins;   /* for each op; null unless its regular sources may go straight to MPFR */
    const atomic_bool *stop;
};

struct worker {
    const struct job *job;
    struct evaluation e;
    struct integer_scratch scratch;
    struct control control;
    struct value *values; /* one for each operand */
    size_t selected;      /* the element's number in the selection */
};

/* The bytes of a worker's values, and then of its temporaries' limbs. */
size_t fpi_worker_bytes(const struct op_list *list);

/* `memory` has that many. The worker's end returns the flags that it has raised. */
void fpi_begin_worker(struct worker *w, const struct job *job, void *memory);
unsigned fpi_end_worker(struct worker *w);

/* Takes an element of the selection through all its iterations, with its values in cache. */
void fpi_run_element(struct worker *w, size_t selected);

/* rows.c: elements first to end - 1 of a plain call that has a twin. */
void fpi_run_rows(struct worker *w, size_t first, size_t end);

#endif

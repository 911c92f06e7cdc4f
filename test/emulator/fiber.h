/* Fibers: stacks that one thread runs by turns. */
#ifndef FPA_EMULATOR_FIBER_H
#define FPA_EMULATOR_FIBER_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* swapcontext is portable, but makes a system call for each switch. */
#if !defined(__x86_64__) && !defined(FIBER_UCONTEXT)
#define FIBER_UCONTEXT
#endif
#ifdef FIBER_UCONTEXT
#include <ucontext.h>
#endif

/* Under memcheck, the tests of secrets mark them as undefined. It must know of the stacks. */
#if __has_include(<valgrind/memcheck.h>)
#include <valgrind/memcheck.h>
#else
#define VALGRIND_STACK_REGISTER(start, end) 0
#endif

/* A zeroed fiber can stand for the thread's own stack. */
struct fiber {
#ifdef FIBER_UCONTEXT
    ucontext_t context;
    uint32_t message;
#else
    void *context; /* the stack pointer */
#endif
    char *mapping;

    /* For AddressSanitizer. */
    const void *stack;
    size_t stack_size;
    void *fake_stack;
    struct fiber *resumed_by;
};

/* The next switch to the fiber will call `body`, which must call fpi_fiber_began first and never return.
 * Whatever the fiber was doing is dropped. False if there is no memory for a stack. */
bool fpi_fiber_start(struct fiber *fiber, void (*body)(void));
void fpi_fiber_began(struct fiber *fiber);

/* Suspends `from`, which is running, and resumes another fiber, whose own switch then returns `message`.
 * It is fastest as a tail call. */
uint32_t fpi_fiber_switch(struct fiber *from, struct fiber *to, uint32_t message);

void fpi_fiber_free(struct fiber *fiber);

#endif

#include "fiber.h"

#include <sys/mman.h>

#if defined(__has_feature) && !defined(__SANITIZE_ADDRESS__)
#if __has_feature(address_sanitizer)
#define __SANITIZE_ADDRESS__
#endif
#endif

/* Only the pages that a fiber touches take memory. The guard is a multiple of every page size. */
enum { GUARD_SIZE = 64 << 10, STACK_SIZE = 2 << 20, CACHE_LINE = 64, PAGE = 4096 };

#ifdef __SANITIZE_ADDRESS__
#include <sanitizer/asan_interface.h>

static void announce_departure(struct fiber *from, struct fiber *to)
{
    to->resumed_by = from;
    __sanitizer_start_switch_fiber(&from->fake_stack, to->stack, to->stack_size);
}

/* This is also how the bounds of the thread's own stack are learnt. */
static void announce_arrival(struct fiber *fiber)
{
    __sanitizer_finish_switch_fiber(fiber->fake_stack, &fiber->resumed_by->stack, &fiber->resumed_by->stack_size);
}

static void forget_frames(struct fiber *fiber)
{
    __asan_unpoison_memory_region(fiber->mapping + GUARD_SIZE, STACK_SIZE);
}
#else
#define announce_departure(from, to) ((void)(from), (void)(to))
#define announce_arrival(fiber) ((void)(fiber))
#define forget_frames(fiber) ((void)(fiber))
#endif

#ifdef FIBER_UCONTEXT
static bool make_context(struct fiber *fiber, char *stack, size_t size, void (*body)(void))
{
    if (getcontext(&fiber->context) != 0) return false;
    fiber->context.uc_stack = (stack_t){.ss_sp = stack, .ss_size = size};
    fiber->context.uc_link = NULL;
    makecontext(&fiber->context, body, 0);
    return true;
}

static uint32_t swap_context(struct fiber *from, struct fiber *to, uint32_t message)
{
    to->message = message;
    (void)swapcontext(&from->context, &to->context);
    return from->message;
}
#else
enum { SAVED_REGISTERS = 6 };

/* Saves the registers that the System V ABI has a callee keep, but for the floating-point modes: no lane sets them.
 *
 * It ends with a jump, since `ret` would be predicted to go where this lane has stopped, and the next lane is still at
 * the stop before. A jump is predicted to go where it went last, which is right for all lanes of a round but one. */
uint32_t fpi_swap_stacks(void **from, void *to, uint32_t message);
__asm__(".pushsection .text\n"
        ".globl fpi_swap_stacks\n"
        ".hidden fpi_swap_stacks\n"
        ".type fpi_swap_stacks, @function\n"
        ".p2align 4\n"
        "fpi_swap_stacks:\n"
        "    push %rbp; push %rbx; push %r12; push %r13; push %r14; push %r15\n"
        "    mov %rsp, (%rdi)\n"
        "    mov %rsi, %rsp\n"
        "    pop %r15; pop %r14; pop %r13; pop %r12; pop %rbx; pop %rbp\n"
        "    mov %edx, %eax\n"
        "    pop %rcx\n"
        "    jmp *%rcx\n"
        ".size fpi_swap_stacks, . - fpi_swap_stacks\n"
        ".popsection\n");

/* Lays out the stack as if `body` had been called from address 0, and had at once been suspended. */
static bool make_context(struct fiber *fiber, char *stack, size_t size, void (*body)(void))
{
    uintptr_t *top = (uintptr_t *)(stack + size);
    *--top = 0;
    *--top = (uintptr_t)body;
    for (int i = 0; i < SAVED_REGISTERS; i++) *--top = 0;
    fiber->context = top;
    return true;
}

static uint32_t swap_context(struct fiber *from, struct fiber *to, uint32_t message)
{
    return fpi_swap_stacks(&from->context, to->context, message);
}
#endif

static bool map_stack(struct fiber *fiber)
{
    char *mapping = mmap(NULL, GUARD_SIZE + STACK_SIZE, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_STACK, -1, 0);
    if (mapping == MAP_FAILED) return false;
    if (mprotect(mapping + GUARD_SIZE, STACK_SIZE, PROT_READ | PROT_WRITE) != 0) {
        munmap(mapping, GUARD_SIZE + STACK_SIZE);
        return false;
    }
    fiber->mapping = mapping;
    (void)VALGRIND_STACK_REGISTER(mapping + GUARD_SIZE, mapping + GUARD_SIZE + STACK_SIZE);
    return true;
}

bool fpi_fiber_start(struct fiber *fiber, void (*body)(void))
{
    if (!fiber->mapping && !map_stack(fiber)) return false;
    forget_frames(fiber);

    /* Lanes run at the same depth. Were their tops not staggered, they would all compete for the same cache sets. */
    static _Thread_local size_t started;
    const size_t stagger = started++ * 7 * CACHE_LINE % PAGE;
    fiber->stack = fiber->mapping + GUARD_SIZE;
    fiber->stack_size = STACK_SIZE;
    return make_context(fiber, fiber->mapping + GUARD_SIZE, STACK_SIZE - stagger, body);
}

void fpi_fiber_began(struct fiber *fiber)
{
    announce_arrival(fiber);
}

uint32_t fpi_fiber_switch(struct fiber *from, struct fiber *to, uint32_t message)
{
    announce_departure(from, to);
    const uint32_t reply = swap_context(from, to, message);
    announce_arrival(from);
    return reply;
}

void fpi_fiber_free(struct fiber *fiber)
{
    if (!fiber->mapping) return;
    forget_frames(fiber);
    munmap(fiber->mapping, GUARD_SIZE + STACK_SIZE);
    fiber->mapping = NULL;
}

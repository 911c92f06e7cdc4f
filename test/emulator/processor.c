/* A warp runs in rounds. In a round each lane runs to its next stop, leaves its operands and switches to its neighbour.
 * The last lane begins the next round, in the other direction. So a collective costs one switch a lane, and a lane that
 * reads another's memory with no sync between them is too early in one of the two directions.
 *
 * A warp runs until it exits or reaches a barrier. The warps of a block take their turns back and forth as well.
 */
#include "processor.h"

#include <pthread.h>
#include <setjmp.h>
#include <stdlib.h>
#include <string.h>

#include "cpu/integer/secret_field.h"
#include "fiber.h"

enum stop { NO_STOP, SHUFFLE, BALLOT, ANY, SYNC_WARP, MATRIX_PRODUCT, SYNC_BLOCK, EXIT };

static const char *const stop_names[] = {
    [SHUFFLE] = "is at a shuffle",
    [BALLOT] = "is at a ballot",
    [ANY] = "is at an any-vote",
    [SYNC_WARP] = "is at a warp sync",
    [MATRIX_PRODUCT] = "is at a matrix product",
    [SYNC_BLOCK] = "is at a block barrier",
    [EXIT] = "has exited",
};

/* What the lanes leave in one round. */
struct operands {
    uint32_t votes;
    uint32_t values[WARP_LANES];
    uint32_t a[WARP_LANES][4], b[WARP_LANES][2];
};

struct lane {
    struct fiber fiber;
    const uint32_t *result; /* of its stop, among the round's operands */
    uint32_t thread;
    uint32_t chain; /* the ticket of the last carry chain to begin */
    jmp_buf end;    /* of its kernel */
};

struct processor {
    _Alignas(64) char parameter[EMULATOR_PARAMETER_MAX]; /* of the launch */

    /* The running warp. Lanes read the last round's operands while they leave this round's. */
    struct lane *running, *first, *last;
    int step;       /* from a lane to the next: 1 or -1 */
    enum stop stop; /* of the round's first lane */
    unsigned round;
    struct operands operands[2];

    /* The launch. */
    const struct emulated_kernel *kernel;
    uint32_t *shared;
    uint32_t block;
    bool faulted;

    /* Between launches, this many lanes wait at the top of their loop. */
    unsigned ready;
    struct fiber host;
    struct lane lanes[BLOCK_THREADS_MAX];
};

static _Thread_local struct processor *processor;

void (*fpi_emulator_block_ended)(const void *shared, size_t bytes);

/* ---- On a lane's stack ---- */

/* The cause has been stated. The lanes are left where they are. */
static void abandon_launch(struct processor *p)
{
    p->faulted = true;
    fpi_fiber_switch(&p->running->fiber, &p->host, 0);
}

static void fault(const char *what)
{
    struct processor *p = processor;
    fpi_set_cause("device fault in block %u: thread %u %s", p->block, p->running->thread, what);
    abandon_launch(p);
}

static void state_unreached(const struct processor *p, uint32_t one, enum stop its_stop, uint32_t other, enum stop stop)
{
    fpi_set_cause("device fault in block %u: a collective is never reached: thread %u %s, but thread %u %s", p->block,
                  one, stop_names[its_stop], other, stop_names[stop]);
}

static void begin_round(struct processor *p, struct lane *first, int step)
{
    p->running = p->first = first;
    p->last = first + (WARP_LANES - 1) * step;
    p->step = step;
    p->stop = NO_STOP;
    p->operands[++p->round % 2].votes = 0;
}

/* Returns the lane's result, when every lane that the stop names has reached it. */
static inline uint32_t stop_at(struct processor *p, enum stop stop)
{
    struct lane *lane = p->running;
    if (p->stop == NO_STOP) p->stop = stop;
    if (p->stop != stop) {
        state_unreached(p, p->first->thread, p->stop, lane->thread, stop);
        abandon_launch(p);
    } else if (lane != p->last) {
        p->running = lane + p->step;
        return fpi_fiber_switch(&lane->fiber, &p->running->fiber, *p->running->result);
    } else if (stop == SYNC_BLOCK || stop == EXIT) {
        fpi_fiber_switch(&lane->fiber, &p->host, 0);
    } else {
        begin_round(p, lane, -p->step);
    }
    return *lane->result;
}

static void run_lane(void)
{
    struct processor *p = processor;
    fpi_fiber_began(&p->running->fiber);
    if (_setjmp(p->running->end)) stop_at(p, EXIT);
    for (;;) {
        p->kernel->run(p->parameter);
        stop_at(p, EXIT);
    }
}

static void exit_thread(void)
{
    _longjmp(processor->running->end, 1);
}

static uint32_t thread_index(void)
{
    return processor->running->thread;
}

static uint32_t block_index(void)
{
    return processor->block;
}

static uint32_t *shared_memory(void)
{
    return processor->shared;
}

static uint32_t shuffle(uint32_t value, uint32_t source, int width)
{
    struct processor *p = processor;
    const uint32_t lane = p->running->thread % WARP_LANES, within = (uint32_t)width - 1;
    if (within >= WARP_LANES || (within & (within + 1)) != 0) fault("shuffled with a width that is not 1, 2, 4 ... 32");
    uint32_t *values = p->operands[p->round % 2].values;
    values[lane] = value;
    p->running->result = &values[(lane & ~within) | (source & within)];
    return stop_at(p, SHUFFLE);
}

static uint32_t gather_votes(bool vote, enum stop stop)
{
    struct processor *p = processor;
    uint32_t *votes = &p->operands[p->round % 2].votes;
    *votes |= (uint32_t)vote << p->running->thread % WARP_LANES;
    p->running->result = votes;
    return stop_at(p, stop);
}

static uint32_t ballot(bool vote)
{
    return gather_votes(vote, BALLOT);
}

static uint32_t any(bool vote)
{
    return gather_votes(vote, ANY);
}

static void sync_warp(void)
{
    stop_at(processor, SYNC_WARP);
}

static void sync_block(void)
{
    stop_at(processor, SYNC_BLOCK);
}

static uint32_t dot_bytes(uint32_t a, uint32_t b)
{
    uint32_t sum = 0;
    for (int shift = 0; shift < 32; shift += 8) sum += (a >> shift & 0xff) * (b >> shift & 0xff);
    return sum;
}

static void multiply_matrices(uint32_t *c, const uint32_t *a, const uint32_t *b)
{
    struct processor *p = processor;
    const uint32_t lane = p->running->thread % WARP_LANES;
    struct operands *all = &p->operands[p->round % 2];
    memcpy(all->a[lane], a, sizeof all->a[lane]);
    memcpy(all->b[lane], b, sizeof all->b[lane]);
    stop_at(p, MATRIX_PRODUCT);

    /* Lanes 4 g to 4 g + 3 hold rows g and g + 8 of a, and column g of b. */
    for (uint32_t i = 0; i < 4; i++) {
        const uint32_t row = lane / 4, column = 2 * (lane % 4) + i % 2;
        for (uint32_t t = 0; t < 4; t++)
            for (uint32_t half = 0; half < 2; half++)
                c[i] += dot_bytes(all->a[4 * row + t][i / 2 + 2 * half], all->b[4 * column + t][half]);
    }
}

/* Tickets are odd, and so never 0. */
static uint32_t begin_chain(void)
{
    return processor->running->chain += 2;
}

static void finish_chain(uint32_t ticket)
{
    if (ticket != processor->running->chain) fault("began a carry chain inside another");
}

static uint32_t reveal(uint32_t x)
{
    return (uint32_t)fpi_reveal(x);
}

const struct emulator_services fpi_emulator_services = {
    .thread_index = thread_index,
    .block_index = block_index,
    .exit_thread = exit_thread,
    .shared_memory = shared_memory,
    .shuffle = shuffle,
    .ballot = ballot,
    .any = any,
    .sync_warp = sync_warp,
    .sync_block = sync_block,
    .multiply_matrices = multiply_matrices,
    .begin_chain = begin_chain,
    .finish_chain = finish_chain,
    .reveal = reveal,
    .fault = fault,
};

/* ---- On the thread's own stack ---- */

static pthread_key_t processor_key;

static void free_processor(void *pointer)
{
    struct processor *p = pointer;
    for (unsigned i = 0; i < BLOCK_THREADS_MAX; i++) fpi_fiber_free(&p->lanes[i].fiber);
    free(p);
    processor = NULL;
}

static void create_key(void)
{
    (void)pthread_key_create(&processor_key, free_processor);
}

static bool prepare_lanes(unsigned threads)
{
    if (!processor) {
        static pthread_once_t once = PTHREAD_ONCE_INIT;
        pthread_once(&once, create_key);
        processor = aligned_alloc(_Alignof(struct processor), sizeof *processor);
        if (!processor) return false;
        memset(processor, 0, sizeof *processor);
        (void)pthread_setspecific(processor_key, processor);
    }
    for (struct processor *p = processor; p->ready < threads; p->ready++) {
        struct lane *lane = &p->lanes[p->ready];
        lane->thread = p->ready;
        lane->chain = 1;
        lane->result = &p->operands[0].votes;
        if (!fpi_fiber_start(&lane->fiber, run_lane)) return false;
    }
    return true;
}

/* Runs every warp to a barrier or to its end, and returns which. After a fault it returns EXIT. */
static enum stop run_phase(struct processor *p, unsigned warps, unsigned phase)
{
    enum stop stop = NO_STOP;
    uint32_t witness = 0;
    for (unsigned turn = 0; turn < warps && !p->faulted; turn++) {
        const unsigned warp = (p->block + phase) % 2 ? warps - 1 - turn : turn;
        const bool descending = (p->block + warp) % 2;
        begin_round(p, &p->lanes[warp * WARP_LANES + (descending ? WARP_LANES - 1 : 0)], descending ? -1 : 1);
        fpi_fiber_switch(&p->host, &p->running->fiber, *p->running->result);

        if (turn > 0 && !p->faulted && p->stop != stop) {
            state_unreached(p, witness, stop, p->first->thread, p->stop);
            p->faulted = true;
        }
        stop = p->stop;
        witness = p->first->thread;
    }
    return p->faulted ? EXIT : stop;
}

fpa_status_t fpi_emulator_run(const struct emulated_kernel *kernel, unsigned blocks, unsigned threads, size_t shared,
                              const void *parameter)
{
    void *memory = NULL;
    if (!prepare_lanes(threads) || (shared > 0 && posix_memalign(&memory, 16, shared) != 0))
        return FPI_FAIL(FPA_ENOMEM, "no memory to emulate a block of %u threads", threads);

    struct processor *p = processor;
    p->kernel = kernel;
    memcpy(p->parameter, parameter, kernel->parameter_size);
    p->shared = memory;
    p->faulted = false;
    for (p->block = 0; p->block < blocks && !p->faulted; p->block++) {
        if (memory) memset(memory, 0xff, shared);
        unsigned phase = 0;
        while (run_phase(p, threads / WARP_LANES, phase) != EXIT) phase++;
        if (memory && fpi_emulator_block_ended) fpi_emulator_block_ended(memory, shared);
    }
    free(memory);

    if (p->faulted) p->ready = 0;
    return p->faulted ? FPA_EDEVICE : FPA_OK;
}

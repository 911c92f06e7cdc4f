#include "hybrid/backlog.h"

#include <pthread.h>
#include <stdlib.h>
#include <string.h>

#include "core/log.h"
#include "core/marks.h"
#include "core/thread.h"
#include "gpu/backend.h"
#include "gpu/runtime/device.h"
#include "hybrid/tasks.h"

/* Enough for a program to reach all the kernels of its inner loop. */
enum { MOST_CALLS = 256 };

/* The program may clear the calls' arrays and expect their memory back, so those may take only this part of a GPU's. */
enum { MEMORY_PART = 16 };

struct call {
    struct op op;
    struct shape shape;
    struct operand operands[MAX_OPERANDS];
    struct call *next;
};

/* What a thread's calls have added to its state, when another thread has run them. The thread frees it. */
struct account {
    unsigned flags;
    uint64_t left_to_host;
    struct account *next; /* keeps it reachable if its thread ends first */
};

static _Thread_local struct account *own;
static _Thread_local bool is_running;

/* It is held while the calls run. */
static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static struct account *accounts, *owner;
static struct call *first, **end = &first;
static int count, device;
static size_t held_bytes;

/* ---- Putting off ---- */

/* A call on integers may be refused for their values. The caller may reuse its own memory, and end its own stream. */
static bool can_wait(const struct op_list *list)
{
    for (const struct operand *operand = list->operands; operand < list->operands + list->operand_count; operand++)
        if (operand->role != ROLE_CONSTANT && (operand->format != FORMAT_REAL || operand->table)) return false;
    return !fpi_thread.stream && !is_running;
}

static size_t new_bytes(const struct op_list *list)
{
    size_t bytes = 0;
    for (int k = 0; k < list->operand_count; k++) {
        const struct storage *storage = list->operands[k].array.storage;
        if (storage && !fpi_awaits_call(storage)) bytes += storage->count * storage->value_size;
    }
    return bytes;
}

static bool open_account(void)
{
    if (own) return true;
    own = malloc(sizeof *own);
    if (!own) return false;
    *own = (struct account){.next = accounts};
    accounts = own;
    return true;
}

bool fpi_put_off(const struct op_list *list)
{
    if (!can_wait(list)) return false;
    pthread_mutex_lock(&lock);
    const size_t bytes = held_bytes + new_bytes(list);
    const bool has_room = (!first || (owner == own && device == fpi_thread.device)) && count < MOST_CALLS &&
                          bytes <= fpi_card()->memory / MEMORY_PART && open_account();
    struct call *call = has_room ? malloc(sizeof *call) : NULL;
    if (call) {
        *call = (struct call){*list->ops, .shape = list->shape};
        memcpy(call->operands, list->operands, (size_t)list->operand_count * sizeof *list->operands);
        for (int k = 0; k < list->operand_count; k++)
            if (call->operands[k].array.storage) call->operands[k].array.storage->holders += LATER_CALL;
        held_bytes = bytes;
        *end = call;
        end = &call->next;
        count++;
        owner = own;
        device = fpi_thread.device;
    }
    pthread_mutex_unlock(&lock);
    if (call) fpi_log("calls are put off until a result is needed, so that their kernels compile side by side");
    return call != NULL;
}

bool fpi_follows_backlog(struct uses uses)
{
    for (int k = 0; k < uses.count; k++)
        if (fpi_awaits_call(uses.list[k].storage)) return !is_running;
    return false;
}

/* ---- Running ---- */

bool fpi_is_running_backlog(void)
{
    return is_running;
}

/* After a failure it only marks the results. */
static fpa_status_t finish_call(struct call *call, fpa_status_t status)
{
    const struct operation *operation = &fpi_operations[call->op.code];
    struct op_list list = fpi_plain_list(&call->op, call->operands);
    list.shape = call->shape;
    if (status == FPA_OK) status = fpi_hybrid_run(&list, 1);
    for (int k = 0; k < operation->results && status != FPA_OK; k++)
        fpi_set_mark(operation->name, status, call->operands[k].array.storage, STALE_VALUES);
    for (int k = 0; k < list.operand_count; k++)
        if (call->operands[k].array.storage) fpi_storage_release(call->operands[k].array.storage, LATER_CALL);
    free(call);
    return status;
}

static fpa_status_t finish_calls(fpa_status_t status)
{
    is_running = true;
    for (struct call *call; (call = first);) {
        first = call->next;
        status = finish_call(call, status);
    }
    end = &first;
    count = 0;
    held_bytes = 0;
    is_running = false;
    return status;
}

/* Waits, and moves this thread's flags from its device to the host. */
static fpa_status_t collect_flags(void)
{
    unsigned flags = 0;
    FPI_TRY(fpi_gpu_backend.get_flags(&flags));
    fpi_thread.flags |= flags;
    FPI_TRY(fpi_gpu_backend.clear_flags());
    return fpi_gpu_backend.wait();
}

/* The calls run on their own device and the default stream, and outside any recording. Another thread's must not mix
 * their flags with this one's. */
static fpa_status_t run_backlog(void)
{
    if (!first) return FPA_OK;
    const bool is_foreign = owner != own;
    fpa_status_t status = is_foreign && device == fpi_thread.device ? collect_flags() : FPA_OK;
    const struct thread_state before = fpi_thread;
    fpi_thread = (struct thread_state){.device = device};
    status = finish_calls(status);
    if (status == FPA_OK && is_foreign) status = collect_flags();
    owner->flags |= fpi_thread.flags;
    owner->left_to_host += fpi_thread.left_to_host;
    fpi_thread = before;
    return status;
}

static void close_account(void)
{
    fpi_thread.flags |= own->flags;
    fpi_thread.left_to_host += own->left_to_host;
    struct account **link = &accounts;
    while (*link != own) link = &(*link)->next;
    *link = own->next;
    free(own);
    own = NULL;
}

fpa_status_t fpi_run_backlog(void)
{
    if (is_running || fpi_forked()) return FPA_OK;
    pthread_mutex_lock(&lock);
    const fpa_status_t status = run_backlog();
    if (own) close_account();
    pthread_mutex_unlock(&lock);
    return status;
}

fpa_status_t fpi_catch_up(void)
{
    if (!own || is_running || fpi_forked()) return FPA_OK;
    pthread_mutex_lock(&lock);
    const fpa_status_t status = owner == own ? run_backlog() : FPA_OK;
    close_account();
    pthread_mutex_unlock(&lock);
    return status;
}

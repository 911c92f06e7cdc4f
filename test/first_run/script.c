#include "script.h"

#include <fpa/parallel_calls.h>
#include <poll.h>
#include <pthread.h>
#include <stdlib.h>
#include <sys/socket.h>
#include <unistd.h>

#include "core/thread.h"
#include "cpu/cpu.h"
#include "gpu/jit/disk_cache.h"
#include "gpu/jit/helper.h"
#include "gpu/jit/kernel.h"
#include "gpu/jit/key.h"
#include "gpu/jit/message.h"
#include "harness/suite.h"
#include "hybrid/hybrid.h"

enum { MOST_ORDERS = 256 };

// NOLINTBEGIN(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp): the linker's names
#define WRAPPED(name) __typeof__(name) __real_##name, __wrap_##name
WRAPPED(fpi_start_helper);
WRAPPED(fpi_place_order);
WRAPPED(fpi_cache_read);
WRAPPED(fpi_cpu_run_time);
WRAPPED(fpi_cpu_run);
WRAPPED(fpa_parallel_take_);

atomic_int orders_received, runs_on_cpu, shares_between_arrivals;
static atomic_int shares_taken;
double scripted_seconds, scripted_unbroken;
bool arrives_midway;

static _Atomic enum delivery delivery;
static struct order *_Atomic placed[MOST_ORDERS];
static atomic_int placed_count;

/* ---- The helper ---- */

static struct {
    struct message message;
    char *source; /* null unless it is open */
    bool is_urgent;
} orders[MOST_ORDERS];

static void deliver(int own_end, const struct message *message, const char *source)
{
    char *key = NULL;
    struct image image = {0};
    if (fpi_make_key(fpi_driver, message->architecture, source, &key) == FPA_OK &&
        !__real_fpi_cache_read(key, &image) && fpi_driver->compile(source, message->architecture, &image) == FPA_OK)
        fpi_cache_write(key, &image);
    (void)fpi_send_message(own_end, message, image.bytes ? &image : NULL);
    free(image.bytes);
    free(key);
}

/* A helper that has been dismissed has no open orders. */
static pthread_mutex_t serving = PTHREAD_MUTEX_INITIALIZER;

static void *serve(void *socket)
{
    const int own_end = *(int *)socket;
    free(socket);
    pthread_mutex_lock(&serving);
    for (enum delivery now; (now = delivery) != HANG_UP;) {
        struct message message;
        struct image text;
        if (poll(&(struct pollfd){own_end, .events = POLLIN}, 1, 1) > 0) {
            if (!fpi_receive_message(own_end, &message, &text) || message.number >= MOST_ORDERS) break;
            orders[message.number].is_urgent = !text.bytes;
            if (!text.bytes) continue;
            orders[message.number].message = message;
            orders[message.number].source = text.bytes;
            orders_received++;
            continue;
        }
        for (int i = 0; i < MOST_ORDERS; i++) {
            if (!orders[i].source || now == HOLD_ALL || (now == DELIVER_URGENT && !orders[i].is_urgent)) continue;
            if (now == FAIL_ALL)
                (void)fpi_send_message(own_end, &orders[i].message, NULL);
            else
                deliver(own_end, &orders[i].message, orders[i].source);
            free(orders[i].source);
            orders[i].source = NULL;
        }
    }
    close(own_end);
    pthread_mutex_unlock(&serving);
    return NULL;
}

fpa_status_t __wrap_fpi_start_helper(int *socket)
{
    int ends[2];
    pthread_t thread;
    REQUIRE(socketpair(AF_UNIX, SOCK_SEQPACKET | SOCK_CLOEXEC, 0, ends) == 0, "there is no socket");
    *socket = ends[0];
    int *own_end = allocate(1, sizeof *own_end);
    *own_end = ends[1];
    REQUIRE(pthread_create(&thread, NULL, serve, own_end) == 0, "there is no thread");
    pthread_detach(thread);
    return FPA_OK;
}

bool __wrap_fpi_place_order(struct order *order, const char *name, const char *key, const char *source,
                            int architecture)
{
    const bool is_placed = __real_fpi_place_order(order, name, key, source, architecture);
    if (is_placed) placed[placed_count++] = order;
    return is_placed;
}

/* Once the helper has gone, the cache saves the test a compile. */
bool __wrap_fpi_cache_read(const char *key, struct image *image)
{
    return delivery == HANG_UP && __real_fpi_cache_read(key, image);
}

void begin_script(enum delivery first)
{
    delivery = first;
    fpi_backend = &fpi_hybrid_backend;
}

void change_delivery(enum delivery next)
{
    delivery = next;
    for (int i = 0, count = next >= DELIVER_ALL ? placed_count : 0; i < count; i++)
        while (!placed[i] || !placed[i]->is_done) (void)usleep(1000);
}

/* ---- The CPU ---- */

struct host_time __wrap_fpi_cpu_run_time(const struct op_list *list, uint64_t passes)
{
    if (scripted_seconds > 0) return (struct host_time){scripted_seconds, scripted_unbroken};
    return __real_fpi_cpu_run_time(list, passes);
}

fpa_status_t __wrap_fpi_cpu_run(const struct op_list *list, uint64_t passes)
{
    runs_on_cpu++;
    if (!arrives_midway || !fpi_thread.stop) return __real_fpi_cpu_run(list, passes);
    arrives_midway = false;
    const fpa_status_t status = __real_fpi_cpu_run(list, passes / 2);
    change_delivery(DELIVER_ALL);
    while (!*fpi_thread.stop) (void)usleep(1000);
    return status;
}

int __wrap_fpa_parallel_take_(struct fpa_job_ *job, struct fpa_share_ *share)
{
    static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
    pthread_mutex_lock(&lock);
    if (shares_between_arrivals > 0 && ++shares_taken % shares_between_arrivals == 0) {
        change_delivery(DELIVER_ALL);
        change_delivery(HOLD_ALL);
    }
    pthread_mutex_unlock(&lock);
    return __real_fpa_parallel_take_(job, share);
}
// NOLINTEND(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp)

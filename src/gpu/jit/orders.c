/* One thread listens to the helper. It touches neither the compiler nor the driver, so the process can end under it. */
#include "gpu/jit/orders.h"

#include <math.h>
#include <omp.h>
#include <poll.h>
#include <pthread.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/socket.h>
#include <unistd.h>

#include "core/log.h"
#include "gpu/jit/helper.h"
#include "gpu/jit/key.h"
#include "gpu/jit/message.h"
#include "gpu/runtime/hooks.h"

/* Until its calls have taken the CPU this long, a kernel is not worth a core that the program could use. */
static const double URGENT_SECONDS = 0.02;

/* The helper is dismissed after this long without an order, and a later one starts another. */
enum { IDLE_MILLISECONDS = 1000 };

/* Nothing is sent under the lock, so that the listener can always drain the socket. */
static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static pthread_cond_t arrival = PTHREAD_COND_INITIALIZER;

static int helper = -1; /* its socket, which stays open while there are senders */
static int senders;
static atomic_int slots;
static bool has_failed;
static uint64_t order_count;
static struct order *open_orders;
static struct awaited *watched;
static atomic_int urgent_count;

static void update(struct awaited *awaited)
{
    bool all = true;
    for (int i = 0; i < awaited->count; i++) all &= awaited->orders[i]->is_done;
    awaited->have_come = all;
}

static void finish(struct order **link, struct image image)
{
    struct order *order = *link;
    *link = order->next;
    urgent_count -= order->is_urgent;
    order->image = image;
    order->is_done = true;
    fpi_count_in_log(KERNELS_COMPILING, -1);
    for (struct awaited *awaited = watched; awaited; awaited = awaited->next) update(awaited);
    pthread_cond_broadcast(&arrival);
}

static void take_delivery(const struct message *message, struct image image)
{
    pthread_mutex_lock(&lock);
    struct order **link = &open_orders;
    while (*link && (*link)->number != message->number) link = &(*link)->next;
    if (*link && image.bytes) {
        fpi_log("compiled in the background, in %.2f s: %s", (double)message->seconds, (*link)->name);
        fpi_count_in_log(KERNELS_COMPILED, 1);
    } else if (*link) {
        fpi_log("fpa-compile has failed, so this process will compile it: %s", (*link)->name);
    }
    if (*link)
        finish(link, image);
    else
        free(image.bytes);
    pthread_mutex_unlock(&lock);
}

/* Also for a forked child, which cannot use the GPU, and must not keep the helper from seeing its parent end. */
static void hang_up(void)
{
    if (helper >= 0) close(helper);
    helper = -1;
}

static bool dismiss_if_idle(void)
{
    pthread_mutex_lock(&lock);
    const bool is_idle = !open_orders && senders == 0;
    if (is_idle) hang_up();
    pthread_mutex_unlock(&lock);
    return is_idle;
}

static void *listen_to_helper(void *unused)
{
    struct message message;
    struct image image;
    for (;;) {
        if (poll(&(struct pollfd){helper, .events = POLLIN}, 1, IDLE_MILLISECONDS) == 0) {
            if (dismiss_if_idle()) return unused;
        } else if (fpi_receive_message(helper, &message, &image)) {
            take_delivery(&message, image);
        } else {
            break;
        }
    }
    fpi_log("calls now wait for their kernels: fpa-compile has ended");
    pthread_mutex_lock(&lock);
    has_failed = true;
    while (open_orders) finish(&open_orders, (struct image){0});
    pthread_mutex_unlock(&lock);
    return unused;
}

/* The program's signals go to its own threads. */
static fpa_status_t start_listener(void)
{
    sigset_t all, before;
    pthread_t listener;
    sigfillset(&all);
    pthread_sigmask(SIG_SETMASK, &all, &before);
    const int error = pthread_create(&listener, NULL, listen_to_helper, NULL);
    pthread_sigmask(SIG_SETMASK, &before, NULL);
    if (error) return FPI_FAIL(FPA_ENOMEM, "the system refuses a thread");
    pthread_detach(listener);
    return FPA_OK;
}

/* Under the lock. */
static void start(void)
{
    if (order_count == 0) (void)pthread_atfork(NULL, NULL, hang_up);
    slots = fpi_helper_slots();
    if (fpi_start_helper(&helper) == FPA_OK && start_listener() == FPA_OK) return;
    has_failed = true;
    hang_up();
    fpi_log("calls wait for their kernels: %s", fpi_cause());
}

/* For a thread that has counted itself among the senders. A failure that did not end the helper ends the listener, and
 * with it all orders. */
static void send_or_give_up(const struct message *message, const struct image *text)
{
    if (!fpi_send_message(helper, message, text)) (void)shutdown(helper, SHUT_RDWR);
    pthread_mutex_lock(&lock);
    senders--;
    pthread_mutex_unlock(&lock);
}

bool fpi_place_order(struct order *order, const char *name, const char *key, const char *source, int architecture)
{
    pthread_mutex_lock(&lock);
    if (helper < 0 && !has_failed) start();
    const bool is_placed = !has_failed;
    senders += is_placed;
    const struct message message = {++order_count, fpi_key_digest(key), architecture, 0};
    if (is_placed) {
        *order = (struct order){name, .number = message.number, .next = open_orders};
        open_orders = order;
        fpi_count_in_log(KERNELS_COMPILING, 1);
    }
    pthread_mutex_unlock(&lock);
    if (is_placed) send_or_give_up(&message, &(struct image){(void *)source, strlen(source)});
    return is_placed;
}

static void charge(struct order *order, double seconds)
{
    pthread_mutex_lock(&lock);
    order->host_seconds += seconds;
    const bool hurries = !order->is_urgent && !order->is_done && order->host_seconds >= URGENT_SECONDS;
    order->is_urgent |= hurries;
    urgent_count += hurries;
    senders += hurries;
    pthread_mutex_unlock(&lock);
    if (hurries) send_or_give_up(&(struct message){.number = order->number}, NULL);
}

void fpi_charge_orders(const struct awaited *awaited, double seconds)
{
    for (int i = 0; i < awaited->count; i++) charge(awaited->orders[i], seconds);
}

void fpi_watch_orders(struct awaited *awaited)
{
    fpi_charge_orders(awaited, INFINITY);
    pthread_mutex_lock(&lock);
    update(awaited);
    awaited->next = watched;
    watched = awaited;
    pthread_mutex_unlock(&lock);
}

void fpi_unwatch_orders(struct awaited *awaited)
{
    pthread_mutex_lock(&lock);
    struct awaited **link = &watched;
    while (*link != awaited) link = &(*link)->next;
    *link = awaited->next;
    pthread_mutex_unlock(&lock);
}

void fpi_wait_for_orders(struct awaited *awaited)
{
    const double start_time = omp_get_wtime();
    fpi_watch_orders(awaited);
    pthread_mutex_lock(&lock);
    while (!awaited->have_come) pthread_cond_wait(&arrival, &lock);
    pthread_mutex_unlock(&lock);
    fpi_unwatch_orders(awaited);
    fpi_count_in_log(SECONDS_WAITED, omp_get_wtime() - start_time);
}

uint64_t fpi_gpu_finish_orders(void)
{
    pthread_mutex_lock(&lock);
    while (open_orders) pthread_cond_wait(&arrival, &lock);
    const uint64_t count = order_count;
    pthread_mutex_unlock(&lock);
    return count;
}

int fpi_compiling_cores(void)
{
    const int urgent = urgent_count;
    return urgent == 0 || urgent < slots ? urgent : slots;
}

/* An order that is not urgent runs at the least priority. A process cannot get its priority back, so if such an order
 * becomes urgent, or an urgent one needs its slot, it is killed and starts again. */
#include "queue.h"

#include <omp.h>
#include <poll.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/resource.h>
#include <sys/signalfd.h>
#include <sys/wait.h>
#include <unistd.h>

#include "gpu/jit/disk_cache.h"
#include "gpu/jit/key.h"
#include "gpu/jit/message.h"

enum { LEAST_PRIORITY = 19 };

struct task {
    struct message message;
    char *source;
    bool is_urgent;
    pid_t process; /* 0 while it waits */
    struct task *next;
};

struct queue {
    int socket; /* -1 once the program has ended */
    const struct driver *driver;
    long slots, running;
    struct task *tasks; /* the oldest first */
};

/* Another program, or another rank, may be compiling the same kernel. Returns whether the task was answered. */
static bool compile(const struct queue *queue, struct task *task)
{
    const double start = omp_get_wtime();
    char *key = NULL;
    struct image image;
    if (fpi_make_key(queue->driver, task->message.architecture, task->source, &key) != FPA_OK ||
        fpi_key_digest(key) != task->message.digest)
        return false;
    fpi_cache_reserve(key);
    if (!fpi_cache_read(key, &image)) {
        if (queue->driver->compile(task->source, task->message.architecture, &image) != FPA_OK) return false;
        fpi_cache_write(key, &image);
    }
    task->message.seconds = (float)(omp_get_wtime() - start);
    return fpi_send_message(queue->socket, &task->message, &image);
}

static void end_task(struct queue *queue, struct task **link, bool is_answered)
{
    struct task *task = *link;
    if (!is_answered) (void)fpi_send_message(queue->socket, &task->message, NULL);
    queue->running -= task->process > 0;
    *link = task->next;
    free(task->source);
    free(task);
}

static void start_task(struct queue *queue, struct task **link)
{
    struct task *task = *link;
    task->process = fork();
    if (task->process == 0) {
        (void)setpgid(0, 0);
        if (!task->is_urgent) (void)setpriority(PRIO_PROCESS, 0, LEAST_PRIORITY);
        _exit(compile(queue, task) ? EXIT_SUCCESS : EXIT_FAILURE);
    }
    if (task->process < 0) {
        end_task(queue, link, false);
        return;
    }
    (void)setpgid(task->process, 0); /* here too, since it may be killed before it has run */
    queue->running++;
}

static void stop_task(struct queue *queue, struct task *task)
{
    if (task->process == 0) return;
    (void)kill(-task->process, SIGKILL);
    (void)waitpid(task->process, NULL, 0);
    task->process = 0;
    queue->running--;
}

static struct task **find_task(struct queue *queue, bool is_urgent, bool is_running)
{
    struct task **link = &queue->tasks;
    while (*link && ((*link)->is_urgent != is_urgent || ((*link)->process > 0) != is_running)) link = &(*link)->next;
    return link;
}

static void fill_slots(struct queue *queue)
{
    for (struct task **urgent; *(urgent = find_task(queue, true, false)); start_task(queue, urgent)) {
        struct task *idler = *find_task(queue, false, true);
        if (queue->running == queue->slots && !idler) return;
        if (queue->running == queue->slots) stop_task(queue, idler);
    }
    for (struct task **next; queue->running < queue->slots && *(next = find_task(queue, false, false));)
        start_task(queue, next);
}

/* Without a cache, nothing that is compiled after the program's end could be kept. */
static void part_from_program(struct queue *queue)
{
    queue->socket = -1;
    if (fpi_cache_is_writable()) return;
    while (queue->tasks) {
        stop_task(queue, queue->tasks);
        end_task(queue, &queue->tasks, true);
    }
}

static void take_message(struct queue *queue)
{
    struct message message;
    struct image text;
    if (!fpi_receive_message(queue->socket, &message, &text)) {
        part_from_program(queue);
        return;
    }
    struct task **link = &queue->tasks;
    while (*link && (*link)->message.number != message.number) link = &(*link)->next;
    if (*link) {
        stop_task(queue, *link);
        (*link)->is_urgent = true;
    } else if (text.bytes && (*link = malloc(sizeof **link))) {
        **link = (struct task){message, .source = text.bytes};
        return;
    } else {
        (void)fpi_send_message(queue->socket, &message, NULL); /* if it was answered before, this is ignored */
    }
    free(text.bytes);
}

static void collect_ended(struct queue *queue, int signals)
{
    struct signalfd_siginfo signal;
    if (read(signals, &signal, sizeof signal) != sizeof signal) return;
    int status = 0;
    for (pid_t ended; (ended = waitpid(-1, &status, WNOHANG)) > 0;) {
        struct task **link = &queue->tasks;
        while (*link && (*link)->process != ended) link = &(*link)->next;
        if (*link) end_task(queue, link, WIFEXITED(status) && WEXITSTATUS(status) == EXIT_SUCCESS);
    }
}

void serve(int socket, const struct driver *driver, long slots)
{
    struct queue queue = {socket, driver, .slots = slots};
    sigset_t endings;
    sigemptyset(&endings);
    sigaddset(&endings, SIGCHLD);
    const int signals = sigprocmask(SIG_BLOCK, &endings, NULL) == 0 ? signalfd(-1, &endings, SFD_CLOEXEC) : -1;
    while (signals >= 0 && (queue.socket >= 0 || queue.tasks)) {
        struct pollfd sources[] = {{queue.socket, .events = POLLIN}, {signals, .events = POLLIN}};
        if (poll(sources, 2, -1) < 0) continue;
        if (sources[0].revents) take_message(&queue);
        if (sources[1].revents) collect_ended(&queue, signals);
        fill_slots(&queue);
    }
}

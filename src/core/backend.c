#include "core/backend.h"

#include <pthread.h>

const struct backend *fpi_backend;
const char *fpi_backend_name = "none";
int fpi_device_count;

static bool forked;

static void note_fork(void)
{
    forked = true;
}

void fpi_watch_forks(void)
{
    pthread_atfork(NULL, NULL, note_fork);
}

bool fpi_forked(void)
{
    return forked;
}

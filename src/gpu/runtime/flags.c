/* The words of device memory in which kernels raise flags: one for each host thread on each device. */
#include <pthread.h>
#include <stdlib.h>

#include "core/thread.h"
#include "gpu/runtime/device.h"

struct flag_word {
    uint32_t *address;
    struct flag_word *next_spare;
};

static _Thread_local struct flag_word *own[MAX_DEVICES];

/* An exiting thread cannot safely call the driver, so its words are kept for later threads instead of freed. */
static struct flag_word *spare[MAX_DEVICES];
static pthread_mutex_t spare_lock = PTHREAD_MUTEX_INITIALIZER;
static pthread_key_t thread_end;

static void keep_as_spare(int device, struct flag_word *word)
{
    pthread_mutex_lock(&spare_lock);
    word->next_spare = spare[device];
    spare[device] = word;
    pthread_mutex_unlock(&spare_lock);
}

static void give_up_words(void *unused)
{
    (void)unused;
    for (int device = 0; device < MAX_DEVICES; device++) {
        if (own[device]) keep_as_spare(device, own[device]);
        own[device] = NULL;
    }
}

static void create_key(void)
{
    pthread_key_create(&thread_end, give_up_words);
}

static fpa_status_t take_word(int device)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, create_key);
    pthread_setspecific(thread_end, own);

    pthread_mutex_lock(&spare_lock);
    struct flag_word *word = spare[device];
    if (word) spare[device] = word->next_spare;
    pthread_mutex_unlock(&spare_lock);

    fpa_status_t status = FPA_OK;
    if (word) {
        status = fpi_driver->wait_device(); /* for the last owner's kernels */
    } else {
        void *address = NULL;
        word = malloc(sizeof *word);
        if (!word) return FPI_FAIL(FPA_ENOMEM, "the host is out of memory");
        status = fpi_driver->allocate(&address, REPORT_WORDS * sizeof(uint32_t), fpi_thread.stream);
        if (status != FPA_OK) {
            free(word);
            return status;
        }
        word->address = address;
    }
    if (status == FPA_OK) status = fpi_driver->fill(word->address, 0, REPORT_WORDS, fpi_thread.stream);
    if (status == FPA_OK)
        own[device] = word;
    else
        keep_as_spare(device, word);
    return status;
}

bool fpi_has_flag_word(void)
{
    return own[fpi_thread.device] != NULL;
}

fpa_status_t fpi_flag_word(uint32_t **word)
{
    if (!fpi_has_flag_word()) FPI_TRY(take_word(fpi_thread.device));
    *word = own[fpi_thread.device]->address;
    return FPA_OK;
}

fpa_status_t fpi_read_flag_word(int word, unsigned *bits)
{
    *bits = 0;
    if (!fpi_has_flag_word()) return fpi_driver->wait_stream(fpi_thread.stream);
    return fpi_read_word(own[fpi_thread.device]->address + word, bits);
}

fpa_status_t fpi_clear_flag_word(void)
{
    return fpi_has_flag_word() ? fpi_driver->fill(own[fpi_thread.device]->address, 0, REPORT_WORDS, fpi_thread.stream)
                               : FPA_OK;
}

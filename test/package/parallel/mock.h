/* A stand-in for the library's side of <fpa_parallel.h>, which remembers what the macros told it. */
#ifndef TEST_MOCK_H
#define TEST_MOCK_H

#include <fpa_parallel.h>

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define CHECK(condition) check(condition, #condition, __LINE__)

static void check(int holds, const char *condition, int line)
{
    if (holds) return;
    fprintf(stderr, "line %d: %s\n", line, condition);
    abort();
}

enum { MOST_ARGUMENTS = 32 };

struct fpa_job_ {
    /* What a test sets. */
    int rounds;
    void *substitutes[2]; /* if not null, what a round gives the body for every array */
    fpa_status_t status;

    /* What the macros passed. */
    struct fpa_text_ *text;
    const char *body;
    size_t count;
    int argument_count, most_threads;
    struct fpa_argument_ arguments[MOST_ARGUMENTS];
    unsigned char values[MOST_ARGUMENTS][32];

    struct fpa_argument_ *originals;
    int round;
    size_t next;
};

static __thread struct fpa_job_ mock;

struct fpa_job_ *fpa_parallel_begin_(struct fpa_text_ *text, const char *body, size_t count,
                                     struct fpa_argument_ *arguments, int argument_count)
{
    mock.text = text, mock.body = body, mock.count = count;
    mock.originals = arguments, mock.argument_count = argument_count;
    mock.round = 0;
    for (int k = 0; k < argument_count; k++) {
        mock.arguments[k] = arguments[k];
        if (arguments[k].kind <= FPA_BYTES_) memcpy(mock.values[k], arguments[k].address, arguments[k].size);
    }
    return &mock;
}

int fpa_parallel_round_(struct fpa_job_ *job, int most_threads)
{
    if (job->round == job->rounds) return 0;
    for (int k = 0; k < job->argument_count; k++) {
        struct fpa_argument_ *argument = &job->originals[k];
        argument->native = job->substitutes[job->round];
        if (!argument->native) memcpy(&argument->native, &argument->address, sizeof argument->native);
    }
    job->round++, job->next = 0, job->most_threads = most_threads;
    return 1;
}

/* Hands out two iterations at a time. */
int fpa_parallel_take_(struct fpa_job_ *job, struct fpa_share_ *share)
{
    CHECK(share->thread >= 0 && share->thread < job->most_threads);
    CHECK(share->end > 0 || (share->first == 0 && share->state[0] == 0 && share->state[7] == 0));
    share->first = __atomic_fetch_add(&job->next, 2, __ATOMIC_RELAXED);
    share->end = share->first + 2 < job->count ? share->first + 2 : job->count;
    return share->first < share->end;
}

fpa_status_t fpa_parallel_end_(struct fpa_job_ *job)
{
    return job->status;
}

#endif

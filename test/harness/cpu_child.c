#include "harness/cpu_child.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

#include "harness/suite.h"

static _Noreturn void give_up(const char *cause, int status)
{
    (void)fprintf(stderr, "the CPU back end gave no results: %s %#x\n", cause, (unsigned)status);
    exit(EXIT_FAILURE);
}

void predict_on_cpu(FILE **expected, size_t jobs, bool (*is_ours)(size_t job), void (*predict)(size_t job, FILE *f))
{
    for (size_t job = 0; job < jobs; job++) {
        if (!is_ours(job)) continue;
        expected[job] = tmpfile();
        if (!expected[job]) give_up("there is no temporary file, with the error", errno);
    }
    const pid_t child = fork();
    if (child == 0) {
        (void)setenv("FPA_BACKEND", "cpu", 1);
        use_widest_range();
        for (size_t job = 0; job < jobs; job++)
            if (is_ours(job)) predict(job, expected[job]);
        _exit(EXIT_SUCCESS);
    }
    int status = -1;
    if (child < 0 || waitpid(child, &status, 0) != child || status != 0) give_up("its process has the status", status);
}

char *first_difference(FILE *expected, FILE *got)
{
    FILE *const files[] = {expected, got};
    char *lines[2] = {NULL, NULL}, *difference = NULL;
    size_t sizes[2] = {0, 0};
    for (int k = 0; k < 2; k++) rewind(files[k]);
    for (size_t count = 0; !difference; count++) {
        const char *read[2];
        for (int k = 0; k < 2; k++) read[k] = getline(&lines[k], &sizes[k], files[k]) > 0 ? lines[k] : NULL;
        if (!read[0] && !read[1] && count > 0) break;
        if (read[0] && read[1] && strcmp(read[0], read[1]) == 0) {
            note_comparison();
            continue;
        }
        REQUIRE(asprintf(&difference, "  expected %s  got      %s", read[0] ? read[0] : "no more\n",
                         read[1] ? read[1] : "no more\n") > 0,
                "no memory for a message");
    }
    for (int k = 0; k < 2; k++) free(lines[k]);
    return difference;
}

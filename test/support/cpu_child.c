#include "support/cpu_child.h"

#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

#include "support/suite.h"

bool run_on_cpu(void (*work)(void))
{
    const pid_t child = fork();
    if (child == 0) {
        (void)setenv("FPA_BACKEND", "cpu", 1);
        use_widest_range();
        work();
        _exit(EXIT_SUCCESS);
    }
    int status = -1;
    if (child > 0 && waitpid(child, &status, 0) == child && status == 0) return true;
    (void)fprintf(stderr, "the process on the CPU back end has the status %#x\n", (unsigned)status);
    return false;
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
        if (read[0] && read[1] && strcmp(read[0], read[1]) == 0) continue;
        EXPECT(asprintf(&difference, "  expected %s  got      %s", read[0] ? read[0] : "no more\n",
                        read[1] ? read[1] : "no more\n") > 0,
               "no memory for a message");
    }
    for (int k = 0; k < 2; k++) free(lines[k]);
    return difference;
}

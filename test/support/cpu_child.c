#include "support/cpu_child.h"

#include <stdlib.h>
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

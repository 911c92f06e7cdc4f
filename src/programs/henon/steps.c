#include "steps.h"

#include <math.h>
#include <omp.h>

#include "common/fail.h"
#include "common/progress.h"
#include "common/team.h"

/* A short timing is inaccurate, so an instalment grows by at most a factor of 64. */
uint64_t next_instalment(uint64_t passes, double start)
{
    const double next = (double)passes * fmin(64, progress_interval / (omp_get_wtime() - start));
    return (uint64_t)team_number((int64_t)fmin(fmax(1, next), 0x1p62), LEAST);
}

void run_steps(fpa_loop_srcptr loop, uint64_t *done, uint64_t end, const struct task *task)
{
    for (uint64_t instalment = 1; *done < end;) {
        checkpoint_poll(task->state);
        show_progress(task->label, task->from + (task->to - task->from) * (double)*done / (double)task->passes);
        if (instalment > end - *done) instalment = end - *done;
        const double start = omp_get_wtime();
        require(fpa_loop_run(loop, instalment));
        require(fpa_sync());
        *done += instalment;
        instalment = next_instalment(instalment, start);
    }
}

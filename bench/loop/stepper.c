#include "loop/stepper.h"

#include <math.h>

#include "gpu/runtime/hooks.h"
#include "harness/fail.h"
#include "harness/timing.h"

enum { SAMPLES = 3, CPU_ORBITS = 1024, EMULATOR_ORBITS = 64 };

double sample_seconds(const struct options *options)
{
    return options->quick ? 0.01 : 0.05;
}

size_t orbit_count(const struct options *options, fpa_prec_t bits)
{
    if (options->count) return options->count;
    if (!on_card()) return fpi_gpu_driver() ? EMULATOR_ORBITS : CPU_ORBITS;
    const size_t half = element_count(options, bits) / 2;
    return half > LONG_ARRAY ? half : LONG_ARRAY;
}

static double time_steps(struct stepper stepper, uint64_t steps)
{
    require(fpa_sync());
    const double start = now();
    stepper.run(stepper.orbits, steps);
    require(fpa_sync());
    return now() - start;
}

uint64_t steps_lasting(struct stepper stepper, double seconds)
{
    uint64_t steps = FILLING_STEPS;
    time_steps(stepper, steps);
    double taken = time_steps(stepper, steps);
    while (taken < seconds / 5) {
        steps *= 4;
        taken = time_steps(stepper, steps);
    }
    return (uint64_t)fmax(ceil((double)steps * seconds / taken), FILLING_STEPS);
}

double median_step_seconds(struct stepper stepper, uint64_t steps)
{
    double samples[SAMPLES];
    for (int i = 0; i < SAMPLES; i++) samples[i] = time_steps(stepper, steps) / (double)steps;
    return median(samples, SAMPLES);
}

/* The benchmark's programs at their small sizes, by FPA_PARALLEL_FOR and by a plain loop on one thread. */
#include "bodies/program.h"
#include "harness/suite.h"

struct outcome {
    struct run run;
    mpfr_flags_t flags;
    uint64_t left_to_host;
};

static void run_program(struct outcome *outcome, const struct program *program, enum way way)
{
    CALL_IN_RANGE(start_run(&outcome->run, program, program->small, way));
    const uint64_t before = fpa_left_to_host();
    mpfr_clear_flags();
    CALL_IN_RANGE(program->loop(&outcome->run));
    outcome->flags = mpfr_flags_save();
    outcome->left_to_host = fpa_left_to_host() - before;
    CALL_IN_RANGE(finish_run(&outcome->run));
}

static void check_program(const struct program *program, int lanes)
{
    force_lanes(lanes);
    use_default_range();
    struct outcome plain, got;
    run_program(&plain, program, BY_ONE_THREAD);
    run_program(&got, program, BY_PARALLEL_FOR);

    size_t element;
    const char *array = find_difference(&got.run, &plain.run, &element);
    EXPECT(!array, "%s: element %zu of '%s' differs from the plain loop's", program->name, element, array);
    EXPECT(got.flags == plain.flags, "%s: the flags are %#x, and not %#x", program->name, got.flags, plain.flags);
    EXPECT(got.left_to_host == 0, "%s left %lu iterations to the host", program->name, got.left_to_host);
    clear_run(&plain.run);
    clear_run(&got.run);
}

START_TEST(a_program_on_one_lane_equals_its_plain_loop)
{
    check_program(programs[_i], 1);
}
END_TEST

START_TEST(a_program_on_a_warp_equals_its_plain_loop)
{
    check_program(programs[_i], 32);
}
END_TEST

/* The benchmark's checks rest on this too. */
START_TEST(a_loop_that_did_not_run_is_noticed)
{
    use_default_range();
    for (int k = 0; k < PROGRAMS; k++) {
        struct outcome plain;
        struct run untouched;
        run_program(&plain, programs[k], BY_ONE_THREAD);
        CALL_IN_RANGE(start_run(&untouched, programs[k], programs[k]->small, BY_ONE_THREAD));
        size_t element;
        EXPECT(find_difference(&untouched, &plain.run, &element), "%s changes no array", programs[k]->name);
        clear_run(&plain.run);
        clear_run(&untouched);
    }
}
END_TEST

void add_tests(TCase *tests)
{
    size_t jobs = 0;
    for (int k = 0; k < PROGRAMS; k++) add_job(tests, a_program_on_one_lane_equals_its_plain_loop, k, &jobs);
    for (int k = 0; k < PROGRAMS && on_gpu(); k++) add_job(tests, a_program_on_a_warp_equals_its_plain_loop, k, &jobs);
    if (!on_gpu()) add_job(tests, a_loop_that_did_not_run_is_noticed, 0, &jobs);
}

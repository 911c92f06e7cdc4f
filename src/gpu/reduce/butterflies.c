/* Launches a pass of the FFT. */
#include "gpu/reduce/matrix.h"

fpa_status_t fpi_launch_butterflies(const struct butterflies *pass)
{
    struct butterfly_launch launch = {{.end = fpi_butterfly_count(pass),
                                       .prec = (int32_t)pass->r[0].storage->prec,
                                       .second_prec = (int32_t)pass->r[1].storage->prec,
                                       .options = pass->options},
                                      {fpi_lined(&pass->r[0]), fpi_lined(&pass->r[1])},
                                      {fpi_lined(&pass->x[0]), fpi_lined(&pass->x[1])},
                                      fpi_lined(&pass->cosines).place,
                                      pass->log_length,
                                      pass->log_span,
                                      (int32_t)pass->cosines.storage->prec};

    /* It holds as many numbers as a loop does, and is bound by arithmetic. */
    struct demand demand = {
        .family = FAMILY_FUSED, .bits = launch.prec, .count = SIZE_MAX, .access = ACCESS_ROW, .mixed = true};
    for (int k = 0; k < 2; k++)
        if (pass->x[k].storage->prec > demand.bits) demand.bits = pass->x[k].storage->prec;
    for (demand.least_lanes = 1; demand.least_lanes < 32 && demand.bits > 512L * demand.least_lanes;)
        demand.least_lanes *= 2;
    const struct plan p = fpi_plan(&demand, fpi_card());

    /* Most passes round everything to the working width, which takes far fewer instructions. */
    const int width = 32 * p.lanes * p.limbs;
    const bool is_full = launch.prec == width && pass->r[0].storage->prec == width && pass->r[1].storage->prec == width;
    const struct grid grid = {"reduce/butterflies.cuh",
                              "butterfly_launch",
                              p.threads,
                              p.blocks,
                              fpi_shared_bytes(&p),
                              .blocks = divide_up(launch.header.end * (uint64_t)p.lanes, (uint64_t)p.threads),
                              .threads = (unsigned)p.threads,
                              .arguments = {p.lanes, p.limbs, p.method, p.scratch, p.threads, is_full}};
    static const char call[] = "matrix::butterflies<" LAYOUT_ARGUMENTS ", %d, %d>";
    struct work work = {.status = FPA_OK};
    fpi_grid_kernel(&work, grid, call);
    STEP(&work, fpi_flag_word(&launch.header.flags));
    fpi_run_grid(&work, grid, call, &launch);
    return work.status;
}

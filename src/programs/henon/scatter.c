/* Drawings that are made of the points of orbits. */
#include <omp.h>
#include <stdlib.h>
#include <string.h>

#include "common/fail.h"
#include "common/progress.h"
#include "common/team.h"
#include "drawings.h"
#include "steps.h"

enum { TRACE_POINTS = 1 << 20, TRACE_BITS = 53 };

/* One coordinate of the orbits' last steps, a step a row, in the canvas's units. */
struct trace {
    fpa_t centre, radius;
    fpa_t rows, row; /* `row` is a view that slides over `rows` */
    double *values;
};

static void trace_init(struct trace *trace, mpfr_srcptr centre, mpfr_srcptr radius, size_t rows, size_t count)
{
    init_scalar(trace->centre, centre);
    require(fpa_init(trace->radius, 1, TRACE_BITS));
    require(fpa_fill_mpfr(trace->radius, radius, FPA_RNDN));
    require(fpa_init(trace->rows, rows * count, TRACE_BITS));
    require(fpa_init_view(trace->row, trace->rows, 0, count, 1));
    trace->values = allocate(rows * count, sizeof(double));
}

static void trace_clear(struct trace *trace)
{
    fpa_clear(trace->centre);
    fpa_clear(trace->radius);
    fpa_clear(trace->rows);
    fpa_clear(trace->row);
    free(trace->values);
}

static void record_trace(struct trace *trace, fpa_srcptr coordinate, fpa_ptr offset)
{
    fpa_sub(offset, coordinate, trace->centre, FPA_RNDN);
    fpa_div(trace->row, offset, trace->radius, FPA_RNDN);
    fpa_advance(trace->row, (ptrdiff_t)fpa_count(trace->row));
}

static void fetch_trace(struct trace *trace, size_t points)
{
    fpa_t made;
    require(fpa_init_view(made, trace->rows, 0, points, 1));
    require(fpa_get_d(trace->values, made, FPA_RNDN));
    fpa_clear(made);
}

struct run {
    struct canvas *canvas;
    struct orbits *orbits;
    struct sampling sampling;
    uint64_t settled, drawn;
};

static size_t pixels_of(const struct canvas *canvas)
{
    return (size_t)canvas->columns * (size_t)canvas->rows;
}

static void collect_ink(struct canvas *canvas)
{
    team_reduce(canvas->ink, pixels_of(canvas), TOTAL_OF_DOUBLES);
    if (!is_leader()) memset(canvas->ink, 0, pixels_of(canvas) * sizeof *canvas->ink);
}

static void keep_run(struct archive *archive, void *context)
{
    struct run *run = context;
    if (!archive->loads) {
        run->sampling.outer.keep(archive, run->sampling.outer.context);
        collect_ink(run->canvas);
    }
    keep_word(archive, &run->settled, run->sampling.settling);
    keep_word(archive, &run->drawn, run->sampling.steps);
    keep_bytes(archive, run->canvas->ink, pixels_of(run->canvas) * sizeof *run->canvas->ink);
    keep_orbits(archive, run->orbits, run->sampling.orbits);
}

/* Draws (x, y), or else x above the orbit's place among the others. */
static void scatter(struct canvas *canvas, const struct window *window, struct orbits *orbits, struct sampling sampling,
                    bool with_y)
{
    const size_t count = own_count(sampling.orbits), most = (sampling.orbits - 1) / team_size() + 1;
    const size_t rows = TRACE_POINTS / most < sampling.steps ? TRACE_POINTS / most + 1 : sampling.steps;
    struct trace x, y;
    fpa_t offset;
    trace_init(&x, window->x, window->x_radius, rows, count);
    trace_init(&y, window->y, window->y_radius, with_y ? rows : 1, count);
    require(fpa_init_temp(offset, TRACE_BITS));

    fpa_loop_t loop;
    require(fpa_loop_begin(loop));
    record_step(orbits);
    record_trace(&x, orbits->x, offset);
    if (with_y) record_trace(&y, orbits->y, offset);
    require(fpa_loop_end(loop));

    struct run run = {canvas, orbits, sampling, 0, 0};
    const struct task settling = {{keep_run, &run}, "settling", sampling.settling, 0, 1};
    checkpoint_load(settling.state);
    run_steps(orbits->step, &run.settled, sampling.settling, &settling);
    end_progress();
    for (uint64_t passes = 1; run.drawn < sampling.steps;) {
        checkpoint_poll(settling.state);
        show_progress("drawing", (double)run.drawn / (double)sampling.steps);
        if (passes > rows) passes = rows;
        if (passes > sampling.steps - run.drawn) passes = sampling.steps - run.drawn;
        const double start = omp_get_wtime();
        require(fpa_loop_run(loop, passes));
        fetch_trace(&x, passes * count);
        if (with_y) fetch_trace(&y, passes * count);
        for (size_t i = 0; i < passes * count; i++) {
            if (with_y)
                draw_dot(canvas, x.values[i], y.values[i]);
            else
                draw_dot(canvas, (double)(2 * own_row(i % count) + 1) / (double)sampling.orbits - 1, x.values[i]);
        }
        run.drawn += passes;
        passes = next_instalment(passes, start);
    }
    collect_ink(canvas);
    end_progress();
    fpa_loop_clear(loop);
    fpa_clear(offset);
    trace_clear(&x);
    trace_clear(&y);
}

void draw_orbits(struct canvas *canvas, const struct window *window, const struct parameters *parameters,
                 struct sampling sampling)
{
    struct orbits orbits;
    orbits_init(&orbits, parameters, own_count(sampling.orbits), false);
    orbits_start(&orbits, parameters, orbit_spacing);
    scatter(canvas, window, &orbits, sampling, true);
    orbits_clear(&orbits);
}

void draw_bifurcations(struct canvas *canvas, const struct window *window, const struct parameters *parameters,
                       mpfr_srcptr high_a, struct sampling sampling)
{
    struct orbits orbits;
    orbits_init(&orbits, parameters, own_count(sampling.orbits), true);
    spread_a(&orbits, parameters->a, high_a, 0.5, sampling.orbits);
    orbits_start(&orbits, parameters, 0);
    scatter(canvas, window, &orbits, sampling, false);
    orbits_clear(&orbits);
}

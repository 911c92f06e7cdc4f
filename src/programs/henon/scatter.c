/* Drawings that are made of the points of orbits. */
#include <stdlib.h>

#include "common/fail.h"
#include "common/progress.h"
#include "drawings.h"

enum { TRACE_POINTS = 1 << 20, TRACE_BITS = 53 };

/* One coordinate of the orbits' last steps, a step a row, in the canvas's units. */
struct trace {
    fpa_t centre, radius;
    fpa_t rows, row; /* the latter slides over the former */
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

/* Draws (x, y), or else x above the orbit's place among the others. */
static void scatter(struct canvas *canvas, const struct window *window, struct orbits *orbits, struct sampling sampling,
                    bool with_y)
{
    const size_t count = sampling.orbits;
    const size_t rows = TRACE_POINTS / count < sampling.steps ? TRACE_POINTS / count + 1 : sampling.steps;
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

    run_with_progress(orbits->step, sampling.settling, "settling");
    for (uint64_t done = 0; done < sampling.steps;) {
        show_progress("drawing", (double)done / (double)sampling.steps);
        const size_t passes = sampling.steps - done < rows ? sampling.steps - done : rows;
        require(fpa_loop_run(loop, passes));
        require(fpa_get_d(x.values, x.rows, FPA_RNDN));
        if (with_y) require(fpa_get_d(y.values, y.rows, FPA_RNDN));
        for (size_t i = 0; i < passes * count; i++) {
            if (with_y)
                draw_point(canvas, x.values[i], y.values[i], 1);
            else
                draw_point(canvas, (double)(2 * (i % count) + 1) / (double)count - 1, x.values[i], 1);
        }
        done += passes;
    }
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
    orbits_init(&orbits, parameters, sampling.orbits, false);
    orbits_start(&orbits, parameters, orbit_spacing);
    scatter(canvas, window, &orbits, sampling, true);
    orbits_clear(&orbits);
}

void draw_bifurcations(struct canvas *canvas, const struct window *window, const struct parameters *parameters,
                       mpfr_srcptr high_a, struct sampling sampling)
{
    struct orbits orbits;
    orbits_init(&orbits, parameters, sampling.orbits, true);
    spread_a(&orbits, parameters->a, high_a, 0.5, sampling.orbits);
    orbits_start(&orbits, parameters, 0);
    scatter(canvas, window, &orbits, sampling, false);
    orbits_clear(&orbits);
}

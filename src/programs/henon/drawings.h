/* What plot can draw. */
#ifndef FPA_HENON_DRAWINGS_H
#define FPA_HENON_DRAWINGS_H

#include "canvas.h"
#include "common/checkpoint.h"
#include "map.h"

/* A centre, with the precision of the parameters, and the distances from it to the edges. */
struct window {
    mpfr_t x, y, x_radius, y_radius;
};

/* The fixed point that lies on the attractor. Returns whether it exists and is a saddle. */
bool set_saddle(mpfr_ptr x, mpfr_ptr y, const struct parameters *parameters);

/* That saddle's unstable manifold. It takes 0 < |b| < 1. */
void draw_manifold(struct canvas *canvas, const struct window *window, const struct parameters *parameters);

/* The orbits of a drawing. They are distributed over the ranks, and the leader's canvas gets all the ink. If a
 * checkpoint is open, its `outer` state has been loaded, and the rest belongs to this drawing. */
struct sampling {
    size_t orbits;
    uint64_t settling, steps; /* of each orbit: not drawn, and then drawn */
    struct state outer;
};

void draw_orbits(struct canvas *canvas, const struct window *window, const struct parameters *parameters,
                 struct sampling sampling);

/* a runs from left to right, and the window's x upward. */
void draw_bifurcations(struct canvas *canvas, const struct window *window, const struct parameters *parameters,
                       mpfr_srcptr high_a, struct sampling sampling);

#endif

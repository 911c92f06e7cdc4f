/* A density, the *ink*, that accumulates on a grid of pixels. Coordinates run from -1 to 1: u to the right, and v
 * upward. */
#ifndef FPA_HENON_CANVAS_H
#define FPA_HENON_CANVAS_H

#include <stdbool.h>
#include <stddef.h>

struct segment {
    double u[2], v[2];
    double mass; /* spread evenly along it */
};

/* Clips the segment and its mass to the square. Returns whether anything is left. */
bool clip(struct segment *segment);

struct canvas {
    int columns, rows;
    double *ink; /* row-major, from the top; the owner frees it */
};

struct canvas make_canvas(int columns, int rows);

/* What is outside, or not a number, is ignored. A dot has a mass of 1, in multiples of 2^-16. So up to 2^37 dots
 * on a pixel add up exactly, in any order. */
void draw_dot(struct canvas *canvas, double u, double v);
void draw_segment(struct canvas *canvas, struct segment segment);

#endif

#include "canvas.h"

#include <math.h>

#include "common/fail.h"

enum { POINTS_PER_PIXEL = 3, DOT_PLACES = 256 };

/* Narrows [*from, *to] to the t for which ends[0] + t (ends[1] - ends[0]) is in [-1, 1]. */
static bool narrow(const double ends[2], double *from, double *to)
{
    const double span = ends[1] - ends[0];
    if (!isfinite(span)) return false;
    if (span == 0) return fabs(ends[0]) <= 1;
    const double low = (-1 - ends[0]) / span, high = (1 - ends[0]) / span;
    *from = fmax(*from, fmin(low, high));
    *to = fmin(*to, fmax(low, high));
    return *from < *to;
}

bool clip(struct segment *segment)
{
    double from = 0, to = 1;
    if (!narrow(segment->u, &from, &to) || !narrow(segment->v, &from, &to)) return false;
    const double u = segment->u[0], v = segment->v[0], du = segment->u[1] - u, dv = segment->v[1] - v;
    *segment =
        (struct segment){{u + from * du, u + to * du}, {v + from * dv, v + to * dv}, segment->mass * (to - from)};
    return true;
}

struct canvas make_canvas(int columns, int rows)
{
    return (struct canvas){columns, rows, allocate((size_t)columns * (size_t)rows, sizeof(double))};
}

/* Shares the mass among the four nearest pixels. If `places` is not 0, the point is first rounded to a multiple of 1 /
 * places of a pixel. */
static void draw_point(struct canvas *canvas, double u, double v, double mass, double places)
{
    if (!(fabs(u) <= 1 && fabs(v) <= 1)) return;
    double x = (1 + u) / 2 * canvas->columns - 0.5, y = (1 - v) / 2 * canvas->rows - 0.5;
    if (places > 0) {
        x = rint(x * places) / places;
        y = rint(y * places) / places;
    }
    const int left = (int)floor(x), top = (int)floor(y);
    for (int row = top; row <= top + 1; row++)
        for (int column = left; column <= left + 1; column++)
            if (row >= 0 && row < canvas->rows && column >= 0 && column < canvas->columns)
                canvas->ink[row * canvas->columns + column] += mass * (1 - fabs(x - column)) * (1 - fabs(y - row));
}

void draw_dot(struct canvas *canvas, double u, double v)
{
    draw_point(canvas, u, v, 1, DOT_PLACES);
}

void draw_segment(struct canvas *canvas, struct segment segment)
{
    if (!clip(&segment)) return;
    const double du = segment.u[1] - segment.u[0], dv = segment.v[1] - segment.v[0];
    const int points = 1 + (int)(POINTS_PER_PIXEL * hypot(du * canvas->columns, dv * canvas->rows) / 2);
    for (int i = 0; i < points; i++) {
        const double t = (i + 0.5) / points;
        draw_point(canvas, segment.u[0] + t * du, segment.v[0] + t * dv, segment.mass / points, 0);
    }
}

/* The unstable manifold of the saddle, in a window of any depth.
 *
 * Orbits almost never land in a deep window. So the window is pulled back, step by step, until it is about as large
 * as the attractor, and a square frame is put round each preimage. A long piece of the manifold, as segments, is then
 * mapped forward through the frames, and clipped to each. What is left at the end is the part that reaches the window.
 *
 * The map contracts across the manifold about as fast as the frames shrink, so an error that is small in its own
 * frame stays small in the window. Hence segments are doubles in their frame's units, and only the step from one
 * frame to the next needs the full precision. */
#include <math.h>
#include <stdlib.h>

#include "common/fail.h"
#include "common/numbers.h"
#include "common/progress.h"
#include "drawings.h"

enum { SIDE_POINTS = 16, OUTLINE_POINTS = 1 + 4 * SIDE_POINTS, MOST_FRAMES = 1 << 17 };
enum { ENOUGH_SEGMENTS = 1 << 17, MOST_GROWING_STEPS = 200 };
enum { BATCH_BITS = 1 << 25, LOCAL_BITS = 53 };

/* How far a segment may be from the curve, in its frame's units. */
static const double tolerance = 1e-5;

/* A frame is this much larger than its outline, of which only some points are known. */
static const double margin = 1.25;

struct frame {
    mpfr_t x, y, radius;
};

/* The window's own frame comes first. */
struct frames {
    struct frame *frame;
    size_t count;
};

struct curve {
    struct segment *segment;
    size_t count, capacity;
};

bool set_saddle(mpfr_ptr x, mpfr_ptr y, const struct parameters *parameters)
{
    /* x = 2 / (c + sqrt(c^2 + 4a)), where c = 1 - b. */
    mpfr_ui_sub(y, 1, parameters->b, MPFR_RNDN);
    mpfr_mul_2ui(x, parameters->a, 2, MPFR_RNDN);
    mpfr_fma(x, y, y, x, MPFR_RNDN);
    mpfr_sqrt(x, x, MPFR_RNDN);
    mpfr_add(x, x, y, MPFR_RNDN);
    mpfr_ui_div(x, 2, x, MPFR_RNDN);
    const double c = mpfr_get_d(y, MPFR_RNDN);
    mpfr_mul(y, parameters->b, x, MPFR_RNDN);
    return mpfr_number_p(x) && 4 * mpfr_get_d(parameters->a, MPFR_RNDN) > 3 * c * c;
}

/* Every bounded orbit has |x| and |y| under this. */
static double bound(const struct parameters *parameters)
{
    const double a = mpfr_get_d(parameters->a, MPFR_RNDN), c = 1 + fabs(mpfr_get_d(parameters->b, MPFR_RNDN));
    return (c + sqrt(c * c + 4 * a)) / (2 * a);
}

static struct frame *add_frame(struct frames *frames, fpa_prec_t prec)
{
    if (frames->count == MOST_FRAMES) fail("the window is too deep for this b: it takes over %d steps", MOST_FRAMES);
    struct frame *frame = &frames->frame[frames->count++];
    mpfr_inits2(prec, frame->x, frame->y, (mpfr_ptr)NULL);
    mpfr_init2(frame->radius, LOCAL_BITS);
    return frame;
}

/* The window's centre, and then points round its edge. */
static void start_outline(struct orbits *outline, const struct window *window)
{
    double u[OUTLINE_POINTS] = {0}, v[OUTLINE_POINTS] = {0};
    for (int i = 1; i < OUTLINE_POINTS; i++) {
        const double angle = 2 * M_PI * i / (OUTLINE_POINTS - 1), reach = fmax(fabs(cos(angle)), fabs(sin(angle)));
        u[i] = cos(angle) / reach;
        v[i] = sin(angle) / reach;
    }
    mpfr_t t;
    mpfr_init2(t, mpfr_get_prec(window->x));
    for (size_t i = 0; i < OUTLINE_POINTS; i++) {
        mpfr_mul_d(t, window->x_radius, u[i], MPFR_RNDN);
        mpfr_add(t, t, window->x, MPFR_RNDN);
        require(fpa_set_at(outline->x, i, t, FPA_RNDN));
        mpfr_mul_d(t, window->y_radius, v[i], MPFR_RNDN);
        mpfr_add(t, t, window->y, MPFR_RNDN);
        require(fpa_set_at(outline->y, i, t, FPA_RNDN));
    }
    mpfr_clear(t);
}

/* Sets one coordinate of a frame's centre, and raises the radius to hold that coordinate of the outline. */
static void enclose(mpfr_ptr centre, mpfr_ptr radius, fpa_srcptr coordinate)
{
    mpfr_t *values = download(coordinate);
    mpfr_set(centre, values[0], MPFR_RNDN);
    for (size_t i = 1; i < OUTLINE_POINTS; i++) {
        mpfr_sub(values[i], values[i], centre, MPFR_RNDN);
        if (mpfr_cmpabs(values[i], radius) > 0) mpfr_abs(radius, values[i], MPFR_RNDU);
    }
    free(values);
}

/* The last frame is the square that holds all bounded orbits. Returns false if the window is clear of them. */
static bool pull_back(struct frames *frames, const struct window *window, const struct parameters *parameters)
{
    const fpa_prec_t prec = mpfr_get_prec(parameters->a);
    const double whole = bound(parameters);
    struct orbits outline;
    orbits_init(&outline, parameters, OUTLINE_POINTS, false);
    start_outline(&outline, window);

    fpa_loop_t back;
    require(fpa_loop_begin(back));
    fpa_sub_ui(outline.t, outline.x, 1, FPA_RNDN);
    fpa_div(outline.x, outline.y, outline.b, FPA_RNDN);
    fpa_sqr(outline.y, outline.x, FPA_RNDN);
    fpa_mul(outline.y, outline.a, outline.y, FPA_RNDN);
    fpa_add(outline.y, outline.y, outline.t, FPA_RNDN);
    require(fpa_loop_end(back));

    bool clear = false;
    for (;;) {
        struct frame *frame = add_frame(frames, prec);
        mpfr_set_zero(frame->radius, 1);
        enclose(frame->x, frame->radius, outline.x);
        enclose(frame->y, frame->radius, outline.y);
        mpfr_mul_d(frame->radius, frame->radius, margin, MPFR_RNDU);
        const double radius = mpfr_get_d(frame->radius, MPFR_RNDU);
        const double distance = fmax(fabs(mpfr_get_d(frame->x, MPFR_RNDN)), fabs(mpfr_get_d(frame->y, MPFR_RNDN)));
        clear = !(distance - radius <= whole);
        if (clear || radius > whole / 2) {
            mpfr_set_zero(frame->x, 1);
            mpfr_set_zero(frame->y, 1);
            mpfr_set_d(frame->radius, whole, MPFR_RNDN);
            break;
        }
        show_progress("pulling back", 1 - (double)mpfr_get_exp(frame->radius) /
                                              fmin(-1, (double)mpfr_get_exp(frames->frame[0].radius)));
        require(fpa_loop_run(back, 1));
    }
    end_progress();
    fpa_loop_clear(back);
    orbits_clear(&outline);
    return !clear;
}

static void append(struct curve *curve, struct segment segment)
{
    if (curve->count == curve->capacity) {
        curve->capacity = 2 * curve->capacity + 64;
        curve->segment = reallocate(curve->segment, curve->capacity, sizeof segment);
    }
    curve->segment[curve->count++] = segment;
}

/* The image of a segment is an arc of a parabola, at most bend du^2 / 4 from its chord. */
static void subdivide(struct curve *curve, double bend)
{
    struct curve parts = {0};
    for (const struct segment *whole = curve->segment; whole < curve->segment + curve->count; whole++) {
        const double u = whole->u[0], v = whole->v[0], du = whole->u[1] - u, dv = whole->v[1] - v;
        const size_t count = 1 + (size_t)fmin(fabs(du) * sqrt(bend / (4 * tolerance)), ENOUGH_SEGMENTS);
        for (size_t i = 0; i < count; i++) {
            const double from = (double)i / (double)count, to = (double)(i + 1) / (double)count;
            append(&parts, (struct segment){{u + from * du, u + to * du},
                                            {v + from * dv, v + to * dv},
                                            whole->mass / (double)count});
        }
    }
    free(curve->segment);
    *curve = parts;
}

/* Takes `count` points one step on, from the units of one frame to those of the next, in place. */
static void map_points(double *u, double *v, size_t count, const struct frame *from, const struct frame *to,
                       const struct parameters *parameters)
{
    enum { FROM_X, FROM_Y, FROM_RADIUS, TO_X, TO_Y, TO_RADIUS, SCALARS };
    const mpfr_srcptr values[SCALARS] = {from->x, from->y, from->radius, to->x, to->y, to->radius};
    fpa_t scalars[SCALARS], local_u, local_v;
    struct orbits points;
    for (int i = 0; i < SCALARS; i++) init_scalar(scalars[i], values[i]);
    orbits_init(&points, parameters, count, false);
    require(fpa_init(local_u, count, LOCAL_BITS));
    require(fpa_init(local_v, count, LOCAL_BITS));
    require(fpa_set_double(local_u, u));
    require(fpa_set_double(local_v, v));

    fpa_loop_t loop;
    require(fpa_loop_begin(loop));
    fpa_fma(points.x, local_u, scalars[FROM_RADIUS], scalars[FROM_X], FPA_RNDN);
    fpa_fma(points.y, local_v, scalars[FROM_RADIUS], scalars[FROM_Y], FPA_RNDN);
    record_step(&points);
    fpa_sub(local_u, points.x, scalars[TO_X], FPA_RNDN);
    fpa_sub(local_v, points.y, scalars[TO_Y], FPA_RNDN);
    fpa_div(local_u, local_u, scalars[TO_RADIUS], FPA_RNDN);
    fpa_div(local_v, local_v, scalars[TO_RADIUS], FPA_RNDN);
    require(fpa_loop_end(loop));
    require(fpa_loop_run(loop, 1));
    require(fpa_get_d(u, local_u, FPA_RNDN));
    require(fpa_get_d(v, local_v, FPA_RNDN));

    fpa_loop_clear(loop);
    fpa_clear(local_u);
    fpa_clear(local_v);
    orbits_clear(&points);
    for (int i = 0; i < SCALARS; i++) fpa_clear(scalars[i]);
}

/* Rounds the parameters to the bits that a step into this frame needs. Few precisions are used, so that few kernels are
 * compiled. */
static void init_sufficient(struct parameters *coarse, const struct parameters *parameters, const struct frame *frame)
{
    fpa_prec_t prec = 128;
    while (prec < 64 - mpfr_get_exp(frame->radius)) prec *= 4;
    if (prec > mpfr_get_prec(parameters->a)) prec = mpfr_get_prec(parameters->a);
    mpfr_inits2(prec, coarse->a, coarse->b, coarse->x0, coarse->y0, (mpfr_ptr)NULL);
    mpfr_set(coarse->a, parameters->a, MPFR_RNDN);
    mpfr_set(coarse->b, parameters->b, MPFR_RNDN);
}

static void init_rounded(struct frame *rounded, const struct frame *frame, fpa_prec_t prec)
{
    mpfr_inits2(prec, rounded->x, rounded->y, (mpfr_ptr)NULL);
    mpfr_init2(rounded->radius, LOCAL_BITS);
    mpfr_set(rounded->x, frame->x, MPFR_RNDN);
    mpfr_set(rounded->y, frame->y, MPFR_RNDN);
    mpfr_set(rounded->radius, frame->radius, MPFR_RNDN);
}

static void frame_clear(struct frame *frame)
{
    mpfr_clears(frame->x, frame->y, frame->radius, (mpfr_ptr)NULL);
}

/* Replaces the curve by the part of its image that is in the next frame, with a mass of 1. */
static void map_curve(struct curve *curve, const struct frame *from, const struct frame *to,
                      const struct parameters *parameters)
{
    mpfr_t bend;
    mpfr_init2(bend, LOCAL_BITS);
    mpfr_sqr(bend, from->radius, MPFR_RNDN);
    mpfr_mul(bend, bend, parameters->a, MPFR_RNDN);
    mpfr_div(bend, bend, to->radius, MPFR_RNDN);
    subdivide(curve, mpfr_get_d(bend, MPFR_RNDN));
    mpfr_clear(bend);

    struct parameters coarse;
    struct frame source, target;
    init_sufficient(&coarse, parameters, to);
    init_rounded(&source, from, mpfr_get_prec(coarse.a));
    init_rounded(&target, to, mpfr_get_prec(coarse.a));
    const size_t points = 2 * curve->count, batch = BATCH_BITS / (size_t)mpfr_get_prec(coarse.a);
    double *u = allocate(2 * points, sizeof *u), *v = u + points;
    for (size_t i = 0; i < points; i++) {
        u[i] = curve->segment[i / 2].u[i % 2];
        v[i] = curve->segment[i / 2].v[i % 2];
    }
    for (size_t i = 0; i < points; i += batch)
        map_points(u + i, v + i, points - i < batch ? points - i : batch, &source, &target, &coarse);
    frame_clear(&source);
    frame_clear(&target);
    parameters_clear(&coarse);

    double mass = 0;
    curve->count = 0;
    for (size_t i = 0; i < points; i += 2) {
        struct segment image = {{u[i], u[i + 1]}, {v[i], v[i + 1]}, curve->segment[i / 2].mass};
        if (!clip(&image)) continue;
        curve->segment[curve->count++] = image;
        mass += image.mass;
    }
    for (size_t i = 0; i < curve->count; i++) curve->segment[i].mass /= mass;
    free(u);
}

/* A short segment along the saddle's unstable direction, mapped until it winds many times round the attractor. */
static struct curve grow_manifold(const struct frame *whole, const struct parameters *parameters)
{
    mpfr_t x, y;
    mpfr_inits2(LOCAL_BITS, x, y, (mpfr_ptr)NULL);
    set_saddle(x, y, parameters);
    const double a = mpfr_get_d(parameters->a, MPFR_RNDN), b = mpfr_get_d(parameters->b, MPFR_RNDN);
    const double radius = mpfr_get_d(whole->radius, MPFR_RNDN);
    const double u = mpfr_get_d(x, MPFR_RNDN) / radius, v = mpfr_get_d(y, MPFR_RNDN) / radius;
    mpfr_clears(x, y, (mpfr_ptr)NULL);
    const double slope = a * u * radius, eigenvalue = -slope - sqrt(slope * slope + b);
    const double du = sqrt(tolerance), dv = du * b / eigenvalue;

    struct curve curve = {0};
    append(&curve, (struct segment){{u - du, u + du}, {v - dv, v + dv}, 1});
    for (int step = 0; step < MOST_GROWING_STEPS && curve.count < ENOUGH_SEGMENTS; step++) {
        show_progress("growing the manifold", (double)curve.count / ENOUGH_SEGMENTS);
        map_curve(&curve, whole, whole, parameters);
    }
    end_progress();
    return curve;
}

/* The map from a frame's units to the window's, in one coordinate. */
static void to_window(double ends[2], mpfr_srcptr frame_centre, mpfr_srcptr frame_radius, mpfr_srcptr centre,
                      mpfr_srcptr radius, mpfr_t scratch[2])
{
    mpfr_sub(scratch[0], frame_centre, centre, MPFR_RNDN);
    for (int k = 0; k < 2; k++) {
        mpfr_mul_d(scratch[1], frame_radius, ends[k], MPFR_RNDN);
        mpfr_add(scratch[1], scratch[1], scratch[0], MPFR_RNDN);
        mpfr_div(scratch[1], scratch[1], radius, MPFR_RNDN);
        ends[k] = mpfr_get_d(scratch[1], MPFR_RNDN);
    }
}

void draw_manifold(struct canvas *canvas, const struct window *window, const struct parameters *parameters)
{
    struct frames frames = {.frame = allocate(MOST_FRAMES, sizeof(struct frame))};
    struct curve curve = {0};
    if (pull_back(&frames, window, parameters)) curve = grow_manifold(&frames.frame[frames.count - 1], parameters);
    for (size_t i = frames.count - 1; i > 0 && curve.count > 0; i--) {
        show_progress("zooming", 1 - (double)i / (double)frames.count);
        map_curve(&curve, &frames.frame[i], &frames.frame[i - 1], parameters);
    }
    end_progress();

    const struct frame *last = &frames.frame[0];
    mpfr_t scratch[2];
    mpfr_inits2(LOCAL_BITS, scratch[0], scratch[1], (mpfr_ptr)NULL);
    for (size_t i = 0; i < curve.count; i++) {
        to_window(curve.segment[i].u, last->x, last->radius, window->x, window->x_radius, scratch);
        to_window(curve.segment[i].v, last->y, last->radius, window->y, window->y_radius, scratch);
        draw_segment(canvas, curve.segment[i]);
    }
    mpfr_clears(scratch[0], scratch[1], (mpfr_ptr)NULL);
    free(curve.segment);
    for (size_t i = 0; i < frames.count; i++) frame_clear(&frames.frame[i]);
    free(frames.frame);
}

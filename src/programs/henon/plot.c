/* fpa-henon plot: a PNG of the attractor or of the bifurcation diagram. */
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "commands.h"
#include "common/arguments.h"
#include "common/fail.h"
#include "common/team.h"
#include "drawings.h"
#include "picture.h"

static const char description[] =
    "Draws one of these kinds of picture. Brighter is where orbits are more often.\n"
    "  attractor    the unstable manifold of the fixed point, along which the chaotic attractor lies, at any depth\n"
    "  orbits       the points of orbits: right for sinks too, but few land in a small window\n"
    "  bifurcation  the x of orbits, upward, against a; --x and --width choose the range of x\n"
    "Numbers may have any length, and the precision follows the window. 'fpa-henon orbit' prints points to zoom in "
    "on.\n";

enum kind { ATTRACTOR, ORBITS, BIFURCATION, KINDS };
static const char *const kind_names[KINDS] = {"attractor", "orbits", "bifurcation"};

enum {
    A,
    B,
    KIND,
    X,
    Y,
    FIXED_POINT,
    WIDTH,
    HEIGHT,
    OVERVIEW,
    COLUMNS,
    ROWS,
    OUTPUT,
    X0,
    Y0,
    COUNT,
    SETTLE,
    STEPS,
    CHECKPOINT,
    ARGUMENTS = CHECKPOINT + CHECKPOINT_ARGUMENTS
};

enum { MOST_PANELS = 8, LEAST_PIXELS = 32, MOST_PIXELS = 16384, RULE_PIXELS = 2 };

/* A window's edge is this many bits above the rounding errors. */
enum { GUARD_BITS = 96 };

/* The manifold is held in doubles, where y is b times as large as x. */
static const double least_manifold_b = 1e-280;

/* Wide enough for the attractor at the usual parameters. */
static const char whole_width[] = "2.8";

struct request {
    const struct argument *arguments;
    enum kind kind;
    struct sampling sampling;
};

static enum kind read_kind(const struct argument *argument)
{
    for (int kind = 0; kind < KINDS; kind++)
        if (strcmp(argument->text, kind_names[kind]) == 0) return (enum kind)kind;
    refuse("--kind: '%s' is not attractor, orbits or bifurcation", argument->text);
}

static void init_radius(mpfr_ptr radius, const struct argument *size)
{
    init_real_argument(radius, size, 64);
    if (mpfr_sgn(radius) <= 0) refuse("%s: '%s' is not positive", size->name, size->text);
    mpfr_div_2ui(radius, radius, 1, MPFR_RNDN);
}

/* Raises *prec so that it resolves the extent, among numbers of 2^excess times the usual size. A multiple of 128 bits
 * costs no more, and its kernels are reused. */
static void resolve(fpa_prec_t *prec, mpfr_srcptr extent, long excess, const char *name)
{
    if (!mpfr_regular_p(extent)) refuse("%s is outside the range of exponents", name);
    const fpa_prec_t needed = (GUARD_BITS + excess - mpfr_get_exp(extent) + 127) / 128 * 128;
    if (needed > FPA_PREC_MAX)
        refuse("%s is too small: it takes %ld bits, and the most is %d", name, needed, FPA_PREC_MAX);
    if (needed > *prec) *prec = needed;
}

/* The bits by which a coordinate of the centre is too large for the guard bits, of which it may take a third. A run
 * that began in checkpoint format 1 keeps the precision that it was saved with, which did not count them. */
static long excess_of(const struct argument *coordinate)
{
    if (!coordinate->text || began_in_format_1()) return 0;
    mpfr_t value;
    init_real_argument(value, coordinate, 64);
    const long excess = mpfr_zero_p(value) ? 0 : mpfr_get_exp(value) - GUARD_BITS / 3;
    mpfr_clear(value);
    return excess > 0 ? excess : 0;
}

/* All that one canvas shows. */
struct scene {
    struct parameters parameters;
    mpfr_t high_a;
    struct window window;
};

/* Sets the window's radii, and returns the precision that they and the range of a need. */
static fpa_prec_t init_extents(struct window *window, const struct request *request, const struct argument *width,
                               bool whole)
{
    const struct argument *arguments = request->arguments;
    fpa_prec_t prec = 128;
    init_radius(window->x_radius, width);
    resolve(&prec, window->x_radius, excess_of(&arguments[X]), "--width");
    if (arguments[HEIGHT].text && !whole) {
        init_radius(window->y_radius, &arguments[HEIGHT]);
    } else {
        init_real_argument(window->y_radius, &arguments[B], 64);
        if (mpfr_zero_p(window->y_radius)) mpfr_set_ui(window->y_radius, 1, MPFR_RNDN);
        mpfr_abs(window->y_radius, window->y_radius, MPFR_RNDN);
        mpfr_mul(window->y_radius, window->y_radius, window->x_radius, MPFR_RNDN);
    }
    resolve(&prec, window->y_radius, excess_of(&arguments[Y]), "the window's height");

    mpfr_t low, high;
    const bool is_range = init_range_argument(low, high, &arguments[A], FPA_PREC_MAX);
    if (is_range && request->kind != BIFURCATION) refuse("a range of --a needs --kind bifurcation");
    if (!is_range && request->kind == BIFURCATION) refuse("--kind bifurcation needs a range, such as --a 1:1.42");
    mpfr_sub(high, high, low, MPFR_RNDU);
    if (is_range) resolve(&prec, high, 0, "the range of --a");
    mpfr_clears(low, high, (mpfr_ptr)NULL);
    return prec;
}

static void scene_init(struct scene *scene, const struct request *request, const char *width, bool whole)
{
    const struct argument *arguments = request->arguments;
    struct parameters *parameters = &scene->parameters;
    struct window *window = &scene->window;
    const fpa_prec_t prec = init_extents(window, request, &(struct argument){.name = "--width", .text = width}, whole);
    init_range_argument(parameters->a, scene->high_a, &arguments[A], prec);
    init_real_argument(parameters->b, &arguments[B], prec);
    init_real_argument(parameters->x0, &arguments[X0], prec);
    init_real_argument(parameters->y0, &arguments[Y0], prec);

    mpfr_inits2(prec, window->x, window->y, (mpfr_ptr)NULL);
    const bool is_saddle = set_saddle(window->x, window->y, parameters);
    const bool contracts =
        !mpfr_zero_p(parameters->b) && mpfr_cmp_si(parameters->b, -1) > 0 && mpfr_cmp_si(parameters->b, 1) < 0;
    if (request->kind == ATTRACTOR && !(is_saddle && contracts))
        refuse("--kind attractor needs 0 < |b| < 1 and a > 3 (1 - b)^2 / 4; try --kind orbits");
    if (request->kind == ATTRACTOR && fabs(mpfr_get_d(parameters->b, MPFR_RNDN)) < least_manifold_b)
        refuse("--kind attractor needs |b| of at least %g; try --kind orbits", least_manifold_b);
    if (whole) {
        mpfr_set_zero(window->x, 1);
        mpfr_set_zero(window->y, 1);
    } else if (!arguments[FIXED_POINT].text) {
        mpfr_clears(window->x, window->y, (mpfr_ptr)NULL);
        init_real_argument(
            window->x, &(struct argument){.name = "--x", .text = arguments[X].text ? arguments[X].text : "0"}, prec);
        init_real_argument(
            window->y, &(struct argument){.name = "--y", .text = arguments[Y].text ? arguments[Y].text : "0"}, prec);
    } else if (!mpfr_number_p(window->x)) {
        refuse("--fixed-point: the map has none at these parameters");
    }
}

static void scene_clear(struct scene *scene)
{
    struct window *window = &scene->window;
    parameters_clear(&scene->parameters);
    mpfr_clears(scene->high_a, window->x, window->y, window->x_radius, window->y_radius, (mpfr_ptr)NULL);
}

struct place {
    int left, top, columns, rows;
};

/* The picture, with the number of canvases that this process has reached and the number that are drawn. More are drawn
 * than reached while a resumed run catches up. */
struct easel {
    struct picture picture;
    uint64_t reached, drawn;
};

static void keep_easel(struct archive *archive, void *context)
{
    struct easel *easel = context;
    keep_word(archive, &easel->drawn, MOST_PANELS);
    keep_bytes(archive, easel->picture.pixels, (size_t)easel->picture.columns * (size_t)easel->picture.rows);
}

/* Draws the next canvas. Returns false if the checkpoint's picture already had it. */
static bool draw(struct easel *easel, struct place place, const struct scene *scene, const struct request *request)
{
    if (easel->reached++ < easel->drawn) return false;
    struct canvas canvas = make_canvas(place.columns, place.rows);
    struct sampling sampling = request->sampling;
    sampling.outer = (struct state){keep_easel, easel};
    if (sampling.orbits == 0) sampling.orbits = 3 * (size_t)place.columns;
    if (request->kind == ORBITS)
        draw_orbits(&canvas, &scene->window, &scene->parameters, sampling);
    else if (request->kind == BIFURCATION)
        draw_bifurcations(&canvas, &scene->window, &scene->parameters, scene->high_a, sampling);
    else if (is_leader())
        draw_manifold(&canvas, &scene->window, &scene->parameters);
    const bool inked = !is_leader() || paste(&easel->picture, &canvas, place.left, place.top);
    free(canvas.ink);
    if (!inked) fail("nothing lands in the window; a centre needs as many right digits as the window is deep");
    easel->drawn++;
    return true;
}

static double ratio(mpfr_srcptr a, mpfr_srcptr b)
{
    MPFR_DECL_INIT(quotient, 64);
    mpfr_div(quotient, a, b, MPFR_RNDN);
    return mpfr_get_d(quotient, MPFR_RNDN);
}

/* Draws the whole attractor above the panels, with a ring where they are. Returns the rows that this takes. */
static int draw_overview(struct easel *easel, const struct window *marked, const struct request *request)
{
    struct picture *picture = &easel->picture;
    struct scene scene;
    scene_init(&scene, request, whole_width, true);
    const struct place place = {0, 0, picture->columns, picture->rows * 5 / 8};
    const bool is_new = draw(easel, place, &scene, request);
    const double u = ratio(marked->x, scene.window.x_radius), v = ratio(marked->y, scene.window.y_radius);
    if (is_new) mark(picture, (1 + u) / 2 * place.columns, (1 - v) / 2 * place.rows);
    scene_clear(&scene);
    return place.rows + RULE_PIXELS;
}

static int init_scenes(struct scene scenes[MOST_PANELS], const struct request *request)
{
    int count = 0;
    for (struct argument widths = request->arguments[WIDTH]; widths.text; count++) {
        if (count == MOST_PANELS) refuse("--width: a picture has at most %d panels", MOST_PANELS);
        char *width = take_item(&widths, ',');
        scene_init(&scenes[count], request, width, false);
        free(width);
    }
    return count;
}

int plot_command(int argc, char **argv)
{
    struct argument arguments[ARGUMENTS] = {
        [A] = {"--a", "A|LO:HI", NULL,
               "the parameter a (default: 1.4), or its range for bifurcation (default: 1:1.42)"},
        [B] = {"--b", "B", "0.3", "the parameter b"},
        [KIND] = {"--kind", "KIND", "attractor", "what to draw"},
        [X] = {"--x", "X", NULL, "the x of the window's centre (default: 0)"},
        [Y] = {"--y", "Y", NULL, "its y (default: 0)"},
        [FIXED_POINT] = {"--fixed-point", NULL, NULL, "put the centre on the fixed point instead"},
        [WIDTH] = {"--width", "W[,W...]", whole_width, "the window's extent in x; several make a row of panels"},
        [HEIGHT] = {"--height", "H", NULL, "its extent in y (default: |b| times the width)"},
        [OVERVIEW] = {"--overview", NULL, NULL, "add the whole attractor on top, with a ring round the centre"},
        [COLUMNS] = {"--columns", "N", "1200", "the picture's width in pixels"},
        [ROWS] = {"--rows", "N", "800", "its height"},
        [OUTPUT] = {"--output", "FILE", "henon.png", "the file to write or replace"},
        [X0] = {"--x0", "X", "0", "for orbits and bifurcation: the first x"},
        [Y0] = {"--y0", "Y", "0", "the first y"},
        [COUNT] = {"--orbits", "N", NULL, "how many orbits (default: 3 for each column)"},
        [SETTLE] = {"--settle", "N", "1000", "the steps of each that are not drawn"},
        [STEPS] = {"--steps", "N", "2000", "and the steps that are"},
    };
    list_checkpoint_arguments(&arguments[CHECKPOINT]);
    if (!read_command_options(arguments, ARGUMENTS, description, argc, argv)) return EXIT_SUCCESS;

    struct request request = {.arguments = arguments, .kind = read_kind(&arguments[KIND])};
    if (!arguments[A].text) arguments[A].text = request.kind == BIFURCATION ? "1:1.42" : "1.4";
    if (arguments[FIXED_POINT].text && (arguments[X].text || arguments[Y].text))
        refuse("--fixed-point takes the place of --x and --y");
    if (request.kind == BIFURCATION && (arguments[OVERVIEW].text || arguments[FIXED_POINT].text))
        refuse("--kind bifurcation has no --overview or --fixed-point");
    if (arguments[COUNT].text) request.sampling.orbits = whole_argument(&arguments[COUNT], 1, UINT32_MAX);
    request.sampling.settling = whole_argument(&arguments[SETTLE], 0, UINT64_MAX);
    request.sampling.steps = whole_argument(&arguments[STEPS], 1, UINT64_MAX);
    const int columns = (int)whole_argument(&arguments[COLUMNS], LEAST_PIXELS, MOST_PIXELS);
    const int rows = (int)whole_argument(&arguments[ROWS], LEAST_PIXELS, MOST_PIXELS);
    struct scene scenes[MOST_PANELS];
    const int panels = init_scenes(scenes, &request);

    if (arguments[CHECKPOINT].text && request.kind == ATTRACTOR)
        refuse("--checkpoint is for --kind orbits and --kind bifurcation");
    struct output output;
    if (is_leader()) output_init(&output, arguments[OUTPUT].text);
    checkpoint_start("fpa-henon plot", arguments, ARGUMENTS, 1U << OUTPUT);
    if (is_leader() && is_checkpoint(&output)) refuse("--output and --checkpoint name one file");
    if (began_in_format_1()) {
        for (int i = 0; i < panels; i++) scene_clear(&scenes[i]);
        init_scenes(scenes, &request);
    }

    struct easel easel = {.picture = make_picture(columns, rows)};
    if (checkpoint_resumed()) keep_easel(checkpoint_resumed(), &easel);
    const int top = arguments[OVERVIEW].text ? draw_overview(&easel, &scenes[0].window, &request) : 0;
    for (int i = 0; i < panels; i++) {
        const int left = (columns + RULE_PIXELS) * i / panels, next = (columns + RULE_PIXELS) * (i + 1) / panels;
        draw(&easel, (struct place){left, top, next - left - RULE_PIXELS, rows - top}, &scenes[i], &request);
        scene_clear(&scenes[i]);
    }
    if (is_leader()) write_png(&easel.picture, &output);
    printf("wrote %s\n", arguments[OUTPUT].text);
    free(easel.picture.pixels);
    return EXIT_SUCCESS;
}

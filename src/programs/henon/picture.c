#include "picture.h"

#include <errno.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#ifdef FPA_HAVE_PNG
#include <png.h>
#endif

#include "common/fail.h"

/* The palette: the shades from no ink to the most, then the colours of the rules and of the ring. */
enum { SHADES = 64, RULE = SHADES, MARK, COLOURS };

enum { MARK_RADIUS = 9 };

/* This share of the inked pixels is darker than the brightest shade. Density spans decades, so a shade is a power of
 * it. */
static const double unsaturated_share = 0.97, shade_power = 0.42;

struct picture make_picture(int columns, int rows)
{
#ifndef FPA_HAVE_PNG
    fail("plot needs libpng, and this program was built without it: install it (on Debian, libpng-dev) and build anew");
#endif
    const size_t count = (size_t)columns * (size_t)rows;
    return (struct picture){columns, rows, memset(allocate(count, 1), RULE, count)};
}

static int compare(const void *a, const void *b)
{
    const double x = *(const double *)a, y = *(const double *)b;
    return (x > y) - (x < y);
}

/* The ink that gets the brightest shade, or 0 if there is none. */
static double full_ink(const struct canvas *canvas)
{
    const size_t count = (size_t)canvas->columns * (size_t)canvas->rows;
    double *inks = allocate(count, sizeof *inks);
    size_t inked = 0;
    for (size_t i = 0; i < count; i++)
        if (canvas->ink[i] > 0) inks[inked++] = canvas->ink[i];
    qsort(inks, inked, sizeof *inks, compare);
    const double full = inks[(size_t)(unsaturated_share * (double)inked)];
    free(inks);
    return full;
}

bool paste(struct picture *picture, const struct canvas *canvas, int left, int top)
{
    const double full = full_ink(canvas);
    for (int row = 0; row < canvas->rows; row++) {
        for (int column = 0; column < canvas->columns; column++) {
            const double ink = canvas->ink[row * canvas->columns + column];
            const double shade = ink > 0 ? ceil((SHADES - 1) * pow(fmin(ink / full, 1), shade_power)) : 0;
            picture->pixels[(top + row) * picture->columns + left + column] = (unsigned char)shade;
        }
    }
    return full > 0;
}

void mark(struct picture *picture, double column, double row)
{
    for (int y = 0; y < picture->rows; y++)
        for (int x = 0; x < picture->columns; x++)
            if (fabs(hypot(x + 0.5 - column, y + 0.5 - row) - MARK_RADIUS) < 0.8)
                picture->pixels[y * picture->columns + x] = MARK;
}

#ifdef FPA_HAVE_PNG
static void fill_palette(unsigned char palette[COLOURS][3])
{
    enum { STOPS = 5 };
    static const double stops[STOPS][3] = {
        {11, 14, 26}, {48, 62, 138}, {196, 88, 134}, {252, 168, 84}, {255, 248, 214}};
    static const unsigned char rule[3] = {70, 76, 96}, ring[3] = {110, 226, 236};
    for (int shade = 0; shade < SHADES; shade++) {
        const double position = (double)shade * (STOPS - 1) / (SHADES - 1);
        const int stop = (int)fmin(position, STOPS - 2);
        for (int k = 0; k < 3; k++)
            palette[shade][k] =
                (unsigned char)lround(stops[stop][k] + (position - stop) * (stops[stop + 1][k] - stops[stop][k]));
    }
    memcpy(palette[RULE], rule, sizeof rule);
    memcpy(palette[MARK], ring, sizeof ring);
}

void write_png(const struct picture *picture, const struct output *output)
{
    unsigned char palette[COLOURS][3];
    fill_palette(palette);
    png_image image = {
        .version = PNG_IMAGE_VERSION,
        .width = (png_uint_32)picture->columns,
        .height = (png_uint_32)picture->rows,
        .format = PNG_FORMAT_RGB_COLORMAP,
        .colormap_entries = COLOURS,
    };
    FILE *file = begin_replacement(output);
    if (!png_image_write_to_stdio(&image, file, 0, picture->pixels, 0, palette))
        fail("cannot write %s: %s", output->name, ferror(file) ? strerror(errno) : image.message);
    end_replacement(output, file);
}
#else
void write_png(const struct picture *picture, const struct output *output)
{
    (void)picture;
    fail("cannot write %s without libpng", output->name);
}
#endif

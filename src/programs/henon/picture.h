/* A picture of several canvases, in shades of one palette, and its PNG file. */
#ifndef FPA_HENON_PICTURE_H
#define FPA_HENON_PICTURE_H

#include "canvas.h"
#include "common/output.h"

struct picture {
    int columns, rows;
    unsigned char *pixels; /* indices into the palette; the owner frees them */
};

/* Fails if the program was built without libpng. Every pixel has the colour of the rules between canvases. */
struct picture make_picture(int columns, int rows);

/* Shades the canvas, with its top left corner here. Returns whether it has any ink. */
bool paste(struct picture *picture, const struct canvas *canvas, int left, int top);

/* Draws a ring round a pixel. */
void mark(struct picture *picture, double column, double row);

void write_png(const struct picture *picture, const struct output *output);

#endif

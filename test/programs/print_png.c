/* Prints a PNG as text: '.' for the darkest colour in it, and '#' for any other. */
#include <stdlib.h>

#include <png.h>

int main(int argc, char **argv)
{
    png_image image = {.version = PNG_IMAGE_VERSION};
    if (argc != 2 || !png_image_begin_read_from_file(&image, argv[1])) return EXIT_FAILURE;
    image.format = PNG_FORMAT_GRAY;
    const size_t count = (size_t)image.width * image.height;
    unsigned char *greys = calloc(count, 1);
    const int read = greys && png_image_finish_read(&image, NULL, greys, 0, NULL);

    unsigned char darkest = 255;
    for (size_t i = 0; read && i < count; i++)
        if (greys[i] < darkest) darkest = greys[i];
    for (size_t i = 0; read && i < count; i++) {
        putchar(greys[i] == darkest ? '.' : '#');
        if ((i + 1) % image.width == 0) putchar('\n');
    }
    free(greys);
    return read ? EXIT_SUCCESS : EXIT_FAILURE;
}

/* Gives a target every file of a directory, in place of libFuzzer. Usage: PROGRAM DIRECTORY */
#include <glob.h>

#include "target.h"

int main(int argc, char **argv)
{
    char pattern[4096];
    glob_t files;
    PROMISE(argc == 2 && snprintf(pattern, sizeof pattern, "%s/*", argv[1]) > 0 && glob(pattern, 0, NULL, &files) == 0);
    for (size_t i = 0; i < files.gl_pathc; i++) {
        static uint8_t bytes[1 << 16];
        FILE *file = fopen(files.gl_pathv[i], "rbe");
        PROMISE(file);
        const size_t size = fread(bytes, 1, sizeof bytes, file);
        (void)fclose(file);
        (void)fprintf(stderr, "%s\n", files.gl_pathv[i]);
        LLVMFuzzerTestOneInput(bytes, size);
    }
    globfree(&files);
    return EXIT_SUCCESS;
}

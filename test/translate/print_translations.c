/* Prints bodies' translations for mock_run.cpp, each in a namespace of its own.
 *   usage: print_translations c|c++ file|named|expanded signed|unsigned TEXT_FILE BODY...
 * A named file has the standard names that $NAMES gives. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "translate/translation.h"

int main(int argc, char **argv)
{
    static char text[1 << 18];
    FILE *file = argc > 5 ? fopen(argv[4], "rb") : NULL;
    if (!file) return 2;
    const size_t length = fread(text, 1, sizeof text, file);
    fclose(file);
    if (length == sizeof text) return 2;
    const struct body_text source = {.text = text,
                                     .file = strcmp(argv[2], "expanded") != 0 ? argv[4] : NULL,
                                     .names = strcmp(argv[2], "named") == 0 ? getenv("NAMES") : NULL,
                                     .is_cpp = strcmp(argv[1], "c++") == 0,
                                     .char_is_unsigned = strcmp(argv[3], "unsigned") == 0};
    int status = 0;
    for (int k = 5; k < argc; k++) {
        struct translation translation;
        if (fpi_translate(&source, argv[k], &translation) != FPA_OK) return 2;
        if (translation.refusal) {
            fprintf(stderr, "%s (%s) is refused: %s\n", argv[k], argv[2], translation.refusal);
            status = 1;
        } else {
            printf("namespace %s_%s {\nconst Literal literals[] = {", argv[k], argv[2]);
            for (int j = 0; j < translation.literal_count; j++)
                printf("{\"%s\", %d}, ", translation.literals[j].text, translation.literals[j].base);
            printf("{}};\nusing Run = MockRun<literals>;\n%s", translation.text);
            printf(
                "const Trial trial(\"%s\", \"%s\", native_%s, [](Arguments a) { %s(a.i, a.x, a.n, a.d, 3L); });\n}\n",
                argv[k], argv[2], argv[k], translation.entry);
        }
        fpi_free_translation(&translation);
    }
    return status;
}

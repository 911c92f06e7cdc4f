#include "gpu/driver/files.h"

#include <stdbool.h>
#include <string.h>

/* Adds the embedded files that `text` includes directly, unless they are `taken` already. */
static void add_named(struct included *included, bool *taken, const char *text)
{
    static const char directive[] = "#include \"";
    while ((text = strstr(text, directive))) {
        text += strlen(directive);
        const size_t length = strcspn(text, "\"");
        for (int i = 0; i < fpi_kernel_file_count; i++) {
            const struct kernel_file *file = &fpi_kernel_files[i];
            if (taken[i] || strncmp(file->name, text, length) != 0 || file->name[length] != '\0') continue;
            taken[i] = true;
            included->files[included->count++] = file;
        }
    }
}

void fpi_find_included(struct included *included, const char *source)
{
    bool taken[MOST_KERNEL_FILES] = {false};
    included->count = 0;
    add_named(included, taken, source);
    for (int i = 0; i < included->count; i++) add_named(included, taken, included->files[i]->text);
}

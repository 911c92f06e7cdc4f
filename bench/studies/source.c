/* The text of a study's kernel. The compiler knows only the library's files by name, so the studies' are spelled out.
 */
#include <stdlib.h>
#include <string.h>

#include "cell.h"
#include "gpu/driver/files.h"
#include "harness/fail.h"

/* Embedded as the library's are, but under other names. */
#define fpi_kernel_files study_files
#define fpi_kernel_file_count study_file_count
#include "study_files.h"

static bool starts_with(const char *text, const char *start)
{
    return strncmp(text, start, strlen(start)) == 0;
}

/* The file of the studies that a line includes, or -1. */
static int included_file(const char *line)
{
    static const char directive[] = "#include \"";
    if (!starts_with(line, directive)) return -1;
    const char *name = line + strlen(directive);
    for (int k = 0; k < study_file_count; k++)
        if (starts_with(name, study_files[k].name) && name[strlen(study_files[k].name)] == '"') return k;
    return -1;
}

static void spell_out(FILE *out, int file, bool *done)
{
    if (done[file]) return;
    done[file] = true;
    for (const char *line = study_files[file].text; *line;) {
        const size_t length = strcspn(line, "\n");
        const int included = included_file(line);
        if (included >= 0)
            spell_out(out, included, done);
        else if (!starts_with(line, "#pragma once"))
            fprintf(out, "%.*s\n", (int)length, line);
        line += length + (line[length] == '\n');
    }
}

char *source_of(const struct cell *cell)
{
    char *text = NULL;
    size_t size = 0;
    FILE *out = open_memstream(&text, &size);
    if (!out) fail("no memory for a kernel's text");
    bool done[sizeof study_files / sizeof *study_files] = {false};
    for (int k = 0; k < study_file_count; k++) spell_out(out, k, done);

    fprintf(out, "using namespace fpa;\nnamespace fpa::study {\nconstexpr int N = %d;\n", cell->bits / 32);
    if (cell->entry->runner == ACCESS_KERNEL)
        fprintf(out, "using Work = Access<%s, %d>;\n", cell->entry->type, cell->column);
    else
        fprintf(out, "using Work = Trial<%s>;\n", cell->entry->type);
    fputs(
        "}\nFPA_KERNEL(study::Work::THREADS, study::Work::BLOCKS, study::Work::Launch) { study::Work::run(launch); }\n",
        out);
    if (fclose(out) != 0) fail("no memory for a kernel's text");
    return text;
}

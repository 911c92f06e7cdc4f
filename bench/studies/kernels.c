#include "kernels.h"

#include <stdlib.h>
#include <string.h>

#include "../fail.h"
#include "gpu/gpu.h"

/* This folder's kernel files, embedded as the library's are but under other names. */
#define fpi_kernel_files study_files
#define fpi_kernel_file_count study_file_count
#define fpi_kernel_digest study_digest
#include "study_files.h"
#undef fpi_kernel_files
#undef fpi_kernel_file_count
#undef fpi_kernel_digest

struct card study_card(void)
{
    struct card card;
    require_driver(fpi_gpu_driver()->describe(0, &card));
    return card;
}

/* The text of the file of this folder that the line includes, or NULL. */
static const char *included_text(const char *line)
{
    char name[64];
    if (line[0] != '#' || sscanf(line, "#include \"%63[^\"]", name) != 1) return NULL;
    for (int i = 0; i < study_file_count; i++)
        if (strcmp(name, study_files[i].name) == 0) return study_files[i].text;
    return NULL;
}

/* The drivers know only the library's files, so the others are written out in place. */
static void expand(FILE *out, const char *text)
{
    static const char once[] = "#pragma once";
    while (*text) {
        const size_t length = strcspn(text, "\n");
        const char *included = included_text(text);
        if (included)
            expand(out, included);
        else if (strncmp(text, once, sizeof once - 1) != 0)
            fprintf(out, "%.*s\n", (int)length, text);
        text += length + (text[length] == '\n');
    }
}

void *load_study_kernel(const char *source, size_t shared_bytes)
{
    char *expanded = NULL;
    size_t size = 0;
    FILE *out = open_memstream(&expanded, &size);
    if (out) expand(out, source);
    if (!out || fclose(out) != 0) fail("no memory for a kernel's source");

    const struct driver *driver = fpi_gpu_driver();
    struct image image;
    void *saved = NULL, *kernel = NULL;
    require_driver(driver->compile(expanded, study_card().architecture, &image));
    require_driver(driver->enter(0, &saved));
    require_driver(driver->load(&image, shared_bytes, &kernel));
    driver->leave(saved);
    free(image.bytes);
    free(expanded);
    return kernel;
}

uint32_t *allocate_words(size_t words)
{
    void *address = NULL;
    require_driver(fpi_gpu_driver()->allocate(&address, words * sizeof(uint32_t), NULL));
    return address;
}

uint32_t *upload_words(const uint32_t *host, size_t words)
{
    const struct driver *driver = fpi_gpu_driver();
    uint32_t *device = allocate_words(words);
    void *pinned = NULL;
    require_driver(driver->allocate_pinned(&pinned, words * sizeof *host));
    memcpy(pinned, host, words * sizeof *host);
    require_driver(driver->copy_to_device(device, pinned, words * sizeof *host, NULL));
    require_driver(driver->wait_stream(NULL));
    driver->release_pinned(pinned);
    return device;
}

void download_words(uint32_t *host, const uint32_t *device, size_t words)
{
    const struct driver *driver = fpi_gpu_driver();
    void *pinned = NULL;
    require_driver(driver->allocate_pinned(&pinned, words * sizeof *host));
    require_driver(driver->copy_to_host(pinned, device, words * sizeof *host, NULL));
    require_driver(driver->wait_stream(NULL));
    memcpy(host, pinned, words * sizeof *host);
    driver->release_pinned(pinned);
}

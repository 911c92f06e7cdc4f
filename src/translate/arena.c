/* Memory that lasts as long as a translation, and the table of names. */
#include <stdarg.h>
#include <stddef.h>
#include <stdio.h>
#include <stdlib.h>

#include "translate/translator.h"

/* The limit also stops macros that grow without end. */
enum { BLOCK_BYTES = 1 << 16, MOST_BYTES = 1 << 28 };

struct block {
    struct block *next;
    size_t used, size;
    max_align_t bytes[];
};

void *fpi_arena_take(struct translator *t, size_t size)
{
    size = (size + 7) / 8 * 8;
    if (!t->blocks || t->blocks->size - t->blocks->used < size) {
        const size_t room = size > BLOCK_BYTES ? size : BLOCK_BYTES;
        if ((t->allocated += room) > MOST_BYTES) {
            t->cause = "its text is too long";
            longjmp(t->abandon, 1);
        }
        struct block *block = calloc(1, sizeof *block + room);
        if (!block) {
            t->lacks_memory = true;
            longjmp(t->abandon, 1);
        }
        block->next = t->blocks;
        block->size = room;
        t->blocks = block;
    }
    t->blocks->used += size;
    return (char *)t->blocks->bytes + t->blocks->used - size;
}

void fpi_arena_free(struct translator *t)
{
    while (t->blocks) {
        struct block *block = t->blocks;
        t->blocks = block->next;
        free(block);
    }
}

char *fpi_arena_print(struct translator *t, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    const size_t size = (size_t)vsnprintf(NULL, 0, format, arguments) + 1;
    va_end(arguments);
    char *string = fpi_arena_take(t, size);
    va_start(arguments, format);
    vsnprintf(string, size, format, arguments);
    va_end(arguments);
    return string;
}

struct name *fpi_intern(struct translator *t, const char *bytes, size_t length)
{
    if (!t->buckets) {
        t->bucket_count = 1021 + strlen(t->source->text) / 8;
        t->buckets = fpi_arena_take(t, t->bucket_count * sizeof(struct name *));
    }
    uint64_t hash = 0;
    for (size_t i = 0; i < length; i++) hash = (hash ^ (unsigned char)bytes[i]) * 0x100000001b3;
    struct name **link = &t->buckets[hash % t->bucket_count];
    for (; *link; link = &(*link)->next)
        if (strncmp((*link)->spelling, bytes, length) == 0 && !(*link)->spelling[length]) return *link;
    *link = NEW(t, struct name);
    (*link)->spelling = memcpy(fpi_arena_take(t, length + 1), bytes, length);
    return *link;
}

bool fpi_is_among(const char *word, const char *list)
{
    const size_t length = strlen(word);
    if (length == 0) return false;
    for (const char *at = strstr(list, word); at; at = strstr(at + 1, word))
        if ((at == list || at[-1] == ' ') && (at[length] == ' ' || !at[length])) return true;
    return false;
}

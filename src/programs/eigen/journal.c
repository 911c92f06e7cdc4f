#include "journal.h"

#include <stdlib.h>
#include <string.h>

#include "common/fail.h"
#include "common/format_1.h"
#include "common/team.h"

/* The leader's. An entry is its key with the null, the size of its array as a word, and the array. The entries that a
 * checkpoint of format 1 brought keep their encoding. */
static struct block entries;

void journal_start(void)
{
    if (checkpoint_resumed()) keep_block(checkpoint_resumed(), &entries);
}

void journal_end(void)
{
    checkpoint_close();
    free(entries.bytes);
}

void note(const char *key, fpa_ptr x)
{
    if (!keeps_checkpoints() || !is_leader()) return;
    struct block numbers = {0};
    struct archive archive = {.stream = open_memstream(&numbers.bytes, &numbers.size), .name = "the journal"};
    if (archive.stream) keep_array(&archive, x);
    if (!archive.stream || fclose(archive.stream) != 0) fail("too little memory for the journal");
    append_to_block(&entries, key, strlen(key) + 1);
    append_to_block(&entries, &numbers.size, sizeof numbers.size);
    append_to_block(&entries, numbers.bytes, numbers.size);
    free(numbers.bytes);
}

/* A solve's key ends with " of " and the checksum of its right-hand side. Format 1 took that from its own encoding, so
 * there it is not compared. The rest of the key still numbers the solve. */
static bool matches(const char *found, const char *key, bool has_format_1)
{
    const char *checksum = has_format_1 ? strstr(found, " of ") : NULL;
    return (checksum ? strncmp(found, key, (size_t)(checksum - found) + 1) : strcmp(found, key)) == 0;
}

/* Gives the archive a stream of the entry's array, if there is such an entry. */
static void open_entry(struct archive *archive, const char *key)
{
    for (size_t at = 0, size = 0; at < entries.size; at += size) {
        const char *found = entries.bytes + at;
        at += strnlen(found, entries.size - at) + 1 + sizeof size;
        if (at <= entries.size) memcpy(&size, entries.bytes + at - sizeof size, sizeof size);
        if (at >= entries.size || size > entries.size - at) fail("the checkpoint's journal is damaged");
        archive->has_format_1 = starts_format_1(entries.bytes[at]);
        if (!matches(found, key, archive->has_format_1)) continue;
        archive->stream = fmemopen(entries.bytes + at, size, "rb");
        if (!archive->stream) fail("too little memory for the journal");
        return;
    }
}

bool recall(const char *key, fpa_ptr x)
{
    if (!keeps_checkpoints()) return false;
    struct archive archive = {.name = "the checkpoint's journal", .loads = true};
    open_entry(&archive, key);
    const bool is_found = team_number(archive.stream != NULL, MOST);
    if (is_found) keep_array(&archive, x);
    if (archive.stream) fclose(archive.stream);
    return is_found;
}

void recall_factors(const char *key, struct factors *factors)
{
    struct archive *archive = checkpoint_resumed();
    if (!archive) return;
    struct block saved = {0};
    keep_block(archive, &saved);
    if (team_number(saved.size == strlen(key) && memcmp(saved.bytes, key, saved.size) == 0, MOST))
        keep_factors(archive, factors);
    free(saved.bytes);
    checkpoint_close();
}

void keep_journal(struct archive *archive, const char *key, struct factors *factors)
{
    keep_block(archive, &entries);
    keep_block(archive, &(struct block){(char *)key, strlen(key)});
    keep_factors(archive, factors);
}

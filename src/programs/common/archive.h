/* Serialises a program's state. One function lists the state for both saving and loading, and the bytes do not depend
 * on the number of ranks. Every call is collective. */
#ifndef FPA_PROGRAMS_ARCHIVE_H
#define FPA_PROGRAMS_ARCHIVE_H

#include <stdbool.h>

#include <fpa.h>

struct archive {
    FILE *stream; /* the leader's */
    const char *name;
    bool loads;
    bool has_format_1; /* for loading only */
    uint32_t checksum; /* of all that has been written */
};

/* Bytes from malloc. */
struct block {
    char *bytes;
    size_t size;
};

void append_to_block(struct block *block, const void *bytes, size_t size);

/* Data that only the leader has. */
void keep_bytes(struct archive *archive, void *bytes, size_t size);
void keep_block(struct archive *archive, struct block *block);

/* Data that is the same on every rank. A word that is loaded must be at most `most`. */
void keep_word(struct archive *archive, uint64_t *word, uint64_t most);
void keep_array(struct archive *archive, fpa_ptr x);

/* Distributed data. keep_rows takes rows `first` to `end` - 1, of which `own` has this rank's. keep_elements takes the
 * `count` elements of a distributed plain array. */
void keep_rows(struct archive *archive, fpa_ptr own, size_t first, size_t end);
void keep_elements(struct archive *archive, fpa_ptr own, size_t count);

/* The CRC-32 of x's saved elements on the leader, and 0 on the other ranks. */
uint32_t checksum_of_array(fpa_srcptr x);

#endif

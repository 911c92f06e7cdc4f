/* A program's state on its way to a stream or from one. One function lists the state for both directions, and what is
 * written does not depend on the number of ranks. All the ranks make each call. */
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

/* What the leader alone has. */
void keep_bytes(struct archive *archive, void *bytes, size_t size);
void keep_block(struct archive *archive, struct block *block);

/* What every rank has alike. A word that is loaded must be at most `most`. */
void keep_word(struct archive *archive, uint64_t *word, uint64_t most);
void keep_array(struct archive *archive, fpa_ptr x);

/* Dealt rows from `first` to `end` - 1, of which `own` has this rank's. The second takes the elements of a plain array
 * as rows, from 0. */
void keep_rows(struct archive *archive, fpa_ptr own, size_t first, size_t end);
void keep_elements(struct archive *archive, fpa_ptr own, size_t count);

/* The CRC-32 of x's saved elements on the leader, and 0 on the other ranks. */
uint32_t checksum_of_array(fpa_srcptr x);

#endif

/* Words are little-endian, as the library's hosts are. Arrays are in the library's saved format. */
#include "archive.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <zlib.h>

#include "fail.h"
#include "format_1.h"
#include "team.h"

/* Rows pass through the leader in pieces of about this size. Each is one saved array, so this is part of the format. */
enum { PIECE_BITS = 1 << 27 };

static void require_done(const struct archive *archive, bool is_done)
{
    if (is_done) return;
    if (!archive->loads) fail("cannot write %s: %s", archive->name, strerror(errno));
    if (ferror(archive->stream)) fail("cannot read %s: %s", archive->name, strerror(errno));
    fail("%s is damaged: it does not hold the state of this run", archive->name);
}

void append_to_block(struct block *block, const void *bytes, size_t size)
{
    block->bytes = reallocate(block->bytes, block->size + size, 1);
    memcpy(block->bytes + block->size, bytes, size);
    block->size += size;
}

void keep_bytes(struct archive *archive, void *bytes, size_t size)
{
    if (!is_leader() || size == 0) return;
    FILE *stream = archive->stream;
    if (archive->loads) {
        require_done(archive, fread(bytes, size, 1, stream) == 1);
        return;
    }
    archive->checksum = (uint32_t)crc32_z(archive->checksum, bytes, size);
    if (stream) require_done(archive, fwrite(bytes, size, 1, stream) == 1);
}

void keep_block(struct archive *archive, struct block *block)
{
    keep_bytes(archive, &block->size, sizeof block->size);
    if (archive->loads) block->bytes = reallocate(block->bytes, block->size, 1);
    keep_bytes(archive, block->bytes, block->size);
}

void keep_word(struct archive *archive, uint64_t *word, uint64_t most)
{
    keep_bytes(archive, word, sizeof *word);
    if (!archive->loads) return;
    if (is_leader()) require_done(archive, *word <= most);
    team_broadcast(word, sizeof *word);
}

/* The caller frees the bytes. */
static struct block saved_form(fpa_srcptr x)
{
    const size_t size = fpa_saved_size(x);
    const struct block saved = {allocate(size, 1), size};
    require(fpa_save_memory(saved.bytes, size, x));
    return saved;
}

static void write_numbers(struct archive *archive, fpa_srcptr x)
{
    const struct block saved = saved_form(x);
    keep_bytes(archive, saved.bytes, saved.size);
    free(saved.bytes);
}

static void read_numbers(struct archive *archive, fpa_ptr x)
{
    if (archive->has_format_1) {
        require_done(archive, read_format_1(x, archive->stream));
        return;
    }
    fpa_t saved;
    const fpa_status_t status = fpa_init_load_stream(saved, archive->stream);
    require_done(archive, status != FPA_EPARSE && status != FPA_EIO);
    require(status);
    require_done(archive, fpa_rows(saved) == fpa_rows(x) && fpa_cols(saved) == fpa_cols(x) &&
                              fpa_get_prec(saved) == fpa_get_prec(x));
    require(fpa_set(x, saved, FPA_RNDN));
    fpa_clear(saved);
}

/* A saved array ends with the CRC-32 of its elements. */
uint32_t checksum_of_array(fpa_srcptr x)
{
    uint32_t checksum = 0;
    if (!is_leader()) return checksum;
    const struct block saved = saved_form(x);
    memcpy(&checksum, saved.bytes + saved.size - sizeof checksum, sizeof checksum);
    free(saved.bytes);
    return checksum;
}

void keep_array(struct archive *archive, fpa_ptr x)
{
    if (is_leader() && archive->loads) read_numbers(archive, x);
    if (is_leader() && !archive->loads) write_numbers(archive, x);
    if (archive->loads) team_broadcast_array(x);
}

void keep_rows(struct archive *archive, fpa_ptr own, size_t first, size_t end)
{
    const size_t cols = fpa_cols(own), most = PIECE_BITS / (cols * (size_t)(fpa_get_prec(own) + 256)) + 1;
    for (size_t row = first; row < end; row += most) {
        const size_t rows = end - row < most ? end - row : most;
        fpa_t whole = {{NULL}}, part;
        if (is_leader()) require(fpa_init_matrix(whole, rows, cols, fpa_get_prec(own)));
        require(fpa_init_block(part, own, own_count(row) - own_count(first), 0, own_count(row + rows) - own_count(row),
                               cols));
        if (archive->loads) {
            if (is_leader()) read_numbers(archive, whole);
            deal_rows(part, whole, row);
        } else {
            collect_rows(whole, part, row, false);
            if (is_leader()) write_numbers(archive, whole);
        }
        fpa_clear(whole);
        fpa_clear(part);
    }
}

void keep_elements(struct archive *archive, fpa_ptr own, size_t count)
{
    fpa_t column;
    require(fpa_init_transpose(column, own));
    keep_rows(archive, column, 0, count);
    fpa_clear(column);
}

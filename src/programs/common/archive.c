/* Words are little-endian, as the library's hosts are, and so are the limbs of numbers. */
#include "archive.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <zlib.h>

#include "fail.h"
#include "numbers.h"
#include "team.h"

/* Rows pass through the leader in pieces of about this size. */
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

/* A number is this, and then if it is regular its limbs. */
struct head {
    int32_t kind; /* an index of `kinds`, with the number's sign */
    int32_t exponent;
};

static const int kinds[] = {MPFR_NAN_KIND, MPFR_INF_KIND, MPFR_ZERO_KIND, MPFR_REGULAR_KIND};
enum { REGULAR = 3 };

static void write_numbers(struct archive *archive, fpa_srcptr x)
{
    mpfr_t *values = download(x);
    for (size_t i = 0; i < fpa_count(x); i++) {
        mpfr_ptr value = values[i];
        const int kind = mpfr_regular_p(value) ? REGULAR : mpfr_zero_p(value) ? 2 : mpfr_inf_p(value) != 0;
        struct head head = {mpfr_signbit(value) ? -kind : kind, kind == REGULAR ? (int32_t)mpfr_get_exp(value) : 0};
        keep_bytes(archive, &head, sizeof head);
        if (kind == REGULAR)
            keep_bytes(archive, mpfr_custom_get_significand(value), mpfr_custom_get_size(mpfr_get_prec(value)));
    }
    free(values);
}

static void read_number(struct archive *archive, mpfr_ptr value)
{
    const fpa_prec_t prec = mpfr_get_prec(value), count = (prec + 63) / 64;
    mp_limb_t *limbs = mpfr_custom_get_significand(value);
    struct head head = {0};
    keep_bytes(archive, &head, sizeof head);
    require_done(archive, head.kind >= -REGULAR && head.kind <= REGULAR);
    if (abs(head.kind) == REGULAR) {
        keep_bytes(archive, limbs, mpfr_custom_get_size(prec));
        require_done(archive, limbs[count - 1] >> 63 && mpn_scan1(limbs, 0) >= (mp_bitcnt_t)(64 * count - prec));
    }
    (mpfr_custom_init_set)(value, head.kind < 0 ? -kinds[-head.kind] : kinds[head.kind], head.exponent, prec, limbs);
}

static void read_numbers(struct archive *archive, fpa_ptr x)
{
    mpfr_t *values = allocate_numbers(fpa_count(x), fpa_get_prec(x));
    for (size_t i = 0; i < fpa_count(x); i++) read_number(archive, values[i]);
    require(fpa_set_mpfr(x, values, FPA_RNDN));
    free(values);
}

uint32_t checksum_of_array(fpa_srcptr x)
{
    struct archive archive = {0};
    if (is_leader()) write_numbers(&archive, x);
    return archive.checksum;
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

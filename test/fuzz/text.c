/* The readers of tables and of strings. The first two bytes choose the precision, the mode, the base and a shape. */
#include <stdbool.h>
#include <string.h>

#include "target.h"

static const fpa_prec_t precs[] = {53, 1, 2, 64, 129, 1000, 24, 256};

static FILE *open_text(const void *text, size_t size)
{
    FILE *stream = size ? fmemopen((void *)text, size, "r") : fopen("/dev/null", "re");
    PROMISE(stream);
    return stream;
}

static fpa_status_t read_table(fpa_ptr x, const void *text, size_t size, fpa_prec_t prec, fpa_rm_t mode)
{
    FILE *stream = open_text(text, size);
    const fpa_status_t status = fpa_init_read_text(x, stream, prec, mode);
    (void)fclose(stream);
    const char *cause = status == FPA_ELIMIT ? "overflows" : "line"; /* a comment can give any shape to no values */
    PROMISE(status == FPA_OK ||
            ((status == FPA_EPARSE || status == FPA_ELIMIT) && !x->array && strstr(fpa_last_error(), cause)));
    return status;
}

static char *write_table(fpa_srcptr x)
{
    char *text = NULL;
    size_t size = 0;
    FILE *stream = open_memstream(&text, &size);
    PROMISE(stream && fpa_write_text(stream, x, 0, FPA_RNDN) == FPA_OK && fclose(stream) == 0);
    return text;
}

/* What is read is written, and that reads back as the same. */
static void check_round_trip(fpa_srcptr x)
{
    fpa_t again;
    char *text = write_table(x);
    PROMISE(read_table(again, text, strlen(text), fpa_get_prec(x), FPA_RNDN) == FPA_OK);
    char *text_again = write_table(again);
    PROMISE(strcmp(text, text_again) == 0);
    free(text);
    free(text_again);
    fpa_clear(again);
}

/* A known shape gives what the table gives alone, if anything. A refusal changes no value. */
static void read_into_shape(fpa_srcptr alone, const void *text, size_t size, size_t rows, size_t cols, fpa_rm_t mode)
{
    fpa_t x;
    const bool is_same = alone->array && fpa_rows(alone) == rows && fpa_cols(alone) == cols;
    PROMISE(fpa_init_matrix(x, rows, cols, alone->array ? fpa_get_prec(alone) : 53) == FPA_OK);
    char *expected = write_table(is_same ? alone : x);
    FILE *stream = open_text(text, size);
    const fpa_status_t status = fpa_read_text(x, stream, mode);
    (void)fclose(stream);
    PROMISE(status == FPA_OK || (!is_same && (status == FPA_EPARSE || status == FPA_ESHAPE)));
    char *got = write_table(x);
    PROMISE((status == FPA_OK && !is_same) || strcmp(got, expected) == 0);
    free(got);
    free(expected);
    fpa_clear(x);
}

static void read_strings(const char *text, int base, fpa_prec_t prec, fpa_rm_t mode)
{
    fpa_t x;
    mpa_t n;
    PROMISE(fpa_init(x, 1, prec) == FPA_OK && mpa_init(n, 1, (uint64_t)prec) == FPA_OK);
    const fpa_status_t status = fpa_set_str(x, &text, base, mode);
    PROMISE(status == FPA_OK || status == FPA_EPARSE);
    check_round_trip(x);

    mpz_t expected, got;
    mpz_inits(expected, got, NULL);
    const bool is_number = mpz_set_str(expected, text, base) == 0;
    const bool fits = is_number && mpz_sgn(expected) >= 0 && mpz_sizeinbase(expected, 2) <= (size_t)prec;
    PROMISE(mpa_set_str(n, &text, base) == (fits ? FPA_OK : is_number ? FPA_EDOMAIN : FPA_EPARSE));
    PROMISE(mpa_get_at(got, n, 0) == FPA_OK && (fits ? mpz_cmp(got, expected) == 0 : mpz_sgn(got) == 0));
    mpz_clears(expected, got, NULL);
    fpa_clear(x);
    mpa_clear(n);
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size)
{
    if (size < 2) return 0;
    fpa_set_error_handler(NULL, NULL);
    const fpa_prec_t prec = precs[bytes[0] % 8];
    const fpa_rm_t mode = (fpa_rm_t)(bytes[0] / 8 % 6 - 1);
    const int base = bytes[1] % 63 < 2 ? 0 : bytes[1] % 63;
    fpa_t x;
    if (read_table(x, bytes + 2, size - 2, prec, mode) == FPA_OK) {
        check_round_trip(x);
        read_into_shape(x, bytes + 2, size - 2, fpa_rows(x), fpa_cols(x), mode);
    }
    read_into_shape(x, bytes + 2, size - 2, 1 + bytes[1] % 3, 1 + bytes[1] / 3 % 3, mode);
    fpa_clear(x);

    char *text = strndup((const char *)bytes + 2, size - 2);
    PROMISE(text);
    read_strings(text, base, prec, mode);
    free(text);
    return 0;
}

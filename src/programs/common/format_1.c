#include "format_1.h"

#include "fail.h"
#include "numbers.h"

/* A number is this, and then, if it is regular, its limbs. All are little-endian, as the library's hosts are. */
struct head {
    int32_t kind; /* an index of `kinds`, with the number's sign */
    int32_t exponent;
};

static const int kinds[] = {MPFR_NAN_KIND, MPFR_INF_KIND, MPFR_ZERO_KIND, MPFR_REGULAR_KIND};
enum { REGULAR = 3 };

/* A saved array starts with 0x89. */
bool starts_format_1(char byte)
{
    return abs((signed char)byte) <= REGULAR;
}

static bool read_one(mpfr_ptr value, FILE *stream)
{
    const fpa_prec_t prec = mpfr_get_prec(value), count = (prec + 63) / 64;
    mp_limb_t *limbs = mpfr_custom_get_significand(value);
    struct head head;
    if (fread(&head, sizeof head, 1, stream) != 1 || head.kind < -REGULAR || head.kind > REGULAR) return false;
    if (abs(head.kind) == REGULAR &&
        (fread(limbs, mpfr_custom_get_size(prec), 1, stream) != 1 || !(limbs[count - 1] >> 63) ||
         mpn_scan1(limbs, 0) < (mp_bitcnt_t)(64 * count - prec)))
        return false;
    (mpfr_custom_init_set)(value, head.kind < 0 ? -kinds[-head.kind] : kinds[head.kind], head.exponent, prec, limbs);
    return true;
}

bool read_format_1(fpa_ptr x, FILE *stream)
{
    mpfr_t *values = allocate_numbers(fpa_count(x), fpa_get_prec(x));
    bool is_read = true;
    for (size_t i = 0; i < fpa_count(x) && is_read; i++) is_read = read_one(values[i], stream);
    if (is_read) require(fpa_set_mpfr(x, values, FPA_RNDN));
    free(values);
    return is_read;
}

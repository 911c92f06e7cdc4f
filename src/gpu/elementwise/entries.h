/* Writing the entries of the tables that abi/functions.h lays out. */
#ifndef FPA_GPU_ELEMENTWISE_ENTRIES_H
#define FPA_GPU_ELEMENTWISE_ENTRIES_H

#include "abi/functions.h"
#include "abi/special.h"
#include "core/status.h"

/* A table is made by repeated products, at this many bits over the working width. */
enum { EXTRA_BITS = 64 };

struct tables {
    uint32_t *words;
    int width, levels;
    long bits;
    struct {
        int terms, blocks, first; /* as in its entry */
    } series[SERIES];
};

static inline uint32_t *entry_of(const struct tables *t, int entry)
{
    return t->words + (size_t)entry * (size_t)ENTRY_WORDS(t->width);
}

static inline uint32_t *extra_of(const struct tables *t, int entry)
{
    return entry_of(t, entry + 1) - ENTRY_EXTRA_WORDS;
}

static inline void put_words(uint32_t *words, mpz_srcptr z)
{
    mpz_export(words, NULL, -1, sizeof *words, 0, 0, z);
}

static inline void put_float(const struct tables *t, int entry, mpfr_srcptr x)
{
    if (mpfr_zero_p(x)) {
        entry_of(t, entry)[t->width - 1] = 1U << 31;
        extra_of(t, entry)[1] = KIND_ZERO;
        return;
    }
    mpz_t z;
    mpz_init(z);
    mpfr_get_z_2exp(z, x);
    mpz_mul_2exp(z, z, (mp_bitcnt_t)t->bits);
    mpz_tdiv_q_2exp(z, z, (mp_bitcnt_t)mpfr_get_prec(x));
    put_words(entry_of(t, entry), z);
    extra_of(t, entry)[0] = (uint32_t)mpfr_get_exp(x);
    mpz_clear(z);
}

/* How many entries the special functions take at that working width, and a call that fills them from entry `first` on,
 * with their words of the directory. It returns false if the host is out of memory. */
int fpi_count_special_entries(long bits);
bool fpi_make_special_entries(const struct tables *t, int first);

#endif

/* Moduli, and the calls that take one. */
#include <stdlib.h>

#include "api/integer/call.h"
#include "api/integer/curves.h"
#include "api/report.h"
#include "cpu/integer/secret_field.h"
#include "ir/transfer.h"

enum { NAMED_PRIME_LIMBS = 4 };

/* The modulus may be a secret prime, so every limb is compared. */
static unsigned compare_with_named(void *kind, size_t first, size_t end, const struct place *host)
{
    (void)first, (void)end;
    const mp_limb_t *limbs = host->values;
    mpz_t prime;
    mpz_init(prime);
    for (int i = 0; i < NAMED_CURVES; i++) {
        mpz_set_str(prime, fpi_named_curves[i].p, 16);
        mp_limb_t differing = 0;
        for (int k = 0; k < NAMED_PRIME_LIMBS; k++) differing |= limbs[k] ^ mpz_getlimbn(prime, k);
        if (fpi_reveal(fpi_secret_is_zero(&differing, 1))) *(enum modulus_kind *)kind = fpi_named_curves[i].kind;
    }
    mpz_clear(prime);
    return 0;
}

/* If the array is one modulus, and that is the prime of a named curve, sets `kind` to that curve's. */
static fpa_status_t recognise(enum modulus_kind *kind, mpa_srcptr moduli)
{
    if (fpi_count(moduli->array) != 1 || fpi_limbs(moduli->array->storage->prec) != NAMED_PRIME_LIMBS) return FPA_OK;
    return fpi_download_secret(moduli->array, compare_with_named, kind);
}

static fpa_status_t prepare(struct mpa_mod *mod, mpa_srcptr moduli)
{
    const size_t count = fpi_count(moduli->array);
    const fpa_prec_t width = moduli->array->storage->prec;
    const uint64_t radix_bits = (uint64_t)(width + 63) / 64 * 64;
    struct operand operands[] = {
        {.prec = 0}, fpi_array_operand(moduli->array), fpi_constant_operand(FORMAT_WORD, &radix_bits)};
    size_t firsts[PARITY_ZERO + 1];
    FPI_TRY(fpi_find_firsts(firsts, PARITY_ZERO + 1, OP_INT_PARITY, &operands[1], count));
    if (firsts[PARITY_ZERO] != SIZE_MAX)
        return FPI_FAIL(FPA_EDOMAIN, "moduli[%zu] is zero, and a modulus is at least 1", firsts[PARITY_ZERO]);
    mod->first_even = firsts[PARITY_EVEN];

    FPI_TRY(fpi_secret_create(&mod->records, FORMAT_MODULUS, width, count));
    mod->records.storage->public = true;
    mod->records.storage->modulus_kind = mod->first_even == SIZE_MAX ? MODULUS_ODD : MODULUS_ANY;
    FPI_TRY(recognise(&mod->records.storage->modulus_kind, moduli));
    operands[0] = fpi_array_operand(&mod->records);
    return fpi_queue(OP_PREPARE, FPA_RNDN, operands);
}

fpa_status_t fpi_init_modulus(mpa_mod_ptr m, mpa_srcptr moduli)
{
    if (!m) return FPI_FAIL(FPA_EINVAL, "m is null");
    m->mod = NULL;
    FPI_TRY(fpi_check_array("moduli", HANDLE(moduli), FORMAT_INTEGER));
    m->mod = calloc(1, sizeof *m->mod);
    if (!m->mod) return FPI_FAIL(FPA_ENOMEM, "the host is out of memory");
    const fpa_status_t status = prepare(m->mod, moduli);
    if (status != FPA_OK) mpa_mod_clear(m);
    return status;
}

fpa_status_t mpa_mod_init(mpa_mod_ptr m, mpa_srcptr moduli)
{
    return fpi_report(__func__, fpi_init_modulus(m, moduli));
}

void mpa_mod_clear(mpa_mod_ptr m)
{
    if (!m || !m->mod) return;
    fpi_array_release(&m->mod->records);
    free(m->mod);
    m->mod = NULL;
}

fpa_status_t mpa_mod(mpa_ptr r, mpa_srcptr a, mpa_mod_srcptr m)
{
    return fpi_integer_call(__func__, OP_MOD, r, SOURCES(INTEGER(a), MODULUS(m)));
}

fpa_status_t mpa_sqrmod(mpa_ptr r, mpa_srcptr a, mpa_mod_srcptr m)
{
    return fpi_integer_call(__func__, OP_SQRMOD, r, SOURCES(INTEGER(a), MODULUS(m)));
}

fpa_status_t mpa_invert(mpa_ptr r, mpa_srcptr a, mpa_mod_srcptr m)
{
    return fpi_integer_call(__func__, OP_INVERT_MOD, r, SOURCES(INTEGER(a), MODULUS(m)));
}

fpa_status_t mpa_addmod(mpa_ptr r, mpa_srcptr a, mpa_srcptr b, mpa_mod_srcptr m)
{
    return fpi_integer_call(__func__, OP_ADDMOD, r, SOURCES(INTEGER(a), INTEGER(b), MODULUS(m)));
}

fpa_status_t mpa_submod(mpa_ptr r, mpa_srcptr a, mpa_srcptr b, mpa_mod_srcptr m)
{
    return fpi_integer_call(__func__, OP_SUBMOD, r, SOURCES(INTEGER(a), INTEGER(b), MODULUS(m)));
}

fpa_status_t mpa_mulmod(mpa_ptr r, mpa_srcptr a, mpa_srcptr b, mpa_mod_srcptr m)
{
    return fpi_integer_call(__func__, OP_MULMOD, r, SOURCES(INTEGER(a), INTEGER(b), MODULUS(m)));
}

fpa_status_t mpa_powm(mpa_ptr r, mpa_srcptr a, mpa_srcptr e, mpa_mod_srcptr m)
{
    const bool shared = fpi_holds_array(HANDLE(e)) && fpi_count(e->array) == 1 && !e->array->storage->temporary;
    const enum opcode code = shared ? OP_POWM_SHARED : OP_POWM;
    return fpi_integer_call(__func__, code, r, SOURCES(INTEGER(a), INTEGER(e), MODULUS(m)));
}

static fpa_status_t montgomery_call(const char *call, enum opcode code, mpa_srcptr r, const struct argument *sources,
                                    mpa_mod_srcptr m)
{
    const bool holds_moduli = fpi_holds_array(MODULUS(m).handle) && m->mod->records.storage->format == FORMAT_MODULUS;
    if (!holds_moduli || m->mod->first_even == SIZE_MAX) return fpi_integer_call(call, code, r, sources);
    return fpi_report_write(
        call, FPI_FAIL(FPA_EDOMAIN, "m[%zu] is even, and Montgomery form needs an odd modulus", m->mod->first_even),
        HANDLE(r));
}

fpa_status_t mpa_to_mont(mpa_ptr r, mpa_srcptr a, mpa_mod_srcptr m)
{
    return montgomery_call(__func__, OP_TO_MONT, r, SOURCES(INTEGER(a), MODULUS(m)), m);
}

fpa_status_t mpa_from_mont(mpa_ptr r, mpa_srcptr a, mpa_mod_srcptr m)
{
    return montgomery_call(__func__, OP_FROM_MONT, r, SOURCES(INTEGER(a), MODULUS(m)), m);
}

fpa_status_t mpa_mont_sqr(mpa_ptr r, mpa_srcptr a, mpa_mod_srcptr m)
{
    return montgomery_call(__func__, OP_MONT_SQR, r, SOURCES(INTEGER(a), MODULUS(m)), m);
}

fpa_status_t mpa_mont_mul(mpa_ptr r, mpa_srcptr a, mpa_srcptr b, mpa_mod_srcptr m)
{
    return montgomery_call(__func__, OP_MONT_MUL, r, SOURCES(INTEGER(a), INTEGER(b), MODULUS(m)), m);
}

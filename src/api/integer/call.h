/* What the integer calls share, beyond what they share with the float calls. */
#ifndef FPA_API_INTEGER_CALL_H
#define FPA_API_INTEGER_CALL_H

#include <mpa.h>

#include "api/call.h"
#include "ir/secret.h"

struct mpa_mod {
    struct fpa_array records; /* first, for fpi_check_kind */
    size_t first_even;        /* SIZE_MAX if all are odd */
};

/* Casts a handle of integers or of moduli, through `room`, to the float handle that the shared checks take. Null stays
 * null. */
fpa_srcptr fpi_integer_handle(fpa_ptr room, mpa_srcptr x);
fpa_srcptr fpi_modulus_handle(fpa_ptr room, mpa_mod_srcptr m);
#define HANDLE(x) fpi_integer_handle(&(struct fpa_handle){0}, (x))
#define INTEGER(x) ((struct argument){.name = #x, .handle = HANDLE(x), .format = FORMAT_INTEGER})
#define MODULUS(m)                                                                                                     \
    ((struct argument){                                                                                                \
        .name = #m, .handle = fpi_modulus_handle(&(struct fpa_handle){0}, (m)), .format = FORMAT_MODULUS})

/* The whole of a public call whose one result is the integer array r. */
fpa_status_t fpi_integer_call(const char *call, enum opcode code, mpa_srcptr r, const struct argument *sources);

/* Refuses a huge array in a call on secrets, since the time of the algorithms for huge integers depends on the
 * values. */
fpa_status_t fpi_check_secret_width(const char *name, const struct storage *x);

/* Checks r and `count` sources of a call on secrets, and makes operands of them. */
fpa_status_t fpi_take_secrets(struct operand *operands, fpa_srcptr r, const struct argument *sources, int count);

/* x's width, as a constant operand. A call on secrets processes that many bits of an exponent, whatever its value. */
struct operand fpi_width_operand(const struct fpa_array *x);

fpa_status_t fpi_submit_secret_power(const struct fpa_array *r, const struct fpa_array *a, const struct fpa_array *e,
                                     const struct fpa_array *m);

/* mpa_init, mpa_mod_init and mpa_get_at, without their reports. */
fpa_status_t fpi_init_integers(mpa_ptr r, size_t count, uint64_t bits);
fpa_status_t fpi_init_modulus(mpa_mod_ptr m, mpa_srcptr moduli);
fpa_status_t fpi_get_integer(mpz_ptr v, const char *name, mpa_srcptr x, size_t i);

#endif

/* Elliptic curves. */
#include <stdlib.h>
#include <string.h>

#include "api/integer/call.h"
#include "api/integer/curves.h"
#include "api/integer/transfer.h"
#include "api/report.h"

/* From GB/T 32918.5, NIST SP 800-186 and SEC 2. */
const struct named_curve fpi_named_curves[NAMED_CURVES] = {
    {"SM2", MODULUS_SM2, "FFFFFFFEFFFFFFFFFFFFFFFFFFFFFFFFFFFFFFFF00000000FFFFFFFFFFFFFFFF", "-3",
     "28E9FA9E9D9F5E344D5A9E4BCF6509A7F39789F515AB8F92DDBCBD414D940E93"},
    {"P-256", MODULUS_P256, "FFFFFFFF00000001000000000000000000000000FFFFFFFFFFFFFFFFFFFFFFFF", "-3",
     "5AC635D8AA3A93E7B3EBBD55769886BC651D06B0CC53B0F63BCE3C3E27D2604B"},
    {"secp256k1", MODULUS_ODD, "FFFFFFFFFFFFFFFFFFFFFFFFFFFFFFFFFFFFFFFFFFFFFFFFFFFFFFFEFFFFFC2F", "0", "7"},
};

enum { P, A, B, PARAMETERS };

struct mpa_curve {
    struct storage *no_storage; /* first, and null, for fpi_holds_array */
    mpa_mod_t p;
    mpa_t parameters[PARAMETERS]; /* all of p's length, and a and b reduced */
};

static bool is_singular(mpz_t *v)
{
    mpz_t sum, square;
    mpz_inits(sum, square, NULL);
    mpz_pow_ui(sum, v[A], 3);
    mpz_mul_ui(sum, sum, 4);
    mpz_mul(square, v[B], v[B]);
    mpz_addmul_ui(sum, square, 27);
    const bool singular = mpz_divisible_p(sum, v[P]);
    mpz_clears(sum, square, NULL);
    return singular;
}

static fpa_status_t check_parameters(mpz_t *v)
{
    if (mpz_sizeinbase(v[P], 2) > GROUP_MODULUS_BITS_MAX)
        return FPI_FAIL(FPA_ELIMIT, "p has %zu bits, but the limit for curves is %d", mpz_sizeinbase(v[P], 2),
                        GROUP_MODULUS_BITS_MAX);
    if (mpz_cmp_ui(v[P], 3) <= 0 || !mpz_probab_prime_p(v[P], 24))
        return FPI_FAIL(FPA_EDOMAIN, "p is not a prime over 3");
    for (int i = A; i < PARAMETERS; i++) mpz_mod(v[i], v[i], v[P]); /* they may be huge */
    if (is_singular(v)) return FPI_FAIL(FPA_EDOMAIN, "the curve is singular: 4 a^3 + 27 b^2 is 0 modulo p");
    if (mpz_sgn(v[B]) == 0)
        return FPI_FAIL(FPA_EDOMAIN, "b is 0 modulo p, which puts (0, 0) on the curve, where it stands for infinity");
    return FPA_OK;
}

static fpa_status_t build(mpa_curve_ptr c, mpz_t *v)
{
    c->curve = calloc(1, sizeof *c->curve);
    if (!c->curve) return FPI_FAIL(FPA_ENOMEM, "the host is out of memory");
    for (int i = P; i < PARAMETERS; i++) {
        if (i != P) mpz_mod(v[i], v[i], v[P]);
        FPI_TRY(fpi_init_integers(c->curve->parameters[i], 1, mpz_sizeinbase(v[P], 2)));
        FPI_TRY(fpi_set_integers(c->curve->parameters[i]->array, v[i], "v", false));
    }
    return fpi_init_modulus(c->curve->p, c->curve->parameters[P]);
}

static fpa_status_t read_named(mpz_t *v, const char *name)
{
    FPI_TRY(fpi_check_buffer("name", name, 1));
    for (int i = 0; i < NAMED_CURVES; i++) {
        if (strcmp(name, fpi_named_curves[i].name) != 0) continue;
        mpz_set_str(v[P], fpi_named_curves[i].p, 16);
        mpz_set_str(v[A], fpi_named_curves[i].a, 16);
        mpz_set_str(v[B], fpi_named_curves[i].b, 16);
        return FPA_OK;
    }
    return FPI_FAIL(FPA_EINVAL, "name is \"%.40s\", but the named curves are SM2, P-256 and secp256k1", name);
}

static fpa_status_t read_given(mpz_t *v, const mpa_srcptr *given)
{
    static const char *const names[PARAMETERS] = {"p", "a", "b"};
    for (int i = P; i < PARAMETERS; i++) {
        FPI_TRY(fpi_check_array(names[i], HANDLE(given[i]), FORMAT_INTEGER));
        if (fpi_count(given[i]->array) != 1)
            return FPI_FAIL(FPA_ESHAPE, "%s has %zu elements, but a curve has 1", names[i], fpi_count(given[i]->array));
        FPI_TRY(fpi_get_integer(v[i], names[i], given[i], 0));
    }
    return check_parameters(v);
}

/* From the `given` arrays if there are any, and otherwise by name. */
static fpa_status_t init(mpa_curve_ptr c, const char *name, const mpa_srcptr *given)
{
    if (!c) return FPI_FAIL(FPA_EINVAL, "c is null");
    c->curve = NULL;
    FPI_TRY(fpi_check_not_recording());
    mpz_t v[PARAMETERS];
    mpz_inits(v[P], v[A], v[B], NULL);
    fpa_status_t status = given ? read_given(v, given) : read_named(v, name);
    if (status == FPA_OK) status = build(c, v);
    if (status != FPA_OK) mpa_curve_clear(c);
    mpz_clears(v[P], v[A], v[B], NULL);
    return status;
}

fpa_status_t mpa_curve_init_named(mpa_curve_ptr c, const char *name)
{
    return fpi_report(__func__, init(c, name, NULL));
}

fpa_status_t mpa_curve_init(mpa_curve_ptr c, mpa_srcptr p, mpa_srcptr a, mpa_srcptr b)
{
    return fpi_report(__func__, init(c, NULL, (const mpa_srcptr[]){p, a, b}));
}

void mpa_curve_clear(mpa_curve_ptr c)
{
    if (!c || !c->curve) return;
    mpa_mod_clear(c->curve->p);
    for (int i = P; i < PARAMETERS; i++) mpa_clear(c->curve->parameters[i]);
    free(c->curve);
    c->curve = NULL;
}

static fpa_status_t check_curve(mpa_curve_srcptr c)
{
    if (!c || !c->curve) return fpi_check_handle("c", c ? &(struct fpa_handle){NULL} : NULL);
    const struct storage *misplaced = c->curve->no_storage;
    if (!misplaced) return FPA_OK;
    return FPI_FAIL(FPA_EINVAL, "c holds %s, but must hold a curve (mpa_curve_t)", fpi_formats[misplaced->format].noun);
}

static fpa_status_t multiply(mpa_srcptr rx, mpa_srcptr ry, mpa_srcptr k, mpa_srcptr px, mpa_srcptr py,
                             mpa_curve_srcptr c)
{
    FPI_TRY(fpi_check_not_recording());
    FPI_TRY(fpi_check_handle("rx", HANDLE(rx)));
    FPI_TRY(fpi_check_handle("ry", HANDLE(ry)));
    FPI_TRY(check_curve(c));
    const struct argument a = {.name = "c", .handle = HANDLE(c->curve->parameters[A]), .format = FORMAT_INTEGER};
    const struct argument p = {
        .name = "c", .handle = &(struct fpa_handle){&c->curve->p->mod->records}, .format = FORMAT_MODULUS};
    const struct argument bits = {.name = "k", .number = &(uint64_t){0}, .format = FORMAT_WORD}; /* once k is checked */
    enum { RX, RY, K, K_BITS, PX, PY, CURVE_A, CURVE_P, OPERANDS };
    struct operand all[OPERANDS];
    FPI_TRY(fpi_take_pair(all, OP_EC_MUL, INTEGER(rx), INTEGER(ry),
                          SOURCES(INTEGER(k), bits, INTEGER(px), INTEGER(py), a, p)));
    static const char *const names[OPERANDS] = {[RX] = "rx", [K] = "k", [PX] = "px", [PY] = "py", [RY] = "ry"};
    for (int i = 0; i < OPERANDS; i++)
        if (names[i]) FPI_TRY(fpi_check_secret_width(names[i], all[i].array.storage));
    if (fpi_count(rx->array) == 0) return FPA_OK;
    all[K_BITS] = fpi_width_operand(k->array);

    const struct operand b = fpi_array_operand(c->curve->parameters[B]->array);
    const struct operand point[] = {all[PX], all[PY], all[CURVE_A], b, all[CURVE_P]};
    const bool one_point = fpi_count(&all[PX].array) == 1 && fpi_count(&all[PY].array) == 1;
    size_t firsts[2];
    FPI_TRY(fpi_find_firsts(firsts, 2, OP_OFF_CURVE, point, one_point ? 1 : fpi_count(rx->array)));
    if (firsts[1] != SIZE_MAX) return FPI_FAIL(FPA_EDOMAIN, "the point (px, py)[%zu] is not on the curve", firsts[1]);
    return fpi_submit_secret(OP_EC_MUL, all);
}

fpa_status_t mpa_ec_mul(mpa_ptr rx, mpa_ptr ry, mpa_srcptr k, mpa_srcptr px, mpa_srcptr py, mpa_curve_srcptr c)
{
    return fpi_report_writes(__func__, multiply(rx, ry, k, px, py, c), HANDLE(rx), HANDLE(ry));
}

/* The public calls for integer arithmetic, bitwise operations, comparisons, and conversions to and from floats. */
#include "api/exchange/devices.h"
#include "api/integer/call.h"

fpa_status_t mpa_set(mpa_ptr r, mpa_srcptr x)
{
    if (fpi_crosses_devices(HANDLE(r), HANDLE(x)))
        return fpi_report_write(__func__, fpi_set_across(FORMAT_INTEGER, HANDLE(r), HANDLE(x), FPA_RNDN), HANDLE(r));
    return fpi_integer_call(__func__, OP_INT_SET, r, SOURCES(INTEGER(x)));
}

fpa_status_t mpa_add(mpa_ptr r, mpa_srcptr a, mpa_srcptr b)
{
    return fpi_integer_call(__func__, OP_INT_ADD, r, SOURCES(INTEGER(a), INTEGER(b)));
}

fpa_status_t mpa_sub(mpa_ptr r, mpa_srcptr a, mpa_srcptr b)
{
    return fpi_integer_call(__func__, OP_INT_SUB, r, SOURCES(INTEGER(a), INTEGER(b)));
}

fpa_status_t mpa_mul(mpa_ptr r, mpa_srcptr a, mpa_srcptr b)
{
    return fpi_integer_call(__func__, OP_INT_MUL, r, SOURCES(INTEGER(a), INTEGER(b)));
}

fpa_status_t mpa_gcd(mpa_ptr r, mpa_srcptr a, mpa_srcptr b)
{
    return fpi_integer_call(__func__, OP_INT_GCD, r, SOURCES(INTEGER(a), INTEGER(b)));
}

fpa_status_t mpa_and(mpa_ptr r, mpa_srcptr a, mpa_srcptr b)
{
    return fpi_integer_call(__func__, OP_INT_AND, r, SOURCES(INTEGER(a), INTEGER(b)));
}

fpa_status_t mpa_ior(mpa_ptr r, mpa_srcptr a, mpa_srcptr b)
{
    return fpi_integer_call(__func__, OP_INT_IOR, r, SOURCES(INTEGER(a), INTEGER(b)));
}

fpa_status_t mpa_xor(mpa_ptr r, mpa_srcptr a, mpa_srcptr b)
{
    return fpi_integer_call(__func__, OP_INT_XOR, r, SOURCES(INTEGER(a), INTEGER(b)));
}

fpa_status_t mpa_sqr(mpa_ptr r, mpa_srcptr a)
{
    return fpi_integer_call(__func__, OP_INT_SQR, r, SOURCES(INTEGER(a)));
}

fpa_status_t mpa_add_ui(mpa_ptr r, mpa_srcptr a, uint64_t v)
{
    return fpi_integer_call(__func__, OP_INT_ADD, r, SOURCES(INTEGER(a), NUMBER(v, FORMAT_NATURAL)));
}

fpa_status_t mpa_sub_ui(mpa_ptr r, mpa_srcptr a, uint64_t v)
{
    return fpi_integer_call(__func__, OP_INT_SUB, r, SOURCES(INTEGER(a), NUMBER(v, FORMAT_NATURAL)));
}

fpa_status_t mpa_mul_ui(mpa_ptr r, mpa_srcptr a, uint64_t v)
{
    return fpi_integer_call(__func__, OP_INT_MUL_SHORT, r, SOURCES(INTEGER(a), NUMBER(v, FORMAT_WORD)));
}

static fpa_status_t call_pair(const char *call, enum opcode code, struct argument first, struct argument second,
                              const struct argument *sources)
{
    struct operand operands[MAX_OPERANDS];
    fpa_status_t status = fpi_take_pair(operands, code, first, second, sources);
    if (status == FPA_OK && (first.handle || second.handle)) status = fpi_submit(code, FPA_RNDN, operands);
    return fpi_report_writes(call, status, first.handle, second.handle);
}

fpa_status_t mpa_divrem(mpa_ptr q, mpa_ptr r, mpa_srcptr a, mpa_srcptr b)
{
    return call_pair(__func__, OP_INT_DIVREM, INTEGER(q), INTEGER(r), SOURCES(INTEGER(a), INTEGER(b)));
}

fpa_status_t mpa_divrem_ui(mpa_ptr q, mpa_ptr r, mpa_srcptr a, uint64_t d)
{
    const uint64_t zeros = d ? (uint64_t)__builtin_clzll(d) : 0;
    const uint64_t word = d << zeros;
    const uint64_t reciprocal = fpi_word_reciprocal(d);
    const struct argument sources[] = {INTEGER(a), NUMBER(word, FORMAT_WORD), NUMBER(reciprocal, FORMAT_WORD),
                                       NUMBER(zeros, FORMAT_WORD)};
    return call_pair(__func__, OP_INT_DIVREM_SHORT, INTEGER(q), INTEGER(r), sources);
}

fpa_status_t mpa_sqrtrem(mpa_ptr s, mpa_ptr r, mpa_srcptr a)
{
    return call_pair(__func__, OP_INT_SQRTREM, INTEGER(s), INTEGER(r), SOURCES(INTEGER(a)));
}

fpa_status_t mpa_mul_2exp(mpa_ptr r, mpa_srcptr a, uint64_t n)
{
    return fpi_integer_call(__func__, OP_INT_SHIFT_LEFT, r, SOURCES(INTEGER(a), NUMBER(n, FORMAT_WORD)));
}

fpa_status_t mpa_div_2exp(mpa_ptr r, mpa_srcptr a, uint64_t n)
{
    return fpi_integer_call(__func__, OP_INT_SHIFT_RIGHT, r, SOURCES(INTEGER(a), NUMBER(n, FORMAT_NATURAL)));
}

fpa_status_t mpa_shift_right(mpa_ptr r, mpa_srcptr a, mpa_srcptr n)
{
    return fpi_integer_call(__func__, OP_INT_SHIFT_RIGHT, r, SOURCES(INTEGER(a), INTEGER(n)));
}

/* An empty handle is left for the call to refuse. */
static uint64_t width_of(mpa_srcptr x)
{
    return fpi_holds_array(HANDLE(x)) ? (uint64_t)x->array->storage->prec : 0;
}

fpa_status_t mpa_scan1(mpa_ptr r, mpa_srcptr a)
{
    const uint64_t width = width_of(a);
    return fpi_integer_call(__func__, OP_INT_SCAN1, r, SOURCES(INTEGER(a), NUMBER(width, FORMAT_WORD)));
}

fpa_status_t mpa_urandom(mpa_ptr r, uint64_t seed)
{
    const uint64_t width = width_of(r);
    return fpi_integer_call(__func__, OP_INT_URANDOM, r,
                            SOURCES(NUMBER(seed, FORMAT_WORD), NUMBER(width, FORMAT_WORD)));
}

fpa_status_t mpa_cmp(int32_t *out, mpa_srcptr a, mpa_srcptr b)
{
    return fpi_call_to_host(__func__, OP_INT_CMP, "out", out, FORMAT_INT32, SOURCES(INTEGER(a), INTEGER(b)), FPA_RNDN);
}

fpa_status_t mpa_equal(fpa_ptr r, mpa_srcptr a, mpa_srcptr b)
{
    return fpi_call(__func__, OP_INT_EQUAL, r, SOURCES(INTEGER(a), INTEGER(b)), FPA_RNDN);
}

fpa_status_t mpa_less(fpa_ptr r, mpa_srcptr a, mpa_srcptr b)
{
    return fpi_call(__func__, OP_INT_LESS, r, SOURCES(INTEGER(a), INTEGER(b)), FPA_RNDN);
}

fpa_status_t mpa_select(mpa_ptr r, fpa_srcptr cond, mpa_srcptr a, mpa_srcptr b)
{
    return fpi_integer_call(__func__, OP_INT_SELECT, r, SOURCES(ARRAY(cond), INTEGER(a), INTEGER(b)));
}

fpa_status_t fpa_set_mpa(fpa_ptr r, mpa_srcptr x, fpa_rm_t rnd)
{
    return fpi_call(__func__, OP_INT_TO_REAL, r, SOURCES(INTEGER(x)), rnd);
}

fpa_status_t fpa_get_mpa(mpa_ptr r, fpa_srcptr x, fpa_rm_t rnd)
{
    const int64_t mode = rnd;
    const struct argument sources[] = {ARRAY(x), NUMBER(mode, FORMAT_WORD)};
    return fpi_report_write(__func__, fpi_call_to_array(OP_INT_FROM_REAL, HANDLE(r), FORMAT_INTEGER, sources, rnd),
                            HANDLE(r));
}

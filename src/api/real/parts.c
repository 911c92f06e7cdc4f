/* Integer parts, remainders, exponents and neighbours. */
#include "api/call.h"

fpa_status_t fpa_floor(fpa_ptr r, fpa_srcptr x)
{
    return fpi_call(__func__, OP_RINT, r, SOURCES(ARRAY(x)), FPA_RNDD);
}

fpa_status_t fpa_ceil(fpa_ptr r, fpa_srcptr x)
{
    return fpi_call(__func__, OP_RINT, r, SOURCES(ARRAY(x)), FPA_RNDU);
}

fpa_status_t fpa_round(fpa_ptr r, fpa_srcptr x)
{
    return fpi_call(__func__, OP_RINT, r, SOURCES(ARRAY(x)), FPA_RNDNA);
}

fpa_status_t fpa_trunc(fpa_ptr r, fpa_srcptr x)
{
    return fpi_call(__func__, OP_RINT, r, SOURCES(ARRAY(x)), FPA_RNDZ);
}

fpa_status_t fpa_roundeven(fpa_ptr r, fpa_srcptr x)
{
    return fpi_call(__func__, OP_RINT, r, SOURCES(ARRAY(x)), FPA_RNDN);
}

fpa_status_t fpa_rint_floor(fpa_ptr r, fpa_srcptr x, fpa_rm_t rnd)
{
    return fpi_call(__func__, OP_RINT_THEN, r, SOURCES(ARRAY(x), WORD(FPA_RNDD)), rnd);
}

fpa_status_t fpa_rint_ceil(fpa_ptr r, fpa_srcptr x, fpa_rm_t rnd)
{
    return fpi_call(__func__, OP_RINT_THEN, r, SOURCES(ARRAY(x), WORD(FPA_RNDU)), rnd);
}

fpa_status_t fpa_rint_round(fpa_ptr r, fpa_srcptr x, fpa_rm_t rnd)
{
    return fpi_call(__func__, OP_RINT_THEN, r, SOURCES(ARRAY(x), WORD(FPA_RNDNA)), rnd);
}

fpa_status_t fpa_rint_roundeven(fpa_ptr r, fpa_srcptr x, fpa_rm_t rnd)
{
    return fpi_call(__func__, OP_RINT_THEN, r, SOURCES(ARRAY(x), WORD(FPA_RNDN)), rnd);
}

fpa_status_t fpa_rint_trunc(fpa_ptr r, fpa_srcptr x, fpa_rm_t rnd)
{
    return fpi_call(__func__, OP_RINT_THEN, r, SOURCES(ARRAY(x), WORD(FPA_RNDZ)), rnd);
}

fpa_status_t fpa_modf(fpa_ptr i, fpa_ptr f, fpa_srcptr x, fpa_rm_t rnd)
{
    return fpi_call_to_pair(__func__, OP_MODF, ARRAY(i), ARRAY(f), SOURCES(ARRAY(x)), rnd);
}

fpa_status_t fpa_fmod_ui(fpa_ptr r, fpa_srcptr x, uint64_t v, fpa_rm_t rnd)
{
    return fpi_call(__func__, OP_FMOD, r, SOURCES(ARRAY(x), NUMBER(v, FORMAT_UINT64)), rnd);
}

fpa_status_t fpa_fmodquo(fpa_ptr r, fpa_ptr q, fpa_srcptr a, fpa_srcptr b, fpa_rm_t rnd)
{
    return fpi_call_to_pair(__func__, OP_FMODQUO, ARRAY(r), ARRAY(q), SOURCES(ARRAY(a), ARRAY(b)), rnd);
}

fpa_status_t fpa_remquo(fpa_ptr r, fpa_ptr q, fpa_srcptr a, fpa_srcptr b, fpa_rm_t rnd)
{
    return fpi_call_to_pair(__func__, OP_REMQUO, ARRAY(r), ARRAY(q), SOURCES(ARRAY(a), ARRAY(b)), rnd);
}

fpa_status_t fpa_frexp(fpa_ptr e, fpa_ptr r, fpa_srcptr x, fpa_rm_t rnd)
{
    return fpi_call_to_pair(__func__, OP_FREXP, ARRAY(e), ARRAY(r), SOURCES(ARRAY(x)), rnd);
}

fpa_status_t fpa_set_exp(fpa_ptr x, fpa_srcptr e)
{
    const uint64_t range = fpi_holds_array(x) ? pack_range(fpi_range_of(x->array)) : 0;
    return fpi_call_in_place(__func__, OP_SET_EXP, SOURCES(ARRAY(x), ARRAY(e), WORD(range)), FPA_RNDN);
}

fpa_status_t fpa_nextabove(fpa_ptr x)
{
    return fpi_call_in_place(__func__, OP_NEXT, SOURCES(ARRAY(x)), FPA_RNDU);
}

fpa_status_t fpa_nextbelow(fpa_ptr x)
{
    return fpi_call_in_place(__func__, OP_NEXT, SOURCES(ARRAY(x)), FPA_RNDD);
}

fpa_status_t fpa_nexttoward(fpa_ptr x, fpa_srcptr y)
{
    const bool is_confined = fpi_holds_array(x) && x->array->storage->has_range;
    return fpi_call_in_place(__func__, OP_NEXTTOWARD, SOURCES(ARRAY(x), ARRAY(y), WORD(is_confined)), FPA_RNDN);
}

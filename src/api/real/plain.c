/* The public calls that are one operation on arrays and nothing more, made from the table of operations. */
#include "api/call.h"

/* The assertion does not compile unless fpa.h declares the call. */
#define CALL(code, name, mode, arguments, ...)                                                                         \
    _Static_assert(sizeof(&fpa_##name) != 0, "");                                                                      \
    fpa_status_t fpa_##name(fpa_ptr r, __VA_ARGS__)                                                                    \
    {                                                                                                                  \
        return fpi_call(__func__, OP_##code, r, arguments, mode);                                                      \
    }

/* By a row's `call`. Error messages use these names of the parameters. */
#define PLAIN1(code, name) CALL(code, name, rnd, SOURCES(ARRAY(x)), fpa_srcptr x, fpa_rm_t rnd)
#define PLAIN2(code, name) CALL(code, name, rnd, SOURCES(ARRAY(a), ARRAY(b)), fpa_srcptr a, fpa_srcptr b, fpa_rm_t rnd)
#define PLAIN3(code, name)                                                                                             \
    CALL(code, name, rnd, SOURCES(ARRAY(a), ARRAY(b), ARRAY(c)), fpa_srcptr a, fpa_srcptr b, fpa_srcptr c, fpa_rm_t rnd)
#define PLAIN4(code, name)                                                                                             \
    CALL(code, name, rnd, SOURCES(ARRAY(a), ARRAY(b), ARRAY(c), ARRAY(d)), fpa_srcptr a, fpa_srcptr b, fpa_srcptr c,   \
         fpa_srcptr d, fpa_rm_t rnd)
#define TURNS(code, name)                                                                                              \
    CALL(code, name, rnd, SOURCES(ARRAY(x), NUMBER(u, FORMAT_UINT64)), fpa_srcptr x, uint64_t u, fpa_rm_t rnd)
#define TEST1(code, name) CALL(code, name, FPA_RNDN, SOURCES(ARRAY(x)), fpa_srcptr x)
#define TEST2(code, name) CALL(code, name, FPA_RNDN, SOURCES(ARRAY(a), ARRAY(b)), fpa_srcptr a, fpa_srcptr b)
#define OWN(code, name)

#define FLOAT(code, name, results, sources, call, ...) call(code, name)
#define OTHER_FUNCTION FLOAT
#define FUNCTION(code, name, ...) PLAIN1(code, name)
#include "ir/table.h"

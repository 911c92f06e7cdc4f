/* What a program would have around the texts of results.sh. */
#include <assert.h>
#include <float.h>
#include <limits.h>
#include <math.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include <mpfr.h>

#ifdef __cplusplus
#include <algorithm>
#include <cmath>
#include <vector>
#define LINKAGE extern "C"
#else
#define LINKAGE
#endif

/* MPC need not be installed. */
typedef struct {
    mpfr_t re, im;
} __mpc_struct, mpc_t[1], *mpc_ptr;
#define mpc_realref(z) ((z)->re)
#define mpc_imagref(z) ((z)->im)

#define NATIVE(body)                                                                                                   \
    LINKAGE void native_##body(size_t i, void *x, void *n, void *d)                                                    \
    {                                                                                                                  \
        body(i, ANY(x), ANY(n), ANY(d), 3);                                                                            \
    }

#ifdef __cplusplus
struct Any {
    void *address;
    template <class T>
    operator T *() const
    {
        return static_cast<T *>(address);
    }
};
#define ANY(pointer) (Any{pointer})
#else
#define ANY(pointer) pointer
#endif

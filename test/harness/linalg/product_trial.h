/* One matrix product by the library, compared with the oracle, and the families of hard ones. */
#ifndef FPA_TEST_PRODUCT_TRIAL_H
#define FPA_TEST_PRODUCT_TRIAL_H

#include "gpu/runtime/hooks.h"
#include "harness/linalg/families_terms.h"

/* ---- product_trial.c ---- */

enum product_kind { MATMUL, ADDMATMUL, SUBMATMUL, PRODUCT_KINDS };

struct product_case {
    const char *name; /* for failure messages */
    enum product_kind kind;
    struct matrix c, a, b; /* c as it is before the call */
};

/* c is rows x cols, and the inner index has `inner` values. */
struct extent {
    size_t rows, inner, cols;
};

struct product_case random_product(enum product_kind kind, struct term_shape shape, struct extent extent);
void free_product(const struct product_case *product);

fpa_status_t call_product(enum product_kind kind, fpa_ptr c, fpa_srcptr a, fpa_srcptr b, fpa_rm_t mode);

void add_up_entry(struct total *total, const struct product_case *product, size_t row, size_t col);
struct total *product_totals(const struct product_case *product);

/* A new matrix: what c must become. */
struct matrix predict_product(const struct product_case *product, fpa_rm_t mode);

/* These fail on any difference in bits, ternary values or flags, and return the rare branches taken. */
unsigned run_product(const struct product_case *product, const struct total *totals, enum matmul_way way,
                     struct manner manner);
unsigned check_product(const struct product_case *product, enum matmul_way way, struct manner manner);

/* Whether the back end can be forced to use residues. On the CPU that takes a BLAS. */
bool has_residues(void);

/* Gives the inner index a new order. */
void shuffle_inner(const struct product_case *product);

/* ---- families_matrix.c ---- */

struct matrix_family {
    const char *name;
    void (*change)(struct product_case *product); /* a random one; it may also change the extent */
    unsigned reaches, avoids;                     /* rare branches, when residues are forced */
};

extern const struct matrix_family matrix_families[];
extern const size_t matrix_family_count;
const struct matrix_family *find_matrix_family(const char *name);

/* The inner index has at least 4 values. */
struct product_case draw_product(const struct matrix_family *family, enum product_kind kind, struct term_shape shape,
                                 struct extent extent);

#endif

/* Matrix products at the edges of their shapes: empty and thin ones, long inner indices, vectors and overlaps. */
#include "harness/linalg/product_trial.h"

enum { PREC = 100, CHUNK = 65536 }; /* residues take the inner index in chunks */
static const struct term_shape shape = {PREC, PREC, PREC};

static void check_each_way(const struct product_case *product)
{
    struct total *totals = product_totals(product);
    for (enum matmul_way way = MATMUL_BY_COST; way <= MATMUL_MULTIMODULAR; way++)
        (void)run_product(product, totals, way, random_manner(random_mode()));
    free_totals(totals, count_of(product->c));
}

static void odd_extents(void)
{
    static const struct extent extents[] = {{0, 3, 2}, {2, 3, 0},  {0, 0, 0},   {3, 0, 2},   {1, 1, 1},  {1, 33, 1},
                                            {7, 1, 5}, {1, 4, 33}, {33, 4, 1},  {2, 257, 3}, {17, 2, 3}, {3, 31, 17},
                                            {1, 1, 5}, {5, 1, 1},  {2, 5, 257}, {257, 3, 2}};
    for (size_t i = 0; i < LENGTH(extents); i++)
        for (enum product_kind kind = MATMUL; kind < PRODUCT_KINDS; kind++) {
            const size_t entries = extents[i].rows * extents[i].cols;
            const struct product_case product = random_product(kind, shape, extents[i]);
            if (entries > 2) {
                mpfr_set_zero(product.c.values[0], -1);
                set_tiny(product.c.values[1], -1);
            }
            check_each_way(&product);
            free_product(&product);
        }
}

static void expect_residues_alone(const struct product_case *product)
{
    const unsigned rare = check_product(product, MATMUL_MULTIMODULAR, random_manner(random_mode()));
    EXPECT(!has_residues() || (rare & (RARE_MULTIMODULAR | RARE_FAILED_ENTRY)) == RARE_MULTIMODULAR,
           "entries of %zu terms took the branches %#x", product->a.cols, rare);
}

/* The terms are random, and then all equal in each entry, so that sums of residues grow as fast as they can. The first
 * entry's then have the largest significands. */
static void long_inner_index(void)
{
    static const size_t lengths[] = {63, 65, CHUNK, 4 * CHUNK + 3};
    for (size_t i = 0; i < LENGTH(lengths); i++) {
        const struct product_case product =
            random_product((enum product_kind)(i % PRODUCT_KINDS), shape, (struct extent){2, lengths[i], 3});
        const struct matrix a = product.a, b = product.b;
        expect_residues_alone(&product);
        set_largest(a.values[0], random_sign());
        set_largest(b.values[0], 1);
        mpfr_set_exp(a.values[0], 0);
        mpfr_set_exp(b.values[0], 0);
        for (size_t k = 1; k < a.cols; k++) {
            for (size_t row = 0; row < a.rows; row++) mpfr_set(entry(a, row, k), entry(a, row, 0), MPFR_RNDN);
            for (size_t col = 0; col < b.cols; col++) mpfr_set(entry(b, k, col), entry(b, 0, col), MPFR_RNDN);
        }
        expect_residues_alone(&product);
        free_product(&product);
    }
}

static struct placed *place_as_plain_array(struct matrix column)
{
    return place((struct matrix){1, count_of(column), column.prec, column.values}, random_placement());
}

static void plain_arrays_serve_as_columns(void)
{
    static const struct extent extents[] = {{6, 4, 1}, {5, 5, 1}, {4, 1, 3}, {1, 6, 1}};
    for (size_t i = 0; i < LENGTH(extents); i++) {
        const struct product_case product = random_product(SUBMATMUL, shape, extents[i]);
        const struct matrix all[] = {product.c, product.a, product.b};
        struct placed *x[LENGTH(all)];
        for (size_t n = 0; n < LENGTH(all); n++)
            x[n] = all[n].cols == 1 ? place_as_plain_array(all[n]) : place(all[n], random_placement());
        CALL(fpa_submatmul(x[0]->x, x[1]->x, x[2]->x, FPA_RNDN));
        const struct matrix expected = predict_product(&product, FPA_RNDN);
        expect_placed(x[0], expected, "a product with plain arrays");
        for (size_t n = 0; n < LENGTH(all); n++) free_placed(x[n]);
        free_matrix(expected);
        free_product(&product);
    }
}

/* One row of a, and one column of b, stand for all. */
static void repeated_rows_and_columns(enum matmul_way way)
{
    const struct product_case one = random_product(MATMUL, shape, (struct extent){1, 9, 1});
    const struct matrix value = predict_product(&one, FPA_RNDU), expected = block_of(value, 0, 0, 4, 5);
    struct placed *c = place_result(4, 5, PREC, random_placement());
    struct placed *a = place(one.a, random_placement());
    struct placed *b = place(one.b, random_placement());
    stretch(a, 4, 9);
    stretch(b, 9, 5);
    fpi_force_matmul(way);
    CALL(fpa_matmul(c->x, a->x, b->x, FPA_RNDU));
    expect_placed(c, expected, "a product of views with steps of 0");
    free_placed(c);
    free_placed(a);
    free_placed(b);
    free_matrix(value);
    free_matrix(expected);
    free_product(&one);
}

enum { SIDE = 5, OWNER_SIDE = 2 * SIDE };

struct corner {
    size_t row, col;
};

/* c, a and b are blocks of one matrix, and b may be transposed. */
static void check_blocks(const struct corner corners[3], bool transposed, enum product_kind kind, enum matmul_way way)
{
    const struct matrix whole = random_matrix(OWNER_SIDE, OWNER_SIDE, PREC);
    struct placed *placed = place(whole, random_placement());
    struct matrix blocks[3];
    fpa_t views[4];
    for (int n = 0; n < 3; n++) {
        blocks[n] = block_of(whole, corners[n].row, corners[n].col, SIDE, SIDE);
        CALL(fpa_init_block(views[n], placed->x, corners[n].row, corners[n].col, SIDE, SIDE));
    }
    const struct matrix turned = transpose_of(blocks[2]);
    CALL(fpa_init_transpose(views[3], views[2]));
    fpi_force_matmul(way);
    CALL(call_product(kind, views[0], views[1], views[2 + transposed], FPA_RNDZ));

    const struct product_case product = {NULL, kind, blocks[0], blocks[1], transposed ? turned : blocks[2]};
    const struct matrix c = predict_product(&product, FPA_RNDZ);
    for (size_t i = 0; i < count_of(c); i++)
        mpfr_swap(entry(whole, corners[0].row + i / SIDE, corners[0].col + i % SIDE), c.values[i]);
    expect_placed(placed, whole, "a matrix that holds a product and its factors");
    for (int n = 0; n < 4; n++) fpa_clear(views[n]);
    for (int n = 0; n < 3; n++) free_matrix(blocks[n]);
    free_placed(placed);
    free_matrix(c);
    free_matrix(turned);
    free_matrix(whole);
}

static void overlaps(void)
{
    static const struct corner corners[][3] = {
        {{0, 0}, {0, 0}, {5, 5}}, {{0, 0}, {5, 5}, {0, 0}}, {{2, 2}, {2, 2}, {2, 2}}, {{1, 1}, {0, 0}, {2, 3}},
        {{0, 0}, {4, 4}, {5, 0}}, {{5, 5}, {5, 0}, {1, 1}}, {{5, 5}, {5, 0}, {0, 5}}};
    for (enum matmul_way way = MATMUL_BY_DOTS; way <= MATMUL_MULTIMODULAR; way++) {
        repeated_rows_and_columns(way);
        for (size_t i = 0; i < LENGTH(corners); i++)
            for (int transposed = 0; transposed < 2; transposed++)
                check_blocks(corners[i], transposed, (enum product_kind)((i + transposed + way) % PRODUCT_KINDS), way);
    }
    fpi_force_matmul(MATMUL_BY_COST);
}

START_TEST(each_entry_has_its_own_terms)
{
    static void (*const parts[])(void) = {odd_extents, long_inner_index, plain_arrays_serve_as_columns, overlaps};
    for (size_t i = 0; i < LENGTH(parts); i++) {
        random_restart(i);
        if (in_shard(i)) parts[i]();
    }
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_test(tests, each_entry_has_its_own_terms);
}

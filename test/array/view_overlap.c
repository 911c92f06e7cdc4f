/* Random views of one array against a model on the host, in which sources are read first. */
#include <stdlib.h>

#include "harness/meter.h"
#include "harness/random.h"
#include "harness/real/plan.h"
#include "harness/small_arrays.h"
#include "harness/values.h"

struct window {
    long first, rows, row_step, cols, col_step;
};

static long position(struct window w, long row, long col)
{
    return w.first + (w.rows > 1 ? row * w.row_step : 0) + (w.cols > 1 ? col * w.col_step : 0);
}

static long nth_position(struct window w, long n)
{
    return position(w, n / w.cols, n % w.cols);
}

static bool fits(struct window w, long count, bool distinct)
{
    bool *seen = allocate(count, sizeof *seen);
    bool good = true;
    for (long i = 0; good && i < w.rows * w.cols; i++) {
        const long at = nth_position(w, i);
        good = at >= 0 && at < count && !(distinct && seen[at]);
        if (good) seen[at] = true;
    }
    free(seen);
    return good;
}

static long random_step(long across)
{
    const long step = random_coin() ? random_between(0, 3) : across * random_between(1, 2) + random_between(0, 1);
    return random_coin() ? step : -step;
}

static struct window random_window(long rows, long cols, long count, bool distinct)
{
    for (;;) {
        const struct window w = {random_between(0, count - 1), rows, random_step(cols), cols, random_step(rows)};
        if (fits(w, count, distinct)) return w;
    }
}

/* Often the destination itself or a near shift of it, which are the cases that a test for overlap must tell apart. */
static struct window random_source(struct window r, long count)
{
    struct window w = r;
    w.first += random_between(-2, 2);
    if (random_below(4) == 0) w.rows = 1;
    if (random_below(4) == 0) w.cols = 1;
    return random_coin() && fits(w, count, false) ? w : random_window(w.rows, w.cols, count, false);
}

static void open_window(fpa_ptr v, fpa_srcptr x, struct window w)
{
    CALL(fpa_init_view2(v, x, w.first, w.rows, w.row_step, w.cols, w.col_step));
}

enum view_kind { COPY, SUBTRACT, GATHER, SCATTER, VIEW_KINDS };

static void try_overlap(enum view_kind kind, long side, fpa_prec_t prec)
{
    const long rows = random_between(1, side), cols = random_between(1, side), count = 3 * rows * cols + 4;
    const struct window r = random_window(rows, cols, count, true);
    const struct window a = random_source(r, count), b = random_source(r, count);
    mpfr_t *before = new_values(count, prec), *after = new_values(count, prec);
    for (long i = 0; i < count; i++) {
        random_significand(before[i], random_between(-40, 40));
        mpfr_set(after[i], before[i], MPFR_RNDN);
    }
    fpa_t x, r_view, a_view, b_view;
    upload(x, before, count, prec);
    open_window(r_view, x, r);
    open_window(a_view, x, a);
    open_window(b_view, x, b);

    size_t *index = allocate(rows * cols, sizeof *index);
    for (long i = 0; i < (kind == SCATTER ? a.rows * a.cols : rows * cols); i++) {
        const long row = i / cols, col = i % cols;
        const long other = random_between(0, (kind == SCATTER ? rows * cols : a.rows * a.cols) - 1);
        mpfr_ptr result = after[nth_position(r, kind == SCATTER ? other : i)];
        index[i] = other;
        if (kind == COPY) mpfr_set(result, before[position(a, row, col)], MPFR_RNDN);
        if (kind == SUBTRACT) mpfr_sub(result, before[position(a, row, col)], before[position(b, row, col)], MPFR_RNDN);
        if (kind == GATHER) mpfr_set(result, before[nth_position(a, other)], MPFR_RNDN);
        if (kind == SCATTER) mpfr_set(result, before[nth_position(a, i)], MPFR_RNDN);
    }
    if (kind == COPY) CALL(fpa_set(r_view, a_view, FPA_RNDN));
    if (kind == SUBTRACT) CALL(fpa_sub(r_view, a_view, b_view, FPA_RNDN));
    if (kind == GATHER) CALL(fpa_gather(r_view, a_view, index, FPA_RNDN));
    if (kind == SCATTER) CALL(fpa_scatter(r_view, a_view, index, FPA_RNDN));

    char what[256];
    (void)snprintf(what, sizeof what, "call %d; r %ld+%ldx%ld+%ldx%ld, a %ld+%ldx%ld+%ldx%ld, b %ld+%ldx%ld+%ldx%ld",
                   (int)kind, r.first, r.rows, r.row_step, r.cols, r.col_step, a.first, a.rows, a.row_step, a.cols,
                   a.col_step, b.first, b.rows, b.row_step, b.cols, b.col_step);
    expect_values(x, after, what);
    CLEAR(x, r_view, a_view, b_view);
    free(index);
    free_values(before, count);
    free_values(after, count);
}

/* One warp reads all its sources before it writes, so some views must be longer than that. */
START_TEST(sources_are_read_first)
{
    static const struct {
        int lanes;
        fpa_prec_t prec;
    } layouts[] = {{0, SMALL_PREC}, {4, 1024}};
    force_lanes(layouts[_i].lanes);
    random_restart(_i);
    for (size_t round = 0; round < by_effort(40, 600); round++)
        try_overlap((enum view_kind)(round % VIEW_KINDS), round % 5 == 0 ? 24 : 5, layouts[_i].prec);
}
END_TEST

/* Whether two strides over the memory reach these elements of the parent. */
static bool has_two_strides(struct window parent, struct window w)
{
    const long first = nth_position(parent, w.first);
    const struct window flat = {first, w.rows, nth_position(parent, position(w, 1, 0)) - first, w.cols,
                                nth_position(parent, position(w, 0, 1)) - first};
    for (long i = 0; i < w.rows * w.cols; i++)
        if (nth_position(flat, i) != nth_position(parent, nth_position(w, i))) return false;
    return true;
}

START_TEST(a_view_of_a_view_is_right_or_refused)
{
    enum { COUNT = 120, SIDE = 3 };
    fpa_t x, outer, inner;
    init_counting(x, 1, COUNT, 0);
    for (size_t round = 0; round < by_effort(200, 3000); round++) {
        const struct window parent = random_window(random_between(1, 6), random_between(1, 6), COUNT, true);
        const struct window w =
            random_window(random_between(1, SIDE), random_between(1, SIDE), parent.rows * parent.cols, false);
        open_window(outer, x, parent);
        const fpa_status_t status = fpa_init_view2(inner, outer, w.first, w.rows, w.row_step, w.cols, w.col_step);
        EXPECT(status == (has_two_strides(parent, w) ? FPA_OK : FPA_ESHAPE),
               "status %d for %ld+%ldx%ld+%ldx%ld of %ld+%ldx%ld+%ldx%ld", (int)status, w.first, w.rows, w.row_step,
               w.cols, w.col_step, parent.first, parent.rows, parent.row_step, parent.cols, parent.col_step);
        double expected[SIDE * SIDE];
        for (long i = 0; i < w.rows * w.cols; i++) expected[i] = (double)nth_position(parent, nth_position(w, i));
        if (status == FPA_OK) expect_doubles(inner, expected, w.rows * w.cols, __FILE__, __LINE__);
        CLEAR(outer, inner);
    }
    fpa_clear(x);
}
END_TEST

START_TEST(a_gather_from_its_own_storage_copies_only_what_it_takes)
{
    enum { LONG = 100000 };
    fpa_t x, front;
    init_counting(x, 1, LONG, 0);
    CALL(fpa_init_view(front, x, 0, 2, 1));
    const size_t index[] = {LONG - 1, 0};
    CALL(fpa_gather(front, x, (const size_t[]){0, 1}, FPA_RNDN)); /* makes whatever lasts */
    begin_metering(1000);
    CALL(fpa_gather(front, x, index, FPA_RNDN));
    end_metering("a gather");
    EXPECT_ARRAY(front, LONG - 1, 0);
    CLEAR(x, front);
}
END_TEST

void add_tests(TCase *tests)
{
    if (on_gpu()) tcase_add_test(tests, a_gather_from_its_own_storage_copies_only_what_it_takes);
    tcase_add_loop_test(tests, sources_are_read_first, 0, 2);
    tcase_add_test(tests, a_view_of_a_view_is_right_or_refused);
}

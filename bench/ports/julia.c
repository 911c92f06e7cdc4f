/* Escape counts, as a recording that each pixel breaks out of. */
#include "harness/fail.h"
#include "ports/port.h"

static void by_fpa(struct run *run)
{
    const long side = run->sizes.size, bits = run->sizes.bits;
    const double c = 0;
    fpa_ptr axis = new_array(side, bits), x = new_matrix(side, side, bits), y = new_matrix(side, side, bits);
    fpa_ptr counts = new_matrix(side, side, 64), limit = new_array(1, bits);
    fpa_ptr xx = new_temp(bits), yy = new_temp(bits), t = new_temp(bits);
    fpa_index(axis);
    fpa_mul_ui(axis, axis, 3, FPA_RNDN);
    fpa_div_si(axis, axis, side, FPA_RNDN);
    fpa_sub_d(axis, axis, 1.5, FPA_RNDN);
    fpa_set(x, axis, FPA_RNDN);
    fpa_set(y, new_view2(axis, 0, side, 1, 1, 0), FPA_RNDN);
    fpa_set_zero(counts, 1);
    fpa_fill_ui(limit, 4, FPA_RNDN);

    fpa_loop_ptr step = begin_recording();
    fpa_sqr(xx, x, FPA_RNDN);
    fpa_sqr(yy, y, FPA_RNDN);
    fpa_add(t, xx, yy, FPA_RNDN);
    fpa_less(t, t, limit);
    fpa_ui_sub(t, 1, t, FPA_RNDN);
    fpa_break_if(t);
    fpa_mul(y, x, y, FPA_RNDN);
    fpa_mul_2si(y, y, 1, FPA_RNDN);
    fpa_sub(x, xx, yy, FPA_RNDN);
    fpa_add_d(x, x, c, FPA_RNDN);
    fpa_add_ui(counts, counts, 1, FPA_RNDN);
    fpa_loop_end(step);
    fpa_loop_run(step, (uint64_t)run->sizes.steps);
    require(fpa_get_ui(array_named(run, "counts")->data, counts, FPA_RNDN));
    require(fpa_get_mpfr(array_named(run, "last")->numbers, x, FPA_RNDN));
}

const struct port julia_port = {"julia", &julia_program, .by_fpa = by_fpa};

#include <fpa.h>

enum { COUNT = 4, PREC = 256, LIMIT = 100000 };

int main(void)
{
    const char *const r_values[COUNT] = {"2.5", "2.9", "2.99", "3.9"};
    fpa_t r, x, steps, tolerance, next, change, done;
    fpa_init(r, COUNT, PREC);
    fpa_init(x, COUNT, PREC);
    fpa_init(steps, COUNT, 64);
    fpa_init(tolerance, 1, PREC); /* one element is broadcast to all */
    fpa_init_temp(next, PREC);    /* temporaries exist only inside a recorded loop */
    fpa_init_temp(change, PREC);
    fpa_init_temp(done, PREC);
    fpa_set_str(r, r_values, 10, FPA_RNDN);
    fpa_fill_d(x, 0.5, FPA_RNDN);
    fpa_fill_ui(steps, 0, FPA_RNDN);
    fpa_fill_str(tolerance, "1e-50", 10, FPA_RNDN);

    fpa_loop_t iterate;
    fpa_loop_begin(iterate);          /* from here, calls are recorded and not run */
    fpa_ui_sub(next, 1, x, FPA_RNDN); /* next = r x (1 - x) */
    fpa_mul(next, next, x, FPA_RNDN);
    fpa_mul(next, next, r, FPA_RNDN);
    fpa_sub(change, next, x, FPA_RNDN);
    fpa_abs(change, change, FPA_RNDN);
    fpa_set(x, next, FPA_RNDN);
    fpa_add_ui(steps, steps, 1, FPA_RNDN);
    fpa_less(done, change, tolerance); /* 1 or 0, for each element */
    fpa_break_if(done);
    fpa_loop_end(iterate);

    fpa_loop_run(iterate, LIMIT);

    double ends[COUNT];
    uint64_t counts[COUNT];
    const int ok = fpa_get_d(ends, x, FPA_RNDN) == FPA_OK && fpa_get_ui(counts, steps, FPA_RNDN) == FPA_OK;
    for (int i = 0; ok && i < COUNT; i++)
        printf("r = %-4s  x = %.12f after %6lu steps\n", r_values[i], ends[i], (unsigned long)counts[i]);

    fpa_loop_clear(iterate);
    const fpa_ptr arrays[] = {r, x, steps, tolerance, next, change, done, NULL};
    for (int i = 0; arrays[i]; i++) fpa_clear(arrays[i]);
    return !ok;
}

/* NVIDIA's CGBN, in millions of operations a second at 128, 256, ..., 32768 bits, or 0 where there is no figure.
 *
 * It was measured separately, on an H100 or an H200 with CUDA 13.0, each at its best group size. CGBN has integers only
 * and does not round: its product is the full one, and its division and root take an operand of double width. */
#ifndef BENCH_CGBN_H
#define BENCH_CGBN_H

enum { CGBN_WIDTHS = 9 };
extern const double cgbn_mul[CGBN_WIDTHS], cgbn_div[CGBN_WIDTHS], cgbn_sqrt[CGBN_WIDTHS];
extern const double cgbn_mont_chain[CGBN_WIDTHS], cgbn_powm[CGBN_WIDTHS], cgbn_inverse[CGBN_WIDTHS];

/* Operations a second, or 0 if the figures are null or have none at this width. */
double cgbn_rate(const double *figures, long bits);

#endif

#include "harness/cgbn.h"

static const long least_bits = 128;

const double cgbn_mul[CGBN_WIDTHS] = {27900, 21400, 12200, 4880, 1480, 425, 109, 27.2, 6.58};
const double cgbn_div[CGBN_WIDTHS] = {4540, 1440, 1250, 613, 298, 103, 36.8, 11.7, 2.66};
const double cgbn_sqrt[CGBN_WIDTHS] = {3190, 1420, 1030, 533, 280, 96.9, 33.4, 11.9, 2.59};
const double cgbn_mont_chain[CGBN_WIDTHS] = {19000, 18200, 9150, 3200, 888, 226, 58.3, 14.6, 3.73};
const double cgbn_powm[CGBN_WIDTHS] = {103, 51.4, 14.0, 2.06, 0.328, 0.0417, 0.0057};
const double cgbn_inverse[CGBN_WIDTHS] = {131, 64.7, 30.1, 17.9, 7.71, 3.15};

double cgbn_rate(const double *figures, long bits)
{
    for (int i = 0; figures && i < CGBN_WIDTHS; i++)
        if (bits == least_bits << i) return figures[i] * 1e6;
    return 0;
}

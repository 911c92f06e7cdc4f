/* Standard curves and multiples of their generators, in hex, as OpenSSL 3.0 gives them. */
#ifndef FPA_TEST_KNOWN_CURVES_H
#define FPA_TEST_KNOWN_CURVES_H

/* The library knows those before P_384 by name. */
enum curve_id { SM2, P_256, SECP256K1, P_384, P_521, KNOWN_CURVES };
enum { KNOWN_POINTS = 4 };

/* The first is 1. */
extern const unsigned long known_scalars[KNOWN_POINTS];

extern const struct known_curve {
    const char *name, *p;
    long a;
    const char *b, *order;
    struct {
        const char *x, *y;
    } multiples[KNOWN_POINTS];
} known_curves[KNOWN_CURVES];

#endif

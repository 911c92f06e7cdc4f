/* Encloses the range of a polynomial on each of many intervals, with interval arithmetic in the manner of MPFI: a
 * struct of two end points, outward rounding, and a product that chooses its end points by their signs. */
#include <mpfr.h>

typedef struct {
    __mpfr_struct left;
    __mpfr_struct right;
} interval_struct;
typedef interval_struct interval_t[1];
typedef interval_struct *interval_ptr;
typedef const interval_struct *interval_srcptr;

#define LEFT_IS_INEXACT 1
#define RIGHT_IS_INEXACT 2
#define INEXACT_ENDS(left, right) (((left) ? LEFT_IS_INEXACT : 0) | ((right) ? RIGHT_IS_INEXACT : 0))

static int interval_add(interval_ptr a, interval_srcptr b, interval_srcptr c)
{
    const int inexact_left = mpfr_add(&(a->left), &(b->left), &(c->left), MPFR_RNDD);
    const int inexact_right = mpfr_add(&(a->right), &(b->right), &(c->right), MPFR_RNDU);
    return INEXACT_ENDS(inexact_left, inexact_right);
}

/* a = [u v, x y]. Any of them may be an end of a. */
static int set_products(interval_ptr a, mpfr_srcptr u, mpfr_srcptr v, mpfr_srcptr x, mpfr_srcptr y)
{
    mpfr_t left;
    mpfr_init2(left, mpfr_get_prec(&(a->left)));
    const int inexact_left = mpfr_mul(left, u, v, MPFR_RNDD);
    const int inexact_right = mpfr_mul(&(a->right), x, y, MPFR_RNDU);
    mpfr_set(&(a->left), left, MPFR_RNDD);
    mpfr_clear(left);
    return INEXACT_ENDS(inexact_left, inexact_right);
}

/* Both b and c have zero inside, so each end of the product has two candidates. */
static int mul_around_zero(interval_ptr a, interval_srcptr b, interval_srcptr c)
{
    interval_t other;
    mpfr_init2(&(other->left), mpfr_get_prec(&(a->left)));
    mpfr_init2(&(other->right), mpfr_get_prec(&(a->right)));
    int inexact = set_products(other, &(b->left), &(c->right), &(b->left), &(c->left));
    inexact |= set_products(a, &(b->right), &(c->left), &(b->right), &(c->right));
    mpfr_min(&(a->left), &(a->left), &(other->left), MPFR_RNDD);
    mpfr_max(&(a->right), &(a->right), &(other->right), MPFR_RNDU);
    mpfr_clear(&(other->left));
    mpfr_clear(&(other->right));
    return inexact;
}

static int interval_mul(interval_ptr a, interval_srcptr b, interval_srcptr c)
{
    mpfr_srcptr bl = &(b->left), br = &(b->right), cl = &(c->left), cr = &(c->right);
    if (mpfr_sgn(bl) >= 0) return set_products(a, mpfr_sgn(cl) >= 0 ? bl : br, cl, mpfr_sgn(cr) >= 0 ? br : bl, cr);
    if (mpfr_sgn(br) <= 0) return set_products(a, mpfr_sgn(cr) >= 0 ? bl : br, cr, mpfr_sgn(cl) >= 0 ? br : bl, cl);
    if (mpfr_sgn(cl) >= 0) return set_products(a, bl, cr, br, cr);
    if (mpfr_sgn(cr) <= 0) return set_products(a, br, cl, bl, cl);
    return mul_around_zero(a, b, c);
}

enum { MAY_HAVE_ROOT = 4 };

/* By Horner's rule. The verdict says which ends were rounded, and whether the range has zero in it. */
static void enclose(size_t i, interval_t *ranges, unsigned char *verdicts, interval_t *boxes, interval_t *coefficients,
                    int degree)
{
    interval_ptr y = ranges[i];
    int inexact = 0;
    mpfr_set(&(y->left), &(coefficients[degree]->left), MPFR_RNDD);
    mpfr_set(&(y->right), &(coefficients[degree]->right), MPFR_RNDU);
    while (degree--) {
        inexact |= interval_mul(y, y, boxes[i]);
        inexact |= interval_add(y, y, coefficients[degree]);
    }
    if (mpfr_sgn(&(y->left)) <= 0 && mpfr_sgn(&(y->right)) >= 0) inexact |= MAY_HAVE_ROOT;
    verdicts[i] = (unsigned char)inexact;
}

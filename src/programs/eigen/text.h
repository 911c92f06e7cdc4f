/* A matrix from a table of text, whose numerals are taken as exact. */
#ifndef FPA_EIGEN_TEXT_H
#define FPA_EIGEN_TEXT_H

#include "problem.h"

/* The leader reads the file once, or stdin for "-". Fails unless it is square, finite and symmetric, with a positive
 * diagonal. */
struct problem text_problem(const char *path);

#endif

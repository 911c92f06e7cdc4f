/* Loops whose bodies are written in MPFR's own C, and run on the GPU. */
#ifndef FPA_PARALLEL_H
#define FPA_PARALLEL_H

#include "fpa/parallel_loop.h"
#include "fpa/parallel_mpfr.h"
#include "fpa/parallel_source.h"

#define FPA_SOURCE(name, ...) FPA_SOURCE_(name, __VA_ARGS__)
#define FPA_SOURCE_FILE(name, file) FPA_SOURCE_FILE_(name, file)
#define FPA_PARALLEL_FOR(text, body, ...) FPA_PARALLEL_FOR_(text, body, __VA_ARGS__)
#define FPA_IN(p, count) (FPA_HOST_, FPA_IN_, #p, (p, count), FPA_MARK_)
#define FPA_OUT(p, count) (FPA_HOST_, FPA_OUT_, #p, (p, count), FPA_MARK_)
#define FPA_INOUT(p, count) (FPA_HOST_, FPA_INOUT_, #p, (p, count), FPA_MARK_)
#define FPA_READ(x) (FPA_RESIDENT_, FPA_READ_, #x, x, FPA_MARK_)
#define FPA_WRITE(x) (FPA_RESIDENT_, FPA_WRITE_, #x, x, FPA_MARK_)

#endif

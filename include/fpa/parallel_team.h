/* The threads of FPA_PARALLEL_FOR. Each runs the block between FPA_TEAM_BEGIN_ and FPA_TEAM_END_. */
#ifndef FPA_PARALLEL_TEAM_H
#define FPA_PARALLEL_TEAM_H

#ifdef _OPENMP
#include <omp.h>
#define FPA_MOST_THREADS_ omp_get_max_threads()
#define FPA_THREAD_ omp_get_thread_num()
#else
#define FPA_MOST_THREADS_ 1
#define FPA_THREAD_ 0
#endif

#if !defined(_OPENMP)

#define FPA_TEAM_BEGIN_
#define FPA_TEAM_END_

#elif defined(__clang__) || __GNUC__ >= 12

#define FPA_TEAM_BEGIN_ _Pragma("omp parallel")
#define FPA_TEAM_END_

/* When one macro passes its argument on to another, GCC before 12 moves a _Pragma in it to the front of the whole call.
 * Every thread would then run the caller's statement. C++ can do without the _Pragma. */
#elif defined(__cplusplus)

extern "C++" {
template <class Block>
static inline void fpa_in_team_(const Block &block)
{
#pragma omp parallel
    block();
}
}

#define FPA_TEAM_BEGIN_ fpa_in_team_([&]
#define FPA_TEAM_END_ );

/* In C, a _Pragma that was moved sees this struct in place of the local one, so it warns and starts no threads. */
#else

struct fpa_team_ {
    char size[1];
} __attribute__((deprecated("before GCC 12, FPA_PARALLEL_FOR has one native thread inside this macro")));

#define FPA_TEAM_BEGIN_                                                                                                \
    struct fpa_team_ {                                                                                                 \
        char size[2];                                                                                                  \
    };                                                                                                                 \
    _Pragma("omp parallel if (sizeof(struct fpa_team_) == 2)")
#define FPA_TEAM_END_

#endif

#endif

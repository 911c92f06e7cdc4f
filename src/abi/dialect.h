/* What lets a header be both C and CUDA C++: the namespace, the fixed-width integers, and how a function and a table
 * are declared. */
#ifndef FPA_ABI_DIALECT_H
#define FPA_ABI_DIALECT_H

#ifdef __cplusplus
/* Device code keeps to its namespace, so that it compiles beside the standard headers and a user's own names. */
#define FPA_BEGIN_NAMESPACE namespace fpa {
#define FPA_END_NAMESPACE }

/* NVRTC has no standard headers. */
namespace fpa {
typedef signed char int8_t;
typedef unsigned char uint8_t;
typedef int int32_t;
typedef unsigned uint32_t;
typedef long long int64_t;
typedef unsigned long long uint64_t;
} // namespace fpa
#else
#define FPA_BEGIN_NAMESPACE
#define FPA_END_NAMESPACE
#include <stdbool.h>
#include <stdint.h>
#endif

#if defined __CUDACC__
#define FPA_DEVICE __device__ __forceinline__
#define FPA_TABLE static __device__ const
#elif defined __cplusplus /* the emulator */
#define FPA_DEVICE inline
#define FPA_TABLE static const
#else
#define FPA_DEVICE static inline
#define FPA_TABLE __attribute__((unused)) static const
#endif

#endif

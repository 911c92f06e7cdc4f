/* The part of NVIDIA's cuda.h that streams.c needs beyond the library's, and which is checked in the same way. */
#ifndef FPA_TEST_CALLER_ABI_H
#define FPA_TEST_CALLER_ABI_H

#include "gpu/driver/cuda_abi.h"

enum { CU_STREAM_NON_BLOCKING = 1 };
#define CU_STREAM_PER_THREAD ((CUstream)0x2)

CUresult cuCtxDestroy_v2(CUcontext context);
CUresult cuStreamCreate(CUstream *stream, unsigned flags);
CUresult cuStreamDestroy_v2(CUstream stream);
CUresult cuStreamQuery(CUstream stream);
CUresult cuLaunchHostFunc(CUstream stream, void (*function)(void *), void *argument);

#endif

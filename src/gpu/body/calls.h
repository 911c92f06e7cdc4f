/* MPFR's and MPC's calls that run in a kernel. */
#ifndef FPA_GPU_BODY_CALLS_H
#define FPA_GPU_BODY_CALLS_H

#include "ir/op.h"
#include "translate/translation.h"

/* In place of an opcode, for a call that needs no row of the table of operations. */
enum { NO_OPERATION = OPCODES, ROUNDS_CONSTANT };

struct device_call {
    const char *name; /* after "mpfr_" or "mpc_" */
    int code;
    int constant;      /* for ROUNDS_CONSTANT, which of abi/body.h's */
    const char *group; /* the struct of kernels/body that has the form */
    const char *form;  /* its member, with any template arguments; X is a source of mpfr_t */
    bool sets_range;   /* it needs the thread to have an exponent range of its own */
};

extern const struct device_call fpi_device_calls[], fpi_complex_device_calls[];
extern const size_t fpi_device_call_count, fpi_complex_device_call_count;

/* For the body's call i. Returns null if that has no kernel. MPC's have none beside calls on MPFR's flags or range,
 * since its steps see those. */
const struct device_call *fpi_device_call(const struct translation *body, int i);

#endif

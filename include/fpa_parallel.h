/* Loops whose bodies are written in MPFR's own C, and run on the GPU.
 *
 *     FPA_SOURCE(text,
 *         static void scale(size_t i, mpfr_t *y, mpfr_t *x, long k)
 *         {
 *             mpfr_mul_si(y[i], x[i], k, MPFR_RNDN);
 *         }
 *     )
 *     ...
 *     FPA_PARALLEL_FOR(text, scale, n, FPA_OUT(y, n), FPA_IN(x, n), 3);
 *
 * The program's own compiler also compiles the body, and the results are those of that native loop, but for the sign of
 * a NaN. The header needs GCC or Clang, and C11 or C++11. Compile with -fopenmp, or else the native loop has one
 * thread. docs/reference/bodies.md has the rules, and docs/guide/porting.md the C that runs on a GPU.
 *
 * The header redefines MPFR's macros, so that a text shows MPFR's calls by name. `<mpfr.h>` may be included before it.
 * From here on, in the whole file, each MPFR call that can run on the GPU returns what it returns there:
 *  - A ternary value or a comparison is -1, 0 or 1. MPFR documents only its sign.
 *  - A predicate or a test of a flag is 0 or 1.
 *  - mpfr_rint, mpfr_floor, mpfr_ceil, mpfr_round, mpfr_roundeven, mpfr_trunc, mpfr_sin_cos and mpfr_sinh_cosh keep
 *    the other values that MPFR documents.
 */
#ifndef FPA_PARALLEL_H
#define FPA_PARALLEL_H

#include "fpa/parallel_loop.h"
#include "fpa/parallel_mpfr.h"
#include "fpa/parallel_source.h"

/* ---- Texts ---- */

/* Compiles some definitions as if they stood here, and keeps their text for the GPU under a name. It is used at file
 * scope, needs no semicolon, and the name is static.
 *
 * The text holds the bodies, and the functions, types and constants that they use. The program's macros are expanded in
 * it, but it cannot hold preprocessor directives. Doubles in it are not contracted into fused multiply-adds, natively
 * either. To that end GCC does not vectorise the text for a processor that has them.
 * Usage: FPA_SOURCE(name, definitions...) */
#define FPA_SOURCE(name, ...) FPA_SOURCE_(name, __VA_ARGS__)

/* The same as FPA_SOURCE for a file that the program also includes, before or after this line. That keeps the file's
 * line numbers in the compiler's messages. The file is embedded as it is, when the program is built. So it
 * must define its own macros. Of the program's, it sees only those for standard names, such as `abs`.
 *
 * The file's name is a string literal, and a path from the folder of the source that holds this line, which is where
 * `#include "file"` looks first. The assembler finds that folder from `__FILE__`. So the build fails if `__FILE__` does
 * not lead to the source, as can happen under -ffile-prefix-map, or under -flto if a source is compiled by a relative
 * path and linked in another folder. It needs Linux on x86-64 or AArch64.
 *
 * The file is compiled with the program's options, so give -ffp-contract=off if it computes with doubles. GCC 12 also
 * needs -fno-tree-vectorize, for a processor with fused multiply-adds.
 * Usage: FPA_SOURCE_FILE(name, file) */
#define FPA_SOURCE_FILE(name, file) FPA_SOURCE_FILE_(name, file)

/* ---- The loop ---- */

/* Calls `body(i, arguments...)` for each i from 0 to n - 1, as under `#pragma omp parallel for`. As there, no iteration
 * may touch what another writes. It is an expression, whose value is a status, and it evaluates @n and each argument
 * once. The compiler checks the call against the body's prototype, but gives no warning of a numeric conversion in it.
 *
 * Each iteration starts with the calling thread's default precision, default rounding mode and exponent range, and with
 * clear flags. The flags that the iterations raise are added to the calling thread's, both MPFR's and this library's.
 *
 * An iteration that meets what a kernel cannot decide, or an MPFR call that has no kernel, is done natively. Whether a
 * whole body can run on the GPU depends only on the functions that it reaches, and one that writes to an input cannot.
 * Under `FPA_BACKEND=auto` such a body runs natively, and one line on stderr says why. With `FPA_VERIFY=1` in the
 * environment, the loop runs both ways and reports the first element that differs.
 *
 * In C before GCC 12, the native loop has one thread inside a macro that passes it on to another macro, and the
 * compiler warns of that. Store the status in a variable first.
 * Usage: fpa_status_t FPA_PARALLEL_FOR(text, body, n, arguments...)
 * @text: The name from FPA_SOURCE or FPA_SOURCE_FILE.
 * @body: A function of that text. Its first parameter is the index: a size_t, a long or an int.
 * @n: The number of iterations. A negative one counts as 0.
 * @arguments: From 0 to 32 further arguments of the body. Integers, enums, floating types and structs go by value. An
 *   array goes through FPA_IN, FPA_OUT, FPA_INOUT, FPA_READ or FPA_WRITE. Any other pointer or array, a function or a
 *   bare mpfr_t does not compile.
 * FPA_EINVAL: The thread is recording. A host array is null and not empty. An fpa_t or an mpa_t is invalid, or
 *   shares written elements with another and is not contiguous.
 * FPA_ELIMIT: @n is over 2^56. An mpa_t has more than 64 bits.
 * FPA_ENOMEM: The host or the device has too little memory.
 * FPA_EDEVICE: The back end is unusable, or the device failed. Under `FPA_BACKEND=cuda` or `emulator`, the body cannot
 *   run there: fpa_last_error has the cause, and nothing has run.
 * FPA_ESTALE: An fpa_t or an mpa_t is stale.
 * FPA_EDOMAIN: `FPA_VERIFY=1` found a difference, or an index outside its array. A GPU met an index outside an fpa_t.
 * Waits: yes.
 * Recorded: no, it is refused. */
#define FPA_PARALLEL_FOR(text, body, ...) FPA_PARALLEL_FOR_(text, body, __VA_ARGS__)

/* ---- Arrays in the program's memory ----
 *
 * These are arguments of FPA_PARALLEL_FOR. `p` is an array of mpfr_t, of mpc_t or of plain C data, or a pointer to its
 * first element, and `count` is its length. A negative length counts as 0. A single mpfr_t is an array of length 1. The
 * body gets a pointer of the type that `p` has, or decays to.
 *
 * Every element must be initialised, under FPA_OUT too. Each mpfr_t has its own precision. Elements that the body
 * leaves alone keep their values. An index outside the array is undefined, as in C. */

/* An array that the body only reads. */
#define FPA_IN(p, count) (FPA_HOST_, FPA_IN_, #p, (p, count), FPA_MARK_)

/* An array that the body writes. */
#define FPA_OUT(p, count) (FPA_HOST_, FPA_OUT_, #p, (p, count), FPA_MARK_)

/* An array that the body reads and writes. */
#define FPA_INOUT(p, count) (FPA_HOST_, FPA_INOUT_, #p, (p, count), FPA_MARK_)

/* ---- Arrays on the device ----
 *
 * These are arguments of FPA_PARALLEL_FOR, whose elements stay on the device. The body gets an fpa_t as `mpfr_t *`, and
 * an mpa_t of up to 64 bits as `uint64_t *`. */

/* An fpa_t or an mpa_t that the body only reads. */
#define FPA_READ(x) (FPA_RESIDENT_, FPA_READ_, #x, x, FPA_MARK_)

/* An fpa_t or an mpa_t that the body writes, and may read. Elements that it leaves alone keep their values. */
#define FPA_WRITE(x) (FPA_RESIDENT_, FPA_WRITE_, #x, x, FPA_MARK_)

#endif

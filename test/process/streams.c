/* The library beside a caller's own CUDA code: its streams, and its current context. */
#include "harness/suite.h"

#ifdef FPA_HAVE_CUDA

#include <dlfcn.h>
#include <pthread.h>
#include <semaphore.h>

#include "caller_abi.h"
#include "core/array.h"
#include "gpu/driver/libcuda.h"
#include "harness/values.h"

enum { COUNT = 20001, PREC = 4096, STEPS = 200, POLLS = 10000 };

/* What the caller needs, and the library does not. */
#define CALLER_FUNCTIONS(X)                                                                                            \
    X(context_create, cuCtxCreate_v2)                                                                                  \
    X(context_destroy, cuCtxDestroy_v2)                                                                                \
    X(stream_create, cuStreamCreate)                                                                                   \
    X(stream_destroy, cuStreamDestroy_v2)                                                                              \
    X(stream_query, cuStreamQuery)                                                                                     \
    X(copy_on_device, cuMemcpyDtoDAsync_v2)                                                                            \
    X(launch_on_host, cuLaunchHostFunc)

/* Newer toolkits declare only later versions of it, so it is not among the declarations that are checked. */
CUresult cuCtxCreate_v2(CUcontext *, unsigned, CUdevice);

static struct {
    CALLER_FUNCTIONS(FPI_SYMBOL_MEMBER)
} caller;

#define CUDA(call) expect_success(call, #call)

static void expect_success(CUresult result, const char *call)
{
    EXPECT(result == CUDA_SUCCESS, "%s returned %d", call, (int)result);
}

static CUdevice open_driver(void)
{
    static const char *const names[] = {CALLER_FUNCTIONS(FPI_SYMBOL_NAME) NULL};
    void *library = dlopen("libcuda.so.1", RTLD_NOW | RTLD_LOCAL);
    EXPECT(library, "%s", dlerror());
    const char *missing = fpi_bind_symbols(library, names, &caller);
    EXPECT(!missing, "the driver lacks %s", missing);
    CUdevice device = 0;
    CUDA(fpi_libcuda.device_get(&device, 0));
    return device;
}

static void enter_primary_context(void)
{
    const CUdevice device = open_driver();
    CUcontext context = NULL;
    CUDA(fpi_libcuda.context_retain(&context, device));
    CUDA(fpi_libcuda.context_set(context));
}

/* CUDA itself does not order such a stream with the default one. */
static CUstream new_stream(void)
{
    CUstream stream = NULL;
    CUDA(caller.stream_create(&stream, CU_STREAM_NON_BLOCKING));
    return stream;
}

static void init_filled(fpa_ptr x, unsigned value)
{
    CALL(fpa_init(x, COUNT, PREC));
    CALL(fpa_fill_ui(x, value, FPA_RNDN));
}

static void expect_filled(fpa_srcptr x, unsigned value, const char *what)
{
    mpfr_t *values = new_values(COUNT, 32);
    for (size_t i = 0; i < COUNT; i++) mpfr_set_ui(values[i], value, MPFR_RNDN);
    expect_values(x, values, what);
    free_values(values, COUNT);
}

static void wait_at_gate(void *gate)
{
    while (sem_wait(gate) != 0) continue;
}

/* Computes x = (x + x)^2 from 3, with the sum held back on one stream and the product sent to the next. */
static void expect_order(CUstream first, CUstream second)
{
    fpa_t x;
    CALL(fpa_set_stream(first));
    /* Loading a kernel may wait for the card, so both are loaded before the gate shuts. */
    init_filled(x, 1);
    CALL(fpa_add(x, x, x, FPA_RNDN));
    CALL(fpa_mul(x, x, x, FPA_RNDN));
    CALL(fpa_fill_ui(x, 3, FPA_RNDN));
    CALL(fpa_sync());

    sem_t gate;
    EXPECT(sem_init(&gate, 0, 0) == 0, "no semaphore");
    CUDA(caller.launch_on_host(first, wait_at_gate, &gate));
    const fpa_status_t sum = fpa_add(x, x, x, FPA_RNDN);
    const fpa_status_t change = fpa_set_stream(second);
    const fpa_status_t product = fpa_mul(x, x, x, FPA_RNDN);
    CUresult state = CUDA_ERROR_NOT_READY;
    for (int i = 0; i < POLLS && state == CUDA_ERROR_NOT_READY; i++) state = caller.stream_query(second);
    sem_post(&gate);

    EXPECT(sum == FPA_OK && change == FPA_OK && product == FPA_OK, "%s", fpa_last_error());
    EXPECT(fpa_get_stream() == second, "the stream did not change");
    EXPECT(state == CUDA_ERROR_NOT_READY, "the new stream did not wait for the old one: state %d", (int)state);
    expect_filled(x, 36, "after a change of stream");
    fpa_clear(x);
    sem_destroy(&gate);
}

START_TEST(a_new_stream_follows_the_old_one)
{
    enter_primary_context();
    CUstream one = new_stream();
    CUstream other = new_stream();
    expect_order(NULL, one);
    expect_order(one, other);
    expect_order(other, NULL);
    CUDA(caller.stream_destroy(one));
    CUDA(caller.stream_destroy(other));
}
END_TEST

/* The caller's copies and the library's calls alternate on a stream that is held back, so the host waits for none. */
START_TEST(the_callers_buffers_are_used_in_its_streams_order)
{
    static double squares[COUNT], roots[COUNT];
    for (size_t i = 0; i < COUNT; i++) squares[i] = (double)(i * i);
    enter_primary_context();
    CUstream stream = new_stream();
    CUdeviceptr buffers = 0;
    CUDA(fpi_libcuda.plain_allocate(&buffers, 3 * sizeof squares));
    const CUdeviceptr given = buffers, used = given + sizeof squares, taken = used + sizeof squares;
    double *values = (double *)(uintptr_t)used; // NOLINT(performance-no-int-to-ptr): CUDA gives addresses as integers
    CUDA(fpi_libcuda.copy_to_device(given, squares, sizeof squares, stream));
    CALL(fpa_set_stream(stream));
    fpa_t x;
    CALL(fpa_init(x, COUNT, PREC));

    sem_t gate;
    EXPECT(sem_init(&gate, 0, 1) == 0, "no semaphore"); /* open for the first pass, which loads the kernels */
    for (int pass = 0; pass < 2; pass++) {
        CUDA(fpi_libcuda.fill(used, 0, 2 * sizeof squares / sizeof(uint32_t), stream));
        CUDA(fpi_libcuda.stream_wait(stream));
        CUDA(caller.launch_on_host(stream, wait_at_gate, &gate));
        CUDA(caller.copy_on_device(used, given, sizeof squares, stream));
        CALL(fpa_set_d_device(x, values, FPA_RNDN));
        CALL(fpa_sqrt(x, x, FPA_RNDN));
        CALL(fpa_get_d_device(values, x, FPA_RNDN));
        CUDA(caller.copy_on_device(taken, used, sizeof squares, stream));
    }
    sem_post(&gate);
    CUDA(fpi_libcuda.copy_to_host(roots, taken, sizeof roots, stream));
    CUDA(fpi_libcuda.stream_wait(stream));
    for (size_t i = 0; i < COUNT; i++) EXPECT(roots[i] == (double)i, "root %zu is %g", i, roots[i]);

    fpa_clear(x);
    CALL(fpa_set_stream(NULL));
    CUDA(fpi_libcuda.plain_free(buffers));
    CUDA(caller.stream_destroy(stream));
    sem_destroy(&gate);
}
END_TEST

/* A new array is likely to get the memory of the cleared one, which the pending sums still read. */
static void clear_with_work_pending(CUstream working, CUstream clearing)
{
    fpa_t sum, term, next;
    CALL(fpa_set_stream(working));
    init_filled(sum, 0);
    init_filled(term, 1);
    for (int i = 0; i < STEPS; i++) CALL(fpa_add(sum, sum, term, FPA_RNDN));
    CALL(fpa_set_stream(clearing));
    fpa_clear(term);
    init_filled(next, 7);
    expect_filled(sum, STEPS, "sums of a cleared array");
    expect_filled(next, 7, "the array after a cleared one");
    fpa_clear(sum);
    fpa_clear(next);
}

START_TEST(clearing_with_work_pending_is_safe)
{
    enter_primary_context();
    CUstream stream = new_stream();
    clear_with_work_pending(stream, stream);
    clear_with_work_pending(NULL, stream);
    clear_with_work_pending(stream, NULL);

    fpa_t x;
    CALL(fpa_set_stream(stream));
    init_filled(x, 5);
    CALL(fpa_set_stream(NULL));
    CUDA(caller.stream_destroy(stream));
    expect_filled(x, 5, "an array that outlives its stream");
    fpa_clear(x);
    CALL(fpa_sync());
}
END_TEST

static void *read_on_own_stream(void *x)
{
    int32_t signs[COUNT];
    CALL(fpa_set_stream(CU_STREAM_PER_THREAD));
    CALL(fpa_sgn(signs, x));
    return NULL;
}

/* Otherwise a clear in one thread would not wait for the other's work. */
START_TEST(each_threads_own_stream_is_another_stream)
{
    fpa_t x;
    pthread_t thread;
    CALL(fpa_set_stream(CU_STREAM_PER_THREAD));
    init_filled(x, 5);
    CALL(fpa_sync());
    EXPECT(!x->array->storage->on_other_stream, "one stream was taken for two");
    EXPECT(pthread_create(&thread, NULL, read_on_own_stream, x) == 0 && pthread_join(thread, NULL) == 0, "no thread");
    EXPECT(x->array->storage->on_other_stream, "two threads' streams were taken for one");
    fpa_clear(x);
    CALL(fpa_set_stream(NULL));
}
END_TEST

static void expect_context(CUcontext expected, const char *call)
{
    CUcontext current = NULL;
    CUDA(fpi_libcuda.context_get(&current));
    EXPECT(current == expected, "%s changed the current context", call);
}

static void use_library_in(CUcontext context)
{
#define KEEPS_CONTEXT(call) (call, expect_context(context, #call))
    fpa_t x, huge;
    CUDA(fpi_libcuda.context_set(context));
    KEEPS_CONTEXT(init_filled(x, 3));
    KEEPS_CONTEXT(CALL(fpa_mul(x, x, x, FPA_RNDN)));
    KEEPS_CONTEXT(CALL(fpa_set_stream(CU_STREAM_PER_THREAD)));
    KEEPS_CONTEXT(CALL(fpa_set_stream(NULL)));
    KEEPS_CONTEXT(CALL(fpa_sync()));
    KEEPS_CONTEXT(expect_filled(x, 9, "in the caller's context"));
    KEEPS_CONTEXT((void)take_flags());
    KEEPS_CONTEXT(EXPECT(fpa_init(huge, (size_t)1 << 40, FPA_PREC_MAX) == FPA_ENOMEM, "a huge array was not refused"));
    KEEPS_CONTEXT(fpa_clear(x));
#undef KEEPS_CONTEXT
}

START_TEST(the_callers_context_stays_current)
{
    const CUdevice device = open_driver();
    /* The fixture has made the library's first calls. */
    expect_context(NULL, "starting the library");
    use_library_in(NULL);
    CUcontext own = NULL;
    CUDA(caller.context_create(&own, 0, device));
    use_library_in(own);
    CUDA(caller.context_destroy(own));
}
END_TEST

void add_tests(TCase *tests)
{
    if (settings.backend != ON_CUDA) skip_program("only a card has streams and contexts");
    /* This comes first, since the others leave a context current under CK_FORK=no. */
    tcase_add_test(tests, the_callers_context_stays_current);
    tcase_add_test(tests, a_new_stream_follows_the_old_one);
    tcase_add_test(tests, the_callers_buffers_are_used_in_its_streams_order);
    tcase_add_test(tests, each_threads_own_stream_is_another_stream);
    tcase_add_test(tests, clearing_with_work_pending_is_safe);
}

#else

void add_tests(TCase *tests)
{
    (void)tests;
    skip_program("the library was built without the CUDA toolkit");
}

#endif

/* The preprocessor's loop over the arguments of FPA_PARALLEL_FOR. Each list starts with the count of iterations, n, so
 * that it is never empty. */
#ifndef FPA_PARALLEL_EACH_H
#define FPA_PARALLEL_EACH_H

#define FPA_FIRST_(first, ...) first
#define FPA_SECOND_(first, second, ...) second

/* Calls a macro with arguments that are split after they are expanded. */
#define FPA_APPLY_(macro, ...) macro(__VA_ARGS__)

/* How many arguments follow n. */
#define FPA_TOTAL_(...)                                                                                                \
    FPA_AFTER_33_(__VA_ARGS__, 32, 31, 30, 29, 28, 27, 26, 25, 24, 23, 22, 21, 20, 19, 18, 17, 16, 15, 14, 13, 12, 11, \
                  10, 9, 8, 7, 6, 5, 4, 3, 2, 1, 0, ~)
#define FPA_AFTER_33_(n, x1, x2, x3, x4, x5, x6, x7, x8, x9, x10, x11, x12, x13, x14, x15, x16, x17, x18, x19, x20,    \
                      x21, x22, x23, x24, x25, x26, x27, x28, x29, x30, x31, x32, total, ...)                          \
    total

/* f(k, x) for each argument x after n, from left to right. k counts down to 1. */
#define FPA_EACH_(f, ...) FPA_EACH_OF_(FPA_TOTAL_(__VA_ARGS__))(f, __VA_ARGS__)
#define FPA_EACH_OF_(total) FPA_EACH_NAME_(total)
#define FPA_EACH_NAME_(total) FPA_EACH_##total##_

#define FPA_EACH_0_(f, n)
#define FPA_EACH_1_(f, n, x) f(1, x)
#define FPA_EACH_2_(f, n, x, ...) f(2, x) FPA_EACH_1_(f, n, __VA_ARGS__)
#define FPA_EACH_3_(f, n, x, ...) f(3, x) FPA_EACH_2_(f, n, __VA_ARGS__)
#define FPA_EACH_4_(f, n, x, ...) f(4, x) FPA_EACH_3_(f, n, __VA_ARGS__)
#define FPA_EACH_5_(f, n, x, ...) f(5, x) FPA_EACH_4_(f, n, __VA_ARGS__)
#define FPA_EACH_6_(f, n, x, ...) f(6, x) FPA_EACH_5_(f, n, __VA_ARGS__)
#define FPA_EACH_7_(f, n, x, ...) f(7, x) FPA_EACH_6_(f, n, __VA_ARGS__)
#define FPA_EACH_8_(f, n, x, ...) f(8, x) FPA_EACH_7_(f, n, __VA_ARGS__)
#define FPA_EACH_9_(f, n, x, ...) f(9, x) FPA_EACH_8_(f, n, __VA_ARGS__)
#define FPA_EACH_10_(f, n, x, ...) f(10, x) FPA_EACH_9_(f, n, __VA_ARGS__)
#define FPA_EACH_11_(f, n, x, ...) f(11, x) FPA_EACH_10_(f, n, __VA_ARGS__)
#define FPA_EACH_12_(f, n, x, ...) f(12, x) FPA_EACH_11_(f, n, __VA_ARGS__)
#define FPA_EACH_13_(f, n, x, ...) f(13, x) FPA_EACH_12_(f, n, __VA_ARGS__)
#define FPA_EACH_14_(f, n, x, ...) f(14, x) FPA_EACH_13_(f, n, __VA_ARGS__)
#define FPA_EACH_15_(f, n, x, ...) f(15, x) FPA_EACH_14_(f, n, __VA_ARGS__)
#define FPA_EACH_16_(f, n, x, ...) f(16, x) FPA_EACH_15_(f, n, __VA_ARGS__)
#define FPA_EACH_17_(f, n, x, ...) f(17, x) FPA_EACH_16_(f, n, __VA_ARGS__)
#define FPA_EACH_18_(f, n, x, ...) f(18, x) FPA_EACH_17_(f, n, __VA_ARGS__)
#define FPA_EACH_19_(f, n, x, ...) f(19, x) FPA_EACH_18_(f, n, __VA_ARGS__)
#define FPA_EACH_20_(f, n, x, ...) f(20, x) FPA_EACH_19_(f, n, __VA_ARGS__)
#define FPA_EACH_21_(f, n, x, ...) f(21, x) FPA_EACH_20_(f, n, __VA_ARGS__)
#define FPA_EACH_22_(f, n, x, ...) f(22, x) FPA_EACH_21_(f, n, __VA_ARGS__)
#define FPA_EACH_23_(f, n, x, ...) f(23, x) FPA_EACH_22_(f, n, __VA_ARGS__)
#define FPA_EACH_24_(f, n, x, ...) f(24, x) FPA_EACH_23_(f, n, __VA_ARGS__)
#define FPA_EACH_25_(f, n, x, ...) f(25, x) FPA_EACH_24_(f, n, __VA_ARGS__)
#define FPA_EACH_26_(f, n, x, ...) f(26, x) FPA_EACH_25_(f, n, __VA_ARGS__)
#define FPA_EACH_27_(f, n, x, ...) f(27, x) FPA_EACH_26_(f, n, __VA_ARGS__)
#define FPA_EACH_28_(f, n, x, ...) f(28, x) FPA_EACH_27_(f, n, __VA_ARGS__)
#define FPA_EACH_29_(f, n, x, ...) f(29, x) FPA_EACH_28_(f, n, __VA_ARGS__)
#define FPA_EACH_30_(f, n, x, ...) f(30, x) FPA_EACH_29_(f, n, __VA_ARGS__)
#define FPA_EACH_31_(f, n, x, ...) f(31, x) FPA_EACH_30_(f, n, __VA_ARGS__)
#define FPA_EACH_32_(f, n, x, ...) f(32, x) FPA_EACH_31_(f, n, __VA_ARGS__)

#endif

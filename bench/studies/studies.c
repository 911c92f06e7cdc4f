#include "studies.h"

/* clang-format off */

#define OWN(name, workload, ...) {name, &(workload), #__VA_ARGS__, .runner = OWN_KERNEL}
#define OWN_BUT(columns, name, workload, ...) {name, &(workload), #__VA_ARGS__, OWN_KERNEL, .skips = (columns)}
#define CALL(name, workload, call) {name, &(workload), NULL, LIBRARY, .operation = (call)}
#define CALL_WITH(forced, name, workload, call) {name, &(workload), NULL, LIBRARY_WITH, call, .method = (forced)}
#define PATTERN(name, pattern) {name, &exclusive_or, pattern, .runner = ACCESS_KERNEL}

static const struct entry limit[] = {
    OWN("limb products", limb_products, LimbProducts),
    {0},
};

static const struct entry two_pass[] = {
    OWN("multiply, rows", montgomery_products, Products<Separated<N, Rows>>),
    OWN("multiply, two-pass", montgomery_products, Products<Separated<N, TwoPass>>),
    OWN("multiply, pairs", montgomery_products, Products<Separated<N, Paired>>),
    CALL("multiply, mpa_mont_mul", montgomery_products, INTEGER_MONT_CHAIN),
    OWN("square, rows", montgomery_squares, Squares<Separated<N, Rows>>),
    OWN("square, two-pass", montgomery_squares, Squares<Separated<N, TwoPass>>),
    OWN("square, pairs", montgomery_squares, Squares<Separated<N, Paired>>),
    {0},
};

static const struct entry cios[] = {
    OWN("CIOS, plain C", montgomery_products, Products<Cios<N, PlainRow>>),
    OWN("CIOS, PTX product", montgomery_products, Products<Cios<N, WideRow>>),
    OWN("CIOS, PTX carry chains", montgomery_products, Products<Cios<N, ChainedRow>>),
    CALL_WITH(METHOD_EXACT, "CIOS, pairs", montgomery_products, INTEGER_MONT_CHAIN),
    OWN("Karatsuba, rows", montgomery_products, Products<ThreeN<N, Karatsuba<Rows, 1, 0>>>),
    OWN("Karatsuba, pairs", montgomery_products, Products<ThreeN<N, Karatsuba<Paired, 1, 0>>>),
    OWN("Karatsuba twice, pairs", montgomery_products, Products<ThreeN<N, Karatsuba<Paired, 2, 0>>>),
    CALL("mpa_mont_mul", montgomery_products, INTEGER_MONT_CHAIN),
    {0},
};

static const struct entry sm2[] = {
    OWN("multiply, traditional", products_alone, Products<Alone<N, Traditional>>),
    OWN("multiply, reordered", products_alone, Products<Alone<N, Reordered>>),
    OWN("multiply, pairs", products_alone, Products<Alone<N, Paired>>),
    OWN("square, traditional", squares_alone, Squares<Alone<N, Traditional>>),
    OWN("square, reordered", squares_alone, Squares<Alone<N, Reordered>>),
    OWN("square, pairs", squares_alone, Squares<Alone<N, Paired>>),
    OWN("mulmod, traditional", sm2_products, Products<ModuloSm2<Traditional>>),
    OWN("mulmod, reordered", sm2_products, Products<ModuloSm2<Reordered>>),
    OWN("mulmod, pairs", sm2_products, Products<ModuloSm2<Paired>>),
    CALL("mulmod, mpa_mulmod", sm2_products, INTEGER_SM2_CHAIN),
    OWN("sqrmod, traditional", sm2_squares, Squares<ModuloSm2<Traditional>>),
    OWN("sqrmod, reordered", sm2_squares, Squares<ModuloSm2<Reordered>>),
    OWN("sqrmod, pairs", sm2_squares, Squares<ModuloSm2<Paired>>),
    OWN("point, traditional", sm2_multiples, Sm2Multiples<Traditional>),
    OWN("point, reordered", sm2_multiples, Sm2Multiples<Reordered>),
    OWN("point, pairs", sm2_multiples, Sm2Multiples<Paired>),
    CALL("point, mpa_ec_mul", sm2_multiples, INTEGER_EC_SM2),
    {0},
};

static const struct entry rsa[] = {
    OWN("serial", decryptions, Powers<Serial<N>, true>),
    OWN("parallel", decryptions, NarrowPowers<Parallel<N>>),
    OWN("residues", decryptions, NarrowPowers<Residues<N, false>>),
    OWN("residues, summed", decryptions, NarrowPowers<Residues<N, true>>),
    CALL("mpa_powm_crt", decryptions, INTEGER_POWM_CRT),
    {0},
};

static const struct entry words[] = {
    OWN("32 bits, long division", words_near_radix, WordProducts<ByLongDivision>),
    OWN("32 bits, reciprocal", words_near_radix, WordProducts<ByReciprocal>),
    OWN("32 bits, residue of 2^32", words_near_radix, WordProducts<ByGap>),
    OWN("32 bits, two factors", words_of_two_factors, WordProducts<ByTwoFactors>),
    OWN("16 bits, native", words_16, WordProducts<Native>),
    OWN("12 bits, floats", words_12, WordProducts<InFloats>),
    {0},
};

/* A size is left out where a model's numbers do not fit its registers, or its samples' sums do not fit 48 bits. */
enum { AT_256 = 1, AT_512 = 2, AT_1024 = 4, AT_2048 = 8 };

static const struct entry models[] = {
    OWN_BUT(AT_2048, "Three N, Karatsuba 0 0", powers, Powers<ThreeN<N, Rows>>),
    OWN_BUT(AT_2048, "Three N, Karatsuba 0 1", powers, Powers<ThreeN<N, Karatsuba<Rows, 0, 1>>>),
    OWN_BUT(AT_2048, "Three N, Karatsuba 0 2", powers, Powers<ThreeN<N, Karatsuba<Rows, 0, 2>>>),
    OWN_BUT(AT_2048, "Three N, Karatsuba 1 0", powers, Powers<ThreeN<N, AdditiveKaratsuba<Rows, 0>>>),
    OWN_BUT(AT_2048, "Three N, Karatsuba 1 1", powers, Powers<ThreeN<N, AdditiveKaratsuba<Rows, 1>>>),
    OWN_BUT(AT_2048, "Three N, Karatsuba 1 2", powers, Powers<ThreeN<N, AdditiveKaratsuba<Rows, 2>>>),
    OWN_BUT(AT_2048, "Three N, pairs 0 0", powers, Powers<ThreeN<N, Paired>>),
    OWN_BUT(AT_2048, "Three N, pairs 1 1", powers, Powers<ThreeN<N, Karatsuba<Paired, 1, 1>>>),
    OWN_BUT(AT_2048, "Three N, pairs 2 2", powers, Powers<ThreeN<N, Karatsuba<Paired, 2, 2>>>),
    OWN("Two N plus Local", powers, Powers<TwoNLocal<N>>),
    OWN_BUT(AT_1024 | AT_2048, "Sampled, 20 bits", powers, Powers<Sampled<N, 20>>),
    OWN_BUT(AT_1024 | AT_2048, "Sampled, 21 bits", powers, Powers<Sampled<N, 21>>),
    OWN_BUT(AT_512 | AT_1024 | AT_2048, "Sampled, 22 bits", powers, Powers<Sampled<N, 22>>),
    OWN_BUT(AT_2048, "Distributed, 1 thread", powers, Powers<Distributed<N, 1>>),
    OWN("Distributed, 2 threads", powers, Powers<Distributed<N, 2>>),
    OWN_BUT(AT_256, "Distributed, 4 threads", powers, Powers<Distributed<N, 4>>),
    OWN_BUT(AT_256 | AT_512, "Distributed, 8 threads", powers, Powers<Distributed<N, 8>>),
    CALL_WITH(METHOD_SAMPLES, "mpa_powm, on wide samples", powers, INTEGER_POWM),
    CALL_WITH(METHOD_EXACT, "mpa_powm, on pairs", powers, INTEGER_POWM),
    CALL("mpa_powm", powers, INTEGER_POWM),
    {0},
};

static const struct entry division[] = {
    OWN("Takahashi", short_divisions, Divisions<N, Takahashi>),
    OWN("right to left", short_divisions, Divisions<N, RightToLeft>),
    OWN("hybrid", short_divisions, Divisions<N, Hybrid>),
    OWN("by 360", divisions_by_360, Divisions<N, By360>),
    CALL("mpa_divrem_ui", short_divisions, INTEGER_DIVREM_UI),
    {0},
};

static const struct entry access[] = {
    PATTERN("thread per word", "THREAD_PER_WORD"),
    PATTERN("grid stride", "GRID_STRIDE"),
    PATTERN("block stride", "BLOCK_STRIDE"),
    PATTERN("warp stride", "WARP_STRIDE"),
    PATTERN("grid stride, 4 words", "GRID_STRIDE_QUADS"),
    {0},
};

const struct study limit_study = {"limit", "The multiplier's limit",
    "G/s, at bits", 1e9, 0, false, {64 * LIMIT_SUMS}, 1, limit};

const struct study studies[] = {
    {"two-pass", "Montgomery products by rows and in two passes",
     "M/s, at bits", 1e6, 0, false, {128, 256, 384, 512}, 4, two_pass},
    {"cios", "Montgomery products by CIOS and by Karatsuba's method", "M/s, at bits", 1e6, 0, false, {1024}, 1, cios},
    {"sm2", "Traditional and reordered products, and the SM2 curve", "M/s, at bits", 1e6, 0, false, {256}, 1, sm2},
    {"rsa", "RSA-1024 decryption", "K/s, in batches of", 1e3, 512, true, {32, 256, 2048, 16384, 131072}, 5, rsa},
    {"words", "Products modulo a word", "G/s, with chains", 1e9, 32 * WORD_CHAINS, false, {WORD_CHAINS}, 1, words},
    {"models", "Models of modular exponentiation", "K/s, at bits", 1e3, 0, false, {256, 512, 1024, 2048}, 4, models},
    {"division", "Short division", "M/s, at bits", 1e6, 0, false, {1024, 2048, 4096}, 3, division},
    {"access", "Ways through long arrays", "GB/s, with barriers", 1e9, 32, false, {0, 1}, 2, access},
};

/* clang-format on */

const int study_count = sizeof studies / sizeof *studies;

/* What surrounds complex arithmetic: overlap, conversions, marks, ranges, text, saved arrays and refusals. */
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "complex/numbers.h"
#include "harness/refusal.h"

START_TEST(operands_may_overlap_and_broadcast)
{
    fpc_t z, backwards, one;
    fpa_loop_t loop;
    INIT_PAIRS(z, 1, 2, 3, 4);
    INIT_PAIRS(one, 0, 1);
    const struct fpc_handle exchanged = {{*z->im}, {*z->re}};
    CALL(fpc_init_view(backwards, z, 1, 2, -1));
    CALL(fpc_sub(z, &exchanged, backwards, NN));
    EXPECT_PAIRS(z, -1, -3, 3, 1);
    CALL(fpc_mul(z, backwards, one, NN));
    EXPECT_PAIRS(z, -1, 3, 3, -1);
    CALL(fpa_loop_begin(loop));
    CALL(fpc_mul_i(z, z, 1, NN));
    CALL(fpc_mul_fr(z, z, z->re, NN));
    CALL(fpc_select(z, one->im, z, one, NN));
    CALL(fpa_loop_end(loop));
    CALL(fpa_loop_run(loop, 2));
    EXPECT_PAIRS(z, 9, -27, 9, -3);
    fpa_loop_clear(loop);

    fpc_t c;
    INIT_PAIRS(c, 0, 0, 0, 0);
    CALL(fpc_swap(z, c));
    CALL(fpc_sin_cos(z, c, z, NN, NN));
    EXPECT_PAIRS(z, 0, 0, 0, 0);
    EXPECT_PAIRS(c, 1, -0.0, 1, -0.0);
    REFUSED(fpc_sin_cos(z, backwards, c, NN, NN), FPA_EINVAL, "share");
    fpc_clear(z), fpc_clear(backwards), fpc_clear(one), fpc_clear(c);
}
END_TEST

START_TEST(conversions_round_each_part_in_its_mode)
{
    fpc_t z, w;
    CALL(fpc_init3(z, 1, 2, 3));
    CALL(fpc_set_si_si(z, (int64_t[]){7}, (int64_t[]){-9}, MPC_RNDUZ));
    EXPECT_PAIRS(z, 8, -8);
    CALL(fpc_set_ld(z, (long double[]){5}, MPC_RNDDU));
    EXPECT_PAIRS(z, 4, 0);
    mpq_t q[2];
    mpq_inits(q[0], q[1], NULL);
    mpq_set_si(q[0], 1, 3);
    CALL(fpc_set_q_q(z, q, q, MPC_RNDZA));
    EXPECT_PAIRS(z, 0.25, 0.375);
    mpz_set_ui(mpq_denref(q[1]), 0);
    REFUSED(fpc_set_q_q(z, q, q + 1, NN), FPA_EINVAL, "im[0] denominator");
    CALL(fpc_pow_z(z, z, mpq_numref(q[0]), NN));
    EXPECT_PAIRS(z, 0.25, 0.375);
    mpq_clears(q[0], q[1], NULL);

    double parts[2] = {-0.0, INFINITY};
    CALL(fpc_fill_d_d(z, parts[0], parts[1], NN));
    CALL(fpc_get_dc((double _Complex *)parts, z, NN));
    EXPECT(parts[0] == 0 && signbit(parts[0]) && parts[1] == INFINITY, "it came back as %g and %g", parts[0], parts[1]);

    mpc_t *v = new_complex(1, 2, 3);
    for (uint64_t n = 0; n < 14; n++)
        for (uint64_t k = 0; k <= n; k++) {
            const mpc_rnd_t mode = MPC_RND(k % 5, n % 5);
            CALL(fpc_rootofunity(z, n, k, mode));
            mpc_rootofunity(v[0], n, k, mode);
            expect_complex(z, v, "a root of unity");
        }
    mpc_set_si_si(v[0], 3, -5, NN);
    CALL(fpc_set_at(z, 0, v[0], NN));
    CALL(fpc_get_at(v[1], z, 0, NN));
    EXPECT(same_complex(v[0], v[1]), "an element did not come back");
    free_complex(v, 1);

    int32_t answers[3];
    INIT_PAIRS(w, 4, -6, -5, 3, 3, 5.5);
    CALL(fpc_cmp(answers, w, z));
    EXPECT(answers[0] == MPC_INEX(1, -1) && answers[1] == MPC_INEX(-1, 1) && answers[2] == MPC_INEX(0, 1), "fpc_cmp");
    CALL(fpc_cmp_abs(answers, z, w));
    EXPECT(answers[0] == -1 && answers[1] == 0 && answers[2] == -1, "fpc_cmp_abs");
    EXPECT(fpc_get_prec(z) == 0 && fpc_get_prec(w) == SMALL_PREC, "fpc_get_prec");
    fpc_clear(z), fpc_clear(w);
}
END_TEST

START_TEST(marks_poles_and_ranges_hold)
{
    fpc_t z, r;
    int32_t classes[2];
    INIT_PAIRS(z, 1, 0, 0, 0);
    CALL(fpc_div_2si(z, z, 1L << 31, NN));
    CALL(fpc_sqr(z, z, NN));
    CALL(fpa_classify(classes, z->im));
    EXPECT(classes[0] == FPA_CLASS_POS_TINY && classes[1] == FPA_CLASS_POS_ZERO, "a square lost a mark, or made one");
    take_flags();
    CALL(fpc_ui_div(z, 1, z, NN));
    expect_raised(FPA_FLAG_DIVBY0 | FPA_FLAG_NAN, "a division by zero");

    CALL(fpc_init(r, 2, 11));
    CALL(fpa_set_range(r->re, -23, 16, 1));
    CALL(fpa_set_range(r->im, -23, 16, 1));
    CALL(fpc_fill_d_d(z, 0x1p-13, 0x1p-13 / 3, NN));
    CALL(fpa_set_options(FPA_OPT_MPFR_UNDERFLOW));
    CALL(fpc_sqr(r, z, MPC_RNDDU));
    EXPECT_PAIRS(r, 0, 0x1p-24, 0, 0x1p-24);
    fpc_clear(z), fpc_clear(r);
}
END_TEST

START_TEST(strings_are_read_as_people_write_them)
{
    static const char *const good[] = {" (1.5 -2) ",  "( 1.5 , -2 )", "1.5-2i",   "(1.5-2j)",
                                       "1.5 - 2.0im", "15e-1 - 2*I",  "1.5 - 2 I"};
    static const char *const bad[] = {"",        "(1 2", "1 2",   "(1)", "1+2",    "1+-2i",
                                      "(1 2 3)", "*i",   "1+2ii", "1,2", "(1 2)x", "1i+2"};
    fpc_t z;
    INIT_PAIRS(z, 0, 0, 0, 0);
    for (size_t k = 0; k < LENGTH(good); k++) {
        CALL(fpc_set_str(z, (const char *[]){good[k], "-infj"}, 10, NN));
        EXPECT_PAIRS(z, 1.5, -2, 0, -INFINITY);
    }
    for (size_t k = 0; k < LENGTH(bad); k++)
        REFUSED(fpc_set_str(z, (const char *[]){"7", bad[k]}, 10, NN), FPA_EPARSE, "v[1] character");
    EXPECT_PAIRS(z, 1.5, -2, 0, -INFINITY);
    CALL(fpc_set_str(z, (const char *[]){"1 - I", "-i"}, 10, NN));
    EXPECT_PAIRS(z, 1, -1, 0, -1);
    CALL(fpc_fill_str(z, "1i", 20, NN));
    EXPECT_PAIRS(z, 38, 0, 38, 0);
    const char *const texts[] = {"(3 4) rest", "none"}, *ends[2];
    CALL(fpc_strtoc(z, texts, ends, 0, NN));
    EXPECT_PAIRS(z, 3, 4, NAN, NAN);
    EXPECT(ends[0] == texts[0] + 5 && ends[1] == texts[1], "the numbers end elsewhere");
    fpc_clear(z);
}
END_TEST

enum form { STRINGS, WORDS, TABLE, NEW_TABLE, STREAM, MEMORY, PATH, FORMS };

START_TEST(values_come_back_exactly)
{
    enum { COUNT = 6 };
    random_restart((uint64_t)_i);
    mpc_t *v = new_complex(COUNT, 100, _i == NEW_TABLE ? 100 : 30);
    for (size_t i = 0; i < COUNT; i++) draw_complex(&(mpc_ptr){v[i]}, 1, i % 2 ? SPECIAL : AT_THE_ENDS);
    fpc_t z, r = {0};
    upload_shaped(z, v, 2, (size_t[]){2, 3});
    if (_i < NEW_TABLE) upload_shaped(r, v, 2, (size_t[]){2, 3}), CALL(fpc_set_nan(r));
    char path[] = "/tmp/fpc-XXXXXX", *strings[COUNT], bytes[1000];
    FILE *f = fdopen(mkstemp(path), "w+");
    REQUIRE(f, "cannot make a file");
    if (_i == WORDS) CALL(fpc_out_str(f, 36, 0, z, NN));
    if (_i == TABLE || _i == NEW_TABLE) CALL(fpc_write_text(f, z, 0, FPA_RNDN));
    if (_i == STREAM) CALL(fpc_save_stream(f, z)), CALL(fpa_save_stream(f, z->re));
    rewind(f);
    if (_i == STRINGS)
        CALL(fpc_get_str(strings, 7, 0, z, NN)), CALL(fpc_set_str(r, (const char *const *)strings, 7, NN)),
            fpc_free_str(strings, COUNT);
    if (_i == WORDS) CALL(fpc_inp_str(r, f, 36, NN));
    if (_i == TABLE) CALL(fpc_read_text(r, f, NN));
    if (_i == NEW_TABLE) CALL(fpc_init_read_text(r, f, 100, NN));
    if (_i == STREAM) CALL(fpc_init_load_stream(r, f));
    if (_i == MEMORY)
        CALL(fpc_save_memory(bytes, fpc_saved_size(z), z)), CALL(fpc_init_load_memory(r, bytes, sizeof bytes));
    if (_i == PATH) CALL(fpc_save(path, z)), CALL(fpc_init_load(r, path));
    EXPECT(fpa_rows(r->im) == 2 && fpa_cols(r->re) == 3, "the shape changed");
    expect_complex(r, v, "what came back");
    fpc_clear(r);
    if (_i == STREAM) REFUSED(fpc_init_load_stream(r, f), FPA_EPARSE, "real");
    if (_i == PATH) REFUSED(fpa_init_load(r->re, path), FPA_EPARSE, "complex");
    for (size_t size = 0; _i == MEMORY && size < fpc_saved_size(z); size++)
        REFUSED(fpc_init_load_memory(r, bytes, size), FPA_EPARSE, "short");
    EXPECT(!r->re->array && !r->im->array, "a failed load left an array");
    ck_assert(fclose(f) == 0 && unlink(path) == 0);
    fpc_clear(z);
    free_complex(v, COUNT);
}
END_TEST

START_TEST(tables_may_have_complex_fields)
{
    static char good[][96] = {" (nan+infj)\n (1.5e+00-2.5e-01j)\n (0+2j)\n (3+0j)\n", "NaN+Infi,1.5-0.25i\r\n2i,3\r\n",
                              "a\tb\nNaN + Infim\t1.5 - 0.25im\n0 + 2im\t3 + 0im\n",
                              "\"\",\"z\"\n\"1\",NaN+Infi\n\"2\",1.5-.25i\n\"3\",0+2i\n\"4\",3+0i\n",
                              "NaN+Infi;1,5-0,25i\n0+2i;3+0i\n"};
    static char bad[][16] = {"1+2i\n1+-2i\n", "1+2i\n(1+2i\n", "1+2i\n1x+2i\n", "1+2i\n1+2xi\n", "\nIm,Re\n1,2\n"};
    fpc_t z;
    for (size_t k = 0; k < LENGTH(good); k++) {
        FILE *f = fmemopen(good[k], strlen(good[k]), "r");
        CALL(fpc_init_read_text(z, f, 9, NN));
        EXPECT(fpa_rows(z->re) == (k % 3 ? 2 : 1), "table %zu has %zu rows", k, fpa_rows(z->re));
        EXPECT_PAIRS(z, NAN, INFINITY, 1.5, -0.25, 0, 2, 3, 0);
        CALL(fpc_set_nan(z));
        rewind(f);
        CALL(fpc_read_text(z, f, NN));
        EXPECT_PAIRS(z, NAN, INFINITY, 1.5, -0.25, 0, 2, 3, 0);
        ck_assert(fclose(f) == 0);
        fpc_clear(z);
    }
    for (size_t k = 0; k < LENGTH(bad); k++) {
        FILE *f = fmemopen(bad[k], strlen(bad[k]), "r");
        REFUSED(fpc_init_read_text(z, f, 9, NN), FPA_EPARSE, "line 2");
        ck_assert(fclose(f) == 0);
    }
}
END_TEST

START_TEST(far_tangents_agree_with_mpc)
{
    enum { COUNT = 20 };
    const mpc_rnd_t mode = MPC_RND(_i % 5, (_i + 2) % 5);
    random_restart((uint64_t)_i);
    mpc_t *v = new_complex(COUNT, 80, 40);
    draw_ordinary(v, COUNT);
    for (size_t i = 0; i < COUNT; i++) mpfr_set_exp(_i < 5 ? v[i]->im : v[i]->re, 6 + (long)i % 5);
    fpc_t z;
    upload_shaped(z, v, 1, (size_t[]){COUNT});
    CALL((_i < 5 ? fpc_tan : fpc_tanh)(z, z, mode));
    for (size_t i = 0; i < COUNT; i++) (_i < 5 ? mpc_tan : mpc_tanh)(v[i], v[i], mode);
    expect_complex(z, v, "a tangent");
    fpc_clear(z);
    free_complex(v, COUNT);
}
END_TEST

START_TEST(one_element_is_one_row)
{
    fpc_t z, r;
    INIT_PAIRS(z, 1.5, -2);
    FILE *f = tmpfile();
    CALL(fpc_write_text(f, z, 0, FPA_RNDN));
    rewind(f);
    CALL(fpc_init_read_text(r, f, 9, NN));
    EXPECT_PAIRS(r, 1.5, -2);
    ck_assert(fclose(f) == 0);
    fpc_clear(z), fpc_clear(r);
}
END_TEST

/* MPC 1.3.1 gets each of these wrong, or takes minutes. */
START_TEST(faults_of_mpc_do_not_show)
{
    fpc_t z, w, r;
    CALL(fpc_init(z, 1, 300)), CALL(fpc_init(w, 1, 300)), CALL(fpc_init(r, 1, 7));
    CALL(fpc_fill_str(z, "(0x1.00000000000000000000000000000000000000000000000001p0 0x1p-300)", 0, NN));
    CALL(fpc_log(r, z, NN));
    EXPECT_PAIRS(r, 0x1p-200, 0x1p-300);
    CALL(fpc_log10(r, z, NN));
    EXPECT_PAIRS(r, 0x1.bcp-202, 0x1.bcp-302);
    CALL(fpc_pow_d(r, z, 0x1p200, NN));
    EXPECT_PAIRS(r, 0x1.5cp1, 0x1.5cp-99);

    CALL(fpc_fill_si_si(z, -1, 0, NN)), CALL(fpc_fill_si_si(w, -2, 0, NN));
    CALL(fpc_agm(r, z, w, MPC_RNDDD));
    EXPECT_PAIRS(r, -0x1.78p0, 0);

    int32_t class = 0;
    CALL(fpc_fill_d_d(z, 1e12, 1, NN));
    CALL(fpc_tanh(r, z, MPC_RNDUN));
    double re = 0;
    CALL(fpa_get_d(&re, r->re, FPA_RNDN));
    EXPECT(re == 0x1.04p0, "the real part is %a", re);
    CALL(fpa_classify(&class, r->im));
    EXPECT(class == FPA_CLASS_POS_TINY, "the imaginary part did not underflow");
    fpc_clear(z), fpc_clear(w), fpc_clear(r);
}
END_TEST

START_TEST(the_first_saved_file_opens)
{
    fpc_t z;
    CALL(fpc_init_load(z, TEST_DATA "/complex.fpa"));
    EXPECT_PAIRS(z, 1.5, -2, -0.0, INFINITY, NAN, 0x1p-100);
    EXPECT(fpa_get_prec(z->re) == 100 && fpa_get_prec(z->im) == 30, "the precisions changed");
    fpc_clear(z);
}
END_TEST

START_TEST(bad_arguments_are_refused_and_change_nothing)
{
    fpc_t z, longer, made;
    INIT_PAIRS(z, 1, 2, 3, 4);
    INIT_PAIRS(longer, 0, 0, 0, 0, 0, 0);
    struct fpc_handle uneven = {{*z->re}, {*longer->im}}, twice = {{*z->re}, {*z->re}};
    int32_t answers[3];
    REFUSED(fpc_add(z, z, &uneven, NN), FPA_ESHAPE, "b->im shape");
    REFUSED(fpc_mul(&uneven, z, z, NN), FPA_ESHAPE, "r->im shape");
    REFUSED(fpc_abs(z->re, &uneven, FPA_RNDN), FPA_ESHAPE, "z->im shape");
    REFUSED(fpc_real(z->re, &uneven, FPA_RNDN), FPA_ESHAPE, "z->im shape");
    REFUSED(fpc_cmp(answers, &uneven, longer), FPA_ESHAPE, "a->im shape");
    REFUSED(fpc_save_memory(answers, 0, &uneven), FPA_ESHAPE, "z->im shape");
    REFUSED(fpc_init_transpose(made, &uneven), FPA_ESHAPE, "z->im shape");
    REFUSED(fpc_sqr(&twice, z, NN), FPA_EINVAL, "r->re r->im share");
    REFUSED(fpc_exp(z, longer, NN), FPA_ESHAPE, "z->re 3 2");
    REFUSED(fpc_neg(z, NULL, NN), FPA_EINVAL, "z->re null");
    REFUSED(fpc_set_nan(NULL), FPA_EINVAL, "r->re null");
    REFUSED(fpc_set_d_d(z, (double[]){9, 9}, NULL, NN), FPA_EINVAL, "im null");
    REFUSED(fpc_init3(made, 1, 9, 0), FPA_EINVAL, "prec 0");
    REFUSED(fpc_init_view(z, z, 0, 1, 1), FPA_EINVAL, "v");
    static const int bad_modes[] = {FPA_RNDNA, MPFR_RNDF, MPC_RND(MPFR_RNDN, MPFR_RNDF), 256};
    for (size_t k = 0; k < LENGTH(bad_modes); k++) {
        REFUSED(fpc_add(z, z, z, bad_modes[k]), FPA_EINVAL, "rnd");
        REFUSED(fpc_div(z, z, z, bad_modes[k]), FPA_EINVAL, "rnd");
        REFUSED(fpc_fill_str(z, "1", 10, bad_modes[k]), FPA_EINVAL, "rnd");
    }
    static char odd[][16] = {"1 2 3\n4 5 6\n", "1\n2\n3\n4\n"};
    for (size_t k = 0; k < LENGTH(odd); k++) {
        FILE *f = fmemopen(odd[k], strlen(odd[k]), "r");
        REFUSED(fpc_init_read_text(made, f, 9, NN), FPA_EPARSE, "two columns");
        ck_assert(fclose(f) == 0);
    }
    EXPECT(!made->re->array && !made->im->array, "a failed init left an array");
    EXPECT_PAIRS(z, 1, 2, 3, 4);
    fpc_clear(z), fpc_clear(longer);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_test(tests, operands_may_overlap_and_broadcast);
    tcase_add_test(tests, conversions_round_each_part_in_its_mode);
    tcase_add_test(tests, marks_poles_and_ranges_hold);
    tcase_add_test(tests, strings_are_read_as_people_write_them);
    tcase_add_loop_test(tests, values_come_back_exactly, 0, FORMS);
    tcase_add_test(tests, tables_may_have_complex_fields);
    tcase_add_loop_test(tests, far_tangents_agree_with_mpc, 0, 10);
    tcase_add_test(tests, one_element_is_one_row);
    tcase_add_test(tests, faults_of_mpc_do_not_show);
    tcase_add_test(tests, the_first_saved_file_opens);
    tcase_add_test(tests, bad_arguments_are_refused_and_change_nothing);
}

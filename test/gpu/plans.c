/* Which calls and loops get Karatsuba's method or one lane, and how short powers are laid out, planned on the host for
 * an H100. */
#include <mpa.h>

#include "gpu/loop/plan.h"
#include "gpu/runtime/hooks.h"
#include "harness/suite.h"
#include "ir/recording.h"

enum { BITS = 1024, COUNT = 4 };

#define EXPECT_EQUAL(a, b) EXPECT((int)(a) == (int)(b), "%s is %d, and not %d", #a, (int)(a), (int)(b))

/* With no processors to fill, no array is short. */
static const struct card card = {"H100", .architecture = 90, .shared_per_block = 227 << 10};

static const struct choice *tuned_row(void)
{
    const struct choice *row = fpi_tuned_tables[FAMILY_MODULAR];
    while (row->bits < BITS) row++;
    return row;
}

static int without_karatsuba(void)
{
    return tuned_row()->method == METHOD_KARATSUBA ? METHOD_TRUNCATED : (int)tuned_row()->method;
}

static struct plan plain_plan(enum op_family family)
{
    return fpi_plan(&(struct demand){.family = family, .bits = BITS, .count = COUNT, .access = ACCESS_STAGED}, &card);
}

START_TEST(a_plain_call_takes_the_rest_of_the_row)
{
    const struct plan plan = plain_plan(FAMILY_MODULAR);
    EXPECT_EQUAL(plan.method, without_karatsuba());
    EXPECT_EQUAL(plan.lanes, tuned_row()->lanes);
    EXPECT_EQUAL(plan.access == ACCESS_STAGED, tuned_row()->staged);
}
END_TEST

START_TEST(forcing_it_holds_for_montgomery_products_only)
{
    fpi_gpu_force_method(METHOD_KARATSUBA);
    EXPECT_EQUAL(plain_plan(FAMILY_MODULAR).method, METHOD_KARATSUBA);
    EXPECT_EQUAL(plain_plan(FAMILY_PRODUCT).method, METHOD_TRUNCATED);
    fpi_gpu_force_method(-1);
}
END_TEST

START_TEST(a_few_narrow_powers_get_a_quad_for_each_lane)
{
    struct card idle = card;
    idle.processors = 132;
    struct demand demand = {.family = FAMILY_POWER, .bits = 512, .count = 1, .unrolls_rows = true};
    struct plan plan = fpi_plan(&demand, &idle);
    EXPECT_EQUAL(plan.lanes, 4);
    EXPECT_EQUAL(plan.limbs, 4);
    EXPECT_EQUAL(plan.method, METHOD_EXACT);
    demand.count = SIZE_MAX;
    plan = fpi_plan(&demand, &idle);
    EXPECT(plan.limbs > 4, "a long array gets %d limbs in a lane", plan.limbs);
}
END_TEST

static struct loop_plan plan_of(fpa_loop_t loop)
{
    const struct fpa_loop *made = loop->loop;
    const struct op_list list = {made->shape,    made->operand_count, made->op_count,
                                 made->operands, made->ops,           .plain = false};
    return fpi_plan_loop(&list, &card);
}

enum loop_kind { CHAIN, WITH_A_THIRD_FACTOR, WITH_A_SQUARE, LOOP_KINDS };

START_TEST(of_loops_only_a_chain_takes_it)
{
    mpa_t x, y, z;
    mpa_mod_t m;
    fpa_loop_t loop;
    CALL(mpa_init(x, COUNT, BITS));
    CALL(mpa_init(y, COUNT, BITS));
    CALL(mpa_init(z, COUNT, BITS));
    CALL(mpa_fill_ui(z, 7));
    CALL(mpa_mod_init(m, z));
    CALL(fpa_loop_begin(loop));
    CALL(mpa_mont_mul(x, x, y, m));
    CALL(_i == WITH_A_SQUARE ? mpa_mont_sqr(x, x, m) : mpa_mont_mul(x, x, _i == CHAIN ? y : z, m));
    CALL(fpa_loop_end(loop));
    const int method = plan_of(loop).plan.method;
    EXPECT_EQUAL(method, _i == CHAIN ? (int)tuned_row()->method : without_karatsuba());
    fpa_loop_clear(loop);
    mpa_mod_clear(m);
    mpa_clear(x);
    mpa_clear(y);
    mpa_clear(z);
}
END_TEST

START_TEST(only_a_bare_operation_fills_a_lane)
{
    static const enum op_family families[] = {FAMILY_PRODUCT, FAMILY_WHOLE_PRODUCT, FAMILY_QUOTIENT, FAMILY_ROOT};
    for (size_t i = 0; i < LENGTH(families); i++) {
        struct demand demand = {.family = families[i], .bits = 2048, .count = COUNT, .access = ACCESS_STAGED};
        EXPECT(fpi_plan(&demand, &card).lanes > 1, "other work of family %d gets one lane", families[i]);
        demand.lone = true;
        EXPECT_EQUAL(fpi_plan(&demand, &card).lanes, 1);
    }
}
END_TEST

static const struct {
    fpa_prec_t bits;
    int limbs;
    bool in_blocks;
} henon_plans[] = {{64, 2, false}, {1024, 32, false}, {1152, 36, false}, {1200, 40, true}, {2048, 64, true}};

START_TEST(a_henon_step_stays_in_one_lane_and_in_line)
{
    fpa_t a, b, x, y, t;
    fpa_ptr arrays[] = {a, b, x, y};
    fpa_loop_t loop;
    for (size_t i = 0; i < LENGTH(arrays); i++) CALL(fpa_init(arrays[i], COUNT, henon_plans[_i].bits));
    CALL(fpa_init_temp(t, henon_plans[_i].bits));
    CALL(fpa_loop_begin(loop));
    CALL(fpa_sqr(t, x, FPA_RNDN));
    CALL(fpa_mul(t, a, t, FPA_RNDN));
    CALL(fpa_sub(t, y, t, FPA_RNDN));
    CALL(fpa_mul(y, b, x, FPA_RNDN));
    CALL(fpa_add_ui(x, t, 1, FPA_RNDN));
    CALL(fpa_loop_end(loop));
    const struct loop_plan planned = plan_of(loop);
    EXPECT_EQUAL(planned.plan.lanes, 1);
    EXPECT_EQUAL(planned.plan.limbs, henon_plans[_i].limbs);
    EXPECT_EQUAL(fpi_is_in_blocks(&planned.plan), henon_plans[_i].in_blocks);
    EXPECT_EQUAL(planned.inlining, IN_LINE);
    fpa_loop_clear(loop);
    fpa_clear(t);
    for (size_t i = 0; i < LENGTH(arrays); i++) fpa_clear(arrays[i]);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_test(tests, a_plain_call_takes_the_rest_of_the_row);
    tcase_add_test(tests, forcing_it_holds_for_montgomery_products_only);
    tcase_add_test(tests, a_few_narrow_powers_get_a_quad_for_each_lane);
    tcase_add_loop_test(tests, of_loops_only_a_chain_takes_it, 0, LOOP_KINDS);
    tcase_add_test(tests, only_a_bare_operation_fills_a_lane);
    tcase_add_loop_test(tests, a_henon_step_stays_in_one_lane_and_in_line, 0, LENGTH(henon_plans));
}

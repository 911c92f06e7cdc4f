#include "gpu/jit/plan.h"

#include <stdlib.h>
#include <string.h>

#include "abi/windows.h"
#include "gpu/jit/speeds.h"
#include "gpu/jit/tuned.h"
#include "gpu/jit/tuning.h"
#include "gpu/runtime/hooks.h"

/* The lanes that keep an SM busy: a warp for each scheduler. An array that provides fewer gets wider groups. */
enum { BUSY_LANES = 128 };

/* One lane's truncated product of more limbs than this would not fit its registers beside other work. */
enum { MAX_TRUNCATED_LIMBS = 48 };

/* Nor would a modular product with more limbs than this in a lane. */
enum { MAX_MODULAR_LIMBS = 32 };

/* One lane multiplies numbers of more than UNBANDED_LIMBS in bands, or in blocks of BLOCK_LIMBS. */
enum { UNBANDED_LIMBS = 32, BLOCK_LIMBS = 8 };

/* A seed has the limbs of one of Newton's iterates, less SPARE_LIMBS. These are the most that one lane can divide. */
enum { MAX_SEED_LIMBS = 66, SPARE_LIMBS = 6 };

/* The operations before and after an exponentiation on secrets hold many numbers at once. With more limbs in a lane,
 * some would spill to local memory. */
enum { MAX_SECRET_STEP_LIMBS = 16 };

/* With its guard bits, an elementary function's width would leave much of a wide group empty, so it takes fewer lanes
 * of up to MAX_ELEMENTARY_LIMBS. MAX_LONG_SLICE_LIMBS is 10% faster, but compiles in reasonable time only for functions
 * with the trait LONG_SLICES. */
enum { MAX_ELEMENTARY_LIMBS = 24, MAX_LONG_SLICE_LIMBS = 36 };

/* METHOD_TENSOR needs this working width in limbs, so that Newton's iteration has a half to start from. */
enum { MIN_TENSOR_LIMBS = 32 };

/* The threads that an SM should hold for an elementary function. The launch bounds then limit its registers. In
 * a group of several lanes, any function is lean up to MAX_LEAN_LIMBS. */
enum { MAX_LEAN_LIMBS = 20 };
#define ELEMENTARY_THREADS(limbs, lean) ((limbs) <= 16 ? 512 : (lean) ? 384 : 256)

/* The same for a float's division by a word, with 32 limbs or more in a lane. */
#define SHORT_DIVISION_THREADS(limbs) ((limbs) <= 32 ? 768 : 512)

/* The same for elliptic curves with CURVE_LIMBS in one lane, which would otherwise take a few registers too many. */
enum { CURVE_THREADS = 384, CURVE_LIMBS = 8 };

/* A loop body with at most FEW_ITERATIONS for each SM is bound by latency, which a warp lowers for numbers of over
 * MOST_LATENCY_LIMBS. With four limbs in each of a warp's lanes, an SM should hold SHORT_SLICE_THREADS. */
enum { FEW_ITERATIONS = 16, MOST_LATENCY_LIMBS = 24, SHORT_SLICE_THREADS = 640 };

const struct choice *const fpi_tuned_tables[FAMILIES] = {
    [FAMILY_LINEAR] = tuned_linear,     [FAMILY_PRODUCT] = tuned_product,
    [FAMILY_FUSED] = tuned_fused,       [FAMILY_WHOLE_PRODUCT] = tuned_whole_product,
    [FAMILY_QUOTIENT] = tuned_quotient, [FAMILY_ROOT] = tuned_root,
    [FAMILY_DIVISION] = tuned_division, [FAMILY_GCD] = tuned_gcd,
    [FAMILY_MODULAR] = tuned_modular,   [FAMILY_BARRETT] = tuned_barrett,
    [FAMILY_POWER] = tuned_power,
};

const int fpi_tuned_architecture = TUNED_ARCHITECTURE;

const char *const fpi_family_names[FAMILIES] = {
    [FAMILY_LINEAR] = "linear",     [FAMILY_PRODUCT] = "product",
    [FAMILY_FUSED] = "fused",       [FAMILY_WHOLE_PRODUCT] = "whole_product",
    [FAMILY_QUOTIENT] = "quotient", [FAMILY_ROOT] = "root",
    [FAMILY_DIVISION] = "division", [FAMILY_GCD] = "gcd",
    [FAMILY_MODULAR] = "modular",   [FAMILY_BARRETT] = "barrett",
    [FAMILY_POWER] = "power",
};

const char *const fpi_method_names[METHODS] = {"exact", "truncated", "tensor", "samples", "karatsuba"};

static atomic_int forced_lanes;
static atomic_int forced_method = -1;
static _Thread_local const struct choice *trial; /* set by fpi_try_choice */
static _Thread_local bool without_seeds;
static atomic_uint epoch;

unsigned fpi_plan_epoch(void)
{
    return epoch;
}

void fpi_gpu_force_lanes(int lanes)
{
    forced_lanes = lanes;
    epoch++;
}

void fpi_gpu_force_method(int method)
{
    forced_method = method;
    epoch++;
}

void fpi_try_choice(const struct choice *choice)
{
    trial = choice;
    epoch++;
}

void fpi_allow_seeds(bool allowed)
{
    without_seeds = !allowed;
}

bool fpi_allows_seeds(void)
{
    return !without_seeds;
}

static fpa_status_t read_lanes(const char *text)
{
    char *end = NULL;
    const long lanes = strtol(text, &end, 10);
    if (*end || lanes < 1 || lanes > 32 || (lanes & (lanes - 1)))
        return FPI_FAIL(FPA_EINVAL, "FPA_LANES is \"%.20s\", but must be 1, 2, 4, 8, 16 or 32", text);
    forced_lanes = (int)lanes;
    return FPA_OK;
}

static fpa_status_t read_method(const char *text)
{
    for (int method = 0; method < METHODS; method++)
        if (strcmp(text, fpi_method_names[method]) == 0) forced_method = method;
    if (forced_method >= 0) return FPA_OK;
    return FPI_FAIL(FPA_EINVAL, "FPA_METHOD is \"%.20s\", but must be exact, truncated, tensor, samples or karatsuba",
                    text);
}

fpa_status_t fpi_read_plan_settings(void)
{
    const char *lanes = getenv("FPA_LANES");
    const char *method = getenv("FPA_METHOD");
    if (lanes && *lanes) FPI_TRY(read_lanes(lanes));
    return method && *method ? read_method(method) : FPA_OK;
}

static bool has(const struct demand *demand, enum trait trait)
{
    return demand->traits & trait;
}

static void add_operand(struct demand *demand, const struct operand *operand, fpa_prec_t bits)
{
    if (bits > demand->bits) demand->bits = bits;
    demand->integers |= operand->format == FORMAT_INTEGER;
    demand->digits |= operand->format == FORMAT_MODULUS;
    const ptrdiff_t step = fpi_stride(&operand->array.shape, COL_AXIS);
    if (demand->access == ACCESS_STAGED &&
        (operand->in_memory || operand->choices || step > MAX_STAGED_STEP || step < -MAX_STAGED_STEP))
        demand->access = ACCESS_ROW;
    if (operand->positions) demand->access = ACCESS_GRID;
}

void fpi_add_demand(struct demand *demand, const struct op_list *list, const struct op *op)
{
    const struct operation *operation = &fpi_operations[op->code];
    if (operation->route != ON_DEVICE) {
        demand->elementary = demand->digits = true;
        if (demand->access == ACCESS_STAGED) demand->access = ACCESS_ROW;
    }
    demand->traits |= operation->traits & (demand->mixed ? SQUARES | CURVE : ~0U);
    demand->secret |= operation->secret;
    demand->unrolls_rows |= operation->family >= FAMILY_MODULAR;
    if (operation->family == FAMILY_POWER) {
        const struct storage *modulus = list->operands[fpi_source(op, operation->sources - 1)].array.storage;
        demand->other_powers |= has(demand, CURVE) || modulus->modulus_kind != MODULUS_ODD;
    }
    for (int k = 0; k < fpi_operand_count(op->code); k++) {
        const struct operand *operand = &list->operands[op->operands[k]];
        const bool halved = operand->format == FORMAT_INTEGER && operation->types[k] == 'Z';
        add_operand(demand, operand, halved ? (operand->prec + 1) / 2 : fpi_working_bits(op->code, operand->prec));
    }
}

static int limbs_per_lane(fpa_prec_t bits, int lanes)
{
    return (int)((bits + 128L * lanes - 1) / (128L * lanes)) * 4;
}

bool fpi_is_lone(enum opcode code, enum op_family family)
{
    const bool bare = code == OP_MUL || code == OP_SQR || code == OP_DIV || code == OP_SQRT || code == OP_INT_MUL ||
                      code == OP_INT_SQR;
    return fpi_operations[code].family == (bare ? family : FAMILY_LINEAR);
}

/* The narrowest row that is wide enough. The GPU's own table comes before the built-in one, and sets `is_own`. */
static const struct choice *find_width(const struct demand *demand, const struct card *card, bool *is_own)
{
    const struct choice *row = fpi_tuned_tables[demand->family];
    while (row->bits < demand->bits && row->bits < FPA_PREC_MAX) row++;
    *is_own = false;
    if (!card->tuning) return row;
    const struct choice *own = card->tuning->rows[demand->family];
    while (own->bits && own->bits < demand->bits && own->bits < FPA_PREC_MAX) own++;
    *is_own = own->bits && own->bits <= row->bits;
    return *is_own ? own : row;
}

static const struct choice *choose_row(const struct demand *demand, const struct card *card, bool *is_own)
{
    const struct choice *row = find_width(demand, card, is_own);
    const bool fills_lanes = demand->least_lanes <= 1 && demand->count >= (size_t)card->processors * 2 * BUSY_LANES;
    const bool as_timed = row->method == METHOD_TENSOR ? demand->seeded : demand->lone && fills_lanes;
    return row + (!as_timed && row->bits < FPA_PREC_MAX && row[1].bits == row->bits);
}

/* A loop of long products that has no room in one lane takes the tensor cores, which beat rows in two or four lanes. */
static struct choice choice_for(const struct demand *demand, const struct card *card, bool *is_own)
{
    struct choice choice = *choose_row(demand, card, is_own);
    if (demand->mixed && demand->least_lanes > 1 && !demand->digits && choice.method == METHOD_TRUNCATED &&
        limbs_per_lane(demand->bits, 1) > UNBANDED_LIMBS) {
        choice.lanes = 4;
        choice.method = METHOD_TENSOR;
    }
    return choice;
}

static int most_truncated_limbs(const struct demand *demand)
{
    return demand->lone ? MAX_LANE_LIMBS : MAX_TRUNCATED_LIMBS;
}

static bool can_use(int method, const struct demand *demand, const struct plan *plan, const struct card *card)
{
    if (method == METHOD_TRUNCATED || method == METHOD_KARATSUBA)
        return plan->lanes == 1 && plan->limbs <= most_truncated_limbs(demand);
    if (method == METHOD_TENSOR)
        return plan->lanes > 1 && plan->lanes * plan->limbs >= MIN_TENSOR_LIMBS && fpi_has_tensor_cores(card);
    return true;
}

/* Most GPUs have slow FP64, even some of the tuned architecture. So a row's METHOD_SAMPLES applies only where it
 * was timed, or where FP64 is as fast. */
static bool can_use_samples(const struct demand *demand, const struct card *card, bool is_timed_here)
{
    return demand->family == FAMILY_POWER && !demand->other_powers && !demand->secret &&
           (is_timed_here || forced_method >= 0 || fpi_has_fast_fp64(card));
}

/* Karatsuba's method takes nearly all of a lane's registers, so the table's choice of it holds only for work like that
 * which the tuner timed. Other work gets METHOD_TRUNCATED instead. */
static int method_for(const struct demand *demand, int method)
{
    const bool serves = demand->family == FAMILY_MODULAR || (demand->family == FAMILY_POWER && !demand->other_powers);
    const bool wanted = trial || forced_method >= 0 ||
                        (demand->mixed ? demand->chain && !has(demand, SQUARES) : demand->family == FAMILY_POWER);
    return method == METHOD_KARATSUBA && !(serves && wanted) ? METHOD_TRUNCATED : method;
}

/* The words of shared memory for a slice in each of a warp's lanes. It mirrors slice::PITCH. */
static int slice_words(const struct plan *plan)
{
    return 32 * ((plan->limbs + 3) / 4 * 4 | 4);
}

static bool is_long_in_one_lane(const struct plan *plan)
{
    return plan->method == METHOD_TRUNCATED && plan->limbs > UNBANDED_LIMBS;
}

bool fpi_is_in_blocks(const struct plan *plan)
{
    return is_long_in_one_lane(plan) && plan->limbs % BLOCK_LIMBS == 0 && plan->scratch >= 2 * slice_words(plan);
}

/* Gives long products in one lane the shared memory for their blocks. If they are most of the work, the width is also
 * rounded up to whole blocks. */
static void plan_blocks(struct plan *plan, const struct demand *demand)
{
    if (!is_long_in_one_lane(plan) || !demand->in_blocks) return;
    if (demand->family == FAMILY_PRODUCT) plan->limbs = (plan->limbs + BLOCK_LIMBS - 1) / BLOCK_LIMBS * BLOCK_LIMBS;
    if (plan->limbs % BLOCK_LIMBS == 0) plan->scratch = 2 * slice_words(plan);
}

/* The words of shared memory that a warp needs. The sizes mirror slice::TensorSpace and samples::Engine, and each
 * kernel asserts that they are enough. */
static int scratch_words(const struct plan *plan, bool wants_slices)
{
    const int width = plan->lanes * plan->limbs;
    const int slices = slice_words(plan);
    const int plane = width % 64 == 0 ? width + 8 : (width + 63) / 64 * 64;
    const int sums = 2 * (plane + plane / 32 * 4);
    if (plan->method == METHOD_SAMPLES) return slices + 64 * SAMPLE_COUNT(plan->lanes, plan->limbs);
    if (plan->method == METHOD_TENSOR) return 32 / plan->lanes * (2 * width + 64 + sums) + 64;
    return plan->access == ACCESS_STAGED || wants_slices ? slices : 0;
}

/* With too few elements to fill the GPU, an exponentiation is bound by latency. From 257 to 1024 bits that is lowest
 * with four limbs in each lane. */
static bool is_narrow_power(const struct demand *demand)
{
    return demand->family == FAMILY_POWER && !demand->other_powers && !demand->mixed && demand->bits > 256 &&
           demand->bits <= 1024;
}

static int choose_lanes(const struct demand *demand, const struct choice *choice, const struct card *card)
{
    const int forced = forced_lanes;
    int lanes = forced && !trial ? forced : choice->lanes;
    if (!forced && !trial) {
        while (has(demand, FEW_LANES) && lanes > 1 && limbs_per_lane(demand->bits, lanes / 2) <= MAX_LANE_LIMBS / 2)
            lanes /= 2;
        while (demand->elementary && lanes > 4 &&
               limbs_per_lane(demand->bits, lanes / 2) <=
                   (has(demand, LONG_SLICES) ? MAX_LONG_SLICE_LIMBS : MAX_ELEMENTARY_LIMBS))
            lanes /= 2;
        if (forced_method == METHOD_TENSOR && lanes == 1) lanes = 4;
        while (lanes < 32 && limbs_per_lane(demand->bits, lanes) > (is_narrow_power(demand) ? 4 : 8) &&
               demand->count <= (size_t)(card->processors * BUSY_LANES / (2 * lanes)))
            lanes *= 2;
        /* A loop over so few elements is bound by latency alone, which short slices lower in a wide group. */
        if (demand->mixed && demand->count <= (size_t)card->processors && lanes >= 8 && lanes < 32 &&
            limbs_per_lane(demand->bits, lanes) == 8)
            lanes *= 2;
        if ((forced_method == METHOD_TRUNCATED || forced_method == METHOD_KARATSUBA) &&
            limbs_per_lane(demand->bits, 1) <= most_truncated_limbs(demand))
            lanes = 1;
    }
    const bool secret_step = demand->secret && demand->family != FAMILY_POWER && !demand->mixed;
    const int most_limbs = secret_step            ? MAX_SECRET_STEP_LIMBS
                           : demand->unrolls_rows ? MAX_MODULAR_LIMBS
                                                  : MAX_LANE_LIMBS;
    while (lanes < demand->least_lanes || (lanes < 32 && limbs_per_lane(demand->bits, lanes) > most_limbs)) lanes *= 2;
    return lanes;
}

/* A block size that was timed on this GPU only has to fit. A limit on registers stays that of as many threads. */
static void fit_block(struct plan *plan, const struct card *card, bool is_timed_here)
{
    const struct shared_need need = fpi_shared_need(plan);
    const int warps = (is_timed_here ? fpi_fitting_warps : fpi_best_warps)(card, need, plan->threads / 32);
    if (plan->blocks > 1) plan->blocks = fpi_bounded_blocks(card, need, warps, plan->blocks * plan->threads);
    plan->threads = 32 * warps;
}

struct plan fpi_plan(const struct demand *demand, const struct card *card)
{
    bool is_timed_here = true, takes_rows_block = false;
    const struct choice row = trial ? *trial : choice_for(demand, card, &is_timed_here), *choice = &row;
    struct plan plan = {.lanes = choose_lanes(demand, choice, card), .threads = 128, .blocks = 1};
    plan.limbs = limbs_per_lane(demand->bits, plan.lanes);
    const int row_method = method_for(demand, (int)choice->method);
    plan.method = forced_method >= 0 && !trial ? method_for(demand, forced_method) : row_method;
    if (plan.method == METHOD_SAMPLES && !can_use_samples(demand, card, is_timed_here)) plan.method = METHOD_TRUNCATED;
    if (is_narrow_power(demand) && plan.limbs == 4 && forced_method < 0 && !trial) plan.method = METHOD_EXACT;
    /* A loop is bound by arithmetic, also where the table's plain call is bound by memory. */
    if (demand->mixed && forced_method < 0 && plan.lanes == 1 && plan.method != METHOD_SAMPLES &&
        plan.method != METHOD_KARATSUBA)
        plan.method = METHOD_TRUNCATED;
    if (demand->family == FAMILY_LINEAR || (demand->least_code && forced_method < 0) ||
        !can_use(plan.method, demand, &plan, card))
        plan.method = METHOD_EXACT;

    bool staged = plan.limbs > 16;
    if (demand->mixed) {
        /* Small blocks spread a short array over more SMs. A one-lane group drops two limbs if it does not need
         * them. */
        if (demand->count * (size_t)plan.lanes < (size_t)card->processors * 2 * BUSY_LANES) plan.threads = 32;
        if (plan.lanes == 1 && !demand->integers && demand->bits <= 32L * (plan.limbs - 2)) {
            plan.limbs -= 2;
            staged = false;
        }
    } else if (!has(demand, FEW_LANES) && plan.lanes == choice->lanes && plan.method == row_method) {
        staged = choice->staged;
        plan.threads = choice->threads;
        takes_rows_block = true;
        /* Other architectures take the layout, but not the limit on registers, which was tuned for one. */
        if (is_timed_here || card->architecture == TUNED_ARCHITECTURE) plan.blocks = choice->blocks;
        if (has(demand, CROWDED) && !trial) plan.blocks -= plan.blocks / 3;
    } else if (has(demand, FEW_LANES) && !demand->integers && plan.limbs >= 32 &&
               card->architecture == TUNED_ARCHITECTURE) {
        plan.blocks = SHORT_DIVISION_THREADS(plan.limbs) / plan.threads;
    }
    const bool lean = plan.lanes == 1 ? has(demand, LEAN) : plan.limbs <= MAX_LEAN_LIMBS;
    if (demand->elementary) plan.blocks = ELEMENTARY_THREADS(plan.limbs, lean) / plan.threads;
    if (has(demand, CURVE) && plan.lanes == 1 && plan.limbs == CURVE_LIMBS && card->architecture == TUNED_ARCHITECTURE)
        plan.blocks = CURVE_THREADS / plan.threads;
    /* The table is tuned on additions, whose loads hide the cost of partial-sector stores. A copy's do not. */
    if (demand->copies && plan.limbs > 8) staged = true;
    plan.access = demand->access == ACCESS_STAGED && !staged ? ACCESS_ROW : (int)demand->access;
    const bool bands = is_long_in_one_lane(&plan) && (demand->lone || demand->mixed);
    plan.scratch = scratch_words(&plan, bands || demand->digits || demand->family >= FAMILY_QUOTIENT);
    plan_blocks(&plan, demand);
    fit_block(&plan, card, is_timed_here && takes_rows_block);
    return plan;
}

struct plan fpi_plan_free_flow(const struct demand *demand, const struct card *card)
{
    const int limbs = limbs_per_lane(demand->bits, 1);
    const bool few = demand->count <= (size_t)card->processors * FEW_ITERATIONS && limbs > MOST_LATENCY_LIMBS;
    const bool fits = limbs <= (demand->elementary ? MAX_LONG_SLICE_LIMBS : MAX_LANE_LIMBS);
    const bool one_lane = fits && (forced_lanes ? forced_lanes == 1 : !few);

    struct plan plan = {.lanes = one_lane ? 1 : 32, .access = ACCESS_ROW, .threads = 64, .blocks = 1};
    plan.limbs = limbs_per_lane(demand->bits, plan.lanes);
    if (one_lane && plan.limbs > 4 && demand->bits <= 32L * (plan.limbs - 2)) plan.limbs -= 2;
    plan.method = forced_method == METHOD_EXACT ? METHOD_EXACT : one_lane ? METHOD_TRUNCATED : METHOD_TENSOR;
    /* A truncated product of any length fits a lane's registers here, where it has a function to itself. */
    if (!one_lane && !can_use(plan.method, demand, &plan, card)) plan.method = METHOD_EXACT;
    if (demand->elementary)
        plan.blocks = ELEMENTARY_THREADS(plan.limbs, false) / plan.threads;
    else if (!one_lane && plan.limbs == 4 && card->architecture == TUNED_ARCHITECTURE)
        plan.blocks = SHORT_SLICE_THREADS / plan.threads;
    plan.scratch = scratch_words(&plan, demand->digits || is_long_in_one_lane(&plan));
    fit_block(&plan, card, false);
    return plan;
}

struct plan fpi_plan_seeds(const struct plan *plan)
{
    int iterate = plan->lanes * plan->limbs + 8;
    do iterate = (iterate / 2 + 4 + 7) / 8 * 8; /* slice::before_step */
    while (iterate - SPARE_LIMBS > MAX_SEED_LIMBS);
    struct plan seeds = {1,
                         iterate - SPARE_LIMBS,
                         METHOD_TRUNCATED,
                         plan->access == ACCESS_GRID ? ACCESS_GRID : ACCESS_ROW,
                         .threads = 64,
                         .blocks = 1};
    seeds.scratch = slice_words(&seeds);
    return seeds;
}

int fpi_code_size(enum opcode code, const struct plan *plan)
{
    const struct operation *operation = &fpi_operations[code];
    const int n = plan->limbs;
    const bool tensor = plan->method == METHOD_TENSOR;
    const int truncated = 150 + 20 * n + n * n * (operation->traits & SQUARES ? 1 : 2) / 3;
    const int product = tensor ? 600 + 20 * n + 2 * n * plan->lanes
                        : plan->method == METHOD_TRUNCATED || plan->method == METHOD_KARATSUBA ? truncated
                                                                                               : 200 + 30 * n;
    const int digits = plan->lanes == 1 && n <= 16 ? 250 + 8 * n * n : 450 + 45 * n;
    const int short_digits = 350 + 50 * n + n * n / (operation->family == FAMILY_ROOT ? 4 : 2);
    const int quotient = tensor ? 1800 + 80 * n : plan->method == METHOD_TRUNCATED && n > 4 ? short_digits : digits;
    const int modular = tensor ? 2 * product : 50 + 20 * n + 2 * n * n;
    const int sum = 200 + (is_long_in_one_lane(plan) ? 22 : n > 16 ? 30 : 40) * n;
    if (operation->route != ON_DEVICE) return 2 * sum; /* its arithmetic is out of line in any case */
    if ((code == OP_MUL || code == OP_SQR) && fpi_is_in_blocks(plan)) return 600 + 6 * n;
    const int linear = operation->integral ? 20 + 6 * n : operation->code.sums ? 0 : sum / 3;
    const int sizes[FAMILIES] = {
        [FAMILY_LINEAR] = linear,           [FAMILY_PRODUCT] = product,
        [FAMILY_FUSED] = product + 3 * sum, [FAMILY_WHOLE_PRODUCT] = 2 * product,
        [FAMILY_QUOTIENT] = quotient,       [FAMILY_ROOT] = quotient,
        [FAMILY_DIVISION] = digits + sum,   [FAMILY_GCD] = 300 + 60 * n,
        [FAMILY_MODULAR] = modular,         [FAMILY_BARRETT] = modular,
        [FAMILY_POWER] = 2 * modular,
    };
    return sizes[operation->family] + operation->code.sums * sum + operation->code.products * product +
           operation->code.quotients * quotient;
}

struct shared_need fpi_shared_need(const struct plan *plan)
{
    return (struct shared_need){.each_warp = sizeof(uint32_t) * (size_t)plan->scratch};
}

size_t fpi_shared_bytes(const struct plan *plan)
{
    return fpi_shared_need(plan).each_warp * (size_t)(plan->threads / 32);
}

void fpi_add_table(struct table_bytes *bytes, enum opcode code, const struct plan *plan)
{
    const struct operation *operation = &fpi_operations[code];
    const int limbs =
        plan->method == METHOD_SAMPLES ? (SAMPLE_COUNT(plan->lanes, plan->limbs) + 1) / 2 * 4 : plan->limbs;
    const int width = plan->lanes * limbs;
    const int slots = operation->secret ? SECRET_SLOTS(32 * width) : TABLE_SLOTS(32 * width);
    const size_t needed = sizeof(uint32_t) * (size_t)(operation->table_parts * width * slots);
    size_t *kind = operation->secret ? &bytes->secret : &bytes->plain;
    if (needed > *kind) *kind = needed;
}

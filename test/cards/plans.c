/* Plans and estimates for the GPUs of the catalogue, as the mock driver describes them. */
#include <stdlib.h>
#include <string.h>

#include "catalogue.h"
#include "gpu/driver/attributes.h"
#include "gpu/driver/libcuda.h"
#include "gpu/jit/speeds.h"
#include "gpu/reduce/multimodular.h"
#include "harness/suite.h"

/* The catalogue's first is too old. */
enum { FIRST_MODEL = 1, ENOUGH_WARPS = 16 };

static struct card card_of(const char *name)
{
    struct card card;
    setenv("MOCK_CARDS", name, 1);
    CALL(fpi_libcuda_load());
    CALL(fpi_libcuda_check(fpi_libcuda.init(0), "start"));
    CALL(fpi_query_card(0, &card));
    return card;
}

/* Sets the demand of that number, and returns whether there is one. */
static bool make_demand(struct demand *demand, int number)
{
    enum { FLAGS = 32, WIDTHS = 512 };
    const int flags = number % FLAGS, family = number / FLAGS / WIDTHS;
    *demand = (struct demand){.family = (enum op_family)family,
                              .bits = 128L * (1 + number / FLAGS % WIDTHS),
                              .count = flags & 1 ? SIZE_MAX / 64 : 1,
                              .access = ACCESS_STAGED,
                              .lone = flags & 2,
                              .seeded = flags & 4,
                              .mixed = flags & 8,
                              .in_blocks = flags & 8,
                              .elementary = flags & 16,
                              .digits = flags & 16,
                              .unrolls_rows = family >= FAMILY_MODULAR};
    return family < FAMILIES;
}

/* Counted block by block, and not as the library does. */
static int resident_warps(const struct card *card, const struct plan *plan, int threads)
{
    const size_t bytes = (size_t)plan->scratch * 4 * (size_t)threads / 32;
    const size_t taken = (bytes + card->reserved_shared + 255) / 256 * 256;
    int blocks = 0;
    while (bytes <= card->shared_per_block && (size_t)(blocks + 1) * taken <= card->shared_per_processor &&
           blocks < card->blocks_per_processor && (blocks + 1) * threads <= card->threads_per_processor)
        blocks++;
    return blocks * threads / 32;
}

static void check_fit(const struct card *card, const struct demand *demand, struct plan plan)
{
    const int warps = resident_warps(card, &plan, plan.threads);
    bool fits = warps > 0 && 32L * plan.lanes * plan.limbs >= demand->bits && plan.blocks >= 1 &&
                plan.blocks <= card->blocks_per_processor &&
                plan.blocks * plan.threads <= card->threads_per_processor &&
                (plan.method != METHOD_TENSOR || card->architecture >= 80);
    if (card->shared_per_processor < 228 << 10) {
        fits &= plan.blocks * plan.threads <= 32 * warps;
        for (int threads = 32; threads < plan.threads; threads *= 2)
            fits &= warps >= ENOUGH_WARPS || warps >= resident_warps(card, &plan, threads);
    }
    EXPECT(fits, "on a %s, %s at %ld bits gets %d x %d limbs, method %d, and %d blocks of %d threads, for %d warps",
           card->name, fpi_family_names[demand->family], demand->bits, plan.lanes, plan.limbs, plan.method, plan.blocks,
           plan.threads, warps);
}

START_TEST(every_plan_fits_and_holds_the_most_warps)
{
    const struct card card = card_of(catalogue[_i].name);
    struct demand demand;
    for (int number = 0; make_demand(&demand, number); number++) {
        check_fit(&card, &demand, fpi_plan(&demand, &card));
        check_fit(&card, &demand, fpi_plan_free_flow(&demand, &card));
    }
}
END_TEST

START_TEST(a_small_block_fills_what_a_large_one_leaves)
{
    const struct card t4 = card_of("T4"), h100 = card_of("H100");
    const struct shared_need need = {.each_warp = 9 << 10};
    EXPECT(fpi_resident_blocks(&t4, need, 4) == 1, "two blocks of 36 KiB fit in 64");
    EXPECT(fpi_best_warps(&t4, need, 4) == 1, "seven warps fit, but only as seven blocks");
    EXPECT(fpi_best_warps(&t4, (struct shared_need){.each_warp = 1 << 10}, 4) == 4, "a small need shrinks the block");
    EXPECT(fpi_best_warps(&h100, (struct shared_need){.each_warp = 30 << 10}, 4) == 4, "a measured block shrinks");
}
END_TEST

/* What the attributes add changes nothing for the GPUs that were measured. */
START_TEST(the_measured_cards_keep_their_rows)
{
    const struct card card = card_of(_i ? "H200" : "H100");
    const struct card bare = {.architecture = 90, .processors = 132, .shared_per_block = 227 << 10, .fp64_rate = 64};
    struct demand demand;
    for (int number = 0; make_demand(&demand, number); number++) {
        const struct plan plan = fpi_plan(&demand, &card), expected = fpi_plan(&demand, &bare);
        EXPECT(memcmp(&plan, &expected, sizeof plan) == 0, "demand %d has another plan", number);
    }
    const struct speeds speeds = fpi_speeds(&card);
    EXPECT(speeds.clock == 1 && speeds.fp64 == 1 && speeds.integer == 1 && speeds.tensor == 1 && speeds.library == 1 &&
               speeds.memory == 1,
           "the estimates are scaled");
}
END_TEST

static bool takes_samples(const struct card *card)
{
    const struct demand demand = {.family = FAMILY_POWER, .bits = 2048, .count = SIZE_MAX, .unrolls_rows = true};
    return fpi_plan(&demand, card).method == METHOD_SAMPLES;
}

START_TEST(samples_follow_fp64_and_not_the_name)
{
    struct card card = card_of(catalogue[_i].name);
    const bool is_fast = card.architecture == 90 || card.architecture == 100;
    EXPECT(takes_samples(&card) == is_fast, "on a %s", card.name);
    snprintf(card.name, sizeof card.name, "%s", is_fast ? "other" : "H100");
    EXPECT(takes_samples(&card) == is_fast, "under another name");
    card.fp64_rate = is_fast ? 2 : 64;
    EXPECT(takes_samples(&card) != is_fast, "with another rate");
}
END_TEST

struct times {
    double dots, residues;
};

static struct times time_product(struct card card, uint64_t order, uint64_t bits)
{
    fpi_cards[0] = card;
    struct multimodular_launch launch = {.of = {.rows = order, .cols = order, .terms = order, .term_bits = 12}};
    launch.of.a.place.quads = launch.of.b.place.quads = launch.of.r.place.quads = bits / 128;
    fpi_choose_primes(&launch, (const uint64_t[]){bits, bits}, 0);
    return (struct times){fpi_time_of_dots(&launch.of, (double)(order * order), (double)order),
                          fpi_time_of_multimodular(&launch, (struct cuts){{1, 1, 1}})};
}

START_TEST(estimates_follow_each_attribute)
{
    const struct card card = card_of("RTX4090");
    const struct times usual = time_product(card, 512, 4096);
    struct card slow[] = {card, card, card, card, card};
    slow[0].processors /= 2;
    slow[1].clock /= 2;
    slow[2].int8_rate /= 4;
    slow[3].architecture = 75;
    slow[4].bandwidth /= 4;
    for (size_t i = 0; i < LENGTH(slow); i++) {
        const struct times times = time_product(slow[i], 512, 4096);
        EXPECT(times.residues > 1.1 * usual.residues, "change %zu does not slow residues", i);
        EXPECT(i == 4 ? times.dots == usual.dots : times.dots > 1.1 * usual.dots, "change %zu, and dots", i);
    }
}
END_TEST

/* It has an H100's arithmetic, but under a third of its bandwidth, which residues need. */
START_TEST(a_gaming_card_keeps_to_dots_for_longer)
{
    uint64_t least[2];
    for (int i = 0; i < 2; i++) {
        const struct card card = card_of(i ? "RTX4090" : "H100");
        for (least[i] = 1;; least[i]++) {
            const struct times times = time_product(card, least[i], 256);
            if (times.residues < times.dots) break;
        }
    }
    EXPECT(least[1] > least[0], "residues start at order %d on an H100, and at %d", (int)least[0], (int)least[1]);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, every_plan_fits_and_holds_the_most_warps, FIRST_MODEL, LENGTH(catalogue));
    tcase_add_test(tests, a_small_block_fills_what_a_large_one_leaves);
    tcase_add_loop_test(tests, the_measured_cards_keep_their_rows, 0, 2);
    tcase_add_loop_test(tests, samples_follow_fp64_and_not_the_name, FIRST_MODEL, LENGTH(catalogue));
    tcase_add_test(tests, estimates_follow_each_attribute);
    tcase_add_test(tests, a_gaming_card_keeps_to_dots_for_longer);
}

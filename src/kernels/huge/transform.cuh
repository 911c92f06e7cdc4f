// The outer passes of the long NTTs that multiply huge integers, modulo the Goldilocks prime. A *pass* is one kernel,
// which reads and writes every point once, in place and with no transposition. A product runs split_pass
// (huge/pieces.cuh), any middle passes, inner_pass (huge/inner.cuh), the middle passes back, and join_pass. See
// docs/internals/huge-algorithms.md, "Products".
//
// A *run* is n consecutive points, the coefficients of a polynomial modulo t^n - w^angle, where w is the root of unity
// of order FULL_TURN. An NTT starts as one run of angle 0, and ends as runs of one point. A *step* of radix R splits a
// run into R shorter runs: it multiplies the jth of its R parts by the twiddle factor w^(j angle / R), and makes NTTs
// of length R across the parts. "Back" is the inverse direction, whose steps leave their points reduced.
#pragma once

#include "huge/field.cuh"
#include "huge/number.cuh"

namespace fpa::huge {

// w^angle, or with `Back` w^-angle, in Montgomery form: the product of one table entry for each digit of the angle.
template <bool Back>
FPA_DEVICE uint64_t root(const pass &launch, uint64_t angle)
{
    if (Back) angle = FULL_TURN - angle;
    const uint64_t low = launch.roots[uint32_t(angle) % ANGLE_DIGITS];
    const uint64_t middle = launch.roots[ANGLE_DIGITS + uint32_t(angle) / ANGLE_DIGITS % ANGLE_DIGITS];
    const uint64_t high = launch.roots[2 * ANGLE_DIGITS + uint32_t(angle >> 2 * ANGLE_DIGIT_BITS)];
    return field::multiply(field::multiply(low, middle), high);
}

// The angle of number `run` of the R runs into which a step splits a run of that `angle`.
template <int R>
FPA_DEVICE uint64_t angle_after(uint64_t angle, uint32_t run)
{
    return angle / R + field::frequency<R>(run) * (FULL_TURN / R);
}

// The angle of a run that the earlier passes have made. `run` counts through the runs of all the NTTs of the batch.
FPA_DEVICE uint64_t angle_of_run(const pass &launch, uint32_t run)
{
    return 3 * uint64_t(ptx::reverse_bits(run & ptx::low_mask(launch.done_bits)));
}

// The twiddle factors of a block's first two steps, of radix First and Second, in shared memory after the points. All
// threads call make_first and make_second with the angle of the block's run, and each makes at most one factor. A block
// barrier must come between making them and using them.
template <int First, int Second, bool Back>
struct Twiddles {
    uint64_t *words = shared_words() + PADDED_POINTS + (Back ? TWIDDLE_WORDS : 0);

    FPA_DEVICE void make_first(const pass &launch, uint64_t angle) const
    {
        const uint32_t j = ptx::thread_index() - (Back ? 96 : 64); // in different warps
        if (j < First) words[j] = root<Back>(launch, angle / First * j);
    }

    FPA_DEVICE void make_second(const pass &launch, uint64_t angle) const
    {
        const uint32_t i = ptx::thread_index();
        if (Second > 1 && i < First * Second)
            words[16 + i] = root<Back>(launch, angle_after<First>(angle, i / Second) / Second * (i % Second));
    }

    FPA_DEVICE const uint64_t *first() const { return words; }
    FPA_DEVICE const uint64_t *second(uint32_t run) const { return words + 16 + run * Second; }
};

// One step on one column: x has a point from each of the run's R parts. Inputs and results need not be reduced.
template <int R>
FPA_DEVICE void step(uint64_t (&x)[R], const uint64_t *twiddles)
{
    FPA_UNROLL
    for (int j = 1; j < R; j++) x[j] = field::multiply(x[j], twiddles[j]);
    field::transform(x);
}

// R times the inverse of `step`, given the inverse twiddle factors. Its inputs and results are reduced.
template <int R>
FPA_DEVICE void step_back(uint64_t (&x)[R], const uint64_t *twiddles)
{
    field::transform_back(x);
    x[0] = field::reduce(x[0]);
    FPA_UNROLL
    for (int j = 1; j < R; j++) x[j] = field::multiply(x[j], twiddles[j]);
}

// One block's share of an outer pass, which splits each run into 2^Bits shorter ones, in one step or two of radix up to
// 16. Seen as a matrix, a run has ROWS rows of launch.stride points, and each row becomes a run. A block takes COLUMNS
// neighbouring columns of all the rows of one run, and all its threads call `forward` or `back`.
//
// In the `Outermost` pass the angle is 0, so the first step has no twiddle factors.
template <int Bits, bool Outermost>
class OuterPass {
public:
    static constexpr int ROWS = 1 << Bits;
    static constexpr int COLUMNS = PASS_COLUMNS(Bits);

    const pass &launch;
    const uint32_t run, first_column;

    FPA_DEVICE explicit OuterPass(const pass &its_launch)
        : launch(its_launch), run(ptx::block_index() / (launch.stride / COLUMNS)),
          first_column(ptx::block_index() % (launch.stride / COLUMNS) * COLUMNS)
    {
    }

    // One of the block's points in device memory.
    FPA_DEVICE uint64_t &point(uint32_t row, uint32_t column) const
    {
        return (launch.points + uint64_t(run) * ROWS * launch.stride + first_column + column)[row * launch.stride];
    }

    // That point's place in shared memory. A word of padding follows every GROUP_PIECES, against bank conflicts.
    static FPA_DEVICE uint64_t &held(uint32_t row, uint32_t column)
    {
        return shared_words()[row * (COLUMNS + COLUMNS / GROUP_PIECES) + column + column / GROUP_PIECES];
    }

    // Transforms the values that `load(row, column)` gives, and writes the results to the points.
    template <class Load>
    FPA_DEVICE void forward(Load load) const
    {
        const Twiddles<FIRST, SECOND, false> twiddles;
        uint64_t x[FIRST_TURNS][FIRST];
        each_of_first(x, [&](uint64_t &value, uint32_t row, uint32_t column) { value = load(row, column); });
        make(twiddles);
        if (!Outermost) ptx::sync_block();
        FPA_UNROLL
        for (int turn = 0; turn < FIRST_TURNS; turn++)
            Outermost ? field::transform(x[turn]) : step(x[turn], twiddles.first());

        const auto store = [&](uint64_t value, uint32_t row, uint32_t column) { point(row, column) = value; };
        if constexpr (SECOND == 1) {
            each_of_first(x, store);
        } else {
            each_of_first(x, to_shared);
            ptx::sync_block();
            uint64_t y[SECOND_TURNS][SECOND];
            each_of_second(y, from_shared);
            FPA_UNROLL
            for (int turn = 0; turn < SECOND_TURNS; turn++) step(y[turn], twiddles.second(slot(turn) / COLUMNS));
            each_of_second(y, store);
        }
    }

    // Reads the points, inverts the pass, and gives each reduced result to `store(value, row, column)`, which may write
    // it to held(row, column).
    template <class Store>
    FPA_DEVICE void back(Store store) const
    {
        const Twiddles<FIRST, SECOND, true> twiddles;
        const auto load = [&](uint64_t &value, uint32_t row, uint32_t column) { value = point(row, column); };
        uint64_t x[FIRST_TURNS][FIRST];
        if constexpr (SECOND == 1) {
            each_of_first(x, load);
            make(twiddles);
            if (!Outermost) ptx::sync_block();
        } else {
            uint64_t y[SECOND_TURNS][SECOND];
            each_of_second(y, load);
            make(twiddles);
            ptx::sync_block();
            FPA_UNROLL
            for (int turn = 0; turn < SECOND_TURNS; turn++) step_back(y[turn], twiddles.second(slot(turn) / COLUMNS));
            each_of_second(y, to_shared);
            ptx::sync_block();
            each_of_first(x, from_shared);
        }
        FPA_UNROLL
        for (int turn = 0; turn < FIRST_TURNS; turn++)
            Outermost ? field::transform_back(x[turn]) : step_back(x[turn], twiddles.first());
        each_of_first(x, [&](uint64_t value, uint32_t row, uint32_t column) {
            store(Outermost ? field::reduce(value) : value, row, column);
        });
    }

private:
    // The radices of the two steps. If SECOND is 1 there is only one step.
    static constexpr int FIRST = ROWS < 16 ? ROWS : 16;
    static constexpr int SECOND = ROWS / FIRST;

    // A thread makes this many short transforms in each step.
    static constexpr int FIRST_TURNS = SECOND * COLUMNS / HUGE_THREADS;
    static constexpr int SECOND_TURNS = FIRST * COLUMNS / HUGE_THREADS;

    static FPA_DEVICE uint32_t slot(int turn)
    {
        return uint32_t(turn) * HUGE_THREADS + ptx::thread_index() % HUGE_THREADS;
    }
    static FPA_DEVICE void to_shared(uint64_t value, uint32_t row, uint32_t column) { held(row, column) = value; }
    static FPA_DEVICE void from_shared(uint64_t &value, uint32_t row, uint32_t column) { value = held(row, column); }

    // Calls `visit(value, row, column)` on each of this thread's points. The R points of one short NTT are `Apart` rows
    // from each other.
    template <int Apart, int Turns, int R, class Visit>
    static FPA_DEVICE void each(uint64_t (&x)[Turns][R], Visit visit)
    {
        FPA_UNROLL
        for (int turn = 0; turn < Turns; turn++) {
            const uint32_t group = slot(turn) / COLUMNS;
            FPA_UNROLL
            for (int j = 0; j < R; j++)
                visit(x[turn][j], (Apart > 1 ? group : group * R) + j * Apart, slot(turn) % COLUMNS);
        }
    }

    template <class Points, class Visit>
    static FPA_DEVICE void each_of_first(Points &x, Visit visit)
    {
        each<SECOND>(x, visit);
    }

    template <class Points, class Visit>
    static FPA_DEVICE void each_of_second(Points &x, Visit visit)
    {
        each<1>(x, visit);
    }

    template <class Made>
    FPA_DEVICE void make(const Made &twiddles) const
    {
        const uint64_t angle = Outermost ? 0 : angle_of_run(launch, run);
        if (!Outermost) twiddles.make_first(launch, angle);
        twiddles.make_second(launch, angle);
    }
};

template <int Bits>
FPA_DEVICE void middle_pass(const pass &launch)
{
    const OuterPass<Bits, false> outer(launch);
    outer.forward([&](uint32_t row, uint32_t column) { return outer.point(row, column); });
}

template <int Bits>
FPA_DEVICE void middle_pass_back(const pass &launch)
{
    const OuterPass<Bits, false> outer(launch);
    outer.back([&](uint64_t value, uint32_t row, uint32_t column) { outer.point(row, column) = value; });
}

} // namespace fpa::huge

// The steps that a block takes in a leaf of a factorisation or a solve: dots, and an operation on each element of a
// column. Matrices stay in device memory. See docs/internals/matrix-algorithms.md, "Factorisations", and struct leaf in
// ir/reduction.h.
#pragma once

#include "real/div.cuh"
#include "reduce/tensor_dots.cuh"

namespace fpa::matrix {

// The elements of a matrix from row i and column j on: rightwards, and downwards.
FPA_DEVICE Line along_row(const place &x, uint64_t i, uint32_t j)
{
    return {x, int64_t(i) * x.row_step + j * x.col_step, x.col_step};
}

FPA_DEVICE Line along_column(const place &x, uint64_t i, uint32_t j)
{
    return {x, int64_t(i) * x.row_step + j * x.col_step, x.row_step};
}

FPA_DEVICE Line diagonal_of(const place &x)
{
    return {x, 0, x.row_step + x.col_step};
}

// The place without its strides, as an Element needs it.
FPA_DEVICE place corner(const place &x)
{
    return {x.values, x.headers, x.ternary, 0, 0, nullptr, {x.quads}};
}

// Each of `entries` elements of c loses a dot of `terms` terms, under 32. The first has the factors a and b. Each
// further one has the same b, and an a that starts `apart` later.
struct Update {
    Line c, a, b;
    int64_t apart;
    uint32_t entries, terms;
};

// W is the layout for operations on elements. It is also for dots, with Words and N, as in tensor_dot. The whole block
// calls every method.
template <class W, int Words, int N>
class Leaf {
    static constexpr uint32_t GROUPS = 32 / W::LANES;

public:
    FPA_DEVICE explicit Leaf(const leaf_launch &its_launch)
        : launch(its_launch), warp(uniform_warp()), e(launch.header, 32 * launch.warps)
    {
    }

    // The block's shared memory after the warps' scratch.
    FPA_DEVICE uint32_t *spare_memory() const { return ptx::shared_memory() + launch.warps * W::SCRATCH; }

    // If it `shares`, each entry gets as many warps as it has terms for, while the block has enough, and it ends with a
    // barrier. Otherwise each gets one, from the first on, and the warps do not wait for each other.
    FPA_DEVICE void update(const Update &u, bool shares = true)
    {
        if (u.terms == 0 || u.entries == 0) return;
        const int room = ptx::leading_zeros(u.entries - 1) - ptx::leading_zeros(launch.warps - 1);
        const int shift = shares ? greater(lesser(room, 32 - ptx::leading_zeros(u.terms - 1)), 0) : 0;
        FPA_ROLLED
        for (uint32_t first = 0; first < u.entries; first += launch.warps) {
            const uint32_t i = first + (warp >> shift);
            const DotJob job = {
                {u.c.at, u.c.index(i), 0}, {u.a.at, u.a.start + i * u.apart, u.a.step}, u.b, u.terms % 32, 1, 1};
            tensor_dot<W, Words, N>(e, launch.header, rounding(), job,
                                    {launch.warps, warp, 1U << shift, i < u.entries});
        }
        if (shares && shift == 0) ptx::sync_block();
    }

    // Sets `count` elements of r to operation(env, x, y, rounding), for the elements x of `source` and the first
    // element y of `other`. The last warps take the first elements, so that an update can run beside it.
    template <class Operation>
    FPA_DEVICE void apply(const Line &r, const Line &source, const Line &other, uint32_t count, Operation operation)
    {
        FPA_ROLLED
        for (uint32_t first = (launch.warps - 1 - warp) * GROUPS; first < count; first += launch.warps * GROUPS) {
            const uint32_t own = first + warp_lane() / W::LANES;
            const uint32_t i = lesser(own, count - 1);
            const auto x = e.template fetch<FORMAT_REAL>(corner(source.at), source.index(i));
            const auto y = e.template fetch<FORMAT_REAL>(corner(other.at), other.start);
            e.end_fetches();
            const Real<W> result = operation(e, e.unpack(x), e.unpack(y), rounding());
            e.store(corner(r.at), result, r.index(i), own < count);
        }
    }

    FPA_DEVICE void divide(const Line &x, const Line &divisor, uint32_t count)
    {
        apply(x, x, divisor, count, [](Environment &env, const Real<W> &a, const Real<W> &b, Rounding to) {
            return real::div(env, a, b, to);
        });
    }

    // Stores the inverse of each of `count` divisors, for real::div_by_inverse.
    FPA_DEVICE void invert(const Line &inverses, const Line &divisors, uint32_t count)
    {
        FPA_ROLLED
        for (uint32_t done = warp * GROUPS; done < count; done += launch.warps * GROUPS) {
            const uint32_t i = lesser(done + warp_lane() / W::LANES, count - 1);
            const Real<W> divisor = e.unpack(e.template fetch<FORMAT_REAL>(corner(divisors.at), divisors.index(i)));
            place to = corner(inverses.at);
            to.values = static_cast<ptx::Quad *>(to.values) + inverses.index(i) * int64_t(to.quads);
            to.headers += inverses.index(i);
            e.store(to, real::invert(e, divisor, {}));
        }
    }

    FPA_DEVICE void divide(const Line &x, const Line &divisor, const Line &inverse, uint32_t count)
    {
        apply(x, x, divisor, count, [&](Environment &env, const Real<W> &a, const Real<W> &b, Rounding to) {
            const FetchedInverse<W> fetched = {e.template fetch<FORMAT_REAL>(corner(inverse.at), inverse.start)};
            return real::div_by_inverse(env, a, b, e.unpack(fetched), to);
        });
    }

    FPA_DEVICE bool conclude(const TensorDot<N> &dot) { return dot.conclude(e, rounding()); }

    // Reports the flags of all its steps.
    FPA_DEVICE void finish() const { e.report(launch.header); }

    const leaf_launch &launch;
    const uint32_t warp;

private:
    FPA_DEVICE Rounding rounding() const { return {launch.header.prec, NEAREST_EVEN}; }

    Element<W> e;
};

// Orders the tasks of a leaf. A block draws a ticket for each task, and a task waits only for tasks with lower tickets.
// Those are running or done, so the blocks need not all be resident at once. Thread 0 makes the accesses.
class Order {
public:
    FPA_DEVICE Order(const leaf_launch &launch, uint32_t *spare) : counters(launch.counters), board(spare) {}

    // The next ticket, in thread 0. Without counters, the block takes one after another.
    FPA_DEVICE uint32_t draw()
    {
        if (!counters) return drawn++;
        return ptx::thread_index() == 0 ? uint32_t(ptx::atomic_add(counters + LEAF_TICKETS, 1)) : 0;
    }

    // Returns thread 0's `ticket` once the progress has reached its `wanted`. The whole block calls it.
    FPA_DEVICE uint32_t await(uint32_t wanted, uint32_t ticket = 0) const
    {
        if (counters && ptx::thread_index() == 0) {
            while (ptx::load_fresh(counters + LEAF_PROGRESS) < wanted) ptx::pause(20);
            ptx::fence();
            *board = ticket;
        }
        if (counters) ptx::sync_block();
        return ptx::shuffle(counters ? *board : ticket, 0, 32); // see uniform_warp
    }

    // Adds 1 to the progress, and publishes what the block stored before its last barrier.
    FPA_DEVICE void advance() const
    {
        if (!counters || ptx::thread_index() != 0) return;
        ptx::fence();
        ptx::atomic_add(counters + LEAF_PROGRESS, 1);
    }

private:
    uint64_t *const counters;
    uint32_t *const board;
    uint32_t drawn = 0;
};

} // namespace fpa::matrix

// What the kernel of a recorded loop needs besides its operations.
#pragma once

#include "launch/element.cuh"

namespace fpa {

struct FarLaunch {
    launch_header header;
    loop_header loop;

    FPA_DEVICE const place &at(int operand) const { return loop.table[operand]; }
};

// The table of places and words is in the parameter if it fits.
template <int Places>
struct NearLaunch {
    launch_header header;
    loop_header loop;
    place table[Places];

    FPA_DEVICE const place &at(int operand) const { return table[operand]; }
};

// Words fill the places from `first` on, as their two steps.
template <class Launch>
FPA_DEVICE int64_t loop_word(const Launch &launch, int first, int word)
{
    return word % 2 ? launch.at(first + word / 2).col_step : launch.at(first + word / 2).row_step;
}

template <class W>
FPA_DEVICE Real<W> unwritten()
{
    Real<W> x = {{}, 0, 0, KIND_NAN, 0};
    if (GroupOf<W>::is_top()) x.significand.top() = TOP_BIT;
    return x;
}

// A group that has left its loop goes on with the rest of its warp, and what it computes is dropped here.
template <class W>
FPA_DEVICE void commit(bool active, Real<W> &variable, const Real<W> &result)
{
    variable = real::choose(active, result, variable);
}

FPA_DEVICE void commit_flags(bool active, Environment &env, const Environment &before)
{
    env.flags = active ? env.flags : before.flags;
    env.tails = active ? env.tails : before.tails;
}

template <class W>
struct Returned {
    Real<W> result;
    uint32_t flags, tails;
};

// One copy of an operation serves all its calls with that precision and mode; or all its calls, if Prec is 0.
template <class W, auto Operation, int Prec, int Mode, class... Sources>
FPA_OUT_OF_LINE Returned<W> shared_copy(Environment env, Rounding to, Sources... sources)
{
    const Real<W> result = Operation(env, sources..., Prec == 0 ? to : Rounding{Prec, Mode});
    return {result, env.flags, env.tails};
}

template <class W, auto Operation, int Prec, int Mode, class... Sources>
FPA_DEVICE Real<W> out_of_line(Environment &env, Rounding to, const Sources &...sources)
{
    const Returned<W> returned = shared_copy<W, Operation, Prec, Mode>(env, to, sources...);
    env.flags = returned.flags;
    env.tails = returned.tails;
    return returned.result;
}

// Whether this element is still in the outer loop.
template <class W>
FPA_DEVICE bool resumes(const Element<W> &e, const loop_header &loop)
{
    return e.is_live() &&
           (loop.first_pass == 0 || !loop.stopped || !reinterpret_cast<uint8_t *>(loop.stopped + 1)[e.index]);
}

template <class W>
FPA_DEVICE void remember(const Element<W> &e, const loop_header &loop, bool active)
{
    if (!loop.stopped || !e.is_live() || !GroupOf<W>::is_bottom()) return;
    reinterpret_cast<uint8_t *>(loop.stopped + 1)[e.index] = !active;
    if (active && !*loop.stopped) ptx::atomic_or(loop.stopped, 1);
}

} // namespace fpa

// Support for the generated kernel of a recorded loop: its parameter, predicated assignment, out-of-line operations,
// and the state of breaks between launches. See docs/internals/design.md, "Recordings".
#pragma once

#include "launch/element.cuh"

namespace fpa {

// The kernel's parameter if the table of places and words is too large for it, and lies in device memory.
struct FarLaunch {
    launch_header header;
    loop_header loop;

    FPA_DEVICE const place &at(int operand) const { return loop.table[operand]; }
};

// The kernel's parameter if that table fits in it.
template <int Places>
struct NearLaunch {
    launch_header header;
    loop_header loop;
    place table[Places];

    FPA_DEVICE const place &at(int operand) const { return table[operand]; }
};

// Returns word number `word` of the table: a nested loop's count, or a slide. The words follow the operands, from place
// `first` on, and are packed two to a place, in its two strides.
template <class Launch>
FPA_DEVICE int64_t loop_word(const Launch &launch, int first, int word)
{
    return word % 2 ? launch.at(first + word / 2).col_step : launch.at(first + word / 2).row_step;
}

// NaN: the initial value of a loop's variable.
template <class W>
FPA_DEVICE Real<W> unwritten()
{
    Real<W> x = {{}, 0, 0, KIND_NAN, 0};
    if (GroupOf<W>::is_top()) x.significand.top() = TOP_BIT;
    return x;
}

// variable = result, if `active`. A group that has left its loop stays in step with the rest of its warp, and what it
// computes is dropped here.
template <class W>
FPA_DEVICE void commit(bool active, Real<W> &variable, const Real<W> &result)
{
    variable = real::choose(active, result, variable);
}

// Likewise drops the flags that an inactive group has raised since `before`.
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

// A float operation as a real function call, which keeps a long loop's compile time down. One compiled copy serves all
// calls with the same Prec and Mode. If Prec is 0 it reads both from `to`, and serves all calls.
template <class W, auto Operation, int Prec, int Mode, class... Sources>
FPA_OUT_OF_LINE Returned<W> shared_copy(Environment env, Rounding to, Sources... sources)
{
    const Real<W> result = Operation(env, sources..., Prec == 0 ? to : Rounding{Prec, Mode});
    return {result, env.flags, env.tails};
}

// Calls that copy. The environment travels by value, so the flags are copied back.
template <class W, auto Operation, int Prec, int Mode, class... Sources>
FPA_DEVICE Real<W> out_of_line(Environment &env, Rounding to, const Sources &...sources)
{
    const Returned<W> returned = shared_copy<W, Operation, Prec, Mode>(env, to, sources...);
    env.flags = returned.flags;
    env.tails = returned.tails;
    return returned.result;
}

// Whether this element is live, and did not break out of the outermost loop in an earlier launch.
template <class W>
FPA_DEVICE bool resumes(const Element<W> &e, const loop_header &loop)
{
    return e.is_live() &&
           (loop.first_pass == 0 || !loop.stopped || !reinterpret_cast<uint8_t *>(loop.stopped + 1)[e.index]);
}

// Records for the next launch whether this element is still `active`, that is, has not broken out of the outermost
// loop. See `stopped` in struct loop_header.
template <class W>
FPA_DEVICE void remember(const Element<W> &e, const loop_header &loop, bool active)
{
    if (!loop.stopped || !e.is_live() || !GroupOf<W>::is_bottom()) return;
    reinterpret_cast<uint8_t *>(loop.stopped + 1)[e.index] = !active;
    if (active && !*loop.stopped) ptx::atomic_or(loop.stopped, 1);
}

} // namespace fpa

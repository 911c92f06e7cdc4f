// What an iteration of a loop body keeps besides its variables, and how it leaves early. The user's functions pass no
// context along, so all of it is in shared memory: after the warps' scratch come each thread's words, and then a copy
// of the launch's parameter.
//
// K, here and in the other files, is the struct of settings that gpu/body/source.c writes.
#pragma once

#include "abi/body.h"
#include "slice/slice.cuh"

namespace fpa::body {

constexpr uint32_t SURVEY_STEPS = 4096;

template <class K>
struct State {
    using W = typename K::W;
    using G = GroupOf<W>;

    static FPA_DEVICE uint32_t *words() { return ptx::shared_memory() + K::THREADS / 32 * W::SCRATCH; }
    static FPA_DEVICE uint32_t &word(body_word which) { return words()[which * K::THREADS + ptx::thread_index()]; }

    static FPA_DEVICE body_launch &launch()
    {
        return *reinterpret_cast<body_launch *>(words() + BODY_WORDS * K::THREADS);
    }
    static FPA_DEVICE const body_context &context() { return launch().context; }
    static FPA_DEVICE const body_operand &operand(int k) { return launch().operands[k]; }

    static FPA_DEVICE uint64_t iteration()
    {
        const uint64_t warp = uint64_t(ptx::block_index()) * (K::THREADS / 32) + ptx::thread_index() / 32;
        return context().first + warp * context().per_warp + warp_lane() / W::LANES;
    }

    // An end of the exponent range, WORD_EMIN or WORD_EMAX. Its word holds an exponent of the kernels' range, or says
    // that it is the caller's or MPFR's widest.
    static constexpr int32_t AS_CALLER = EXPONENT_MAX + 1, WIDEST = EXPONENT_MAX + 2;
    static constexpr int64_t WIDEST_EXPONENT = (int64_t(1) << 62) - 1;

    static FPA_DEVICE int64_t range_end(body_word which)
    {
        const int32_t own = K::SETS_RANGE ? int32_t(word(which)) : AS_CALLER;
        if (own == AS_CALLER) return which == WORD_EMIN ? context().emin : context().emax;
        return own != WIDEST ? own : which == WORD_EMIN ? -WIDEST_EXPONENT : WIDEST_EXPONENT;
    }
    static FPA_DEVICE int64_t emin() { return range_end(WORD_EMIN); }
    static FPA_DEVICE int64_t emax() { return range_end(WORD_EMAX); }

    static FPA_DEVICE uint32_t flags() { return word(WORD_FLAGS) | word(WORD_INEXACT); }

    static FPA_DEVICE void set_flags(uint32_t flags)
    {
        word(WORD_FLAGS) = flags & PUBLIC_FLAGS;
        word(WORD_INEXACT) = 0;
    }

    static FPA_DEVICE void raise(uint32_t flags, bool inexact = false)
    {
        if (inexact) word(WORD_INEXACT) = INEXACT;
        if (flags) word(WORD_FLAGS) |= flags;
    }

    // Nearly every thread finds the maximum high enough already, and skips the atomic.
    static FPA_DEVICE void raise_to(uint64_t &maximum, uint64_t value)
    {
        if (value > maximum) ptx::atomic_max(&maximum, value);
    }

    // Ends the thread, and reports what the iteration has raised and used.
    [[noreturn]] static FPA_DEVICE void finish()
    {
        note_finishing();
        ptx::exit_thread();
    }

    // Ends the thread, and has the iteration done again elsewhere. So do the functions after it.
    [[noreturn]] static FPA_DEVICE void leave(leaving why = LEFT_FOR_VALUE, int detail = 0)
    {
        note_leaving(why, detail);
        ptx::exit_thread();
    }

    [[noreturn]] static FPA_DEVICE void leave_for_index(int argument, int64_t index)
    {
        note_stray(argument, index);
        ptx::exit_thread();
    }

    [[noreturn]] static FPA_DEVICE void leave_for_precision(int64_t prec)
    {
        note_precision(prec);
        ptx::exit_thread();
    }

    // `most` is a member of the report.
    [[noreturn]] static FPA_DEVICE void leave_for_more(uint64_t &most, uint64_t needed)
    {
        raise_to(most, needed);
        leave(LEFT_FOR_MORE);
    }

    // A survey computes nothing, so it must stop before a value steers it or a result is stored.
    static FPA_DEVICE void end_survey()
    {
        if constexpr (K::SURVEY) finish();
    }

    // Nor can it tell whether a loop would end, so it gives up after some steps.
    static FPA_DEVICE void count_step()
    {
        if constexpr (K::SURVEY)
            if (++word(WORD_STEPS) > SURVEY_STEPS) finish();
    }

    static FPA_DEVICE void note_write()
    {
        end_survey();
        word(WORD_WROTE) = 1;
    }

private:
    static FPA_OUT_OF_LINE void note_finishing()
    {
        if (!G::is_bottom()) return;
        body_report &report = *context().report;
        if (flags() & ~report.flags) ptx::atomic_or(&report.flags, flags());
        raise_to(report.widest, word(WORD_WIDEST));
        if (K::SURVEY) count_precision(word(WORD_WIDEST));
    }

    static FPA_DEVICE void count_precision(uint32_t prec)
    {
        const int size = 32 - ptx::leading_zeros(greater(prec, 1U) - 1);
        ptx::atomic_add(&context().report->class_count[size], 1);
        raise_to(context().report->class_widest[size], prec);
    }

    static FPA_OUT_OF_LINE void note_leaving(leaving why, int detail)
    {
        if (!G::is_bottom()) return;
        body_report &report = *context().report;
        if (K::SURVEY) return count_precision(word(WORD_WIDEST));
        context().states[iteration()] = why == LEFT_FOR_MORE ? ITERATION_NEEDS_MORE : ITERATION_FOR_HOST;
        ptx::atomic_add(&report.left, 1);
        if (why == LEFT_FOR_MORE) ptx::atomic_add(&report.needy, 1);
        if (word(WORD_WROTE)) ptx::atomic_add(&report.left_after_writing, 1);
        raise_to(report.cause, uint64_t(why) << DETAIL_BITS | uint32_t(detail));
    }

    static FPA_OUT_OF_LINE void note_stray(int argument, int64_t index)
    {
        body_report &report = *context().report;
        if (G::is_bottom() && ptx::atomic_add(&report.strays, 1) == 0) {
            report.stray_iteration = iteration();
            report.stray_index = index;
            report.stray_argument = argument;
        }
        note_leaving(LEFT_FOR_INDEX, argument);
    }

    static FPA_OUT_OF_LINE void note_precision(int64_t prec)
    {
        const bool possible = prec > 1 && prec <= BODY_PREC_MAX;
        if (possible && G::is_bottom()) count_precision(uint32_t(prec));
        note_leaving(possible ? LEFT_FOR_MORE : LEFT_FOR_VALUE, 0);
    }
};

} // namespace fpa::body

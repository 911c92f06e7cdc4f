// What a translated body calls for its plain C, under the name Run: stores, subscripts, variable-length arrays and
// recursion. Also the start of its kernel, and its arguments.
#pragma once

#include "body/complex.cuh"

namespace fpa::body {

template <class K>
class Run {
    using S = State<K>;
    using N = Numbers<K>;

public:
    static constexpr uint64_t FRAME_BYTES = K::FRAME_BYTES;

    [[noreturn]] static FPA_DEVICE void leave() { S::leave(); }

    static FPA_DEVICE int set_literal(Number<typename K::W> *r, int literal, int rnd)
    {
        Arithmetic<K, Rounded>::set_constant(r, NAMED_CONSTANTS + literal, rnd);
        return 0;
    }

    // ---- Stores ----

    template <class T>
    class Target {
    public:
        FPA_DEVICE explicit Target(T &its_place) : place(its_place) {}

        // NOLINTNEXTLINE(misc-unconventional-assign-operator): as in C, an assignment is a value
        FPA_DEVICE T operator=(T value) const
        {
            const uint64_t offset = uint64_t(&place) - S::context().block;
            if (offset < S::context().block_bytes) {
                if (offset < S::context().input_bytes) S::leave(LEFT_WRITING_INPUT, holder_of(uint64_t(&place)));
                S::note_write();
            }
            N::share_store([&] { place = value; });
            return value;
        }

#define FPA_COMPOUND(op)                                                                                               \
    template <class U>                                                                                                 \
    FPA_DEVICE T operator op(U operand) const                                                                          \
    {                                                                                                                  \
        T value = place;                                                                                               \
        value op operand;                                                                                              \
        return *this = value;                                                                                          \
    }
        // clang-format off
        FPA_COMPOUND(+=) FPA_COMPOUND(-=) FPA_COMPOUND(*=) FPA_COMPOUND(/=) FPA_COMPOUND(%=)
        FPA_COMPOUND(&=) FPA_COMPOUND(|=) FPA_COMPOUND(^=) FPA_COMPOUND(<<=) FPA_COMPOUND(>>=)
        // clang-format on
#undef FPA_COMPOUND

                FPA_DEVICE T
                operator++() const
        {
            return *this += 1;
        }
        FPA_DEVICE T operator--() const
        {
            return *this -= 1;
        }
        // NOLINTNEXTLINE(cert-dcl21-cpp): T is a plain value
        FPA_DEVICE T operator++(int) const
        {
            return after_adding(1);
        }
        // NOLINTNEXTLINE(cert-dcl21-cpp): T is a plain value
        FPA_DEVICE T operator--(int) const
        {
            return after_adding(-1);
        }

    private:
        FPA_DEVICE T after_adding(int step) const
        {
            const T old = place;
            *this += step;
            return old;
        }

        T &place;
    };

    template <class T>
    static FPA_DEVICE Target<T> target(T &place)
    {
        return Target<T>(place);
    }

    // ---- Subscripts ----

    template <class Base, class Index>
    static FPA_DEVICE auto &at(Base &&base, Index index)
    {
        if constexpr (K::CHECKS_INDICES) check(base, int64_t(index), 1);
        return base[index];
    }

    template <class Base, class Index>
    static FPA_DEVICE auto &at_or_end(Base &&base, Index index)
    {
        if constexpr (K::CHECKS_INDICES) check(base, int64_t(index), 0);
        return base[index];
    }

    // ---- The stack ----

    // Variable-length arrays are stacked in an arena of the kernel's frame. Each follows a quad that holds its size.
    class Frame {
    public:
        FPA_DEVICE Frame() : used(S::word(WORD_ARENA_USED)) {}
        FPA_DEVICE ~Frame() { S::word(WORD_ARENA_USED) = used; }
        Frame(const Frame &) = delete;
        Frame &operator=(const Frame &) = delete;

        static FPA_DEVICE void *take(uint64_t bytes)
        {
            if (bytes > ONES / 2) S::leave();
            const uint32_t first = S::word(WORD_ARENA_USED);
            const uint32_t end = first + 16 + uint32_t(bytes + 15) / 16 * 16;
            if (end > K::ARENA_BYTES) S::leave_for_more(S::context().report->arena_bytes, end);
            if (K::SURVEY) S::raise_to(S::context().report->arena_bytes, end);
            S::word(WORD_ARENA_USED) = end;
            if (K::CHECKS_INDICES) *static_cast<uint32_t *>(ptx::from_stack_address(arena() + first)) = uint32_t(bytes);
            return ptx::from_stack_address(arena() + first + 16);
        }

    private:
        uint32_t used;
    };

    static FPA_DEVICE void check_stack()
    {
        ptx::Quad here;
        if (int64_t(arena() - ptx::to_stack_address(&here)) > K::STACK_BYTES) S::leave();
    }

    // ---- The kernel ----

    // Returns whether this thread has an iteration. `arena` is in the kernel's frame.
    static FPA_DEVICE bool begin(const body_launch &launch, ptx::Quad *arena)
    {
        constexpr int WORDS = int(sizeof(body_context) + K::ARGUMENTS * sizeof(body_operand)) / 4;
        FPA_ROLLED
        for (int k = int(ptx::thread_index()); k < WORDS; k += K::THREADS)
            reinterpret_cast<uint32_t *>(&S::launch())[k] = reinterpret_cast<const uint32_t *>(&launch)[k];
        FPA_UNROLL
        for (int k = 0; k < WORD_ARENA; k++) S::word(body_word(k)) = 0;
        if constexpr (K::SETS_RANGE) S::word(WORD_EMIN) = S::word(WORD_EMAX) = S::AS_CALLER;
        if constexpr (K::ARENA_BYTES > 0) {
            S::word(WORD_ARENA) = uint32_t(ptx::to_stack_address(arena));
            S::word(WORD_ARENA_HIGH) = uint32_t(ptx::to_stack_address(arena) >> 32);
        }
        ptx::sync_block();
        return warp_lane() / K::W::LANES < launch.context.per_warp && S::iteration() < launch.context.end &&
               launch.context.states[S::iteration()] == ITERATION_PENDING;
    }

    // Becomes a pointer of any type, as C's void * does.
    struct Pointer {
        void *address;

        template <class T>
        FPA_DEVICE operator T *() const
        {
            return static_cast<T *>(address);
        }
    };

    struct Record {
        const void *address;

        template <class T>
        FPA_DEVICE operator T() const
        {
            return *static_cast<const T *>(address);
        }
    };

    static FPA_DEVICE Pointer floats(int k)
    {
        return {reinterpret_cast<void *>(N::address_of(k))};
    }

private:
    static FPA_DEVICE uint64_t arena()
    {
        return join(S::word(WORD_ARENA_HIGH), S::word(WORD_ARENA));
    }

    // The argument of plain data that an address is in or at the end of, or else NO_ARGUMENT.
    static FPA_OUT_OF_LINE int holder_of(uint64_t address)
    {
        for (int k = 0; k < K::ARGUMENTS; k++)
            if (K::DATA >> k & 1 && address - uint64_t(S::operand(k).values) <= S::operand(k).count) return k;
        return NO_ARGUMENT;
    }

    // `needed` elements must lie in the array from base[index] on. An argument's floats are checked when they are used.
    template <class T, uint64_t Length>
    static FPA_DEVICE void check(T (&/*base*/)[Length], int64_t index, int needed)
    {
        if (index < 0 || uint64_t(index) + needed > Length) S::leave_for_index(NO_ARGUMENT, index);
    }

    template <class T>
    static FPA_DEVICE void check(T *const &base, int64_t index, int needed)
    {
        if (uint64_t(base) >> 52 == 0) check_bytes(uint64_t(base), index, sizeof *base, needed);
    }

    static FPA_OUT_OF_LINE void check_bytes(uint64_t base, int64_t index, int64_t size, int needed)
    {
        const auto require = [&](int argument, uint64_t first, uint64_t bytes) {
            const int64_t at = int64_t(base - first) + index * size;
            if (index >> 40 != index >> 63 || at < 0 || uint64_t(at + needed * size) > bytes)
                S::leave_for_index(argument, int64_t(base - first) / size + index);
        };
        if (base - S::context().block < S::context().block_bytes) {
            const int k = holder_of(base);
            if (k == NO_ARGUMENT) S::leave_for_index(k, NO_INDEX);
            require(k, uint64_t(S::operand(k).values), S::operand(k).count);
        }
        for (uint32_t used = 0; K::ARENA_BYTES > 0 && used < S::word(WORD_ARENA_USED);) {
            const uint32_t *bytes = static_cast<uint32_t *>(ptx::from_stack_address(arena() + used));
            if (base - uint64_t(bytes + 4) <= *bytes) require(NO_ARGUMENT, uint64_t(bytes + 4), *bytes);
            used += 16 + (*bytes + 15) / 16 * 16;
        }
    }
};

} // namespace fpa::body

// The names that a translated body uses, for the namespace that it stands in. X is for the forms of gpu/body/calls.c.
#define FPA_BODY_NAMES(K)                                                                                              \
    using Run = fpa::body::Run<K>;                                                                                     \
    using __mpfr_struct = fpa::body::Number<K::W>;                                                                     \
    using X = const __mpfr_struct *;                                                                                   \
    using __mpc_struct = fpa::body::ComplexNumber<K::W>;

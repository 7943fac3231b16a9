/* Atomics and fences. One host thread runs everything, so they need no lock; they are the points at
 * which a thread may lose its turn. */
#pragma once

#include <emulator/scheduler.h>

#include <type_traits>

namespace emulator {

template <class T>
struct Identity {
    using Type = T;
};

/* Keeps an operand out of template argument deduction, so that atomicAdd(unsigned *, 1) works. */
template <class T>
using Operand = typename Identity<T>::Type;

__attribute__((no_sanitize("thread"))) inline void offer_turn(Space space) {
    if (--running.until_preemption[space] <= 0) follow(preempt(space));
}

template <class T, class Update>
T atomically(T *address, Update update) {
    const auto place = reinterpret_cast<uintptr_t>(address);
    const bool is_shared = place >= running.shared_begin && place < running.shared_end;
    const Space space = is_shared ? shared_space : global_space;
    offer_turn(space);
    if (running.checks_races) note_atomic(address);
    T before;
    __atomic_load(address, &before, __ATOMIC_RELAXED);
    T after = update(before);
    __atomic_store(address, &after, __ATOMIC_RELAXED);
    offer_turn(space);
    return before;
}

template <class T>
T wrapping_add(T a, T b) {
    return a + b;
}
inline int wrapping_add(int a, int b) { return static_cast<int>(unsigned(a) + unsigned(b)); }

template <class Format>
struct ShortFloat;

/* The types that CUDA has each atomic for. int64_t and uint64_t are `long`, which none takes. */
template <class T, class... Types>
constexpr bool is_one_of = (std::is_same_v<T, Types> || ...);
template <class T>
constexpr bool has_add = is_one_of<T, int, unsigned, unsigned long long, float, double>;
template <class Format>
inline constexpr bool has_add<ShortFloat<Format>> = true;
template <class T>
constexpr bool has_sub = is_one_of<T, int, unsigned>;
template <class T>
constexpr bool has_exchange = is_one_of<T, int, unsigned, unsigned long long, float> ||
                              sizeof(T) == 16;
template <class T>
constexpr bool has_min_or_bitwise = is_one_of<T, int, unsigned, long long, unsigned long long>;
template <class T>
constexpr bool has_increment = is_one_of<T, unsigned>;
template <class T>
constexpr bool has_cas = is_one_of<T, int, unsigned, unsigned long long, unsigned short> ||
                         sizeof(T) == 16;

} // namespace emulator

/* Any other type still works here, with a warning. */
/* NOLINTBEGIN(bugprone-macro-parentheses): the arguments are names and parameter lists. */
#define EMULATOR_ATOMIC_OVERLOADS(name, exists, result, ...)                                       \
    template <class T, std::enable_if_t<emulator::exists<T>, int> = 0>                             \
    T name(T *address, __VA_ARGS__) {                                                              \
        return emulator::atomically(address, [=]([[maybe_unused]] T old) -> T { return result; }); \
    }                                                                                              \
    template <class T, std::enable_if_t<!emulator::exists<T>, int> = 0>                            \
    [[deprecated("CUDA has no " #name " for this type, so nvcc will refuse it")]] T name(          \
        T *address, __VA_ARGS__) {                                                                 \
        return emulator::atomically(address, [=]([[maybe_unused]] T old) -> T { return result; }); \
    }
#define EMULATOR_ATOMIC(name, exists, result, ...)                                                 \
    EMULATOR_ATOMIC_OVERLOADS(name, exists, result, ##__VA_ARGS__, emulator::Operand<T> value)     \
    EMULATOR_ATOMIC_OVERLOADS(name##_block, exists, result, ##__VA_ARGS__,                         \
                              emulator::Operand<T> value)
/* NOLINTEND(bugprone-macro-parentheses) */
EMULATOR_ATOMIC(atomicAdd, has_add, emulator::wrapping_add(old, value))
EMULATOR_ATOMIC(atomicSub, has_sub, static_cast<T>(unsigned(old) - unsigned(value)))
EMULATOR_ATOMIC(atomicExch, has_exchange, value)
EMULATOR_ATOMIC(atomicMin, has_min_or_bitwise, value < old ? value : old)
EMULATOR_ATOMIC(atomicMax, has_min_or_bitwise, old < value ? value : old)
EMULATOR_ATOMIC(atomicAnd, has_min_or_bitwise, (old & value))
EMULATOR_ATOMIC(atomicOr, has_min_or_bitwise, old | value)
EMULATOR_ATOMIC(atomicXor, has_min_or_bitwise, old ^ value)
EMULATOR_ATOMIC(atomicInc, has_increment, old >= value ? 0 : old + 1)
EMULATOR_ATOMIC(atomicDec, has_increment, old == 0 || old > value ? value : old - 1)
EMULATOR_ATOMIC(atomicCAS, has_cas, old == expected ? value : old, emulator::Operand<T> expected)
#undef EMULATOR_ATOMIC
#undef EMULATOR_ATOMIC_OVERLOADS

inline void __threadfence_block() {
    emulator::note_fence();
    emulator::offer_turn(emulator::shared_space);
}

inline void __threadfence() {
    emulator::note_fence();
    emulator::offer_turn(emulator::global_space);
}

inline void __threadfence_system() { __threadfence(); }

/* Atomics and fences. One host thread runs everything, so they need no lock; they are the points at
 * which a thread may lose its turn. */
#pragma once

#include <emulator/scheduler.h>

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

} // namespace emulator

/* NOLINTBEGIN(bugprone-macro-parentheses): the first argument is a name. */
#define EMULATOR_ATOMIC(name, result)                                                              \
    template <class T>                                                                             \
    T name(T *address, emulator::Operand<T> value) {                                               \
        return emulator::atomically(address, [=]([[maybe_unused]] T old) -> T { return result; }); \
    }                                                                                              \
    template <class T>                                                                             \
    T name##_block(T *address, emulator::Operand<T> value) {                                       \
        return name(address, value);                                                               \
    }
/* NOLINTEND(bugprone-macro-parentheses) */
EMULATOR_ATOMIC(atomicAdd, emulator::wrapping_add(old, value))
EMULATOR_ATOMIC(atomicSub, static_cast<T>(unsigned(old) - unsigned(value)))
EMULATOR_ATOMIC(atomicExch, value)
EMULATOR_ATOMIC(atomicMin, value < old ? value : old)
EMULATOR_ATOMIC(atomicMax, old < value ? value : old)
EMULATOR_ATOMIC(atomicAnd, (old & value))
EMULATOR_ATOMIC(atomicOr, old | value)
EMULATOR_ATOMIC(atomicXor, old ^ value)
EMULATOR_ATOMIC(atomicInc, old >= value ? 0 : old + 1)
EMULATOR_ATOMIC(atomicDec, old == 0 || old > value ? value : old - 1)
#undef EMULATOR_ATOMIC

template <class T>
T atomicCAS(T *address, emulator::Operand<T> expected, emulator::Operand<T> value) {
    return emulator::atomically(address, [=](T old) { return old == expected ? value : old; });
}

template <class T>
T atomicCAS_block(T *address, emulator::Operand<T> expected, emulator::Operand<T> value) {
    return atomicCAS(address, expected, value);
}

inline void __threadfence_block() {
    emulator::note_fence();
    emulator::offer_turn(emulator::shared_space);
}

inline void __threadfence() {
    emulator::note_fence();
    emulator::offer_turn(emulator::global_space);
}

inline void __threadfence_system() { __threadfence(); }

/* Barriers and warp collectives. Each takes the caller's line as a hidden last argument. */
#pragma once

#include <emulator/scheduler.h>

#define EMULATOR_INLINE __attribute__((always_inline)) inline
#define EMULATOR_SITE emulator::Site site = emulator::Site::here()

namespace emulator {

EMULATOR_INLINE uint64_t collective(Collective kind, unsigned mask, uint64_t value, Site site,
                                    unsigned source = 0) {
    follow(arrive_in_warp(value, mask, kind, source, site));
    return running.warp_result;
}

template <class T>
EMULATOR_INLINE uint64_t bits_of(T value) {
    static_assert(sizeof(T) <= sizeof(uint64_t), "a warp exchanges at most 8 bytes a lane");
    uint64_t bits = 0;
    __builtin_memcpy(&bits, &value, sizeof value);
    return bits;
}

template <class T>
EMULATOR_INLINE T shuffle(unsigned mask, T value, unsigned source, Site site) {
    const uint64_t bits = collective(Collective::shuffle, mask, bits_of(value), site, source);
    __builtin_memcpy(static_cast<void *>(&value), &bits, sizeof value);
    return value;
}

/* The bounds of the running lane's group of `width` lanes. */
inline unsigned first_lane(int width) { return running.lane & (32 - width) & 31; }
inline unsigned last_lane(int width) { return first_lane(width) | ((width - 1) & 31); }

inline unsigned lane_or_own(unsigned lane, int width) {
    return lane <= last_lane(width) ? lane : running.lane;
}

} // namespace emulator

EMULATOR_INLINE void __syncthreads(EMULATOR_SITE) {
    emulator::follow(emulator::arrive_at_barrier(false, site));
}

EMULATOR_INLINE int __syncthreads_count(int predicate, EMULATOR_SITE) {
    emulator::follow(emulator::arrive_at_barrier(predicate != 0, site));
    return static_cast<int>(emulator::running.barrier_votes);
}

EMULATOR_INLINE int __syncthreads_or(int predicate, EMULATOR_SITE) {
    return __syncthreads_count(predicate, site) != 0;
}

EMULATOR_INLINE int __syncthreads_and(int predicate, EMULATOR_SITE) {
    return __syncthreads_count(!predicate, site) == 0;
}

EMULATOR_INLINE void __syncwarp(unsigned mask = ~0U, EMULATOR_SITE) {
    emulator::collective(emulator::Collective::sync, mask, 0, site);
}

/* CUDA promises no convergence, and here there is none. */
inline unsigned __activemask() { return 1U << emulator::running.lane; }

template <class T>
EMULATOR_INLINE T __shfl_sync(unsigned mask, T value, int lane, int width = 32, EMULATOR_SITE) {
    const unsigned source = emulator::first_lane(width) | (lane & (width - 1) & 31);
    return emulator::shuffle(mask, value, source, site);
}

template <class T>
EMULATOR_INLINE T __shfl_up_sync(unsigned mask, T value, unsigned delta, int width = 32,
                                 EMULATOR_SITE) {
    const unsigned lane = emulator::running.lane;
    const bool inside = lane >= emulator::first_lane(width) + (delta & 31);
    return emulator::shuffle(mask, value, inside ? lane - (delta & 31) : lane, site);
}

template <class T>
EMULATOR_INLINE T __shfl_down_sync(unsigned mask, T value, unsigned delta, int width = 32,
                                   EMULATOR_SITE) {
    const unsigned source = emulator::running.lane + (delta & 31);
    return emulator::shuffle(mask, value, emulator::lane_or_own(source, width), site);
}

template <class T>
EMULATOR_INLINE T __shfl_xor_sync(unsigned mask, T value, int flip, int width = 32, EMULATOR_SITE) {
    const unsigned source = emulator::running.lane ^ (flip & 31);
    return emulator::shuffle(mask, value, emulator::lane_or_own(source, width), site);
}

EMULATOR_INLINE unsigned __ballot_sync(unsigned mask, int predicate, EMULATOR_SITE) {
    return emulator::collective(emulator::Collective::ballot, mask, predicate != 0, site);
}

EMULATOR_INLINE int __any_sync(unsigned mask, int predicate, EMULATOR_SITE) {
    return __ballot_sync(mask, predicate, site) != 0;
}

EMULATOR_INLINE int __all_sync(unsigned mask, int predicate, EMULATOR_SITE) {
    return __ballot_sync(mask, !predicate, site) == 0;
}

EMULATOR_INLINE int __uni_sync(unsigned mask, int predicate, EMULATOR_SITE) {
    return __any_sync(mask, predicate, site) == __all_sync(mask, predicate, site);
}

template <class T>
EMULATOR_INLINE unsigned __match_any_sync(unsigned mask, T value, EMULATOR_SITE) {
    return emulator::collective(emulator::Collective::match, mask, emulator::bits_of(value), site);
}

template <class T>
EMULATOR_INLINE unsigned __match_all_sync(unsigned mask, T value, int *same, EMULATOR_SITE) {
    const unsigned peers = __match_any_sync(mask, value, site);
    *same = peers == __ballot_sync(mask, 1, site);
    return *same ? peers : 0;
}

/* Values travel widened to 64 bits by their own sign, so one comparison serves both types. */
#define EMULATOR_REDUCTION(T, name, kind)                                                          \
    EMULATOR_INLINE T name(unsigned mask, T value, EMULATOR_SITE) {                                \
        return static_cast<T>(                                                                     \
            emulator::collective(emulator::Collective::kind, mask, value, site));                  \
    }
EMULATOR_REDUCTION(int, __reduce_add_sync, add)
EMULATOR_REDUCTION(int, __reduce_min_sync, min)
EMULATOR_REDUCTION(int, __reduce_max_sync, max)
EMULATOR_REDUCTION(unsigned, __reduce_add_sync, add)
EMULATOR_REDUCTION(unsigned, __reduce_min_sync, min)
EMULATOR_REDUCTION(unsigned, __reduce_max_sync, max)
EMULATOR_REDUCTION(unsigned, __reduce_and_sync, bit_and)
EMULATOR_REDUCTION(unsigned, __reduce_or_sync, bit_or)
EMULATOR_REDUCTION(unsigned, __reduce_xor_sync, bit_xor)
#undef EMULATOR_REDUCTION

EMULATOR_INLINE void __nanosleep(unsigned, EMULATOR_SITE) {
    emulator::follow(emulator::spin(site));
}

[[noreturn]] inline void __trap(EMULATOR_SITE) { emulator::trap(site); }

#undef EMULATOR_SITE
#undef EMULATOR_INLINE

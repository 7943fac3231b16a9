/* The scheduler's state.
 *
 * The host's own stack picks a resident block (grid.cpp). That block's threads then hand over to
 * one another directly (threads.cpp, warps.cpp) until it finishes, is preempted or can only spin.
 * Sets of lanes and of warps are 32-bit masks, so picking a thread and opening a barrier are cheap.
 */
#pragma once

#include "device.h"
#include "sanitizers.h"
#include "shared_memory.h"
#include "stacks.h"

#include <emulator/control.h>

#pragma GCC visibility push(hidden)
namespace emulator {

struct alignas(64) Thread {
    Context context;
    Stack *stack;
    Site site; /* where it waits */
    /* Its part in a warp collective. */
    uint64_t value, result;
    unsigned mask;
    Collective kind;
    uint8_t source;
};

struct Warp {
    uint32_t alive, started;
    uint32_t ready, meeting, spinning; /* any other lane is running or at the barrier */
    unsigned index;
    Thread lanes[warp_lanes];
};

struct Block {
    uint3 index;
    uint32_t ready_warps; /* the running warp stays in it until it has no ready lane */
    unsigned alive, at_barrier, votes, last_votes, barriers_passed;
    Site barrier_site;
    unsigned preemptions, shared_preemptions, turns_to_miss;
    bool begun, has_spinners, has_fenced;
    char start_token, end_token, barrier_tokens[2]; /* addresses for release() and acquire() */
    Warp warps[max_block_threads / warp_lanes];
    SharedMemory shared;
};

/* Why a block gave its turn back to the host. */
enum class Pause { stuck, preempted, faulted };

struct Machine {
    Block *block;
    Warp *warp;
    Thread *thread; /* null while the host runs */
    Context host;
    Pause pause;
    bool observed; /* by a sanitizer that must hear of each switch */
    unsigned warp_count;
    void (*body)(const void *closure);
    const void *closure;
    uint64_t idle_spins; /* since a thread last finished or passed a barrier */
    emulator_schedule schedule;
    emulator_counters counters;
    uint64_t random;
    uint3 thread_indices[max_block_threads];
};

extern Machine machine;

/* The writable names of threadIdx, blockIdx, blockDim and gridDim. */
extern uint3 thread_index __asm__("emulator_thread_index");
extern uint3 block_index __asm__("emulator_block_index");
extern dim3 block_shape __asm__("emulator_block_shape");
extern dim3 grid_shape __asm__("emulator_grid_shape");

/* The high bits of Knuth's 64-bit congruential generator, scaled to [0, bound). */
inline uint32_t random_below(uint32_t bound) {
    machine.random = machine.random * 6364136223846793005U + 1442695040888963407U;
    return (machine.random >> 32) * bound >> 32;
}

inline unsigned lowest(uint32_t set) { return __builtin_ctz(set); }

inline unsigned choose(uint32_t set, emulator_order order) {
    if (order == EMULATOR_FORWARD) return lowest(set);
    if (order == EMULATOR_REVERSE) return 31 - __builtin_clz(set);
    const unsigned turn = random_below(32);
    return (lowest(set >> turn | set << (-turn & 31)) + turn) & 31;
}

/* Makes a ready thread of the block the running one, and returns false if there is none. A warp
 * keeps the turn for as long as it can: that is kind to the cache, and cruel to missing barriers.
 */
__attribute__((always_inline)) inline bool pick_thread(emulator_order order) {
    Warp *warp = machine.warp;
    if (!warp->ready) {
        Block &block = *machine.block;
        block.ready_warps &= ~(1U << warp->index);
        if (!block.ready_warps) return false;
        machine.warp = warp = &block.warps[choose(block.ready_warps, order)];
    }
    const unsigned lane = choose(warp->ready, order);
    warp->ready &= ~(1U << lane);
    machine.thread = &warp->lanes[lane];
    running.lane = lane;
    running.warp_result = machine.thread->result;
    thread_index = machine.thread_indices[warp->index * warp_lanes + lane];
    return true;
}

inline bool has_started() { return machine.warp->started >> running.lane & 1; }

/* The slow ways on from `from`: to the picked thread, which may be new, or to the host. */
Handover switch_to_picked(Thread *from);
Handover switch_to_host(Thread *from, Pause pause);

/* Passes the turn on from the running thread, which has just joined a set. */
__attribute__((always_inline)) inline Handover
pass_turn(emulator_order order = machine.schedule.threads) {
    Thread *from = machine.thread;
    if (!pick_thread(order)) return switch_to_host(from, Pause::stuck);
    if (machine.thread == from) return {};
    if (!has_started() || machine.observed) return switch_to_picked(from);
    return {machine.thread->context, &from->context};
}

/* Ends the launch from a thread, after report(). */
[[noreturn]] void abandon_launch();

/* Runs the block from the host until it pauses. */
Pause take_turn(Block &block);

void wake_spinners(Block &block);

/* Completes any collective that was waiting only for a lane that has now exited. */
void recheck_collectives(Warp &warp);

} // namespace emulator
#pragma GCC visibility pop

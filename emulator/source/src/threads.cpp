/* The life of a thread within its block: start, barriers, spins, preemption and exit. */
#include "machine.h"

#include <stdlib.h>
#include <string.h>

namespace emulator {

extern "C" Context make_fcontext(void *top, size_t bytes, void (*entry)(Transfer));

namespace {

/* Far more than any wait that ends, and a fraction of a second. */
constexpr uint64_t deadlock_spins = 1 << 22;

void open_barrier(Block &block) {
    block.ready_warps = 0;
    for (unsigned i = 0; i < machine.warp_count; i++) {
        block.warps[i].ready = block.warps[i].alive;
        block.ready_warps |= uint32_t(block.warps[i].alive != 0) << i;
    }
    running.barrier_votes = block.last_votes = block.votes;
    block.at_barrier = block.votes = 0;
    block.barriers_passed++;
    machine.idle_spins = 0;
    machine.warp = &block.warps[choose(block.ready_warps, machine.schedule.threads)];
}

/* As on a GPU, barriers and collectives do not wait for threads that have exited. */
void exit_thread() {
    Block &block = *machine.block;
    Warp &warp = *machine.warp;
    if (machine.observed) {
        release(&block.end_token);
        release(&block.barrier_tokens[block.barriers_passed % 2]);
    }
    machine.idle_spins = 0;
    warp.alive &= ~(1U << running.lane);
    if (warp.meeting) recheck_collectives(warp);
    if (--block.alive && block.at_barrier == block.alive) open_barrier(block);
}

void start_on(Stack *stack) {
    machine.warp->started |= 1U << running.lane;
    machine.thread->stack = stack;
}

/* A thread that never waits needs no stack of its own: the next one starts on the same. Only
 * ThreadSanitizer needs them kept apart, until the block ends. With no thread to start, the loop
 * rests in the pool, because resuming a context is cheaper than making one. */
[[noreturn]] void run_threads(Transfer transfer) {
    *static_cast<Context *>(transfer.data) = transfer.from;
    Thread resting{};
    Stack *stack = resting.stack = machine.thread->stack;
    stack->resting = &resting.context;
    enter_observed(stack);
    for (;;) {
        acquire(&machine.block->start_token);
        machine.body(machine.closure);
        exit_thread();
        const bool picked = pick_thread(machine.schedule.threads);
        if (picked && !has_started() && !running.checks_races) {
            start_on(stack);
            continue;
        }
        if (!running.checks_races) return_stack(stack);
        follow(picked ? switch_to_picked(&resting) : switch_to_host(&resting, Pause::stuck));
    }
}

void start_picked() {
    Stack *stack = take_stack();
    if (running.checks_races && !stack->fiber) stack->fiber = spawn_fiber();
    start_on(stack);
    machine.thread->context =
        stack->resting ? *stack->resting
                       : make_fcontext(stack->bottom + stack->bytes, stack->bytes, run_threads);
}

Handover hand_over(Thread *from, Thread *to) {
    const Handover handover = {to ? to->context : machine.host,
                               from ? &from->context : &machine.host};
    if (!machine.observed) return handover;
    switch_observed(handover, from ? from->stack : nullptr, to ? to->stack : nullptr);
    return {};
}

/* Early atomics publish and acquire, so nearly each is a chance for another block. A block that has
 * made many is counting, and is left alone for longer and longer. */
int preemption_gap(const Block &block, Space space) {
    if (space == shared_space) return 1 + random_below(block.shared_preemptions < 8 ? 16 : 1024);
    return 1 + random_below(block.preemptions < 1024 ? 2 + block.preemptions / 4 : 256);
}

__attribute__((noinline)) void check_same_barrier(const Block &block, Site site) {
    const Site first = block.barrier_site;
    if (site.line == first.line && strcmp(site.file, first.file) == 0) return;
    report(
        cudaErrorLaunchFailure, site,
        "divergent barrier: thread (%u,%u,%u) of block (%u,%u,%u) waits here, and others at %s:%d",
        thread_index.x, thread_index.y, thread_index.z, block_index.x, block_index.y, block_index.z,
        file_name(first), first.line);
    abandon_launch();
}

Handover join_barrier(Block &block) {
    if (++block.at_barrier == block.alive) open_barrier(block);
    return pass_turn();
}

/* Two tokens take turns, because a fast thread reaches the next barrier before a slow one has left
 * this one. */
__attribute__((noinline)) Handover join_barrier_observed(Block &block) {
    const char *token = &block.barrier_tokens[block.barriers_passed % 2];
    release(token);
    follow(join_barrier(block));
    acquire(token);
    return {};
}

} // namespace

Handover switch_to_picked(Thread *from) {
    if (!has_started()) start_picked();
    return hand_over(from, machine.thread);
}

Handover switch_to_host(Thread *from, Pause pause) {
    machine.pause = pause;
    machine.thread = nullptr;
    return hand_over(from, nullptr);
}

void abandon_launch() {
    follow(switch_to_host(machine.thread, Pause::faulted));
    abort();
}

Pause take_turn(Block &block) {
    const emulator_order order = block.begun ? EMULATOR_SHUFFLED : machine.schedule.threads;
    block.begun = true;
    machine.block = &block;
    machine.warp = &block.warps[choose(block.ready_warps, order)];
    block_index = block.index;
    running.barrier_votes = block.last_votes;
    running.shared_begin = block.shared.begin();
    running.shared_end = block.shared.end();
    running.until_preemption[global_space] = preemption_gap(block, global_space);
    running.until_preemption[shared_space] = preemption_gap(block, shared_space);
    pick_thread(order);
    follow(switch_to_picked(nullptr));
    return machine.pause;
}

Handover arrive_at_barrier(bool vote, Site site) {
    Block &block = *machine.block;
    if (block.at_barrier == 0) {
        block.barrier_site = site;
    } else if (site.line != block.barrier_site.line || site.file != block.barrier_site.file) {
        check_same_barrier(block, site);
    }
    block.votes += vote;
    return machine.observed ? join_barrier_observed(block) : join_barrier(block);
}

Handover spin(Site site) {
    machine.counters.spins++;
    if (++machine.idle_spins > deadlock_spins) {
        report(cudaErrorLaunchFailure, site,
               "deadlock: block (%u,%u,%u) spins here, and no resident block makes progress (CUDA "
               "does not promise that a block with a lower index has started)",
               block_index.x, block_index.y, block_index.z);
        abandon_launch();
    }
    machine.warp->spinning |= 1U << running.lane;
    machine.block->has_spinners = true;
    return pass_turn();
}

void wake_spinners(Block &block) {
    if (!block.has_spinners) return;
    block.has_spinners = false;
    for (unsigned i = 0; i < machine.warp_count; i++) {
        Warp &warp = block.warps[i];
        warp.ready |= warp.spinning;
        warp.spinning = 0;
        block.ready_warps |= uint32_t(warp.ready != 0) << i;
    }
}

Handover preempt(Space space) {
    Block &block = *machine.block;
    machine.counters.preemptions++;
    machine.warp->ready |= 1U << running.lane;
    wake_spinners(block);
    if (space == global_space) {
        block.preemptions++;
        return switch_to_host(machine.thread, Pause::preempted);
    }
    block.shared_preemptions++;
    running.until_preemption[space] = preemption_gap(block, space);
    machine.warp = &block.warps[choose(block.ready_warps, EMULATOR_SHUFFLED)];
    return pass_turn(EMULATOR_SHUFFLED);
}

void trap(Site site) {
    report(cudaErrorLaunchFailure, site, "__trap() in thread (%u,%u,%u) of block (%u,%u,%u)",
           thread_index.x, thread_index.y, thread_index.z, block_index.x, block_index.y,
           block_index.z);
    abandon_launch();
}

void *shared_variable(const SharedDeclaration &declaration) {
    void *data = machine.block->shared.find(declaration);
    if (!data) abandon_launch();
    return data;
}

void *dynamic_shared() { return machine.block->shared.dynamic(); }

} // namespace emulator

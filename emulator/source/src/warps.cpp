/* Warp collectives. Lanes meet by mask and kind, and the last to arrive works out every result. */
#include "machine.h"

namespace emulator {
namespace {

/* What a shuffle reads from a lane that takes no part: NaN as any float, and a wild integer. */
constexpr uint64_t undefined_value = 0x7FF77FF77FF77FF7;

template <class Visit>
void for_each_lane(Warp &warp, uint32_t lanes, Visit visit) {
    for (; lanes; lanes &= lanes - 1) visit(warp.lanes[lowest(lanes)], lowest(lanes));
}

void shuffle(Warp &warp, uint32_t lanes) {
    for_each_lane(warp, lanes, [&](Thread &thread, unsigned) {
        const bool takes_part = lanes >> thread.source & 1;
        thread.result = takes_part ? warp.lanes[thread.source].value : undefined_value;
    });
}

/* Groups equal values in a small open-addressed table; radix sorts do this for every key. */
void match(Warp &warp, uint32_t lanes) {
    constexpr unsigned slot_bits = 7, slot_count = 1 << slot_bits;
    uint32_t groups[slot_count] = {};
    for_each_lane(warp, lanes, [&](Thread &thread, unsigned lane) {
        unsigned slot = thread.value * 0x9E3779B97F4A7C15 >> (64 - slot_bits);
        while (groups[slot] && warp.lanes[lowest(groups[slot])].value != thread.value) {
            slot = (slot + 1) % slot_count;
        }
        groups[slot] |= 1U << lane;
        thread.result = slot;
    });
    for_each_lane(warp, lanes,
                  [&](Thread &thread, unsigned) { thread.result = groups[thread.result]; });
}

uint64_t ballot(Warp &warp, uint32_t lanes) {
    uint64_t votes = 0;
    for_each_lane(warp, lanes,
                  [&](Thread &thread, unsigned lane) { votes |= thread.value << lane; });
    return votes;
}

uint64_t reduce(Warp &warp, uint32_t lanes, Collective kind) {
    auto total = static_cast<int64_t>(warp.lanes[lowest(lanes)].value);
    for_each_lane(warp, lanes & (lanes - 1), [&](Thread &thread, unsigned) {
        const auto value = static_cast<int64_t>(thread.value);
        switch (kind) {
        case Collective::min: total = value < total ? value : total; break;
        case Collective::max: total = value > total ? value : total; break;
        case Collective::bit_and: total &= value; break;
        case Collective::bit_or: total |= value; break;
        case Collective::bit_xor: total ^= value; break;
        default: total += value;
        }
    });
    return total;
}

void broadcast(Warp &warp, uint32_t lanes, uint64_t result) {
    for_each_lane(warp, lanes, [&](Thread &thread, unsigned) { thread.result = result; });
}

/* Each lane released its `value` on arrival, and acquires its `result` on leaving. */
void order_lanes(Warp &warp, uint32_t lanes) {
    for_each_lane(warp, lanes, [](Thread &thread, unsigned) { acquire(&thread.value); });
    for_each_lane(warp, lanes, [](Thread &thread, unsigned) { release(&thread.result); });
}

void try_to_complete(Warp &warp, unsigned mask, Collective kind) {
    const uint32_t lanes = mask & warp.alive;
    if (lanes & ~warp.meeting) return;
    unsigned differences = 0;
    for_each_lane(warp, lanes, [&](Thread &thread, unsigned) {
        differences |= (thread.mask ^ mask) | (unsigned(thread.kind) ^ unsigned(kind));
    });
    if (differences) return; /* some are still in an earlier collective, with other lanes */
    switch (kind) {
    case Collective::sync:
        if (running.checks_races) order_lanes(warp, lanes);
        break;
    case Collective::shuffle: shuffle(warp, lanes); break;
    case Collective::match: match(warp, lanes); break;
    case Collective::ballot: broadcast(warp, lanes, ballot(warp, lanes)); break;
    default: broadcast(warp, lanes, reduce(warp, lanes, kind));
    }
    warp.meeting &= ~lanes;
    warp.ready |= lanes;
}

[[noreturn]] __attribute__((noinline)) void refuse_mask(unsigned mask, Site site) {
    report(cudaErrorLaunchFailure, site, "lane %u is not in its own mask, 0x%08x", running.lane,
           mask);
    abandon_launch();
}

__attribute__((noinline)) Handover complete_and_pass(Warp &warp, const Thread &thread) {
    /* Of all the collectives, CUDA lets only __syncwarp order memory accesses. */
    const bool orders = running.checks_races && thread.kind == Collective::sync;
    if (orders) release(&thread.value);
    try_to_complete(warp, thread.mask, thread.kind);
    if (!orders) return pass_turn();
    follow(pass_turn());
    acquire(&thread.result);
    return {};
}

} // namespace

Handover arrive_in_warp(uint64_t value, unsigned mask, Collective kind, unsigned source,
                        Site site) {
    const uint32_t lane = 1U << running.lane;
    if (!(mask & lane)) refuse_mask(mask, site);
    Warp &warp = *machine.warp;
    Thread &thread = *machine.thread;
    thread.value = value;
    thread.mask = mask;
    thread.kind = kind;
    thread.source = source;
    thread.site = site;
    warp.meeting |= lane;
    const bool may_be_last = !(mask & warp.alive & ~warp.meeting);
    return may_be_last || running.checks_races ? complete_and_pass(warp, thread) : pass_turn();
}

void recheck_collectives(Warp &warp) {
    for_each_lane(warp, warp.meeting, [&](Thread &thread, unsigned lane) {
        if (warp.meeting >> lane & 1) try_to_complete(warp, thread.mask, thread.kind);
    });
}

} // namespace emulator

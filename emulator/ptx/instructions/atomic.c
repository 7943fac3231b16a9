/* Atomics and fences. Every write is visible at once, so a fence matters only to the race detector.
 */
#include "emulator/ptx/instructions/formats.h"
#include "emulator/ptx/instructions/lanewise.h"
#include "emulator/ptx/instructions/memory.h"

static uint64_t float_sum(uint64_t old, uint64_t b, const type_facts *t, bool is_global) {
    if (t->bits == 64) return f64_bits(as_f64(old) + as_f64(b));
    const float_rules rules = {.flushes = is_global && t == &types[TYPE_f32]};
    uint64_t result = 0;
    for (int shift = 0; shift < t->bits; shift += element_bits(t)) {
        const double sum = float_decode(old >> shift, t, rules.flushes) +
                           float_decode(b >> shift, t, rules.flushes);
        result |= float_encode(sum, t, &rules) << shift;
    }
    return result;
}

static uint64_t updated(const memory_access *at, uint64_t old, uint64_t b, uint64_t c) {
    const instruction *in = at->in;
    const type_facts *t = type_of(in, 0);
    b &= t->mask;
    if (t->kind == KIND_FLOAT) return float_sum(old, b, t, at->region->kind != REGION_SHARED);
    if (HAS(in, add)) return old + b;
    if (HAS(in, cas)) return old == b ? c : old;
    if (HAS(in, exch)) return b;
    if (HAS(in, and)) return old & b;
    if (HAS(in, or)) return old | b;
    if (HAS(in, xor)) return old ^ b;
    if (HAS(in, inc)) return old >= b ? 0 : old + 1;
    if (HAS(in, dec)) return old == 0 || old > b ? b : old - 1;
    return (order_key(b, t) < order_key(old, t)) == HAS(in, min) ? b : old;
}

static void follow_unset(memory_access *at, uint32_t lane) {
    const instruction *in = at->in;
    const lane_mask all = at->lanes;
    at->lanes = LANE_BIT(lane);
    const unset_value old =
        unset_lanes_read(at) != 0 ? unset_read(at, lane, 0, at->size) : (unset_value){0};
    at->lanes = all;
    unset_value stored = HAS(in, exch) ? (unset_value){0} : old;
    for (int i = 1; i < in->source_count && stored.bits == 0; i++)
        stored = unset_get(at->warp, &in->sources[i], lane);
    if (stored.bits != 0 && !HAS(in, exch)) stored.bits = UINT64_MAX;
    if ((old.bits | stored.bits) != 0) unset_write(at, lane, 0, at->size, stored);
    if (in->result_count > 0) unset_put(at->warp, &in->results[0], lane, old);
}

static void update_lane(memory_access *at, uint32_t lane) {
    warp *w = at->warp;
    const instruction *in = at->in;
    if (settings.finds_unset) follow_unset(at, lane);
    const uint64_t old = read_value(access_bytes(at, lane), at->size);
    const uint64_t value =
        updated(at, old, source_row(w, in, 1)[lane], source_row(w, in, 2)[lane]) &
        type_of(in, 0)->mask;
    memcpy(access_bytes(at, lane), &value, at->size);
    if (in->result_count > 0) result_row(w, in, 0)[lane] = old;
    w->launch->has_progressed |= value != old;
    races_check(at, LANE_BIT(lane), value == old ? ALL_LANES : 0);
}

/* CUDA promises no order among the lanes of one atomic, so the schedule chooses. */
static void atomic(warp *w, const instruction *in, lane_mask lanes) {
    const order wanted = settings.schedule.threads;
    const uint32_t flip = wanted == ORDER_FORWARD   ? 0
                          : wanted == ORDER_REVERSE ? WARP_SIZE - 1
                                                    : launch_random(w->launch, WARP_SIZE);
    release_if_asked(w, in, lanes);
    memory_access at;
    access_begin(&at, w, in, &in->sources[0], in->space, lanes, type_of(in, 0)->bits / 8,
                 ACCESS_UPDATE);
    while (access_next(&at)) {
        for (uint32_t i = 0; i < WARP_SIZE; i++) {
            if (at.lanes & LANE_BIT(i ^ flip)) update_lane(&at, i ^ flip);
        }
    }
    if (in->polls) w->last_poll = in;
    if (in->space != SPACE_SHARED) warp_offer_turn(w);
}

static void fence(warp *w, const instruction *in, lane_mask lanes) {
    if (!HAS(in, proxy)) order_fence(w, lanes, scope_of(in));
}

static const char *prepare_atomic(instruction *in) {
    in->strength = scope_of(in);
    return NULL;
}

#define ORDERS "[relaxed|acquire|release|acq_rel] [" SCOPES "] [global|shared] [L2::cache_hint] "
#define NUMBERS "u32|s32|u64|s64"
#define FLOATS "f16|f16x2|bf16|bf16x2|f32|f64"
#define ATOMIC atomic, UNSET_BY_HANDLER, prepare_atomic, ROLE_ATOMIC

const opcode atomic_opcodes[] = {
    {"atom", NUMBERS, ORDERS "add|inc|dec|min|max", "dms?s", ATOMIC},
    {"atom", FLOATS, ORDERS "add [noftz]", "dms?s", ATOMIC},
    {"atom", "b32|b64", ORDERS "and|or|xor|exch", "dms?s", ATOMIC},
    {"atom", BITS, ORDERS "cas", "dmss", ATOMIC},
    {"red", NUMBERS, ORDERS "add|inc|dec|min|max", "ms?s", ATOMIC},
    {"red", FLOATS, ORDERS "add [noftz]", "ms?s", ATOMIC},
    {"red", "b32|b64", ORDERS "and|or|xor", "ms?s", ATOMIC},
    {"membar", "", "cta|gl|sys", "", fence, UNSET_BY_HANDLER},
    {"fence", "", "[sc|acq_rel|acquire|release] " SCOPES, "", fence, UNSET_BY_HANDLER},
    {"fence", "", "proxy alias", "", fence, UNSET_BY_HANDLER},
    {0},
};

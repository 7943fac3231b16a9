/* The interpreter's loop, and which lanes of a warp run next. */
#include "emulator/ptx/checks/unset.h"

void warp_park(warp *w, lane_mask lanes, const instruction *at) {
    if (lanes == ALL_LANES) {
        for (int lane = 0; lane < WARP_SIZE; lane++) w->parked_at[lane] = at;
    } else {
        FOR_LANES(lane, lanes) w->parked_at[lane] = at;
    }
    w->running &= ~lanes;
}

void warp_split(warp *w, lane_mask lanes, const instruction *target) {
    w->ready |= w->running;
    warp_park(w, lanes, target);
    warp_park(w, w->running, w->next);
}

void warp_resume(warp *w, lane_mask lanes) {
    FOR_LANES(lane, lanes) w->parked_at[lane]++;
    w->ready |= lanes;
    w->join = NULL; /* any running group must look at them */
}

void warp_offer_turn(warp *w) {
    if (settings.schedule.resident == 1 || launch_random(w->launch, 4) != 0) return;
    w->is_turn_over = true;
    w->join = NULL;
}

static lane_mask deepest_lanes(const warp *w, lane_mask lanes) {
    lane_mask deepest = 0;
    int depth = 0;
    FOR_LANES(lane, lanes) {
        if (w->depths[lane] > depth) depth = w->depths[lane], deepest = 0;
        if (w->depths[lane] == depth) deepest |= LANE_BIT(lane);
    }
    return deepest;
}

/* The lanes that are furthest behind run first, so that they catch up with the others. */
static inline void pick_group(warp *w, lane_mask candidates) {
    if (candidates & w->in_calls) candidates = deepest_lanes(w, candidates);
    const instruction *const end = w->launch->code + w->launch->kernel->code->len;
    const instruction *first = w->parked_at[FIRST_LANE(candidates)], *second = end;
    uint64_t group = 0;
    for (uint64_t lane = 0; lane < WARP_SIZE; lane++)
        group |= (uint64_t)(w->parked_at[lane] == first) << lane;
    group &= candidates;
    FOR_LANES(lane, candidates & ~group) {
        const instruction *at = w->parked_at[lane];
        if (at < first) second = first, first = at, group = 0;
        if (at == first) group |= LANE_BIT(lane);
        if (at > first && at < second) second = at;
    }
    w->next = first;
    w->join = second;
    w->running = group;
    w->ready &= ~group;
}

VECTORIZED void warp_run(warp *w) {
    w->is_turn_over = false;
    w->yielded = 0;
    while (!w->is_turn_over && (w->ready & ~w->yielded) != 0) {
        pick_group(w, w->ready & ~w->yielded);
        while (w->running != 0 && (uintptr_t)w->next < (uintptr_t)w->join) {
            const instruction *in = w->next++;
            lane_mask lanes = w->running;
            if (in->guard.row != SINK_ROW) lanes &= true_lanes(w, &in->guard);
            if (w->unset_rows != 0) unset_follow(w, in, lanes);
            if (lanes != 0) in->execute(w, in, lanes);
        }
        warp_split(w, 0, NULL);
    }
    w->is_turn_over |= w->yielded != 0;
}

#include "emulator/ptx/instructions/gather.h"

#include "emulator/ptx/machine/report.h"

static lane_mask mask_of(const warp *w, const instruction *in, uint32_t lane) {
    return HAS(in, aligned) ? ALL_LANES : (lane_mask)source_row(w, in, in->source_count - 1)[lane];
}

static void take_values(gathering *all, const warp *w, const instruction *in, lane_mask lanes) {
    const operand *first = &in->sources[0];
    const uint64_t *values = operand_row(w, first), flip = first->is_negated;
    if (lanes == all->members) {
        for (int lane = 0; lane < WARP_SIZE; lane++) all->values[lane] = values[lane] ^ flip;
    } else {
        FOR_LANES(lane, lanes) all->values[lane] = values[lane] ^ flip;
    }
    all->unset_lanes |= unset_lanes(w, first) & lanes;
    FOR_LANES(lane, unset_lanes(w, first) & lanes) all->unset[lane] = unset_get(w, first, lane);
}

static bool are_alike(const instruction *a, const instruction *b) {
    if (a == b || HAS(a, aligned)) return a == b;
    return a->opcode == b->opcode && a->types[0] == b->types[0] &&
           memcmp(&a->modifiers, &b->modifiers, sizeof a->modifiers) == 0;
}

static lane_mask lanes_parked_with(const warp *w, lane_mask lanes) {
    lane_mask together = 0;
    FOR_LANES(lane, lanes)
    together |= (lane_mask)(w->parked_at[lane] == w->parked_at[FIRST_LANE(lanes)]) << lane;
    return together;
}

static void complete_parked(warp *w, lane_mask members) {
    gathering all = {.members = members};
    for (lane_mask left = members, some; left != 0; left &= ~some) {
        take_values(&all, w, w->parked_at[FIRST_LANE(left)], some = lanes_parked_with(w, left));
    }
    share_knowledge(w, members);
    for (lane_mask left = members, some; left != 0; left &= ~some) {
        const instruction *in = w->parked_at[FIRST_LANE(left)];
        in->opcode->collective(w, in, some = lanes_parked_with(w, left), &all);
    }
    w->at_collective &= ~members;
    warp_resume(w, members);
}

void collectives_recheck(warp *w) {
    for (lane_mask left = w->at_collective; left != 0;) {
        const instruction *in = w->parked_at[FIRST_LANE(left)];
        const lane_mask mask = mask_of(w, in, FIRST_LANE(left));
        lane_mask present = 0;
        FOR_LANES(lane, left) {
            const instruction *other = w->parked_at[lane];
            if (are_alike(in, other) && mask_of(w, other, lane) == mask) present |= LANE_BIT(lane);
        }
        if (present == (mask & w->live)) complete_parked(w, present);
        left &= ~present;
    }
}

void gather(warp *w, const instruction *in, lane_mask lanes) {
    const operand *masks = &in->sources[in->source_count - 1];
    if (!HAS(in, aligned)) unset_require(w, in, masks, lanes, "is used as a mask");
    bool has_parked = false;
    for (lane_mask same; lanes != 0; lanes &= ~same) {
        const lane_mask mask = mask_of(w, in, FIRST_LANE(lanes));
        same = lanes;
        if (masks->row >= 0 && !HAS(in, aligned)) {
            const uint64_t *each = operand_row(w, masks);
            for (uint32_t lane = 0; lane < WARP_SIZE; lane++)
                same &= ~((lane_mask)((lane_mask)each[lane] != mask) << lane);
        }
        FOR_LANES(lane, same & ~mask)
        report_lane(w, in, lane, "bad mask", "is lane %u, which is not in its own mask of 0x%08x",
                    lane, mask);
        if (same == (mask & w->live)) {
            gathering all;
            all.members = same, all.unset_lanes = 0;
            take_values(&all, w, in, same);
            share_knowledge(w, same);
            in->opcode->collective(w, in, same, &all);
        } else {
            warp_park(w, same, in);
            w->at_collective |= same;
            has_parked = true;
        }
    }
    if (has_parked) collectives_recheck(w);
}

/* Shuffles, votes and the other instructions in which the lanes of a warp exchange values. */
#include "emulator/ptx/instructions/gather.h"
#include "emulator/ptx/instructions/lanewise.h"

/* The lane to read, or -1 if that is out of range and the lane keeps its own value. */
static inline int shuffle_source(const instruction *in, int lane, int b, int c) {
    const int segment = c >> 8 & 31, first = lane & segment, bound = first | (c & 31 & ~segment);
    if (HAS(in, up)) return lane - b >= bound ? lane - b : -1;
    const int source = HAS(in, down) ? lane + b : HAS(in, bfly) ? lane ^ b : first | (b & ~segment);
    return source <= bound ? source : -1;
}

static void follow_shuffle(warp *w, const instruction *in, lane_mask lanes, const gathering *all,
                           const uint8_t *sources) {
    FOR_LANES(lane, lanes) {
        unset_value value = unset_get(w, &in->sources[1], lane);
        if (value.bits != 0) {
            value.bits = UINT64_MAX;
        } else if ((all->members & LANE_BIT(sources[lane])) == 0) {
            value = (unset_value){
                UINT64_MAX,
                origin_new(w, in,
                           "this shuffle reads a lane that is outside its mask, or has exited", "",
                           "")};
        } else if (all->unset_lanes & LANE_BIT(sources[lane])) {
            value = all->unset[sources[lane]];
        }
        unset_put(w, &in->results[0], lane, value);
    }
    if (in->result_count > 1) unset_clear(w, &in->results[1], lanes);
}

VECTORIZED static void shuffle(warp *w, const instruction *in, lane_mask lanes,
                               const gathering *all) {
    const uint64_t *b = source_row(w, in, 1), *c = source_row(w, in, 2);
    int found[WARP_SIZE];
    uint8_t sources[WARP_SIZE];
    for (int lane = 0; lane < WARP_SIZE; lane++)
        found[lane] = shuffle_source(in, lane, (int)(b[lane] & 31), (int)(c[lane] & 0xFFFF));
    for (int lane = 0; lane < WARP_SIZE; lane++)
        sources[lane] = found[lane] < 0 ? lane : found[lane];
    if (settings.finds_unset && (w->unset_rows != 0 || all->members != ALL_LANES))
        follow_shuffle(w, in, lanes, all, sources);
    uint64_t *result = result_row(w, in, 0);
    FOR_LANES(lane, lanes)
    result[lane] = all->members & LANE_BIT(sources[lane]) ? all->values[sources[lane]] : POISON;
    if (in->result_count == 1) return;
    uint64_t *is_in_range = result_row(w, in, 1);
    FOR_LANES(lane, lanes) is_in_range[lane] = found[lane] >= 0;
}

/* Gives every lane the same value, whose `unset_bits` are unset if any member's source was. */
static void broadcast(warp *w, const instruction *in, int index, lane_mask lanes,
                      const gathering *all, uint64_t value, uint64_t unset_bits) {
    uint64_t *result = result_row(w, in, index);
    FOR_LANES(lane, lanes) result[lane] = value;
    unset_clear(w, &in->results[index], lanes);
    FOR_LANES(lane, all->unset_lanes != 0 ? lanes : 0) {
        unset_put(w, &in->results[index], lane,
                  (unset_value){unset_bits, all->unset[FIRST_LANE(all->unset_lanes)].origin});
    }
}

VECTORIZED static void vote(warp *w, const instruction *in, lane_mask lanes, const gathering *all) {
    uint64_t ballot = 0;
    for (uint64_t lane = 0; lane < WARP_SIZE; lane++) ballot |= (all->values[lane] & 1) << lane;
    ballot &= all->members;
    const bool has_yes = ballot != 0, has_no = ballot != all->members;
    const lane_mask sure = all->members & ~all->unset_lanes;
    if (HAS(in, ballot)) {
        broadcast(w, in, 0, lanes, all, ballot, all->unset_lanes);
    } else if (HAS(in, any)) {
        broadcast(w, in, 0, lanes, all, has_yes, (ballot & sure) == 0);
    } else {
        broadcast(w, in, 0, lanes, all, HAS(in, all) ? !has_no : has_yes != has_no,
                  (~ballot & sure) == 0 || HAS(in, uni));
    }
}

static lane_mask lanes_equal_to(const gathering *all, uint32_t lane, uint64_t mask) {
    lane_mask equal = 0;
    FOR_LANES(other, all->members)
    equal |= (lane_mask)(((all->values[other] ^ all->values[lane]) & mask) == 0) << other;
    return equal;
}

static void match(warp *w, const instruction *in, lane_mask lanes, const gathering *all) {
    for (lane_mask left = lanes, equal; left != 0; left &= ~equal) {
        equal = lanes_equal_to(all, FIRST_LANE(left), type_of(in, 0)->mask);
        const bool are_all_equal = equal == all->members;
        broadcast(w, in, 0, left & equal, all, HAS(in, any) || are_all_equal ? equal : 0,
                  UINT64_MAX);
        if (in->result_count > 1) broadcast(w, in, 1, left & equal, all, are_all_equal, 1);
    }
}

static void reduce(warp *w, const instruction *in, lane_mask lanes, const gathering *all) {
    const type_facts *t = type_of(in, 0);
    uint64_t total = all->values[FIRST_LANE(all->members)];
    FOR_LANES(lane, all->members & (all->members - 1)) {
        const uint64_t value = all->values[lane];
        const bool is_extreme = (order_key(value, t) < order_key(total, t)) == HAS(in, min);
        total = HAS(in, add)   ? total + value
                : HAS(in, and) ? total & value
                : HAS(in, or)  ? total | value
                : HAS(in, xor) ? total ^ value
                : is_extreme   ? value
                               : total;
    }
    broadcast(w, in, 0, lanes, all, total, UINT64_MAX);
}

static void synchronize(warp *w, G_GNUC_UNUSED const instruction *in, G_GNUC_UNUSED lane_mask lanes,
                        const gathering *all) {
    order_lanes(w, all->members);
}

static void active_mask(warp *w, const instruction *in, lane_mask lanes) {
    FOR_LANES(lane, lanes) result_row(w, in, 0)[lane] = lanes;
}

#define GATHER gather, UNSET_BY_HANDLER, .collective =

const opcode collective_opcodes[] = {
    {"shfl", "b32", "sync up|down|bfly|idx", "essss", GATHER shuffle},
    {"vote", "pred", "sync all|any|uni", "dps", GATHER vote},
    {"vote", "b32", "sync ballot", "dps", GATHER vote},
    {"match", "b32|b64", "sync any", "dss", GATHER match},
    {"match", "b32|b64", "sync all", "ess", GATHER match},
    {"redux", "u32|s32", "sync add|min|max", "dss", GATHER reduce},
    {"redux", "b32", "sync and|or|xor", "dss", GATHER reduce},
    {"bar", "", "warp sync", "s", GATHER synchronize},
    {"activemask", "b32", "", "d", active_mask},
    {0},
};

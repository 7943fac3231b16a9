/* Loads and stores. */
#include "emulator/ptx/instructions/memory.h"

/* Inlined with each width as a constant. */
static inline void load_element(const memory_access *at, uint64_t *restrict result, uint32_t offset,
                                uint32_t width, uint64_t sign) {
    const uint8_t *bytes = at->region->bytes + offset;
    if (at->lanes == ALL_LANES) {
        for (int lane = 0; lane < WARP_SIZE; lane++)
            result[lane] = (read_value(bytes + at->offsets[lane], width) ^ sign) - sign;
    } else {
        FOR_LANES(lane, at->lanes)
        result[lane] = (read_value(bytes + at->offsets[lane], width) ^ sign) - sign;
    }
}

static void load(warp *w, const instruction *in, lane_mask lanes) {
    const type_facts *t = type_of(in, 0);
    const uint32_t width = t->bits / 8;
    memory_access at;
    access_begin(&at, w, in, &in->sources[0], in->space, lanes, width * in->result_count,
                 ACCESS_READ);
    while (access_next(&at)) {
        for (int i = 0; i < in->result_count; i++) {
            uint64_t *result = result_row(w, in, i);
            switch (width) {
            case 1: load_element(&at, result, i, 1, t->sign); break;
            case 2: load_element(&at, result, 2 * i, 2, t->sign); break;
            case 4: load_element(&at, result, 4 * i, 4, t->sign); break;
            default: load_element(&at, result, 8 * i, 8, 0);
            }
        }
        if (settings.finds_unset) unset_after_load(&at, t);
        races_check(&at, at.lanes, 0);
    }
    if (in->polls) w->last_poll = in;
}

/* A kernel's parameter by name: the same value for every lane, and nothing to check. */
VECTORIZED static void load_parameter(warp *w, const instruction *in, lane_mask lanes) {
    const type_facts *t = type_of(in, 0);
    const region *parameters = &w->launch->parameters;
    const uint64_t offset = source_row(w, in, 0)[0] + in->sources[0].offset;
    if (!region_holds(parameters, offset, t->bits / 8)) {
        load(w, in, lanes);
        return;
    }
    const uint64_t value = extend(read_value(parameters->bytes + offset, t->bits / 8), t);
    uint64_t *result = result_row(w, in, 0);
    for (uint64_t lane = 0; lane < WARP_SIZE; lane++)
        result[lane] = ((uint64_t)lanes >> lane & 1) != 0 ? value : result[lane];
    unset_clear_results(w, in, lanes);
}

/* Returns the lanes that changed what was there. */
static inline lane_mask store_element(const memory_access *at, const uint64_t *values,
                                      uint32_t offset, uint32_t width) {
    uint8_t *bytes = at->region->bytes + offset;
    lane_mask changed = 0;
    FOR_LANES(lane, at->lanes) {
        uint8_t *place = bytes + at->offsets[lane];
        changed |= (lane_mask)(read_value(place, width) != (values[lane] & low_bits(8 * width)))
                   << lane;
        memcpy(place, &values[lane], width);
    }
    return changed;
}

static void store(warp *w, const instruction *in, lane_mask lanes) {
    const uint32_t width = type_of(in, 0)->bits / 8, count = in->group_sizes[1];
    if (in->strength != STRENGTH_PLAIN) release_if_asked(w, in, lanes);
    memory_access at;
    access_begin(&at, w, in, &in->sources[0], in->space, lanes, width * count, ACCESS_WRITE);
    while (access_next(&at)) {
        lane_mask changed = 0;
        for (uint32_t i = 0; i < count; i++) {
            const uint64_t *values = source_row(w, in, 1 + (int)i);
            switch (width) {
            case 1: changed |= store_element(&at, values, i, 1); break;
            case 2: changed |= store_element(&at, values, 2 * i, 2); break;
            case 4: changed |= store_element(&at, values, 4 * i, 4); break;
            default: changed |= store_element(&at, values, 8 * i, 8);
            }
        }
        w->launch->has_progressed |= changed != 0 && at.region->kind != REGION_PRIVATE;
        if (settings.finds_unset) unset_after_store(&at, &in->sources[1], (int)count, width);
        races_check(&at, at.lanes, ~changed);
    }
    if (in->strength != STRENGTH_PLAIN && in->space != SPACE_SHARED) warp_offer_turn(w);
}

void do_nothing(G_GNUC_UNUSED warp *w, G_GNUC_UNUSED const instruction *in,
                G_GNUC_UNUSED lane_mask lanes) {}

static void make_policy(warp *w, const instruction *in, lane_mask lanes) {
    FOR_LANES(lane, lanes) result_row(w, in, 0)[lane] = 0;
}

static const char *prepare_access(instruction *in) {
    const bool is_load = in->opcode->role == ROLE_LOAD;
    if (HAS(in, volatile) || HAS(in, relaxed) || HAS(in, acquire) || HAS(in, release))
        in->strength = scope_of(in);
    if (in->space == SPACE_PARAM && !is_load) return "a kernel's parameters cannot be written";
    if (in->space == SPACE_PARAM && in->sources[0].row < 0 && in->result_count == 1)
        in->execute = load_parameter;
    const int count = HAS(in, v4) ? 4 : HAS(in, v2) ? 2 : 1;
    return in->group_sizes[is_load ? 0 : 1] == count ? NULL : "the wrong number of values";
}

#define DATA "b8|u8|s8|" BITS "|" INTEGERS "|f32|f64"
#define COMMON "[global|shared|local|const|param] [v2|v4] [" SCOPES "] " CACHE_HINTS

const opcode memory_opcodes[] = {
    {"ld", DATA, "[weak|volatile|relaxed|acquire] [ca|cg|cs|lu|cv] [nc] " COMMON, "Dm?s", load,
     UNSET_BY_HANDLER, prepare_access, ROLE_LOAD},
    {"ldu", DATA, "[global] [v2|v4]", "Dm", load, UNSET_BY_HANDLER, prepare_access, ROLE_LOAD},
    {"st", DATA, "[weak|volatile|relaxed|release] [wb|cg|cs|wt] " COMMON, "mS?s", store,
     UNSET_BY_HANDLER, prepare_access, ROLE_STORE},
    {"prefetch", "", "[global|local] L1|L2|L2::evict_last|L2::evict_normal", "m", do_nothing},
    {"prefetchu", "", "L1", "m", do_nothing},
    {"createpolicy", "b64",
     "fractional L2::evict_last|L2::evict_normal|L2::evict_first|L2::evict_unchanged "
     "[L2::evict_first|L2::evict_unchanged]",
     "d?s", make_policy},
    {0},
};

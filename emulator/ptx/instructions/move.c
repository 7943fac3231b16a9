/* Moves between registers, and between the addresses of a state space and generic ones. */
#include "emulator/ptx/instructions/lanewise.h"
#include "emulator/ptx/machine/access.h"

enum { CYCLES_PER_READING = 1000 };

LANEWISE(move, a)
LANEWISE(move_address, a + in->sources[0].offset)
LANEWISE(to_generic, generic_address(a + in->sources[0].offset, in->space))
LANEWISE(from_generic, a - window_of(in->space))

static bool lies_in(const instruction *in, uint64_t address) {
    if (in->space == SPACE_GLOBAL)
        return !HAS(in, const) && address - SHARED_WINDOW >= 2 * WINDOW_BYTES;
    return address - window_of(in->space) < WINDOW_BYTES;
}

LANEWISE(test_space, lies_in(in, a))

static void pack(warp *w, const instruction *in, lane_mask lanes) {
    const int bits = type_of(in, 0)->bits / in->source_count;
    row packed = {0};
    for (int i = 0; i < in->source_count; i++) {
        const uint64_t *part = source_row(w, in, i), mask = low_bits(bits);
        for (int lane = 0; lane < WARP_SIZE; lane++)
            packed[lane] |= (part[lane] & mask) << i * bits;
    }
    uint64_t *result = result_row(w, in, 0);
    FOR_LANES(lane, lanes) result[lane] = packed[lane];
}

static void unpack(warp *w, const instruction *in, lane_mask lanes) {
    const int bits = type_of(in, 0)->bits / in->result_count;
    row packed;
    memcpy(packed, source_row(w, in, 0), sizeof packed);
    for (int i = 0; i < in->result_count; i++) {
        uint64_t *part = result_row(w, in, i);
        FOR_LANES(lane, lanes) part[lane] = packed[lane] >> i * bits;
    }
}

/* Time passes only when it is looked at, which is enough for a loop that waits on it to end. */
void read_clock(warp *w, const instruction *in, lane_mask lanes) {
    w->launch->cycles += CYCLES_PER_READING;
    w->launch->has_progressed = true;
    FOR_LANES(lane, lanes) result_row(w, in, 0)[lane] = w->launch->cycles;
}

static const char *prepare_move(instruction *in) {
    const int parts = in->result_count * in->source_count;
    if (parts > 1) {
        in->execute = in->result_count > 1 ? unpack : pack;
        const bool is_whole = in->result_count == 1 || in->source_count == 1;
        const bool fits =
            is_whole && (parts == 2 || parts == 4) && type_of(in, 0)->bits >= 8 * parts;
        return fits ? NULL : "it packs or unpacks two or four parts";
    }
    if (in->sources[0].offset != 0) in->execute = move_address;
    return NULL;
}

#define SPACES "global|shared|local|const|param"

const opcode move_opcodes[] = {
    {"mov", "pred|" BITS "|" INTEGERS "|f32|f64", "", "DS", move, UNSET_MOVES, prepare_move,
     ROLE_MOVE},
    {"cvta", "u64", SPACES, "da", to_generic},
    {"cvta", "u64", "to " SPACES, "ds", from_generic},
    {"isspacep", "", SPACES, "ds", test_space},
    {0},
};

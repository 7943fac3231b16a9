/* Unset bits in registers, and how each kind of instruction passes them on. */
#include "emulator/ptx/checks/unset.h"

#include "emulator/ptx/instructions/opcode.h"
#include "emulator/ptx/machine/report.h"

enum { MOST_OPERANDS = 9 };

void unset_put(warp *w, const operand *written, uint32_t lane, unset_value value) {
    value.bits &= low_bits(written->bits);
    if (value.bits == 0 || written->row == SINK_ROW || !settings.finds_unset) {
        unset_clear(w, written, LANE_BIT(lane));
        return;
    }
    if (w->unset == NULL) {
        w->unset_lanes = ARENA_NEW(lane_mask, w->launch->kernel->row_count);
        w->unset = arena_take_dirty(w->launch->kernel->row_count * sizeof(unset_row));
    }
    w->unset_rows += w->unset_lanes[written->row] == 0;
    w->unset_lanes[written->row] |= LANE_BIT(lane);
    w->unset[written->row].bits[lane] = value.bits;
    w->unset[written->row].origins[lane] = value.origin;
}

void unset_clear_results(warp *w, const instruction *in, lane_mask lanes) {
    for (int i = 0; w->unset_rows != 0 && i < in->result_count; i++)
        unset_clear(w, &in->results[i], lanes);
}

void unset_clear_registers(warp *w) {
    if (w->unset_rows != 0)
        memset(w->unset_lanes, 0, w->launch->kernel->row_count * sizeof(lane_mask));
    w->unset_rows = 0;
}

void unset_report_use(const warp *w, const instruction *in, uint32_t lane, mark origin,
                      const char *use) {
    GString *report = g_string_new(origin_report(origin));
    report_line(report, w->launch->kernel, in, "the value %s here, by %s", use,
                name_lane(w, lane).text);
    report_end(w->launch, w, lane, report);
}

/* Of the first source from `first` on that has any unset bit. */
static mark first_origin(const warp *w, const instruction *in, int first, uint32_t lane) {
    for (int i = first; i < in->source_count; i++) {
        const unset_value source = unset_get(w, &in->sources[i], lane);
        if (source.bits != 0) return source.origin;
    }
    return MARK_SET;
}

/* Executes the instruction itself, with the unset bits of its data in place of the data. */
static void move_bits(warp *w, const instruction *in, lane_mask lanes, int data_count) {
    row file[MOST_OPERANDS];
    operand operands[MOST_OPERANDS + 3] = {0};
    for (int i = 0; i < in->result_count + in->source_count; i++) {
        operands[i] = in->results[i];
        operands[i].row = i, operands[i].offset = 0;
        const int source = i - in->result_count;
        if (source < 0) continue;
        memcpy(file[i], source_row(w, in, source), sizeof(row));
        if (source < data_count)
            FOR_LANES(lane, lanes) file[i][lane] = unset_get(w, &in->sources[source], lane).bits;
    }
    instruction copy = *in;
    copy.results = operands, copy.sources = operands + in->result_count;
    row *const registers = w->registers;
    w->registers = file;
    copy.execute(w, &copy, lanes);
    w->registers = registers;

    FOR_LANES(lane, lanes) {
        const mark control = first_origin(w, in, data_count, lane);
        const mark origin = control != MARK_SET ? control : first_origin(w, in, 0, lane);
        for (int i = 0; i < in->result_count; i++) {
            unset_put(w, &in->results[i], lane,
                      (unset_value){control != MARK_SET ? UINT64_MAX : file[i][lane], origin});
        }
    }
}

static uint64_t combine_bits(const warp *w, const instruction *in, uint32_t lane) {
    uint64_t any = 0, decided = 0;
    for (int i = 0; i < in->source_count; i++) {
        const uint64_t bits = unset_get(w, &in->sources[i], lane).bits,
                       value = source_row(w, in, i)[lane];
        any |= bits;
        decided |= ~bits & (in->unset_rule == UNSET_AND ? ~value : value);
    }
    switch (in->unset_rule) {
    case UNSET_CARRIES: return any | -any;
    case UNSET_BITWISE: return any;
    case UNSET_AND:
    case UNSET_OR: return any & ~decided;
    default: return any != 0 ? UINT64_MAX : 0;
    }
}

/* An instruction that only computes makes its results unset. Any other has had an effect. */
static void follow_guard(warp *w, const instruction *in, lane_mask lanes) {
    if (in->unset_rule == UNSET_BY_HANDLER)
        unset_require(w, in, &in->guard, lanes, "is branched on");
    FOR_LANES(lane, lanes) {
        const mark origin = unset_get(w, &in->guard, lane).origin;
        for (int i = 0; i < in->result_count; i++)
            unset_put(w, &in->results[i], lane, (unset_value){UINT64_MAX, origin});
    }
}

void unset_follow(warp *w, const instruction *in, lane_mask lanes) {
    const lane_mask in_doubt = unset_lanes(w, &in->guard) & w->running;
    if (in_doubt != 0) follow_guard(w, in, in_doubt);
    if (in->unset_rule == UNSET_BY_HANDLER) return;

    lane_mask spoiled = 0;
    for (int i = 0; i < in->source_count; i++) spoiled |= unset_lanes(w, &in->sources[i]);
    spoiled &= lanes & ~in_doubt;
    if (spoiled != 0 && (in->unset_rule == UNSET_MOVES || in->unset_rule == UNSET_MOVES_2)) {
        const int written_count = in->unset_rule == UNSET_MOVES_2 ? 2 : 1;
        move_bits(w, in, spoiled, in->opcode->role == ROLE_MOVE ? in->source_count : written_count);
    } else {
        FOR_LANES(lane, spoiled) {
            const unset_value value = {combine_bits(w, in, lane), first_origin(w, in, 0, lane)};
            for (int i = 0; i < in->result_count; i++) unset_put(w, &in->results[i], lane, value);
        }
    }
    unset_clear_results(w, in, lanes & ~spoiled & ~in_doubt);
}
